"""A Markdown parser finds each character of styled spans with its styles, and no other markup."""

from html.parser import HTMLParser
from random import Random

import pytest
from markdown_it import MarkdownIt

from pdfminer_differences import TextBlock, TextSpan
from pdfminer_differences.exporters.markdown import MarkdownWriter
from pdfminer_differences.exporters.markdown_spans import format_spans
from tests.exporters.test_markdown import TEXT_FRAGMENTS

PARSER = MarkdownIt("commonmark").enable("strikethrough")
TARGET = "https://example.net/a_(b)?c&amp;d"
STYLE_BY_TAG = {
    "strong": ("is_bold", True),
    "b": ("is_bold", True),
    "em": ("is_italic", True),
    "i": ("is_italic", True),
    "code": ("is_code", True),
    "s": ("is_strikethrough", True),
    "sup": ("script", "superscript"),
    "a": ("link_target", TARGET),
}
STYLES = list(dict.fromkeys(STYLE_BY_TAG.values()))


class StyleParser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open_styles, self.characters = [], []

    def handle_starttag(self, tag, attributes):
        href = dict(attributes).get("href", TARGET)
        self.open_styles.append(
            None if tag == "p" else STYLE_BY_TAG[tag] if href == TARGET else href
        )

    def handle_endtag(self, tag):
        self.open_styles.pop()

    def handle_data(self, text):
        assert all(own == text for own in self.open_styles if isinstance(own, str))
        styles = {own for own in self.open_styles if isinstance(own, tuple)}
        self.characters += [(character, styles) for character in "".join(text.split())]


@pytest.mark.parametrize("seed", range(4))
def test_styles_and_text_survive_parsing(seed):
    random = Random(seed)
    for _ in range(500):
        spans, expected = [], []
        for _ in range(random.randint(1, 5)):
            text = "".join(random.choices([*TEXT_FRAGMENTS, *"abcdefgh"], k=random.randint(1, 3)))
            styles = {style for style in STYLES if random.random() < 0.25}
            spans.append(TextSpan(text, **dict(styles)))
            expected += [(character, styles) for character in "".join(text.split())]
        block = TextBlock("paragraph", "", 1, (0, 0, 1, 1), 10, spans=tuple(spans))
        markdown = MarkdownWriter().format_block(block)
        parser = StyleParser()
        parser.feed(PARSER.render(markdown))
        assert parser.characters == expected, markdown


def test_delimiters_are_preferred_to_html():
    spans = [TextSpan("("), TextSpan("in situ", is_italic=True), TextSpan(") ")]
    spans += [TextSpan("n", is_italic=True), TextSpan("th")]
    assert format_spans(spans) == "(*in situ*) <i>n</i>th"


def test_a_link_that_shows_its_target_is_an_autolink():
    url = "https://example.org/a_b"
    assert format_spans([TextSpan(url, link_target=url)]) == f"<{url}>"
