"""Annotations are painted over the page, in the order of /Annots (ISO 32000-1, 12.5.5)."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from pdfminer_differences.content.graphics_objects import (
    UNIT_SQUARE,
    GraphicsObject,
    build_annotation_object,
)
from pdfminer_differences.content.model import GraphicsState, MarkedContent
from pdfminer_differences.geometry import IDENTITY
from pdfminer_differences.page.ocr_layer import is_scan
from pdfminer_differences.pdf.path import Path
from pdfminer_differences.pdf.resource_types import ImageProperties
from pdfminer_differences.tables.ruling_lines import find_ruling_lines
from tests.support.annotations import (
    FONT_RESOURCES,
    NEED_APPEARANCES,
    RECT,
    STAMP,
    TEXT_FIELD,
    build_annotated_pdf,
    build_appearance,
    encode_text_string,
    extract_annotation_lines,
)
from tests.support.builder import Stream, build_flate_stream

OVER_PAGE_TEXT = "/Rect[5 170 105 195]"
APPEARANCE = "/AP<</N 6 0 R>>"
FILL = "0 0 200 40 re f "
Z_QUAD = "/QuadPoints[5 195 105 195 5 170 105 170]"
BLACK_SQUARE = f"/Subtype/Square/IC[0]{RECT}"
STATES = "/ExtGState<</Half<</ca 0.5>>/Multiply<</BM/Multiply>>>>"


def build_form(content):
    resources = f"/Resources<</Font<</F 5 0 R>>{STATES}>>"
    return Stream(content.encode(), f"/Subtype/Form/BBox[0 0 200 40]{resources}")


def show_text(text, font="F"):
    return f"BT /{font} 10 Tf 5 10 Td ({text}) Tj ET "


def extract_words(data, **options):
    return extract_text(BytesIO(data), **options).split()


@pytest.mark.parametrize(
    ("entries", "content"),
    [
        *((f"/Subtype/{name}{APPEARANCE}", FILL) for name in ("Square", "Redact", "Stamp", "Text")),
        (f"/Subtype/FreeText{APPEARANCE}", f"1 g {FILL}"),
        (f"/Subtype/Square/CA 0.5{APPEARANCE}", FILL),  # table 170: not used with an appearance
        (f"/Subtype/Widget/FT/Tx/Ff 8192/V(secret){APPEARANCE}", FILL + "1 g " + show_text("pw")),
        ("/Subtype/Widget/FT/Btn/AS/Off/AP<</N<</Off 6 0 R>>>>", FILL),
        (f"/Subtype/Highlight/C[0 0 0]{APPEARANCE}", f"/Multiply gs {FILL}"),
        ("/Subtype/Square/IC[1 1 1]", ""),
        ("/Subtype/FreeText/C[1 1 0]", ""),
        ("/Subtype/Widget/FT/Tx/MK<</BG[1]>>", ""),
        ("/Subtype/Ink/C[0]/BS<</W 20>>/InkList[[5 183 105 183]]", ""),
        ("/Subtype/Ink/C[0]/Border[0 0 20]/InkList[[5 183 105 183]]", ""),
        (f"/Subtype/Highlight/C[0]{Z_QUAD}", ""),
        ("/Subtype/Highlight/C[0]/QuadPoints[5 170 105 170 105 195 5 195]", ""),
    ],
)
def test_an_opaque_annotation_covers_page_text(entries, content):
    data = build_annotated_pdf([entries + OVER_PAGE_TEXT], build_form(content))
    assert extract_words(data) == []
    assert extract_words(data, drop_hidden=False) == ["Page"]


@pytest.mark.parametrize(
    ("entries", "content"),
    [
        (f"/Subtype/Square{APPEARANCE}", f"/Half gs {FILL}"),
        (f"/Subtype/Square{APPEARANCE}", f"/Multiply gs 1 1 0 rg {FILL}"),
        (f"/Subtype/Square/IC[0]{APPEARANCE}", "0 0 200 40 re S"),
        (f"/Subtype/Square/BM/Multiply{APPEARANCE}", f"1 1 0 rg {FILL}"),
        (f"/Subtype/Square/F 2{APPEARANCE}", FILL),
        ("/Subtype/Square/IC[0]/F 32", ""),
        (f"/Subtype/Highlight/C[1 1 0]{APPEARANCE}", f"1 1 0 rg {FILL}"),
        (f"/Subtype/Highlight/C[1 1 0]{Z_QUAD}", ""),
        (f"/Subtype/Highlight/C[0]/CA 0.4{Z_QUAD}", ""),
        ("/Subtype/Square/IC[0]/CA 0.5", ""),
        ("/Subtype/Square/IC[]/C[0]", ""),
        ("/Subtype/Square/IC[0]/RD[50 0 0 0]", ""),
        ("/Subtype/Redact/IC[0]", ""),
        ("/Subtype/Link/C[0]", ""),
        ("/Subtype/Line/C[0]/BS<</W 20>>/L[5 183 105 183]", ""),
        ("/Subtype/Polygon/IC[0]/Vertices[5 170 105 170 105 195 5 195]", ""),
        ("/Subtype/Ink/C[0]/InkList[[5 183 105 183]]", ""),
        ("/Subtype/Widget/FT/Tx/MK<</BC[0]>>", ""),
        ("/Subtype/Widget/FT/Sig/MK<</BG[1]>>", ""),
    ],
)
def test_page_text_shows_through_other_annotations(entries, content):
    assert extract_words(build_annotated_pdf([entries + OVER_PAGE_TEXT], build_form(content))) == [
        "Page"
    ]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("/Subtype/Circle/IC[0]/Rect[-20 160 70 205]", []),
        ("/Subtype/Circle/IC[0]/Rect[5 0 400 195]", ["Page"]),  # in the corner of /Rect
        (f"/Subtype/Ink/C[0]/BS<</W 20>>/InkList[[5 183 105 183]]{RECT}", ["Page"]),
    ],
)
def test_a_default_appearance_covers_only_its_path_within_rect(entries, expected):
    assert extract_words(build_annotated_pdf([entries])) == expected


@pytest.mark.parametrize("field_type", ["Tx", "Btn"])
def test_a_widget_background_is_not_a_cover_without_an_acroform(field_type):
    data = build_annotated_pdf([f"/Subtype/Widget/FT/{field_type}/MK<</BG[1]>>{OVER_PAGE_TEXT}"])
    assert extract_words(data) == []
    assert extract_words(data.replace(b"/AcroForm", b"/Disabled")) == ["Page"]


def test_a_note_icon_is_not_a_cover():
    icon = f"/Subtype/Text/Rect[6 170 38 195]{APPEARANCE}"
    assert extract_words(build_annotated_pdf([icon], build_form(FILL))) == ["Page"]


@pytest.mark.parametrize("field", [STAMP, f"{TEXT_FIELD}/V(Seen)/DA(/F 10 Tf 1 0 0 rg)"])
def test_only_a_later_annotation_covers_a_field(field):
    stream = build_form("1 0 0 rg " + show_text("Seen"))
    assert extract_annotation_lines(build_annotated_pdf([field, BLACK_SQUARE], stream)) == []
    assert extract_annotation_lines(build_annotated_pdf([BLACK_SQUARE, field], stream)) == ["Seen"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (show_text("Seen") + FILL, []),
        (show_text("Seen", "Missing") + FILL, []),
        (show_text(r"\1\2\3\3", "Missing") + FILL, []),
        (FILL + show_text("Seen"), []),
        ("1 g " + show_text("Seen"), []),
        ("1 g " + show_text(r"\1\2\3\3", "Missing"), []),
        (FILL + "1 g " + show_text("Seen"), ["Seen"]),
        (FILL + "1 g " + show_text(r"\1\2\3\3", "Missing"), ["Seen"]),
    ],
)
@pytest.mark.parametrize("comb", ["", "/Ff 16777216/MaxLen 4"])
def test_a_field_is_tested_against_its_own_appearance(content, expected, comb):
    field = f"{TEXT_FIELD}{comb}/V(Seen){APPEARANCE}"
    assert extract_annotation_lines(build_annotated_pdf([field], build_form(content))) == expected


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("/DA(/F 10 Tf 1 g)", []),
        ("/DA(/F 10 Tf 1 g)/RV(<p>Seen</p>)", []),
        ("/DA(/F 10 Tf 1 g)/RV(<p>Seen</p>)/Ff 33554432", ["Seen"]),
        ("/DA(0 0 0 0 k /F 10 Tf)", []),
        ("/DA(/F 10 Tf 0 g)/MK<</BG[0]>>", []),
        ("/DA(/F 10 Tf 1 1 1 rg)/MK<</BG[0]>>", ["Seen"]),
        ("/DA(/F 10 Tf 0 g)/MK<</BG[1]>>", ["Seen"]),
    ],
)
@pytest.mark.parametrize("empty_appearance", ["", APPEARANCE])
def test_generated_appearance_uses_the_field_colors(entries, expected, empty_appearance):
    field = f"{TEXT_FIELD}/V(Seen){entries}{empty_appearance}"
    assert (
        extract_annotation_lines(
            build_annotated_pdf([field], build_form(""), form=NEED_APPEARANCES)
        )
        == expected
    )


@pytest.mark.parametrize("mask", ["XXXXXXXXXXX", "***-**-6789", "-----------"])
@pytest.mark.parametrize(("font", "form"), [("Missing", ""), ("F", NEED_APPEARANCES)])
def test_the_value_does_not_replace_a_mask(mask, font, form):
    field = f"{TEXT_FIELD}/V(123-45-6789){APPEARANCE}"
    assert extract_annotation_lines(
        build_annotated_pdf([field], build_appearance(mask, font=font), form=form)
    ) == [mask]


@pytest.mark.parametrize("value", ["(Zorbane)", encode_text_string("Ζωή")])
@pytest.mark.parametrize("font", ["/Missing 10 Tf", ""])
def test_the_value_does_not_replace_other_text_in_a_missing_font(value, font):
    stream = build_form(f"BT {font} 5 10 Td (Withheld) Tj ET")
    assert extract_annotation_lines(
        build_annotated_pdf([f"{TEXT_FIELD}/V{value}{APPEARANCE}"], stream)
    ) == ["Withheld"]


@pytest.mark.parametrize("matrix", ["", "/Matrix[0 1 -1 0 0 0]"])
def test_an_appearance_without_a_bbox_is_read(matrix):
    assert extract_annotation_lines(
        build_annotated_pdf([STAMP], build_appearance("Seen", FONT_RESOURCES + matrix))
    ) == ["Seen"]


def test_large_ink_appearances_leave_budget_for_a_later_field():
    ink = build_flate_stream(b"0 0 m " + b"1 1 l " * 10_000 + b"S")
    stream = Stream(ink.data, f"{ink.entries}/BBox[0 0 200 40]")
    annotations = [f"/Subtype/Ink{RECT}{APPEARANCE}"] * 50 + [f"{TEXT_FIELD}/V(Late)"]
    assert extract_annotation_lines(build_annotated_pdf(annotations, stream)) == ["Late"]


def test_a_field_border_is_not_a_ruling_line():
    border = GraphicsObject(
        "stroke", Path(b"0 0 100 20 re"), IDENTITY, GraphicsState(), MarkedContent()
    )
    assert len(find_ruling_lines([border], 0, False).horizontal) == 2
    assert find_ruling_lines([build_annotation_object(border)], 0, False) == ([], [])


def test_a_watermark_annotation_is_not_a_scan():
    graphics_state = GraphicsState(image=ImageProperties(False, 1, 1, 1, 8, lambda: None))
    image = GraphicsObject(
        "image", UNIT_SQUARE, (400, 0, 0, 200, 0, 0), graphics_state, MarkedContent()
    )
    assert not is_scan([build_annotation_object(image)], (0, 0, 400, 200))
