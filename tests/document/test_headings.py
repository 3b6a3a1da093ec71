"""Headings that share a block with their paragraph, the title page, and levels from style."""

import pytest

from tests.support.letter_pages import extract_letter_blocks, show_line, show_paragraph

SENTENCE = "The boats were counted at the northern bridge on each morning"
TITLE = "Boats of the northern river"


def extract_with_font(content, font_name="Helvetica-Bold"):
    font = f"<</Type/Font/Subtype/Type1/BaseFont/{font_name}/Encoding/WinAnsiEncoding>>"
    return extract_letter_blocks([content], font=font)


def show_run_in(lead):
    first_line = f"BT /F 10 Tf 72 612 Td ({lead} ) Tj /Plain 10 Tf ({SENTENCE}) Tj ET "
    return first_line + show_paragraph(1)


def get_headings(blocks):
    return [(block.text, block.level) for block in blocks if block.kind == "heading"]


@pytest.mark.parametrize(
    ("lead", "font_name"),
    [
        ("Data sources.", "Helvetica-Bold"),
        ("Data sources.", "Times-Roman"),
        ("2.1. Data Sources.", "Helvetica-Oblique"),
    ],
)
def test_run_in_heading_is_split_from_its_paragraph(lead, font_name):
    heading, paragraph = extract_with_font(show_run_in(lead), font_name)
    assert (heading.kind, heading.text) == ("heading", lead)
    assert paragraph.kind == "paragraph"
    assert paragraph.text.startswith(SENTENCE)


@pytest.mark.parametrize(
    ("lead", "font_name"),
    [
        ("Moby Dick.", "Helvetica-Oblique"),
        ("Theorem 2.", "Helvetica-Bold"),
        ("Smith, J.", "Helvetica-Bold"),
        ("Figure 2. Boats.", "Helvetica-Bold"),
        ("1. Count boats.", "Helvetica-Bold"),
        ("Main.", "Courier"),
    ],
)
def test_emphasis_or_label_stays_in_its_paragraph(lead, font_name):
    blocks = extract_with_font(show_run_in(lead), font_name)
    assert get_headings(blocks) == []
    assert blocks[0].text.startswith(f"{lead} {SENTENCE}")


def test_italic_line_directly_above_its_paragraph_is_a_heading():
    content = show_line("Study area", 612, font="F") + show_paragraph(1)
    assert get_headings(extract_with_font(content, "Helvetica-Oblique")) == [("Study area", 1)]


def test_stacked_headings_differ_in_level_by_their_case():
    content = show_line("METHODS", 628, 12, font="F") + show_line("Study area", 614, 12, font="F")
    blocks = extract_with_font(content + show_paragraph(1))
    assert get_headings(blocks) == [("METHODS", 1), ("Study area", 2)]


def test_run_in_heading_is_below_one_on_its_own_line():
    content = show_line("Methods", 640, font="F") + show_run_in("Data sources.")
    assert get_headings(extract_with_font(content)) == [("Methods", 1), ("Data sources.", 2)]


@pytest.mark.parametrize("authors", ["Ann Lee* and Bo Chan", "Ann Lee, Bo Chan, Cy de Witt"])
def test_author_line_and_article_type_are_no_headings(authors):
    content = show_line("Research Article", 700, 14) + show_line(TITLE, 670, 18)
    content += show_line(authors, 640, 12) + show_paragraph(1)
    assert get_headings(extract_with_font(content)) == [(TITLE, 1)]


def test_capitalized_heading_below_the_title_is_no_author_line():
    content = show_line(TITLE, 670, 18) + show_line("Raw Materials and Test Methods", 630, 12)
    blocks = extract_with_font(content + show_paragraph(1))
    assert get_headings(blocks) == [(TITLE, 1), ("Raw Materials and Test Methods", 2)]


def test_field_label_in_fine_print_is_no_heading():
    content = show_paragraph(1) + show_line("Edited by:", 500, 7, font="F")
    content += show_line("The harbor office of the northern villages", 488, 7)
    assert get_headings(extract_with_font(content)) == []


def test_section_number_may_end_with_a_bar():
    content = show_line("2.3.1 | Oars", 630, font="F") + show_paragraph(1)
    assert get_headings(extract_with_font(content)) == [("2.3.1 | Oars", 1)]


def test_section_number_above_its_title_is_part_of_the_heading():
    content = show_line("III.", 680, 24, font="F") + show_line("River boats", 650, 18, font="F")
    content += show_paragraph(1)
    assert get_headings(extract_with_font(content)) == [("III. River boats", 1)]


def test_author_line_below_a_short_title_is_no_heading():
    content = show_line("Boats", 670, 18) + show_line("Ann Lee* and Bo Chan", 640, 12)
    assert get_headings(extract_with_font(content + show_paragraph(1))) == [("Boats", 1)]


def test_stacked_headings_of_equal_rank_differ_in_level_by_their_font():
    content = show_line("Methods", 632, 14, font="F") + show_line("Study area", 608, 14)
    blocks = extract_with_font(content + show_paragraph(1, 585, 8), "Times-Roman")
    assert get_headings(blocks) == [("Methods", 1), ("Study area", 2)]


def test_address_in_a_form_of_fine_print_is_no_heading():
    address = ["Ann Lee Shipping", "Harbor Road North", "Port Ellen Islay"]
    content = "".join(show_line(text, 680 - 12 * n) for n, text in enumerate(address))
    content += "".join(show_line(SENTENCE, 600 - 8 * n, 7) for n in range(6))
    assert get_headings(extract_with_font(content)) == []


def test_a_field_label_and_its_address_are_no_headings():
    address = ["River Trade Limited", "93 Quay Street", "Wick"]
    content = show_line("Bill to:", 720, 12)
    content += "".join(show_line(text, 703 - 17 * n, 15) for n, text in enumerate(address))
    assert get_headings(extract_letter_blocks([content + show_paragraph(1)])) == []


def test_long_fine_print_at_the_foot_is_not_the_body_style():
    terms = "".join(show_line(SENTENCE, 140 - 8 * n, 7) for n in range(10))
    content = show_line("Payment is due in thirty days", 650) + show_paragraph(1) + terms
    assert get_headings(extract_letter_blocks([content])) == []
