"""Glyph outlines of TrueType, CFF and Type 1 programs, drawn with a pen that limits the work."""

import re
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import batched, pairwise
from typing import Any, Protocol

from fontTools.misc.psCharStrings import T1CharString, T1OutlineExtractor, T2OutlineExtractor
from fontTools.misc.transform import Transform
from fontTools.pens.basePen import BasePen
from fontTools.ttLib.tables._g_l_y_f import Glyph

from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics, GlyphPath, PathSegment
from pdfminer_differences.fonts.programs import ProgramFormat, cff, detect_format, type1
from pdfminer_differences.fonts.programs.sfnt import SfntReader, is_sfnt
from pdfminer_differences.geometry import Matrix

Point = tuple[float, float]
GlyphKey = int | str  # a glyph ID or a glyph name

MAX_GLYPH_STEPS = 10_000  # segments, components and subroutine calls in one glyph
_DEFAULT_MATRIX = (0.001, 0, 0, 0.001, 0, 0)
_BYTES_PER_STEP = 64  # hints and instructions draw nothing, but have a parsing cost
_MAX_BLANK_CFF_GLYPH_BYTES = 4  # a width and endchar


class PathPen(BasePen):  # type: ignore[misc]
    """Passes each segment to `on_segment` as it is drawn, so that a comparison can stop early.

    A segment is an SVG command (M, L, Q, C or Z) and its points, in 1/1000 em. The points include
    the start point, so L and Z each have two.
    """

    def __init__(self, on_segment: Callable[[str, list[Point]], None]) -> None:
        super().__init__()
        self.set_matrix(_DEFAULT_MATRIX)
        self.draw_component: Callable[[str, PathPen], object] = lambda name, pen: None
        self._on_segment, self._step_count = on_segment, 0
        self._offset: Point = (0, 0)
        self._start: Point = (0, 0)

    def set_matrix(self, matrix: Iterable[float]) -> None:
        """`matrix` converts the glyph's units to ems."""
        self._scaled_matrix = [1000 * value for value in matrix]

    def count_step(self, bytes_read: int = 0) -> None:
        self._step_count += 1 + bytes_read // _BYTES_PER_STEP
        if self._step_count > MAX_GLYPH_STEPS:
            raise OverflowError(f"a glyph takes more than {MAX_GLYPH_STEPS:,} steps")

    def addComponent(self, name: str, transform: Matrix) -> None:
        """Draw a component of an accented Type 1 or CFF glyph. These are only translated."""
        self._offset = transform[4:]
        self.draw_component(name, self)
        self._offset = (0, 0)

    def _moveTo(self, point: Point) -> None:
        self._start = point
        self._on_segment("M", self._transform_points([point]))

    def _lineTo(self, point: Point) -> None:
        self._emit_segment("L", point)

    def _qCurveToOne(self, *points: Point) -> None:
        self._emit_segment("Q", *points)

    def _curveToOne(self, *points: Point) -> None:
        self._emit_segment("C", *points)

    def _closePath(self) -> None:
        if self._getCurrentPoint():
            self._emit_segment("Z", self._start)

    _endPath = _closePath

    def _emit_segment(self, command: str, *points: Point) -> None:
        self.count_step()
        self._on_segment(command, self._transform_points((self._getCurrentPoint(), *points)))

    def _transform_points(self, points: Iterable[Point]) -> list[Point]:
        a, b, c, d, e, f = self._scaled_matrix
        if any(self._offset):
            dx, dy = self._offset
            points = [(x + dx, y + dy) for x, y in points]
        return [(a * x + c * y + e, b * x + d * y + f) for x, y in points]


class GlyphSet(Protocol):
    def list_non_blank(self) -> Sequence[GlyphKey]:
        """Return the glyphs that may have an outline, in order. Subsetting empties the others."""

    def draw(self, key: GlyphKey, pen: PathPen) -> float:
        """Draw the glyph `key` with `pen`, and return its advance in 1/1000 em."""


class ProgramGlyphSet(GlyphSet, Protocol):
    def get_glyph_data(self, key: GlyphKey) -> bytes:
        """Return the undecoded outline data of the glyph `key`."""


def load_glyph_set(data: bytes, face_index: int = 0) -> ProgramGlyphSet:
    if is_sfnt(data):
        tables = SfntReader(data, face_index)
        return (
            CffGlyphSet(tables[b"CFF "])
            if b"CFF " in tables.directory
            else TrueTypeGlyphSet(tables)
        )
    return Type1GlyphSet(data) if detect_format(data) is ProgramFormat.TYPE1 else CffGlyphSet(data)


class TrueTypeGlyphSet:
    """Replaces fontTools' `glyf` table class, which requires tables that subsets omit."""

    extended = False  # glyph IDs have 16 bits

    def __init__(self, tables: SfntReader) -> None:
        self._glyf, self._offsets = tables[b"glyf"], tables.read_glyph_offsets()
        self._advances, self._bearings = tables.read_metrics()
        self._em_per_unit = 1 / tables.units_per_em

    def list_non_blank(self) -> Sequence[GlyphKey]:
        return [
            glyph_id
            for glyph_id, (start, end) in enumerate(pairwise(self._offsets))
            if glyph_id and end > start
        ]

    def draw(self, key: GlyphKey, pen: PathPen) -> float:
        self._draw_transformed(int(key), pen, Transform().scale(self._em_per_unit))
        return 1000 * self._em_per_unit * self._advances[int(key)]

    def _draw_transformed(self, glyph_id: int, pen: PathPen, matrix: Any) -> None:
        data = self._read_glyph(glyph_id)
        pen.count_step(len(data))
        glyph = Glyph(data)
        glyph.expand(self)
        if not glyph.isComposite():
            pen.set_matrix(matrix)
            if glyph.numberOfContours:  # a list is much faster to slice than fontTools' class
                glyph.coordinates = list(batched(glyph.coordinates.array, 2, strict=True))
            glyph.draw(pen, self)
            return
        for component in glyph.components:
            component_id, transform = component.getComponentInfo()
            self._draw_transformed(component_id, pen, matrix.transform(transform))

    def get_glyph_data(self, key: GlyphKey) -> bytes:
        return self._read_glyph(int(key))

    def get_left_side_bearing(self, glyph_id: int) -> float:
        """Return the declared left side bearing, which may differ from the outline's minimum x."""
        return 1000 * self._em_per_unit * self._bearings[glyph_id]

    def get_y_max(self, glyph_id: int) -> float:
        data = self._read_glyph(glyph_id)
        return 1000 * self._em_per_unit * int(struct.unpack_from(">h", data, 8)[0] if data else 0)

    def _read_glyph(self, glyph_id: int) -> bytes:
        return self._glyf[self._offsets[glyph_id] : self._offsets[glyph_id + 1]]

    def getGlyphName(self, glyph_id: int) -> int:
        return glyph_id


class CffGlyphSet:
    def __init__(self, data: bytes) -> None:
        self._data, self._top_dict = data, cff.read_top_dict(data)

    @cached_property
    def _charstrings(self) -> Any:
        return self._top_dict.CharStrings

    def list_non_blank(self) -> Sequence[GlyphKey]:
        spans = pairwise(self._charstrings.charStringsIndex.offsets)
        return [
            glyph_id
            for glyph_id, (start, end) in enumerate(spans)
            if glyph_id and end - start > _MAX_BLANK_CFF_GLYPH_BYTES
        ]

    def draw(self, key: GlyphKey, pen: PathPen) -> float:
        name = self._top_dict.charset[key] if isinstance(key, int) else key
        glyph, selector = self._charstrings.getItemAndSelector(name)
        matrices = [self._top_dict.rawDict.get("FontMatrix")]
        if "FDArray" in self._top_dict.rawDict:
            matrices.append(self._top_dict.FDArray[selector or 0].rawDict.get("FontMatrix"))
        # A CID-keyed font may scale in either dictionary. Some declare 0.001 in both.
        matrix = next((item for item in matrices if item and item[0] != 1), _DEFAULT_MATRIX)
        pen.set_matrix(matrix)
        private = glyph.private
        subroutines = getattr(private, "Subrs", []), glyph.globalSubrs
        interpreter = _Type2Interpreter(
            pen, *subroutines, private.nominalWidthX, private.defaultWidthX
        )
        pen.draw_component = self.draw
        interpreter.execute(glyph)
        return float(1000 * matrix[0] * interpreter.width)

    def get_glyph_data(self, key: GlyphKey) -> bytes:
        index = self._charstrings.charStringsIndex
        glyph_id = key if isinstance(key, int) else self._charstrings.charStrings[key]
        start, end = index.offsets[glyph_id : glyph_id + 2]
        return self._data[index.offsetBase + start : index.offsetBase + end]


class Type1GlyphSet:
    def __init__(self, data: bytes) -> None:
        subroutines, self._glyph_data = type1.read_charstrings(data)
        self._subroutines = {
            index: T1CharString(bytecode) for index, bytecode in subroutines.items()
        }
        self._glyphs = {name: T1CharString(bytecode) for name, bytecode in self._glyph_data.items()}
        matrix_match = re.search(rb"/FontMatrix\s*\[\s*(\S+)", data)
        self._em_per_unit = float(matrix_match[1]) if matrix_match else 0.001

    def list_non_blank(self) -> Sequence[GlyphKey]:
        return [name for name in self._glyphs if name != ".notdef"]

    def draw(self, key: GlyphKey, pen: PathPen) -> float:
        pen.set_matrix((self._em_per_unit, 0, 0, self._em_per_unit, 0, 0))
        pen.draw_component = self.draw
        interpreter = _Type1Interpreter(pen, self._subroutines)
        interpreter.execute(self._glyphs[str(key)])
        return float(1000 * self._em_per_unit * interpreter.width)

    def get_glyph_data(self, key: GlyphKey) -> bytes:
        return self._glyph_data[str(key)]


class _Type2Interpreter(T2OutlineExtractor):  # type: ignore[misc]
    def execute(self, charstring: Any) -> None:
        self.pen.count_step(len(charstring.bytecode or charstring.program or ()))
        super().execute(charstring)


class _Type1Interpreter(T1OutlineExtractor):  # type: ignore[misc]
    def execute(self, charstring: Any) -> None:
        self.pen.count_step(len(charstring.bytecode or charstring.program or ()))
        super().execute(charstring)

    def op_sbw(self, _index: int) -> None:
        """Apply the `sbw` operands, which fontTools ignores. Fonts made by cairo rely on them."""
        self.sbx, bottom, self.width, _ = self.popall()
        self.currentPoint = self.sbx, bottom


class OutlineReader:
    def __init__(self, data: bytes) -> None:
        self._glyph_set = load_glyph_set(data)

    def draw(self, glyph: GlyphKey) -> GlyphGraphics:
        """Return the outline of `glyph` in 1/1000 em. Raises OverflowError past the step limit."""
        segments: list[PathSegment] = []

        def add_segment(command: str, points: list[Point]) -> None:
            if command == "Q":
                command, points = "C", _to_cubic(*points)
            if command != "Z":  # filling closes a path implicitly
                new_points = points if command == "M" else points[1:]
                segments.append((command, tuple(value for point in new_points for value in point)))

        self._glyph_set.draw(glyph, PathPen(add_segment))
        return GlyphGraphics([GlyphPath(segments)], [])


def _to_cubic(start: Point, control: Point, end: Point) -> list[Point]:
    """Convert a quadratic curve. Each control point is 2/3 of the way from an end to `control`."""
    first, second = (
        (x + (control[0] - x) * 2 / 3, y + (control[1] - y) * 2 / 3) for x, y in (start, end)
    )
    return [start, first, second, end]
