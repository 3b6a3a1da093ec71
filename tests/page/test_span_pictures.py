"""A picture gives its /ActualText only if the page shows the picture."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import Stream, build_pdf, build_simple_font

PIXEL = Stream(b"\x80", "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8")
RESOURCES = "/XObject<</I 6 0 R>>/ExtGState<</Half<</ca 0.5>>/Clear<</ca 0>>>>"
# Both span (50, 100) to (150, 120).
IMAGE = "q 100 0 0 20 50 100 cm /I Do Q"
PATH = "50 100 m 150 100 l 100 120 l f"


def extract_picture(picture, before="", after="", text="Jane Doe"):
    content = f"q {before} /Span<</ActualText({text})>>BDC {picture} EMC Q {after}"
    data = build_pdf(content, build_simple_font(), PIXEL, resources=RESOURCES)
    return extract_text(BytesIO(data)).strip()


@pytest.mark.parametrize("picture", [IMAGE, PATH])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "45 95 110 30 re f"),
        ("", "1 g 45 95 110 30 re f"),
        ("", "90 95 20 30 re B"),
        ("", "14 w 80 110 m 120 110 l S"),
        ("", "80 95 m 120 95 l 130 95 130 125 120 125 c 80 125 l f"),
        ("0 0 1 1 re W n", ""),
        ("0 0 51 200 re W n", ""),
        ("/Clear gs", ""),
    ],
)
def test_a_covered_clipped_or_transparent_picture_gives_no_text(picture, before, after):
    assert extract_picture(picture, before, after) == ""


@pytest.mark.parametrize("picture", [IMAGE, PATH])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ""),
        ("1 1 0 rg 45 95 110 30 re f 0 g", ""),
        ("", "/Half gs 45 95 110 30 re f"),
        ("", "50 100 100 20 re S"),
        ("", "3 w 50 100 100 20 re S"),
        ("", "40 90 120 40 re 50 100 100 20 re f*"),
        ("", "45 105 110 1 re f"),
        ("", "149 95 30 30 re f"),
        ("55 102 90 16 re W n", ""),
    ],
)
def test_backgrounds_highlights_rules_and_cropping_hide_nothing(picture, before, after):
    assert extract_picture(picture, before, after) == "Jane Doe"


def test_a_path_in_the_colour_of_its_background_gives_no_text():
    assert extract_picture(PATH, before="1 g") == ""
    assert extract_picture(PATH, before="45 95 110 30 re f 1 g") == "Jane Doe"


def test_the_shapes_of_one_picture_do_not_cover_each_other():
    assert extract_picture(f"{PATH} 1 g 90 104 20 6 re f") == "Jane Doe"


def test_one_clipped_outline_withholds_the_whole_text():
    outlines = f"{PATH} 160 100 m 180 100 l 170 120 l f"
    assert extract_picture(outlines, before="0 0 155 200 re W n") == ""


def test_glyphs_do_not_restore_the_text_of_a_covered_picture_beside_them():
    mixed = f"BT /F 10 Tf 10 105 Td (J)Tj ET {IMAGE}"
    assert extract_picture(mixed, text="Jane") == "Jane"
    assert extract_picture(mixed, after="60 95 80 30 re f", text="Jane") == "J"


def test_a_picture_in_a_layer_that_is_off_gives_no_text():
    content = f"/OC/Layer BDC /Span<</ActualText(Jane Doe)>>BDC {PATH} EMC EMC"
    catalog = "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[6 0 R]/D<</OFF[6 0 R]>>>>>>"
    layer = "<</Type/OCG/Name(off)>>"
    data = build_pdf(
        content, build_simple_font(), layer, catalog, resources="/Properties<</Layer 6 0 R>>"
    )
    assert extract_text(BytesIO(data)).strip() == "Jane Doe"
    assert extract_text(BytesIO(data.replace(b"/Root 1 0 R", b"/Root 7 0 R"))).strip() == ""
