"""Detecting the rows and cells of ruled and unruled tables."""

import pytest

from tests.layout.pages import (
    PROSE_1,
    PROSE_2,
    PROSE_3,
    draw_diagram,
    draw_text,
    extract_block_texts,
    extract_page_text,
    extract_table_rows,
    join_side_by_side,
    unwrap_lines,
)

DIAGRAMS = {
    "empty cell keeps its column": (
        """
        Port    Spring  Neap
        Wick            2.8
        Colne   4.8
        """,
        ["Port|Spring|Neap", "Wick||2.8", "Colne|4.8|"],
    ),
    "header may span two columns": (
        """
        Port    Height_of_tide
        Wick    3.5     2.8
        Colne   4.8     3.1
        Ashby   5.2     3.9
        """,
        ["Port|Height of tide|", "Wick|3.5|2.8", "Colne|4.8|3.1", "Ashby|5.2|3.9"],
    ),
    "lowercase line continues a cell": (
        """
        Oak planks for   740
        the deck
        Bolts            130
        Paint for the    252
        (new) rails
        Tar              12
        """,
        ["Oak planks for the deck|740", "Bolts|130", "Paint for the (new) rails|252", "Tar|12"],
    ),
    "lowercase lines are rows if all rows are lowercase": (
        """
        oak   deck
        iron  rail
        tar   pile
        """,
        ["oak|deck", "iron|rail", "tar|pile"],
    ),
    "line without a first cell continues the row": (
        """
        Clerk    Ann Marsh
                 Wick
        Pilot    Tom Reed
                 Colne
        """,
        ["Clerk|Ann Marsh Wick", "Pilot|Tom Reed Colne"],
    ),
    "line without a first cell is a row if it has a number": (
        """
        Wick   Ebb    2.8
               Flood  3.5
        Colne  Ebb    3.1
        """,
        ["Wick|Ebb|2.8", "|Flood|3.5", "Colne|Ebb|3.1"],
    ),
    "padding shows where rows end": (
        """
        Ann     Clerk
        Marsh
        ~
        Tom     Pilot
        ~
        Sue     Mate
        """,
        ["Ann Marsh|Clerk", "Tom|Pilot", "Sue|Mate"],
    ),
    "a heading stays out of the indented row under it": (
        """
        Goods       Cost
        ~
        Timber
          Oak       740
          Elm       300
        """,
        ["Goods|Cost", "Timber|", "Oak|740", "Elm|300"],
    ),
    "prose cells with aligned starts are rows": (
        """
        The deck is all worn out     We are to lay a new one
        and must be taken up         before the end of May
        ~
        The rails are very rusty     We are to scrape them
        and want a coat of paint     as soon as it is dry
        ~
        The gears are quite dry      We are to oil them all
        and they stick in frost      at the end of each week
        ~
        The lamp has been broken     We are to buy one more
        and the lane is too dark     from the shop in town
        """,
        [
            "The deck is all worn out and must be taken up|"
            "We are to lay a new one before the end of May",
            "The rails are very rusty and want a coat of paint|"
            "We are to scrape them as soon as it is dry",
            "The gears are quite dry and they stick in frost|"
            "We are to oil them all at the end of each week",
            "The lamp has been broken and the lane is too dark|"
            "We are to buy one more from the shop in town",
        ],
    ),
    "three widely spaced prose rows are a table": (
        """
        The deck is worn out     We are to lay one

        The rails are rusty      We are to scrape them

        The gears are dry        We are to oil them
        """,
        [
            "The deck is worn out|We are to lay one",
            "The rails are rusty|We are to scrape them",
            "The gears are dry|We are to oil them",
        ],
    ),
    "lattice separates rows and keeps an empty column": (
        """
        ==================
        |Ann  |    |Clerk|
        |Marsh|    |Wick |
        ==================
        |Tom  |    |Pilot|
        ==================
        |Sue  |    |Mate |
        ==================
        """,
        ["Ann Marsh||Clerk Wick", "Tom||Pilot", "Sue||Mate"],
    ),
    "lattice cell extends to the nearest ruling line": (
        """
        =============
        |      Tides|
        =============
        |     |Ebb  |
              =======
        |Wick |Flood|
        =============
        """,
        ["Tides|", "Wick|Ebb", "|Flood"],
    ),
    "stacked numbers split a band into rows": (
        """
        ================
        |Port   |Height|
        ================
        |Wick   |3.5   |
        |Colne  |4.8   |
        ================
        |Mean   |4.2   |
        ================
        """,
        ["Port|Height", "Wick|3.5", "Colne|4.8", "Mean|4.2"],
    ),
    "stacked numbers in a sparse line stay in one cell": (
        """
        ==========================
        |Item |Code|Yard|Day|Paid|
        ==========================
        |Oak  |101 |East|Mon|Yes |
        |Beam |102 |    |   |    |
        ==========================
        |Tar  |205 |West|Tue|No  |
        ==========================
        """,
        ["Item|Code|Yard|Day|Paid", "Oak Beam|101 102|East|Mon|Yes", "Tar|205|West|Tue|No"],
    ),
    "gap in most rows splits a ruled column": (
        """
        ==================
        |Port  |Ebb  Top |
        ==================
        |Wick  |2.8  3.5 |
        |Colne |3.1  4.8 |
        ==================
        """,
        ["Port|Ebb|Top", "Wick|2.8|3.5", "Colne|3.1|4.8"],
    ),
    "header between horizontal ruling lines is one row": (
        """
        ================
        Home    Mean
        Port    Height
        ================
        Wick    3.5
        Colne   4.8
        ================
        """,
        ["Home Port|Mean Height", "Wick|3.5", "Colne|4.8"],
    ),
    "underlined rows have their header above the first ruling line": (
        """
        Name    Post
        ================
        Ann     Clerk
        Marsh   Wick
        ================
        Tom     Pilot
        ================
        """,
        ["Name|Post", "Ann Marsh|Clerk Wick", "Tom|Pilot"],
    ),
    "a double ruling line or a heading does not end a table": (
        """
        ================
        Name    Post
        ================
        ================
        Ashore
        ================
        Ann     Clerk
        Marsh   Wick
        ================
        """,
        ["Name|Post", "Ashore|", "Ann Marsh|Clerk Wick"],
    ),
}


@pytest.mark.parametrize("case", DIAGRAMS)
def test_rows_and_cells(case):
    diagram, rows = DIAGRAMS[case]
    assert extract_table_rows(draw_diagram(diagram)) == rows


def draw_cell_by_cell(*rows, xs=(50, 230), is_centered=False):
    """Return a content stream that draws `rows` one whole cell at a time, with no padding."""
    content, y = "", 650
    for row in rows:
        height = max(cell.count("\n") for cell in row)
        for x, cell in zip(xs, row, strict=True):
            content += draw_diagram(cell, x, y - is_centered * 6 * (height - cell.count("\n")))
        y -= 12 * height + 12
    return content


@pytest.mark.parametrize(
    ("rows", "is_centered"),
    [
        ([("Ann\nMarsh", "Clerk\nWick"), ("Tom", "Pilot"), ("Sue\nReed", "Mate")], False),
        ([("Ann", "Clerk\nOf\nWick"), ("Tom", "Pilot"), ("Sue", "Mate\nOf\nColne")], True),
        ([(PROSE_1.strip(), PROSE_2.strip()), (PROSE_3.strip(), PROSE_1.strip())] * 2, False),
    ],
    ids=["capitals", "centered", "prose"],
)
def test_content_order_identifies_multiline_cells(rows, is_centered):
    actual = extract_table_rows(draw_cell_by_cell(*rows, xs=(50, 250), is_centered=is_centered))
    assert actual == ["|".join(map(unwrap_lines, row)) for row in rows]


def test_a_heading_drawn_with_the_next_first_cell_is_a_row_of_its_own():
    content = draw_cell_by_cell(("Ann\nMarsh", "Clerk"), ("Tom", "Pilot")) + draw_diagram(
        "Afloat\nSue     " + " " * 22 + "Mate", y=614
    )
    assert extract_table_rows(content) == ["Ann Marsh|Clerk", "Tom|Pilot", "Afloat|", "Sue|Mate"]


def test_cell_drawn_out_of_order_is_assigned_to_its_row():
    rows = [("Ann\nMarsh", "", "Wick"), *[("Tom\nReed", "Pilot", "Colne")] * 3]
    content = draw_cell_by_cell(*rows, xs=(50, 150, 250)) + draw_text(150, 650, "Clerk")
    assert extract_table_rows(content) == ["Ann Marsh|Clerk|Wick", *["Tom Reed|Pilot|Colne"] * 3]


def test_full_cell_is_split_from_the_next_at_a_narrow_gap():
    full = "BT /F 10 Tf 50 626 Td [(Iron)-400(screws)-700(130)-4200(Due)]TJ ET "
    paid = "Oak         740       Paid\n"
    assert (
        extract_table_rows(draw_diagram(paid * 2) + full + draw_diagram(paid * 2, y=614))[2]
        == "Iron screws|130|Due"
    )


def test_ruling_line_in_a_gap_is_one_column_edge():
    ruling = "=" * 24
    body = "|Wick |            3.5 |\n" * 5
    actual = extract_table_rows(
        draw_diagram(f"{ruling}\n|Port |Top             |\n{ruling}\n{body}{ruling}")
    )
    assert actual == ["Port|Top", *["Wick|3.5"] * 5]


def test_ruling_line_splits_a_string_between_words():
    grid = draw_diagram("===========\n|    |    |\n===========\n|Elm |300 |\n===========")
    assert extract_table_rows(grid + draw_text(56, 644, "Pine 740")) == ["Pine|740", "Elm|300"]


def test_thin_filled_rectangles_are_ruling_lines():
    rulings = "".join(f"50 {y} 100 0.5 re f " for y in (662, 632, 614, 596))
    text = draw_diagram("Ann     Clerk\nMarsh   Wick\n~\nTom     Pilot\n~\nSue     Mate")
    assert extract_table_rows(rulings + text) == ["Ann Marsh|Clerk Wick", "Tom|Pilot", "Sue|Mate"]


def test_caption_and_note_are_not_rows():
    diagram = "Tides\nWick      3.5\nColne     4.8\nAshby     5.2\nMetres"
    assert extract_block_texts(draw_diagram(diagram)) == [
        "Tides",
        "Wick|3.5\nColne|4.8\nAshby|5.2",
        "Metres",
    ]


def test_wide_vertical_gap_separates_two_tables():
    diagram = "Wick    3.5\nColne   4.8\nAshby   5.2\n\n\n\nOak     740\nTar     12"
    assert extract_block_texts(draw_diagram(diagram)) == [
        "Wick|3.5\nColne|4.8\nAshby|5.2",
        "Oak|740\nTar|12",
    ]


def test_prose_between_two_ruled_tables_belongs_to_neither():
    ruling = "=" * 31
    ruled = f"{ruling}\nPort     Height\n{ruling}\nWick     3.5\n{ruling}"
    expected = "Port|Height\nWick|3.5"
    assert extract_block_texts(draw_diagram(f"{ruled}\n{PROSE_1}\n{ruled}")) == [
        expected,
        unwrap_lines(PROSE_1),
        expected,
    ]


@pytest.mark.parametrize(
    "frame",
    [
        "44 400 400 266 re S 240 400 m 240 666 l S ",
        "".join(f"44 {y} m 444 {y} l S " for y in (690, 666, 400)),
    ],
)
def test_ruling_lines_around_page_columns_are_not_a_table(frame):
    left, right = (
        PROSE_1 + PROSE_2 + PROSE_3 + PROSE_1,
        PROSE_3.rstrip() + PROSE_2 + PROSE_1 + PROSE_3,
    )
    header = draw_diagram(join_side_by_side("Minutes", "March", column_width=34), y=674)
    text = extract_page_text(
        frame + header + draw_diagram(join_side_by_side(left, right, column_width=34))
    )
    assert "\n\n".join(paragraph.strip() for paragraph in (PROSE_1, PROSE_2, PROSE_3)) in text


def test_ruling_lines_through_words_are_a_chart():
    vertical = "".join(f"{x} 600 m {x} 670 l S " for x in (40, 62, 150, 240))
    horizontal = "".join(f"40 {y} m 240 {y} l S " for y in (600, 646, 670))
    assert extract_block_texts(vertical + horizontal + draw_diagram(PROSE_1)) == [
        unwrap_lines(PROSE_1)
    ]


def test_frame_is_not_a_lattice():
    frame = "44 520 400 146 re S "
    assert extract_block_texts(frame + draw_diagram(join_side_by_side(PROSE_1, PROSE_2))) == [
        unwrap_lines(PROSE_1),
        unwrap_lines(PROSE_2),
    ]


@pytest.mark.parametrize("caption", ["Staff", "Staff" + " " * 6 + "in the year of the great flood"])
def test_line_above_a_table_is_a_header_only_if_its_cells_fit(caption):
    ruling = "=" * 30
    actual = extract_block_texts(
        draw_diagram(f"{caption}\n{ruling}\nAnn     Clerk\n{ruling}\nTom     Pilot\n{ruling}")
    )
    assert actual[1:] == ["Ann|Clerk\nTom|Pilot"]


def test_ruled_tables_side_by_side_stay_apart():
    grid = "=========\n|A  |B  |\n=========\n|C  |D  |\n========="
    assert extract_block_texts(draw_diagram(grid) + draw_diagram(grid.lower(), x=250)) == [
        "A|B\nC|D",
        "a|b\nc|d",
    ]


def test_leaders_do_not_make_a_table_of_contents_into_prose():
    entries = [("Part one of it", "The old bridge and its past .... 1")] * 3
    assert extract_table_rows(draw_diagram("\n".join(map("    ".join, entries)))) == list(
        map("|".join, entries)
    )


def test_form_boxes_do_not_create_empty_cells():
    content = ""
    for n in range(8):
        y, x = 650 - 18 * n, 150 + 22 * n
        content += f"44 {y - 5} {x - 44} 18 re {x} {y - 5} {400 - x} 18 re S "
        content += draw_text(50, y, f"Label {n}") + draw_text(350, y, f"{n}00")
    assert extract_table_rows(content) == [f"Label {n}|{n}00" for n in range(8)]


def test_rotated_lattice_is_detected():
    grid = draw_diagram(
        "=============\n|Ann  |Clerk|\n|Marsh|Wick |\n=============\n|Tom  |Pilot|\n============="
    )
    assert extract_table_rows(f"0 1 -1 0 800 0 cm {grid}") == ["Ann Marsh|Clerk Wick", "Tom|Pilot"]


@pytest.mark.parametrize("value", ["1,346.40", "Paid in full"])
def test_single_label_stays_with_its_value(value):
    assert (
        extract_block_texts(draw_diagram(f"{PROSE_1}\nTotal        {value}\n{PROSE_2}"))[1]
        == f"Total|{value}"
    )


def test_form_fields_between_two_ruling_lines_are_two_rows():
    content = draw_diagram("""
        ==================================
        Number:             42        43
        Date:               May       June
        ==================================
        Gross profit        16        17
        ==================================
        Net income          25        40
        ==================================
    """)
    assert extract_table_rows(content)[:2] == ["Number:|42|43", "Date:|May|June"]


def test_a_bold_heading_is_not_part_of_the_label_below_it():
    content = draw_diagram("""
        Net income          $25       $40
        Gross profit        $16       $17

        Cash                $37       $39
    """)
    content += draw_text(50, 626, "At May 31,", font="Bold")
    rows = [row.rstrip("|") for row in extract_table_rows(content)]
    assert rows[2:] == ["At May 31,", "Cash|$37|$39"]
