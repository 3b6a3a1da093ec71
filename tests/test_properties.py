"""Property-based tests. conftest.py seeds them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfminer.pdftypes import PDFStream
from pdfminer.psparser import LIT

from pdfminer_differences import ResourceManager, parse_encoding_differences
from pdfminer_differences.fonts.cmaps.code_map import CodeMap
from pdfminer_differences.fonts.programs.truetype import read_cmap_subtable
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import decode_codes, remove_whitespace, run_pdftotext
from tests.support.fuzz_seeds import build_seeds
from tests.support.fuzz_targets import PARSERS, check_font

KEYS = st.sampled_from(
    """Subtype BaseFont Encoding BaseEncoding Differences Widths FirstChar LastChar ToUnicode
        FontDescriptor FontFile FontFile2 FontName Flags FontBBox FontMatrix MissingWidth
        Descent CharProcs DescendantFonts CIDSystemInfo Ordering W W2 DW DW2 CIDToGIDMap
        UseCMap WMode CMapName Filter DecodeParms Predictor""".split()
)
SUBTYPES = ["Type0", "Type1", "Type3", "TrueType", "CIDFontType2"]
NAMES = [*SUBTYPES, "Identity-V", "H", "Symbol", "Helvetica", "CMR10", "Fl", "A", "a65", b"\xff"]
ATOMS = st.one_of(
    st.sampled_from(NAMES).map(LIT),
    st.integers(-2, 300),
    st.sampled_from([None, True, b"", b"Japan1", 0.5, 1e308, 10**400, float("inf"), float("nan")]),
)
OBJECTS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=6),
        st.dictionaries(KEYS, inner, max_size=5),
        st.builds(PDFStream, st.dictionaries(KEYS, inner, max_size=2), st.binary(max_size=8)),
    ),
    max_leaves=10,
)
FONTS = st.builds(
    lambda subtype, entries: {"Subtype": LIT(subtype), **entries},
    st.sampled_from(SUBTYPES),
    st.dictionaries(KEYS, OBJECTS, max_size=8),
)


@pytest.mark.slow
@pytest.mark.may_warn("^font ")
@settings(max_examples=400)
@given(FONTS | OBJECTS, st.sampled_from(["auto", "strict", "pdftotext"]), st.booleans())
def test_any_object_loads_as_a_usable_font(spec, mode, recover):
    overrides = {"fonts": {"*": {"codes": {1: "x"}}}}
    font = ResourceManager(mode=mode, recover=recover, overrides=overrides).get_font(None, spec)
    check_font(font)
    assert font.get_descent() == font.get_descent()  # not NaN


@pytest.mark.slow
@pytest.mark.may_warn("^font ", "^reference font ", "damaged file", " skipped: ")
@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=60)
@given(st.data())
def test_parsers_accept_mutated_input(name, data):
    text = bytearray(data.draw(st.sampled_from([b"", *build_seeds()[name]])))
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        text[start : start + data.draw(st.integers(0, 8))] = data.draw(st.binary(max_size=8))
    PARSERS[name](bytes(text))


def test_cmap_subtable_truncated_in_its_header_is_empty():
    assert read_cmap_subtable(b"\0\6\0\0\0\0\0\0") == {}


RUNS = st.lists(st.tuples(st.integers(0, 260), st.text("abcXYZ", max_size=6)), max_size=6)


@pytest.mark.slow
@given(RUNS)
def test_differences_match_a_reference_implementation(runs):
    expected = [(first + n, name) for first, names in runs for n, name in enumerate(names)]
    expected = [(code, name) for code, name in expected if code < 256]
    items = [item for first, names in runs for item in (first, *names)]
    assert list(parse_encoding_differences(items)) == expected
    font = build_simple_font(
        format_differences(" ".join(f"/{i}" if isinstance(i, str) else str(i) for i in items))
    )
    assert decode_codes(dict(expected), font, mode="strict") == "".join(dict(expected).values())


@given(st.lists(st.tuples(st.integers(0, 80), st.integers(0, 40)), max_size=8))
def test_code_map_matches_a_dict(ranges):
    codes, expected = CodeMap(), {}
    for index, (low, length) in enumerate(ranges):
        codes.add(low, low + length, bytes([index]))
        expected |= {low + offset: (bytes([index]), offset) for offset in range(length + 1)}
    assert [codes.get(code) for code in range(125)] == [expected.get(code) for code in range(125)]


# No accents, white space or right-to-left text, which pdftotext rearranges.
GLYPHS = st.sampled_from(
    """A b zero alpha fi ffl f_i a.sc uni0416 uni00e9 u1D400 Asmall Alice .notdef p84 C0097
        G4A 66 g72 foo_B a20 summation""".split()
)


@pytest.mark.poppler
@settings(max_examples=150)
@given(
    st.sampled_from(["Type1", "TrueType"]),
    st.sampled_from([None, "WinAnsiEncoding", "MacRomanEncoding", "MacExpertEncoding"]),
    st.lists(
        st.tuples(st.sampled_from([1, 4, 65, 70]), st.lists(GLYPHS, min_size=1, max_size=3)),
        max_size=2,
        unique_by=lambda run: run[0],
    ),
    st.dictionaries(st.integers(65, 72), st.sampled_from(["0078", "FB01", "00660069", "D835DC00"])),
)
def test_generated_fonts_match_pdftotext_output(subtype, base, runs, mapping):
    items = " ".join(f"{first}/{'/'.join(names)}" for first, names in runs)
    font = build_simple_font(format_differences(items, base) + "/ToUnicode 6 0 R", subtype=subtype)
    pairs = " ".join(f"<{code:02x}> <{text}>" for code, text in mapping.items())
    stream = Stream(wrap_cmap(f"{len(mapping)} beginbfchar {pairs} endbfchar"))
    codes = [1, 2, 3, 4, 5, 6, 39, *range(65, 73)]
    expected = run_pdftotext(build_pdf(show_codes(codes), font, stream))
    assert remove_whitespace(
        decode_codes(codes, font, stream, mode="pdftotext")
    ) == remove_whitespace(expected)
