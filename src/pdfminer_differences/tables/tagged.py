"""Builds tables from the structure tree, where its cells agree with the positions of their text."""

__lazy_modules__ = [
    "pdfminer_differences.tables.headers",
    "pdfminer_differences.tables.lattice_grid",
    "pdfminer_differences.tables.rows",
]

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import inf

from pdfminer_differences.geometry import BBox, compute_bbox
from pdfminer_differences.layout.fragments import (
    TextFragment,
    compute_top,
    group_into_rows,
    split_by_glyph_key,
)
from pdfminer_differences.layout.model import LayoutParams
from pdfminer_differences.pdf.structure_tables import TaggedCell, TaggedTable
from pdfminer_differences.tables.headers import count_bold_header_rows
from pdfminer_differences.tables.lattice import build_table_fragment, contains_page_columns
from pdfminer_differences.tables.lattice_grid import GridCell
from pdfminer_differences.tables.rows import MAX_CELLS_PER_FRAGMENT

_MAX_OVERLAP_EM = 0.5  # between the texts of adjacent rows or columns

_FragmentsByMcid = dict[int | None, list[TextFragment]]


def iter_tagged_tables(
    fragments: list[TextFragment],
    read_tables: Callable[[], Sequence[TaggedTable]],
    find_within: Callable[[BBox], list[TextFragment]],
    params: LayoutParams,
) -> Iterator[tuple[TextFragment, list[TextFragment]]]:
    """Yield each tagged table, with those of `fragments` that it replaces.

    `find_within` returns the unassigned fragments in a bbox.
    """
    tagged = [fragment for fragment in fragments if _get_mcid(fragment) is not None]
    # The tree is not read for a page that has no tagged texts side by side.
    if sum(len(row) > 1 for row in group_into_rows(tagged)) < 2 or not (tables := read_tables()):
        return
    parts = {fragment: _split_by_mcid(fragment) for fragment in tagged}
    by_mcid: _FragmentsByMcid = defaultdict(list)
    for part in (part for own in parts.values() for part in own):
        by_mcid[_get_mcid(part)].append(part)
    for table in tables:
        cells, header_row_count = _build_cells(table, by_mcid)
        if not (_is_data_table(cells) and _agrees_with_positions(cells)):
            continue
        content = [fragment for cell in cells for fragment in cell.fragments]
        inside = find_within(compute_bbox(content))
        # No other text may be among the cells, and no cell's text may be lost or repeated.
        if {part for own in inside for part in parts.get(own, [own])} == set(content) and len(
            set(content)
        ) == len(content):
            yield build_table_fragment(cells, header_row_count, [], params), inside


def _get_mcid(fragment: TextFragment) -> int | None:
    return fragment.lines[0].dominant_glyph.run.marked_content.mcid


def _split_by_mcid(fragment: TextFragment) -> list[TextFragment]:
    return split_by_glyph_key(fragment, lambda glyph: glyph.run.marked_content.mcid)


def _build_cells(table: TaggedTable, by_mcid: _FragmentsByMcid) -> tuple[list[GridCell], int]:
    """Return the cells and the header row count. There are no cells unless they fill a grid."""

    def get_fragments(*cells: TaggedCell) -> list[TextFragment]:
        return [fragment for cell in cells for mcid in cell.mcids for fragment in by_mcid[mcid]]

    def find_top(row: list[TaggedCell]) -> float:
        """A cell that spans rows may be centered in them, but its text is not above its row."""
        return compute_top(get_fragments(*row))

    rows = sorted((row for row in table if get_fragments(*row)), key=find_top, reverse=True)
    column_count = sum(cell.column_span for cell in rows[0]) if rows else 0
    fragment_count = sum(len(get_fragments(*row)) for row in rows)
    if len(rows) * column_count > MAX_CELLS_PER_FRAGMENT * fragment_count:
        return [], 0
    cells = []
    stops = [0] * column_count  # of each column, the first row that no cell covers
    for index, row in enumerate(rows):
        column = 0
        for cell in row:
            while column < column_count and stops[column] > index:
                column += 1
            columns = range(column, column + cell.column_span)
            if columns.stop > column_count or max(stops[column : columns.stop]) > index:
                return [], 0
            stop = min(index + cell.row_span, len(rows))  # the table may continue on the next page
            stops[column : columns.stop] = [stop] * len(columns)
            cells.append(GridCell(range(index, stop), columns, get_fragments(cell)))
        if min(stops) <= index:
            return [], 0
    is_header = [all(cell.is_header for cell in row if get_fragments(cell)) for row in rows]
    if all(is_header):
        return cells, 0
    # Word processors tag a header row with TD unless its author marked it.
    return cells, is_header.index(False) or count_bold_header_rows(
        [get_fragments(*row) for row in rows]
    )


def _is_data_table(cells: list[GridCell]) -> bool:
    """Return False for a table that only lays out a page: it has one row, or columns of prose."""
    rows = defaultdict(list)
    for cell in cells:
        if cell.fragments:
            rows[cell.rows.start].append(cell.fragments)
    return sum(len(row) > 1 for row in rows.values()) > 1 and not any(
        contains_page_columns(fragments) for row in rows.values() for fragments in row
    )


def _agrees_with_positions(cells: list[GridCell]) -> bool:
    """Return True if the texts of `cells` are in the order of their rows and of their columns."""
    texts = [(cell, fragment) for cell in cells for fragment in cell.fragments]
    tolerance = _MAX_OVERLAP_EM * min(fragment.size for _, fragment in texts)
    horizontal = [(cell.columns, fragment.x0, fragment.x1) for cell, fragment in texts]
    vertical = [(cell.rows, -fragment.y1, -fragment.y0) for cell, fragment in texts]
    return _is_ordered(horizontal, tolerance) and _is_ordered(vertical, tolerance)


def _is_ordered(extents: list[tuple[range, float, float]], tolerance: float) -> bool:
    """Return True if no edge has a text that ends after one behind the edge starts.

    Each of `extents` is a text's indices, start and end along one axis.
    """
    edge_count = max(indices.stop for indices, _, _ in extents) + 1
    starts, ends = [inf] * edge_count, [-inf] * edge_count
    for indices, start, end in extents:
        starts[indices.start] = min(starts[indices.start], start)
        ends[indices.stop] = max(ends[indices.stop], end)
    return all(
        end <= start + tolerance for end, start in zip(accumulate(ends, max), starts, strict=True)
    )
