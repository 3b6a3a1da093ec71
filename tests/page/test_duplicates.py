"""Overprinted text is extracted once, and text that only resembles a duplicate is kept."""

from io import BytesIO

import pdfplumber
import pytest

from pdfminer_differences import extract_text, inspect_fonts, patch
from tests.support.builder import build_pdf, build_simple_font, format_differences

FONT = build_simple_font(
    format_differences("1/Alice/Bob"), widths=dict.fromkeys(range(256), 600) | {ord("l"): 140}
)


def build_page(*strings):
    """Each of `strings` is a tuple of x, y, the TJ array's content and an optional font size."""
    operations = (
        f"BT /F {size} Tf {x} {y} Td [{s}]TJ ET "
        for x, y, s, size in ((*s, 10)[:4] for s in strings)
    )
    return build_pdf("".join(operations), FONT)


def extract_characters(data, **options):
    patch(**options)
    with pdfplumber.open(BytesIO(data)) as document:
        return "".join(character["text"] for character in document.chars)


LINE = "(All 1100 llamas)"


@pytest.mark.parametrize(
    ("strings", "expected"),
    [
        ([(10, 99, LINE)], "All 1100 llamas"),
        ([(10, 99, LINE), (10.3, 99, LINE), (10, 99.3, LINE)], "All 1100 llamas"),
        ([(10, 99, LINE), (11.2, 97.8, LINE)], "All 1100 llamas"),
        ([(10, 99, "(W)580(W)20(e)580(e)")], "We"),
        ([(10, 99, "(a bold one)"), (22.2, 99, "(bold)")], "a bold one"),
        ([(10, 99, "(Hea)"), (10.2, 99, "(Hea)"), (28, 99, "(p)"), (28.2, 99, "(p)")], "Heap"),
        ([(10, 99, "(a ll)"), (99, 9, "(x)600(x)")], "a llx"),
        ([(10, 99, "(Heap)"), (10, 99, "(Hero)")], "HeapHero"),
        ([(16, 99, "(at)"), (10, 99, "(cat)")], "cat"),
        ([(10, 99, "(the)"), (10, 9, "(-)"), (10, 99, "(there)")], "-there"),
        ([(10, 99, "(rope)"), (10, 99, "(tape)")], "ropetape"),
        ([(10, 99, "(a)"), (10, 97, "(a)")], "aa"),
        ([(10, 99, "(a)"), (10, 99, "(a)", 11)], "aa"),
        ([(10, 99, "(\1)"), (10, 99, "(\2)")], "\ufffd\ufffd"),
    ],
)
def test_only_duplicates_are_dropped(strings, expected):
    assert extract_characters(build_page(*strings)) == expected


BOLD = build_page((10, 99, "(Bold)"), (10.3, 99, "(Bold)"))


@pytest.mark.parametrize(
    ("options", "copy_count"),
    [
        ({"drop_duplicates": False}, 2),
        ({"mode": "pdftotext"}, 2),
        ({"mode": "strict"}, 2),
        ({"mode": "strict", "drop_duplicates": True}, 1),
    ],
)
def test_drop_duplicates_option(options, copy_count):
    assert extract_characters(BOLD, **options) == "Bold" * copy_count


def test_the_report_excludes_duplicates():
    report = inspect_fonts(BytesIO(BOLD))
    assert (report.pages[0].drawn, extract_text(BytesIO(BOLD)).strip()) == (4, "Bold")


def test_a_copy_with_different_actual_text_is_kept():
    content = "BT /F 9 Tf (x)Tj ET /Span<</ActualText(Q)>>BDC BT /F 9 Tf (x)Tj ET EMC"
    assert extract_characters(build_pdf(content, FONT)) == "xQ"


def test_a_copy_that_starts_within_the_string_of_its_original():
    content = "BT /F 10 Tf 9 99 Td [(Say bold) 2380 (bold)] TJ ET"
    assert extract_text(BytesIO(build_pdf(content, build_simple_font()))).split() == ["Say", "bold"]
