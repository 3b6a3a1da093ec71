"""`extract_tables(area=...)`."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_tables
from tests.support.builder import build_pdf, build_standard_font
from tests.support.extraction import CORPUS
from tests.support.table_pages import build_rows_pdf

WHOLE_PAGE = (0, 0, 6000, 200)


def extract_rows(data, area, **options):
    return [table.to_rows() for table in extract_tables(BytesIO(data), area=area, **options)]


@pytest.mark.parametrize("mode", ["auto", "strict"])
@pytest.mark.parametrize(
    "rows",
    [
        [["Long Reach", "6.1", "4.4"]],
        [["Wick"], ["Colne Bar"], ["Ashby"]],
        [["1.", "Wick"], ["2.", "Colne Bar"], ["3.", "Ashby"]],
    ],
)
def test_area_gives_a_table_that_is_not_detected(rows, mode):
    data = build_rows_pdf(rows, column_width=80 if rows[0][0] != "1." else 20)
    assert extract_rows(data, None, mode=mode) == []
    assert extract_rows(data, WHOLE_PAGE, mode=mode) == [rows]


def test_words_outside_the_area_are_ignored():
    data = build_rows_pdf([["Heading"], ["aaaa bbbb cccc", "1"], ["dddd eeee", "2"], ["Note"]])
    assert extract_rows(data, (33, 118, 200, 146)) == [[["bbbb cccc", "1"], ["eeee", "2"]]]


def test_area_is_in_page_space_for_rotated_text():
    data = build_rows_pdf([["a", "b"], ["c", "d"]], prefix="0 1 -1 0 300 0 cm")
    assert extract_rows(data, (135, 0, 154, 200)) == [[["a", "b"]]]


def test_detected_table_keeps_its_wrapped_cells():
    path = CORPUS / "pdf/chromium-order-tables.pdf"
    first_table = next(extract_tables(path))
    bottom = min(cell.bbox[1] for cell in first_table.cells if cell.bbox)
    [table] = extract_tables(path, area=(0, bottom - 2, 612, 792))
    expected = (CORPUS / "truth/chromium-order-tables.txt").read_text("utf-8").split("\n\n")[0]
    assert table.to_rows() == [line.split("\t") for line in expected.splitlines()]


def test_gap_of_half_an_em_separates_columns():
    rows = [["100.5", "200.5", "300.5"]]  # each is 25 points wide
    assert extract_rows(build_rows_pdf(rows, column_width=30), WHOLE_PAGE) == [rows]


def test_title_across_the_columns_does_not_merge_them():
    title, rows = "The tides of the first week of the year.", [["1.", "Wick"], ["2.", "Colne"]]
    data = build_rows_pdf([[title], [], [], *rows], column_width=40)
    assert extract_rows(data, WHOLE_PAGE) == [[[title, ""], *rows]]


def test_area_without_text_has_no_table():
    assert extract_rows(build_rows_pdf([["a", "b"], ["c", "d"]]), (500, 0, 600, 200)) == []


@pytest.mark.may_warn("fewer than 1 in 100 cells")
def test_scattered_labels_are_refused(caplog):
    labels = "(a)Tj 9 -1.2 Td " * 150
    data = build_pdf(f"BT /F 1 Tf 5 190 Td {labels} ET", build_standard_font("Helvetica"))
    assert extract_rows(data, WHOLE_PAGE) == []
    assert "fewer than 1 in 100 cells" in caplog.text


@pytest.mark.parametrize(
    "area", [(), (1, 2, 3), (5, 0, 1, 9), (0, 9, 5, 1), "0199", 7, (0, 0, float("nan"), 1)]
)
def test_invalid_area_raises_at_the_call(area):
    with pytest.raises(ValueError, match="area must be four numbers"):
        extract_tables("absent.pdf", area=area)
