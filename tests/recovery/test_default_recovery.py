"""Which glyphs are verified under the default options, and which mappings must not change."""

from io import BytesIO

import numpy as np
import pytest
from fontTools.agl import UV2AGL
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pdfminer.pdftypes import resolve1

from pdfminer_differences import extract_text
from pdfminer_differences.data.standard_fonts import get_character_width
from pdfminer_differences.recovery import confusables, shape_verifier
from pdfminer_differences.recovery.glyph_bitmap import create_blank_bitmap
from pdfminer_differences.recovery.network import load_label_set
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_type1_header,
    format_differences,
    wrap_cmap,
)
from tests.support.extraction import decode_codes
from tests.support.recovery_fonts import (
    build_type3_font,
    decode_each_code,
    get_scrambled_codes,
    load_first_font,
    replace_to_unicode,
)

PLUS = "60 w 100 250 m 500 250 l 300 50 m 300 450 l S"


def decode_with_mappings(name, mapped_texts, **options):
    codes = get_scrambled_codes(name)
    spec = replace_to_unicode(
        load_first_font(name),
        {codes[character]: mapped_text for character, mapped_text in mapped_texts.items()},
    )
    return "".join(
        decode_each_code(spec, [codes[character] for character in mapped_texts], **options)
    )


def build_correct_mappings():
    return {character: character for character in get_scrambled_codes("scrambled-type1")}


def test_widths_reveal_a_shifted_alphabet():
    mapped_texts = {c: chr(ord(c) + 3) for c in build_correct_mappings() if "a" <= c <= "w"}
    assert decode_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts)
    assert decode_with_mappings("scrambled-type1", mapped_texts, recover=False) == "".join(
        mapped_texts.values()
    )


@pytest.mark.parametrize("wrong_mapping", [{"m": "("}, {"m": "i"}, {"t": "%"}])
def test_one_mapping_that_contradicts_its_width_is_corrected(wrong_mapping):
    assert decode_with_mappings(
        "scrambled-type1", build_correct_mappings() | wrong_mapping
    ) == "".join(build_correct_mappings())


def test_cp1251_declared_as_win_ansi():
    mapped_texts = {
        c: c.encode("cp1251").decode("cp1252") for c in get_scrambled_codes("scrambled-cyrillic")
    }
    letters = {
        character: mapped_text
        for character, mapped_text in mapped_texts.items()
        if character.isalpha()
    }
    assert decode_with_mappings("scrambled-cyrillic", letters) == "".join(letters)


@pytest.mark.parametrize("code_page", ["cp1251", "koi8_r", "iso8859_5"])
def test_letters_that_a_wrong_code_page_maps_to_signs(code_page):
    """ч is ÷ in cp1251, в is × in KOI8-R, and Б is ± in ISO 8859-5."""
    # Homoglyphs replace the ASCII letters, whose widths agree with their mappings.
    ascii_mappings = dict(zip("аеорсух", "aeopcyx", strict=True))
    mapped_texts = {
        letter: letter.encode(code_page).decode("cp1252")
        for letter in get_scrambled_codes("scrambled-cyrillic")
        if letter.isalpha() and letter not in ascii_mappings
    }
    text = decode_with_mappings("scrambled-cyrillic", mapped_texts | ascii_mappings)
    assert text[: len(mapped_texts)] == "".join(mapped_texts)


def test_a_correctly_mapped_font_is_not_verified(monkeypatch):
    monkeypatch.setattr(shape_verifier, "ShapeVerifier", None)
    assert decode_with_mappings("scrambled-type1", build_correct_mappings()) == "".join(
        build_correct_mappings()
    )


def test_a_font_that_lists_only_its_upper_half_is_not_verified(monkeypatch):
    verified_codes = []
    monkeypatch.setattr(
        shape_verifier.ShapeVerifier,
        "verify_mapping",
        lambda _, code, __: verified_codes.append(code),
    )
    upper = range(0xC0, 0x100)
    names = format_differences("192" + "".join(f"/{UV2AGL[code]}" for code in upper), None)
    widths = {
        code: get_character_width("Helvetica", chr(code)) for code in (*range(65, 123), *upper)
    }
    font = build_simple_font(names, widths=widths, descriptor="/Flags 32/FontFile 6 0 R")
    assert (
        decode_codes(b"Form", font, Stream(build_type1_header({c: chr(c) for c in b"Formatings"})))
        == "Form"
    )
    assert not verified_codes


def extract_type3_text(procedures, mapped_texts, shown_codes, mode=0, **options):
    font, *streams = build_type3_font(*procedures)
    pairs = " ".join(f"<{code:02x}> <{ord(c):04x}>" for code, c in enumerate(mapped_texts, 1))
    font = f"{font[:-2]}/ToUnicode {6 + len(streams)} 0 R>>"
    content = f"BT /F 10 Tf {mode} Tr 9 9 Td <{bytes(shown_codes).hex()}>Tj ET"
    data = build_pdf(content, font, *streams, Stream(wrap_cmap(f"beginbfchar {pairs} endbfchar")))
    return extract_text(BytesIO(data), drop_hidden=False, **options).strip()


@pytest.mark.parametrize(("mode", "text"), [(0, "+"), (3, "þ")])
def test_text_that_is_not_painted_keeps_its_map(mode, text):
    assert extract_type3_text([PLUS], "þ", [1], mode, recover=True) == text


def test_garbled_words_reveal_a_mismapped_monospaced_font():
    text, codes = "the boats are here " * 3, get_scrambled_codes("scrambled-paths")
    letters, char_procs = sorted(set(text)), load_first_font("scrambled-paths")["CharProcs"]
    streams = (resolve1(char_procs[f"p{codes[letter]:02}"]) for letter in letters)
    procedures = [stream.get_data().decode().partition("d0")[2] for stream in streams]
    mapped_texts = [" " if c == " " else chr(ord(c) + 0x80) for c in letters]
    assert (
        extract_type3_text(procedures, mapped_texts, [letters.index(c) + 1 for c in text])
        == text.strip()
    )


def test_an_accented_letter_takes_the_case_of_the_letter_that_is_as_wide():
    column = load_label_set().columns
    probabilities = np.zeros((2, len(column)))
    probabilities[0, column["s"]], probabilities[1, column["Ś"]] = 1, 1
    resolved = confusables.resolve_confusables(
        probabilities, [create_blank_bitmap(0.5)] * 2, has_em_metrics=True, is_single_font=True
    )
    assert resolved[1].argmax() == column["ś"]


BRACKET = [(650, -80), (650, 840), (950, 840), (800, 380), (950, -80)]
CORNER = [(650, 200), (650, 840), (960, 840), (960, 780), (715, 780), (715, 200)]


def build_single_glyph_font(points, advance, entries=""):
    pen = TTGlyphPen(None)
    pen.moveTo(points[0])
    for point in points[1:]:
        pen.lineTo(point)
    pen.closePath()
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder([".notdef", "one"])
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "one": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (0, 0), "one": (advance, 650)})
    builder.setupHorizontalHeader()
    builder.save(program := BytesIO())
    font = build_composite_font(descendant=f"{entries}/FontDescriptor<</FontFile2 6 0 R>>")
    return font, Stream(program.getvalue())


def test_a_placeholder_glyph_does_not_change_a_valid_mapping():
    font, program = build_single_glyph_font(BRACKET, 1000, "/CIDToGIDMap 7 0 R")
    identity = Stream(wrap_cmap("beginbfrange <0000> <ffff> <0000> endbfrange"))
    objects = f"{font[:-2]}/ToUnicode 8 0 R>>", program, Stream(b"\0\1" * 256), identity
    assert decode_codes("Total".encode("utf-16-be"), *objects, recover=True) == "Total"


@pytest.mark.parametrize(("advance", "is_cjk"), [(1000, True), (1150, False)])
def test_a_lone_bracket_is_cjk_only_if_it_fills_one_em(advance, is_cjk):
    assert (decode_codes([0, 1], *build_single_glyph_font(CORNER, advance)) == "「") == is_cjk


@pytest.mark.parametrize(("shown_codes", "text"), [([2, 1, 2], "aea"), ([1], "3")])
def test_word_context_resolves_a_digit_that_resembles_a_letter(shown_codes, text, monkeypatch):
    monkeypatch.setattr(
        shape_verifier.MappingValidator, "should_reject", lambda *_: False
    )  # an inconclusive shape
    codes, char_procs = (
        get_scrambled_codes("scrambled-paths"),
        load_first_font("scrambled-paths")["CharProcs"],
    )
    streams = (resolve1(char_procs[f"p{codes[letter]:02}"]) for letter in "ea")
    procedures = [stream.get_data().decode().partition("d0")[2] for stream in streams]
    assert extract_type3_text(procedures, "3a", shown_codes, recover=True) == text
