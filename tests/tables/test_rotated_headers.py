"""Rotated column labels of tables without vertical ruling lines."""

import pytest

from tests.layout.pages import draw_diagram, draw_text, extract_block_texts

BODY = draw_diagram("""
    Wick      3.5     2.8     1.5
    Colne     4.8     3.1     2.5
    Ashby     5.2     3.9     2.7
""")
BODY_TEXT = "Wick|3.5|2.8|1.5\nColne|4.8|3.1|2.5\nAshby|5.2|3.9|2.7"
LABELS = {122: "Top", 170: "Ebb", 218: "Mean"}  # by the x of the baseline


def draw_labels(labels, y=665):
    content = "".join(draw_text(y, -x, text) for x, text in labels.items())
    return f"q 0 1 -1 0 0 0 cm {content} Q "


def test_labels_form_the_header_with_the_upright_label_beside_them():
    content = BODY + draw_labels(LABELS) + draw_text(50, 665, "Port")
    assert extract_block_texts(content) == [f"Port|Top|Ebb|Mean\n{BODY_TEXT}"]


def test_lines_of_one_label_share_a_cell():
    content = BODY + draw_labels({116: "Top", 128: "tide", 170: "Ebb", 218: "Mean"})
    assert extract_block_texts(content) == [f"|Top tide|Ebb|Mean\n{BODY_TEXT}"]


def test_labels_fill_the_empty_cells_of_an_upright_header():
    upright = draw_text(50, 665, "Port") + draw_text(206, 665, "All")
    content = BODY + upright + draw_labels({122: "Top", 170: "Ebb"})
    assert extract_block_texts(content) == [f"Port|Top|Ebb|All\n{BODY_TEXT}"]


@pytest.mark.parametrize(
    "other_content",
    [
        pytest.param(draw_labels(LABELS, y=700), id="distant"),
        pytest.param(draw_labels({99: "Top", 146: "Ebb", 194: "Mean"}), id="between-columns"),
        pytest.param(draw_labels({122: "Top", 170: "Ebb"}), id="few-columns"),
        pytest.param(draw_labels(LABELS) + draw_text(50, 680, "a b c d e f", 6), id="prose"),
    ],
)
def test_other_rotated_text_is_not_a_header(other_content):
    assert BODY_TEXT in extract_block_texts(BODY + other_content)


def test_rotated_text_above_a_complete_header_is_not_a_header():
    header = draw_diagram("Port      Jan     Feb     Mar", y=662)
    blocks = extract_block_texts(header + BODY + draw_labels(LABELS, y=677))
    assert f"Port|Jan|Feb|Mar\n{BODY_TEXT}" in blocks
