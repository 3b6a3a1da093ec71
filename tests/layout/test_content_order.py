"""The words and lines of pdftotext mode. Every expected text is what Poppler 22.12 printed."""

import subprocess
from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    wrap_cmap,
)
from tests.support.extraction import run_pdftotext

FONT = build_simple_font("/Encoding/WinAnsiEncoding")  # at size 10, every glyph is 6 points wide
UPWARDS, UPSIDE_DOWN, DOWNWARDS = "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0"


def draw_text(text, x=0, y=0, size=10, matrix="1 0 0 1", state=""):
    return f"q BT /F {size} Tf {state} {matrix} {100 + x} {100 + y} Tm ({text}) Tj ET Q "


def build_page(*contents):
    return build_pdf("".join(contents), FONT)


def build_rotated_pdf(x=0, gap=0, size=10):
    return build_page(
        draw_text("abc", matrix=UPWARDS), draw_text("def", x, 18 + gap, size, UPWARDS)
    )


def build_pdf_mapping_x(text, content):
    """Return a PDF of `content` whose font maps X to `text`."""
    mapping = f"1 beginbfchar <58> <{text.encode('utf-16-be').hex()}> endbfchar"
    font = build_simple_font("/Encoding/WinAnsiEncoding/ToUnicode 6 0 R")
    return build_pdf(content, font, Stream(wrap_cmap(mapping)))


def build_actual_text_pdf(text, operands):
    span = f"/Span<</ActualText({text})>>BDC [{operands}]TJ EMC"
    return build_page(f"BT /F 10 Tf 100 100 Td (ab)Tj {span} (ef)Tj ET")


def build_type3_pdf(names, em, height=0.001):
    """Return a PDF with one gap just below and one just above the space threshold for `em`.

    Codes 1 to 4 have the widths 0, 0.3, 0.9 and 0.6.
    """
    font = (
        f"<</Type/Font/Subtype/Type3/FontBBox[0 0 1000 1000]/FontMatrix[.001 0 0 {height} 0 0]"
        "/CharProcs<</d 6 0 R>>/FirstChar 1/LastChar 4/Widths[0 300 900 600]"
        f"/Encoding<</Differences[1{names}/d 109/one]>>>>"
    )
    content = draw_text("\4") + draw_text("\4", 6 + 0.14 * em) + draw_text("\4", 12 + 0.3 * em)
    return build_pdf(content, font, Stream(b"600 0 d0 0 0 500 700 re f"))


def build_vertical_pdf(text):
    content = f"BT /F 10 Tf 100 100 Td <{text.encode('utf-16-be').hex()}> Tj ET"
    return build_pdf(content, build_composite_font(encoding="/UniJIS-UCS2-V", ordering="Japan1"))


CASES = {
    "content order": (
        build_page(draw_text("low", 0, -50), draw_text("high"), draw_text("left", -50)),
        "low\nhigh\nleft",
    ),
    "narrow gap": (build_page(draw_text("abc"), draw_text("def", 19.4)), "abcdef"),
    "wide gap": (build_page(draw_text("abc"), draw_text("def", 19.6)), "abc def"),
    "gap at the space threshold": (build_page("BT /F 8 Tf 100 100 Td [(abc)-150(d)]TJ ET"), "abcd"),
    "gutter": (build_page(draw_text("abc"), draw_text("def", 3000)), "abc def"),
    "letter-spacing": (build_page(draw_text("word", state="1.6 Tc")), "w o r d"),
    "small overlap": (build_page(draw_text("abc"), draw_text("def", 16.1)), "abcdef"),
    "large overlap": (build_page(draw_text("abc"), draw_text("def", 15.9)), "abc\ndef"),
    "overprint": (build_page(draw_text("abc"), draw_text("abc")), "abc\nabc"),
    "small baseline shift": (build_page(draw_text("abc"), draw_text("def", 18, 4.9)), "abcdef"),
    "baseline shift of half an em": (
        build_page(draw_text("abc"), draw_text("def", 18, -5)),
        "abc\ndef",
    ),
    "rise": (build_page(draw_text("abc"), draw_text("def", 18, state="5.1 Ts")), "abc\ndef"),
    "cumulative baseline shifts": (
        build_page(draw_text("a"), draw_text("b", 6, 4), draw_text("c", 12, 8)),
        "abc",
    ),
    "small then large": (build_page(draw_text("abc"), draw_text("def", 20, size=20)), "abc def"),
    "large then small": (build_page(draw_text("abc", size=20), draw_text("def", 38, 9)), "abcdef"),
    "condensed": (build_page(draw_text("abc", state="50 Tz"), draw_text("def", 10.4)), "abcdef"),
    "slanted": (build_page(draw_text("abc", matrix="1 0 1 1"), draw_text("def", 20)), "abcdef"),
    "mirrored": (build_page(draw_text("abc", matrix="-1 0 0 1"), draw_text("d", -12)), "a\nb\ncd"),
    "space with no advance": (build_page(draw_text("ab cd", state="-5 Tw")), "abcd"),
    "em space": (build_pdf_mapping_x("\u2003", draw_text("abXcd")), "ab cd"),
    "separator": (build_pdf_mapping_x("\x1c", draw_text("abXcd")), "ab\x1ccd"),
    "glyph with no text": (build_pdf_mapping_x("\0", draw_text("abXcd")), "ab cd"),
    "space inside a glyph's text": (build_pdf_mapping_x("x y", draw_text("abXcd")), "abx ycd"),
    "actual text over a gap": (build_actual_text_pdf("XY", "(c)-300(d)"), "abXYef"),
    "actual text with a space at a gap": (build_actual_text_pdf("c d", "(c)-300(d)"), "abc def"),
    "actual text over an overlap": (build_actual_text_pdf("XY", "(c)400(d)"), "abXYef"),
    "space in an actual text": (build_actual_text_pdf("X Y", "(c)600(c)(d)"), "abX Yef"),
    "tilted": (build_page(draw_text("abc def", matrix=".94 .34 -.34 .94")), "abc def"),
    "diagonal": (build_page(draw_text("abc", matrix=".7 .7 -.7 .7")), "a\nb\nc"),
    "upwards": (build_page(draw_text("abc def", matrix=UPWARDS)), "abc\ndef"),
    "upside down": (build_page(draw_text("abc def", matrix=UPSIDE_DOWN)), "abc\ndef"),
    "downwards": (build_page(draw_text("abc def", matrix=DOWNWARDS)), "abc\ndef"),
    "rotated, narrow gap": (build_rotated_pdf(gap=0.9), "abcdef"),
    "rotated, wide gap": (build_rotated_pdf(gap=1.1), "abc\ndef"),
    "rotated, overlap": (build_rotated_pdf(gap=-2.1), "abc\ndef"),
    "rotated, other size": (build_rotated_pdf(size=10.1), "abc\ndef"),
    "rotated, small baseline shift": (build_rotated_pdf(x=0.4), "abcdef"),
    "rotated, drifting": (build_page(draw_text("abc", matrix=".05 1 -1 .05")), "ab\nc"),
    "rotated, space with no advance": (
        build_page(draw_text("ab cd", matrix=UPWARDS, state="-6 Tw")),
        "ab\ncd",
    ),
    "rightwards over an edge": (build_page(draw_text("abc", -109)), "bc"),
    "downwards over both edges": (build_page(draw_text("ab", 0, 103, 200, DOWNWARDS)), "ab"),
    "leftwards over an edge": (build_page(draw_text("abc", -91, matrix=UPSIDE_DOWN)), "a"),
    "upwards over an edge": (build_page(draw_text("abc", 0, -103, matrix=UPWARDS)), "bc"),
    "vertical": (build_vertical_pdf("日本語"), "日\n本\n語"),
    "Type 3 em from m": (build_type3_pdf("/space/b/m", em=15), "dd d"),
    "Type 3 em from the first letter": (build_type3_pdf("/space/one/c", em=18), "dd d"),
    "Type 3 em from the first width": (build_type3_pdf("/a/one/c", em=6), "dd d"),
    "Type 3 em, stretched": (build_type3_pdf("/space/b/m", em=30, height=0.002), "dd d"),
}


@pytest.mark.parametrize("name", CASES)
def test_pdftotext_mode_breaks_words_and_lines_as_pdftotext_does(name):
    data, expected = CASES[name]
    assert extract_text(BytesIO(data), mode="pdftotext").strip() == expected


@pytest.mark.poppler
@pytest.mark.parametrize("name", CASES)
def test_the_expected_text_is_what_pdftotext_prints(name):
    if (
        b"version 22."
        not in subprocess.run(["pdftotext", "-v"], capture_output=True, check=False).stderr
    ):
        pytest.skip("later versions break words and lines elsewhere")
    data, expected = CASES[name]
    assert run_pdftotext(data).strip() == expected


def test_rtl_line_is_in_logical_order_and_others_in_content_order():
    mapping = "2 beginbfchar <41> <05d0> <42> <05d1> endbfchar"
    font = build_simple_font("/Encoding/WinAnsiEncoding/ToUnicode 6 0 R")
    content = (
        draw_text("word", state="1.6 Tc")
        + draw_text("A", 6, -20)
        + draw_text("B", 0, -20)
        + draw_text("end", 0, 40)
    )
    text = extract_text(
        BytesIO(build_pdf(content, font, Stream(wrap_cmap(mapping)))), mode="pdftotext"
    )
    assert text.strip() == "w o r d\n\u05d0\u05d1\nend"
