"""The streaming pass that replaces the parts of a table or a paragraph with one block."""

from collections import deque
from collections.abc import Iterable, Iterator

from pdfminer_differences.document.blocks import ClassifiedPage, TextBlock
from pdfminer_differences.document.code_stream import ListingMerger
from pdfminer_differences.document.features import PageFeatures
from pdfminer_differences.document.paragraph_stream import ParagraphMerger
from pdfminer_differences.document.table_stream import TableMerger
from pdfminer_differences.layout.hyphenation import HyphenationLexicon

NumberedBlocks = tuple[int, list[TextBlock]]  # a page's number and blocks


def merge_continued_blocks(
    pages: Iterable[tuple[PageFeatures, list[TextBlock]]], lexicon: HyphenationLexicon
) -> Iterator[NumberedBlocks]:
    """Yield the number and blocks of each of `pages`. A block is whole, on its first page.

    Pages are withheld only while a block that starts on them, or before them, may continue.
    """
    tables, paragraphs = TableMerger(), ParagraphMerger(lexicon)
    listings = ListingMerger()
    withheld: deque[ClassifiedPage] = deque()
    for features, blocks in pages:
        page = ClassifiedPage(features, blocks, set())
        withheld.append(page)
        tables.merge_page(page)
        paragraphs.merge_page(page)
        listings.merge_page(page)
        open_pages = [*tables.open_pages, *paragraphs.open_pages, *listings.open_pages]
        while withheld and not any(withheld[0] is open_page for open_page in open_pages):
            yield _remove_merged_blocks(withheld.popleft())
    tables.close_table()
    yield from map(_remove_merged_blocks, withheld)


def _remove_merged_blocks(page: ClassifiedPage) -> NumberedBlocks:
    blocks = [block for index, block in enumerate(page.blocks) if index not in page.merged_indices]
    return page.features.number, blocks
