"""Page number detection. Markdown drops page numbers, so an identifier or a value is never one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdfminer_differences.document.features import BlockFeatures, CellTexts, PageFeatures

MAX_MARGIN_RATIO = 0.25  # of the page height: LaTeX's margins reach it

_PAGE_WORD = (
    r"(?i:(?:page|sheet|seite|blatt|p[aá]gina|strona|strana|sida|side|sivu|sayfa|halaman|trang"
    r"|страница)\s|(?:p|p[aá]g|str|стр)\.\s?)"
)
_YEAR = r"(?:19|20)\d\d"
_PAGE_COUNT = rf"\s?(?:/|of|von|van|sur|de|di|av|af|z|из)\s?(?!{_YEAR})\d{{1,4}}"
_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
PAGE_NUMBER = re.compile(
    rf"[-–—\[(\s]*(?P<word>{_PAGE_WORD})?"
    rf"(?:(?:[A-Z]-)?(?P<arabic>\d{{1,5}})|(?P<roman>{_ROMAN}))(?:{_PAGE_COUNT})?[-–—\])\s]*"
)
# Inside longer text a page number has a page word, or a separator on its inner side.
_EMBEDDED_PAGE_NUMBER = re.compile(
    rf"\b{_PAGE_WORD}(\d{{1,5}})\b(?P<count>{_PAGE_COUNT})?|第\s?(\d{{1,5}})\s?[页頁]"
    rf"|(?<=[|•·]\s)(\d{{1,5}})(?:{_PAGE_COUNT})?$|^(\d{{1,5}})(?=\s[|•·])"
)
# A year, a serial number, a code that is too high for an appendix page, and a date.
_IDENTIFIER = re.compile(rf"{_YEAR}|0\d\d+|\d{{5}}|[A-Z]-\d{{3,}}|\d\d?/\d\d?")
_DIGIT = re.compile(r"\d")
_NEGATIVE_NUMBER = re.compile(r"[-–]\d+")
_MAX_LABELLED_DIGITS = 3  # a longer number after a short label is its value: "Order 4170"
_OUTER_NUMBER = re.compile(r"^\d{1,5}(?=\s)|(?<=\s)\d{1,5}$")
_COUNTED_NOUNS = "day|week|month|year|quarter|part|step|phase|level|room|ward|bed|unit|lot|case"
_VALUE_LABEL = re.compile(rf"(?i:[:：#№]|\b(?:n[or°º]|id|number|{_COUNTED_NOUNS})\.?)\s*$")
_MIN_TITLE_WORDS = 3  # "Invoice 2" and "Purchase order 2" are labels with a value
_MAX_FIELD_WIDTH = 0.4  # of the page width: a head spreads further than a label and its value
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10}


class _PageNumberCandidate(NamedTuple):
    """A number in a block that has the form of a page number."""

    value: int
    is_explicit: bool  # "Page 2" alone, or "page 2 of 5": it needs no other evidence
    other_cells: CellTexts  # the block's cells without the number
    needs_facing_page: bool = False  # only the page on the other side of the sheet confirms it


class PageNumber(NamedTuple):
    value: int
    is_in_sequence: bool  # the number on a neighboring page confirms it


class MarginNumbers(NamedTuple):
    """The candidates in the margins of the page at `page_position` in the file."""

    page_position: int
    candidates: list[_PageNumberCandidate]


def find_margin_numbers(page: PageFeatures) -> MarginNumbers:
    return MarginNumbers(page.number, list(_find_margin_candidates(page)))


def find_page_number(page: MarginNumbers, neighbors: Sequence[MarginNumbers]) -> PageNumber | None:
    """Return the number that is printed on `page`, or None if there is no evidence for one.

    A page has one number. Beside "Page 2", a second number that increments is an identifier.
    """
    expected_values: set[int] = set()
    facing_values: set[int] = set()
    for other in neighbors:
        offset = page.page_position - other.page_position
        for candidate in other.candidates:
            if offset % 2:
                facing_values.add(candidate.value + offset)
            if not candidate.needs_facing_page:
                expected_values.add(candidate.value + offset)
    expected_values |= facing_values
    ranked = [
        (
            candidate.is_explicit,
            candidate.value in expected_values,
            -abs(candidate.value - page.page_position),
            candidate,
        )
        for candidate in page.candidates
        if candidate.is_explicit
        or candidate.value in (facing_values if candidate.needs_facing_page else expected_values)
        or candidate.value == page.page_position
    ]
    if not ranked:
        return None
    _, is_in_sequence, _, best = max(ranked)
    return PageNumber(best.value, is_in_sequence)


def remove_page_number(
    block: BlockFeatures, page: PageFeatures, number: PageNumber | None
) -> CellTexts:
    """Return the cells of `block` without the page's `number`."""
    # In "pages 18 – 23 <tab> 23", the number that stands alone is the page's.
    for candidate in sorted(_find_candidates(block, page), key=lambda own: len(own.other_cells)):
        if number and candidate.value == number.value:
            return candidate.other_cells
    return block.cells


def _find_margin_candidates(page: PageFeatures) -> Iterator[_PageNumberCandidate]:
    _, bottom, _, top = page.bbox
    margin_height = MAX_MARGIN_RATIO * (top - bottom)
    for block in page.blocks:
        if min(top - block.bbox[1], block.bbox[3] - bottom) < margin_height:
            yield from _find_candidates(block, page)


def _find_candidates(block: BlockFeatures, page: PageFeatures) -> Iterator[_PageNumberCandidate]:
    cells = block.cells
    for index, cell in enumerate(cells):
        before, after = cells[:index], cells[index + 1 :]
        if _NEGATIVE_NUMBER.fullmatch(cell):
            continue
        if match := PAGE_NUMBER.fullmatch(cell):
            value = int(match["arabic"]) if match["arabic"] else _parse_roman(match["roman"])
            is_identifier = value != page.number and _IDENTIFIER.fullmatch(cell)
            if match["word"] or not (is_identifier or _is_value_cell(block, index, page)):
                yield _PageNumberCandidate(value, bool(match["word"]), (*before, *after))
            continue
        for candidate in _find_embedded_numbers(cell, page.number):
            yield candidate._replace(other_cells=(*before, *candidate.other_cells, *after))


def _is_value_cell(block: BlockFeatures, index: int, page: PageFeatures) -> bool:
    """Return True if the number in cell `index` belongs to a table, an equation or a label."""
    if block.rows or index == 0:
        return bool(block.rows)
    label, cell = block.cells[index - 1 : index + 1]
    is_narrow = block.bbox[2] - block.bbox[0] < _MAX_FIELD_WIDTH * (page.bbox[2] - page.bbox[0])
    is_long = cell.isdigit() and len(cell) > _MAX_LABELLED_DIGITS
    is_field = (is_narrow or is_long) and len(label.split()) < _MIN_TITLE_WORDS
    is_field = is_field and not label.startswith(("www.", "http"))  # an address labels nothing
    return is_field or cell.startswith("(") or bool(_VALUE_LABEL.search(label))


def _find_embedded_numbers(text: str, page_position: int) -> Iterator[_PageNumberCandidate]:
    if not _DIGIT.search(text):
        return
    for match in _EMBEDDED_PAGE_NUMBER.finditer(text):
        value = int(match[1] or match[3] or match[4] or match[5])
        yield _PageNumberCandidate(value, bool(match["count"]), (_remove_match(match),))
    # With only a space beside it, a number must be the page's position in the file, or on the
    # outer side as in a book: an even one on the left, and an odd one on the right.
    if len(text.split()) > _MIN_TITLE_WORDS:
        for match in _OUTER_NUMBER.finditer(text):
            value = int(match[0])
            is_position = value == page_position
            is_outer = value % 2 == (match.start() > 0) and not _IDENTIFIER.fullmatch(match[0])
            if (is_position or is_outer) and not _VALUE_LABEL.search(text, 0, match.start()):
                yield _PageNumberCandidate(value, False, (_remove_match(match),), not is_position)


def _remove_match(match: re.Match[str]) -> str:
    return match.string[: match.start()] + match.string[match.end() :]


def _parse_roman(numeral: str) -> int:
    """Return the value of a `numeral` below 40, in which only a final iv or ix subtracts."""
    return sum(_ROMAN_DIGITS[digit] for digit in numeral) - 2 * numeral.endswith(("iv", "ix"))
