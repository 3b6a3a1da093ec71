"""The `figure` kind."""

import pytest

from tests.support.letter_pages import extract_letter_blocks, show_line, show_paragraph

PROSE = show_paragraph(1, 700)
CURVE = "120 400 m 200 520 300 420 400 550 c S "
CAPTION = show_line("Figure 1. Birds by year", 350)
TICKS = "".join(show_line(str(10 * n), 400 + 45 * n, 7, 100) for n in range(4))


def extract_kinds(content):
    return [(block.kind, block.text.split()) for block in extract_letter_blocks([content])][1:]


def test_chart_labels_are_one_block_before_the_caption():
    label = show_line("Dunlin", 480, 14, 250, "F")
    (kind, words), (next_kind, _) = extract_kinds(PROSE + CURVE + TICKS + label + CAPTION)
    assert (kind, next_kind) == ("figure", "caption")
    assert sorted(words) == ["0", "10", "20", "30", "Dunlin"]


def test_chart_needs_no_caption():
    assert extract_kinds(PROSE + CURVE + TICKS) == [("figure", ["30", "20", "10", "0"])]


def test_captioned_boxes_are_a_figure():
    box = "120 380 200 80 re S " + show_line("Parser", 420, 14, 150, "F")
    assert extract_kinds(PROSE + box + CAPTION)[0] == ("figure", ["Parser"])


def test_title_on_a_picture_is_not_a_figure():
    content = PROSE + CURVE + show_line("Annual Report", 480, 18, 150, "F")
    assert extract_kinds(content) == [("heading", ["Annual", "Report"])]


def test_prose_over_a_picture_is_not_a_figure():
    content = PROSE + "60 400 m 200 520 300 420 500 550 c S " + show_paragraph(2, 500) + CAPTION
    assert {block.kind for block in extract_letter_blocks([content])} == {"paragraph", "caption"}


def test_panels_are_one_figure_whose_bbox_includes_rotated_labels():
    upper_panel = "120 590 m 200 600 300 620 400 640 c S " + show_line("a", 620, 7, 130)
    axis_title = "BT /Plain 7 Tf 0 1 -1 0 95 450 Tm (Count) Tj ET "
    content = PROSE + upper_panel + CURVE + TICKS + axis_title + CAPTION
    [figure] = [block for block in extract_letter_blocks([content]) if block.kind == "figure"]
    assert sorted(figure.text.split()) == ["0", "10", "20", "30", "Count", "a"]
    assert figure.bbox == pytest.approx((89, 398, 134, 626), abs=2)


def test_sentence_under_a_chart_is_not_a_label():
    note = show_line("Counted by volunteers on the shore", 385, 7, 120)
    note += show_line("in the winter months.", 377, 7, 120)
    assert [kind for kind, _ in extract_kinds(PROSE + CURVE + TICKS + note)] == [
        "figure",
        "paragraph",
    ]
