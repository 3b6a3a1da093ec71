"""Accounting tables: detached signs, rules under amounts, section labels and dot leaders."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_tables
from pdfminer_differences.tables.amounts import is_amount
from tests.layout.pages import (
    PROSE_1,
    PROSE_2,
    build_page,
    draw_diagram,
    draw_text,
    extract_block_texts,
    join_side_by_side,
    unwrap_lines,
)
from tests.support.letter_pages import build_letter_pdf

STATEMENT = """
                          2031         2030
Freight              $     7,344  $     8,102
Catering                     912          845
Total                $     8,256  $     8,947
"""
AMOUNT_RULES = "".join(f"{x} {y} m {x + 66} {y} l S " for x in (176, 254) for y in (647, 623, 611))
STATEMENT_ROWS = ["|2031|2030", "Freight|$7,344|$8,102", "Catering|912|845", "Total|$8,256|$8,947"]

DIAGRAMS = {
    "currency signs": (STATEMENT, STATEMENT_ROWS),
    "typed rules under amounts": (
        """
        Freight     7,344     8,102
        Catering      912       845
                   ------    ------
        Total       8,256     8,947
        """,
        ["Freight|7,344|8,102", "Catering|912|845", "Total|8,256|8,947"],
    ),
    "currency sign next to the previous amount": (
        """
        Freight    $    7,344 $    8,102
        Catering          912        845
        """,
        ["Freight|$7,344|$8,102", "Catering|912|845"],
    ),
    "currency sign after its amount": (
        """
        Freight    7,344 €    8,102 €
        Catering     912 €      845 €
        """,
        ["Freight|7,344 €|8,102 €", "Catering|912 €|845 €"],
    ),
    "section labels are rows": (
        """
                              2031       2030
        Revenue:
          Freight            7,344      8,102
        Expenses:
          Fuel               1,210      1,305
        Other items
        Interest                40         38
        """,
        [
            "|2031|2030",
            "Revenue:||",
            "Freight|7,344|8,102",
            "Expenses:||",
            "Fuel|1,210|1,305",
            "Other items||",
            "Interest|40|38",
        ],
    ),
    "wrapped labels": (
        """
        Freight                        7,344      8,102
        Profit due to
          Wick Ferries                 1,210      1,305
        Charters
          and towing                     410        395
        Dividends from the Colne
          Harbour Trust                   12         11
        Interest on loans                 40         38
          and deposits
        """,
        [
            "Freight|7,344|8,102",
            "Profit due to Wick Ferries|1,210|1,305",
            "Charters and towing|410|395",
            "Dividends from the Colne Harbour Trust|12|11",
            "Interest on loans and deposits|40|38",
        ],
    ),
    "row of words": (
        """
        Freight     7,344     8,102
        Catering      912       845
        Audited       Yes        No
        """,
        ["Freight|7,344|8,102", "Catering|912|845", "Audited|Yes|No"],
    ),
    "total without a label": (
        """
        Freight     7,344
        Catering      912
                    8,256
        """,
        ["Freight|7,344", "Catering|912", "|8,256"],
    ),
    "dot leaders": (
        """
        Port                    Boats    Crews
        Wick . . . . . . . . . .   42       97
        Colne...................    7       12
        """,
        ["Port|Boats|Crews", "Wick|42|97", "Colne|7|12"],
    ),
    "header above a blank row": (
        """
                       Year_ended_in_May
                       =================
                        2031        2030


        Freight        7,344       8,102
        Catering         912         845
        """,
        [
            "|Year ended in May|Year ended in May",
            "|2031|2030",
            "Freight|7,344|8,102",
            "Catering|912|845",
        ],
    ),
}


def extract_row_texts(content):
    """Return the rows of each table, with `|` between cells."""
    tables = extract_tables(BytesIO(build_page(content)))
    return [["|".join(row) for row in table.to_rows()] for table in tables]


@pytest.mark.parametrize(("diagram", "expected"), DIAGRAMS.values(), ids=DIAGRAMS)
def test_diagram_is_one_table(diagram, expected):
    assert extract_row_texts(draw_diagram(diagram)) == [expected]


@pytest.mark.parametrize("text", ["7,344", "$ 0.5", "(1,217)", "(8)%", "21\xa0%", "—", "16 934 €"])
def test_is_amount(text):
    assert is_amount(text)


@pytest.mark.parametrize("text", ["2031", "2031 (1)", "$", "22 vs. 21", "May 31,"])
def test_year_or_label_is_not_amount(text):
    assert not is_amount(text)


def test_rules_under_amounts_are_not_a_grid():
    assert extract_row_texts(draw_diagram(STATEMENT) + AMOUNT_RULES) == [STATEMENT_ROWS]


def test_suffixes_drawn_separately_join_their_amounts():
    content = draw_diagram("Freight    (7,344      12\nCatering      912       3")
    content += draw_text(158, 650, ")") + draw_text(210, 650, "%")
    assert extract_row_texts(content) == [["Freight|(7,344)|12%", "Catering|912|3"]]


def test_footnote_marker_is_not_an_amount():
    content = draw_diagram(STATEMENT) + draw_text(105, 629, "(2)", size=6)
    [rows] = extract_row_texts(content)
    assert rows[2] == "Catering ⁽²⁾|912|845"


def test_edges_of_one_shaded_row_are_not_a_lattice():
    edges = "50 647 m 325 647 l 248 647 m 248 635 l 325 647 m 325 635 l S "
    assert extract_row_texts(draw_diagram(STATEMENT) + edges) == [STATEMENT_ROWS]


def test_prose_separates_two_statements():
    prose = "The board restated both years after the audit."
    content = draw_diagram(f"{STATEMENT}{prose}{STATEMENT}")
    assert extract_row_texts(content) == [STATEMENT_ROWS, STATEMENT_ROWS]


def test_table_of_contents_keeps_its_leaders():
    content = draw_diagram("Tides . . . . . . .   4\nFares . . . . . . .   9")
    assert all(". . . ." in text for text in extract_block_texts(content))


def test_page_column_beside_amounts_is_not_a_label_column():
    amounts = "Freight     7,344\nCatering    1,912\nCharters    2,740"
    prose = PROSE_1 + PROSE_2.lstrip()
    blocks = extract_block_texts(draw_diagram(join_side_by_side(prose, amounts, column_width=36)))
    assert unwrap_lines(PROSE_1) in " ".join(blocks)


def test_label_beside_two_rows_does_not_separate_them():
    rows = "Proceeds    $9,720\nReturn       1.5%\nProceeds   $13,551\nReturn       7.0%"
    content = draw_diagram(rows, x=200) + draw_text(50, 644, "Low") + draw_text(50, 620, "High")
    assert "Proceeds|$9,720\nReturn|1.5%" in "".join(extract_block_texts(content))


def test_wide_gap_before_a_suffix_is_closed():
    content = draw_diagram("Freight    (7,344_)    12__%\nCatering      912       3__%")
    assert extract_row_texts(content) == [["Freight|(7,344)|12%", "Catering|912|3%"]]


def test_estimates_above_amounts_are_not_a_header():
    diagram = """
    Variable    North        South
    Rain        1.8 (2.8)    2.3 (2.9)
    Wind        3.7 (3.1)    6.3 (2.6)
    Cases       7,956        7,488
    Counties    1,468        1,440
    """
    [table] = extract_tables(BytesIO(build_page(draw_diagram(diagram))))
    assert table.to_rows()[1] == ["Rain", "1.8 (2.8)", "2.3 (2.9)"]


def test_header_of_wide_columns_starts_far_left_of_the_amounts():
    diagram = """
                     Shares_held          Price_paid
                    ==================================
                          (In_millions,_not_price)
        Granted                    1,089  $    87.99
        Vested                       173  $    24.89
        Held                         916  $    44.75
        """
    (table,) = extract_tables(BytesIO(build_page(draw_diagram(diagram))))
    assert table.to_rows()[0] == ["", "Shares held", "Price paid"]
    assert table.header_row_count == 2


def test_indented_caption_text_is_no_header_of_the_amounts():
    diagram = """
        Table_4.   Shares_that_were_granted_to_the_staff_in_the_year
                                Held        Price
        Granted                1,089   $    87.99
        Vested                   173   $    24.89
        """
    (table,) = extract_tables(BytesIO(build_page(draw_diagram(diagram))))
    assert table.to_rows()[0] == ["", "Held", "Price"]


def test_row_of_close_amounts_does_not_end_the_table():
    rows = [("Rent", "1,200.00", "54.90"), ("Fuel", "45.10", "10.00")]
    rows += [("Pay", "2,500.00", "3,454.90"), ("Tea", "4.50", "250.40"), ("Tax", "1.50", "248.90")]
    content = "".join(
        draw_text(50, y, label)
        + draw_text(200 - 6 * len(first), y, first)
        + draw_text(255 - 6 * len(second), y, second)
        for y, (label, first, second) in zip(range(650, 0, -14), rows, strict=False)
    )
    (table,) = extract_tables(BytesIO(build_page(content)))
    assert table.to_rows() == list(map(list, rows))


def test_a_page_column_left_of_the_labels_stays_outside_the_table():
    lines = [
        "The harbour board met in the spring and",
        "agreed on the dues for all of the ships",
        "that call at the quay during the season,",
        "which it then published in the gazette.",
    ]
    rows = [[label, "7,956", "1,200", "3,400"] for label in ("Freight", "Fuel", "Crew", "Repairs")]
    content = "".join(
        f"BT /Plain 10 Tf {x} {600 - 12 * index} Td ({text}) Tj ET "
        for index, (line, row) in enumerate(zip(lines, rows, strict=True))
        for x, text in zip((72, 320, 400, 450, 500), (line, *row), strict=True)
    )
    tables = extract_tables(BytesIO(build_letter_pdf([content])))
    assert [list(row) for table in tables for row in table.to_rows()] == rows
