"""The font-wide recognition rules. The network's output is faked, so any model passes."""

import numpy as np
import pytest

from pdfminer_differences.recovery import recognizer, shape_verifier
from pdfminer_differences.recovery.glyph_bitmap import create_blank_bitmap
from pdfminer_differences.recovery.network import FOREIGN, load_network


def build_bitmap(left=0.05, right=0.5, bottom=0, top=0.7):
    return create_blank_bitmap(0.6)._replace(left=left, bottom=bottom, right=right, top=top)


def resolve_glyphs(*glyphs, last_bitmaps=()):
    """Each of `glyphs` is a label, or maps labels to probabilities. An unmapped result is ?."""
    labels = load_network().labels
    probabilities = np.zeros((len(glyphs), len(labels)), np.float32)
    for row, glyph in zip(probabilities, glyphs, strict=True):
        for label, probability in ({glyph: 1} if isinstance(glyph, str) else glyph).items():
            row[labels.index(label)] = probability
    bitmaps = [build_bitmap()] * (len(glyphs) - len(last_bitmaps)) + list(last_bitmaps)
    return "".join(
        recognition.text or "?"
        for recognition in recognizer.resolve_probabilities(probabilities, bitmaps)
    )


def test_nothing_is_recognized_in_a_mostly_foreign_font():
    assert resolve_glyphs(*[FOREIGN] * 9, "∘") == "?" * 10


def test_a_letter_is_penalized_only_among_foreign_glyphs():
    text = resolve_glyphs(*"dfhltwzDFGLQRUVW", *"23456789", *[FOREIGN] * 3, "u", *[FOREIGN] * 3)
    assert text == "dfhltwzDFGLQRUVW23456789" + "?" * 7


def test_a_homoglyph_takes_the_script_of_its_neighbors():
    text = resolve_glyphs(*"dfhaltw", *"23456789", *"джлoфшя")
    assert text == "dfhaltw23456789джл\N{CYRILLIC SMALL LETTER O}фшя"


@pytest.mark.parametrize(("before", "text"), [("dfh", "n"), ("джл", "п")])
def test_the_script_resolves_an_ambiguous_letter(before, text):
    assert resolve_glyphs(*before, {"n": 0.5, "п": 0.5}) == before + text


@pytest.mark.parametrize(("certain_label", "text"), [("l", "lI"), ("I", "Il")])
def test_a_character_goes_to_one_glyph(certain_label, text):
    assert resolve_glyphs(certain_label, {"l": 0.5, "I": 0.5}) == text


def test_the_more_probable_of_two_similar_symbols_is_selected():
    assert resolve_glyphs({"’": 0.6, "'": 0.4}) == "’"


def test_the_narrower_round_glyph_is_the_zero():
    ring = {"0": 0.5, "O": 0.5}
    assert (
        resolve_glyphs(ring, ring, last_bitmaps=[build_bitmap(right=0.7), build_bitmap(right=0.5)])
        == "O0"
    )


@pytest.mark.parametrize(
    ("right", "probabilities", "text"),
    [(0.5, {"–": 0.7, "−": 0.3}, "−"), (0.6, {"–": 0.3, "−": 0.7}, "–")],
)
def test_in_prose_a_minus_is_as_wide_as_the_plus(right, probabilities, text):
    bitmaps = [build_bitmap(bottom=0, top=0.5), build_bitmap(right=right, bottom=0.23, top=0.27)]
    assert resolve_glyphs(*"dfhltwzq+", probabilities, last_bitmaps=bitmaps) == "dfhltwzq+" + text


@pytest.mark.parametrize(("left", "text"), [(0.08, "−"), (0, "—")])
def test_in_a_symbol_font_a_dash_with_bearings_is_a_minus(left, text):
    assert resolve_glyphs("—", last_bitmaps=[build_bitmap(left=left)]) == text


@pytest.mark.parametrize(
    ("text", "mapped_probability", "is_plausible"),
    [(None, 0.01, True), (None, 0, False), ("b", 0.1, True), ("b", 0.01, False)],
)
def test_a_mapping_is_plausible_above_a_minimum_probability(text, mapped_probability, is_plausible):
    probabilities = mapped_probability * (np.array(load_network().labels) == "h")
    assert (
        shape_verifier._is_plausible("h", recognizer.Recognition(text, 0.85, probabilities))
        == is_plausible
    )


def test_a_shape_proves_the_only_script_of_the_font_that_has_it():
    assert resolve_glyphs(*"джл", *"23456789", *"hqoL").endswith("hqoL")
    assert resolve_glyphs(*"բդթho") == "բդթհօ"


@pytest.mark.parametrize(("other", "text"), [("☑", "☐☑"), ("•", "□•")])
def test_a_square_beside_a_ticked_box_is_a_check_box(other, text):
    assert resolve_glyphs("□", other) == text


@pytest.mark.parametrize(
    ("others", "probabilities", "text"),
    [
        ("dfhltwzq", {"u": 0.6, "∪": 0.4}, "u"),
        ("dfhltwzq", {"u": 0.1, "∪": 0.9}, "∪"),
        ("∀∃", {"u": 0.6, "∪": 0.4}, "?"),
    ],
)
def test_in_a_text_font_a_letter_outweighs_a_similar_operator(others, probabilities, text):
    assert resolve_glyphs(*others, probabilities) == others + text
