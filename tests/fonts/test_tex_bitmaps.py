"""Type 3 fonts as Distiller writes them: widths in pixels, each glyph named for its code."""

import pytest

from tests.support.builder import Stream, build_simple_font, format_differences
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes


def extract_bitmap_text(glyphs, glyph_names=None):
    """Extract `glyphs`, which maps each code to its width and bbox in pixels at 300 dpi."""
    glyph_names = glyph_names or {code: f"#23{code:02X}" for code in glyphs}
    names = "".join(f"{code}/{glyph_names[code]} " for code in glyphs)
    procedures = "".join(f"/{glyph_names[code]} {n} 0 R" for n, code in enumerate(glyphs, 6))
    widths = " ".join(str(glyphs.get(code, "0").split()[0]) for code in range(256))
    font = (
        f"<</Subtype/Type3/FontMatrix[1 0 0 -1 0 0]/FirstChar 0/Widths[{widths}]"
        f"/Encoding<</Differences[{names}]>>/CharProcs<<{procedures}>>>>"
    )
    streams = [
        Stream(f"{metrics.replace(' ', ' 0 ', 1)} d1".encode()) for metrics in glyphs.values()
    ]
    return decode_codes(glyphs, font, *streams)


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        ({80: "44 2 -42 41 0"}, "∑"),
        ({80: "28 1 0 26 28"}, "P"),
        ({49: "42 2 0 39 18"}, "∞"),
        ({49: "21 4 0 17 28"}, "1"),
        ({1: "35 2 0 33 30"}, "Δ"),
        ({51: "21 2 -1 19 28", 123: "21 0 10 21 12"}, "3–"),
        ({51: "21 2 -1 19 28", 123: "21 3 -10 18 31"}, "3{"),
        ({50: "28 3 -2 24 22", 102: "21 3 -10 18 31", 33: "42 2 3 39 18"}, "∈{→"),
        ({11: "27 2 0 25 18", 21: "24 2 0 23 29", 59: "12 4 -8 8 4"}, "αλ,"),
    ],
)
def test_widths_and_bboxes_identify_the_encoding(glyphs, text):
    assert extract_bitmap_text(glyphs) == text


def test_glyphs_with_flipped_y_axis():
    assert extract_bitmap_text({51: "21 2 -28 19 1", 123: "21 0 -12 21 -10"}) == "3–"


def test_bbox_matching_no_tex_font_is_unmapped():
    assert extract_bitmap_text({11: "27 0 0 90 200"}) == REPLACEMENT_CHARACTER


def test_zero_width_glyph_does_not_prevent_a_match():
    assert (
        extract_bitmap_text({50: "28 3 -2 24 22", 54: "0 6 -9 27 30", 33: "42 2 3 39 18"})
        == "∈\u0338→"
    )


def extract_text_without_bboxes(widths, scale):
    """Extract the first glyph of a font that has `widths` but no glyph procedures."""
    names = "".join(f"{code}/a{code} " for code in widths)
    entries = f"/FontMatrix[{scale} 0 0 {scale} 0 0]" + format_differences(names, base=None)
    return decode_codes([*widths][:1], build_simple_font(entries, subtype="Type3", widths=widths))


# From cmr10.tfm: the fi ligature, then letters.
CMR10 = {12: 556, 65: 750, 77: 917, 87: 1028, 97: 500, 99: 444, 102: 306, 105: 278, 109: 833}
CMR10 |= dict.fromkeys(b"bdhnpu", 556) | dict.fromkeys(b"kqvxy", 528)


@pytest.mark.parametrize(
    ("widths", "scale", "text"),
    [
        ({c: w / 10 + 0.55 for c, w in CMR10.items()}, 0.01, "fi"),
        ({c: w / 10 + 0.05 for c, w in {**CMR10, 97: 545}.items()}, 0.01, REPLACEMENT_CHARACTER),
        ({c: w / 5 + 0.5 for c, w in CMR10.items()}, 0.01, REPLACEMENT_CHARACTER),
        ({c: round(w / 70) for c, w in CMR10.items()}, 1, "fi"),
        ({c: round(w / 250) for c, w in CMR10.items()}, 1, REPLACEMENT_CHARACTER),
    ],
    ids=["a little wide", "one far off", "twice as wide", "rounded to pixels", "too coarse"],
)
def test_width_tolerance(widths, scale, text):
    assert extract_text_without_bboxes(widths, scale) == text


# As pdfTeX embeds larm1000 and wnr10, at 600 dpi.
T2A = {
    204: "76 3 0 73 57",
    238: "42 2 -1 40 38",
    241: "37 3 -1 35 38",
    234: "46 2 0 45 36",
    226: "42 2 0 39 36",
    224: "42 3 -1 42 38",
}
OT2 = {
    77: "76 3 0 73 57",
    111: "42 2 -1 40 38",
    115: "37 3 -1 35 38",
    107: "46 2 0 45 36",
    118: "42 2 0 39 36",
    97: "42 3 -1 42 38",
}


@pytest.mark.parametrize("glyphs", [T2A, OT2])
def test_cyrillic(glyphs):
    assert extract_bitmap_text(glyphs) == "Москва"


def test_single_glyph_is_cyrillic_only_with_close_bbox_match():
    assert extract_bitmap_text({88: "93 3 0 90 57"}) == "Ш"
    assert extract_bitmap_text({88: "93 0 -3 93 62"}) != "Ш"


def test_latin_i_becomes_cyrillic_in_ukrainian_font():
    i, yi = "23 3 0 20 55", "23 -1 0 24 54"
    assert extract_bitmap_text(T2A | {105: i, 168: yi}) == "Москва\u0456\u0457"
    assert extract_bitmap_text(T2A | {105: i}) == "Москваi"


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [(OT2, "Москва"), ({77: OT2[77]}, "M"), ({107: OT2[107], 118: OT2[118]}, "kv")],
)
def test_cyrillic_bitmaps_with_latin_names(glyphs, text):
    """dvips uses the AMS outline fonts' names. /emdash is not derived from its code."""
    names = {code: chr(code) for code in glyphs} | {124: "emdash"}
    assert extract_bitmap_text(glyphs | {124: "83 0 21 82 23"}, names) == f"{text}—"
