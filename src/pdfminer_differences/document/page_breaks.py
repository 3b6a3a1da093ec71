"""Converts the offsets of a continued block's parts from its text to its spans."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pdfminer_differences.document.blocks import TextBlock

# Chinese and Japanese can break anywhere but before closing punctuation.
_REST_OF_WORD = re.compile(r"[^\s\u2e80-\u9fff]*[、。」』]*")


def iter_span_page_breaks(block: TextBlock) -> Iterator[tuple[int, int]]:
    """Yield `block.page_breaks` with offsets in the text of its spans."""
    offsets = iter_span_offsets(block, [offset for offset, _ in block.page_breaks])
    return zip(offsets, (page_number for _, page_number in block.page_breaks), strict=True)


def iter_span_offsets(block: TextBlock, offsets: Sequence[int]) -> Iterator[int]:
    """Yield the ascending `offsets` in `block.text` as word ends in the text of its spans.

    That text spells scripts differently from `block.text`, but has the same letters and digits.
    """
    if not offsets:
        return
    text = "".join([span.text for span in block.spans])
    ends = [0, *(index for index, own in enumerate(text, 1) for _ in range(_count_letters(own)))]
    letter_count = start = 0
    for offset in offsets:
        letter_count += sum(map(_count_letters, block.text[start:offset]))
        start = offset
        if word := _REST_OF_WORD.match(text, ends[min(letter_count, len(ends) - 1)]):
            yield word.end()


@lru_cache(1024)
def _count_letters(character: str) -> int:
    return sum(map(str.isalnum, unicodedata.normalize("NFKC", character)))
