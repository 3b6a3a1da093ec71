"""The content stream interpreter, tested against ISO 32000-1 and pdfminer's interpreter."""

import zlib
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfminer import high_level, layout
from pdfminer.converter import TextConverter
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import extract_text, patch
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    wrap_cmap,
)
from tests.support.extraction import extract_ltchars

FONT = build_simple_font()  # each glyph is 0.6 em wide
FORM = "/Subtype/Form/BBox[0 0 999 999]"


def extract_origins(content, *objects, font=FONT, resources=""):
    with patch():
        ltchars = extract_ltchars(build_pdf(content, font, *objects, resources=resources))
    return sorted((c.get_text(), round(c.matrix[4], 3), round(c.matrix[5], 3)) for c in ltchars)


def extract_words(content):
    return extract_text(BytesIO(build_pdf(content, FONT))).split()


def build_text_object(operators):
    return f"BT /F 10 Tf 10 100 Td {operators} ET "


@pytest.mark.parametrize(
    ("string", "expected"),
    [
        (r"(\D\o \q)", "Do q"),
        (r"(a\(b\\\))", "a(b\\)"),
        ("(a(b(c))d)", "a(b(c))d"),
        (r"(\101\61\0602)", "A102"),
        (r"(\501)", "A"),  # the overflow is ignored
        ("(a\\\r\nb\\\nc)", "abc"),
        ("<4 1 4\n2 5>", "ABP"),
        ("(100%)% a comment (no) Tj\n", "100%"),
    ],
)
def test_string_syntax(string, expected):
    assert extract_words(build_text_object(f"{string} Tj")) == expected.split()


@pytest.mark.parametrize(
    ("number", "value"),  # as PDFium reads them
    {
        "2-0": 2,
        "20.0.1": 20,
        "20.5-3": 20.5,
        "-": 0,
        ".": 0,
        "-.": 0,
        "--20": 0,
        "--2.5": -2.5,
    }.items(),
)
def test_a_malformed_number_is_one_operand(number, value):
    assert extract_origins(build_text_object(f"50 {number} Td (a)Tj")) == [("a", 60, 100 + value)]


@pytest.mark.parametrize(
    ("operators", "second"),
    [
        ('12 TL (a)Tj 0 0 (b)"', (10, 88)),
        ("12 TL (a)Tj (b)'", (10, 88)),
        ("(a)Tj 0 -12 TD T* (b)Tj", (10, 76)),
        ("0.5 Tc (a)Tj (b)Tj", (16.5, 100)),
        ("0.5 Tc [100(a)]TJ (b)Tj", (15.5, 100)),
        ("50 Tz 1 Tc (a)Tj (b)Tj", (13.5, 100)),
        ("(a)Tj 7 7 5 0 Td (b)Tj", (15, 100)),  # extra operands
        ("(a)Tj 5 Td (x)(y) Td (b)Tj", (16, 100)),  # too few, and of the wrong type
        ("(a)Tj q 3 Tc Q [(b)]TJ", (16, 100)),
        ("[(a) Tc 0 TJ (b)Tj", (16, 100)),  # an array that never closes
    ],
)
def test_text_operators(operators, second):
    assert extract_origins(build_text_object(operators))[1] == ("b", *second)


@pytest.mark.parametrize(
    ("space", "string", "x"), [("<00><ff>", "2062", 23), ("<0000><ffff>", "00200062", 20)]
)
def test_word_spacing_widens_only_a_code_of_one_byte(space, string, x):
    encoding = Stream(
        wrap_cmap(
            f"begincodespacerange {space} endcodespacerange begincidrange {space} 0 endcidrange"
        )
    )
    digits = len(string) // 2
    unicode = Stream(
        wrap_cmap(f"beginbfchar <{string[:digits]}><0061><{string[digits:]}><0062> endbfchar")
    )
    font = build_composite_font("/ToUnicode 7 0 R", encoding="6 0 R")
    origins = extract_origins(build_text_object(f"3 Tw <{string}>Tj"), encoding, unicode, font=font)
    assert origins[1] == ("b", x, 100)


SAMPLES = "a EI Q q (bc"  # twelve samples that parse as operators


@pytest.mark.parametrize(
    "image",
    [
        "/W 6/H 1/BPC 8/CS/G ID a EI ( EI",
        "/W 1/H 1/F/DCT/L 7 ID EI Q (x EI",
        "/W 1/H 1/F/DCT ID \xff EI (\x80\x81\nEI",
        "/W 1/H 1/F/A85 ID 5EI Q(s~ EI",
        "/W 1/H 1/F[/A85/Fl] ID 5s~>EI",
        "/W 8/H 1/IM true ID (EI",
        f"/W 12/H 1/BPC 8/CS/G/F/Fl ID {zlib.compress(SAMPLES.encode(), 0).decode('latin-1')} EI",
        f"/W 12/H 1/BPC 8/CS/G/F/RL ID \x0b{SAMPLES}\xff0\x80 EI",
        f"/W 12/H 1/BPC 8/CS/G ID\r\n{SAMPLES}\r\nEI",
        f"/W 4/H 1/BPC 8/CS/Named ID {SAMPLES} EI",
        f"/W 12/H 1/BPC 8/CS/G ID {SAMPLES}spare EI",
        "/W 9/H 1/BPC 8/CS/G ID cut EI",
        "/W 4/H 1/BPC 8/CS/G/F/A85 ID z EI",
        "/W 1/H 1/BPC 8/CS/G/F/Fl ID damaged EI",
        "/W 1/H 1/F/DCT ID \xff EI xyz (\x80 EI",
    ],
)
def test_text_continues_after_an_inline_image(image):
    assert extract_words(f"q BI {image} Q {build_text_object('(after)Tj')}") == ["after"]


@pytest.mark.parametrize(
    "content", ["/F 9 Tf", " [3 2]0 d", "\0q\0Q", "%\n", " q%x\n", " (x)Tj", " " * 300, " unknown"]
)
def test_any_content_may_follow_an_inline_image(content):
    image = "BI /W 1/H 1/F/DCT ID \xff\xd9 EI"
    assert extract_words(f"{image}{content} {build_text_object('(after)Tj')}") == ["after"]


def test_text_between_two_inline_images():
    image = "BI /W 1/H 1/F/DCT ID \xff no such word \xd9 EI"
    assert extract_words(
        f"{image} {image} [3 2]0 d {build_text_object('(between)Tj')} {image}"
    ) == ["between"]


def test_id_without_bi_starts_no_image():
    assert extract_words(f"ID {build_text_object('(after)Tj')}") == ["after"]


VERTICAL = build_composite_font("/ToUnicode 6 0 R", encoding="/Identity-V")
AS_ASCII = Stream(wrap_cmap("beginbfrange <0020><007e><0020> endbfrange"))


def test_text_position_is_kept_when_the_writing_mode_changes():
    content = (
        "BT 10 100 Td /Plain 10 Tf (a)Tj /F 10 Tf <00620063>Tj /Plain 10 Tf (d)Tj 0 9 Td (e)Tj"
    )
    assert extract_origins(content, AS_ASCII, font=VERTICAL) == [
        ("a", 10, 100),
        ("b", 15.56, 100),
        ("c", 15.56, 90),
        ("d", 15.56, 80),
        ("e", 10, 109),
    ]


@pytest.mark.parametrize(("step", "next_line"), [("6 0", "-24 -15"), ("0 -10", "-15 40")])
def test_vertical_font_direction_follows_glyph_positions(step, next_line):
    lines = ("".join(f"<{ord(c):04x}>Tj {step} Td " for c in line) for line in ("rows", "here"))
    content = f"BT /F 10 Tf 50 100 Td {f'{next_line} Td '.join(lines)} ET"
    assert extract_text(BytesIO(build_pdf(content, VERTICAL, AS_ASCII))).split() == ["rows", "here"]


def test_form_inherits_the_text_state_without_changing_it():
    form = Stream(b"BT 1 2 Td (ab)Tj 9 Tc ET", f"{FORM}/Matrix[1 0 0 1 50 50]")
    content = "/F 10 Tf 0.5 Tc /X Do BT 10 100 Td (cd)Tj ET"
    origins = extract_origins(content, form, resources="/XObject<</X 6 0 R>>")
    assert origins == [("a", 51, 52), ("b", 57.5, 52), ("c", 10, 100), ("d", 16.5, 100)]


def test_a_path_after_a_form_keeps_the_pages_matrix():
    form = Stream(b"", f"{FORM}/Matrix[2 0 0 2 50 50]")
    patch()
    data = build_pdf("/X Do 1 1 5 5 re f", FONT, form, resources="/XObject<</X 6 0 R>>")
    assert [*next(high_level.extract_pages(BytesIO(data)))][-1].bbox == (1, 1, 6, 6)


def test_an_extgstate_sets_the_font():
    resources = "/ExtGState<</G<</Font[5 0 R 20]>>>>"
    assert extract_origins("/G gs BT 9 9 Td (ab)Tj ET", resources=resources) == [
        ("a", 9, 9),
        ("b", 21, 9),
    ]


def test_plain_text_builds_no_ltchar_unless_render_char_is_overridden(monkeypatch):
    class UppercaseConverter(TextConverter):
        def render_char(self, matrix, font, size, scaling, rise, cid, *rest):
            return super().render_char(matrix, font, size, scaling, rise, cid - 32, *rest)

    data, output = build_pdf(build_text_object("(ab)Tj 0 -50 Td (cd)Tj"), FONT), BytesIO()
    patch()
    manager = PDFResourceManager()
    interpreter = PDFPageInterpreter(
        manager, UppercaseConverter(manager, output, laparams=layout.LAParams())
    )
    interpreter.process_page(next(PDFPage.get_pages(BytesIO(data))))
    assert output.getvalue() == b"AB\n\nCD\n\n\f"
    monkeypatch.setattr(layout.LTChar, "__init__", None)
    assert high_level.extract_text(BytesIO(data)) == "ab\n\ncd\n\n\f"


NUMBER = st.integers(-4000, 4000).map(lambda n: f"{n / 100:g}")
STRING = st.text("abcXYZ019", min_size=1, max_size=5).flatmap(
    lambda s: st.sampled_from([f"({s})", f"<{s.encode().hex()}>", f"(\\({s}\\051)"])
)
MATRIX = st.sampled_from(
    ["1 0 0 1", "2 0 0 .5", "0 1 -1 0", "1 0 .3 1", "-1 0 0 -1", ".8 .6 -.6 .8"]
)
# pdfminer deviates from the standard for Tc between strings and for ", so those are excluded.
TEXT_OPERATOR = st.one_of(
    st.builds("{} {} {}".format, NUMBER, NUMBER, st.sampled_from(["Td", "TD"])),
    st.builds("{} {} {} Tm".format, MATRIX, NUMBER, NUMBER),
    st.builds("{} {}".format, NUMBER, st.sampled_from(["TL", "Ts", "Tw"])),
    st.builds("{} Tz /F {} Tf".format, st.integers(50, 200), st.integers(1, 30)),
    st.builds("{}{}".format, STRING, st.sampled_from(["Tj", "'"])),
    st.lists(st.one_of(STRING, NUMBER), max_size=4).map(lambda items: f"[{' '.join(items)}]TJ"),
    st.sampled_from(["T*", "/P<</MCID 1>>BDC EMC", "0 0 1 rg", "%(comment\n"]),
)
TEXT = st.lists(TEXT_OPERATOR, max_size=10).map(lambda items: f"BT {' '.join(items)} ET")
GROUP = st.builds("q {} {} {} cm {} Q".format, MATRIX, NUMBER, NUMBER, TEXT)


@settings(max_examples=120)
@given(st.lists(st.one_of(TEXT, GROUP), max_size=4))
def test_valid_content_matches_pdfminer(segments):
    def extract_characters():
        device_output = extract_ltchars(build_pdf(f"/F 10 Tf {' '.join(segments)}", FONT))
        return sorted(
            (c.get_text(), *(round(n, 6) + 0 for n in (*c.bbox, c.adv))) for c in device_output
        )

    unpatched = extract_characters()
    with patch(drop_hidden=False, drop_duplicates=False):
        assert extract_characters() == unpatched
