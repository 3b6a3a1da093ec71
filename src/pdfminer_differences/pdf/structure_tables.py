"""Reads the table elements of the structure tree (ISO 32000-1, 14.8.4.3.4 and 14.8.5.7)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pdfminer_differences.pdf.objects import ObjectResolver, PdfDictionary

_MAX_CELL_DEPTH = 8  # elements from a cell down to its marked content
_MAX_SPAN = 1000
_ROW_GROUP_TYPES = ("THead", "TBody", "TFoot")


class TaggedCell(NamedTuple):
    """A TH or TD element, with the /MCIDs of its content on one page."""

    mcids: list[int]
    row_span: int
    column_span: int
    is_header: bool


TaggedTable = list[list[TaggedCell]]  # the rows that have content on one page


class TaggedTableReader:
    """Traverses upwards from one page's elements, so the cost is independent of other pages."""

    def __init__(
        self,
        objects: ObjectResolver,
        root: PdfDictionary,
        resolve_type: Callable[[PdfDictionary], str],
    ) -> None:
        self._objects, self._resolve_type = objects, resolve_type
        self._classes = objects.get_dictionary(root.get("ClassMap"))
        self._cells: dict[int | None, object] = {}  # of each visited element, by object number

    def read_tables(self, elements: list[object]) -> list[TaggedTable]:
        """Return the tables of a page, given the parent element of each of its /MCIDs.

        The rows of a table are in no particular order.
        """
        mcids_by_cell: dict[int | None, list[int]] = {}
        rows: dict[int | None, object] = {}
        for mcid, element in enumerate(elements):
            if cell := self._find_cell(element, _MAX_CELL_DEPTH):
                mcids_by_cell.setdefault(_get_object_number(cell), []).append(mcid)
                row = self._get_parent(cell)
                rows[_get_object_number(row)] = row
        tables: dict[int | None, TaggedTable] = {}
        for row in rows.values():
            parent = self._get_parent(row)
            parent_type = self._get_type(parent)
            table = self._get_parent(parent) if parent_type in _ROW_GROUP_TYPES else parent
            if self._get_type(row) == "TR" and self._get_type(table) == "Table":
                cells = self._iter_cells(row, mcids_by_cell, parent_type == "THead")
                tables.setdefault(_get_object_number(table), []).append(list(cells))
        return list(tables.values())

    def _find_cell(self, element: object, max_depth: int) -> object:
        """Return the nearest TH or TD among `element` and its ancestors, or None."""
        number = _get_object_number(element)
        if number is None or not max_depth:
            return None
        if number not in self._cells:
            self._cells[number] = (
                element
                if self._get_type(element) in ("TH", "TD")
                else self._find_cell(self._get_parent(element), max_depth - 1)
            )
        return self._cells[number]

    def _iter_cells(
        self, row: object, mcids_by_cell: dict[int | None, list[int]], is_header_row: bool
    ) -> Iterator[TaggedCell]:
        for cell in self._list_values(self._objects.get_dictionary(row).get("K")):
            if (cell_type := self._get_type(cell)) in ("TH", "TD"):
                yield TaggedCell(
                    mcids_by_cell.get(_get_object_number(cell), []),
                    self._read_span(cell, "RowSpan"),
                    self._read_span(cell, "ColSpan"),
                    is_header_row or cell_type == "TH",
                )

    def _read_span(self, cell: object, key: str) -> int:
        """Return the attribute `key` of `cell`. /A takes precedence over /C (14.7.5.2)."""
        objects = self._objects
        entries = objects.get_dictionary(cell)
        attributes = self._list_values(entries.get("A")) + [
            attribute
            for name in self._list_values(entries.get("C"))
            for attribute in self._list_values(self._classes.get(objects.get_name(name)))
        ]
        spans = (objects.resolve(objects.get_dictionary(own).get(key)) for own in attributes)
        return next((span for span in spans if isinstance(span, int) and 0 < span <= _MAX_SPAN), 1)

    def _list_values(self, value: object) -> list[object]:
        """Return the items of an entry that is an array, a single object or absent."""
        resolved = self._objects.resolve(value)
        return resolved if isinstance(resolved, list) else [value] * (resolved is not None)

    def _get_parent(self, element: object) -> object:
        return self._objects.get_dictionary(element).get("P")

    def _get_type(self, element: object) -> str:
        return self._resolve_type(self._objects.get_dictionary(element))


def _get_object_number(reference: object) -> int | None:
    return getattr(reference, "objid", None)
