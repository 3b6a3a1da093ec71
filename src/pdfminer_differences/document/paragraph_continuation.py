"""Decides whether a block continues a paragraph that a column, a page or a float interrupts."""

from enum import Enum, auto
from typing import NamedTuple

from pdfminer_differences.document.features import BlockFeatures, PageFeatures
from pdfminer_differences.layout.fragments import CONTENTS_LEADER, has_sentence_end

_MIN_INDENT_EM = 0.6
_MAX_INDENT_EM = 4  # of a first line, or of the lines under a list marker
_RAGGED_TOLERANCE_EM = 1.2  # a line can wrap although the next word would fit by this much
_MAX_WORD_WIDTH_EM = 12
_MAX_UNBREAKABLE_WIDTH_EM = 6  # after a no-break space, as in "M. caerulea"
_MIN_LINE_WIDTH_EM = 10  # a shorter line is a label, not wrapped prose
_MIN_FLOAT_HEIGHT_EM = 5  # a smaller gap is paragraph spacing
_MAX_LINE_GAP_EM = 0.5
_MIN_FILL_RATIO = 0.75  # of a line that ends in mid-sentence, relative to the column
_WIDTH_TOLERANCE_RATIO = 0.12  # between the columns of one text flow
_MAX_PEER_COUNT = 200  # blocks of a page that are searched; keeps the cost linear
_HYPHENS = ("-", "\u2010", "\xad")


class Evidence(Enum):
    """What shows that two blocks are parts of one paragraph."""

    LAYOUT = auto()  # the first ends with a full line, and the second starts like an inner line
    SENTENCE = auto()  # one sentence runs from the first into the second


class ParagraphPart(NamedTuple):
    page: PageFeatures
    features: BlockFeatures


def has_long_last_line(block: BlockFeatures) -> bool:
    """Return True if the last line of `block` is long enough to have wrapped."""
    min_width = max(_MIN_LINE_WIDTH_EM * block.style.size, _MIN_FILL_RATIO * _get_width(block))
    is_long = block.shape.last_line_right - block.shape.left >= min_width
    return (is_long or block.text.endswith(_HYPHENS)) and not CONTENTS_LEADER.search(
        block.text[-20:]
    )


def is_prose(block: BlockFeatures) -> bool:
    """Return False for what may be a term, a chart's label or an undetected running head."""
    return has_sentence_end(block.text) or (block.line_count > 1 and has_long_last_line(block))


def may_continue(block: BlockFeatures) -> bool:
    """Return True if the last line of `block` is long, or its lines stop in mid-sentence.

    A document that is paginated before it is typeset, like a filing, ends a page at any word.
    """
    return has_long_last_line(block) or (block.line_count > 1 and block.text[-1].islower())


def find_evidence(end: ParagraphPart, start: ParagraphPart) -> Evidence | None:
    """Return the evidence that `start` continues `end`, or None if it starts a paragraph."""
    a, b = end.features, start.features
    if (
        a.rotation != b.rotation
        or is_directly_below(end, start)
        or CONTENTS_LEADER.search(b.text[-20:])
    ):
        return None
    if not has_long_last_line(a) and (end.page is start.page or not is_prose(b)):
        return None
    # A single line does not show the width of its column.
    fills_column = a.line_count > 1 or _get_width(a) >= _MIN_FILL_RATIO * _get_width(b)
    if fills_column and b.text[0].islower() and not has_sentence_end(a.text):
        return Evidence.SENTENCE
    is_same_flow = _has_same_style(a, b) and _has_same_column_width(end, start)
    if is_same_flow and _ends_with_wrapped_line(end, start) and _starts_with_inner_line(start):
        return Evidence.LAYOUT
    return None


def is_directly_below(end: ParagraphPart, start: ParagraphPart) -> bool:
    """Return True if `start` is under `end` in its column, with no room for a float between."""
    return is_in_same_column(end, start) and _measure_gap(end, start) < _MIN_FLOAT_HEIGHT_EM


def is_in_same_column(end: ParagraphPart, start: ParagraphPart) -> bool:
    """Return True if `start` is anywhere under `end` in its column."""
    a, b = end.features.shape, start.features.shape
    overlaps = b.left < a.right - end.features.style.size and a.left < b.right
    return end.page is start.page and overlaps and b.top <= a.top


def is_next_line(end: ParagraphPart, start: ParagraphPart) -> bool:
    """Return True if `start` is as close under `end` as a line of the same paragraph."""
    return is_in_same_column(end, start) and _measure_gap(end, start) < _MAX_LINE_GAP_EM


def _measure_gap(end: ParagraphPart, start: ParagraphPart) -> float:
    """Return the vertical gap from `end` down to `start`, in ems."""
    return (end.features.shape.bottom - start.features.shape.top) / (end.features.style.size or 1)


def _has_same_style(a: BlockFeatures, b: BlockFeatures) -> bool:
    """Compare the font names only of long blocks: one italic phrase can dominate a short one."""
    is_long = min(a.line_count, b.line_count) > 2
    return a.style == (b.style if is_long else b.style._replace(font_name=a.style.font_name))


def _has_same_column_width(end: ParagraphPart, start: ParagraphPart) -> bool:
    (left, right), (next_left, next_right) = _find_margins(end), _find_margins(start)
    tolerance = max(
        _WIDTH_TOLERANCE_RATIO * (right - left), _MAX_INDENT_EM * end.features.style.size
    )
    return abs((right - left) - (next_right - next_left)) <= tolerance


def _ends_with_wrapped_line(end: ParagraphPart, start: ParagraphPart) -> bool:
    """Return True if the last line of `end` had no room for the first word of `start`."""
    block, size = end.features, end.features.style.size
    if not has_long_last_line(block):
        return False
    if block.line_count > 1 and block.text.endswith(_HYPHENS):
        return True
    if block.line_count == 1 and (block.has_tab or not _select_peers(end)):
        return False
    free_width = _find_margins(end)[1] - block.shape.last_line_right
    if block.shape.is_justified:
        return free_width < size / 2
    word_width = min(start.features.shape.first_word_width, _MAX_WORD_WIDTH_EM * size)
    if not has_sentence_end(block.text):
        return free_width < word_width + _MAX_UNBREAKABLE_WIDTH_EM * size
    # In ragged text, a full line may end a paragraph. Only a missing indent shows that it does not.
    has_indents = _has_indents(end) or _has_indents(start)
    return has_indents and free_width < word_width + _RAGGED_TOLERANCE_EM * size


def _starts_with_inner_line(start: ParagraphPart) -> bool:
    """Return True if `start` is prose, unlike a label or a title, and has no first-line indent."""
    block, (left, right) = start.features, _find_margins(start)
    if block.line_count > 1:
        has_prose = right - left >= _MIN_LINE_WIDTH_EM * block.style.size and not block.tabbed_rows
    else:
        has_prose = has_sentence_end(block.text) and not (block.has_tab or block.text[-1] == ":")
    return has_prose and abs(block.shape.first_line_left - left) < _MIN_INDENT_EM * block.style.size


def _find_margins(part: ParagraphPart) -> tuple[float, float]:
    """Return the left and right margins of `part`, from its column if it has a single line."""
    shape = part.features.shape
    if part.features.line_count > 1:
        return shape.left, shape.right
    max_indent = _MAX_INDENT_EM * part.features.style.size
    neighbors = [
        b.shape for b in _select_peers(part) if abs(b.shape.left - shape.left) < max_indent
    ]
    nearest = min(neighbors, key=lambda other: abs(other.top - shape.top), default=shape)
    return nearest.left, max(nearest.right, shape.right)


def _has_indents(part: ParagraphPart) -> bool:
    """Return True if most paragraphs in the style of `part` have an indent or a hanging indent."""
    peers, min_indent = _select_peers(part), _MIN_INDENT_EM * part.features.style.size
    count = sum(abs(b.shape.first_line_left - b.shape.left) > min_indent for b in peers)
    return count > 0 and 2 * count >= len(peers)


def _select_peers(part: ParagraphPart) -> list[BlockFeatures]:
    """Return the paragraphs of several lines on the page of `part` that have its style."""
    style, blocks = part.features.style, part.page.blocks[:_MAX_PEER_COUNT]
    return [b for b in blocks if b.style == style and b.line_count > 1 and not b.table]


def _get_width(block: BlockFeatures) -> float:
    return block.shape.right - block.shape.left
