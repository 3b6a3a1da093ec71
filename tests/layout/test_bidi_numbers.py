"""Numbers adjacent to words of the opposite direction. python-bidi gives the visual order."""

import time
from io import BytesIO

import pytest
from bidi import get_display

from pdfminer_differences import extract_text
from pdfminer_differences.layout.bidi.hints import BidiHints, LineBidiHints, get_bidi_class
from pdfminer_differences.layout.bidi.reordering import VisualLine, compute_logical_order
from tests.support.positioned_glyphs import (
    ADVANCE,
    build_glyph_pdf,
    extract_glyph_text,
    position_glyphs,
)

HEBREW, ARABIC = "גודל החדר הוא {} בערך היום", "مساحة الغرفة هي {} تقريبا اليوم"


@pytest.mark.parametrize("template", [HEBREW, ARABIC])
@pytest.mark.parametrize(
    "text",
    [
        *("20 x 30", "20 x 30 x 40 cm", "20x30", "20 \u00d7 30", "5 kg", "2.5 GB", "10 - 20 m2"),
        *("10-20 kg", "5 kg, 10 kg", "5 kg (net)", "25 °C", "25°C", "-15", "-5 kg", "(-15)"),
        *("Windows 11", "iPhone 15", "version 2", "mp3 320", "A 4", "COVID-19", "10- 20"),
    ],
)
def test_rtl_line_uses_the_more_frequent_reading(template, text):
    assert extract_glyph_text(
        position_glyphs(get_display(template.format(text)))
    ) == template.format(text)


@pytest.mark.parametrize("template", [HEBREW, ARABIC])
@pytest.mark.parametrize("text", ["-15", "\u221215", "-1.5%", "5 kg", "20 x 30"])
def test_ltr_embedding_keeps_its_visual_order(template, text):
    before, after = template.split("{}")
    assert extract_glyph_text(
        position_glyphs(after[::-1] + text + before[::-1])
    ) == template.format(text)


@pytest.mark.parametrize("text", ["15- סעיף ראשון", "סעיף 15-א בחוק"])
def test_dash_is_not_always_a_minus_sign(text):
    assert extract_glyph_text(position_glyphs(get_display(text))) == text


@pytest.mark.parametrize("name", ["محمد علي", "דוד כהן"])
@pytest.mark.parametrize(
    "text",
    [
        "The author {} 2020 wrote this book",
        "The author {} (1950-2020) wrote this book",
        "It was written by {}, 1999, at home",
        "The winner was {} 95% of the time",
        "In 2020 {} wrote this book",
        "After volume two, 1999, {} wrote no more",
        "The first (chart 12) {} drew himself",
        "Vitamin B12 {} found much later",
        "12 {} wrote this book",
    ],
)
def test_ltr_line_uses_the_more_frequent_reading(text, name):
    assert extract_glyph_text(
        position_glyphs(get_display(text.format(name), base_dir="L"))
    ) == text.format(name)


def draw_strings(strings, order=None):
    """Draw `strings`, given in visual order, in `order`. Each has its index as its /MCID."""
    glyphs, operations = position_glyphs("".join(strings)), []
    codes = list(dict.fromkeys("".join(strings)))
    for index in order or range(len(strings)):
        x = 100 + ADVANCE * len("".join(strings[:index]))
        hex_codes = "".join(f"{codes.index(character) + 1:04x}" for character in strings[index])
        operations.append(f"/Span<</MCID {index}>>BDC 1 0 0 1 {x} 100 Tm <{hex_codes}>Tj EMC")
    # clipped; they only add the font's glyphs
    return [*operations, "ET BT 0 0 0 0 re W n", *glyphs]


def build_tagged_pdf(strings, order):
    parents = "11 0 R " * len(strings)
    return build_glyph_pdf(
        draw_strings(strings),
        "null",
        "<</Type/Catalog/Pages 9 0 R/StructTreeRoot 10 0 R>>",
        "<</Type/Pages/Count 1/Kids[12 0 R]>>",
        f"<</K 11 0 R/ParentTree<</Nums[0[{parents}]]>>>>",
        f"<</S/P/P 10 0 R/K[{' '.join(map(str, order))}]>>",
        "<</Type/Page/MediaBox[0 0 900 200]/Contents 4 0 R/StructParents 0"
        "/Resources<</Font<</F 5 0 R>>>>>>",
    ).replace(b"/Root 1 0 R", b"/Root 8 0 R")


LEFT, RIGHT = "םויה תונחב ", " ורכמנ"


@pytest.mark.parametrize(
    ("strings", "order", "expected"),
    [
        ([LEFT, "iPhone", " ", "25", RIGHT], [4, 3, 2, 1, 0], "נמכרו 25 iPhone בחנות היום"),
        ([LEFT, "GB", " ", "25", RIGHT], [4, 1, 2, 3, 0], "נמכרו GB 25 בחנות היום"),
        ([LEFT, "-", "15", RIGHT], [3, 2, 1, 0], "נמכרו 15- בחנות היום"),
        ([LEFT, "x+", "3", RIGHT], [3, 2, 1, 0], "נמכרו x+3 בחנות היום"),
        ([LEFT, "-", "15"], [1, 2, 0], "-15 בחנות היום"),
        (["Sent by ", "25", " ", "דוד", " today"], [0, 3, 2, 1, 4], "Sent by דוד 25 today"),
        (["Sent ", "25 ", "ןהכ", " דוד", " now"], [0, 1, 3, 2, 4], "Sent 25 דוד כהן now"),
    ],
)
def test_content_order_or_structure_order_resolves_ambiguity(strings, order, expected):
    assert extract_glyph_text(draw_strings(strings, order)) == expected
    assert extract_text(BytesIO(build_tagged_pdf(strings, order))).strip() == expected


def test_order_that_reverses_latin_words_is_ignored():
    strings = [LEFT, "Big ", "Mac ", "25", RIGHT]
    assert (
        extract_glyph_text(draw_strings(strings, [4, 3, 2, 1, 0])) == "נמכרו Big Mac 25 בחנות היום"
    )


@pytest.mark.parametrize(
    ("strings", "expected"),
    [
        ([LEFT, "Big Mac", " ", "25", RIGHT], "נמכרו 25 Big Mac בחנות היום"),
        ([LEFT, "Big Mac", " 25", RIGHT], "נמכרו Big Mac 25 בחנות היום"),
        ([LEFT, "Mac", " ", "25", RIGHT], "נמכרו Mac 25 בחנות היום"),
        ([LEFT[:-1], " -", "15", RIGHT], "נמכרו 15- בחנות היום"),
        (["Sent by ", "25", " ", "דוד", " today"], "Sent by דוד 25 today"),
        (["We sent 25 ", "דוד", " today"], "We sent 25 דוד today"),
    ],
)
def test_run_boundaries_at_direction_changes_resolve_ambiguity(strings, expected):
    assert extract_glyph_text(draw_strings(strings)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("is_rtl", [False, True])
@pytest.mark.parametrize(
    "pattern", ["%", "1%", "1 ", "+1", "1-", "a 1 ", "1\u0661", "1 א", "(", "-1 "]
)
def test_reordering_time_is_linear_in_line_length(pattern, is_rtl):
    texts = list(f"אב kg {pattern * (60_000 // len(pattern))} אב")
    hints = LineBidiHints(BidiHints([], [], dict), [None] * len(texts))
    started = time.process_time()
    order = compute_logical_order(
        VisualLine(texts, "".join(map(get_bidi_class, texts)), hints), is_rtl
    )
    assert time.process_time() - started < 2
    assert sorted(index for index, _ in order) == list(range(len(texts)))
