"""Glyph advance widths from an embedded font program."""

import re
from typing import Any

from fontTools.misc.psCharStrings import T1CharString, T2WidthExtractor

from pdfminer_differences.fonts.programs import ProgramFormat, cff, detect_format, type1
from pdfminer_differences.fonts.programs.sfnt import SfntReader

# Limits subroutine recursion. Few calls are needed, since the width precedes all path operators.
_MAX_SUBROUTINE_CALLS = 64


class ProgramAdvances:
    def __init__(self, data: bytes) -> None:
        self._format = detect_format(data)
        self._glyphs: Any
        if self._format is ProgramFormat.TYPE1:
            self._glyphs = type1.read_charstrings(data)[1]
            matrix_match = re.search(rb"/FontMatrix\s*\[\s*(\S+)", data)
            self._em_per_unit = float(matrix_match[1]) if matrix_match else 0.001
        elif self._format is ProgramFormat.CFF:
            top_dict = cff.read_top_dict(data)
            self._glyphs, self._em_per_unit = top_dict.CharStrings, top_dict.FontMatrix[0]
        else:
            tables = SfntReader(data)
            self._glyphs = dict(enumerate(tables.read_metrics()[0]))
            self._em_per_unit = 1 / tables.units_per_em

    def get_advance(self, glyph: int | str) -> float | None:
        """Return the advance in 1/1000 em. `glyph` is an ID in TrueType, otherwise a name."""
        if glyph not in self._glyphs:
            return None
        entry = self._glyphs[glyph]
        if self._format is ProgramFormat.TYPE1:
            units = _read_type1_width(entry)
        else:
            units = _read_cff_width(entry) if self._format is ProgramFormat.CFF else entry
        return float(1000 * self._em_per_unit * units)


def _read_type1_width(bytecode: bytes) -> float:
    """Return the width operand of the initial `hsbw` or `sbw` (Adobe Type 1 Font Format, 6.4)."""
    charstring, position = T1CharString(bytecode), 0
    stack: list[float] = []
    while True:
        token, is_operator, position = charstring.getToken(position)
        if token == "div":
            stack[-2:] = [stack[-2] / stack[-1]]
        elif token in ("hsbw", "sbw"):
            return stack[1 if token == "hsbw" else 2]
        elif is_operator or token is None:
            raise ValueError("a glyph does not start with its width")
        else:
            stack.append(token)


def _read_cff_width(charstring: Any) -> float:
    private = charstring.private
    subroutines = getattr(private, "Subrs", []), charstring.globalSubrs
    reader = _WidthReader(*subroutines, private.nominalWidthX, private.defaultWidthX)
    try:
        reader.execute(charstring)
    except _StopAtWidth:
        return float(reader.width)
    raise ValueError("a glyph has no width")


class _StopAtWidth(Exception):
    pass


class _WidthReader(T2WidthExtractor):  # type: ignore[misc]
    """Executes a charstring only until its width is known."""

    _call_count = 0

    def execute(self, charstring: Any) -> None:
        self._call_count += 1
        if self._call_count > _MAX_SUBROUTINE_CALLS:
            raise OverflowError("a glyph calls too many subroutines")
        super().execute(charstring)

    def popallWidth(self, evenOdd: int = 0) -> None:
        super().popallWidth(evenOdd)
        raise _StopAtWidth
