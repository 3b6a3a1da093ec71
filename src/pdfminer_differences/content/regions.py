"""The area that a fill or a stroke paints, as polygons that a horizontal scanline can query."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from math import cos, dist, isfinite, sin, tau

from pdfminer_differences.content.graphics_objects import (
    GraphicsObject,
    Point,
    Subpath,
    build_subpaths,
)
from pdfminer_differences.geometry import IDENTITY

Interval = tuple[float, float]  # left, right
Polygon = list[Point]
_Edge = tuple[Point, Point]

_POINT_COUNTS = {"m": 1, "l": 1, "c": 3, "v": 2, "y": 2, "h": 0}  # by path operator
_CHORD_COUNT = 12  # per curve: a quarter circle deviates by 0.2% of its radius
_ROUND_CAP, _SQUARE_CAP = 1, 2  # ISO 32000-1, table 54
_UNIT_CIRCLE = [(cos(tau * index / 24), sin(tau * index / 24)) for index in range(24)]
_BUCKET_COUNT = 16  # horizontal bands of a region; a scanline visits the edges of one
_EDGE_SETUP_COST = 8  # building an edge takes about as long as this many visits


@dataclass(slots=True, repr=False)
class ScanBudget:
    """The edge visits that the regions of one page may still make. A rounded box needs hundreds."""

    remaining: float = 1_000_000


class Region:
    """A subset of what `graphics_object` paints, unclipped. Empty once `budget` is exhausted."""

    def __init__(self, graphics_object: GraphicsObject, budget: ScanBudget) -> None:
        self._budget = budget
        self._winding_mask = (
            1
            if graphics_object.kind == "fill" and graphics_object.graphics_state.is_even_odd
            else -1
        )
        self._intervals: dict[float, list[Interval]] = {}
        self._buckets: dict[int, list[_Edge]] = defaultdict(list)
        self._bottom, self._bucket_height = 0.0, 1.0
        if budget.remaining > 0:
            self._index_edges(_list_edges(graphics_object))

    def find_intervals(self, y: float) -> list[Interval]:
        """Return the painted intervals at height `y`, sorted and disjoint."""
        if y not in self._intervals:  # the glyphs of a line share their scanlines
            if self._budget.remaining <= 0:
                return []
            edges = self._buckets.get(self._find_bucket(y), [])
            self._budget.remaining -= len(edges) + 1
            self._intervals[y] = list(_scan_edges(edges, y, self._winding_mask))
        return self._intervals[y]

    def _index_edges(self, edges: list[_Edge]) -> None:
        self._budget.remaining -= _EDGE_SETUP_COST * len(edges)
        ys = [y for (_, y), _ in edges]
        if not (ys and isfinite(sum(map(abs, ys)))):
            return
        self._bottom, self._bucket_height = min(ys), max((max(ys) - min(ys)) / _BUCKET_COUNT, 1)
        for edge in edges:
            first, last = sorted((self._find_bucket(edge[0][1]), self._find_bucket(edge[1][1])))
            for bucket in range(first, last + 1):
                self._buckets[bucket].append(edge)

    def _find_bucket(self, y: float) -> int:
        return int((y - self._bottom) // self._bucket_height)


def _list_edges(graphics_object: GraphicsObject) -> list[_Edge]:
    """A stroke's polygons all get one orientation, so the nonzero rule gives their union."""
    if graphics_object.kind == "stroke":
        polygons = [_orient_polygon(polygon) for polygon in _outline_stroke(graphics_object)]
    else:
        polygons = [_flatten_subpath(subpath) for subpath in graphics_object.subpaths]
    if not all(polygons):
        return []
    return [edge for polygon in polygons for edge in pairwise([*polygon, polygon[0]])]


def _orient_polygon(polygon: Polygon) -> Polygon:
    """Return the convex `polygon` in counterclockwise order."""
    (x0, y0), (x1, y1), (x2, y2) = polygon[:3]
    return polygon if (x1 - x0) * (y2 - y0) >= (y1 - y0) * (x2 - x0) else polygon[::-1]


def _scan_edges(edges: list[_Edge], y: float, winding_mask: int) -> Iterator[Interval]:
    """A point is inside if its winding number has a bit of `winding_mask` (8.5.3.3)."""
    crossings = sorted(
        (x0 + (y - y0) * (x1 - x0) / (y1 - y0), 1 if y0 < y1 else -1)
        for (x0, y0), (x1, y1) in edges
        if (y0 <= y) != (y1 <= y)
    )
    start, winding_number = 0.0, 0
    for x, direction in crossings:
        if not winding_number & winding_mask:
            start = x
        winding_number += direction
        if not winding_number & winding_mask:
            yield start, x


def _flatten_subpath(subpath: Subpath) -> Polygon:
    """Replace each curve by chords. Return no points if a segment has the wrong operand count."""
    if sum(_POINT_COUNTS[operator] for operator in subpath.operators) != len(subpath.points):
        return []
    remaining = iter(subpath.points)
    polyline: Polygon = []
    for operator in subpath.operators:
        points = list(islice(remaining, _POINT_COUNTS[operator]))
        match operator:
            case "h":
                polyline.append(polyline[0])
            case "c":
                polyline += _flatten_curve(polyline[-1], *points)
            case "v":
                polyline += _flatten_curve(polyline[-1], polyline[-1], *points)
            case "y":
                polyline += _flatten_curve(polyline[-1], *points, points[-1])
            case _:
                polyline += points
    return polyline


def _flatten_curve(*control_points: Point) -> Polygon:
    """Return points on a cubic Bézier curve (8.5.2.2), without its start."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = control_points
    parameters = (step / _CHORD_COUNT for step in range(1, _CHORD_COUNT + 1))
    weights = (((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in parameters)
    return [
        (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
        for a, b, c, d in weights
    ]


def _outline_stroke(graphics_object: GraphicsObject) -> Iterator[Polygon]:
    """The line width is in user space (8.4.3.2), so the outline is built there."""
    a, b, c, d, e, f = graphics_object.matrix
    radius = abs(graphics_object.graphics_state.line_width) / 2
    for subpath in build_subpaths(graphics_object.path, IDENTITY):
        cap = 0 if "h" in subpath.operators else graphics_object.graphics_state.line_cap
        for polygon in _outline_polyline(_flatten_subpath(subpath), radius, cap):
            yield [(a * x + c * y + e, b * x + d * y + f) for x, y in polygon]


def _outline_polyline(polyline: Polygon, radius: float, cap: int) -> Iterator[Polygon]:
    """Yield a rectangle for each segment, the caps, and the bevel that every join style paints."""
    previous: Polygon = []
    segments = [(start, end) for start, end in pairwise(polyline) if start != end]
    for index, (start, end) in enumerate(segments):
        (x0, y0), (x1, y1), scale = start, end, radius / dist(start, end)
        dx, dy = (x1 - x0) * scale, (y1 - y0) * scale
        if cap == _SQUARE_CAP and index == 0:
            x0, y0 = x0 - dx, y0 - dy
        if cap == _SQUARE_CAP and index == len(segments) - 1:
            x1, y1 = x1 + dx, y1 + dy
        corners = [(x0 - dy, y0 + dx), (x0 + dy, y0 - dx), (x1 + dy, y1 - dx), (x1 - dy, y1 + dx)]
        yield corners
        if previous:
            yield [previous[3], corners[0], previous[2], corners[1]]
        previous = corners
    if cap == _ROUND_CAP:
        for x, y in polyline[:1] + polyline[-1:]:
            yield [(x + radius * u, y + radius * v) for u, v in _UNIT_CIRCLE]
