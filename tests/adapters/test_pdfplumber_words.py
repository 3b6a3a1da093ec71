"""pdfplumber and the other hosts get the same words as plain text."""

import pickle
from io import BytesIO

import pdfplumber
import pytest
from pdfminer import high_level
from pdfminer.converter import PDFPageAggregator
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import patch
from tests.support.builder import (
    build_pdf,
    build_simple_font,
    build_standard_font,
    format_differences,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, run_cli
from tests.support.positioned_glyphs import build_glyph_pdf

TIMES = build_standard_font("Times-Roman")
NARROW_GAPS = "BT /F 10 Tf 20 100 Td [(A)-250(field)-250(guide,)-250(3.2)]TJ ET "
FIELD = "<</Subtype/Widget/FT/Tx/Rect[20 20 200 34]/V(Ada Byron)>>"


def open_first_page(content, *objects, **options):
    data = build_pdf(content, TIMES, *objects)
    if objects:
        data = data.replace(
            b"/Parent 2 0 R/MediaBox[0 0 6000 200]", b"/Annots[6 0 R]/MediaBox[0 0 600 200]"
        )
    patch(**options)
    return pdfplumber.open(BytesIO(data)).pages[0]


def position_glyphs(text, x, y):
    return [(character, x + 6 * n, y, 6) for n, character in enumerate(text)]


def extract_glyph_text(glyphs, **keywords):
    patch()
    with pdfplumber.open(BytesIO(build_glyph_pdf(glyphs))) as document:
        return document.pages[0].extract_text(**keywords)


def list_texts(words):
    return [word["text"] for word in words]


def test_every_extraction_method_returns_whole_words():
    page = open_first_page(f"10 90 200 30 re 210 90 50 30 re S {NARROW_GAPS}")
    assert page.extract_text() == page.extract_text_simple() == "A field guide, 3.2"
    assert list_texts(page.extract_words(x_tolerance=3)) == ["A", "field", "guide,", "3.2"]
    assert list_texts(page.search("field guide")) == ["field guide"]
    assert page.extract_table() == [["A field guide, 3.2", ""]]
    assert page.crop((28, 0, 72, 200)).extract_text() == "field guide"


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"x_tolerance": 2.6}, ["Afieldguide,3.2"]),
        ({"keep_blank_chars": True}, ["A field guide, 3.2"]),
        ({"split_at_punctuation": ","}, ["A", "field", "guide", ",", "3.2"]),
    ],
)
def test_explicit_word_settings(keywords, words):
    assert list_texts(open_first_page(NARROW_GAPS).extract_words(**keywords)) == words


def test_a_date_that_is_drawn_digit_by_digit_is_whole():
    steps = zip("03/25", (5, 5, 2.78, 5, 5), strict=True)
    digits = "".join(f"({c})Tj {width} 0 Td " for c, width in steps)
    padding = "BT /F 10 Tf 20 100 Td (         )Tj ET"
    assert open_first_page(f"{padding} BT /F 10 Tf 20 100 Td {digits} ET").extract_text() == "03/25"


@pytest.mark.parametrize("matrix", ["0 1 -1 0", "0 -1 1 0", "-1 0 0 -1"])
def test_rotated_text_is_in_reading_order(matrix):
    page = open_first_page(
        f"BT /F 10 Tf {matrix} 200 100 Tm (with PROPOSALS)Tj 0 -12 Td (next)Tj ET"
    )
    assert page.extract_text() == "with PROPOSALS\nnext"


def test_rotated_rows_stay_separate_with_layout():
    page = open_first_page("BT /F 10 Tf 0 -1 1 0 200 100 Tm (one row)Tj 0 -12 Td (next)Tj ET")
    lines = [line.strip() for line in page.extract_text(layout=True).splitlines()]
    assert [line for line in lines if line] == ["one row", "next"]


@pytest.mark.parametrize("name", ["extract_text", "extract_text_simple"])
def test_utils_text_functions_split_rotated_words(name):
    page = open_first_page("BT /F 10 Tf 0 1 -1 0 200 100 Tm (with PROPOSALS)Tj ET")
    assert getattr(pdfplumber.utils.text, name)(page.chars) == "with PROPOSALS"


def test_an_explicit_tolerance_applies_to_rotated_text():
    page = open_first_page(NARROW_GAPS.replace("20 100 Td", "0 1 -1 0 200 20 Tm"))
    assert page.extract_text(x_tolerance=2.6) == "Afieldguide,3.2"
    assert page.extract_text(x_tolerance=2.4) == "A field guide, 3.2"


def test_a_superscript_stays_in_its_row_and_links_no_other():
    content = "BT /F 10 Tf 20 100 Td (above)Tj 0 -9 Td (area)Tj /F 8 Tf 7.6 Ts (2)Tj ET"
    assert open_first_page(content).extract_text() == "above\narea²"


@pytest.mark.parametrize("reading_order", [False, True])
def test_the_characters_of_several_pages_stay_page_by_page(reading_order):
    first, second = (f"BT /F 10 Tf 20 100 Td ({n}a)Tj 0 -12 Td ({n}b)Tj ET" for n in "12")
    patch(reading_order=reading_order)
    with pdfplumber.open(BytesIO(build_pdf(first, TIMES, more_pages=[second]))) as document:
        assert pdfplumber.utils.extract_text(document.chars) == "1a\n1b\n2a\n2b"


def test_a_document_keeps_its_options_after_its_scope():
    bold = "BT /F 10 Tf 20 80 Td (Bold)Tj .3 0 Td (Bold)Tj ET"
    with patch():
        document = pdfplumber.open(BytesIO(build_pdf(NARROW_GAPS + bold, TIMES)))
    with patch(mode="strict"), document:
        assert document.pages[0].extract_text() == "A field guide, 3.2\nBold"


def test_a_subclass_of_pdfplumbers_device(monkeypatch):
    name = "PDFPageAggregatorWithMarkedContent"
    monkeypatch.setattr(pdfplumber.page, name, type("Own", (getattr(pdfplumber.page, name),), {}))
    assert open_first_page(NARROW_GAPS).extract_text() == "A field guide, 3.2"


def test_a_field_value_appears_once():
    assert open_first_page(NARROW_GAPS, FIELD).extract_text() == "A field guide, 3.2\nAda Byron"


def test_numbers_under_right_to_left_headings_keep_their_order():
    glyphs = (
        position_glyphs("ריחמ", 100, 100)
        + position_glyphs("תומכ", 200, 100)
        + position_glyphs("3.2", 100, 88)
        + position_glyphs("17", 200, 88)
    )
    patch()
    with pdfplumber.open(BytesIO(build_glyph_pdf(glyphs))) as document:
        page = document.pages[0]
        assert page.extract_text() == page.extract_text_simple() == "כמות מחיר\n17 3.2"


def test_row_direction_overrides_page_direction():
    hebrew = position_glyphs("ריחמ", 100, 100) + position_glyphs("תומכ", 200, 100)
    english = position_glyphs("a", 100, 80) + position_glyphs("b", 200, 80)
    assert extract_glyph_text(hebrew + english) == "כמות מחיר\na b"
    english = position_glyphs("longer", 100, 80) + position_glyphs("heading", 200, 80)
    assert extract_glyph_text(hebrew + english) == "כמות מחיר\nlonger heading"


def test_explicit_tolerances_do_not_split_a_reordered_word():
    glyphs = position_glyphs("12", 100, 102) + position_glyphs("רי", 112, 100)
    assert extract_glyph_text(glyphs, x_tolerance=1, y_tolerance=1) == "יר12"
    assert (
        extract_glyph_text(
            position_glyphs("ab", 100, 102) + position_glyphs("ריחמ", 112, 100), y_tolerance=1
        )
        == "מחירab"
    )


def test_rotated_text_does_not_join_a_horizontal_row():
    content = "BT /F 10 Tf 20 50 Td (level)Tj 0 -1 1 0 50 150 Tm (turned)Tj ET"
    assert open_first_page(content).extract_text() == "level\nturned"


def test_a_removed_hyphen_yields_no_empty_word_with_an_explicit_direction():
    content = "BT /F 10 Tf 20 100 Td (it is associ-)Tj 0 -12 Td (ated with)Tj ET"
    words = open_first_page(content, join_hyphens=True).extract_words(
        split_at_punctuation="i", char_dir="ltr"
    )
    assert all(list_texts(words))


@pytest.mark.parametrize("keywords", [{}, {"x_tolerance": 1}])
def test_hyphens_are_joined(keywords):
    content = "BT /F 10 Tf 20 100 Td (it is associ-)Tj 0 -12 Td (ated with)Tj ET"
    assert (
        open_first_page(content, join_hyphens=True).extract_text(**keywords)
        == "it is associated\nwith"
    )


def test_reading_order_is_not_ignored():
    left = [
        "The ferry leaves the quay at",
        "noon and comes back late in",
        "the evening with the post.",
    ]
    right = [
        "Tickets are sold beside the",
        "old crane from early morning",
        "until the boat has gone.",
    ]
    content = "".join(
        f"BT /F 10 Tf 20 {150 - 12 * n} Td ({a})Tj 150 0 Td ({b})Tj ET "
        for n, (a, b) in enumerate(zip(left, right, strict=True))
    )
    assert open_first_page(content, reading_order=True).extract_text().splitlines() == left + right


def test_characters_pickle_as_builtin_types():
    [character, *_] = pickle.loads(pickle.dumps(open_first_page(NARROW_GAPS).chars))
    assert type(character["matrix"]) is tuple


@pytest.mark.parametrize("output_type", ["xml", "html", "hocr", "tag"])
def test_markup_has_fields(output_type):
    data = build_pdf(NARROW_GAPS, TIMES, FIELD.replace("Ada Byron", "Z")).replace(
        b"/Parent 2 0 R/MediaBox[0 0 6000 200]", b"/Annots[6 0 R]/MediaBox[0 0 600 200]"
    )
    assert run_cli("text", "-t", output_type, "-", input=data).stdout.count(b"Z") == 1


def test_tagged_output_has_no_hidden_text():
    patch()
    output = BytesIO()
    data = build_pdf("BT /F 10 Tf 20 100 Td (seen)Tj 3 Tr (unseen)Tj ET", TIMES)
    high_level.extract_text_to_fp(BytesIO(data), output, "tag")
    assert b">seen<" in output.getvalue()


@pytest.mark.parametrize(
    ("package", "text"),
    [("unstructured.pdf", "a(cid:98)"), ("other", f"a{REPLACEMENT_CHARACTER}Z")],
)
def test_unstructured_gets_the_cid_marker_and_no_field_values(package, text):
    font = build_simple_font(format_differences("98/Alice"))
    data = build_pdf(
        "BT /F 10 Tf 20 100 Td (ab)Tj ET", font, FIELD.replace("Ada Byron", "Z")
    ).replace(b"/Parent 2 0 R/MediaBox[0 0 6000 200]", b"/Annots[6 0 R]/MediaBox[0 0 600 200]")
    patch()
    device = PDFPageAggregator(manager := PDFResourceManager())
    interpreter = type("Interpreter", (PDFPageInterpreter,), {"__module__": package})
    interpreter(manager, device).process_page(next(PDFPage.get_pages(BytesIO(data))))
    assert "".join(character.get_text() for character in device.get_result()) == text
