"""Small fonts whose glyphs have arbitrary Latin names, under the default options."""

from io import BytesIO

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from pdfminer.pdftypes import resolve1

from pdfminer_differences.recovery import shape_verifier, symbol_fonts
from tests.support.builder import Stream, build_simple_font
from tests.support.extraction import decode_codes
from tests.support.recovery_fonts import get_scrambled_codes, load_first_font

GREEK, LATIN, CYRILLIC = "scrambled-greek", "scrambled-truetype", "scrambled-cyrillic"


def decode_small_font(
    sample, drawn_text, mapped_text, name="PiOne", flags=32, unused_widths=None, **options
):
    """Decode a WinAnsi font that draws `drawn_text` at the codes of `mapped_text`."""
    dictionary = load_first_font(sample)
    dictionary = resolve1(dictionary.get("DescendantFonts", [dictionary])[0])
    source = TTFont(BytesIO(resolve1(dictionary["FontDescriptor"]["FontFile2"]).get_data()))
    glyph_ids, codes = get_scrambled_codes(sample), mapped_text.encode("cp1252")
    names = {
        code: source.getGlyphName(glyph_ids[character])
        for code, character in zip(codes, drawn_text, strict=True)
    }
    glyph_order = [".notdef", *names.values()]
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(glyph_order)
    builder.setupCharacterMap(names)
    builder.setupGlyf({glyph: source["glyf"][glyph] for glyph in glyph_order})
    builder.setupHorizontalMetrics({glyph: source["hmtx"][glyph] for glyph in glyph_order})
    builder.setupHorizontalHeader()
    builder.save(program := BytesIO())
    font = build_simple_font(
        "/Encoding/WinAnsiEncoding",
        subtype="TrueType",
        name=name,
        descriptor=f"/Flags {flags}/FontFile2 6 0 R",
        widths=(unused_widths or {})
        | {code: source["hmtx"][glyph][0] for code, glyph in names.items()},
    )
    return decode_codes(codes, font, Stream(program.getvalue()), **options)


@pytest.mark.parametrize(
    ("drawn_text", "mapped_text"),
    [("μ", "m"), ("λσ", "ls"), ("αμπ", "amp"), ("θ", "q"), ("ε", "e")],
)
def test_greek_letters_under_latin_names_are_read(drawn_text, mapped_text):
    assert decode_small_font(GREEK, drawn_text, mapped_text) == drawn_text
    assert decode_small_font(GREEK, drawn_text, mapped_text, recover=False) == mapped_text


@pytest.mark.parametrize(("flags", "expected"), [(32, "α"), (96, "a")])
def test_a_lone_alpha_overrules_a_only_in_an_upright_font(flags, expected):
    assert decode_small_font(GREEK, "α", "a", flags=flags) == expected


def test_a_subset_that_keeps_the_widths_of_the_whole_font_is_read():
    unused_widths = {code: 500 + code for code in range(33, 127)}
    assert decode_small_font(GREEK, "μ", "l", unused_widths=unused_widths) == "μ"


def test_a_cursive_homoglyph_alone_overrules_nothing():
    assert decode_small_font(GREEK, "γ", "y") == "y"


@pytest.mark.parametrize(
    ("sample", "drawn_text", "mapped_text"), [(LATIN, "e", "n"), (CYRILLIC, "ж", "m")]
)
def test_one_glyph_is_not_made_an_ascii_or_cyrillic_letter(sample, drawn_text, mapped_text):
    assert decode_small_font(sample, drawn_text, mapped_text) == mapped_text


def test_confirmed_letters_outvote_one_contradiction():
    assert decode_small_font(GREEK, "ΗΤμ", "HTm") == "HTm"


def test_an_unreadable_glyph_of_a_symbol_font_is_a_miss(monkeypatch):
    def recognize_all_but_s(bitmap_set, key):
        recognition = symbol_fonts.recognize_symbol(bitmap_set, key)
        return recognition._replace(text=None) if key == ord("s") else recognition

    monkeypatch.setattr(shape_verifier, "recognize_symbol", recognize_all_but_s)
    text = decode_small_font(GREEK, "μσ", "ms")
    assert text == "μ\ufffd"


@pytest.mark.parametrize(
    ("text", "name", "is_verified"),
    [("no", "PiOne", True), ("no", "ABCDEF+Arial-BoldMT", False), ("letr", "PiOne", False)],
)
def test_evidence_of_latin_text_avoids_recognition(text, name, is_verified, monkeypatch):
    verified_codes = []
    monkeypatch.setattr(
        shape_verifier.ShapeVerifier,
        "verify_mapping",
        lambda _, code, __: verified_codes.append(code),
    )
    assert decode_small_font(LATIN, text, text, name) == text
    assert bool(verified_codes) == is_verified
