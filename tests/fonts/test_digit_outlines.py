"""Digits in the Macintosh glyph order, in a font with no letters to verify that order."""

import io
import re

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from tests.support.builder import Stream, build_composite_font
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes

# Each character's contour count, and its bottom and top in Helvetica.afm.
OUTLINES = {
    **{
        digit: (int(count), -19, 703)
        for digit, count in zip("0123456789", "2111212132", strict=True)
    },
    ".": (1, 0, 106),
    ",": (1, -147, 106),
    "-": (1, 232, 322),
    "/": (1, -19, 737),
    ":": (2, 0, 516),
    "(": (1, -207, 733),
    ")": (1, -207, 733),
    "%": (5, -19, 703),
    " ": (0, 0, 0),
}


def build_glyph(contours, bottom, top):
    pen = TTGlyphPen(None)
    for left in range(0, 100 * contours, 100):
        pen.moveTo((left, bottom))
        pen.lineTo((left, top))
        pen.lineTo((left + 50, top))
        pen.closePath()
    return pen.glyph()


def extract_digits(text, shift=0, width_only="", outlines=OUTLINES):
    """Extract `text` from a subset whose glyph IDs are the standard ones plus `shift`."""
    glyph_ids = {character: ord(character) - 29 + shift for character in text + width_only}
    glyphs = {f"g{glyph_id}": build_glyph(0, 0, 0) for glyph_id in range(40)}
    glyphs |= {f"g{glyph_ids[character]}": build_glyph(*outlines[character]) for character in text}
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (556, 0)))
    builder.setupHorizontalHeader()
    builder.save(program := io.BytesIO())
    widths = "".join(
        f"{glyph_id}[{556 if c.isdigit() else 278}]" for c, glyph_id in glyph_ids.items()
    )
    font = build_composite_font(descendant=f"/W[{widths}]/FontDescriptor<</FontFile2 6 0 R>>")
    codes = [byte for character in text for byte in (0, glyph_ids[character])]
    return decode_codes(codes, font, Stream(program.getvalue()), recover=False)


TEXTS = ["03/11/2031", "12:45", "(1,278.50) -9%", "2018", "1.23"]


@pytest.mark.parametrize("text", TEXTS)
def test_outlines_verify_the_glyph_order(text):
    assert extract_digits(text) == text


@pytest.mark.parametrize("shift", [-2, -1, 1, 2])
@pytest.mark.parametrize("text", TEXTS)
def test_shifted_order_is_left_unmapped(text, shift):
    assert extract_digits(text, shift) == re.sub("[^ ]", REPLACEMENT_CHARACTER, text)


@pytest.mark.parametrize("text", ["357", "1.2"])
def test_inconclusive_outlines_are_left_unmapped(text):
    assert extract_digits(text) == REPLACEMENT_CHARACTER * len(text)


def test_glyphs_missing_from_the_subset_are_ignored():
    assert extract_digits("12:45", width_only="0678.") == "12:45"


@pytest.mark.parametrize("other", [",", "/"], ids=["too low", "too high"])
def test_wrong_outline_for_period_rejects_the_order(other):
    assert (
        extract_digits("20.18", outlines=OUTLINES | {".": OUTLINES[other]})
        == REPLACEMENT_CHARACTER * 5
    )
