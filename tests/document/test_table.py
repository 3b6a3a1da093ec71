"""`Table` and its exports."""

import csv
import json
import sys
from dataclasses import FrozenInstanceError
from io import StringIO

import pytest
from markdown_it import MarkdownIt

from pdfminer_differences import Table, TextBlock
from pdfminer_differences.exporters.markdown import MarkdownWriter
from pdfminer_differences.exporters.table_json import format_table_json
from tests.support.table_cells import build_cell, build_table

SPANNING_TABLE = Table(
    (
        build_cell("Town", 0, 0, row_span=2, is_header=True),
        build_cell("Fare", 0, 1, column_span=2, is_header=True),
        build_cell("Adult", 1, 1, is_header=True),
        build_cell("Child", 1, 2, is_header=True),
        build_cell("<b>Ayr</b> & *co*", 2, 0),
        build_cell("012", 2, 1),
        build_cell("-6", 2, 2),
    ),
    caption="Table 1: <Fares>",
)
FILLED_ROWS = [
    ["Town", "Fare", "Fare"],
    ["Town", "Adult", "Child"],
    ["<b>Ayr</b> & *co*", "012", "-6"],
]
HTML_ROWS = """<thead>
<tr><th rowspan="2">Town</th><th colspan="2">Fare</th></tr>
<tr><th>Adult</th><th>Child</th></tr>
</thead>
<tbody>
<tr><td>&lt;b&gt;Ayr&lt;/b&gt; &amp; *co*</td><td>012</td><td>-6</td></tr>
</tbody>"""


def parse_csv(table, **keywords):
    return list(csv.reader(StringIO(table.to_csv()), **keywords))


def render_markdown(table, **keywords):
    block = TextBlock("table", "", 1, (0, 0, 1, 1), 10, table=table)
    return MarkdownIt("gfm-like").render(MarkdownWriter(**keywords).format_page(1, [block]))


def test_tables_are_frozen():
    with pytest.raises(FrozenInstanceError):
        SPANNING_TABLE.caption = ""
    with pytest.raises(FrozenInstanceError):
        SPANNING_TABLE.cells[0].text = ""


def test_spanning_cell_fills_rows_csv_and_json():
    entries = json.loads(format_table_json("a.pdf", SPANNING_TABLE))
    assert SPANNING_TABLE.to_rows() == parse_csv(SPANNING_TABLE) == entries["rows"] == FILLED_ROWS
    assert (entries["pages"], entries["cells"][1]["column_span"]) == ([1], 2)


def test_html_has_spans_and_escaped_text():
    caption = "<caption>Table 1: &lt;Fares&gt;</caption>"
    assert SPANNING_TABLE.to_html() == f"<table>\n{caption}\n{HTML_ROWS}\n</table>"


def test_rowspan_does_not_cross_row_groups():
    header = build_cell("a", 0, 0, row_span=2, is_header=True)
    table = Table((header, build_cell("b", 0, 1, is_header=True), build_cell("1", 1, 1)))
    assert "<thead>" not in table.to_html()


def test_markdown_is_html_where_cells_span():
    assert f"<table>\n{HTML_ROWS}\n</table>" in render_markdown(SPANNING_TABLE)


def test_pipe_tables_fill_spanning_cells():
    rendered = render_markdown(SPANNING_TABLE, pipe_tables=True)
    assert (rendered.count("<th>Fare</th>"), rendered.count("Town")) == (2, 2)


def test_header_rows_are_the_dataframe_columns():
    frame = SPANNING_TABLE.to_dataframe()
    assert list(frame.columns) == [("Town", "Town"), ("Fare", "Adult"), ("Fare", "Child")]
    assert frame.to_numpy().tolist() == FILLED_ROWS[2:]


def test_row_header_is_not_a_header_row():
    table = Table((build_cell("Ayr", 0, 0, is_header=True), build_cell("12", 0, 1)))
    assert table.to_dataframe().to_numpy().tolist() == [["Ayr", "12"]]


def test_missing_pandas_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        SPANNING_TABLE.to_dataframe()


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "-2+3", "-1*B2", " =1", "＝1", "-1-1", "--1"]
)
def test_csv_cell_is_not_a_formula(text):
    assert parse_csv(build_table([[text]])) == [[f"'{text}"]]


def test_csv_has_no_formula_where_the_separator_is_a_semicolon():
    assert parse_csv(build_table([["a;=1+1"]]), delimiter=";") == [["a", "'=1+1"]]


@pytest.mark.parametrize(
    "text",
    ["-5", "-1,234.50", "-1 234,5", "-.5", "+3.2%", "-$40", "-1.5e-3", "-", "(12)", "(-1.2;-0.5)"],
)
def test_csv_number_is_unchanged(text):
    assert parse_csv(build_table([[text]])) == [[text]]


def test_control_characters_are_replaced():
    table = build_table([["a\x1b[2J\rb"]])
    assert table.to_csv() == "a\ufffd[2J b\n"
    assert "<td>a\ufffd[2J b</td>" in table.to_html()
