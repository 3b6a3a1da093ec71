"""The tables of corpus/tables/, compared with their ground truth. See corpus/README.md."""

import json
import re

import pytest

from pdfminer_differences import extract_tables, extract_text
from tests.support.extraction import CORPUS

DIRECTORY = CORPUS / "tables"
NAMES = sorted(path.stem for path in DIRECTORY.glob("*.html"))


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


def read_expected_table(name):
    return json.loads((DIRECTORY / f"{name}.json").read_text("utf-8"))


def extract_only_table(name):
    tables = list(extract_tables(DIRECTORY / f"{name}.pdf", expand_ligatures=True))
    assert len(tables) == 1
    return tables[0]


def normalize_amounts(text):
    """Remove the space after a currency sign: the source sets a gap there, with no character."""
    return text.replace("$ ", "$")


def split_into_rows(text):
    """Return the non-empty cells of each non-empty line of `text`."""
    return [re.findall("[^\t]+", line) for line in text.splitlines() if line]


def test_cells_and_pages_match_the_source(name):
    table, expected = extract_only_table(name), read_expected_table(name)
    assert [list(map(normalize_amounts, row)) for row in table.to_rows()] == expected["rows"]
    assert list(table.pages) == expected["pages"]
    assert [
        [cell.row, cell.column, cell.row_span, cell.column_span]
        for cell in table.cells
        if cell.row_span * cell.column_span > 1
    ] == expected["spans"]


def test_header_rows_match_the_source(name):
    table, expected = extract_only_table(name), read_expected_table(name)
    assert (
        table.to_rows()[: table.header_row_count]
        == (expected["rows"][: expected["header_row_count"]])
    )


def test_plain_text_has_one_row_per_line(name):
    text = extract_text(DIRECTORY / f"{name}.pdf", expand_ligatures=True)
    expected = (DIRECTORY / f"{name}.txt").read_text("utf-8")
    assert split_into_rows(normalize_amounts(text)) == split_into_rows(expected)
