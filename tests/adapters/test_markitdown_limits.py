"""The markitdown plugin enforces the caller's `PdfLimits`."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_markdown
from pdfminer_differences.content import text as content_text
from tests.support.builder import build_pdf, build_standard_font, show_codes
from tests.support.extraction import get_corpus_path

pytestmark = pytest.mark.ecosystem
FONT = build_standard_font("Courier")
DATA = build_pdf(show_codes(b"first"), FONT, more_pages=[show_codes(b"second")])


def convert_pdf(data, **limits):
    from markitdown import MarkItDown, PdfLimits, StreamInfo

    converter = MarkItDown(enable_plugins=True, pdf_limits=PdfLimits(**limits))
    result = converter.convert_stream(BytesIO(data), stream_info=StreamInfo(extension=".pdf"))
    return result.markdown


@pytest.mark.parametrize(
    ("name", "required", "message"),
    [
        ("max_input_bytes", len(DATA), "input byte"),
        ("max_chars_per_page", len("second"), "per-page character"),
        ("max_total_chars", len("firstsecond"), "total character"),
        ("max_output_chars", len(extract_markdown(BytesIO(DATA))), "output character"),
    ],
)
def test_each_limit_is_exact(name, required, message):
    from markitdown import ResourceLimitExceeded

    assert "<!-- page 2 -->" in convert_pdf(DATA, **{name: required})
    with pytest.raises(ResourceLimitExceeded, match=message):
        convert_pdf(DATA, **{name: required - 1})


def test_no_glyph_is_allocated_past_the_limit(monkeypatch):
    from markitdown import ResourceLimitExceeded

    allocations, glyph_class = [], content_text.Glyph

    def allocate_glyph(*arguments):
        allocations.append(arguments)
        return glyph_class(*arguments)

    monkeypatch.setattr(content_text, "Glyph", allocate_glyph)
    with pytest.raises(ResourceLimitExceeded):
        convert_pdf(build_pdf(show_codes(b"a" * 1000), FONT), max_chars_per_page=10)
    assert len(allocations) == 10


@pytest.mark.parametrize("name", ["pdftex-ligatures", "libreoffice-form", "chromium-hebrew"])
def test_the_plugin_returns_extract_markdown_within_the_limits(name):
    path = get_corpus_path(name)
    assert convert_pdf(path.read_bytes()).strip() == extract_markdown(path).strip()
