"""CMaps and collections, against Adobe's resources and ISO 32000-1, 9.7.6."""

import runpy
import tracemalloc
from types import SimpleNamespace

import pytest
from pdfminer.cmapdb import CMapDB

from pdfminer_differences.fonts.cmaps.cid_encoding import CidEncoding
from pdfminer_differences.fonts.cmaps.predefined import COLLECTIONS, get_collection_text
from pdfminer_differences.fonts.cmaps.to_unicode import ToUnicode
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import (
    REPLACEMENT_CHARACTER,
    ROOT,
    decode_codes,
    load_font,
    remove_whitespace,
    run_pdftotext,
)

FONT_WITH_EMBEDDED_CMAP = build_composite_font(encoding="6 0 R", ordering="Japan1")


def decode_with_predefined_cmap(encoding, ordering, data, **options):
    return decode_codes(
        data, build_composite_font(encoding=f"/{encoding}", ordering=ordering), **options
    )


@pytest.mark.parametrize("mode", ["auto", "strict"])
@pytest.mark.parametrize(
    ("encoding", "ordering", "codec", "text"),
    [
        ("ETenms-B5-H", "CNS1", "big5", "中文 A"),
        ("UniJIS-UCS2-HW-H", "Japan1", "utf-16-be", "日本 A"),
        ("UniJIS-UTF16-H", "Japan1", "utf-16-be", "‘a’–—㋿"),
        ("UniKS-UCS2-H", "Korea1", "utf-16-be", "1–2"),
        ("UniAKR-UTF16-H", "KR", "utf-16-be", "한글"),
        ("UniAKR-UTF8-H", "Identity", "utf-8", "한글 a"),
        ("Hojo-EUC-H", "Japan2", "euc_jp", "丂鷗"),
        ("GBK2K-H", "GB1", "gb18030", "㐀中a"),
        ("83pv-RKSJ-V", "Japan1", "shift_jis", "日"),
    ],
)
def test_entries_missing_from_pdfminer_tables(encoding, ordering, codec, text, mode):
    assert decode_with_predefined_cmap(encoding, ordering, text.encode(codec), mode=mode) == text


def test_a_cid_has_no_variation_selector():
    assert (
        decode_with_predefined_cmap("Identity-H", "Japan1", (1125).to_bytes(2, "big") + b"\x04\x6d")
        == "亜逢"
    )


@pytest.mark.parametrize(
    ("encoding", "data", "text"),
    [
        ("90ms-RKSJ-H", b"\x8e\x52\xf0\x8a\x91\xbe", f"山{REPLACEMENT_CHARACTER}太"),
        ("90ms-RKSJ-H", b"\xffA", f"{REPLACEMENT_CHARACTER}A"),
        ("90ms-RKSJ-H", b"A\tB", "A B"),
        ("UniJIS-UTF16-H", "中😀文".encode("utf-16-be"), "中😀文"),
        ("UniJIS-UTF8-H", "中😀文".encode(), "中😀文"),
        ("GBK2K-H", b"\x81\x30\x20\x20A", f"{REPLACEMENT_CHARACTER}A"),
    ],
    ids=["user-defined", "invalid", "notdef", "surrogates", "UTF-8", "longest partial match"],
)
def test_unmapped_code_does_not_misalign_later_codes(encoding, data, text):
    assert decode_with_predefined_cmap(encoding, "Identity", data) == text


def test_unicode_code_disambiguates_characters_that_share_a_cid():
    data = "～〜\xa0a".encode("utf-16-be")
    assert decode_with_predefined_cmap("UniJIS-UTF16-H", "Japan1", data) == "～〜 a"
    assert decode_with_predefined_cmap("UniJIS-UTF16-H", "Japan1", data, mode="strict") == "〜〜 a"


def test_embedded_entry_overrides_a_unicode_code():
    data = wrap_cmap("/UniJIS-UTF16-H usecmap begincidchar <0041> 36 endcidchar")
    assert decode_codes(b"\0A\0B", FONT_WITH_EMBEDDED_CMAP, Stream(data)) == "CB"


def test_a_notdef_range_gives_one_cid_to_unmapped_codes_only():
    body = "begincidchar <02> 34 endcidchar beginnotdefrange <00> <1F> 1 endnotdefrange"
    assert (
        decode_codes(b"\2\3\2\x20", FONT_WITH_EMBEDDED_CMAP, Stream(wrap_cmap(body)))
        == f"A A{REPLACEMENT_CHARACTER}"
    )
    assert ToUnicode(wrap_cmap(body)).get(3) is None


MIXED_LENGTH_CMAP = """begincodespacerange <20> <7F> <0000> <1FFF> endcodespacerange
begincidchar <41> 34 <0041> 35 endcidchar"""


@pytest.mark.parametrize(
    ("entries", "text"),
    [
        ("", "AB"),
        ("<41> <0078> <0041> <0079>", "xy"),
        ("<41> <0078>", "xB"),
        ("<0041> <0079>", "Ay"),
    ],
)
def test_codes_with_equal_values_and_different_lengths(entries, text):
    font = build_composite_font("/ToUnicode 7 0 R", encoding="6 0 R", ordering="Japan1")
    objects = (
        font,
        Stream(wrap_cmap(MIXED_LENGTH_CMAP)),
        Stream(wrap_cmap(f"beginbfchar {entries} endbfchar")),
    )
    assert decode_codes(b"A\0AA", *objects) == text + text[0]
    loaded = load_font(*objects)
    assert list(loaded.decode_codes(b"A\0A")) == [0x41, 2 * 2**32 + 0x41]


@pytest.mark.parametrize(
    ("entries", "simple", "composite"),
    [
        ("<41> <0078> <0041> <0079>", "x", "y"),
        ("<0041> <0079> <41> <0078>", "x", "y"),
        ("<41> <0078>", "x", "x"),
        ("<00000041> <0079>", "y", "y"),
    ],
)
def test_to_unicode_prefers_the_fonts_code_length(entries, simple, composite):
    mapping = Stream(wrap_cmap(f"beginbfchar {entries} endbfchar"))
    assert decode_codes(b"A", build_simple_font("/ToUnicode 6 0 R"), mapping) == simple
    assert decode_codes(b"\0A", build_composite_font("/ToUnicode 6 0 R"), mapping) == composite


BOTH_LENGTHS = Stream(wrap_cmap("2 beginbfchar <41> <0078> <0041> <0079> endbfchar"))
ITALIC_THEN_UPRIGHT = b"\x25\x05\x00\x23"
PDFTOTEXT_CASES = [
    (b"A", [build_simple_font("/ToUnicode 6 0 R"), BOTH_LENGTHS], "y"),
    (ITALIC_THEN_UPRIGHT, [build_composite_font(ordering="Japan1")], "B"),
    (b"\x00\x60", [build_composite_font(ordering="Japan1")], "ʼ"),
    ((14339).to_bytes(2, "big"), [build_composite_font(ordering="CNS1")], "\U0002f9b2"),
]


def test_japan1_italic_cids():
    assert decode_with_predefined_cmap("Identity-H", "Japan1", ITALIC_THEN_UPRIGHT) == "AB"


@pytest.mark.parametrize(("codes", "objects", "text"), PDFTOTEXT_CASES)
def test_pdftotext_mode(codes, objects, text):
    assert decode_codes(codes, *objects, mode="pdftotext") == text


@pytest.mark.poppler
@pytest.mark.parametrize(("codes", "objects", "text"), PDFTOTEXT_CASES)
def test_expected_text_matches_pdftotext(codes, objects, text):
    assert remove_whitespace(run_pdftotext(build_pdf(show_codes(codes), *objects))) == text


def test_a_percent_sign_starts_a_comment_except_in_a_string():
    body = "beginbfchar <01> (\\000%) <02> <0041> % (<02> <0042>\n<03> (\\000\\)) %<03> <0043>\n"
    assert [*map(ToUnicode(wrap_cmap(body)).get, (1, 2, 3))] == ["%", "A", ")"]


@pytest.mark.parametrize("unit", [b"aa", b"\\a", b"%a"])
def test_memory_is_bounded_for_a_long_string(unit):
    data = b"beginbfchar <01> <0041> <02> (%s) endbfchar" % (unit * 200_000)
    tracemalloc.start()
    try:
        assert ToUnicode(data).get(1) == "A"
        assert tracemalloc.get_traced_memory()[1] < 20 * len(data)
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def cjk_tables():
    return SimpleNamespace(**runpy.run_path(ROOT / "tools/cjk_tables.py"))


def iter_trie_codes(node, prefix=b""):
    for byte, child in node.items():
        code = prefix + bytes([byte])
        yield from [code] if isinstance(child, int) else iter_trie_codes(child, code)


@pytest.mark.poppler
def test_every_cmap_matches_adobe_resources(cjk_tables):
    names = cjk_tables.list_encoding_names()
    assert len(names) > 150
    for name in names:
        cids = {}
        for low, high, cid in cjk_tables.iter_entries(name, "notdefrange"):
            cids |= dict.fromkeys(cjk_tables.expand_range(low, high), int(cid))
        cids |= cjk_tables.read_adobe_cids(name)
        try:  # codes that only pdfminer maps must be unmapped
            cids = dict.fromkeys(iter_trie_codes(CMapDB.get_cmap(name).code2cid), 0) | cids
        except CMapDB.CMapNotFound:
            assert cids
        encoding = CidEncoding(name)
        expected = [(int.from_bytes(code, "big"), cid) for code, cid in cids.items()]
        assert list(encoding.split(b"".join(cids))) == expected, name
        assert encoding.is_vertical == ("/WMode 1" in cjk_tables.read_resource(name)), name


@pytest.mark.poppler
@pytest.mark.parametrize("collection", COLLECTIONS)
def test_every_collection_matches_adobe_resources(cjk_tables, collection):
    texts = {cid: text for cid, text in cjk_tables.read_adobe_texts(collection).items() if cid}
    assert len(texts) > 6000
    assert {cid: get_collection_text(collection, cid) for cid in texts} == texts


@pytest.mark.poppler
@pytest.mark.parametrize("collection", COLLECTIONS)
def test_data_tables_match_generator_output(cjk_tables, collection):
    for kind, build in (
        ("text", cjk_tables.build_text_table),
        ("cmaps", cjk_tables.build_cmap_table),
    ):
        assert (cjk_tables.OUTPUT_DIRECTORY / f"{collection}-{kind}.txt").read_text(
            "utf-8"
        ) == build(collection)
