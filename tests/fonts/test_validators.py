"""Fonts that contradict their ToUnicode. The expected text is what each font was built to draw."""

import html
import re
from io import BytesIO

import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from pdfminer_differences import inspect_fonts
from pdfminer_differences.cli import main
from tests.fonts.to_unicode_builder import build_named_font, build_to_unicode
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_truetype_program,
    build_type1_header,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, load_font
from tests.support.outline_fonts import build_embedded_font, build_outline_program, encode_cids


def build_numbered_program(count, characters=(), **keywords):
    """Return a program with .notdef and `count` glyphs of the same outline."""
    return build_outline_program(
        {f"g{n}": "bar" for n in range(1, count + 1)}, characters, **keywords
    )


@pytest.mark.parametrize(
    ("name", "mapped_text", "text"),
    [
        ("T_h", "h", "Th"),
        ("f_f_i", "i", "ffi"),
        ("fi", "i", "fi"),
        ("ff", "↵", "ff"),
        ("alpha", "↵", "α"),
        ("epsilon1", "ǫ", "ϵ"),
        ("space", "!", " "),
        ("f_f_i", "fi", "ffi"),
        ("rho1", "\u033a", "ϱ"),
        ("iota", "◆", "ι"),
        ("multiply", "⇥", "×"),
        ("lessequal", "\uf8ff", "≤"),
        ("parenleftbigg", "✓", "("),
        ("element", "2", "∈"),
        ("period", ":", "."),
        # These mappings may be correct, and the names wrong.
        ("fi", "ж", "ж"),
        ("a", "✓", "✓"),
        ("alpha", "β", "β"),
        ("rho", "⍴", "⍴"),
        ("multiply", "✓", "✓"),
        ("element", "3", "3"),
        ("fi", "", ""),
        ("fi", "fi", "fi"),
        ("space", "$", "$"),
        ("alpha", "xy", "xy"),
        ("N", "n", "n"),
        ("space", "x", "x"),
        ("f_i", "ﬁ", "ﬁ"),
    ],
)
def test_glyph_name_replaces_only_known_wrong_mappings(name, mapped_text, text):
    assert decode_codes([1], *build_named_font(f"/{name}", {1: mapped_text})) == text


def test_built_in_encoding_name_replaces_mapping():
    font = build_simple_font("/ToUnicode 6 0 R", descriptor="/Flags 4/FontFile 7 0 R")
    assert (
        decode_codes(
            [11], font, build_to_unicode({11: "↵"}), Stream(build_type1_header({11: "alpha"}))
        )
        == "α"
    )


@pytest.mark.parametrize("entries", ["/Encoding/WinAnsiEncoding", ""])
@pytest.mark.parametrize("mapped_text", ["✓", "ș"])
def test_base_encoding_name_does_not_replace_mapping(entries, mapped_text):
    descriptor = "/Flags 4/FontFile2 7 0 R"
    font = build_simple_font(
        f"{entries}/ToUnicode 6 0 R", subtype="TrueType", descriptor=descriptor
    )
    assert (
        decode_codes(
            [181], font, build_to_unicode({181: mapped_text}), Stream(build_numbered_program(1))
        )
        == mapped_text
    )  # WinAnsi's mu


def test_correct_mapping_is_not_reported_as_rejected():
    report = inspect_fonts(
        BytesIO(build_pdf(show_codes([1]), *build_named_font("/f_i", {1: "fi"})))
    )
    assert report.fonts[0].glyphs[0].reason is None


def test_line_break_for_named_glyph_is_not_an_alias_list():
    assert decode_codes([1], *build_named_font("/c", {1: "\r\n"})) == "c"


def test_tex_position_check_requires_tex_glyph_names():
    assert decode_codes([1], *build_named_font("/period/exclam", {1: ":"})) == ":"


def test_space_glyph_mapped_to_its_code_becomes_space():
    objects = build_named_font("36/space 65/space", {36: "$", 65: "A"})
    assert decode_codes([36, 65], *objects) == " A"


@pytest.mark.parametrize(
    ("mapped_text", "descriptor", "entries"),
    [
        ("→", "/FontFile", ""),
        ("✓", "/FontFile", "/Encoding/WinAnsiEncoding"),
        ("!", "/FontFile2", ""),  # a subset from LibreOffice, whose codes start at 1
    ],
)
def test_ordinary_mapping_does_not_load_the_program(mapped_text, descriptor, entries):
    font = build_simple_font(
        f"{entries}/ToUnicode 6 0 R",
        subtype="TrueType" if descriptor == "/FontFile2" else "Type1",
        descriptor=f"/Flags 4{descriptor} 7 0 R",
    )
    # Digits of equal width identify a text font. A lone "a" could be a symbol font's alpha.
    to_unicode = build_to_unicode({**dict(enumerate("a2345", 1)), 33: mapped_text})
    loaded = load_font(font, to_unicode, Stream(build_type1_header({})))
    assert [loaded.to_unichr(cid) for cid in loaded.decode(b"!")] == [mapped_text]
    assert "program" not in vars(loaded.resolver.font)


def test_name_shared_by_many_codes_is_ignored():
    assert (
        decode_codes([1, 2, 3], *build_named_font("/fi/fi/fi", {1: "f", 2: "i", 3: "x"})) == "fix"
    )


@pytest.mark.parametrize("mode", ["strict", "pdftotext"])
def test_other_modes_do_not_validate_to_unicode(mode):
    assert decode_codes([1], *build_named_font("/T_h", {1: "h"}), mode=mode) == "h"


def test_report_includes_rejected_mapping():
    report = inspect_fonts(BytesIO(build_pdf(show_codes([1]), *build_named_font("/T_h", {1: "h"}))))
    (glyph,) = report.fonts[0].glyphs
    assert (glyph.text, glyph.overruled, glyph.reason) == ("Th", "h", "the glyph is named T_h")


@pytest.mark.parametrize("arguments", [["fonts"], ["explain"], ["explain", "--html", "-"]])
def test_commands_print_rejected_mapping(arguments, tmp_path, capsys):
    (path := tmp_path / "a.pdf").write_bytes(
        build_pdf(show_codes([1]), *build_named_font("/T_h", {1: "h"}))
    )
    assert main([arguments[0], str(path), *arguments[1:]]) == 0
    assert re.search("'h'.* the glyph is named T_h", html.unescape(capsys.readouterr().out))


def test_fonts_command_counts_unlisted_rejected_mappings(tmp_path, capsys):
    objects = build_named_font("/g1", dict.fromkeys(range(1, 6), "𝑥𝑥"))
    (path := tmp_path / "a.pdf").write_bytes(build_pdf(show_codes(range(1, 6)), *objects))
    main(["fonts", str(path)])
    assert "'𝑥𝑥' '𝑥𝑥' '𝑥𝑥' and 2 more" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("mapped_text", "text"),
    [
        ("𝑥𝑥", "𝑥"),
        ("\t\r \xa0", " "),
        ("-\xad\u2010", "-"),
        (";\u037e", ";"),
        ("\u2f08人", "人"),
        ("\xad", "-"),
        ("\uf001\ufb01", "ﬁ"),
        ("\u0627\ufe8d", "\u0627"),
        ("ſs", "ſs"),
        ("\ufedf\ufee0", "\u0644\u0644"),
        ("𝑥𝑦", "𝑥𝑦"),
        ("tt", "tt"),
        ("--", "--"),
        ("Th", "Th"),
    ],
)
def test_alias_lists_and_doubled_letters_are_reduced(mapped_text, text):
    assert decode_codes([1], *build_named_font("/g1", {1: mapped_text})) == text


def test_zero_width_soft_hyphen_is_kept():
    font, to_unicode = build_named_font("/g1", {1: "\xad"}, widths={0: 500, 1: 0, 2: 500})
    assert decode_codes([1], font, to_unicode) == "\xad"


def test_calibri_ligatures_are_identified_by_glyph_id():
    mapped_texts = {415: "Ɵ", 425: "\U001001a9"}
    assert (
        decode_codes(
            encode_cids(415, 425),
            *build_embedded_font(build_numbered_program(430), mapped_texts, "ABCDEF+Calibri"),
        )
        == "titt"
    )
    assert (
        decode_codes(
            encode_cids(286, 415),
            *build_embedded_font(build_numbered_program(430), {286: "e", 415: "Ɵ"}),
        )
        == "eti"
    )


def test_gsub_replaces_identity_mapping():
    data = build_numbered_program(
        300, {"t": "g1", "i": "g2"}, features="feature liga {sub g1 g2 by g300;} liga;"
    )
    assert decode_codes(encode_cids(300), *build_embedded_font(data, {300: chr(300)})) == "ti"


def test_identity_mappings_around_a_latin_letter_are_rejected():
    mapped_texts = {300: chr(300), 310: "k", 320: chr(320)}
    assert (
        decode_codes(
            encode_cids(300, 310, 320),
            *build_embedded_font(build_numbered_program(330), mapped_texts),
        )
        == f"{REPLACEMENT_CHARACTER}k{REPLACEMENT_CHARACTER}"
    )
    assert (
        decode_codes(
            encode_cids(300),
            *build_embedded_font(build_numbered_program(330), {300: chr(0x100000 + 300)}),
        )
        == REPLACEMENT_CHARACTER
    )


def test_low_glyph_id_in_plane_16_is_rejected():
    assert (
        decode_codes(
            encode_cids(3),
            *build_embedded_font(build_numbered_program(9, {"x": "g3"}), {3: "\U00100003"}),
        )
        == "x"
    )


@pytest.mark.parametrize(
    ("mapped_texts", "text"),
    [("\u0710\u0d05\u1200", REPLACEMENT_CHARACTER * 3), ("কখ।", "কখ।"), ("ąαя", "ąαя")],
)
def test_identity_mappings_in_many_scripts_are_rejected(mapped_texts, text):
    objects = build_embedded_font(
        build_numbered_program(1), {ord(mapped_text): mapped_text for mapped_text in mapped_texts}
    )
    assert decode_codes(encode_cids(*map(ord, mapped_texts)), *objects) == text


def test_code_point_may_equal_glyph_id():
    assert (
        decode_codes(
            encode_cids(260, 261, 68),
            *build_embedded_font(build_numbered_program(300), {260: "Ą", 261: "ą", 68: "a"}),
        )
        == "Ąąa"
    )
    data = build_numbered_program(430, {"Ɵ": "g415"})
    assert decode_codes(encode_cids(415), *build_embedded_font(data, {415: "Ɵ"}, "Calibri")) == "Ɵ"
    assert (
        decode_codes(
            encode_cids(97, 332),
            *build_embedded_font(build_numbered_program(430), {97: "a", 332: "Ō"}, "Calibri"),
        )
        == "aŌ"
    )
    mapped_texts = {233: "é", 240: "x", 246: "ö"}
    assert (
        decode_codes(
            encode_cids(233, 246), *build_embedded_font(build_numbered_program(300), mapped_texts)
        )
        == "éö"
    )


@pytest.mark.parametrize(
    ("name", "mapped_texts"),
    [
        ("Boxes", {415: "Ɵ"}),
        ("Calibri", {416: "Ơ"}),
        ("Calibri", {415: "Ɵx"}),
        ("Boxes", {300: chr(300), 310: "?", 320: chr(320)}),
    ],
)
def test_uncontradicted_identity_mapping_is_kept(name, mapped_texts):
    assert decode_codes(
        encode_cids(*mapped_texts),
        *build_embedded_font(build_numbered_program(430), mapped_texts, name),
    ) == "".join(mapped_texts.values())


def test_code_point_of_shared_glyph_may_equal_glyph_id():
    data = build_numbered_program(300, {"Ð": "g272", "Đ": "g272"})
    assert decode_codes(encode_cids(272), *build_embedded_font(data, {272: "Đ"})) == "Đ"


def test_identity_mapping_is_kept_if_code_differs_from_glyph_id():
    font, *objects = build_embedded_font(build_numbered_program(9), {415: "Ɵ"}, "Calibri")
    font = font.replace("/FontDescriptor", "/CIDToGIDMap 8 0 R/FontDescriptor")
    assert (
        decode_codes(encode_cids(415), font, *objects, Stream(encode_cids(*[0] * 415, 332))) == "Ɵ"
    )


@pytest.mark.parametrize(
    ("name", "extra_entries"), [("Calibri", ""), ("Boxes", "1 beginbfchar <0001> <0078> endbfchar")]
)
def test_long_identity_range_is_kept(name, extra_entries):
    font, data, _ = build_embedded_font(build_numbered_program(430), name=name)
    to_unicode = Stream(
        wrap_cmap(f"1 beginbfrange <0100> <01ff> <0100> endbfrange {extra_entries}")
    )
    assert decode_codes(encode_cids(415), font, data, to_unicode) == "Ɵ"


def build_blank_and_bar_program(advance=250, mac_codes=()):
    """Return a program in which glyph 1 is blank and glyph 2 is visible."""
    font = TTFont(BytesIO(build_outline_program({"gap": "space", "bar": "bar"})))
    order = font.getGlyphOrder()
    font["hmtx"][order[1]] = (advance, 0)
    table = CmapSubtable.newSubtable(6)
    table.platformID, table.platEncID, table.language = 1, 0, 0
    table.cmap = {code: order[index] for code, index in dict(mac_codes).items()}
    font["cmap"].tables = [table]
    font.save(out := BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(("advance", "text"), [(250, " "), (90, ""), (1000, REPLACEMENT_CHARACTER)])
def test_unmapped_blank_glyph_text_depends_on_advance(advance, text):
    assert (
        decode_codes(
            encode_cids(1, 2),
            *build_embedded_font(build_blank_and_bar_program(advance)),
            recover=False,
        )
        == text + REPLACEMENT_CHARACTER
    )


def test_codes_stay_unmapped_if_every_glyph_is_blank():
    assert (
        decode_codes(
            encode_cids(1), *build_embedded_font(build_truetype_program(["g1"], post=False))
        )
        == REPLACEMENT_CHARACTER
    )


@pytest.mark.parametrize(
    ("names", "second", "text"),
    [
        ("/xx/yy", b"0 0 9 9 re f", " " + REPLACEMENT_CHARACTER),
        ("/xx/yy", b"", REPLACEMENT_CHARACTER * 2),
        ("/xx", b"", " " + REPLACEMENT_CHARACTER),
    ],
    ids=["with a visible glyph", "OCR layer", "single glyph"],
)
def test_an_unmapped_blank_in_a_type3_font(names, second, text):
    font = (
        "<</Type/Font/Subtype/Type3/FontMatrix[.01 0 0 .01 0 0]/FontBBox[0 0 50 50]/FirstChar 1"
        f"/LastChar 2/Widths[30 30]/Encoding<</Differences[1{names}]>>"
        "/CharProcs<</xx 6 0 R/yy 7 0 R>>>>"
    )
    assert (
        decode_codes([1, 2], font, Stream(b"30 0 d0"), Stream(b"30 0 d0 " + second), recover=False)
        == text
    )


def test_a_type3_blank_is_measured_in_its_own_units():
    font = (
        "<</Type/Font/Subtype/Type3/FontMatrix[.0005 0 0 .0005 0 0]/FontBBox[0 0 50 50]/FirstChar 1"
        "/LastChar 1/Widths[700]/Encoding<</Differences[1/xx]>>/CharProcs<</xx 6 0 R>>>>"
    )
    assert decode_codes([1], font, Stream(b"700 0 d0")) == " "


def test_a_separator_is_a_space_only_if_it_is_blank():
    objects = build_embedded_font(build_blank_and_bar_program(), {1: "\u2029", 2: "\u2029"})
    assert decode_codes(encode_cids(1, 2), *objects) == " \u2029"


@pytest.mark.parametrize(("first", "second", "text"), [(1, 2, " l"), (2, 2, "!l"), (1, 1, "!l")])
def test_blank_first_code_of_macos_subset_is_a_space(first, second, text):
    data = build_blank_and_bar_program(mac_codes={33: first, 34: second})
    font = build_simple_font(
        "/ToUnicode 6 0 R", subtype="TrueType", descriptor="/Flags 4/FontFile2 7 0 R"
    )
    assert decode_codes([33, 34], font, build_to_unicode({33: "!", 34: "l"}), Stream(data)) == text


def test_the_space_of_a_macos_subset_need_not_come_first():
    data = build_blank_and_bar_program(mac_codes={33: 2, 35: 2, 36: 1})
    font = build_simple_font(
        "/ToUnicode 6 0 R", subtype="TrueType", descriptor="/Flags 4/FontFile2 7 0 R"
    )
    assert (
        decode_codes(
            [33, 36, 35], font, build_to_unicode({33: "l", 35: "#", 36: "$"}), Stream(data)
        )
        == "l #"
    )


@pytest.mark.parametrize(
    ("entries", "subtype", "mapped_text"),
    [("", "TrueType", "?"), ("/Encoding/WinAnsiEncoding", "TrueType", "!"), ("", "Type1", "!")],
)
def test_other_blank_glyphs_keep_their_text(entries, subtype, mapped_text):
    data = build_blank_and_bar_program(mac_codes={33: 1, 34: 2})
    descriptor = "/Flags 4/FontFile2 7 0 R"
    font = build_simple_font(f"{entries}/ToUnicode 6 0 R", subtype=subtype, descriptor=descriptor)
    assert (
        decode_codes([33], font, build_to_unicode({33: mapped_text, 34: "l"}), Stream(data))
        == mapped_text
    )


def test_notdef_is_not_a_space():
    font = build_simple_font(format_differences("1/.notdef"), descriptor="/Flags 4/FontFile3 6 0 R")
    assert (
        decode_codes([1], font, Stream(build_outline_program({"g1": "bar"}, cff=True)))
        == REPLACEMENT_CHARACTER
    )


def build_japan1_font(data, entries="", encoding="/Identity-H"):
    descendant = f"/FontDescriptor<</Flags 4/FontFile2 6 0 R>>{entries}"
    return build_composite_font("", descendant, ordering="Japan1", encoding=encoding), Stream(data)


def build_program_of_size(count, last="space"):
    shapes = {f"g{n}": "space" for n in range(1, count)} | {"g34": "bar", f"g{count - 1}": last}
    return build_outline_program(shapes)


def test_cmap_table_replaces_wrong_collection():
    assert (
        decode_codes(encode_cids(34), *build_japan1_font(build_numbered_program(40, {"中": "g34"})))
        == "中"
    )
    data = build_numbered_program(40, {"A": "g34", "B": "g35", "Ｃ": "g36"})
    assert (
        decode_codes(encode_cids(34, 36), *build_japan1_font(data)) == "AC"
    )  # CID 34 is A in Adobe-Japan1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "last", "text"),
    [
        (8300, "space", REPLACEMENT_CHARACTER),
        (8359, "space", "A"),
        (8300, "bar", "A"),
        (100, "space", "A"),
    ],
)
def test_collection_is_rejected_if_glyph_count_matches_no_supplement(count, last, text):
    assert (
        decode_codes(encode_cids(34), *build_japan1_font(build_program_of_size(count, last)))
        == text
    )


def test_collection_is_kept_with_cmap_or_cid_to_gid_map():
    data = build_numbered_program(40, {"中": "g34"})
    assert decode_codes(b"\x30\x21", *build_japan1_font(data, encoding="/H")) == "亜"  # JIS X 0208
    objects = build_japan1_font(data, "/CIDToGIDMap 7 0 R")
    assert decode_codes(encode_cids(34), *objects, Stream(encode_cids(*range(40)))) == "A"


def test_collection_is_validated_only_for_truetype():
    font, data = build_japan1_font(build_numbered_program(40, {"中": "g34"}))
    assert decode_codes(encode_cids(34), font.replace("CIDFontType2", "CIDFontType0"), data) == "A"
    assert (
        decode_codes(
            encode_cids(34), *build_japan1_font(build_numbered_program(40, {"中": "g34"}, cff=True))
        )
        == "A"
    )
