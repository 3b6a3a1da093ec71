"""Finds the column edges of a table from the gaps between its fragments."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.fragments import (
    TextFragment,
    find_word_gaps,
    group_into_rows,
    split_fragment,
)
from pdfminer_differences.layout.gutters import MIN_GUTTER_EM
from pdfminer_differences.tables.ruling_lines import RulingLine

_MAX_SPANNING_ROW_RATIO = 0.25  # of the rows may have a cell that spans a gap between columns
_MIN_CELL_GAP_FACTOR = 1.4  # relative to the narrowest space in the line
_MIN_SINGLE_CELL_GAP_EM = 0.65  # in a line with no other space


def find_column_edges(
    fragments: list[TextFragment], vertical_rulings: list[RulingLine]
) -> list[float]:
    """Return the sorted x of each column edge: a ruling line, or a gap that few rows cross."""
    multi_cell_rows = [row for row in group_into_rows(fragments) if row[1:]]
    ruling_xs = sorted({ruling.position for ruling in vertical_rulings})
    min_gap = MIN_GUTTER_EM * compute_median([fragment.size for fragment in fragments])
    x0s_by_row = [[fragment.x0 for fragment in row] for row in multi_cell_rows]
    edges = []
    for x, next_x in pairwise([*_iter_projection_valleys(multi_cell_rows, min_gap), inf]):
        limit = min([next_x, *ruling_xs[bisect_right(ruling_xs, x) :][:1]])
        cell_count = sum(0 < bisect_left(row, x) < bisect_left(row, limit) for row in x0s_by_row)
        # In a ruled table, a gap is an edge only if most rows have it and no ruling line is in it.
        if ruling_xs and not (
            cell_count > max(2, len(multi_cell_rows) / 2)
            and _is_unruled_gap(x, multi_cell_rows, ruling_xs)
        ):
            continue
        edges += [x] if cell_count else []
    return sorted(edges + ruling_xs)


def _iter_projection_valleys(
    multi_cell_rows: list[list[TextFragment]], min_gap: float
) -> Iterator[float]:
    """Yield, left to right, each x that few rows cover after a column that many rows cover."""
    events = sorted(
        event
        for row in multi_cell_rows
        for fragment in row
        for event in ((fragment.x0, 1), (fragment.x1 + min_gap, -1))
    )
    coverage = peak = 0
    for (x, delta), (next_x, next_delta) in pairwise(events):
        coverage += delta
        peak = max(peak, coverage)
        if (
            delta < 0 < next_delta
            and coverage <= _MAX_SPANNING_ROW_RATIO * len(multi_cell_rows)
            and 2 * coverage < peak
        ):
            yield (x - min_gap + next_x) / 2
            peak = coverage


def _is_unruled_gap(
    x: float, multi_cell_rows: list[list[TextFragment]], ruling_xs: list[float]
) -> bool:
    gaps = [(a.x1, b.x0) for row in multi_cell_rows for a, b in pairwise(row) if a.x1 <= x <= b.x0]
    return 2 * sum(bisect_left(ruling_xs, a) == bisect_left(ruling_xs, b) for a, b in gaps) > len(
        gaps
    )


def split_at_column_edges(fragment: TextFragment, edges: list[float]) -> list[TextFragment]:
    """Return `fragment` split at the first wide space near each of `edges`.

    Full cells can be close enough to have been grouped into one line.
    """
    crossed_edges = edges[bisect_right(edges, fragment.x0) : bisect_left(edges, fragment.x1)]
    if not crossed_edges or fragment.lines[1:] or not (spaces := find_word_gaps(fragment)):
        return [fragment]
    min_space = min(end - start for start, end in spaces)
    min_gap = (
        _MIN_CELL_GAP_FACTOR * min_space if spaces[1:] else _MIN_SINGLE_CELL_GAP_EM * fragment.size
    )
    gap_centers = [(start + end) / 2 for start, end in spaces if end - start > min_gap]
    positions = {
        x
        for edge in crossed_edges
        for x in gap_centers[bisect_left(gap_centers, edge - fragment.size) :][:1]
    }
    return split_fragment(fragment, positions) if positions else [fragment]
