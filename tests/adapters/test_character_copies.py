"""Characters that are copied from an earlier one equal those that pdfminer and pdfplumber build."""

from functools import wraps
from io import BytesIO

import pdfplumber
import pytest
from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.layout import LTChar

from pdfminer_differences import patch
from tests.support.builder import build_pdf, build_standard_font


def read_chars(operations):
    pdf = build_pdf(f"BT /F 10 Tf 50 100 Td {operations} ET", build_standard_font("Times-Roman"))
    with pdfplumber.open(BytesIO(pdf)) as document:
        page = document.pages[0]
        return page.chars, [character.bbox for character in page.layout]


@pytest.mark.parametrize(
    "operations",
    [
        "(Wide lines)Tj",
        "50 Tz 3 Ts 1 Tc [(Wi)-80(de)]TJ",
        "-1 0 0 1 90 100 Tm (Wide)Tj",
        "1 0 0.3 1 90 100 Tm (Wide)Tj",
        "(one)Tj 1 0 0 rg (two)Tj 0 1 0 RG (six)Tj",
        "(one)Tj /P<</MCID 1>>BDC (two)Tj EMC /P<</MCID 2>>BDC (six)Tj EMC",
    ],
)
def test_characters_equal_the_unpatched_ones(operations):
    expected_chars, expected_bboxes = read_chars(operations)
    with patch():
        chars, bboxes = read_chars(operations)
    assert len(chars) == len(expected_chars) > 1
    assert bboxes == [pytest.approx(bbox) for bbox in expected_bboxes]
    for character, expected in zip(chars, expected_chars, strict=True):
        assert character.keys() == expected.keys()
        for name, value in expected.items():
            assert character[name] == pytest.approx(value), name


@pytest.mark.parametrize(
    ("owner", "name"), [(LTChar, "__init__"), (PDFLayoutAnalyzer, "render_char")]
)
def test_another_patch_observes_every_character(monkeypatch, owner, name):
    original, calls = getattr(owner, name), []

    @wraps(original)
    def record_call(*arguments):
        calls.append(arguments)
        return original(*arguments)

    monkeypatch.setattr(owner, name, record_call)
    with patch():
        read_chars("(Wide)Tj")
    assert len(calls) == len("Wide")
