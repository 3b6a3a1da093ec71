"""The streaming pass that sets `TextBlock.section`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pdfminer_differences.document.blocks import TextBlock


def assign_sections(
    pages: Iterable[tuple[int, list[TextBlock]]],
) -> Iterator[tuple[int, list[TextBlock]]]:
    """Yield `pages` with the headings above each block, outermost first, as its `section`.

    The `section` of a heading holds its ancestors only.
    """
    levels: list[int] = []
    section: tuple[str, ...] = ()
    for page_number, blocks in pages:
        assigned_blocks = []
        for block in blocks:
            if block.level:
                levels = [level for level in levels if level < block.level]
                section = section[: len(levels)]
            assigned_blocks.append(replace(block, section=section))
            if block.level:
                levels.append(block.level)
                section += (block.text,)
        yield page_number, assigned_blocks
