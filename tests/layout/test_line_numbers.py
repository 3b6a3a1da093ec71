"""Line numbers leave the sentences, and the numbers of tables and lists stay."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_blocks
from tests.layout.pages import (
    PROSE_1,
    PROSE_2,
    PROSE_3,
    build_page,
    draw_text,
    extract_block_texts,
    unwrap_lines,
)

PROSE = PROSE_1 + PROSE_2 + PROSE_3
LINES = [line for line in PROSE.split("\n") if line]


def draw_column(texts, x, leading=12, y=700, **style):
    return "".join(
        draw_text(x, y - leading * index, str(text), **style) for index, text in enumerate(texts)
    )


def extract_document_text(content):
    return " ".join(block.text for block in extract_blocks(BytesIO(build_page(content))))


def extract_integers(content):
    return sorted(int(word) for word in extract_document_text(content).split() if word.isdecimal())


@pytest.mark.parametrize("x", [60, 320], ids=["left margin", "right margin"])
@pytest.mark.parametrize("size", [6, 10])
def test_line_numbers_follow_the_text_and_are_no_block(x, size):
    content = draw_column(LINES, 100) + draw_column(range(95, 107), x, size=size)
    *paragraphs, numbers = extract_block_texts(content)
    assert " ".join(paragraphs) == extract_document_text(content) == unwrap_lines(PROSE)
    assert numbers == " ".join(map(str, range(95, 107)))


def test_every_fifth_line_is_numbered():
    content = draw_column(LINES * 2, 100) + draw_column([5, 10, 15, 20], 60, leading=60, y=652)
    assert extract_document_text(content) == unwrap_lines(PROSE * 2)


def test_pleading_scale_beside_single_spaced_text():
    content = draw_column(LINES, 100, leading=13) + draw_column(range(1, 29), 60, leading=24)
    assert extract_document_text(content) == unwrap_lines(PROSE)


def test_testimony_of_one_line_answers():
    lines = ["Q. Did you see it?", "A. Yes."] * 12
    content = draw_column(lines, 100, leading=24) + draw_column(range(1, 25), 60, leading=24)
    assert extract_document_text(content) == " ".join(lines)


@pytest.mark.parametrize(
    "rows",
    [
        ["Who has seen the old bridge?", "Who has paid for the planks?"] * 12,
        ["length of the deck in metres", "weight of the deck in tonnes"] * 12,
        ["mend the deck of the bridge;"] * 23 + ["pay for all of the planks."],
        ["Oak", "Elm", "Ash", *[""] * 21],
    ],
    ids=["questions", "lowercase labels", "clauses", "form with empty rows"],
)
def test_row_numbers_are_content(rows):
    content = draw_column(rows, 100, leading=24) + draw_column(range(1, 25), 60, leading=24)
    assert extract_integers(content) == list(range(1, 25))


def test_numbers_of_a_table_with_further_columns_are_content():
    rows = ["approx. length of the deck", "approx. weight of the deck"] * 3
    content = draw_column(range(1, 7), 60) + draw_column(rows, 100) + draw_column("739264", 320)
    assert extract_integers(content) == sorted([*range(1, 7), 7, 3, 9, 2, 6, 4])


def test_numbers_centered_beside_cells_are_content():
    content = draw_column(LINES, 100) + draw_column([1, 2, 3], 60, leading=48, y=688)
    assert extract_integers(content) == [1, 2, 3]
