"""Adds rotated column labels to a table that has no vertical ruling lines to enclose them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise, takewhile

from pdfminer_differences.geometry import BBox, compute_bbox
from pdfminer_differences.layout.fragments import (
    Interval,
    TextFragment,
    compute_bottom,
    compute_top,
)
from pdfminer_differences.layout.model import Cell, LayoutParams, TableBlock, TableBlockCell
from pdfminer_differences.tables.rows import build_cell_lines

_MAX_LABEL_HEIGHT_EM = 30
_MAX_LABEL_GAP_EM = 1.6  # between a label and the table; has room for padding and a ruling line
_MAX_UPRIGHT_LABEL_WORDS = 5  # longer text beside the labels is prose

_FindWithin = Callable[[BBox], list[TextFragment]]


def add_rotated_header(
    table: TextFragment,
    find_rotated: _FindWithin,
    find_upright: _FindWithin,
    params: LayoutParams,
    *,
    is_mirrored: bool,
) -> tuple[TextFragment, list[TextFragment]] | None:
    """Return `table` with the rotated labels of its columns, and the fragments that were added.

    `find_rotated` and `find_upright` return the fragments outside tables that are in a bbox.
    Return None unless the labels align with the columns, and are above most of them.
    """
    if not (block := table.table) or not (rotated := _find_labels(table, find_rotated)):
        return None
    bottom, top, em = compute_bottom(rotated), compute_top(rotated), table.size
    upright = find_upright((table.x0 - em, min(bottom, table.y1), table.x1 + em, top))
    extents = _compute_column_extents(block, is_mirrored)
    rotated_by_column = _group_by_column(rotated, extents, em)
    upright_by_column = _group_by_column(upright, extents, em)
    if (
        rotated_by_column is None
        or upright_by_column is None
        or len(rotated_by_column) < 2
        or any(fragment.word_count > _MAX_UPRIGHT_LABEL_WORDS for fragment in upright)
    ):
        return None
    labels = {column: build_cell_lines(own, params) for column, own in upright_by_column.items()}
    for column, fragments in rotated_by_column.items():
        lines = sorted((own.lines[0] for own in fragments), key=lambda line: (-line.y0, line.x0))
        labels[column] = labels.get(column, []) + lines
    if not (cells := _insert_labels(block, labels, bottom)):
        return None
    block, added = TableBlock(cells), rotated + upright
    bbox = compute_bbox([table, *added])
    return TextFragment(*bbox, block.lines, table.text, table.content_index, block), added


def _find_labels(table: TextFragment, find_rotated: _FindWithin) -> list[TextFragment]:
    """Return the rotated fragments at the top of `table`, and those that are beside them."""
    em = table.size
    candidates = find_rotated(
        (table.x0 - em, table.y0, table.x1 + em, table.y1 + _MAX_LABEL_HEIGHT_EM * em)
    )
    near = [own for own in candidates if own.y0 < table.y1 + _MAX_LABEL_GAP_EM * em]
    top = compute_top(near) if near else table.y0
    return [fragment for fragment in candidates if fragment.y0 < top]


def _compute_column_extents(block: TableBlock, is_mirrored: bool) -> list[Interval]:
    """Return the x range of the text in each column, or [] if one is empty or two overlap."""
    columns: list[Cell] = [[] for _ in block.rows[0]]
    for cell in block.cells:
        columns[cell.column] += cell.lines if cell.column_span == 1 else []
    if not all(columns):
        return []
    extents = [
        (-x1, -x0) if is_mirrored else (x0, x1) for x0, _, x1, _ in map(compute_bbox, columns)
    ]
    return extents if all(a[1] <= b[0] for a, b in pairwise(extents)) else []


def _group_by_column(
    fragments: list[TextFragment], extents: list[Interval], em: float
) -> dict[int, list[TextFragment]] | None:
    """Return `fragments` by nearest column, or None if one is over half an `em` from its text."""
    if not extents:
        return None
    edges = [(a[1] + b[0]) / 2 for a, b in pairwise(extents)]
    groups = defaultdict(list)
    for fragment in fragments:
        column = bisect_left(edges, (fragment.x0 + fragment.x1) / 2)
        left, right = extents[column]
        if max(left - fragment.x1, fragment.x0 - right) > em / 2:
            return None
        groups[column].append(fragment)
    return groups


def _insert_labels(
    block: TableBlock, labels: dict[int, Cell], bottom: float
) -> list[TableBlockCell]:
    """Return the cells of `block` with `labels`, which end at y = `bottom`, or [] on a conflict.

    The labels fill the empty cells of the last row that is beside them, or else form a new row.
    """
    column_count = len(block.rows[0])
    row_count = len(
        list(
            takewhile(
                lambda row: all(line.y0 + line.y1 > 2 * bottom for cell in row for line in cell),
                block.rows,
            )
        )
    )
    cells = block.cells
    if not row_count:
        # Text above a complete header, or above few columns, is that of a chart.
        if any(cell.is_header for cell in cells) or 2 * len(labels) <= column_count:
            return []
        row_count = 1
        cells = [TableBlockCell([], 0, column) for column in range(column_count)] + [
            cell._replace(row=cell.row + 1) for cell in cells
        ]
    targets = {
        index: labels[column]
        for index, (lines, row, column, row_span, column_span, _) in enumerate(cells)
        if row + row_span == row_count and column in labels and column_span == 1 and not lines
    }
    if len(targets) < len(labels) or 2 * row_count > cells[-1].row + 1:
        return []
    return [
        cell._replace(
            lines=targets.get(index, cell.lines), is_header=cell.is_header or cell.row < row_count
        )
        for index, cell in enumerate(cells)
    ]
