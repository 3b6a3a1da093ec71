"""The order of two columns of which the right one starts higher."""

import pytest

from pdfminer_differences.layout.column_order import reorder_columns
from pdfminer_differences.layout.fragments import TextFragment

LEFT, RIGHT, SIDEBAR = (50, 290), (310, 550), (150, 290)


def build_block(name, column, top):
    x0, x1 = column
    return name, [
        TextFragment(x0, y - 10, x1, y, [], "text", 0) for y in range(top, top - 120, -12)
    ]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ([("b", RIGHT, 700), ("a", LEFT, 650)], "ab"),
        ([("b", RIGHT, 700), ("a", LEFT, 500), ("c", RIGHT, 500)], "abc"),
        ([("a", RIGHT, 700), ("b", LEFT, 500)], "ab"),
        ([("a", RIGHT, 700), ("b", SIDEBAR, 650)], "ab"),
        ([("a", LEFT, 700), ("b", RIGHT, 700), ("c", LEFT, 500), ("d", RIGHT, 500)], "abcd"),
    ],
    ids=["side by side", "resumed", "staggered", "sidebar", "two pairs"],
)
def test_left_column_precedes_only_its_own_right_column(blocks, expected):
    ordered = reorder_columns([build_block(*block) for block in blocks])
    assert "".join(name for name, _ in ordered) == expected
