"""A `TextConverter` subclass gets pdfminer's objects, and the same text as the direct path."""

from io import BytesIO, StringIO

import pytest
from pdfminer.converter import TextConverter
from pdfminer.layout import LAParams
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import extract_text, patch
from tests.support.builder import Stream, build_pdf, build_simple_font, show_codes, wrap_cmap
from tests.support.extraction import CORPUS


class CountingConverter(TextConverter):
    layout_count = 0

    def receive_layout(self, ltpage):
        self.layout_count += 1
        super().receive_layout(ltpage)


def extract_with_subclass(data, **options):
    with patch(**options):
        manager, output = PDFResourceManager(), StringIO()
        device = CountingConverter(manager, output, laparams=LAParams())
        for page in PDFPage.get_pages(BytesIO(data)):
            PDFPageInterpreter(manager, device).process_page(page)
    assert device.layout_count
    return output.getvalue()


@pytest.mark.parametrize(
    ("mapped_text", "codes", "expected"),
    [
        ("\xa0", b"10_kg", "10\xa0kg"),
        ("\u202f", b"1_000", "1\u202f000"),
        ("\u3000", b"a_b", "a\u3000b"),
        ("\xa0", b"_a  b_", "a b"),
        (" x ", b"_ a _", "x a x"),
    ],
)
def test_both_paths_serialize_whitespace_alike(mapped_text, codes, expected):
    to_unicode = wrap_cmap(
        f"1 beginbfchar <5f> <{mapped_text.encode('utf-16-be').hex()}> endbfchar"
    )
    font = build_simple_font("/Encoding/WinAnsiEncoding/ToUnicode 6 0 R")
    data = build_pdf(show_codes(codes), font, Stream(to_unicode))
    assert extract_text(BytesIO(data)) == f"{expected}\n\n\f"
    assert extract_with_subclass(data) == f"{expected}\n\n\f"


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "pdftotext"])
@pytest.mark.parametrize("path", sorted(CORPUS.glob("pdf/*.pdf")), ids=lambda path: path.stem)
def test_both_paths_agree_on_the_corpus(path, mode):
    assert extract_with_subclass(path.read_bytes(), mode=mode) == extract_text(path, mode=mode)
