"""Detects headers and footers. Ambiguous blocks are body text."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

from pdfminer_differences.document.classifier import (
    BlockKind,
    count_characters_by_style,
    get_tag_level,
)
from pdfminer_differences.document.features import (
    MAX_RUNNING_HEAD_LINES,
    BlockFeatures,
    PageFeatures,
)
from pdfminer_differences.document.page_numbers import (
    MAX_MARGIN_RATIO,
    PAGE_NUMBER,
    PageNumber,
    remove_page_number,
)

EDGE_RATIO = 0.14  # of the page height; beyond it a running head is "deep"
# The gap between a running head and the body. A smaller font halves `_MIN_GAP_EM`.
_MIN_GAP_EM, _MIN_DEEP_GAP_EM = 0.6, 1.2
_MAX_DRIFT_EM = 1.5  # vertical movement of a running head between pages
_TITLE_SIZE_POINTS = 13
_TITLE_HEIGHT_RATIO = 0.03  # of the page height, for small pages such as beamer's
_MAX_CENTER_OFFSET_RATIO = 0.1  # of the page's width: inner and outer margins differ
_DUPLICATE_PAGE_RATIO = 0.8  # of the text of two pages that both contain
_MAX_CANDIDATES_PER_EDGE = 12  # bounds the pairwise comparison between pages
_MAX_SHORT_NOTE_WORDS = 8  # a note such as "Ibid." may recur with the number of each page
_NUMBER = re.compile(r"\d{1,6}")
_TOTAL = re.compile(
    r"(?i:^(?:sub|grand |sous-)?tota[al]|^sum(?:me|a)?\b|^balance\b|^итого"
    r"|[合小][計计]).*\d[⁰¹²³⁴-⁹]*$"
    r"|(?i:(?:carried|brought) forward)|[$€£¥]\s?\d[\d.,]*$|\d\s?[$€£%]$|\s\d[\d,]*\.\d\d$"
)
# The number in "Release 12.18" or "Section 4.10" has the form of an amount.
_DOTTED_IDENTIFIER = re.compile(
    r"(?i)\b(?:release|versi[oó]ne?|versão|версия|ver|v|r[eé]vision|rev|edition|issue|section)"
    r"[.:]?\s\d+\.\d\d$"
)
_SECTION_MARK = re.compile(r"(?<!\S)(?P<chapter>\d{1,2}|[A-Z])\.\d{1,2}\.?\s[^\W\d]")


class _MarginCandidate(NamedTuple):
    """A block, with the distances of its near and far side from one page edge."""

    block_index: int
    block: BlockFeatures
    outer_distance: float
    inner_distance: float


class _NeighborMargin(NamedTuple):
    page_offset: int
    candidates: list[_MarginCandidate]
    is_duplicate: bool


def find_headers_and_footers(
    page: PageFeatures,
    kinds: Sequence[BlockKind],
    neighbors: Sequence[PageFeatures],
    page_number: PageNumber | None,
) -> dict[int, BlockKind]:
    """Return "header" or "footer" by block index, for the blocks in the margins of `page`."""
    margin_kinds: dict[int, BlockKind] = {}
    sides: tuple[BlockKind, BlockKind] = ("header", "footer")
    duplicate_flags = [_is_duplicate_page(page, other) for other in neighbors]
    for side in sides:
        neighbor_margins = [
            _NeighborMargin(
                other.number - page.number, _collect_candidates(other, side), is_duplicate
            )
            for other, is_duplicate in zip(neighbors, duplicate_flags, strict=True)
        ]
        indices = _find_margin_blocks(
            page, kinds, _collect_candidates(page, side), neighbor_margins, page_number
        )
        margin_kinds |= dict.fromkeys(indices, side)
    return margin_kinds


def _find_margin_blocks(
    page: PageFeatures,
    kinds: Sequence[BlockKind],
    candidates: list[_MarginCandidate],
    neighbor_margins: list[_NeighborMargin],
    page_number: PageNumber | None,
) -> Iterator[int]:
    """Yield the indices of the `candidates` that are in the margin at one page edge.

    Rows are scanned from the edge inwards until the body starts. A margin must end at a vertical
    gap.
    """
    height = page.bbox[3] - page.bbox[1]
    body_size = max(
        [style.size for style, _ in count_characters_by_style(page.blocks).most_common(1)] or [0]
    )
    title_size = max(min(_TITLE_SIZE_POINTS, _TITLE_HEIGHT_RATIO * height), body_size)
    # Some producers mark a whole page as an artifact.
    artifact_flags = [
        candidate.block.is_artifact
        for candidate in candidates
        if candidate.inner_distance > MAX_MARGIN_RATIO * height
    ]
    trusts_artifacts = not (artifact_flags and all(artifact_flags))
    pending: list[int] = []
    for row, gap in _group_into_rows(candidates):
        in_margin = [
            candidate for candidate in row if candidate.inner_distance < MAX_MARGIN_RATIO * height
        ]
        eligible = [
            candidate
            for candidate in in_margin
            if candidate.block.line_count <= MAX_RUNNING_HEAD_LINES
        ]
        if not eligible:
            return
        is_deep = any(candidate.inner_distance > EDGE_RATIO * height for candidate in eligible)
        size = row[0].block.style.size
        is_separated = gap > size * (
            _MIN_DEEP_GAP_EM if is_deep else _MIN_GAP_EM / (2 if size < body_size else 1)
        )
        if is_deep and gap == inf and not PAGE_NUMBER.fullmatch(row[0].block.text):
            return  # this row is the page's only text
        numbered = [
            candidate
            for candidate in eligible
            if remove_page_number(candidate.block, page, page_number) != candidate.block.cells
        ]
        non_content = [
            candidate
            for candidate in eligible
            if not _is_content(
                candidate.block, kinds[candidate.block_index], title_size, candidate in numbered
            )
        ]
        sequential = [
            candidate
            for candidate in (numbered if page_number and page_number.is_in_sequence else [])
            if _is_bare_number(candidate.block)
            or (
                is_separated
                and candidate in non_content
                and _is_numbered_running_head(
                    candidate.block, kinds[candidate.block_index], body_size
                )
            )
        ]
        confirmed = sequential + [
            candidate
            for candidate in non_content
            if trusts_artifacts and candidate.block.is_artifact
        ]
        if is_separated and row == non_content == numbered and _is_lone_number(row, page, is_deep):
            confirmed += row
        # A block in the row of the page number is a running head, even if its text changes.
        probable = [
            candidate
            for candidate in non_content
            if (sequential and len(row) <= 3)
            or _is_repeated(
                candidate, page_number if candidate in numbered else None, neighbor_margins
            )
            or _has_repeated_chapter_mark(candidate, neighbor_margins)
        ]
        pending += [
            candidate.block_index
            for candidate in probable
            if not is_deep or candidate.block.line_count == 1
        ]
        yield from (candidate.block_index for candidate in confirmed if is_separated or not is_deep)
        if is_separated:
            yield from pending
            pending = []
        if is_deep or len({candidate.block_index for candidate in confirmed + probable}) < len(row):
            return


def _collect_candidates(page: PageFeatures, side: BlockKind) -> list[_MarginCandidate]:
    """Return the blocks of `page` nearest to the edge of `side`, sorted by distance from it."""
    _, bottom, _, top = page.bbox
    entries = [
        (top - block.bbox[3], index, top - block.bbox[1])
        if side == "header"
        else (block.bbox[1] - bottom, index, block.bbox[3] - bottom)
        for index, block in enumerate(page.blocks)
    ]
    # Skip rotated text along the side of the page, which would overlap the running head's row.
    candidates = (
        _MarginCandidate(index, page.blocks[index], outer_distance, inner_distance)
        for outer_distance, index, inner_distance in sorted(entries)
        if not page.blocks[index].is_rotated or inner_distance < EDGE_RATIO * (top - bottom)
    )
    return list(islice(candidates, _MAX_CANDIDATES_PER_EDGE))


def _group_into_rows(
    candidates: list[_MarginCandidate],
) -> Iterator[tuple[list[_MarginCandidate], float]]:
    """Yield each row of side-by-side `candidates`, with the vertical gap to the next row."""
    row: list[_MarginCandidate] = []
    for candidate in candidates:
        if row and candidate.outer_distance > row[0].inner_distance - row[0].block.style.size / 2:
            yield row, candidate.outer_distance - row[0].inner_distance
            row = []
        row.append(candidate)
    if row:
        yield row, inf


def _is_duplicate_page(first_page: PageFeatures, second_page: PageFeatures) -> bool:
    """Return True if two pages share most of their text, as copies and incremental slides do."""
    first_texts, second_texts = (
        {block.text for block in page.blocks} for page in (first_page, second_page)
    )
    return sum(map(len, first_texts & second_texts)) > _DUPLICATE_PAGE_RATIO * sum(
        map(len, first_texts | second_texts)
    )


def _is_content(
    block: BlockFeatures, kind: BlockKind, title_size: float, has_page_number: bool
) -> bool:
    """Return True for a title, caption, list item, footnote, table or total, even if it repeats."""
    text = block.text
    if block.rows:  # except a framed header with "Page 2 of 5" in a cell
        cells = (PAGE_NUMBER.fullmatch(cell) for row in block.rows for cell in row)
        return not any(cell and cell["word"] for cell in cells)
    if PAGE_NUMBER.fullmatch(text):
        return block.style.size >= max(title_size, _TITLE_SIZE_POINTS)
    if block.style.size >= title_size or get_tag_level(block):
        return not block.is_artifact
    # A running foot that starts with the page number has the form of a footnote.
    is_running_foot = text[0].isdigit() and (
        not text.endswith(".") or (has_page_number and len(text.split()) > _MAX_SHORT_NOTE_WORDS)
    )
    is_footnote = kind == "footnote" and not is_running_foot
    is_item = kind == "list_item" and not text[0].isalnum()
    is_total = bool(_TOTAL.search(text)) and not _DOTTED_IDENTIFIER.search(text)
    return kind == "caption" or is_footnote or is_item or is_total


def _find_aligned_blocks(
    candidate: _MarginCandidate, neighbor_margins: list[_NeighborMargin]
) -> Iterator[tuple[BlockFeatures, _NeighborMargin]]:
    """Yield the blocks of neighboring pages at the same distance from the edge as `candidate`."""
    for margin in neighbor_margins:
        for other in margin.candidates:
            if (
                abs(candidate.outer_distance - other.outer_distance)
                < _MAX_DRIFT_EM * candidate.block.style.size
            ):
                yield other.block, margin


def _is_bare_number(block: BlockFeatures) -> bool:
    is_display_size = block.style.size > 2 * _TITLE_SIZE_POINTS
    return not is_display_size and bool(PAGE_NUMBER.fullmatch(block.text))


def _is_numbered_running_head(block: BlockFeatures, kind: BlockKind, body_size: float) -> bool:
    """Return True if `block` has text and a page number at opposite ends of a line.

    Headings and footnotes are excluded: with one per page, their numbers increment too.
    """
    style = block.style
    is_numbered = kind == "footnote" or (
        kind == "heading" and (style.is_bold or style.size > body_size)
    )
    return not is_numbered and block.has_tab and not block.rows


def _is_lone_number(row: list[_MarginCandidate], page: PageFeatures, is_deep: bool) -> bool:
    """Return True if `row` is a page number even without a sequence to confirm it.

    A number after a colon, or off-center and as far in as the body, may be a value.
    """
    index, block = row[0].block_index, row[0].block
    if len(row) > 1 or not (match := PAGE_NUMBER.fullmatch(block.text)):
        return False
    follows_label = index > 0 and page.blocks[index - 1].text.endswith((":", "："))
    offset = (block.bbox[0] + block.bbox[2] - page.bbox[0] - page.bbox[2]) / 2
    is_centered = abs(offset) < _MAX_CENTER_OFFSET_RATIO * (page.bbox[2] - page.bbox[0])
    return bool(match["word"]) or (not follows_label and (is_centered or not is_deep))


def _is_repeated(
    candidate: _MarginCandidate,
    page_number: PageNumber | None,
    neighbor_margins: list[_NeighborMargin],
) -> bool:
    """Return True if a neighboring page has the text of `candidate` at the same position.

    Only `page_number` may differ: another changing number identifies an exercise or an invoice.
    """
    block = candidate.block
    words, numbers = _extract_words(block.text), _extract_numbers(block.text)
    page_value = page_number.value if page_number else None
    for other, margin in _find_aligned_blocks(candidate, neighbor_margins):
        if block.style.size == other.style.size and words == _extract_words(other.text):
            other_numbers = _extract_numbers(other.text)
            numbers_match = all(
                n in other_numbers or (n == page_value and n + margin.page_offset in other_numbers)
                for n in numbers
            )
            if (
                len(numbers) == len(other_numbers)
                and numbers_match
                and not (margin.is_duplicate and numbers == other_numbers)
            ):
                return True
    return False


def _has_repeated_chapter_mark(
    candidate: _MarginCandidate, neighbor_margins: list[_NeighborMargin]
) -> bool:
    """Return True if a neighboring page has the chapter mark of `candidate` at the same position.

    The section mark beside it may change on every page, so the whole text need not repeat.
    """
    mark = _extract_chapter_mark(candidate.block.text)
    return mark is not None and any(
        mark == _extract_chapter_mark(other.text)
        for other, _ in _find_aligned_blocks(candidate, neighbor_margins)
    )


def _extract_chapter_mark(text: str) -> str | None:
    """Return "Chapter 7. Trade" for "Chapter 7. Trade 7.3. Salt", with the marks in any order."""
    section = _SECTION_MARK.search(text)
    chapter = section and re.search(rf"\b[^\W\d]+\s{section['chapter']}[.:]?\s", text)
    if not (section and chapter):
        return None
    end = section.start() if chapter.start() < section.start() else len(text)
    return text[chapter.start() : end].strip()


def _extract_numbers(text: str) -> list[int]:
    return sorted(map(int, _NUMBER.findall(text)))


def _extract_words(text: str) -> list[str]:
    """Return the words of `text` sorted, since facing pages mirror their order."""
    return sorted(re.findall(r"[^\W\d]+", text))
