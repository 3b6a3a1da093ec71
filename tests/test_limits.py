"""Resource exhaustion inputs, each run in a process with memory and CPU time limits."""

import json
import resource
import struct
import zlib

import pytest

from tests.support.builder import (
    Stream,
    build_composite_font,
    build_flate_stream,
    build_pdf,
    build_simple_font,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import run_cli

MAX_MEMORY_BYTES, MAX_CPU_SECONDS = 600 << 20, 60


def compress_zeros(mebibytes):
    """Return Deflate data for `mebibytes` of zeros, by repeating one compressed block."""
    compressor = zlib.compressobj(wbits=-15)
    block = compressor.compress(bytes(1 << 20)) + compressor.flush(zlib.Z_FULL_FLUSH)
    return b"\x78\x9c" + block * mebibytes


def build_truetype_with_cmap(subtable):
    table = struct.pack(">HHHHL", 0, 1, 3, 10, 12) + subtable
    return struct.pack(">LH6x4sLLL", 0x10000, 1, b"cmap", 0, 28, len(table)) + table


TO_UNICODE_FONT = build_simple_font("/ToUnicode 6 0 R")
EMBEDDED_FONT = build_simple_font(descriptor="/Flags 4/FontFile2 6 0 R")
BOMBS = {
    "ToUnicode skipped: larger than 8 MiB": lambda: [
        TO_UNICODE_FONT,
        Stream(compress_zeros(2000), "/Filter/Fl"),
    ],
    "font program skipped: larger than 64 MiB": lambda: [
        EMBEDDED_FONT,
        Stream(zlib.compress(compress_zeros(2000)), "/Filter[/Fl/Fl]"),
    ],
    "ToUnicode skipped: more than 500,000 entries": lambda: [
        TO_UNICODE_FONT,
        Stream(wrap_cmap("beginbfrange" + "<00> <0e> <0041>\n" * 40_000)),
    ],
    "ToUnicode skipped: more than 8 filters": lambda: [
        TO_UNICODE_FONT,
        Stream(b"", f"/Filter[{'/Fl' * 9}]"),
    ],
    "font program skipped: more than 200,000 cmap entries": lambda: [
        EMBEDDED_FONT,
        Stream(build_truetype_with_cmap(struct.pack(">HH6L", 12, 0, 0, 0, 1, 0, 2**32 - 1, 1))),
    ],
    "font program skipped: larger than 1 MiB before A85": lambda: [
        EMBEDDED_FONT,
        Stream(zlib.compress(b"z" * (60 << 20)), "/Filter[/Fl/A85]"),
    ],
    "font program skipped: larger than 1 MiB before a predictor": lambda: [
        EMBEDDED_FONT,
        Stream(compress_zeros(60), "/Filter/Fl/DecodeParms<</Predictor 11/Columns 1023>>"),
    ],
    "font program skipped: Type 1 larger than 2 MiB": lambda: [
        build_simple_font(descriptor="/FontFile 6 0 R"),
        build_flate_stream(b"%!\n(" + b"a" * (50 << 20)),
    ],
    "/UseCMap chain truncated: more than 8 CMaps": lambda: [
        TO_UNICODE_FONT,
        *(Stream(wrap_cmap(""), f"/UseCMap {object_id + 1} 0 R") for object_id in range(6, 15)),
    ],
    "widths truncated: more than 500,000 entries": lambda: [
        build_composite_font("", f"/W[{'0 65535 500 ' * 5000}]")
    ],
    "more than 32 chained references": lambda: [
        build_simple_font("/Encoding 6 0 R"),
        *(f"{object_id + 1} 0 R" for object_id in range(6, 60)),
    ],
}


@pytest.mark.slow
@pytest.mark.may_warn("circular reference")
def test_circular_length_is_reported_where_pdfminer_follows_it():
    font, stream = build_simple_font("/Encoding 6 0 R"), "<</Length 7 0 R>>stream\nendstream"
    data = build_pdf(show_codes(b"A"), font, stream, "7 0 R")
    result = run_cli(
        "fonts", "-", "--json", "--mode=strict", input=data, preexec_fn=set_resource_limits
    )
    problems = json.loads(result.stdout)["fonts"][0]["problems"]
    assert problems == ["an object cannot be read: circular reference"]


@pytest.mark.slow
@pytest.mark.may_warn("damaged file")
def test_circular_length_is_harmless_where_pdfminer_ignores_it():
    to_unicode = wrap_cmap("1 beginbfchar <41> <0058> endbfchar")
    data = build_pdf(
        show_codes(b"A"),
        TO_UNICODE_FONT,
        b"<</Length 7 0 R>>stream\n%s\nendstream" % to_unicode,
        "7 0 R",
    )
    damaged = data.replace(b"startxref\n", b"startxref\n9")
    assert (
        run_cli("text", "-", input=damaged, preexec_fn=set_resource_limits).stdout.strip() == b"X"
    )


@pytest.mark.slow
@pytest.mark.may_warn("a glyph skipped: the glyph procedures exceed 2 MiB")
def test_type3_glyph_drawing_has_a_work_limit():
    names = "".join(f"/x{n}" for n in range(255))
    procedures = names.replace("/", " 6 0 R/")[6:] + " 6 0 R"
    font = build_simple_font(
        f"/Encoding<</Differences[1{names}]>>/CharProcs<<{procedures}>>", subtype="Type3"
    )
    data = build_pdf(show_codes(range(1, 256)), font, build_flate_stream(b"%" + b"x" * 100_000))
    result = run_cli("explain", "-", "--html", input=data, preexec_fn=set_resource_limits)
    assert (result.returncode, b"the glyph procedures exceed 2 MiB" in result.stderr) == (0, True)


def set_resource_limits():
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))


@pytest.mark.slow
@pytest.mark.may_warn(*BOMBS)
@pytest.mark.parametrize("problem", BOMBS)
def test_oversized_component_is_skipped_logged_and_reported(problem):
    data = build_pdf("BT /F 9 Tf (AB) Tj /Plain 9 Tf (rest) Tj ET", *BOMBS[problem]())
    result = run_cli("fonts", "-", "--json", input=data, preexec_fn=set_resource_limits)
    oversized_font, plain_font = json.loads(result.stdout)["fonts"]
    assert (oversized_font["problems"], plain_font["drawn"], plain_font["missed"]) == (
        [problem],
        4,
        0,
    )
    assert result.stderr.decode().count("warning") == 1
