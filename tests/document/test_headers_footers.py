"""Detection of headers and footers, and of content that only resembles them."""

import pytest

from tests.support.letter_pages import extract_letter_blocks, show_line, show_paragraph

NAMES = ["", "Harbours", "Markets", "Bridges"]


def extract_margin_texts(draw_edge, page_numbers=(1, 2, 3)):
    text_blocks = extract_letter_blocks([draw_edge(n) + show_paragraph(n) for n in page_numbers])
    return [block.text for block in text_blocks if block.kind in ("header", "footer")]


def draw_table(top):
    rows = [("Name", "Kind", "Sum"), ("Oak", "tree", "12"), ("Rye", "grass", "7")]
    return "".join(
        show_line(cell, top - 12 * r, x=72 + 120 * c)
        for r, row in enumerate(rows)
        for c, cell in enumerate(row)
    )


MARGIN_CASES = {
    "head": ("Annual report", 750),
    "foot": ("Annual report, sheet {}", 40),
    "number": ("- {} -", 40),
    "of": ("Page {} of 3", 40),
    "appendix": ("A-{}", 40),
    "LaTeX's foot": ("{}", 135),
    "LaTeX's head": ("Annual report", 660),
}
CONTENT_CASES = {
    "slide title": lambda n: show_line("Results", 740, 24),
    "displayed number": lambda n: show_line(f"Page {n}", 700, 60),
    "exercise": lambda n: show_line(f"Exercise {n}", 740, 12, font="F") + show_paragraph(n, 715),
    "section": lambda n: (
        show_line(str(n), 740, 12, font="F")
        + show_line(NAMES[n], 740, 12, 100, "F")
        + show_paragraph(n, 715)
    ),
    "invoice": lambda n: show_line(f"Invoice {5000 + n}", 740),
    "caption": lambda n: show_line(f"Table {n}. Prices", 740),
    "table": lambda n: draw_table(750),
    "total": lambda n: show_line("Total", 60) + show_line(str(40 + n), 60, x=400),
    "amount": lambda n: show_line("Due now: 120.00", 60),
    "sum": lambda n: show_line(str(170 * n), 60),
    "year": lambda n: show_line("2024", 740) * (n == 1),
    "footnote": lambda n: show_line(f"{n} Ibid.", 60, 8),
    "note": lambda n: show_line("* Estimated", 60, 8),
    "bullet": lambda n: show_line("• Ask questions", 60),
    "close to the body": lambda n: (
        show_line("Name and address", 740, font="F") + show_paragraph(n, 727)
    ),
}


@pytest.mark.parametrize(("text", "y"), MARGIN_CASES.values(), ids=MARGIN_CASES)
def test_repeated_text_at_an_edge_is_a_header_or_footer(text, y):
    assert extract_margin_texts(lambda n: show_line(text.format(n), y)) == [
        text.format(n) for n in (1, 2, 3)
    ]


@pytest.mark.parametrize("draw_edge", CONTENT_CASES.values(), ids=CONTENT_CASES)
def test_content_near_an_edge_is_not_a_header_or_footer(draw_edge):
    assert extract_margin_texts(draw_edge) == []


def test_changing_header_is_identified_by_its_page_number():
    texts = extract_margin_texts(
        lambda n: show_line(NAMES[n], 750) + show_line(str(n + 20), 750, x=520)
    )
    assert " ".join(texts) == "Harbours 21 Markets 22 Bridges 23"


def test_page_number_may_move_from_footer_to_header():
    assert extract_margin_texts(lambda n: show_line(str(n + 59), 40 if n == 1 else 750)) == [
        "60",
        "61",
        "62",
    ]


def test_small_header_needs_a_smaller_gap():
    assert (
        extract_margin_texts(lambda n: show_line("Trade", 750, 8) + show_paragraph(n, 737))
        == ["Trade"] * 3
    )


def test_duplicate_pages_have_no_headers():
    assert extract_margin_texts(lambda n: show_line("Dear customer", 740), (1, 1, 1)) == []


def test_a_page_keeps_its_only_line():
    text_blocks = extract_letter_blocks(
        [show_line(f"Sheet {n} of the file", 640) for n in (1, 2, 3)]
    )
    assert {block.kind for block in text_blocks} == {"paragraph"}


def test_an_artifact_is_a_margin_unless_the_whole_page_is_one():
    head, body = show_line("Draft", 750), show_paragraph(1, 500)
    assert extract_letter_blocks([f"/Artifact BMC {head} EMC {body}"])[0].kind == "header"
    assert extract_letter_blocks([f"/Artifact BMC {head} {body} EMC"])[0].kind != "header"
