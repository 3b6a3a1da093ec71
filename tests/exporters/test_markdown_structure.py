"""Nested lists, fenced blocks, footnotes, page comments, the options, and the JSON fields."""

import json
from io import BytesIO

from markdown_it import MarkdownIt

from pdfminer_differences import TextBlock, TextSpan, extract_markdown
from pdfminer_differences.document.blocks import Region
from pdfminer_differences.document.table import Table, TableCell
from pdfminer_differences.exporters.json_lines import format_json_lines
from pdfminer_differences.exporters.markdown import MarkdownWriter
from tests.support.letter_pages import build_letter_pdf, show_line, show_paragraph

BBOX = (0, 0, 1, 1)


def build_block(kind, text, **fields):
    return TextBlock(kind, text, 1, BBOX, 10, **{"spans": (TextSpan(text),)} | fields)


def build_item(text, depth):
    return build_block("list_item", text, marker=text.split()[0], depth=depth)


def test_lists_nest_across_pages():
    writer = MarkdownWriter()
    markdown = writer.format_page(1, [build_item("10. Oak", 0), build_item("• Leaf", 1)])
    further = build_block("paragraph", "Tall", depth=0)
    markdown += writer.format_page(
        2, [build_item("(a) Vein", 2), further, build_item("11. Elm", 0)]
    )
    tokens = MarkdownIt().parse(markdown)
    depths = [(own.content, own.level // 2 - 1) for own in tokens if own.type == "inline"]
    assert depths == [("Oak", 0), ("Leaf", 1), ("(a) Vein", 2), ("Tall", 0), ("Elm", 0)]
    assert [own.type for own in tokens].count("ordered_list_open") == 1


def test_code_cannot_close_its_fence():
    code = "if a:\n    b\n```\n<img>"
    [token] = MarkdownIt().parse(MarkdownWriter().format_block(build_block("code", code)))
    assert (token.type, token.content) == ("fence", f"{code}\n")


def test_each_text_follows_the_comment_of_its_page():
    spans = (TextSpan("10"), TextSpan("4", script="superscript"), TextSpan(" mountain roads"))
    paragraph = build_block(
        "paragraph", "10^(4) mountain roads", spans=spans, page_breaks=((11, 2),)
    )
    writer = MarkdownWriter()
    markdown = writer.format_page(1, [paragraph, build_block("footnote", "† Note")])
    assert markdown + writer.format_page(2, [build_block("paragraph", "Next")]) == (
        "<!-- page 1 -->\n\n> † Note\n\n10<sup>4</sup> mountain <!-- page 2 --> roads\n\nNext\n\n"
    )
    assert MarkdownWriter(page_comments=False).format_page(1, [paragraph]) == (
        "10<sup>4</sup> mountain roads\n\n"
    )


def test_strikethrough_stays_without_inline_styles():
    spans = (TextSpan("a ", is_bold=True), TextSpan("b", is_strikethrough=True))
    block = build_block("paragraph", "a b", spans=spans)
    assert MarkdownWriter(inline_styles=False).format_block(block) == "a ~~b~~"


def test_keywords_reach_the_writer():
    data = build_letter_pdf([show_line("Trade", 750) + show_paragraph(page) for page in range(3)])
    assert extract_markdown(BytesIO(data)).count("Trade") == 1
    markdown = extract_markdown(BytesIO(data), keep_running_heads=True, page_comments=False)
    assert (markdown.count("Trade"), markdown.count("<!--")) == (3, 0)


def test_json_lines_have_the_structure():
    spans = (TextSpan("• "), TextSpan("Oak", is_bold=True))
    fields = {"marker": "•", "depth": 0, "section": ("Trees",), "regions": (Region(1, BBOX),)}
    block = build_block("list_item", "• Oak", spans=spans, **fields)
    entries = json.loads(format_json_lines("a.pdf", [block], "good"))
    assert {name: entries[name] for name in ("version", "spans", *fields)} == {
        "version": 1,
        "spans": [{"text": "• "}, {"text": "Oak", "is_bold": True}],
        "marker": "•",
        "depth": 0,
        "section": ["Trees"],
        "regions": [{"page": 1, "bbox": [0, 0, 1, 1]}],
    }


def test_an_html_table_has_inline_styles_unless_they_are_off():
    spans = (TextSpan("a", is_italic=True, is_strikethrough=True, link_target='http://b/"'),)
    table = Table((TableCell("a", 0, 0, 1, BBOX, column_span=2, spans=spans),))
    block = build_block("table", "a", table=table)
    assert '<a href="http://b/&quot;"><s><i>a</i></s></a>' in MarkdownWriter().format_block(block)
    assert '"2"><s>a</s></td>' in MarkdownWriter(inline_styles=False).format_block(block)
