"""Reads the structure tree (ISO 32000-1, 14.7) and the document outline (12.3.3)."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pdfminer.pdfpage import PDFPage

from pdfminer_differences.pdf.objects import ObjectResolver, PdfDictionary
from pdfminer_differences.pdf.structure_tables import TaggedTable, TaggedTableReader
from pdfminer_differences.pdf.text_strings import decode_text_string

_MAX_TREE_DEPTH = 64

MAX_BOOKMARKS = 5000
_MAX_TITLE_BYTES = 1000
_MAX_LOOKUP_DEPTH = 8  # ancestors of an element, and steps in the role map
_LEADING_CHILD_COUNT = 3  # a figure or an anchor may precede a section's heading
_BLOCK_TYPES = {"Title", "Caption", "Note", "FENote", "LI", *(f"H{n}" for n in range(1, 10))}


class StructureTree:
    """Traverses upwards from one page's elements, so the cost is independent of other pages."""

    def __init__(self, objects: ObjectResolver, page: PDFPage) -> None:
        self._objects, self._page = objects, page
        self._child_indices: dict[int, dict[object, int]] = {}  # of each element's children

    def compute_order(self) -> dict[int, int]:
        """Return the position of each /MCID in structure order."""
        paths = {}
        for mcid, element in enumerate(self.find_elements()):
            if path := self._compute_path(element, mcid):
                paths[mcid] = path
        return {mcid: n for n, mcid in enumerate(sorted(paths, key=paths.__getitem__))}

    def read_tables(self) -> list[TaggedTable]:
        """Return the tables that have content on the page."""
        if not (elements := self.find_elements()):
            return []
        objects = self._objects
        root = objects.get_dictionary(self._page.doc.catalog.get("StructTreeRoot"))
        resolve_type = partial(_resolve_type, objects, objects.get_dictionary(root.get("RoleMap")))
        return TaggedTableReader(objects, root, resolve_type).read_tables(elements)

    def find_elements(self) -> list[object]:
        """Return the parent element of each /MCID, from the parent tree (14.7.4.4)."""
        objects = self._objects
        key = objects.resolve(self._page.attrs.get("StructParents"))
        if not isinstance(key, int):
            return []
        root = objects.get_dictionary(self._page.doc.catalog.get("StructTreeRoot"))
        node = objects.get_dictionary(root.get("ParentTree"))
        for _ in range(_MAX_TREE_DEPTH):
            numbers = self._get_list(node.get("Nums"))
            if key in numbers[::2]:
                return self._get_list([*numbers, None][2 * numbers[::2].index(key) + 1])
            node = next(self._iter_kids_containing(node, key), {})
        return []

    def _iter_kids_containing(self, node: PdfDictionary, key: int) -> Iterator[PdfDictionary]:
        for kid in map(self._objects.get_dictionary, self._get_list(node.get("Kids"))):
            limits = self._objects.get_numbers(kid.get("Limits"))
            if limits[1:] and limits[0] <= key <= limits[1]:
                yield kid

    def _compute_path(self, element: object, mcid: int) -> list[int]:
        """Return the child index at each depth from the root; empty if a link is broken."""
        path: list[int] = []
        child: object = mcid
        while object_id := getattr(element, "objid", None):
            entries = self._objects.get_dictionary(element)
            if object_id not in self._child_indices:
                kids = enumerate(self._get_list(entries.get("K")) or [entries.get("K")])
                self._child_indices[object_id] = {_get_child_key(kid): index for index, kid in kids}
            if child not in self._child_indices[object_id] or len(path) > _MAX_TREE_DEPTH:
                return []
            path.append(self._child_indices[object_id][child])
            child, element = ("element", object_id), entries.get("P")
        return path[::-1]

    def _get_list(self, value: object) -> list[Any]:
        resolved = self._objects.resolve(value)
        return resolved if isinstance(resolved, list) else []


def _get_child_key(kid: object) -> object:
    mcid = kid.get("MCID") if isinstance(kid, dict) else kid
    return mcid if isinstance(mcid, int) else ("element", getattr(kid, "objid", None))


def iter_bookmarks(objects: ObjectResolver, catalog: PdfDictionary) -> Iterator[tuple[str, int]]:
    """Yield each outline title in order, with its depth from 1 (ISO 32000-1, 12.3.3)."""
    visited: set[int] = set()
    pending = [(objects.get_dictionary(catalog.get("Outlines")).get("First"), 1)]
    while pending and len(visited) < MAX_BOOKMARKS:
        reference, depth = pending.pop()
        if (object_id := getattr(reference, "objid", None)) and object_id not in visited:
            visited.add(object_id)
            item = objects.get_dictionary(reference)
            if isinstance(title := objects.resolve(item.get("Title")), bytes):
                yield decode_text_string(title[:_MAX_TITLE_BYTES]), depth
            pending += [(item.get("Next"), depth), (item.get("First"), depth + 1)]


def read_structure_types(
    objects: ObjectResolver, page: PDFPage, mcids: set[int | None]
) -> dict[int | None, str]:
    """Map each of `mcids` to the type of its nearest block-level element (14.8.4)."""
    elements = StructureTree(objects, page).find_elements() if mcids - {None} else []
    root = objects.get_dictionary(page.doc.catalog.get("StructTreeRoot")) if elements else {}
    roles = objects.get_dictionary(root.get("RoleMap"))
    return {
        n: _find_block_type(objects, roles, element)
        for n, element in enumerate(elements)
        if n in mcids
    }


def _find_block_type(objects: ObjectResolver, roles: PdfDictionary, element: object) -> str:
    for _ in range(_MAX_LOOKUP_DEPTH):
        entries = objects.get_dictionary(element)
        name = _resolve_type(objects, roles, entries)
        if name == "H":
            return f"H{_count_heading_depth(objects, roles, entries)}"
        if name in _BLOCK_TYPES:
            return name
        if name in ("Sect", "Document", "TD", ""):
            break
        element = entries.get("P")
    return ""


def _resolve_type(objects: ObjectResolver, roles: PdfDictionary, element: PdfDictionary) -> str:
    name = objects.get_name(element.get("S"))
    for _ in range(_MAX_LOOKUP_DEPTH):
        name = objects.get_name(roles[name]) if name in roles and name not in _BLOCK_TYPES else name
    return name


def _count_heading_depth(
    objects: ObjectResolver, roles: PdfDictionary, heading: PdfDictionary
) -> int:
    """Return the level of an H element: the number of ancestors that start with one (14.8.4.3)."""
    depth, ancestor = 0, heading
    for _ in range(_MAX_LOOKUP_DEPTH):
        ancestor = objects.get_dictionary(ancestor.get("P"))
        children = objects.resolve(ancestor.get("K"))
        leading = children[:_LEADING_CHILD_COUNT] if isinstance(children, list) else [children]
        depth += any(
            _resolve_type(objects, roles, objects.get_dictionary(c)) == "H" for c in leading
        )
    return max(depth, 1)
