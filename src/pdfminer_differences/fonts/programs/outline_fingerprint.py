"""Outline fingerprints, which are invariant under subsetting and format conversion.

A fingerprint contains the end points and the midpoint of every line and curve, in 1/1000 em. It is
therefore independent of contour order, start point and direction, of components, and of curve
degree.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from pdfminer_differences.fonts.programs.glyph_sets import PathPen, Point

DrawFunction = Callable[[PathPen], float]  # returns the advance

POINT_TOLERANCE = 1.01  # converters round each coordinate up or down to 1/1000 em
# The weights that give the midpoint of a line or Bézier curve, by its number of points.
_MIDPOINT_WEIGHTS = {2: (1, 1), 3: (1, 2, 1), 4: (1, 3, 3, 1)}


class OutlineFingerprint(NamedTuple):
    points: frozenset[Point]  # empty for a blank glyph
    advance: float
    # Ranges, since a font may compute a glyph's bbox from the outline or from the control points.
    left: tuple[float, float] = (0, 0)
    top: tuple[float, float] = (0, 0)


def compute_fingerprint(draw: DrawFunction) -> OutlineFingerprint:
    collector = _PointCollector()
    advance = draw(PathPen(collector.add))
    if not collector.points:
        return OutlineFingerprint(frozenset(), advance)
    xs, ys = zip(*collector.points, strict=True)
    all_xs, all_ys = zip(*collector.points, *collector.control_points, strict=True)
    return OutlineFingerprint(
        frozenset(collector.points), advance, (min(all_xs), min(xs)), (max(ys), max(all_ys))
    )


def matches_fingerprint(draw: DrawFunction, expected: OutlineFingerprint) -> bool:
    """Return True if `draw` produces `expected`. Stops at the first mismatch, the common case."""
    collector = _PointCollector(expected.points)
    try:
        draw(PathPen(collector.add))
    except _OutlineMismatchError:
        return False
    return all(_is_near_any(point, collector.points) for point in expected.points)


def _is_near_any(point: Point, points: Collection[Point]) -> bool:
    x, y = point
    return point in points or any(
        abs(x - a) <= POINT_TOLERANCE and abs(y - b) <= POINT_TOLERANCE for a, b in points
    )


class _OutlineMismatchError(Exception):
    pass


class _PointCollector:
    """Collects fingerprint points. Raises `_OutlineMismatchError` for one not in `allowed`."""

    def __init__(self, allowed: Collection[Point] | None = None) -> None:
        self.points: set[Point] = set()
        self.control_points: list[Point] = []
        self._allowed = allowed

    def add(self, command: str, points: list[Point]) -> None:
        # Skip zero-length segments: a move, or the closing of an already closed contour.
        if len(set(points)) == 1:
            return
        weights = _MIDPOINT_WEIGHTS[len(points)]
        x, y = (
            sum(weight * value for weight, value in zip(weights, axis, strict=True)) / sum(weights)
            for axis in zip(*points, strict=True)
        )
        self.control_points += points[1:-1]
        for point in (points[0], (x, y), points[-1]):
            if self._allowed is not None and not _is_near_any(point, self._allowed):
                raise _OutlineMismatchError
            self.points.add(point)
