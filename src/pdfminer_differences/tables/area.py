"""Reads the text in a page area that the caller gives as one table."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pdfminer_differences.geometry import BBox, compute_median, rotate_bbox
from pdfminer_differences.layout.fragments import (
    TextFragment,
    build_fragment,
    find_word_gaps,
    group_into_rows,
    merge_intervals,
    split_fragment,
)
from pdfminer_differences.layout.model import Block, Cell, Line, TableBlock, TableBlockCell

_MIN_COLUMN_GAP_EM = 0.4  # a word space in a proportional font is narrower
_MAX_SPARSITY = 100  # cells per filled cell; scattered labels would give a grid of quadratic size


def crop_lines(lines: Iterable[Line], area: BBox) -> list[Line]:
    """Return the parts of `lines` whose words have their centers in `area`, in page space."""
    cropped = []
    for line in lines:
        left, bottom, right, top = rotate_bbox(area, -line.rotation)
        if not (line.text and bottom <= (line.y0 + line.y1) / 2 <= top):
            continue
        if left <= line.x0 and line.x1 <= right:
            cropped.append(line)
            continue
        parts = split_fragment(build_fragment(line, 0, is_mirrored=False), (left, right))
        cropped += [part.lines[0] for part in parts if left <= (part.x0 + part.x1) / 2 <= right]
    return cropped


def build_area_table(blocks: list[Block], lines: list[Line], is_mirrored: bool) -> TableBlock:
    """Return one table with all `lines` of an area, which layout analysis arranged as `blocks`.

    A detected table that fills the area is kept, with its spans and headers. Otherwise each text
    row is a table row, and each gap that runs through all rows separates two columns.
    """
    if len(blocks) == 1 and isinstance(blocks[0], TableBlock):
        return blocks[0]
    [(rotation, _)] = Counter(line.rotation for line in lines).most_common(1)
    rows = group_into_rows(_build_upright_fragments(lines, rotation, is_mirrored))
    # If most rows have wide gaps, one without is a title or a note, and may cross the columns.
    has_wide_gaps = 2 * sum(len(row) > 1 for row in rows) > len(rows)
    min_fragment_count = 2 if has_wide_gaps else 1
    edges = _find_column_edges([row for row in rows if len(row) >= min_fragment_count], rotation)
    cells: dict[tuple[int, int], Cell] = defaultdict(list)
    for row_index, row in enumerate(rows):
        if len(row) < min_fragment_count:
            cells[row_index, bisect_left(edges, row[0].x0)] += row[0].lines
            continue
        for fragment in row:
            crossed = edges[bisect_left(edges, fragment.x0) : bisect_left(edges, fragment.x1)]
            for part in split_fragment(fragment, crossed) if crossed else [fragment]:
                cells[row_index, bisect_left(edges, (part.x0 + part.x1) / 2)] += part.lines
    if len(rows) * len(edges) > _MAX_SPARSITY * len(cells):
        raise ValueError(f"the area has text in fewer than 1 in {_MAX_SPARSITY} cells")
    return TableBlock(
        [
            TableBlockCell(cells[row_index, column_index], row_index, column_index)
            for row_index in range(len(rows))
            for column_index in range(len(edges) + 1)
        ]
    )


def _build_upright_fragments(
    lines: list[Line], rotation: float, is_mirrored: bool
) -> Iterator[TextFragment]:
    """Yield a fragment for each of `lines`, with its bbox in the frame of `rotation`."""
    for index, line in enumerate(lines):
        x0, y0, x1, y1 = rotate_bbox((line.x0, line.y0, line.x1, line.y1), line.rotation - rotation)
        fragment = build_fragment(line, index, is_mirrored)
        fragment.x0, fragment.x1 = (-x1, -x0) if is_mirrored else (x0, x1)
        # A line of another rotation belongs to the row of its lower end.
        fragment.y0, fragment.y1 = y0, min(y1, y0 + line.size)
        fragment.reset_derived_values()
        yield fragment


def _find_column_edges(rows: list[list[TextFragment]], rotation: float) -> list[float]:
    """Return the x center of each gap that no word of `rows` crosses."""
    fragments = [fragment for row in rows for fragment in row]
    word_intervals: list[tuple[float, float]] = []
    for fragment in fragments:
        gaps = find_word_gaps(fragment) if fragment.lines[0].rotation == rotation else []
        xs = [fragment.x0, *(x for gap in gaps for x in gap), fragment.x1]
        word_intervals += zip(xs[::2], xs[1::2], strict=True)
    em = compute_median(fragment.size for fragment in fragments)
    columns = merge_intervals(word_intervals, _MIN_COLUMN_GAP_EM * em)
    return [(left[1] + right[0]) / 2 for left, right in pairwise(columns)]
