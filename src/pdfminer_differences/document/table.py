"""The public `Table` and `TableCell`."""

from dataclasses import dataclass
from typing import Any

from pdfminer_differences.document.spans import TextSpan
from pdfminer_differences.document.table_markup import format_csv, format_html_table
from pdfminer_differences.geometry import BBox


@dataclass(frozen=True, slots=True)
class TableCell:
    """A cell of a `Table`. docs/tables.md describes the fields."""

    text: str
    row: int
    column: int
    page: int
    bbox: BBox | None = None
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False
    spans: tuple[TextSpan, ...] = ()


@dataclass(frozen=True, slots=True)
class Table:
    """A table, whose `cells` cover its grid in row-major order. See docs/tables.md."""

    cells: tuple[TableCell, ...]
    caption: str | None = None

    @property
    def pages(self) -> tuple[int, ...]:
        return tuple(sorted({cell.page for cell in self.cells}))

    @property
    def row_count(self) -> int:
        return max((cell.row + cell.row_span for cell in self.cells), default=0)

    @property
    def column_count(self) -> int:
        return max((cell.column + cell.column_span for cell in self.cells), default=0)

    @property
    def header_row_count(self) -> int:
        """The number of leading rows in which all text is in header cells."""
        body_rows = (cell.row for cell in self.cells if cell.text and not cell.is_header)
        header_ends = (cell.row + cell.row_span for cell in self.cells if cell.is_header)
        return min(min(body_rows, default=self.row_count), max(header_ends, default=0))

    def to_rows(self) -> list[list[str]]:
        """Return the text at each grid position. A spanning cell fills all that it covers."""
        return [[cell.text if cell else "" for cell in row] for row in build_cell_grid(self)]

    def to_csv(self) -> str:
        """Return `to_rows()` as CSV, with an apostrophe before text that could be a formula."""
        return format_csv(self.to_rows())

    def to_html(self) -> str:
        """Return a `<table>` element with `rowspan` and `colspan`, and all text escaped."""
        return format_html_table(group_cells_by_row(self), self.header_row_count, self.caption)

    def to_dataframe(self) -> Any:
        """Return a `pandas.DataFrame` of strings, whose columns are the header rows."""
        try:
            import pandas
        except ImportError as error:
            message = "Table.to_dataframe() requires pandas; run `pip install pandas`"
            raise ImportError(message, name="pandas") from error
        rows, header_row_count = self.to_rows(), self.header_row_count
        if header_row_count > 1:
            columns = pandas.MultiIndex.from_arrays(rows[:header_row_count])
        else:
            columns = rows[0] if header_row_count else None
        return pandas.DataFrame(rows[header_row_count:], columns=columns, dtype=str)


def build_cell_grid(table: Table) -> list[list[TableCell | None]]:
    """Return the cell that covers each grid position of `table`."""
    column_count = table.column_count
    grid: list[list[TableCell | None]] = [[None] * column_count for _ in range(table.row_count)]
    for cell in table.cells:
        for row in grid[cell.row : cell.row + cell.row_span]:
            row[cell.column : cell.column + cell.column_span] = [cell] * cell.column_span
    return grid


def group_cells_by_row(table: Table) -> list[list[TableCell]]:
    """Return the cells that start in each row of `table`."""
    rows: list[list[TableCell]] = [[] for _ in range(table.row_count)]
    for cell in table.cells:
        rows[cell.row].append(cell)
    return rows
