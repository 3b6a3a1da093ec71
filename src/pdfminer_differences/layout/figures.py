"""Finds the regions of a page that hold a chart, a diagram or a picture.

A mark is a graphics object that a table does not need: an image, a path with a curve or a diagonal,
or a series of bars. A figure region is the bbox of a cluster of marks, in page space.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import inf
from operator import itemgetter

from pdfminer_differences.content.graphics_objects import AnnotationObject, GraphicsObject
from pdfminer_differences.geometry import (
    BBox,
    compute_area,
    contains_bbox,
    expand_bbox,
    intersect_bboxes,
    rotate_bbox,
)
from pdfminer_differences.layout.fragments import Interval, merge_intervals
from pdfminer_differences.layout.model import Line
from pdfminer_differences.pdf.resource_types import Color

_MAX_MARK_GAP_PT = 18  # between two marks of one figure
_MIN_FIGURE_SIZE_PT = 36  # on both axes; an icon or a line of outlined text is smaller
_MAX_MARK_AREA_RATIO = 0.6  # of the page; a larger mark is a scan or a background
LABEL_MARGIN_PT = 40  # tick labels, axis titles and legends are outside the marks
_MIN_SLOPE = 0.05  # of a diagonal; a ruling line deviates less from its axis
_MAX_MITRE_PT = 3  # the diagonal end of a filled cell border
_MAX_CORNER_CURVES = 8  # of a rounded box, at two per corner
_MAX_BOX_POINTS = 16  # more are a curve that is flattened into short segments
_MIN_BAR_THICKNESS_PT = 3  # a thinner fill is a ruling line
_MIN_BAR_COUNT = 3
_MAX_CUT_DEPTH = 4
MAX_FIGURE_REGIONS = 64  # the largest are kept, which bounds the cost of a lookup


class PageFigures:
    """The figure regions of one page. No path is parsed until the first query."""

    def __init__(self, graphics_objects: Sequence[GraphicsObject], page_bbox: BBox) -> None:
        self._graphics_objects = graphics_objects
        self.page_bbox = page_bbox

    @cached_property
    def regions(self) -> list[BBox]:
        return find_figure_regions(self._graphics_objects, self.page_bbox)

    @cached_property
    def drawings(self) -> list[BBox]:
        """The clusters of all images and paths. Unlike `regions`, they include ruled tables."""
        bboxes = (
            bbox
            for own in self._graphics_objects
            if not isinstance(own, AnnotationObject) and own.kind != "shading"
            for bbox in own.subpath_bboxes
        )
        return _cluster_marks(bboxes, self.page_bbox)

    def is_label(self, line: Line) -> bool:
        """Return True if `line` is within a figure region or its margin."""
        bbox = rotate_bbox((line.x0, line.y0, line.x1, line.y1), line.rotation)
        return any(
            contains_bbox(expand_bbox(region, LABEL_MARGIN_PT + line.size), bbox)
            for region in self.regions
        )


def find_figure_regions(graphics_objects: Sequence[GraphicsObject], page_bbox: BBox) -> list[BBox]:
    """Return the bbox of each figure, by decreasing area."""
    return _cluster_marks(_iter_marks(graphics_objects), page_bbox)


def _cluster_marks(bboxes: Iterable[BBox], page_bbox: BBox) -> list[BBox]:
    max_area = _MAX_MARK_AREA_RATIO * compute_area(page_bbox)
    marks = [bbox for bbox in bboxes if (bbox[2] - bbox[0]) * (bbox[3] - bbox[1]) < max_area]
    regions = [
        (x0, y0, x1, y1)
        for x0, y0, x1, y1 in map(unite_bboxes, _iter_clusters(marks))
        if min(x1 - x0, y1 - y0) >= _MIN_FIGURE_SIZE_PT
    ]
    return sorted(regions, key=compute_area, reverse=True)[:MAX_FIGURE_REGIONS]


def _iter_marks(graphics_objects: Sequence[GraphicsObject]) -> Iterator[BBox]:
    """Yield the visible bbox of each mark."""
    rectangles_by_color: dict[Color, list[BBox]] = defaultdict(list)
    for graphics_object in graphics_objects:
        if isinstance(graphics_object, AnnotationObject) or graphics_object.kind == "shading":
            continue
        state = graphics_object.graphics_state
        for index, bbox in enumerate(graphics_object.subpath_bboxes):
            if not _is_mark(graphics_object, index):
                if graphics_object.kind == "fill":
                    rectangles_by_color[state.fill].append(bbox)
            elif contains_bbox(state.clip, bbox):
                yield bbox
            else:
                x0, y0, x1, y1 = visible_bbox = intersect_bboxes(bbox, state.clip)
                if x0 <= x1 and y0 <= y1:
                    yield visible_bbox
    for rectangles in rectangles_by_color.values():
        yield from _iter_bar_series(rectangles)


def _is_mark(graphics_object: GraphicsObject, subpath_index: int) -> bool:
    """Return True unless the subpath is rectilinear, or a box with rounded corners."""
    if (kind := graphics_object.kind) == "image":
        return True
    if graphics_object.is_upright_box:
        return False
    operators = (
        graphics_object.path.operators
        if graphics_object.has_one_subpath
        else graphics_object.subpaths[subpath_index].operators.encode()
    )
    if curve_count := len(operators.translate(None, b"mlhr")):
        line_count = operators.count(b"l") + 3 * operators.count(b"r")
        return curve_count > _MAX_CORNER_CURVES or line_count < 2
    points = graphics_object.subpaths[subpath_index].points
    if len(points) > _MAX_BOX_POINTS:
        return True
    for (x0, y0), (x1, y1) in pairwise(points):
        short, long = sorted((abs(x1 - x0), abs(y1 - y0)))
        if short > _MIN_SLOPE * long and (kind == "stroke" or short > _MAX_MITRE_PT):
            return True
    return False


def _iter_bar_series(rectangles: list[BBox]) -> Iterator[BBox]:
    """Yield the bbox of each group of `rectangles` with one base and thickness, and many lengths.

    `rectangles` have one colour. Abutting ones are merged, so that shaded rows have one length.
    """
    thick = [r for r in rectangles if min(r[2] - r[0], r[3] - r[1]) > _MIN_BAR_THICKNESS_PT]
    for axis in (0, 1):
        segments: dict[tuple[int, int], list[Interval]] = defaultdict(list)
        for bbox in thick:
            segments[round(bbox[1 - axis]), round(bbox[3 - axis])].append(
                (bbox[axis], bbox[axis + 2])
            )
        groups: dict[tuple[int, int], list[BBox]] = defaultdict(list)
        for (low, high), intervals in segments.items():
            for start, end in merge_intervals(intervals, _MIN_BAR_THICKNESS_PT):
                bar = (low, start, high, end) if axis else (start, low, end, high)
                groups[round(start), round((high - low) / _MIN_BAR_THICKNESS_PT)].append(bar)
        for bars in groups.values():
            length_count = len({round(bar[axis + 2]) for bar in bars})
            if length_count >= max(_MIN_BAR_COUNT, len(bars) / 2):
                yield unite_bboxes(bars)


def _iter_clusters(marks: list[BBox], depth: int = 0) -> Iterator[list[BBox]]:
    """Yield the groups of `marks` that whitespace separates, cutting each axis in turn."""
    if depth == _MAX_CUT_DEPTH:
        yield marks
        return
    axis, end = 1 - depth % 2, -inf
    groups: list[list[BBox]] = []
    for mark in sorted(marks, key=itemgetter(axis)):
        if not groups or mark[axis] - end > _MAX_MARK_GAP_PT:
            groups.append([])
        groups[-1].append(mark)
        end = max(end, mark[axis + 2])
    for group in groups:
        yield from _iter_clusters(group, depth + 1)


def unite_bboxes(bboxes: list[BBox]) -> BBox:
    x0s, y0s, x1s, y1s = zip(*bboxes, strict=True)
    return min(x0s), min(y0s), max(x1s), max(y1s)
