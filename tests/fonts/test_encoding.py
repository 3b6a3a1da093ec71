"""The public encoding API, against ISO 32000-1 and the AGL specification."""

import pickle

import pytest
from fontTools import agl
from fontTools.encodings.StandardEncoding import StandardEncoding
from pdfminer.psparser import LIT

from pdfminer_differences import (
    BaseEncoding,
    EncodingMap,
    EncodingOverride,
    apply_encoding_differences,
    glyph_name_to_unicode,
    parse_encoding_differences,
)

WIN_ANSI = EncodingMap.from_base(BaseEncoding.WIN_ANSI)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        # The examples of the AGL specification, section 3.
        ("Lcommaaccent", "\u013b"),
        ("uni20AC0308", "\u20ac\u0308"),
        ("u1040C", "\U0001040c"),
        ("uniD801DC0C", None),
        ("uni20ac", None),
        ("Lcommaaccent_uni20AC0308_u1040C.alternate", "\u013b\u20ac\u0308\U0001040c"),
        ("foo", None),
        (".notdef", None),
        # The rules of section 2.
        ("a.sc", "a"),
        ("f_f_i", "ffi"),
        ("u110000", None),
        ("uni12xy", None),
        ("dalethatafpatah", "\u05d3\u05b2"),
        ("", None),
        # Ligature names give letters; an explicit code point is preserved.
        ("fi", "fi"),
        ("ffl", "ffl"),
        ("uniFB01", "\ufb01"),
    ],
)
def test_glyph_names(name, text):
    assert glyph_name_to_unicode(name) == text


def test_glyph_list_matches_fonttools_except_ligatures():
    mismatches = {
        name for name in agl.LEGACY_AGL2UV if glyph_name_to_unicode(name) != agl.toUnicode(name)
    }
    assert mismatches == {"ff", "fi", "fl", "ffi", "ffl"}


@pytest.mark.parametrize(
    ("base", "data", "text"),
    [
        (BaseEncoding.STANDARD, b"'`\xae\xe1\x80", "’‘fiÆ\ufffd"),
        (BaseEncoding.WIN_ANSI, b"\x80\x7f\x81\xa0\xad\x01", "€•• -\ufffd"),
        (BaseEncoding.MAC_ROMAN, b"\x80\xca\xdb\xad\xde", "Ä ¤≠fi"),
        (BaseEncoding.MAC_EXPERT, b"GHVa", "¼½ff\uf761"),
        (BaseEncoding.SYMBOL, b"abg\xa0\xce", "αβγ€∈"),
        (BaseEncoding.ZAPF_DINGBATS, b"!4\x80\xac", "✁✔❨①"),
    ],
)
def test_base_encodings(base, data, text):
    assert EncodingMap.from_base(base).decode(data) == text


def test_standard_encoding_matches_fonttools():
    standard = EncodingMap.from_base(BaseEncoding.STANDARD)
    assert [standard.glyph_name(code) or ".notdef" for code in range(256)] == StandardEncoding


def test_win_ansi_matches_cp1252_except_for_annex_d_notes():
    differing = [
        code
        for code in range(32, 256)
        if WIN_ANSI[code] != bytes([code]).decode("cp1252", "ignore")
    ]
    assert differing == [127, 129, 141, 143, 144, 157, 160, 173]


def test_integer_sets_the_code_of_the_next_name():
    # The example of ISO 32000-1, 9.6.6.1.
    items = [39, "quotesingle", 96, LIT("grave"), 128, "Adieresis", "Aring"]
    assert list(parse_encoding_differences(items)) == [
        EncodingOverride(39, "quotesingle"),
        EncodingOverride(96, "grave"),
        EncodingOverride(128, "Adieresis"),
        EncodingOverride(129, "Aring"),
    ]


def test_invalid_items_and_out_of_range_codes_are_skipped():
    items = ["a", None, [1], b"x", "b", -2, "c", "d", 255, "e", "f"]
    assert parse_encoding_differences(items) == ((0, "a"), (1, "b"), (255, "e"))


def test_unknown_name_unmaps_its_code_in_a_new_map():
    differences = parse_encoding_differences([97, "Alice", 14, "Bob", 53, "Charlie", 66, "beta"])
    changed = apply_encoding_differences(WIN_ANSI, differences)
    assert changed.decode(b"a\x0e5AB") == "\ufffd\ufffd\ufffdAβ"
    assert (changed[97], changed.glyph_name(97)) == ("", "Alice")
    assert WIN_ANSI.decode(b"a5") == "a5"


def test_a_map_is_an_immutable_value():
    assert pickle.loads(pickle.dumps(WIN_ANSI)) == WIN_ANSI
    assert len(list(WIN_ANSI)) == 256
    with pytest.raises(TypeError):
        WIN_ANSI[65] = "B"
    with pytest.raises(IndexError, match="0 to 255"):
        WIN_ANSI[-1]
