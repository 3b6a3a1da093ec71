"""Builds a page with text in rows and columns."""

from tests.support.builder import build_pdf, build_standard_font


def build_rows_pdf(rows, column_width=80, prefix=""):
    """Return a PDF with `rows` in 10-point Helvetica, 14 points apart, starting at (10, 150).

    `prefix` is the start of the content stream.
    """
    cells = "".join(
        f"1 0 0 1 {10 + column_width * column_index} {150 - 14 * row_index} Tm ({text})Tj "
        for row_index, row in enumerate(rows)
        for column_index, text in enumerate(row)
    )
    return build_pdf(f"{prefix} BT /F 10 Tf {cells} ET", build_standard_font("Helvetica"))
