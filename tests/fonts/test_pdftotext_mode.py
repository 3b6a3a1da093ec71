"""The expected texts are pdftotext's output. `tox -e poppler` verifies them by running it."""

import pytest

from tests.support.builder import (
    Stream,
    build_cff_program,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import decode_codes, remove_whitespace, run_pdftotext


def build_named_font(items):
    return [build_simple_font(format_differences(items))]


def build_mapped_font(body):
    return [build_simple_font("/Encoding/WinAnsiEncoding/ToUnicode 6 0 R"), Stream(wrap_cmap(body))]


CASES = [
    (b"ABC", build_named_font("65/fi/uniFB01/fi.sc"), "fiﬁﬁ"),
    (b"ABC", build_named_font("65/uni03b1/T_h/foo_B"), "αThB"),
    (b"AB", build_named_font("65/Alice/.notdef"), "AB"),
    (b"AB", build_named_font("65/alpha/.notdef"), "α"),
    (b"AB", build_named_font("65/!/0"), "!0"),
    (b"AB", build_named_font("65/lessorequalslant/Asmall"), "⩽\uf761"),
    ([1, 2], build_named_font("1/p84/C0097"), "Ta"),
    ([1, 2], build_named_font("1/G41/G4A"), "AJ"),
    ([200], build_named_font("200/p84"), "È"),
    ([1, 65], build_named_font("-1/alpha/beta/gamma 65/delta"), "δ"),
    (b"AB", build_named_font("65/./_"), "._"),
    (b"AB", build_named_font("65/a12/a13"), "AB"),
    (b"AB", build_named_font("65/uniD8000041/uni00zz0043"), "AC"),
    (b"A", build_named_font("65/a_b_c_d_e_f_g_h_i"), "abcdefgh"),
    (b"A\1", build_named_font("65/a12"), "A\x01"),
    (b"a\1", [build_standard_font("ZapfDingbats")], "❁"),
    (b"AB", build_named_font("65/u110000/alpha"), "Aα"),
    ([5], build_named_font("5/p84"), "T"),
    ([6], build_named_font("6/p84"), "\x06"),
    (b"ab", [build_standard_font("ZapfDingbats")], "❁❂"),
    (b"\0A", [build_composite_font(ordering="Other")], ""),
    (
        b"\0A\0B",
        [
            build_composite_font("/ToUnicode 6 0 R"),
            Stream(wrap_cmap("1 beginbfchar <0041> <0078> endbfchar")),
        ],
        "x",
    ),
    (b"AB", build_named_font("65/p84/p85"), "AB"),
    ([1, 65], build_named_font("1/p84 65/alpha"), "\x01α"),
    (b"AB", build_mapped_font("1 beginbfchar <41> <0000> endbfchar"), "B"),
    (b"AB", build_mapped_font("1 beginbfchar <41> <FFFE> endbfchar"), "\ufffdB"),
    (b"AB", build_mapped_font("1 beginbfchar <41> <78> endbfchar"), "xB"),
    (b"AB", build_mapped_font("1 beginbfrange <41> <42> <00FF> endbfrange"), "ÿĀ"),
    (
        b"AB",
        [
            build_simple_font(descriptor="/FontFile3 6 0 R"),
            Stream(build_cff_program(["alpha"], b"\0\1A")),
        ],
        "αB",
    ),
]


@pytest.mark.parametrize(("codes", "objects", "text"), CASES)
def test_pdftotext_mode_returns_expected_text(codes, objects, text):
    assert decode_codes(codes, *objects, mode="pdftotext") == text


@pytest.mark.poppler
@pytest.mark.parametrize(("codes", "objects", "text"), CASES)
def test_pdftotext_prints_expected_text(codes, objects, text):
    assert remove_whitespace(
        run_pdftotext(build_pdf(show_codes(codes), *objects))
    ) == remove_whitespace(text)


@pytest.mark.parametrize("number", [0xD800, 0x110000])
def test_invalid_code_point_becomes_replacement_character(number):
    assert decode_codes([1], *build_named_font(f"1/p{number}"), mode="pdftotext") == "\ufffd"
