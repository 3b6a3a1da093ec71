"""Rasterizes glyph outlines and Type 3 glyph procedures with numpy. No C code parses a font."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics, GlyphPath, ImageMask
from pdfminer_differences.fonts.programs.glyph_sets import GlyphKey, PathPen, Point, load_glyph_set
from pdfminer_differences.recovery.glyph_bitmap import (
    IMAGE_SIZE,
    Array,
    GlyphBitmap,
    create_blank_bitmap,
    normalize_image,
)

if TYPE_CHECKING:
    from pdfminer_differences.recovery.recognizer import Recognition

PIXELS_PER_EM = 64  # gives a lowercase letter about the resolution of the network's input
# These exceed any real glyph, and bound the time and memory for one.
MAX_SEGMENTS, MAX_EMS = 2500, 8
_SCANLINES_PER_PIXEL = 4  # for each row of pixels
_CURVE_PARAMETERS = np.linspace(0, 1, 7)[:, None]  # a curve becomes six straight edges
_CUBIC_WEIGHTS = np.hstack(
    [
        k * (1 - _CURVE_PARAMETERS) ** (3 - i) * _CURVE_PARAMETERS**i
        for i, k in enumerate((1, 3, 3, 1))
    ]
)
# Lines and quadratic curves are also stored as four points. The index is the degree minus one.
_WEIGHTS_BY_DEGREE = np.stack(
    [
        np.hstack(
            [1 - _CURVE_PARAMETERS, _CURVE_PARAMETERS, 0 * _CURVE_PARAMETERS, 0 * _CURVE_PARAMETERS]
        ),
        np.hstack(
            [
                (1 - _CURVE_PARAMETERS) ** 2,
                2 * (1 - _CURVE_PARAMETERS) * _CURVE_PARAMETERS,
                _CURVE_PARAMETERS**2,
                0 * _CURVE_PARAMETERS,
            ]
        ),
        _CUBIC_WEIGHTS,
    ]
)

MAX_EDGES = 20_000  # bounds the time and memory for one glyph
_MAX_COORDINATE = 1e9  # no glyph space is so large
_GRID_SIZE = 96  # samples along the longer side: three per pixel of the network's input
_MIN_SAMPLE_COUNT = 4  # along the shorter side, so that a thin rule is not lost
# A curve becomes six straight edges. These are the weights of its control points at their ends.
_CURVE_STEPS = np.linspace(0, 1, 7)[1:, None]
_BERNSTEIN = np.hstack(
    [k * (1 - _CURVE_STEPS) ** (3 - i) * _CURVE_STEPS**i for i, k in enumerate((1, 3, 3, 1))]
)


class _FlattenedOutline(NamedTuple):
    curves: Array  # points along each segment, in ems
    advance: float


class OutlineRasterizer:
    """Rasterizes one font program. The fonts that share it share its caches."""

    def __init__(self, data: bytes, font_index: int = 0) -> None:
        self._glyph_set = load_glyph_set(data, font_index)
        self._outlines: dict[GlyphKey, _FlattenedOutline | None] = {}
        self._bitmaps: dict[tuple[GlyphKey, int], GlyphBitmap | None] = {}
        self.recognition_cache: dict[tuple[GlyphKey | None, ...], Sequence[Recognition]] = {}

    @cached_property
    def non_blank_keys(self) -> dict[GlyphKey, None]:
        """The keys of the glyphs that may have an outline, in order."""
        return dict.fromkeys(self._glyph_set.list_non_blank())

    def get_glyph_data(self, key: GlyphKey) -> bytes:
        """Return the undecoded data of `key`. Equal data in one program means equal outlines."""
        return self._glyph_set.get_glyph_data(key)

    def hash_outline(self, key: GlyphKey) -> bytes | None:
        """Return a font-independent digest of the outline and advance of `key`; None if blank."""
        outline = self._get_outline(key)
        if not outline or not outline.curves.size:
            return None
        return blake2b(outline.curves.tobytes() + b"%f" % outline.advance, digest_size=16).digest()

    def get_bitmap(self, key: GlyphKey, size: int = IMAGE_SIZE) -> GlyphBitmap | None:
        """Return the bitmap of `key`, which may be blank, or None if it cannot be rasterized."""
        if (key, size) not in self._bitmaps:
            outline = self._get_outline(key)
            self._bitmaps[key, size] = outline and _rasterize_outline(outline, size)
        return self._bitmaps[key, size]

    def _get_outline(self, key: GlyphKey) -> _FlattenedOutline | None:
        if key not in self._outlines:
            self._outlines[key] = None  # a failure is raised only once
            self._outlines[key] = self._trace_outline(key)
        return self._outlines[key]

    def _trace_outline(self, key: GlyphKey) -> _FlattenedOutline | None:
        points: list[Point] = []
        degrees: list[int] = []

        def add_segment(command: str, segment_points: list[Point]) -> None:
            if command != "M":
                degrees.append(len(segment_points) - 2)
                points.extend([*segment_points, segment_points[-1], segment_points[-1]][:4])

        try:
            advance = self._glyph_set.draw(key, PathPen(add_segment))
        except LookupError:  # the program lacks it
            return None
        if len(degrees) > MAX_SEGMENTS:
            return None
        curves = _WEIGHTS_BY_DEGREE[degrees] @ np.array(points).reshape(-1, 4, 2) / 1000
        return _FlattenedOutline(curves.astype(np.float32), advance / 1000)


def _rasterize_outline(outline: _FlattenedOutline, size: int) -> GlyphBitmap | None:
    curves, advance = outline
    if not curves.size:
        return create_blank_bitmap(advance)
    xs, ys = curves[..., 0], curves[..., 1]
    left, bottom, right, top = bbox = [float(n) for n in (xs.min(), ys.min(), xs.max(), ys.max())]
    if not all(abs(edge) <= MAX_EMS for edge in bbox):
        return None
    if right <= left or top <= bottom:
        return create_blank_bitmap(advance)
    width, height = (max(round(side * PIXELS_PER_EM), 1) for side in (right - left, top - bottom))
    xs, ys = (xs - left) * (width / (right - left)), (top - ys) * (height / (top - bottom))
    return GlyphBitmap(
        normalize_image(_compute_coverage(xs, ys, width, height), size),
        left,
        bottom,
        right,
        top,
        advance,
    )


def _compute_coverage(xs: Array, ys: Array, width: int, height: int) -> Array:
    """Return each pixel's coverage. An edge changes the winding number to its right."""
    scans = ys * _SCANLINES_PER_PIXEL - 0.5
    x0, x1, y0, y1 = (part.ravel() for n in (xs, scans) for part in (n[:, :-1], n[:, 1:]))
    first = np.ceil(np.minimum(y0, y1)).astype(int)
    counts = np.ceil(np.maximum(y0, y1)).astype(int) - first
    edge = np.repeat(np.arange(len(counts)), counts)
    scan = (first - counts.cumsum() + counts)[edge] + np.arange(len(edge))
    dy_per_edge = (y1 - y0)[edge]
    crossing = (x0[edge] + (scan - y0[edge]) * (x1 - x0)[edge] / dy_per_edge).clip(0, width)
    column, stride = crossing.astype(int), width + 2
    cell, cells = scan * stride + column, height * _SCANLINES_PER_PIXEL * stride
    fractional_coverage = (crossing - column) * np.sign(dy_per_edge)
    changes = np.bincount(cell, np.sign(dy_per_edge) - fractional_coverage, cells) + np.bincount(
        cell + 1, fractional_coverage, cells
    )
    winding = changes.reshape(-1, stride).cumsum(1)[:, :width]
    covered = np.minimum(np.abs(winding), 1).reshape(height, _SCANLINES_PER_PIXEL, width)
    coverage: Array = covered.sum(1, dtype=np.float32) / _SCANLINES_PER_PIXEL
    return coverage


def rasterize_type3_glyph(
    graphics: GlyphGraphics, advance: float, size: int = IMAGE_SIZE
) -> GlyphBitmap | None:
    """Return the bitmap of `graphics` in glyph space units, or None if it exceeds a limit."""
    bounds = graphics.compute_bbox()
    if bounds is None:
        return create_blank_bitmap(advance)
    if not np.isfinite(bounds).all() or max(map(abs, bounds)) > _MAX_COORDINATE:
        return None
    stroke_radius = max((path.line_width or 0 for path in graphics.paths), default=0) / 2
    left, bottom, right, top = np.add(
        bounds, (-stroke_radius, -stroke_radius, stroke_radius, stroke_radius)
    )
    if right <= left or top <= bottom:
        return create_blank_bitmap(advance)
    sample_size = max(right - left, top - bottom) / _GRID_SIZE
    columns, rows = (
        max(round(side / sample_size), _MIN_SAMPLE_COUNT) for side in (right - left, top - bottom)
    )
    xs = left + (np.arange(columns) + 0.5) * (right - left) / columns
    ys = top - (np.arange(rows) + 0.5) * (top - bottom) / rows
    covered = np.zeros((rows, columns), bool)
    if sum(len(path.segments) for path in graphics.paths) * len(_CURVE_STEPS) > MAX_EDGES:
        return None
    for path in graphics.paths:
        if path.filled:
            covered |= _fill_edges(_list_edges(path, close=True), path.even_odd, xs, ys)
        if path.line_width is not None:
            covered |= _stroke_edges(
                _list_edges(path, close=False), max(path.line_width, 2 * sample_size), xs, ys
            )
    for bitmap in graphics.bitmaps:
        covered |= _sample_bitmap(bitmap, xs, ys)
    if not covered.any():
        return create_blank_bitmap(advance)
    (y0, y1), (x0, x1) = (np.flatnonzero(covered.any(axis))[[0, -1]] + (0, 1) for axis in (1, 0))
    dx, dy = (right - left) / columns, (top - bottom) / rows
    image = normalize_image(covered[y0:y1, x0:x1].astype(np.float32), size)
    bbox = np.array([left + x0 * dx, top - y1 * dy, left + x1 * dx, top - y0 * dy])
    left, bottom, right, top = bbox.tolist()  # Python's floats are faster one at a time
    return GlyphBitmap(image, left, bottom, right, top, advance)


def _list_edges(path: GlyphPath, close: bool) -> Array:
    """Return the flattened edges of `path` as rows of x0, y0, x1, y1."""
    lines = [np.array([*line, line[0]] if close else line) for line in _iter_polylines(path)]
    edges = [np.hstack([line[:-1], line[1:]]) for line in lines]
    return np.vstack([np.zeros((0, 4)), *edges]).astype(np.float32)


def _iter_polylines(path: GlyphPath) -> Iterator[list[tuple[float, ...]]]:
    line: list[tuple[float, ...]] = []
    for command, numbers in path.segments:
        if command == "M":
            if line:
                yield line
            line = [numbers]
        elif line and command == "C":
            line += map(tuple, _BERNSTEIN @ np.reshape([*line[-1], *numbers], (4, 2)))
        elif line:
            line.append(numbers or line[0])
    if line:
        yield line


def _fill_edges(edges: Array, even_odd: bool, xs: Array, ys: Array) -> Array:
    """Each edge that crosses a row changes the winding number to its right."""
    x0, y0, x1, y1 = edges.T
    row, edge = np.nonzero((y0 <= ys[:, None]) != (y1 <= ys[:, None]))
    crossing = x0[edge] + (ys[row] - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    changes = np.zeros((len(ys), len(xs) + 1), int)
    np.add.at(changes, (row, np.searchsorted(xs, crossing)), np.where(y1 > y0, 1, -1)[edge])
    winding = changes.cumsum(1)[:, :-1]
    inside: Array = (winding % 2 if even_odd else winding) != 0
    return inside


def _stroke_edges(edges: Array, width: float, xs: Array, ys: Array) -> Array:
    """Fill a rectangle for each edge. All have one orientation, so the result is their union."""
    start, end = edges[:, :2], edges[:, 2:]
    tangent = (end - start) / (np.hypot(*(end - start).T)[:, None] + 1e-9) * width / 2
    normal = tangent[:, ::-1] * (-1, 1)
    corners = [
        start - tangent + normal,
        end + tangent + normal,
        end + tangent - normal,
        start - tangent - normal,
    ]
    sides = [np.hstack([corners[i - 1], corners[i]]) for i in range(4)]
    return _fill_edges(np.vstack(sides), False, xs, ys)


def _sample_bitmap(bitmap: ImageMask, xs: Array, ys: Array) -> Array:
    a, b, c, d, e, f = bitmap.matrix
    determinant = a * d - b * c or np.inf
    x, y = xs[None, :] - e, ys[:, None] - f
    u, v = (d * x - c * y) / determinant, (a * y - b * x) / determinant
    bits = np.unpackbits(np.frombuffer(bitmap.rows, np.uint8)).reshape(bitmap.height, -1)
    row = ((1 - v) * bitmap.height).clip(0, bitmap.height - 1).astype(int)
    column = (u * bitmap.width).clip(0, bitmap.width - 1).astype(int)
    inside: Array = (bits[row, column] > 0) & (u > 0) & (u < 1) & (v > 0) & (v < 1)
    return inside
