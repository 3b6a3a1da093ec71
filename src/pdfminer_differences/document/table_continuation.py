"""Decides whether a table continues on the next page, and concatenates its parts."""

from collections import Counter
from dataclasses import replace

from pdfminer_differences.document.features import BlockFeatures
from pdfminer_differences.document.table import Table, TableCell, group_cells_by_row
from pdfminer_differences.document.table_columns import (
    is_aligned,
    match_columns,
    measure_columns,
    move_columns,
)
from pdfminer_differences.lazy_regex import compile_lazily

_NUMBER = compile_lazily(r"[^\w]*\d[\d\W]*")
_YEAR = compile_lazily(r"(?:19|20)\d\d")
_LETTER = compile_lazily(r"[^\W\d_]")
_ALIGNMENT_TOLERANCE_EM = 1  # the widest text of a column differs by a digit or two between pages
_MAX_FONT_SIZE_DIFFERENCE = 0.5  # points


class TableConcatenator:
    """Collects the parts of one table, which are on consecutive pages."""

    def __init__(self, features: BlockFeatures, table: Table) -> None:
        self._features, self.caption = features, table.caption
        self._extents = measure_columns(table, features.rotation)
        self._cells, self._row_count = list(table.cells), table.row_count
        self._first_rows, self._column_count = table.to_rows(), table.column_count
        self._header_row_count = table.header_row_count
        self._numeric_columns = _find_numeric_columns(table)

    def build_table(self) -> Table:
        cells = (
            replace(cell, is_header=True) if cell.row < self._header_row_count else cell
            for cell in self._cells
        )
        return Table(tuple(cells), self.caption)

    def append_part(self, features: BlockFeatures, part: Table, is_named: bool) -> bool:
        """Append `part` without its repeated header and return True, if it continues the table.

        `is_named` tells that a note such as "Table 2 (continued)" declares a continuation.
        """
        if features.rotation != self._features.rotation:
            return False
        is_declared = is_named and part.column_count == self._column_count
        aligned_part = part if is_declared else self._align_columns(features, part)
        if aligned_part is None:
            return False
        rows = aligned_part.to_rows()
        if rows == self._first_rows:  # another copy of the page
            return False
        repeated_count = self._count_repeated_header_rows(aligned_part, rows)
        # A header that repeats only in part, as for other years, belongs to another table.
        if self._has_header(features, aligned_part, repeated_count):
            return False
        header_end = aligned_part.header_row_count
        self._cells += [
            replace(
                cell,
                row=cell.row - repeated_count + self._row_count,
                is_header=cell.is_header and cell.row >= header_end,
            )
            for cell in aligned_part.cells
            if cell.row >= repeated_count
        ]
        self._row_count += len(rows) - repeated_count
        self._header_row_count = max(self._header_row_count, repeated_count)
        self.caption = self.caption or part.caption
        self._numeric_columns = self._numeric_columns or _find_numeric_columns(aligned_part)
        return True

    def _align_columns(self, features: BlockFeatures, part: Table) -> Table | None:
        """Return `part` in the columns of the first part, or None if its own lie elsewhere."""
        size = self._features.style.size
        extents = measure_columns(part, features.rotation)
        if abs(features.style.size - size) > _MAX_FONT_SIZE_DIFFERENCE or len(extents) < 2:
            return None
        has_same_count = part.column_count == self._column_count
        offsets = [0.0]
        if has_same_count and len(extents) > 2 and 0 in extents and 0 in self._extents:
            offsets.append(self._extents[0][0] - extents[0][0])  # facing pages' margins differ
        for offset in offsets:
            shifted = {key: (x0 + offset, x1 + offset) for key, (x0, x1) in extents.items()}
            if has_same_count:
                mapping = {column: column for column in shifted if column in self._extents}
            else:  # an unruled column that is empty on one page is not detected there
                mapping = match_columns(shifted, self._extents) or {}
            if 2 * len(mapping) > len(self._extents) and all(
                is_aligned(shifted[own], self._extents[other], _ALIGNMENT_TOLERANCE_EM * size)
                for own, other in mapping.items()
            ):
                return part if has_same_count else move_columns(part, mapping, self._column_count)
        return None

    def _count_repeated_header_rows(self, part: Table, rows: list[list[str]]) -> int:
        """Return the number of leading `rows` of `part` that repeat the header.

        A row of data is never counted, since it may equal the first row by coincidence.
        """
        count = 0
        for index, (row, first_row) in enumerate(zip(rows, self._first_rows, strict=False)):
            is_header = (
                index < self._header_row_count
                or self._has_column_labels(row)
                or (index == 0 and not any(map(_NUMBER.fullmatch, row)))
            )
            if not is_header or _remove_spaces(row) != _remove_spaces(first_row):
                break
            count += 1
        # A cell that extends below the repeated rows keeps all of its rows.
        for cell in reversed(part.cells):
            if cell.row < count < cell.row + cell.row_span:
                count = cell.row
        return count

    def _has_header(self, features: BlockFeatures, part: Table, start_row: int) -> bool:
        """Return True if a header starts at `start_row` of `part`."""
        rows = part.to_rows()[start_row:]
        if start_row:
            return start_row < self._header_row_count and any(
                map(self._has_column_labels, rows[:1])
            )
        # A section label fills the first column only, and may precede a header or a body row.
        row = next((row for row in group_cells_by_row(part) if _has_values(row)), None)
        if row is None:
            return False
        texts = rows[row[0].row]
        if any(_is_amount(texts[column]) for column in self._numeric_columns):
            return False
        is_emphasized = row[0].row == 0 and features.has_distinct_first_row
        return is_emphasized or self._has_column_labels(texts)

    def _has_column_labels(self, row: list[str]) -> bool:
        """Return True if `row` has words or years, and no amount, in the columns of amounts."""
        texts = [row[column] for column in self._numeric_columns]
        label_count = sum(bool(_LETTER.search(text) or _YEAR.fullmatch(text)) for text in texts)
        return label_count > 0 and not any(map(_is_amount, texts))


def _find_numeric_columns(table: Table) -> set[int]:
    """Return the columns in which most of the cells with text below the first row are amounts."""
    balances: Counter[int] = Counter()
    for cell in table.cells:
        if cell.text and cell.row:
            balances[cell.column] += 1 if _is_amount(cell.text) else -1
    return set(+balances)


def _is_amount(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and not _YEAR.fullmatch(text)


def _has_values(row: list[TableCell]) -> bool:
    return any(cell.text and cell.column for cell in row)


def _remove_spaces(row: list[str]) -> list[str]:
    return ["".join(text.split()) for text in row]
