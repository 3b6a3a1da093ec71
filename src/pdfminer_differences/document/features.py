"""Extracts the features of a page's blocks that classification reads: text, style and position."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pdfminer_differences.content.model import FontMetrics
from pdfminer_differences.document.grouped_block import GroupedBlock, GroupKind, compute_page_bbox
from pdfminer_differences.document.heading_splits import (
    BlockPart,
    join_section_numbers,
    split_headings,
)
from pdfminer_differences.document.paragraph_shape import ParagraphShape, measure_shape
from pdfminer_differences.document.spans import Spans, TextSpan, build_spans, join_lines, join_spans
from pdfminer_differences.document.table import Table, TableCell, build_cell_grid
from pdfminer_differences.document.table_columns import complete_grid
from pdfminer_differences.geometry import BBox, compute_bbox, rotate_bbox, round_bbox
from pdfminer_differences.layout.model import Block, Line, TableBlock, TableBlockCell
from pdfminer_differences.pdf.resource_types import Color

MAX_RUNNING_HEAD_LINES = 3
_MAX_TABBED_ROW_COUNT = 2  # table detection finds more rows by itself
CellTexts = tuple[str, ...]


class BlockStyle(NamedTuple):
    size: float  # rounded to half a point
    font_name: str
    color: Color
    is_bold: bool
    is_italic: bool = False


class BlockFeatures(NamedTuple):
    text: str  # unwrapped; a table has a line for each row
    spans: Spans
    rows: tuple[tuple[str, ...], ...]  # empty unless it is a table
    cells: CellTexts  # lines split at wide gaps; empty if too long for a running head
    bbox: BBox  # in page space
    style: BlockStyle  # the style of most of its glyphs
    has_uniform_weight: bool  # it has under five lines, and all letters match style.is_bold
    line_count: int
    has_tab: bool  # one of its lines has a wide gap
    is_rotated: bool  # relative to the first block of the page
    is_artifact: bool
    tag: str  # the standard type of its structure element, if it has one
    rotation: float = 0  # of its text, in degrees
    table: Table | None = None
    shape: ParagraphShape = ParagraphShape()
    tabbed_rows: Table | None = None  # too few rows for a table, unless they continue one
    has_distinct_first_row: bool = False  # it is a table whose first row has another style
    group_kind: GroupKind | None = None  # set for a listing, a figure or a formula
    space_width: float = 0  # of a listing
    is_run_in_heading: bool = False  # its paragraph starts on its last line


class PageFeatures(NamedTuple):
    """The data of a page that is retained while its neighboring pages are read."""

    number: int
    bbox: BBox
    blocks: list[BlockFeatures]


def extract_page_features(
    page_number: int,
    bbox: BBox,
    blocks: list[Block],
    tags: Mapping[int | None, str],
) -> PageFeatures:
    """Return the features of the `blocks` with text. `tags` maps MCIDs to structure types."""
    text_blocks = [block for block in blocks if any(line.text for line in block.lines)]
    features = [
        _extract_block_features(part, page_number, text_blocks[0].lines[0].rotation, tags)
        for block in join_section_numbers(text_blocks)
        for part in _split_block(block, tags)
    ]
    return PageFeatures(page_number, bbox, features)


def _split_block(block: Block, tags: Mapping[int | None, str]) -> Iterable[BlockPart]:
    """Return the parts of `block`. A tag or a group kind rules out a heading in it."""
    tag = tags.get(block.lines[0].dominant_glyph.run.marked_content.mcid)
    return [BlockPart(block)] if tag or isinstance(block, GroupedBlock) else split_headings(block)


def _extract_block_features(
    part: BlockPart, page_number: int, main_rotation: float, tags: Mapping[int | None, str]
) -> BlockFeatures:
    block = part.block
    lines = [line for line in block.lines if line.items]
    style, marked_content = _find_main_style(lines), lines[0].dominant_glyph.run.marked_content
    table = _build_table(block, page_number) if isinstance(block, TableBlock) else None
    rows, spans = flatten_table(table) if table else ((), build_spans(lines))
    group = block if isinstance(block, GroupedBlock) else None
    if group and group.kind != "formula":
        spans = (TextSpan(group.content, is_code=group.kind == "code"),)
    running_head_rows = block.rows if len(block.rows) <= MAX_RUNNING_HEAD_LINES else []
    return BlockFeatures(
        text=group.content if group else join_rows(rows) if rows else join_lines(lines),
        spans=spans,
        rows=rows,
        cells=tuple(join_lines(cell) for row in running_head_rows for cell in row),
        bbox=compute_page_bbox(lines)
        if group
        else rotate_bbox(compute_bbox(lines), lines[0].rotation),
        style=style,
        has_uniform_weight=len(lines) < 5
        and {font.style.is_bold for font in _collect_letter_fonts(lines)} <= {style.is_bold},
        line_count=len(block.rows),
        has_tab=any(row[1:] for row in block.rows),
        is_rotated=lines[0].rotation != main_rotation,
        is_artifact=marked_content.is_artifact,
        tag=tags.get(marked_content.mcid, ""),
        rotation=lines[0].rotation,
        table=table,
        is_run_in_heading=part.is_run_in_heading,
        shape=measure_shape(lines),
        space_width=group.space_width if group else 0,
        group_kind=group.kind if group else None,
        tabbed_rows=None if table or group else _build_tabbed_rows(block, page_number),
        has_distinct_first_row=bool(table) and _has_distinct_first_row(block, style),
    )


def flatten_table(table: Table) -> tuple[tuple[CellTexts, ...], Spans]:
    """Return `TextBlock.rows` and `TextBlock.spans`: a cell is at its first grid position only."""
    grid = [
        [cell if cell and (cell.row, cell.column) == (y, x) else None for x, cell in enumerate(row)]
        for y, row in enumerate(build_cell_grid(table))
    ]
    rows = tuple(tuple(cell.text if cell else "" for cell in row) for row in grid)
    row_spans = (join_spans((cell.spans if cell else () for cell in row), "\t") for row in grid)
    return rows, join_spans(row_spans, "\n")


def join_rows(rows: Iterable[CellTexts]) -> str:
    return "\n".join(map("\t".join, rows))


def _build_table(block: TableBlock, page_number: int) -> Table:
    return complete_grid([_build_cell(cell, page_number) for cell in block.cells])


def _build_tabbed_rows(block: Block, page_number: int) -> Table | None:
    """Return `block` as a table if it is a short paragraph with equally many tabs in each line."""
    rows = block.rows
    if len(rows) > _MAX_TABBED_ROW_COUNT or not 1 < min(map(len, rows)) == max(map(len, rows)):
        return None
    cells = [
        TableBlockCell(lines, y, x) for y, row in enumerate(rows) for x, lines in enumerate(row)
    ]
    return _build_table(TableBlock(cells), page_number)


def _has_distinct_first_row(block: Block, style: BlockStyle) -> bool:
    """Return True if no line of the first row has `style`, which is that of most of `block`."""
    return all(_get_style(line) != style for cell in block.rows[0] for line in cell if line.items)


def _find_main_style(lines: list[Line]) -> BlockStyle:
    """Return the style of the lines that have most of the glyphs."""
    counts: dict[BlockStyle, int] = defaultdict(int)
    for line in lines:
        counts[_get_style(line)] += len(line.items)
    return max(counts, key=counts.__getitem__)


def _get_style(line: Line) -> BlockStyle:
    run, size = line.dominant_glyph.run, round(2 * line.size, 0) / 2
    name = str(run.font_metrics.name).rpartition("+")[2]
    style = run.font_metrics.style
    return BlockStyle(size, name, run.graphics_state.fill, style.is_bold, style.is_italic)


def _build_cell(cell: TableBlockCell, page_number: int) -> TableCell:
    lines = [line for line in cell.lines if line.items]
    return TableCell(
        text=join_lines(lines),
        row=cell.row,
        column=cell.column,
        page=page_number,
        bbox=round_bbox(rotate_bbox(compute_bbox(lines), lines[0].rotation)) if lines else None,
        row_span=cell.row_span,
        column_span=cell.column_span,
        is_header=cell.is_header,
        spans=build_spans(lines),
    )


def _collect_letter_fonts(lines: list[Line]) -> set[FontMetrics]:
    runs = {glyph.run for line in lines for glyph in line.items if glyph and glyph.text.isalpha()}
    return {run.font_metrics for run in runs}
