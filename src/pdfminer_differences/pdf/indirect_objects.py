"""Parses indirect objects on demand (ISO 32000-1, 7.3.8, 7.3.10 and 7.5.7)."""

import re
from collections.abc import Callable
from io import SEEK_END
from typing import Any, BinaryIO, NamedTuple

from pdfminer_differences.pdf.lexer import Lexer

# By object number, as pdfminer has them: (None, offset, generation) or (object stream, index, 0).
XRefEntries = dict[int, tuple[int | None, int, int]]
ReferenceFactory = Callable[[int], object]  # creates a reference from an object number

OBJECT_HEADER = rb"(\d{1,10})[\0\s]+(\d{1,5})[\0\s]*obj"
# `endobj` at the offset given by /Length means that only `endstream` is missing.
STREAM_END = re.compile(rb"[\0\s]{0,32}end(?:stream|obj)")
_HEADER = re.compile(rb"(?:[\0\s]|%[^\r\n]*[\r\n])*" + OBJECT_HEADER)
_LINE_END = re.compile(rb"[ \t]*(?:\r\n|\r|\n)|")
_FINAL_KEYWORD = re.compile(rb"obj|stream|xref")  # one follows each object and trailer
_INITIAL_WINDOW_BYTES = 2048  # enough for most objects


class ParsedObject(NamedTuple):
    values: list[Any]
    keyword: str  # the keyword after the values; empty at the end of the file
    end: int  # the offset after that keyword, and for a stream, of its first byte


class ObjectFile:
    def __init__(self, file: BinaryIO, create_reference: ReferenceFactory) -> None:
        self._file, self.create_reference = file, create_reference
        file.seek(0, SEEK_END)
        self.size = file.tell()

    def read(self, start: int, count: int) -> bytes:
        """Return up to `count` bytes from `start`. Both are untrusted, and may be out of range."""
        if not 0 <= start < self.size or count <= 0:
            return b""
        self._file.seek(start)
        return self._file.read(min(count, self.size - start))

    def read_header(self, start: int) -> tuple[int, int] | None:
        """Return the object number at `start` and the offset of its value, or None."""
        match = _HEADER.match(self.read(start, 256))
        return (int(match[1]), start + match.end()) if match else None

    def parse_object(self, start: int) -> ParsedObject:
        window = _INITIAL_WINDOW_BYTES
        while True:
            data = self.read(start, window)
            is_end_of_file = len(data) < window
            if is_end_of_file or _FINAL_KEYWORD.search(data):  # so a long object is parsed once
                values, keyword, end = parse_first_object(data, self.create_reference)
                # The window's edge may have cut a keyword, or the line end after it.
                if is_end_of_file or end + 2 < len(data):
                    return ParsedObject(values, keyword, start + end)
            window *= 8

    def is_stream_end(self, offset: int) -> bool:
        return bool(STREAM_END.match(self.read(offset, 48)))


def parse_first_object(data: bytes, create_reference: ReferenceFactory) -> ParsedObject:
    lexer = Lexer(data, create_reference=create_reference)
    keyword, values = next(lexer.iter_operations(), ("", []))
    line_end = _LINE_END.match(data, lexer.position) if keyword == "stream" else None
    return ParsedObject(values, keyword, line_end.end() if line_end else lexer.position)


class ObjectStream:
    """An object stream, parsed on demand. Raises ValueError for an invalid index."""

    def __init__(self, data: bytes, count: int, first: int) -> None:
        index = list(map(int, data[:first].split(None, 2 * count)[: 2 * count]))
        starts = [first + offset for offset in index[1::2]]
        ends = [*starts[1:], len(data)] if starts else []
        self._data = data
        self.spans = dict(zip(index[::2], zip(starts, ends, strict=True), strict=True))

    def parse_values(self, object_id: int, create_reference: ReferenceFactory) -> list[Any]:
        """Return the values stored for an object: exactly one if the index is valid."""
        start, end = self.spans.get(object_id, (0, 0))
        return parse_first_object(self._data[start:end], create_reference).values
