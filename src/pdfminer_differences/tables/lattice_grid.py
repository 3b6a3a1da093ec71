"""Builds the cells of a lattice, with their row and column spans.

A region is a rectangle that no ruling line crosses. It is one cell, unless its text shows unruled
rows or columns. A band is the area between two consecutive y positions of ruling lines.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise, product
from typing import NamedTuple

from pdfminer_differences.geometry import BBox, compute_median
from pdfminer_differences.layout.fragments import (
    TextFragment,
    group_into_rows,
)
from pdfminer_differences.tables.columns import Columns, compute_anchor_x
from pdfminer_differences.tables.grid import find_column_edges
from pdfminer_differences.tables.rows import (
    MAX_CELLS_PER_FRAGMENT,
    MAX_LINE_GAP_EM,
    split_bands_into_rows,
)
from pdfminer_differences.tables.ruling_lines import RulingLine, RulingLines

_MIN_EMPTY_COLUMN_EM = 2  # a narrower empty column is padding, or the gap of a double line
_MAX_HEADER_ROWS = 5


class GridCell(NamedTuple):
    rows: range
    columns: range
    fragments: list[TextFragment]


class _Axis:
    """The edges along one axis. Interval `i` is between `edges[i]` and `edges[i + 1]`."""

    def __init__(self, edges: list[float], rulings: list[RulingLine]) -> None:
        self.edges = sorted(set(edges))
        self.centers = [(a + b) / 2 for a, b in pairwise(self.edges)]
        self._rulings: dict[float, list[RulingLine]] = defaultdict(list)
        for ruling in sorted(rulings):
            self._rulings[ruling.position].append(ruling)

    def find_index(self, position: float) -> int:
        return bisect_left(self.edges, position, 1, len(self.edges) - 1) - 1

    def has_rulings(self, index: int) -> bool:
        return self.edges[index] in self._rulings

    def is_ruled(self, index: int, position: float) -> bool:
        """Return True if a ruling line on edge `index` covers `position` on the other axis."""
        rulings = self._rulings.get(self.edges[index], [])
        count = bisect_right(rulings, position, key=lambda ruling: ruling.start)
        return count > 0 and position <= rulings[count - 1].end


class LatticeGrid:
    """The grid of `lattice` and of the unruled columns in `fragments`. Its y axis is negated."""

    def __init__(self, fragments: list[TextFragment], lattice: RulingLines, bbox: BBox) -> None:
        left, bottom, right, top = bbox
        self._fragments = fragments
        self._em = compute_median([fragment.size for fragment in fragments])
        horizontal = [ruling._replace(position=-ruling.position) for ruling in lattice.horizontal]
        xs = find_column_edges(fragments, lattice.vertical)
        self._columns = _Axis([left, right, *xs], lattice.vertical)
        self._bands = _Axis([-top, -bottom, *(line.position for line in horizontal)], horizontal)

    def build_cells(self, rotated: Sequence[TextFragment]) -> list[GridCell]:
        """Return cells that cover the grid, in row-major order; [] if the grid is too sparse.

        The `rotated` fragments are assigned to cells, but do not define rows or columns.
        """
        position_count = len(self._bands.centers) * len(self._columns.centers)
        if not 0 < position_count <= MAX_CELLS_PER_FRAGMENT * len(self._fragments):
            return []
        regions = self._find_regions()
        for fragment in (*self._fragments, *rotated):
            column = self._columns.find_index(compute_anchor_x(fragment))
            regions[self._find_band(fragment), column].fragments.append(fragment)
        unique_regions = [
            region
            for position, region in regions.items()
            if position == (region.rows.start, region.columns.start)
        ]
        parts = [part for region in unique_regions for part in self._split_bands(region)]
        parts = [own for part in parts for own in self._split_off_stub_label(part)]
        cells = [
            part
            for cell in self._split_rows(parts, set(rotated))
            for part in self._split_columns(cell)
        ]
        return self._remove_unused_edges(_merge_header_qualifiers(self._remove_unused_edges(cells)))

    def _find_band(self, fragment: TextFragment) -> int:
        return self._bands.find_index(-fragment.center_y)

    def _find_columns(self, fragment: TextFragment, limits: range) -> range:
        """Return the columns among `limits` that `fragment` overlaps by half an em."""
        inset = min(fragment.size, fragment.width) / 2
        first, last = (
            min(max(self._columns.find_index(x), limits.start), limits[-1])
            for x in (fragment.x0 + inset, fragment.x1 - inset)
        )
        return range(first, last + 1)

    def _find_regions(self) -> dict[tuple[int, int], GridCell]:
        """Return the region, still without fragments, of each band index and column index."""
        xs, ys = self._columns.centers, [-y for y in self._bands.centers]
        regions: dict[tuple[int, int], GridCell] = {}
        for top, left in product(range(len(ys)), range(len(xs))):
            if (top, left) in regions:
                continue
            bottom, right = top + 1, left + 1
            while (
                right < len(xs)
                and (top, right) not in regions
                and not self._columns.is_ruled(right, ys[top])
            ):
                right += 1
            while bottom < len(ys) and not any(
                self._bands.is_ruled(bottom, xs[column])
                or (column > left and self._columns.is_ruled(column, ys[bottom]))
                for column in range(left, right)
            ):
                bottom += 1
            region = GridCell(range(top, bottom), range(left, right), [])
            regions |= dict.fromkeys(product(region.rows, region.columns), region)
        return regions

    def _split_bands(self, region: GridCell) -> Iterator[GridCell]:
        """Split `region` where a ruling line of other columns passes between its texts."""
        by_band = defaultdict(list)
        for fragment in region.fragments:
            by_band[self._find_band(fragment)].append(fragment)
        start = region.rows.start
        fragments: list[TextFragment] = []
        # A wrapped label is in the middle or at the top of a few bands; a column fills them all.
        is_column = len(by_band) > 2 and len(by_band) >= len(region.rows) - 1
        for band, lower in sorted(by_band.items()):
            if fragments and not _is_wrapped(fragments[-1], lower, is_column):
                yield GridCell(range(start, band), region.columns, fragments)
                start, fragments = band, []
            fragments += [fragment for row in group_into_rows(lower) for fragment in row]
        yield GridCell(range(start, region.rows.stop), region.columns, fragments)

    def _split_off_stub_label(self, cell: GridCell) -> list[GridCell]:
        """Split `cell` after an unruled first column that has one text for several lines."""
        if cell.columns.start or len(cell.columns) == 1:
            return [cell]
        columns = {own: self._find_columns(own, cell.columns) for own in cell.fragments}
        labels = [own for own in cell.fragments if columns[own].start == 0]
        others = [own for own in cell.fragments if columns[own].start > 0]
        if (
            len(labels) != 1
            or len(columns[labels[0]]) > 1
            or not _is_between_lines(labels[0], others)
        ):
            return [cell]
        return [
            GridCell(cell.rows, range(1), labels),
            GridCell(cell.rows, cell.columns[1:], others),
        ]

    def _iter_band_rows(
        self, cells: list[GridCell], rotated: set[TextFragment]
    ) -> Iterator[tuple[int, list[list[TextFragment]]]]:
        """Return each band index with its rows. A text that is in several bands is left out."""
        bands: dict[int, list[TextFragment]] = defaultdict(list)
        for cell in cells:
            indices = set(map(self._find_band, cell.fragments))
            if len(indices) == 1 and rotated.isdisjoint(cell.fragments):
                bands[indices.pop()] += cell.fragments
        for cell in cells:
            # A stub label that is centered between two lines would join them into one row.
            if cell.columns.start == 0 and len(cell.rows) == 1 and cell.fragments:
                label, *others = sorted(cell.fragments, key=lambda fragment: fragment.x0)
                band = bands.get(cell.rows.start, [])
                is_alone = all(other.x0 > label.x1 for other in others)
                if is_alone and label in band and _is_between_lines(label, band):
                    band.remove(label)
        left = min(fragment.x0 for fragment in self._fragments)
        columns = Columns([x for x in self._columns.edges if x > left + self._em / 2], ())
        band_indices = sorted(bands)
        rows = split_bands_into_rows([bands[index] for index in band_indices], columns)
        if rows[1:] and len(rows[0]) == 1:
            labels = {label for cell in cells for label in _find_group_label(cell)}
            header_rows = [
                [own for own in rows[0][0] if (own in labels) == is_label]
                for is_label in (True, False)
            ]
            rows[0] = [row for row in header_rows if row]
        return zip(band_indices, rows, strict=True)

    def _split_rows(self, cells: list[GridCell], rotated: set[TextFragment]) -> Iterator[GridCell]:
        """Yield `cells`, whose rows are bands, with each band divided into its unruled rows."""
        row_counts = [1] * len(self._bands.centers)
        offsets: dict[TextFragment, int] = {}  # the row index within the band
        for band, rows in self._iter_band_rows(cells, rotated):
            row_counts[band] = len(rows)
            offsets |= {fragment: offset for offset, row in enumerate(rows) for fragment in row}
        starts = [0, *accumulate(row_counts)]
        for cell in cells:
            by_row = defaultdict(list)
            has_rows = any(fragment in offsets for fragment in cell.fragments)
            for fragment in cell.fragments:
                row = starts[self._find_band(fragment)] + offsets.get(fragment, 0)
                by_row[row if has_rows else None].append(fragment)
            row_range = range(starts[cell.rows.start], starts[cell.rows.stop])
            is_label = len(by_row) == 1 and (
                len(row_range) == len(cell.rows)
                or None in by_row
                or (cell.columns.start == 0 and not cell.fragments[0].is_number)
            )
            if is_label or (not by_row and len(row_range) == len(cell.rows)):
                yield cell._replace(rows=row_range)
            else:
                for row in row_range:
                    yield GridCell(range(row, row + 1), cell.columns, by_row[row])

    def _split_columns(self, cell: GridCell) -> Iterator[GridCell]:
        """Split `cell` at the column edges between its texts."""
        if len(cell.columns) == 1:
            yield cell
            return
        groups: list[GridCell] = []
        extents = [(self._find_columns(own, cell.columns), own) for own in cell.fragments]
        for columns, fragment in sorted(extents, key=lambda extent: extent[0].start):
            if not groups or columns.start >= groups[-1].columns.stop:
                groups.append(GridCell(cell.rows, columns, []))
            merged = range(groups[-1].columns.start, max(groups[-1].columns.stop, columns.stop))
            groups[-1] = groups[-1]._replace(columns=merged)
            groups[-1].fragments.append(fragment)
        is_merged_by_rulings = all(map(self._columns.has_rulings, cell.columns[1:]))
        if len(groups) == 1 and (is_merged_by_rulings or not cell.fragments[0].is_number):
            yield cell
            return
        yield from groups
        filled = {column for group in groups for column in group.columns}
        for column in set(cell.columns) - filled:
            yield GridCell(cell.rows, range(column, column + 1), [])

    def _remove_unused_edges(self, cells: list[GridCell]) -> list[GridCell]:
        """Return `cells` without the rows and columns that no text needs, except wide columns."""
        filled = [cell for cell in cells if cell.fragments]
        wide_columns = [
            range(index, index + 1)
            for index, (left, right) in enumerate(pairwise(self._columns.edges))
            if right - left > _MIN_EMPTY_COLUMN_EM * self._em
            and self._columns.has_rulings(index)
            and self._columns.has_rulings(index + 1)
        ]
        rows = _select_indices([cell.rows for cell in filled])
        columns = _select_indices([cell.columns for cell in filled] + wide_columns)
        renumbered = (
            GridCell(_renumber(cell.rows, rows), _renumber(cell.columns, columns), cell.fragments)
            for cell in cells
        )
        return sorted(
            (cell for cell in renumbered if cell.rows and cell.columns),
            key=lambda cell: (cell.rows.start, cell.columns.start),
        )


def _merge_header_qualifiers(cells: list[GridCell]) -> list[GridCell]:
    """Return `cells` with each note such as "(in metres)" in the second row joined to its label.

    Beside a stub header that spans both rows, notes that divide no column are no header level.
    """
    labels = {cell.columns: cell for cell in cells if cell.rows == range(1)}
    notes = {cell.columns: cell for cell in cells if cell.rows == range(1, 2)}
    first_lines = [max(c.fragments, key=lambda f: f.y1) for c in notes.values() if c.fragments]
    if not (
        first_lines
        and cells[0].rows == range(2)
        and labels.keys() == notes.keys()
        and all(line.text[0] == "(" and line.text[1:2].islower() for line in first_lines)
    ):
        return cells
    return [
        GridCell(range(2), cell.columns, cell.fragments + notes[cell.columns].fragments)
        if cell.rows == range(1)
        else cell
        for cell in cells
        if cell.rows != range(1, 2)
    ]


def _is_wrapped(above: TextFragment, below: list[TextFragment], is_column: bool) -> bool:
    """Return True if the fragments `below` continue the text of the line `above`."""
    first_line = group_into_rows(below)[0]
    first = first_line[0]
    continues_sentence = first.starts_lowercase and not above.starts_lowercase
    max_gap_em = MAX_LINE_GAP_EM * (2 if continues_sentence else 1)  # it may be double-spaced
    if above.y0 - first.y1 > max_gap_em * first.size or first_line[1:]:
        return False
    if above.is_number and first.is_number:
        return False
    return not is_column or continues_sentence or not above.text[-1].isalnum()


def _is_between_lines(label: TextFragment, fragments: list[TextFragment]) -> bool:
    """Return True if other `fragments` are above and below `label`, but none is beside it."""
    offsets = [own.center_y - label.center_y for own in fragments if own is not label]
    return min(offsets, default=0) < 0 < max(offsets) and min(map(abs, offsets)) > label.size / 4


def _find_group_label(cell: GridCell) -> list[TextFragment]:
    """Return the first line of `cell` if it is one text above the labels of several columns."""
    lines = group_into_rows(cell.fragments) if cell.columns.start and cell.columns[1:] else []
    return lines[0] if lines and len(lines[0]) == 1 < len(lines[-1]) else []


def _select_indices(spans: list[range]) -> list[int]:
    """Return the fewest indices such that each of `spans` contains one, sorted."""
    indices: list[int] = []
    for span in sorted(spans, key=lambda span: span.stop):
        if not indices or indices[-1] < span.start:
            indices.append(span[-1])
    return indices


def _renumber(span: range, indices: list[int]) -> range:
    return range(bisect_left(indices, span.start), bisect_left(indices, span.stop))


def count_header_rows(cells: list[GridCell]) -> int:
    """Return the number of header rows of `cells`, which are in row-major order.

    The first row is a header. So is a row that a header cell extends into, and a row without a
    stub label or numbers under a cell that spans columns.
    """
    rows = {row: list(group) for row, group in groupby(cells, lambda cell: cell.rows.start)}
    count = 1
    for index in range(min(len(rows) - 1, _MAX_HEADER_ROWS)):
        if index >= count:
            break
        below = [cell for cell in rows[index + 1] if cell.fragments]
        has_group = any(cell.fragments and len(cell.columns) > 1 for cell in rows[index])
        is_subheader = (
            has_group
            and len(below) > 1
            and (
                below[0].columns.start > 0 or not any(cell.fragments[0].is_number for cell in below)
            )
        )
        count = max(count, index + 1 + is_subheader, *(cell.rows.stop for cell in rows[index]))
    return count if count < len(rows) and count <= _MAX_HEADER_ROWS else min(1, len(rows) - 1)
