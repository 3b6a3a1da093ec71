"""Corrects the order of two columns of which the right one starts higher, as beside a picture."""

from itertools import takewhile
from typing import NamedTuple

from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.fragments import TextFragment
from pdfminer_differences.layout.model import Block

_MIN_PROSE_ROW_COUNT = 3
_MAX_RUN_LENGTH = 40  # blocks; keeps the cost linear
_MIN_PROSE_WIDTH_EM = 12


class _BlockBox(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float
    em: float
    is_prose: bool
    entry: tuple[Block, list[TextFragment]]


def reorder_columns(
    blocks: list[tuple[Block, list[TextFragment]]],
) -> list[tuple[Block, list[TextFragment]]]:
    """Return `blocks` with each left column before the whole of the column on its right.

    The XY-cut finds no gutter above the left column's text, so it yields the top of the right
    column first.
    """
    boxes = list(map(_measure_block, blocks))
    for index in range(1, len(boxes)):
        if boxes[index].x1 < boxes[index - 1].x0:
            _swap_runs(boxes, index)
    return [box.entry for box in boxes]


def _measure_block(entry: tuple[Block, list[TextFragment]]) -> _BlockBox:
    fragments = entry[1]
    (x0, y0, x1, y1), em = compute_bbox(fragments), fragments[0].size
    is_prose = len(fragments) >= _MIN_PROSE_ROW_COUNT and x1 - x0 > _MIN_PROSE_WIDTH_EM * em
    return _BlockBox(x0, y0, x1, y1, em, is_prose, entry)


def _swap_runs(boxes: list[_BlockBox], index: int) -> None:
    """Move the left run that starts at `index` before the right run, if both are columns."""
    earlier, edge = boxes[max(index - _MAX_RUN_LENGTH, 0) : index], boxes[index].x1
    right = list(takewhile(lambda box: box.x0 > edge, reversed(earlier)))[::-1]
    right_edge = min(box.x0 for box in right)
    left = list(takewhile(lambda box: box.x1 < right_edge, boxes[index : index + _MAX_RUN_LENGTH]))
    start, stop = index - len(right), index + len(left)
    # A left column of another width or font size is a sidebar.
    pairs = [
        (a, b)
        for a in left
        if a.is_prose
        for b in right
        if b.is_prose and abs(a.em - b.em) < a.em / 20 and _has_same_width(a, b)
    ]
    is_side_by_side = any(a.y0 < b.y1 and b.y0 < a.y1 for a, b in pairs)
    # Text beside the right run makes it the second of an earlier pair of columns.
    is_column_top = not start or boxes[start - 1].y0 >= max(box.y1 for box in right)
    resumes_below = any(
        abs(later.x0 - b.x0) < b.em and later.y1 > a.y0 and _has_same_width(later, b)
        for later in boxes[stop : stop + 1]
        for a, b in pairs
    )
    if is_side_by_side or (is_column_top and resumes_below):
        boxes[start:stop] = left + right


def _has_same_width(a: _BlockBox, b: _BlockBox) -> bool:
    return abs((a.x1 - a.x0) - (b.x1 - b.x0)) < 2 * a.em
