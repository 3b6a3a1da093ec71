"""Paragraph and list item boundaries, and fragments that merge into one line."""

import pytest

from tests.layout.pages import (
    PROSE_1,
    PROSE_2,
    draw_diagram,
    draw_text,
    extract_block_texts,
    extract_page_text,
    join_side_by_side,
    unwrap_lines,
)

FULL_LINE = "The board met on a wet day and"
LAST_LINE = "the vote went for new timbers."
NEXT_LINE = "Work is to start in the spring"
# Each case lists the expected paragraphs, which are drawn with no gap between them.
PARAGRAPHS = {
    "short last line ends a paragraph": [f"{FULL_LINE}\nvoted.", f"{NEXT_LINE}\nor so."],
    "period in a full line continues": [f"{FULL_LINE}\n{LAST_LINE}\n{NEXT_LINE}"],
    "short line without a period continues": [f"{FULL_LINE}\nMarsh\nWick"],
    "wrap before a long word continues": [f"{FULL_LINE}\nso it voted for it.\nNotwithstanding all"],
    "indent starts a paragraph": [
        f"{FULL_LINE}\n{LAST_LINE}",
        "  Work starts in spring if the\ntides allow.",
    ],
    "large indent starts a paragraph": [
        f"{FULL_LINE}\n{LAST_LINE}",
        "   Work starts in the early\nspring, if the tides allow it.",
    ],
    "an indent after one indented line": [
        "  They voted for new timbers.",
        "  Work starts in spring if the\ntides allow.",
    ],
    "hanging indent continues": [f"{FULL_LINE}\n  Marsh spoke for the bridge."],
    "indent after a short line starts a paragraph": ["Minutes", "  Marsh spoke for the bridge."],
    "outdent starts a paragraph": [f"{FULL_LINE}\n  Marsh spoke for the bridge.", NEXT_LINE],
    "indent in mid-sentence continues": [
        f"{FULL_LINE}\n{FULL_LINE}\n    Marsh spoke for the bridge"
    ],
    "centered lines have no indent": [
        "The Old Swing Bridge At Wick\n      Its Long History\n         By A Clerk"
    ],
    "a bullet starts an item": [
        FULL_LINE,
        "•  close both of the gates and\n   hang a lamp",
        "•  wait",
    ],
    "number after a period starts an item": [
        LAST_LINE,
        "1.  Close both of the gates to",
        "2.  Wait",
    ],
    "number in mid-sentence continues": [f"{FULL_LINE}\n3. Then it voted for timbers."],
    "a leader and a page number end an entry": [
        "2.4 Options . . . . . . . . 4",
        "2.5 Memory . . . . . . . . 15",
        "Index . . . . . . . . . . xii",
    ],
    "a mark starts the next note": ["* May include the sales tax", "** This is not a tax invoice"],
    "a mark outside a note continues": [f"{FULL_LINE}\n*argv was read by the clerk."],
    "letter and bracket markers start items": ["(a) close", "iv) wait", "[12] paint"],
    "half-line gap ends a paragraph": [f"{FULL_LINE}\n{LAST_LINE}\n~", f"{NEXT_LINE}\n{LAST_LINE}"],
    "half-line gap ends a one-line paragraph": [f"{LAST_LINE}\n~", f"{NEXT_LINE}\n{LAST_LINE}"],
    "half-line gap in mid-sentence continues": [f"{FULL_LINE}\n{FULL_LINE}\n~\n{LAST_LINE}"],
    "uniform double spacing continues": [
        f"{FULL_LINE}\n\n{FULL_LINE}\n\n{LAST_LINE}\n\n{NEXT_LINE}"
    ],
}


@pytest.mark.parametrize("case", PARAGRAPHS)
def test_paragraph_boundaries(case):
    expected = [unwrap_lines(paragraph.replace("~", "")) for paragraph in PARAGRAPHS[case]]
    assert extract_block_texts(draw_diagram("\n".join(PARAGRAPHS[case]))) == expected


@pytest.mark.parametrize("style", [{"size": 12}, {"font": "Bold"}])
def test_a_heading_has_another_size_or_weight(style):
    assert extract_block_texts(draw_text(50, 663, NEXT_LINE, **style) + draw_diagram(PROSE_1)) == [
        NEXT_LINE,
        unwrap_lines(PROSE_1),
    ]


def test_bold_words_in_a_sentence_are_not_a_heading():
    first = draw_text(50, 662, "Work is to start in", font="Bold") + draw_text(
        170, 662, "the spring"
    )
    assert extract_block_texts(first + draw_diagram(PROSE_1)) == [
        f"{NEXT_LINE} {unwrap_lines(PROSE_1)}"
    ]


def test_prose_wrapped_around_a_picture_is_one_paragraph():
    narrow = PROSE_1.replace("years.", "years")
    wide = "and so the board asked an engineer from the county to look at it."
    content = (
        draw_diagram(narrow)
        + draw_text(50, 602, wide)
        + draw_diagram(PROSE_2.strip()[:59], x=260, y=653, size=8)
    )
    assert f"{unwrap_lines(narrow)} {wide}" in extract_block_texts(content)


def test_justified_line_has_single_spaces():
    assert (
        extract_page_text(
            draw_diagram(f"{FULL_LINE}\nthe  vote  was  for  new  oak.\n{FULL_LINE}")
        ).split("\n")[1]
        == "the vote was for new oak."
    )


def test_justified_line_with_a_wide_gap_has_no_tab():
    assert (
        extract_page_text(
            draw_diagram(f"{FULL_LINE}\nnevertheless         continued\n{FULL_LINE}")
        ).split("\n")[1]
        == "nevertheless continued"
    )


def test_consecutive_justified_lines_are_not_a_table():
    diagram = "the  vote  was  for  a  planked\ndeck  and  we  all  went  home"
    assert extract_block_texts(draw_diagram(diagram)) == [unwrap_lines(diagram)]


def test_gutter_as_narrow_as_justified_spaces_separates_columns():
    left = PROSE_1.replace("be mended or taken down, as no", "be  mended  or  sold,  as  the")
    assert extract_block_texts(draw_diagram(left) + draw_diagram(PROSE_2, x=242)) == [
        unwrap_lines(left),
        unwrap_lines(PROSE_2),
    ]


def test_equal_spaces_indicate_a_justified_line():
    """Each line is offset by 0.5 pt, since the words along a river are never exactly aligned."""
    line = "we  had  no  more  money"
    content = "".join(draw_diagram(line, x=50 + n / 2, y=650 - 12 * n) for n in range(3))
    assert extract_block_texts(content) == [unwrap_lines(f"{line} " * 3)]


def test_bullet_far_from_the_next_word_is_a_table_cell():
    assert extract_block_texts(draw_diagram("•         Oak\n*         Elm\nNo        Tar")) == [
        "•|Oak\n*|Elm\nNo|Tar"
    ]


def test_number_before_a_number_is_a_cell_not_a_list_marker():
    assert extract_block_texts(draw_diagram("1.   740\n2.   130\n3.   252")) == [
        "1.|740\n2.|130\n3.|252"
    ]


@pytest.mark.parametrize("is_drawn_first", [True, False])
def test_drop_cap_stays_with_its_word(is_drawn_first):
    drop_cap = draw_text(50, 626, "T", size=38)
    rest = draw_diagram(
        "he board met on a wet day\nto see whether the bridge\nshould be mended, since no", x=75
    ) + draw_text(50, 614, "cart had crossed it for years.")
    expected = unwrap_lines(PROSE_1).replace(" or taken down, as", ", since")
    assert extract_block_texts(drop_cap + rest if is_drawn_first else rest + drop_cap) == [expected]


@pytest.mark.parametrize(("large", "x"), [("7", 80), ("T", 120)], ids=["a digit", "far off"])
def test_other_large_glyph_is_not_a_drop_cap(large, x):
    assert (
        extract_page_text(draw_text(50, 626, large, size=38) + draw_diagram(PROSE_1, x=x))
        .split()
        .count(large)
        == 1
    )


def test_a_superscript_drawn_afterwards_stays_in_its_line():
    assert extract_block_texts(draw_diagram(PROSE_1) + draw_text(230, 619, "7", size=6)) == [
        unwrap_lines(PROSE_1) + "⁷"
    ]


def draw_right_aligned(*lines):
    """Return a content stream that draws `lines`, which are in visual order."""
    return "".join(
        draw_text(400 - 6 * len(s), 650 - 12 * n, s, font="Other") for n, s in enumerate(lines)
    )


LOGICAL_WORDS = "לסגור את השערים של הגשר הישן"
VISUAL_WORDS = LOGICAL_WORDS[::-1]


@pytest.mark.parametrize(("visual", "logical"), [(".12", "12."), ("(א", "א)"), ("•", "•")])
def test_right_to_left_items_start_at_their_markers(visual, logical):
    actual = extract_block_texts(draw_right_aligned(*[f"{VISUAL_WORDS} {visual}"] * 2))
    assert [block.replace("(", ")") for block in actual] == [f"{logical} {LOGICAL_WORDS}"] * 2


def test_a_right_to_left_sentence_ends_at_the_left():
    actual = extract_block_texts(draw_right_aligned(VISUAL_WORDS, ".רשגה", VISUAL_WORDS, ".רשגה"))
    assert actual == [f"{LOGICAL_WORDS} הגשר."] * 2


def test_rtl_row_of_prices_does_not_continue_a_cell():
    prices = draw_diagram("USD 740\nUSD 130\nUSD 252", x=100)
    actual = extract_block_texts(draw_right_aligned(VISUAL_WORDS, "", VISUAL_WORDS) + prices)
    assert actual == [f"{LOGICAL_WORDS}|USD 740\n|USD 130\n{LOGICAL_WORDS}|USD 252"]


def draw_labelled_lines(lines):
    return "".join(
        draw_text(50, 650 - 12 * n, label, font="Bold")
        + draw_text(56 + 6 * len(label), 650 - 12 * n, text)
        for n, (label, text) in enumerate(lines)
    )


def test_each_line_with_a_bold_label_is_a_block():
    lines = [
        ("6:00", "Welcome"),
        ("6:15", "Report"),
        ("6:30", "Upcoming events and reminders"),
        ("6:45", "Other business"),
    ]
    assert extract_block_texts(draw_labelled_lines(lines)) == [" ".join(line) for line in lines]


def test_a_bold_word_that_wraps_starts_no_block():
    lines = [("Note:", "the board met and asked"), ("Marsh", "to mend the bridge.")]
    assert len(extract_block_texts(draw_labelled_lines(lines))) == 1


def test_a_heading_below_two_columns_stays_with_its_full_width_text():
    wide_line = f"{FULL_LINE} {FULL_LINE}"
    content = draw_diagram(join_side_by_side(PROSE_1, PROSE_2, column_width=35))
    content += draw_text(50, 580, "Costs", font="Bold") + draw_text(50, 566, wide_line)
    expected = [unwrap_lines(PROSE_1), unwrap_lines(PROSE_2), "Costs", wide_line]
    assert extract_block_texts(content) == expected
