"""Footnotes, and small type that only resembles them."""

import pytest

from tests.support.letter_pages import extract_letter_blocks, show_line, show_paragraph

BODY = show_paragraph(1, lines=12)
ENTRY = "1. Moreau, A. Trade on the northern rivers."


def extract_footnotes(content):
    blocks = extract_letter_blocks([content])
    return " ".join(block.text for block in blocks if block.kind == "footnote")


@pytest.mark.parametrize(
    "text", ["1 See the appendix.", ENTRY, "* Estimated", "† Died in 1890.", "(a) 2018 c. 16."]
)
def test_marked_small_type_under_the_body_is_a_footnote(text):
    assert extract_footnotes(BODY + show_line(text, 100, 8)) == text


def test_rest_of_a_note_of_the_previous_page_is_a_footnote():
    notes = show_line("and was never repaid.", 130, 8) + show_line("2 See the appendix.", 100, 8)
    assert extract_footnotes(BODY + notes) == "and was never repaid. 2 See the appendix."


def test_further_paragraph_is_a_footnote_but_a_running_foot_is_not():
    notes = show_line("2 See the appendix.", 130, 8) + show_line("It has maps.", 115, 8, x=84)
    content = BODY + notes + show_line("Harbour Trade Review", 40, 8)
    assert extract_footnotes(content) == "2 See the appendix. It has maps."


NON_FOOTNOTES = {
    "bibliography": show_line("References", 130, 12, font="F") + show_line(ENTRY, 100, 8),
    "small heading": show_line("References", 130, 8, font="F") + show_line(ENTRY, 100, 8),
    "chart label": show_line("5–7 °C", 100, 8),
    "above the body": show_line("* Estimated", 250, 8) + show_paragraph(2, top=200),
}


@pytest.mark.parametrize("content", NON_FOOTNOTES.values(), ids=NON_FOOTNOTES)
def test_other_small_type_is_no_footnote(content):
    assert extract_footnotes(BODY + content) == ""
