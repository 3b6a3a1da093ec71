"""Text for `-layout` (a fixed-width character grid) and for `-raw` (content stream order)."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.fragments import TextFragment, group_into_rows
from pdfminer_differences.layout.model import Line

MAX_COLUMNS = 500  # gaps are padded up to this column
_MAX_BLANK_LINES = 5
_ALIGNMENT_TOLERANCE_POINTS = 1.5  # edges within this distance are aligned


def format_content_order(lines: Sequence[Line]) -> str:
    """Return `lines` in the given order. A line to the right of the previous one joins its row."""
    text_lines = [line for line in lines if line.text]
    segments = [line.text for line in text_lines[:1]]
    for previous, line in pairwise(text_lines):
        is_same_row = (
            line.rotation == previous.rotation and abs(line.y0 - previous.y0) < line.size / 2
        )
        segments += [" " if is_same_row and line.x0 > previous.x0 else "\n", line.text]
    return "".join(segments) + "\n" * bool(text_lines)


def format_fixed_width(lines: Sequence[Line]) -> str:
    """Return `lines` on a character grid: one grid per rotation, the one with most text first."""
    fragments_by_rotation = defaultdict(list)
    for line in lines:
        if text := line.text:
            fragments_by_rotation[line.rotation].append(
                TextFragment(line.x0, line.y0, line.x1, line.y1, [line], text, 0)
            )
    grids = sorted(
        fragments_by_rotation.values(),
        key=lambda fragments: -sum(len(fragment.text) for fragment in fragments),
    )
    return "\n".join(_format_grid(group_into_rows(fragments)) for fragments in grids)


def _format_grid(rows: list[list[TextFragment]]) -> str:
    columns = _assign_columns(rows)
    pitches = [max(a[0].y0 - b[0].y0, 0) for a, b in pairwise(rows)]
    pitch = (
        min(compute_median(pitches or [0]), 1.5 * compute_median(row[0].size for row in rows)) or 1
    )
    segments = []
    for row, distance in zip(rows, [0, *pitches], strict=True):
        segments.append("\n" * min(round(distance / pitch) - 1, _MAX_BLANK_LINES))
        end = 0
        for fragment in row:
            segments += [" " * (columns[fragment] - end), fragment.text]
            end = columns[fragment] + _measure_display_width(fragment.text)
        segments.append("\n")
    return "".join(segments)


def _assign_columns(rows: list[list[TextFragment]]) -> dict[TextFragment, int]:
    """Return the start column of each fragment in `rows`.

    Fragments that are aligned on the page stay aligned, even if a long row shifts one of them.
    Numbers are right-aligned, and other text is left-aligned.
    """
    fragments = [fragment for row in rows for fragment in row]
    predecessors = {b: a for row in rows for a, b in pairwise(row)}
    left, right = (
        min(fragment.x0 for fragment in fragments),
        max(fragment.x1 for fragment in fragments),
    )
    character_width = compute_median(
        fragment.width / _measure_display_width(fragment.text)
        for fragment in fragments
        for _ in fragment.text[::8]
    )
    cell_width = max(character_width, (right - left) / MAX_COLUMNS) or 1
    columns: dict[TextFragment, int] = {}

    def get_min_column(fragment: TextFragment) -> int:
        previous = predecessors.get(fragment)
        if previous is None or previous not in columns:
            return round((fragment.x0 - left) / cell_width)
        is_space = fragment.x0 - previous.x1 < fragment.size
        next_column = (
            columns[previous] + _measure_display_width(previous.text) + (1 if is_space else 2)
        )
        return (
            next_column if is_space else max(next_column, round((fragment.x0 - left) / cell_width))
        )

    for group in _group_aligned_fragments(fragments, predecessors):
        is_right_aligned = group[0].is_number
        ends = [
            get_min_column(fragment) + is_right_aligned * _measure_display_width(fragment.text)
            for fragment in group
        ]
        edge = min(max(ends), MAX_COLUMNS)
        columns |= {
            fragment: max(edge, end) - is_right_aligned * _measure_display_width(fragment.text)
            for fragment, end in zip(group, ends, strict=True)
        }
    # Shift a fragment that was assigned before its left neighbor and now overlaps it.
    for row in rows:
        for fragment in row[1:]:
            columns[fragment] = max(
                columns[fragment],
                columns[predecessors[fragment]]
                + _measure_display_width(predecessors[fragment].text)
                + 1,
            )
    return columns


def _group_aligned_fragments(
    fragments: list[TextFragment], predecessors: dict[TextFragment, TextFragment]
) -> list[list[TextFragment]]:
    """Return groups of `fragments` that share an edge, from left to right.

    A fragment that is only a word space from its predecessor forms its own group.
    """
    groups: list[list[TextFragment]] = []
    open_groups: dict[bool, tuple[float, list[TextFragment]]] = {}
    for edge, index in sorted(
        (fragment.x1 if fragment.is_number else fragment.x0, index)
        for index, fragment in enumerate(fragments)
    ):
        fragment = fragments[index]
        if fragment in predecessors and fragment.x0 - predecessors[fragment].x1 < fragment.size:
            groups.append([fragment])
            continue
        if (
            fragment.is_number not in open_groups
            or edge - open_groups[fragment.is_number][0] > _ALIGNMENT_TOLERANCE_POINTS
        ):
            groups.append([])
            open_groups[fragment.is_number] = edge, groups[-1]
        open_groups[fragment.is_number][1].append(fragment)
    return groups


def _measure_display_width(text: str) -> int:
    """Return the width of `text` in terminal cells."""
    if text.isascii():
        return len(text)
    spacing_characters = [c for c in text if unicodedata.category(c) not in ("Mn", "Cf")]
    return (
        len(spacing_characters)
        + sum(unicodedata.east_asian_width(c) in "WF" for c in spacing_characters)
        or 1
    )
