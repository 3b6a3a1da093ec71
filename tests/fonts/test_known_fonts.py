"""Errors in particular fonts. The expected text is what each font was built to draw."""

from io import BytesIO

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

from pdfminer_differences import extract_text
from tests.fonts.to_unicode_builder import build_named_font, build_to_unicode
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    build_type1_header,
    format_differences,
    show_codes,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, load_font
from tests.support.outline_fonts import build_embedded_font, build_outline_program, encode_cids

DOOR, BLACK, YELLOW = "\u2f3e", "\u2fca", "\u2fc8"


def extract_radicals(text, name="Boxes", language=None, others=""):
    font = build_simple_font("/ToUnicode 6 0 R", name=name)
    data = build_pdf(
        show_codes(range(1, len(text) + 1)),
        font,
        build_to_unicode(dict(enumerate(text + others, 1))),
    )
    if language:  # this invalidates the xref offsets, so xref recovery runs
        data = data.replace(b"/Type/Catalog", f"/Type/Catalog/Lang({language})".encode())
    return extract_text(BytesIO(data)).strip()


@pytest.mark.may_warn("repair|cross-reference")
@pytest.mark.parametrize(
    ("mapped_text", "hints", "text"),
    [
        (f"用{DOOR}", {"name": "AAAAAA+NotoSansCJKsc-Regular"}, "用户"),
        (f"用{DOOR}", {"name": "PingFangSC-Regular"}, "用户"),
        (f"用{DOOR}", {"name": "PingFangTC-Regular"}, "用戶"),
        (f"神{DOOR}", {"name": "HiraKakuProN-W3"}, "神戸"),
        (f"神{DOOR}", {"name": "HiraginoSansGB-W3"}, "神户"),
        (f"神{DOOR}", {"language": "ja-JP"}, "神戸"),
        (f"用{DOOR}", {"language": "zh"}, "用户"),
        (f"用{DOOR}", {"language": "zh-Hant"}, "用戶"),
        (f"神{DOOR}", {"name": "Meiryo", "language": "zh-CN"}, "神戸"),
        (f"目{BLACK}", {"others": "の"}, "目黒"),
        (f"{YELLOW}河", {"others": "这"}, "黄河"),
        (f"用{DOOR}", {"name": "NotoSansCJKjp-Regular", "others": "这个们说"}, "用户"),
        (f"用{DOOR}", {"name": "SimSun", "others": "あいうえお가나다这們"}, "用户"),
        (f"用{DOOR}", {}, "用戶"),
    ],
)
def test_a_radical_takes_its_regions_form(mapped_text, hints, text):
    assert extract_radicals(mapped_text, **hints) == text


def test_a_radical_follows_the_collection():
    font = build_composite_font("/ToUnicode 6 0 R", ordering="Japan1")
    assert decode_codes(encode_cids(1), font, build_to_unicode({1: DOOR})) == "戸"


def test_a_radical_is_the_ideograph_that_shares_its_glyph():
    data = build_outline_program(["door"], {DOOR: "door", "戸": "door"})
    assert decode_codes(encode_cids(1), *build_embedded_font(data, {1: DOOR}, "SimSun")) == "戸"


def build_contour_program(contours):
    """Return a CFF program. `contours` maps each glyph name to its contour count."""
    builder, outlines = FontBuilder(1000, isTTF=False), {}
    for name, count in {".notdef": 0, **contours}.items():
        pen = T2CharStringPen(600, None)
        for offset in range(0, 50 * count, 50):
            pen.moveTo((offset, offset))
            pen.lineTo((offset, 700 - offset))
            pen.lineTo((500 - offset, offset))
            pen.closePath()
        outlines[name] = pen.getCharString()
    builder.setupGlyphOrder(list(outlines))
    builder.setupCFF("Boxes", {}, outlines, {})
    builder.font.recalcBBoxes = False
    return Stream(builder.font["CFF "].compile(builder.font), "/Subtype/Type1C")


@pytest.mark.parametrize("entries", ["", "/Encoding/WinAnsiEncoding", format_differences("49/one")])
def test_unembedded_digit_follows_its_glyph_name(entries):
    font = build_standard_font("Helvetica", f"{entries}/ToUnicode 6 0 R")
    assert decode_codes(b"a1", font, build_to_unicode({97: "a", 49: "9"})) == "a1"


@pytest.mark.parametrize(
    ("contours", "mapped_texts", "text"),
    [
        (1, {49: "9"}, "1"),
        (2, {49: "9", 97: "a"}, "9"),  # it has the bowl of a 9
        (1, {49: "7", 97: "a"}, "1"),
        (1, {49: "7", 97: "x"}, "7"),  # the names are derived from the codes
        (1, {49: "7"}, "7"),
    ],
)
def test_embedded_digit_is_validated_by_contour_count(contours, mapped_texts, text):
    entries = format_differences("49/one 97/a") + "/ToUnicode 6 0 R"
    font = build_simple_font(entries, descriptor="/Flags 32/FontFile3 7 0 R")
    assert (
        decode_codes(
            b"1",
            font,
            build_to_unicode(mapped_texts),
            build_contour_program({"one": contours, "a": 2}),
        )
        == text
    )


def test_correct_digits_do_not_load_the_program():
    font = build_simple_font("/ToUnicode 6 0 R", descriptor="/Flags 4/FontFile 7 0 R")
    # Four digits of equal width identify a text font. Two could be a symbol font's operators.
    to_unicode = build_to_unicode({49: "1", 1: "2", 2: "3", 3: "4"})
    loaded = load_font(font, to_unicode, Stream(build_type1_header({})))
    assert [loaded.to_unichr(code) for code in (49, 1)] == ["1", "2"]
    assert "program" not in vars(loaded.resolver.font)


MSAM = {3: "square", 54: "lessorequalslant", 62: "greaterorequalslant", 88: "check"}


def test_the_ams_fonts_from_macos():
    names = "".join(f"/{name}" for name in MSAM.values())
    assert (
        decode_codes([1, 2, 3, 4], *build_named_font(names, dict(enumerate("⇤6>X", 1)))) == "□⩽⩾✓"
    )
    assert decode_codes([1, 2], *build_named_font("/R/emptyset", {1: "R", 2: "?"})) == "R∅"


def test_the_ams_fonts_in_their_own_encoding():
    descriptor = "/Flags 4/FontFile 7 0 R"
    font = build_simple_font("/ToUnicode 6 0 R", name="ABCDEF+MSAM10", descriptor=descriptor)
    mapped_texts = build_to_unicode(dict(zip(MSAM, "⇤6>X", strict=True)))
    assert decode_codes(MSAM, font, mapped_texts, Stream(build_type1_header(MSAM))) == "□⩽⩾✓"


def extract_identity_mapped(glyph_ids, name):
    data = build_outline_program(["bar"])
    return decode_codes(
        encode_cids(*glyph_ids), *build_embedded_font(data, {n: chr(n) for n in glyph_ids}, name)
    )


@pytest.mark.parametrize("name", ["ABCDEF+CambriaMath", "CIDFont+F2"])
def test_cambria_math_mapped_to_glyph_ids(name):
    assert extract_identity_mapped([1876, 3404, 1877], name) == "𝑥=𝑦"
    assert extract_identity_mapped([9, 4666, 1876, 2870, 4667, 3398, 883, 2024], name) == "F(𝑥2)−1𝜋"


def test_unknown_cambria_math_glyph_id_is_unmapped():
    assert (
        extract_identity_mapped([1876, 3404, 1877, 4000], "CambriaMath")
        == f"𝑥=𝑦{REPLACEMENT_CHARACTER}"
    )


def test_syriac_in_another_font_is_kept():
    assert extract_identity_mapped([0x723, 0x725], "Boxes") == "\u0723\u0725"


def test_renumbered_cambria_math_uses_glyph_ids_in_to_unicode():
    font = build_simple_font("/ToUnicode 6 0 R", subtype="TrueType", name="CambriaMath")
    assert (
        decode_codes([1, 2, 3], font, build_to_unicode({1: "\u0754", 2: "\u0d4c", 3: "σ"})) == "𝑥=σ"
    )


def test_cambria_math_without_to_unicode():
    font = build_composite_font("", "/W[884[554]1876[532]]").replace("Boxes", "CambriaMath")
    assert decode_codes(encode_cids(884, 1876), font) == "2𝑥"
    assert (
        decode_codes([1], build_simple_font(format_differences("1/g1876"), name="CambriaMath"))
        == "𝑥"
    )
    renumbered = build_composite_font("", "/W[4[554]]").replace("Boxes", "CambriaMath")
    assert decode_codes(encode_cids(4), renumbered) == REPLACEMENT_CHARACTER


def test_mathematical_pi_shapes():
    assert (
        decode_codes([1, 2, 3], build_simple_font(format_differences("1/H17003/H17004/H22841")))
        == "◇◆★"
    )


@pytest.mark.parametrize("mapped_texts", [{}, {1: "W", 2: "i"}])
def test_the_ams_cyrillic_names(mapped_texts):
    assert (
        decode_codes([1, 2, 3], *build_named_font("/W/i/Yu", mapped_texts, name="ABCDEF+WNCYR10"))
        == "ЩиЮ"
    )
