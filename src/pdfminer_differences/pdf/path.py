"""A path in user space (ISO 32000-1, 8.5.2), whose operands are parsed on first use."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import hypot
from typing import Any

from pdfminer_differences.geometry import BBox
from pdfminer_differences.pdf.lexer import NUMBER, NUMBERS_PATTERN, Lexer, Operation

SEGMENT_OPERAND_COUNTS = {"m": 2, "l": 2, "c": 6, "v": 4, "y": 4, "h": 0, "re": 4}

_MAX_COORDINATE = 1e40  # the lexer truncates a number long before this
_NON_OPERATOR_BYTES = b"+-.0123456789 \t\n\r\f\ve"  # `re` leaves an r
_OPERATORS_TO_SPACES = bytes.maketrans(b"mlcvyhre", b" " * 8)
_SUBPATH = re.compile(rb"%s[a-z]e?(?:%s[lcvyh])*+" % (NUMBERS_PATTERN, NUMBERS_PATTERN))

# A letter for each segment, and the coordinates x0, y0, x1, y1... of its points.
SubpathCoordinates = tuple[str, list[float]]


class Path(Sequence[Operation]):
    """Construction operations. `len` and `has_curves` parse no number."""

    __slots__ = ("_bbox", "has_curves", "operators", "source")

    def __init__(self, source: bytes) -> None:
        self.source = source  # only numbers and construction operators, ending in an operator
        self.operators = source.translate(None, _NON_OPERATOR_BYTES)  # a letter for each
        self.has_curves = bool(self.operators.strip(b"mlhr"))
        self._bbox: BBox | None = None

    def __len__(self) -> int:
        return len(self.operators)

    def __iter__(self) -> Iterator[Operation]:
        return Lexer(self.source).iter_operations()

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    @property
    def bbox(self) -> BBox | None:
        """The bbox of all points, control points included; None if there is no subpath."""
        if self._bbox is None and self.operators == b"r":  # most paths are one rectangle
            self._bbox = _parse_rectangle_bbox(self.source)
        if self._bbox is None and (subpaths := self.parse_subpaths()):
            coordinates = subpaths[0][1]
            for _, others in subpaths[1:]:
                coordinates += others
            xs, ys = coordinates[::2], coordinates[1::2]
            self._bbox = min(xs), min(ys), max(xs), max(ys)
        return self._bbox

    def parse_subpaths(self) -> list[SubpathCoordinates]:
        """Return the subpaths that have two or more points, without their invalid segments."""
        try:
            return _parse_subpaths(self.source)
        except ValueError:
            return _parse_subpaths(build_path(self).source)


def iter_valid_segments(operations: Iterable[Operation]) -> Iterator[Operation]:
    """Surplus operands are ignored, and so is a segment with invalid ones."""
    for operator, operands in operations:
        count = SEGMENT_OPERAND_COUNTS[operator]
        numbers = operands[-count:] if count else []
        if sum(type(n) in NUMBER and abs(n) < _MAX_COORDINATE for n in numbers) == count:
            yield operator, list(map(float, numbers))


def build_path(operations: Iterable[Operation]) -> Path:
    segments = (
        b"%.17f " * len(numbers) % tuple(numbers) + operator.encode()
        for operator, numbers in iter_valid_segments(operations)
    )
    return Path(b" ".join(segments))


def join_paths(paths: list[Path]) -> Path:
    if len(paths) == 1:
        return paths[0]
    return Path(b" ".join([path.source for path in paths if path.source]))


def _parse_rectangle_bbox(source: bytes) -> BBox | None:
    """Return the bbox of one `re` operation, or None unless it has four valid operands."""
    try:
        x, y, width, height = map(float, source[:-2].split())
    except ValueError:
        return None
    if hypot(x, y, width, height) > _MAX_COORDINATE:
        return None
    x0, x1 = (x, x + width) if width >= 0 else (x + width, x)
    return (x0, y, x1, y + height) if height >= 0 else (x0, y + height, x1, y)


def _parse_subpaths(source: bytes) -> list[SubpathCoordinates]:
    """Raise `ValueError` if an operand in `source` is malformed, missing or surplus."""
    subpaths = []
    for subpath in _SUBPATH.findall(source):
        operators = subpath.translate(None, _NON_OPERATOR_BYTES).decode()
        coordinates = list(map(float, subpath.translate(_OPERATORS_TO_SPACES).split()))
        count = operators.count
        point_count = len(operators) - count("h") + 2 * count("c") + count("v") + count("y")
        is_rectangle = operators[0] == "r"
        if len(coordinates) != 2 * (point_count + is_rectangle):
            raise ValueError(f"{len(coordinates)} operands for the path operators {operators}")
        if hypot(*coordinates) > _MAX_COORDINATE * len(coordinates):
            raise ValueError(f"a path coordinate exceeds {_MAX_COORDINATE}")
        if is_rectangle:
            x, y, width, height = coordinates[:4]
            coordinates[2:4] = x + width, y, x + width, y + height, x, y + height
            subpaths.append(("mlllh" + operators[1:], coordinates))
        elif operators[0] == "m" and point_count > 1:
            subpaths.append((operators, coordinates))
    return subpaths
