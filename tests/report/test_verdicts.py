"""Page and document verdicts. Invalid texts reproduce the defects of real producers."""

import random
import zlib
from io import BytesIO
from string import ascii_lowercase

import pytest

from pdfminer_differences import inspect_fonts
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    build_truetype_program,
    wrap_cmap,
)
from tests.support.extraction import CORPUS, get_corpus_path
from tests.support.verdict_pages import PROSE, get_verdict_and_reasons

RUSSIAN = (
    "паром уходит от северного причала каждое утро если ветер позволяет лодкам выйти из гавани"
)
HINDI = "विद्यार्थी प्रतिदिन सुबह किताब लिए मित्रों के साथ चित्र दिखाने निकलते हैं " * 3
NO_LANGUAGE = "text that is no language"


def build_text_pdf(text, *, extra="", name="Boxes"):
    """Return a PDF whose font maps each character to itself, but leaves U+FFFD unmapped."""
    descendant = "/FontDescriptor<</Flags 4/FontFile2 7 0 R>>"
    font = build_composite_font("/ToUnicode 6 0 R", descendant).replace("Boxes", name)
    codes = {character: code for code, character in enumerate(sorted(set(text)), 1)}
    pairs = " ".join(f"<{n:04x}> <{c.encode('utf-16-be').hex()}>" for c, n in codes.items())
    hex_codes = "".join(f"{codes[character]:04x}" for character in text)
    mapping = Stream(wrap_cmap(f"beginbfchar {pairs} endbfchar"))
    content = f"BT /F 5 Tf 9 99 Td <{hex_codes}> Tj ET {extra}"
    return build_pdf(content, font, mapping, Stream(build_truetype_program([])))


def rotate_alphabet(text, offset):
    return text.translate(
        str.maketrans(ascii_lowercase, (ascii_lowercase * 2)[offset : offset + 26])
    )


def shift_code_points(text, offset):
    return "".join(c if c == " " else chr(ord(c) + offset) for c in text)


@pytest.mark.parametrize("path", sorted(CORPUS.glob("pdf/*.pdf")), ids=lambda path: path.stem)
def test_the_corpus(path):
    verdict = "recover" if path.stem.startswith("scrambled") else "good"
    assert inspect_fonts(path, recover=False).verdict == verdict


def test_recovery_makes_a_file_good():
    assert inspect_fonts(get_corpus_path("scrambled-cff"), recover=True).verdict == "good"


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        RUSSIAN,
        HINDI,
        "Ve čtvrtek bude zmrzlá cesta. Přijďte všichni včas, protože loď odplouvá ráno",
        "Chrząszcz brzmi w trzcinie, wszystkie źdźbła względnie szybko rosną przy brzegu rzeki",
        "Phà rời bến phía bắc mỗi buổi sáng, trừ những ngày gió mạnh thuyền không được khởi hành",
        "gattaca ccgca gaagc gcgacc " * 9,
        "12.5 -3.25 1,200 4% ±0.5 ½ ¼ ¾ 2031-03-11 (17) 1e-9 " * 3,
        "XKQZ-4471/B MTRX-0093 PLTG7 BRKT-22 SCRW4x20 WSHR8 FLNG-3 CLMP12 HTTP SMTP " * 2,
        " ".join(a + b + "CDF" for a in "BKPT" for b in "LMN"),
        "for(int i=0;i<count;++i){total+=items[i]->price*rate;} return strcmp(left,right)?x:y;",
        "IF(A<B) X>0 I<N J>1 K<9 P>Q A<C B>D E<F G>H",
        "x軸とy軸の交点を原点と呼ぶ。CPUはRAMからデータを読み、GPUに渡す。USBとLANとSSDもある。",
        "·········· ¯¯¯¯¯¯¯¯ ××××××××",
        "図書館は毎日午前九時に開きます。圖書館每天開門。图书馆每天开门。鬱齉龘麤",
        "မိုးရာသီ လူတိုင်း ထို့ လို " * 5,
        "می\u200cروم خانه\u200cها " * 12,
        PROSE + " \ufffd" * 6,
        "No \ufffd\ufffd",
        # Each of these has a defect below its threshold for count or ratio.
        "¼½¾",
        PROSE + " ¼½¾ ±µ°",
        "Smtp Html",
        "xkqz44 mtrx93 pltg7 brkt22 scrw4 wshr8 flng3 clmp12",
        "puffy jumbo quiz vow chug whiff",
        "横の線をx軸と呼び、縦の線との交点を原点と呼ぶことにします。" * 8,
        "齉龘",
        "图书馆每天上午九点开门" * 4 + "㐀㐐㐠㐰",
        "मात्रा ा",
        HINDI + "ा",
        f"{PROSE} " * 10 + "sta\ufffdon " * 8,
        "",
    ],
)
def test_good_text(text):
    assert get_verdict_and_reasons(build_text_pdf(text)) == ("good",)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("\ufffd", "glyphs with no text"),
        ("Page \ufffd\ufffd\ufffd\ufffd" + "." * 200, "glyphs with no text"),
        ("".join(map(chr, range(0xE000, 0xE020))), "private-use characters"),
        (RUSSIAN.encode("cp1251").decode("cp1252"), NO_LANGUAGE),
        (
            rotate_alphabet(PROSE, 7),
            NO_LANGUAGE,
        ),  # pronounceable, but with anomalous letter frequencies
        (shift_code_points(PROSE, 1), NO_LANGUAGE),
        (shift_code_points(PROSE, -1), NO_LANGUAGE),
        (shift_code_points(PROSE, -29), NO_LANGUAGE),
        (shift_code_points(f"{RUSSIAN} {RUSSIAN}", 4 - 0x400), NO_LANGUAGE),
        (RUSSIAN.replace("о", "Q").replace("е", "ÿ"), NO_LANGUAGE),
        # Tamil as the Bamini font encodes it: பள்ளி, கல்வி, தமிழ்…
        ("gs;sp fy;tp jkpo; ez;gd; gs;sk; kf;fs; fz;fs; gy;yp jq;fk;", NO_LANGUAGE),
        ("".join(map(chr, range(0x3400, 0x3500, 16))), "runs of rare ideographs"),
        ((PROSE * 4).replace("ng", "\ufffd"), "many words with a letter missing"),
    ],
)
def test_bad_text(text, reason):
    """The font has no outlines from which to recover the text."""
    assert get_verdict_and_reasons(build_text_pdf(text)) == ("ocr", reason)


def test_unrecoverable_glyphs_need_ocr():
    assert get_verdict_and_reasons(build_text_pdf("\ufffd" * 9), recover=True) == (
        "ocr",
        "glyphs with no text",
    )


def test_invalid_syllables_need_ocr():
    text = HINDI.replace("वि", "वाि").replace("कि", "ेिक")
    assert get_verdict_and_reasons(build_text_pdf(text)) == (
        "ocr",
        "syllables that the script does not allow",
    )


def test_icon_font_does_not_invalidate_a_page():
    assert get_verdict_and_reasons(build_text_pdf("\ue001\ue002" * 9, name="FontAwesome")) == (
        "good",
    )


def test_glyph_with_actual_text_counts_as_mapped():
    content = "/Span<</ActualText(Tea)>>BDC BT /F 9 Tf 9 99 Td <8182838485> Tj ET EMC"
    assert get_verdict_and_reasons(build_pdf(content, build_simple_font())) == ("good",)


@pytest.mark.parametrize(
    ("text", "width", "verdict"),
    [
        ("", 6000, ("ocr", "a scan")),
        ("", 1000, ("ocr", "a scan")),
        ("", 100, ("good",)),
        ("Page 3", 6000, ("ocr", "a scan")),
        ("A caption", 3000, ("good",)),
        (PROSE, 6000, ("good",)),
    ],
)
def test_images(text, width, verdict):
    scan = f"BI /W 1600/H 50/BPC 1/CS/G ID {'A' * 10_000} EI"  # a uniform image would be a cover
    assert (
        get_verdict_and_reasons(build_text_pdf(text, extra=f"{width} 0 0 200 0 0 cm {scan}"))
        == verdict
    )


def build_contour_pdf(shape_count=20, baseline_count=2, height=7, paint="f", count=60):
    rng = random.Random(1)
    parts = []
    for n in range(count):
        x, y = 10 * n, 10 + 3 * rng.randrange(baseline_count)
        curves = f"{x} {y + height} {x + 5} {y + height} {x + 5} {y} c " * (1 + n % shape_count)
        parts.append(f"{x} {y} m {x} {y + height} l {curves} h {paint}")
    return build_pdf(" ".join(parts), build_standard_font("Helvetica"))


def test_text_drawn_as_outlines():
    assert get_verdict_and_reasons(build_contour_pdf()) == ("ocr", "text drawn as outlines")


@pytest.mark.parametrize(
    "drawing",
    [{"shape_count": 2}, {"baseline_count": 60}, {"height": 99}, {"paint": "S"}, {"count": 20}],
)
def test_chart_or_drawing_is_not_outlined_text(drawing):
    assert get_verdict_and_reasons(build_contour_pdf(**drawing)) == ("good",)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"x\x9c" + b"\xff" * 99, ("ocr", "content that cannot be decoded")),
        (zlib.compress(b""), ("good",)),
    ],
)
@pytest.mark.may_warn("a content stream cannot be decoded")
def test_undecodable_page_is_distinguished_from_a_blank_page(content, expected):
    data = build_pdf("", build_standard_font("Courier"), Stream(content, "/Filter/FlateDecode"))
    assert get_verdict_and_reasons(data.replace(b"/Contents 4", b"/Contents 6")) == expected


@pytest.mark.parametrize(
    ("page_type", "page_numbers"), [(b"/Type/Gone/", None), (b"/Type/Page/", [7])]
)
def test_a_report_without_pages_is_not_good(page_type, page_numbers):
    data = build_pdf("", build_standard_font("Courier")).replace(b"/Type/Page/", page_type)
    data = data.replace(b"/Kids[3 0 R]", b"/Kids[     ]")
    report = inspect_fonts(BytesIO(data), page_numbers=page_numbers)
    assert (report.pages, report.verdict, report.reasons) == ([], "ocr", ["no pages found"])
