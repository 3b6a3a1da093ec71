"""Plain text: one line per row, a tab between cells, and a blank line after each block."""

from collections.abc import Iterable

from pdfminer_differences.layout.model import Block


def format_plain_text(blocks: Iterable[Block]) -> str:
    texts = (block.text for block in blocks)
    return "".join([f"{text}\n\n" for text in texts if text])
