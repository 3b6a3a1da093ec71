"""Rings, circles and raised letters that are used as a degree sign."""

import pytest

from tests.support.positioned_glyphs import ADVANCE, extract_glyph_text

# Each marker sets the font size and the rise of the next character.
SCRIPT_MARKERS = {"^": (7, 3.6), "_": (7, -2)}


def extract_marked_text(source, **options):
    """Return the text of a line in which ^ raises and _ lowers the next character."""
    content, x, size, rise = [], 100, 10, 0
    for character in source:
        if character in SCRIPT_MARKERS:
            size, rise = SCRIPT_MARKERS[character]
            continue
        if character == " ":
            x += 3
            continue
        content += [f"/F {size} Tf", (character, x, 100 + rise, ADVANCE)]
        x, size, rise = x + ADVANCE * size / 10, 10, 0
    return extract_glyph_text(content, **options)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("37^◦C", "37°C"),
        ("37 ^∘C", "37 °C"),
        ("at 45^○ to", "at 45° to"),
        ("T (^◦F)", "T (°F)"),
        ("37˚C", "37°C"),
        ("90˚ turn", "90° turn"),
        ("37ºC.", "37°C."),
        ("37 º C", "37 ° C"),
        ("(ºC)", "(°C)"),
        ("40º26′N", "40°26′N"),
        ("37^oC and", "37°C and"),
        ("37^0C", "37°C"),
        ("98 ^OF", "98 °F"),
    ],
)
def test_a_ring_after_a_number_or_before_a_unit_is_a_degree_sign(source, expected):
    assert extract_marked_text(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "G ∘ F",
        "2 ◦ F",
        "f_1∘f_2",
        "◦ C is a language",
        "A^◦ is open",
        "1º lugar",
        "2ºCurso",
        "piso 3º C",
        "nºC",
        "1^o de maio",
        "^1^0C",
        "10^0 cells",
        "10C",
        "5     ^◦x",
    ],
)
def test_operators_bullets_ordinals_and_exponents_are_unchanged(source):
    assert "°" not in extract_marked_text(source)


def test_a_ring_over_a_letter_is_an_accent():
    glyphs = [("3", 100, 100, 6), ("˚", 107, 102, 4), ("A", 106, 100, 6)]
    assert extract_glyph_text(glyphs) == "3Å"
    assert "°" not in extract_glyph_text(glyphs, compose_accents=False)


@pytest.mark.parametrize("mode", ["strict", "pdftotext"])
def test_other_modes_keep_the_mapped_text(mode):
    assert extract_marked_text("37˚C", mode=mode) == "37˚C"
