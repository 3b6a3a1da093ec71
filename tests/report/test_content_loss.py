"""A truncated file is `good` only if its pages are complete."""

from io import BytesIO

import pytest

from pdfminer_differences import inspect_fonts
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    build_type1_header,
    show_codes,
    wrap_cmap,
)

pytestmark = pytest.mark.may_warn("damaged file", "is missing", "cannot be decoded", "font ")
TO_UNICODE = Stream(wrap_cmap("beginbfchar <61> <0061> endbfchar"))
PROGRAM = Stream(build_type1_header({97: "a"}))
ANNOTATION = "<</Subtype/FreeText/Rect[0 0 99 20]/AP<</N 7 0 R>>>>"
APPEARANCE = Stream(b"BT /F 9 Tf (late) Tj ET", "/Subtype/Form/BBox[0 0 99 20]")


def build_test_pdf(font, *objects, annotations="[]"):
    data = build_pdf(show_codes(b"a boat"), font, *objects, "(the end)")
    return data.replace(b"/Contents 4", f"/Annots {annotations}/Contents 4".encode())


FILES = {
    "map": build_test_pdf(build_simple_font("/ToUnicode 6 0 R"), TO_UNICODE),
    "encoding": build_test_pdf(build_simple_font("/Encoding 6 0 R"), "<</Differences[97/e]>>"),
    "program": build_test_pdf(build_simple_font(descriptor="/FontFile 6 0 R"), PROGRAM),
    "array": build_test_pdf(build_simple_font(), "[]", annotations="6 0 R"),
    "annotation": build_test_pdf(
        build_simple_font(), "<</Subtype/FreeText>>", annotations="[6 0 R]"
    ),
    "appearance": build_test_pdf(
        build_simple_font(), ANNOTATION, APPEARANCE, annotations="[6 0 R]"
    ),
}


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_truncating_a_referenced_object_needs_ocr(data):
    end = data.index(b" 0 obj\n(the end)") - 1
    start = data.rindex(b" 0 obj", 0, end) - 1
    verdicts = [inspect_fonts(BytesIO(data[:n])).verdict for n in (start, end - 22, end)]
    assert verdicts == ["ocr", "ocr", "good"]


def test_dangling_reference_in_a_valid_file_is_null():
    data = build_pdf(show_codes(b"a boat"), build_simple_font("/ToUnicode 9 0 R"))
    assert inspect_fonts(BytesIO(data)).verdict == "good"
