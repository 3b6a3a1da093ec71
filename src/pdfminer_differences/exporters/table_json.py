"""The JSON form of a table. docs/tables.md describes this stored format."""

from pdfminer_differences.document.table import Table
from pdfminer_differences.exporters.json_lines import (
    FORMAT_VERSION,
    convert_table_to_entries,
    format_json_line,
)


def format_table_json(file_name: str, table: Table) -> str:
    """Return `table` as one line of JSON, with a line feed."""
    entries = {"version": FORMAT_VERSION, "file": file_name, "rows": table.to_rows()}
    return format_json_line(entries | convert_table_to_entries(table))
