"""Block classification and heading levels."""

from dataclasses import FrozenInstanceError
from io import BytesIO

import pytest

from pdfminer_differences import extract_blocks, extract_markdown
from pdfminer_differences.document.blocks import build_text_blocks
from pdfminer_differences.document.continuation import merge_continued_blocks
from pdfminer_differences.document.features import PageFeatures
from pdfminer_differences.layout.hyphenation import HyphenationLexicon
from tests.support.builder import build_simple_font
from tests.support.letter_pages import (
    build_letter_pdf,
    extract_letter_blocks,
    show_line,
    show_paragraph,
)

OUTLINE = {"catalog": "/Outlines<</First 6 0 R>>"}


def draw_sections(*headings):
    return "".join(
        show_line(text, 660 - 90 * n, size, font=font) + show_paragraph(n, 635 - 90 * n, 3)
        for n, (text, size, font) in enumerate(headings)
    )


def get_heading_levels(text_blocks):
    return [(block.text, block.level) for block in text_blocks if block.kind == "heading"]


def test_each_block_kind_is_classified():
    page = show_line("Fares", 660, 18) + show_paragraph(1, 630) + show_line("• By boat", 560)
    page += show_line("Figure 1: A boat", 500) + show_line("1 Children go free.", 150, 7)
    text_blocks = extract_letter_blocks([page])
    assert [b.kind for b in text_blocks] == [
        "heading",
        "paragraph",
        "list_item",
        "caption",
        "footnote",
    ]
    assert (text_blocks[0].page, text_blocks[0].font_size, text_blocks[0].bbox[0]) == (1, 18, 72)
    with pytest.raises(FrozenInstanceError):
        text_blocks[0].text = ""


def test_pages_keep_their_numbers():
    data = BytesIO(build_letter_pdf([show_paragraph(n) for n in range(4)]))
    assert [block.page for block in extract_blocks(data, page_numbers=[2])] == [3]
    assert extract_markdown(data, page_numbers=[2]).startswith("<!-- page 3 -->\n")


def test_no_level_is_skipped():
    sizes = {"Trade": 24, "Ann Writer": 14, "Rivers": 18, "Boats": 12}
    text_blocks = extract_letter_blocks(
        [draw_sections(*((text, size, "F") for text, size in sizes.items()))]
    )
    assert get_heading_levels(text_blocks) == [
        ("Trade", 1),
        ("Ann Writer", 2),
        ("Rivers", 2),
        ("Boats", 3),
    ]


def test_numbers_rank_headings_of_one_style():
    texts = ["1 Rivers", "1.1 Boats", "1.1.1 Oars", "2 Roads"]
    text_blocks = extract_letter_blocks([draw_sections(*((text, 12, "F") for text in texts))])
    assert get_heading_levels(text_blocks) == list(zip(texts, [1, 2, 3, 1], strict=True))


def test_pages_may_start_inside_a_section():
    text_blocks = extract_letter_blocks([draw_sections(("Boats", 12, "F"), ("Roads", 18, "F"))])
    assert get_heading_levels(text_blocks) == [("Boats", 2), ("Roads", 1)]


@pytest.mark.parametrize(("weight", "expected"), [(700, [("Boats", 1)]), (400, [])])
def test_font_descriptor_weight_identifies_bold(weight, expected):
    font = build_simple_font(
        "/Encoding/WinAnsiEncoding", descriptor=f"/Flags 32/FontWeight {weight}"
    )
    page = show_line("Boats", 660, font="F") + show_line("Few", 630) + show_paragraph(1, 500)
    assert get_heading_levels(extract_letter_blocks([page], font=font)) == expected


def test_bookmarks_identify_headings_but_not_contents_entries_or_list_items():
    bookmarks = "<</Title(Rivers)/First 7 0 R>>", "<</Title(Boats)/Next 6 0 R>>"
    contents = (
        show_line("Rivers", 600)
        + show_line("• Boats", 500)
        + show_line("boats.", 400)
        + show_paragraph(5, 300)
    )
    body = draw_sections(("Rivers", 10, "Plain"), ("1.1 Boats", 10, "Plain"))
    assert get_heading_levels(extract_letter_blocks([contents, body], *bookmarks, **OUTLINE)) == [
        ("Rivers", 1),
        ("1.1 Boats", 2),
    ]


def test_title_bookmarked_at_two_depths_takes_its_level_from_its_style():
    bookmarks = "<</Title(Notes)/First 7 0 R>>", "<</Title(Notes)>>"
    text_blocks = extract_letter_blocks(
        [draw_sections(("Notes", 18, "F"), ("Notes", 12, "F"))], *bookmarks, **OUTLINE
    )
    assert get_heading_levels(text_blocks) == [("Notes", 1), ("Notes", 2)]


def test_role_mapped_tag_identifies_a_heading():
    root = "/StructTreeRoot<</RoleMap<</Sub/H3>>/ParentTree<</Nums[0[6 0 R]]>>>>"
    page = f"/Sub<</MCID 0>>BDC {show_line('Boats', 660)} EMC {show_paragraph(1)}"
    text_blocks = extract_letter_blocks(
        [page], "<</S/Sub/K 0>>", catalog=root, page="/StructParents 0"
    )
    assert get_heading_levels(text_blocks) == [("Boats", 3)]


def test_the_level_of_an_h_element_is_its_section_depth():
    root = "/StructTreeRoot<</RoleMap<</Head/H>>/ParentTree<</Nums[0[8 0 R 10 0 R]]>>>>"
    elements = [
        "<</S/Document/K 7 0 R>>",
        "<</S/Sect/P 6 0 R/K[8 0 R 9 0 R]>>",
        "<</S/H/P 7 0 R/K 0>>",
        "<</S/Sect/P 7 0 R/K 10 0 R>>",
        "<</S/Head/P 9 0 R/K 1>>",
    ]
    page = f"/H<</MCID 0>>BDC {show_line('Rivers', 660)} EMC {show_paragraph(1)}"
    page += f"/Head<</MCID 1>>BDC {show_line('Boats', 500)} EMC {show_paragraph(2, 450)}"
    text_blocks = extract_letter_blocks([page], *elements, catalog=root, page="/StructParents 0")
    assert get_heading_levels(text_blocks) == [("Rivers", 1), ("Boats", 2)]


def test_first_page_is_yielded_before_the_remaining_pages_are_read():
    pages = (PageFeatures(number, (0, 0, 612, 792), []) for number in range(1, 1000))
    titles = ((f"Title {number}", 1) for number in range(1000))
    assert next(merge_continued_blocks(build_text_blocks(pages, titles), HyphenationLexicon())) == (
        1,
        [],
    )
    assert next(pages).number == 4
    assert len(list(titles)) > 900


@pytest.mark.parametrize("keywords", [{"reading_order": False}, {"mode": "pdftotext"}])
def test_blocks_need_reading_order(keywords):
    with pytest.raises(ValueError, match="reading order"):
        extract_blocks("never opened.pdf", **keywords)
