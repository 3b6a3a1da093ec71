"""Tracks the table that may continue, and appends its parts on consecutive pages to the first."""

import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pdfminer_differences.document.blocks import ClassifiedPage, TextBlock
from pdfminer_differences.document.features import flatten_table, join_rows
from pdfminer_differences.document.labels import has_caption_label
from pdfminer_differences.document.table import Table
from pdfminer_differences.document.table_continuation import TableConcatenator
from pdfminer_differences.geometry import rotate_bbox
from pdfminer_differences.lazy_regex import compile_lazily

MAX_TABLE_PAGE_COUNT = 1000  # bounds the look-ahead; the next page starts another table
# A table that a page break divides ends in the lowest quarter of the page, or of what its
# footnotes leave, and resumes in the highest.
_PAGE_EDGE_RATIO = 0.25
_MAX_NOTE_LENGTH = 300  # characters
_CONTINUED = (
    r"(?:\b(?:continued|cont['’]?d|cont|continuation|continuaci[oó]n|continua(?:ção)?|suite"
    r"|fortsetzung|fortgesetzt|vervolg|продолжение|окончание)\b|续表?|續表?|続き|계속)"
)
_CONTINUATION_MARKER = compile_lazily(
    rf"(?i)(?:^|[-–—(（\[.,:]|(?<=\d))\s*(?:table )?{_CONTINUED}"
    r"(?: (?:on|from) (?:the )?(?:next|following|previous) page| overleaf)?\W*$"
)


class _PageEdge(NamedTuple):
    """The table with which the body of a page starts or ends."""

    block_index: int
    table: Table
    note_indices: list[int]  # of the continuation notes between the table and the page's edge
    is_near_edge: bool
    has_table_notes: bool  # text in no larger type lies under the table, which normally ends it


class _OpenTable:
    """A table that may continue on the next page."""

    def __init__(self, page: ClassifiedPage, end: _PageEdge) -> None:
        self._concatenator = TableConcatenator(page.features.blocks[end.block_index], end.table)
        self.first_page, self._first_index = page, end.block_index
        self._has_detected_part = bool(page.features.blocks[end.block_index].table)
        self.last_page, self.end = page, end
        self._regions = list(page.blocks[end.block_index].regions)
        self.page_count = 1

    def append_page(self, page: ClassifiedPage) -> int | None:
        """Append the part with which `page` starts and return its block index, or return None."""
        is_next_page = page.features.number == self.last_page.features.number + 1
        if not is_next_page or self.page_count >= MAX_TABLE_PAGE_COUNT:
            return None
        start = _find_edge(page, is_top=True, caption=self._concatenator.caption)
        if not start:
            return None
        features = page.features.blocks[start.block_index]
        notes = [(self.last_page.blocks, index) for index in self.end.note_indices]
        notes += [(page.blocks, index) for index in start.note_indices]
        # Other notes, such as "Notes to the accounts (continued)", are about a section.
        labels = [(blocks, i) for blocks, i in notes if self._is_table_label(blocks[i])]
        # A bare "(continued)" may be about a section too, so it does not replace the alignment.
        is_named = any(_CONTINUATION_MARKER.sub("", blocks[i].text) for blocks, i in labels)
        is_at_break = bool(labels) or (self.end.is_near_edge and start.is_near_edge)
        if not (
            (is_named or (is_at_break and not self.end.has_table_notes))
            and (self._has_detected_part or features.table)
            and self._concatenator.append_part(features, start.table, is_named)
        ):
            return None
        for blocks, index in labels:
            if _repeats_caption(blocks[index].text, self._concatenator.caption):
                blocks[index] = replace(blocks[index], is_redundant=True)
        self._has_detected_part = True
        self._regions += page.blocks[start.block_index].regions
        self.page_count += 1
        return start.block_index

    def replace_first_block(self) -> None:
        """Put the whole table in the block of its first part."""
        if self.page_count > 1:
            table = self._concatenator.build_table()
            rows, spans = flatten_table(table)
            first = self.first_page.blocks[self._first_index]
            self.first_page.blocks[self._first_index] = TextBlock(
                "table",
                join_rows(rows),
                first.page,
                first.bbox,
                first.font_size,
                rows=rows,
                spans=spans,
                table=table,
                regions=tuple(self._regions),
            )

    def _is_table_label(self, note: TextBlock) -> bool:
        return (
            note.kind == "caption"
            or has_caption_label(note.text)
            or _repeats_caption(note.text, self._concatenator.caption)
        )


class TableMerger:
    """Holds the table with which the latest page ends."""

    def __init__(self) -> None:
        self._open: _OpenTable | None = None

    @property
    def open_pages(self) -> list[ClassifiedPage]:
        """The pages with a block that a later page may extend."""
        return [self._open.first_page] if self._open else []

    def merge_page(self, page: ClassifiedPage) -> None:
        """Append the first block of `page` if it continues a table, and mark it as merged."""
        part_index = self._open.append_page(page) if self._open else None
        if part_index is not None:
            page.merged_indices.add(part_index)
        end = _find_edge(page, is_top=False)
        if self._open and end and end.block_index == part_index:
            self._open.last_page, self._open.end = page, end
        else:
            self.close_table()
            self._open = _OpenTable(page, end) if end else None

    def close_table(self) -> None:
        if self._open:
            self._open.replace_first_block()
        self._open = None


def _find_edge(page: ClassifiedPage, is_top: bool, caption: str | None = None) -> _PageEdge | None:
    """Return the table at the top or the bottom of the body of `page`, if there is one.

    `caption` is that of the table on the previous page, which this page may repeat.
    """
    note_indices, footnotes = [], []
    max_note_size = 0.0
    indices = range(len(page.blocks))
    for index in indices if is_top else reversed(indices):
        block, features = page.blocks[index], page.features.blocks[index]
        if block.kind in ("header", "footer"):
            continue
        if not block.table and (_is_continuation_note(block.text) or block.text == caption):
            note_indices.append(index)
        elif block.kind == "footnote":
            footnotes.append(block)
        elif table := block.table or features.tabbed_rows:
            if max_note_size > block.font_size:
                break
            rotate = partial(rotate_bbox, degrees=-features.rotation)
            _, page_bottom, _, page_top = rotate(page.features.bbox)
            _, bottom, _, top = rotate(block.bbox)
            footnote_height = sum(rotate(note.bbox)[3] - rotate(note.bbox)[1] for note in footnotes)
            margin = page_top - top if is_top else bottom - page_bottom - footnote_height
            is_near_edge = margin < _PAGE_EDGE_RATIO * (page_top - page_bottom)
            return _PageEdge(index, table, note_indices, is_near_edge, max_note_size > 0)
        elif not is_top and block.kind in ("paragraph", "list_item"):
            max_note_size = max(max_note_size, block.font_size)
        else:
            break
    return None


def _is_continuation_note(text: str) -> bool:
    return len(text) <= _MAX_NOTE_LENGTH and bool(_CONTINUATION_MARKER.search(text))


def _repeats_caption(note: str, caption: str | None) -> bool:
    """Return True if `note` has no words but a continuation marker and the start of `caption`."""
    words = re.findall(r"\w+", _CONTINUATION_MARKER.sub("", note).casefold())
    return words == re.findall(r"\w+", (caption or "").casefold())[: len(words)]
