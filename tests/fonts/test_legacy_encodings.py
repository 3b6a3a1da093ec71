"""Fonts that declare WinAnsi but use a legacy code page, and multi-byte code page overrides."""

import pickle
from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_truetype_program,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import decode_codes, load_font, run_cli

WIN_ANSI = "/Encoding/WinAnsiEncoding"
CHINESE_TEXT = "图书馆 A1。"
GBK = CHINESE_TEXT.encode("gbk")


def build_system_font(name, codec="gbk", entries=WIN_ANSI, descriptor="/Flags 4", **keywords):
    escaped = "".join(f"#{byte:02X}" for byte in name.encode(codec))
    keywords = {"subtype": "TrueType", **keywords}
    return build_simple_font(entries, name=escaped, descriptor=descriptor, **keywords)


@pytest.mark.parametrize("flags", ["/Flags 4", "/Flags 32"])
@pytest.mark.parametrize(
    ("name", "codec", "text"),
    [
        ("宋体", "gbk", CHINESE_TEXT),
        ("楷体_GB2312", "gbk", "镕\u3000基"),
        ("新細明體", "cp950", "圖書館功課"),
        ("標楷體", "cp950", "臺灣"),
        ("ＭＳ 明朝", "cp932", "図書館のｶﾅ表"),
        ("굴림", "cp949", "도서관 3층"),
    ],
)
def test_font_name_encoding_selects_the_code_page(name, codec, text, flags):
    assert (
        decode_codes(text.encode(codec), build_system_font(name, codec, descriptor=flags)) == text
    )


@pytest.mark.parametrize("name", ["SimSun", "宋体"])
def test_english_or_utf8_font_name_requires_symbolic_flag(name):
    assert decode_codes(GBK, build_system_font(name, "utf-8")) == CHINESE_TEXT
    assert (
        decode_codes(b"20\xb0C", build_system_font(name, "utf-8", descriptor="/Flags 32")) == "20°C"
    )


@pytest.mark.parametrize(
    ("font", "object_6"),
    [
        (build_system_font("Société", "latin-1"), "null"),
        (build_system_font("宋体", subtype="Type1"), "null"),
        (build_system_font("宋体", widths={0xB0: 500, ord("C"): 500}), "null"),
        (build_system_font("宋体", entries=format_differences("1/a")), "null"),
        (build_system_font("宋体", entries=WIN_ANSI + "/ToUnicode 6 0 R"), Stream(wrap_cmap(""))),
        (
            build_system_font("宋体", descriptor="/FontFile2 6 0 R"),
            Stream(build_truetype_program(["x"])),
        ),
    ],
    ids=["Latin name", "Type 1", "sparse widths", "Differences", "ToUnicode", "embedded"],
)
def test_single_byte_fonts_get_no_code_page(font, object_6):
    assert decode_codes(b"\xb0C", font, object_6) == "°C"


def test_mac_roman_encoding_disables_detection():
    assert (
        decode_codes(b"\xa1C", build_system_font("宋体", entries="/Encoding/MacRomanEncoding"))
        == "°C"
    )


@pytest.mark.parametrize("mode", ["strict", "pdftotext"])
def test_other_modes_decode_single_bytes(mode):
    assert decode_codes(b"\xcd\xbc", build_system_font("宋体"), mode=mode) == "Í¼"


def test_unpaired_lead_byte_does_not_affect_other_codes():
    assert decode_codes(b"\xb0 \xcd\xbc\xb0", build_system_font("宋体")) == "° 图°"


@pytest.mark.parametrize("mode", ["auto", "strict", "pdftotext"])
@pytest.mark.parametrize("codec", ["gbk", "gb18030", "utf-8", "utf-16-be", "utf-16-le"])
def test_an_override_with_a_multi_byte_code_page(codec, mode):
    text = CHINESE_TEXT + ("一" if codec == "gbk" else "𠀀")
    overrides = {"fonts": {"*": {"code_page": codec}}}
    data = text.encode(codec)
    font = pickle.loads(
        pickle.dumps(load_font(build_simple_font(), overrides=overrides, mode=mode))
    )
    codes = font.decode(data)
    assert [font.to_unichr(code) for code in codes] == list(text)
    assert sum(map(font.char_width, codes)) == pytest.approx(0.6 * len(data))


def test_most_specific_override_selects_the_code_page():
    fonts = {"Boxes": {"code_page": "gbk", "codes": {"0xCDBC": "圖"}}, "*": {"code_page": "cp1251"}}
    assert decode_codes(GBK, build_simple_font(), overrides={"fonts": fonts}) == "圖书馆 A1。"


def test_override_replaces_detected_code_page():
    overrides = {"fonts": {"*": {"code_page": "cp1252"}}}
    assert decode_codes(b"\xb0C", build_system_font("宋体"), overrides=overrides) == "°C"


@pytest.mark.slow
def test_explain_shows_the_character_beside_pdfminers_bytes(tmp_path):
    (path := tmp_path / "gbk.pdf").write_bytes(
        build_pdf(show_codes(GBK[:2]), build_system_font("宋体"))
    )
    row = run_cli("explain", path).stdout.decode().splitlines()[-1]
    assert row.split() == [str(0xCDBC), "1", "图", "U+56FE", "code-page", "Í¼"]


# Article 1 of the Universal Declaration of Human Rights, in Unicode, TCVN3 and VNI.
VIETNAMESE_TEXT = "Tất cả mọi người sinh ra đều được tự do và bình đẳng"
TCVN3 = "TÊt c¶ mäi ng\xadêi sinh ra ®Òu ®\xadîc tù do vµ b×nh ®¼ng".encode("latin-1")
VNI = "Taát caû moïi ngöôøi sinh ra ñeàu ñöôïc töï do vaø bình ñaúng".encode("latin-1")


def build_vietnamese_font(name, entries=WIN_ANSI, subtype="TrueType", **keywords):
    return build_simple_font(entries, name=name, subtype=subtype, **keywords)


@pytest.mark.parametrize(
    ("font", "text"),
    [
        (build_vietnamese_font("ABCDEF+.VnTime"), VIETNAMESE_TEXT),
        (build_vietnamese_font("VnArial,Bold"), VIETNAMESE_TEXT),
        (build_vietnamese_font(".VnHelvetIns", subtype="Type1"), VIETNAMESE_TEXT),
        (build_vietnamese_font(".VnTimeH,Bold"), VIETNAMESE_TEXT.upper()),
        (build_vietnamese_font(".VnArialHBold"), VIETNAMESE_TEXT.upper()),
    ],
)
def test_tcvn3(font, text):
    assert decode_codes(TCVN3, font) == text


def test_tcvn3_with_win_ansi_to_unicode():
    to_unicode = Stream(
        wrap_cmap("beginbfchar <01> <00AE> <02> <03BC> <03> <F0B8> <04> <002D> endbfchar")
    )
    assert (
        decode_codes([1, 2, 3, 4], build_vietnamese_font(".VnTime", "/ToUnicode 6 0 R"), to_unicode)
        == "đàá-"
    )
    font = build_composite_font("/ToUnicode 6 0 R").replace("Boxes", ".VnTime")
    assert decode_codes([0, 1, 0, 2], font, to_unicode) == "đà"


def test_tcvn3_with_win_ansi_cmap_table():
    program = Stream(build_truetype_program(["x"], {(3, 1): {0xAE: "x"}}, post=False))
    font = build_composite_font(descendant="/FontDescriptor<</FontFile2 6 0 R>>")
    assert decode_codes([0, 1], font.replace("Boxes", ".VnTime"), program) == "đ"


def test_tcvn3_in_symbolic_font_without_encoding():
    program = Stream(build_truetype_program(["x"], {(1, 0): {1: "x"}}, post=False))
    widths = dict.fromkeys(TCVN3, 500)
    font = build_vietnamese_font(
        ".VnTime", "", descriptor="/Flags 4/FontFile2 6 0 R", widths=widths
    )
    assert decode_codes(TCVN3, font, program) == VIETNAMESE_TEXT


@pytest.mark.parametrize(
    "font",
    [
        build_vietnamese_font("VnCharter", subtype="Type1"),
        build_vietnamese_font("VNR10"),
        build_vietnamese_font(".VnTime", format_differences("1/uni1EA3")),
        build_vietnamese_font("VNI-Times", format_differences("1/Dcroat")),
    ],
)
def test_non_legacy_vietnamese_fonts_keep_accented_letters(font):
    assert decode_codes("àé".encode("cp1252"), font) == "àé"


@pytest.mark.parametrize(
    ("data", "text"), [(VNI, VIETNAMESE_TEXT), ("VIEÄT maët kyû".encode("latin-1"), "VIỆT mặt kỷ")]
)
def test_vni_marks_are_composed(data, text):
    marks = "áûïøàúÄë".encode("latin-1")
    font = build_vietnamese_font(
        "VNI-Times", widths={code: 500 for code in data if code not in marks}
    )
    assert extract_text(BytesIO(build_pdf(show_codes(data), font))).strip() == text


def test_explicit_combining_marks_are_not_composed():
    font = build_simple_font(format_differences("1/acutecomb"), widths={97: 500})
    assert extract_text(BytesIO(build_pdf(show_codes(b"a\1"), font))).strip() == "a\u0301"
