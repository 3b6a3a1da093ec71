"""Estimates the em size of a Type 3 font, which the file does not declare."""

from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.glyphs import read_type3_bbox
from pdfminer_differences.fonts.heuristics import tex

# In ems.
_PLAUSIBLE_WIDTHS = (0.15, 2.5)  # from a narrow full stop to a wide ornament
_TYPICAL_WIDTH = 0.55
_TALL_GLYPH_HEIGHT = 0.7  # capitals, digits and ascenders
_MAX_MEASURED_GLYPHS = 12


@cache_per_font
def estimate_em_size(font: Font) -> float:
    """Return the em size of `font` as a multiple of the font size."""
    x_scale, _, _, y_scale, _, _ = map(abs, font.dictionary.matrix)
    widths = {code: abs(width) for code, width in font.dictionary.widths.items() if width}
    from statistics import median  # slow to import

    median_width = median(widths.values()) * x_scale if widths else 0
    if not median_width or _PLAUSIBLE_WIDTHS[0] <= median_width <= _PLAUSIBLE_WIDTHS[1]:
        return 1
    if units := tex.estimate_units_per_em(font):
        return units * x_scale
    codes = list(widths)[:: len(widths) // _MAX_MEASURED_GLYPHS + 1]
    heights = sorted(
        abs(bbox[3] - bbox[1]) for code in codes if (bbox := read_type3_bbox(font, code))
    )
    # In a text font at least a third of the glyphs are tall.
    tall_height = heights[2 * len(heights) // 3] * y_scale if len(heights) > 2 else 0
    return tall_height / _TALL_GLYPH_HEIGHT or median_width / _TYPICAL_WIDTH
