"""Opaque fills, strokes and images hide the text under them. PDFium is the oracle."""

import json
from io import BytesIO

import pytest

from pdfminer_differences import extract_text, inspect_fonts
from tests.page.test_visibility import (
    UNPAINTED,
    WORD,
    build_page,
    fill_rectangle,
    is_rendered,
    paint_image,
    show_word,
)
from tests.support.builder import Stream, build_pdf, build_simple_font, build_standard_font
from tests.support.extraction import run_cli

ROUNDED_BOX = "95 92 m 135 92 l 140 92 140 118 135 118 c 95 118 l 90 118 90 92 95 92 c "
LINE = "90 103 m 140 103 l S "
OVER_WORD = "50 0 0 30 90 90"
STRIPES = bytes(range(0, 250, 5)) * 30


def build_image_page(content, samples=STRIPES, entries="/BitsPerComponent 8", size=(50, 30)):
    """/Image is a grey image, and `{image}` in `content` paints it over WORD."""
    dictionary = f"/Subtype/Image/Width {size[0]}/Height {size[1]}/ColorSpace/DeviceGray{entries}"
    return build_pdf(
        content.format(image=f"q {OVER_WORD} cm /Image Do Q "),
        build_standard_font("Courier"),
        Stream(samples, dictionary),
        resources="/XObject<</Image 6 0 R>>",
    )


COVERED = {
    "rounded box": build_page(f"{WORD} {ROUNDED_BOX} f"),
    "curves with one control point": build_page(
        f"{WORD} 60 90 m 60 130 110 130 v 160 130 160 90 y f"
    ),
    "concave polygon": build_page(f"{WORD} 90 90 m 140 90 l 140 150 l 130 110 l 90 110 l f"),
    "rotated rectangle": build_page(
        WORD + fill_rectangle(".8 .6 -.6 .8 109 103 cm", "-20 -20 40 40")
    ),
    "spot colour": build_page(WORD + fill_rectangle("/Spot cs 1 scn")),
    "abutting bars": build_page(
        WORD + fill_rectangle(rectangle="90 90 50 13") + fill_rectangle(rectangle="90 103 50 13")
    ),
    "bar and stroke": build_page(
        WORD + fill_rectangle(rectangle="90 90 14 30") + "20 w 103 103 m 140 103 l S"
    ),
    "wide stroke": build_page(f"{WORD} 20 w {LINE}"),
    "spot colour stroke": build_page(f"{WORD} /Spot CS 1 SCN 20 w {LINE}"),
    "scaled stroke": build_page(f"{WORD} 1 0 0 20 0 0 cm 90 5.15 m 140 5.15 l S"),
    "curved stroke": build_page(f"{WORD} 20 w 80 95 m 100 108 120 108 140 95 c S"),
    "stroked rectangle": build_page(WORD + fill_rectangle("20 w", "50 103 150 80", "S")),
    "round caps": build_page(f"{WORD} 1 J 20 w 105 103 m 113 103 l S"),
    "square caps": build_page(f"{WORD} 2 J 20 w 108 103 m 110 103 l S"),
    "one-pixel image": build_page(WORD + paint_image(OVER_WORD)),
    "rotated image": build_page(WORD + paint_image("32 24 -24 32 105 75")),
    "image on a scan": build_page(paint_image() + UNPAINTED + paint_image(OVER_WORD)),
    "rounded box on a scan": build_page(f"{paint_image()} {UNPAINTED} {ROUNDED_BOX} f"),
    "coarse image": build_image_page(WORD + "{image}", b"\0\x40\x80\xc0", size=(2, 2)),
    "uniform image": build_image_page(WORD + "{image}", b"\x20" * 1500),
    "uniform image with row padding": build_image_page(
        WORD + "{image}", (b"\xff" * 6 + b"\xc0") * 30, "/BitsPerComponent 1"
    ),
    "nonzero overlap": build_page(f"{WORD} 80 80 120 50 re 90 90 120 50 re f"),
    "nonzero duplicate": build_page(f"{WORD} 90 90 100 30 re 90 90 100 30 re f"),
    "page-sized uniform image": build_page(WORD + paint_image()),
    "bar in a rounded clip": build_page(f"{WORD} {ROUNDED_BOX} W n {fill_rectangle()}"),
    "bar in a nonzero clip": build_page(
        f"{WORD} 0 0 300 200 re 90 90 50 30 re W n {fill_rectangle()}"
    ),
    "bar among chart markers": build_page(
        WORD + "90 90 m 93 93 96 93 99 90 c f " * 501 + fill_rectangle()
    ),
}
VISIBLE = {
    "translucent rounded box": build_page(f"{WORD} /Half gs {ROUNDED_BOX} f"),
    "outline of a rounded box": build_page(f"{WORD} 3 w {ROUNDED_BOX} S"),
    "hole in a rounded box": build_page(f"{WORD} 50 50 150 100 re {ROUNDED_BOX} f*"),
    "even-odd duplicate": build_page(f"{WORD} 90 90 100 30 re 90 90 100 30 re f*"),
    "nonzero hole": build_page(f"{WORD} 50 50 150 100 re 140 90 -50 30 re f"),
    "hole in the clip": build_page(f"{WORD} 0 0 300 200 re 90 90 50 30 re W* n {fill_rectangle()}"),
    "two clipping paths": build_page(
        f"{WORD} 0 0 300 200 re 90 90 50 30 re W* n {ROUNDED_BOX} W n {fill_rectangle()}"
    ),
    "clipped rounded box": build_page(f"{WORD} 0 0 400 102 re W n {ROUNDED_BOX} f"),
    "inside the control points": build_page(f"{WORD} 60 50 m 60 115 160 115 160 50 c f"),
    "bars with a gap": build_page(
        WORD + fill_rectangle(rectangle="90 90 50 11") + fill_rectangle(rectangle="90 104 50 13")
    ),
    "strikethrough": build_page(f"{WORD} 3 w {LINE}"),
    "line across a letter": build_page(f"{WORD} 5.4 w 109 80 m 109 130 l S"),
    "dashed stroke": build_page(f"{WORD} [2 4] 0 d 20 w {LINE}"),
    "transparent stroke": build_page(f"{WORD} /NoStroke gs 20 w {LINE}"),
    "highlighter stroke": build_page(f"{WORD} /Multiply gs 1 1 0 RG 20 w {LINE}"),
    "butt caps": build_page(f"{WORD} 20 w 108 103 m 110 103 l S"),
    "translucent image": build_page(f"{WORD} /Half gs {paint_image(OVER_WORD)}"),
    "earlier image": build_page(paint_image(OVER_WORD) + WORD),
    "colour key mask": build_image_page(
        WORD + "{image}", b"\x20" * 1500, "/BitsPerComponent 8/Mask[32 32]"
    ),
}
UNDECIDED = {
    "detailed image": build_image_page(WORD + "{image}"),
    "rows that differ": build_image_page(WORD + "{image}", b"\0" * 750 + b"\xff" * 750),
    "undecodable image": build_image_page(
        WORD + "{image}", b"\0" * 1500, "/BitsPerComponent 8/Filter/JPXDecode"
    ),
    "detailed image over a blank one": build_image_page(WORD + paint_image(OVER_WORD) + "{image}"),
    "scan": build_image_page(
        WORD + "q 6000 0 0 200 0 0 cm /Image Do Q", STRIPES * 60, size=(1500, 60)
    ),
}


def read_text(data, **options):
    return extract_text(BytesIO(data), **options).strip()


def get_page_report(data):
    return inspect_fonts(BytesIO(data)).pages[0]


@pytest.mark.parametrize("name", COVERED)
def test_covered_text_is_dropped(name):
    assert not is_rendered(COVERED[name])
    assert read_text(COVERED[name]) == ""
    assert get_page_report(COVERED[name]).hidden == {"covered": 3}


@pytest.mark.parametrize("name", VISIBLE)
def test_visible_text_is_kept(name):
    assert is_rendered(VISIBLE[name])
    assert read_text(VISIBLE[name]) == "Hop"


@pytest.mark.may_warn("image samples skipped")
@pytest.mark.parametrize("name", UNDECIDED)
def test_text_that_an_image_may_depict_is_kept_and_reported(name):
    assert read_text(UNDECIDED[name]) == "Hop"
    assert get_page_report(UNDECIDED[name]).under_image == 3


@pytest.mark.parametrize(
    "content",
    [
        UNPAINTED + paint_image(),
        paint_image() + WORD,
        f"{WORD} /Half gs {paint_image()}",
        WORD + paint_image("50 0 0 30 200 90"),
        f"{WORD} 0 0 50 50 re W n {paint_image()}",
    ],
)
def test_an_image_that_hides_no_painted_text_is_not_reported(content):
    assert read_text(build_page(content)) == "Hop"
    assert get_page_report(build_page(content)).under_image == 0


def test_check_reports_text_under_an_image(tmp_path):
    path = tmp_path / "pasted.pdf"
    path.write_bytes(UNDECIDED["detailed image"])
    assert "(an image may hide text on page 1)" in run_cli("check", path).stdout.decode()
    assert json.loads(run_cli("check", "--json", path).stdout)["under_image"] == [1]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (show_word(text="SSN:123-45-6789") + fill_rectangle(rectangle="124 90 99 30"), "SSN:"),
        (show_word(text="123-45-6789") + fill_rectangle(rectangle="90 90 52 30"), "6789"),
        (WORD + fill_rectangle(rectangle="101.5 90 50 30"), "H"),
        (show_word(text="Hop,") + fill_rectangle(rectangle="90 99.9 50 20"), ""),
        (show_word(text="Ho_") + fill_rectangle(rectangle="90 99.9 50 20"), "_"),
    ],
)
def test_the_covered_part_of_a_word_is_dropped(content, expected):
    assert read_text(build_page(content)) == expected


@pytest.mark.parametrize(
    ("cover", "expected"),
    [(f"{ROUNDED_BOX} f", ""), (fill_rectangle("4 w", "20 20 300 160", "S"), "logo")],
)
def test_actual_text_of_a_picture_is_hidden_by_a_cover_and_not_by_its_bbox(cover, expected):
    picture = f"/Span<</ActualText(logo)>>BDC {paint_image('30 0 0 20 100 95')} EMC "
    assert read_text(build_page(picture + cover)) == expected


@pytest.mark.parametrize(("path_count", "expected"), [(1, ""), (20, "Hop")])
def test_text_is_kept_once_the_scan_budget_is_exhausted(path_count, expected):
    """The rounded box is scanned last, and a plain bar needs no budget."""
    curves = "3 w 0 0 m " + "200 0 200 200 0 200 c 200 200 200 0 0 0 c " * 49 + "S "
    content = WORD + show_word(x=300, text="bar") + curves * path_count
    assert (
        read_text(
            build_page(f"{content} {ROUNDED_BOX} f {fill_rectangle(rectangle='290 90 50 30')}")
        )
        == expected
    )


def test_a_combining_mark_is_kept_with_its_visible_base():
    font = build_simple_font(
        "/FirstChar 97/LastChar 99/Widths[600 0 600]/Encoding<</Differences[97/a/acutecomb/c]>>"
    )
    data = build_page(show_word(text="abc") + fill_rectangle(rectangle="105.8 90 50 30"), font=font)
    assert read_text(data) in ("á", "a\u0301")


@pytest.mark.parametrize("mode", ["auto", "pdftotext"])
@pytest.mark.parametrize("media_box", [b"[0 0 0 0     ]", b"[0 0 6000 0  ]"])
def test_an_empty_media_box_hides_nothing(media_box, mode):
    data = build_page(WORD, page_entries="").replace(b"[0 0 6000 200]", media_box)
    assert is_rendered(data)
    assert read_text(data, mode=mode) == "Hop"


def test_a_cover_hides_text_in_an_empty_media_box():
    data = build_page(WORD + fill_rectangle() + show_word(y=20, text="seen"), page_entries="")
    assert read_text(data.replace(b"[0 0 6000 200]", b"[0 0 0 0     ]")) == "seen"
