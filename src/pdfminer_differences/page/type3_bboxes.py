"""Corrects the bboxes of Type 3 glyphs.

pdfminer treats the font size as the em. A bitmap font's size is that of one pixel, and its glyph
space may be flipped. Renumbered bitmap fonts declare no advance, size or baseline, so these are
estimated from their bitmaps.
"""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from math import copysign, hypot

from pdfminer_differences.content.model import DEFAULT_DESCENT_EM, Glyph
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.glyphs import draw_type3_glyph, read_type3_bbox
from pdfminer_differences.fonts.heuristics.type3_em import estimate_em_size
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.geometry import (
    BBox,
    compute_median,
    multiply_matrices,
    rotate_bbox,
    transform_bbox,
)
from pdfminer_differences.layout.lines import find_lines_in_content_order
from pdfminer_differences.layout.model import LayoutParams
from pdfminer_differences.page.model import Page, Step

# Typical values for a text font.
_ASCENDER_HEIGHT_EM = 0.7
_MAX_LETTER_GAP_EM = 0.1  # in a line of one-letter words, the typical gap is a space
_EXTRA_BEARING_EM = 0.07  # additional gap between letters such as A and T
_BITMAP_LAYOUT_PARAMS = LayoutParams(char_margin=8)  # a bitmap is narrower than its advance


def _has_type3_fonts(page: Page) -> bool:
    return any(resolver.font.dictionary.char_procs for resolver in page.fonts)


def _resize_type3_glyphs(page: Page) -> None:
    ems = {
        resolver: estimate_em_size(resolver.font)
        for resolver in page.fonts
        if resolver.font.dictionary.char_procs
    }
    for glyph in page.glyphs:
        if glyph.resolver in ems and not glyph.has_modified_bbox:
            _set_bbox_from_em(glyph, ems[glyph.resolver])


def _set_bbox_from_em(glyph: Glyph, em: float) -> None:
    a, b, c, d, x, y = glyph.matrix
    size, rise, direction = glyph.run.size, glyph.run.rise, glyph.run.direction
    x_scale = hypot(a, b)
    if not x_scale:
        return
    y_scale = (a * d - b * c) / x_scale * copysign(1, size)  # negative where text space is mirrored
    start, baseline, _, _ = rotate_bbox((x + c * rise, y + d * rise) * 2, -direction)
    height = abs(size * y_scale) * em
    if em == 1 and y_scale > 0:
        _, lower_edge, _, upper_edge = rotate_bbox(glyph.bbox, -direction)
        if -height / 2 <= (lower_edge + upper_edge) / 2 - baseline <= 0.51 * height:
            return  # pdfminer's bbox already contains the baseline
    bottom = baseline - DEFAULT_DESCENT_EM * height
    unrotated_bbox = (start, bottom, start + abs(glyph.advance) * x_scale, bottom + height)
    glyph.bbox, glyph.has_modified_bbox = rotate_bbox(unrotated_bbox, direction), True
    glyph.run.em_scale = em


def group_bitmap_lines(bitmap_bboxes: Mapping[Glyph, BBox]) -> list[list[Glyph]]:
    """Group glyphs into lines, after padding each bitmap's bbox by half a letter height."""
    letter_height = compute_median(top - bottom for _, bottom, _, top in bitmap_bboxes.values())
    for glyph, (left, bottom, right, top) in bitmap_bboxes.items():
        glyph.bbox = left, bottom - letter_height / 2, right, top + letter_height / 2
    return [
        line.glyphs
        for line in find_lines_in_content_order(
            list(bitmap_bboxes), _BITMAP_LAYOUT_PARAMS, reorder_backfilled=False
        )
    ]


def assign_line_bboxes(line: list[Glyph], em: float, baseline: float) -> None:
    """Give `line` one height, and side bearings derived from its typical gap between letters."""
    gaps = sorted(b.x0 - a.x1 for a, b in pairwise(line))
    typical_gap = gaps[len(gaps) // 3] if gaps else 0  # most gaps lie within words
    bearing = (min(max(typical_gap, 0), _MAX_LETTER_GAP_EM * em) + _EXTRA_BEARING_EM * em) / 2
    bottom = baseline - DEFAULT_DESCENT_EM * em
    for glyph in line:
        glyph.bbox = glyph.x0 - bearing, bottom, glyph.x1 + bearing, bottom + em
        glyph.advance, glyph.has_modified_bbox = glyph.width / glyph.run.matrix[0], True
        glyph.run.has_baseline = False


def _find_fonts_without_advances(page: Page) -> set[FontResolver]:
    type3_fonts = (resolver for resolver in page.fonts if resolver.font.dictionary.char_procs)
    return {resolver for resolver in type3_fonts if _lacks_advances(resolver.font)}


@cache_per_font
def _lacks_advances(font: Font) -> bool:
    widths = font.dictionary.widths
    advancing_codes = [code for code, width in widths.items() if width]
    if not all(read_type3_bbox(font, code) == (0, 0, 0, 0) for code in advancing_codes):
        return False
    # Some producers declare an empty bbox for every glyph, so require one that is not empty.
    return not advancing_codes or any(any(read_type3_bbox(font, code) or ()) for code in widths)


def _get_bitmap_bbox(font: Font, code: int) -> BBox | None:
    """Return the declared bbox of `code`, or else the bbox of its graphics."""
    if declared_bbox := read_type3_bbox(font, code):
        return declared_bbox
    graphics = draw_type3_glyph(font, code)
    return graphics.compute_bbox() if graphics else None


def _measure_bitmap_glyphs(page: Page) -> None:
    fonts, get_bbox = _find_fonts_without_advances(page), cache(_get_bitmap_bbox)
    bitmap_bboxes, positioning_glyphs = {}, []
    for glyph in page.glyphs:
        resolver, size, (a, b, c, *_) = glyph.resolver, glyph.run.size, glyph.run.matrix
        if (
            resolver
            and resolver in fonts
            and not glyph.has_modified_bbox
            and a > 0
            and not (b or c)
        ):
            bbox = get_bbox(resolver.font, glyph.code)
            if bbox and bbox[0] != bbox[2]:
                text_space_matrix = multiply_matrices(
                    resolver.font.dictionary.matrix, (size, 0, 0, size, 0, glyph.run.rise)
                )
                bitmap_bboxes[glyph] = transform_bbox(
                    bbox, multiply_matrices(text_space_matrix, glyph.matrix)
                )
            # Ghostscript draws a blank for each small move.
            elif glyph.is_unmapped or not glyph.text:
                positioning_glyphs.append(glyph)
    for line in group_bitmap_lines(bitmap_bboxes) if bitmap_bboxes else ():
        max_height = max(bitmap_bboxes[glyph][3] - bitmap_bboxes[glyph][1] for glyph in line)
        assign_line_bboxes(
            line,
            max_height / _ASCENDER_HEIGHT_EM,
            compute_median(bitmap_bboxes[glyph][1] for glyph in line),
        )
    page.mark_merged(positioning_glyphs if bitmap_bboxes else ())


RESIZE_TYPE3_GLYPHS = Step("resize_boxes", None, _has_type3_fonts, _resize_type3_glyphs)


MEASURE_BITMAP_GLYPHS = Step(
    "measure_ink_boxes",
    None,
    lambda page: bool(_find_fonts_without_advances(page)),
    _measure_bitmap_glyphs,
)
