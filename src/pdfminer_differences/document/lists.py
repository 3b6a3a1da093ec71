"""The depth of list items and of their further paragraphs, across columns and pages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pdfminer_differences.document.blocks import TextBlock
from pdfminer_differences.document.features import PageFeatures
from pdfminer_differences.layout.enumerators import (
    Ordinals,
    find_continued_series,
    parse_enumerator,
)
from pdfminer_differences.layout.scripts import RTL_SCRIPTS

MAX_LIST_DEPTH = 8  # word processors have nine levels
# Any other block, such as a float, a footnote or a running head, does not end a list.
_FLOW_KINDS = ("list_item", "paragraph", "heading")
_MIN_INDENT_EM = 0.45  # of a nested item or a further paragraph
_MAX_PARAGRAPH_INDENT_EM = 5  # from an item's marker to its text
_MIN_COLUMN_OFFSET_EM = 8  # a larger horizontal offset is no indent


def nest_lists(
    pages: Iterable[tuple[PageFeatures, list[TextBlock]]],
) -> Iterator[tuple[PageFeatures, list[TextBlock]]]:
    """Yield `pages`, with `depth` set in each block that is part of a list.

    A block between two parts of an item is in that item, which needs a look-ahead of one page.
    """
    nester = _ListNester()
    held_pages: list[tuple[PageFeatures, list[TextBlock]]] = []
    interruptions: list[tuple[list[TextBlock], int]] = []  # each block's page and index
    for page, blocks in pages:
        for index, depth in enumerate(nester.assign_depths(blocks)):
            if depth is None:
                interruptions.clear()
            elif blocks[index].kind not in _FLOW_KINDS:
                interruptions.append((blocks, index))
            else:
                blocks[index] = replace(blocks[index], depth=depth)
                item_depth = depth - (blocks[index].kind == "list_item")
                for siblings, position in interruptions if item_depth >= 0 else ():
                    siblings[position] = replace(siblings[position], depth=item_depth)
                interruptions.clear()
        yield from held_pages
        interruptions = [entry for entry in interruptions if entry[0] is blocks]
        held_pages = [(page, blocks)] if interruptions else []
        if not interruptions:
            yield page, blocks
    yield from held_pages


@dataclass(slots=True)
class _Level:
    """The last item of an open list."""

    x: float  # of its marker; mirrored in right-to-left text
    marker: str
    ordinals: Ordinals

    def has_same_style(self, other: _Level) -> bool:
        return self.marker == other.marker or not self.ordinals.keys().isdisjoint(other.ordinals)


class _ListNester:
    """Tracks the open lists of a document. Pages must be passed in order."""

    def __init__(self) -> None:
        self._levels: list[_Level] = []
        self._previous: TextBlock | None = None  # the last item or further paragraph
        self._margins = self._previous_margins = (0.0, 0.0)  # of the text of a page

    def assign_depths(self, blocks: Sequence[TextBlock]) -> list[int | None]:
        """Return the depth of the innermost open list at each block of a page, or None."""
        if not blocks or not (self._levels or any(b.kind == "list_item" for b in blocks)):
            return [None] * len(blocks)
        is_rtl = 2 * sum(bool(RTL_SCRIPTS.search(block.text)) for block in blocks) > len(blocks)
        extents = [(-b.bbox[2], -b.bbox[0]) if is_rtl else (b.bbox[0], b.bbox[2]) for b in blocks]
        self._previous_margins = self._margins
        self._margins = min(x0 for x0, _ in extents), max(x1 for _, x1 in extents)
        depths = []
        for block, (x, _) in zip(blocks, extents, strict=True):
            if block.kind == "list_item":
                self._add_item(block, _Level(x, block.marker, parse_enumerator(block.marker)))
            elif block.kind == "heading":
                self._levels.clear()
            elif block.kind == "paragraph":
                self._add_paragraph(block, x)
            if block.kind in _FLOW_KINDS:
                self._previous = block
            depths.append(len(self._levels) - 1 if self._levels else None)
        return depths

    def _add_item(self, block: TextBlock, item: _Level) -> None:
        if self._starts_column(block):
            self._align_levels(item, block.font_size)
        depth = self._find_next_in_series(item)
        if depth is None:
            # A "(i)" that follows no "(h)" is a numeral.
            item.ordinals = {s: n for s, n in item.ordinals.items() if n == 1} or item.ordinals
            depth = self._find_depth_by_indent(item, _MIN_INDENT_EM * block.font_size)
        else:  # a "(i)" that follows "(h)" is a letter
            item.ordinals = find_continued_series(self._levels[depth].ordinals, item.ordinals)
        self._levels[min(depth, MAX_LIST_DEPTH) :] = [item]

    def _find_next_in_series(self, item: _Level) -> int | None:
        """Return the depth of the list whose numbering `item` continues, whatever its indent.

        Numbers are often right-aligned. Of several lists, the one with the nearest indent wins.
        """
        depths = [
            depth
            for depth, level in enumerate(self._levels)
            if find_continued_series(level.ordinals, item.ordinals)
        ]
        return min(reversed(depths), key=lambda d: abs(self._levels[d].x - item.x), default=None)

    def _find_depth_by_indent(self, item: _Level, tolerance: float) -> int:
        depth = sum(level.x < item.x - tolerance for level in self._levels)
        aligned = [level for level in self._levels[depth:] if level.x <= item.x + tolerance]
        for offset, level in enumerate(aligned):
            if level.has_same_style(item):
                return depth + offset
        # Legal texts nest "(a)" in "1." without an indent.
        is_nested = item.ordinals and aligned and aligned[-1].ordinals
        return depth + len(aligned) if is_nested else depth

    def _add_paragraph(self, block: TextBlock, x: float) -> None:
        """Close the lists whose items `block` is not indented under."""
        em = block.font_size
        if self._starts_column(block):
            if block.text[:1].islower():  # the rest of the last item
                return
            if block.page != (self._previous or block).page:
                self._shift_levels(self._measure_margin_shift(em))
        while self._levels and x < self._levels[-1].x + _MIN_INDENT_EM * em:
            self._levels.pop()
        if self._levels and x > self._levels[-1].x + _MAX_PARAGRAPH_INDENT_EM * em:
            self._levels.clear()

    def _starts_column(self, block: TextBlock) -> bool:
        if not (self._levels and self._previous):
            return False
        return block.page != self._previous.page or block.bbox[3] > self._previous.bbox[3]

    def _align_levels(self, item: _Level, em: float) -> None:
        """Move the open lists to the column or page that `item` starts."""
        peers = [level for level in self._levels if level.has_same_style(item)]
        if min(abs(item.x - level.x) for level in self._levels) > _MIN_COLUMN_OFFSET_EM * em:
            self._shift_levels(item.x - (peers or self._levels)[-1].x)
        elif all(abs(item.x - level.x) > _MIN_INDENT_EM * em for level in peers):
            self._shift_levels(self._measure_margin_shift(em))

    def _measure_margin_shift(self, em: float) -> float:
        """Return the offset between facing pages: the distance by which both margins have moved."""
        left, right = (a - b for a, b in zip(self._margins, self._previous_margins, strict=True))
        return left if abs(left - right) < em else 0

    def _shift_levels(self, offset: float) -> None:
        for level in self._levels:
            level.x += offset
        self._previous_margins = self._margins
