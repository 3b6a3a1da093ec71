"""The depth of list items and of their further paragraphs."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_blocks
from pdfminer_differences.document.blocks import TextBlock
from pdfminer_differences.document.list_markers import find_list_marker
from pdfminer_differences.document.lists import MAX_LIST_DEPTH, nest_lists
from tests.layout.pages import PROSE_1, PROSE_2, build_page, draw_diagram, draw_text


def compute_depths(*pages):
    """Each page is a list of (x, text), with an optional dict of other fields."""

    def build_block(page, index, x, text, fields=()):
        marker, y = find_list_marker(text), 700 - 20 * index
        defaults = {"kind": "list_item" if marker else "paragraph", "bbox": (x, y, 500, y + 10)}
        return TextBlock(
            text=text, page=page, font_size=10, marker=marker, **defaults | dict(fields)
        )

    stream = (
        (None, [build_block(number, index, *entry) for index, entry in enumerate(page)])
        for number, page in enumerate(pages, 1)
    )
    return [block.depth for _, blocks in nest_lists(stream) for block in blocks]


def extract_diagram_blocks(diagram):
    blocks = extract_blocks(BytesIO(build_page(draw_diagram(diagram))))
    return [(block.depth, block.text) for block in blocks]


def test_indent_gives_the_depth():
    assert extract_diagram_blocks("• Clothing\n  – Boots\n    • Laces\n  – Socks\n• Optics") == [
        (0, "• Clothing"),
        (1, "– Boots"),
        (2, "• Laces"),
        (1, "– Socks"),
        (0, "• Optics"),
    ]


def test_right_aligned_numerals_are_siblings():
    assert compute_depths([(70, "(vii) Oak"), (64, "(viii) Elm"), (76, "(ix) Ash")]) == [0, 0, 0]


def test_enumerators_nest_without_an_indent():
    markers = ["1.", "(a)", "(i)", "(ii)", "(b)", "2."]
    assert compute_depths([(70, f"{marker} Oak") for marker in markers]) == [0, 1, 2, 2, 1, 0]


def test_letter_i_continues_the_letters():
    assert compute_depths([(70, f"({letter}) Oak") for letter in "ghij"]) == [0, 0, 0, 0]


def test_further_paragraph_has_the_depth_of_its_item():
    page = [(70, "1. Oak"), (90, "• Elm"), (100, "Of elm."), (85, "Of oak."), (70, "Body.")]
    assert compute_depths([*page, (90, "• Ash")]) == [0, 1, 1, 0, None, 0]


def test_distant_paragraph_is_not_in_the_list():
    assert compute_depths([(70, "• Oak"), (300, "Signed.")]) == [0, None]


@pytest.mark.parametrize(
    ("kind", "expected"), [("heading", [0, None, 0]), ("footnote", [0, 0, 1]), ("table", [0, 0, 1])]
)
def test_block_between_an_item_and_its_nested_list(kind, expected):
    first = [(70, "• Oak"), (70, "Text", {"kind": kind})]
    assert compute_depths(first, [(90, "• Elm")]) == expected


def test_table_after_a_list_is_not_in_it():
    page = [(70, "• Oak"), (70, "Text", {"kind": "table"})]
    assert compute_depths(page, [(70, "Body.")]) == [0, None, None]


def test_lettered_footnotes_are_no_items():
    content = draw_diagram(PROSE_1 + PROSE_2, y=220) + draw_text(50, 80, "(a) See the act.", size=8)
    *_, note = extract_blocks(BytesIO(build_page(content)))
    assert (note.kind, note.text) == ("footnote", "(a) See the act.")


def test_rest_of_an_item_on_the_next_page_keeps_the_list_open():
    assert compute_depths([(70, "• Oak and")], [(70, "elm."), (90, "– Ash")]) == [0, 0, 1]


def test_facing_page_with_other_margins():
    second = [(100, "• Elm", {"bbox": (100, 700, 530, 710)}), (120, "• Ash")]
    assert compute_depths([(70, "• Oak")], second) == [0, 0, 1]


def test_list_continues_in_the_next_column():
    top = (340, "– Ash", {"bbox": (340, 700, 500, 710)})
    assert compute_depths([(70, "• Oak"), (90, "– Elm"), top, (320, "• Yew")]) == [0, 1, 1, 0]


def test_right_to_left_items_are_indented_from_the_right():
    nested = (0, "• אלון", {"bbox": (200, 680, 480, 690)})
    assert compute_depths([(300, "• עץ"), nested, (400, "• ים")]) == [0, 1, 0]


def test_depth_is_bounded():
    assert max(compute_depths([(10 * n, "• Oak") for n in range(30)])) == MAX_LIST_DEPTH


@pytest.mark.parametrize("indent", ["", "    "])
def test_wrapped_reference_starts_no_item(indent):
    diagram = f"(a) The rule in part (b) and\n{indent}(c) applies to the deck\n(b) It is old."
    assert extract_diagram_blocks(diagram) == [
        (0, "(a) The rule in part (b) and (c) applies to the deck"),
        (0, "(b) It is old."),
    ]


@pytest.mark.parametrize(
    ("diagram", "depths"),
    [
        ("1. The deck is made of\n   (a) oak and of elm", [0, 1]),
        ("1. The deck is old; and\n(a) it is made of elm", [0, 1]),
        ("• The deck is made of\n  oak and of some elm\n3. Pay for the deck", [0, 0]),
    ],
    ids=["nested list", "end of a clause", "end of a hanging indent"],
)
def test_item_starts_after_a_full_line(diagram, depths):
    assert [depth for depth, _ in extract_diagram_blocks(diagram)] == depths
