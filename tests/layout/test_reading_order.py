"""Column detection, and block order from geometry, content order and structure order."""

import random
from io import BytesIO

import pytest
from pdfminer import high_level
from pdfminer.layout import LAParams, LTLayoutContainer, LTTextBox

from pdfminer_differences import patch
from pdfminer_differences.adapters.pdfminer.layout_builder import MAX_GROUPED_BOXES
from tests.layout.pages import (
    PROSE_1,
    PROSE_2,
    PROSE_3,
    build_page,
    draw_diagram,
    draw_text,
    extract_block_texts,
    extract_page_text,
    join_side_by_side,
    unwrap_lines,
)

ONE, TWO, THREE = map(unwrap_lines, (PROSE_1, PROSE_2, PROSE_3))
SPANNING_LINE = "A line that runs right across the page, over both of the columns."
LABELS = "Quay\nMill lane\nFerry"


def test_columns_drawn_row_by_row_are_read_one_after_another():
    assert extract_block_texts(draw_diagram(join_side_by_side(PROSE_1, PROSE_2, PROSE_3))) == [
        ONE,
        TWO,
        THREE,
    ]


def test_spanning_line_separates_two_column_sections():
    upper, lower = join_side_by_side(PROSE_1, PROSE_2), join_side_by_side(PROSE_3, PROSE_1)
    diagram = f"{upper}\n\n{SPANNING_LINE}\n\n{lower}"
    assert extract_block_texts(draw_diagram(diagram)) == [ONE, TWO, SPANNING_LINE, THREE, ONE]


def test_column_may_extend_above_and_below_its_neighbor():
    content = draw_diagram(PROSE_2 + PROSE_3 + PROSE_1, x=250) + draw_diagram(PROSE_1, y=590)
    assert extract_block_texts(content) == [ONE, TWO, THREE, ONE]


def test_a_running_head_and_a_page_number_belong_to_no_column():
    columns = draw_diagram(join_side_by_side(PROSE_1, PROSE_2), y=700)
    content = draw_text(50, 30, "12") + columns + draw_text(300, 760, "Minutes")
    assert extract_block_texts(content) == ["Minutes", ONE, TWO, "12"]


def test_a_table_under_columns_may_share_their_gutter():
    diagram = join_side_by_side(f"{PROSE_1}\nPlanks\nBolts", f"{PROSE_2}\n740\n130")
    assert extract_block_texts(draw_diagram(diagram)) == [ONE, TWO, "Planks|740\nBolts|130"]


def test_numbers_between_two_bands_of_columns_stay_in_their_columns():
    left, right = f"{PROSE_1}\n10\n{PROSE_2.lower()}", f"{PROSE_3}\n20\n{PROSE_1.lower()}"
    assert (
        extract_page_text(draw_diagram(left) + draw_diagram(right, x=250)).split()
        == f"{left} {right}".split()
    )


@pytest.mark.parametrize("is_first", [True, False])
def test_prose_beside_labels_is_a_separate_column(is_first):
    prose = "\n".join([line.lower() for line in (PROSE_1 + PROSE_2).split("\n") if line])
    notes = "Quay\nMill\nFerry\nYard"
    actual = extract_page_text(
        draw_diagram(
            join_side_by_side(notes, prose) if is_first else join_side_by_side(prose, notes)
        )
    ).split()
    assert actual == (f"{notes} {prose}" if is_first else f"{prose} {notes}").split()


def test_caption_beside_prose_is_a_separate_block():
    prose = PROSE_1.replace("years.", "years") + "and none was likely to do so.\n"
    assert extract_block_texts(draw_diagram(prose) + draw_text(260, 626, "Figure 1")) == [
        unwrap_lines(prose),
        "Figure 1",
    ]


def test_long_narrow_columns_are_prose_with_three_words_a_line():
    left, right = "it was wet\n" * 9, "so we left\n" * 9
    assert extract_block_texts(draw_diagram(join_side_by_side(left, right, column_width=13))) == [
        unwrap_lines(left),
        unwrap_lines(right),
    ]


def test_short_lines_with_different_baselines_are_separate_columns():
    left = [draw_text(50, 650 - 12 * n, f"Left {n}") for n in range(4)]
    right = [draw_text(200, 646.5 - 12 * n, f"Right {n}") for n in range(4)]
    actual = extract_block_texts("".join(a + b for a, b in zip(left, right, strict=True)))
    assert actual == ["Left 0 Left 1 Left 2 Left 3", "Right 0 Right 1 Right 2 Right 3"]


@pytest.mark.parametrize("title", ["", draw_text(170, 668, "Invoice")])
def test_sequentially_drawn_addresses_are_separate_columns(title):
    actual = extract_block_texts(
        title + draw_diagram(LABELS) + draw_diagram("Board\nHall\nFore Street\nWick", x=260)
    )
    assert actual == ["Invoice"] * bool(title) + [
        "Quay Mill lane Ferry",
        "Board Hall Fore Street Wick",
    ]


def test_panels_with_equal_line_counts_are_columns_if_sentences_wrap():
    left, right = (
        "Mend\nMending is cheap\nand it can start\nthis spring",
        "Build\nBuilding is dear\nand it will take\nthree years",
    )
    assert extract_block_texts(draw_diagram(left) + draw_diagram(right, x=200)) == [
        unwrap_lines(left),
        unwrap_lines(right),
    ]


@pytest.mark.parametrize(
    ("labels", "values", "expected"),
    [
        (LABELS, "Open\nShut\nOpen", "Quay|Open\nMill lane|Shut\nFerry|Open"),
        ("Name:\nTown:\nPort:", "Ann\n\nWick", "Name:|Ann\nTown:|\nPort:|Wick"),
        (LABELS, "12\n\n14", "Quay|12\nMill lane|\nFerry|14"),
    ],
    ids=["equal line counts", "labels end in colons", "values are numbers"],
)
def test_labels_pair_with_values_that_are_drawn_later(labels, values, expected):
    assert extract_block_texts(draw_diagram(labels) + draw_diagram(values, x=200)) == [expected]


def test_formula_fragments_are_not_columns():
    left = draw_text(50, 650, "a") + draw_text(50, 638, "b") + draw_text(50, 626, "c")
    right = draw_text(62, 646.5, "x") + draw_text(62, 634.5, "y")
    assert extract_page_text(left + right).split() == ["a", "x", "b", "y", "c"]


def test_sentence_wrapping_is_detected_in_a_caseless_script():
    prose = ["םירעשה תא רוגסל ךירצ םויה"] * 6
    labels = ["למנ", "רשג", "ריע", "רעש"]
    content = "".join(
        draw_text(400, 650 - 12 * n, line, font="Other")
        + draw_text(300, 650 - 12 * n, label, font="Other")
        for n, (line, label) in enumerate(zip(prose, [*labels, "", ""], strict=True))
    )
    assert (
        extract_page_text(content).split()
        == " ".join(line[::-1] for line in prose + labels).split()
    )


def test_bullets_side_by_side_are_two_lists():
    left, right = "• Cheap\n\n• Quick\n\n• Plain", "• Dear\n\n• Slow\n\n• Grand"
    assert extract_block_texts(
        draw_diagram(left) + draw_diagram(right, x=250)
    ) == f"{left}\n\n{right}".split("\n\n")


def test_a_table_beside_prose_is_a_column():
    grid = "=========\n|A  |B  |\n=========\n|C  |D  |\n========="
    assert extract_block_texts(
        draw_diagram("Two short\nlines") + draw_diagram(grid, x=200, y=656)
    ) == [
        "Two short lines",
        "A|B\nC|D",
    ]


def test_scattered_labels_are_not_a_table():
    random_uniform = random.Random(0).uniform
    content = "".join(draw_text(20 + 28 * n, random_uniform(400, 650), f"P{n}") for n in range(30))
    assert extract_page_text(content).count("\t") < 60
    assert sorted(extract_page_text(content).split()) == sorted(f"P{n}" for n in range(30))


def test_rotation_with_the_most_text_comes_first():
    stamp = "BT /F 30 Tf 0.8 0.6 -0.6 0.8 60 600 Tm (DRAFT)Tj ET "
    assert extract_block_texts(stamp + draw_diagram(PROSE_1)) == [ONE, "DRAFT"]


# Four stories in a 2x2 grid can be read down or across. Only the file's own order decides.
CORNERS = [(PROSE_1, 50, 650), (PROSE_2, 50, 580), (PROSE_3, 260, 650), (PROSE_1.upper(), 260, 580)]
STORIES = [unwrap_lines(story) for story, _, _ in CORNERS]
DOWN, ACROSS, RIGHT_FIRST, UPWARDS = [0, 1, 2, 3], [0, 2, 1, 3], [2, 3, 0, 1], [1, 0, 3, 2]


def build_tagged_pdf(segments, order, extra_content=""):
    """Mark each of `segments`, and list them in `order` in the tree (ISO 32000-1, 14.7)."""
    content = (
        "".join(f"/P<</MCID {n}>>BDC {segment} EMC " for n, segment in enumerate(segments))
        + extra_content
    )
    parents = " ".join(f"{12 + n} 0 R" if n in order else "null" for n in range(len(segments)))
    kids = " ".join(f"{12 + n} 0 R" for n in order)
    data = build_page(
        content,
        "<</Type/Catalog/Pages 9 0 R/StructTreeRoot 10 0 R>>",
        f"<</Type/Pages/Count 1/Kids[{12 + len(segments)} 0 R]>>",
        "<</K 11 0 R/ParentTree<</Kids[<</Limits[0 1]>>"
        f"<</Limits[2 3]/Nums[2[]3[{parents}]]>>]>>>>",
        f"<</S/Document/P 10 0 R/K[{kids}]>>",
        *[
            f"<</S/P/P 11 0 R/K {n if n % 2 else f'[<</MCID {n}>>]'}>>"
            for n in range(len(segments))
        ],
        "<</Type/Page/MediaBox[0 0 900 800]/Contents 4 0 R/StructParents 3"
        "/Resources<</Font<</F 5 0 R>>>>>>",
    )
    return data.replace(b"/Root 1 0 R", b"/Root 8 0 R")


def draw_corners(order=DOWN):
    return [draw_diagram(*CORNERS[n]) for n in order]


@pytest.mark.parametrize(
    ("content_order", "expected"),
    [(DOWN, DOWN), (ACROSS, ACROSS), (RIGHT_FIRST, DOWN), (UPWARDS, DOWN)],
)
def test_content_order_is_used_unless_it_moves_backwards(content_order, expected):
    assert extract_block_texts("".join(draw_corners(content_order))) == [
        STORIES[n] for n in expected
    ]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [(ACROSS, ACROSS), (RIGHT_FIRST, RIGHT_FIRST), (UPWARDS, DOWN), ([2, 0], DOWN)],
    ids=["across", "a sidebar last", "wrong", "partial"],
)
def test_structure_order_is_used_if_consistent_with_geometry(tree, expected):
    assert extract_block_texts(build_tagged_pdf(draw_corners(), tree)) == [
        STORIES[n] for n in expected
    ]


def test_artifact_keeps_its_index_among_tagged_blocks():
    header = "/Artifact BMC " + draw_diagram(f"{SPANNING_LINE}\n" * 3, y=760) + "EMC"
    actual = extract_block_texts(build_tagged_pdf(draw_corners(), ACROSS, header))
    assert actual == [" ".join([SPANNING_LINE] * 3), *[STORIES[n] for n in ACROSS]]


def test_a_flat_tree_that_lists_lines_across_the_gutter_is_ignored():
    rows = zip(PROSE_1.strip().split("\n"), PROSE_2.strip().split("\n"), strict=True)
    segments = [
        draw_text(x, 650 - 12 * n, t)
        for n, row in enumerate(rows)
        for x, t in zip((260, 50), row[::-1], strict=True)
    ]
    assert extract_block_texts(build_tagged_pdf(segments, range(8))) == [ONE, TWO]


PRICES = draw_diagram("Planks          740\nBolts           130\nPaint           252")


@pytest.mark.parametrize(
    "options", [{"reading_order": False}, {"laparams": LAParams(boxes_flow=0.4)}]
)
def test_pdfminer_order_is_available_through_options(options):
    unpatched = high_level.extract_text(
        BytesIO(build_page(PRICES)), laparams=options.get("laparams")
    )
    assert (
        extract_page_text(PRICES, **options)
        == unpatched.removesuffix("\n\n\f")
        != extract_page_text(PRICES)
    )


def test_char_margin_sets_the_gap_that_ends_a_line():
    assert (
        extract_page_text(PRICES, laparams=LAParams(char_margin=20))
        == "Planks 740\nBolts 130\nPaint 252"
    )


def test_word_margin_sets_the_gap_that_is_a_space():
    content = draw_text(50, 650, "tide") + draw_text(76, 650, "mill")
    assert extract_page_text(content) == "tide mill"
    assert extract_page_text(content, laparams=LAParams(word_margin=0.3)) == "tidemill"


def test_line_margin_sets_the_gap_that_ends_a_paragraph():
    content = draw_text(50, 650, "Quay") + draw_text(50, 630, "Mill")
    assert extract_page_text(content) == "Quay\n\nMill"
    assert extract_page_text(content, laparams=LAParams(line_margin=1.2)) == "Quay\nMill"


def test_labels_at_equal_distances_give_the_same_text_on_every_run():
    content = "".join(
        draw_text(50 + 90 * x, 650 - 90 * y + 45 * (x % 2), f"P{x}{y}")
        for x in range(6)
        for y in range(6)
    )
    assert len({extract_page_text(content) for _ in range(5)}) == 1


@pytest.mark.parametrize("detect_vertical", [False, True])
def test_very_many_boxes_are_listed_from_the_top_and_not_grouped(monkeypatch, detect_vertical):
    monkeypatch.setattr(LTLayoutContainer, "group_textboxes", lambda *_: pytest.fail("grouped"))
    positions = [(x, y) for y in range(21) for x in range(MAX_GROUPED_BOXES // 20)]
    content = "".join(draw_text(9 + 40 * x, 770 - 36 * y, f"{x}.{y}", size=6) for x, y in positions)
    with patch():
        laparams = LAParams(detect_vertical=detect_vertical)
        [layout] = high_level.extract_pages(BytesIO(build_page(content)), laparams=laparams)
    texts = [box.get_text() for box in layout if isinstance(box, LTTextBox)]
    assert texts == [f"{x}.{y}\n" for x, y in positions]
