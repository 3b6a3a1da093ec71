"""Finds the columns of a table that has no vertical ruling lines, from the gaps between words."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import isclose

from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.fragments import (
    BULLET,
    ENUMERATOR,
    Interval,
    TextFragment,
    find_word_gaps,
    group_into_rows,
    split_fragment,
)
from pdfminer_differences.layout.model import Word
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.tables.grid import find_column_edges, split_at_column_edges

_MIN_CELL_GAP_EM = 0.45  # a word space is up to a third of an em; close columns are 0.5 em apart
_MIN_CLOSE_COLUMN_ROW_RATIO = 0.5  # of the rows must have a gap that no line break confirms
_MAX_ALIGNMENT_ERROR_EM = 0.1
_AMOUNT = compile_lazily(r"[-−($€£]{0,2}\d[\d,.]*(?<!,)[%)–]{0,2}")  # not the day in "May 4, 2031"


class Columns:
    """The `edges` between the columns, and the x range of the text in each: its `extents`."""

    def __init__(self, edges: list[float], fragments: Iterable[TextFragment]) -> None:
        self.edges = edges
        members: list[list[TextFragment]] = [[] for _ in (0, *edges)]
        for fragment in fragments:
            if (index := bisect_left(edges, fragment.x0)) == bisect_left(edges, fragment.x1):
                members[index].append(fragment)
        limits = pairwise([*edges[:1], *edges, *edges[-1:]] or [0, 0])
        self.extents: list[Interval] = [
            (min(f.x0 for f in column), max(f.x1 for f in column)) if column else limit
            for column, limit in zip(members, limits, strict=True)
        ]
        self._centers = [(left + right) / 2 for left, right in self.extents]

    def __len__(self) -> int:
        return len(self.extents)

    def find_index(self, fragment: TextFragment) -> int:
        """Return the column in which `fragment` starts."""
        return bisect_left(self.edges, compute_anchor_x(fragment))

    def find_overlapped(self, fragment: TextFragment) -> range:
        """Return the columns whose text `fragment` is above, or else the one that it is in."""
        inset = min(fragment.size, fragment.width) / 3
        start = bisect_right(self.extents, fragment.x0 + inset, key=lambda extent: extent[1])
        stop = bisect_left(self.extents, fragment.x1 - inset, key=lambda extent: extent[0])
        index = bisect_left(self.edges, (fragment.x0 + fragment.x1) / 2)
        return range(start, stop) or range(index, index + 1)

    def find_centered_within(self, left: float, right: float) -> range:
        return range(bisect_left(self._centers, left), bisect_right(self._centers, right))

    def split_at_edges(self, fragments: Iterable[TextFragment]) -> list[TextFragment]:
        """Return `fragments`, each split where it holds the cells of adjacent columns."""
        return [
            cell
            for fragment in fragments
            for part in self._split_between_cells(fragment)
            for cell in split_at_column_edges(part, self.edges)
        ]

    def _split_between_cells(self, fragment: TextFragment) -> list[TextFragment]:
        if bisect_left(self.edges, fragment.x0) == bisect_left(self.edges, fragment.x1):
            return [fragment]
        tolerance = fragment.size
        positions = [
            (left + right) / 2
            for left, right in _iter_cell_gaps(fragment, splits_amounts=True)
            if bisect_left(self.edges, left - tolerance)
            < bisect_left(self.edges, right + tolerance)
        ]
        # Right-aligned cells can be one word space apart: each ends where its column does.
        if self._is_column_end(fragment.x1, fragment.size):
            gaps = find_word_gaps(fragment)
            positions += [left for left, _ in gaps if self._is_column_end(left, fragment.size)]
        return split_fragment(fragment, positions) if positions else [fragment]

    def _is_column_end(self, x: float, em: float) -> bool:
        return abs(self.extents[bisect_left(self.edges, x)][1] - x) < _MAX_ALIGNMENT_ERROR_EM * em


def compute_anchor_x(fragment: TextFragment) -> float:
    """Return the x that decides the column of `fragment`. An overhang of one em is ignored."""
    return min(fragment.x0 + fragment.size, (fragment.x0 + fragment.x1) / 2)


def find_columns(header: list[TextFragment], body: list[TextFragment]) -> Columns:
    """Return the columns of `body`, and those that have text only in the fullest `header` line.

    The other header lines are ignored, because a header can span or lie between columns.
    """
    labels = max(reversed(group_into_rows(header)), key=len, default=[])
    edges = _find_edges(body)
    if labels:
        extended = _find_edges(labels + body)
        # A label that is offset from its values leaves them without one, and is no new column.
        centers = [(label.x0 + label.x1) / 2 for label in labels]
        labelled = {bisect_left(extended, x) for x in centers}
        is_complete = len(labelled - {0}) == len(extended)
        is_split = any(any(_iter_cell_gaps(label)) for label in labels)
        # A centered label can end left of its right-aligned values, but it labels no stub column.
        is_in_stub = any(edges[0] < x < extended[0] for x in centers if edges and extended)
        if (len(extended) == len(edges) and not is_in_stub) or (
            len(extended) > len(edges) and (is_complete or is_split)
        ):
            return _build_columns(extended, labels + body)
    return _include_offset_labels(_build_columns(edges, body), labels, body)


def _build_columns(edges: list[float], fragments: list[TextFragment]) -> Columns:
    return Columns(edges, Columns(edges, []).split_at_edges(fragments))


def _include_offset_labels(
    columns: Columns, labels: list[TextFragment], body: list[TextFragment]
) -> Columns:
    """Return `columns` widened to `labels`, if each of the last columns has one label before it.

    In a wide column, a centered label is left of the right-aligned values.
    """
    first = len(columns) - len(labels)
    if first < 1 or not labels[1:]:
        return columns
    edges = columns.edges[: first - 1]
    for label, (previous, own) in zip(labels, pairwise(columns.extents[first - 1 :]), strict=True):
        if not previous[1] < label.x0 < label.x1 < own[1]:
            return columns
        edges.append((previous[1] + min(label.x0, own[0])) / 2)
    return _build_columns(edges, labels + body)


def _find_edges(fragments: list[TextFragment]) -> list[float]:
    """Return the column edges, including those between cells that are close enough to be a line."""
    parts = [part for fragment in fragments for part in split_at_cell_gaps(fragment)]
    edges = find_column_edges(parts, [])
    if len(parts) == len(fragments):
        return edges
    wide_counts, _ = _count_separated_rows(fragments, edges)
    counts, row_count = _count_separated_rows(parts, edges)
    min_count = max(2, _MIN_CLOSE_COLUMN_ROW_RATIO * row_count)
    return [x for index, x in enumerate(edges) if wide_counts[index] or counts[index] >= min_count]


def _count_separated_rows(
    fragments: list[TextFragment], edges: list[float]
) -> tuple[Counter[int], int]:
    """Return how many rows start a cell after each edge, and how many have several cells."""
    rows = [row for row in group_into_rows(fragments) if row[1:]]
    starts = (
        (bisect_left(edges, a.x0), bisect_left(edges, b.x0)) for r in rows for a, b in pairwise(r)
    )
    return Counter(second - 1 for first, second in starts if first < second), len(rows)


def split_at_cell_gaps(fragment: TextFragment) -> list[TextFragment]:
    """Return `fragment` split at each word gap that may separate two cells."""
    if " " not in fragment.text:
        return [fragment]
    positions = list(map(compute_median, _iter_cell_gaps(fragment)))
    return split_fragment(fragment, positions) if positions else [fragment]


def _iter_cell_gaps(fragment: TextFragment, *, splits_amounts: bool = False) -> Iterator[Interval]:
    """Yield the word gaps of `fragment` that may separate two cells."""
    if fragment.lines[1:] or not (gaps := find_word_gaps(fragment)):
        return
    pairs = list(pairwise(fragment.words))
    for (left, right), (first, second) in zip(
        gaps, pairs[::-1] if fragment.is_mirrored else pairs, strict=True
    ):
        is_wide = right - left > _MIN_CELL_GAP_EM * fragment.size
        if (is_wide and not _is_word_space(first, second, right - left)) or (
            splits_amounts and _AMOUNT.fullmatch(first.text) and _AMOUNT.fullmatch(second.text)
        ):
            yield left, right


def _is_word_space(first: Word, second: Word, width: float) -> bool:
    """Return True for a wide space of monospaced text, of justified prose or after a marker."""
    is_monospaced = all(
        isclose(glyph.x1 - glyph.x0, width, rel_tol=0.05)
        for glyph in (first.glyphs[-1], second.glyphs[0])
    )
    is_prose = not first.text[-1].isdigit() and (
        (second.text.isalpha() and second.text.islower())
        or (first.text.isalpha() and first.text.islower())
        or first.text[-1] in ",.:;"
    )
    is_marker = bool(BULLET.fullmatch(first.text) or ENUMERATOR.fullmatch(first.text))
    return is_monospaced or is_prose or is_marker
