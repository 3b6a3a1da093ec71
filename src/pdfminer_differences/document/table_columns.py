"""Matches the columns of two parts of a table by their positions."""

from bisect import bisect_right
from dataclasses import replace
from math import inf

from pdfminer_differences.document.table import Table, TableCell
from pdfminer_differences.geometry import rotate_bbox

Extent = tuple[float, float]  # left and right, in the frame in which the text is horizontal
ColumnExtents = dict[int, Extent]  # by column index; a column without text has none


def measure_columns(table: Table, rotation: float) -> ColumnExtents:
    """Return the extent of the text of each column, without the cells that span columns."""
    extents: ColumnExtents = {}
    for cell in table.cells:
        if cell.bbox and cell.column_span == 1:
            x0, _, x1, _ = rotate_bbox(cell.bbox, -rotation)
            left, right = extents.get(cell.column, (inf, -inf))
            extents[cell.column] = min(left, x0), max(right, x1)
    return extents


def match_columns(extents: ColumnExtents, reference: ColumnExtents) -> dict[int, int] | None:
    """Map each column of `extents` to the only one of `reference` that it overlaps.

    Return None if a column overlaps none or several, or if two overlap the same one.
    """
    columns = sorted(reference, key=reference.__getitem__)
    rights = [reference[column][1] for column in columns]
    mapping = {}
    for column, (left, right) in extents.items():
        start = bisect_right(rights, left)
        matches = [other for other in columns[start : start + 2] if reference[other][0] < right]
        if len(matches) != 1:
            return None
        mapping[column] = matches[0]
    return mapping if len(set(mapping.values())) == len(mapping) else None


def is_aligned(first: Extent, second: Extent, tolerance: float) -> bool:
    """Return True if the extents have the same left edge, right edge or center."""
    left_offset, right_offset = first[0] - second[0], first[1] - second[1]
    return min(map(abs, (left_offset, right_offset, (left_offset + right_offset) / 2))) <= tolerance


def move_columns(table: Table, mapping: dict[int, int], column_count: int) -> Table | None:
    """Return `table` with `column_count` columns, each of its own at the index in `mapping`.

    Return None if a cell with text starts or ends in a column that `mapping` lacks.
    """
    cells = []
    for cell in table.cells:
        first, last = mapping.get(cell.column), mapping.get(cell.column + cell.column_span - 1)
        if first is not None and last is not None and first <= last:
            cells.append(replace(cell, column=first, column_span=last - first + 1))
        elif cell.text:
            return None
    return complete_grid(cells, column_count) if cells else None


def complete_grid(cells: list[TableCell], column_count: int = 0) -> Table:
    """Return `cells`, all on one page, as a table with an empty cell at each uncovered position."""
    table = Table(tuple(cells))
    covered = {
        (row, column)
        for cell in cells
        for row in range(cell.row, cell.row + cell.row_span)
        for column in range(cell.column, cell.column + cell.column_span)
    }
    columns, header_row_count = range(max(column_count, table.column_count)), table.header_row_count
    empty_cells = [
        TableCell("", row, column, cells[0].page, is_header=row < header_row_count)
        for row in range(table.row_count)
        for column in columns
        if (row, column) not in covered
    ]
    return Table(tuple(sorted(cells + empty_cells, key=lambda cell: (cell.row, cell.column))))
