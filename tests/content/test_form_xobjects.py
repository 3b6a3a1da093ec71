"""The resources and state that a form XObject inherits (ISO 32000-1, 7.8.3, 8.10, 11.6.6)."""

import pytest

from tests.content.extraction import FORM, build_page, build_stream, extract_words, show_text
from tests.support.builder import build_simple_font, format_differences

PARTIAL_FORM = f"{FORM}/Resources<</ProcSet[/PDF]>>"
XOBJECTS = "/XObject<</X 6 0 R/Y 7 0 R>>"
FLT_MAX = "340282346638528859811704183484516925440.0"


def build_font_resource(glyph_name):
    return f"/Font<</G {build_simple_font(format_differences(f'1/{glyph_name}'))}>>"


@pytest.mark.parametrize("form_resources", ["/ProcSet[/PDF]", "/XObject<</Z 6 0 R>>"])
def test_a_form_inherits_an_xobject(form_resources):
    outer = build_stream("/Y Do", f"{FORM}/Resources<<{form_resources}>>")
    inner = build_stream(show_text("seen"), PARTIAL_FORM)
    assert extract_words(build_page("/X Do", XOBJECTS, outer, inner)) == ["seen"]


def test_a_form_takes_the_font_of_each_form_that_invokes_it():
    first, second = (
        build_stream(
            "/Z Do", f"{FORM}/Resources<<{build_font_resource(name)}/XObject<</Z 8 0 R>>>>"
        )
        for name in "ab"
    )
    shared = build_stream(show_text("\1", font="G"), PARTIAL_FORM)
    data = build_page("/X Do 1 0 0 1 0 50 cm /Y Do", XOBJECTS, first, second, shared)
    assert extract_words(data) == ["a", "b"]


def test_form_resource_overrides_an_inherited_one():
    form = build_stream(f"/G gs {show_text('seen')}", f"{FORM}/Resources<</ExtGState<</G<<>>>>>>")
    data = build_page("/X Do", f"{XOBJECTS}/ExtGState<</G<</ca 0>>>>", form)
    assert extract_words(data) == ["seen"]


@pytest.mark.parametrize(
    ("operators", "resources", "expected"),
    [
        ("/G gs", "/ExtGState<</G<</ca 0>>>>", []),
        ("/C cs 1 sc", "/ColorSpace<</C/DeviceGray>>", []),
        ("/Span/P BDC", "/Properties<</P<</ActualText(new)>>>>", ["new"]),
    ],
)
def test_a_form_inherits_the_other_categories(operators, resources, expected):
    form = build_stream(f"{operators} {show_text('old')} EMC", PARTIAL_FORM)
    assert extract_words(build_page("/X Do", XOBJECTS + resources, form)) == expected


@pytest.mark.parametrize(
    ("bbox", "expected"),
    [
        ("", ["seen"]),
        ("/BBox[0 0]", ["seen"]),
        ("/BBox/Name", ["seen"]),
        (f"/BBox[-{FLT_MAX} -{FLT_MAX} {FLT_MAX} {FLT_MAX}]", ["seen"]),
        (f"/BBox[500 0 {FLT_MAX} {FLT_MAX}]", []),
        ("/BBox[0 0 0 0]", []),
    ],
)
@pytest.mark.may_warn("expected an array")
def test_only_a_valid_bbox_clips(bbox, expected):
    form = build_stream(show_text("seen"), f"/Subtype/Form{bbox}")
    assert extract_words(build_page("/X Do", XOBJECTS, form)) == expected


@pytest.mark.parametrize(
    ("alpha", "group", "expected"),
    [
        ("/CA 0", "/Group<</S/Transparency>>", ["seen"]),
        ("/CA 0", "", []),
        ("/ca 0", "/Group<</S/Transparency>>", []),
        ("/ca 0", "", ["seen"]),
    ],
)
def test_a_group_resets_alpha_for_stroked_text(alpha, group, expected):
    form = build_stream(f"1 Tr {show_text('seen')}", FORM + group)
    data = build_page("/G gs /X Do", f"{XOBJECTS}/ExtGState<</G<<{alpha}>>>>", form)
    assert extract_words(data) == expected
