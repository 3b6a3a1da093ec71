"""A CCITT Group 4 decoder (ITU-T T.6) that works by codes and runs, not by bits and pixels."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from pdfminer.ccitt import CCITTG4Parser

_BLACK, _WHITE = 0, 1
_PIXELS = "01"  # by colour
_CHANGES_FROM = "01", "10"  # by colour: the pixel pair at which its run ends
_MIN_MAKE_UP_LENGTH = 64  # a shorter length terminates its run
_PASS_MODE, _HORIZONTAL_MODE, _END_OF_BLOCK = "p", "h", "e"  # as pdfminer names them


class _CodeTable(NamedTuple):
    pattern: re.Pattern[str]  # matches one code
    values: dict[str, Any]


def decode_group4(data: bytes, width: int, height: int, *, is_byte_aligned: bool) -> bytes:
    """Return at most `height` rows, each padded to whole bytes. A set bit is white.

    Truncated `data` gives fewer rows. An invalid code or an extension raises ValueError.
    """
    decoder = _RowDecoder(data, width)
    rows: list[bytes] = []
    row = _PIXELS[_WHITE] * width
    while len(rows) < height and width > 0:
        try:
            row = decoder.decode_row(row)
        except EOFError:
            break
        rows.append((int(row, 2) << -width % 8).to_bytes((width + 7) // 8))
        if is_byte_aligned:
            decoder.skip_padding()
    return b"".join(rows)


class _RowDecoder:
    """The input bits and the pixels of a row are strings of binary digits."""

    def __init__(self, data: bytes, width: int) -> None:
        self._bits = f"{int.from_bytes(data):0{8 * len(data)}b}" if data else ""
        self._offset, self._width = 0, width
        self._modes, *self._run_lengths = _build_code_tables()

    def skip_padding(self) -> None:
        self._offset += -self._offset % 8

    def decode_row(self, reference_row: str) -> str:
        """Decode the row below `reference_row` (T.6, 2.2). Raise EOFError at the end of data."""
        width, runs = self._width, []
        # With the imaginary white pixel, the index of a pixel pair is that of its second pixel.
        find_change = (_PIXELS[_WHITE] + reference_row).find
        color, start, search_start = _WHITE, 0, 0
        while start < width:
            mode = self._read_code(self._modes)
            if mode == _HORIZONTAL_MODE:
                for run_color in color, 1 - color:
                    length = min(self._read_run_length(run_color), width - start)
                    runs.append(_PIXELS[run_color] * length)
                    start += length
            else:
                # -1, for no further change, becomes `width`.
                change = find_change(_CHANGES_FROM[color], search_start) % (width + 1)
                if isinstance(mode, int):  # vertical mode
                    end = max(start, min(change + mode, width)) if mode else change
                    next_color = 1 - color
                elif mode == _PASS_MODE:
                    end = find_change(_CHANGES_FROM[1 - color], change) % (width + 1)
                    next_color = color
                elif mode == _END_OF_BLOCK:
                    raise EOFError
                else:
                    raise ValueError("it uses an extension of Group 4 fax coding")
                runs.append(_PIXELS[color] * (end - start))
                start, color = end, next_color
            search_start = start + 1
        return "".join(runs)

    def _read_run_length(self, color: int) -> int:
        total, length = 0, _MIN_MAKE_UP_LENGTH
        while length >= _MIN_MAKE_UP_LENGTH:
            length = self._read_code(self._run_lengths[color])
            total += length
        return total

    def _read_code(self, table: _CodeTable) -> Any:
        if match := table.pattern.match(self._bits, self._offset):
            self._offset = match.end()
            return table.values[match[0]]
        if any(code.startswith(self._bits[self._offset :]) for code in table.values):
            raise EOFError
        raise ValueError(f"invalid Group 4 fax code at bit {self._offset}")


@cache
def _build_code_tables() -> list[_CodeTable]:
    """Return the tables of modes, black run lengths and white run lengths."""
    trees = CCITTG4Parser.MODE, CCITTG4Parser.BLACK, CCITTG4Parser.WHITE
    tables = (dict(_iter_codes(tree)) for tree in trees)
    return [_CodeTable(re.compile("|".join(sorted(codes, key=len))), codes) for codes in tables]


def _iter_codes(node: Sequence[Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each code in one of pdfminer's binary trees, with its value."""
    for digit, child in zip("01", node, strict=True):
        if isinstance(child, list):
            yield from _iter_codes(child, prefix + digit)
        elif child is not None:
            yield prefix + digit, child
