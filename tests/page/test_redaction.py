"""/ActualText restores no letter whose glyph was removed, and applies fully to a complete span."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import build_pdf, build_simple_font, format_differences
from tests.support.extraction import REPLACEMENT_CHARACTER
from tests.support.positioned_glyphs import build_glyph_pdf, position_glyphs, wrap_in_actual_text

EXT_GSTATES = "/ExtGState<</Half<</ca 0.5>>/Marker<</BM/Multiply>>>>"
LINE = "Pay John Smith ten pounds"


def extract_normalized_text(data):
    return " ".join(extract_text(BytesIO(data)).split())


def extract_latin(text, operations, before="", after=""):
    """Ten-point glyphs, six points wide, from (100, 100). Code 1 is an unmapped ligature."""
    content = f"{before} /Span<</ActualText({text})>>BDC BT /F 10 Tf 100 100 Td {operations} ET EMC"
    return extract_normalized_text(
        build_pdf(
            f"{content} {after}",
            build_simple_font(format_differences("1/Alice")),
            resources=EXT_GSTATES,
        )
    )


def extract_hindi(text, units, after="", **position):
    return extract_normalized_text(
        build_glyph_pdf(
            [*wrap_in_actual_text(text, position_glyphs(units, **position)), f"ET {after} BT"]
        )
    )


@pytest.mark.parametrize("operations", ["", "[-3000]TJ", "()Tj", "ET 100 98 30 10 re f BT"])
def test_a_span_with_no_glyph_left_gives_nothing(operations):
    assert extract_latin("Smith", operations, after="100 98 30 10 re f") == ""


@pytest.mark.parametrize(
    ("text", "drawing"),
    [("Smith", "100 98 m 110 108 l 120 98 l f"), ("I", "100 98 2 10 re f")],
)
def test_outlined_text_is_not_a_redaction_bar(text, drawing):
    assert extract_latin(text, f"ET {drawing} BT") == text


@pytest.mark.parametrize(
    ("operations", "expected"),
    [
        ("24 0 Td (John Smith ten pounds)Tj", "John Smith ten pounds"),
        ("(Pay John)Tj 90 0 Td (ten pounds)Tj", "Pay John ten pounds"),
        ("(Pay John Smith ten)Tj", "Pay John Smith ten"),
        ("(Pay John Smith ten poun)Tj", "Pay John Smith ten poun"),
        ("(Pay John)Tj 0 -12 Td (Smith ten)Tj", "Pay John Smith ten"),
        ("[(Pay John Smith t)-600(n pounds)]TJ", "Pay John Smith t n pounds"),
        ("(Pay John Smi\1 ten)Tj", f"Pay John Smi{REPLACEMENT_CHARACTER} ten"),
    ],
)
def test_removed_glyphs_are_detected_without_a_bar(operations, expected):
    assert extract_latin(LINE, operations) == expected


@pytest.mark.parametrize(
    ("text", "operations"),
    [
        ("office staff", "(o\1ce sta\1)Tj"),
        ("office staff", "(ofce staf)Tj"),
        ("office staff", "[(o\1ce)-333(sta\1)]TJ"),
        ("office", "[(o\1)-30(ce)]TJ"),
        ("Doctor", "(Dr)Tj"),
        ("number one", "(No. 1)Tj"),
        ("ltd company", "(\1)Tj"),
    ],
)
def test_a_text_may_be_longer_than_its_glyphs(text, operations):
    assert extract_latin(text, operations) == text


@pytest.mark.parametrize("bar", ["118 98 12 10", "122 98 12 10", "118 101 12 4", "80 98 18 10"])
def test_a_bar_adjacent_to_the_remaining_glyphs_is_a_redaction(bar):
    assert extract_latin("Smith", "(Smi)Tj", after=f"{bar} re f") == "Smi"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1 1 0 rg 98 97 30 12 re f 0 g", ""),
        ("", "/Half gs 98 97 30 12 re f"),
        ("", "/Marker gs 98 97 30 12 re f"),
        ("", "98 97 30 12 re S"),
        ("", "100 98.5 24 0.6 re f"),
        ("", "100 102.5 24 0.6 re f"),
        ("", "126 90 0.5 30 re f"),
        ("", "140 98 30 10 re f"),
        ("", "60 98 30 10 re f"),
        ("", "100 110 30 10 re f"),
        ("", "100 86 30 10 re f"),
    ],
)
def test_highlights_ruling_lines_and_distant_bars_are_not_redactions(before, after):
    assert extract_latin("office", "(o\1ce)Tj", before, after) == "office"


def test_the_background_of_the_next_word_is_not_a_redaction():
    following = "/Span<</ActualText(staff)>>BDC BT /F 10 Tf 130 100 Td (sta\1)Tj ET EMC"
    after = f"1 1 0 rg 124 97 32 12 re f 0 g {following}"
    assert extract_latin("office", "(o\1ce)Tj", after=after) == "office staff"


def test_a_bar_beside_a_complete_span_is_not_a_redaction():
    assert extract_latin("cat", "(xyz)Tj", after="118 98 12 10 re f") == "cat"


@pytest.mark.parametrize("mapped", ["ि", "दि", "प्रि"])
def test_a_vowel_sign_does_not_restore_its_consonant(mapped):
    assert extract_hindi("दि", [mapped], widths={mapped: 2.6}) == "ि"


def test_a_mark_does_not_restore_its_consonant():
    assert "क" not in extract_hindi("के", ["े"])


@pytest.mark.parametrize(("x", "has_letter"), [(109, True), (115, False)])
def test_a_mark_that_touches_a_conjunct_has_lost_no_consonant(x, has_letter):
    data = build_glyph_pdf([("श्", 100, 100, 9), *wrap_in_actual_text("ले", [("े", x, 100, 0)])])
    assert ("श्ले" in extract_text(BytesIO(data)).replace(" ", "")) is has_letter


@pytest.mark.parametrize("before", [("श", 100, 100, 9), ("श्", 100, 130, 9)])
def test_only_a_conjunct_in_its_line_draws_the_consonant_of_a_mark(before):
    data = build_glyph_pdf([before, *wrap_in_actual_text("ले", [("े", 109, 100, 0)])])
    assert "ल" not in extract_text(BytesIO(data))


def test_a_glyph_that_is_mapped_to_a_long_syllable_counts_once():
    assert "त" not in extract_hindi("क्ति", ["स्थि", "क्"], "112 98 12 10 re f")


def test_one_glyph_may_draw_a_whole_syllable():
    assert extract_hindi("क्षी", ["क"]) == "क्षी"
