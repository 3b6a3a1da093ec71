"""Type 0 fonts, against ISO 32000-1, 9.7 and Adobe's character collections."""

import pytest
from pdfminer.pdffont import PDFCIDFont

from pdfminer_differences import patch
from tests.support.builder import (
    Stream,
    build_cff_program,
    build_composite_font,
    build_pdf,
    build_truetype_program,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, extract_ltchars, load_font
from tests.support.times_metrics import TEXT, TIMES

MIXED_LENGTH_CMAP = """2 begincodespacerange <00> <7F> <8000> <FFFF> endcodespacerange
2 begincidrange <20> <7E> 1 <8140> <817E> 633 endcidrange 1 begincidchar <7F> 34 endcidchar"""
EMBEDDED_CMAP_FONT = build_composite_font(encoding="6 0 R", ordering="Japan1")


def encode_codes(*codes):
    return b"".join(code.to_bytes(2, "big") for code in codes)


def test_mixed_code_lengths():
    assert (
        decode_codes(
            b"A\x81\x41\x7f\x90\x90B", EMBEDDED_CMAP_FONT, Stream(wrap_cmap(MIXED_LENGTH_CMAP))
        )
        == f"A、A{REPLACEMENT_CHARACTER}B"
    )


def test_invalid_code_has_length_of_partially_matched_range():
    ranges = "begincodespacerange <00> <7F> <8140> <9FFC> endcodespacerange"
    data = wrap_cmap(f"{ranges} begincidrange <20> <7E> 1 endcidrange")
    assert (
        decode_codes(b"\x81\x21A", EMBEDDED_CMAP_FONT, Stream(data)) == REPLACEMENT_CHARACTER + "A"
    )


def test_to_unicode_is_keyed_by_code_and_widths_by_cid():
    font = build_composite_font("/ToUnicode 7 0 R", "/W[34[250]]", encoding="6 0 R")
    to_unicode = Stream(wrap_cmap("beginbfchar <41> <0078> <7F> <0079> <22> <007A> endbfchar"))
    loaded = load_font(font, Stream(wrap_cmap(MIXED_LENGTH_CMAP)), to_unicode)
    cids = list(loaded.decode(b"A\x7f"))
    assert isinstance(loaded, PDFCIDFont)
    assert cids == [34, 34]
    assert [(loaded.to_unichr(c), loaded.char_width(c)) for c in cids] == [("x", 0.25), ("y", 0.25)]


SINGLE_CID_ENTRY = "begincidchar <41> 36 endcidchar"


@pytest.mark.may_warn("the /UseCMap chain has a cycle")
@pytest.mark.parametrize(
    "objects",
    [
        [Stream(wrap_cmap(f"/90ms-RKSJ-H usecmap {SINGLE_CID_ENTRY}"))],
        [Stream(wrap_cmap(SINGLE_CID_ENTRY), "/UseCMap/90ms-RKSJ-H")],
        [
            Stream(wrap_cmap(SINGLE_CID_ENTRY), "/UseCMap 7 0 R"),
            Stream(wrap_cmap(MIXED_LENGTH_CMAP)),
        ],
        [
            Stream(wrap_cmap(SINGLE_CID_ENTRY), "/UseCMap 7 0 R"),
            Stream(wrap_cmap(MIXED_LENGTH_CMAP), "/UseCMap 6 0 R"),
        ],
    ],
    ids=["operator", "name", "stream", "loop"],
)
def test_usecmap(objects):
    assert decode_codes(b"AB\x81\x41", EMBEDDED_CMAP_FONT, *objects) == "CB、"


@pytest.mark.may_warn("its encoding CMap is unknown or empty")
@pytest.mark.parametrize("data", [b"", b"\xff" * 99, b"begincidrange <00", b"begincidchar <> x"])
def test_broken_cmap_falls_back_to_to_unicode(data, caplog):
    font = build_composite_font("/ToUnicode 7 0 R", encoding="6 0 R", ordering="Japan1")
    to_unicode = Stream(wrap_cmap("beginbfchar <0001> <0078> endbfchar"))
    assert (
        decode_codes(encode_codes(1, 34), font, Stream(data), to_unicode)
        == "x" + REPLACEMENT_CHARACTER
    )
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("encoding", "ordering", "data", "text"),
    [
        ("/90ms-RKSJ-H", "Japan1", "日本a".encode("shift_jis"), "日本a"),
        ("/GBK-EUC-H", "GB1", "中文".encode("gbk"), "中文"),
        ("/ETen-B5-H", "CNS1", "中文".encode("big5"), "中文"),
        ("/KSCms-UHC-H", "Identity", "한글".encode("cp949"), "한글"),
        ("/UniJIS2004-UTF16-H", "Japan1", "辻𠮟".encode("utf-16-be"), "辻𠮟"),
        ("/Identity-V", "Japan1", encode_codes(7887), "、"),
        ("/UniJIS-UCS2-H", "Japan1", "กa".encode("utf-16-be"), "กa"),
        ("/UniJIS-UTF16-H", "Japan1", "กa".encode("utf-16-be"), "กa"),
        ("/UniJIS-UTF32-H", "Japan1", "กa".encode("utf-32-be"), "กa"),
    ],
)
def test_adobes_collections(encoding, ordering, data, text):
    assert decode_codes(data, build_composite_font(encoding=encoding, ordering=ordering)) == text


def test_to_unicode_inherits_from_collection_cmap():
    to_unicode = Stream(wrap_cmap("/Adobe-Japan1-UCS2 usecmap"))
    assert (
        decode_codes(encode_codes(34), build_composite_font("/ToUnicode 6 0 R"), to_unicode) == "A"
    )


def test_vertical_metrics_match_pdfminer():
    metrics = "/DW2[800 -900]/W2[1[-500 250 772] 2 3 -700 300 600]/FontDescriptor<<>>"
    data = build_pdf(
        show_codes(encode_codes(1, 2, 3, 4)),
        build_composite_font("", metrics, encoding="/Identity-V"),
    )
    unpatched_bboxes = sorted(character.bbox for character in extract_ltchars(data))
    patch()
    assert sorted(character.bbox for character in extract_ltchars(data)) == unpatched_bboxes


def test_an_embedded_cmap_may_be_vertical():
    assert load_font(
        EMBEDDED_CMAP_FONT, Stream(wrap_cmap(f"/WMode 1 def {MIXED_LENGTH_CMAP}"))
    ).is_vertical()
    assert not load_font(EMBEDDED_CMAP_FONT, Stream(wrap_cmap(MIXED_LENGTH_CMAP))).is_vertical()


def test_cid_is_a_code_point_only_in_pdftotext_mode():
    assert decode_codes(encode_codes(65), build_composite_font()) == REPLACEMENT_CHARACTER
    assert (
        decode_codes(encode_codes(65), build_composite_font(), missing="(cid:{code})") == "(cid:65)"
    )
    assert decode_codes(encode_codes(65), build_composite_font(), mode="pdftotext") == "A"


def test_to_unicode_may_name_the_identity():
    assert decode_codes(encode_codes(0x416), build_composite_font("/ToUnicode/Identity-H")) == "Ж"


def test_identity_to_unicode_is_ignored_if_widths_indicate_glyph_ids():
    font = build_composite_font("/ToUnicode/Identity-H", "/W[38[722] 68[556] 73[278]]")
    assert decode_codes(encode_codes(38, 68, 73), font.replace("Boxes", "Arial")) == "Caf"


@pytest.mark.parametrize(
    "program",
    [
        build_truetype_program(["alpha", "beta"]),
        build_truetype_program(["x", "y"], {(3, 1): {0x3B1: "x", 0x3B2: "y"}}, post=False),
        build_truetype_program(["x", "y"], {(3, 10): {0x3B2: "y", 0x1F600: "x"}}, post=False),
        build_cff_program(["alpha", "beta"], "StandardEncoding"),
    ],
    ids=["post", "cmap 4", "cmap 12", "CFF"],
)
def test_program_lookup_uses_cid_to_gid_map(program):
    font = build_composite_font("", "/CIDToGIDMap 7 0 R/FontDescriptor<</FontFile2 6 0 R>>")
    assert (
        decode_codes(encode_codes(1, 2), font, Stream(program), Stream(encode_codes(0, 2)))
        == "β" + REPLACEMENT_CHARACTER
    )


@pytest.mark.parametrize(("shift", "text"), [(29, TEXT), (28, REPLACEMENT_CHARACTER * len(TEXT))])
def test_the_standard_glyph_order_needs_the_widths_to_agree(shift, text):
    widths = " ".join(f"{ord(c) - shift}[{width}]" for c, width in TIMES.items())
    data = encode_codes(*(ord(c) - shift for c in TEXT))
    assert decode_codes(data, build_composite_font("", f"/W[{widths}]")) == text


def test_arial_glyph_order_extends_past_ascii():
    font = build_composite_font("", "/W[38[722] 68[556] 73[278] 112[556] 177[556 1000 333]]")
    data = encode_codes(38, 68, 73, 112, 178, 179)
    assert decode_codes(data, font.replace("Boxes", "ArialMT")) == "Café—“"
    assert decode_codes(data, font) == REPLACEMENT_CHARACTER * 6


@pytest.mark.may_warn(
    "a width range exceeds the maximum CID",
    "expected a dictionary, found int",
    "expected a number within range, found PSLiteral",
    "its encoding CMap is unknown or empty",
)
@pytest.mark.parametrize(
    "font",
    [
        "<</Subtype/Type0>>",
        "<</Subtype/Type0/DescendantFonts[5 0 R]/Encoding 5 0 R>>",
        build_composite_font("", "/W[0 4000000000 5 [1] /a]/DW/b/CIDToGIDMap 9/FontDescriptor 1"),
        build_composite_font("", "/W2[1[1 2]]/DW2[1]", encoding="/Identity-V"),
        build_composite_font(encoding="/..#2f..#2fetc"),
    ],
)
def test_broken_font_leaves_codes_unmapped(font):
    assert decode_codes(b"\0A\0", font) == REPLACEMENT_CHARACTER


@pytest.mark.parametrize(
    "widths", ["38[722] 68[556]", "38[722] 68[556] 73[278] 74[900] 75[100]"], ids=["few", "mixed"]
)
def test_arial_needs_three_widths_and_nearly_all_to_agree(widths):
    font = build_composite_font("", f"/W[{widths}]").replace("Boxes", "ArialMT")
    assert decode_codes(encode_codes(38, 68), font) == REPLACEMENT_CHARACTER * 2


def test_to_unicode_inherits_from_identity():
    font = build_composite_font("/ToUnicode 6 0 R")
    assert (
        decode_codes(encode_codes(0x416, 0xD800), font, Stream(wrap_cmap("/Identity-H usecmap")))
        == "Ж" + REPLACEMENT_CHARACTER
    )


@pytest.mark.parametrize(("shift", "text"), [(0, "H"), (1, REPLACEMENT_CHARACTER)])
def test_the_ucs_collection_is_unicode_if_the_widths_agree(shift, text):
    widths = " ".join(f"{ord(c) + shift}[{width}]" for c, width in TIMES.items())
    assert (
        decode_codes(encode_codes(72), build_composite_font("", f"/W[{widths}]", ordering="UCS"))
        == text
    )


def test_a_cid_written_in_hexadecimal():
    assert (
        decode_codes(
            b"x", EMBEDDED_CMAP_FONT, Stream(wrap_cmap("begincidchar <78> <0022> endcidchar"))
        )
        == "A"
    )


def test_embedded_cmap_inherits_from_identity():
    data = wrap_cmap("/Identity-H usecmap begincidchar <0001> 36 endcidchar")
    assert decode_codes(encode_codes(1, 34), EMBEDDED_CMAP_FONT, Stream(data)) == "CA"


def test_code_missing_from_embedded_cmap_is_unmapped():
    assert (
        decode_codes(b'"A', EMBEDDED_CMAP_FONT, Stream(wrap_cmap(SINGLE_CID_ENTRY)))
        == REPLACEMENT_CHARACTER + "C"
    )


def test_ideograph_is_preferred_to_radical_with_same_glyph():
    text = "一二人入八"
    font = build_composite_font(encoding="/GBK-EUC-H", ordering="GB1")
    assert decode_codes(text.encode("gbk"), font) == text


def test_arial_glyphs_with_unknown_id_or_zero_width_are_unmapped():
    font = build_composite_font("", "/W[38[722] 68[556] 73[278] 74[0] 900[556]]")
    assert (
        decode_codes(encode_codes(38, 74, 900), font.replace("Boxes", "ArialMT"))
        == "C" + REPLACEMENT_CHARACTER * 2
    )


def test_agreeing_widths_alone_do_not_make_codes_unicode():
    widths = " ".join(f"{ord(c)}[{width}]" for c, width in TIMES.items())
    assert (
        decode_codes(encode_codes(72), build_composite_font("", f"/W[{widths}]"))
        == REPLACEMENT_CHARACTER
    )


def test_ucs_collection_without_widths_is_unmapped():
    assert (
        decode_codes(encode_codes(72), build_composite_font(ordering="UCS"))
        == REPLACEMENT_CHARACTER
    )


@pytest.mark.parametrize(("value", "text"), [(0x3B2, "β"), (0xE000, "α")])
def test_cmap_table_precedes_glyph_names_unless_private_use(value, text):
    program = Stream(build_truetype_program(["alpha"], {(3, 1): {value: "alpha"}}))
    font = build_composite_font("", "/FontDescriptor<</FontFile2 6 0 R>>")
    assert decode_codes(encode_codes(1), font, program) == text
