"""/ActualText (ISO 32000-1, 14.9.4), and accents that are drawn as separate glyphs."""

from io import BytesIO

import pdfplumber
import pytest
from pdfminer import high_level

from pdfminer_differences import ResourceManager, extract_text, patch
from tests.support.builder import Stream, build_pdf, build_simple_font, format_differences
from tests.support.extraction import extract_ltchars, get_corpus_path

# Every glyph is 6 points wide, except the slash and the bar at 5 and 6.
NAMES = "1/dieresis/acute/dotlessi/cedilla/negationslash/mapsto/arrowright/circumflex/tilde"
FONT = build_simple_font(
    format_differences(NAMES), widths={c: 600 for c in range(256) if c not in (5, 6)}
)


def build_page(content, *objects, resources=""):
    return build_pdf(f"BT 10 100 Td /F 10 Tf {content} ET", FONT, *objects, resources=resources)


def extract_stripped_text(data, **options):
    return extract_text(BytesIO(data), **options).strip()


def wrap_in_span(actual_text, content):
    return f"/Span<</ActualText{actual_text}>>BDC {content} EMC "


@pytest.mark.may_warn("expected a dictionary, found int")
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("(Dru)Tj" + wrap_in_span("(c)", "(k-)Tj") + "(ker)Tj", "Drucker"),
        (wrap_in_span("(ffi)", "(x)Tj") + "(n)Tj", "ffin"),
        (wrap_in_span("<FEFF00E9D835DC00>", "(x)Tj"), "é𝐀"),
        (wrap_in_span("<FFFEE900>", "(x)Tj"), "é"),
        (wrap_in_span("<EFBBBFC3A9>", "(x)Tj"), "é"),
        (wrap_in_span("<84E9>", "(x)Tj"), "—é"),
        (wrap_in_span("<FEFF001B656E001B00410000>", "(x)Tj"), "A"),
        (wrap_in_span("<FEFFF0B7>", "(x)Tj"), "x"),
        ("(a)Tj" + wrap_in_span("()", "(-)Tj"), "a"),
        ("(a)Tj" + wrap_in_span("(nd)", ""), "a"),
        (wrap_in_span("(A)", "(x)Tj" + wrap_in_span("(B)", "(y)Tj") + "(z)Tj") + "(w)Tj", "Aw"),
        (wrap_in_span("(A)", "(x)Tj /P BMC (y)Tj EMC (z)Tj") + "(w)Tj", "Aw"),
        (wrap_in_span("(one two)", "(one)Tj 0 -12 Td (tvvo)Tj"), "one\ntwo"),
        (wrap_in_span("(a b c)", "[(ab)-600(c)]TJ"), "a b c"),
        (wrap_in_span("(ab Wd)", "[(ab)150(Wd)]TJ"), "ab Wd"),
        (wrap_in_span("(Monday)", "(1st)Tj 50 0 Td (DoW)Tj"), "Monday"),
        ("/Span<</ActualText(A)>>BDC (never closed)Tj", "never closed"),
        ("EMC EMC" + wrap_in_span("(A)", "(x)Tj") + "EMC (y)Tj", "Ay"),
        ("/Span/Absent BDC (x)Tj EMC /Span 3 BDC (y)Tj EMC" + wrap_in_span(" 7", "(z)Tj"), "xyz"),
    ],
)
def test_actual_text(content, expected):
    assert extract_stripped_text(build_page(content)) == expected


def test_actual_text_from_properties():
    data = build_page(
        "/Span/M BDC (x)Tj EMC", "<</ActualText(Q)>>", resources="/Properties<</M 6 0 R>>"
    )
    assert extract_stripped_text(data) == "Q"


@pytest.mark.parametrize(
    ("outside", "inside"),
    [(wrap_in_span("(Q)", "/X Do"), "(xy)Tj"), ("/X Do", wrap_in_span("(Q)", "(xy)Tj"))],
)
def test_actual_text_and_forms(outside, inside):
    form = Stream(f"BT /F 10 Tf {inside} ET".encode(), "/Subtype/Form/BBox[0 0 99 99]")
    assert (
        extract_stripped_text(build_pdf(outside, FONT, form, resources="/XObject<</X 6 0 R>>"))
        == "Q"
    )


def test_actual_text_has_the_bbox_of_its_glyphs():
    patch()
    [character] = extract_ltchars(build_page(wrap_in_span("(&)", "(and)Tj")))
    assert (character.get_text(), character.x0, character.x1) == ("&", 10, 28)


GOEDEL = "[(G\1)600(odel)]TJ"


@pytest.mark.parametrize(
    ("content", "auto", "like_pdftotext"),
    [
        (GOEDEL, "Gödel", "Go\u0308del"),
        ("[(c)600(\4a)]TJ", "ça", "c\u0327a"),
        ("[(\2)600(\3)]TJ", "í", "ı\u0301"),
        ("0 1 -1 0 50 50 Tm [(\1)600(o)]TJ", "ö", "o\u0308"),
        ("(a\2b)Tj", "a´b", "a´b"),
        ("(\1)Tj 0 -12 Td (o)Tj", "¨\no", "¨\no"),
    ],
)
def test_accents(content, auto, like_pdftotext):
    assert extract_stripped_text(build_page(content)).split() == auto.split()
    assert extract_stripped_text(build_page(content), mode="pdftotext") == like_pdftotext


@pytest.mark.parametrize(
    ("content", "expected"),
    [("(a\5=b)Tj", "a≠b"), ("(a\6\7b)Tj", "a↦b"), ("[(\10)600(\2)600(e)]TJ", "ế")],
)
def test_composite_symbols(content, expected):
    assert extract_stripped_text(build_page(content)) == expected


BOTH = build_page(GOEDEL + wrap_in_span("(!)", "(x)Tj"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "Gödel!"),
        ({"actual_text": False}, "Gödelx"),
        ({"compose_accents": False}, "G¨odel!"),
        ({"mode": "strict"}, "G¨odelx"),
        ({"mode": "strict", "actual_text": True}, "G¨odel!"),
    ],
)
def test_options_apply_at_every_entry_point(options, expected):
    assert extract_stripped_text(BOTH, **options) == expected
    patch(**options)
    assert high_level.extract_text(BytesIO(BOTH)).strip() == expected
    with pdfplumber.open(BytesIO(BOTH)) as document:
        assert "".join(character["text"] for character in document.chars) == expected
        assert document.chars[-1]["tag"] == "Span"


@pytest.mark.parametrize("output_type", ["text", "xml", "html"])
def test_pdfminers_converters(output_type):
    patch()
    output = BytesIO()
    high_level.extract_text_to_fp(BytesIO(BOTH), output, output_type)
    assert "ö".encode() in output.getvalue()
    assert "¨".encode() not in output.getvalue()


def test_a_caret_on_the_next_line_is_not_composed():
    assert "ô" not in extract_stripped_text(build_page("(o)Tj 0 -6 Td (^)Tj"))


def test_texs_accents():
    assert "Gödel" in extract_text(get_corpus_path("pdftex-cm-accents"))


def test_a_resource_manager_refuses_page_steps():
    with pytest.raises(ValueError, match="actual_text needs patch"):
        ResourceManager(actual_text=True)


@pytest.mark.parametrize(
    ("content", "auto", "like_pdftotext"),
    [
        ("[(\1)360(o)]TJ", "ö", "¨\no"),  # 0.4 of the letter's width from its middle
        ("(\1)Tj [600(\2)]TJ", "¨´", "¨\n´"),  # an accent is no letter
        ("(\10)Tj [600(\2)]TJ", "ˆ´", "ˆ\n´"),
    ],
)
def test_maximum_accent_offset(content, auto, like_pdftotext):
    assert (
        extract_stripped_text(build_page(content)),
        extract_stripped_text(build_page(content), mode="pdftotext"),
    ) == (auto, like_pdftotext)


def test_two_whole_arrows_side_by_side_stay_two():
    font = build_simple_font(format_differences("6/mapsto/arrowright"))
    assert extract_stripped_text(build_pdf("BT /F 10 Tf (\6\7)Tj ET", font)) == "↦→"


def test_a_form_cannot_close_a_span_of_the_page():
    form = Stream(b"EMC BT /F 10 Tf (x)Tj ET", "/Subtype/Form/BBox[0 0 99 99]")
    content = wrap_in_span("(Q)", "/X Do BT /F 10 Tf 6 0 Td (y)Tj ET")
    assert (
        extract_stripped_text(build_pdf(content, FONT, form, resources="/XObject<</X 6 0 R>>"))
        == "Q"
    )


def test_pdftotext_mode_reads_only_the_tag_span():
    data = build_page("/P<</ActualText(Q)>>BDC (x)Tj EMC")
    assert (extract_stripped_text(data), extract_stripped_text(data, mode="pdftotext")) == (
        "Q",
        "x",
    )
