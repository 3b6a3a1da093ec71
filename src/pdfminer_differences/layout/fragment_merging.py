"""Merges fragments that belong together despite a gap: list markers, justified text, drop caps."""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise

from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.fragments import (
    BULLET,
    ENUMERATOR,
    MIN_DROP_CAP_SIZE_RATIO,
    TextFragment,
    find_word_gaps,
    group_into_rows,
    merge_fragments,
)

_MAX_MARKER_GAP_EM = 4  # between a list marker and its item
_MAX_MARKER_LAG = 8  # lines that are drawn between a list marker and its item
_MAX_JUSTIFIED_SPACE_EM = 3
_MAX_SPACE_RATIO = 1.35  # between the spaces of a justified line; doubled after a sentence end
_ADJACENT_GAP_RANGE_EM = (-0.5, 0.3)
_SIZE_TOLERANCE_EM = 0.05  # for font sizes and for space widths
_MIN_ALIGNED_LINES = 3  # this many lines with the same x0 indicate a column edge


def merge_adjacent_fragments(fragments: list[TextFragment]) -> list[TextFragment]:
    """Return `fragments` with those merged that form one line of text."""
    merged = []
    x0_counts = Counter([round(fragment.x0, 1) for fragment in fragments])
    for row in group_into_rows(_attach_drop_caps(fragments)):
        if not row[1:]:
            merged += row
            continue
        gaps = [b.x0 - a.x1 for a, b in pairwise(row)]
        groups = [[row[0]]]
        for index, fragment in enumerate(row[1:]):
            starts_column = x0_counts[round(fragment.x0, 1)] >= _MIN_ALIGNED_LINES
            is_justified = not starts_column and _is_justified_space(row, gaps, index)
            if not (is_justified or _is_attached_to(groups[-1], fragment)):
                groups.append([])
            groups[-1].append(fragment)
        merged += map(merge_fragments, groups)
    return merged


def _is_attached_to(group: list[TextFragment], next_fragment: TextFragment) -> bool:
    """Return True if `next_fragment` is adjacent to `group`, or `group` is its list marker.

    A footnote marker is adjacent to its word.
    """
    last = group[-1]
    gap_em = (next_fragment.x0 - last.x1) / (min(next_fragment.size, last.size) or 1)
    if _ADJACENT_GAP_RANGE_EM[0] < gap_em < _ADJACENT_GAP_RANGE_EM[1]:
        return True
    is_marker = BULLET.fullmatch(last.text) or ENUMERATOR.fullmatch(last.text)
    # An equation number at a column's right margin is drawn long before the next column's line.
    if last.text[0] == "(" and next_fragment.content_index - last.content_index > _MAX_MARKER_LAG:
        return False
    is_item = not (next_fragment.is_number or BULLET.fullmatch(next_fragment.text))
    return bool(is_marker) and is_item and not group[1:] and 0 < gap_em < _MAX_MARKER_GAP_EM


def _is_justified_space(row: list[TextFragment], gaps: list[float], index: int) -> bool:
    """Return True if `gaps[index]` is about as wide as the other spaces of a justified `row`."""
    left, right, gap = row[index], row[index + 1], gaps[index]
    if (
        not 0 < gap < _MAX_JUSTIFIED_SPACE_EM * left.size
        or abs(left.size - right.size) > _SIZE_TOLERANCE_EM * left.size
    ):
        return False
    if space_widths := [
        end - start for start, end in find_word_gaps(left)[-3:] + find_word_gaps(right)[:3]
    ]:
        return gap < _MAX_SPACE_RATIO * compute_median(space_widths) * (
            2 if left.ends_sentence and gap < left.size else 1
        )
    adjacent_gaps = gaps[max(index - 1, 0) : index] + gaps[index + 1 : index + 2]
    is_even = any(
        abs(other_gap - gap) < _SIZE_TOLERANCE_EM * left.size for other_gap in adjacent_gaps
    )
    return is_even and abs(left.width - right.width) > 1 and right.starts_lowercase


def _attach_drop_caps(fragments: list[TextFragment]) -> list[TextFragment]:
    """Return `fragments` with each drop cap prepended to the top line beside it."""
    for fragment in fragments:
        items = fragment.lines[0].items
        if (
            items[2:]
            and items[0]
            and not items[1]
            and items[0].height > MIN_DROP_CAP_SIZE_RATIO * fragment.size
        ):
            fragment.reset_derived_values()
            fragment.lines[0].set_items([items[0], *items[2:]])
    letters = [
        fragment
        for fragment in fragments
        if len(fragment.text) <= 2 and fragment.text[-1].isupper() and not fragment.table
    ]
    if not letters:
        return fragments
    sorted_by_y = sorted(fragments, key=lambda fragment: fragment.y0)
    bottoms, attached = [fragment.y0 for fragment in sorted_by_y], set()
    median_size = compute_median(fragment.size for fragment in fragments)
    for letter in (
        fragment for fragment in letters if fragment.size > MIN_DROP_CAP_SIZE_RATIO * median_size
    ):
        candidates = sorted_by_y[bisect_left(bottoms, letter.y0) : bisect_right(bottoms, letter.y1)]
        indented = [
            fragment
            for fragment in candidates
            if -letter.size / 4 < fragment.x0 - letter.x1 < 1.5 * fragment.size
            and letter.size > MIN_DROP_CAP_SIZE_RATIO * fragment.size
            and fragment.y0 + fragment.size / 2 < letter.y1
        ]
        if indented[1:] and (first := indented[-1]).text[0].isalpha():
            first.lines[0].set_items(letter.lines[0].items + first.lines[0].items)
            first.text, first.lines[0].x0 = letter.text + first.text, letter.lines[0].x0
            for fragment in indented:
                fragment.x0 = letter.x0
                fragment.reset_derived_values()
            attached.add(letter)
    return [fragment for fragment in fragments if fragment not in attached]
