"""The generated HTML of the glyph sheet. The tests in browser/ cover its behaviour."""

import html
import re
import unicodedata

import pytest

from pdfminer_differences import Options, inspect_fonts
from pdfminer_differences.cli import main
from pdfminer_differences.data import load_name_table
from pdfminer_differences.report.glyph_sheet.cards import compute_review_flags
from pdfminer_differences.report.glyph_sheet.render import extract_toml_comments
from pdfminer_differences.report.glyph_sheet.samples import WordSampleCollector
from pdfminer_differences.report.inspection import inspect_document
from pdfminer_differences.report.model import GlyphReport
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
)
from tests.support.extraction import get_corpus_path, run_cli


def generate_sheet(source, tmp_path, *flags):
    page = tmp_path / "glyphs.html"
    assert main(["explain", str(source), "--html", str(page), *flags]) == 0
    return page.read_text("utf-8")


def extract_sample_words(page):
    """Return each card's sample word, with the target glyph in brackets."""
    words = (
        re.sub("<mark.*?>(.*?)</mark>", r"[\1]", w) for w in re.findall("<bdi>(.*?)</bdi>", page)
    )
    return [html.unescape(re.sub("<.*?>", "", word)) for word in words]


@pytest.mark.parametrize(
    "name",
    [
        "pdftex-cm-maths",
        "dvips-cm-text",
        "dvips-bitmap-roman",
        "libreoffice-bullets",
        "cairo-latin",
    ],
)
def test_sheet_has_an_svg_and_a_sample_for_each_glyph(name, tmp_path):
    page = generate_sheet(get_corpus_path(name), tmp_path)
    glyphs = [g for font in inspect_fonts(get_corpus_path(name)).fonts for g in font.glyphs]
    assert page.count('class="baseline"') == sum(glyph.text != " " for glyph in glyphs)
    assert len(extract_sample_words(page)) == len(glyphs)


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (show_codes(b"one fixed word"), "fi[x]ed"),
        (show_codes(b"let a x b be"), "a [x] b"),
        (show_codes(b"abcdefghixjklmnopqr"), "defghi[x]jklmno"),
        ("BT /F 10 Tf 10 100 Td [(one)-300(fixed)-300(word)] TJ ET", "fi[x]ed"),
        ("BT /F 10 Tf 10 100 Td (x) Tj 0 -20 Td (next) Tj ET", "ne[x]t"),
        ("BT /F 10 Tf 10 100 Td (ax) Tj 200 0 Td (column) Tj ET", "a[x]"),
        ("BT /F 10 Tf 0 1 -1 0 50 20 Tm (one fixed word) Tj ET", "fi[x]ed"),
    ],
)
def test_sample_word_selection(content, word, tmp_path):
    (tmp_path / "a.pdf").write_bytes(build_pdf(content, build_simple_font(format_differences(""))))
    assert word in extract_sample_words(generate_sheet(tmp_path / "a.pdf", tmp_path))


def test_a_right_to_left_sample_is_in_logical_order(tmp_path):
    font = build_simple_font(format_differences("1/uni05E9/uni05DC/uni05D5/uni05DD"))
    (tmp_path / "a.pdf").write_bytes(build_pdf(show_codes([4, 3, 2, 1]), font))
    assert "[ש]לום" in extract_sample_words(generate_sheet(tmp_path / "a.pdf", tmp_path))


def test_an_accent_is_shown_in_the_word_of_its_letter(tmp_path):
    content = r"BT /F 10 Tf 10 100 Td [(G\001)600(odel)] TJ ET"
    (tmp_path / "a.pdf").write_bytes(
        build_pdf(content, build_simple_font(format_differences("1/dieresis")))
    )
    assert extract_sample_words(generate_sheet(tmp_path / "a.pdf", tmp_path)).count("G[ö]del") == 2


def test_baseline_of_zero_advance_glyphs_is_estimated_from_the_page(tmp_path):
    """Each glyph's origin is its lower left corner, and code 2 descends 20 units."""
    font = (
        "<</Type/Font/Subtype/Type3/FontMatrix[.01 0 0 .01 0 0]/FontBBox[0 0 50 70]/FirstChar 1"
        "/LastChar 2/Widths[0 0]/Encoding<</Differences[1/xx/yy]>>"
        "/CharProcs<</xx 6 0 R/yy 6 0 R>>>>"
    )
    positions = [(10, 100, 1), (16, 100, 1), (22, 98, 2), (28, 100, 1), (40, 100, 1)]
    content = "".join(f"BT /F 10 Tf {x} {y} Td <0{code}> Tj ET " for x, y, code in positions)
    (tmp_path / "a.pdf").write_bytes(build_pdf(content, font, Stream(b"0 0 d0 0 0 50 70 re f")))
    samples = WordSampleCollector()
    with (tmp_path / "a.pdf").open("rb") as file:
        inspect_document(file, "", None, 0, Options(), samples.add_page)
    actual = {
        code: (s.baseline, len(s.positioned_glyphs)) for (_, code), s in samples.samples.items()
    }
    assert actual == {1: (pytest.approx(0), 4), 2: (pytest.approx(20), 4)}


@pytest.mark.parametrize(
    ("text", "source", "confidence", "is_ambiguous", "expected"),
    [
        ("a", "glyph-name", None, False, []),
        ("a", "shape", 0.99, False, ["recovered"]),
        ("a", "shape", 0.85, False, ["doubtful"]),
        ("l", "shape", 0.99, True, ["doubtful"]),
        (None, "miss", None, True, ["no text"]),
        ("a", "code", None, False, ["guessed"]),
        ("\ue000", "override", None, False, ["private use", "corrected"]),
    ],
)
def test_review_flags(text, source, confidence, is_ambiguous, expected):
    glyph = GlyphReport(1, 1, None, text, source, confidence)
    assert [
        m.value for m in compute_review_flags(glyph, is_ambiguous=is_ambiguous, is_blank=False)
    ] == expected


def test_toml_comments_are_distinguished_from_strings():
    toml = '# it\'s mine\n1 = "#\\"#"\n2 = \'#\' # hash\n3 = """a"#"""\n  # last'
    assert extract_toml_comments(toml) == ["# it's mine", "# 2 = '#' # hash", "# last"]


def test_the_greek_commands_are_named_as_in_unicode():
    table = load_name_table("tex_commands")
    greek = {name: text for name, text in table.items() if "\u0391" <= text <= "\u03f5"}
    assert len(greek) > 40
    for name, text in greek.items():
        assert name.removeprefix("var").upper().replace("LAMBDA", "LAMDA") in unicodedata.name(text)
        assert name[0].isupper() == text.isupper()


def test_the_table_warns_of_a_shared_fingerprint_even_if_one_font_is_chosen(tmp_path):
    font = build_simple_font(format_differences(""))
    content = "BT /F 10 Tf (a) Tj ET /X Do"
    form = Stream(
        b"BT /G 10 Tf 50 50 Td (b) Tj ET",
        "/Subtype/Form/BBox[0 0 99 99]/Resources<</Font<</G 7 0 R>>>>",
    )
    (tmp_path / "a.pdf").write_bytes(
        build_pdf(content, font, form, font, resources="/XObject<</X 6 0 R>>")
    )
    assert (
        b"same fingerprint as Boxes (object 7)"
        in run_cli("explain", tmp_path / "a.pdf", "--font", 5).stdout
    )


def test_password_is_not_written_to_the_sheet(tmp_path):
    assert "sesame" not in generate_sheet(
        get_corpus_path("cairo-latin"), tmp_path, "--password", "sesame"
    )
