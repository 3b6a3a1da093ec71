"""Tables that are ruled with typed characters lose their borders."""

from textwrap import dedent

import pytest

from tests.layout.pages import draw_text, extract_page_text, extract_table_rows

LISTINGS = {
    "frame": """
        +-------+--------+
        | Port  | Height |
        +-------+--------+
        | Wick  |    3.5 |
        | Colne |   -4.8 |
        +-------+--------+
        """,
    "no padding": """
        +-----+------+
        |Port |Height|
        +=====+======+
        |Wick |   3.5|
        +-----+------+
        |Colne|  -4.8|
        +-----+------+
        """,
    "inner lines only": """
        Port  | Height
        ------+-------
        Wick  |    3.5
        Colne |   -4.8
        """,
    "underlined header": """
        Port      Height
        -----     ------
        Wick         3.5
        Colne       -4.8
        """,
}


def draw_listing(listing):
    """Return a content stream that draws each character of `listing` in a 6 by 12 pt cell."""
    return "".join(
        draw_text(50 + 6 * column, 650 - 12 * row, character)
        for row, line in enumerate(dedent(listing).strip("\n").split("\n"))
        for column, character in enumerate(line)
        if character != " "
    )


@pytest.mark.parametrize("name", LISTINGS)
def test_typed_borders_are_removed(name):
    text = extract_page_text(draw_listing(LISTINGS[name]))
    assert text == "Port\tHeight\nWick\t3.5\nColne\t-4.8"


def test_dashes_beside_a_label_are_a_value():
    content = draw_listing("Port     Height\nWick        ---\nColne       4.8")
    assert extract_table_rows(content) == ["Port|Height", "Wick|---", "Colne|4.8"]


def test_bars_without_a_border_are_text():
    listing = "ls | wc\nps | wc"
    assert extract_page_text(draw_listing(listing)).split() == listing.split()
