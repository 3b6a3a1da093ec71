"""The `formula` kind, and inline radicals."""

import pytest

from tests.support.builder import build_standard_font
from tests.support.letter_pages import extract_letter_blocks, show_line, show_paragraph

PROSE = show_paragraph(1, 700)
SYMBOL = build_standard_font("Symbol")


def test_fraction_and_equation_number_are_one_formula():
    parts = [("y =", 600, 200), ("a + b", 607, 222), ("2c", 593, 228), ("(3)", 600, 420)]
    content = PROSE + "".join(show_line(text, y, x=x) for text, y, x in parts)
    _, block = extract_letter_blocks([content])
    assert block.kind == "formula"
    assert sorted(block.text.split()) == sorted("y = a + b 2c (3)".split())


@pytest.mark.parametrize(
    ("prefix", "font", "expected"),
    [("", "F", "formula"), ("", "Plain", "paragraph"), ("where", "F", "paragraph")],
)
def test_unnumbered_formula_needs_a_math_font_and_no_sentence(prefix, font, expected):
    content = (
        PROSE + show_line(prefix, 600) + show_line("a = b + 2 + 3 + 4 + 5", 600, 10, 102, font)
    )
    assert extract_letter_blocks([content], font=SYMBOL)[-1].kind == expected


def test_equation_in_words_is_a_formula_by_its_number():
    rows = [("if demand = supply", 606, 200), ("else price = cost", 594, 200), ("(1)", 600, 420)]
    content = PROSE + "".join(show_line(text, y, x=x) for text, y, x in rows)
    assert [block.kind for block in extract_letter_blocks([content])] == ["paragraph", "formula"]


def test_raised_radical_stays_with_its_operand():
    line = (
        "BT /Plain 10 Tf 72 652 Td (so the side is) Tj /F 10 Tf 62 8 Td <d6> Tj "
        "/Plain 10 Tf 5.5 -8 Td (2 metres long.) Tj ET"
    )
    [block] = extract_letter_blocks([PROSE + line], font=SYMBOL)
    assert block.text.endswith("cities and so the side is √2 metres long.")
