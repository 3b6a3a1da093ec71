"""Multi-letter entries of a mispaired ToUnicode CMap, in a font program without GSUB."""

import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from tests.support.extraction import REPLACEMENT_CHARACTER, load_font
from tests.support.outline_fonts import build_embedded_font, encode_cids

# Rectangles as (left, bottom, right, top), in thousandths of an em.
BODY = [(0, 580, 440, 640), (60, 200, 130, 580), (130, 200, 400, 270)]
STEM = (450, 0, 520, 640)
TTA = [(0, 580, 570, 640), (240, 60, 310, 500), (310, 0, 560, 60)]
BELOW_VIRAMA = (330, -240, 560, -180)
# Each glyph's character in `cmap`, advance width and rectangles.
GLYPHS = {
    ".notdef": ("", 500, []),
    "ssa": ("ष", 600, [*BODY, STEM]),
    "tta": ("ट", 570, TTA),
    "ra": ("र", 470, [(100, 0, 200, 640)]),
    "i": ("ि", 310, [(0, 0, 600, 900)]),
    "virama": ("्", 0, [(-250, -160, -20, -100)]),
    "bengali_sa": ("স", 600, [*BODY, STEM]),
    "bengali_tta": ("ট", 570, TTA),
    "half_ssa": ("", 440, BODY),
    "half_ssa_ra": ("", 440, [*BODY, (200, 120, 260, 200)]),
    "full_width_conjunct": ("", 600, [*BODY, STEM, (200, 120, 260, 200)]),
    "half_conjunct": ("", 440, [(0, 580, 440, 640), (200, 0, 260, 500), (300, 350, 420, 500)]),
    "tta_virama": ("", 570, [*TTA, BELOW_VIRAMA]),
    "stacked_conjunct": ("", 570, [*TTA, (240, -400, 310, 0), (310, -400, 560, -340)]),
    "wide_conjunct": ("", 880, [*BODY, (600, 0, 860, 640)]),
    "wide_conjunct_virama": ("", 880, [*BODY, (600, 0, 860, 640), BELOW_VIRAMA]),
    "i_variant": ("", 310, [(0, 0, 800, 900)]),
    "reph": ("", 0, [(-300, 650, -50, 900)]),
    "below_mark": ("", 0, [(-300, -250, -50, -20)]),
}


def build_program():
    builder, outlines, metrics = FontBuilder(1000), {}, {}
    for name, (_, advance, rectangles) in GLYPHS.items():
        pen = TTGlyphPen(None)
        for left, bottom, right, top in rectangles:
            pen.moveTo((left, bottom))
            for point in (left, top), (right, top), (right, bottom):
                pen.lineTo(point)
            pen.closePath()
        outlines[name] = pen.glyph()
        metrics[name] = advance, min((rectangle[0] for rectangle in rectangles), default=0)
    builder.setupGlyphOrder(list(GLYPHS))
    builder.setupCharacterMap({ord(text): name for name, (text, *_) in GLYPHS.items() if text})
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader()
    builder.save(output := io.BytesIO())
    return output.getvalue()


def resolve_glyph(name, mapped_text, *, is_mispaired=True):
    get_glyph_id = list(GLYPHS).index
    mappings = {get_glyph_id("i"): "ट" if is_mispaired else "ि", get_glyph_id(name): mapped_text}
    font = load_font(*build_embedded_font(build_program(), mappings))
    return "".join(map(font.to_unichr, font.decode(encode_cids(get_glyph_id(name)))))


@pytest.mark.parametrize(
    ("name", "mapped_text", "expected"),
    [
        ("half_ssa", "ष्ट्", "ष्"),
        ("half_ssa", "ष्ट", "ष्"),
        ("tta_virama", "ट्ट्", "ट्"),
        ("tta_virama", "ट", "ट्"),
        ("wide_conjunct", "স্ট্", "স্ট"),
        ("i_variant", "ष्ट", "ि"),
        ("reph", "ष्ट", "र्"),
        ("below_mark", "ष्ट", REPLACEMENT_CHARACTER),
    ],
)
def test_entry_that_the_glyph_contradicts_is_replaced(name, mapped_text, expected):
    assert resolve_glyph(name, mapped_text) == expected


@pytest.mark.parametrize(
    ("name", "mapped_text"),
    [
        ("half_ssa", "ष्"),
        ("half_ssa_ra", "ष्र्"),
        ("half_conjunct", "ष्ट्"),
        ("half_conjunct", "স্ট্"),
        ("full_width_conjunct", "ष्ट"),
        ("stacked_conjunct", "ट्ट"),
        ("wide_conjunct", "ष्ट्"),
        ("wide_conjunct_virama", "স্ট্"),
        ("i_variant", "रु"),
        ("i_variant", "िं"),
        ("reph", "र्"),
        ("below_mark", "्र"),
    ],
)
def test_entry_that_fits_the_glyph_is_accepted(name, mapped_text):
    assert resolve_glyph(name, mapped_text) == mapped_text


def test_entry_of_a_consistent_map_is_accepted():
    assert resolve_glyph("half_ssa", "ष्ट्", is_mispaired=False) == "ष्ट्"
