"""Splits a block into smaller blocks, at table rows, code lines, sentences, words or characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from pdfminer_differences.document.blocks import Region, TextBlock
from pdfminer_differences.document.page_breaks import iter_span_offsets, iter_span_page_breaks
from pdfminer_differences.document.spans import Spans, TextSpan
from pdfminer_differences.document.table import Table, TableCell, build_cell_grid
from pdfminer_differences.lazy_regex import compile_lazily

LengthFunction = Callable[[TextBlock], int]  # returns the serialized length of a block

_VERBATIM_KINDS = ("code", "figure")  # serialized from their lines, not from their spans
_ABBREVIATIONS = "Dr Eq Fig Figs Mr Mrs Ms No Prof Ref Sec St Vol al cf pp vs".split()
# A period after an initial or an abbreviation, or before a lowercase letter, ends no sentence.
# Digits after a word's period are a note reference.
_SENTENCE_END = compile_lazily(
    "(?:"
    + "".join(rf"(?<!\b{word})" for word in (r"[^\W\d]", *_ABBREVIATIONS))
    + r"\.(?:(?<=[a-z]\.)[\d,–]+)?|[!?…؟۔।።։])[\"'”’»)\]]*\s+(?![\sa-zß-ÿа-яά-ώ])"
    r"|[。！？]+[」』）”]*\s*|\n"
)
_LINE_END = compile_lazily(r"\n+")
_WORD_END = compile_lazily(r"\s+|[，、；]")
_CHARACTER_END = compile_lazily(r"(?s).")


def split_block(
    block: TextBlock, first_limit: int, limit: int, measure_length: LengthFunction
) -> Iterator[TextBlock]:
    """Yield `block` in pieces, for each of which `measure_length` is at most `limit`.

    The first piece is within `first_limit`, if a whole row, code line or sentence is.
    """
    if block.table:
        return _TableSplitter(block, block.table, limit, measure_length).iter_pieces(first_limit)
    return _TextSplitter(block, limit, measure_length).iter_pieces(first_limit)


def find_last_fitting(stops: Sequence[int], fits: Callable[[int], bool]) -> int | None:
    """Return one of `stops` that `fits` accepts, or None: the last one, if `fits` is monotonic.

    The search is exponential, so its cost depends on the result and not on `len(stops)`.
    """
    low, high = 0, 1
    while high <= len(stops) and fits(stops[high - 1]):
        low, high = high, 2 * high
    count = bisect_left(stops, True, low, min(high - 1, len(stops)), key=lambda s: not fits(s))
    return stops[count - 1] if count else None


def _find_part_indices(offsets: Sequence[int], start: int, stop: int) -> tuple[int, int]:
    """Return the first and last part that `start` to `stop` overlaps. `offsets` separate parts."""
    first = bisect_right(offsets, start)
    return first, max(first, bisect_left(offsets, stop))


class _TextSplitter:
    def __init__(self, block: TextBlock, limit: int, measure_length: LengthFunction) -> None:
        self._block, self._limit, self._measure_length = block, limit, measure_length
        is_verbatim = block.kind in _VERBATIM_KINDS or not block.spans
        # A link target is repeated in each piece of its text, so a long one would displace that.
        self._spans = [
            replace(span, link_target=None) if len(span.link_target or "") > limit // 2 else span
            for span in ((TextSpan(block.text),) if is_verbatim else block.spans)
        ]
        self._text = "".join(span.text for span in self._spans)
        self._span_offsets = [0, *accumulate(len(span.text) for span in self._spans)]
        self._page_breaks = list(block.page_breaks if is_verbatim else iter_span_page_breaks(block))
        self._pages = [block.page, *(page for _, page in self._page_breaks)]
        self._page_offsets = [offset for offset, _ in self._page_breaks]
        offsets = block.region_offsets
        self._region_offsets = list(offsets if is_verbatim else iter_span_offsets(block, offsets))

    def iter_pieces(self, first_limit: int) -> Iterator[TextBlock]:
        unit_end = _LINE_END if self._block.kind in _VERBATIM_KINDS else _SENTENCE_END
        start = 0
        while start < len(self._text):
            stop = (
                (None if start else self._find_stop(start, unit_end.finditer, first_limit))
                or self._find_stop(start, unit_end.finditer, self._limit)
                or self._find_stop(start, _WORD_END.finditer, self._limit)
                or self._find_stop(start, _CHARACTER_END.finditer, self._limit)
            )
            if not stop:  # the block's markup leaves no room for one character
                yield from self._split_without_markup(start)
                return
            if self._text[start:stop].strip():
                yield self._slice_block(start, stop)
            start = stop

    def _find_stop(
        self, start: int, find_ends: Callable[[str, int, int], Iterator[re.Match[str]]], limit: int
    ) -> int | None:
        """Return the last match end up to which the text from `start` is within `limit`."""
        length = len(self._text)
        window_end = min(start + limit + 2, length)  # includes a space and the next character
        # The period of a list marker ends no sentence.
        search_start = max(start, len(self._block.marker) + 1 if self._block.marker else 0)
        stops = [match.end() for match in find_ends(self._text, search_start, window_end)]
        stops = [stop for stop in stops if stop < window_end] + [length] * (window_end == length)
        return find_last_fitting(
            stops, lambda stop: self._measure_length(self._slice_block(start, stop)) <= limit
        )

    def _split_without_markup(self, start: int) -> Iterator[TextBlock]:
        """Yield the text from `start` as paragraphs, with only the styles that change meaning."""
        rest = self._slice_block(start, len(self._text))
        spans = tuple(
            TextSpan(span.text, is_strikethrough=span.is_strikethrough, script=span.script)
            for span in rest.spans
        )
        plain = replace(rest, kind="paragraph", level=None, marker="", depth=None, spans=spans)
        if plain == self._block:
            raise ValueError(f"limit {self._limit} is less than the length of one character")
        return split_block(plain, self._limit, self._limit, self._measure_length)

    def _slice_block(self, start: int, stop: int) -> TextBlock:
        block = self._block
        text = self._text[start:stop].rstrip()
        stop = start + len(text)
        first, last = _find_part_indices(self._page_offsets, start, stop)
        pages = self._pages[first : last + 1]
        first_region, last_region = _find_part_indices(self._region_offsets, start, stop)
        if self._region_offsets:
            regions = block.regions[first_region : last_region + 1]
        else:
            regions = tuple(region for region in block.regions if region.page in pages)
        piece = replace(
            block,
            text=text,
            spans=self._slice_spans(start, stop),
            page=pages[0],
            regions=regions,
            page_breaks=tuple((o - start, page) for o, page in self._page_breaks[first:last]),
            region_offsets=tuple(o - start for o in self._region_offsets[first_region:last_region]),
        )
        if start and block.kind in ("heading", "list_item"):
            return replace(piece, kind="paragraph", level=None, marker="")
        return piece

    def _slice_spans(self, start: int, stop: int) -> Spans:
        offsets = self._span_offsets
        return tuple(
            replace(span, text=span.text[max(start - offsets[i], 0) : stop - offsets[i]])
            for i in range(bisect_right(offsets, start) - 1, bisect_left(offsets, stop))
            if (span := self._spans[i]).text
        )


class _TableSplitter:
    def __init__(
        self, block: TextBlock, table: Table, limit: int, measure_length: LengthFunction
    ) -> None:
        self._block, self._limit, self._measure_length = block, limit, measure_length
        self._grid = build_cell_grid(table)
        self._moved_cells: dict[tuple[int, int], TableCell] = {}
        # Markdown has no table without a header, and uses the first row as one.
        header_row_count = table.header_row_count
        self._body_start = header_row_count if 0 < header_row_count < len(self._grid) else 1
        self._header_cells = self._slice_cells(0, self._body_start, 0)
        self._regions_by_page = {region.page: region for region in block.regions}

    def iter_pieces(self, first_limit: int) -> Iterator[TextBlock]:
        start = self._body_start
        stop = self._find_stop(start, first_limit) or self._find_stop(start, self._limit)
        if not stop:
            yield from self._split_cells(self._header_cells, has_labels=False)
        while start < len(self._grid):
            if stop:
                yield self._slice_block(start, stop)
            else:
                yield from self._split_cells(self._slice_cells(start, start + 1, 0), True)
            start = stop or start + 1
            stop = self._find_stop(start, self._limit)

    def _find_stop(self, start: int, limit: int) -> int | None:
        """Return the end of the rows from `start` that, with the header, are within `limit`."""
        return find_last_fitting(
            range(start + 1, len(self._grid) + 1),
            lambda stop: self._measure_length(self._slice_block(start, stop)) <= limit,
        )

    def _slice_block(self, start: int, stop: int) -> TextBlock:
        """Return the header and the rows `start` to `stop`. A repeated header has no region."""
        body_cells = self._slice_cells(start, stop, self._body_start)
        cells = [*self._header_cells, *body_cells]
        regions = self._compute_regions(cells if start == self._body_start else body_cells)
        return replace(self._block, table=Table(tuple(cells)), regions=regions)

    def _slice_cells(self, start: int, stop: int, first_row: int) -> list[TableCell]:
        """Return the cells clipped to the rows `start` to `stop`, renumbered from `first_row`."""
        return [
            self._move_cell(
                cell, row - start + first_row, min(cell.row + cell.row_span, stop) - row
            )
            for row in range(start, min(stop, len(self._grid)))
            for column, cell in enumerate(self._grid[row])
            if cell and cell.column == column and row == max(cell.row, start)
        ]

    def _move_cell(self, cell: TableCell, row: int, row_span: int) -> TableCell:
        """Return `cell` at `row`. The search for a piece's end asks for each cell several times."""
        moved = self._moved_cells.get(position := (cell.row, cell.column), cell)
        if moved.row != row or moved.row_span != row_span:
            moved = self._moved_cells[position] = replace(cell, row=row, row_span=row_span)
        return moved

    def _split_cells(self, cells: Sequence[TableCell], has_labels: bool) -> Iterator[TextBlock]:
        """Yield `cells` as paragraphs. With `has_labels`, each starts with its column's header."""
        split_text = partial(split_block, limit=self._limit, measure_length=self._measure_length)
        for cell in filter(lambda cell: cell.text, cells):
            headers = (row[cell.column] for row in self._grid[: self._body_start])
            label = " ".join(dict.fromkeys(head.text for head in headers if head and head.text))
            is_labelled = has_labels and 0 < len(label) <= self._limit // 2
            spans = (TextSpan(f"{label}: "), *cell.spans) if is_labelled else cell.spans
            paragraph = replace(
                self._block,
                kind="paragraph",
                text=cell.text,
                spans=spans,
                table=None,
                page=cell.page,
                page_breaks=(),
                regions=self._compute_regions([cell]),
            )
            yield from split_text(paragraph, self._limit)

    def _compute_regions(self, cells: Sequence[TableCell]) -> tuple[Region, ...]:
        """Return the bbox of `cells` on each of their pages, or the table's if they have none."""
        regions = []
        for page in sorted({cell.page for cell in cells}):
            if bboxes := [cell.bbox for cell in cells if cell.page == page and cell.bbox]:
                lefts, bottoms, rights, tops = zip(*bboxes, strict=True)
                regions.append(Region(page, (min(lefts), min(bottoms), max(rights), max(tops))))
            elif page in self._regions_by_page:
                regions.append(self._regions_by_page[page])
        return tuple(regions)
