"""Form XObjects, rotated text, Type 3 bboxes and text outside the MediaBox."""

from io import BytesIO
from math import cos, radians, sin
from xml.etree import ElementTree

import pytest
from pdfminer import high_level
from pdfminer.layout import LAParams, LTFigure, LTTextBoxHorizontal, LTTextBoxVertical

from pdfminer_differences import ResourceManager, extract_text, patch
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    wrap_cmap,
)
from tests.support.extraction import extract_ltchars, get_corpus_path, run_pdftotext

FONT = build_standard_font("Times-Roman")
TWO_LINES = "[(two)-250(words)]TJ 0 -12 Td [(next)-250(line)]TJ"
FORM = "/Subtype/Form/BBox[0 0 999 999]"


def extract_stripped_text(data, **options):
    return extract_text(BytesIO(data), **options).strip()


def extract_layout(data, **laparams):
    return next(high_level.extract_pages(BytesIO(data), laparams=LAParams(**laparams)))


def draw_rotated(degrees, content=TWO_LINES, x=300, y=100):
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return f"BT /F 10 Tf {c:f} {s:f} {-s:f} {c:f} {x} {y} Tm {content} ET "


def build_nested_forms_pdf(inner, before="", after=""):
    outer = Stream(b"/Y Do", FORM)
    resources = "/XObject<</X 6 0 R/Y 7 0 R>>"
    content = f"{before} /X Do {after}"
    return build_pdf(content, FONT, outer, Stream(inner.encode(), FORM), resources=resources)


def test_form_text_has_words_and_lines_in_reading_order():
    data = build_nested_forms_pdf(
        draw_rotated(0), draw_rotated(0, "(below)Tj", y=20), draw_rotated(0, "(above)Tj", y=180)
    )
    assert extract_stripped_text(data) == "above\n\ntwo words\nnext line\n\nbelow"
    assert extract_stripped_text(data, layout_forms=False).endswith("twowordsnextline")
    assert extract_stripped_text(data, mode="strict").endswith("twowordsnextline")


def test_layout_tree_keeps_figures_by_default():
    data = build_nested_forms_pdf(draw_rotated(0))
    with patch():
        assert [type(item) for item in extract_layout(data)] == [LTFigure]
    with patch(layout_forms=True):
        assert [type(item) for item in extract_layout(data)] == [LTTextBoxHorizontal, LTFigure]


def test_rotated_text_in_a_figure_with_all_texts():
    patch()
    [[[box]]] = extract_layout(build_nested_forms_pdf(draw_rotated(90)), all_texts=True)
    assert box.get_text() == "two words\nnext line\n"


@pytest.mark.parametrize("degrees", [2, 7, 30, 45, 90, 91, 135, 180, 200, 270, 300])
def test_text_at_any_angle(degrees):
    data = build_pdf(draw_rotated(degrees), FONT)
    assert extract_stripped_text(data) == "two words\nnext line"
    unpatched = sorted(character.bbox for character in extract_ltchars(data))
    with patch():
        assert sorted(character.bbox for character in extract_ltchars(data)) == unpatched
        [box] = extract_layout(data)
    corners = list(zip(*unpatched, strict=True))
    assert box.bbox == (*map(min, corners[:2]), *map(max, corners[2:]))


@pytest.mark.parametrize(
    "content",
    [
        "/F -10 Tf 300 100 Td [(two)-250(words)]TJ 0 12 Td [(next)-250(line)]TJ",
        f"/F 10 Tf 1 0 0.3 1 300 100 Tm {TWO_LINES.replace('-250', '-500')}",
    ],
    ids=["negative size", "slanted"],
)
def test_negative_size_and_slant_keep_words_and_lines(content):
    assert extract_stripped_text(build_pdf(f"BT {content} ET", FONT)) == "two words\nnext line"


def test_rotation_with_the_most_text_comes_first():
    assert extract_stripped_text(
        build_pdf(draw_rotated(90, "(stamp)Tj", x=20) + draw_rotated(0), FONT)
    ).endswith("line\n\nstamp")
    assert extract_stripped_text(
        build_pdf(draw_rotated(0, "(7)Tj", x=20) + draw_rotated(90), FONT)
    ).endswith("line\n\n7")


def test_lines_with_slightly_different_skew_stay_in_order():
    lines = [(0, "first"), (1.5, "second"), (0, "third")]
    content = "".join(draw_rotated(d, f"({w})Tj", y=100 - 11 * n) for n, (d, w) in enumerate(lines))
    assert extract_stripped_text(build_pdf(content, FONT)) == "first\nsecond\nthird"


def test_text_on_a_curve_stays_a_word():
    content = "".join(draw_rotated(4 * n, f"({c})Tj", x=100 + 5 * n) for n, c in enumerate("bound"))
    assert extract_stripped_text(build_pdf(content, FONT)) == "bound"


def test_layout_turned_can_be_switched_off():
    data = build_pdf(draw_rotated(90), FONT)
    assert "two" not in extract_stripped_text(data, layout_turned=False) + extract_stripped_text(
        data, mode="strict"
    )


def test_detect_vertical_still_gives_vertical_boxes():
    patch()
    [box] = extract_layout(build_pdf(draw_rotated(270), FONT), detect_vertical=True)
    assert (type(box), box.get_text()) == (LTTextBoxVertical, "two words\nnext line\n")


def test_xml_numbers_text_boxes_of_all_rotations():
    patch()
    output, data = BytesIO(), build_pdf(draw_rotated(0, x=20) + draw_rotated(90), FONT)
    high_level.extract_text_to_fp(BytesIO(data), output, "xml", laparams=LAParams())
    [page] = ElementTree.fromstring(output.getvalue())
    assert [box.get("id") for box in page.iter("textbox")] == ["0", "1", "0", "1"]


def test_singular_matrix_affects_only_its_own_text():
    data = build_pdf(
        f"BT /F 10 Tf 0 0 0 0 9 9 Tm (xy)Tj 0 1 0 1 9 9 Tm (z)Tj ET {draw_rotated(90)}", FONT
    )
    assert "two words\nnext line" in extract_stripped_text(data)


@pytest.mark.may_warn("form XObject skipped")
def test_recursive_form_is_drawn_once():
    assert (
        extract_stripped_text(build_nested_forms_pdf(draw_rotated(0) + "/X Do"))
        == "two words\nnext line"
    )


UNICODE = Stream(wrap_cmap("beginbfrange <0000> <ffff> <0000> endbfrange"))


def build_japanese_pdf(content, encoding="/Identity-H", descendant=""):
    font = build_composite_font("/ToUnicode 6 0 R", descendant, encoding=encoding)
    return build_pdf(f"BT /F 10 Tf {content} ET", font, UNICODE)


def show_string(string):
    return f"<{string.encode('utf-16-be').hex()}>Tj "


def test_vertical_writing_runs_down_and_then_to_the_left():
    content = f"100 150 Td {show_string('春はあけ')} -12 0 Td {show_string('夏は夜')}"
    shifted = f"/W2[{ord('あ')}[-1000 1700 880]]"
    assert (
        extract_stripped_text(build_japanese_pdf(content, "/Identity-V", shifted))
        == "春はあけ\n夏は夜"
    )


def draw_stacked(string, step=12, x_step=0):
    return "100 150 Td " + f"{x_step} {-step} Td ".join(map(show_string, string))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (draw_stacked("春はあけぼの"), ["春はあけぼの"]),
        (draw_stacked("春はあ", x_step=2), ["春はあ"]),
        (draw_stacked("春はあ", x_step=4), list("春はあ")),
        (draw_stacked("春はあ", step=16), list("春はあ")),
        (draw_stacked("春は"), list("春は")),
        (draw_stacked("12春"), list("12春")),
    ],
)
def test_vertical_column_of_separately_positioned_glyphs(content, words):
    assert extract_stripped_text(build_japanese_pdf(content)).split() == words


def build_type3_pdf(matrix, width, box, size, text_matrix="1 0 0 1", font_bbox="0 0 0 0"):
    """Return a PDF with three glyphs in a Type 3 font that is not a TeX font."""
    font = (
        f"<</Subtype/Type3/FontMatrix[{matrix} 0 0]/FontBBox[{font_bbox}]/FirstChar 200"
        f"/Widths[{width} {width} {3 * width}]/Encoding<</Differences[200/A/B/W]>>"
        "/CharProcs<</A 6 0 R/B 6 0 R/W 6 0 R>>>>"
    )
    content = f"BT /F {size} Tf {text_matrix} 10 100 Tm <c8c9ca>Tj ET"
    return build_pdf(content, font, Stream(f"{width} 0 {box}".encode()))


@pytest.mark.parametrize(
    "data",
    [
        build_type3_pdf("1 0 0 -1", 30, "0 0 30 35 d1", 0.2, "1 0 0 -1"),
        build_type3_pdf("1 0 0 1", 27.5, "d0", 0.2),
        build_type3_pdf(".001 0 0 -.001", 600, "d0", 10, "1 0 0 -1"),
        build_type3_pdf(".001 0 0 -.001", 600, "d0", 10, font_bbox="0 -900 600 200"),
    ],
    ids=["from the glyph bbox", "from the widths", "flipped twice", "box above the baseline"],
)
def test_a_type3_glyph_has_its_real_size(data):
    patch()
    first = extract_ltchars(data)[0]
    assert (first.x0, first.y0, first.size, first.upright) == pytest.approx((10, 98, 10, True))


def test_plausible_type3_bbox_is_unchanged():
    data = build_type3_pdf(".001 0 0 .001", 600, "d0", 10, font_bbox="0 -100 600 900")
    unpatched = [character.bbox for character in extract_ltchars(data)]
    patch()
    assert [character.bbox for character in extract_ltchars(data)] == unpatched


def test_a_tex_font_in_pixels_has_its_design_size():
    widths = {50: 28, 102: 21, 33: 42, 0: 32}  # cmsy10 at 300 dpi
    names = "".join(f"{code}/#23{code:02X} " for code in widths)
    entries = f"/FontMatrix[1 0 0 -1 0 0]/CharProcs<</x 6 0 R>>/Encoding<</Differences[{names}]>>"
    font = build_simple_font(entries, subtype="Type3", widths=widths | {1: 0})
    patch()
    [character] = extract_ltchars(build_pdf("BT /F .24 Tf 1 0 0 -1 9 9 Tm (2)Tj ET", font))
    assert character.size == pytest.approx(10, abs=0.2)


def test_pdftex_bitmap_font_keeps_its_declared_size():
    data = get_corpus_path("pdftex-bitmap-roman").read_bytes()
    unpatched = [character.size for character in extract_ltchars(data)]
    patch()
    assert [character.size for character in extract_ltchars(data)] == unpatched


TEXT_BY_POSITION = {
    (-5, 99): "a",
    (-7, 99): "",
    (5999, 99): "a",
    (6001, 99): "",
    (9, -1): "",
    (9, 201): "",
}


def build_pdf_with_glyph_at(position):
    return build_pdf("BT {} {} Td /F 10 Tf (a)Tj ET".format(*position), build_simple_font())


@pytest.mark.parametrize("position", TEXT_BY_POSITION)
def test_pdftotext_mode_drops_text_off_the_page_as_pdftotext_does(position):
    assert (
        extract_stripped_text(build_pdf_with_glyph_at(position), mode="pdftotext"),
        extract_stripped_text(build_pdf_with_glyph_at(position), drop_hidden=False),
    ) == (
        TEXT_BY_POSITION[position],
        "a",
    )


@pytest.mark.poppler
def test_expected_off_page_text_matches_pdftotext():
    assert {
        position: run_pdftotext(build_pdf_with_glyph_at(position)).strip()
        for position in TEXT_BY_POSITION
    } == TEXT_BY_POSITION


@pytest.mark.parametrize(
    "name", ["layout_turned", "layout_forms", "annotations", "drop_duplicates", "join_hyphens"]
)
def test_resource_manager_rejects_page_options(name):
    with pytest.raises(ValueError, match=f"{name} needs patch"):
        ResourceManager(**{name: True})


def test_mirrored_text_keeps_its_line_order():
    content = "BT /F 10 Tf -1 0 0 1 300 100 Tm (one)Tj 0 -11 Td (two)Tj ET"
    assert extract_stripped_text(build_pdf(content, FONT)) == "one\ntwo"
