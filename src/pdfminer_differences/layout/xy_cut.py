"""Recursive XY-cut: splits a page at its whitespace into columns, tables and flows of rows.

A strip is a group of fragments with horizontal whitespace above and below it. A band is a run of
strips between wider gaps. A section is a run of strips that share a gutter, or that have none.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.fragments import (
    Interval,
    TableDetector,
    TextFragment,
    compute_bottom,
    compute_top,
    group_into_rows,
    group_into_strips,
    merge_intervals,
)
from pdfminer_differences.layout.gutters import (
    MIN_GUTTER_EM,
    are_parallel_lists,
    find_column_gutters,
    group_into_columns,
)

Flow = list[list[TextFragment]]  # rows, top to bottom
Strips = list[list[TextFragment]]

_MIN_BAND_GAP_EM = 0.9  # horizontal whitespace that is wider than the gap between lines
_MIN_TABLE_GAP_EM = 2.2  # separates two tables, or a running head from the columns
_MIN_MARGIN_GAP_EM = 1.2  # between a running head and the body
_MAX_CELL_LINE_GAP_EM = 0.6
# spaces in consecutive lines of prose can align to form a river this wide
_MAX_RIVER_WIDTH_EM = 1.5
_MARGIN_HEIGHT_RATIO = 0.12  # of the page height; contains running heads and page numbers
_MAX_GROUP_HEADER_GAP_EM = 1.6  # has room for an underline
_MAX_HEADER_LINES = 6
_MAX_LABEL_WORDS = 5
_MAX_ROW_LINES = 10
_MIN_ROW_BANDS = 3
_MAX_COLUMN_DEPTH = 12  # levels of nested columns


class XYCutSegmenter:
    def __init__(self, table_detector: TableDetector, page_bottom: float, page_top: float) -> None:
        margin = _MARGIN_HEIGHT_RATIO * (page_top - page_bottom)
        self._table_detector = table_detector
        self._body_range = (page_bottom + margin, page_top - margin)
        self.has_columns = False

    def iter_flows(self, fragments: list[TextFragment], depth: int = 0) -> Iterator[Flow]:
        """Yield the flows of `fragments` in geometric reading order."""
        em = compute_median([fragment.size for fragment in fragments])
        for section, has_gutter in self._iter_sections(group_into_strips(fragments), em):
            if has_gutter and depth < _MAX_COLUMN_DEPTH:
                yield from self._segment_gutter_section(section, em, depth)
            else:
                yield group_into_rows(_flatten_strips(section))

    def _iter_sections(self, strips: Strips, em: float) -> Iterator[tuple[Strips, bool]]:
        """Yield each section of `strips`, and whether a gutter passes through it."""
        min_gap, pending_start, index = MIN_GUTTER_EM * em, 0, 0
        while index < len(strips):
            intervals = _add_x_intervals([], strips[index], min_gap) if strips[index][1:] else []
            if not intervals[1:]:
                index += 1
                continue
            start, stop = index, index + 1
            while stop < len(strips) and not self._is_margin_boundary(
                strips[stop - 1], strips[stop], em
            ):
                if not (extended := _extend_if_gutter_remains(intervals, strips[stop], min_gap)):
                    break
                intervals, stop = extended, stop + 1
            if index + 1 < stop < len(strips) and _is_heading_of_next(strips, stop - 1, em):
                stop -= 1
            while start > pending_start and not self._is_margin_boundary(
                strips[start - 1], strips[start], em
            ):
                if not (
                    extended := _extend_if_gutter_remains(intervals, strips[start - 1], min_gap)
                ):
                    break
                intervals, start = extended, start - 1
            if start > pending_start:
                yield strips[pending_start:start], False
            yield strips[start:stop], True
            pending_start = index = stop
        if strips[pending_start:]:
            yield strips[pending_start:], False

    def _is_margin_boundary(
        self, upper: list[TextFragment], lower: list[TextFragment], em: float
    ) -> bool:
        """Return True if one strip is a running head or a page number, which is in no column."""
        if not (
            compute_bottom(upper) > self._body_range[1] or compute_top(lower) < self._body_range[0]
        ):
            return False
        outer = upper if compute_bottom(upper) > self._body_range[1] else lower
        return (
            compute_bottom(upper) - compute_top(lower) > _MIN_MARGIN_GAP_EM * em
            and len(group_into_rows(outer)) == 1
        )

    def _segment_gutter_section(self, section: Strips, em: float, depth: int) -> Iterator[Flow]:
        """Yield the flows of a `section` that has a gutter.

        Page columns and a table below them can share a gutter, so each band is classified alone.
        """
        bands = _split_into_bands(section, _MIN_BAND_GAP_EM * em)
        if _are_table_rows(bands) and not are_parallel_lists(
            group_into_columns(_flatten_strips(section))
        ):
            yield from self._segment_tables(section, em, depth)
            return
        table_flags = [_is_numeric_table(_flatten_strips(band)) for band in bands]
        # Column labels have no numbers, but belong to the table under them.
        for index in range(len(bands) - 2, -1, -1):
            table_flags[index] |= table_flags[index + 1] and _is_header_band(
                bands[index], bands[index + 1], em
            )
        # Between two bands of page columns, aligned numbers belong to a figure in each column.
        if any(table_flags[:-1]):
            column_bands = [
                index
                for index, band in enumerate(bands)
                if find_column_gutters(_flatten_strips(band))
            ] or [0]
            first, last = column_bands[0], column_bands[-1]
            table_flags[first:last] = [False] * (last - first)
        for is_table, run in groupby(zip(bands, table_flags, strict=True), lambda pair: pair[1]):
            strips = [strip for band, _ in run for strip in band]
            if left_edges := [] if is_table else find_column_gutters(_flatten_strips(strips)):
                yield from self._segment_columns(_flatten_strips(strips), left_edges, depth)
            else:
                yield from self._segment_tables(strips, em, depth)

    def _segment_columns(
        self, fragments: list[TextFragment], left_edges: list[float], depth: int
    ) -> Iterator[Flow]:
        self.has_columns = True
        columns: list[list[TextFragment]] = [[] for _ in (0, *left_edges)]
        for fragment in fragments:
            columns[bisect_right(left_edges, fragment.x0)].append(fragment)
        for column in columns:
            yield from self.iter_flows(column, depth + 1)

    def _segment_tables(self, section: Strips, em: float, depth: int) -> Iterator[Flow]:
        gaps = [compute_bottom(a) - compute_top(b) for a, b in pairwise(section)]
        for band in _split_into_bands(
            section, max(_MIN_TABLE_GAP_EM * em, 2 * compute_median(gaps or [0]))
        ):
            above, fragments, below = _split_off_captions(band)
            # A title that spans a gutter hides it, so search again without the title.
            left_edges = (
                find_column_gutters(fragments)
                if above and not _are_table_rows(_split_into_bands(band, _MIN_BAND_GAP_EM * em))
                else []
            )
            if not left_edges and _is_table_candidate(fragments, em):
                if table := self._table_detector.build_unruled_table(fragments):
                    fragments = fragments if self._table_detector.is_false_table(table) else [table]
                else:
                    left_edges = _find_widest_gutter(fragments)
            if left_edges:
                yield group_into_rows(above)
                yield from self._segment_columns(fragments, left_edges, depth)
                yield group_into_rows(below)
            else:
                yield group_into_rows([*above, *fragments, *below])


def _is_heading_of_next(strips: Strips, index: int, em: float) -> bool:
    """Return True if the strip at `index` is one line, much closer to the next than the previous.

    A short heading of full-width text leaves the gutter open, but is in no column above it.
    """
    above, (line, *others), below = strips[index - 1 : index + 2]
    gap_above, gap_below = compute_bottom(above) - line.y1, line.y0 - compute_top(below)
    return not (others or line.table) and gap_above > max(_MIN_BAND_GAP_EM * em, 2 * gap_below)


def _split_off_captions(
    band: Strips,
) -> tuple[list[TextFragment], list[TextFragment], list[TextFragment]]:
    """Return the single lines above the rows of `band`, the rows, and the single lines below."""
    row_indices = [index for index, strip in enumerate(band) if strip[1:]] or [len(band)]
    start, stop = row_indices[0], row_indices[-1] + 1
    while 0 < start < len(band) and (
        _starts_first_row_cell(band[start - 1], band[start : row_indices[0] + 1])
        or (
            row_indices[2:]
            and _is_group_header(band[start - 1], band[start] + band[row_indices[-1]])
        )
    ):
        start -= 1
    while stop < len(band) and _continues_last_row_cell(
        band[row_indices[-1] : stop], band[stop], band[row_indices[0]]
    ):
        stop += 1
    return (
        _flatten_strips(band[:start]),
        _flatten_strips(band[start:stop]),
        _flatten_strips(band[stop:]),
    )


def _is_table_candidate(fragments: list[TextFragment], em: float) -> bool:
    return (
        bool(fragments)
        and not _is_river(fragments, em)
        and not any(fragment.table for fragment in fragments)
    )


def _find_widest_gutter(fragments: list[TextFragment]) -> list[float]:
    """Return the right edge of the widest gutter, as a list of at most one element.

    Text that is not a table, such as two titles or two charts, is read one side at a time.
    """
    intervals = _add_x_intervals([], fragments, fragments[0].size)
    gutters = [(b[0] - a[1], b[0]) for a, b in pairwise(intervals)]
    return [max(gutters)[1]] if gutters and group_into_strips(fragments)[1:] else []


def _flatten_strips(section: Strips) -> list[TextFragment]:
    return [fragment for strip in section for fragment in strip]


def _add_x_intervals(
    intervals: list[Interval], strip: list[TextFragment], min_gap: float
) -> list[Interval]:
    return merge_intervals(intervals + [(fragment.x0, fragment.x1) for fragment in strip], min_gap)


def _extend_if_gutter_remains(
    intervals: list[Interval], strip: list[TextFragment], min_gap: float
) -> list[Interval]:
    """Return `intervals` merged with those of `strip`, or [] if that closes every gutter."""
    extended = _add_x_intervals(intervals, strip, min_gap)
    has_gutter = any(
        intervals[0][0] < a[1] and b[0] < intervals[-1][1] for a, b in pairwise(extended)
    )
    return extended if has_gutter else []


def _split_into_bands(section: Strips, max_gap: float) -> list[Strips]:
    bands = [[section[0]]]
    for upper, lower in pairwise(section):
        if compute_bottom(upper) - compute_top(lower) > max_gap:
            bands.append([])
        bands[-1].append(lower)
    return bands


def _are_table_rows(bands: list[Strips]) -> bool:
    """Return True if most `bands` start in all columns at once, as rows do and prose does not."""
    if len(bands) < _MIN_ROW_BANDS:
        return False
    row_counts: Counter[int] = Counter()  # by font size: a title and its body text are not two rows
    for band in bands:
        columns = group_into_columns(_flatten_strips(band))
        if max(map(len, columns)) > _MAX_ROW_LINES:
            return False
        row_counts[round(band[0][0].size)] += len(columns) > 1 and not any(
            column[0].starts_lowercase for column in columns
        )
    return max(row_counts.values()) >= max(_MIN_ROW_BANDS, len(bands) / 2)


def _is_numeric_table(fragments: list[TextFragment]) -> bool:
    """Return True if `fragments` have labels with numbers, no prose and no page columns."""
    multi_cell_rows = [row for row in group_into_rows(fragments) if row[1:]]
    has_numbers = any(fragment.is_number for row in multi_cell_rows for fragment in row[1:])
    return (
        has_numbers
        and not any(sum(own.word_count >= 5 for own in row) > 1 for row in multi_cell_rows)
        and not find_column_gutters(fragments)
    )


def _is_header_band(band: Strips, below: Strips, em: float) -> bool:
    """Return True if `band` is close above `below`, and has a few lines of short labels."""
    fragments = _flatten_strips(band)
    return (
        len(band) <= _MAX_HEADER_LINES
        and compute_bottom(band[-1]) - compute_top(below[0]) < _MIN_TABLE_GAP_EM * em
        and not any(f.word_count > _MAX_LABEL_WORDS or f.table for f in fragments)
    )


def _is_group_header(strip: list[TextFragment], row: list[TextFragment]) -> bool:
    """Return True if `strip` is a short label close above `row`, and not above its first cell.

    A centered title is not one: it has the center of the whole row.
    """
    fragment, left, right = strip[0], min(f.x0 for f in row), max(f.x1 for f in row)
    return (
        not (fragment.table or fragment.ends_sentence)
        and fragment.word_count <= _MAX_LABEL_WORDS
        and fragment.y0 - compute_top(row) < _MAX_GROUP_HEADER_GAP_EM * fragment.size
        and min(cell.x1 for cell in row) < fragment.x0 < right
        and fragment.x0 + fragment.x1 - left - right > 2 * fragment.size
    )


def _starts_first_row_cell(strip: list[TextFragment], below: Strips) -> bool:
    """Return True if `strip` is close above the first row and is drawn between its cells."""
    fragment, row = strip[0], _flatten_strips(below)
    is_close = fragment.y0 - compute_top(below[0]) < _MAX_CELL_LINE_GAP_EM * fragment.size
    return is_close and any(
        p.x1 < fragment.x0 and p.content_index == fragment.content_index - 1 for p in row
    )


def _continues_last_row_cell(
    above: Strips, strip: list[TextFragment], first_row: list[TextFragment]
) -> bool:
    """Return True if `strip` continues a cell of the last row.

    It must be close below the row, and be in a later column, start in lowercase, or be drawn
    directly before the next cell.
    """
    fragment = strip[0]
    is_indented = fragment.x0 > min(cell.x1 for cell in first_row)
    is_close = (
        compute_bottom(above[-1]) - fragment.y1 < _MAX_CELL_LINE_GAP_EM * fragment.size
        and not fragment.table
    )
    precedes_next_cell = any(
        p.x0 > fragment.x1 and p.content_index == fragment.content_index + 1 for p in above[0]
    )
    return is_close and (is_indented or fragment.starts_lowercase or precedes_next_cell)


def _is_river(fragments: list[TextFragment], em: float) -> bool:
    """Return True if the gaps are only word spaces that align in one or two lines of prose."""
    multi_cell_rows = [row for row in group_into_rows(fragments) if row[1:]]
    gaps = [b.x0 - a.x1 for row in multi_cell_rows for a, b in pairwise(row)]
    return len(multi_cell_rows) < 3 and min(gaps, default=0) < _MAX_RIVER_WIDTH_EM * em
