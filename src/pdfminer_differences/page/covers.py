"""Finds the opaque fills, strokes and images that are painted over a bbox."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import inf
from operator import itemgetter

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.regions import Interval, Region, ScanBudget
from pdfminer_differences.geometry import (
    BBox,
    contains_bbox,
    expand_bbox,
    intersect_bboxes,
)
from pdfminer_differences.page.ocr_layer import is_featureless

MIN_THICKNESS = 2  # points; a thinner object is a ruling line, and hides no letter
_MAX_SEGMENT_COUNT = 100  # a longer path is an illustration; this bounds the cost of a scanline
_MAX_UNION_SIZE = 16  # the number of covers that are combined over one bbox
# Fractions of a bbox's height. A gap between two scanlines shows too little of a letter to read.
_SCANLINES = (0.5, 0.001, 0.999, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875)
_MAX_BAND_COUNT = 32  # bounds the cost of splitting a cover into rectangles
_SEAM_WIDTH = 0.01  # points; a narrower gap between two covers is a rounding error


class Cover:
    """An opaque graphics object, or one rectangle of it."""

    def __init__(
        self,
        index: int,
        bbox: BBox,
        graphics_object: GraphicsObject,
        budget: ScanBudget | None = None,
    ):
        """Without `budget`, it paints all of `bbox` and needs no scanlines."""
        self.index = index  # among the page's graphics objects
        self.bbox = bbox  # after clipping
        self.graphics_object, self.fills_bbox, self._budget = (
            graphics_object,
            budget is None,
            budget,
        )

    @cached_property
    def hides_text(self) -> bool:
        """False for an image that may be a picture of the text under it."""
        return self.graphics_object.kind != "image" or is_featureless(self.graphics_object)

    def find_intervals(self, y: float, left: float = -inf, right: float = inf) -> list[Interval]:
        """Return the intervals that it paints at height `y`, between `left` and `right`."""
        left, right = max(left, self.bbox[0]), min(right, self.bbox[2])
        if not (self.bbox[1] <= y <= self.bbox[3] and left <= right):
            return []
        intervals = [(left, right)]
        for region in self._regions:
            painted = region.find_intervals(y)
            intervals = [part for limits in intervals for part in _clip_intervals(painted, *limits)]
        return intervals

    def split_into_rectangles(self, window: BBox) -> Iterator[Cover]:
        """Approximate what it paints inside `window` by horizontal bands."""
        if self.fills_bbox:
            yield self
            return
        left, bottom, right, top = intersect_bboxes(self.bbox, window)
        band_count = min(max(int((top - bottom) / MIN_THICKNESS / 2), 1), _MAX_BAND_COUNT)
        height = (top - bottom) / band_count
        for y in (bottom + index * height for index in range(band_count)):
            for x0, x1 in self.find_intervals(y + height / 2):
                if x0 <= right and left <= x1:
                    yield Cover(self.index, (x0, y, x1, y + height), self.graphics_object)

    @cached_property
    def _regions(self) -> list[Region]:
        """The regions of its path and its clipping path. It paints their intersection."""
        graphics_objects, state = [self.graphics_object], self.graphics_object.graphics_state
        if state.clip_path:
            path, matrix, is_even_odd = state.clip_path
            state = state._replace(is_even_odd=is_even_odd)
            graphics_objects.append(
                GraphicsObject("fill", path, matrix, state, self.graphics_object.marked_content)
            )
        return (
            [Region(graphics_object, self._budget) for graphics_object in graphics_objects]
            if self._budget
            else []
        )


def is_thick(graphics_object: GraphicsObject) -> bool:
    """Return True if the unclipped object is thick enough to hide a letter."""
    if graphics_object.kind == "stroke":
        return 2 * graphics_object.stroke_radius > MIN_THICKNESS
    return (bbox := graphics_object.bbox) is not None and _is_thick_bbox(bbox)


def compute_painted_bbox(graphics_object: GraphicsObject) -> BBox | None:
    """Return the unclipped bbox, including the line width of a stroke."""
    bbox = graphics_object.bbox
    if bbox and graphics_object.kind == "stroke":
        return expand_bbox(bbox, graphics_object.stroke_radius)
    return bbox


def _is_thick_bbox(bbox: BBox) -> bool:
    return bbox[2] - bbox[0] > MIN_THICKNESS and bbox[3] - bbox[1] > MIN_THICKNESS


def build_cover(
    index: int, graphics_object: GraphicsObject, page_bbox: BBox, budget: ScanBudget
) -> Cover | None:
    """Return None unless the thick `graphics_object` is opaque, and still thick when clipped."""
    if not (_is_opaque(graphics_object) and (bbox := compute_painted_bbox(graphics_object))):
        return None
    bbox = intersect_bboxes(intersect_bboxes(bbox, graphics_object.graphics_state.clip), page_bbox)
    if not _is_thick_bbox(bbox):
        return None
    fills_bbox = (
        graphics_object.kind == "image"
        and graphics_object.is_rectangle
        and graphics_object.graphics_state.clip_is_exact
    )
    return Cover(index, bbox, graphics_object, None if fills_bbox else budget)


def is_bbox_covered(bbox: BBox, covers: Sequence[Cover]) -> bool:
    """Return True if the union of `covers` paints all of `bbox`."""
    x0, y0, x1, y1 = bbox
    nearby = [cover for cover in covers if cover.bbox[0] <= x1 and x0 <= cover.bbox[2]]
    if any(cover.fills_bbox and contains_bbox(cover.bbox, bbox) for cover in nearby):
        return True
    nearby = nearby[-_MAX_UNION_SIZE:]
    heights = (y0 + fraction * (y1 - y0) for fraction in _SCANLINES)
    return all(
        _covers_interval(
            (part for cover in nearby for part in cover.find_intervals(y, x0, x1)), x0, x1
        )
        for y in heights
    )


def _clip_intervals(intervals: list[Interval], left: float, right: float) -> list[Interval]:
    """Return the parts of the sorted, disjoint `intervals` between `left` and `right`."""
    start = bisect_left(intervals, left, key=itemgetter(1))
    end = bisect_right(intervals, right, key=itemgetter(0))
    return [(max(x0, left), min(x1, right)) for x0, x1 in intervals[start:end]]


def _covers_interval(intervals: Iterable[Interval], left: float, right: float) -> bool:
    for start, end in sorted(intervals):
        if start > left + _SEAM_WIDTH:
            return False
        if end >= right:
            return True
        left = max(left, end)
    return False


def _is_opaque(graphics_object: GraphicsObject) -> bool:
    state = graphics_object.graphics_state
    match graphics_object.kind:
        case "stroke":
            is_solid = state.stroke_is_solid and state.stroke_alpha >= 1 and not state.is_dashed
        case "fill":
            is_solid = state.fill_is_solid and state.fill_alpha >= 1
        case "image" if state.image:
            is_solid = state.fill_alpha >= 1 and state.image.is_opaque
        case _:
            return False
    if not (state.clip_is_exact or state.clip_path):
        return False
    segment_count = max(
        len(graphics_object.path), len(state.clip_path[0]) if state.clip_path else 0
    )
    return is_solid and state.has_normal_compositing and segment_count <= _MAX_SEGMENT_COUNT
