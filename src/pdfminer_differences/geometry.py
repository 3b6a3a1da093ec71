"""Bounding boxes, transformation matrices and angles."""

from collections.abc import Iterable
from contextlib import suppress
from math import cos, inf, isfinite, radians, sin
from typing import Protocol

Matrix = tuple[float, float, float, float, float, float]
BBox = tuple[float, float, float, float]  # left, bottom, right, top
INFINITE_BBOX: BBox = (-inf, -inf, inf, inf)
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)


class HasBBox(Protocol):
    x0: float
    y0: float
    x1: float
    y1: float


def validate_area(area: Iterable[float]) -> BBox:
    """Return the caller's `area` as a bbox. Raise ValueError unless it has a width and a height."""
    with suppress(TypeError, ValueError):
        left, bottom, right, top = area
        if all(map(isfinite, (left, bottom, right, top))) and left < right and bottom < top:
            return float(left), float(bottom), float(right), float(top)
    raise ValueError(
        "area must be four numbers (left, bottom, right, top) with left < right and bottom < top, "
        f"not {area!r}"
    )


def compute_bbox(items: Iterable[HasBBox]) -> BBox:
    x0, y0, x1, y1 = zip(*[(item.x0, item.y0, item.x1, item.y1) for item in items], strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def intersect_bboxes(first: BBox, second: BBox) -> BBox:
    """If the boxes are disjoint, the result has x1 < x0 or y1 < y0."""
    return (
        max(first[0], second[0]),
        max(first[1], second[1]),
        min(first[2], second[2]),
        min(first[3], second[3]),
    )


def contains_bbox(outer: BBox, inner: BBox) -> bool:
    x0, y0, x1, y1 = inner
    return outer[0] <= x0 and outer[1] <= y0 and x1 <= outer[2] and y1 <= outer[3]


def expand_bbox(bbox: BBox, margin: float) -> BBox:
    return bbox[0] - margin, bbox[1] - margin, bbox[2] + margin, bbox[3] + margin


def round_bbox(bbox: BBox) -> BBox:
    """Round each coordinate to a hundredth of a point."""
    return round(bbox[0], 2), round(bbox[1], 2), round(bbox[2], 2), round(bbox[3], 2)


def compute_area(bbox: BBox) -> float:
    return max(bbox[2] - bbox[0], 0) * max(bbox[3] - bbox[1], 0)


def multiply_matrices(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return (
        g * a + i * b,
        h * a + j * b,
        g * c + i * d,
        h * c + j * d,
        g * e + i * f + k,
        h * e + j * f + m,
    )


def transform_bbox(bbox: BBox, matrix: Matrix) -> BBox:
    """Return the bbox of `bbox` transformed by `matrix`."""
    a, b, c, d, e, f = matrix
    x0, y0, x1, y1 = bbox
    xs = (a * x0 + c * y0, a * x1 + c * y0, a * x0 + c * y1, a * x1 + c * y1)
    ys = (b * x0 + d * y0, b * x1 + d * y0, b * x0 + d * y1, b * x1 + d * y1)
    return min(xs) + e, min(ys) + f, max(xs) + e, max(ys) + f


def rotate_bbox(bbox: BBox, degrees: float) -> BBox:
    """Return the bbox of `bbox` rotated anticlockwise about the origin; exact for right angles."""
    x0, y0, x1, y1 = bbox
    match degrees % 360:
        case 0:
            return bbox
        case 90:
            return -y1, x0, -y0, x1
        case 180:
            return -x1, -y1, -x0, -y0
        case 270:
            return y0, -x1, y1, -x0
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return transform_bbox(bbox, (c, s, -s, c, 0, 0))


def compute_angle_difference(first: float, second: float) -> float:
    """Return the absolute difference, from 0 to 180 degrees."""
    return abs((first - second + 180) % 360 - 180)


def compute_median(values: Iterable[float]) -> float:
    """Return the high median. The statistics module is slow to import."""
    ordered = sorted(values)
    return ordered[len(ordered) // 2]
