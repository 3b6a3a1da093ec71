"""Bullets that are drawn as paths."""

from io import BytesIO

import pytest
from pdfminer import high_level
from pdfminer.layout import LTTextBox

from pdfminer_differences import patch
from tests.layout.pages import build_page, draw_text, extract_block_texts, extract_page_text

DISC = "0 2 m 0 4 2 4 y 4 4 4 2 y 4 0 2 0 y 0 0 0 2 y"
SQUARE = "0 0 4 4 re f"


def draw_item(y, text, path=SQUARE, x=100):
    return f"q 1 0 0 1 {x - 12} {y + 2} cm {path} Q {draw_text(x, y, text)}"


@pytest.mark.parametrize("path", [f"{DISC} f", f"{DISC} S", SQUARE])
def test_path_starts_a_list_item(path):
    content = draw_item(700, "a map of the", path) + draw_text(100, 688, "shore")
    content += draw_item(676, "a whistle", path)
    assert extract_block_texts(content) == ["• a map of the shore", "• a whistle"]


@pytest.mark.parametrize(
    "content",
    [
        draw_item(700, "Oak", f"1 0 0 rg {SQUARE}") + draw_item(688, "Elm", f"0 0 1 rg {SQUARE}"),
        draw_item(700, "Oak", "0 -1 8 8 re S") + draw_item(688, "Elm", "0 -1 8 8 re S"),
        draw_item(700, "Oak") + draw_item(660, "Elm", x=140),
        draw_item(700, "Oak", f"1 g {SQUARE}") + draw_item(688, "Elm", f"1 g {SQUARE}"),
        "".join(draw_text(60, y, "Ash") + draw_item(y, "Oak") for y in (700, 688)),
    ],
    ids=["legend", "check boxes", "labelled points", "white", "separators"],
)
def test_other_marks_are_no_bullets(content):
    text = extract_page_text(content)
    assert "Oak" in text
    assert "•" not in text


def test_text_boxes_in_reading_order_have_the_bullets():
    data = build_page(draw_item(700, "Oak") + draw_item(688, "Elm"))
    with patch(reading_order=True):
        [page] = high_level.extract_pages(BytesIO(data))
    assert [box.get_text() for box in page if isinstance(box, LTTextBox)] == ["• Oak\n", "• Elm\n"]
