"""Statement lexing and lazily parsed paths (ISO 32000-1, 7.2, 7.3 and 8.5.2)."""

import random

import pytest
from pdfminer.psparser import LIT

from pdfminer_differences.content.graphics_objects import build_subpaths, compute_path_bbox
from pdfminer_differences.pdf.lexer import PATH_OPERATOR, Lexer
from pdfminer_differences.pdf.operations import parse_operations
from pdfminer_differences.pdf.path import Path


def expand_paths(content):
    return [
        operation
        for operator, operands in parse_operations(content)
        for operation in (operands[0] if operator == PATH_OPERATOR else [(operator, operands)])
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"/F1 12 Tf", [("Tf", [LIT("F1"), 12])]),
        (rb"[(a\)\101)-2.5<42>1 2]TJ", [("TJ", [[b"a)A", -2.5, b"B", 1, 2]])]),
        (b"[(a(b))3]TJ[]TJ", [("TJ", [[b"a(b)", 3]]), ("TJ", [[]])]),
        (b'1 2(a)"', [('"', [1, 2, b"a"])]),
        (b"2 Td 1%c\n2 Td 2 Td ", [("Td", [2]), ("Td", [1, 2]), ("Td", [2])]),
        (b"0 0 m 1 0 0 1 0 0 cm", [("m", [0, 0]), ("cm", [1, 0, 0, 1, 0, 0])]),
        (b"1%c\n2 m 3 4 l S", [("m", [1, 2]), ("l", [3, 4]), ("S", [])]),
        (b"[1 m 2] 0 d", [("d", [[1, 2], 0])]),
    ],
)
def test_statements_are_split_into_operations(content, expected):
    assert expand_paths(content) == expected


def test_path_tokens_do_not_change_the_operations():
    tokens = b"1 -2.5 . m l re h c cm f* q [ ] (a) ( ) <41> /N << >> % \0".split(b" ")
    generator = random.Random(1)
    for _ in range(500):
        content = b"".join(
            token + generator.choice((b"", b" ", b"\n"))
            for token in generator.choices(tokens, k=20)
        )
        assert expand_paths(content) == list(Lexer(content).iter_operations()), content


def test_equal_paths_are_one_object():
    operations = parse_operations(b"0 0 m 1 1 l S 1 w 0 0 m 1 1 l S")
    first, second = (operands[0] for operator, operands in operations if operator == PATH_OPERATOR)
    assert first is second


@pytest.mark.parametrize(
    ("source", "segment_count", "has_curves", "bbox"),
    [
        (b"", 0, False, None),
        (b"1 2 3 -4 re", 1, False, (1, -2, 4, 2)),
        (b"0 0 m 1 9 2 3 4 5 c h", 3, True, (0, 0, 4, 9)),
        (b"0 0 m 1 1 l 9 9 m", 3, False, (0, 0, 1, 1)),  # a lone point paints nothing
        (b"9 9 l 0 0 m 1 1 l", 3, False, (0, 0, 1, 1)),  # no current point
        (b"0 0 m 9 l 1 1 l", 3, False, (0, 0, 1, 1)),  # a missing operand
        (b"9 0 0 m 1 1 l", 2, False, (0, 0, 1, 1)),  # a surplus operand
        (b"0 0 m 2-0 1.0.1 l", 2, False, (0, 0, 2, 1)),  # malformed numbers
        (b"0 0 m 1" + b"0" * 400 + b" 1 l", 2, False, (0, 0, 1e29, 1)),  # read as 30 digits
    ],
)
def test_path_properties(source, segment_count, has_curves, bbox):
    path = Path(source)
    assert (len(path), path.has_curves, path.bbox) == (segment_count, has_curves, bbox)


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ((-2, 0, 0, -1, 5, 5), (1, 4, 5, 5)),
        ((0, 1, -1, 0, 0, 0), (-1, 0, 0, 2)),
        ((1, 1, -1, 1, 0, 0), (0, 0, 1, 3)),
    ],
)
def test_path_bbox_in_page_space_is_tight(matrix, expected):
    path = Path(b"0 0 m 2 1 l")
    assert compute_path_bbox(path, matrix) == expected
    assert build_subpaths(path, matrix)[0].bbox == expected
