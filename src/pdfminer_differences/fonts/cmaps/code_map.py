"""A map from codes to values that stores a range of any length in constant space."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

MAX_ENTRIES = 500_000  # limits memory; a font has at most 65,535 glyphs
CODE_LENGTHS = (1, 2, 3, 4)  # of a code, in bytes
_CODE_COUNT = 256**4
_MAX_EXPANDED_RANGE = 16  # a range up to this length is stored as single codes

# The entry's sequence number, the first code of its range, and its unparsed value.
_Entry = tuple[int, int, bytes]


def pack_code(value: int, length: int) -> int:
    """Pack `value` and `length` into an integer above all plain values, so that <41> != <0041>."""
    return length * _CODE_COUNT + (value if value < _CODE_COUNT else _CODE_COUNT - 1)


def unpack_code(code: int) -> tuple[int, int]:
    """Return the (value, length) of `code`. The length of a plain value is 0."""
    return code % _CODE_COUNT, code // _CODE_COUNT


class CodeMap:
    """Values for single codes and code ranges. The last entry added takes precedence."""

    def __init__(self) -> None:
        self.size = 0
        self.max_range_width = 0
        self._codes: dict[int, _Entry] = {}
        # _ranges[i] applies from _starts[i] up to _starts[i + 1].
        self._starts = [0]
        self._ranges: list[_Entry | None] = [None]

    def add(self, low: int, high: int, value: bytes) -> None:
        entry = (self.size, low, value)
        if low == high:
            self._codes[low] = entry
            self.size += 1
        elif high - low < _MAX_EXPANDED_RANGE:
            self._codes.update(dict.fromkeys(range(low, high + 1), entry))
            self.size += max(high - low + 1, 0)
        else:
            first, last = bisect_left(self._starts, low), bisect_right(self._starts, high + 1)
            self._ranges[first:last] = entry, self._ranges[last - 1]
            self._starts[first:last] = low, high + 1
            self.size += _MAX_EXPANDED_RANGE
            self.max_range_width = max(self.max_range_width, high - low)
        if self.size > MAX_ENTRIES:
            raise OverflowError(f"more than {MAX_ENTRIES:,} entries")

    def get_single_codes(self) -> Iterable[int]:
        """Return the codes that are stored individually, which excludes long ranges."""
        return self._codes.keys()

    def get(self, *codes: int) -> tuple[bytes, int] | None:
        """Return the last value added for any of `codes`, and that code's offset in its range."""
        last_sequence, result = -1, None
        for code in codes:
            for entry in self._codes.get(code), self._ranges[bisect_right(self._starts, code) - 1]:
                if entry and entry[0] > last_sequence:
                    last_sequence, result = entry[0], (entry[2], code - entry[1])
        return result
