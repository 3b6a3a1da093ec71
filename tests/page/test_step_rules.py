"""Boundary tests for the page steps: a case on each side of every rule and threshold."""

from io import BytesIO

import pdfplumber
import pytest

from pdfminer_differences import extract_text, patch
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    format_differences,
    wrap_cmap,
)

# Glyphs are 6 points wide, except the slash at code 3 and the narrow i. Code 0 is unmapped.
NAMES = "1/dieresis/cedilla/negationslash/mapsto/arrowright/dotlessi/acute/f_i"
FONT = build_simple_font(
    format_differences(NAMES), widths=dict.fromkeys(range(256), 600) | {3: 0, ord("i"): 200}
)


def build_page(content, font=FONT, *objects):
    return build_pdf(f"BT /F 10 Tf 100 100 Td {content} ET", font, *objects)


@pytest.fixture
def extract_chars(caplog):
    """A function that returns pdfplumber's chars, and asserts that no step failed."""

    def extract(data, **options):
        with patch(drop_hidden=False, **options), pdfplumber.open(BytesIO(data)) as document:
            chars = document.chars
        assert ": step " not in caplog.text
        return chars

    return extract


@pytest.fixture
def extract_joined_chars(extract_chars):
    return lambda data, **options: "".join(c["text"] for c in extract_chars(data, **options))


def extract_words(data):
    return extract_text(BytesIO(data), drop_hidden=False).split()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("[(\1)600(+)]TJ", "¨+"),  # a sign takes no accent
        ("[(\1)600(\10)]TJ", "¨fi"),  # nor do two letters
        ("[(\1)600(\7)600(q)]TJ", "q\u0308\u0301"),  # no composed form
        ("[(\2)600(\6)]TJ", "ı\u0327"),  # only an accent above stands for the dot
        ("[(o)400(\1)350(e)]TJ", "öe"),  # the nearer of two
        ("[(\1)-150(o)]TJ", "¨o"),
        ("[(o)1000(\1)]TJ", "o¨"),
        ("(i)Tj -2 4 Td (\1)Tj", "ï"),  # raised by more than its letter's width
        ("(o)Tj 0 4 Td (\1)Tj", "ö"),
        ("(o)Tj 0 4 Td (^)Tj", "o^"),
        ("(o)Tj 0 -12 Td (\1)Tj", "o¨"),
        ("[(\3)-100(\1)600(o)]TJ", "\u0338ö"),
        ("(\3=)Tj", "≠"),
        ("(\3a)Tj", "\u0338a"),  # only a relation is negated
        ("(=\3)Tj", "=\u0338"),
        ("[(\3)120(=)]TJ", "≠"),
        ("[(\3)1200(=)]TJ", "\u0338="),
        ("[(\3)-120(=)]TJ", "\u0338="),
        ("(\3)Tj 0 -12 Td (=)Tj", "\u0338="),
        ("[(\4)30(\5)]TJ", "↦→"),  # kerned
        ("[(\4)120(\5)]TJ", "↦"),
    ],
)
def test_accent_composition_thresholds(extract_joined_chars, content, expected):
    assert extract_joined_chars(build_page(content), logical_order=False) == expected


def test_accent_tolerance_uses_the_advance_in_a_tiny_font(extract_joined_chars):
    font = build_simple_font(format_differences(NAMES), widths=dict.fromkeys(range(256), 60_000))
    assert extract_joined_chars(build_page("/F .1 Tf (O)Tj 0 2 Td (\1)Tj", font)) == "Ö"


def test_pdftotext_mode_joins_one_accent_and_no_signs(extract_joined_chars):
    data = build_page(
        "[(\1)600(o/)300(\2)]TJ", build_simple_font(format_differences("1/dieresis/element"))
    )
    assert (extract_joined_chars(data), extract_joined_chars(data, mode="pdftotext")) == (
        "ö∉",
        "o\u0308/∈",
    )
    assert extract_joined_chars(build_page("[(\1)600(\7)600(o)]TJ"), mode="pdftotext") == "¨o\u0301"


def test_a_glyph_with_empty_text_keeps_its_bbox(extract_chars):
    chars = extract_chars(build_page("(a\0b)Tj"), missing="")
    assert [(c["text"], c["x0"], c["x1"]) for c in chars] == [
        ("a", 100, 106),
        ("", 106, 112),
        ("b", 112, 118),
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("[(ba)600(a)]TJ", "ba"),  # the copy starts inside a string
        ("(Total 100)Tj 0 0 Td (Total 250)Tj", "Total 100Total 250"),
        ("(a b)Tj 0 0 Td (c )Tj (b)Tj", "a bc b"),
        ("(a)Tj 6 -12 Td (x)Tj -6 12 Td (a)Tj 6 -24 Td (y)Tj", "axy"),
        ("(ab)Tj 0 0 Td (cb)Tj", "abcb"),
        ("(ab)Tj 0 0 Td (ac)Tj", "abac"),
        ("(ab)Tj 6 0 Td (bc)Tj -6 0 Td (a)Tj", "abc"),
        ("(abc)Tj 0 0 Td (axc)Tj", "abcaxc"),
        ("(ab)Tj 6 0 Td (bc)Tj", "abc"),  # each glyph is drawn twice before the next
        ("(x)Tj 0 0 Td (x)Tj 9 0 Td (a)Tj 2 0 Td (a)Tj", "xaa"),
        ("(x)Tj 0 0 Td (x)Tj 0 20 Td (a)Tj 0 2 Td (a)Tj", "xaa"),
        ("(x)Tj 0 0 Td (x)Tj /F 0 Tf 9 0 Td (a)Tj", "xa"),
    ],
)
def test_duplicates_are_whole_runs(extract_joined_chars, content, expected):
    assert extract_joined_chars(build_page(content)) == expected


def test_duplicates_may_have_other_codes(extract_joined_chars):
    assert (
        extract_joined_chars(
            build_page("(a)Tj 0 0 Td (\1)Tj", build_simple_font(format_differences("1/a")))
        )
        == "a"
    )


def test_lines_six_degrees_apart_get_separate_rotations():
    content = ".9945 .1045 -.1045 .9945 9 9 Tm [(a long line of)-200(words)]TJ"
    assert extract_words(build_page(content)) == ["a", "long", "line", "of", "words"]


def test_text_on_a_curve_uses_the_nearest_right_angle():
    operations = (
        f"{-n / 20} 1 -1 {-n / 20} 50 {50 + 6 * n} Tm ({c})Tj " for n, c in enumerate("arc")
    )
    assert extract_words(build_page("".join(operations))) == ["arc"]


UNICODE = Stream(wrap_cmap("beginbfrange <0000> <ffff> <0000> endbfrange"))


def build_japanese_page(content, encoding="/Identity-H"):
    return build_page(content, build_composite_font("/ToUnicode 6 0 R", encoding=encoding), UNICODE)


def test_scaled_vertical_writing_is_measured_along_the_column():
    squeezed = build_japanese_page("1 0 0 3 100 190 Tm <6625306f3042>Tj", "/Identity-V")
    assert extract_words(squeezed) == ["春はあ"]


def test_stacked_text_on_a_rotated_page():
    content = "0 1 -1 0 50 50 Tm <6625>Tj 0 -12 Td <306f>Tj 0 -12 Td <3042>Tj"
    assert extract_words(build_japanese_page(content)) == ["春はあ"]


def test_overlapping_glyphs_are_not_stacked_text():
    overlapping = "<6625>Tj 0 -1 Td <306f>Tj 0 -1 Td <3042>Tj"
    assert extract_words(
        build_japanese_page(f"{overlapping} 10 0 Td <3051>Tj 0 -50 Td <307c>Tj")
    ) == ["春はあけ", "ぼ"]


def test_off_page_check_uses_the_vertical_advance(extract_joined_chars):
    data = build_japanese_page("1 0 0 1 9 215 Tm <6625306f>Tj", "/Identity-V")
    assert extract_joined_chars(data, mode="pdftotext") == "は"


def build_type3_font(widths, procedure="0 0 d0", unit=0.001):
    entries = (
        f"/FontMatrix[{unit} 0 0 {unit} 0 0]/CharProcs<</A 6 0 R>>{format_differences('200/A')}"
    )
    return build_simple_font(entries, subtype="Type3", widths=widths), Stream(procedure.encode())


@pytest.mark.parametrize(("width", "size"), [(55, 1), (200, 10), (2000, 10), (5500, 100)])
def test_a_type3_glyph_keeps_its_size_if_its_width_is_plausible(extract_chars, width, size):
    [glyph] = extract_chars(build_page("<c8>Tj", *build_type3_font({200: width})))
    assert glyph["size"] == pytest.approx(size)


def test_a_type3_glyph_without_a_width_keeps_its_size(extract_chars):
    [glyph] = extract_chars(build_page("<c8>Tj", *build_type3_font({})))
    assert glyph["size"] == pytest.approx(10)


def test_a_type3_glyph_is_resized_beside_other_fonts_and_singular_matrices(extract_chars):
    content = "/Plain 10 Tf (a)Tj /F 10 Tf 0 0 0 0 9 9 Tm <c8>Tj 1 0 0 1 9 9 Tm <c8>Tj"
    chars = extract_chars(build_page(content, *build_type3_font({200: 5500})))
    assert [glyph["size"] for glyph in chars] == pytest.approx([10, 0, 100])
