"""Separates the header of a table without vertical ruling lines, and builds its spanning cells."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from math import inf

from pdfminer_differences.layout.fragments import (
    TextFragment,
    compute_top,
    group_into_strips,
    merge_intervals,
)
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.tables.columns import Columns
from pdfminer_differences.tables.rows import are_form_fields
from pdfminer_differences.tables.ruling_lines import RulingLine

_MAX_HEADER_LINES = 10
_MAX_LINE_GAP_EM = 0.65  # between the lines of one cell
_MAX_UNDERLINE_DISTANCE_EM = 1.2
_MAX_UNDERLINE_GAP_EM = 0.5  # between the segments of one underline
_MAX_CENTER_OFFSET_RATIO = 0.25  # of a column's width; one more column moves the center by half
_MIN_FULL_WIDTH_RATIO = 0.95  # of the table's width
_VALUE = compile_lazily(r"[^\w]{0,3}\d[\d\W]*[^\W\d]{0,2}\W{0,2}")
# A year, a range of years, a date or a column number labels a column, and is not a value.
_NUMERIC_LABEL = compile_lazily(
    r"(?:\d\d?[./]){0,2}(?:19|20)\d\d(?:[-–/]\d{2,4}){0,2}\W{0,2}\w?\W?|\(\d\)"
)

_Strips = list[list[TextFragment]]


@dataclass(slots=True, eq=False)
class HeaderCell:
    fragments: list[TextFragment]
    columns: range
    row: int = 0
    row_span: int = 1


def split_header(
    fragments: list[TextFragment], rulings: list[RulingLine], known_body: set[TextFragment]
) -> tuple[list[TextFragment], list[TextFragment]]:
    """Return the fragments of the header, which may be empty, and those of the body.

    A full-width ruling line decides, or else `known_body`, or else the first row of values, or
    else bold type.
    """
    strips = group_into_strips(fragments)
    left, right = min(f.x0 for f in fragments), max(f.x1 for f in fragments)
    positions = sorted(
        ruling.position
        for ruling in rulings
        if min(ruling.end, right) - max(ruling.start, left) > _MIN_FULL_WIDTH_RATIO * (right - left)
    )
    candidates = strips[: _MAX_HEADER_LINES + 1]
    stub_right = min(f.x1 for f in fragments)
    count = _count_lines_above_ruling(candidates, positions, stub_right)
    count = 0 if are_form_fields(strips[:count]) else count
    if known_body and not count:
        return [f for f in fragments if f not in known_body], [
            f for f in fragments if f in known_body
        ]
    count = count or _count_lines_above_values(candidates, stub_right)
    count = count or count_bold_header_rows(candidates)
    return (
        [fragment for strip in strips[:count] for fragment in strip],
        [fragment for strip in strips[count:] for fragment in strip],
    )


def count_bold_header_rows(rows: _Strips) -> int:
    """Return the number of leading `rows` that have bold column labels, or 0 if all `rows` do."""
    stub_right = min(fragment.x1 for row in rows for fragment in row)

    def has_bold_labels(row: list[TextFragment]) -> bool:
        return (
            all(f.lines[0].dominant_glyph.run.font_metrics.style.is_bold for f in row)
            and any(fragment.x0 > stub_right for fragment in row)
            and not _count_values(row, stub_right)
        )

    count = len(list(takewhile(has_bold_labels, rows)))
    has_several_labels = any(row[1:] for row in rows[:count])  # one bold line is a title
    return count if has_several_labels and count < len(rows) else 0


def _count_values(strip: list[TextFragment], stub_right: float) -> int:
    """Return the number of values after the first column, which starts before `stub_right`."""
    return sum(
        f.x0 > stub_right
        and bool(_VALUE.fullmatch(f.text))
        and not _NUMERIC_LABEL.fullmatch(f.text)
        for f in strip
    )


def _count_lines_above_ruling(strips: _Strips, positions: list[float], stub_right: float) -> int:
    """Return the number of `strips` above the full-width ruling line that ends the header, or 0."""
    count = value_line_count = 0
    for index, (upper, lower) in enumerate(pairwise(strips), 1):
        has_label = any(fragment.x0 < stub_right for fragment in upper)
        value_line_count += has_label and _count_values(upper, stub_right) > 0
        # Column labels can be numbers, but two labelled lines of them are rows above a total.
        if value_line_count > (0 if count else 1) and not (
            count and _has_subcolumns(strips, index, positions)
        ):
            break
        if _are_separated(upper, lower, positions):
            count = index
            # A line of group headers has fewer cells than the line of labels under it.
            if max(map(len, strips[:index])) >= max(2, len(lower) - 1):
                break
    return count


def _are_separated(
    upper: list[TextFragment], lower: list[TextFragment], positions: list[float]
) -> bool:
    return bisect_left(positions, lower[0].center_y) < bisect_left(positions, upper[-1].center_y)


def _has_subcolumns(strips: _Strips, index: int, positions: list[float]) -> bool:
    """Return True if the line before `index` divides the groups above it, over an unruled body."""
    groups, labels = strips[index - 2 : index]
    return (
        len(labels) >= 2 * len(groups) - 1
        and index + 1 < len(strips)
        and not _are_separated(strips[index], strips[index + 1], positions)
    )


def _count_lines_above_values(strips: _Strips, stub_right: float) -> int:
    """Return the number of `strips` that label the first row of values, or 0 if there is none."""
    count = 0
    for index, strip in enumerate(strips):
        cell_count = sum(fragment.x0 > stub_right for fragment in strip)
        value_count = _count_values(strip, stub_right)
        has_label = cell_count < len(strip)
        if value_count and (has_label or 2 * value_count > cell_count):
            return count
        # Only one line has the first column's header; a second one is a row of words.
        if (
            has_label
            and cell_count > 0
            and count
            and _is_full_row(strips[count - 1], strip, stub_right)
        ):
            return 0
        count = index + 1 if cell_count else count
    return 0


def _is_full_row(above: list[TextFragment], strip: list[TextFragment], stub_right: float) -> bool:
    labels = [f for f in (*above, *strip) if f.x0 < stub_right and not f.starts_lowercase]
    return len(labels) > 1 and len(above) >= len(strip) and labels[-1].text[0] != "("


def build_header_cells(
    header: list[TextFragment], columns: Columns, rulings: list[RulingLine]
) -> list[HeaderCell]:
    """Return the cells of `header`. `rulings` are the horizontal ruling lines, sorted by y."""
    cells: list[HeaderCell] = []  # bottom to top
    top_cells: dict[int, HeaderCell] = {}  # by column index
    header_bottom = min((fragment.center_y for fragment in header), default=inf)
    has_underlines = any(
        1 < len(columns.find_centered_within(ruling.start, ruling.end)) < len(columns)
        for ruling in rulings
        if ruling.position > header_bottom
    )
    for line in _group_into_lines(header):
        spans = _find_spans(line, columns, rulings, top_cells, has_underlines)
        starts = sorted(span.start for span in spans)
        for fragment, span in zip(line, spans, strict=True):
            below = top_cells.get(span.start)
            if below and _continues_in(fragment, span, below, starts, rulings):
                below.fragments.append(fragment)
            else:
                cells.append(HeaderCell([fragment], span))
                top_cells |= dict.fromkeys(span, cells[-1])
    _assign_rows(cells[::-1], len(columns))
    if all(len(cell.columns) == 1 for cell in cells):  # no groups, so nothing spans their rows
        top = max((fragment.center_y for fragment in header), default=0)
        for cell in cells:
            cell.row += 0 if compute_top(cell.fragments) > top else cell.row_span - 1
            cell.row_span = 1
    return cells


def _group_into_lines(header: list[TextFragment]) -> _Strips:
    """Return the lines, bottom to top. A cell that is centered between two is a line of its own."""
    lines: _Strips = []
    for fragment in sorted(header, key=lambda fragment: fragment.center_y):
        if not lines or fragment.center_y - lines[-1][0].center_y > fragment.size / 3:
            lines.append([])
        lines[-1].append(fragment)
    return [sorted(line, key=lambda fragment: fragment.x0) for line in lines]


def _find_ruling_under(
    fragment: TextFragment, bottom: float, rulings: list[RulingLine]
) -> RulingLine | None:
    """Return the highest ruling line that is under the center of `fragment` and above `bottom`.

    A line that is drawn cell by cell may have small gaps. Those under `fragment` are closed.
    """
    start, stop = (bisect_left(rulings, (y,)) for y in (bottom, fragment.center_y))
    x = (fragment.x0 + fragment.x1) / 2
    under = (r for r in rulings[start:stop][::-1] if r.start < fragment.x1 and fragment.x0 < r.end)
    for y, segments in groupby(under, lambda ruling: ruling.position):
        intervals = [(segment.start, segment.end) for segment in segments]
        for left, right in merge_intervals(intervals, _MAX_UNDERLINE_GAP_EM * fragment.size):
            if left < x < right:
                return RulingLine(y, left, right)
    return None


def _continues_in(
    fragment: TextFragment,
    span: range,
    below: HeaderCell,
    starts: list[int],
    rulings: list[RulingLine],
) -> bool:
    """Return True if `fragment` is a line of the cell `below`. `starts` are those of its line."""
    sharing_count = bisect_left(starts, below.columns.stop) - bisect_left(
        starts, below.columns.start
    )
    return (
        span.stop <= below.columns.stop
        and fragment.y0 - below.fragments[-1].y1 < _MAX_LINE_GAP_EM * fragment.size
        and (sharing_count == 1 or len(below.columns) == 1)
        and not _find_ruling_under(fragment, below.fragments[-1].center_y, rulings)
    )


def _find_spans(
    line: list[TextFragment],
    columns: Columns,
    rulings: list[RulingLine],
    below: dict[int, HeaderCell],
    has_underlines: bool,
) -> list[range]:
    """Return the columns of each fragment of `line`: those of its underline, or by centering."""
    overlaps = _find_disjoint_overlaps(line, columns)
    centers = [(fragment.x0 + fragment.x1) / 2 for fragment in line]
    spans: list[range] = []
    guessed = []  # the indices of the spans for which centering is the only evidence
    for index, (fragment, overlap) in enumerate(zip(line, overlaps, strict=True)):
        start = min(overlap.start, spans[-1].stop if spans else 1)
        stop = max(overlap.stop, overlaps[index + 1].start if line[index + 1 :] else len(columns))
        bottom = fragment.y0 - _MAX_UNDERLINE_DISTANCE_EM * fragment.size
        cell = below.get(overlap.start)
        bottom = cell.fragments[-1].center_y if cell else bottom
        ruling = _find_ruling_under(fragment, bottom, rulings)
        ruled = columns.find_centered_within(ruling.start, ruling.end) if ruling else range(0)
        is_own_ruling = (
            ruling and bisect_right(centers, ruling.end) - bisect_left(centers, ruling.start) == 1
        )
        if (
            is_own_ruling
            and ruled
            and (ruled.start or not overlap.start)
            and len(ruled) < len(columns)
        ):
            spans.append(ruled)
        elif not line[1:] and len(below) == len(columns) and _is_title(fragment, columns):
            spans.append(range(len(columns)))
            guessed += (
                [index]
                if len(overlap) == 1 and _is_aligned(fragment, columns, overlap.start)
                else []
            )
        elif overlap.start and not below and _is_unit_note(line, rulings):
            spans.append(_find_centered_span(fragment, overlap, range(start, stop), columns))
        elif overlap.start and any(column in below for column in overlap):
            spans.append(_find_centered_span(fragment, overlap, range(start, stop), columns))
            is_single = len(overlap) == 1 and _is_aligned(fragment, columns, overlap.start)
            guessed += [index] if is_single and not ruling else []
        else:
            spans.append(overlap)
    # The first line of a wrapped label is also centered over its neighbors. It is a group header
    # only if every cell of the line is one, and together they cover the value columns, in a header
    # that does not mark its groups with underlines.
    groups = [span for span in spans if len(span) > 1]
    is_tiled = sum(map(len, groups)) >= len(columns) - 2 and len(groups) >= len(line) - 1
    for index in guessed:
        cell = below.get(overlaps[index].start)
        if has_underlines or not is_tiled or (cell and _is_wrapped(cell, below)):
            spans[index] = overlaps[index]
    return spans


def _is_unit_note(line: list[TextFragment], rulings: list[RulingLine]) -> bool:
    """Return True if `line` is one note such as "(In millions)" under the labels' ruling lines.

    Without such a line above it, the note is the last line of one column's label.
    """
    note = line[0]
    start, stop = (bisect_left(rulings, (y,)) for y in (note.center_y, note.y1 + note.size))
    return not line[1:] and note.text.startswith("(") and start < stop


def _is_title(fragment: TextFragment, columns: Columns) -> bool:
    """Return True if `fragment` is centered on all columns, including the first."""
    offset = fragment.x0 + fragment.x1 - columns.extents[0][0] - columns.extents[-1][1]
    return abs(offset) < fragment.size / 2


def _is_wrapped(cell: HeaderCell, below: dict[int, HeaderCell]) -> bool:
    """Return True if the text of `cell` starts in lowercase, and that of a neighbor does not."""
    neighbors = filter(None, map(below.get, (cell.columns.start - 1, cell.columns.stop)))
    return cell.fragments[-1].starts_lowercase and not any(
        neighbor.fragments[-1].starts_lowercase for neighbor in neighbors
    )


def _is_aligned(fragment: TextFragment, columns: Columns, index: int) -> bool:
    """Return True if `fragment` shares its center or a side with the column `index`."""
    left, right = columns.extents[index]
    offsets = (fragment.x0 - left, fragment.x1 - right)
    return min(*map(abs, offsets), abs(sum(offsets)) / 2) < fragment.size or (
        left < fragment.x0 and fragment.x1 < right
    )


def _find_disjoint_overlaps(line: list[TextFragment], columns: Columns) -> list[range]:
    """Return the columns under each fragment. A wide one cedes a column to its neighbor."""
    overlaps = [columns.find_overlapped(fragment) for fragment in line]
    for index in range(len(line) - 1):
        first, second = overlaps[index : index + 2]
        if first.stop > second.start and len(first) > 1:
            overlaps[index] = first[:-1]
        elif first.stop > second.start and len(second) > 1:
            overlaps[index + 1] = second[1:]
    return overlaps


def _find_centered_span(
    fragment: TextFragment, overlap: range, free: range, columns: Columns
) -> range:
    """Return the widest run of `free` columns that contains `overlap` and centers `fragment`."""
    center, extents = (fragment.x0 + fragment.x1) / 2, columns.extents
    for start in range(free.start, overlap.start + 1):
        left = extents[start][0]
        right = 2 * center - left
        nearest = bisect_left(extents, right, key=lambda extent: extent[1])
        for last in (nearest - 1, nearest):
            if overlap.stop - 1 <= last < free.stop:
                column_width = (extents[last][1] - left) / (last - start + 1)
                if abs(extents[last][1] - right) / 2 < _MAX_CENTER_OFFSET_RATIO * column_width:
                    return range(start, last + 1)
    return overlap


def _assign_rows(cells: list[HeaderCell], column_count: int) -> None:
    """Put each of `cells`, top to bottom, in the first free row, and extend it to the next cell."""
    depths = [0] * column_count
    for cell in cells:
        cell.row = max(depths[column] for column in cell.columns)
        depths[cell.columns.start : cell.columns.stop] = [cell.row + 1] * len(cell.columns)
    limits = [max(depths)] * column_count
    for cell in reversed(cells):
        cell.row_span = min(limits[column] for column in cell.columns) - cell.row
        limits[cell.columns.start : cell.columns.stop] = [cell.row] * len(cell.columns)
