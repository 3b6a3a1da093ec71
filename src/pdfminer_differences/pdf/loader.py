"""Loads a document's objects with our lexer, falling back to pdfminer's parser."""

from collections.abc import Set
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, BinaryIO

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfexceptions import PDFObjectNotFound
from pdfminer.pdfparser import PDFSyntaxError
from pdfminer.pdftypes import PDFObjRef, PDFStream, int_value

from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.locks import LOCK
from pdfminer_differences.pdf.damage import MISSING_PAGES, RepairLog, XRefError
from pdfminer_differences.pdf.indirect_objects import ObjectFile, ObjectStream
from pdfminer_differences.pdf.objects import MAX_REFERENCE_DEPTH, ObjectResolver
from pdfminer_differences.pdf.page_tree import PageTree
from pdfminer_differences.pdf.streams import decode_late_lzw

if TYPE_CHECKING:
    from pdfminer_differences.pdf.xref_recovery import XRefRepairer

_KEYWORDS_AFTER_OBJECT = ("obj", "xref", "trailer", "startxref", "")


class ObjectLoader:
    """Overrides the object loading methods of one `PDFDocument` instance."""

    def __init__(self, document: PDFDocument, file: BinaryIO, repair_log: RepairLog) -> None:
        self.document, self.repairs = document, repair_log
        self.file = ObjectFile(file, partial(PDFObjRef, document))
        self._object_streams: dict[int | None, ObjectStream] = {}
        self._resolve = ObjectResolver(
            FontDiagnostics(quiet=True)
        ).resolve  # pdfminer's loops on a cycle
        # The streams whose /Length is being looked up.
        self._pending_length_offsets: set[int] = set()
        self.page_tree = PageTree(document, repair_log)
        self._original_getobj, self._original_parse = document.getobj, document._getobj_parse
        self._original_unpack = document._getobj_objstm
        overrides = {
            "getobj": self.get_object,
            "_getobj_parse": self.parse_object,
            "_getobj_objstm": self.unpack_object,
            "get_page_labels": partial(self.page_tree.read_labels, document.get_page_labels),
        }
        for name, method in overrides.items():
            setattr(document, name, method)

    @cached_property
    def repairer(self) -> XRefRepairer:
        with LOCK:  # a sound file never needs it
            from pdfminer_differences.pdf.xref_recovery import XRefRepairer

        return XRefRepairer(self.document, self.file, self.repairs, self._clear_caches)

    def _clear_caches(self) -> None:
        self._object_streams.clear()
        self.page_tree.repaired_ids.clear()

    def retain_objects(self, objids: Set[int]) -> None:
        """Discard the state of all objects but `objids`, after they left the document's cache."""
        for objid in self._object_streams.keys() - objids:
            del self._object_streams[objid]
        self.page_tree.repaired_ids.intersection_update(objids)

    def get_object(self, objid: int) -> object:
        tree = self.page_tree
        try:
            value = (
                tree.direct_nodes[objid]
                if objid in tree.direct_nodes
                else self._original_getobj(objid)
            )
        except XRefError as damage:
            if not self.repairer.rebuild_xref(str(damage)):
                raise PDFObjectNotFound(objid) from None
            return self.get_object(objid)
        except PDFObjectNotFound:
            # A dangling reference is a valid null (7.3.10), but not for a page or its content.
            is_needed = objid in tree.node_ids or objid in tree.content_ids
            if is_needed and self.repairer.rebuild_xref(
                "an object is not in the cross-reference table"
            ):
                return self.get_object(objid)
            if objid in tree.node_ids:
                self.repairs.add(MISSING_PAGES)
            raise
        if isinstance(value, PDFObjRef) and tree.is_traversed(objid) and self._is_cyclic(value):
            self.repairs.add("circular reference")
            value = None  # pdfminer would follow it for ever
        tree.repair_object(objid, value)
        return value

    def _is_cyclic(self, reference: PDFObjRef) -> bool:
        """Return True if `reference` starts a chain of references that returns to one of them."""
        visited: set[int] = set()
        value: object = reference
        with suppress(XRefError, PDFObjectNotFound):
            while isinstance(value, PDFObjRef) and len(visited) <= MAX_REFERENCE_DEPTH:
                if value.objid in visited:
                    return True
                visited.add(value.objid)
                value = self._original_getobj(value.objid)
        return False

    def parse_object(self, pos: int, objid: int) -> object:
        header = self.file.read_header(pos)
        if not header or header[0] != objid:
            if not pos and not self.repairer.has_object(
                objid
            ):  # some writers mark a free object so
                raise PDFSyntaxError(f"object {objid} is free")
            raise XRefError("wrong offsets in the cross-reference table")
        values, keyword, end = self.file.parse_object(header[1])
        if keyword == "stream" and values and isinstance(values[-1], dict):
            return self.read_stream(values[-1], end)
        if keyword.startswith("endobj"):  # the next object's number may touch it
            return values[0] if values else None
        if keyword in _KEYWORDS_AFTER_OBJECT and values:
            self.repairs.add("an object has no endobj")
            return values[0]
        return self._original_parse(pos, objid)

    def read_stream(self, entries: dict[str, Any], start: int) -> PDFStream:
        length = entries.get("Length")
        if isinstance(length, PDFObjRef) and start not in self._pending_length_offsets:
            self._pending_length_offsets.add(start)
            length = self._resolve(length)
            self._pending_length_offsets.discard(start)
        if isinstance(length, int) and length >= 0 and self.file.is_stream_end(start + length):
            return PDFStream(entries, self.file.read(start, length), self.document.decipher)
        return self.repairer.recover_stream(entries, start)

    def unpack_object(self, stream: PDFStream, index: int, objid: int) -> object:
        cache = self._object_streams
        if stream.objid not in cache:
            if not self.document.caching:
                cache.clear()  # the last one is kept, since its objects are read together
            count, first = int_value(stream.get("N", 0)), int_value(stream.get("First", 0))
            decode_late_lzw(stream)
            data = stream.get_data()
            try:
                cache[stream.objid] = ObjectStream(data, count, first)
            except ValueError, OverflowError:
                return self._original_unpack(stream, index, objid)
        values = cache[stream.objid].parse_values(objid, self.file.create_reference)
        if len(values) == 1:
            return values[0]
        if cache[stream.objid].spans and objid not in cache[stream.objid].spans:
            raise XRefError("wrong offsets in the cross-reference table")
        return self._original_unpack(stream, index, objid)
