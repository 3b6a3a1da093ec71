"""A malformed font affects only its own glyphs."""

import base64
import zlib
from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import (
    Stream,
    build_cff_program,
    build_pdf,
    build_simple_font,
    build_standard_font,
    build_type1_header,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes

ALPHA_CMAP = wrap_cmap("beginbfchar <41> <03B1> endbfchar")
FONT_WITH_TO_UNICODE = build_simple_font("/ToUnicode 6 0 R")
REFERENCE_CYCLE = ["7 0 R", "6 0 R"]

MALFORMED_FONTS = {
    "encoding cycle": [build_simple_font("/Encoding 6 0 R"), *REFERENCE_CYCLE],
    "widths cycle": [build_standard_font("X", "/Widths 6 0 R"), "[6 0 R 6 0 R]"],
    "descriptor cycle": [build_standard_font("X", "/FontDescriptor 6 0 R"), *REFERENCE_CYCLE],
    "wrong types": [
        build_standard_font("X", "/Encoding 3/Widths/a/FirstChar(x)/FontDescriptor[1]")
    ],
    "wrong metrics": [build_simple_font(descriptor="/Ascent/a/FontBBox 4/Flags[1]")],
    "huge width": [build_standard_font("X", f"/FirstChar 65/Widths[{'9' * 400}]")],
    "invalid program": [build_simple_font(descriptor="/FontFile 6 0 R"), Stream(b"junk")],
    "truncated CFF": [
        build_simple_font(descriptor="/FontFile3 6 0 R"),
        Stream(build_cff_program(["A"], "StandardEncoding")[:12]),
    ],
    "unknown filter": [FONT_WITH_TO_UNICODE, Stream(ALPHA_CMAP, "/Filter/Rot13")],
    "corrupt deflate": [
        FONT_WITH_TO_UNICODE,
        Stream(b"\x78\x9c\xff\xff\xff", "/Filter/FlateDecode"),
    ],
}


@pytest.mark.may_warn(
    "expected an? ",
    "circular reference",
    "a compressed stream is damaged",
    "ToUnicode skipped: unknown filter",
    "font program skipped",
)
@pytest.mark.parametrize("objects", MALFORMED_FONTS.values(), ids=MALFORMED_FONTS)
def test_malformed_font_logs_one_warning_and_page_is_extracted(objects, caplog):
    content = "BT 10 100 Td /F 10 Tf (A) Tj /Plain 10 Tf (rest) Tj ET"
    text = extract_text(BytesIO(build_pdf(content, *objects)))
    assert "".join(text.split()) == "Arest"
    assert [record.name for record in caplog.records] == ["pdfminer_differences"]


def test_type3_font_with_only_an_encoding():
    assert decode_codes(b"A", "<</Subtype/Type3/Encoding<</Differences[65/alpha]>>>>") == "α"


def test_truncated_type1_header_keeps_its_complete_entries():
    program = build_type1_header({65: "alpha", 66: "beta"}).partition(b"eta")[0]
    assert (
        decode_codes(b"AB", build_simple_font(descriptor="/FontFile 6 0 R"), Stream(program))
        == "α" + REPLACEMENT_CHARACTER
    )


@pytest.mark.parametrize(
    "stream",
    [
        Stream(zlib.compress(ALPHA_CMAP)[:-4] + b"\0\0\0\0", "/Filter/FlateDecode"),
        Stream(base64.a85encode(zlib.compress(ALPHA_CMAP)) + b"~>", "/Filter[/A85/Fl]"),
        Stream(ALPHA_CMAP.hex().encode() + b">", "/Filter/ASCIIHexDecode"),
        Stream(
            b"\xfe " + bytes([len(ALPHA_CMAP) - 1]) + ALPHA_CMAP + b"\x80",
            "/Filter/RunLengthDecode",
        ),
        Stream(
            zlib.compress(b"\0" + ALPHA_CMAP),
            f"/Filter/FlateDecode/DecodeParms<</Predictor 12/Columns {len(ALPHA_CMAP)}>>",
        ),
    ],
)
def test_to_unicode_stream_filters(stream):
    assert decode_codes(b"A", FONT_WITH_TO_UNICODE, stream) == "α"
