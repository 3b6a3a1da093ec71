"""Word context resolves an ambiguous glyph. The candidates are faked, so any model passes."""

from io import BytesIO

import pytest
from pdfminer.converter import PDFPageAggregator
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import patch
from pdfminer_differences.fonts.mapping import Source, UnicodeMapping
from pdfminer_differences.recovery import recognizer
from pdfminer_differences.recovery.shape_corrector import ShapeCorrector
from tests.support.builder import build_pdf, build_standard_font
from tests.support.extraction import REPLACEMENT_CHARACTER


@pytest.fixture
def extract_pages(monkeypatch):
    """A function that extracts each text as a page: ? is ambiguous, # is a kana, ! is unmapped."""

    def extract_pages(*texts, candidates, confident_text=None, **options):
        def resolve_code(self, code, is_thorough):
            if chr(code) == "?":
                source = Source.SHAPE if confident_text else Source.MISS
                return UnicodeMapping(
                    confident_text, source, 0.9 if confident_text else None, None, tuple(candidates)
                )
            if chr(code) == "!":
                return UnicodeMapping(None, Source.MISS)
            return UnicodeMapping(chr(code).translate({35: "メ", 36: "の"}), Source.GLYPH_NAME)

        monkeypatch.setattr(ShapeCorrector, "resolve_code", resolve_code)
        patch(recover=True, **options)
        manager, results = PDFResourceManager(), []
        device = PDFPageAggregator(manager)
        for text in texts:
            data = build_pdf(f"BT /F 10 Tf 9 9 Td ({text})Tj ET", build_standard_font("Helvetica"))
            PDFPageInterpreter(manager, device).process_page(next(PDFPage.get_pages(BytesIO(data))))
            results.append("".join(item.get_text() for item in device.get_result()))
        return results

    return extract_pages


@pytest.mark.parametrize(
    ("text", "candidates", "expected"),
    [
        ("mi?k", "I1l", "l"),
        ("M?LK", "l1I", "I"),
        ("20?4", "lI1", "1"),
        ("FUNCTI?N", "0O", "O"),
        ("1?5", "O0", "0"),
        ("ro?e", "Ss", "s"),
        ("r?d", "оo", "o"),
        ("?#", "力カ", "カ"),
        ("$?$", "カ力", "力"),
        ("?t", "Il", REPLACEMENT_CHARACTER),
        ("?T", "lI", "I"),
        ("i?", "Il", "l"),
        ("4?", "I1", "1"),
        ("4?", "l1", "1"),
        ("20?4 ? ? ? ?", "l1", "1"),
        ("a ? b", "l1", REPLACEMENT_CHARACTER),
        ("mi?k fi?m 20?4", "l1", REPLACEMENT_CHARACTER),
    ],
)
def test_word_context_resolves_an_unmapped_glyph(extract_pages, text, candidates, expected):
    assert extract_pages(text, candidates=candidates) == [
        text.translate({63: expected, 35: "メ", 36: "の"})
    ]


def test_the_word_outweighs_a_slight_preference_of_the_shape(extract_pages):
    assert extract_pages("M?LK ?t", candidates="lI", confident_text="l") == ["MILK It"]


def test_a_character_beyond_a_gap_is_not_context(extract_pages):
    assert extract_pages("?)Tj 40 0 Td(4", candidates="l1") == [REPLACEMENT_CHARACTER + "4"]


def test_an_ambiguous_glyph_is_not_context_for_another(extract_pages):
    assert extract_pages("4??", candidates="l1", confident_text="l") == ["411"]


def test_the_missing_marker_is_not_context(extract_pages):
    assert extract_pages("!?", candidates="l1", missing="x") == ["xx"]


def test_a_page_is_independent_of_earlier_pages(extract_pages):
    assert extract_pages("?", "mi?k", "?", candidates="I1l") == [
        REPLACEMENT_CHARACTER,
        "milk",
        REPLACEMENT_CHARACTER,
    ]


@pytest.mark.parametrize(
    ("ranked_texts", "candidates"),
    [
        ({"l": 0.5, "I": 0.4, "|": 0.1}, "lI"),
        ({"l": 0.99, "I": 0.01}, ""),
        ({"l": 0.4, "|": 0.3, "I": 0.3}, ""),
    ],
)
def test_only_letters_and_digits_are_candidates(ranked_texts, candidates):
    assert recognizer.select_candidates(list(ranked_texts.items())) == tuple(candidates)
