"""Builds public `Table`s without a PDF."""

from pdfminer_differences import Table, TableCell, TextSpan


def build_cell(text, row, column, **fields):
    return TableCell(text, row, column, page=1, spans=(TextSpan(text),), **fields)


def build_table(rows):
    cells = (build_cell(text, y, x) for y, row in enumerate(rows) for x, text in enumerate(row))
    return Table(tuple(cells))
