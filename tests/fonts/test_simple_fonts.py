"""Base encodings, Differences and ToUnicode, against ISO 32000-1, 9.6.6 and 9.10."""

import pytest
from pdfminer.pdffont import PDFTrueTypeFont, PDFType1Font, PDFType3Font

from tests.support.builder import (
    Stream,
    build_cff_program,
    build_flate_stream,
    build_simple_font,
    build_standard_font,
    build_type1_header,
    format_differences,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, load_font

TYPE1 = build_simple_font(descriptor="/Flags 4/FontFile 6 0 R")
CFF = build_simple_font(descriptor="/Flags 4/FontFile3 6 0 R")
TO_UNICODE_FONT = build_simple_font("/Encoding/WinAnsiEncoding/ToUnicode 6 0 R")


@pytest.fixture(params=["auto", "strict"])
def mode(request):
    return request.param


def test_unknown_names_do_not_fall_back_to_base_encoding(mode):
    font = build_simple_font(format_differences("97/Alice 14/Bob 53/Charlie"))
    assert decode_codes([97, 14, 53], font, mode=mode) == REPLACEMENT_CHARACTER * 3


def test_differences_override_type1_built_in_encoding(mode):
    font = build_simple_font(
        format_differences("66/delta", base=None), descriptor="/FontFile 6 0 R"
    )
    program = Stream(build_type1_header({65: "alpha", 66: "beta"}))
    assert decode_codes(b"ABC", font, program, mode=mode) == "αδ" + REPLACEMENT_CHARACTER


def test_base_encoding_precedes_built_in_encoding(mode):
    font = build_simple_font("/Encoding/WinAnsiEncoding", descriptor="/FontFile 6 0 R")
    assert decode_codes(b"A", font, Stream(build_type1_header({65: "alpha"})), mode=mode) == "A"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        (b"/Encoding StandardEncoding def", "’"),
        (b"/Encoding 256 array dup 8#047 /alpha put", "α"),
        (b"/Encoding 256 array dup 39/alpha put", "α"),
        (b"/Encoding [" + b"/.notdef" * 39 + b"/alpha] def", "α"),
    ],
)
def test_type1_encoding_syntax_variants(encoding, text):
    assert decode_codes(b"'", TYPE1, build_flate_stream(b"%!PS-AdobeFont\n" + encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "codes", "text"),
    [
        (bytes([0, 2, 0, 7]), [0, 7], "−α"),
        (bytes([1, 1, 200, 1]), [200, 201], "−α"),
        (bytes([0x80, 1, 9, 1, 10, 0, 34]), [9, 10], "−A"),  # a supplement; SID 34 is A
        ("StandardEncoding", b"'", "’"),
        ("ExpertEncoding", [86, 87, 188], "fffi¼"),
    ],
)
def test_cff_encodings(encoding, codes, text):
    program = Stream(build_cff_program(["minus", "alpha"], encoding))
    assert decode_codes(codes, CFF, program, mode="strict") == text


@pytest.mark.parametrize(
    ("name", "text"),
    [("Symbol", "α∋"), ("SymbolMT,Bold", "α∋"), ("ZapfDingbats", "❁✇"), ("ArialMT", "a’")],
)
def test_standard_fonts_use_their_built_in_encoding(name, text, mode):
    assert decode_codes(b"a'", build_standard_font(name), mode=mode) == text


@pytest.mark.parametrize(
    ("subtype", "font_class", "text"),
    [
        ("Type1", PDFType1Font, "’"),
        ("MMType1", PDFType1Font, "’"),
        ("TrueType", PDFTrueTypeFont, "'"),
        ("Type3", PDFType3Font, "’"),
    ],
)
def test_each_subtype_keeps_its_class_and_has_a_default_base(subtype, font_class, text):
    font = load_font(build_simple_font(subtype=subtype), mode="strict")
    assert isinstance(font, font_class)
    assert font.to_unichr(39) == font.cid2unicode[39] == text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("1 beginbfchar <41> <03B1> endbfchar", "αBC"),
        ("1 beginbfchar <0041> <0066 0069> endbfchar", "fiBC"),
        ("1 beginbfchar <41> <D835DC00> endbfchar", "𝐀BC"),
        ("1 beginbfrange <41> <42> <03B1> endbfrange", "αβC"),
        ("1 beginbfrange <41> <43> [<0078> <0079>] endbfrange", "xyC"),
        ("1 beginbfrange <00> <FFFFFFFF> <0020> endbfrange", "abc"),
        ("beginbfchar <42> <0021> endbfchar beginbfrange <00> <FF> <0020> endbfrange", "abc"),
        ("beginbfrange <00> <FF> <0020> endbfrange beginbfchar <42> <0021> endbfchar", "a!c"),
        ("beginbfrange <00> <FF> <0020> <10> <41> <0000> endbfrange", "1bc"),
        ("beginbfchar % <41> <0021>\n <42> <0021> endbfchar", "A!C"),
        ("beginbfrange\n<41> <0078>\n<42> <43> <0078>\nendbfrange", "Axy"),
        ("beginbfrange <43> <41> <0078> endbfrange", "ABC"),
        ("beginbfchar stray <41> <0078> more <42> <0079> endbfchar", "xyC"),
        ("begincodespacerange <41> <43> <44> <45> endcodespacerange", "ABC"),
        (r"beginbfchar (\101) (\000\170) (B) (\000\() endbfchar", "x(C"),
        ("beginbfchar <41> <zz> <42> <0021> <43>", "A!C"),
        ("beginbfchar <41> <0000> <42> <FFFD> <43> <FFFE> endbfchar", "ABC"),
        ("beginbfchar <41> <D800> <42> <> endbfchar", "AC"),
        ("beginbfchar\n<41>\n<42> <0078>\n<43> <0079>\nendbfchar", "Axy"),
        (r"beginbfchar (A) (\000x) <4\n2> <0079> endbfchar".replace(r"\n", "\n"), "xyC"),
    ],
)
def test_to_unicode_comes_first_and_its_gaps_fall_back(body, text, mode):
    assert decode_codes(b"ABC", TO_UNICODE_FONT, Stream(wrap_cmap(body)), mode=mode) == text


def test_ligatures_from_to_unicode_expand_on_request():
    ligature = Stream(wrap_cmap("beginbfchar <41> <FB01> endbfchar"))
    assert decode_codes(b"A", TO_UNICODE_FONT, ligature) == "ﬁ"
    assert decode_codes(b"A", TO_UNICODE_FONT, ligature, expand_ligatures=True) == "fi"


def test_missing_option_formats_unmapped_codes():
    font = build_simple_font(format_differences("12/Al#00ice"))
    assert decode_codes([12], font, missing="(cid:{code})") == "(cid:12)"
    assert decode_codes([12, 1], font, missing="<{name}:{code:02x}>") == "<Alice:0c><:01>"
    assert decode_codes([1], build_simple_font(), mode="pdftotext") == ""
