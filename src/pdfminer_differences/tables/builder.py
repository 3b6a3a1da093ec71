"""Builds a table that has no vertical ruling lines from the fragments of one region."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfminer_differences.geometry import compute_bbox, compute_median
from pdfminer_differences.layout.fragments import TextFragment, group_into_strips
from pdfminer_differences.layout.model import LayoutParams, TableBlock, TableBlockCell
from pdfminer_differences.tables.columns import Columns, find_columns
from pdfminer_differences.tables.headers import build_header_cells, split_header
from pdfminer_differences.tables.rows import (
    MAX_CELLS_PER_FRAGMENT,
    Row,
    build_cell_lines,
    group_body_into_rows,
    group_by_column,
)
from pdfminer_differences.tables.ruling_lines import RulingLine

_MAX_UNRULED_CELLS_PER_FRAGMENT = 3.5  # a chart has more

_Span = tuple[int, int]  # a row span and a column span


def build_table(
    fragments: list[TextFragment],
    params: LayoutParams,
    page_rulings: Sequence[RulingLine] = (),
    row_rulings: Sequence[RulingLine] = (),
    *,
    body_rows: Sequence[list[TextFragment]] = (),
) -> TextFragment | None:
    """Return `fragments` as one table fragment, or None unless two rows have several cells.

    `page_rulings` are the page's horizontal ruling lines, sorted by y; they shape the header.
    `row_rulings` are those that delimit the table and may separate its rows.
    `body_rows` are the rows under the header, if the detector knows them.
    """
    rulings = _select_rulings(page_rulings, fragments)
    known_body = {fragment for row in body_rows for fragment in row}
    header, body = split_header(fragments, rulings, known_body)
    if body_rows:  # a ruling line may have moved the end of the header
        in_header = set(header)
        kept = ([f for f in row if f not in in_header] for row in body_rows)
        body_rows = group_into_strips(f for f in body if f not in known_body) + list(
            filter(None, kept)
        )
    columns = find_columns(header, body)
    header, body = columns.split_at_edges(header), columns.split_at_edges(body)
    header_cells = build_header_cells(header, columns, rulings)
    header_row_count = max((cell.row + cell.row_span for cell in header_cells), default=0)
    rows = [group_by_column(columns.split_at_edges(row), columns) for row in body_rows]
    rows = rows or group_body_into_rows(body, columns, row_rulings)
    multi_cell_row_count = sum(len(row) > 1 for row in rows)
    has_labels = len({cell.columns.start for cell in header_cells}) > 1
    max_cell_count = (len(header) + len(body)) * (
        MAX_CELLS_PER_FRAGMENT if row_rulings else _MAX_UNRULED_CELLS_PER_FRAGMENT
    )
    if multi_cell_row_count + has_labels < 2:
        return None
    if (header_row_count + len(rows)) * len(columns.edges) > max_cell_count:
        return None
    cells = [
        TableBlockCell(
            build_cell_lines(cell.fragments, params),
            cell.row,
            cell.columns.start,
            cell.row_span,
            len(cell.columns),
            is_header=True,
        )
        for cell in header_cells
    ]
    spans = dict(_iter_body_spans(rows, columns))
    cells += [
        TableBlockCell(
            build_cell_lines(cell, params),
            header_row_count + index,
            column,
            *(spans.get(index, (1, 1)) if column == min(row) else (1, 1)),
        )
        for index, row in enumerate(rows)
        for column, cell in row.items()
    ]
    block = TableBlock(_complete_grid(cells, header_row_count))
    content_index = compute_median(fragment.content_index for fragment in fragments)
    return TextFragment(*compute_bbox(fragments), block.lines, "table", content_index, block)


def _select_rulings(
    rulings: Sequence[RulingLine], fragments: list[TextFragment]
) -> list[RulingLine]:
    """Return those of the sorted `rulings` that are between `fragments`."""
    left, bottom, right, top = compute_bbox(fragments)
    start, stop = (bisect_left(rulings, (y,)) for y in (bottom, top))
    return [ruling for ruling in rulings[start:stop] if ruling.start < right and ruling.end > left]


def _iter_body_spans(rows: list[Row], columns: Columns) -> Iterator[tuple[int, _Span]]:
    """Yield the index of each row whose first cell spans, with its spans."""
    for index, row in enumerate(rows):
        # A section label that runs over the next column belongs to the whole row.
        if row.keys() == {0} and any(columns.find_overlapped(f).stop > 1 for f in row[0]):
            yield index, (1, len(columns))
    # If the first row has no label, the labels are not at the top of their groups.
    starts = [index for index, row in enumerate(rows) if 0 in row]
    for start, stop in pairwise([*starts, len(rows)] if starts[:1] == [0] else []):
        # A group has its own label in each row. A row of amounts without one is a total.
        if stop - start > 1 and all(
            1 in row and len(row) > 1 and not row[1][0].is_number for row in rows[start:stop]
        ):
            yield start, (stop - start, 1)


def _complete_grid(cells: list[TableBlockCell], header_row_count: int) -> list[TableBlockCell]:
    """Return `cells` in row order, with empty cells added, and without the empty columns."""
    starts = sorted({cell.column for cell in cells})
    if any(c.column + c.column_span > len(starts) for c in cells):
        cells = [
            cell._replace(
                column=(column := bisect_left(starts, cell.column)),
                column_span=bisect_left(starts, cell.column + cell.column_span) - column,
            )
            for cell in cells
        ]
    covered = {
        (row, column)
        for cell in cells
        for row in range(cell.row, cell.row + cell.row_span)
        for column in range(cell.column, cell.column + cell.column_span)
    }
    cells += [
        TableBlockCell([], row, column, is_header=row < header_row_count)
        for row in range(max(covered)[0] + 1)
        for column in range(len(starts))
        if (row, column) not in covered
    ]
    return sorted(cells, key=lambda cell: (cell.row, cell.column))
