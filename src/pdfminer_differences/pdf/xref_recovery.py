"""Rebuilds the cross-reference table of a damaged file by scanning its bytes."""

import re
from collections.abc import Callable, Iterator, KeysView
from functools import cached_property
from typing import Any, NamedTuple

from pdfminer.pdfdocument import LITERAL_CATALOG, PDFDocument, PDFXRef
from pdfminer.pdfpage import LITERAL_PAGES
from pdfminer.pdfparser import PDFSyntaxError
from pdfminer.pdftypes import PDFStream
from pdfminer.psexceptions import PSException
from pdfminer.psparser import LIT

from pdfminer_differences.diagnostics import FontDiagnostics, describe_error, log_skipped
from pdfminer_differences.foreign_objects import replace_methods, set_state
from pdfminer_differences.pdf.bounded_resolver import MAX_OBJECT_STREAM_BYTES
from pdfminer_differences.pdf.damage import NO_PAGE_TREE, RepairLog, StreamStatus
from pdfminer_differences.pdf.indirect_objects import (
    OBJECT_HEADER,
    STREAM_END,
    ObjectFile,
    ObjectStream,
    ReferenceFactory,
    XRefEntries,
    parse_first_object,
)
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.streams import read_stream

_STRUCTURE_TOKEN = re.compile(rb"(?<!\d)%s|(trailer)(?=\s*<<)|(>>\s*stream)" % OBJECT_HEADER)
_INTEGER_OBJECT = re.compile(rb"(?<!\d)%s\s*(\d{1,12})\s" % OBJECT_HEADER)
_END_KEYWORD = re.compile(rb"end(?:stream|obj)")
_CHUNK_BYTES = 1 << 16

_TRAILER_KEYS = ("Root", "Info", "Encrypt", "ID")
_SECURITY_HANDLER = re.compile(rb"/Filter\s*/Standard\b")
_AES_BLOCK_BYTES = 16


class ObjectLocation(NamedTuple):
    object_id: int
    generation: int
    offset: int
    is_object_stream: bool = False


class ObjectScan:
    """The objects and trailers in a file's bytes. Later ones are newer (7.5.6)."""

    def __init__(self, data: bytes, create_reference: ReferenceFactory) -> None:
        self._data, self._create_reference = data, create_reference
        self.objects: list[ObjectLocation] = []  # the oldest first
        self.trailers: list[dict[str, Any]] = []
        token = _STRUCTURE_TOKEN.search(data)
        while token:
            next_token = _STRUCTURE_TOKEN.search(data, token.end())
            if token[3]:
                self._add_trailer(token.end(), next_token.start() if next_token else len(data))
            elif token[1] and next_token and next_token[4]:
                next_token = _STRUCTURE_TOKEN.search(data, self._add_stream(token, next_token))
            elif token[1] and (next_token or self._is_complete(token)):
                self.objects.append(ObjectLocation(int(token[1]), int(token[2]), token.start()))
            token = next_token

    def _is_complete(self, last: re.Match[bytes]) -> bool:
        """Return False for a truncated object, which must not replace its older revision."""
        rest = self._data[last.end() :]
        return b"endobj" in rest or rest.rstrip().endswith(b">>")

    def _add_trailer(self, start: int, end: int) -> None:
        values = parse_first_object(self._data[start:end], self._create_reference).values
        if values and isinstance(values[0], dict):
            self.trailers.append(values[0])

    def _add_stream(self, header: re.Match[bytes], keyword: re.Match[bytes]) -> int:
        """Record a stream, and return its end offset: its data may be an attached PDF's objects."""
        parsed = parse_first_object(
            self._data[header.end() : keyword.end() + 8], self._create_reference
        )
        entries = next((value for value in parsed.values if isinstance(value, dict)), {})
        holds_objects = entries.get("Type") is LIT("ObjStm")
        self.objects.append(
            ObjectLocation(int(header[1]), int(header[2]), header.start(), holds_objects)
        )
        if entries.get("Type") is LIT("XRef"):
            self.trailers.append(entries)
        start, length = max(header.end() + parsed.end, keyword.end()), entries.get("Length")
        if object_id := getattr(length, "objid", None):
            length = self._integer_objects.get(object_id)
        if isinstance(length, int) and 0 <= length < len(self._data):  # noqa: SIM102
            if end := STREAM_END.match(self._data, start + length):
                return end.end()
        end = _END_KEYWORD.search(self._data, start)
        return end.end() if end else len(self._data)

    @cached_property
    def _integer_objects(self) -> dict[int, int]:
        """Integer objects by number. An indirect /Length usually follows its stream."""
        return {int(match[1]): int(match[3]) for match in _INTEGER_OBJECT.finditer(self._data)}


def find_stream_end(file: ObjectFile, start: int) -> int | None:
    """Return the offset of the keyword that ends a stream, or None at the end of the file."""
    for offset in range(start, file.size, _CHUNK_BYTES):
        if match := _END_KEYWORD.search(file.read(offset, _CHUNK_BYTES + len("endstream"))):
            return offset + match.start()
    return None


class RebuiltXRef(PDFXRef):
    """The newest revision of each object that a scan has found."""

    def __init__(self, document: PDFDocument, file: ObjectFile) -> None:
        super().__init__()
        data = file.read(0, file.size)
        scan = ObjectScan(data, file.create_reference)
        self._document, self._locations, self._is_unpacked = document, scan.objects, False
        self.offsets = {
            location.object_id: (None, location.offset, location.generation)
            for location in self._locations
        }
        for trailer in scan.trailers:
            self.trailer.update({key: trailer[key] for key in _TRAILER_KEYS if key in trailer})
        # An encrypted file without a trailer must still be decrypted, or its text is garbage.
        if not scan.trailers and (handler := _SECURITY_HANDLER.search(data)):
            for location in self._locations:
                if location.offset < handler.start():
                    self.trailer["Encrypt"] = file.create_reference(location.object_id)
        self.trailer.setdefault("Root", {})  # located once the objects can be read

    def get_objids(self) -> KeysView[int]:
        self._index_object_streams()
        return super().get_objids()

    def get_pos(self, objid: int) -> tuple[int | None, int, int]:
        self._index_object_streams()
        return super().get_pos(objid)

    def _index_object_streams(self) -> None:
        """Index object streams once they can be decrypted. /Encrypt is never in one (7.5.7)."""
        if self._is_unpacked or ("Encrypt" in self.trailer and not self._document.decipher):
            return
        self._is_unpacked = True
        entries: XRefEntries = {}
        for location in self._locations:
            entries[location.object_id] = None, location.offset, location.generation
            if location.is_object_stream:
                for index, object_id in enumerate(self._list_contained_ids(location)):
                    if object_id != location.object_id:
                        entries[object_id] = location.object_id, index, 0
        self.offsets = entries

    def _list_contained_ids(self, location: ObjectLocation) -> list[int]:
        if self.offsets[location.object_id][1] != location.offset:  # its number has been used again
            return []
        objects = ObjectResolver(FontDiagnostics(quiet=True))
        try:
            stream: Any = self._document._getobj_parse(location.offset, location.object_id)
            stream.set_objid(location.object_id, location.generation)
            data = read_stream(objects, stream, MAX_OBJECT_STREAM_BYTES)
            count, first = (int(objects.get_number(stream.get(key))) for key in ("N", "First"))
            spans = ObjectStream(data, count, first).spans
        except Exception as error:  # the filters and ciphers raise any exception type
            log_skipped("an object stream", error)
            return []
        return [object_id for object_id, (start, _) in spans.items() if start < len(data)]


class XRefRepairer:
    def __init__(
        self,
        document: PDFDocument,
        file: ObjectFile,
        repair_log: RepairLog,
        clear_caches: Callable[[], None],
    ) -> None:
        """`clear_caches` discards the objects that were loaded through the old tables."""
        self._document = document
        self._file = file
        self._repairs = repair_log
        self._clear_caches = clear_caches
        self._is_rebuilt = False
        self._objects = ObjectResolver(FontDiagnostics(quiet=True))

    @cached_property
    def _rebuilt_xref(self) -> RebuiltXRef:
        return RebuiltXRef(self._document, self._file)

    def has_object(self, objid: int) -> bool:
        return objid in self._rebuilt_xref.offsets

    def rebuild_xref(self, cause: str) -> bool:
        """Replace the document's tables by a scan. Return False if that was already done."""
        if self._is_rebuilt:
            return False
        self._is_rebuilt = True
        self._document.xrefs = [self._rebuilt_xref]
        self._document._cached_objs.clear()
        self._clear_caches()
        if self._rebuilt_xref.offsets:  # otherwise it is no PDF, and nothing was repaired
            self._repairs.add(f"{cause}, so the file was scanned")
        return True

    def reinitialize_document(self, initialize: Callable[[], None], cause: str) -> None:
        """Run pdfminer's constructor again, with the rebuilt table as the only one."""
        self._document.decipher = None
        self.rebuild_xref(cause)
        table = self._rebuilt_xref
        if not table.offsets:
            raise PDFSyntaxError("No /Root object! - Is this really a PDF?")
        with replace_methods(
            self._document,
            find_xref=lambda parser: 0,
            read_xref_from=lambda parser, start, xrefs: xrefs.append(table),
        ):
            try:
                initialize()
            except PSException:
                raise
            except Exception as error:  # such as KeyError, for an incomplete /Encrypt dictionary
                cause = f"{type(error).__name__}: {describe_error(error)}"
                raise PDFSyntaxError(f"the trailer or its /Encrypt is invalid ({cause})") from error

    def find_catalog(self) -> None:
        """Select the newest catalog that has pages, or else the largest page tree.

        With neither, pdfminer uses every object whose /Type is /Page.
        """
        self.rebuild_xref("no page is reachable from the catalog")
        document, objects = self._document, self._objects
        catalogs, trees = [], []
        for reference, entries in self._iter_dictionaries():
            if entries.get("Type") is LITERAL_CATALOG:
                catalogs.append(entries)
            elif entries.get("Type") is LITERAL_PAGES and "Parent" not in entries:
                trees.append((objects.get_number(entries.get("Count")), reference))
        with_pages = [
            location for location in catalogs if objects.get_dictionary(location.get("Pages"))
        ]
        document.catalog = dict((with_pages or catalogs or [{}])[-1])
        if not with_pages:
            document.catalog.pop("Pages", None)
            if trees:
                document.catalog["Pages"] = max(trees, key=lambda tree: tree[0])[1]
            else:
                self._repairs.add(NO_PAGE_TREE)

    def _iter_dictionaries(self) -> Iterator[tuple[object, dict[str, Any]]]:
        for object_id in list(self._document.xrefs[0].get_objids()):
            reference = self._file.create_reference(object_id)
            if isinstance(value := self._objects.resolve(reference), dict):
                yield reference, value

    def recover_stream(self, entries: dict[str, Any], start: int) -> PDFStream:
        """Read a stream with a wrong /Length up to `endstream`, without the last EOL (7.3.8.1)."""
        end, decipher = find_stream_end(self._file, start), self._document.decipher
        data = self._file.read(start, (self._file.size if end is None else end) - start)
        if end is None:
            self._repairs.add("the file ends inside a stream")
            stream, length = PDFStream(entries, data, decipher), entries.get("Length")
            set_state(stream, StreamStatus(not isinstance(length, int) or len(data) < length))
            return stream
        self._repairs.add("a stream has a wrong /Length")
        data = data.removesuffix(b"\n")
        if not decipher or len(data) % _AES_BLOCK_BYTES:  # a whole block may end in this byte
            data = data.removesuffix(b"\r")
        return PDFStream(entries, data, decipher)
