"""Code listings: detection, indentation and continuation."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import build_standard_font
from tests.support.letter_pages import (
    build_letter_pdf,
    extract_letter_blocks,
    show_line,
    show_paragraph,
)

COURIER = build_standard_font("Courier", "/Encoding/WinAnsiEncoding")
PROSE = show_paragraph(1, 700)


def show_code(source, top=600, left=90, size=10):
    """Return the content of `source` in Courier, indented by position."""
    return "".join(
        show_line(
            line.strip(), top - 12 * n, size, left + 6 * (len(line) - len(line.lstrip())), "F"
        )
        for n, line in enumerate(source.splitlines())
        if line
    )


def extract_listings(*pages, font=COURIER):
    return [block.text for block in extract_letter_blocks(pages, font=font) if block.kind == "code"]


@pytest.mark.parametrize(
    "source",
    [
        "def count(records):\n    total = 0\n\n    for record in records:\n        total += 1",
        "a    = 1      # first\nbcd  = 22     # second\nef   = 333    # third",
        "ls --almost-\nall files",
        "make install",
    ],
)
def test_listing_keeps_lines_and_spaces(source):
    assert extract_listings(PROSE + show_code(source)) == [source]


def test_exponent_in_listing_does_not_join_its_number():
    page = PROSE + "BT /F 10 Tf 90 600 Td (x = 10) Tj /F 7 Tf 4 Ts (4) Tj ET"
    assert "x = 10⁴" in extract_text(BytesIO(build_letter_pdf([page], font=COURIER)))
    assert extract_listings(page) == ["x = 10⁴"]


def test_narrow_spaces_set_the_indentation_unit():
    page = PROSE + "BT /F 10 Tf -2 Tw 90 600 Td (if a is b) Tj 16 -12 Td (stop it) Tj ET"
    assert extract_listings(page) == ["if a is b\n    stop it"]


@pytest.mark.parametrize("margin_change", [0, 36])
def test_listing_continues_over_a_page_break(margin_change):
    first = PROSE + show_code("while ready():\n    step()", 120)
    second = show_code("    log()", 720, 90 + margin_change) + "".join(
        show_line("The loop ends when no more work is ready to be done", y, x=72 + margin_change)
        for y in (680, 668, 656)
    )
    [block] = [b for b in extract_letter_blocks([first, second], font=COURIER) if b.kind == "code"]
    assert block.text == "while ready():\n    step()\n    log()"
    assert block.page_breaks == ((block.text.index("    log"), 2),)


def test_typewritten_page_has_no_listing():
    text = "The committee met on Monday and heard the re-\nport of the treasurer."
    [block] = extract_letter_blocks([show_code(text)], font=COURIER)
    assert block.kind == "paragraph"
    assert "report" in block.text


@pytest.mark.parametrize("source", ["x = f(a)\ny = g(b)", "<list>\n  <item>one</item>\n</list>"])
def test_page_of_code_is_a_listing(source):
    assert extract_listings(show_code(source)) == [source]


def test_indented_listing_is_split_from_its_paragraph():
    assert extract_listings(PROSE + show_code("make all", 652, 100)) == ["make all"]


def test_placeholder_stays_in_its_listing():
    page = PROSE + show_code("f() {") + show_line("[body]", 588, x=102) + show_code("}", 576)
    assert extract_listings(page) == ["f() {\n  [body]\n}"]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(show_code("config.toml", 652, 72), id="wrapped"),
        pytest.param(show_code("https://example.org/a"), id="address"),
        pytest.param(show_code("open_file", size=16), id="heading"),
        pytest.param(show_code("--all", 600, 72) + show_line("Lists all.", 586, x=100), id="term"),
        pytest.param("3 Tr " + show_code("scanned words"), id="ocr"),
    ],
)
def test_other_monospaced_text_is_not_a_listing(content):
    assert extract_listings(PROSE + content) == []
