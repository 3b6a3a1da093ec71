"""Builds one-page PDFs, and extracts their words through every adapter."""

from io import BytesIO

import pdfplumber

from pdfminer_differences import extract_text, patch
from tests.support.builder import Stream, build_pdf, build_simple_font
from tests.support.extraction import extract_ltchars

FONT = build_simple_font()  # each glyph is 0.6 em wide
FORM = "/Subtype/Form/BBox[0 0 999 999]"


def show_text(text, x=10, y=100, font="F"):
    return f"BT /{font} 10 Tf {x} {y} Td ({text})Tj ET "


def build_stream(content, entries=FORM):
    return Stream(content.encode("latin-1"), entries)


def build_page(content, resources="", *objects):
    return build_pdf(content, FONT, *objects, resources=resources)


def extract_words(data):
    """Return the sorted words. Assert that `extract_pages` and pdfplumber get their characters."""
    words = extract_text(BytesIO(data)).split()
    expected = sorted("".join(words))
    with patch(), pdfplumber.open(BytesIO(data)) as document:
        assert sorted("".join(c.get_text() for c in extract_ltchars(data))) == expected
        assert sorted("".join(c["text"] for c in document.pages[0].chars)) == expected
    return sorted(words)
