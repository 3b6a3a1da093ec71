"""Heading levels, from bookmarks, structure tags and the rank of each heading's style."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from pdfminer_differences.document.features import BlockFeatures, BlockStyle
from pdfminer_differences.document.heading_splits import is_uppercase_phrase
from pdfminer_differences.document.labels import SUBSECTION_NUMBER

_MAX_HEADING_LEVEL = 6
# Bookmarks are in page order, so they are loaded incrementally: a manual may have thousands.
_BOOKMARKS_PER_PAGE = 20


class HeadingRank(NamedTuple):
    """The prominence of a heading. Tuple order puts the more prominent one last."""

    size: int
    is_bold: bool
    negated_depth: int  # of its section number
    has_own_line: bool = True
    is_uppercase: bool = False
    is_upright: bool = True
    has_leading_font: bool = True  # False if it was seen directly below an otherwise equal heading


class BookmarkIndex:
    """The outline depths of each bookmark title."""

    def __init__(self, titles: Iterable[tuple[str, int]]) -> None:
        self._titles, self._loaded_count = iter(titles), 0
        self._depths: dict[str, set[int]] = {}

    def load_through_page(self, page_number: int) -> None:
        for title, depth in islice(
            self._titles, max(_BOOKMARKS_PER_PAGE * page_number - self._loaded_count, 0)
        ):
            self._loaded_count += 1
            self._depths.setdefault(_normalize_title(title), set()).add(depth)

    def find_depths(self, block: BlockFeatures) -> set[int]:
        """Return the depths of bookmarks with the text of `block`, ignoring its section number."""
        text = block.text
        # A lowercase start continues a sentence; a tab and a final digit mark a contents entry.
        if not self._depths or text[0].islower() or (block.has_tab and text[-1].isdigit()):
            return set()
        unnumbered = re.sub(r"^[\dA-Z.]*[\d.] ", "", text)
        return self._depths.get(_normalize_title(text)) or self._depths.get(
            _normalize_title(unnumbered), set()
        )


class HeadingLevelAssigner:
    """Puts a heading one level below the last one of higher rank, so that no level is skipped."""

    def __init__(self) -> None:
        self._known_ranks: set[HeadingRank] = set()
        self._declared_levels: dict[HeadingRank, int] = {}
        self._assigned_levels: dict[HeadingRank, int] = {}
        self._open_sections: list[tuple[HeadingRank, int]] = []
        self._subordinate_styles: set[BlockStyle] = set()
        self._previous_heading: BlockFeatures | None = None

    def register_heading(self, heading: BlockFeatures) -> None:
        """Record the rank of `heading` ahead of `assign_level`.

        If the selected pages start inside a section, its subsections precede any larger heading.
        """
        self._known_ranks.add(_compute_rank(heading))

    def assign_level(self, heading: BlockFeatures, declared_level: int | None) -> int:
        """Return the level of `heading`. Call this for each heading in reading order.

        A `declared_level` from a tag or bookmark also applies to later headings of the same rank.
        """
        if self._previous_heading and _is_stacked_below(heading, self._previous_heading):
            self._subordinate_styles.add(heading.style)
        self._previous_heading = heading
        rank = _compute_rank(heading)._replace(
            has_leading_font=heading.style not in self._subordinate_styles
        )
        while self._open_sections and self._open_sections[-1][0] <= rank:
            self._open_sections.pop()
        if declared_level:
            self._declared_levels.setdefault(rank, declared_level)
        parent_level = (
            self._open_sections[-1][1]
            if self._open_sections
            else sum(other > rank for other in self._known_ranks)
        )
        level = (
            declared_level
            or self._declared_levels.get(rank)
            or max(parent_level + 1, self._assigned_levels.get(rank, 0))
        )
        self._assigned_levels.setdefault(rank, level)
        self._open_sections.append((rank, level))
        return min(level, _MAX_HEADING_LEVEL)


def _is_stacked_below(heading: BlockFeatures, previous: BlockFeatures) -> bool:
    """Return True if `heading` is on the line below `previous`, and differs only in its font."""
    gap = previous.bbox[1] - heading.bbox[3]
    return (
        0 <= gap < heading.style.size
        and heading.style.font_name != previous.style.font_name
        and _compute_rank(heading) == _compute_rank(previous)
    )


def _compute_rank(heading: BlockFeatures) -> HeadingRank:
    style = heading.style
    if match := SUBSECTION_NUMBER.match(heading.text):  # the number outweighs case and slant
        return HeadingRank(round(style.size), style.is_bold, -match[1].count("."))
    return HeadingRank(
        round(style.size),
        style.is_bold,
        0,
        has_own_line=not heading.is_run_in_heading,
        is_uppercase=is_uppercase_phrase(heading.text),
        is_upright=not style.is_italic,
    )


def _normalize_title(text: str) -> str:
    """Return the letters and digits of `text`. A bookmark spells a superscript as a digit."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
