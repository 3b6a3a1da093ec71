"""Hidden text is dropped, and all other text is kept. PDFium is the oracle."""

import json
from io import BytesIO

import pdfplumber
import pytest

from pdfminer_differences import extract_text, inspect_fonts, patch
from tests.support.builder import Stream, build_pdf, build_simple_font, build_standard_font
from tests.support.extraction import extract_ltchars, remove_whitespace, run_cli, run_pdftotext

RESOURCES = (
    "/ExtGState<</Clear<</ca 0>>/NoStroke<</CA 0>>/Half<</ca .5>>/Opaque<</ca 1>>/Wide<</LW 60>>"
    "/Multiply<</BM/Multiply>>/Difference<</BM/Difference>>"
    "/Mask<</SMask<</S/Luminosity/G 6 0 R>>>>/NoMask<</SMask/None>>>>"
    "/ColorSpace<</Spot[/Separation/Ink/DeviceGray 9 0 R]/Cal[/CalGray<</WhitePoint[1 1 1]>>]>>"
    "/Shading<</Dark 10 0 R>>/Pattern<</Dark<</PatternType 2/Shading 10 0 R>>>>"
    "/XObject<</X 6 0 R>>/Properties<</Off 7 0 R/On 8 0 R>>"
)
FULL_PAGE_BBOX = "/BBox[0 0 400 200]"


def build_page(
    content, form="", entries=FULL_PAGE_BBOX, page_entries="/CropBox[0 0 400 200]", font=None
):
    """Return a PDF in which `form` is the content stream of the form XObject /X."""
    data = build_pdf(
        content,
        font or build_standard_font("Courier"),
        Stream(form.encode(), f"/Subtype/Form{entries}"),
        "<</Type/OCG/Name(off)>>",
        "<</Type/OCG/Name(on)>>",
        "<</FunctionType 2/Domain[0 1]/N 1/C0[1]/C1[0]>>",
        "<</ShadingType 2/ColorSpace/DeviceGray/Coords[-999 0 400 0]/Function 9 0 R>>",
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[7 0 R 8 0 R]/D<</OFF[7 0 R]>>>>>>",
        Stream(b"600 0 d0 0 g 0 0 500 700 re f"),
        resources=f"{RESOURCES}>>{page_entries}/PieceInfo<<",
    )
    return data.replace(b"/Root 1 0 R", b"/Root 11 0 R")


def show_word(state="", x=100, y=100, text="Hop"):
    """By default the word spans x = 100 to 118, and its outlines y = 98.3 to 106."""
    return f"q BT /F 10 Tf {x} {y} Td {state} ({text})Tj ET Q "


def fill_rectangle(state="", rectangle="90 90 50 30", operator="f"):
    return f"q {state} {rectangle} re {operator} Q "


def paint_image(matrix="400 0 0 200 0 0"):
    return f"q {matrix} cm BI /W 1/H 1/BPC 8/CS/G ID \x40 EI Q "


def build_type3_font(scale):
    entries = (
        f"/FontMatrix[{scale} 0 0 {scale} 0 0]/FontBBox[0 0 600 800]/CharProcs<</H 12 0 R"
        "/o 12 0 R/p 12 0 R>>/Encoding<</Differences[72/H 111/o/p]>>"
    )
    return build_simple_font(entries, subtype="Type3")


WORD, WHITE, UNPAINTED = show_word(), show_word("1 g"), show_word("3 Tr")
SCAN = f"q 400 0 0 200 0 0 cm BI /W 400/H 200/BPC 1/CS/G ID {'A' * 10_000} EI Q "  # stripes
LETTER_OUTLINE = "100 100 m 103 107 l 106 100 l f "  # a triangle of the size of a letter
MANY_STROKES = "100 100 m 101 101 l S " * 501
GROUP = f"{FULL_PAGE_BBOX}/Group<</S/Transparency>>"

HIDDEN = {
    "off the page": {
        "left of it": build_page(show_word(x=-30)),
        "below it": build_page(show_word(y=-10)),
        "above it": build_page(show_word(y=204)),
        "outside the CropBox": build_page(show_word(x=402)),
        "outside the MediaBox alone": build_page(
            show_word(y=220), page_entries="/CropBox[0 0 400 400]"
        ),
        "on a rotated page": build_page(
            show_word(x=402), page_entries="/CropBox[0 0 400 200]/Rotate 90"
        ),
    },
    "clipped": {
        "by a rectangle": build_page(f"0 0 50 50 re W n {WORD}"),
        "by a curve": build_page(f"0 0 m 50 0 50 50 0 50 c W* n {WORD}"),
        "by the first of two paths": build_page(f"0 0 50 50 re W n 0 0 400 200 re W n {WORD}"),
        "by two that do not meet": build_page(f"0 0 102 200 re W n 104 0 99 200 re W n {WORD}"),
        "by a form's box": build_page("/X Do", WORD, "/BBox[0 0 50 50]"),
        "by a moved form's box": build_page(
            "/X Do", WORD, "/BBox[0 0 50 50]/Matrix[1 0 0 1 80 80]"
        ),
        "in a clipped form": build_page("0 0 50 50 re W n /X Do", WORD),
    },
    "in a layer that is off": {
        "marked": build_page(f"/OC/Off BDC {WORD} EMC"),
        "within one that is on": build_page(f"/OC/Off BDC /OC/On BDC EMC {WORD} EMC"),
        "in a marked form": build_page("/OC/Off BDC /X Do EMC", WORD),
        "in its form": build_page("/X Do", WORD, f"{FULL_PAGE_BBOX}/OC 7 0 R"),
    },
    "too small": {
        "by its size": build_page(show_word("/F .1 Tf")),
        "by its matrix": build_page(show_word(".002 0 0 .002 100 100 Tm")),
        "flattened": build_page(show_word("1 0 0 .001 100 100 Tm")),
        "squeezed": build_page(show_word(".01 Tz")),
    },
    "invisible": {
        "mode 3": build_page(UNPAINTED),
        "mode 7": build_page(show_word("7 Tr")),
        "no alpha": build_page(show_word("/Clear gs")),
        "no alpha for its stroke": build_page(show_word("1 Tr /NoStroke gs")),
        "in a form with no alpha": build_page("/Clear gs /X Do", WORD),
        "in a group with no alpha": build_page("/Clear gs /X Do", f"/Opaque gs {WORD}", GROUP),
        "on a background": build_page(fill_rectangle(".5 g") + UNPAINTED),
        "on a ruling line": build_page(fill_rectangle(rectangle="90 102 50 1") + UNPAINTED),
        "on a large drawing": build_page(f"0 0 m 400 0 l 100 200 l f {UNPAINTED}"),
        "on a tiny path": build_page(f"101 101 m 102 101 l 102 102 l f {UNPAINTED}"),
        "beside a small image": build_page(paint_image("180 0 0 200 200 0") + UNPAINTED),
        "where a scan is blacked out": build_page(paint_image() + fill_rectangle() + UNPAINTED),
    },
    "the colour of its background": {
        "white": build_page(WHITE),
        "white in RGB": build_page(show_word("1 1 1 rg")),
        "white in CMYK": build_page(show_word("0 0 0 0 k")),
        "white in a named space": build_page(show_word("/Cal cs 1 sc")),
        "whiter than white": build_page(show_word("2 g")),
        "a step from white": build_page(show_word(".997 g")),
        "stroked in white": build_page(show_word("1 G 1 Tr")),
        "black on black": build_page(fill_rectangle() + WORD),
        "red on red": build_page(fill_rectangle("1 0 0 rg") + show_word("1 0 0 rg")),
        "on a box that just holds it": build_page(fill_rectangle(rectangle="100 98.2 18 9") + WORD),
        "on white over black": build_page(fill_rectangle() + fill_rectangle("1 g") + WHITE),
        "within a border": build_page(fill_rectangle(operator="S") + WHITE),
        "between rules": build_page(f"0 90 m 400 90 l 0 120 m 400 120 l S {WHITE}"),
        "on a box with no alpha": build_page(fill_rectangle("/Clear gs") + WHITE),
        "on a box that is off": build_page(f"/OC/Off BDC {fill_rectangle()} EMC {WHITE}"),
        "on a box that is clipped away": build_page(fill_rectangle("0 0 9 9 re W n") + WHITE),
    },
    "covered": {
        "by white": build_page(WORD + fill_rectangle("1 g")),
        "by a bar that just hides it": build_page(WORD + fill_rectangle(rectangle="100 98.2 18 9")),
        "by a bar that ends with the ink": build_page(
            WORD + fill_rectangle(rectangle="100.2 90 17.7 30")
        ),
        "by one of several bars": build_page(
            WORD + fill_rectangle(rectangle="0 0 50 50 re 90 90 50 30")
        ),
        "by four lines": build_page(f"{WORD} 90 90 m 140 90 l 140 120 l 90 120 l 90 90 l h f"),
        "by a box drawn backwards": build_page(WORD + fill_rectangle(rectangle="140 120 -50 -30")),
        "by a scaled box": build_page(WORD + fill_rectangle("100 0 0 100 0 0 cm", ".9 .9 .5 .3")),
        "by a box with a border": build_page(WORD + fill_rectangle("1 g", operator="B")),
        "by a form": build_page(f"{WORD} /X Do", fill_rectangle()),
        "after a mask is removed": build_page(WORD + fill_rectangle("/Mask gs /NoMask gs")),
        "on a scan": build_page(paint_image() + WORD + fill_rectangle()),
        "rotated": build_page(show_word("0 1 -1 0 110 95 Tm") + fill_rectangle()),
    },
}
HIDDEN_CASES = {
    f"{reason}: {name}": (reason, data)
    for reason, cases in HIDDEN.items()
    for name, data in cases.items()
}

VISIBLE = {
    "across the page's edge": build_page(show_word(x=396)),
    "across its left edge": build_page(show_word(x=-14)),
    "in an empty CropBox": build_page(WORD, page_entries="/CropBox[0 0 0 0]"),
    "across a clip": build_page(f"0 0 104 200 re W n {WORD}"),
    "with only its bottom in a clip": build_page(f"0 0 400 101 re W n {WORD}"),
    "rotated, across a clip": build_page(f"0 0 400 104 re W n {show_word('0 1 -1 0 100 100 Tm')}"),
    "after a clip is removed": build_page(f"q 0 0 9 9 re W n Q {WORD}"),
    "in a layer that is on": build_page(f"/OC/On BDC {WORD} EMC"),
    "after a layer that is off": build_page(f"/OC/Off BDC EMC {WORD}"),
    "small": build_page(show_word("/F .3 Tf")),
    "tiny, but scaled up": build_page(show_word("/F .01 Tf 1000 0 0 1000 100 100 Tm")),
    "tiny, in a Type 3 font with a large em": build_page(
        show_word("/F .1 Tf"), font=build_type3_font(0.1)
    ),
    "white, in a Type 3 font with its own colour": build_page(WHITE, font=build_type3_font(0.001)),
    "stroked": build_page(show_word("1 Tr /Clear gs")),
    "white, but stroked": build_page(show_word("1 g 2 Tr")),
    "in an unknown render mode": build_page(show_word("9 Tr")),
    "clipping a rectangle": build_page(
        f"BT /F 10 Tf 100 100 Td 7 Tr (Hop)Tj ET {fill_rectangle()}"
    ),
    "white, and clipping a rectangle": build_page(
        f"BT /F 10 Tf 100 100 Td 1 g 4 Tr (Hop)Tj ET {fill_rectangle('0 g')}"
    ),
    "pale": build_page(show_word(".95 g")),
    "in a full tint": build_page(show_word("/Spot cs 1 scn")),
    "white on black": build_page(fill_rectangle() + WHITE),
    "white on a spot colour": build_page(fill_rectangle("/Spot cs 1 scn") + WHITE),
    "white on an image": build_page(paint_image("50 0 0 30 90 90") + WHITE),
    "white on a shading": build_page(f"/Dark sh {WHITE}"),
    "white on a pattern": build_page(fill_rectangle("/Pattern cs /Dark scn") + WHITE),
    "white on a wide line": build_page(f"60 w 0 80 m 400 80 l S {WHITE}"),
    "white on a line widened by gs": build_page(f"/Wide gs 0 80 m 400 80 l S {WHITE}"),
    "white on a wide border": build_page(fill_rectangle("40 w", operator="S") + WHITE),
    "white on a large letter": build_page(
        show_word("/F 300 Tf", 10, 0, "\\267") + show_word("1 g", 90, 97)
    ),
    "white, and blended": build_page(fill_rectangle("1 g") + show_word("1 g /Difference gs")),
    "black on translucent black": build_page(fill_rectangle("/Half gs") + WORD),
    "black, half on black": build_page(fill_rectangle(rectangle="90 90 50 12") + WORD),
    "black, letter by letter off black": build_page(
        fill_rectangle(rectangle="90 90 17 30") + show_word("(H)Tj", text="op")
    ),
    "black on black in CMYK": build_page(fill_rectangle("0 0 0 1 k") + WORD),
    "drawn after a box": build_page(fill_rectangle("1 g") + WORD),
    "under a translucent box": build_page(WORD + fill_rectangle("/Half gs")),
    "under a multiplied box": build_page(WORD + fill_rectangle("1 1 0 rg /Multiply gs")),
    "under a masked box": build_page(WORD + fill_rectangle("/Mask gs"), entries=GROUP),
    "under a translucent group": build_page(
        f"{WORD} /Half gs /X Do", fill_rectangle("/Opaque gs"), GROUP
    ),
    "under a frame": build_page(
        WORD + fill_rectangle(rectangle="80 80 70 50 re 90 90 50 30", operator="f*")
    ),
    "under a frame that winds back": build_page(
        WORD + fill_rectangle(rectangle="80 80 70 50 re 140 90 -50 30")
    ),
    "under a triangle": build_page(f"{WORD} 90 90 m 140 90 l 140 112 l f"),
    "beside a box with a spur": build_page(f"{WORD} 90 90 m 140 90 l 95 90 l 95 120 l 90 120 l f"),
    "beside a box in a shaped clip": build_page(
        WORD + fill_rectangle("90 90 m 140 90 l 140 120 l W n")
    ),
    "beside a box in a slanted form": build_page(
        f"{WORD} /X Do",
        fill_rectangle(rectangle="-400 0 800 200"),
        "/BBox[0 0 9 200]/Matrix[1 0 2 1 0 0]",
    ),
    "beside a box clipped by letters": build_page(
        f"{WORD} BT /F 9 Tf 7 Tr ( )Tj ET {fill_rectangle()}"
    ),
    "under a box that is off": build_page(f"{WORD} /OC/Off BDC {fill_rectangle()} EMC"),
    "between two bars": build_page(WORD + fill_rectangle(rectangle="0 90 50 30 re 200 90 50 30")),
    "struck out": build_page(WORD + fill_rectangle(rectangle="90 102 50 3")),
    "with its top uncovered": build_page(WORD + fill_rectangle(rectangle="90 90 50 15")),
}

# These glyphs are not rendered, but an image may depict them, or the analysis is inconclusive.
UNDECIDED = {
    "over a scan": build_page(paint_image() + UNPAINTED),
    "under a scan": build_page(WORD + SCAN),
    "white under a scan": build_page(WHITE + SCAN),
    "under a white sheet and a scan": build_page(WORD + fill_rectangle("1 g") + SCAN),
    "just outside a scan": build_page(paint_image("250 0 0 200 150 0") + UNPAINTED),
    "outside a scan on a white sheet": build_page(
        fill_rectangle("1 g") + paint_image("250 0 0 200 150 0") + UNPAINTED
    ),
    "on a small image": build_page(paint_image("50 0 0 30 90 90") + UNPAINTED),
    "on a pattern": build_page(fill_rectangle("/Pattern cs /Dark scn") + UNPAINTED),
    "over an outline": build_page(LETTER_OUTLINE + UNPAINTED),
    "under an outline": build_page(show_word("/Clear gs") + LETTER_OUTLINE),
    "over a stem": build_page(fill_rectangle(rectangle="101 100 1 7") + UNPAINTED),
    "over a path of many parts": build_page("100 100 m 101 101 l " * 201 + f"S {UNPAINTED}"),
    "just above a clip, where a descender may reach": build_page(f"0 0 400 97.5 re W n {WORD}"),
    "small, under a rule": build_page(
        show_word("/F 1 Tf") + fill_rectangle(rectangle="90 99.5 50 1.9")
    ),
    "under a pattern": build_page(WORD + fill_rectangle("/Pattern cs /Dark scn")),
    "white among many glyphs": build_page(show_word("1 g -6 Tc", text="x" * 501) + WHITE),
    "among many shapes": build_page(MANY_STROKES + UNPAINTED),
    "small, in large units": build_page(
        show_word("/F .1 Tf"), page_entries="/CropBox[0 0 400 200]/UserUnit 10"
    ),
}


def extract_plain_text(data):
    return extract_text(BytesIO(data))


def extract_layout_text(data):
    patch()
    return "".join(character.get_text() for character in extract_ltchars(data))


def extract_pdfplumber_text(data):
    patch()
    with pdfplumber.open(BytesIO(data)) as document:
        return "".join(character["text"] for character in document.chars)


EXTRACTORS = extract_plain_text, extract_layout_text, extract_pdfplumber_text


@pytest.mark.parametrize("name", HIDDEN_CASES)
def test_hidden_text_is_dropped_and_counted(name):
    reason, data = HIDDEN_CASES[name]
    assert [remove_whitespace(extract(data)) for extract in EXTRACTORS] == ["", "", ""]
    assert inspect_fonts(BytesIO(data)).pages[0].hidden == {reason: 3}
    assert sorted(remove_whitespace(extract_text(BytesIO(data), drop_hidden=False))) == sorted(
        "Hop"
    )


@pytest.mark.parametrize("name", VISIBLE | UNDECIDED)
def test_visible_and_undecided_text_is_kept(name):
    data = (VISIBLE | UNDECIDED)[name]
    assert [set("Hop") - set(extract(data)) for extract in EXTRACTORS] == [set()] * 3


def is_rendered(data):
    pdfium = pytest.importorskip("pypdfium2")  # a dependency of pdfplumber
    blank = data.replace(b"(Hop)", b"(   )").replace(b"(op)", b"(  )")
    rendered, blank_rendered = (
        pdfium.PdfDocument(d)[0].render(2).to_numpy().astype(int) for d in (data, blank)
    )
    return abs(rendered - blank_rendered).max() > 4


def test_pdfium_renders_exactly_the_visible_cases():
    cases = {name: data for name, (_, data) in HIDDEN_CASES.items()} | VISIBLE
    differing = [name for name, data in cases.items() if is_rendered(data) != (name in VISIBLE)]
    assert differing == ["too small: flattened", "too small: squeezed"]  # each leaves a hairline


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0 0 125 200 re W n " + show_word(text="1250000.00 more"), "1250000.00"),
        ("0 0 109 200 re W n " + show_word("(12)Tj (50)Tj", text="00"), "125000"),
        (show_word(x=-40, text="one twelve"), "twelve"),
        (show_word(text="pay Bob now") + fill_rectangle(rectangle="123 90 20 30"), "pay now"),
        (
            show_word(text="old")
            + fill_rectangle("1 g", "90 90 28 30")
            + show_word(x=118, text="new"),
            "new",
        ),
        (WORD + "0 0 9 9 re W n " + show_word(x=118, text="out"), "Hop"),
        (show_word("(one)Tj 3 Tr (x)Tj 0 Tr", text="two"), "one two"),
        (show_word("(one)Tj 1 g (x)Tj 0 g", text="two"), "one two"),
        (show_word("/F 1 Tf (one)Tj 1 g .01 Tz ( )Tj 100 Tz 0 g", text="two"), "onetwo"),
        (f"/Span<</ActualText(Hop)>>BDC {WORD}{fill_rectangle()} EMC", ""),
    ],
)
def test_partly_hidden_words(content, expected):
    assert extract_plain_text(build_page(content)).split() == expected.split()


def test_a_bar_from_the_baseline_covers_letters_with_no_descender():
    assert (
        extract_plain_text(
            build_page(show_word(text="Hot") + fill_rectangle(rectangle="90 99.9 50 20"))
        ).strip()
        == ""
    )


def test_a_space_between_words_is_kept_in_any_color():
    assert extract_pdfplumber_text(build_page(show_word("(a)Tj 1 g ( )Tj 0 g", text="b"))) == "a b"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (paint_image() + UNPAINTED + show_word(y=20, text="1"), True),
        (WORD + SCAN, True),
        (paint_image() + WORD, False),
        (paint_image() + UNPAINTED + show_word(y=20, text="Caption"), False),
        (paint_image("180 0 0 200 0 0") + UNPAINTED, False),
    ],
)
def test_the_report_detects_an_ocr_layer(content, expected):
    assert inspect_fonts(BytesIO(build_page(content))).pages[0].ocr_layer is expected


def test_check_reports_hidden_text_inside_the_crop_box(tmp_path):
    covered_path, cropped_path = tmp_path / "barred.pdf", tmp_path / "cropped.pdf"
    covered_path.write_bytes(build_page(show_word(y=20) + show_word(text="a b") + fill_rectangle()))
    cropped_path.write_bytes(
        build_page(show_word(y=20) + show_word(x=500) + "0 0 9 9 re W n " + WORD)
    )
    output = run_cli("check", covered_path, cropped_path).stdout.decode()
    assert output.count("hidden text") == 1
    assert "barred.pdf (hidden text on page 1: covered)" in output
    entries = json.loads(run_cli("check", "--json", covered_path).stdout)
    assert entries["hidden_text"] == [{"number": 1, "hidden": {"covered": 2}}]


PDFTOTEXT_DROPS = {
    *(name for name in HIDDEN_CASES if name.startswith("in a layer")),
    *(f"off the page: {name}" for name in ("left of it", "below it", "above it")),
    "off the page: outside the MediaBox alone",
}


@pytest.mark.parametrize(
    "extract",
    [
        lambda data: extract_text(BytesIO(data), mode="pdftotext"),
        pytest.param(run_pdftotext, marks=pytest.mark.poppler),
    ],
    ids=["ours", "live"],
)
def test_pdftotext_drops_only_layers_and_what_is_outside_the_media_box(extract):
    empty = {name for name, (_, data) in HIDDEN_CASES.items() if not extract(data).strip()}
    assert empty == PDFTOTEXT_DROPS
