"""Converts what a Type 3 glyph procedure paints (ISO 32000-1, 9.6.5) to `GlyphGraphics`."""

import sys
from collections.abc import Iterator
from math import hypot
from typing import override

from pdfminer_differences.content.graphics_objects import GraphicsObjectKind
from pdfminer_differences.content.interpreter import ContentInterpreter
from pdfminer_differences.content.model import GraphicsState
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.fonts.glyph_graphics import (
    GlyphGraphics,
    GlyphPath,
    ImageMask,
    PathSegment,
)
from pdfminer_differences.geometry import IDENTITY, Matrix
from pdfminer_differences.pdf.budget import WorkBudget
from pdfminer_differences.pdf.glyph_resources import GlyphResources
from pdfminer_differences.pdf.lexer import Operation
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.path import Path, iter_valid_segments
from pdfminer_differences.pdf.resource_types import ImageProperties

MAX_GLYPH_PIXELS = 500_000
MAX_GLYPH_PARTS = 2000
_SVG_COMMANDS = {"m": "M", "l": "L", "c": "C", "v": "C", "y": "C", "h": "Z"}


def interpret_glyph_procedure(
    content: bytes, resources: object, objects: ObjectResolver
) -> GlyphGraphics:
    """Return the graphics of `content` in glyph space.

    Unsupported content raises an error, so that the glyph is not mistaken for an empty one.
    """
    interpreter = _GlyphInterpreter(GlyphResources(objects, resources))
    interpreter.interpret_stream(content)
    return interpreter.graphics


class _GlyphInterpreter(ContentInterpreter):
    """Collects paths and image masks in `graphics`, instead of in a page's content."""

    def __init__(self, resources: GlyphResources) -> None:
        budget = WorkBudget("glyph", sys.maxsize)  # the size limits of a glyph bound its cost
        super().__init__(PageContent(budget, budget), resources, IDENTITY)
        self._graphics_state = GraphicsState(line_width=0)  # a hairline, until `w` sets a width
        self.graphics = GlyphGraphics([], [])
        self._last_fill: tuple[Path, Matrix] | None = None
        self._pixel_count = 0

    @override
    def _add_graphics_object(
        self, kind: GraphicsObjectKind, path: Path, state: GraphicsState
    ) -> None:
        if kind == "shading":
            raise ValueError("it draws a shading")
        if state.image:
            self._add_image_mask(state.image)
            return
        paths = self.graphics.paths
        line_width = state.line_width * hypot(*self._ctm[:2]) if kind == "stroke" else None
        # `B` and `b` stroke the path that they have just filled.
        is_outline = kind == "stroke" and self._last_fill == (path, self._ctm)
        self._last_fill = (path, self._ctm) if kind == "fill" else None
        if is_outline:
            paths[-1] = paths[-1]._replace(line_width=line_width)
            return
        if len(paths) >= MAX_GLYPH_PARTS:
            raise OverflowError(f"more than {MAX_GLYPH_PARTS:,} paths")
        segments = _build_segments(path, self._ctm)
        paths.append(GlyphPath(segments, kind == "fill", state.is_even_odd, line_width))

    def _add_image_mask(self, image: ImageProperties) -> None:
        if image.width <= 0 or image.height <= 0:
            return
        self._pixel_count += max(image.width * image.height, MAX_GLYPH_PIXELS // MAX_GLYPH_PARTS)
        if self._pixel_count > MAX_GLYPH_PIXELS:
            raise OverflowError(f"more than {MAX_GLYPH_PIXELS:,} pixels")
        rows = image.read_samples() or b""
        self.graphics.bitmaps.append(ImageMask(self._ctm, image.width, image.height, rows))


def _build_segments(path: Path, matrix: Matrix) -> list[PathSegment]:
    a, b, c, d, e, f = matrix
    segments: list[PathSegment] = []
    start = current = (0.0, 0.0)
    for operator, operands in _normalize_path(path):
        pairs = zip(operands[::2], operands[1::2], strict=True)
        points = tuple(value for x, y in pairs for value in (a * x + c * y + e, b * x + d * y + f))
        if operator == "v":  # the first control point is the current point
            points = (*current, *points)
        elif operator == "y":  # the second control point is the end point
            points = (*points, *points[-2:])
        current = (points[-2], points[-1]) if points else start
        start = current if operator == "m" else start
        segments.append((_SVG_COMMANDS[operator], points))
    return segments


def _normalize_path(path: Path) -> Iterator[Operation]:
    """Expand each `re`, and skip the operations that have invalid operands."""
    for operator, operands in iter_valid_segments(path):
        if operator == "re":
            x, y, width, height = operands
            yield "m", [x, y]
            yield from (("l", [x + width, y]), ("l", [x + width, y + height]))
            yield from (("l", [x, y + height]), ("h", []))
        else:
            yield operator, operands
