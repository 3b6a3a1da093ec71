"""Ruby follows the paragraph of its base text."""

import pytest

from tests.support.positioned_glyphs import extract_glyph_text, position_glyphs


def draw_reading(text, x, y):
    """Return `text` at half size."""
    return [f"q 0.5 0 0 0.5 {x} {y} cm", *position_glyphs(text, 0, 0), "Q"]


@pytest.mark.parametrize("is_interleaved", [False, True])
@pytest.mark.parametrize("rise", [8.5, 10, 11])
def test_ruby_does_not_break_its_sentence(is_interleaved, rise):
    first, second = (
        position_glyphs("港の近くで今朝も大きな白い", y=100),
        position_glyphs("鳥を見ました。", y=83),
    )
    harbor, bird = draw_reading("みな", 100, 100 + rise), draw_reading("とり", 100, 83 + rise)
    glyphs = (
        [first[0], *harbor, *first[1:], second[0], *bird, *second[1:]]
        if is_interleaved
        else [*harbor, *first, *bird, *second]
    )
    assert extract_glyph_text(glyphs) == "港の近くで今朝も大きな白い\n鳥を見ました。\n\nみな\nとり"


def test_small_kana_line_at_a_distance_keeps_its_position():
    glyphs = [*draw_reading("おしらせ", 100, 120), *position_glyphs("港の近くで白い鳥")]
    assert extract_glyph_text(glyphs).split() == ["おしらせ", "港の近くで白い鳥"]
