"""A simple font without /Widths. Standard widths are those of Adobe's AFM files."""

from io import BytesIO

import pytest
from fontTools.cffLib import SubrsIndex
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.pens.ttGlyphPen import TTGlyphPen

from pdfminer_differences import extract_text
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    wrap_cmap,
)
from tests.support.extraction import load_font
from tests.support.outline_fonts import build_type1_program

HELVETICA_A_WIDTH = 667


def build_font_without_widths(name="Boxes", descriptor="", entries="", subtype="Type1"):
    head = f"/Type/Font/Subtype/{subtype}/BaseFont/{name}"
    return f"<<{head}/FontDescriptor<<{descriptor}>>{entries}>>"


def get_widths(text, font, *objects, **options):
    loaded = load_font(font, *objects, **options)
    return [round(1000 * loaded.char_width(ord(character))) for character in text]


def get_embedded_widths(text, program):
    return get_widths(
        text, build_font_without_widths(descriptor="/Flags 32/FontFile 6 0 R"), Stream(program)
    )


def build_truetype(advances):
    builder = FontBuilder(2000, isTTF=True)
    advances = {".notdef": 100, **advances}
    builder.setupGlyphOrder(list(advances))
    builder.setupCharacterMap({ord(name): name for name in advances if len(name) == 1})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in advances})
    builder.setupHorizontalMetrics({name: (width, 0) for name, width in advances.items()})
    builder.setupHorizontalHeader()
    output = BytesIO()
    builder.save(output)
    return output.getvalue()


def build_cff(glyphs, subroutines=()):
    builder = FontBuilder(2000, isTTF=False)
    glyphs = {".notdef": ["endchar"], **glyphs}
    builder.setupGlyphOrder(list(glyphs))
    charstrings = {name: T2CharString(program=program) for name, program in glyphs.items()}
    builder.setupCFF("Boxes", {}, charstrings, {"nominalWidthX": 1000, "defaultWidthX": 500})
    builder.font.recalcBBoxes = False
    table = builder.font["CFF "]
    table.cff[0].Private.Subrs = SubrsIndex()
    for program in subroutines:
        table.cff[0].Private.Subrs.append(T2CharString(program=program))
    return table.compile(builder.font)


# Each program has 2,000 units per em and no glyph for A.
def test_widths_from_truetype_program():
    assert get_embedded_widths("ABC", build_truetype({"B": 1800, "C": 0})) == [
        HELVETICA_A_WIDTH,
        900,
        0,
    ]


def test_widths_from_cff_program():
    glyphs = {"B": [800, 5, "hmoveto", "endchar"], "C": ["endchar"], "D": [-107, "callsubr"]}
    assert get_embedded_widths("ABCD", build_cff(glyphs, [[200, "endchar"]])) == [
        HELVETICA_A_WIDTH,
        900,
        250,
        600,
    ]


def test_widths_from_type1_program():
    glyphs = {"B": [9, 1800, "hsbw"], "C": [9, 1000, 2, "div", "hsbw"], "D": [9, 8, 1200, 0, "sbw"]}
    assert get_embedded_widths("ABCD", build_type1_program(glyphs)) == [
        HELVETICA_A_WIDTH,
        900,
        250,
        600,
    ]


@pytest.mark.may_warn("a glyph's width skipped")
def test_malformed_glyph_affects_only_its_own_width():
    assert get_embedded_widths("AB", build_type1_program({"A": [], "B": [0, 1800, "hsbw"]})) == [
        HELVETICA_A_WIDTH,
        900,
    ]
    glyphs = {"A": [-107, "callsubr"] * 100 + ["endchar"], "B": [800, "endchar"]}
    assert get_embedded_widths("AB", build_cff(glyphs, [["return"]])) == [HELVETICA_A_WIDTH, 900]


@pytest.mark.may_warn("font program skipped")
def test_malformed_program_falls_back_to_a_standard_font():
    assert get_embedded_widths("A", build_truetype({"A": 1800})[:60]) == [HELVETICA_A_WIDTH]


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("Tahoma", 0, [556, 222]),
        ("Tahoma,Bold", 0, [611, 278]),
        ("Boxes", 1 << 18, [611, 278]),
        ("Boxes", 1, [600, 600]),
        ("DejaVuSansMono", 0, [600, 600]),
        ("MonotypeBoxes", 0, [556, 222]),
        ("MONOAB+Boxes", 0, [556, 222]),
        ("Boxes", 2, [500, 278]),
        ("Georgia-Bold", 0, [556, 278]),
        ("Georgia-BoldItalic", 0, [500, 278]),
        ("Georgia-Bold", 64, [500, 278]),
        ("MicrosoftSansSerif", 0, [556, 222]),
    ],
)
def test_flags_and_name_select_the_standard_font(name, flags, expected):
    assert get_widths("bi", build_font_without_widths(name, f"/Flags {flags}")) == expected


def test_the_character_comes_from_to_unicode_or_the_name():
    font = build_font_without_widths(
        entries=format_differences("1/W/afii10017/acutecomb") + "/ToUnicode 6 0 R"
    )
    mapping = Stream(wrap_cmap("1 beginbfchar <41> <00660069> endbfchar"))
    assert get_widths("\1\2\3\4A", font, mapping) == [944, 556, 0, 556, 278 + 222]


@pytest.mark.parametrize(
    ("font", "width"),
    [
        (build_simple_font(widths={66: 500}), 0),
        (build_font_without_widths(descriptor="/MissingWidth 300"), 300),
        (build_font_without_widths("Symbol"), 722),
        (build_font_without_widths(subtype="Type3"), 0),
    ],
)
def test_other_fonts_keep_their_widths(font, width):
    assert get_widths("A", font) == [width]


@pytest.mark.parametrize(("mode", "width"), [("auto", 667), ("pdftotext", 667), ("strict", 0)])
def test_strict_mode_does_not_estimate_widths(mode, width):
    assert get_widths("A", build_font_without_widths(), mode=mode) == [width]


def test_estimated_widths_keep_words_intact():
    data = build_pdf(
        "BT 10 100 Td /F 10 Tf (All 1100 bells) Tj ET", build_font_without_widths("Tahoma")
    )
    assert extract_text(BytesIO(data)).strip() == "All 1100 bells"
