"""Rendered Markdown shows the signs, numbers and initials of the page."""

from io import BytesIO

import pytest
from markdown_it import MarkdownIt

from pdfminer_differences import TextBlock, TextSpan, extract_blocks, extract_markdown
from pdfminer_differences.exporters.markdown import MarkdownWriter
from tests.support.letter_pages import build_letter_pdf, show_line


def render_lines(*texts):
    """Return each line as a browser shows it, with "•" for a bullet."""
    page = "".join(show_line(text, 600 - 40 * index) for index, text in enumerate(texts))
    rendered, number, prefix = [], None, ""
    for token in MarkdownIt().parse(extract_markdown(BytesIO(build_letter_pdf([page])))):
        if token.type.endswith("list_open"):
            number = token.attrs.get("start", 1) if token.tag == "ol" else None
        elif token.type == "list_item_open":
            prefix, number = ("• ", None) if number is None else (f"{number}. ", number + 1)
        elif token.type == "inline":
            rendered.append(prefix + "".join(child.content for child in token.children))
            prefix = ""
    return rendered


@pytest.mark.parametrize(
    "texts",
    [
        ["+ 49 30 1234567", "+ 49 30 7654321"],
        ["– 250 EUR were withdrawn.", "- $5 a day", "– EUR 250", "- .5 mm"],
        ["– R$ 250", "– Fr. 250.00", "– kr 250", "– ½", "+ (49) 30 123"],
        ["+ VAT", "* Estimated", "— Mark Twain"],
        ["* * *", "* * *"],
        ["3. Rent is due.", "7. Roofs are mended.", "8. Keys are kept.", "1. Notice is given."],
        ["J. Smith wrote it.", "K. Jones read it.", "v. Chr. means BC."],
    ],
)
def test_text_renders_unchanged(texts):
    assert render_lines(*texts) == texts


@pytest.mark.parametrize("bullet", "•-–*—")
def test_a_bullet_becomes_a_list_marker(bullet):
    assert render_lines(f"{bullet} Oak", f"{bullet} Rye") == ["• Oak", "• Rye"]


@pytest.mark.parametrize(
    "texts",
    [
        ["+ Fast", "+ Cheap"],
        ["A. Oak", "B. Rye"],
        ["d. Oak", "e. Rye", "f. Ash"],
        ["i. Oak", "ii. Rye"],
        ["IV. Oak", "V. Rye"],
        ["007. Oak"],
    ],
)
def test_an_item_keeps_a_marker_that_has_meaning(texts):
    assert render_lines(*texts) == [f"• {text}" for text in texts]


@pytest.mark.parametrize(
    ("text", "marker"),
    [("• Oak", "•"), ("2. Oak", "2."), ("(a) Oak", "(a)"), ("J. Smith", ""), ("– 250 EUR", "")],
)
def test_only_a_list_item_has_a_marker(text, marker):
    [block] = extract_blocks(BytesIO(build_letter_pdf([show_line(text, 500)])))
    assert (block.marker, block.text) == (marker, text)


def test_consecutive_items_are_one_list():
    items = [
        TextBlock(
            "list_item",
            f"{n}. Oak",
            1,
            (0, 0, 1, 1),
            10,
            marker=f"{n}.",
            spans=(TextSpan(f"{n}. Oak"),),
        )
        for n in (3, 4)
    ]
    assert MarkdownWriter().format_page(1, items) == "<!-- page 1 -->\n\n3. Oak\n\n4. Oak\n\n"
