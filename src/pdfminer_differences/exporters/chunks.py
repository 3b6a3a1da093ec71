"""`Chunk`, and the streaming pass that packs blocks into Markdown of a limited length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pdfminer_differences.document.block_splitting import find_last_fitting, split_block
from pdfminer_differences.document.blocks import Region, TextBlock

_SEPARATOR_LENGTH = len("\n\n")
_INDENT_LENGTH = 4  # of one list level, estimated

MarkdownFormatter = Callable[[Sequence[TextBlock]], str]


@dataclass(frozen=True, slots=True)
class Chunk:
    """Markdown from one section. docs/chunks.md describes the fields."""

    text: str
    section: tuple[str, ...]
    pages: tuple[int, ...]
    regions: tuple[Region, ...]


def build_chunks(
    blocks: Iterable[TextBlock], max_characters: int, format_markdown: MarkdownFormatter
) -> Iterator[Chunk]:
    """Yield `blocks` as chunks whose text is at most `max_characters` long."""

    def measure_length(block: TextBlock) -> int:
        return len(format_markdown([block]))

    format_chunks = partial(_format_chunks, max_characters, format_markdown)
    pending: list[TextBlock] = []
    available_length = max_characters
    for block in blocks:
        if block.level:
            block = replace(block, section=(*block.section, block.text))
            # A heading with no text of its own stays with its first subsection.
            if not _are_ancestors(pending, block):
                yield from format_chunks(pending)
                pending, available_length = [], max_characters
        length = measure_length(block)
        pieces: Iterable[tuple[TextBlock, int]] = [(block, length)] if length else []
        # A block that fits a chunk is split only to keep its start with its heading.
        is_introduced = pending and pending[-1].kind == "heading" and not block.level
        if length > (available_length if is_introduced else max_characters):
            parts = split_block(block, available_length, max_characters, measure_length)
            pieces = ((part, measure_length(part)) for part in parts)
        for piece, length in pieces:
            if length > available_length:
                yield from format_chunks(pending)
                pending, available_length = [], max_characters
            pending.append(piece)
            available_length -= length + _SEPARATOR_LENGTH + _INDENT_LENGTH * (piece.depth or 0)
    yield from format_chunks(pending)


def _are_ancestors(blocks: Sequence[TextBlock], heading: TextBlock) -> bool:
    """Return True if each of `blocks` is a heading whose section contains `heading`."""
    return all(block.level and len(block.section) < len(heading.section) for block in blocks)


def _format_chunks(
    max_characters: int, format_markdown: MarkdownFormatter, blocks: Sequence[TextBlock]
) -> Iterator[Chunk]:
    """Yield `blocks` as one chunk, or as several if the markup between them exceeds the limit."""
    while blocks:
        count, text = len(blocks), format_markdown(blocks)
        if len(text) > max_characters:
            fits = partial(_is_prefix_within_limit, max_characters, format_markdown, blocks)
            count = find_last_fitting(range(1, count), fits) or 1
            text = format_markdown(blocks[:count])
        regions = tuple(dict.fromkeys(r for block in blocks[:count] for r in block.regions))
        pages = tuple(sorted({region.page for region in regions}))
        yield Chunk(text, blocks[count - 1].section, pages, regions)
        blocks = blocks[count:]


def _is_prefix_within_limit(
    max_characters: int, format_markdown: MarkdownFormatter, blocks: Sequence[TextBlock], count: int
) -> bool:
    return len(format_markdown(blocks[:count])) <= max_characters
