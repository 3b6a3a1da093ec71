"""Right-to-left lines. python-bidi gives the visual order, and extraction must invert it."""

import random
from io import BytesIO

import pdfplumber
import pytest
from bidi import get_display
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfminer import high_level
from pdfminer.layout import LAParams

from pdfminer_differences import extract_text, patch, unpatch
from pdfminer_differences.adapters.pdfminer import patching
from pdfminer_differences.page import actual_text
from tests.support.builder import build_pdf, build_standard_font
from tests.support.extraction import extract_ltchars
from tests.support.positioned_glyphs import (
    build_glyph_pdf,
    extract_glyph_text,
    position_glyphs,
    wrap_in_actual_text,
)

MIRRORED = str.maketrans("()[]⟨⟩«»", ")(][⟩⟨»«")


def draw_visual(text, **position):
    """Return the glyphs of a line. `get_display` mirrors the brackets of RTL runs (rule L4)."""
    return position_glyphs(get_display(text), **position)


def call_pdfplumber(glyphs, method="extract_text", *arguments, **keywords):
    with pdfplumber.open(BytesIO(build_glyph_pdf(glyphs))) as document:
        return getattr(document.pages[0], method)(*arguments, **keywords)


LINES = [
    "שלום עולם",
    "מחיר הכרטיס 45 שקלים.",
    "מחיר 1,234.50 או 50% או 03-555 בלבד",
    "السعر 50% من 2020-2021 أو ١٢٧ فقط",
    "גרסת Windows 11 החדשה ביותר",
    "תקן 3GPP החדש",
    "המכון הלאומי New York (NY) הוקם מזמן",
    "המכון הלאומי (NY) הוקם [מזמן] שם",
    "the word שלום עולם means hello world",
    "they say שלום (עולם) to all who come by",
    "chapter 12 of the book פרק 3 בספר is short",
]


@pytest.mark.parametrize("text", LINES)
def test_logical_order_is_independent_of_content_order(text):
    glyphs = draw_visual(text)
    shuffled = random.Random(1).sample(glyphs, len(glyphs))
    assert [extract_glyph_text(order) for order in (glyphs, glyphs[::-1], shuffled)] == [text] * 3
    patch()
    assert call_pdfplumber(glyphs) == text


def generate_words(alphabet):
    return st.text(alphabet, min_size=2, max_size=6)


@st.composite
def generate_mixed_lines(draw):
    """Generate lines with opposite-direction phrases between longer words of the base script."""
    rtl_words = generate_words(draw(st.sampled_from(["אבגדהו", "بتثجحس"])))
    base_words, foreign = draw(st.permutations([rtl_words, generate_words("abcdef")]))
    phrase = st.lists(foreign, min_size=1, max_size=2).map(" ".join)
    number = st.from_regex(r"[0-9]{1,3}([.,][0-9]{1,2})?", fullmatch=True)
    insert = st.tuples(
        st.sampled_from(["{}", "({})", "[{}]", "{},"]), st.one_of(base_words, phrase, number)
    )
    parts = [draw(base_words) * 7]
    for form, text in draw(st.lists(insert, max_size=3)):
        parts += form.format(text), draw(base_words) * 7
    return " ".join(parts) + draw(st.sampled_from(["", ".", "!"]))


@pytest.mark.slow
@settings(max_examples=150)
@given(generate_mixed_lines())
def test_mixed_direction_text_round_trips(text):
    assert extract_glyph_text(draw_visual(text)) == text


def test_brackets_mapped_by_shape_are_mirrored():
    lines = ["סעיף (פסקה) בדוח", "סעיף ( פסקה ) בדוח"]  # the second is ambiguous alone
    glyph_lines = [
        draw_visual(line.translate(MIRRORED), y=100 - 11 * n) for n, line in enumerate(lines)
    ]
    assert extract_glyph_text(glyph_lines[0] + glyph_lines[1]) == "\n".join(lines)
    patch()
    assert call_pdfplumber(glyph_lines[0] + glyph_lines[1]) == "\n".join(lines)


@pytest.mark.parametrize("text", ["גרסת C++ החדשה", "גרסת C# החדשה"])
def test_trailing_symbols_stay_with_a_latin_name(text):
    first, name, last = text.split()
    assert extract_glyph_text(position_glyphs(f"{last[::-1]} {name} {first[::-1]}")) == text


def test_phone_number_groups_stay_in_ltr_order():
    assert extract_glyph_text(position_glyphs("+972 3 555-1234 :ןופלט")) == "טלפון: +972 3 555-1234"


def draw_unmirrored(text, **position):
    """The glyphs of a right-to-left line whose brackets map to the typed characters."""
    return draw_visual(text.translate(MIRRORED), **position)


@pytest.mark.parametrize("draw", [draw_visual, draw_unmirrored])
@pytest.mark.parametrize("text", ["סעיף(פסקה)בדוח", "סעיף ⟨פסקה⟩ בדוח", "סעיף «פסקה» בדוח"])
def test_a_pair_of_brackets_opens_before_it_closes(text, draw):
    assert extract_glyph_text(draw(text)) == text


def test_unmatched_brackets_are_oriented_by_adjacent_spaces():
    assert extract_glyph_text(draw_visual("סוף) ועוד (התחלה")) == "סוף) ועוד (התחלה"


def extract_without_layout(glyphs):
    patch()
    output = BytesIO()
    high_level.extract_text_to_fp(BytesIO(build_glyph_pdf(glyphs)), output)
    return output.getvalue().decode().strip()


@pytest.mark.parametrize("text", ["פרקים 12 34 בספר", "פרק (ראשון בספר"])
def test_gaps_separate_words_without_layout_analysis(text):
    glyphs = [glyph for glyph in draw_unmirrored(text) if glyph[0] != " "]
    assert extract_without_layout(glyphs) == text.replace(" ", "")


HEBREW = "כל בני האדם נולדו בני חורין"


def draw_below_hebrew(visual_text, indent=0):
    """Draw a Hebrew line, and `visual_text` ending `indent` characters before its right margin."""
    return draw_visual(HEBREW) + position_glyphs(
        visual_text, x=100 + 6 * (len(HEBREW) - len(visual_text) - indent), y=60
    )


@pytest.mark.parametrize(
    ("text", "visual_order", "indent"),
    [
        ("(CSCC)", ")CSCC(", 9),
        ("(see Smith", "see Smith(", 9),
        ("The end.", ".The end", 0),
        ("(see above)!", "!)see above(", 0),
        ("(see above)!", "!(see above)", 0),
    ],
)
def test_a_latin_line_in_a_right_to_left_paragraph(text, visual_order, indent):
    """`visual_order` follows UAX #9 up to rule L2; the last case also applies L4, mirroring.

    After L4, "(see Smith" is "see Smith)", which is indistinguishable from a left-to-right line.
    """
    glyphs = draw_below_hebrew(visual_order, indent)
    assert extract_glyph_text(glyphs).splitlines()[-1] == text
    assert extract_without_layout(glyphs) == HEBREW + text
    assert call_pdfplumber(glyphs) == f"{HEBREW}\n{text}"


@pytest.mark.parametrize(("text", "indent"), [("(CSCC)", 0), ("The end.", 0), (".NET Core", 9)])
def test_ltr_latin_line_is_unchanged(text, indent):
    glyphs = draw_below_hebrew(text, indent)
    patch()
    assert [
        output.splitlines()[-1] for output in (extract_glyph_text(glyphs), call_pdfplumber(glyphs))
    ] == [text] * 2


def test_latin_line_beside_an_rtl_column_is_unchanged():
    glyphs = (
        draw_visual(HEBREW, x=300)
        + draw_visual(HEBREW, x=300, y=89)
        + position_glyphs("End.", x=476, y=78)
    )
    glyphs += draw_visual("חורין", x=300, y=78) + position_glyphs("Go.", x=20, y=100)
    assert {"End.", "Go."} <= set(extract_glyph_text(glyphs).split())


def test_period_may_start_a_line_on_an_ltr_page():
    assert ".NET Core runs" in extract_glyph_text(
        position_glyphs(".NET Core runs") + draw_visual("כן", x=400)
    )


def test_a_line_of_mostly_latin_follows_its_paragraph():
    lines = ["כל בני האדם נולדו בני חורין ושווים בערכם", "ראו https example org"]
    assert extract_glyph_text(draw_visual(lines[0]) + draw_visual(lines[1], y=89)) == "\n".join(
        lines
    )


@pytest.mark.parametrize("ligature", ["لا", "ال"])
def test_lam_alef_ligature_is_correct_in_either_mapping_order(ligature):
    assert extract_glyph_text(position_glyphs(["م", ligature, "س"])) == "سلام"


def test_other_multi_letter_glyphs_are_not_reversed():
    assert (
        extract_glyph_text(position_glyphs(["ت", "با", "ا", "خ", "ت", "ن", "لا", "ا"]))
        == "الانتخابات"
    )


def test_zero_width_letter_follows_its_base():
    glyphs = position_glyphs("مالس", widths={"ا": 0})
    patch()
    assert (extract_glyph_text(glyphs), call_pdfplumber(glyphs)) == ("سلام", "سلام")


def test_slanted_zero_width_letter_follows_its_base():
    slant = "ET 1 0 0.25 1 0 0 cm BT"
    data = build_glyph_pdf([slant, *position_glyphs("مالس", widths={"ا": 0})])
    patch()
    assert "لا" in [character.get_text() for character in extract_ltchars(data)]


def test_a_non_joiner_with_a_width_splits_no_word():
    glyphs = [*position_glyphs("وخیم", widths={"ی": 9}), ("\u200c", 112, 100, 3)]
    patch()
    assert call_pdfplumber(glyphs) == "می\u200cخو"


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("offset", [0, 3])
def test_a_point_stays_with_its_letter(reverse, offset):
    final, letter, first = position_glyphs("ןבא")
    glyphs = [final, ("\u05b6", letter[1] + offset, 97, 0), letter, first]
    assert extract_glyph_text(glyphs[::-1] if reverse else glyphs) == "אב\u05b6ן"


@pytest.mark.parametrize("reverse", [False, True])
def test_ambiguous_point_follows_the_dominant_drawing_order(reverse):
    mem, yod, he, lamed, alef, bet, kaf = position_glyphs("םיהלאבכ")
    glyphs = [mem, yod]
    for letter, point in zip(
        (he, lamed, alef, bet, kaf), "\u05b4\u05b9\u05b1\u05b8\u05b7", strict=True
    ):
        glyphs += (point, letter[1] + (-2 if letter is lamed else 2), 100, 0), letter
    expected = "כ\u05b7ב\u05b8א\u05b1ל\u05b9ה\u05b4ים"
    assert extract_glyph_text(glyphs[::-1] if reverse else glyphs) == expected


def test_word_final_mark_determines_the_base_of_inner_marks():
    beh, teh, kaf = position_glyphs("بتك")
    fathas = [("\u064e", x, 100, 0) for x in (101, 104, 110)]
    glyphs = [fathas[0], beh, fathas[1], teh, fathas[2], kaf]
    assert extract_glyph_text(glyphs) == "ك\u064eت\u064eب\u064e"


def test_hebrew_points_come_in_the_order_of_their_combining_classes():
    dagesh, qamats = (("\u05bc", 102, 100, 0), ("\u05b8", 102, 100, 0))
    assert extract_glyph_text([*position_glyphs("ב"), dagesh, qamats]) == "ב\u05b8\u05bc"


def test_actual_text_is_logical_already():
    first, *rest = position_glyphs("xyz")
    assert (
        extract_glyph_text(
            [*position_glyphs("וד ", x=82), *wrap_in_actual_text("אבג", [first, *rest])]
        )
        == "אבג דו"
    )


def test_reversed_chars():
    content = "BT /F 10 Tf /ReversedChars BMC ( olleH) Tj EMC ET"
    assert (
        extract_text(BytesIO(build_pdf(content, build_standard_font("Courier")))).strip() == "Hello"
    )
    assert (
        extract_glyph_text(["/ReversedChars BMC", *draw_visual("שלום עולם"), "EMC"]) == "שלום עולם"
    )


def test_arabic_under_reversed_chars_is_still_arabic():
    text = "السعر 50% من 2020-2021"
    assert extract_glyph_text(["/ReversedChars BMC", *draw_visual(text), "EMC"]) == text


@pytest.mark.parametrize(("x", "width"), [(106, 0), (106.2, 3)])
def test_a_space_under_a_letter_splits_no_word(x, width):
    assert extract_glyph_text([*draw_visual("חובה"), (" ", x, 100, width)]) == "חובה"


def test_a_space_that_letters_are_kerned_over_stays():
    assert extract_glyph_text([("ב", 100, 100, 6), (" ", 105, 100, 2), ("א", 106, 100, 6)]) == "א ב"


def test_sloping_nastaliq_word_stays_in_its_line():
    sloping_glyphs = [
        ("ت", 100, 100, 6),
        ("ع", 106, 106, 3),
        ("ی", 109, 113, 3),
        ("د", 115, 100, 4),
    ]
    glyphs = [*sloping_glyphs, *position_glyphs("و رو", x=119), *position_glyphs("م", x=150)]
    assert extract_glyph_text(glyphs) == "م ور ودیعت"


def test_horizontal_line_is_not_a_nastaliq_slope_of_the_next():
    assert extract_glyph_text(
        position_glyphs("سكت") + position_glyphs("بيت", x=118, y=87)
    ).split() == ["تكس", "تيب"]


def test_a_word_of_nastaliq_that_is_drawn_from_the_right_stays_whole():
    start = [("و", 130, 100, 4), (" ", 127, 100, 3), ("چ", 121, 100, 6), ("ا", 118, 100, 3)]
    sloping_glyphs = [("ہ", 111, 105, 3), ("ی", 108, 103, 3), ("ے", 102, 100, 6)]
    assert extract_glyph_text(start + sloping_glyphs) == "و چاہیے"


@pytest.mark.parametrize("from_the_right", [False, True])
def test_a_non_joiner_that_has_no_glyph_stays_in_its_word(from_the_right):
    glyphs = position_glyphs("وخیم")
    glyphs.insert(2, "/Span<</ActualText<feff200c>>>BDC EMC")
    assert extract_glyph_text(glyphs[::-1] if from_the_right else glyphs) == "می\u200cخو"


def test_long_actual_text_without_glyphs_is_not_decoded_again_for_joiners(monkeypatch):
    decoded, decode = [], actual_text.decode_text_string

    def record_decode(data):
        decoded.append(data)
        return decode(data)

    monkeypatch.setattr(actual_text, "decode_text_string", record_decode)
    glyphs = [*wrap_in_actual_text("long" * 99, []), *position_glyphs("ab")]
    assert extract_glyph_text(glyphs) == "ab"
    assert len(decoded) == 1  # by the step that applies /ActualText


def test_gap_is_a_space_in_horizontal_arabic():
    assert extract_glyph_text(position_glyphs("ب ت") + position_glyphs("س", x=121)) == "س ت ب"


def test_letters_below_each_other_are_lines():
    assert extract_glyph_text([("أ", 100, 100, 6), ("ب", 100, 88, 6)]).split() == ["أ", "ب"]


@pytest.mark.parametrize("flow", [0.5, None])
def test_columns_run_from_the_right(flow):
    glyphs = draw_visual("שמאל") + draw_visual("ימין", x=400)
    assert extract_glyph_text(glyphs, laparams=LAParams(boxes_flow=flow)).split() == [
        "ימין",
        "שמאל",
    ]


def test_each_character_keeps_its_bbox():
    data = build_glyph_pdf(draw_visual("שלום abc עולם"))
    unpatched = {(c.get_text(), c.bbox) for c in extract_ltchars(data)}
    patch()
    assert {(c.get_text(), c.bbox) for c in extract_ltchars(data)} == unpatched


def test_logical_order_without_layout_analysis():
    assert extract_without_layout(draw_visual("שלום 12 עולם")) == "שלום 12 עולם"


def test_logical_order_on_a_rotated_page():
    data = build_glyph_pdf(draw_visual("שלום עולם")).replace(
        b"/Type/Page/Parent 2 0 R", b"/Type/Page/Rotate 90   "
    )
    assert extract_text(BytesIO(data)).strip() == "שלום עולם"


@pytest.mark.parametrize("options", [{"logical_order": False}, {"mode": "strict"}])
def test_logical_order_can_be_disabled(options):
    patch(**options)
    assert (
        extract_glyph_text(draw_visual("שלום"), **options),
        call_pdfplumber(draw_visual("שלום")),
    ) == (
        "םולש",
        "םולש",
    )


def test_field_value_keeps_its_logical_order():
    value = "feff" + "שָׁלוֹם 12 עולם".encode("utf-16-be").hex()
    field = f"<</Subtype/Widget/FT/Tx/Rect[9 9 300 30]/V<{value}>>>"
    data = build_pdf("", build_standard_font("Courier"), field).replace(
        b"/Parent 2 0 R/MediaBox[0 0 6000 200]", b"/Annots[6 0 R]/MediaBox[0 0 600 200]"
    )
    assert extract_text(BytesIO(data)).strip() == "שָׁלוֹם 12 עולם"


def test_pdfplumbers_words_search_and_cells():
    patch()
    glyphs = [
        "ET 90 90 100 30 re 190 90 100 30 re S BT",
        *draw_visual("שלום עולם"),
        *draw_visual("בית", x=200),
    ]
    actual = [(word["text"], word["x0"]) for word in call_pdfplumber(glyphs, "extract_words")]
    assert actual == [("בית", 200), ("שלום", 130), ("עולם", 100)]
    assert [match["x0"] for match in call_pdfplumber(glyphs, "search", "שלום עולם")] == [100]
    assert call_pdfplumber(glyphs, "extract_table") == [["שלום עולם", "בית"]]
    assert call_pdfplumber(glyphs, use_text_flow=True) == "בית שלום עולם"


def test_pdfplumber_splits_opposite_direction_words_at_a_narrow_gap():
    patch()
    assert (
        call_pdfplumber(
            draw_visual("קובץ") + position_glyphs("PDF", x=126) + draw_visual("זהו", x=146)
        )
        == "זהו PDF קובץ"
    )


@pytest.mark.parametrize(
    "keywords", [{"char_dir": "rtl"}, {"char_dir_render": "rtl"}, {"char_dir": "ltr"}]
)
def test_explicit_char_dir_disables_reordering(keywords):
    unpatched = call_pdfplumber(draw_visual("שלום עולם"), **keywords)
    patch()
    assert call_pdfplumber(draw_visual("שלום עולם"), **keywords) == unpatched


def test_unpatch_restores_pdfplumber():
    before = pdfplumber.utils.extract_text, pdfplumber.utils.text.WordExtractor.iter_extract_tuples
    patch()
    assert call_pdfplumber(draw_visual("שלום")) == "שלום"
    unpatch()
    assert (
        pdfplumber.utils.extract_text,
        pdfplumber.utils.text.WordExtractor.iter_extract_tuples,
    ) == before


@pytest.mark.may_warn("this pdfplumber lacks extract_words")
def test_missing_pdfplumber_hook_target_logs_one_warning(monkeypatch, caplog):
    monkeypatch.setattr(patching, "_pdfplumber_hooks", None)
    monkeypatch.delattr(pdfplumber.utils, "extract_words")
    patch()
    assert [call_pdfplumber(draw_visual("שלום")) for _ in range(2)] == ["םולש"] * 2
    assert caplog.text.count("lacks extract_words") == 1
