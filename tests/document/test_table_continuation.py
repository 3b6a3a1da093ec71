"""Captions, and tables that continue over pages."""

import json
from io import BytesIO

import pytest

from pdfminer_differences import extract_markdown, extract_tables
from pdfminer_differences.document import table_stream
from pdfminer_differences.document.blocks import build_text_blocks
from pdfminer_differences.exporters.json_lines import format_json_lines
from tests.support.letter_pages import (
    build_letter_pdf,
    extract_letter_blocks,
    show_line,
    show_paragraph,
)

HEADER = ["Sector", "Habitat", "Birds"]
COLUMNS = (72, 220, 380)


def build_rows(start, count=5):
    return [[f"Plot {n}", "Mudflat", str(400 + 7 * n)] for n in range(start, start + count)]


def draw_table(rows, top, columns=COLUMNS, size=10, header_font="Plain"):
    return "".join(
        show_line(text, top - 16 * index, size, x, "Plain" if index else header_font)
        for index, row in enumerate(rows)
        for x, text in zip(columns, row, strict=True)
    )


FIRST_ROWS = [HEADER, *build_rows(0)]
FIRST_PAGE = show_paragraph(0) + draw_table(FIRST_ROWS, 180)


def read_tables(*pages, **keywords):
    return list(extract_tables(BytesIO(build_letter_pdf(pages)), **keywords))


def read_rows(*pages, **keywords):
    return [table.to_rows() for table in read_tables(*pages, **keywords)]


@pytest.mark.parametrize("header", [[], [HEADER]], ids=["no header", "repeated header"])
@pytest.mark.parametrize("margin", [0, 30])
def test_continued_table_is_one_table(header, margin):
    columns = [x + margin for x in COLUMNS]
    [table] = read_tables(FIRST_PAGE, draw_table(header + build_rows(5), 700, columns))
    assert table.to_rows() == [HEADER, *build_rows(0, 10)]
    assert [cell.page for cell in table.cells] == [1] * 18 + [2] * 15
    assert not any(cell.is_header for cell in table.cells[3:])


def test_repeated_header_names_the_dataframe_columns():
    [table] = read_tables(FIRST_PAGE, draw_table([HEADER, *build_rows(5)], 700))
    assert list(table.to_dataframe().columns) == HEADER


def build_long_table_pages(page_count):
    return [
        draw_table([HEADER, *build_rows(37 * n, 37)], 700) + show_line(f"Page {n + 1}", 30)
        for n in range(page_count)
    ]


def test_blocks_json_lines_and_markdown_have_one_table():
    pages = build_long_table_pages(4)
    blocks = extract_letter_blocks(pages)
    assert [(b.kind, b.page) for b in blocks] == [
        ("table", 1),
        *(("footer", n) for n in range(1, 5)),
    ]
    entries = json.loads(format_json_lines("a.pdf", blocks[:1], "good"))
    assert entries["rows"] == [HEADER, *build_rows(0, 148)]
    assert (entries["pages"], entries["cells"][-1]["page"]) == ([1, 2, 3, 4], 4)
    markdown = extract_markdown(BytesIO(build_letter_pdf(pages)))
    assert (markdown.count("Sector"), markdown.count("<!-- page")) == (1, 4)


def test_page_limit_starts_another_table(monkeypatch):
    monkeypatch.setattr(table_stream, "MAX_TABLE_PAGE_COUNT", 2)
    assert [table.pages for table in read_tables(*build_long_table_pages(3))] == [(1, 2), (3,)]


def test_pages_are_not_withheld_after_the_table_ends(monkeypatch):
    page_numbers = []

    def record_pages(*arguments):
        for features, blocks in build_text_blocks(*arguments):
            page_numbers.append(features.number)
            yield features, blocks

    monkeypatch.setattr("pdfminer_differences.pipeline.build_text_blocks", record_pages)
    pages = [*build_long_table_pages(2), *map(show_paragraph, range(6))]
    next(extract_tables(BytesIO(build_letter_pdf(pages))))
    assert page_numbers == [1, 2, 3]


def test_single_row_on_the_next_page_is_appended():
    second_page = draw_table(build_rows(5, 1), 700) + show_paragraph(1)
    assert read_rows(FIRST_PAGE, second_page) == [[HEADER, *build_rows(0, 6)]]


def test_header_at_the_bottom_of_a_page_stays_with_its_body():
    first_page = show_paragraph(0) + draw_table([HEADER], 110)
    assert read_rows(first_page, draw_table(build_rows(0), 700)) == [FIRST_ROWS]


def test_column_that_is_empty_on_one_page_keeps_its_index():
    rows = [[label, "", count] for label, _, count in build_rows(5)]
    assert read_rows(FIRST_PAGE, draw_table(rows, 700)) == [FIRST_ROWS + rows]


def test_footnote_does_not_end_the_table():
    first_page = FIRST_PAGE + show_line("1 Counted at low tide.", 70, 7)
    assert read_rows(first_page, draw_table(build_rows(5), 700)) == [[HEADER, *build_rows(0, 10)]]


@pytest.mark.parametrize(
    "second_page",
    [
        draw_table([["Town", "County", "Fare"], *build_rows(5)], 700),
        draw_table([["Sector", "Habitat", "2024"], *build_rows(5)], 700),
        draw_table(build_rows(5), 700, columns=(72, 160, 480)),
        draw_table(build_rows(5), 700, size=8),
        draw_table(build_rows(5), 400),
        show_line("Table 2: Waders", 700) + draw_table([HEADER, *build_rows(5)], 675),
        show_line("Waders", 700, 16) + draw_table([HEADER, *build_rows(5)], 670),
    ],
    ids=["header", "year", "columns", "font size", "not at the top", "caption", "heading"],
)
def test_distinct_table_on_the_next_page_is_not_merged(second_page):
    assert [table.pages for table in read_tables(FIRST_PAGE, second_page)] == [(1,), (2,)]


def test_bold_first_row_starts_another_text_table():
    rows = [["Ayr", "Ferry", "Daily"], ["Ely", "Train", "Hourly"], ["Rye", "Coach", "Weekly"]] * 2
    second_page = draw_table([["Port", "Vessel", "Owner"], *rows], 700, header_font="F")
    assert len(read_tables(draw_table([HEADER, *rows], 190), second_page)) == 2


def test_table_that_ends_above_the_bottom_does_not_continue():
    second_page = draw_table([HEADER, *build_rows(5)], 700)
    assert len(read_tables(draw_table(FIRST_ROWS, 700), second_page)) == 2


def test_copy_of_a_page_is_not_a_continuation():
    [page] = build_long_table_pages(1)
    assert len(read_tables(page, page)) == 2


def test_table_does_not_continue_over_unselected_pages():
    tables = read_tables(*build_long_table_pages(3), page_numbers=[0, 2])
    assert [table.pages for table in tables] == [(1,), (3,)]


def test_data_row_that_equals_the_first_row_is_kept():
    rows = build_rows(0, 1) + build_rows(5)
    tables = read_rows(draw_table(build_rows(0), 170), draw_table(rows, 700))
    assert tables == [build_rows(0) + rows]


@pytest.mark.parametrize("note", ["Table 1 (continued)", "Table 1. Cont.", "Table 1: Waders"])
def test_label_declares_a_continuation(note):
    first_page = show_line("Table 1: Waders", 625) + draw_table(FIRST_ROWS, 600)
    second_page = show_line(note, 525) + draw_table([HEADER, *build_rows(5)], 500, (72, 160, 480))
    [table] = read_tables(first_page, second_page)
    assert (table.caption, table.to_rows()) == ("Table 1: Waders", [HEADER, *build_rows(0, 10)])
    markdown = extract_markdown(BytesIO(build_letter_pdf([first_page, second_page])))
    assert markdown.count("Table 1") == 1


@pytest.mark.parametrize(("columns", "table_count"), [(COLUMNS, 1), ((72, 160, 480), 2)])
def test_bare_note_needs_aligned_columns(columns, table_count):
    second_page = show_line("(continued)", 525) + draw_table(build_rows(5), 500, columns)
    assert len(read_tables(FIRST_PAGE, second_page)) == table_count


@pytest.mark.parametrize(("note", "table_count"), [("Table A-2. Waders—Continued", 1), ("", 2)])
def test_table_notes_end_a_table_unless_a_label_continues_it(note, table_count):
    first_page = FIRST_PAGE + show_line("Source: the survey of the northern shore.", 80, 8)
    second_page = show_line(note, 690) + draw_table([HEADER, *build_rows(5)], 665)
    assert len(read_tables(first_page, second_page)) == table_count


def test_section_note_declares_no_continuation():
    second_page = show_line("Notes (continued)", 525) + draw_table([HEADER, *build_rows(5)], 500)
    assert len(read_tables(FIRST_PAGE, second_page)) == 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (show_line("Table 1: Waders", 625), "Table 1: Waders"),
        (show_line("Table 1: Waders", 495), "Table 1: Waders"),
        (show_line("Table 1", 650, font="F") + show_line("Waders", 625), "Table 1 Waders"),
        (show_line("Table A-1: Waders", 640) + show_line("Counts", 622, 8), "Table A-1: Waders"),
        (show_line("Figure 1: A boat", 625), None),
        (show_line("Table 1: Waders", 300), None),
    ],
    ids=["above", "below", "separate title", "subtitle", "figure", "distant"],
)
def test_caption(content, expected):
    [table] = read_tables(content + draw_table(FIRST_ROWS, 600))
    assert table.caption == expected


def test_caption_between_two_tables_goes_to_the_one_without():
    page = show_line("Table 1: Waders", 625) + draw_table(FIRST_ROWS, 600)
    page += show_line("Table 2: Gulls", 490) + draw_table(FIRST_ROWS, 450, (72, 160, 480))
    assert [table.caption for table in read_tables(page)] == ["Table 1: Waders", "Table 2: Gulls"]


def test_unit_note_above_a_table_is_not_a_heading():
    page = show_line("(In millions)", 640, font="F") + draw_table(FIRST_ROWS, 600)
    assert [block.kind for block in extract_letter_blocks([page])] == ["paragraph", "table"]
