"""Valid input for each fuzz target, mostly from the corpus, for property tests and fuzzing."""

import struct
import zlib
from base64 import a85encode
from functools import cache

from pdfminer_differences import Options
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.report.inspection import inspect_document
from tests.support.builder import (
    build_copy_protected_pdf,
    build_object_stream_pdf,
    build_pdf,
    build_type1_header,
    wrap_cmap,
)
from tests.support.extraction import CORPUS, ROOT
from tests.support.outline_fonts import (
    MERGE_CHARACTER_MAP,
    MERGE_FEATURES,
    build_outline_program,
    build_type1_outline_program,
)

_ENCODING_CMAP = """/90ms-RKSJ-H usecmap /WMode 1 def begincodespacerange <00> <7F> <8000> <FFFF>
endcodespacerange begincidrange <20> <7E> 1 endcidrange begincidchar <8140> 633 endcidchar"""
_TYPE1_STATEMENTS = b"""dup 8#101 [/B /C] putinterval dup dup 65 2 getinterval 70 exch putinterval
dup dup 9 exch 65 get put (a \\) string) readonly"""
_LIGATURE_FEATURES = """languagesystem deva dflt; feature rphf { sub ka dot by both; } rphf;
feature ccmp { sub both by i dot; } ccmp; feature aalt { sub i from [both space]; } aalt;
feature calt { rsub ka i' by both; sub [ka both] [i dot]' [ka i] by space; } calt;"""


def _build_cmap_subtables():
    """Return one `cmap` subtable in each format."""
    return [
        struct.pack(">3H", 0, 262, 0) + bytes(range(256)),
        struct.pack(">3H512x6H", 2, 0, 0, 65, 2, 0, 2, 1, 2),
        struct.pack(">4H6x9H", 4, 0, 0, 4, 70, 0xFFFF, 0, 65, 0xFFFF, 1, 1, 0, 0),
        struct.pack(">7H", 6, 0, 0, 65, 2, 1, 2),
        struct.pack(">H10x2L2H", 10, 65, 2, 1, 2),
        struct.pack(">H10x4L", 12, 1, 65, 70, 1),
        struct.pack(">H2L3s3L3sH", 14, 0, 1, b"\0\xfe\0", 0, 21, 1, b"\0\x4e\0", 5),
    ]


@cache
def build_seeds():
    inputs_by_target = {
        name: [] for name in ("to_unicode", "program", "glyph_procedure", "glyph_names")
    }
    for path in sorted(CORPUS.glob("pdf/*")):
        with path.open("rb") as file:
            for usage in inspect_document(file, "", None, 1, Options())[1][:2]:
                font = usage.font
                inputs_by_target["to_unicode"].append(
                    font.dictionary.to_unicode and font.dictionary.to_unicode()
                )
                inputs_by_target["program"].append(font.program[:12_000])
                inputs_by_target["glyph_procedure"].append(
                    glyphs.read_char_proc(font, min(usage.codes, default=0))
                )
                inputs_by_target["glyph_names"].append(
                    "/".join(font.dictionary.differences.values()).encode()
                )
    inputs_by_target = {
        name: sorted(set(filter(None, inputs))) for name, inputs in inputs_by_target.items()
    }
    to_unicode = inputs_by_target["to_unicode"][0]
    glyph_order = [*MERGE_CHARACTER_MAP.values(), "both", "space"]
    shaped_fonts = [
        build_outline_program(glyph_order, MERGE_CHARACTER_MAP, features=each)
        for each in (*MERGE_FEATURES, _LIGATURE_FEATURES)
    ]
    shaped_fonts.append(
        build_outline_program(
            glyph_order, MERGE_CHARACTER_MAP, features=MERGE_FEATURES[0], cff=True
        )
    )
    header = build_type1_header({65: "A"})
    return inputs_by_target | {
        "type1_encoding": [
            header.replace(b"readonly", _TYPE1_STATEMENTS),
            b"/Encoding [/a /b] def",
        ],
        "cmap_subtable": _build_cmap_subtables(),
        "gsub": shaped_fonts,
        "outlines": [
            shaped_fonts[-1],
            build_outline_program("ab", parts={"b": "a"}),
            build_type1_outline_program("ab"),
        ],
        "font_file": shaped_fonts,
        "code_page": [b"\0" + "a中文".encode("gbk"), b"\6" + "aé中".encode()],
        "field": [
            b"/Helv 9.5 Tf 0 g\nsome words",
            b"/F 0 Tf\n\xef\xbb\xbf" + "שָלום (1)\ré".encode(),
        ],
        "content": [
            b"q 1 0 0 1 9 9 cm 0 0 50 50 re W f BT /F 9 Tf 9 TL [(a\\051) 9 <62>] TJ (c) ' ET Q",
            b"/Span<</ActualText(x)>>BDC BI /W 1/H 1/BPC 8/CS/G ID x EI EMC 1 g 3 Tr",
        ],
        "document": [
            b"BT /F 16 Tf 72 700 Td (1 Dues) Tj /Plain 10 Tf 0 -30 Td (Item) Tj 90 0 Td (2031) Tj"
            b" -90 -12 Td (Rope) Tj 90 0 Td ($7,344) Tj -90 -12 Td (Tar) Tj 90 0 Td (\\(912\\)) Tj"
            b" -90 -40 Td (1. It is 10) Tj /Plain 7 Tf 4 Ts (4) Tj ET"
            b" 70 640 140 40 re 150 640 m 150 680 l 70 667 m 210 667 l S",
        ],
        "page_objects": [
            b"<</Subtype/Link/Rect[70 590 99 610]/A<</S/URI/URI(https://example.org)>>>>\n"
            b"<</K 8 0 R/ParentTree<</Nums[0[10 0 R]]>>>>\n<</S/Table/P 7 0 R/K[9 0 R]>>\n"
            b"<</S/TR/P 8 0 R/K[10 0 R]>>\n<</S/TD/P 9 0 R/K 0/A<</O/Table/ColSpan 2>>>>\n"
            b"/PatternType 1/PaintType 1/BBox[0 0 20 20]/XStep 20/YStep 20\n"
            b"<</TR<</FunctionType 2/N 1/C0[1]/C1[0]>>/SMask<</S/Alpha/G 11 0 R>>/ca 0.5>>"
        ],
        "group4": [b"\x0f\x26\xa0\xbf\xcc\x90\x01\x00\x10"],
        "png_predictor": [b"\0\1" + b"".join(bytes([kind, 7, 9]) for kind in range(5))],
        "font_tables": inputs_by_target["program"],
        "encoding_cmap": [wrap_cmap(_ENCODING_CMAP), to_unicode],
        "stream_filters": [
            b"\0" + zlib.compress(to_unicode),
            b"\4" + to_unicode.hex().encode(),
            b"\3" + a85encode(to_unicode + bytes(8), adobe=True),
            b"\1\x80\x0b`P",
        ],
        "rescan": [
            b"junk" + build_pdf("q Q", "[1 0 R]"),
            build_object_stream_pdf("1", "<<>>"),
            build_copy_protected_pdf(),
        ],
        "user_files": [(ROOT / "tests/stored/overrides-1.toml").read_bytes(), b"00e9 65\n41 5a 61"],
    }
