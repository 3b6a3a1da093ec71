"""Appends the part of a listing after a page or column break to its first part."""

from dataclasses import dataclass, replace
from textwrap import indent

from pdfminer_differences.document.blocks import ClassifiedPage, TextBlock
from pdfminer_differences.document.spans import TextSpan

MAX_LISTING_PAGE_COUNT = 20  # bounds the look-ahead; past it, another block starts
_MAX_INDENT_CHANGE = 40  # spaces
_MARGIN_KINDS = ("header", "footer", "footnote")


@dataclass(slots=True)
class _OpenListing:
    first_page: ClassifiedPage
    first_index: int
    last_page: ClassifiedPage
    left: float  # the x of an unindented line on `last_page`


class ListingMerger:
    """Holds the latest listing, until body text follows it."""

    def __init__(self) -> None:
        self._open: _OpenListing | None = None

    @property
    def open_pages(self) -> list[ClassifiedPage]:
        """The page with the listing that a later page may extend, if any."""
        return [self._open.first_page] if self._open else []

    def merge_page(self, page: ClassifiedPage) -> None:
        """Append each block of `page` that continues a listing, and mark it as merged."""
        number = page.features.number
        if self._open and (
            number != self._open.last_page.features.number + 1
            or number - self._open.first_page.features.number >= MAX_LISTING_PAGE_COUNT
        ):
            self._open = None
        for index, block in enumerate(page.blocks):
            if block.kind != "code":
                self._open = self._open if block.kind in _MARGIN_KINDS else None
            elif self._open and _is_continuation(self._open, block):
                _append_part(self._open, page, index)
            else:
                self._open = _OpenListing(page, index, page, block.bbox[0])
        if self._open and self._open.last_page is not page:
            self._open = None


def _is_continuation(listing: _OpenListing, block: TextBlock) -> bool:
    """Return True if `block` has the size of `listing`, and starts the next page or column."""
    first = listing.first_page.blocks[listing.first_index]
    last = first.regions[-1]
    starts_column = block.bbox[0] > last.bbox[2] and block.bbox[3] > last.bbox[3]
    return block.font_size == first.font_size and (block.page != last.page or starts_column)


def _append_part(listing: _OpenListing, page: ClassifiedPage, index: int) -> None:
    blocks, part = listing.first_page.blocks, page.blocks[index]
    first, space_width = blocks[listing.first_index], page.features.blocks[index].space_width
    offset = part.bbox[0] - listing.left
    # Facing pages can have different margins, which are no indentation.
    margin_change = _find_left_margin(page) - _find_left_margin(listing.last_page)
    shift = round(min(offset, offset - margin_change, key=abs) / space_width)
    if page is listing.last_page or abs(shift) > _MAX_INDENT_CHANGE:  # it is in another column
        shift = 0
    head = indent(first.text, " " * -shift) + "\n"
    text = head + indent(part.text, " " * shift)
    # The breaks are at the starts of lines, which indenting moves.
    page_breaks = [
        (len(indent(first.text[:start], " " * -shift)), number)
        for start, number in first.page_breaks
    ]
    offsets = [len(indent(first.text[:start], " " * -shift)) for start in first.region_offsets]
    if page is not listing.last_page:
        page_breaks.append((len(head), part.page))
    blocks[listing.first_index] = replace(
        first,
        text=text,
        spans=(TextSpan(text, is_code=True),),
        regions=first.regions + part.regions,
        page_breaks=tuple(page_breaks),
        region_offsets=(*offsets, len(head)),
    )
    page.merged_indices.add(index)
    listing.last_page, listing.left = page, part.bbox[0] - max(shift, 0) * space_width


def _find_left_margin(page: ClassifiedPage) -> float:
    """Return the left edge of the text other than code, or 0 if there is none."""
    return min((block.bbox[0] for block in page.blocks if block.kind != "code"), default=0)
