"""Finds the tables that a lattice marks: a connected group of horizontal and vertical lines."""

__lazy_modules__ = ["pdfminer_differences.tables.lattice_grid", "pdfminer_differences.tables.rows"]

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import replace

from pdfminer_differences.geometry import BBox, compute_bbox, compute_median, rotate_bbox
from pdfminer_differences.layout.fragments import (
    TextFragment,
    group_into_rows,
    split_by_glyph_key,
    split_fragment,
)
from pdfminer_differences.layout.gutters import find_column_gutters, group_into_columns
from pdfminer_differences.layout.model import Cell, LayoutParams, TableBlock, TableBlockCell
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.tables.lattice_grid import GridCell, LatticeGrid, count_header_rows
from pdfminer_differences.tables.rows import build_cell_lines
from pdfminer_differences.tables.ruling_lines import (
    SNAP_TOLERANCE_PT,
    RulingLine,
    RulingLines,
)

_MAX_CROSSED_TEXT_RATIO = (
    0.25  # of a lattice's fragments; ruling lines that cross more text belong to a drawing
)
_MAX_CELL_LINES = 12  # a taller band contains page columns, not a row
_MAX_FRAME_BANDS = 3
_SHORT_RULING_RATIO = 0.3  # of the lattice's height
_MAX_SHORT_RULINGS = 4
_MAX_RULE_PADDING_PT = 4  # LaTeX's booktabs ends vertical lines short of the horizontal ones
_CAPTION_LABEL = compile_lazily(r"(?i)(?:tab\w*\.?|exhibit|figure) [A-Z]?[-.]?\d")
_NOTE_LABEL = compile_lazily(r"(?i)(?:notes?|sources?) ?:|[*†]")


def build_lattice_table(
    fragments: list[TextFragment],
    rotated: list[TextFragment],
    lattice: RulingLines,
    params: LayoutParams,
) -> TextFragment | None:
    """Return the `fragments` inside `lattice` as one table fragment, or None for a non-table.

    `rotated` are the fragments inside it whose text has another rotation.
    """
    fragments = [
        split for fragment in fragments for split in _split_at_rulings(fragment, lattice.vertical)
    ]
    if (
        not fragments
        or _is_form(lattice)
        or _is_chart(fragments, lattice)
        or _is_page_column_frame(fragments, lattice)
    ):
        return None
    cells = LatticeGrid(fragments, lattice, compute_lattice_bbox(lattice)).build_cells(rotated)
    filled_counts = Counter(cell.rows.start for cell in cells if cell.fragments)
    if max(filled_counts.values(), default=0) < 2 or _is_bar_chart(cells):
        return None
    return build_table_fragment(cells, count_header_rows(cells), rotated, params)


def build_table_fragment(
    cells: list[GridCell], header_row_count: int, rotated: list[TextFragment], params: LayoutParams
) -> TextFragment:
    """Return the table of `cells`. `rotated` are their fragments that have another rotation."""
    rotated_set = set(rotated)
    fragments = [fragment for cell in cells for fragment in cell.fragments]
    block = TableBlock(
        [
            TableBlockCell(
                _build_lines(cell.fragments, rotated_set, params),
                cell.rows.start,
                cell.columns.start,
                len(cell.rows),
                len(cell.columns),
                cell.rows.start < header_row_count,
            )
            for cell in cells
        ]
    )
    content_index = compute_median(
        fragment.content_index for fragment in fragments if fragment not in rotated_set
    )
    bbox = compute_bbox(fragments)
    return TextFragment(*bbox, block.lines, "table", content_index, block)


def _build_lines(
    fragments: list[TextFragment], rotated: set[TextFragment], params: LayoutParams
) -> Cell:
    """Return the lines of a cell. The `rotated` ones are last, in the order of their own frame."""
    upright = [fragment for fragment in fragments if fragment not in rotated]
    lines = [fragment.lines[0] for fragment in fragments if fragment in rotated]
    return build_cell_lines(upright, params) + sorted(lines, key=lambda line: (-line.y0, line.x0))


def exclude_caption_and_notes(
    fragments: list[TextFragment], lattice: RulingLines
) -> list[TextFragment]:
    """Return `fragments` without a caption and notes that share the frame of the table.

    Both are outside the y range of the column separators.
    """
    separators = _find_column_separators(lattice)
    bottom, top = min(line.start for line in separators), max(line.end for line in separators)
    above = group_into_rows(fragment for fragment in fragments if fragment.center_y > top)
    below = group_into_rows(fragment for fragment in fragments if fragment.center_y < bottom)
    excluded = above if above and _CAPTION_LABEL.match(above[0][0].text) else []
    if below[1:] or (below and _NOTE_LABEL.match(below[0][0].text)):
        excluded += below
    if any(row[1:] and row[-1].is_number for row in excluded):  # unruled rows, such as totals
        return fragments
    excluded_fragments = {fragment for row in excluded for fragment in row}
    return [fragment for fragment in fragments if fragment not in excluded_fragments]


def find_lattices(rulings: RulingLines) -> list[RulingLines]:
    """Return the lattices of `rulings` that separate columns, sorted by increasing height."""
    vertical = sorted(rulings.vertical)
    positions = [ruling.position for ruling in vertical]
    parents = list(range(len(vertical)))

    def find_root(index: int) -> int:
        while parents[index] != index:
            parents[index] = index = parents[parents[index]]
        return index

    crossed = []
    for ruling in rulings.horizontal:
        candidates = range(
            bisect_left(positions, ruling.start - SNAP_TOLERANCE_PT),
            bisect_right(positions, ruling.end + SNAP_TOLERANCE_PT),
        )
        intersecting = [
            i
            for i in candidates
            if vertical[i].start - _MAX_RULE_PADDING_PT
            <= ruling.position
            <= vertical[i].end + _MAX_RULE_PADDING_PT
        ]
        for index in intersecting:
            parents[find_root(index)] = find_root(intersecting[0])
        crossed += [(ruling, intersecting[0])] if intersecting else []
    lattices: dict[int, RulingLines] = defaultdict(lambda: RulingLines([], []))
    for ruling, index in crossed:
        lattices[find_root(index)].horizontal.append(ruling)
    for index, ruling in enumerate(vertical):
        lattices[find_root(index)].vertical.append(ruling)
    candidate_lattices = [
        lattice
        for lattice in lattices.values()
        if lattice.horizontal and _has_column_separators(lattice)
    ]
    return sorted(
        candidate_lattices,
        key=lambda lattice: compute_lattice_bbox(lattice)[3] - compute_lattice_bbox(lattice)[1],
    )


def compute_lattice_bbox(lattice: RulingLines) -> BBox:
    xs = [x for ruling in lattice.horizontal for x in ruling[1:]] + [
        ruling.position for ruling in lattice.vertical
    ]
    ys = [y for ruling in lattice.vertical for y in ruling[1:]] + [
        ruling.position for ruling in lattice.horizontal
    ]
    return min(xs), min(ys), max(xs), max(ys)


def _find_column_separators(lattice: RulingLines) -> list[RulingLine]:
    left, _, right, _ = compute_lattice_bbox(lattice)
    return [
        ruling
        for ruling in lattice.vertical
        if left + 2 * SNAP_TOLERANCE_PT < ruling.position < right - 2 * SNAP_TOLERANCE_PT
    ]


def _has_column_separators(lattice: RulingLines) -> bool:
    _, bottom, _, top = compute_lattice_bbox(lattice)
    inner = _find_column_separators(lattice)
    return sum(ruling.end - ruling.start for ruling in inner) > (top - bottom) / 3


def _find_crossing_positions(fragment: TextFragment, vertical: list[RulingLine]) -> list[float]:
    """Return the x of each ruling line that crosses `fragment`. `vertical` must be sorted."""
    tolerance, center_y = fragment.size / 3, fragment.center_y
    first, last = (
        bisect_left(vertical, (x,)) for x in (fragment.x0 + tolerance, fragment.x1 - tolerance)
    )
    return [
        ruling.position for ruling in vertical[first:last] if ruling.start < center_y < ruling.end
    ]


def _split_at_rulings(fragment: TextFragment, vertical: list[RulingLine]) -> list[TextFragment]:
    """Return `fragment` split at the ruling lines between its words.

    Cells can be closer together than the gap that ends a line.
    """
    positions = _find_crossing_positions(fragment, vertical)
    if not positions:
        return [fragment]
    parts = []
    for part in split_by_glyph_key(fragment, lambda glyph: glyph.run.graphics_state.clip):
        left, _, right, _ = rotate_bbox(
            part.lines[0].dominant_glyph.run.graphics_state.clip, -part.lines[0].rotation
        )
        left, right = (-right, -left) if part.is_mirrored else (left, right)
        # Text that overflows its clipping path is not visible in the adjacent cell.
        if left < part.x1 and part.x0 < right:
            part = replace(part, x0=max(part.x0, left), x1=min(part.x1, right))
        positions = _find_crossing_positions(part, vertical)
        parts += split_fragment(part, positions) if positions else [part]
    return parts


def _is_form(lattice: RulingLines) -> bool:
    """Return True if most vertical lines are short, as in a form with boxes of varying width."""
    _, bottom, _, top = compute_lattice_bbox(lattice)
    lengths: dict[float, float] = defaultdict(float)
    for ruling in lattice.vertical:
        lengths[ruling.position] += ruling.end - ruling.start
    short_count = sum(length < _SHORT_RULING_RATIO * (top - bottom) for length in lengths.values())
    return short_count > max(_MAX_SHORT_RULINGS, len(lengths) / 2)


def _is_chart(fragments: list[TextFragment], lattice: RulingLines) -> bool:
    return sum(
        bool(_find_crossing_positions(fragment, lattice.vertical)) for fragment in fragments
    ) > _MAX_CROSSED_TEXT_RATIO * len(fragments)


def _is_bar_chart(cells: list[GridCell]) -> bool:
    """Return True if most `cells` are empty, even in the first row and in the first column.

    A blank form has its labels there. The bars and grid lines of a chart have theirs anywhere.
    """
    first_row = [cell for cell in cells if cell.rows.start == 0]
    first_column = [cell for cell in cells if cell.columns.start == 0]
    return all(
        2 * sum(bool(cell.fragments) for cell in group) < len(group)
        for group in (cells, first_row, first_column)
    )


def _is_page_column_frame(fragments: list[TextFragment], lattice: RulingLines) -> bool:
    """Return True if `lattice` frames page columns: it has few bands, and a tall one."""
    positions = sorted({ruling.position for ruling in lattice.horizontal})
    bands = defaultdict(list)
    for fragment in fragments:
        bands[bisect_left(positions, fragment.center_y)].append(fragment)
    multi_cell_band_count = sum(len(group_into_columns(band)) > 1 for band in bands.values())
    return multi_cell_band_count <= _MAX_FRAME_BANDS and any(
        map(contains_page_columns, bands.values())
    )


def contains_page_columns(band: list[TextFragment]) -> bool:
    return len(group_into_rows(band)) > _MAX_CELL_LINES and bool(
        find_column_gutters(band) or not group_into_columns(band)[1:]
    )
