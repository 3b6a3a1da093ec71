"""Markdown drops page numbers and repeats, and no other text at a page's edge."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_markdown
from tests.support.letter_pages import (
    build_letter_pdf,
    extract_letter_blocks,
    show_line,
    show_paragraph,
)

NAMES = ["", "Alice Moreau", "Bruno Keller", "Chen Wei"]


def extract_parts(pages):
    parts = extract_markdown(BytesIO(build_letter_pdf(pages))).strip().split("\n\n")
    return [part for part in parts if not part.startswith("<!--")]


def extract_edge_texts(draw_edge, page_count=3):
    parts = extract_parts([draw_edge(n) + show_paragraph(n) for n in range(1, page_count + 1)])
    return [part for part in parts if not part.startswith("The river")]


@pytest.mark.parametrize(
    ("template", "offset"),
    [
        ("Account 4481", 0),
        ("Account 4481, page {}", 20),
        ("Account 4481 • {}", 20),
        ("Annual report of the harbour {}", 0),
    ],
)
def test_only_the_first_occurrence_of_a_head_stays(template, offset):
    texts = extract_edge_texts(lambda n: show_line(template.format(n + offset), 750))
    assert texts == [template.format(1 + offset)]


@pytest.mark.parametrize(
    ("template", "offset"), [("5821{}", 2), ("{}/12", 2), ("Medication chart for day {}", 0)]
)
def test_a_value_that_increments_stays(template, offset):
    texts = extract_edge_texts(lambda n: show_line(template.format(n + offset), 750))
    assert texts == [template.format(n + offset) for n in (1, 2, 3)]


def test_a_long_number_far_from_its_label_stays():
    texts = extract_edge_texts(lambda n: show_line("Order", 750) + show_line(f"417{n}", 750, x=520))
    assert texts == ["Order 4171", "Order 4172", "Order 4173"]


def test_a_negative_number_stays():
    assert extract_edge_texts(lambda n: show_line("-1", 40), page_count=1) == ["-1"]


@pytest.mark.parametrize("template", ["{}", "- {} -", "Page {} of 30", "Seite {} von 30", "A-{}"])
def test_page_numbers_are_dropped(template):
    assert extract_edge_texts(lambda n: show_line(template.format(n + 20), 40)) == []


def test_roman_page_numbers_are_dropped():
    assert extract_edge_texts(lambda n: show_line(["viii", "ix", "x"][n - 1], 40)) == []


@pytest.mark.parametrize(
    ("template", "offset"),
    [
        ("Invoice No. {}", 416),
        ("Invoice {}", 0),
        ("Invoice of the harbour No. {}", 0),
        ("Invoice of the harbour office {}", 416),
        ("{}/2024", 0),
        ("{}", 2020),
        ("00{}", 416),
        ("T-{}", 416),
    ],
)
def test_consecutive_identifiers_stay(template, offset):
    texts = extract_edge_texts(lambda n: show_line(template.format(n + offset), 750))
    assert texts == [template.format(n + offset) for n in (1, 2, 3)]


@pytest.mark.parametrize(("label", "x"), [("Employee", 160), ("Employee number", 520)])
def test_a_value_after_its_label_stays(label, x):
    texts = extract_edge_texts(lambda n: show_line(label, 750) + show_line(str(416 + n), 750, x=x))
    assert " ".join(texts) == f"{label} 417 {label} 418 {label} 419"


def test_a_page_has_one_page_number():
    texts = extract_edge_texts(lambda n: show_line(str(416 + n), 750) + show_line(f"Page {n}", 40))
    assert texts == ["417", "418", "419"]


def test_distinct_text_beside_the_page_number_stays():
    text = " ".join(
        extract_edge_texts(lambda n: show_line(NAMES[n], 750) + show_line(str(n), 750, x=520))
    )
    assert all(name in text for name in NAMES)


def test_distinct_artifacts_stay():
    texts = extract_edge_texts(lambda n: f"/Artifact BMC {show_line(NAMES[n], 750)} EMC ")
    assert texts == NAMES[1:]


def test_a_mirrored_head_is_a_repeat():
    def draw_head(n):
        left, right = ("Trade", "Spring") if n % 2 else ("Spring", "Trade")
        return show_line(left, 750) + show_line(right, 750, x=500)

    assert " ".join(extract_edge_texts(draw_head)) == "Trade Spring"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (show_line("37", 40, x=300), "37"),
        (show_line("1", 170), "1"),
        (show_line("Samples that failed:", 300) + show_line("1", 60), "Samples that failed: 1"),
        (show_line("1", 40), ""),
        (show_line("1", 135, x=300), ""),
    ],
)
def test_a_lone_number_stays_unless_it_numbers_the_page(content, expected):
    assert " ".join(extract_edge_texts(lambda _: content, page_count=1)) == expected


def test_an_equation_number_is_no_page_number():
    text_blocks = extract_letter_blocks(
        [
            show_paragraph(n) + show_line(f"x = {n}y", 60) + show_line(f"({n})", 60, x=520)
            for n in (1, 2)
        ]
    )
    assert {block.kind for block in text_blocks}.isdisjoint({"header", "footer"})


def test_a_framed_head_stays_a_table():
    def draw_frame(n):
        ruling_lines = "72 730 400 40 re 72 750 m 472 750 l 272 730 m 272 770 l S "
        first_row = show_line("Payslip", 756, x=76) + show_line(f"Page {n} of 3", 756, x=276)
        return (
            ruling_lines
            + first_row
            + show_line("Employee", 736, x=76)
            + show_line("4711", 736, x=276)
        )

    assert extract_edge_texts(draw_frame) == [
        "| Payslip | Page 1 of 3 |\n| --- | --- |\n| Employee | 4711 |"
    ]


@pytest.mark.parametrize(
    ("first_page", "head", "is_kept"),
    [
        (show_line("4. Rivers", 650, 18), "Rivers", False),
        (show_line("Trade on the northern rivers", 650, 18), "Trade on the northern", False),
        (show_line("Harbour Trade Review 12, 2020", 40), "Harbour Trade Review", False),
        (show_line("Harbour Trade Review 12, 2020", 400), "Harbour Trade Review", True),
        (show_line("Harbour Trade Review 12, 2020", 40), "Harbour Trade Review 1", True),
        (show_line("Account number 4481-2290", 40), "Account number 4481", True),
        (show_line("Draft horses", 650, 18), "Draft", True),
    ],
)
def test_a_head_may_repeat_a_heading_or_the_masthead(first_page, head, is_kept):
    pages = [
        first_page + show_paragraph(1),
        *(show_line(head, 750) + show_paragraph(n) for n in (2, 3)),
    ]
    assert extract_parts(pages).count(head) == is_kept


def test_page_number_on_the_outer_side_of_facing_pages_is_dropped():
    def draw_foot(n):
        return show_line(
            f"Trade on the rivers {n + 20}" if n % 2 else f"{n + 20} A short history", 40
        )

    texts = extract_edge_texts(draw_foot, page_count=6)
    assert texts == ["Trade on the rivers 21", "22 A short history"]


def test_a_long_page_number_beside_a_web_address_is_dropped():
    texts = extract_edge_texts(
        lambda n: show_line("www.example.org", 40) + show_line(f"371{n}", 40, x=520)
    )
    assert texts == ["www.example.org 3711"]


def test_a_running_foot_in_the_form_of_a_footnote_is_dropped():
    notice = "Harbour Trade Review, 2020, Northern Publishers. All rights reserved."
    assert extract_edge_texts(lambda n: show_line(f"{n} {notice}", 40, 7)) == [f"1 {notice}"]


def test_a_head_may_repeat_a_heading_with_a_label():
    pages = [
        show_line("4 Rivers", 650, 18) + show_paragraph(1),
        *(show_line("Chapter 4: Rivers", 750) + show_paragraph(n) for n in (2, 3)),
    ]
    assert "Chapter 4: Rivers" not in extract_parts(pages)


@pytest.mark.parametrize(("right", "is_kept"), [("Spring 2020", False), ("Summer 2020", True)])
def test_a_head_may_combine_parts_of_the_masthead(right, is_kept):
    masthead = show_line("Harbour Trade Review 12", 40) + show_line("Issued in Spring 2020", 720)
    head = show_line("Harbour Trade Review", 750) + show_line(right, 750, x=480)
    pages = [masthead + show_paragraph(1), *(head + show_paragraph(n) for n in (2, 3))]
    assert extract_parts(pages).count(f"Harbour Trade Review {right}") == is_kept


def test_a_phrase_of_an_earlier_head_is_a_repeat():
    def draw_foot(n):
        return show_line("All rights reserved", 40) + show_line("Spring", 40, x=500) * (n < 3)

    assert extract_edge_texts(draw_foot, page_count=4) == ["All rights reserved Spring"]


def test_a_page_range_in_a_head_is_not_its_page_number():
    texts = extract_edge_texts(
        lambda n: show_line("Trade Review, pages 21 to 23", 40) + show_line(f"2{n}", 40, x=520)
    )
    assert texts == ["Trade Review, pages 21 to 23 21"]


def test_a_head_and_the_numbered_heading_below_it_are_no_table():
    head = show_line("144", 700) + show_line("CHAPTER 2. MATHEMATICAL INDUCTION", 700, x=200)
    heading = show_line("2.6", 676, 14, font="F") + show_line("Summary", 676, 14, 108, "F")
    blocks = extract_letter_blocks([head + heading + show_paragraph(1, 654)])
    assert [block.kind for block in blocks if "Summary" in block.text] == ["heading"]


def test_a_right_aligned_head_does_not_start_the_sentence_below_it():
    def draw_page(n):
        rest = show_line(
            f"and {NAMES[n]} then carries it to the northern villages, as " * 2, 726, 9
        )
        return show_line("Harbour Review", 748, 9, x=470) + rest + show_paragraph(n)

    blocks = extract_letter_blocks([draw_page(n) for n in (1, 2, 3)])
    assert [block.text for block in blocks if block.kind == "header"] == ["Harbour Review"] * 3


def test_a_head_may_combine_the_heads_of_the_first_page():
    def draw_foot(n):
        is_joined = n > 3  # the two lines are then one block
        notice = show_line("All rights reserved", 32 if is_joined else 20)
        return show_line("Harbour Trade Review", 44) + notice

    texts = extract_edge_texts(draw_foot, page_count=6)
    assert texts == ["Harbour Trade Review", "All rights reserved"]


@pytest.mark.parametrize("label", ["Release", "version", "Rev.", "Section"])
def test_a_head_that_ends_in_a_dotted_identifier_is_no_total(label):
    head = f"Harbour Manual, {label} 12.18"
    assert extract_edge_texts(lambda _: show_line(head, 750, font="F")) == [f"**{head}**"]


def test_a_repeated_amount_is_no_header():
    blocks = extract_letter_blocks(
        [show_line("Release fee 12.18", 750) + show_paragraph(n) for n in (1, 2, 3)]
    )
    assert "header" not in {block.kind for block in blocks}
    assert " ".join(block.text for block in blocks).count("Release fee 12.18") == 3


def extract_head_kinds(draw_head):
    blocks = extract_letter_blocks([draw_head(n) + show_paragraph(n) for n in (1, 2, 3)])
    return {block.kind for block in blocks if not block.text.startswith("The river")}


@pytest.mark.parametrize("is_mirrored", [False, True])
@pytest.mark.parametrize("separator", [" ", " " * 60])
def test_a_head_with_a_constant_chapter_and_a_changing_section_is_a_header(separator, is_mirrored):
    def draw_head(n):
        marks = ["CHAPTER 7. TRADE", f"7.{n}. {NAMES[n].upper()}"]
        return show_line(separator.join(marks[::-1] if is_mirrored and n == 2 else marks), 750)

    assert extract_head_kinds(draw_head) == {"header"}


@pytest.mark.parametrize(
    "template", ["WORKED EXAMPLE 7.{n} {name}", "PART {n}. TRADE {n}.1 {name}"]
)
def test_a_numbered_heading_without_a_repeated_chapter_mark_stays_a_heading(template):
    kinds = extract_head_kinds(
        lambda n: show_line(template.format(n=n, name=NAMES[n].upper()), 750)
    )
    assert kinds == {"heading"}
