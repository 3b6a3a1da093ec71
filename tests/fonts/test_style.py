"""One font style, from the descriptor (ISO 32000-1, tables 122 and 123), name and widths."""

import pytest

from pdfminer_differences.adapters.pdfminer.font_metrics import build_font_metrics
from pdfminer_differences.fonts.style import FontStyle, infer_font_style
from tests.support.builder import build_standard_font
from tests.support.extraction import load_font


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Times-Roman", FontStyle(400)),
        ("Times-BoldItalic", FontStyle(700, is_italic=True)),
        ("Courier-Oblique", FontStyle(400, is_italic=True, is_monospace=True)),
        ("NimbusRomNo9L-Medi", FontStyle(700)),
        ("CMBX10", FontStyle(700)),
        ("Roboto-Medium", FontStyle(400)),
        ("MonotypeCorsiva", FontStyle(400)),
        ("ABOLDA+Arial", FontStyle(400)),
    ],
)
def test_style_from_the_name(name, expected):
    assert infer_font_style(name) == expected


@pytest.mark.parametrize(
    ("descriptor", "expected"),
    [
        ("/FontWeight 500", FontStyle(500)),
        ("/FontWeight 600", FontStyle(600)),
        ("/FontWeight/Bold", FontStyle(400)),
        ("/Flags 262144", FontStyle(700)),
        ("/Flags 64", FontStyle(is_italic=True)),
        ("/ItalicAngle -12", FontStyle(is_italic=True)),
        ("/Flags 1", FontStyle(is_monospace=True)),
    ],
)
def test_style_from_the_descriptor(descriptor, expected):
    font = load_font(build_standard_font("F2", f"/FontDescriptor<</FontName/F2{descriptor}>>"))
    assert build_font_metrics(font).style == expected


def test_bold_starts_at_semibold_and_a_default_weight_does_not_override_the_name():
    assert [FontStyle(weight).is_bold for weight in (500, 600)] == [False, True]
    assert infer_font_style("Arial-BoldMT", weight=400).is_bold


@pytest.mark.parametrize(
    ("widths", "expected"),
    [([600] * 52 + [0], True), ([600] * 52 + [278], False), ([556] * 10, False)],
    ids=["equal", "proportional", "digits only"],
)
def test_monospace_from_the_widths(widths, expected):
    entries = f"/FirstChar 48/Widths[{' '.join(map(str, widths))}]"
    font = load_font(build_standard_font("F2", entries))
    assert build_font_metrics(font).style.is_monospace == expected
