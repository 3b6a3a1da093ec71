"""Outlines are positioned according to Adobe's Type 1 specification."""

import pytest

from pdfminer_differences.recovery.rasterizer import OutlineRasterizer
from tests.support.outline_fonts import build_type1_program

SQUARE = [0, 0, "rmoveto", 400, "hlineto", 400, "vlineto", -400, "hlineto", "closepath"]


@pytest.mark.parametrize(
    ("metrics", "bottom"), [([200, 1000, "hsbw"], 0), ([200, -600, 1000, 0, "sbw"], -0.3)]
)
def test_a_type1_glyph_starts_at_its_side_bearing(metrics, bottom):
    bitmap = OutlineRasterizer(build_type1_program({"A": [*metrics, *SQUARE]})).get_bitmap(
        "A"
    )  # 2,000 units to the em
    assert (bitmap.left, bitmap.bottom, bitmap.advance) == pytest.approx((0.1, bottom, 0.5))
