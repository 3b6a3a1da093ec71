"""Columns, headers and spans of tables without vertical ruling lines."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_tables
from tests.layout.pages import build_page, draw_diagram, draw_text

RULE = "=" * 44
BODY = """\
Wick    3.5      2.8      1.5      1.1
Colne   4.8      3.1      2.5      1.9
Ashby   5.2      3.9      2.7      2.2
"""
LABELS = "Port    Top      Ebb      Top      Ebb\n"


def extract_only_table(content):
    (table,) = extract_tables(BytesIO(build_page(content)))
    return table


def extract_rows(content):
    return ["|".join(row) for row in extract_only_table(content).to_rows()]


def get_spans(table):
    return {cell.text: (cell.row_span, cell.column_span) for cell in table.cells}


def get_header_texts(table):
    return [cell.text for cell in table.cells if cell.is_header and cell.text]


def test_underline_gives_a_left_aligned_header_its_columns():
    groups = "        Wet               Dry\n~\n"
    underlines = "95 638 m 173 638 l 203 638 m 281 638 l S "
    table = extract_only_table(
        underlines + draw_diagram(f"{RULE}\n{groups}{LABELS}{RULE}\n{BODY}{RULE}")
    )
    spans = get_spans(table)
    assert (spans["Port"], spans["Wet"], spans["Dry"]) == ((2, 1), (1, 2), (1, 2))
    assert get_header_texts(table) == ["Port", "Wet", "Dry", "Top", "Ebb", "Top", "Ebb"]


def test_underline_with_a_small_gap_under_its_header_is_one_line():
    groups = draw_text(122, 644, "Wet") + draw_text(230, 644, "Dry")
    segments = ((95, 134), (137, 173), (203, 242), (245, 281))
    underlines = "".join(f"{left} 638 m {right} 638 l S " for left, right in segments)
    diagram = draw_diagram(f"{RULE}\n~\n~\n~\n{LABELS}{RULE}\n{BODY}{RULE}")
    assert extract_rows(groups + underlines + diagram)[0] == "Port|Wet|Wet|Dry|Dry"


def test_header_between_two_columns_spans_them_and_adds_none():
    groups = draw_text(125, 662, "Wet") + draw_text(233, 662, "Dry")
    assert extract_rows(groups + draw_diagram(LABELS + BODY))[:3] == [
        "Port|Wet|Wet|Dry|Dry",
        "Port|Top|Ebb|Top|Ebb",
        "Wick|3.5|2.8|1.5|1.1",
    ]


@pytest.mark.parametrize("gap", [12, 22])
def test_single_group_header_stays_with_its_table(gap):
    content = draw_text(170, 650 + gap, "Heights") + draw_diagram(LABELS + BODY)
    assert extract_rows(content)[0] == "Port|Heights|Heights|Heights|Heights"


def test_wrapped_label_in_the_middle_column_is_no_group_header():
    diagram = """
        ==================================
                         Mean
        Port    Top      depth    Ebb
        ==================================
        Wick    3.5      12.80    1.5
        Colne   4.8      13.10    2.5
        ==================================
        """
    assert extract_rows(draw_diagram(diagram))[0] == "Port|Top|Mean depth|Ebb"


def test_years_are_column_labels():
    table = extract_only_table(draw_diagram("Port    2019     2020     2021     2022\n" + BODY))
    assert get_header_texts(table) == ["Port", "2019", "2020", "2021", "2022"]


def test_rows_above_a_total_are_no_header():
    total = "Sum     9.5      9.8      6.7      5.2\n"
    table = extract_only_table(draw_diagram(f"{RULE}\n{BODY}{RULE}\n{total}{RULE}"))
    assert get_header_texts(table) == []


def test_header_far_above_its_body_stays_with_it():
    content = draw_diagram(LABELS, y=662) + draw_diagram(BODY, y=638)
    assert extract_rows(content)[:2] == ["Port|Top|Ebb|Top|Ebb", "Wick|3.5|2.8|1.5|1.1"]


def test_columns_that_are_close_in_every_row_stay_apart():
    content = "".join(
        draw_text(50, 650 - 12 * index, port)
        + f"BT /F 10 Tf 150 {650 - 12 * index} Td [(3.5)-750(2.8)-750(1.5)]TJ ET "
        for index, port in enumerate(["Wick", "Colne", "Ashby"])
    )
    assert extract_rows(content) == [f"{port}|3.5|2.8|1.5" for port in ("Wick", "Colne", "Ashby")]


def test_group_label_spans_its_rows_but_not_a_total():
    diagram = """
        Port    Tide     Height
        Wick    Ebb      2.8
                Flood    3.5
        Colne   Ebb      3.1
                         9.4
        """
    spans = get_spans(extract_only_table(draw_diagram(diagram)))
    assert (spans["Wick"], spans["Colne"]) == ((2, 1), (1, 1))


def test_section_label_spans_the_row_only_if_it_crosses_a_column():
    diagram = f"{RULE}\n{LABELS}{RULE}\nNorth\n{BODY}Ports_of_the_south\n{BODY}{RULE}"
    spans = get_spans(extract_only_table(draw_diagram(diagram)))
    assert (spans["North"], spans["Ports of the south"]) == ((1, 1), (1, 5))


def test_short_label_above_values_is_a_section_in_a_padded_table():
    diagram = f"{RULE}\n{LABELS}{RULE}\nNorth\n{BODY}~\nSouth\n{BODY}{RULE}"
    assert extract_rows(draw_diagram(diagram))[1:3] == ["North||||", "Wick|3.5|2.8|1.5|1.1"]


def test_label_that_ends_beside_its_values_is_one_cell():
    diagram = f"{LABELS}{BODY}Isle\nof_Ely  1.0      2.0      3.0      4.0"
    assert extract_rows(draw_diagram(diagram))[-1] == "Isle of Ely|1.0|2.0|3.0|4.0"


def test_ruling_lines_between_groups_do_not_merge_rows_of_words():
    words = "Quay    Yes      No       Yes      No\nCrane   No       No       Yes      Yes\n"
    rows = extract_rows(draw_diagram(f"{RULE}\n{LABELS}{RULE}\n{BODY}{RULE}\n{words}{RULE}"))
    assert rows[-2:] == ["Quay|Yes|No|Yes|No", "Crane|No|No|Yes|Yes"]


def test_vertical_lines_between_groups_do_not_part_the_header():
    groups = "Day          10                30\n"
    labels = "Port    4C       9C       4C       9C\n"
    diagram = f"{RULE}\n{groups}{RULE}\n{labels}{RULE}\n{BODY}{RULE}"
    separators = "90 638 m 90 578 l 190 638 m 190 578 l S "
    rows = extract_rows(separators + draw_diagram(diagram))
    assert rows[:2] == ["Day|10|10|30|30", "Port|4C|9C|4C|9C"]


def test_amounts_in_the_last_rows_stay_in_their_ruled_table():
    words = "Quay    Yes      No       Yes      No\nCrane   No       No       Yes      Yes\n"
    amounts = "Ships   7,956    7,956    7,956    7,956\nBoats   1,200    1,300    1,400    1,500\n"
    diagram = f"{RULE}\n{LABELS}{RULE}\n{BODY}{RULE}\n{words}{RULE}\n{amounts}{RULE}"
    assert len(extract_rows(draw_diagram(diagram))) == 8


def test_label_that_is_offset_from_its_values_adds_no_column():
    labels = "Port    Top      Ebb      Top  Ebb\n"
    rows = extract_rows(draw_diagram(f"{RULE}\n{labels}{RULE}\n{BODY}{RULE}"))
    assert rows[1] == "Wick|3.5|2.8|1.5|1.1"


@pytest.mark.parametrize(("upper", "lower"), [("Port", ""), ("", "Port")])
def test_label_keeps_its_row_in_a_header_without_groups(upper, lower):
    header = f"{upper:8}Top      Ebb      Top      Ebb\n~\n{lower:8}Ft       Ft       Yd       Yd\n"
    rows = extract_rows(draw_diagram(f"{RULE}\n{header}{RULE}\n{BODY}{RULE}"))
    assert rows[:2] == [f"{upper}|Top|Ebb|Top|Ebb", f"{lower}|Ft|Ft|Yd|Yd"]


WIDE_LABELS = "Port    Top      Ebb      Low      Neap     Gale     Calm\n"
WIDE_BODY = """\
Wick    3.5      2.8      1.5      1.1      4.4      0.5
Colne   4.8      3.1      2.5      1.9      5.4      0.7
"""


def test_date_in_a_group_header_is_not_split_into_amounts():
    date, ruling = "Year" + " " * 22 + "May 26, 2031\n", "=" * 58 + "\n"
    table = extract_only_table(
        draw_diagram(ruling + date + WIDE_LABELS + ruling + WIDE_BODY + ruling)
    )
    assert "May 26, 2031" in get_header_texts(table)


@pytest.mark.parametrize(("ruling", "column_span"), [(" " * 7 + "=" * 50 + "\n", 6), ("", 2)])
def test_unit_note_under_a_ruling_line_spans_the_columns_that_center_it(ruling, column_span):
    note = " " * 27 + "(In_metres)\n"
    table = extract_only_table(draw_diagram(WIDE_LABELS + ruling + note + WIDE_BODY))
    assert get_spans(table)["(In metres)"][1] == column_span


@pytest.mark.parametrize(
    ("header_font", "body_font", "expected"),
    [("Bold", "F", 1), ("F", "F", 0), ("Bold", "Bold", 0)],
)
def test_bold_first_row_is_the_header_of_a_table_of_words(header_font, body_font, expected):
    header = draw_diagram("Port    Coast    Trade", font=header_font)
    body = "Wick    North    Fish\nColne   East     Grain\nAshby   West     Coal"
    table = extract_only_table(header + draw_diagram(body, y=638, font=body_font))
    assert table.header_row_count == expected


def test_centered_labels_left_of_right_aligned_values_keep_their_columns():
    diagram = """
        ==========================================================
                 Ebb                Flood               Neap
        ==========================================================
        Wick               3.5                2.8              1.5
        Colne              4.8                3.1              2.5
        ==========================================================
    """
    assert extract_rows(draw_diagram(diagram))[:2] == ["|Ebb|Flood|Neap", "Wick|3.5|2.8|1.5"]
