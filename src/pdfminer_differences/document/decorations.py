"""Finds the glyphs that are struck through, and those that a link annotation covers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import BBox, contains_bbox, expand_bbox, rotate_bbox
from pdfminer_differences.layout.model import Decoration, Line
from pdfminer_differences.page.spatial_index import LazySpatialIndex
from pdfminer_differences.pdf.links import AnnotatedArea

# Above the baseline. An underline is lower, and an overline or a radical's bar is higher.
_MIN_STRIKE_HEIGHT_EM, _MAX_STRIKE_HEIGHT_EM = 0.15, 0.5
_MAX_STRIKE_THICKNESS_EM = 0.2  # a thicker bar is a highlight
_MAX_STRIKE_THICKNESS_PT = 4
# A strike ends with its text, unlike a table's ruling line or a chart's grid line.
_MAX_OVERHANG_EM = 0.75
_MIN_STRUCK_RATIO = 0.5  # of the strike's length is over glyphs
_MIN_STRIKE_LENGTH_PT = 2
_MAX_GRAPHICS_OBJECT_COUNT = 4000  # more indicate a drawing, whose lines cross its labels
_WHITE_COLORS = ((1,), (1, 1, 1), (0, 0, 0, 0))
_UNDECORATED = Decoration()


class _Segment(NamedTuple):
    """Consecutive glyphs of `line` with one baseline. A joined word comes from another line."""

    line: Line
    glyphs: list[Glyph]


def decorate_lines(
    lines: Sequence[Line],
    graphics_objects: Sequence[GraphicsObject],
    areas: Sequence[AnnotatedArea],
    page_bbox: BBox,
) -> None:
    """Set the `decorations` of `lines`."""
    is_drawing = len(graphics_objects) > _MAX_GRAPHICS_OBJECT_COUNT
    bars = (
        [] if is_drawing else list(islice(_iter_bars(graphics_objects), _MAX_GRAPHICS_OBJECT_COUNT))
    )
    if not bars and not areas:
        return
    search_bboxes = {key: _compute_search_bbox(line, page_bbox) for key, line in enumerate(lines)}
    index = LazySpatialIndex(search_bboxes, lambda key: _iter_segments(lines[key]), page_bbox)
    decorations: dict[Line, dict[Glyph, Decoration]] = {}

    def update_glyphs(segments: Iterable[_Segment], link_target: str | None) -> None:
        for line, glyphs in segments:
            line.decorations = by_glyph = decorations.setdefault(line, {})
            for glyph in glyphs:
                old = by_glyph.get(glyph, _UNDECORATED)
                by_glyph[glyph] = Decoration(
                    old.is_strikethrough or not link_target, link_target or old.link_target
                )

    for bbox in bars:
        update_glyphs(_select_struck(index.find_items(bbox) or [], bbox), None)
    for bbox, link_target in areas:
        update_glyphs(_select_covered(index.find_items(bbox) or [], bbox), link_target)


def _iter_bars(graphics_objects: Iterable[GraphicsObject]) -> Iterator[BBox]:
    """Yield the bbox of each visible solid line or thin rectangle that is parallel to an axis."""
    for own in graphics_objects:
        state, is_stroke = own.graphics_state, own.kind == "stroke"
        color, alpha = (
            (state.stroke, state.stroke_alpha) if is_stroke else (state.fill, state.fill_alpha)
        )
        is_visible = alpha and color not in _WHITE_COLORS and not own.marked_content.is_hidden
        if own.kind == "shading" or not is_visible or own.has_curves:
            continue
        for bbox in own.subpath_bboxes:
            x0, y0, x1, y1 = bbox
            thickness, length = sorted((x1 - x0, y1 - y0))
            if (
                thickness + 2 * own.stroke_radius <= _MAX_STRIKE_THICKNESS_PT
                and length >= max(_MIN_STRIKE_LENGTH_PT, 3 * thickness)
                and contains_bbox(state.clip, ((x0 + x1) / 2, (y0 + y1) / 2) * 2)
            ):
                yield bbox


def _compute_search_bbox(line: Line, page_bbox: BBox) -> BBox:
    """Return a bbox around the glyphs of `line`. A script is within an em of the line's own."""
    if line.is_rearranged:  # it can have a word from another line
        return page_bbox
    return rotate_bbox(expand_bbox((line.x0, line.y0, line.x1, line.y1), line.size), line.rotation)


def _iter_segments(line: Line) -> Iterator[tuple[BBox, _Segment]]:
    for y0, group in groupby(filter(None, line.items), attrgetter("y0")):
        glyphs = list(group)
        x0, x1 = min([glyph.x0 for glyph in glyphs]), max([glyph.x1 for glyph in glyphs])
        yield rotate_bbox((x0, y0, x1, glyphs[0].y1), line.rotation), _Segment(line, glyphs)


def _select_covered(segments: Iterable[_Segment], bbox: BBox) -> Iterator[_Segment]:
    """Yield the parts of `segments` whose glyphs have their centers in `bbox`."""
    for line, glyphs in segments:
        x0, y0, x1, y1 = rotate_bbox(bbox, -line.rotation)
        if y0 <= (glyphs[0].y0 + glyphs[0].y1) / 2 <= y1:
            yield _Segment(line, _select_between(glyphs, x0, x1))


def _select_struck(segments: Sequence[_Segment], bbox: BBox) -> list[_Segment]:
    """Return the parts of `segments` that the bar at `bbox` strikes through."""
    crossed = [own for own in segments if _is_at_strike_height(own.glyphs[0], bbox)]
    if not crossed:
        return []
    x0, _, x1, _ = rotate_bbox(bbox, -crossed[0].line.rotation)
    glyphs = [glyph for own in crossed for glyph in _select_between(own.glyphs, x0, x1)]
    if not glyphs:
        return []
    overhang = max(min(own.x0 for own in glyphs) - x0, x1 - max(own.x1 for own in glyphs))
    is_strike = overhang <= _MAX_OVERHANG_EM * glyphs[0].height and (
        sum(own.width for own in glyphs) >= _MIN_STRUCK_RATIO * (x1 - x0)
    )
    # All of `segments`, since the bar crosses a script at another height.
    return [
        _Segment(own.line, _select_between(own.glyphs, x0, x1)) for own in segments if is_strike
    ]


def _is_at_strike_height(glyph: Glyph, bbox: BBox) -> bool:
    x0, y0, x1, y1 = rotate_bbox(bbox, -glyph.rotation)
    em = glyph.height
    baseline = glyph.y0 - glyph.run.font_metrics.descent * em
    return (
        y1 - y0 <= min(_MAX_STRIKE_THICKNESS_EM * em, x1 - x0)
        and _MIN_STRIKE_HEIGHT_EM * em <= (y0 + y1) / 2 - baseline <= _MAX_STRIKE_HEIGHT_EM * em
    )


def _select_between(glyphs: Iterable[Glyph], x0: float, x1: float) -> list[Glyph]:
    return [glyph for glyph in glyphs if x0 <= (glyph.x0 + glyph.x1) / 2 <= x1]
