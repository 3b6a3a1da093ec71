"""The cells, spans and header rows of tables with vertical ruling lines or shaded cells."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_tables
from tests.layout.pages import (
    build_page,
    draw_diagram,
    draw_text,
    extract_block_texts,
    extract_table_rows,
)


def extract_single_table(content):
    (table,) = extract_tables(BytesIO(build_page(content)))
    return table


def extract_filled_rows(content):
    """Return the rows with `|` between cells. A spanning cell is repeated."""
    return ["|".join(row) for row in extract_single_table(content).to_rows()]


TWO_LEVEL_HEADER = """
    ===================
    |     |  Height   |
          =============
    |Port |Ebb  |Flood|
    ===================
    |Wick |2.8  |3.5  |
    ===================
    |Colne|3.1  |4.8  |
    ===================
    """
DIAGRAMS = {
    "row span and column span": (
        TWO_LEVEL_HEADER,
        ["Port|Height|Height", "Port|Ebb|Flood", "Wick|2.8|3.5", "Colne|3.1|4.8"],
    ),
    "unruled stub column follows the ruled rows": (
        """
        =============
        |Wick |Ebb  |
              =======
        |Colne|Flood|
              =======
        |Ashby|Slack|
        =============
        """,
        ["Wick|Ebb", "Colne|Flood", "Ashby|Slack"],
    ),
    "body without vertical lines follows the header's columns": (
        """
        ===================
        |Port |Ebb  |Flood|
        ===================
        |Wick   2.8   3.5 |
        ===================
        """,
        ["Port|Ebb|Flood", "Wick|2.8|3.5"],
    ),
    "label spans the unruled rows of its band": (
        """
        ===================
        |Port |Tide |Level|
        ===================
        |Wick |Ebb  |2.8  |
        |     |Flood|3.5  |
        ===================
        """,
        ["Port|Tide|Level", "Wick|Ebb|2.8", "Wick|Flood|3.5"],
    ),
    "blank line separates unruled rows": (
        """
        =============
        |Name |Post |
        =============
        |Ann  |Clerk|
        |     |     |
        |Tom  |Pilot|
        =============
        |Sue  |Mate |
        =============
        """,
        ["Name|Post", "Ann|Clerk", "Tom|Pilot", "Sue|Mate"],
    ),
}


@pytest.mark.parametrize("case", DIAGRAMS)
def test_cells_and_spans(case):
    diagram, expected = DIAGRAMS[case]
    assert extract_filled_rows(draw_diagram(diagram)) == expected


def test_header_includes_the_row_under_a_spanning_cell():
    cells = extract_single_table(draw_diagram(TWO_LEVEL_HEADER)).cells
    assert {cell.text for cell in cells if cell.is_header} == {"Port", "Height", "Ebb", "Flood"}


def draw_grid(xs, ys):
    return "".join(f"{x} {ys[0]} m {x} {ys[-1]} l S " for x in xs) + "".join(
        f"{xs[0]} {y} m {xs[-1]} {y} l S " for y in ys
    )


def test_wrapped_label_spans_the_rows_beside_it():
    content = draw_grid((44, 100, 150), (680, 662, 626)) + "100 644 m 150 644 l S "
    content += draw_diagram("Port     Tide", y=668) + draw_diagram("North\nWick", y=647)
    content += draw_diagram("Ebb\n~\nFlood", x=104)
    assert extract_filled_rows(content) == ["Port|Tide", "North Wick|Ebb", "North Wick|Flood"]


def test_rotated_header_is_in_its_cell_and_nowhere_else():
    content = draw_grid((44, 100, 150), (700, 662, 644, 626)) + draw_text(50, 670, "Port")
    content += draw_diagram("Wick      2.8\n~\nColne     3.1")
    content += f"q 0 1 -1 0 0 0 cm {draw_text(665, -120, 'Ebb') + draw_text(665, -132, 'tide')} Q "
    assert extract_block_texts(content) == ["Port|Ebb tide\nWick|2.8\nColne|3.1"]


def test_clipped_text_stays_in_its_cell():
    content = draw_grid((44, 100, 170), (662, 644, 626)) + draw_diagram("Tar       12", y=632)
    content += f"q 44 644 56 18 re W n {draw_text(50, 650, 'Elm decking')} Q "
    content += f"q 100 644 70 18 re W n {draw_text(116, 650, '740')} Q "
    assert extract_table_rows(content) == ["Elm decking|740", "Tar|12"]


def test_caption_and_note_inside_the_frame_are_not_rows():
    diagram = """
        =============
        |Table 1    |
        =============
        |Ann  |Clerk|
        =============
        |Tom  |Pilot|
        =============
        |Note: new  |
        =============
        """
    expected = ["Table 1", "Ann|Clerk\nTom|Pilot", "Note: new"]
    assert extract_block_texts(draw_diagram(diagram)) == expected


def test_shaded_cells_replace_ruling_lines():
    bboxes = ["44 644 112 18", "44 608 56 36", "100 626 56 18", "100 608 56 18"]
    bboxes += ["156 644 56 18", "156 626 56 18", "156 608 56 18"]
    content = "q 0.8 g " + "".join(f"{bbox} re f " for bbox in bboxes) + "Q "
    content += draw_diagram("Tide               Level\n~\n         Ebb       2.8")
    content += draw_text(50, 623, "Wick") + draw_diagram("Flood     3.5", 104, 614)
    assert extract_filled_rows(content) == ["Tide|Tide|Level", "Wick|Ebb|2.8", "Wick|Flood|3.5"]


def test_partly_shaded_table_is_not_cut_at_the_end_of_the_shading():
    content = "".join(f"{x} {y} 56 18 re f " for x in (44, 100) for y in (644, 626))
    rows = ["Port     Level", "Wick     2.8", "Colne    3.1", "Ashby    4.8"]
    actual = extract_table_rows(f"q 0.8 g {content} Q " + draw_diagram("\n~\n".join(rows)))
    assert actual == ["Port|Level", "Wick|2.8", "Colne|3.1", "Ashby|4.8"]


def test_padded_rules_with_unruled_columns_and_a_centered_label():
    content = "".join(f"44 {y} m 260 {y} l S " for y in (696, 664, 632, 600))
    content += "".join(
        f"160 {y} m 160 {top} l S " for y, top in ((667, 693), (635, 661), (603, 629))
    )
    content += draw_text(190, 682, "Height") + draw_text(50, 644, "Wick")
    content += draw_diagram("Port     Day        Ebb    Flood", y=670)
    content += draw_diagram("Mon        2.8    3.5\nTue        2.9    3.6", x=104)
    content += draw_diagram("Colne    Mon        3.1    4.8\nAshby    Tue        3.2    4.9", y=618)
    assert extract_filled_rows(content) == [
        "Port|Day|Height|Height",
        "Port|Day|Ebb|Flood",
        "Wick|Mon|2.8|3.5",
        "Wick|Tue|2.9|3.6",
        "Colne|Mon|3.1|4.8",
        "Ashby|Tue|3.2|4.9",
    ]


def test_header_with_vertical_lines_stays_with_its_unruled_body():
    content = draw_grid((44, 100, 150, 200), (662, 645))
    content += draw_diagram("Port     Ebb      Flood")
    content += draw_diagram("Wick     2.8      3.5\nColne    3.1      4.8", y=634)
    assert extract_table_rows(content) == ["Port|Ebb|Flood", "Wick|2.8|3.5", "Colne|3.1|4.8"]


def test_grid_lines_with_scattered_labels_are_not_a_table():
    content = draw_grid(range(40, 300, 50), range(700, 580, -20))
    labels = [(100, 666), (200, 666), (150, 646), (250, 626)]
    content += "".join(draw_text(x, y, "41") for x, y in labels)
    assert not any(
        len(table.to_rows()[0]) > 4 for table in extract_tables(BytesIO(build_page(content)))
    )


@pytest.mark.parametrize(
    ("second_row", "expected"),
    [
        ("(ft)   |(m)   ", ["Port|Ebb (ft)|Flood (m)"]),
        ("(1)    |(2)   ", ["Port|Ebb|Flood", "Port|(1)|(2)"]),
    ],
)
def test_ruled_unit_is_part_of_its_column_label(second_row, expected):
    diagram = f"""
        ======================
        |Port |Ebb    |Flood |
              ================
        |     |{second_row}|
        ======================
        |Wick |2.8    |3.5   |
        ======================
        """
    assert extract_filled_rows(draw_diagram(diagram)) == [*expected, "Wick|2.8|3.5"]
