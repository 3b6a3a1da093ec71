"""An annotation is visible only inside its clip, with optional content on (ISO 32000-1, 8.11)."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from tests.support.builder import Stream, build_pdf, build_standard_font

ON, OFF, VIEW_OFF, VIEW_ON, PRINT_ONLY, CYCLE = (f"{number} 0 R" for number in range(7, 13))
GROUPS = f"{ON} {OFF} {VIEW_OFF} {VIEW_ON} {PRINT_ONLY}"
TEXT = "BT /F 10 Tf 5 10 Td (Note)Tj ET"


def is_note_extracted(annotation="", default=f"/OFF[{OFF}]", form="", content=TEXT, copies=1):
    stamp = f"<</Subtype/Stamp/Rect[100 50 300 90]/AP<</N 6 0 R>>{annotation}>>"
    resources = f"/Resources<</Font<</F 5 0 R>>/Properties<</On {ON}/Off {OFF}>>>>"
    data = build_pdf(
        "",
        build_standard_font("Courier"),
        Stream(content.encode(), f"/Subtype/Form/BBox[0 0 200 40]{resources}{form}"),
        "<</Type/OCG/Name(on)>>",
        "<</Type/OCG/Name(off)>>",
        "<</Type/OCG/Name(unseen)/Usage<</View<</ViewState/OFF>>>>>>",
        "<</Type/OCG/Name(seen)/Usage<</View<</ViewState/ON>>>>>>",
        "<</Type/OCG/Name(silent)/Usage<</Print<</PrintState/ON>>>>>>",
        f"[/Not {CYCLE}]",
        f"<</Type/Catalog/Pages 14 0 R/OCProperties<</OCGs[{GROUPS}]/D<<{default}>>>>>>",
        "<</Type/Pages/Count 1/Kids[15 0 R]>>",
        f"<</Type/Page/MediaBox[0 0 400 200]/Resources<<>>/Annots[{stamp * copies}]>>",
    )
    return "Note" in extract_text(BytesIO(data.replace(b"/Root 1 0 R", b"/Root 13 0 R")))


def format_auto_state(event):
    return f"/AS[<</Event/{event}/Category[/View]/OCGs[{GROUPS}]>>]"


@pytest.mark.parametrize(
    ("group", "default", "expected"),
    [
        (ON, f"/OFF[{OFF}]", True),
        (OFF, f"/OFF[{OFF}]", False),
        (OFF, f"/OFF[null 3 {OFF}]", False),
        (ON, "/OFF 3", True),
        ("99 0 R", "/OFF[99 0 R]", True),
        (ON, f"/BaseState/OFF/ON[{ON}]", True),
        (OFF, f"/BaseState/OFF/ON[{ON}]", False),
        (VIEW_OFF, "", True),
        (VIEW_OFF, format_auto_state("View"), False),
        (VIEW_OFF, format_auto_state("Print"), True),
        (VIEW_ON, f"/OFF[{VIEW_ON}]{format_auto_state('View')}", True),
        (PRINT_ONLY, f"/OFF[{PRINT_ONLY}]{format_auto_state('View')}", False),
    ],
)
def test_the_default_configuration(group, default, expected):
    assert is_note_extracted(f"/OC {group}", default) is expected


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("", [True, True, False]),
        ("/P/AnyOn", [True, True, False]),
        ("/P/AllOn", [True, False, False]),
        ("/P/AnyOff", [False, True, True]),
        ("/P/AllOff", [False, False, True]),
    ],
)
def test_the_policy_of_a_membership(policy, expected):
    lists = (f"[{ON} {VIEW_ON}]", f"[{ON} {OFF}]", OFF)
    assert [
        is_note_extracted(f"/OC<</Type/OCMD/OCGs {each}{policy}>>") for each in lists
    ] == expected


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("", True),
        ("/OCGs[]/P/AnyOn", True),
        (f"/OCGs[null {OFF}]", False),
        (f"/VE[/And {ON} {OFF}]", False),
        (f"/VE[/Or {ON} {OFF}]", True),
        (f"/VE[/Or {OFF} {OFF}]", False),
        (f"/VE[/Not {ON}]", False),
        (f"/VE[/And {ON}[/Not {OFF}]]/OCGs {OFF}", True),
        (f"/VE {CYCLE}", True),
        (f"/VE[/Not {CYCLE}]", True),
        (f"/VE[/Xor {OFF}]", True),
    ],
)
def test_memberships_and_their_expressions(entries, expected):
    assert is_note_extracted(f"/OC<</Type/OCMD{entries}>>") is expected


def test_the_layer_of_the_appearance():
    assert [is_note_extracted(form=f"/OC {group}") for group in (ON, OFF)] == [True, False]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"/OC/On BDC {TEXT} EMC", True),
        (f"/OC/Off BDC {TEXT} EMC", False),
        (f"/OC/Off BDC /OC/On BDC {TEXT} EMC EMC", False),
        (f"/OC/Off BDC EMC {TEXT}", True),
        (f"0 0 50 30 re W n {TEXT}", True),
        (f"100 0 50 30 re W n {TEXT}", False),
        (f"0 30 50 10 re W n {TEXT}", False),
        (f"0 0 0 0 re W n {TEXT}", False),
        (f"q 0 0 0 0 re W n Q {TEXT}", True),
    ],
)
def test_layers_and_clips_inside_the_appearance(content, expected):
    assert is_note_extracted(content=content) is expected


def test_depth_limit_applies_per_expression():
    assert not is_note_extracted(f"/OC<</Type/OCMD/VE[/Not {ON}]>>", copies=150)


@pytest.mark.parametrize("groups", ["", "/OCGs[]", "/OCGs[5 0 R]", "/OCGs[6 0 R]"])
def test_only_a_group_listed_in_ocgs_can_be_off(groups):
    data = build_pdf(
        f"/OC/Layer BDC {TEXT} EMC",
        build_standard_font("Courier"),
        "<</Type/OCG/Name(layer)>>",
        f"<</Type/Catalog/Pages 2 0 R/OCProperties<<{groups}/D<</OFF[6 0 R]>>>>>>",
        resources="/Properties<</Layer 6 0 R>>",
    )
    text = extract_text(BytesIO(data.replace(b"/Root 1 0 R", b"/Root 7 0 R")))
    assert text.strip() == ("" if "6 0 R" in groups else "Note")
