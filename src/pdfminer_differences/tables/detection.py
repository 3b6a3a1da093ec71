"""Finds the table regions that ruling lines mark: lattices, and stacks of horizontal lines.

A lattice is a connected group of horizontal and vertical ruling lines. A stack is a group of
horizontal ruling lines with the same ends.
"""

__lazy_modules__ = [
    "pdfminer_differences.tables.builder",
    "pdfminer_differences.tables.rotated_headers",
    "pdfminer_differences.tables.validation",
]

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from operator import attrgetter

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.geometry import (
    BBox,
    compute_bbox,
    contains_bbox,
    expand_bbox,
    rotate_bbox,
)
from pdfminer_differences.layout.figures import PageFigures
from pdfminer_differences.layout.fragments import (
    TextFragment,
    compute_bottom,
    compute_top,
    group_into_rows,
    group_into_strips,
)
from pdfminer_differences.layout.gutters import group_into_columns
from pdfminer_differences.layout.model import LayoutParams, Line
from pdfminer_differences.pdf.structure_tables import TaggedTable
from pdfminer_differences.tables.accounting import iter_accounting_regions
from pdfminer_differences.tables.amounts import attach_signs
from pdfminer_differences.tables.builder import build_table
from pdfminer_differences.tables.character_rulings import group_character_tables, remove_border_rows
from pdfminer_differences.tables.lattice import (
    build_lattice_table,
    compute_lattice_bbox,
    contains_page_columns,
    exclude_caption_and_notes,
    find_lattices,
)
from pdfminer_differences.tables.rotated_headers import add_rotated_header
from pdfminer_differences.tables.ruling_lines import (
    SNAP_TOLERANCE_PT,
    RulingLine,
    RulingLines,
    find_ruling_lines,
    find_shading_edges,
)
from pdfminer_differences.tables.tagged import iter_tagged_tables
from pdfminer_differences.tables.validation import is_false_table, is_two_column_prose

_MAX_RULING_DISTANCE_EM = 2.5  # from the text of its row
_MIN_NUMBER_RATIO = 0.5  # of the fragments of a tall band; page columns have fewer
_MAX_OVERHANG_PT = 6  # of text, beyond the ends of its ruling lines
_MAX_SUMMARY_ROWS = 5
_MAX_HEADER_HEIGHT_EM = 4
_MAX_DOUBLE_RULING_GAP_PT = 4 * SNAP_TOLERANCE_PT
_get_center_y = attrgetter("center_y")


@dataclass(frozen=True)
class PageTableDetector:
    """Implements `layout.fragments.TableDetector` for the text of one `rotation` on a page."""

    graphics_objects: Sequence[GraphicsObject]
    params: LayoutParams
    is_mirrored: bool
    figures: PageFigures
    read_tagged_tables: Callable[[], Sequence[TaggedTable]]
    rotation: float

    @cached_property
    def _rulings(self) -> RulingLines:
        return find_ruling_lines(self.graphics_objects, self.rotation, self.is_mirrored)

    def group_ruled_tables(
        self, fragments: list[TextFragment], rotated_lines: Sequence[Line]
    ) -> list[TextFragment]:
        """Return `fragments` with those of each ruled table replaced by one table fragment."""
        if len(fragments) < 2:
            return fragments
        fragments = attach_signs(group_character_tables(fragments, self.params))
        stacks = _StackRegions(fragments, self._rulings.horizontal)
        fragments = _group_accounting_tables(
            fragments, self._rulings, stacks, self.params, self.figures
        )
        fragments = self._group_cell_tables(fragments, rotated_lines, stacks)
        return _group_stack_tables(fragments, self._rulings, self.params, self.figures)

    def _group_cell_tables(
        self, fragments: list[TextFragment], rotated_lines: Sequence[Line], stacks: _StackRegions
    ) -> list[TextFragment]:
        """Group the tables whose cells are marked by tags, else ruling lines, else shading."""
        text_fragments = [fragment for fragment in fragments if not fragment.table]
        unassigned, tables = _UnassignedFragments(text_fragments), []
        for tagged, inside in iter_tagged_tables(
            text_fragments, self.read_tagged_tables, unassigned.find_within, self.params
        ):
            tables.append(tagged)
            unassigned.assigned.update(inside)
        rotated = _UnassignedFragments(list(map(self._build_rotated_fragment, rotated_lines)))
        shading = find_shading_edges(self.graphics_objects, self.rotation, self.is_mirrored)
        shaded = [own for own in find_lattices(shading) if not _has_adjacent_row(own, unassigned)]
        ruled = [
            own
            for own in find_lattices(self._rulings)
            if not _is_only_header(own, self._rulings.vertical, unassigned)
        ]
        for lattice in ruled + shaded:
            bbox = compute_lattice_bbox(lattice)
            is_open = min(lattice.vertical).position > bbox[0] + SNAP_TOLERANCE_PT
            if is_open and stacks.has_header_above(bbox):
                continue
            inside = exclude_caption_and_notes(unassigned.find_within(bbox), lattice)
            rotated_inside = rotated.find_within(bbox)
            table = build_lattice_table(inside, rotated_inside, lattice, self.params)
            if table and not is_false_table(table, self.figures, is_ruled=True):
                tables.append(table)
                unassigned.assigned.update(inside)
                rotated.assigned.update(rotated_inside)
        return [fragment for fragment in fragments if fragment not in unassigned.assigned] + tables

    def _build_rotated_fragment(self, line: Line) -> TextFragment:
        """Return a fragment for `line`, which has another rotation, with a bbox in this frame."""
        x0, y0, x1, y1 = rotate_bbox(
            (line.x0, line.y0, line.x1, line.y1), line.rotation - self.rotation
        )
        x0, x1 = (-x1, -x0) if self.is_mirrored else (x0, x1)
        return TextFragment(x0, y0, x1, y1, [line], line.text, 0)

    def build_unruled_table(self, fragments: list[TextFragment]) -> TextFragment | None:
        cells = remove_border_rows(fragments)
        table = build_table(cells, self.params, self._rulings.horizontal) if cells else None
        return None if table and is_two_column_prose(table) else table

    def add_rotated_headers(
        self, fragments: list[TextFragment], rotated_lines: Sequence[Line]
    ) -> dict[TextFragment, TextFragment | None]:
        rotated = _UnassignedFragments(list(map(self._build_rotated_fragment, rotated_lines)))
        upright = _UnassignedFragments([own for own in fragments if not own.table])
        replacements: dict[TextFragment, TextFragment | None] = {}
        for table in (fragment for fragment in fragments if fragment.table):
            if result := add_rotated_header(
                table,
                rotated.find_within,
                upright.find_within,
                self.params,
                is_mirrored=self.is_mirrored,
            ):
                replacements[table], added = result
                replacements |= dict.fromkeys(added)
                rotated.assigned.update(added)
                upright.assigned.update(added)
        return replacements

    def is_false_table(self, table: TextFragment) -> bool:
        return is_false_table(table, self.figures, is_ruled=False)


class _UnassignedFragments:
    """A spatial index of the fragments that are not yet assigned to a table."""

    def __init__(self, fragments: list[TextFragment]) -> None:
        self._fragments = fragments
        self.assigned: set[TextFragment] = set()

    @cached_property
    def _by_x(self) -> list[TextFragment]:
        return sorted(self._fragments, key=_get_center_x)

    @cached_property
    def _by_y(self) -> list[TextFragment]:
        return sorted(self._fragments, key=_get_center_y)

    def find_within(self, bbox: BBox) -> list[TextFragment]:
        """Return those whose centers are in `bbox`, scanning the axis with fewer candidates."""
        x0, y0, x1, y1 = bbox
        x_indices = range(*(bisect_left(self._by_x, x, key=_get_center_x) for x in (x0, x1)))
        y_indices = range(*(bisect_left(self._by_y, y, key=_get_center_y) for y in (y0, y1)))
        candidates = (
            [self._by_x[index] for index in x_indices]
            if len(x_indices) < len(y_indices)
            else [self._by_y[index] for index in y_indices]
        )
        inside = (
            fragment
            for fragment in candidates
            if x0 < _get_center_x(fragment) < x1 and y0 <= fragment.center_y < y1
        )
        return [fragment for fragment in inside if fragment not in self.assigned]


@dataclass(frozen=True)
class _StackRegions:
    """The regions of the tables that stacks delimit. They are found at the first query."""

    fragments: list[TextFragment]
    horizontal: list[RulingLine]

    @cached_property
    def _bboxes(self) -> list[BBox]:
        index = _UnassignedFragments([own for own in self.fragments if not own.table])
        return [
            (rulings[0].start, rulings[-1].position, rulings[0].end, compute_top(inside))
            for stack in _iter_ruling_stacks(self.horizontal)
            for rulings, inside in _iter_stack_tables(stack, index)
        ]

    def has_header_above(self, bbox: BBox) -> bool:
        """Return True if `bbox` is only a lower part of such a table, which must stay whole."""
        return any(
            contains_bbox(expand_bbox(region, _MAX_OVERHANG_PT), bbox)
            and region[3] - bbox[3] > SNAP_TOLERANCE_PT
            for region in self._bboxes
        )


def _get_center_x(fragment: TextFragment) -> float:
    return (fragment.x0 + fragment.x1) / 2


def _group_accounting_tables(
    fragments: list[TextFragment],
    rulings: RulingLines,
    stacks: _StackRegions,
    params: LayoutParams,
    figures: PageFigures,
) -> list[TextFragment]:
    """Return `fragments` with those of each accounting table replaced by one table fragment."""
    assigned: set[TextFragment] = set()
    tables = []
    for region in iter_accounting_regions([f for f in fragments if not f.table], rulings):
        # The last rows of a ruled table, such as counts, can look like a table of amounts.
        if len(region.body_rows) <= _MAX_SUMMARY_ROWS and stacks.has_header_above(
            compute_bbox(region.sources)
        ):
            continue
        cells = list(chain(region.header, *region.body_rows))
        table = build_table(cells, params, rulings.horizontal, body_rows=region.body_rows)
        # A chart has no column headers over its values, though shaded cells resemble its bars.
        if table and (region.header[1:] or not is_false_table(table, figures, is_ruled=False)):
            tables.append(table)
            assigned.update(region.sources)
    return [fragment for fragment in fragments if fragment not in assigned] + tables


def _group_stack_tables(
    fragments: list[TextFragment], rulings: RulingLines, params: LayoutParams, figures: PageFigures
) -> list[TextFragment]:
    """Return `fragments` with those of each horizontally ruled table replaced by one fragment."""
    unassigned, tables = _UnassignedFragments([own for own in fragments if not own.table]), []
    for stack in _iter_ruling_stacks(rulings.horizontal):
        for table_rulings, inside in _iter_stack_tables(stack, unassigned):
            inside += _find_header_above(table_rulings[0], inside, unassigned)
            if (
                table := build_table(inside, params, rulings.horizontal, table_rulings)
            ) and not is_false_table(table, figures, is_ruled=True):
                tables.append(table)
                unassigned.assigned.update(inside)
    return [fragment for fragment in fragments if fragment not in unassigned.assigned] + tables


def _is_only_header(
    lattice: RulingLines, vertical: list[RulingLine], unassigned: _UnassignedFragments
) -> bool:
    """Return True if `lattice` is a few lines directly above a row with no `vertical` lines."""
    left, bottom, right, top = bbox = compute_lattice_bbox(lattice)
    inside = unassigned.find_within(bbox)
    if not inside or top - bottom > _MAX_HEADER_HEIGHT_EM * inside[0].size:
        return False
    below = unassigned.find_within((left, bottom - 1.5 * inside[0].size, right, bottom))
    row = next(iter(group_into_rows(below)), [])
    start, stop = (bisect_left(vertical, (x,)) for x in (left, right))
    return sum(fragment.is_number for fragment in row) > 1 and not any(
        ruling.start < row[0].center_y < ruling.end for ruling in vertical[start:stop]
    )


def _has_adjacent_row(lattice: RulingLines, unassigned: _UnassignedFragments) -> bool:
    """Return True if a row of cells is directly above or below: the table is only partly shaded."""
    left, bottom, right, top = bbox = compute_lattice_bbox(lattice)
    inside = unassigned.find_within(bbox)
    margin = _MAX_RULING_DISTANCE_EM * inside[0].size if inside else 0
    return any(
        row[1:]
        for y in (top, bottom - margin)
        for row in group_into_rows(unassigned.find_within((left, y, right, y + margin)))
    )


def _iter_ruling_stacks(horizontal: list[RulingLine]) -> Iterator[list[RulingLine]]:
    """Yield each group of three or more ruling lines with the same ends, sorted top to bottom."""
    for same_start in _cluster_rulings(horizontal, lambda ruling: ruling.start):
        for stack in _cluster_rulings(same_start, lambda ruling: ruling.end):
            if stack[2:]:
                yield sorted(stack, reverse=True)


def _cluster_rulings(
    rulings: list[RulingLine], key: Callable[[RulingLine], float]
) -> list[list[RulingLine]]:
    groups: list[list[RulingLine]] = []
    for ruling in sorted(rulings, key=key):
        if not groups or key(ruling) - key(groups[-1][0]) > SNAP_TOLERANCE_PT:
            groups.append([])
        groups[-1].append(ruling)
    return groups


def _iter_stack_tables(
    stack: list[RulingLine], unassigned: _UnassignedFragments
) -> Iterator[tuple[list[RulingLine], list[TextFragment]]]:
    """Yield the ruling lines and fragments of each table in `stack`. Prose ends a table."""
    bands = [
        (a, b, unassigned.find_within((a.start, b.position, a.end, a.position)))
        for a, b in pairwise(stack)
    ]
    for is_table, run in groupby(bands, lambda band: _is_table_band(*band)):
        table_bands = list(run)
        multi_cell_indices = [
            index
            for index, (_, _, inside) in enumerate(table_bands)
            if group_into_columns(inside)[1:]
        ]
        if is_table and multi_cell_indices[1:]:
            table_bands = table_bands[multi_cell_indices[0] : multi_cell_indices[-1] + 1]
            yield (
                [table_bands[0][0], *(band[1] for band in table_bands)],
                [fragment for band in table_bands for fragment in band[2]],
            )


def _find_header_above(
    ruling: RulingLine, body: list[TextFragment], unassigned: _UnassignedFragments
) -> list[TextFragment]:
    """Return the header fragments above `ruling`, or []. Underlined rows have no top line."""
    em = body[0].size
    above = unassigned.find_within(
        (ruling.start, ruling.position, ruling.end, ruling.position + _MAX_HEADER_HEIGHT_EM * em)
    )
    header: list[TextFragment] = []
    previous_top, max_gap = ruling.position, em
    for strip in reversed(group_into_strips(above)):
        if compute_bottom(strip) - previous_top > max_gap:
            break
        header += strip
        previous_top, max_gap = compute_top(strip), em / 2
    is_inside = all(
        ruling.start - em < fragment.x0 and fragment.x1 < ruling.end + em for fragment in header
    )
    cell_count = len(group_into_columns(header))
    return (
        header
        if is_inside and cell_count > 1 and 2 * cell_count > len(group_into_columns(body))
        else []
    )


def _is_table_band(upper: RulingLine, lower: RulingLine, inside: list[TextFragment]) -> bool:
    """Return True if the fragments `inside` fill their band, as cells or as one heading line."""
    if not inside:
        return upper.position - lower.position < _MAX_DOUBLE_RULING_GAP_PT
    em = inside[0].size
    if any(fragment.x0 < upper.start - em or fragment.x1 > upper.end + em for fragment in inside):
        return False
    if (
        max(upper.position - compute_top(inside), compute_bottom(inside) - lower.position)
        > _MAX_RULING_DISTANCE_EM * em
    ):
        return False
    if not group_into_columns(inside)[1:]:
        return (
            len(group_into_strips(inside)) == 1
            and upper.position - lower.position < _MAX_RULING_DISTANCE_EM * em
        )
    is_numeric = sum(fragment.is_number for fragment in inside) > _MIN_NUMBER_RATIO * len(inside)
    return is_numeric or not contains_page_columns(inside)
