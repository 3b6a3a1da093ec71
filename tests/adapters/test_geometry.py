"""Changing a character's text does not change its bbox. Widths are from Adobe's AFM files."""

import pytest

from pdfminer_differences import patch
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    build_standard_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import CORPUS, extract_ltchars, load_font


def extract_bboxes(data):
    return sorted((character.bbox, character.fontname) for character in extract_ltchars(data))


# groff and ReportLab use the standard fonts, some of whose widths pdfminer gets wrong.
EMBEDDED_FONT_PDFS = [
    path for path in sorted(CORPUS.glob("pdf/*")) if not path.name.startswith(("groff", "report"))
]


@pytest.mark.parametrize("path", EMBEDDED_FONT_PDFS, ids=lambda path: path.stem)
def test_character_bboxes_match_pdfminer(path):
    expected = extract_bboxes(path.read_bytes())
    with patch(mode="strict"):
        assert extract_bboxes(path.read_bytes()) == expected


def test_a_ligature_keeps_its_width_in_a_standard_font():
    data = build_pdf(show_codes(b"\xaend"), build_standard_font("Times-Roman"))
    expected = extract_bboxes(data)
    with patch():
        assert [character.get_text() for character in extract_ltchars(data)] == ["fi", "n", "d"]
        assert extract_bboxes(data) == expected


@pytest.mark.parametrize(
    ("font", "code", "width"),
    [
        (build_standard_font("Helvetica", "/FirstChar 65/Widths[900]"), 65, 900),
        (build_standard_font("Helvetica", "/FirstChar 65/Widths[900]"), 66, 667),
        (build_standard_font("Helvetica", "/Encoding/WinAnsiEncoding"), 128, 556),
        (build_standard_font("Helvetica", format_differences("65/Alice")), 65, 667),
        (build_standard_font("Helvetica", "/ToUnicode 6 0 R"), 65, 667),
        (build_standard_font("Arial-BoldMT"), 65, 722),
        (build_standard_font("Arial", "/FirstChar 65/Widths[0]"), 65, 667),
        (build_standard_font("X", "/LastChar 66/Widths[100 200]"), 65, 100),
        (build_standard_font("Symbol"), 97, 631),
        (build_standard_font("Symbol", "/Encoding/WinAnsiEncoding"), 97, 631),
        (build_standard_font("ZapfDingbats"), 52, 846),
        (
            build_simple_font(descriptor="/MissingWidth 250").replace("FirstChar 0", "FirstChar 9"),
            1,
            250,
        ),
    ],
)
def test_widths(font, code, width):
    loaded_font = load_font(font, Stream(wrap_cmap("beginbfchar <41> <0069> endbfchar")))
    assert loaded_font.char_width(code) == pytest.approx(width / 1000)
