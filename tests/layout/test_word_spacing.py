"""Inferring spaces from gaps, and removing invisible space glyphs."""

import pytest

from pdfminer_differences import extract_text
from tests.layout.pages import extract_page_text
from tests.support.builder import build_pdf, build_simple_font, format_differences
from tests.support.extraction import get_corpus_path


def extract_from_operators(operators):
    return extract_page_text(f"BT /F 10 Tf 50 650 Td {operators} ET", drop_hidden=False)


def extract_with_letters(letters, operators):
    """Return the text of `operators` in a font that maps the codes from `a` on to `letters`."""
    names = "".join(f"/uni{ord(letter):04X}" for letter in letters)
    return extract_page_text(
        build_pdf(
            f"BT /F 10 Tf 50 99 Td {operators} ET",
            build_simple_font(format_differences(f"97{names}")),
        )
    )


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("1.5 Tc (NTSB)Tj", "NTSB"),  # too narrow for a space
        ("4 Tc (HARBOUR)Tj", "HARBOUR"),
        ("4 Tc (THE OLD MILL)Tj", "THE OLD MILL"),
        ("3 Tc [(BY)-500(TRYST)-500(CRYPT)]TJ", "BY TRYST CRYPT"),
        ("4 Tc (ABCDE)Tj", "A B C D E"),  # labels
        ("4 Tc (MTWTF)Tj", "M T W T F"),  # not a word
        ("4 Tc (20481)Tj", "2 0 4 8 1"),
        ("7.5 Tc (HARBOUR)Tj", "H A R B O U R"),  # cells
    ],
)
def test_tracked_words_are_not_split(operators, expected):
    assert extract_from_operators(operators) == expected


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("[(har )600(bour)]TJ", "harbour"),  # canceled by kerning
        ("-6 Tw (har bour)Tj", "harbour"),  # zero advance
        ("[(old )400(mill)]TJ", "old mill"),
        ("[(old )900(mill)]TJ", "old mill"),  # more overlap than kerning: the widths are wrong
        ("3 Tr [(old )600(mill)]TJ", "old mill"),  # the widths of OCR text are estimates
    ],
)
def test_invisible_space_is_removed(operators, expected):
    assert extract_from_operators(operators) == expected


@pytest.mark.parametrize(("gap", "expected"), [(300, "港の橋"), (600, "港の 橋")])
def test_justified_japanese_has_no_spaces(gap, expected):
    assert extract_with_letters("港の橋", f"[(ab)-{gap}(c)]TJ") == expected


def test_korean_has_spaces():
    assert extract_with_letters("항구길", "[(ab)-300(c)]TJ") == "항구 길"


@pytest.mark.parametrize(
    ("operators", "expected"),
    [("[(a)-150(b c)]TJ", "و رد"), ("[(a)-300(b c)]TJ", "و ر د"), ("[(a)-150(bc)]TJ", "ور د")],
    ids=["kerned", "wider", "the page draws no spaces"],
)
def test_arabic_letters_may_be_kerned_apart(operators, expected):
    assert extract_with_letters("درو", operators) == expected


def test_amiri_kerning_does_not_split_words():
    words = extract_text(get_corpus_path("chromium-order-arabic-untagged")).split()
    assert words.count("دورية") == 2


def build_two_font_pdf(content, descent):
    """Return a PDF in which font /F has a /Descent of -200, and font /G one of `descent`."""
    main_font, other_font = (
        build_simple_font(descriptor=f"/Flags 32/Descent {d}") for d in (-200, descent)
    )
    return build_pdf(
        f"BT 50 99 Td {content} ET", main_font, other_font, resources="/Font<</F 5 0 R/G 6 0 R>>"
    )


def test_symbol_stays_in_its_line_despite_a_large_font_descent():
    content = "/F 10 Tf (if a )Tj /G 10 Tf (=)Tj /F 10 Tf ( b then)Tj"
    assert extract_page_text(build_two_font_pdf(content, -960)) == "if a = b then"


def test_font_change_on_one_baseline_does_not_split_the_line():
    row = "/F 10 Tf (some of the words)Tj /G 10 Tf [-700(and of the others)]TJ 0 -12 Td "
    assert extract_page_text(build_two_font_pdf(row * 4, -250)) == "\n".join(
        ["some of the words and of the others"] * 4
    )


@pytest.mark.parametrize(("gap", "expected"), [(150, "कम नल"), (300, "क म नल")])
def test_indic_kerning_after_a_syllable_is_not_a_space(gap, expected):
    assert extract_with_letters("कमनल", f"[(a)-{gap}(b cd)]TJ") == expected


def test_space_is_kept_if_wrong_widths_make_all_letters_overlap():
    assert extract_from_operators("-3 Tc [(some )300(words)]TJ") == "some words"
