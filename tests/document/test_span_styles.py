"""Inline styles from fonts, from lines over the text, and from annotations."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_markdown
from pdfminer_differences.fonts.style import infer_font_style
from tests.support.builder import build_standard_font
from tests.support.letter_pages import build_letter_pdf, show_line, show_paragraph

# Each character is 6 points wide: "old" extends from x = 96 to 114.
COURIER = build_standard_font("Courier")
PRICE_LINE = show_line("The old price", 500, font="F")


def convert_page(content, font=COURIER, annotations=""):
    data = build_letter_pdf([content], font=font, page=f"/Annots[{annotations}]")
    return extract_markdown(BytesIO(data), page_comments=False).strip()


def build_link(uri, area="/Rect[95 497 115 509]"):
    return f"<</Subtype/Link{area}/A<</S/URI/URI({uri})>>>>"


@pytest.mark.parametrize(
    ("font_name", "expected"),
    [
        ("Helvetica-Bold", "Go **not now** home"),
        ("Times-Italic", "Go *not now* home"),
        ("Times-BoldItalic", "Go ***not now*** home"),
        ("Courier", "Go `not now` home"),
    ],
)
def test_font_styles(font_name, expected):
    content = "BT 72 500 Td /Plain 10 Tf (Go ) Tj /F 10 Tf (not now ) Tj /Plain 10 Tf (home) Tj ET"
    assert convert_page(content, build_standard_font(font_name)) == expected


@pytest.mark.parametrize(
    ("operators", "expected"),
    [("1 0 .25 1 96 500 Tm", "The *old*"), ("24 0 Td 2 Tr", "The **old**")],
)
def test_synthetic_styles(operators, expected):
    content = f"BT /F 10 Tf 72 500 Td (The ) Tj {operators} (old) Tj "
    content += "0 Tr 1 0 0 1 120 500 Tm (price) Tj ET"
    assert convert_page(content) == f"{expected} price"


@pytest.mark.parametrize("path", ["96 503 m 114 503 l S", "96 502.5 18 .6 re f"])
@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 1 -1 0 600 0"])
def test_strikethrough(path, matrix):
    assert convert_page(f"{matrix} cm {PRICE_LINE}{path}") == "The ~~old~~ price"


@pytest.mark.parametrize(
    "path",
    [
        pytest.param("96 498.5 m 114 498.5 l S", id="underline"),
        pytest.param("96 507.5 m 114 507.5 l S", id="overline"),
        pytest.param("50 503 m 160 503 l S", id="ruling line"),
        pytest.param("1 G 96 503 m 114 503 l S", id="white"),
        pytest.param("0 0 9 9 re W n 96 503 m 114 503 l S", id="clipped"),
        pytest.param("1 1 0 rg 96 501 18 3.5 re f", id="highlight"),
    ],
)
def test_other_lines_are_no_strikethrough(path):
    assert convert_page(f"q {path} Q {PRICE_LINE}") == "The old price"


def test_strike_out_annotation():
    annotation = "<</Subtype/StrikeOut/Rect[95 497 115 509]>>"
    assert convert_page(PRICE_LINE, annotations=annotation) == "The ~~old~~ price"


@pytest.mark.parametrize("uri", ["https://a.org/b", "HTTP://a.org", "mailto:a@b.org"])
def test_link(uri):
    assert convert_page(PRICE_LINE, annotations=build_link(uri)) == f"The [old]({uri}) price"


@pytest.mark.parametrize("uri", ["javascript:a", "file:///a", "data:,a", "a.html", "http://a\\nb"])
def test_other_targets_are_no_links(uri):
    assert convert_page(PRICE_LINE, annotations=build_link(uri)) == "The old price"


def test_a_wrapped_anchor_is_one_link():
    quads = "119 509 151 509 119 497 151 497 71 497 91 497 71 485 91 485"
    link = build_link("https://a.org", f"/Rect[71 485 151 509]/QuadPoints[{quads}]")
    markdown = convert_page(PRICE_LINE + show_line("tag is here", 488, font="F"), annotations=link)
    assert markdown == "The old [price tag](https://a.org) is here"


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [("2- 14", "<sup>2-</sup> <sup>14</sup>"), ("2, 14", "<sup>2, 14</sup>")],
)
def test_only_a_list_of_scripts_merges_across_a_space(scripts, expected):
    content = f"BT /F 10 Tf 72 500 Td (Both CO) Tj /F 6 Tf 4 Ts ({scripts}) Tj "
    content += "/F 10 Tf 0 Ts (C ions) Tj ET"
    assert convert_page(content) == f"Both CO{expected}C ions"


@pytest.mark.parametrize(
    ("name", "is_bold", "is_italic"),
    [
        ("MinionPro-BoldIt", True, True),
        ("NimbusRomNo9L-ReguItal", False, True),
        ("ABCDEF+AdvOT1234.I+20", False, True),
        ("LinLibertineBI", True, True),
        ("SegoeUI", False, False),
        ("ItcAvantGarde", False, False),
    ],
)
def test_abbreviated_style_names(name, is_bold, is_italic):
    style = infer_font_style(name)
    assert (style.is_bold, style.is_italic) == (is_bold, is_italic)


def test_struck_text_is_not_written_in_a_code_block():
    lines = ["for x in y:", "old = f(x);", "new = g(x);"]
    listing = "".join(show_line(text, 512 - 12 * n, font="F") for n, text in enumerate(lines))
    assert "```" in convert_page(show_paragraph(0) + listing)
    assert "~~old~~" in convert_page(f"{show_paragraph(0)}{listing}72 503 m 90 503 l S")


def test_a_symbol_alone_has_no_emphasis():
    content = "BT 72 500 Td /Plain 10 Tf (one ) Tj /F 10 Tf (= ) Tj /Plain 10 Tf (two) Tj ET"
    assert convert_page(content, build_standard_font("Times-Italic")) == "one = two"


@pytest.mark.parametrize(
    ("line", "next_line", "separator"),
    [
        ("See https://a.org/", "maps/north for it", ""),
        ("See www.a.org/maps/", "north.html for it", ""),
        ("See the maps at https://", "a.org for it", ""),
        ("See https://a.org/", "for the maps", " "),
        ("See https://a.org/", "and/or the maps", " "),
        ("See https://a.org/", "www.b.org/maps", " "),
    ],
)
def test_a_wrapped_url_has_no_space(line, next_line, separator):
    content = show_line(line, 500) + show_line(next_line, 488)
    assert convert_page(content) == line + separator + next_line


@pytest.mark.parametrize(
    ("uri", "expected"),
    [
        ("https://a.org/maps", "<https://a.org/maps>"),
        ("https://a.org/ma", "[https://a.org/ma ps](https://a.org/ma)"),
    ],
)
def test_link_target_joins_a_url_that_wraps_inside_a_word(uri, expected):
    content = show_line("https://a.org/ma", 500) + show_line("ps", 488)
    assert convert_page(content, annotations=build_link(uri, "/Rect[70 485 200 510]")) == expected


def test_link_stays_on_a_word_tail_that_is_joined_from_the_next_column():
    content = "".join(
        show_line(text, y, font="F", x=x)
        for text, x, y in [("The cost of the govern-", 72, 200), ("ment rose again", 320, 600)]
    )
    left = "".join(show_line("words of the left column", y, font="F") for y in range(600, 200, -12))
    link = build_link("https://example.org/", "/Rect[319 597 345 609]")
    assert "govern[ment](https://example.org/)" in convert_page(left + content, annotations=link)
