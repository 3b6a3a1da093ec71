"""Tracks the paragraphs that may continue, and appends each further part to its first part."""

from dataclasses import dataclass, replace

from pdfminer_differences.document.blocks import ClassifiedPage, TextBlock
from pdfminer_differences.document.paragraph_continuation import (
    Evidence,
    ParagraphPart,
    find_evidence,
    has_long_last_line,
    is_directly_below,
    is_in_same_column,
    is_next_line,
    is_prose,
    may_continue,
)
from pdfminer_differences.document.spans import choose_separator, concat_spans, remove_span_suffix
from pdfminer_differences.layout.fragments import has_sentence_end
from pdfminer_differences.layout.hyphenation import HyphenationLexicon

# These bound the look-ahead and the length of a block. Past them, another paragraph starts.
MAX_PARAGRAPH_PAGE_COUNT = 20
_MAX_PART_COUNT = 100
_MAX_FLOAT_PAGE_COUNT = 3  # consecutive pages without body text
_MAX_OPEN_COUNT = 8  # font sizes
_MIN_DISPLAY_SIZE_RATIO = 0.8  # relative to the font size of the paragraph
_MARGIN_KINDS = ("header", "footer", "footnote")
_DISPLAY_KINDS = ("code", "formula")  # unlike a float, these are read where they stand


@dataclass(slots=True)
class _OpenParagraph:
    first_page: ClassifiedPage
    first_index: int
    end: ParagraphPart
    is_before_caption: bool = False  # a caption has followed `end`
    needs_sentence: bool = False  # a block that normally ends a paragraph has followed `end`


class ParagraphMerger:
    """Holds the latest paragraph of each font size, since a float's text has another size."""

    def __init__(self, lexicon: HyphenationLexicon) -> None:
        self._lexicon = lexicon
        self._open: dict[float, _OpenParagraph] = {}
        self._next_page_number = 0

    @property
    def open_pages(self) -> list[ClassifiedPage]:
        """The pages with a block that a later page may extend."""
        return [paragraph.first_page for paragraph in self._open.values()]

    def merge_page(self, page: ClassifiedPage) -> None:
        """Append each block of `page` that continues a paragraph, and mark it as merged."""
        number = page.features.number
        if number != self._next_page_number:
            self._open.clear()
        self._next_page_number = number + 1
        for index, block in enumerate(page.blocks):
            if block.kind not in _MARGIN_KINDS and not block.is_redundant:
                self._add_block(page, index)
        self._open = {
            size: paragraph
            for size, paragraph in list(self._open.items())[-_MAX_OPEN_COUNT:]
            if number - paragraph.first_page.features.number + 1 < MAX_PARAGRAPH_PAGE_COUNT
            and number - paragraph.end.page.number
            <= (0 if paragraph.needs_sentence else _MAX_FLOAT_PAGE_COUNT)
        }

    def _add_block(self, page: ClassifiedPage, index: int) -> None:
        block, part = page.blocks[index], ParagraphPart(page.features, page.features.blocks[index])
        if _starts_section(page, index):
            self._open.clear()
        is_text = block.kind in ("paragraph", "list_item") and not part.features.is_rotated
        paragraph = _OpenParagraph(page, index, part)
        previous = self._open.get(block.font_size) if is_text else None
        if previous and block.kind == "paragraph" and self._append_part(previous, part, block):
            page.merged_indices.add(index)
            paragraph = _OpenParagraph(previous.first_page, previous.first_index, part)
            del self._open[block.font_size]
        ends_text = block.kind == "heading" or (is_text and is_prose(part.features))
        for size, other in list(self._open.items()):
            other.is_before_caption |= block.kind == "caption"
            is_adjacent = is_directly_below if block.font_size == size else is_next_line
            # Far away and in small type, a display is a chart's label or a table's note.
            is_display = block.kind in _DISPLAY_KINDS and (
                block.font_size > _MIN_DISPLAY_SIZE_RATIO * size
                or is_directly_below(other.end, part)
            )
            # A float has a caption. A table without one is read where it stands.
            is_inline_table = block.table and not (block.table.caption or other.is_before_caption)
            is_next = (is_text and is_adjacent(other.end, part)) or (
                is_inline_table and is_directly_below(other.end, part)
            )
            if is_display or is_next or not has_long_last_line(other.end.features):
                del self._open[size]
            elif ends_text and block.font_size >= size:
                other.needs_sentence = True
        # Complete sentences that interrupt a sentence are the notes of a float.
        interrupted = self._open.get(block.font_size)
        is_note = (
            interrupted
            and has_sentence_end(block.text)
            and not has_sentence_end(interrupted.end.features.text)
        )
        if is_text and not is_note and may_continue(part.features):
            self._open[block.font_size] = paragraph

    def _append_part(
        self, paragraph: _OpenParagraph, part: ParagraphPart, block: TextBlock
    ) -> bool:
        """Append `block` to `paragraph` and return True if it continues it."""
        blocks, index = paragraph.first_page.blocks, paragraph.first_index
        evidence = find_evidence(paragraph.end, part)
        if not evidence or (paragraph.needs_sentence and evidence is not Evidence.SENTENCE):
            return False
        # Inside a column, a float has a caption. Anything else is a display, which stays in order.
        if is_in_same_column(paragraph.end, part) and not paragraph.is_before_caption:
            return False
        if len(blocks[index].regions) >= _MAX_PART_COUNT:
            return False
        blocks[index] = _concat_blocks(blocks[index], block, self._lexicon)
        return True


def _starts_section(page: ClassifiedPage, index: int) -> bool:
    """Return True if the block at `index` is directly below a heading in no smaller type."""
    if not index or page.blocks[index - 1].kind != "heading":
        return False
    heading, block = page.features.blocks[index - 1 : index + 1]
    return heading.style.size >= block.style.size and is_directly_below(
        ParagraphPart(page.features, heading), ParagraphPart(page.features, block)
    )


def _concat_blocks(first: TextBlock, second: TextBlock, lexicon: HyphenationLexicon) -> TextBlock:
    """Return `first` with the text of `second` appended, and a word broken between them joined."""
    text, spans = first.text, first.spans
    joiner = lexicon.choose_joiner(text, second.text, True)
    separator = choose_separator(text, second.text) if joiner is None else ""
    if joiner == "":
        text, spans = text[:-1], remove_span_suffix(spans, 1)
    page_breaks = first.page_breaks
    if second.page != first.regions[-1].page:
        page_breaks += ((len(text + separator), second.page),)
    return replace(
        first,
        text=text + separator + second.text,
        spans=concat_spans(spans, separator, second.spans),
        regions=first.regions + second.regions,
        page_breaks=page_breaks,
        region_offsets=(*first.region_offsets, len(text + separator)),
    )
