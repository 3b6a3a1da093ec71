"""Finds the footnotes of a page: small type that ends a column, from a mark on."""

import re
from collections.abc import Iterator

from pdfminer_differences.document.features import BlockFeatures, PageFeatures

_SMALL_SIZE_RATIO = 0.93  # of the body's font size
_AREA_RATIO = 0.4  # of the page height, from the bottom; the last note of a column starts in it
_MAX_GAP_EM = 1  # between two parts of a note; a running foot is further away
_MIN_PROSE_LENGTH = 90  # characters; a shorter block may be a heading or a running foot
_MAX_BLOCK_COUNT = 100  # from the bottom of a page; bounds the pairwise comparison
_MARK = re.compile(r"[*∗†‡§¶¹²³⁴-⁹ᵃᵇᶜᵈᵉ].*?[^\W\d]")
# A number or "(a)" on the baseline also starts a bibliography entry, or a chart's label.
_NUMBER = re.compile(r"(?:\d{1,3}[.)]?|\([a-z]\)(?: \d{4})?)\s?[\"'“‘«„(\[]?[^\W\d]")


def find_footnotes(page: PageFeatures, body_size: float) -> set[int]:
    """Return the indices of the blocks of `page` that are footnotes, or further parts of one."""
    _, bottom, _, top = page.bbox
    area_top = bottom + _AREA_RATIO * (top - bottom)
    upright = (item for item in enumerate(page.blocks) if not item[1].is_rotated)
    blocks = dict(sorted(upright, key=lambda item: item[1].bbox[3])[:_MAX_BLOCK_COUNT])
    footnotes: set[int] = set()
    visited: set[int] = set()
    for index, block in blocks.items():
        if block.bbox[3] > area_top:
            break
        if index in visited or not (_is_small_text(block, body_size) and _has_mark(block)):
            continue
        column = [key for key, other in blocks.items() if _overlaps_horizontally(block, other)]
        start = end = column.index(index)
        while end < len(column) and _has_same_size(block, blocks[column[end]]):
            end += 1
        while start and _is_adjacent(blocks[column[start]], blocks[column[start - 1]]):
            start -= 1
        run = column[start:end][::-1]
        visited.update(run)
        if any(_is_prose(blocks[key], body_size) for key in column[:start]):
            continue
        # A bibliography in small type is under its heading, or fills its column.
        is_under_body = end < len(column) and _is_body(blocks[column[end]], body_size)
        has_heading = any(blocks[key].style.is_bold and not _has_mark(blocks[key]) for key in run)
        if (is_under_body and not has_heading) or _MARK.match(block.text):
            footnotes.update(_select_notes(run, blocks))
    return footnotes


def _select_notes(run: list[int], blocks: dict[int, BlockFeatures]) -> Iterator[int]:
    """Yield the indices in `run`, which is ordered downwards, of notes and their further parts."""
    previous = None
    for index in run:
        block = blocks[index]
        # A note that starts in lowercase continues one of the previous page.
        if (
            _has_mark(block)
            or block.text[0].islower()
            or (previous and _is_adjacent(previous, block))
        ):
            previous = block
            yield index


def _has_mark(block: BlockFeatures) -> bool:
    return bool(_MARK.match(block.text) or _NUMBER.match(block.text))


def _is_small_text(block: BlockFeatures, body_size: float) -> bool:
    return block.style.size < _SMALL_SIZE_RATIO * body_size and not block.rows


def _is_prose(block: BlockFeatures, body_size: float) -> bool:
    is_long = block.line_count > 1 and len(block.text) > _MIN_PROSE_LENGTH
    return is_long and block.style.size >= _SMALL_SIZE_RATIO * body_size


def _is_body(block: BlockFeatures, body_size: float) -> bool:
    """Return False for small type, and for a short block that is styled as a heading."""
    text, style = block.text, block.style
    is_plain = style.size == body_size and not style.is_bold and not text.isupper()
    is_heading = len(text) < _MIN_PROSE_LENGTH and not (is_plain and " " in text)
    return not is_heading and not _is_small_text(block, body_size)


def _has_same_size(block: BlockFeatures, other: BlockFeatures) -> bool:
    return not other.rows and block.style.size == other.style.size


def _is_adjacent(upper: BlockFeatures, lower: BlockFeatures) -> bool:
    gap = upper.bbox[1] - lower.bbox[3]
    return _has_same_size(upper, lower) and gap < _MAX_GAP_EM * upper.style.size


def _overlaps_horizontally(block: BlockFeatures, other: BlockFeatures) -> bool:
    return block.bbox[0] <= other.bbox[2] and other.bbox[0] <= block.bbox[2]
