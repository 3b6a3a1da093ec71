"""Groups the lines of a table's body into rows."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import inf

from pdfminer_differences.layout.fragments import (
    TextFragment,
    compute_bottom,
    compute_top,
    convert_to_line,
    group_into_rows,
    group_into_strips,
    is_higher,
    merge_fragments,
)
from pdfminer_differences.layout.model import Cell, LayoutParams
from pdfminer_differences.tables.columns import Columns
from pdfminer_differences.tables.ruling_lines import RulingLine

MAX_LINE_GAP_EM = 0.6  # between the lines of one cell
_MIN_INDENT_EM = 0.4  # of a row under its heading
_MIN_ROW_PADDING_EM = 0.2  # the gap between rows minus the gap between the lines of a cell
MAX_CELLS_PER_FRAGMENT = 20  # scattered labels yield as many rows as columns, and are not a table
_CONJUNCTIONS = (" and", " or", " to")  # after a number, unlike a unit, they announce another
_MIN_WRAPPED_WORDS = 3
_MIN_ROW_BANDS = 3  # with fewer, ruling lines separate only the header from the body
_MIN_CONTENT_ORDER_ROWS = 2
_MAX_OUT_OF_ORDER_RATIO = 0.1  # of a table's fragments

Row = dict[int, list[TextFragment]]  # fragments by column index
_ContentOrderRow = list[list[TextFragment]]  # the fragments of each cell


def group_body_into_rows(
    body: list[TextFragment], columns: Columns, rulings: Sequence[RulingLine]
) -> list[Row]:
    """Return the rows of `body`. A band is the area between two of the horizontal `rulings`."""
    band_edges = sorted(-ruling.position for ruling in rulings)

    def find_band_index(fragment: TextFragment) -> int:
        return bisect_left(band_edges, -fragment.center_y)

    bands = [list(band) for _, band in groupby(sorted(body, key=find_band_index), find_band_index)]
    # Ruling lines separate either all rows, or groups of rows.
    grouped_count = sum(
        len(band)
        for band in bands
        if has_stacked_numbers([group_by_column(s, columns) for s in group_into_strips(band)])
    )
    is_one_row = len(bands) > 1 and 2 * grouped_count < len(body)
    content_order_rows = _assign_rows_by_content_order(body, columns)
    return [
        row
        for band in bands
        for row in _split_band_into_rows(band, columns, is_one_row, content_order_rows)
    ]


def split_bands_into_rows(
    bands: list[list[TextFragment]], columns: Columns
) -> list[list[list[TextFragment]]]:
    """Return the rows of each of the `bands` of a lattice, which are sorted top to bottom."""
    content_order_rows = _assign_rows_by_content_order(
        [fragment for band in bands for fragment in band], columns
    )
    rows_by_band = []
    for index, band in enumerate(bands):
        is_one_row = len(bands) >= _MIN_ROW_BANDS or index < len(bands) - 1
        rows_by_band.append(
            [
                [fragment for cell in row.values() for fragment in cell]
                for group in _split_at_blank_lines(band, columns)
                for row in _split_band_into_rows(group, columns, is_one_row, content_order_rows)
            ]
        )
    return rows_by_band


def _split_at_blank_lines(band: list[TextFragment], columns: Columns) -> list[list[TextFragment]]:
    """Split `band` at each blank line that is followed by a first cell and another cell."""
    strips = group_into_strips(band)
    groups = [list(strips[0])]
    for above, strip in pairwise(strips):
        indices = set(map(columns.find_index, strip))
        is_row_start = len(indices) > 1 and 0 in indices
        if is_row_start and compute_bottom(above) - compute_top(strip) > strip[0].size:
            groups.append([])
        groups[-1] += strip
    return groups


def build_cell_lines(fragments: list[TextFragment], params: LayoutParams) -> Cell:
    return [convert_to_line(merge_fragments(row), params) for row in group_into_rows(fragments)]


def _assign_rows_by_content_order(
    fragments: list[TextFragment], columns: Columns
) -> dict[TextFragment, int]:
    """Return each fragment's row index, or {} unless the table is drawn cell by cell."""
    rows: list[_ContentOrderRow] = []
    tops, out_of_order = [inf], []
    for row in _split_content_order_rows(fragments, columns):
        row_fragments = [fragment for cell in row for fragment in cell]
        if compute_top(row_fragments) < tops[-1]:
            tops.append(compute_top(row_fragments))
            rows.append(row)
        else:  # drawn after a lower row
            out_of_order += row_fragments
    if (
        len(rows) < _MIN_CONTENT_ORDER_ROWS
        or len(out_of_order) > _MAX_OUT_OF_ORDER_RATIO * len(fragments)
        or not _has_multiline_cells(rows)
    ):
        return {}
    # Row indices are even, so that a heading can be inserted before each row.
    row_indices = {
        fragment: 2 * index for index, row in enumerate(rows) for cell in row for fragment in cell
    }
    negated_tops = [-top for top in tops[1:]]
    row_indices |= {
        fragment: 2 * (bisect_left(negated_tops, -fragment.y0) - 1) for fragment in out_of_order
    }
    for heading in (fragment for row in rows for fragment in _find_row_headings(row)):
        row_indices[heading] -= 1
    return row_indices


def _split_content_order_rows(
    fragments: list[TextFragment], columns: Columns
) -> list[_ContentOrderRow]:
    """Return `fragments` in content order, starting a row at each move to an earlier column."""
    rows: list[_ContentOrderRow] = []
    previous_column = inf
    for column, cell in groupby(
        sorted(fragments, key=lambda fragment: fragment.content_index), columns.find_index
    ):
        if column < previous_column:
            rows.append([])
        rows[-1].append(list(cell))
        previous_column = column
    return rows


def _has_multiline_cells(rows: list[_ContentOrderRow]) -> bool:
    """Return True if the content order moves up after a cell, and no cell stacks numbers."""
    moves_up = any(is_higher(b[0], a[-1]) for row in rows for a, b in pairwise(row))
    stacked = (pair for row in rows for cell in row for pair in pairwise(cell))
    return moves_up and not any(a.is_number and b.is_number for a, b in stacked)


def _find_row_headings(row: _ContentOrderRow) -> list[TextFragment]:
    """Return the lines of the first cell that are above all other cells: each is a heading row."""
    if not row[1:]:
        return []
    row_top = compute_top(fragment for cell in row[1:] for fragment in cell)
    return [
        fragment
        for fragment, next_fragment in pairwise(row[0])
        if fragment.y0 > row_top
        and next_fragment.y1 > row_top - fragment.size / 3
        and not next_fragment.starts_lowercase
    ]


def group_by_column(fragments: list[TextFragment], columns: Columns) -> Row:
    row: Row = defaultdict(list)
    for fragment in fragments:
        row[columns.find_index(fragment)].append(fragment)
    return row


def _split_band_into_rows(
    band: list[TextFragment],
    columns: Columns,
    is_one_row: bool,
    content_order_rows: dict[TextFragment, int],
) -> list[Row]:
    """Return the rows of `band`, the fragments between two horizontal ruling lines."""
    strips = group_into_strips(band)
    lines = [group_by_column(strip, columns) for strip in strips]
    if is_one_row and not has_stacked_numbers(lines):
        return lines if are_form_fields(strips) else [_merge_rows(lines)]
    if content_order_rows:
        same_row = groupby(
            sorted(band, key=content_order_rows.__getitem__), content_order_rows.__getitem__
        )
        return [group_by_column(list(fragments), columns) for _, fragments in same_row]
    return group_rows_by_spacing(
        lines,
        [(compute_bottom(a) - compute_top(b)) / (b[0].size or 1) for a, b in pairwise(strips)],
    )


def are_form_fields(strips: Sequence[list[TextFragment]]) -> bool:
    """Return True if each of several `strips` has a label with a colon, and then a value."""
    return len(strips) > 1 and all(
        strip[1:] and min(strip, key=lambda fragment: fragment.x0).text.endswith(":")
        for strip in strips
    )


def _find_numeric_columns(line: Row) -> set[int]:
    return {
        column
        for column, cell in line.items()
        if cell[0].is_number and not cell[-1].text.endswith(_CONJUNCTIONS)
    }


def has_stacked_numbers(lines: list[Row]) -> bool:
    """Return True if a column has numbers in two well-filled `lines`, which are then two rows."""
    min_cell_count = max(2, max(map(len, lines)) / 2)
    number_counts = Counter(
        column
        for line in lines
        if len(line) >= min_cell_count
        for column in _find_numeric_columns(line)
    )
    return max(number_counts.values(), default=0) > 1


def group_rows_by_spacing(lines: list[Row], gaps: list[float]) -> list[Row]:
    """Return `lines` merged into rows. `gaps` are the distances between the lines, in ems."""
    max_line_gap = min(gaps, default=0) + _MIN_ROW_PADDING_EM
    has_padding = max(gaps, default=0) > max_line_gap
    groups, numeric_columns = [[lines[0]]], _find_numeric_columns(lines[0])
    for line, gap in zip(lines[1:], gaps, strict=True):
        is_new_entry = bool(numeric_columns & _find_numeric_columns(line)) and len(line) > 1
        if (
            is_new_entry
            or gap > min(max_line_gap, 1)
            or not _continues_row(groups[-1], line, has_padding)
        ):
            groups.append([])
            numeric_columns = set()
        groups[-1].append(line)
        numeric_columns |= _find_numeric_columns(line)
    return [_merge_rows(group) for group in groups]


def _merge_rows(lines: list[Row]) -> Row:
    row: Row = defaultdict(list)
    for line in lines:
        for column, fragments in line.items():
            row[column] += fragments
    return row


def _continues_row(row: list[Row], line: Row, has_padding: bool) -> bool:
    """Return True if `line`, which is directly below `row`, only continues some of its cells."""
    above = _merge_rows(row[-1:]) | _merge_rows(row[:1])
    if _continues_in_lowercase(above, line):
        return True
    if _is_wrapped_label(row, line):
        return True
    if _is_under_heading(above, line) or _is_section_boundary(above, line):
        return False
    if has_padding:  # rows have wider gaps in this table, so `line` is not a row
        return len(line) != len(above) or len(row) > 1
    lacks_first_cell = min(line) > min(above) and line.keys() < above.keys()
    return lacks_first_cell and not _find_numeric_columns(line)


def _is_wrapped_label(row: list[Row], line: Row) -> bool:
    """Return True if `row` is only a label, which `line` ends in lowercase beside its values."""
    return (
        all(above.keys() == {0} for above in row)
        and 0 in line
        and line[0][0].starts_lowercase
        and not row[0][0][0].starts_lowercase
        and not row[-1][0][-1].text.endswith(":")
    )


def _is_section_boundary(above: Row, line: Row) -> bool:
    """Return True if a label on its own line is next to a row of values, and is not wrapped.

    A label that starts left of the previous one is no continuation. Nor is a label of one or two
    words broken for lack of space.
    """
    if 0 not in above or 0 not in line:
        return False
    upper, lower = above[0][0], line[0][0]
    if line.keys() == {0} and len(above) > 1:
        return lower.x0 < upper.x0 - _MIN_INDENT_EM * lower.size or lower.text.endswith(":")
    is_short = upper.word_count < _MIN_WRAPPED_WORDS or upper.text.endswith(":")
    return above.keys() == {0} and is_short and bool(_find_numeric_columns(line) - {0})


def _continues_in_lowercase(above: Row, line: Row) -> bool:
    """Return True if all cells of `line` start in lowercase or with a parenthesis.

    A full line is still a new row if the cells `above` also start in lowercase.
    """
    if not all(cell[0].starts_lowercase or cell[0].text[0] == "(" for cell in line.values()):
        return False
    is_above_lowercase = all(
        cell[0].starts_lowercase for column, cell in above.items() if column in line
    )
    return len(line) < len(above) or not is_above_lowercase


def _is_under_heading(above: Row, line: Row) -> bool:
    """Return True if `above` is a single label and `line` is an indented row under it."""
    first_column = min(line)
    if above.keys() != {first_column} or len(line) < 2 or line[first_column][0].starts_lowercase:
        return False
    label = line[first_column][0]
    return (
        label.x0 - min(fragment.x0 for fragment in above[first_column])
        > _MIN_INDENT_EM * label.size
    )
