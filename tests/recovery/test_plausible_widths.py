"""Wrong mappings that fit their widths, under the default options."""

from io import BytesIO

import pytest
from pdfminer.pdftypes import resolve1

from pdfminer_differences import extract_text
from pdfminer_differences.fonts.heuristics.width_agreement import WidthAgreement
from pdfminer_differences.recovery import shape_corrector, shape_verifier
from tests.support.builder import Stream, build_pdf, build_simple_font, format_differences
from tests.support.recovery_fonts import get_scrambled_codes, load_first_font

FONT_NAME = "scrambled-type1"


def build_document(wrong_mappings, *page_texts, characters=None, widths=None):
    """Return a PDF that shows `page_texts` in a font that maps `characters`, or else all."""
    codes, source = get_scrambled_codes(FONT_NAME), load_first_font(FONT_NAME)
    mappings = {character: character for character in characters or codes} | wrong_mappings
    pairs = " ".join(
        f"<{codes[actual]:02x}> <{mapped.encode('utf-16-be').hex()}>"
        for actual, mapped in mappings.items()
    )
    names = "".join(f"/{name.name}" for name in source["Encoding"]["Differences"][1:])
    font = build_simple_font(
        format_differences(f"1{names}", None) + "/ToUnicode 7 0 R",
        descriptor="/Flags 4/FontFile 6 0 R",
        widths=dict(enumerate(source["Widths"], 1))
        | {codes[character]: width for character, width in (widths or {}).items()},
    )
    program = resolve1(source["FontDescriptor"]["FontFile"]).get_data()
    first, *others = (
        f"BT /F 10 Tf 9 99 Td <{bytes(map(codes.get, text)).hex()}>Tj ET" for text in page_texts
    )
    to_unicode = Stream(f"beginbfchar {pairs} endbfchar".encode())
    return BytesIO(build_pdf(first, font, Stream(program), to_unicode, more_pages=others))


@pytest.mark.parametrize("wrong_mapping", [{"a": "?"}, {"t": "("}, {"a": "3"}, {"a": "³"}])
def test_a_symbol_inside_a_word_is_verified_with_its_other_occurrences(wrong_mapping):
    text = "the station at sea"
    assert extract_text(build_document(wrong_mapping, text)).strip() == text


def test_recover_false_keeps_a_symbol_inside_a_word():
    assert extract_text(build_document({"a": "?"}, "Jacket"), recover=False).strip() == "J?cket"


@pytest.mark.parametrize("text", ["word2vec", "why?not"])
def test_a_symbol_that_matches_its_shape_is_unchanged(text):
    assert extract_text(build_document({}, text)).strip() == text


def test_the_text_of_a_page_does_not_depend_on_earlier_pages():
    pages = extract_text(build_document({"a": "?"}, "Jacket", "sea")).split("\f")
    alone = extract_text(build_document({"a": "?"}, "Jacket", "sea"), page_numbers=[1])
    assert pages[0].strip() == "Jacket"
    assert pages[1].strip() == alone.strip()


@pytest.mark.parametrize(
    "text", ["age(years) of", "open index.php?news", "why? not", "b2fe48ac", "the 42nd"]
)
def test_brackets_addresses_and_numbers_are_not_verified(monkeypatch, text):
    monkeypatch.setattr(shape_verifier, "ShapeVerifier", None)
    assert extract_text(build_document({}, text)).strip() == text


def test_punctuation_at_the_codes_of_math_italic():
    letters = "abcdefghiklmnopqrstuvwxy"
    document = build_document({",": ";", ".": ":"}, "x,y.", characters=letters)
    assert extract_text(document).strip() == "x,y."


def test_full_width_digits_that_are_mapped_to_a_latin_code_page():
    wrong_mappings = {"2": "™", "4": "›", "8": "œ"}
    widths = dict.fromkeys(wrong_mappings, 1000)
    document = build_document(wrong_mappings, "248", characters="248", widths=widths)
    assert extract_text(document).strip() == "248"


@pytest.mark.parametrize("letter", ["i", "l"])
def test_a_wide_glyph_that_is_the_only_code_for_a_narrow_letter(letter):
    characters = get_scrambled_codes(FONT_NAME).keys() - {letter}
    document = build_document({"h": letter}, "the", characters=characters)
    assert extract_text(document).strip() == "the"


def test_the_widths_of_small_capitals_are_not_ligature_widths(monkeypatch):
    monkeypatch.setattr(shape_verifier, "ShapeVerifier", None)
    document = build_document({}, "left", widths=dict.fromkeys("flrt", 560))
    monkeypatch.setattr(shape_corrector, "compare_widths", lambda _: WidthAgreement.AGREE)
    assert extract_text(document).strip() == "left"
