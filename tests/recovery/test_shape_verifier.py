"""Shape verification corrects a wrong mapping, and keeps a correct one."""

from io import BytesIO
from unittest.mock import Mock

import pytest
from pdfminer import settings

from pdfminer_differences import extract_text, inspect_fonts
from pdfminer_differences.recovery import bitmap_set, recognizer
from tests.support.builder import Stream, build_pdf, show_codes, wrap_cmap
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, get_corpus_path
from tests.support.recovery_fonts import (
    build_type3_font,
    get_scrambled_codes,
    read_ground_truth,
    recover_with_mappings,
)

BOX = "50 0 500 700 re f"


def build_correct_mappings(name="scrambled-type1"):
    return {character: character for character in get_scrambled_codes(name)}


@pytest.mark.parametrize(
    "wrong_mapping", [{"e": "("}, {".": "0"}, {"a": "K"}, {"r": "4", "s": "/"}]
)
@pytest.mark.parametrize("name", ["scrambled-type1", "scrambled-paths"])
def test_one_wrong_mapping_in_a_correct_font_is_corrected(name, wrong_mapping):
    assert recover_with_mappings(name, build_correct_mappings(name) | wrong_mapping) == "".join(
        build_correct_mappings(name)
    )


@pytest.mark.parametrize(
    "mapping", [{"s": "S"}, {"e": "é"}, {"e": "𝒢"}, {"e": "ک"}, {"o": "0"}, {"e": "\u0e48"}]
)
def test_a_similar_or_unsupported_mapping_in_a_correct_font_is_kept(mapping):
    mapped_texts = build_correct_mappings() | mapping
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts.values())


def test_an_unsupported_mapping_is_rejected_only_in_a_mismapped_font():
    assert recover_with_mappings("scrambled-type1", {"e": "ک", "a": "="}) == "کa"
    mapped_texts = dict.fromkeys(build_correct_mappings(), "#") | {"e": "ک"}
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts)


def test_a_letter_in_a_small_font_may_be_decorative():
    assert recover_with_mappings("scrambled-type1", {"e": "G"}) == "G"
    assert recover_with_mappings("scrambled-type1", {"e": "2"}) == "e"
    assert recover_with_mappings("scrambled-type1", {".": "G"}) == "."


def add_to_unicode(font, *procedures, text):
    pairs = " ".join(f"<{code:02x}> <{ord(c):04x}>" for code, c in enumerate(text, 1))
    entry = f"/ToUnicode {6 + len(procedures)} 0 R>>"
    return font[:-2] + entry, *procedures, Stream(wrap_cmap(f"beginbfchar {pairs} endbfchar"))


@pytest.mark.parametrize("text", ["12", "Total 56"])
def test_an_outline_shared_by_several_codes_is_no_evidence(text):
    objects = build_type3_font(*[BOX] * len(text))
    codes = range(1, len(text) + 1)
    assert decode_codes(codes, *add_to_unicode(*objects, text=text), recover=True) == text
    assert decode_codes(codes, *objects, recover=True) == REPLACEMENT_CHARACTER * len(text)


def test_a_placeholder_beside_a_real_drawing():
    plus = "60 w 100 250 m 500 250 l 300 50 m 300 450 l S"
    assert (
        decode_codes([1, 2], *build_type3_font(plus, *[BOX] * 4), recover=True)
        == "+" + REPLACEMENT_CHARACTER
    )


def test_the_report_shows_the_rejected_mapping():
    plus = "60 w 100 250 m 500 250 l 300 50 m 300 450 l S"
    data = build_pdf(show_codes([1]), *add_to_unicode(*build_type3_font(plus), text="þ"))
    (glyph,) = inspect_fonts(BytesIO(data), recover=True).fonts[0].glyphs
    assert (glyph.text, glyph.source, glyph.overruled) == ("+", "shape", "þ")


def test_check_boxes():
    square = "50 w 125 25 650 650 re S "
    ticked, crossed = "250 350 m 400 150 l 660 570 l S", "125 25 m 775 675 l 125 675 m 775 25 l S"
    objects = build_type3_font(square, square + ticked, square + crossed, width=900)
    assert decode_codes([1, 2, 3], *objects, recover=True) == "☐☑☒"


@pytest.mark.parametrize("name", ["scrambled-paths", "scrambled-bitmaps"])
def test_pdfminers_strict_setting(name, monkeypatch):
    monkeypatch.setattr(settings, "STRICT", True)
    assert extract_text(get_corpus_path(name), recover=True).strip() == read_ground_truth(name)


def test_strict_mode_with_recovery_gives_shapes():
    text = extract_text(get_corpus_path("scrambled-cff"), mode="strict", recover=True)
    assert text.strip() == read_ground_truth("scrambled-cff")


def test_a_mirrored_bracket_is_corrected_in_a_mismapped_font():
    mapped_texts = dict.fromkeys(build_correct_mappings(), "#") | {")": "("}
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts)


def test_a_low_quote_may_be_drawn_as_a_comma():
    mapped_texts = build_correct_mappings() | {",": "\N{SINGLE LOW-9 QUOTATION MARK}"}
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts.values())


@pytest.mark.parametrize(("mapping", "text"), [("ш", "ш"), ("ñ", "e")])
def test_a_single_accented_latin_mapping_is_corrected_but_a_cyrillic_one_is_not(mapping, text):
    assert recover_with_mappings("scrambled-type1", {"e": mapping}) == text


@pytest.mark.parametrize("mapping", [{}, {"o": "O"}])
def test_classification_of_a_correct_font_is_cached_by_outline(mapping, monkeypatch):
    mapped_texts = {c: c for c in "aeostr"} | mapping
    recover_with_mappings("scrambled-type1", mapped_texts)
    monkeypatch.setattr(
        recognizer, "load_network", load_network := Mock(wraps=recognizer.load_network)
    )
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts.values())
    load_network.assert_not_called()


def test_the_classification_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(bitmap_set, "_classification_cache", cache := {b"old": {}})
    monkeypatch.setattr(bitmap_set, "_MAX_CACHED_OUTLINES", 0)
    assert recover_with_mappings("scrambled-type1", {"e": "e"}) == "e"
    assert cache
    assert b"old" not in cache


@pytest.mark.parametrize("mapping", ["\u0e48", "\uf70a"])
def test_a_thai_mark_is_kept_even_with_a_private_use_mapping(mapping):
    assert recover_with_mappings("scrambled-type1", {",": mapping, "e": "ก"}) == "\u0e48ก"


def test_a_private_use_value_stays_if_its_shape_cannot_be_read():
    scribble = "40 w 50 0 m 550 700 l 80 650 l 500 30 l 300 720 l 20 300 l 560 350 l 200 0 l S"
    objects = build_type3_font(scribble)
    assert decode_codes([1], *objects, recover=True) == REPLACEMENT_CHARACTER
    assert decode_codes([1], *add_to_unicode(*objects, text="\ue123"), recover=True) == "\ue123"
