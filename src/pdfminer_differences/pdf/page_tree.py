"""Repairs page tree nodes before pdfminer traverses them, and finds page numbers."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfpage import LITERAL_PAGE, LITERAL_PAGES, PDFPage
from pdfminer.pdftypes import PDFObjRef

from pdfminer_differences.diagnostics import FontDiagnostics, log_skipped
from pdfminer_differences.foreign_objects import ensure_state, replace_methods
from pdfminer_differences.pdf.damage import MISSING_PAGES, RepairLog
from pdfminer_differences.pdf.objects import ObjectResolver

_US_LETTER = 0, 0, 612, 792  # pdfminer's default /MediaBox


class PageTree:
    def __init__(self, document: PDFDocument, repair_log: RepairLog) -> None:
        self._document, self._repairs = document, repair_log
        self._resolve = ObjectResolver(
            FontDiagnostics(quiet=True)
        ).resolve  # pdfminer's never leaves a cycle
        self.node_ids: set[int] = set()  # as far as the tree has been read
        self.content_ids: set[int] = set()  # the content streams of its pages
        self.repaired_ids: set[int] = set()
        self._entry_ids: set[int] = set()  # the indirect entries of its nodes and of the catalog
        # pdfminer needs an object number for each node, so a direct one gets a negative number.
        self.direct_nodes: dict[int, dict[str, Any]] = {}
        self._direct_ids: dict[tuple[int, int], int] = {}  # by containing object and index
        self._pending_ids: set[int] = set()
        self._is_reading_labels = False

    def register_root(self) -> bool:
        """Return False if the catalog has no page tree."""
        catalog = self._document.catalog
        root = catalog.get("Pages")
        if not isinstance(self._resolve(root), dict):
            return False
        if isinstance(root, dict):
            catalog["Pages"] = root = self._make_indirect(root, (0, 0))
        self.node_ids.update(_get_object_ids(root))
        self._entry_ids.update(_get_object_ids(list(catalog.values())))
        self._repair_boxes(catalog)  # pdfminer lets pages inherit from the catalog
        return True

    def is_traversed(self, objid: int) -> bool:
        """Return True if pdfminer may resolve `objid` on its way from the trailer to the pages."""
        if self._is_reading_labels or not self._document.catalog:
            return True
        return objid in self.node_ids or objid in self._entry_ids

    def read_labels(self, get_labels: Callable[[], Iterator[str]]) -> Iterator[str | None]:
        """Wrap `get_page_labels`, so that an invalid /PageLabels costs only the labels."""
        with replace_methods(self, _is_reading_labels=True):
            labels = get_labels()  # outside the generator, since it raises PDFNoPageLabels
        return (self._read_next_label(labels) for _ in count())

    def _read_next_label(self, labels: Iterator[str]) -> str | None:
        try:
            with replace_methods(self, _is_reading_labels=True):
                return next(labels, None)
        except Exception as error:  # pdfminer raises any exception type
            log_skipped("the page labels", error)
            return None

    def repair_object(self, objid: int, value: object) -> None:
        """Repair `value` in place if it is a node.

        A page outside the tree counts, since pdfminer falls back to those if the tree has none.
        """
        if objid in self.repaired_ids or objid in self._pending_ids:
            return
        if not isinstance(value, dict):
            if objid in self.node_ids and isinstance(value, PDFObjRef):
                self.node_ids.add(value.objid)
            elif objid in self.node_ids:
                self._repairs.add(MISSING_PAGES)
        elif objid in self.node_ids or value.get("Type") is LITERAL_PAGE:
            self._pending_ids.add(objid)  # an entry may refer to its own node
            try:
                self._repair_node(objid, value)
            finally:
                self._pending_ids.discard(objid)
            if self._document.caching:  # otherwise each load gives a new dictionary
                self.repaired_ids.add(objid)

    def _repair_node(self, objid: int, node: dict[str, Any]) -> None:
        if node.get("Type", node.get("type")) not in (LITERAL_PAGE, LITERAL_PAGES):
            # pdfminer skips a node without its /Type, which the other entries imply.
            if not node.keys() & {"Kids", "Contents", "MediaBox", "Parent"}:
                return
            self._repairs.add("a page has no /Type")
            node["Type"] = LITERAL_PAGES if "Kids" in node else LITERAL_PAGE
        self._entry_ids.update(_get_object_ids(list(node.values())))
        self._repair_boxes(node)
        if "Kids" in node and node.get("Type", node.get("type")) is LITERAL_PAGES:
            node["Kids"] = self._repair_kids(objid, node["Kids"])
            self.node_ids.update(_get_object_ids(node["Kids"]))
        else:
            self.content_ids.update(_get_object_ids(node.get("Contents")))

    def _repair_kids(self, parent_id: int, entry: object) -> list[PDFObjRef]:
        """Return /Kids as the array of references that ISO 32000-1, 7.7.3.2 requires."""
        kids = self._resolve(entry)
        if not isinstance(kids, list):
            kids = [entry]
        container_id = entry.objid if isinstance(entry, PDFObjRef) else parent_id
        references = []
        for index, kid in enumerate(kids):
            if isinstance(kid, PDFObjRef):
                references.append(kid)
            elif isinstance(kid, dict):
                references.append(self._make_indirect(kid, (container_id, index)))
            elif type(kid) is int and kid > 0:  # pdfminer reads it as an object number
                references.append(PDFObjRef(self._document, kid))
            else:
                self._repairs.add(MISSING_PAGES)
        return references

    def _make_indirect(self, node: dict[str, Any], location: tuple[int, int]) -> PDFObjRef:
        self._repairs.add("a node of the page tree is not an indirect object")
        objid = self._direct_ids.setdefault(location, -1 - len(self._direct_ids))
        self.direct_nodes[objid] = node
        self.repaired_ids.discard(objid)
        return PDFObjRef(self._document, objid)

    def _repair_boxes(self, node: dict[str, Any]) -> None:
        for key in ("MediaBox", "CropBox"):
            if node.get(key) is not None and not self._is_readable_box(node[key]):
                self._repairs.add("a page's size is missing")
                node[key] = list(_US_LETTER) if key == "MediaBox" else None

    def _is_readable_box(self, entry: object) -> bool:
        """Return False if pdfminer would raise TypeError. It handles a ValueError itself."""
        bbox = self._resolve(entry)
        return isinstance(bbox, list) and all(
            isinstance(self._resolve(item), (int, float, bytes)) for item in bbox
        )


def _get_object_ids(entry: object) -> list[int]:
    """Return the object number of a reference, or those of the references in an array."""
    values = entry if isinstance(entry, list) else [entry]
    return [value.objid for value in values if isinstance(value, PDFObjRef)]


class _PageNumbers(dict[object, int]):
    """The page numbers of one document, by page object id."""


def find_page_number(page: PDFPage) -> int | None:
    """Return the 1-based number of `page`, or None if it is not in the page tree.

    The first call for a document traverses its page tree.
    """
    numbers = ensure_state(page.doc, _PageNumbers, lambda: _read_page_numbers(page.doc))
    return numbers.get(page.pageid)


def _read_page_numbers(document: PDFDocument) -> _PageNumbers:
    numbers = _PageNumbers()
    try:
        for number, page in enumerate(PDFPage.create_pages(document), 1):
            numbers[page.pageid] = number
    except Exception as error:  # a damaged later page must not fail the current one
        log_skipped("the rest of the page tree", error)
    return numbers
