"""Parses a content stream into operations, including inline images (ISO 32000-1, 8.9.7)."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from pdfminer_differences.pdf.lexer import (
    PATH_OPERATOR,
    Lexer,
    Operation,
    build_dictionary,
    get_literal_name,
)
from pdfminer_differences.pdf.path import Path

_EI_OPERATOR = re.compile(rb"[\0\s]*EI")
_EI_CANDIDATE = re.compile(rb"EI(?![^\0\s/(\[<%])")
_ASCII85_DATA = re.compile(rb"[\0\s!-z]*~>?")
_MAX_EI_CANDIDATES = 100  # random bytes hold about one in a megabyte
_LOOKAHEAD_BYTES = 1000
_LOOKAHEAD_OPERATOR_COUNT = 3
_OPERATORS = frozenset(  # annex A
    """b B b* B* BDC BI BMC BT BX c cm CS cs d d0 d1 Do DP EMC ET EX f F f* G g gs h i j J K k l m
    M MP n q Q re RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y
    ' " """.split()
)
_COMPONENT_COUNTS = {"G": 1, "DeviceGray": 1, "RGB": 3, "DeviceRGB": 3, "CMYK": 4, "DeviceCMYK": 4}
_COMPONENT_COUNTS |= {"I": 1, "Indexed": 1}
_FILTER_OVERHEAD_BYTES = 2048  # decoded at most, beyond twice the length of the samples
_CHUNK_BYTES = 1024  # bytes inflated at a time
_MAX_SHARED_PATH_COUNT = 1000  # the markers of a chart repeat a few paths, each parsed once
_RUN_LENGTH_EOD = 128


def _find_image_end(content: bytes, start: int, entries: dict[str, Any]) -> tuple[int, int]:
    """Return the end offset of the image data, and the offset after `EI`."""
    ends = [
        end for end in _iter_declared_ends(content, start, entries) if start < end <= len(content)
    ]
    for end in ends:
        if match := _EI_OPERATOR.match(content, end):
            return end, match.end()
    # The data may be padded or truncated.
    for first in (*ends[:1], start):
        if match := _search_ei_operator(content, first):
            data = content[start : match.start()]
            return start + len(data.removesuffix(b"\n").removesuffix(b"\r")), match.end()
    return len(content), len(content)


def _iter_declared_ends(content: bytes, start: int, entries: dict[str, Any]) -> Iterator[int]:
    """Yield end offsets from /L (PDF 2.0), the filter's EOD marker, or the sample count."""
    if isinstance(length := entries.get("L", entries.get("Length")), int):
        yield start + length
    limit = min(
        start + 2 * max([0, *_compute_raw_lengths(entries)]) + _FILTER_OVERHEAD_BYTES, len(content)
    )
    match _get_first_name(entries, "F", "Filter"):
        case "Fl" | "FlateDecode":
            yield _find_flate_end(content, start, limit)
        case "RL" | "RunLengthDecode":
            yield _find_run_length_end(content, start, limit)
        case "A85" | "ASCII85Decode" if match := _ASCII85_DATA.match(content, start, limit):
            yield match.end()
        case "":
            for length in _compute_raw_lengths(entries):
                yield start + length
                if content[start - 1 : start + 1] == b"\r\n":  # one white space too many
                    yield start + 1 + length


def _compute_raw_lengths(entries: dict[str, Any]) -> list[int]:
    """Return the possible lengths. A named colour space has one, three or four components."""
    is_mask = entries.get("IM", entries.get("ImageMask")) is True
    width, height = entries.get("W", entries.get("Width")), entries.get("H", entries.get("Height"))
    bits = 1 if is_mask else entries.get("BPC", entries.get("BitsPerComponent"))
    component_count = (
        1 if is_mask else _COMPONENT_COUNTS.get(_get_first_name(entries, "CS", "ColorSpace"))
    )
    if not (isinstance(width, int) and isinstance(height, int) and isinstance(bits, int)):
        return []
    return [
        (width * count * bits + 7) // 8 * height
        for count in ([component_count] if component_count else [1, 3, 4])
    ]


def _find_flate_end(content: bytes, start: int, limit: int) -> int:
    inflater = zlib.decompressobj()
    with suppress(zlib.error):
        for position in range(start, limit, _CHUNK_BYTES):
            inflater.decompress(chunk := content[position : position + _CHUNK_BYTES])
            if inflater.eof:
                return position + len(chunk) - len(inflater.unused_data)
    return start


def _find_run_length_end(content: bytes, position: int, limit: int) -> int:
    """Return the offset after the EOD marker of run-length data (7.4.5)."""
    while position < limit and (length := content[position]) != _RUN_LENGTH_EOD:
        position += length + 2 if length < _RUN_LENGTH_EOD else 2
    return position + 1


def _search_ei_operator(content: bytes, start: int) -> re.Match[bytes] | None:
    """Return the first `EI` that valid operators follow, or else the first `EI`."""
    first = None
    for match in islice(_EI_CANDIDATE.finditer(content, start), _MAX_EI_CANDIDATES):
        if _starts_with_operators(content[match.end() : match.end() + _LOOKAHEAD_BYTES]):
            return match
        first = first or match
    return first


def _starts_with_operators(data: bytes) -> bool:
    """Return True if `data` starts with valid operators, unlike sample data after a false `EI`."""
    operators = []
    for operator, _ in islice(Lexer(data).iter_operations(), _LOOKAHEAD_OPERATOR_COUNT):
        operators += [operator] if operator else []
        if operator == "BI":  # the next image's samples follow
            break
    return _OPERATORS.issuperset(operators) if operators else not data.strip()


def _get_first_name(entries: dict[str, Any], short: str, long: str) -> str:
    value = entries.get(short, entries.get(long))
    return get_literal_name(value[0] if isinstance(value, list) and value else value) or ""


def parse_operations(content: bytes) -> Iterator[Operation]:
    """Yield each operation. An inline image is one `EI` with its dictionary and its data.

    Consecutive path construction operations are normally one `PATH_OPERATOR` with a `Path`.
    """
    lexer = Lexer(content, create_path=lru_cache(_MAX_SHARED_PATH_COUNT)(Path))
    while True:
        for operation in lexer.iter_operations():
            if operation[0] == "ID" and operation[1]:
                entries, start = build_dictionary(operation[1]), lexer.position + 1
                end, lexer.position = _find_image_end(content, start, entries)
                yield "EI", [entries, content[start:end]]
                break
            if operation[0] != "BI":
                yield operation
        else:
            return


def count_operators(operations: Sequence[Operation]) -> int:
    """Return the number of operators in `operations`, with one for each segment of a path."""
    paths = [operands[0] for operator, operands in operations if operator == PATH_OPERATOR]
    return len(operations) - len(paths) + sum(map(len, paths))
