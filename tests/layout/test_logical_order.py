"""Detecting a line's base direction, and which of its glyphs are mirrored or reversed."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.positioned_glyphs import (
    build_glyph_pdf,
    extract_glyph_text,
    position_glyphs,
    wrap_in_actual_text,
)

HEBREW = "כל בני האדם נולדו בני חורין"
# In RTL text, a bracket that is mapped by its shape extracts as the opposite bracket.
MAPPED_BY_SHAPE, MAPPED_LOGICALLY = "חודב (הקספ) ףיעס", "חודב )הקספ( ףיעס"
CLAUSE = "סעיף (פסקה) בדוח"


def test_unmatched_bracket_on_an_ltr_page_is_not_moved():
    assert ")then more" in extract_glyph_text(
        position_glyphs(")then more words follow") + position_glyphs("ןכ", y=50)
    )


@pytest.mark.parametrize(("x", "y"), [(100, 20), (900, 120)], ids=["far above", "to the side"])
def test_distant_lines_do_not_affect_base_direction(x, y):
    latin = [
        g
        for n in range(3)
        for g in position_glyphs("all are born free and equal", 500, 190 - 11 * n)
    ]
    hebrew = position_glyphs(HEBREW[::-1], y=142) + position_glyphs(HEBREW[::-1], y=131)
    glyphs = latin + hebrew + position_glyphs("see םולש now", x, y)
    assert "see שלום now" in extract_glyph_text(glyphs, reading_order=False)


def test_line_mirroring_votes_override_page_votes():
    glyphs = (
        position_glyphs(MAPPED_LOGICALLY)
        + position_glyphs(MAPPED_LOGICALLY, y=89)
        + position_glyphs(MAPPED_BY_SHAPE, y=78)
    )
    assert extract_glyph_text(glyphs).count(CLAUSE) == 3


def test_brackets_inside_a_latin_word_are_not_mirrored():
    assert (
        extract_glyph_text(position_glyphs(f"{MAPPED_BY_SHAPE} f(x)y {MAPPED_BY_SHAPE}"))
        == f"{CLAUSE} f(x)y {CLAUSE}"
    )


def test_two_letter_actual_text_is_not_a_reversed_ligature():
    assert (
        extract_glyph_text(
            [*position_glyphs("بب"), *wrap_in_actual_text("ال", position_glyphs("ل", x=112))]
        )
        == "البب"
    )


def test_field_value_is_not_mirrored_with_the_page():
    value = "feff" + "(שלום) עולם".encode("utf-16-be").hex()
    field = f"<</Subtype/Widget/FT/Tx/Rect[9 9 300 30]/V<{value}>>>"
    data = build_glyph_pdf(
        position_glyphs(MAPPED_BY_SHAPE) + position_glyphs(MAPPED_BY_SHAPE, y=89), field
    ).replace(b"/Parent 2 0 R/MediaBox[0 0 6000 200]", b"/Annots[7 0 R]/MediaBox[0 0 600 200]")
    assert "(שלום) עולם" in extract_text(BytesIO(data))
