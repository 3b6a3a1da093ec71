"""TeX glyph names, symbol fonts, private-use values and control characters."""

import pytest

from pdfminer_differences import glyph_name_to_unicode
from pdfminer_differences.data import load_encoding_table
from pdfminer_differences.data.glyph_names import any_name_to_unicode
from pdfminer_differences.fonts.font import is_icon_font, strip_subset_tag
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_simple_font,
    build_standard_font,
    build_truetype_program,
    build_type1_header,
    format_differences,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("summationdisplay", "∑"),
        ("uniontext", "⋃"),
        ("parenleftBigg", "("),
        ("angbracketleftbig", "⟨"),
        ("contintegraltext", "∮"),
        ("tildewidest", "˜"),
        ("prime", "′"),
        ("negationslash", "\u0338"),
        ("bardbl", "∥"),
        ("visiblespace", "␣"),
        ("notexistential", "∄"),
        ("dblbracketleftBig", "⟦"),
        ("Gamma1", "Γ"),
        ("Asmall", "a"),
        ("Eacutesmall", "é"),
        ("oneoldstyle", "1"),
        ("dotlessj", "ȷ"),
        ("parenlefttp", "⎛"),
        ("apple", "\uf8ff"),
        ("controlSTX", REPLACEMENT_CHARACTER),
        ("context", REPLACEMENT_CHARACTER),
        ("atext", REPLACEMENT_CHARACTER),
        ("prime_prime", "′′"),
        ("unionbig", "∪"),
    ],
)
def test_extended_glyph_names(name, text):
    assert decode_codes(b"A", build_simple_font(format_differences(f"65/{name}"))) == text


def test_glyph_name_to_unicode_uses_only_the_adobe_glyph_list():
    assert (glyph_name_to_unicode("Asmall"), glyph_name_to_unicode("prime")) == ("\uf761", None)


@pytest.mark.parametrize(
    "encoding",
    ["ot1", "t1", "ts1", "maths_italic", "maths_symbols", "maths_extension", "ams_a", "ams_b"],
)
def test_every_tex_encoding_name_is_mapped(encoding):
    names = load_encoding_table(f"tex_{encoding}").values()
    assert [name for name in names if not any_name_to_unicode(name)] == []


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("ABCDEF+SymbolMT", "F0B7", "•"),
        ("Symbol", "F0E6", "⎛"),
        ("Wingdings-Regular", "F0A7", "▪"),
        ("Wingdings", "F0FE", "☑"),
        ("Wingdings2", "F0A3", "☐"),
        ("Wingdings#203", "F075", "▶"),
        ("Webdings", "F061", "✔"),
        ("Lexicon", "F761", "a"),
        ("SegoeUISymbol", "F0B7", "\uf0b7"),
        ("FontAwesome", "F761", "\uf761"),
        ("Minion", "E000", "\ue000"),
        ("Minion", "0009", " "),
        ("Minion", "0001", "A"),
        ("Minion", "0085", "A"),
    ],
)
def test_to_unicode_values(name, value, text):
    mapping = Stream(wrap_cmap(f"beginbfchar <41> <{value}> endbfchar"))
    assert decode_codes(b"A", build_simple_font("/ToUnicode 6 0 R", name=name), mapping) == text


@pytest.mark.parametrize(("name", "text"), [("Symbol", "α•"), ("Wingdings", "♋🕐")])
def test_symbol_font_that_declares_win_ansi(name, text):
    font = build_standard_font(name, "/Encoding/WinAnsiEncoding")
    assert decode_codes(b"a\xb7", font) == text
    assert decode_codes(b"a\xb7", font, mode="strict") == "a·"


def test_white_space_without_a_glyph_is_a_space():
    assert (
        decode_codes(b"\t\n\r\0", build_standard_font("Helvetica")) == "   " + REPLACEMENT_CHARACTER
    )
    assert (
        decode_codes(b"\n", build_simple_font(format_differences("10/Alice")))
        == REPLACEMENT_CHARACTER
    )


@pytest.mark.parametrize("name", ["nonmarkingreturn", "controlCR", "space"])
def test_named_glyph_mapped_to_carriage_return_is_a_space(name):
    font = build_simple_font(format_differences(f"65/{name}") + "/ToUnicode 6 0 R")
    assert decode_codes(b"A", font, Stream(wrap_cmap("beginbfchar <41> <000D> endbfchar"))) == " "


@pytest.mark.parametrize(
    "name", ["MaterialIcons-Regular", "FontAwesome", "ABCDEF+Glyphicons-Halflings", "icomoon"]
)
def test_icon_fonts(name):
    assert is_icon_font(name)


@pytest.mark.parametrize("name", ["IconicSans", "ICONIC+Minion", "ABICON+Minion", "Silicon"])
def test_text_fonts_with_icon_in_their_names(name):
    assert not is_icon_font(name)


@pytest.mark.parametrize("name", ["Minion", "ABCDE+Minion", "ABCDEFG+Minion", "abcdef+Minion"])
def test_a_subset_tag_is_six_capitals_at_the_start(name):
    assert strip_subset_tag(name) == strip_subset_tag(f"ABCDEF+{name}") == name


@pytest.mark.parametrize(("name", "text"), [("a.sc", "a"), ("a", "\ue000"), ("Alice.sc", "\ue000")])
def test_private_use_value_of_a_variant_maps_to_its_base_letter(name, text):
    font = build_simple_font(format_differences(f"65/{name}") + "/ToUnicode 6 0 R")
    assert decode_codes(b"A", font, Stream(wrap_cmap("beginbfchar <41> <E000> endbfchar"))) == text


TRUETYPE = Stream(build_truetype_program(["x"], {(3, 0): {0xF061: "x"}}, post=False))
WIN_ANSI = "/Encoding/WinAnsiEncoding"


@pytest.mark.parametrize(
    ("name", "entries", "widths", "program", "text"),
    [
        ("Symbol", WIN_ANSI, {97: 631}, TRUETYPE, "α"),  # the width is from Symbol.afm
        ("Symbol", WIN_ANSI, {97: 444}, TRUETYPE, "a"),
        ("Symbol", "/Encoding/MacRomanEncoding", {97: 631}, TRUETYPE, "a"),
        ("Symbol", format_differences("97/beta"), {97: 631}, TRUETYPE, "β"),
        ("Symbol", WIN_ANSI, {97: 631}, Stream(build_type1_header({97: "alpha"})), "a"),
        ("Wingdings", WIN_ANSI, {97: 900}, TRUETYPE, "♋"),
        ("Wingdings", WIN_ANSI, dict.fromkeys(range(32, 256), 900), TRUETYPE, "♋"),
        ("Wingdings", WIN_ANSI, dict.fromkeys(range(33, 98), 900), TRUETYPE, "a"),
    ],
)
def test_built_in_encoding_detection_for_embedded_symbol_fonts(
    name, entries, widths, program, text
):
    font = build_simple_font(entries, name=name, descriptor="/FontFile2 6 0 R", widths=widths)
    assert decode_codes(b"a", font, program) == text


def test_a_composite_symbol_font_is_read_through_its_symbol_cmap():
    font = build_composite_font("", "/FontDescriptor<</FontFile2 6 0 R>>").replace(
        "Boxes", "SymbolMT"
    )
    assert decode_codes(b"\0\1", font, TRUETYPE) == "α"
