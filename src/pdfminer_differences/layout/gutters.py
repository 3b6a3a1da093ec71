"""Distinguishes a gutter between page columns from a gap between table columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import groupby, pairwise
from operator import attrgetter

from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.fragments import TextFragment, is_higher, merge_intervals

MIN_GUTTER_EM = 0.35
_MIN_PROSE_WIDTH_EM = 7
_BASELINE_TOLERANCE_EM = 0.25
_ROW_TOLERANCE_EM = 0.7
_MAX_LEADING_EM = 2.6  # double spacing
_MIN_FULL_LINE_RATIO = (
    0.7  # of the column width, for a line that wrapped because the next word did not fit
)
_MIN_PROSE_WORDS = 4  # per line; a table cell rarely has as many in every line
_MIN_ALIGNED_ENTRY_RATIO, _MIN_ALIGNED_LINE_RATIO = 0.8, 0.6  # of the shorter column
_MIN_COLUMN_LINES = 3
_MIN_ENTRY_COUNT, _MAX_CELL_LINES = 4, 7


def group_into_columns(fragments: list[TextFragment]) -> list[list[TextFragment]]:
    """Return the groups that vertical whitespace separates, left to right, each top to bottom."""
    if not fragments:
        return []
    gap = MIN_GUTTER_EM * compute_median([fragment.size for fragment in fragments])
    left_edges = [
        left
        for left, _ in merge_intervals([(fragment.x0, fragment.x1) for fragment in fragments], gap)
    ]
    columns: list[list[TextFragment]] = [[] for _ in left_edges]
    for fragment in sorted(fragments, key=attrgetter("y1"), reverse=True):
        columns[bisect_right(left_edges, fragment.x0) - 1].append(fragment)
    return columns


def find_column_gutters(fragments: list[TextFragment]) -> list[float]:
    """Return the left edge of each page column in `fragments`, except the first."""
    columns = group_into_columns(fragments)
    if not columns[1:] or _is_drawn_cell_by_cell(columns):
        return []
    if are_parallel_lists(columns):
        return [min(fragment.x0 for fragment in column) for column in columns[1:]]
    is_all_prose = all(map(_is_prose_column, columns))
    return [
        min(fragment.x0 for fragment in right)
        for left, right in pairwise(columns)
        if not _have_aligned_entries(left, right)
        and (is_all_prose or _are_independent_columns(left, right))
    ]


def _are_independent_columns(left: list[TextFragment], right: list[TextFragment]) -> bool:
    return (
        min(_count_consecutive_prose_lines(left), _count_consecutive_prose_lines(right))
        > _MAX_CELL_LINES
        or any(fragment.table for fragment in left + right)
        or _continues_across_entries(left, right)
        or _continues_across_entries(right, left)
        or (
            _is_wide_gap(left, right)
            and (_are_unaligned(left, right) or _are_drawn_sequentially(left, right))
        )
    )


def _is_drawn_cell_by_cell(columns: list[list[TextFragment]]) -> bool:
    """Return True if the content order is a table's: row by row, moving up after a tall cell."""
    entries = [
        (fragment, column_index)
        for column_index, column in enumerate(columns)
        for fragment in column
    ]
    entries.sort(key=lambda entry: entry[0].content_index)
    cells = [
        [fragment for fragment, _ in group] for _, group in groupby(entries, lambda entry: entry[1])
    ]
    if max(map(len, cells)) > _MAX_CELL_LINES:
        return False
    row_breaks = [(a[-1], b[0]) for a, b in pairwise(cells) if b[0].x0 < a[-1].x0]
    moves_up = any(is_higher(b[0], a[-1]) for a, b in pairwise(cells) if b[0].x0 > a[-1].x0)
    return moves_up and len(row_breaks) > 1 and all(b.y0 < a.y0 for a, b in row_breaks)


def are_parallel_lists(columns: list[list[TextFragment]]) -> bool:
    """Return True if every column has bullets: such columns are lists even if their items align."""
    return len(columns) > 1 and all(sum(p.has_bullet for p in column) > 1 for column in columns)


def _sort_centers(fragments: Iterable[TextFragment]) -> list[float]:
    return sorted([fragment.center_y for fragment in fragments])


def _is_wide_gap(left: list[TextFragment], right: list[TextFragment]) -> bool:
    """Return True unless the gap may be inside a formula.

    The short fragments of a formula are also unaligned and drawn sequentially.
    """
    gap = min(fragment.x0 for fragment in right) - max(fragment.x1 for fragment in left)
    return gap > left[0].size or min(left[0].word_count, right[0].word_count) > _MIN_PROSE_WORDS


def _have_aligned_entries(left: list[TextFragment], right: list[TextFragment]) -> bool:
    """Return True if entries start at the same heights, as table cells do and paragraphs do not."""
    entries = [_find_entry_starts(left), _find_entry_starts(right)]
    fewer, more = sorted(entries, key=len)
    if len(fewer) < _MIN_ENTRY_COUNT:
        return False
    for column, column_entries in zip((left, right), map(set, entries), strict=True):
        start_indices = [
            index for index, fragment in enumerate(column) if fragment in column_entries
        ]
        if max(b - a for a, b in pairwise([0, *start_indices, len(column)])) > _MAX_CELL_LINES:
            return False
    centers = _sort_centers(more)
    return sum(
        _has_center_near(centers, fragment, 1) for fragment in fewer
    ) > _MIN_ALIGNED_ENTRY_RATIO * len(fewer)


def _find_entry_starts(column: list[TextFragment]) -> list[TextFragment]:
    """Return the lines of `column` that have more space above them than a paragraph's lines."""
    leadings = [a.y0 - b.y0 for a, b in pairwise(column)]
    min_leading = min(
        [
            leading
            for leading, fragment in zip(leadings, column, strict=False)
            if leading > fragment.size / 2
        ],
        default=0,
    )
    separated = (
        b
        for leading, b in zip(leadings, column[1:], strict=True)
        if leading > min(min_leading + b.size / 2, 2 * b.size)
    )
    return [fragment for fragment in (column[0], *separated) if not fragment.starts_lowercase]


def _is_prose_column(column: list[TextFragment]) -> bool:
    prose_line_count = sum(
        fragment.word_count >= _MIN_PROSE_WORDS and "...." not in fragment.text
        for fragment in column
    )
    return prose_line_count >= max(_MIN_COLUMN_LINES, len(column) / 2)


def _count_consecutive_prose_lines(column: list[TextFragment]) -> int:
    """Return the length of the longest run of prose lines with similar widths."""
    similarity_flags = (
        b.word_count >= _MIN_PROSE_WORDS - 1 and abs(a.width - b.width) < b.width / 4
        for a, b in pairwise(column)
    )
    run_lengths = [len(list(run)) + 1 for is_prose, run in groupby(similarity_flags) if is_prose]
    is_prose = 3 * sum(fragment.starts_lowercase for fragment in column) > max(
        run_lengths, default=0
    )
    return max(run_lengths, default=0) * is_prose


def _continues_sentence(line: TextFragment, next_line: TextFragment, column_width: float) -> bool:
    """Return True if a sentence wraps from `line` to `next_line` in a column of `column_width`."""
    is_below = line.size / 2 < line.y0 - next_line.y0 < _MAX_LEADING_EM * line.size
    first_character = next_line.text[0]
    # In a caseless script, only punctuation marks the end of a sentence.
    is_caseless = (
        first_character.isalpha()
        and not first_character.isupper()
        and line.word_count >= _MIN_PROSE_WORDS
    )
    is_continuation = first_character.islower() or (is_caseless and not line.ends_sentence)
    return (
        is_below
        and is_continuation
        and line.word_count >= _MIN_PROSE_WORDS - 1
        and line.width > _MIN_FULL_LINE_RATIO * column_width
    )


def _continues_across_entries(prose: list[TextFragment], other_column: list[TextFragment]) -> bool:
    """Return True if sentences in `prose` continue where entries in `other_column` start.

    The cells of a table row would start at the same height.
    """
    column_width = max(fragment.x1 for fragment in prose) - min(fragment.x0 for fragment in prose)
    if column_width < _MIN_PROSE_WIDTH_EM * prose[0].size:
        return False
    continuation_centers = _sort_centers(
        b for a, b in pairwise(prose) if _continues_sentence(a, b, column_width)
    )
    if len(continuation_centers) < 2:
        return False
    min_y, max_y = prose[-1].center_y, prose[0].center_y
    starts = [
        fragment
        for fragment in other_column
        if not fragment.starts_lowercase and min_y - fragment.size < fragment.y0 < max_y
    ]
    is_mid_sentence = [
        _has_center_near(continuation_centers, fragment, _ROW_TOLERANCE_EM) for fragment in starts
    ]
    if (
        len(continuation_centers) > _MIN_COLUMN_LINES and len(starts) < _MIN_COLUMN_LINES
    ):  # a caption, or a side note
        return any(is_mid_sentence) or (
            len(other_column) > 1 and len(continuation_centers) > 2 * _MIN_COLUMN_LINES
        )
    return sum(is_mid_sentence[1:]) > max(1, len(is_mid_sentence[1:]) / 3)


def _has_center_near(centers: list[float], fragment: TextFragment, tolerance_em: float) -> bool:
    """Return True if the sorted `centers` include one within `tolerance_em` of `fragment`."""
    center, tolerance = fragment.center_y, tolerance_em * fragment.size
    return bisect_left(centers, center - tolerance) < bisect_right(centers, center + tolerance)


def _are_unaligned(left: list[TextFragment], right: list[TextFragment]) -> bool:
    """Return True if few lines share a baseline or are vertically centered, as cells would be."""
    if min(len(left), len(right)) < 2 or max(len(left), len(right)) < _MIN_COLUMN_LINES:
        return False
    fewer, more = sorted((left, right), key=len)
    centers = _sort_centers(more)
    midpoints = sorted((a + b) / 2 for a, b in pairwise(centers))
    aligned_count = sum(
        _has_center_near(centers, fragment, _BASELINE_TOLERANCE_EM) for fragment in fewer
    )
    centered_count = sum(
        _has_center_near(midpoints, fragment, _BASELINE_TOLERANCE_EM / 2) for fragment in fewer
    )
    return aligned_count + centered_count < _MIN_ALIGNED_LINE_RATIO * len(fewer)


def _are_drawn_sequentially(left: list[TextFragment], right: list[TextFragment]) -> bool:
    """Return True if one column is drawn entirely before the other, as independent texts are.

    So are the labels and values of a form, and the columns of some tables. Those are excluded by
    their colons, numbers or equal line counts.
    """
    content_indices = sorted(
        [[fragment.content_index for fragment in column] for column in (left, right)], key=min
    )
    if max(content_indices[0]) > min(content_indices[1]) or min(len(left), len(right)) < 2:
        return False
    is_form = 2 * sum(fragment.text.endswith(":") for fragment in left) > len(left) or any(
        fragment.lines[0].dominant_glyph.run.is_annotation for fragment in right
    )
    has_numbers = any(
        2 * sum(p.is_number for p in column) >= len(column) for column in (left, right)
    )
    are_prose = all(
        _is_prose_column(column) or _has_multiline_sentence(column) for column in (left, right)
    )
    are_paired = len(left) == len(right) and not are_prose
    return not (is_form or has_numbers or are_paired)


def _has_multiline_sentence(column: list[TextFragment]) -> bool:
    """Return True if sentences wrap at two or more line ends of `column`."""
    column_width = max(fragment.width for fragment in column)
    return sum(_continues_sentence(a, b, column_width) for a, b in pairwise(column)) > 1
