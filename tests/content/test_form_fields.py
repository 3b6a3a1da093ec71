"""Value extraction for each field type. The expected text is the field's value."""

from io import BytesIO

import pdfplumber
import pytest

from pdfminer_differences import extract_text, patch
from pdfminer_differences.pdf.budget import CHARACTER_COST, SUPPLEMENT_LIMITS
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
from tests.support.builder import Stream

BBOX = "/BBox[0 0 200 40]"
APPEARANCE = "/AP<</N 6 0 R>>"
COMB = "/Subtype/Widget/FT/Tx/Ff 16777216/MaxLen 8"


def build_form_xobject(content, entries=BBOX + FONT_RESOURCES):
    return Stream(content.encode("latin-1"), f"/Subtype/Form{entries}")


def build_comb_appearance(text):
    operations = (
        f"BT /F 10 Tf {9 + 25 * n} 3 Td ({c}) Tj ET " for n, c in enumerate(text) if c != " "
    )
    return build_form_xobject("".join(operations), f"/BBox[0 0 200 14]{FONT_RESOURCES}")


@pytest.mark.parametrize(
    ("value", "appearance_text"),
    [("/V(AB 12)", "AB 12"), ("", "AB 123"), ("/V(15/01/24)", "150124"), ("/V(321)", "123")],
)
def test_stacked_comb_fields_are_separate_values(value, appearance_text):
    upper = f"{COMB}/Rect[100 64 300 78]{value}{APPEARANCE}"
    lower = f"{COMB}/Rect[100 50 300 64]/V(59263)/AP<</N 7 0 R>>"
    data = build_annotated_pdf(
        [upper, lower], build_comb_appearance(appearance_text), build_comb_appearance("59263")
    )
    assert extract_annotation_lines(data) == [appearance_text, "59263"]
    with patch(annotations=True), pdfplumber.open(BytesIO(data)) as document:
        assert document.pages[0].extract_text().splitlines() == ["Page", appearance_text, "59263"]


def test_a_comb_may_clip_each_cell():
    cell = "q {0} 0 25 40 re W n BT /F 10 Tf {0} 9 Td ({1}) Tj ET Q "
    stream = build_form_xobject("".join(cell.format(25 * n, n) for n in range(4)))
    assert extract_annotation_lines(build_annotated_pdf([f"{COMB}{RECT}{APPEARANCE}"], stream)) == [
        "0123"
    ]


def test_a_comb_of_two_rows_stays_as_drawn():
    stream = build_form_xobject("BT /F 10 Tf 5 25 Td (one) Tj 0 -15 Td (two) Tj ET")
    assert extract_annotation_lines(build_annotated_pdf([f"{COMB}{RECT}{APPEARANCE}"], stream)) == [
        "one",
        "two",
    ]


def test_rtl_comb_field_is_in_logical_order():
    names = "/Encoding<</Differences[97/afii57664/afii57665]>>"
    font = f"/Resources<</Font<</F<</Subtype/Type1/BaseFont/Courier{names}>>>>>>"
    stream = build_form_xobject("BT /F 10 Tf 20 Tc 5 9 Td (ba) Tj ET", BBOX + font)
    assert extract_annotation_lines(
        build_annotated_pdf([f"{COMB}{RECT}/V{encode_text_string('אב')}{APPEARANCE}"], stream)
    ) == ["אב"]


@pytest.mark.parametrize(
    ("choice", "lines"),
    [("/V(n)", ["No"]), ("/I[1 7]", ["No"]), ("/V[(Yes)(n)]", ["Yes", "No"]), ("", [])],
)
def test_list_box_extracts_only_the_selected_options(choice, lines):
    rows = build_form_xobject("BT /F 10 Tf 5 25 Td (Yes) Tj 0 -15 Td (No) Tj ET")
    assert (
        extract_annotation_lines(
            build_annotated_pdf([f"{WIDGET}/FT/Ch/Opt[(Yes)[(n)(No)]]{choice}{APPEARANCE}"], rows)
        )
        == lines
    )


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("/FT/Ch/Opt[(Yes)(No)]/V(No)/Rect[40 130 140 190]", "No"),
        ("/FT/Ch/Opt[(Yes)(No)]/V(No)/Rect[40 177 140 200]", "No"),
        ("/FT/Tx/Ff 4096/V(Note)/Rect[40 130 140 190]", "Note"),
        ("/FT/Tx/Ff 4096/V(Note)/Rect[40 174 140 192]", "Note"),
        ("/FT/Btn/AS/Yes/Rect[40 177 52 189]", "☑"),
    ],
)
def test_a_value_stays_on_its_labels_line(field, text):
    data = build_annotated_pdf([f"/Subtype/Widget/DA(/F 10 Tf){field}"])
    assert extract_text(BytesIO(data)).strip() == f"Page {text}"


@pytest.mark.parametrize(
    ("content", "mark"),
    [
        ("2 7 m 6 2 l 12 12 l S", "☑"),
        ("", "☑"),
        ("BT /ZaDb 10 Tf 5 9 Td (l) Tj ET", "●"),
        ("BT /ZaDb 0 Tf 5 9 Td (4) Tj ET", "☑"),
        ("BT /ZaDb 10 Tf 5 90 Td (4) Tj ET", "☑"),
        ("BT /F 10 Tf 5 9 Td (4) Tj ET", "☑"),
        ("BT /F 10 Tf 5 9 Td (X) Tj ET", "X"),
    ],
)
def test_only_a_checked_box_extracts_a_mark(content, mark):
    check_box = f"{WIDGET}/FT/Btn/AP<</N<</Yes 6 0 R/Off 6 0 R>>>>"
    assert extract_annotation_lines(
        build_annotated_pdf([f"{check_box}/AS/Yes"], build_form_xobject(content))
    ) == [mark]
    assert (
        extract_annotation_lines(
            build_annotated_pdf([f"{check_box}/AS/Off"], build_form_xobject(content))
        )
        == []
    )


def test_pdftotext_mode_omits_a_mark_without_a_glyph():
    check_box = f"{WIDGET}/FT/Btn/AP<</N<</Yes 6 0 R>>>>/AS/Yes"
    assert (
        extract_annotation_lines(
            build_annotated_pdf([check_box], build_form_xobject("2 7 m 6 2 l 12 12 l S")),
            mode="pdftotext",
        )
        == []
    )


@pytest.mark.parametrize(
    ("entries", "lines"),
    [
        ("/AP<</N<</B 6 0 R>>>>", ["☑"]),
        ("/AP<</N<</A 6 0 R>>>>", []),
        ("/AS/B/AP<</N<</A 6 0 R>>>>", []),
        ("/AS/B", ["☑"]),
        ("/AS/Off", []),
    ],
)
def test_only_the_selected_radio_button_extracts_a_mark(entries, lines):
    button = f"{WIDGET}/Parent<</FT/Btn/Ff 32768/V/B>>{entries}"
    assert (
        extract_annotation_lines(build_annotated_pdf([button], build_form_xobject("0 0 9 9 re f")))
        == lines
    )


def test_single_check_box_is_checked_despite_another_appearance_name():
    check_box = f"{WIDGET}/FT/Btn/T(k)/V/Yes/AS/Yes/AP<</N<</on 6 0 R/Off 6 0 R>>>>"
    assert extract_annotation_lines(build_annotated_pdf([check_box], build_form_xobject(""))) == [
        "☑"
    ]


@pytest.mark.parametrize(("reference", "lines"), [("7 0 R ", []), ("8 0 R ", ["☑"])])
def test_opt_array_identifies_radio_buttons_without_states(reference, lines):
    group = "<</FT/Btn/Ff 32768/V/B/Opt[(A)(B)]/Kids[7 0 R 8 0 R]>>"
    kid = f"<<{WIDGET}/Parent 6 0 R>>"
    assert extract_annotation_lines(build_annotated_pdf([reference], group, kid, kid)) == lines


@pytest.mark.parametrize(
    ("value", "appearance_text", "is_current"),
    [
        ("0.075", "7.5%", True),
        ("1250.499", "$1,250.50", True),
        ("-1250", "(1.250 EUR)", True),
        ("5551234567", "555.123.4567", True),
        ("2024-01-15", "15 Jan 24", True),
        ("D:20240115", "01/15/2024", True),
        ("ab12cd", "AB-12 CD", True),
        ("1000", "100", False),
        ("15", "1.5", False),
        ("0.08", "7.5%", False),
        ("2024-01-15", "16 Jan 24", False),
        ("Johnson", "John", False),
        ("Filled", "", False),
        ("", "Cleared", False),
    ],
)
def test_value_replaces_only_a_stale_appearance(value, appearance_text, is_current):
    data = build_annotated_pdf(
        [f"{TEXT_FIELD}/V({value}){APPEARANCE}"],
        build_appearance(appearance_text),
        form=NEED_APPEARANCES,
    )
    assert "".join(extract_annotation_lines(data)) == (appearance_text if is_current else value)


def test_appearance_is_kept_if_the_field_has_a_format_script():
    field = f"{TEXT_FIELD}/V(DE)/AA<</F<</S/JavaScript>>>>{APPEARANCE}"
    assert extract_annotation_lines(
        build_annotated_pdf([field], build_appearance("Germany"), form=NEED_APPEARANCES)
    ) == ["Germany"]


@pytest.mark.parametrize(
    "value",
    [
        "تاريخ 2024-01-15",
        "שלום (abc) 12",
        "Room 5 غرفة",
        "ಕರ್ನಾಟಕ",
        "हिन्दी कीर्ति",
        "கொடு",
        "เกี่ยวน้ำ",
        "می\u200cخواهم",
        "a´e ¨o",
        "e\u0301 ﬁ",
    ],
)
@pytest.mark.parametrize("flags", [0, 4096])
def test_value_is_extracted_unchanged(value, flags):
    data = build_annotated_pdf([f"{TEXT_FIELD}/Ff {flags}/V{encode_text_string(value)}"])
    assert extract_annotation_lines(data) == [value]


RICH_TEXT = (
    '<?xml version="1.0"?><body><style>p {}</style>'
    "<p>Caf<b>é</b>\n &amp; tea</p>a&#13;b<br/>c</body>"
)


@pytest.mark.parametrize("rich", [encode_text_string(RICH_TEXT), "6 0 R"])
def test_free_text_may_have_only_rich_text(rich):
    data = build_annotated_pdf(
        [f"/Subtype/FreeText/Rect[100 20 300 90]/RC {rich}"], Stream(RICH_TEXT.encode())
    )
    assert extract_annotation_lines(data) == ["Café & tea", "a", "b", "c"]


@pytest.mark.parametrize("resources", ["", "/Resources<</Font<</Helv 99 0 R>>>>"])
def test_a_missing_font_is_helvetica_in_windows_encoding(resources):
    text = build_appearance("caf\\351 \\200", BBOX + resources, "Helv")
    assert extract_annotation_lines(build_annotated_pdf([STAMP], text)) == ["café €"]
    outer = build_form_xobject("/X Do", f"{BBOX}/Resources<</XObject<</X 7 0 R>>>>")
    assert extract_annotation_lines(build_annotated_pdf([STAMP], outer, text)) == ["café €"]


@pytest.mark.parametrize("font", ["/Gone 10 Tf", ""])
def test_value_replaces_the_codes_of_a_missing_font(font):
    field = f"{TEXT_FIELD}/V{encode_text_string('Ζωή')}{APPEARANCE}"
    assert extract_annotation_lines(
        build_annotated_pdf([field], build_form_xobject(f"BT {font} 5 9 Td (abc) Tj ET"))
    ) == ["Ζωή"]


def test_repeated_annotation_reference_is_read_once():
    assert extract_annotation_lines(
        build_annotated_pdf(["7 0 R "] * 3000, build_appearance("x" * 30), f"<<{STAMP}>>")
    ) == ["x" * 30]


def test_clipped_text_leaves_budget_for_other_fields():
    long = build_appearance(after=f"BT /F 10 Tf 5 -99 Td ({'x' * 150_000}) Tj ET")
    late = "/Subtype/Widget/FT/Tx/V(Late)/Rect[100 10 300 30]"
    assert extract_annotation_lines(build_annotated_pdf([STAMP, late], long)) == ["Seen", "Late"]


def test_shared_options_are_read_once():
    count = SUPPLEMENT_LIMITS.page_units // (CHARACTER_COST * 50_000) + 1
    options = f"[[(v)(Label)]({'x' * 50_000})]"
    assert extract_annotation_lines(
        build_annotated_pdf([f"{WIDGET}/FT/Ch/Opt 6 0 R/V(v)"] * count, options)
    ) == ["Label"]
