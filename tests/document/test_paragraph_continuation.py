"""Paragraphs that continue across columns, pages and floats."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_markdown
from pdfminer_differences.document import paragraph_stream
from pdfminer_differences.document.classifier import has_caption_label
from tests.support.builder import build_standard_font
from tests.support.letter_pages import build_letter_pdf, extract_letter_blocks, show_line

# Digits have one width, so lines that differ only in them are justified.
OPEN_LINE = "the barge took {} sacks of grain down to the"
CLOSED_LINE = "the barge took {} sacks of grain down to us ."
LOWERCASE_END = ["harbour, where the 10 porters stood waiting at", "the gate."]
UPPERCASE_END = ["Thames, where the 10 porters stood waiting at", "the gate."]


def build_lines(start=10, count=4, template=OPEN_LINE):
    return [template.format(number) for number in range(start, start + count)]


def draw_lines(lines, top, x=72, size=10, indent=0):
    return "".join(
        show_line(text, top - 1.2 * size * n, size, x + (0 if n else indent))
        for n, text in enumerate(lines)
    )


def read_paragraphs(*pages):
    return [b.text for b in extract_letter_blocks(pages) if b.kind in ("paragraph", "list_item")]


START = build_lines()
FIRST_PAGE = draw_lines(START, 200)


@pytest.mark.parametrize("end", [LOWERCASE_END, UPPERCASE_END])
def test_paragraph_continues_on_the_next_page(end):
    [first_part] = extract_letter_blocks([FIRST_PAGE])
    [block] = extract_letter_blocks([FIRST_PAGE, draw_lines(end, 650)])
    assert block.text == "".join(span.text for span in block.spans) == " ".join(START + end)
    assert (block.page, block.bbox) == (1, first_part.bbox)
    assert [region.page for region in block.regions] == [1, 2]
    assert block.page_breaks == ((len(" ".join(START)) + 1, 2),)


def test_paragraph_continues_in_the_next_column():
    end = [*build_lines(20), "quay."]
    [block] = extract_letter_blocks([draw_lines(START, 600) + draw_lines(end, 600, x=320)])
    assert block.text == " ".join(START + end)
    assert (len(block.regions), block.page_breaks) == (2, ())


def test_paragraph_continues_past_a_footnote_and_a_page_of_floats():
    pages = [
        FIRST_PAGE + show_line("1 The sacks were sealed.", 110, 7),
        show_line("Figure 1: A barge", 400) + show_line("Tons", 500),
        draw_lines(UPPERCASE_END, 650),
    ]
    assert read_paragraphs(*pages)[0] == " ".join(START + UPPERCASE_END)


def test_list_item_continues_on_the_next_page():
    page = show_line("•", 200, x=60) + FIRST_PAGE
    [block] = extract_letter_blocks([page, draw_lines(LOWERCASE_END, 650)])
    assert (block.kind, block.text) == ("list_item", " ".join(["•", *START, *LOWERCASE_END]))


@pytest.mark.parametrize(
    ("head", "tail", "expected"),
    [("mul-", "tiple", "multiple"), ("Anglo-", "Saxon", "Anglo-Saxon")],
)
def test_word_is_joined_across_pages(head, tail, expected):
    first_page = draw_lines([*START, f"the barge took its sacks of grain to {head}"], 200)
    second_page = draw_lines([f"{tail} ports, where the porters stood waiting", "for it."], 650)
    [block] = extract_letter_blocks([first_page, second_page])
    assert f"grain to {expected} ports" in block.text
    assert block.text == "".join(span.text for span in block.spans)


def test_page_may_end_in_mid_sentence_with_a_short_line():
    first_page = draw_lines([*START, "small"], 200)
    assert len(read_paragraphs(first_page, draw_lines(LOWERCASE_END, 650))) == 1
    assert len(read_paragraphs(first_page, draw_lines(UPPERCASE_END, 650))) == 2


@pytest.mark.parametrize(("indent", "expected_count"), [(0, 1), (15, 2)])
def test_indent_decides_after_a_full_line_that_ends_a_sentence(indent, expected_count):
    first_page = draw_lines(build_lines(template=CLOSED_LINE), 200)
    second_page = draw_lines(UPPERCASE_END, 650, indent=indent)
    assert len(read_paragraphs(first_page, second_page)) == expected_count


@pytest.mark.parametrize(
    "second_page",
    [
        show_line("Harbours", 670, 16) + draw_lines(LOWERCASE_END, 650),
        draw_lines(LOWERCASE_END, 650, size=8),
        show_line("Invoice of the harbour office 416", 650),
        draw_lines([" ".join(UPPERCASE_END[:1] * 2), "the gate."], 650),
    ],
    ids=["heading", "other size", "label", "other width"],
)
def test_unrelated_text_does_not_continue_a_paragraph(second_page):
    assert read_paragraphs(FIRST_PAGE, second_page)[0] == " ".join(START)


def test_paragraph_does_not_continue_over_an_unselected_page():
    data = build_letter_pdf([FIRST_PAGE, "", draw_lines(LOWERCASE_END, 650)])
    markdown = extract_markdown(BytesIO(data), page_numbers=[0, 2])
    assert f"{START[-1]}\n\n" in markdown


def test_page_limit_starts_another_paragraph(monkeypatch):
    monkeypatch.setattr(paragraph_stream, "MAX_PARAGRAPH_PAGE_COUNT", 2)
    blocks = extract_letter_blocks([draw_lines(build_lines(10 * n), 400) for n in (1, 2, 3)])
    assert [[region.page for region in block.regions] for block in blocks] == [[1, 2], [3]]


def test_equation_number_is_no_marker_of_the_next_column():
    page = draw_lines(build_lines(10, 6), 600) + show_line("x = y + z", 528, x=130)
    page += show_line("(1)", 528, x=260) + draw_lines(build_lines(20, 6), 516)
    right = build_lines(30, 13)
    blocks = extract_letter_blocks([page + draw_lines(right, 600, x=290)])
    assert any(" ".join(right) in block.text for block in blocks)


@pytest.mark.parametrize(
    "lines",
    [
        ["the barge took 14 sacks, as Moore et al.", "[41] report in their book."],
        [OPEN_LINE.format(14), "– or so they say – quay."],
    ],
    ids=["abbreviation", "dash"],
)
def test_marker_inside_a_sentence_starts_no_block(lines):
    assert read_paragraphs(draw_lines(START + lines, 600)) == [" ".join(START + lines)]


def test_slightly_short_line_ends_a_justified_paragraph():
    first = [*START, "the barge took 14 sacks of grain to town."]
    second = [*build_lines(20, 2), "quay."]
    assert read_paragraphs(draw_lines(first + second, 600)) == [" ".join(first), " ".join(second)]


def test_short_line_in_another_font_is_a_block():
    font = build_standard_font("Times-Italic")
    page = show_line("River trade", 612, font="F") + draw_lines(UPPERCASE_END, 600)
    blocks = extract_letter_blocks([page], font=font)
    assert [block.text for block in blocks] == ["River trade", " ".join(UPPERCASE_END)]


@pytest.mark.parametrize("label", ["Figure 1 A barge", "Figure\xa01\u2003A barge"])
def test_caption_label_may_have_any_space(label):
    assert has_caption_label(label)


def test_paragraph_continues_below_its_drop_cap():
    beside = [
        "he barge took 10 sacks of grain down to the",
        "quay, and 11 sacks of salt up to the old mill.",
    ]
    below = ["There the 10 porters stood waiting at the gate", "for it."]
    page = show_line("T", 588, 28) + draw_lines([*beside[:1], *beside], 600, x=90)
    assert len(read_paragraphs(page + draw_lines(below, 564))) == 1


@pytest.mark.parametrize(("caption", "expected_count"), [("Figure 1: A barge", 1), ("", 2)])
def test_paragraph_continues_in_its_column_only_past_a_caption(caption, expected_count):
    page = draw_lines(START, 600) + show_line(caption, 450) + draw_lines(LOWERCASE_END, 400)
    assert len(read_paragraphs(page)) == expected_count


def test_paragraph_continues_past_the_note_of_a_float():
    note = draw_lines(["Weights are those of the sacks when dry."], 650, x=85)
    second_page = note + draw_lines(LOWERCASE_END, 600)
    assert read_paragraphs(FIRST_PAGE, second_page)[0] == " ".join(START + LOWERCASE_END)


def test_continuation_does_not_skip_a_line_in_another_size():
    first_page = FIRST_PAGE + show_line("/var/barges/cargo/manifest.xml and the", 152, 9)
    assert read_paragraphs(first_page, draw_lines(LOWERCASE_END, 650))[0] == " ".join(START)


@pytest.mark.parametrize(("size", "expected_count"), [(10, 2), (6, 1)])
def test_formula_ends_a_paragraph_unless_it_is_in_small_type(size, expected_count):
    formula = show_line("x = y + 2z", 650, size, x=140) + show_line("(1)", 650, size, x=260)
    blocks = extract_letter_blocks([FIRST_PAGE, formula + draw_lines(LOWERCASE_END, 620)])
    assert sorted(block.kind for block in blocks) == ["formula", *["paragraph"] * expected_count]


def test_a_table_without_a_caption_ends_the_paragraph_above_it():
    table = "".join(
        show_line(cell, 140 - 14 * y, x=72 + 90 * x)
        for y, row in enumerate([("Oats", "12", "14"), ("Rye", "7", "9"), ("Wheat", "30", "28")])
        for x, cell in enumerate(row)
    )
    blocks = extract_letter_blocks([FIRST_PAGE + table, draw_lines(LOWERCASE_END, 650)])
    assert [block.kind for block in blocks] == ["paragraph", "table", "paragraph"]
