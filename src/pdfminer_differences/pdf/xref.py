"""Reads the chain of cross-reference tables and streams (ISO 32000-1, 7.5.4 and 7.5.8)."""

import re
import zlib
from contextlib import suppress
from itertools import accumulate

from pdfminer.pdfdocument import LITERAL_XREF, PDFBaseXRef, PDFDocument, PDFXRef, PDFXRefStream
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream, int_value

from pdfminer_differences.pdf.damage import XRefError
from pdfminer_differences.pdf.indirect_objects import OBJECT_HEADER, ObjectFile, XRefEntries
from pdfminer_differences.pdf.loader import ObjectLoader
from pdfminer_differences.pdf.png_predictor import MIN_PNG_PREDICTOR

_XREF_KEYWORD = re.compile(rb"\s*xref")
_SUBSECTION_HEADER = re.compile(rb"\s*(?:(\d{1,10}) (\d{1,10})\s+|trailer)")
_ENTRY = re.compile(rb"(\d{10}) (\d{5}) ([nf])\s\s")
_ENTRY_SIZE = 20
_PNG_UP_FILTER = 2  # the PNG filter that subtracts the row above

_HEADER = re.compile(rb"(?<!\d)" + OBJECT_HEADER)
_UPDATE_SEARCH_BYTES = 4096  # an update begins just after the table before it


def read_xref_table(file: ObjectFile, start: int) -> tuple[XRefEntries, int] | None:
    """Return the entries and the trailer dictionary's offset; None for a malformed table."""
    if not (keyword := _XREF_KEYWORD.match(file.read(start, 64))):
        return None
    offsets: XRefEntries = {}
    offset = start + keyword.end()
    while section := _SUBSECTION_HEADER.match(file.read(offset, 64)):
        offset += section.end()
        if not section[1]:
            return offsets, offset
        first, count = int(section[1]), int(section[2])
        entries = _ENTRY.findall(file.read(offset, count * _ENTRY_SIZE))
        if len(entries) != count:
            break
        for object_id, (object_offset, generation, entry_type) in enumerate(entries, first):
            if entry_type == b"n":
                offsets[object_id] = None, int(object_offset), int(generation)
        offset += count * _ENTRY_SIZE
    return None


def reverse_up_predictor(data: bytes, columns: int) -> bytes | None:
    """Reverse the PNG predictor by columns. Return None unless every row has the Up filter."""
    if not 0 < columns < len(data):
        return None
    rows, rest = divmod(len(data), columns + 1)
    if rest or data[:: columns + 1].count(_PNG_UP_FILTER) != rows:
        return None
    decoded = bytearray(rows * columns)
    for column in range(columns):
        sums = accumulate(data[column + 1 :: columns + 1])
        decoded[column::columns] = [total & 255 for total in sums]
    return bytes(decoded)


class XRefChainReader:
    def __init__(self, document: PDFDocument, loader: ObjectLoader) -> None:
        self._loader, self._file = loader, loader.file
        self._original_read_xref = document.read_xref_from
        self._visited_offsets: set[int] = set()
        self._last_section_end = 0  # the end offset of the last section in the file

    def read(self, parser: PDFParser, start: int, xrefs: list[PDFBaseXRef]) -> None:
        """Replace `read_xref_from`. Raise `XRefError` where pdfminer would keep a partial chain."""
        is_first = not self._visited_offsets
        pending = [start]
        while pending:
            start = pending.pop()
            if start in self._visited_offsets:
                continue
            self._visited_offsets.add(start)
            try:
                if xref := self._read_table(start) or self._read_stream(start):
                    xrefs.append(xref)
                    trailer = xref.get_trailer()
                    pending += (int_value(trailer[k]) for k in ("Prev", "XRefStm") if k in trailer)
                    pending = [offset for offset in pending if offset]  # `/Prev 0` means none
                else:
                    self._last_section_end = max(self._last_section_end, start)
                    self._original_read_xref(parser, start, xrefs)
            except Exception as error:  # pdfminer raises any exception type
                raise XRefError("no usable cross-reference table") from error
        if is_first and self._has_unlisted_update(xrefs):
            raise XRefError("its last update has no usable cross-reference table")

    def _read_table(self, start: int) -> PDFXRef | None:
        if not (table := read_xref_table(self._file, start)):
            return None
        xref = PDFXRef()
        xref.offsets, trailer = table
        xref.trailer.update(self._file.parse_object(trailer).values[0])
        self._last_section_end = max(self._last_section_end, trailer)
        return xref

    def _read_stream(self, start: int) -> PDFXRefStream | None:
        if not (header := self._file.read_header(start)):
            return None
        (entries,), keyword, offset = self._file.parse_object(header[1])
        if keyword != "stream" or entries.get("Type") is not LITERAL_XREF:
            raise ValueError("not a cross-reference stream")
        stream = self._loader.read_stream(entries, offset)
        self._last_section_end = max(self._last_section_end, offset + len(stream.rawdata or b""))
        xref = PDFXRefStream()
        index = entries.get("Index", (0, entries["Size"]))
        xref.ranges = list(zip(index[::2], index[1::2], strict=True))
        xref.fl1, xref.fl2, xref.fl3 = entries["W"]
        xref.entlen, xref.trailer = sum(entries["W"]), entries
        xref.data = _decode_up_predicted_stream(stream) or stream.get_data()
        if not xref.data and any(index[1::2]):
            raise ValueError("the stream cannot be decoded")
        return xref

    def _has_unlisted_update(self, xrefs: list[PDFBaseXRef]) -> bool:
        """Return True if an update lacks its `startxref`, so an older revision was read."""
        if not (
            match := _HEADER.search(self._file.read(self._last_section_end, _UPDATE_SEARCH_BYTES))
        ):
            return False
        for xref in xrefs:
            with suppress(KeyError):
                stream_id, offset, _ = xref.get_pos(int(match[1]))
                return stream_id is not None or offset < self._last_section_end
        return True


def _decode_up_predicted_stream(stream: PDFStream) -> bytes | None:
    """Decode Flate with the Up predictor, which is common, and slow in pdfminer; else None."""
    match stream.get_filters():
        case [(name, {"Predictor": int(predictor), "Columns": int(columns), **others})]:
            if name in LITERALS_FLATE_DECODE and predictor >= MIN_PNG_PREDICTOR and not others:
                with suppress(zlib.error):
                    return reverse_up_predictor(zlib.decompress(stream.rawdata or b""), columns)
    return None
