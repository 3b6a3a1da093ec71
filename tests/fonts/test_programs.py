"""The encoding and `cmap` formats of embedded font programs."""

import struct

import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from pdfminer.converter import PDFPageAggregator
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import patch
from pdfminer_differences.fonts import glyphs, programs
from tests.support.builder import (
    Stream,
    build_cff_program,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    format_differences,
    show_codes,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, load_font, open_document

TYPE1_FONT = build_simple_font(descriptor="/Flags 4/FontFile 6 0 R")
COMPOSITE_FONT = build_composite_font(descendant="/FontDescriptor<</FontFile2 6 0 R>>")
GREEK_ENCODING = "/Encoding 256 array dup 161 /Gamma put dup 162 /Delta put "


@pytest.mark.parametrize(
    ("header", "codes", "text"),
    [
        ("/Encoding 256 array dup 65 /A put\n% dup 65 /B put\n", b"A", "A"),
        (
            "% /Encoding StandardEncoding def\r/Encoding [/alpha] def",
            b"\0A",
            "α" + REPLACEMENT_CHARACTER,
        ),
        ("/Notice (100% free) def /Encoding [/alpha] def", b"\0", "α"),
        ("/Encoding StandardEncoding 256 array copy dup 65 /Euro put def", b"AB", "€B"),
        ("/Encoding 256 array dup 0 StandardEncoding putinterval def", b"'", "’"),
        ("/Encoding 256 array def /Other StandardEncoding def", b"A", REPLACEMENT_CHARACTER),
        (GREEK_ENCODING + "dup dup 161 10 getinterval 0 exch putinterval", b"\0\xa1", "ΓΓ"),
        (GREEK_ENCODING + "dup dup 127 exch 161 get put", b"\x7f", "Γ"),
        (GREEK_ENCODING + "dup 1 [/alpha /beta] putinterval", b"\1\2", "αβ"),
        (GREEK_ENCODING + "dup 2#9 /A put dup 16#4a /alpha put dup 2#11 /beta put", b"J\3", "αβ"),
        ("/Encoding ISOLatin1Encoding def", b"\xe9'-\x90\x9f\x80", "é’−ıˇ" + REPLACEMENT_CHARACTER),
    ],
)
def test_type1_encodings(header, codes, text):
    assert decode_codes(codes, TYPE1_FONT, Stream(b"%!PS-AdobeFont\n" + header.encode())) == text


def test_pfb_segment_length_is_not_parsed_as_a_string_delimiter():
    header = b"%!\n/Encoding [/alpha] def".ljust(ord("("))
    assert (
        decode_codes(b"\0", TYPE1_FONT, Stream(b"\x80\1" + struct.pack("<L", len(header)) + header))
        == "α"
    )


def test_cid_keyed_program_without_charset_uses_identity():
    # Adobe Technical Note 5176: an INDEX each for the name, the Top DICT, strings and subroutines.
    top = b"\x8b\x8b\x8b\x0c\x1e" + bytes([139 + 26, 17])  # ROS, and CharStrings at byte 26
    data = b"\1\0\4\1" + b"\0\1\1\1\2A" + b"\0\1\1\1\x08" + top + bytes(4)
    data += b"\0\3\1\1\2\3\4" + b"\x0e" * 3
    assert programs.read_glyph_tables(data).by_cid == {1: 1, 2: 2}


def build_sfnt(tag, table, signature=b"\0\1\0\0"):
    header = b""
    if signature == b"ttcf":
        header, signature = struct.pack(">4sLLL", b"ttcf", 0x10000, 1, 16), b"OTTO"
    directory = struct.pack(">4sH6x4sLLL", signature, 1, tag, 0, len(header) + 28, len(table))
    return Stream(header + directory + table)


@pytest.mark.parametrize("signature", [b"OTTO", b"\0\1\0\0", b"true", b"ttcf"])
def test_cff_with_any_sfnt_signature(signature):
    program = build_cff_program(["alpha", "beta"], bytes([0, 2, 7, 8]))
    assert decode_codes([7, 8], TYPE1_FONT, build_sfnt(b"CFF ", program, signature)) == "αβ"


def decode_first_two_glyphs(key, subtable):
    cmap = struct.pack(">4HL", 0, 1, *key, 12) + subtable
    return decode_codes(b"\0\1\0\2", COMPOSITE_FONT, build_sfnt(b"cmap", cmap))


def compile_subtable(subtable_format, **entries):
    font = TTFont()
    font.setGlyphOrder([".notdef", "one", "two"])
    table = CmapSubtable.newSubtable(subtable_format)
    vars(table).update(language=0, **entries)
    return table.compile(font)


@pytest.mark.parametrize(
    ("key", "subtable_format", "codes", "text"),
    [
        ((3, 2), 2, (0x41, 0x8E52), "A山"),
        ((3, 3), 2, (0xD6D0, 0xCEC4), "中文"),
        ((3, 4), 4, (0xA4A4, 0xA4E5), "中文"),
        ((3, 5), 2, (0xC7D1, 0xB1DB), "한글"),
        ((3, 1), 6, (0x416, 0x417), "ЖЗ"),
        ((3, 10), 12, (0x416, 0x1D465), "Ж𝑥"),
        ((0, 6), 13, (0x416, 0x1D465), "Ж𝑥"),
    ],
)
def test_cmap_formats_that_fonttools_writes(key, subtable_format, codes, text):
    subtable = compile_subtable(subtable_format, cmap=dict(zip(codes, ["one", "two"], strict=True)))
    assert decode_first_two_glyphs(key, subtable) == text


def test_glyph_shared_by_a_format_13_range_is_unmapped():
    subtable = compile_subtable(13, cmap={0x416: "one", 0x417: "one", 0x500: "two"})
    assert decode_first_two_glyphs((3, 10), subtable) == REPLACEMENT_CHARACTER + "\u0500"


def test_variation_sequence_maps_to_its_base_character():
    subtable = compile_subtable(14, cmap={}, uvsDict={0xE0100: [(0x845B, "one"), (0x8FBB, "two")]})
    assert decode_first_two_glyphs((0, 5), subtable) == "葛辻"


@pytest.mark.parametrize(
    "subtable",
    [
        struct.pack(">H10xLLHH", 10, 0x416, 2, 1, 2),
        struct.pack(">H8202xLLLL", 8, 1, 0x416, 0x417, 1),
    ],
    ids=["10", "8"],
)
def test_cmap_formats_8_and_10(subtable):
    assert decode_first_two_glyphs((3, 10), subtable) == "ЖЗ"


@pytest.mark.parametrize(
    ("mode", "text"), [("auto", "’fi"), ("strict", "’fi"), ("pdftotext", "'®")]
)
def test_a_named_standard_encoding(mode, text):
    font = build_simple_font("/Encoding/StandardEncoding", subtype="TrueType")
    assert decode_codes(b"'\xae", font, mode=mode) == text


def test_dingbat_names_have_suffixes_and_components():
    font = build_standard_font("ZapfDingbats", format_differences("1/a12.alt/a12_a13", base=None))
    assert decode_codes([1, 2], font, mode="strict") == "☞☞✌"


def test_dingbat_widths_match_adobe_metrics():
    font = load_font(build_standard_font("ZapfDingbats"))
    assert [round(1000 * font.char_width(code)) for code in b" !E"] == [278, 974, 790]


def test_type3_glyph_inherits_page_resources():
    font = build_simple_font(
        format_differences("1/odd") + "/CharProcs<</odd 6 0 R>>", subtype="Type3"
    )
    glyph = Stream(b"600 0 0 0 8 1 d1 /Dot Do")
    image = Stream(b"\x0f", "/Subtype/Image/Width 8/Height 1/ImageMask true")
    data = build_pdf(show_codes([1]), font, glyph, image, resources="/XObject<</Dot 7 0 R>>")
    with patch():
        manager = PDFResourceManager()
        interpreter = PDFPageInterpreter(manager, PDFPageAggregator(manager))
        interpreter.process_page(next(PDFPage.create_pages(open_document(data))))
    graphics = glyphs.draw_type3_glyph(interpreter.fontmap["F"].resolver.font, 1)
    assert [bitmap.rows for bitmap in graphics.bitmaps] == [b"\xf0"]
