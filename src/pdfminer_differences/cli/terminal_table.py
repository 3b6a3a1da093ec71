"""Formats tables with aligned columns for a terminal."""

import unicodedata
from collections.abc import Sequence

from pdfminer_differences.data.unicode import escape_unprintable


def format_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Return `header` and `rows` as text. Columns with integers are right-aligned."""
    cells = [list(header), *([escape_unprintable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(_measure_display_width, column)) for column in zip(*cells, strict=True)]
    is_numeric = [any(isinstance(row[i], int) for row in rows) for i in range(len(header))]
    cells.insert(1, ["-" * width for width in widths])
    return "".join(
        "  ".join(map(_pad_cell, row, widths, is_numeric, strict=True)).rstrip() + "\n"
        for row in cells
    )


def _pad_cell(text: str, width: int, is_right_aligned: bool) -> str:
    padding = " " * (width - _measure_display_width(text))
    return padding + text if is_right_aligned else text + padding


def _measure_display_width(text: str) -> int:
    spacing_characters = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing_characters)
