"""Form fields and annotations. Expected positions are derived from ISO 32000-1, 12.5.5."""

from io import BytesIO

import pdfplumber
import pytest
from pdfminer import high_level
from pdfminer.pdfdocument import PDFDocument

from pdfminer_differences import patch
from pdfminer_differences.adapters.pdfminer.document import PageSelection
from pdfminer_differences.options import Options
from pdfminer_differences.pdf.annotations import MAX_APPEARANCE_BYTES
from pdfminer_differences.pdf.form_fields import MAX_VALUE_BYTES
from pdfminer_differences.report.font_usage import FontUsageCollector
from tests.support.annotations import (
    FONT_RESOURCES,
    NEED_APPEARANCES,
    RECT,
    STAMP,
    TEXT_FIELD,
    WIDGET,
    build_annotated_pdf,
    build_appearance,
    encode_text_string,
    extract_annotation_lines,
)
from tests.support.builder import Stream, build_flate_stream, build_standard_font
from tests.support.extraction import extract_ltchars


def extract_x_ltchar(data):
    with patch(annotations=True):
        (character,) = (c for c in extract_ltchars(data) if c.get_text() == "X")
    return character


@pytest.mark.parametrize(
    ("entries", "flags", "page", "matrix"),
    [
        ("/BBox[0 0 200 40]", 0, "", (1, 0, 0, 1, 105, 60)),
        ("/BBox[100 20 0 0]", 0, "", (2, 0, 0, 2, 110, 70)),
        ("/BBox[-10 -5 190 35]/Matrix[1 0 0 1 70 70]", 0, "", (1, 0, 0, 1, 115, 65)),
        ("/BBox[0 0 40 200]/Matrix[0 1 -1 0 0 0]", 0, "", (0, 1, -1, 0, 290, 55)),
        ("/BBox[0 0 200 40]", 0, "/Rotate 90", (0, -1, 1, 0, 60, 295)),
        ("/BBox[0 0 200 40]", 16, "/Rotate 90", (1, 0, 0, 1, 95, 270)),
    ],
)
def test_an_appearance_is_fitted_to_its_rectangle(entries, flags, page, matrix):
    data = build_annotated_pdf(
        [f"{STAMP}/F {flags}"], build_appearance("X", entries + FONT_RESOURCES), page=page
    )
    assert extract_x_ltchar(data).matrix == pytest.approx(matrix)


@pytest.mark.parametrize(
    ("state", "lines"), [("/AS/A", ["One"]), ("/AS/B", ["Two"]), ("/AS/Off", []), ("", ["One"])]
)
def test_appearance_state_selects_the_appearance(state, lines):
    button = f"{WIDGET}/FT/Btn/V/A/AP<</N<</A 6 0 R/B 7 0 R>>>>{state}"
    assert (
        extract_annotation_lines(
            build_annotated_pdf(
                [button], build_appearance("One"), build_appearance("Two"), form=NEED_APPEARANCES
            )
        )
        == lines
    )


def test_clipped_text_is_neither_read_nor_counted():
    scrolled = "BT /F 10 Tf 5 -8 Td (Below) Tj 0 50 Td (Above) Tj ET"
    data = build_annotated_pdf(
        [STAMP], build_appearance("In view", f"/BBox[0 0 18 40]{FONT_RESOURCES}", after=scrolled)
    )
    assert extract_annotation_lines(data) == ["In"]
    collector = FontUsageCollector(Options())
    collector.collect_usage(BytesIO(data), PageSelection())
    assert sum(usage.glyph_counts.total() for usage in collector.usages.values()) == len("PageIn ")


@pytest.mark.parametrize("resources", ["", "/Resources<</ProcSet[/PDF]>>"])
def test_appearance_falls_back_to_acroform_fonts(resources):
    form = f"/DR<</Font<</G {build_standard_font('Symbol')}>>>>"
    stream = build_appearance("abg", f"/BBox[0 0 200 40]{resources}", "G")
    assert extract_annotation_lines(
        build_annotated_pdf([f"{TEXT_FIELD}/AP<</N 6 0 R>>"], stream, form=form)
    ) == ["αβγ"]


def test_check_box_without_its_font_extracts_a_check_mark():
    box = f"{WIDGET}/FT/Btn/AS/Yes/AP<</N<</Yes 6 0 R>>>>"
    assert extract_annotation_lines(
        build_annotated_pdf([box], build_appearance("4", font="ZaDb"))
    ) == ["✔"]


@pytest.mark.parametrize(
    ("annotation", "lines"),
    [
        (f"{TEXT_FIELD}/V(Chlo\\353 1100)", ["Chloë 1100"]),
        (f"{TEXT_FIELD}/V{encode_text_string('Ζωή 東京 𠮷')}", ["Ζωή 東京 𠮷"]),
        (f"{TEXT_FIELD}/V(a\\rb\\tc\\000)", ["a b c"]),
        (f"{TEXT_FIELD}/V 7 0 R", ["streamed"]),
        (f"{TEXT_FIELD}/Ff 4096/V(one\\r\\ntwo)", ["one", "two"]),
        (f"{TEXT_FIELD}/Ff 4096/V({'a' * 20} {'b' * 20})", ["a" * 20, "b" * 20]),
        (f"{TEXT_FIELD}/V({'long ' * 40}end)", [f"{'long ' * 40}end"]),
        (f"{WIDGET}/Parent 6 0 R", ["inherited"]),
        (f"{WIDGET}/FT/Ch/V(r)/Opt[[(g)(Green)][(r)(Red)]]", ["Red"]),
        (f"{WIDGET}/FT/Ch/V[(g)(Blue)]/Opt[[(g)(Green)](Red)(Blue)]", ["Green", "Blue"]),
        (f"/Subtype/FreeText{RECT}/Contents(A note)", ["A note"]),
        (f"/Subtype/Text{RECT}/Contents(A closed note)", []),
        (f"{WIDGET}/FT/Btn/V/Yes/MK<</CA(4)>>", ["☑"]),
        (TEXT_FIELD, []),
    ],
)
def test_value_is_used_if_the_appearance_is_missing(annotation, lines):
    parent = "<</FT/Tx/V(inherited)/Parent 6 0 R>>"  # a /Parent cycle
    assert (
        extract_annotation_lines(build_annotated_pdf([annotation], parent, Stream(b"streamed")))
        == lines
    )


@pytest.mark.parametrize(("form", "lines"), [("", ["Old"]), (NEED_APPEARANCES, ["New"])])
def test_need_appearances_regenerates_the_appearance(form, lines):
    field = f"{TEXT_FIELD}/V(New)/AP<</N 6 0 R>>"
    assert (
        extract_annotation_lines(build_annotated_pdf([field], build_appearance("Old"), form=form))
        == lines
    )


@pytest.mark.parametrize(
    ("entries", "edge", "expected"),
    [("", "x0", 100), ("/Q 2", "x1", 300), ("/MK<</R 90>>", "y0", 50), ("", "size", 8)],
)
def test_generated_appearance_uses_alignment_rotation_and_size(entries, edge, expected):
    data = build_annotated_pdf([f"{TEXT_FIELD}/V(X){entries}"], form="/DA(/Helv 8 Tf 0 g)")
    assert getattr(extract_x_ltchar(data), edge) == pytest.approx(expected)


@pytest.mark.parametrize(
    "annotation",
    [
        f"{STAMP}/F 2",
        f"{STAMP}/F 32",
        STAMP.replace("Stamp", "Popup"),
        f"{TEXT_FIELD}/F 2/V(hidden)",
        f"{TEXT_FIELD}/Ff 8192/V(secret)",
        f"{WIDGET}/Parent<</FT/Tx/Ff 8192>>/AP<</N 6 0 R>>",
    ],
)
def test_hidden_annotation_has_no_text(annotation):
    assert extract_annotation_lines(build_annotated_pdf([annotation], build_appearance())) == []


_FORM_WITH_XOBJECT = "/Subtype/Form/BBox[0 0 200 40]/Resources<</XObject<</X {} 0 R>>>>"
_OVERSIZED_STREAM = build_flate_stream(
    b"BT /F 9 Tf 5 9 Td (Huge) Tj ET" + b" " * MAX_APPEARANCE_BYTES
)
INVALID_ANNOTATIONS = {
    "no dictionary": ("4 0 R ", []),
    "no object": ("99 0 R ", []),
    "short rectangle": ("/Rect[1 2]/AP<</N 6 0 R>>", []),
    "empty rectangle": ("/Subtype/Widget/FT/Tx/V(x)/Rect[0 0 0 0]", []),
    "singular": (
        None,
        [build_appearance("x", f"/BBox[0 0 200 40]/Matrix[1 1 1 1 0 0]{FONT_RESOURCES}")],
    ),
    "recursive form": (None, [Stream(b"/X Do", _FORM_WITH_XOBJECT.format(7))]),
    "raises in a form": (
        None,
        [
            Stream(b"/X Do", _FORM_WITH_XOBJECT.format(8)),
            Stream(b"", "/Subtype/Form/BBox[0 0 9 9]/Filter/No"),
        ],
    ),
    "huge appearance": (
        None,
        [
            Stream(
                _OVERSIZED_STREAM.data,
                f"{_OVERSIZED_STREAM.entries}/BBox[0 0 200 40]{FONT_RESOURCES}",
            )
        ],
    ),
    "huge value": (f"{TEXT_FIELD}/V({'x' * (MAX_VALUE_BYTES + 1)})", []),
}


@pytest.mark.may_warn("an annotation cannot be read")
@pytest.mark.may_warn("form XObject skipped", "cannot be decoded")
@pytest.mark.parametrize("case", INVALID_ANNOTATIONS)
def test_invalid_annotation_loses_only_its_own_text(case):
    annotation, objects = INVALID_ANNOTATIONS[case]
    annotation = annotation or "/Rect[0 0 200 40]/AP<</N 7 0 R>>"
    assert extract_annotation_lines(
        build_annotated_pdf([annotation, STAMP], build_appearance(), *objects)
    ) == ["Seen"]


@pytest.mark.may_warn("an annotation cannot be read: a field has more than 32 parents")
@pytest.mark.parametrize(("parent_count", "lines"), [(32, ["Kid"]), (33, [])])
def test_a_field_has_at_most_32_parents(parent_count, lines, caplog):
    ancestors = [f"<</Parent {7 + n} 0 R>>" for n in range(parent_count - 1)]
    assert (
        extract_annotation_lines(
            build_annotated_pdf([f"{TEXT_FIELD}/V(Kid)/Parent 6 0 R"], *ancestors, "<</Ff 0>>")
        )
        == lines
    )
    assert ("more than 32 parents" in caplog.text) == (not lines)


def test_every_adapter_extracts_annotations_by_default():
    data = build_annotated_pdf([STAMP], build_appearance(after="0 0 9 9 re S"))

    def extract_with_pdfplumber():
        with pdfplumber.open(BytesIO(data)) as document:
            return "".join(c["text"] for c in document.chars), document.rects

    with patch():
        assert high_level.extract_text(BytesIO(data)).split() == ["Page", "Seen"]
        assert len(extract_ltchars(data)) == len("PageSeen")
        assert extract_with_pdfplumber() == ("PageSeen", [])
    with patch(annotations=False):
        assert extract_with_pdfplumber() == ("Page", [])
    assert (
        extract_annotation_lines(data, annotations=False)
        == extract_annotation_lines(data, mode="strict")
        == []
    )


def test_without_caching_a_shared_object_is_parsed_once_and_not_kept(monkeypatch):
    parsed, parse = [], PDFDocument._getobj_parse

    def record_parse(self, position, object_id):
        parsed.append((object_id, self))
        return parse(self, position, object_id)

    monkeypatch.setattr(PDFDocument, "_getobj_parse", record_parse)
    assert extract_annotation_lines(
        build_annotated_pdf([STAMP] * 9, build_appearance()), caching=False
    ) == ["Seen"]
    (document,) = (document for object_id, document in parsed if object_id == 6)
    assert (document.caching, document._cached_objs) == (False, {})


def test_a_long_value_uses_the_width_of_its_field():
    last = extract_x_ltchar(build_annotated_pdf([f"{TEXT_FIELD}/Ff 4096/Q 2/V({'word ' * 400}X)"]))
    assert last.y0 >= 50
    assert last.size > 2  # 2,000 characters in 200 by 40 points leave 4 square points for each
