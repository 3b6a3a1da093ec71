"""Finds the horizontal and vertical ruling lines among a page's paths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from pdfminer_differences.content.graphics_objects import AnnotationObject, GraphicsObject
from pdfminer_differences.geometry import BBox, rotate_bbox
from pdfminer_differences.layout.fragments import Interval, merge_intervals

_MAX_THICKNESS_PT = 3  # a thicker fill is a background
_MIN_LENGTH_PT = 5
_MIN_MARKER_SIZE_PT = 1.5
_MAX_SKEW_PT = 0.5  # between the ends of a stroked segment, across its axis
_MIN_SHADED_CELLS = 4
SNAP_TOLERANCE_PT = 2.5  # ruling lines within this distance coincide or intersect
MAX_RULING_LINES = 4000  # more indicate a drawing, not a table

_Segment = tuple[float, float, float]  # the fields of `RulingLine`, before merging


class RulingLine(NamedTuple):
    position: float  # y if horizontal, x if vertical
    start: float
    end: float


class RulingLines(NamedTuple):
    horizontal: list[RulingLine]
    vertical: list[RulingLine]


def find_ruling_lines(
    graphics_objects: Iterable[GraphicsObject], rotation: float, is_mirrored: bool
) -> RulingLines:
    """Return the ruling lines in the frame of `rotation`, with collinear segments merged."""
    return _build_ruling_lines(_iter_thin_bboxes(graphics_objects), rotation, is_mirrored)


def find_shading_edges(
    graphics_objects: Iterable[GraphicsObject], rotation: float, is_mirrored: bool
) -> RulingLines:
    """Return the sides of shaded table cells, as `find_ruling_lines` returns ruling lines."""
    sides = (
        side
        for x0, y0, x1, y1 in _find_shaded_cells(graphics_objects)
        for side in ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1))
    )
    return _build_ruling_lines(sides, rotation, is_mirrored)


def _find_shaded_cells(graphics_objects: Iterable[GraphicsObject]) -> list[BBox]:
    """Return the filled rectangles that touch others both horizontally and vertically.

    Striped rows, bars, and the backgrounds of the lines inside a padded cell do not.
    """
    fills = [
        own
        for own in graphics_objects
        if own.kind == "fill" and not isinstance(own, AnnotationObject)
    ]
    if not _MIN_SHADED_CELLS <= len(fills) <= MAX_RULING_LINES:
        return []
    large_fills = (fill for fill in fills if fill.bbox and _has_cell_size(fill.bbox))
    bboxes = {own.bbox for fill in large_fills for own in fill.subpaths if own.is_rectangle}
    cells = list(filter(_has_cell_size, bboxes))
    stacked = _find_adjacent(cells, 1)
    return list(stacked and stacked & _find_adjacent(cells, 0))


def _has_cell_size(bbox: BBox) -> bool:
    return bbox[2] - bbox[0] > _MIN_LENGTH_PT and bbox[3] - bbox[1] > _MIN_LENGTH_PT


def _find_adjacent(bboxes: list[BBox], axis: int) -> set[BBox]:
    """Return the `bboxes` that touch another along `axis`, with which they share one edge."""
    adjacent: set[BBox] = set()
    for side in (1 - axis, 3 - axis):  # either edge, since the other may belong to a merged cell
        aligned = defaultdict(list)
        for bbox in sorted(bboxes, key=itemgetter(axis)):
            aligned[round(bbox[side])].append(bbox)
        for first, second in (pair for group in aligned.values() for pair in pairwise(group)):
            if abs(second[axis] - first[axis + 2]) <= SNAP_TOLERANCE_PT:
                adjacent |= {first, second}
    return adjacent


def _build_ruling_lines(bboxes: Iterable[BBox], rotation: float, is_mirrored: bool) -> RulingLines:
    horizontal, vertical = [], []
    for bbox in bboxes if rotation % 90 == 0 else ():
        x0, y0, x1, y1 = rotate_bbox(bbox, -rotation) if rotation else bbox
        x0, x1 = (-x1, -x0) if is_mirrored else (x0, x1)
        if x1 - x0 >= y1 - y0:
            horizontal.append(((y0 + y1) / 2, x0, x1))
        else:
            vertical.append(((x0 + x1) / 2, y0, y1))
    rulings = RulingLines(
        _merge_collinear_segments(horizontal), _merge_collinear_segments(vertical)
    )
    return (
        rulings
        if len(rulings.horizontal) + len(rulings.vertical) <= MAX_RULING_LINES
        else RulingLines([], [])
    )


def _iter_thin_bboxes(graphics_objects: Iterable[GraphicsObject]) -> Iterator[BBox]:
    for own in graphics_objects:
        # The borders of adjacent form fields make a grid, but not a table.
        if own.kind == "shading" or own.path.has_curves or isinstance(own, AnnotationObject):
            continue
        if own.kind == "stroke":
            if not _is_marker(own):
                yield from _iter_axis_aligned_segments(own)
            continue
        for bbox in own.subpath_bboxes:
            if bbox[2] - bbox[0] <= _MAX_THICKNESS_PT or bbox[3] - bbox[1] <= _MAX_THICKNESS_PT:
                yield bbox


def _is_marker(stroke: GraphicsObject) -> bool:
    """Return True for a polygon too small for a cell. A chart's row of them is no ruling line."""
    operators = stroke.path.operators
    if not (operators == b"r" or b"lll" in operators) or not (bbox := stroke.bbox):
        return False
    width, height = bbox[2] - bbox[0], bbox[3] - bbox[1]
    # A thinner box may be the outline of a dash, or of the joint of two borders.
    return min(width, height) > _MIN_MARKER_SIZE_PT and max(width, height) < _MIN_LENGTH_PT


def _iter_axis_aligned_segments(stroke: GraphicsObject) -> Iterator[BBox]:
    for operators, points in stroke.subpaths:
        for (x0, y0), (x1, y1) in pairwise(points + points[:1] * operators.endswith("h")):
            if abs(x1 - x0) < _MAX_SKEW_PT or abs(y1 - y0) < _MAX_SKEW_PT:
                left, right = (x0, x1) if x0 < x1 else (x1, x0)
                yield (left, y0, right, y1) if y0 < y1 else (left, y1, right, y0)


def _merge_collinear_segments(segments: list[_Segment]) -> list[RulingLine]:
    intervals_by_position: dict[float, list[Interval]] = {}
    group_position = None
    segments.sort(key=itemgetter(0))
    for position, start, end in segments:
        if group_position is None or position - group_position > SNAP_TOLERANCE_PT:
            group_position = position
            intervals = intervals_by_position[position] = []
        intervals.append((start, end))
    return [
        RulingLine(position, start, end)
        for position, intervals in intervals_by_position.items()
        for start, end in merge_intervals(intervals, SNAP_TOLERANCE_PT)
        if end - start >= _MIN_LENGTH_PT
    ]
