"""Input at and beyond each size limit gives the correct text or none, never wrong text."""

import base64
import random
import struct
import tracemalloc
import zlib

import pytest
from pdfminer.pdftypes import PDFObjRef
from pdfminer.psparser import LIT

from pdfminer_differences import ResourceManager
from pdfminer_differences.fonts.cmaps.to_unicode import ToUnicode
from pdfminer_differences.fonts.programs import embedded, glyph_sets, type1
from pdfminer_differences.fonts.programs.glyph_sets import PathPen
from pdfminer_differences.pdf import bounded_resolver, filters
from pdfminer_differences.pdf.filters import EncodedStream, Filter
from tests.support.builder import (
    FONT_OBJECT,
    Stream,
    build_composite_font,
    build_flate_stream,
    build_object_stream_pdf,
    build_simple_font,
    build_truetype_program,
    build_type1_header,
    format_differences,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, open_document
from tests.support.outline_fonts import build_embedded_font, build_outline_program, encode_cids

A_TO_X_CMAP = wrap_cmap("1 beginbfchar <61> <0078> endbfchar")
TO_UNICODE_FONT = build_simple_font("/Encoding/WinAnsiEncoding/ToUnicode 6 0 R")
MODES = pytest.mark.parametrize("mode", ["auto", "strict", "pdftotext"])


def decode_from_object_stream(name, key, monkeypatch, *objects):
    """Decode code 97 of a font whose entry `key` is in an oversized object stream.

    Return the text, and whether pdfminer parsed the object stream.
    """
    monkeypatch.setattr(bounded_resolver, "MAX_OBJECT_STREAM_BYTES", 10)
    document = open_document(build_object_stream_pdf(*objects))
    spec = {"BaseFont": LIT(name), key: PDFObjRef(document, FONT_OBJECT)}
    return ResourceManager().get_font(None, spec).to_unichr(97), bool(document._parsed_objs)


@pytest.mark.parametrize(
    ("name", "key", "objects", "text"),
    [
        ("Helvetica", "Encoding", ["<</Differences 6 0 R>>", "[97/x]"], "x"),
        ("Boxes", "FontDescriptor", ["<</Flags 32>>"], "a"),
    ],
)
def test_an_object_stream_that_pdfminer_would_open_is_read(monkeypatch, name, key, objects, text):
    assert decode_from_object_stream(name, key, monkeypatch, *objects) == (text, True)


@pytest.mark.may_warn("an object cannot be read: larger than 0 KiB")
def test_object_stream_that_only_the_plugin_opens_has_a_size_limit(monkeypatch, caplog):
    assert decode_from_object_stream(
        "Helvetica", "FontDescriptor", monkeypatch, "<</Flags 4>>"
    ) == (
        REPLACEMENT_CHARACTER,
        False,
    )
    assert "an object cannot be read: larger than" in caplog.text


@pytest.mark.may_warn("ToUnicode skipped: larger than 8 MiB")
@MODES
def test_oversized_to_unicode_does_not_fall_back(mode):
    assert (
        decode_codes(
            b"a",
            TO_UNICODE_FONT,
            build_flate_stream(A_TO_X_CMAP + bytes(8 << 20)),
            mode=mode,
            missing="?",
        )
        == "?"
    )


@pytest.mark.may_warn("/UseCMap chain truncated: more than 8 CMaps")
@pytest.mark.parametrize(("link_count", "text"), [(7, "yx"), (8, "y" + REPLACEMENT_CHARACTER)])
def test_usecmap_chain_is_limited_to_eight_cmaps(link_count, text):
    b_to_y_cmap = wrap_cmap("1 beginbfchar <62> <0079> endbfchar")
    chain = [Stream(b_to_y_cmap, f"/UseCMap {7 + n} 0 R") for n in range(link_count)]
    assert decode_codes(b"ba", TO_UNICODE_FONT, *chain, Stream(A_TO_X_CMAP)) == text


@pytest.mark.may_warn("more than 32 chained references")
@pytest.mark.parametrize(("link_count", "text"), [(31, "x"), (32, REPLACEMENT_CHARACTER)])
def test_reference_chain_limit(link_count, text):
    references = [f"{7 + n} 0 R" for n in range(link_count)]
    assert (
        decode_codes(
            b"a", build_simple_font("/Encoding 6 0 R"), *references, "<</Differences[97/x]>>"
        )
        == text
    )


@pytest.mark.may_warn(
    "Encoding skipped: more than 100 codespace ranges", "its encoding CMap is unknown or empty"
)
@pytest.mark.parametrize(("count", "text"), [(100, "A"), (101, REPLACEMENT_CHARACTER)])
def test_codespace_ranges(count, text):
    ranges = " ".join(f"<{n:02x}00> <{n:02x}ff>" for n in range(count))
    body = f"begincodespacerange {ranges} endcodespacerange begincidchar <0001> 34 endcidchar"
    font = build_composite_font(encoding="6 0 R", ordering="Japan1")
    assert decode_codes(encode_cids(1), font, Stream(wrap_cmap(body))) == text


@pytest.mark.may_warn("font program skipped: larger than 0 KiB")
@MODES
def test_oversized_program_does_not_fall_back_to_default_encoding(mode, monkeypatch):
    font = build_simple_font(
        format_differences("98/y", None), descriptor="/Flags 32/FontFile 6 0 R"
    )
    objects = font, Stream(build_type1_header({97: "x"}))
    assert decode_codes(b"aby", *objects, mode="strict", missing="?") == "xy?"
    monkeypatch.setattr(embedded, "MAX_PROGRAM_BYTES", 10)
    assert decode_codes(b"ab", *objects, mode=mode, missing="?") == "?y"


@pytest.mark.may_warn("font program skipped: more than 1,024 statements in its encoding")
def test_too_many_statements_leave_no_partial_encoding():
    data = build_type1_header({97: "x"}).replace(b"dup 97", b"dup 97 /a put " * 1024 + b"dup 97")
    assert (
        decode_codes(b"a", build_simple_font(descriptor="/FontFile 6 0 R"), Stream(data))
        == REPLACEMENT_CHARACTER
    )


@pytest.mark.may_warn("font program skipped: larger than 0 KiB")
@pytest.mark.parametrize(("flags", "text"), [(4, REPLACEMENT_CHARACTER), (32, "a")])
def test_only_a_symbolic_truetype_font_needs_its_program(flags, text, monkeypatch):
    monkeypatch.setattr(embedded, "MAX_PROGRAM_BYTES", 10)
    font = build_simple_font(subtype="TrueType", descriptor=f"/Flags {flags}/FontFile2 6 0 R")
    assert (
        decode_codes(b"a", font, Stream(build_truetype_program(["x"], {(3, 0): {0xF061: "x"}})))
        == text
    )


@pytest.mark.may_warn("font program skipped: larger than 0 KiB")
def test_heuristics_are_skipped_for_oversized_program(monkeypatch):
    monkeypatch.setattr(embedded, "MAX_PROGRAM_BYTES", 10)
    names = format_differences("65" + "".join(f"/C{code}" for code in range(65, 91)))
    assert decode_codes(b"A", build_simple_font(names)) == "A"
    assert (
        decode_codes(
            b"A", build_simple_font(names, descriptor="/FontFile 6 0 R"), Stream(bytes(20))
        )
        == REPLACEMENT_CHARACTER
    )


@pytest.mark.may_warn("CIDToGIDMap skipped: larger than 256 KiB")
@pytest.mark.parametrize(("size", "text"), [(256 << 10, "b"), (257 << 10, REPLACEMENT_CHARACTER)])
def test_oversized_cid_to_gid_map_does_not_fall_back_to_identity(size, text):
    font = build_composite_font("", "/FontDescriptor<</FontFile2 6 0 R>>/CIDToGIDMap 7 0 R")
    data = build_outline_program("ab", {"a": "a", "b": "b"})
    assert (
        decode_codes(
            encode_cids(1),
            font,
            Stream(data),
            build_flate_stream(encode_cids(0, 2).ljust(size, b"\0")),
        )
        == text
    )


def build_filler_mappings(count):
    """Return `count` ToUnicode entries that pass validation, for codes that no test uses."""
    return dict.fromkeys(range(10_000, 10_000 + count), "-")


@pytest.mark.parametrize(("preceding_count", "text"), [(3999, "क"), (4000, "त")])
def test_the_search_for_mispairing_ends_after_4000_codes(preceding_count, text):
    objects = build_embedded_font(
        build_outline_program(["ka"], {"क": "ka"}),
        build_filler_mappings(preceding_count) | {1: "त"},
    )
    assert decode_codes(encode_cids(1), *objects) == text


@pytest.mark.parametrize(
    ("preceding_count", "text"), [(3997, REPLACEMENT_CHARACTER), (3998, "\u0120")]
)
def test_search_for_identity_mappings_ends_after_4000_codes(preceding_count, text):
    mapped_texts = build_filler_mappings(preceding_count) | {
        0x120: "\u0120",
        0x121: "a",
        0x122: "\u0122",
    }
    assert (
        decode_codes(
            encode_cids(0x120), *build_embedded_font(build_outline_program(["a"]), mapped_texts)
        )
        == text
    )


def decode_stream(data, name, limit=1 << 20, **predictor):
    return EncodedStream(data, (Filter(name, predictor),)).decode(limit, pytest.fail)


def measure_peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("adobe", [False, True])
@pytest.mark.parametrize("tail", range(4))
def test_ascii85_across_chunk_boundaries(tail, adobe):
    generator = random.Random(tail)
    data = b"".join(generator.choice([bytes(4), generator.randbytes(4)]) for _ in range(5000))
    data += b"end"[:tail]
    assert decode_stream(base64.a85encode(data, wrapcol=71, adobe=adobe), "A85") == data


def test_ascii85_stops_at_the_limit():
    with pytest.raises(OverflowError, match="larger than 8 KiB"):
        decode_stream(b"z" * 9000 + b"\xff", "A85", 8 << 10)  # the last byte would raise ValueError


def test_lzw_example_from_the_specification():
    """ISO 32000-1, 7.4.4.2."""
    assert decode_stream(bytes.fromhex("800B6050220C0C8501"), "LZW") == b"-----A---B"


def test_predictor_has_a_separate_size_limit(monkeypatch):
    monkeypatch.setattr(filters, "MAX_PREDICTED_BYTES", 1 << 10)
    with pytest.raises(OverflowError, match="1 KiB before a predictor"):
        decode_stream(zlib.compress(bytes(2000)), "Fl", Predictor=12, Columns=9)


def test_long_string_in_to_unicode_takes_little_memory():
    data = wrap_cmap(f"beginbfchar <41> ({'a' * 100_000}) endbfchar")
    assert measure_peak_bytes(lambda: ToUnicode(data)) < 3 * len(data)


def test_a_long_string_in_a_type1_header_takes_little_memory():
    data = build_type1_header({}).replace(b"/FontName", b"(%s)" % (b"a" * 100_000))
    assert measure_peak_bytes(lambda: type1.read_encoding(data)) < 5 * len(data)


def test_oversized_type1_program_is_not_decrypted():
    with pytest.raises(OverflowError, match="2 MiB"):
        type1.read_charstrings(build_type1_header({}) + bytes(2 << 20))


def test_large_empty_glyph_hits_step_limit():
    glyph_set = glyph_sets.load_glyph_set(build_outline_program(["a"]))
    glyph_set._glyf = struct.pack(">5h", 0, 0, 0, 0, 0) + bytes(640_000)
    glyph_set._offsets = [0, 0, len(glyph_set._glyf)]
    with pytest.raises(OverflowError, match="10,000 steps"):
        glyph_set.draw(1, PathPen(lambda command, points: None))
