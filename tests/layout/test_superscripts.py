"""Superscripts and subscripts, in plain text, pdfplumber's words, spans and Markdown."""

import re
from io import BytesIO

import pdfplumber
import pytest
from pdfminer.high_level import extract_pages

from pdfminer_differences import TextSpan, extract_blocks, extract_markdown, extract_text, patch
from tests.layout.pages import build_page, draw_diagram, draw_text, extract_page_text
from tests.support.builder import Stream, build_pdf
from tests.support.extraction import run_cli

# The font size and the rise, in points, that each marker of `draw_markup` selects.
STYLES = {"": (10, 0), "^": (7, 4), "_": (7, -2), "~": (7, 0), "!": (10, 4)}


def draw_markup(markup, y=650, uses_text_rise=False):
    """Return a content stream for `markup`, in which `^{2}` is raised and `_{2}` is lowered."""
    content, x = "", 50
    for marker, marked, plain in re.findall(r"([\^_~!])\{(.*?)\}|([^\^_~!]+)", markup):
        (size, rise), text = STYLES[marker], marked or plain
        if uses_text_rise:
            content += f"{rise} Ts {draw_text(x, y, text, size)}"
        else:
            content += draw_text(x, y + rise, text, size)
        x += 0.6 * size * len(text)
    return content


def extract_markdown_body(content):
    return extract_markdown(BytesIO(build_page(content))).removeprefix("<!-- page 1 -->").strip()


CASES = {
    "4 × 10^{4} cells": "4 × 10⁴ cells",
    "10^{-4}": "10⁻⁴",
    "5^{123}": "5¹²³",
    "EUR 10,000^{3}": "EUR 10,000³",
    "rose in May^{12,13}": "rose in May¹²,¹³",
    "as shown.^{3–5} Then": "as shown.³⁻⁵ Then",
    "Na^{+} and Ca^{2+}": "Na⁺ and Ca²⁺",
    "^{13}C and ^{1}H": "¹³C and ¹H",
    "^{1} See the annex": "¹ See the annex",
    "2^{n} and 4.5^{a} and x^{2n}": "2ⁿ and 4.5ᵃ and x²ⁿ",
    "2^{q} ways": "2^q ways",
    "the 21^{st} of May": "the 21st of May",
    "on May 4^{th,} at noon": "on May 4th, at noon",
    "as shown^{[3,4]} in 2019^{[5]}": "as shown[3,4] in 2019[5]",
    "the total ^{12} rose": "the total ¹² rose",
    "2~{019} was dry": "2019 was dry",
    "M^{me} Curie": "Mme Curie",
    "only $19^{99}": "only $19⁹⁹",
    "only $19^{.99}": "only $19.99",
    "only $19~{99}": "only $19₉₉",
    "add 1^{1}/_{2} cups": "add 1¹/₂ cups",
    "H_{2}O and V_{max}": "H2O and Vmax",
    "log_{2}8 and 101_{2}": "log₂8 and 101₂",
    "SO_{4}^{2-}": "SO₄²⁻",
    "about 10!{6} cells": "about 10⁶ cells",
    "the A~{4} sheet": "the A4 sheet",
}


@pytest.mark.parametrize("uses_text_rise", [False, True])
@pytest.mark.parametrize(("markup", "expected"), CASES.items())
def test_plain_text(markup, expected, uses_text_rise):
    assert extract_page_text(draw_markup(markup, uses_text_rise=uses_text_rise)) == expected


def test_full_size_letters_are_a_script_only_with_text_rise():
    markup = "about 2!{n} cells"
    assert extract_page_text(draw_markup(markup, uses_text_rise=True)) == "about 2ⁿ cells"
    assert extract_page_text(draw_markup(markup)) == "about 2n cells"


def test_stacked_fraction_gets_a_slash():
    content = draw_markup("add 3^{1}") + draw_text(80, 647, "2", 7) + draw_text(90, 650, "cups")
    assert extract_page_text(content) == "add 3¹⁄₂ cups"
    assert extract_markdown_body(content) == "add 3<sup>1</sup>⁄<sub>2</sub> cups"


def test_stacked_indices_are_no_fraction():
    content = draw_markup("let x^{1}") + draw_text(80, 647, "2", 7) + draw_text(90, 650, "be")
    assert extract_page_text(content) == "let x¹₂ be"


@pytest.mark.parametrize(
    ("value", "label_size"), [("1,250.00", 16), ("2024-001", 16), ("12/20", 16), ("25", 22)]
)
def test_top_aligned_value_beside_a_larger_label_stays_plain(value, label_size):
    label = draw_text(50, 650, "Total", label_size)
    content = label + draw_text(56 + 3 * label_size, 650 + 0.7 * (label_size - 10), value)
    assert extract_page_text(content) == f"Total {value}"


def test_origin_of_a_bitmap_glyph_is_no_baseline():
    font = (
        "<</Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 0 0 0]/FirstChar 53/Widths[0]"
        "/Encoding<</Differences[53/five]>>/CharProcs<</five 6 0 R>>>>"
    )
    procedure = Stream(b"0 0 0 -7 5 0 d1 0 -7 5 7 re f")  # the origin is the top left corner
    content = "BT /Plain 10 Tf 50 100 Td (page 1) Tj /F 1 Tf 31 7 Td (5) Tj ET"
    data = BytesIO(build_pdf(content, font, procedure))
    assert extract_text(data).strip() == "page 15"


def test_ocr_layer_has_no_scripts():
    content = "3 Tr " + draw_markup("some 10^{4} cells")
    assert extract_page_text(content, drop_hidden=False) == "some 104 cells"


def test_slightly_lowered_subscript():
    content = draw_text(50, 650, "IC", 12) + draw_text(64.4, 649.52, "50", 8)
    assert extract_markdown_body(content) == "IC<sub>50</sub>"


def test_rotated_text():
    content = "0 1 -1 0 800 0 cm " + draw_markup("some 10^{4} cells")
    assert extract_page_text(content) == "some 10⁴ cells"


@pytest.mark.parametrize(
    "content",
    [
        draw_text(50, 650, "T", 24) + draw_text(64.4, 656, "he 12 ships"),
        draw_text(50, 650, "Total", 14) + draw_text(97, 651.5, "123"),
        draw_markup("at 37^{°}C"),
    ],
    ids=["drop cap", "centered value", "degree sign"],
)
def test_other_shifted_text_is_no_script(content):
    [block] = extract_blocks(BytesIO(build_page(content)))
    assert [span.script for span in block.spans] == [None]


@pytest.mark.parametrize(
    "options", [{"superscripts": False}, {"mode": "strict"}, {"mode": "pdftotext"}]
)
def test_digits_stay_plain_when_off(options):
    assert extract_page_text(draw_markup("some 10^{4}"), **options).split() == ["some", "104"]


@pytest.mark.parametrize(
    "options", [{"reading_order": False}, {"mode": "strict", "superscripts": True}]
)
def test_plain_text_without_reading_order(options):
    assert extract_page_text(draw_markup("some 10^{4}"), **options).split() == ["some", "10⁴"]


def test_cli_flag():
    data = build_page(draw_markup("10^{4}"))
    assert run_cli("text", "--no-superscripts", "-", input=data).stdout.split() == [b"104"]


@pytest.mark.parametrize(("superscripts", "expected"), [(None, "104\n"), (True, "10⁴\n")])
def test_layout_objects_change_only_on_request(superscripts, expected):
    with patch(superscripts=superscripts):
        [[box]] = extract_pages(BytesIO(build_page(draw_markup("10^{4}"))))
    assert box.get_text() == expected


def test_pdfplumber_words_change_and_chars_do_not():
    with patch(), pdfplumber.open(BytesIO(build_page(draw_markup("10^{-4} m")))) as document:
        [page] = document.pages
        assert [word["text"] for word in page.extract_words()] == ["10⁻⁴", "m"]
        assert page.extract_text() == "10⁻⁴ m"
        assert "".join(character["text"] for character in page.chars) == "10-4 m"


def test_spans():
    [block] = extract_blocks(BytesIO(build_page(draw_markup("in H_{2}O^{12, 13} only"))))
    assert block.text == "in H2O¹², ¹³ only"
    assert block.spans == (
        TextSpan("in H"),
        TextSpan("2", script="subscript"),
        TextSpan("O"),
        TextSpan("12, 13", script="superscript"),
        TextSpan(" only"),
    )


def test_script_moves_with_a_hyphenated_word():
    content = draw_markup("the sum of all invest-") + draw_markup("ments^{3} rose in May", y=638)
    assert extract_markdown_body(content) == "the sum of all investments<sup>3</sup> rose in May"


def test_markdown_escapes_inside_a_script():
    prose = "".join(draw_markup("Typed prose is no listing.", y) for y in range(400, 600, 40))
    markdown = extract_markdown_body(draw_markup("- p^{<b>*} holds") + prose)
    assert markdown.splitlines()[0] == r"- p<sup>\<b>\*</sup> holds"


def test_markdown_heading_and_table_cell():
    table = draw_diagram("Item    Area\nOak     12\nElm     34\nAsh     56", y=600)
    heading = draw_text(50, 700, "Areas", 20) + draw_text(110, 708, "1", 12)
    markdown = extract_markdown_body(heading + table + draw_text(110, 592, "2", 7))
    assert "# Areas<sup>1</sup>\n" in markdown
    assert "| Oak | 12<sup>2</sup> |" in markdown
