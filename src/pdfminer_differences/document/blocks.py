"""`TextBlock`, and the streaming pass that builds classified blocks from page features."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from pdfminer_differences.document.classifier import BlockClassifier, BlockKind
from pdfminer_differences.document.features import BlockFeatures, PageFeatures
from pdfminer_differences.document.headers_footers import find_headers_and_footers
from pdfminer_differences.document.list_markers import find_list_marker
from pdfminer_differences.document.page_numbers import (
    MarginNumbers,
    find_margin_numbers,
    find_page_number,
    remove_page_number,
)
from pdfminer_differences.document.running_heads import RunningHeadIndex
from pdfminer_differences.document.spans import TextSpan
from pdfminer_differences.document.table import Table
from pdfminer_differences.document.table_captions import find_captions
from pdfminer_differences.geometry import BBox, round_bbox

_CONTEXT_PAGE_COUNT = 2  # on each side, since facing pages may have different running heads


@dataclass(frozen=True, slots=True)
class Region:
    """The bbox of one part of a block, and the number of its page."""

    page: int
    bbox: BBox


@dataclass(frozen=True, slots=True)
class TextBlock:
    """A classified block of text. docs/blocks.md describes the fields."""

    kind: BlockKind
    text: str
    page: int
    bbox: BBox
    font_size: float
    level: int | None = None
    rows: tuple[tuple[str, ...], ...] = ()
    is_redundant: bool = False
    marker: str = ""
    spans: tuple[TextSpan, ...] = ()
    table: Table | None = None
    section: tuple[str, ...] = ()
    regions: tuple[Region, ...] = ()
    depth: int | None = None  # of a list item or its further paragraph, from 0
    page_breaks: tuple[tuple[int, int], ...] = ()  # (offset in `text`, page that starts there)
    region_offsets: tuple[int, ...] = ()  # in `text`, of the start of each region but the first


class ClassifiedPage(NamedTuple):
    features: PageFeatures
    blocks: list[TextBlock]  # parallel to `features.blocks`
    merged_indices: set[int]  # of the blocks that have been appended to an earlier block


def build_text_blocks(
    pages: Iterable[PageFeatures], bookmarks: Iterable[tuple[str, int]]
) -> Iterator[tuple[PageFeatures, list[TextBlock]]]:
    """Yield each of `pages` with its blocks, with a look-ahead of two pages.

    `bookmarks` holds the title and depth of each outline item.
    """
    classifier = BlockClassifier(bookmarks)
    running_heads = RunningHeadIndex()
    previous_pages: deque[PageFeatures] = deque(maxlen=_CONTEXT_PAGE_COUNT)
    pending_pages: deque[PageFeatures] = deque()
    previous_numbers: deque[MarginNumbers] = deque(maxlen=_CONTEXT_PAGE_COUNT)
    pending_numbers: deque[MarginNumbers] = deque()

    def build_next_page() -> tuple[PageFeatures, list[TextBlock]]:
        page = pending_pages.popleft()
        kinds = classifier.classify_page(page)
        neighbors = [*previous_pages, *pending_pages]
        numbers = pending_numbers.popleft()
        page_number = find_page_number(numbers, [*previous_numbers, *pending_numbers])
        previous_numbers.append(numbers)
        margin_kinds = find_headers_and_footers(page, kinds, neighbors, page_number)
        previous_pages.append(page)
        blocks = []
        for index, features in enumerate(page.blocks):
            kind = margin_kinds.get(index, kinds[index])
            level = classifier.assign_heading_level(features) if kind == "heading" else None
            block = _build_text_block(features, page.number, kind, level)
            if index in margin_kinds:
                is_new = running_heads.add_head(
                    remove_page_number(features, page, page_number), page
                )
                block = replace(block, is_redundant=not is_new)
            else:
                running_heads.add_body(features, kind, page)
            blocks.append(block)
        for index, caption in find_captions(page.blocks, [block.kind for block in blocks]).items():
            if table := blocks[index].table:
                blocks[index] = replace(blocks[index], table=replace(table, caption=caption))
        return page, blocks

    for page in pages:
        classifier.add_page(page)
        pending_pages.append(page)
        pending_numbers.append(find_margin_numbers(page))
        if len(pending_pages) > _CONTEXT_PAGE_COUNT:
            yield build_next_page()
    while pending_pages:
        yield build_next_page()


def select_tables(blocks: Iterable[TextBlock]) -> Iterator[Table]:
    """Yield the tables of `blocks`, except those that only frame a page header or footer."""
    return (block.table for block in blocks if block.table and block.kind == "table")


def _build_text_block(
    features: BlockFeatures, page_number: int, kind: BlockKind, level: int | None
) -> TextBlock:
    text, font_size = features.text, features.style.size
    marker = find_list_marker(text) if kind == "list_item" else ""
    return TextBlock(
        kind,
        text,
        page_number,
        round_bbox(features.bbox),
        font_size,
        level,
        features.rows,
        marker=marker,
        spans=features.spans,
        table=features.table,
        regions=(Region(page_number, round_bbox(features.bbox)),),
    )
