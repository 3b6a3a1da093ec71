"""Tables from the structure tree (ISO 32000-1, 14.8.4.3.4)."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_tables, extract_text
from tests.layout.pages import build_page, draw_text


def build_tagged_table(rows, extra_content=""):
    """Return a PDF with one table. A cell is its element's entries, x, y and text."""
    cells = [(index, cell) for index, row in enumerate(rows) for cell in row]
    first_row, first_cell = 13, 13 + len(rows)

    def join_references(numbers):
        return " ".join(f"{number} 0 R" for number in numbers)

    content = "".join(
        f"/P<</MCID {mcid}>>BDC {draw_text(*cell[1:])} EMC " for mcid, (_, cell) in enumerate(cells)
    )
    parents = join_references(range(first_cell, first_cell + len(cells)))
    kids_by_row = [
        join_references(n for n, (own, _) in enumerate(cells, first_cell) if own == index)
        for index in range(len(rows))
    ]
    data = build_page(
        content + extra_content,
        "<</Type/Catalog/Pages 9 0 R/StructTreeRoot 11 0 R>>",
        "<</Type/Pages/Count 1/Kids[10 0 R]>>",
        "<</Type/Page/MediaBox[0 0 900 800]/Contents 4 0 R/StructParents 0"
        "/Resources<</Font<</F 5 0 R/Bold 6 0 R>>>>>>",
        f"<</K 12 0 R/ParentTree<</Nums[0[{parents}]]>>/RoleMap<</Head/TH>>"
        "/ClassMap<</Tall<</O/Table/RowSpan 2>>>>>>",
        f"<</S/Table/P 11 0 R/K[{join_references(range(first_row, first_cell))}]>>",
        *(f"<</S/TR/P 12 0 R/K[{kids}]>>" for kids in kids_by_row),
        *(
            f"<<{cell[0]}/P {first_row + index} 0 R/K {mcid}>>"
            for mcid, (index, cell) in enumerate(cells)
        ),
    )
    return BytesIO(data.replace(b"/Root 1 0 R", b"/Root 8 0 R"))


def build_rows(height_entries="/S/Head/A<</O/Table/ColSpan 2>>", ebb_x=110):
    """The last two cells are one word space apart, so only the tags separate them."""
    return [
        [("/S/TH/C/Tall", 50, 650, "Port"), (height_entries, 110, 650, "Top")],
        [("/S/TH", 110, 638, "Ebb"), ("/S/TH", 134, 638, "Flood")],
        [("/S/TH", 50, 626, "Wick"), ("/S/TD", ebb_x, 626, "Low"), ("/S/TD", 134, 626, "High")],
    ]


def test_cells_spans_and_header_rows_come_from_the_tags():
    (table,) = extract_tables(build_tagged_table(build_rows()))
    expected = [["Port", "Top", "Top"], ["Port", "Ebb", "Flood"], ["Wick", "Low", "High"]]
    assert list(map(list, table.to_rows())) == expected
    assert [cell.text for cell in table.cells if cell.is_header] == ["Port", "Top", "Ebb", "Flood"]


@pytest.mark.parametrize(
    ("rows", "extra_content"),
    [
        (build_rows(height_entries="/S/TH"), ""),
        (build_rows(height_entries="/S/TH/A<</ColSpan 999999999>>"), ""),
        (build_rows(ebb_x=200), ""),
        (build_rows(), draw_text(50, 638, "Quay")),
    ],
    ids=["missing span", "huge span", "wrong column order", "untagged text among the cells"],
)
def test_tags_that_contradict_the_page_are_ignored(rows, extra_content):
    untagged = "".join(draw_text(*cell[1:]) for row in rows for cell in row) + extra_content
    expected = extract_text(BytesIO(build_page(untagged)))
    assert extract_text(build_tagged_table(rows, extra_content)) == expected


def test_bold_first_row_is_the_header_of_a_table_without_th():
    rows = [
        [("/S/TD", 50, 650, "Port", 10, "Bold"), ("/S/TD", 110, 650, "Coast", 10, "Bold")],
        [("/S/TD", 50, 638, "Wick"), ("/S/TD", 110, 638, "North")],
    ]
    (table,) = extract_tables(build_tagged_table(rows))
    assert table.header_row_count == 1
