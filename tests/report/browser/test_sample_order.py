"""Sample words are converted from visual to logical order, as Unicode specifies."""

import pytest

from tests.support import positioned_glyphs
from tests.support.builder import build_pdf, build_simple_font, format_differences, show_codes

pytestmark = pytest.mark.ecosystem


@pytest.mark.parametrize(
    ("visual", "logical"),
    [
        ("ि क स ी", "किसी"),
        ("ि स् थ ि त", "स्थिति"),
        ("ि न ि म र् त", "निर्मित"),
        ("ে ক া ন", "কোন"),
        ("േ ്ര പ മ ം", "പ്രേമം"),
        ("ෙ ම් ක", "මේක"),
        ("ם ו ל ש", "שלום"),
        ("1 2 - ב", "ב-12"),
        ("١ ٠ ب", "ب١٠"),
    ],
)
@pytest.mark.parametrize("mapped_count", [0, 2], ids=["all unmapped", "some unmapped"])
def test_the_sample_word_is_in_logical_order(visual, logical, mapped_count, sheet):
    units = visual.split()
    codes = range(1, len(units) + 1)
    names = ["uni" + unit.encode("utf-16-be").hex().upper() for unit in units[:mapped_count]]
    names += ["xx"] * (len(units) - mapped_count)
    widths = {code: 0 if unit == "र्" else 600 for code, unit in zip(codes, units, strict=True)}
    sheet.open(
        build_pdf(
            show_codes(codes),
            build_simple_font(format_differences("/".join(["1", *names])), widths=widths),
        )
    )
    for code in codes[mapped_count:]:
        sheet.paste_text(code, units[code - 1])
    assert {word.get_property("textContent") for word in sheet.find_elements("bdi")} == {logical}


@pytest.mark.parametrize(
    ("names", "logical"),
    [("uni093F/uni0916/uni0938/uni0940", "किसी"), ("uni092A/uni0916/uni093F/period", "पकि.")],
    ids=["shaped", "never shaped"],
)
def test_edit_inside_a_syllable_updates_the_sample(names, logical, sheet):
    sheet.open(
        build_pdf(show_codes([1, 2, 3, 4]), build_simple_font(format_differences(f"1/{names}")))
    )
    sheet.paste_text(2, "क")
    assert sheet.find_in_card(2, "bdi").get_property("textContent") == logical


def test_a_mark_on_the_last_letter_stays_in_the_sample(sheet):
    glyphs = positioned_glyphs.position_glyphs(["ि", "ख", "स", "न"])
    sheet.open(
        positioned_glyphs.build_glyph_pdf(
            [*glyphs, ("े", glyphs[-1][1] + positioned_glyphs.ADVANCE + 0.1, 100, 0)]
        )
    )
    sheet.paste_text(2, "क")
    assert sheet.find_in_card(2, "bdi").get_property("textContent") == "किसने"
