"""Text in tiling patterns (ISO 32000-1, 8.7.3) and soft masks (11.6.5.2)."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text, patch
from tests.content.extraction import FORM, build_page, build_stream, extract_words, show_text
from tests.support.extraction import extract_ltchars

SELECT_PATTERN = "/Pattern cs /P scn "
FILL = "0 90 200 30 re f "
SEEN = show_text("seen")


def build_pattern_page(content, cell=SEEN, step=999, entries=""):
    tiling = f"/PatternType 1/PaintType 1/XStep {step}/YStep {step}/BBox[0 0 {step} {step}]"
    pattern = build_stream(cell, tiling + entries)
    return build_page(content, "/Pattern<</P 6 0 R>>/ExtGState<</Clear<</ca 0>>>>", pattern)


def build_mask_page(content, group, mask="/S/Luminosity"):
    states = f"/ExtGState<</M<</SMask<<{mask}/G 6 0 R>>>>/Off<</SMask/None>>>>/XObject<</X 7 0 R>>"
    forms = (
        build_stream(operations, f"{FORM}/Group<</S/Transparency>>") for operations in (group, FILL)
    )
    return build_page(content, states, *forms)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (SELECT_PATTERN + FILL, ["seen"]),
        (SELECT_PATTERN + FILL + FILL, ["seen"]),
        (f"{SELECT_PATTERN} 300 0 400 50 re f {FILL}", ["seen"]),
        ("/Pattern CS /P SCN 30 w 0 103 m 200 103 l S", ["seen"]),
        ("/Pattern CS /P SCN 0 90 200 30 re S", []),  # a thin frame around the text
        (SELECT_PATTERN, []),
        (f"{SELECT_PATTERN} 0 90 200 30 re n", []),
        (f"q {SELECT_PATTERN} Q {FILL}", []),
        (f"{SELECT_PATTERN} 0 g {FILL}", []),
        (f"{SELECT_PATTERN} /Clear gs {FILL}", []),
        (f"{SELECT_PATTERN} 0 0 200 50 re f 0 150 200 50 re f", []),
        (f"0 0 5 5 re W n {SELECT_PATTERN} {FILL}", []),
        (f"{SELECT_PATTERN} {FILL} 0 g {FILL}", []),
    ],
)
def test_pattern_text_is_extracted_only_where_it_is_painted(content, expected):
    assert extract_words(build_pattern_page(content)) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (f"3 Tr {SEEN}", []),
        (SEEN + FILL, []),
        (FILL + SEEN, []),
        (f"{FILL} 1 g {SEEN}", ["seen"]),
        (f"/Span<</ActualText(new)>>BDC {SEEN} EMC", ["new"]),
        (f"/Span<</ActualText(secret)>>BDC {SEEN} EMC 22 90 99 30 re f", ["se"]),
        (f"{SEEN} {SELECT_PATTERN} {FILL}", ["seen"]),  # it paints with itself
    ],
)
def test_text_that_the_cell_hides_is_omitted(cell, expected):
    assert extract_words(build_pattern_page(SELECT_PATTERN + FILL, cell)) == expected


@pytest.mark.parametrize(
    ("fill", "origin"),
    [("0 0 6000 200", (5, 5)), ("500 100 50 50", (505, 105)), ("-9000 -9000 9050 9100", (5, 5))],
)
def test_one_tile_inside_the_painted_region_is_extracted(fill, origin):
    data = build_pattern_page(f"{SELECT_PATTERN} {fill} re f", show_text("a", 5, 5), step=50)
    with patch():
        assert [c.matrix[4:] for c in extract_ltchars(data)] == [origin]


def test_a_pattern_uses_its_own_matrix_and_ignores_cm():
    content = f"2 0 0 2 0 0 cm {SELECT_PATTERN} 0 0 100 100 re f"
    data = build_pattern_page(content, show_text("a"), entries="/Matrix[1 0 0 1 7 8]")
    with patch():
        assert [c.matrix for c in extract_ltchars(data)] == [(1, 0, 0, 1, 17, 108)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"/M gs {FILL} {FILL}", ["seen"]),
        ("/M gs /X Do", ["seen"]),
        ("/M gs 200 0 0 30 0 90 cm BI /W 1/H 1/BPC 8/CS/G ID x EI", ["seen"]),
        ("/M gs", []),
        (f"/M gs /Off gs {FILL}", []),
        (f"q /M gs Q {FILL}", []),
        ("/M gs 0 0 200 50 re f", []),
        (f"1 0 0 1 0 50 cm /M gs 1 0 0 1 0 -50 cm {FILL}", []),  # the matrix at `gs` applies
    ],
)
def test_mask_text_is_extracted_only_where_it_is_painted(content, expected):
    assert extract_words(build_mask_page(content, f"1 g {SEEN}")) == expected


@pytest.mark.parametrize(
    ("group", "mask", "expected"),
    [
        (SEEN, "/S/Alpha", ["seen"]),
        (f"{FILL} 1 g {SEEN}", "/S/Alpha", []),
        (SEEN, "/S/Luminosity", []),
        (f"0 0 0 rg {SEEN}", "/S/Luminosity", []),
        (SEEN, "/S/Luminosity/BC[1]", ["seen"]),
        (f"1 g {FILL} 0 g {SEEN}", "/S/Luminosity", ["seen"]),
    ],
)
def test_mask_text_needs_contrast_in_the_mask(group, mask, expected):
    assert extract_words(build_mask_page(f"/M gs {FILL}", group, mask)) == expected


@pytest.mark.may_warn("exceed nesting depth 4")
@pytest.mark.parametrize(("depth", "expected"), [(4, ["seen"]), (5, [])])
def test_the_nesting_of_patterns_is_limited(depth, expected):
    tiling = "/PatternType 1/XStep 999/YStep 999/BBox[0 0 999 999]"
    patterns = [
        build_stream(SELECT_PATTERN + FILL, f"{tiling}/Resources<</Pattern<</P {7 + n} 0 R>>>>")
        for n in range(depth - 1)
    ]
    innermost = build_stream(SEEN, tiling)
    data = build_page(SELECT_PATTERN + FILL, "/Pattern<</P 6 0 R>>", *patterns, innermost)
    assert extract_words(data) == expected


@pytest.mark.parametrize(
    ("content", "cell", "expected"),
    [
        (SELECT_PATTERN + FILL, f"1 g {SEEN}", []),
        (SELECT_PATTERN + FILL, f"0 0 0 0 k {SEEN}", []),
        (FILL + SELECT_PATTERN + FILL, SEEN, []),
        (FILL + SELECT_PATTERN + FILL, f"1 g {SEEN}", ["seen"]),
        (SELECT_PATTERN + FILL, f"{SEEN} 20 w 0 103 m 60 103 l S", []),
        (SELECT_PATTERN + FILL, f"{SEEN} 0 103 m 60 103 l 0 102 l S", ["seen"]),
        (f"{SELECT_PATTERN} 0 0 400 170 re 5 90 99 30 re f*", SEEN, []),
        (f"{SELECT_PATTERN} 0 0 400 170 re 5 90 99 30 re f", SEEN, ["seen"]),
        (f"{SELECT_PATTERN} 0 0 400 170 re 5 120 99 -30 re f", SEEN, []),
        ("/Pattern CS /P SCN 5 w 1 20 300 140 re S", SEEN, []),
    ],
)
def test_pattern_text_needs_paint_and_contrast_on_the_page(content, cell, expected):
    assert extract_words(build_pattern_page(content, cell)) == expected


@pytest.mark.parametrize(
    "paint", ["50 50 150 150 re f 0 g 99 99 50 50 re f", "50 50 150 150 re 99 99 50 50 re f*"]
)
def test_another_tile_is_extracted_if_the_central_one_is_hidden(paint):
    data = build_pattern_page(SELECT_PATTERN + paint, show_text("a", 20, 20), step=50)
    assert extract_words(data) == ["a"]


def test_pattern_text_survives_an_empty_media_box():
    data = build_pattern_page(SELECT_PATTERN + FILL)
    assert b"6000 200" in data
    assert extract_text(BytesIO(data.replace(b"6000 200", b"0000 000"))).split() == ["seen"]


@pytest.mark.parametrize(("background", "expected"), [("", []), (FILL, ["seen"])])
def test_mask_text_has_the_color_of_the_painted_shape(background, expected):
    data = build_mask_page(f"{background} /M gs 1 g {FILL}", f"1 g {SEEN}")
    assert extract_words(data) == expected
