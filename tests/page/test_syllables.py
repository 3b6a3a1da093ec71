"""Combining marks, and the visual and logical order of syllables (Unicode, chapters 12 to 16)."""

from io import BytesIO

import pdfplumber
import pytest

from pdfminer_differences import inspect_fonts, patch
from tests.support.extraction import extract_ltchars
from tests.support.positioned_glyphs import (
    build_glyph_pdf,
    extract_glyph_text,
    position_glyphs,
    wrap_in_actual_text,
)

ZERO_WIDTHS = dict.fromkeys(["र्", "র্", "र्ं", "င်္", "្ត", "್ತ"], 0)


@pytest.mark.parametrize(
    ("visual", "logical"),
    [
        ("ि क त ा ब _ ि द न", "किताब दिन"),
        ("ब त ा र् व", "बर्ताव"),
        ("ि स् थ ि त", "स्थिति"),
        ("ि ल ं ग", "लिंग"),
        ("ि ज ़ ल ा", "ज़िला"),
        ("व ष ो र्ं", "वर्षों"),
        ("ि न ि म र् त", "निर्मित"),
        ("ি ব ে দ শ", "বিদেশ"),
        ("ে ক া ন", "কোন"),
        ("ে খ ঁ া জ", "খোঁজ"),
        ("ਿ ਦ ਨ", "ਦਿਨ"),
        ("િ દ વ સ", "દિવસ"),
        ("େ ଦ ଶ", "ଦେଶ"),
        ("ெ க ா டி", "கொடி"),
        ("ம க் ே க", "மக்கே"),
        ("ശ ക്തി _ െ ക ാ ടി", "ശക്തി കൊടി"),
        ("േ ്ര പ മ ം", "പ്രേമം"),
        ("ಶ ಕಿ ್ತ", "ಶಕ್ತಿ"),
        ("శ కి ్త", "శక్తి"),
        ("ෙ ම් ක", "මේක"),
        ("ෙ ක ා ළ", "කොළ"),
        ("េ ក ី ត", "កើត"),
        ("េ ្រ ព ា ះ", "ព្រោះ"),
        ("ေ ြ က ာ င ်", "ကြောင်"),
        ("ြ မ ှ ာ", "မြှာ"),
        ("အ ဂ င်္ ါ", "အင်္ဂါ"),
        ("ရှု ိ န ာ", "ရှိုနာ"),
        ("ေ ယ ာ က ် ျ ာ း", "ယောက်ျား"),
        ("ദ ാ ര ി ്ര ദ ്യ ം", "ദാരിദ്ര്യം"),
        ("సా ర్ ్క", "సార్క్"),
        ("ಆ ಗ ಸ್ ್ಟ", "ಆಗಸ್ಟ್"),
        ("ಸ ಕ ಾ ರ್ ರ", "ಸರ್ಕಾರ"),
        ("េ ជ ី ស ុ ី", "ជើស៊ី"),
        ("េ ម ុ ី", "ម៉ើ"),
        ("្រ ប ៊ ី", "ប្រ៊ី"),
    ],
)
def test_syllable_is_converted_to_logical_order(visual, logical):
    assert (
        extract_glyph_text(
            position_glyphs([unit.replace("_", " ") for unit in visual.split()], widths=ZERO_WIDTHS)
        )
        == logical
    )


def test_kannada_reph_is_a_spacing_glyph():
    assert extract_glyph_text(position_glyphs(["ಸ", "ವ", "ರ್"])) == "ಸರ್ವ"


@pytest.mark.parametrize(
    ("visual", "widths", "logical"),
    [
        ("ಡ ಾ ಕ ್ಟ ರ್", {"ರ್": 9}, "ಡಾಕ್ಟರ್"),
        ("ರ ಕ ಾ ರ್", {"ರ್": 7.2, "ರ": 5.6}, "ರಕಾರ್"),
        ("ರ ಕ ಾ ರ್", {"ರ್": 7.8, "ರ": 8}, "ರರ್ಕಾ"),
        ("ರ ್ ಸ ವ ರ್", {"ರ": 3}, "ರ್ಸರ್ವ"),
    ],
)
def test_kannadas_ra_without_a_vowel_is_wider_than_its_reph(visual, widths, logical):
    assert extract_glyph_text(position_glyphs(visual.split(), widths=widths)) == logical


def test_kinzi_may_have_a_width():
    assert (
        extract_glyph_text(position_glyphs(["မ", "ဂ", "င်္", "လ", "ာ"], widths={"င်္": 1})) == "မင်္ဂလာ"
    )


@pytest.mark.parametrize(
    "clusters",
    [
        "ಡಾ ಕ್ಟ ರ್ _ ಧ ರ್ಮ",
        "အ င်္ဂ ါ _ သ င်္ဘေ ာ",
        "ദ ാ ര ി ദ്ര ്യ ം",
        "ហ៊្វ ី ជ ី",
    ],
)
def test_a_producer_that_writes_actual_text_has_done_the_reordering(clusters):
    """As Chromium and LibreOffice do, it leaves the clusters of one glyph to the ToUnicode."""
    glyphs = []
    for glyph in position_glyphs(clusters.replace("_", "\0").split()):
        text = glyph[0].replace("\0", " ")
        glyphs += (
            wrap_in_actual_text(text, [("x", *glyph[1:])])
            if len(text) > 2
            else [(text, *glyph[1:])]
        )
    first = position_glyphs(["x"], x=40)
    assert extract_glyph_text([*wrap_in_actual_text("ಕ್ಷ", first), *glyphs]).split()[
        1:
    ] == clusters.replace(" ", "").split("_")


def test_an_actual_text_is_not_reordered_among_glyphs_that_are():
    *others, cluster, sign = position_glyphs(["ေ", "က", " ", "x", "ီ"])
    assert extract_glyph_text([*others, *wrap_in_actual_text("င်္ကျ", [cluster]), sign]) == "ကေ င်္ကျီ"


def test_a_ra_that_is_typed_after_its_base_shows_logical_order():
    assert (
        extract_glyph_text(position_glyphs(["പ", "്ര", "മ", "ദ", "ം", " ", "ച", "ക", "്ര"]))
        == "പ്രമദം ചക്ര"
    )


def test_a_space_with_a_reverted_advance_is_a_joiner():
    glyphs = [
        *position_glyphs(["ಟ", "ಕ್"]),
        (" ", 112, 100, 3),
        *position_glyphs(["ರ್", "ಮೆ", " ", "ಮ"], x=112),
    ]
    assert extract_glyph_text(glyphs) == "ಟರ್ಕ್ಮೆ ಮ"


@pytest.mark.parametrize("joiner", "\u200c\u200d")
def test_a_joiner_takes_no_space_with_it(joiner):
    glyphs = [("ಕ್", 100, 100, 6), (joiner, 106, 100, 2), (" ", 106, 100, 2), ("ಕ", 108, 100, 6)]
    assert (
        extract_glyph_text([*wrap_in_actual_text("ಕ್", glyphs[:1]), *glyphs[1:]]) == f"ಕ್{joiner} ಕ"
    )


def test_the_gap_for_a_subjoined_consonant_is_not_a_space():
    assert (
        extract_glyph_text([*position_glyphs(["ಹೈ"]), *position_glyphs(["ಟಿ", " ", "ಮ"], x=107.5)])
        == "ಹೈಟಿ ಮ"
    )


def test_a_second_consonant_below_stays_with_its_syllable():
    glyphs = [*position_glyphs(["ಹ", "್ಲ"], widths={"್ಲ": 0}), ("್ಟ", 112, 100, 0), ("ನ", 112, 100, 6)]
    assert extract_glyph_text(glyphs).replace(" ", "") == "ಹ್ಲ್ಟನ"


def test_a_spacing_ra_is_not_a_reph():
    assert extract_glyph_text(position_glyphs(["ि", "द", "न", "र्"])) == "दिनर्"


@pytest.mark.parametrize("logical", ["किताब", "दिन", "जाति दिन", "கொடி", "தமிழே"])
def test_text_that_is_logical_already_is_left_alone(logical):
    assert extract_glyph_text(position_glyphs(logical)) == logical


def test_logical_content_order_with_visual_positions():
    vowel, da, na, conjunct = position_glyphs(["ि", "द", "न", "क्ष"])
    assert extract_glyph_text([da, vowel, na, conjunct]) == "दिनक्ष"


def test_a_vowel_follows_an_unmapped_consonant():
    assert extract_glyph_text(position_glyphs(["ि", "\ufffd", "न", " ", "ि", "द"])) == "\ufffdिन दि"


def test_a_syllable_takes_nothing_from_the_next_word():
    assert extract_glyph_text(
        position_glyphs(["ि", "द", "क्"]) + position_glyphs(["त", "र्"], x=140, widths=ZERO_WIDTHS)
    ).split() == [
        "दिक्",
        "र्त",
    ]


def test_thai_marks_add_no_space_and_start_no_line():
    glyphs = [("ท", 100, 100, 6), ("ี", 106, 100, 0), ("่", 104, 106, 0), ("ส", 106, 100, 6)]
    assert extract_glyph_text(glyphs) == "ที่ส"
    assert extract_glyph_text(glyphs, logical_order=False) != "ที่ส"
    patch()
    with pdfplumber.open(BytesIO(build_glyph_pdf(glyphs))) as document:
        assert document.pages[0].extract_text() == "ที่ส"


def test_marks_that_are_drawn_in_a_pass_of_their_own():
    assert extract_glyph_text([*position_glyphs("กนขวด"), ("ิ", 106, 100, 0)]) == "กินขวด"


def test_a_combining_accent_and_one_with_no_letter():
    assert extract_glyph_text([*position_glyphs("e\u0301t"), ("\u0301", 300, 50, 0)]).split() == [
        "e\u0301t",
        "\u0301",
    ]


@pytest.mark.parametrize(
    ("visual", "logical"),
    [
        (["ค", "\u0e4d", "า"], "คำ"),
        (["ค", " ", "า"], "คำ"),
        (["ค", " ", "ำ"], "คำ"),
        (["น", "\u0e4d", "้", "า"], "น้ำ"),
        (["น", "\u0e4d้", "า"], "น้ำ"),
        (["ຄ", "\u0ecd", "າ"], "ຄຳ"),
        (["ค", "้", "า"], "ค้า"),
    ],
)
def test_sara_am(visual, logical):
    assert extract_glyph_text(position_glyphs(visual, widths={" ": 0})) == logical


def test_a_ring_that_is_mapped_to_the_whole_sara_am():
    assert extract_glyph_text(position_glyphs("คำา", widths={"ำ": 0})) == "คำ"


@pytest.mark.parametrize(("text", "units"), [("धि", ["धि", "\ufffd"]), ("க", ["ே", "க"])])
def test_actual_text_keeps_the_width_of_all_that_it_covers(text, units):
    first, *covered, last = position_glyphs(["a", *units, "b"])
    glyphs = [first, *wrap_in_actual_text(text, covered), last]
    patch()
    assert extract_glyph_text(glyphs) == f"a{text}b"
    assert [(c.x0, c.x1) for c in extract_ltchars(build_glyph_pdf(glyphs))][1] == (106, 118)


@pytest.mark.parametrize("units", [["धि", ""], ["க", ""], ["", "க"]])
def test_a_replaced_glyph_with_no_text_leaves_no_gap(units):
    first, *covered, last = position_glyphs(["a", *units, "b"], widths={"": 6})
    text = "".join(units)
    assert (
        extract_glyph_text([first, *wrap_in_actual_text(text, covered), last], mode="pdftotext")
        == f"a{text}b"
    )


def test_an_empty_actual_text_leaves_no_gap():
    first, hyphen, last = position_glyphs("a-b")
    assert extract_glyph_text([first, *wrap_in_actual_text("", [hyphen]), last]) == "ab"


@pytest.mark.parametrize(
    "drawing", ["93 100 7 8 re f", "q 7 0 0 8 93 100 cm BI/W 1/H 1/BPC 8/CS/G ID x EI Q"]
)
def test_actual_text_over_a_drawing(drawing):
    glyphs = [*wrap_in_actual_text("T", [drawing]), *position_glyphs("he")]
    assert (extract_glyph_text(glyphs), extract_glyph_text(glyphs, actual_text=False)) == (
        "The",
        "he",
    )
    patch()
    assert extract_ltchars(build_glyph_pdf(glyphs))[0].bbox == pytest.approx((93, 100, 100, 108))
    assert [font.drawn for font in inspect_fonts(BytesIO(build_glyph_pdf(glyphs))).fonts] == [2, 0]


def test_private_use_actual_text_adds_no_synthetic_glyph():
    assert (
        extract_glyph_text(
            [
                *position_glyphs("a"),
                *wrap_in_actual_text("\uf0b7", ["106 100 7 8 re f"]),
                *position_glyphs("b", x=106),
            ]
        )
        == "ab"
    )


def test_a_line_that_is_drawn_in_two_passes():
    glyphs = position_glyphs("one, two, six")
    commas = [glyph for glyph in glyphs if glyph[0] == ","]
    assert (
        extract_glyph_text([glyph for glyph in glyphs if glyph not in commas] + commas)
        == "one, two, six"
    )


def test_overlapping_texts_are_not_interleaved():
    assert "abcdef" in extract_glyph_text(position_glyphs("abcdef") + position_glyphs("xy", x=107))
