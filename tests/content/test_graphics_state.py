"""The graphics state that is recorded with graphics objects and text."""

import zlib
from io import BytesIO

import pytest
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import ResourceManager
from pdfminer_differences.adapters.pdfminer.font_metrics import ManagerFontLoader
from pdfminer_differences.content.interpreter import ContentInterpreter
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.geometry import IDENTITY
from pdfminer_differences.pdf.resources import PageObjects, Resources
from tests.content.extraction import build_page, build_stream, extract_words, show_text
from tests.support.builder import Stream

IMAGE = "/Subtype/Image/Width 2/Height 1/BitsPerComponent 8/ColorSpace/DeviceRGB"
INVERSION = "<</FunctionType 2/Domain[0 1]/C0[1]/C1[0]/N 1>>"
SAMPLED = "/FunctionType 0/Domain[0 1]/Range[0 1]/Size[3]/BitsPerSample 8"
CALCULATOR = "/FunctionType 4/Domain[0 1]/Range[0 1]"


def read_last_graphics_state(content, resources="", *objects):
    page = next(PDFPage.get_pages(BytesIO(build_page(content, resources, *objects))))
    page_objects = PageObjects(ManagerFontLoader(ResourceManager()), page)
    page_content = PageContent(page_objects.budget, page_objects.supplement_budget)
    interpreter = ContentInterpreter(
        page_content, Resources(page_objects, page.resources), IDENTITY
    )
    interpreter.interpret_stream(page_objects.read_content(page.contents))
    return page_content.graphics_objects[-1].graphics_state


@pytest.mark.parametrize(
    ("space", "is_solid"),
    [
        ("/DeviceGray", True),
        ("[/Separation/Gold/DeviceGray null]", True),
        ("[/Separation/None/DeviceGray null]", False),
        ("[/DeviceN[/None/Gold]/DeviceGray null]", True),
        ("[/DeviceN[/None/None]/DeviceGray null]", False),
        ("[/Indexed/DeviceRGB 0<000000>]", True),
        ("[/Indexed[/Separation/None/DeviceGray null]0<00>]", False),
        ("[/Lab<<>>]", True),
        ("/Pattern", False),
        ("/Undefined", False),
    ],
)
def test_solid_color_spaces(space, is_solid):
    graphics_state = read_last_graphics_state(
        "/C cs /C CS 0 0 9 9 re B", f"/ColorSpace<</C{space}>>"
    )
    assert (graphics_state.fill_is_solid, graphics_state.stroke_is_solid) == (is_solid, is_solid)


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("", (False, 0)),
        ("[3]0 d 1 J", (True, 1)),
        ("/G gs", (True, 2)),
        ("/G gs []0 d", (False, 2)),
    ],
)
def test_dash_pattern_and_line_cap(operators, expected):
    graphics_state = read_last_graphics_state(
        f"{operators} 0 0 9 9 re S", "/ExtGState<</G<</D[[2]0]/LC 2>>>>"
    )
    assert (graphics_state.is_dashed, graphics_state.line_cap) == expected


@pytest.mark.parametrize(
    "mask", ["", "/SMask 6 0 R", "/Mask[0 0 0 0 0 0]", "/ImageMask true", "/SMaskInData 1"]
)
def test_only_an_image_without_a_mask_is_opaque(mask):
    graphics_state = read_last_graphics_state(
        "/I Do", "/XObject<</I 6 0 R>>", Stream(b"abcdef", IMAGE + mask)
    )
    assert graphics_state.image.is_opaque == (not mask)


@pytest.mark.may_warn("image samples skipped")
@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        (b"abcdef", "FlateDecode", b"abcdef"),
        (b"abcdef", "DCTDecode", None),
        (bytes(5 << 20), "Fl", None),
    ],
    ids=["flate", "jpeg", "too large"],
)
def test_image_samples(data, name, expected):
    image = Stream(zlib.compress(data), f"{IMAGE}/Filter/{name}")
    assert (
        read_last_graphics_state("/I Do", "/XObject<</I 6 0 R>>", image).image.read_samples()
        == expected
    )


def test_inline_image_properties():
    image = read_last_graphics_state("BI /W 2/H 1/BPC 8/CS/RGB/F/AHx ID 616263646566> EI").image
    assert (*image[:5], image.read_samples()) == (True, 2, 1, 3, 8, b"abcdef")


@pytest.mark.parametrize("operators", ["/G gs 1 g", "1 g /G gs", "/G gs 0 0 0 0 k"])
@pytest.mark.parametrize(
    ("entries", "function", "is_visible"),
    [
        (f"/TR{INVERSION}", "null", True),
        (f"/TR2[{INVERSION * 4}]", "null", True),
        (f"/TR{INVERSION}/TR2/Default", "null", False),
        ("/TR/Identity", "null", False),
        ("/TR<</FunctionType 2/Domain[0 1]/C0[.5]/N 2>>", "null", False),
        ("/TR 6 0 R", build_stream("\xff\x80\0", SAMPLED), True),
        ("/TR 6 0 R", build_stream("\0\x20\xff", SAMPLED), False),
        ("/TR 6 0 R", build_stream("{1 exch sub}", CALCULATOR), True),
        ("/TR 6 0 R", build_stream("{ }", CALCULATOR), False),
    ],
)
def test_white_text_under_a_transfer_function(operators, entries, function, is_visible):
    data = build_page(f"{operators} {show_text('a')}", f"/ExtGState<</G<<{entries}>>>>", function)
    assert extract_words(data) == ["a"] * is_visible


@pytest.mark.parametrize("operators", ["1 g q /G gs Q", "1 g /G gs /Reset gs"])
def test_transfer_function_is_reset_by_restore_or_identity(operators):
    states = f"/ExtGState<</G<</TR{INVERSION}>>/Reset<</TR/Identity>>>>"
    assert extract_words(build_page(f"{operators} {show_text('a')}", states)) == []
