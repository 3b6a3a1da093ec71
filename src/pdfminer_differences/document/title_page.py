"""Finds the blocks around a document's title that look like headings and start no section."""

import re
from collections.abc import Sequence

from pdfminer_differences.document.features import BlockFeatures

_MIN_TITLE_WORDS = 4  # a shorter text in a large font is as often a logo or an article type
_NAME_SEPARATOR = re.compile(r"[,;&|·]|\band\b")
_AFFILIATION_MARKS = re.compile(r"(?<=\D)[\d⁰¹²³⁴-⁹*∗†‡§¶✉]+")
_NAME_PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "la", "van", "von"}
_INITIAL = re.compile(r"\b[A-Z]\.")
_DIVISION_LABEL = re.compile(r"\S+ (?:\d+|[IVX]+|[A-Z])\b")  # "Part II", "Chapter 3"


def find_front_matter(blocks: Sequence[BlockFeatures], heading_indices: list[int]) -> set[int]:
    """Return those of `heading_indices` that are an author line or a label above the title.

    `blocks` are those of the first page. The title is its largest heading of several words.
    """
    candidates = [
        index
        for index in heading_indices
        if len((text := blocks[index].text).split()) >= _MIN_TITLE_WORDS
        and not _is_author_line(text)
    ]
    title_index = max(
        candidates or heading_indices, key=lambda index: blocks[index].style.size, default=None
    )
    if title_index is None:
        return set()
    title = blocks[title_index]
    author_indices = {
        index
        for index, block in enumerate(blocks)
        if index != title_index and block.bbox[1] < title.bbox[3] and _is_author_line(block.text)
    }
    if not author_indices:  # without authors, a heading above a larger one is a section's
        return set()
    return {
        index
        for index in heading_indices
        if index != title_index
        and (block := blocks[index]).style.size <= title.style.size
        and (
            index in author_indices
            or (block.bbox[1] >= title.bbox[3] and not _DIVISION_LABEL.match(block.text))
        )
    }


def _is_author_line(text: str) -> bool:
    """Capitalized phrases look like names, so it takes a mark, an initial or three names."""
    unmarked, mark_count = _AFFILIATION_MARKS.subn(" ", text)
    names = [words for part in _NAME_SEPARATOR.split(unmarked) if (words := part.split())]
    name_count = sum(
        2 <= len(words) <= 4 and all(word[0].isupper() or word in _NAME_PARTICLES for word in words)
        for words in names
    )
    has_mark = bool(mark_count) and (name_count > 1 or not re.search(r"\d", text, re.ASCII))
    has_evidence = has_mark or name_count > 2 or bool(_INITIAL.search(text, 1))
    return has_evidence and name_count > 0.7 * len(names)
