"""Redaction with no bar: /ActualText restores no character whose glyph was removed."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import build_pdf, build_simple_font, format_differences
from tests.support.extraction import REPLACEMENT_CHARACTER
from tests.support.positioned_glyphs import build_glyph_pdf, position_glyphs, wrap_in_actual_text

UNMAPPED = "\ufffd"  # a ToUnicode entry that leaves its glyph unmapped


def extract_latin(text, operations, before="", after=""):
    """Ten-point glyphs, six points wide. Code 1 has no mapping."""
    marked = f"/Span<</ActualText({text})>>BDC {operations} EMC"
    content = f"BT /F 10 Tf 100 100 Td {before} {marked} {after} ET"
    data = build_pdf(content, build_simple_font(format_differences("1/Alice")))
    return " ".join(extract_text(BytesIO(data)).split())


def extract_shaped(*lines):
    """Return the text of the last line."""
    data = build_glyph_pdf([item for line in lines for item in line])
    return "".join(extract_text(BytesIO(data)).strip().splitlines()[-1].split())


def build_line(text, units, *, gap=30, y=100, widths=()):
    """A span between the digits 1 and 2, with `gap` points after it. None ends the line there."""
    glyphs = position_glyphs(["1", *units], y=y, widths=widths)
    _, x, _, width = glyphs[-1]
    following = [] if gap is None else position_glyphs(["2"], x + width + gap, y)
    return [glyphs[0], *wrap_in_actual_text(text, glyphs[1:]), *following]


def build_complete_line(text, units, widths=()):
    return build_line(text, units, gap=0, y=150, widths=widths)


@pytest.mark.parametrize(
    ("text", "operations", "expected"),
    [
        ("ID:4481-2290", "(ID:)Tj", "ID:"),
        ("ID:4481", "(ID:448)Tj", "ID:448"),
        ("ID:4481-2290", "(2290)Tj", "2290"),
        ("ID:4481-2290", "(4481)Tj", "4481"),
        ("ID:4481-2290", "(ID:)Tj 48 0 Td (2290)Tj", "ID: 2290"),
        ("Smith", "(Smit)Tj", "Smit"),
        ("Smith", "(S)Tj", "S"),
        ("Smith", "(SMI)Tj", "SMI"),
        ("office@example.org", "(o\1ce@)Tj", f"o{REPLACEMENT_CHARACTER}ce@"),
        (r"C:\\Users\\smith", r"(C:\\Users)Tj", r"C:\Users"),
    ],
)
def test_a_truncated_word_gives_only_its_glyphs(text, operations, expected):
    assert extract_latin(text, operations) == expected


def test_a_truncated_right_to_left_word_gives_only_its_glyphs():
    assert extract_shaped(wrap_in_actual_text("שלומית", position_glyphs("ולש"))) == "שלו"


@pytest.mark.parametrize(
    ("text", "operations"),
    [
        ("Figure", "(Fig.)Tj"),
        ("Doctor", "(Dr)Tj"),
        ("Th", "(T)Tj"),
        ("staff", "(staf)Tj"),
        ("exam-", "(exam)Tj"),
        ("<math><mi>x</mi></math>", "(x)Tj"),
        ("$x_i$", "(x)Tj"),
        (r"\\mathbf{x}", "(x)Tj"),
    ],
)
def test_abbreviations_ligatures_and_formulas_keep_their_text(text, operations):
    assert extract_latin(text, operations) == text.replace("\\\\", "\\")


def test_a_suffix_needs_a_gap_after_the_glyphs():
    assert extract_latin("January", "(Jan)Tj", after="( 5)Tj") == "January 5"
    assert extract_latin("January", "(Jan)Tj", after="42 0 Td ( 5)Tj") == "Jan 5"


def test_a_prefix_needs_a_gap_before_the_glyphs():
    assert extract_latin("telephone", "(phone)Tj", before="(a )Tj") == "a telephone"


def test_a_word_may_be_stated_whole_in_its_first_span():
    rest = "0 -12 Td /Span<</ActualText()>>BDC (ple)Tj EMC"
    assert extract_latin("example", "(exam)Tj", after=rest) == "example"


@pytest.mark.parametrize(
    ("text", "units", "expected"),
    [
        ("का", ["क"], "क"),
        ("का", ["ा"], "ा"),
        ("क्या", ["य", "ा"], "या"),
        ("กำ", ["ก", "\u0e4d"], "ก\u0e4d"),
        ("ណើ", ["ណ", "ី"], "ណី"),
    ],
)
def test_a_character_with_no_glyph_is_not_restored(text, units, expected):
    assert extract_shaped(build_line(text, units)) == f"1{expected}2"


def test_a_cluster_with_no_gap_is_complete():
    assert extract_shaped(build_line("क्षी", ["क"], gap=0)) == "1क्षी2"


def test_a_left_vowel_may_be_a_part_of_a_ligature_with_no_gap():
    assert extract_shaped(build_line("லை", [UNMAPPED], gap=0)) == "1லை2"


def test_the_second_part_of_a_split_vowel_states_both_parts():
    assert extract_shaped(build_line("\u0bca", ["\u0bbe"])) == "1\u0bca2"


def test_a_mark_on_the_previous_letter_leaves_no_gap():
    previous = [("क", 100, 100, 15), ("ं", 102, 100, 0)]
    cluster = wrap_in_actual_text("क्षी", position_glyphs(["क"], 115))
    assert extract_shaped(previous, cluster, position_glyphs(["2"], 121)) == "कंक्षी2"


def test_a_word_space_is_no_gap_on_a_page_that_draws_no_spaces():
    assert extract_shaped(build_line("क्षी", ["क"], gap=4)) == "1क्षी2"


def test_a_variation_selector_needs_no_glyph():
    assert extract_shaped(build_line("葛\U000e0100", ["葛"])) == "1葛\U000e01002"


def test_a_mark_may_be_drawn_as_a_path():
    overlined = wrap_in_actual_text(
        "x\u0304", [*position_glyphs(["x"]), "ET 100 106 6 0.4 re f BT"]
    )
    assert extract_shaped(overlined, position_glyphs(["2"], x=140)) == "x\u03042"


def test_a_line_end_is_a_gap_if_complete_clusters_confirm_the_mappings():
    truncated = build_line("का", ["क"], gap=None)
    assert extract_shaped(build_complete_line("मी", ["म", "ी"]), truncated) == "1क"
    assert extract_shaped(truncated) == "1का"


def test_mappings_that_complete_clusters_contradict_prove_nothing():
    assert extract_shaped(build_complete_line("त्री", ["त"]), build_line("क्षी", ["क"])) == "1क्षी2"


def test_a_glyph_that_draws_more_than_its_mapping_in_a_complete_cluster_proves_nothing():
    lines = [
        wrap_in_actual_text("मी", position_glyphs(["म", "ी"], 100 + 12 * index, 170))
        for index in range(12)
    ]
    ligature = build_complete_line("क्षी", ["क"])
    assert extract_shaped(*lines, ligature, build_line("क्षी", ["क"])) == "1क्षी2"


def test_an_unmapped_glyph_draws_only_what_its_spans_have_in_common():
    truncated = build_line("क्षा", [UNMAPPED])
    assert extract_shaped(truncated) == "1क्षा2"
    assert "ा" not in extract_shaped(build_complete_line("क्षी", [UNMAPPED, "ी"]), truncated)


def test_a_cluster_is_compared_with_another_of_the_same_text():
    complete = build_complete_line("क्षा", [UNMAPPED, "ा"])
    assert "ा" not in extract_shaped(complete, build_line("क्षा", [UNMAPPED]))


def test_a_cluster_that_holds_a_part_of_the_next_vowel_is_not_compared():
    complete = build_complete_line("ത്ത", ["േ", UNMAPPED])
    assert extract_shaped(complete, build_line("ത്ത", [UNMAPPED])) == "1ത്ത2"


def test_a_narrow_unmapped_glyph_is_no_base():
    assert "ಟ" not in extract_shaped(build_line("ಟ್ಟಿ", [UNMAPPED], widths={UNMAPPED: 1.4}))


@pytest.mark.parametrize(("text", "mapped"), [("രെ", "രെ"), ("തെ", "രെ"), ("ത", "രെ"), ("ത", "െ")])
def test_a_lone_left_vowel_gives_no_consonant(text, mapped):
    assert extract_shaped(wrap_in_actual_text(text, position_glyphs([mapped]))) == "െ"


def test_a_glyph_that_is_mapped_to_another_syllable_gives_only_its_part():
    assert extract_shaped(build_line("ട്ര", ["ന്ത്ര"])) == "1്ര2"
