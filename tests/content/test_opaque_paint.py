"""Which paths, forms and images cover the text under them. PDFium renders each case alike."""

import pytest

from tests.content.extraction import build_page, build_stream, extract_words, show_text

TEXT = show_text("text")


@pytest.mark.parametrize(
    ("operator", "expected"), [("S", ["text"]), ("s", []), ("b", []), ("b*", [])]
)
def test_a_closing_operator_strokes_the_last_segment(operator, expected):
    path = f"30 w 99 103 m 99 20 l 0 20 l 0 103 l {operator}"
    assert extract_words(build_page(TEXT + path)) == expected


def test_a_blended_form_that_resets_the_blend_mode_is_not_a_cover():
    resources = "/XObject<</X 6 0 R>>/ExtGState<</M<</BM/Multiply>>/N<</BM/Normal>>>>"
    form = build_stream("/N gs 1 1 0 rg 0 90 99 30 re f")
    assert extract_words(build_page(f"{TEXT} /M gs /X Do", resources, form)) == ["text"]


@pytest.mark.parametrize(
    ("data", "entries", "expected"),
    [
        ("x", "/ColorSpace/DeviceGray", []),
        ("x", "/Filter/JPXDecode", []),
        ("", "/ColorSpace/DeviceGray/Filter/DCTDecode", ["text"]),
        ("x", "/ColorSpace/Missing", ["text"]),
    ],
)
def test_an_image_needs_data_and_a_color_space_to_cover_text(data, entries, expected):
    image = build_stream(data, f"/Subtype/Image/Width 1/Height 1/BitsPerComponent 8{entries}")
    content = f"{TEXT} 99 0 0 30 0 90 cm /X Do"
    assert extract_words(build_page(content, "/XObject<</X 6 0 R>>", image)) == expected
