"""A Markdown parser finds the exported structure, the original text, and no other markup."""

from io import BytesIO
from itertools import pairwise
from random import Random

import pytest
from markdown_it import MarkdownIt

from pdfminer_differences import TextBlock, TextSpan, extract_markdown
from pdfminer_differences.cli.encoding import OutputEncoder
from pdfminer_differences.exporters.markdown import MarkdownWriter
from tests.support.letter_pages import build_letter_pdf, show_line, show_paragraph
from tests.support.table_cells import build_table

PARSER = MarkdownIt("gfm-like")
PARSER.linkify.set({"fuzzy_link": True, "fuzzy_email": True})
TEXT_FRAGMENTS = [
    *"\\`*_{}[]()<>#+-.!|~=:&;@/\"'$^ \t\n\ré¥a1",
    *[" "] * 8,
    *"``` --- === *** 1. 2) [a](b) ![a](b) [a]: <b> <!-- --> &amp; &#35; _é_ ¥<b¥> ‾‾a‾‾".split(),
    *"http://a.org www.a.org example.com a@b.org mailto: //localhost //a.b пример.рф".split(),
]
EXPECTED_TAGS = {
    "paragraph": ["p"],
    "heading": ["h2"],
    "list_item": ["ul", "li", "p"],
    "table": ["table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td"],
}


def build_block(kind, text):
    rows = ((text, text), (text, text)) if kind == "table" else ()
    marker, text = ("•", f"• {text}") if kind == "list_item" else ("", text)
    return TextBlock(
        kind,
        text,
        1,
        (0, 0, 1, 1),
        10,
        2 if kind == "heading" else None,
        rows,
        marker=marker,
        spans=(TextSpan(text),),
        table=build_table(rows) if rows else None,
    )


def parse_markdown(markdown):
    comment, *tokens = PARSER.parse(markdown)
    assert comment.content.strip() == "<!-- page 1 -->"
    inlines = [token.children for token in tokens if token.type == "inline"]
    for children in inlines:
        assert {child.type for child in children} <= {"text", "link_open", "link_close"}, markdown
        for link, label in pairwise(children):
            if link.type == "link_open":
                schemes = ("", "http://", "mailto:")
                shown = {PARSER.normalizeLink(scheme + label.content) for scheme in schemes}
                assert link.attrs["href"] in shown, markdown
    tags = [token.tag for token in tokens if token.nesting >= 0 and token.type != "inline"]
    return tags, ["".join(child.content for child in children) for children in inlines]


@pytest.mark.parametrize("codec", ["utf-8", "ascii", "shift_jis"])
@pytest.mark.parametrize("kind", EXPECTED_TAGS)
def test_text_stays_text(kind, codec):
    random = Random(f"{kind} {codec}")
    for _ in range(400):
        text = "".join(random.choices(TEXT_FRAGMENTS, k=random.randint(1, 6))).strip() or "a"
        markdown = MarkdownWriter().format_page(1, [build_block(kind, text)])
        tags, texts = parse_markdown(
            OutputEncoder(codec, "unix", {}, "markdown").encode(markdown).decode(codec)
        )
        assert (tags, set(texts)) == (EXPECTED_TAGS[kind], {" ".join(text.split())}), markdown


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.org/a_b?c=d&e, or www.example.org.",
        "Node.js [12] and C# ask a_b@c.org",
        "[12] Smith",
        "-5 is p<0.05, and a * b < c | d",
        r"C:\Users",
    ],
)
def test_text_that_is_no_markup_is_not_escaped(text):
    assert MarkdownWriter().format_block(build_block("paragraph", text)) == text


def test_a_bare_url_consumes_no_escape():
    """GitHub extends a bare URL up to a space or "<", which would expose the tag (GFM, 6.9)."""
    block = build_block("paragraph", "https://a.org/~b<img> www.a.org<img>")
    assert MarkdownWriter().format_block(block) == r"<https://a.org/~b>\<img> www\.a.org\<img>"


def test_a_short_first_row_hides_no_cell():
    rows = (("a",), ("b", "c"))
    table = TextBlock("table", "", 1, (0, 0, 1, 1), 10, None, rows, table=build_table(rows))
    assert parse_markdown(MarkdownWriter().format_page(1, [table]))[1] == ["a", "", "b", "c"]


@pytest.mark.parametrize("text", ["§ 5 applies here", "- 5 % on last year", "o que se sabe"])
def test_a_sign_is_not_dropped_as_a_bullet(text):
    assert parse_markdown(extract_markdown(BytesIO(build_letter_pdf([show_line(text, 500)]))))[
        1
    ] == [text]


def test_page_with_each_block_kind():
    page = show_line("Trade", 750) + show_line("Fares", 660, 18) + show_line("• By boat", 630)
    page += show_line("2. By road", 600) + show_line(
        "The way to the north is long and it is moun-", 560
    )
    page += show_line("tainous.", 548)
    markdown = extract_markdown(
        BytesIO(build_letter_pdf([page, show_line("Trade", 750) + show_paragraph(1)]))
    )
    assert markdown.startswith(
        "<!-- page 1 -->\n\nTrade\n\n# Fares\n\n- By boat\n\n2. By road\n\n"
        "The way to the north is long and it is mountainous.\n\n<!-- page 2 -->\n\nThe river"
    )


def test_headers_and_footers_do_not_interrupt_the_body():
    kinds = ["paragraph", "footer", "header", "paragraph"]
    markdown = MarkdownWriter().format_page(1, [build_block(kind, kind) for kind in kinds])
    assert parse_markdown(markdown)[1] == ["header", "paragraph", "paragraph", "footer"]
