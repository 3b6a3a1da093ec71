"""The paths and image masks of a glyph, as plain values."""

from typing import NamedTuple

from pdfminer_differences.geometry import Matrix

# An SVG path command, M, L, C or Z, and its points as x, y, x, y...
PathSegment = tuple[str, tuple[float, ...]]


class GlyphPath(NamedTuple):
    segments: list[PathSegment]
    filled: bool = True
    even_odd: bool = False
    line_width: float | None = None  # None if it is not stroked


class ImageMask(NamedTuple):
    matrix: Matrix  # transforms the unit square, whose top edge is the first row
    width: int
    height: int
    rows: bytes  # a set bit is painted; each row is padded to a byte boundary


class GlyphGraphics(NamedTuple):
    paths: list[GlyphPath]
    bitmaps: list[ImageMask]

    def compute_bbox(self) -> tuple[float, float, float, float] | None:
        """Return the bbox, including control points, or None if the glyph is blank."""
        coordinates = [
            coordinate
            for path in self.paths
            for _, points in path.segments
            for coordinate in points
        ]
        for (a, b, c, d, e, f), *_ in self.bitmaps:
            coordinates += e, f, a + e, b + f, c + e, d + f, a + c + e, b + d + f
        xs, ys = coordinates[::2], coordinates[1::2]
        return (min(xs), min(ys), max(xs), max(ys)) if coordinates else None
