"""Text in a tiling pattern (ISO 32000-1, 8.7.3) or a soft mask (11.6.5.2).

Such a content stream is visible only in the regions that other operators paint with it. It is
interpreted once, into a separate `PageContent`, whose visible text is copied to the page's.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from math import inf
from operator import attrgetter
from typing import NamedTuple

from pdfminer_differences.content.graphics_objects import GraphicsObject, Point
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.content.regions import Region, ScanBudget
from pdfminer_differences.geometry import (
    BBox,
    Matrix,
    compute_area,
    compute_bbox,
    contains_bbox,
    expand_bbox,
    intersect_bboxes,
    multiply_matrices,
)
from pdfminer_differences.pdf.budget import OVERLAP_TEST_COST
from pdfminer_differences.pdf.resource_types import Color, IndirectContent, TilingPattern

_EMPTY_BBOX: BBox = (0, 0, 0, 0)
_MAX_SEGMENT_COUNT = 100  # a longer path is approximated by its bbox, which bounds a test's cost
_SAMPLE_GLYPH_COUNT = 8  # per candidate tile


class Placement(NamedTuple):
    """A pattern or a soft mask, as selected in the graphics state."""

    content: IndirectContent
    matrix: Matrix  # from the space in which its /Matrix applies to the page


class PaintedRegion:
    """The area that `graphics_object` paints. For a transparency group, that is None."""

    def __init__(
        self, bbox: BBox, object_count: int, graphics_object: GraphicsObject | None = None
    ) -> None:
        self.bbox = bbox  # on the page, clipped
        self.object_count = object_count  # of the content stream, including `graphics_object`
        self.graphics_object = graphics_object

    def contains_point(self, x: float, y: float) -> bool:
        if not contains_bbox(self.bbox, (x, y, x, y)):
            return False
        return not self._path or any(x0 <= x <= x1 for x0, x1 in self._path.find_intervals(y))

    @property
    def color(self) -> Color:
        """The colour of `graphics_object`, or None if it is not one known colour."""
        if not self.graphics_object or self.graphics_object.graphics_state.is_blended:
            return None
        return {
            "fill": self.graphics_object.graphics_state.fill,
            "stroke": self.graphics_object.graphics_state.stroke,
        }.get(self.graphics_object.kind)

    @cached_property
    def is_opaque(self) -> bool:
        if not self.graphics_object or len(self.graphics_object.path) > _MAX_SEGMENT_COUNT:
            return False
        state = self.graphics_object.graphics_state
        if self.graphics_object.kind == "stroke":
            is_solid = state.stroke_is_solid and state.stroke_alpha >= 1 and not state.is_dashed
        else:
            is_solid = (
                self.graphics_object.kind == "fill"
                and state.fill_is_solid
                and state.fill_alpha >= 1
            )
        return is_solid and state.has_normal_compositing and state.clip_is_exact

    def covers_glyph(self, glyph: Glyph, offset: Point = (0, 0)) -> bool:
        """Tested at three heights, so that a strikethrough line is not a cover."""
        x, y = _compute_center(glyph, offset)
        step = (glyph.y1 - glyph.y0) / 4
        return self.is_opaque and all(self.contains_point(x, y + dy) for dy in (0, -step, step))

    @cached_property
    def _path(self) -> Region | None:
        if self.graphics_object and 0 < len(self.graphics_object.path) <= _MAX_SEGMENT_COUNT:
            # The caller charges the work budget.
            return Region(self.graphics_object, ScanBudget(inf))
        return None


def copy_visible_text(
    source: PageContent,
    target: PageContent,
    placement: Placement,
    regions: list[PaintedRegion],
    page_color: Color,
) -> None:
    """Append the glyphs of `source` that `regions` show to `target`.

    `page_color` is the colour under the shapes of `target`, or None if it is unknown.
    """
    content, offset = placement.content, (0.0, 0.0)
    if not source.glyphs:
        return
    target.budget.consume_units(
        OVERLAP_TEST_COST * (len(source.graphics_objects) + len(target.graphics_objects))
    )
    source_regions = _list_regions(source.graphics_objects)
    page_regions = _list_regions(target.graphics_objects)
    is_mask = not isinstance(content, TilingPattern)
    if isinstance(content, TilingPattern):
        to_page = multiply_matrices(content.form.matrix, placement.matrix)
        offset = _select_tile_offset(content, to_page, source.glyphs, regions, page_regions)
    text_bbox = _translate_bbox(compute_bbox(source.glyphs), offset)
    page_regions = [
        candidate
        for candidate in page_regions
        if compute_area(intersect_bboxes(candidate.bbox, text_bbox))
    ]
    test_count = len(source_regions) + len(regions) + len(page_regions)
    target.budget.consume_units(OVERLAP_TEST_COST * len(source.glyphs) * test_count)

    def is_visible(glyph: Glyph) -> bool:
        point = _compute_center(glyph, offset)
        painting = [region for region in regions if region.contains_point(*point)]
        if len(painting) != 1:  # the glyph is outside, or over the result of an earlier painting
            return _has_contrast(glyph, source_regions, content, None)
        underlying = [
            candidate
            for candidate in page_regions
            if candidate.object_count < painting[0].object_count
        ]
        background = _find_background(point, underlying, page_color)
        if is_mask and _is_same_color(painting[0].color, background):
            return False
        return _has_contrast(glyph, source_regions, content, background)

    glyphs = list(filter(is_visible, _select_painted_words(source.glyphs, regions, offset)))
    if all(glyph.text.isspace() for glyph in glyphs):
        return
    for span in source.spans:
        span.preceding_run_count += len(target.runs)
    # /ActualText would restore the glyphs that were omitted, so it is copied only if none was.
    keeps_spans = len(glyphs) == len(source.glyphs)
    target.spans += source.spans if keeps_spans else []
    for run, group in groupby(glyphs, attrgetter("run")):
        run_glyphs = list(group)
        run.matrix = multiply_matrices(run.matrix, (1, 0, 0, 1, *offset))
        run.marked_content = (
            run.marked_content if keeps_spans else run.marked_content._replace(span=None)
        )
        for glyph in run_glyphs:
            glyph.bbox = _translate_bbox(glyph.bbox, offset)
        bbox = compute_bbox(run_glyphs)
        overlapping = [
            region for region in regions if compute_area(intersect_bboxes(region.bbox, bbox))
        ]
        clip = intersect_bboxes(
            _translate_bbox(run.graphics_state.clip, offset), _merge_bboxes(overlapping)
        )
        # `is_masked` exempts the run from the page's contrast test, which `is_visible` replaces.
        run.graphics_state = run.graphics_state._replace(
            clip=clip, clip_is_exact=False, is_masked=True
        )
        run.preceding_object_count = (overlapping or regions)[-1].object_count
        run.figure, run.is_indirect = None, True
        target.runs.append(run)
        target.glyphs += run_glyphs


def _list_regions(graphics_objects: list[GraphicsObject]) -> list[PaintedRegion]:
    return [
        PaintedRegion(
            intersect_bboxes(
                expand_bbox(graphics_object.bbox, graphics_object.stroke_radius),
                graphics_object.graphics_state.clip,
            ),
            count,
            graphics_object,
        )
        for count, graphics_object in enumerate(graphics_objects, 1)
        if graphics_object.bbox
    ]


def _select_painted_words(
    glyphs: list[Glyph], regions: list[PaintedRegion], offset: Point
) -> Iterator[Glyph]:
    """A word stays whole if `regions` paint any of its glyphs, like a clipped word."""
    for (_, is_space), group in groupby(glyphs, lambda glyph: (glyph.run, glyph.text.isspace())):
        word = list(group)
        if is_space or any(_is_painted(glyph, regions, offset) for glyph in word):
            yield from word


def _is_painted(glyph: Glyph, regions: list[PaintedRegion], offset: Point) -> bool:
    return any(region.contains_point(*_compute_center(glyph, offset)) for region in regions)


def _has_contrast(
    glyph: Glyph, source_regions: list[PaintedRegion], content: IndirectContent, page_color: Color
) -> bool:
    """Return False if `source_regions`, of the same content stream, cover or match `glyph`."""
    preceding_count = glyph.run.preceding_object_count
    is_alpha_mask = not isinstance(content, TilingPattern) and content.is_alpha
    if any(
        candidate.covers_glyph(glyph)
        for candidate in source_regions
        if is_alpha_mask or candidate.object_count > preceding_count
    ):
        return False
    backdrop = page_color if isinstance(content, TilingPattern) else content.backdrop
    underlying = [
        candidate for candidate in source_regions if candidate.object_count <= preceding_count
    ]
    background = _find_background(_compute_center(glyph), underlying, backdrop)
    return not all(
        _is_same_color(color, background) for color in glyph.run.graphics_state.text_colors
    )


def _find_background(point: Point, regions: list[PaintedRegion], backdrop: Color) -> Color:
    """Return the colour at `point` after `regions` are painted on `backdrop`; None if unknown."""
    for region in reversed(regions):
        if contains_bbox(region.bbox, (*point, *point)):
            is_known = (
                region.is_opaque and region.graphics_object and region.graphics_object.is_rectangle
            )
            return region.color if is_known and region.contains_point(*point) else None
    return backdrop


def _is_same_color(color: Color, other: Color) -> bool:
    if color is None or other is None:
        return False
    return _convert_to_rgb(color) == _convert_to_rgb(other)


def _convert_to_rgb(color: tuple[float, ...]) -> tuple[float, ...]:
    """ISO 32000-1, 10.3."""
    if len(color) == 4:
        return tuple(1 - min(1, component + color[3]) for component in color[:3])
    return color * 3 if len(color) == 1 else color


def _select_tile_offset(
    pattern: TilingPattern,
    to_page: Matrix,
    glyphs: list[Glyph],
    regions: list[PaintedRegion],
    page_regions: list[PaintedRegion],
) -> Point:
    """Return the offset of the candidate tile that shows the most text in the largest region."""
    region = max(regions, key=lambda candidate: compute_area(candidate.bbox))
    text_bbox = compute_bbox(glyphs)
    covers = [
        candidate for candidate in page_regions if candidate.object_count > region.object_count
    ]
    sample = glyphs[:: len(glyphs) // _SAMPLE_GLYPH_COUNT + 1]

    def score_offset(offset: Point) -> tuple[int, float]:
        """The area is rounded, so that two tiles that are both fully visible compare equal."""
        bbox = _translate_bbox(text_bbox, offset)
        nearby = [cover for cover in covers if compute_area(intersect_bboxes(cover.bbox, bbox))]
        visible_count = sum(
            _is_painted(glyph, [region], offset)
            and not any(cover.covers_glyph(glyph, offset) for cover in nearby)
            for glyph in sample
        )
        return visible_count, round(compute_area(intersect_bboxes(bbox, region.bbox)), 3)

    offsets = [(0.0, 0.0), *_generate_tile_offsets(pattern, to_page, text_bbox, region.bbox)]
    return max(dict.fromkeys(offsets), key=score_offset)


def _generate_tile_offsets(
    pattern: TilingPattern, to_page: Matrix, text_bbox: BBox, region: BBox
) -> Iterator[Point]:
    """Yield the offsets of the tiles nearest the centre, the sides and the corners of `region`."""
    a, b, c, d, _, _ = to_page
    a, b, c, d = a * pattern.x_step, b * pattern.x_step, c * pattern.y_step, d * pattern.y_step
    if not (determinant := a * d - b * c):
        return
    left, bottom, right, top = (
        edge - text_edge for edge, text_edge in zip(region, text_bbox, strict=True)
    )
    for y in ((bottom + top) / 2, top, bottom):
        for x in ((left + right) / 2, left, right):
            column = round((x * d - y * c) / determinant, 0)
            row = round((y * a - x * b) / determinant, 0)
            yield column * a + row * c, column * b + row * d


def _compute_center(glyph: Glyph, offset: Point = (0, 0)) -> Point:
    return (glyph.x0 + glyph.x1) / 2 + offset[0], (glyph.y0 + glyph.y1) / 2 + offset[1]


def _translate_bbox(bbox: BBox, offset: tuple[float, float]) -> BBox:
    x, y = offset
    return bbox[0] + x, bbox[1] + y, bbox[2] + x, bbox[3] + y


def _merge_bboxes(regions: list[PaintedRegion]) -> BBox:
    x0, y0, x1, y1 = zip(*([region.bbox for region in regions] or [_EMPTY_BBOX]), strict=True)
    return min(x0), min(y0), max(x1), max(y1)
