"""Block classification: by structure tag, then by bookmark, then by style and position."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from pdfminer_differences.document.features import BlockFeatures, BlockStyle, PageFeatures
from pdfminer_differences.document.footnotes import find_footnotes
from pdfminer_differences.document.heading_levels import BookmarkIndex, HeadingLevelAssigner
from pdfminer_differences.document.heading_splits import is_uppercase_phrase
from pdfminer_differences.document.labels import has_caption_label
from pdfminer_differences.document.list_markers import ListMarkerDetector
from pdfminer_differences.document.title_page import find_front_matter

BlockKind = Literal[
    "heading",
    "paragraph",
    "list_item",
    "table",
    "caption",
    "footnote",
    "header",
    "footer",
    "code",
    "figure",
    "formula",
]

_SECTION_NUMBER = re.compile(
    r"(?:(\d{1,2}(?:\.\d{1,2})*)\.?|[A-Z](?:\.\d+)*\.?|[IVX]+\.)\s[\s|]*[^\W\da-z]"
    r"|\d{1,2}(?:\.\d{1,2}){2,}\.?\s+[a-z]"  # a command's name keeps its case
)
# Ratios of a block's font size to that of the body text.
_LARGE_SIZE_RATIO, _SMALL_SIZE_RATIO = 1.14, 0.93
_MIN_LEGIBLE_SIZE = 4  # points; smaller text is in a scaled-down picture
_TITLE_SIZE_RATIO, _FINE_PRINT_RATIO = 1.4, 0.85
_MIN_PROSE_SIZE = 9  # points; the dominant text of a form is fine print
_FOOT_HEIGHT_RATIO = 0.2  # of the page height
_HEADING_TAG = re.compile(r"H([1-9])|Title")
_MAX_TITLE_LENGTH = 260  # characters
_MAX_HEADING_LENGTH, _MAX_PLAIN_HEADING_LENGTH = 160, 90  # characters


class BlockContext(NamedTuple):
    """The argument of a classification rule."""

    block: BlockFeatures
    block_index: int  # in `page.blocks`
    page: PageFeatures
    body_style: BlockStyle
    markers: ListMarkerDetector
    bookmarks: BookmarkIndex
    footnote_indices: set[int]


class BlockClassifier:
    """Classifies blocks against style statistics that accumulate as pages are added."""

    def __init__(self, bookmarks: Iterable[tuple[str, int]]) -> None:
        self._bookmarks, self._levels = BookmarkIndex(bookmarks), HeadingLevelAssigner()
        self._character_counts: Counter[BlockStyle] = Counter()

    def add_page(self, page: PageFeatures) -> None:
        self._bookmarks.load_through_page(page.number)
        self._character_counts.update(count_characters_by_style(page.blocks))
        for block, kind in zip(page.blocks, self.classify_page(page), strict=True):
            if kind == "heading":
                self._levels.register_heading(block)

    def classify_page(self, page: PageFeatures) -> list[BlockKind]:
        body_style = self._get_body_style(page)
        markers = ListMarkerDetector(block.text for block in page.blocks)
        footnote_indices = find_footnotes(page, body_style.size)
        contexts = (
            BlockContext(block, index, page, body_style, markers, self._bookmarks, footnote_indices)
            for index, block in enumerate(page.blocks)
        )
        kinds: list[BlockKind] = [
            next((kind for kind, matches in _RULES if matches(context)), "paragraph")
            for context in contexts
        ]
        if page.number == 1:
            heading_indices = [index for index, kind in enumerate(kinds) if kind == "heading"]
            for index in find_front_matter(page.blocks, heading_indices):
                if not get_tag_level(page.blocks[index]):
                    kinds[index] = "paragraph"
        return kinds

    def assign_heading_level(self, heading: BlockFeatures) -> int:
        """Return the level of `heading`. Call this for each heading in reading order.

        A title that is bookmarked at several depths has no declared level.
        """
        depths = self._bookmarks.find_depths(heading)
        declared_level = get_tag_level(heading) or (min(depths) if len(depths) == 1 else None)
        return self._levels.assign_level(heading, declared_level)

    def _get_body_style(self, page: PageFeatures) -> BlockStyle:
        """Return the document's dominant style, or that of the prose on `page` if it is larger."""
        dominant_style = max(
            self._character_counts,
            key=self._character_counts.__getitem__,
            default=BlockStyle(0, "", None, False),
        )
        prose = [block for block in page.blocks if len(block.text) > _MAX_HEADING_LENGTH]
        # On a short page, the terms or the notes at its foot can be longer than the body.
        foot_top = page.bbox[1] + _FOOT_HEIGHT_RATIO * (page.bbox[3] - page.bbox[1])
        prose_counts = count_characters_by_style(
            [block for block in prose if block.bbox[3] > foot_top] or prose
        )
        return max(
            [dominant_style, *(style for style, _ in prose_counts.most_common(1))],
            key=lambda style: style.size,
        )


def count_characters_by_style(blocks: Sequence[BlockFeatures]) -> Counter[BlockStyle]:
    """Count the characters of `blocks` per style. A table's characters have a quarter weight."""
    counts: Counter[BlockStyle] = Counter()
    for block in blocks:
        counts[block.style] += len(block.text) // (4 if block.rows else 1)
    return counts


def _lacks_body_text_below(page: PageFeatures, index: int, body_style: BlockStyle) -> bool:
    next_blocks = page.blocks[index + 1 : index + 2]
    return all(
        block.style != body_style or len(block.text) < _MAX_PLAIN_HEADING_LENGTH
        for block in next_blocks
    )


def get_tag_level(block: BlockFeatures) -> int | None:
    """Return the heading level that the structure tag of `block` declares, or None."""
    match = _HEADING_TAG.fullmatch(block.tag)
    return int(match[1] or 1) if match else None


def _is_heading_candidate(block: BlockFeatures, max_length: int = _MAX_HEADING_LENGTH) -> bool:
    """Return True if `block` is short and mostly letters.

    This applies to tagged blocks too: some producers tag a whole paragraph as a heading.
    """
    text = block.text
    if block.line_count > 4 or len(text) > max_length or block.is_rotated:
        return False
    words = text[section.end() - 1 :] if (section := _SECTION_NUMBER.match(text)) else text
    return sum(map(str.isalpha, words)) > max(1, len(words) / 2)


def _has_heading_style(
    block: BlockFeatures, body_style: BlockStyle, next_blocks: Sequence[BlockFeatures]
) -> bool:
    text = block.text
    # a label with its value, or a table of contents entry
    is_label = block.has_tab and not _SECTION_NUMBER.match(text)
    is_parenthetical = bool(re.fullmatch(r"\([^()]*\)", text))  # a table's "(In millions)"
    if text[0].islower() or text[-1] in ",;" or "=" in text or is_label or is_parenthetical:
        return False
    if block.style.size >= _LARGE_SIZE_RATIO * body_style.size:
        # Three lines that are neither bold nor much larger are an address or a lead paragraph.
        title_size = _TITLE_SIZE_RATIO * max(body_style.size, _MIN_PROSE_SIZE)
        is_prominent = block.style.is_bold or block.style.size >= title_size
        if block.line_count > 2 and not is_prominent:
            return False
        return text[-1] != "." or len(text) < _MAX_PLAIN_HEADING_LENGTH
    is_phrase = text[-1] != "." and block.has_uniform_weight and block.line_count <= 2
    return is_phrase and any(
        _is_distinct_from_next_block(block, next_block, body_style) for next_block in next_blocks
    )


def _is_distinct_from_next_block(
    block: BlockFeatures, next_block: BlockFeatures, body_style: BlockStyle
) -> bool:
    """Return True if `block`, in no large font, is styled as a heading of `next_block`."""
    text, style = block.text, block.style
    is_small = style.size < _SMALL_SIZE_RATIO * body_style.size
    if style.is_bold and not body_style.is_bold:
        if is_small:
            return _is_side_note_heading(block, next_block, body_style)
        is_above_subheading = next_block.is_run_in_heading or (
            is_uppercase_phrase(text) and not next_block.text.isupper()
        )
        return next_block.style != style or is_above_subheading
    is_uppercase = text.isupper() and len(text) > 3
    has_distinct_style = not is_small and style != body_style and not re.search(r":|/|@", text)
    precedes_prose = next_block.style == body_style and len(next_block.text) > len(text)
    is_short = len(text) < _MAX_PLAIN_HEADING_LENGTH
    return (
        is_short
        and (is_uppercase or has_distinct_style)
        and (precedes_prose or bool(_SECTION_NUMBER.match(text)))
    )


def _is_side_note_heading(
    block: BlockFeatures, next_block: BlockFeatures, body_style: BlockStyle
) -> bool:
    """Return True if the small bold `block` is no field label, column header or figure text."""
    text = next_block.text
    is_prose = len(text) > len(block.text) and sum(map(str.isalpha, text)) > len(text) / 2
    is_field_label = (
        block.text[-1] == ":" and block.style.size < _FINE_PRINT_RATIO * body_style.size
    )
    return (
        is_prose
        and not is_field_label
        and block.style.size >= _MIN_LEGIBLE_SIZE
        and not (next_block.style.is_bold or next_block.rows)
    )


def _is_form_field(blocks: Sequence[BlockFeatures], index: int) -> bool:
    """Return True for a label with a colon above a larger value, or for a value of several lines.

    A heading is never smaller than its own text.
    """

    def is_label(label: BlockFeatures, value: BlockFeatures) -> bool:
        is_above = abs(label.bbox[1] - value.bbox[3]) < label.style.size
        is_field = label.text[-1] == ":" and not (label.style.is_bold or value.style.is_bold)
        return is_field and is_above and label.style.size < value.style.size

    block = blocks[index]
    is_value = index > 0 and block.line_count > 2 and is_label(blocks[index - 1], block)
    return is_value or any(is_label(block, value) for value in blocks[index + 1 : index + 2])


def _is_footnote(context: BlockContext) -> bool:
    return context.block_index in context.footnote_indices


def _is_tagged_heading(context: BlockContext) -> bool:
    return bool(get_tag_level(context.block)) and _is_heading_candidate(context.block)


def _is_untagged_heading(context: BlockContext) -> bool:
    block, index, body_style = context.block, context.block_index, context.body_style
    may_be_title = (
        context.page.number == 1 and block.style.size >= _TITLE_SIZE_RATIO * body_style.size
    )
    if not _is_heading_candidate(block, _MAX_TITLE_LENGTH if may_be_title else _MAX_HEADING_LENGTH):
        return False
    # A table of contents repeats the bookmarks, in the body style and without body text below.
    is_contents_entry = block.style == body_style and _lacks_body_text_below(
        context.page, index, body_style
    )
    if not is_contents_entry and context.bookmarks.find_depths(block):
        return True
    blocks = context.page.blocks
    has_style = _has_heading_style(block, body_style, blocks[index + 1 : index + 2])
    return has_style and not _is_form_field(blocks, index)


# The first rule that matches gives the kind of a block. Without a match, it is a paragraph.
_RULES: tuple[tuple[BlockKind, Callable[[BlockContext], bool]], ...] = (
    ("table", lambda context: bool(context.block.rows)),
    ("code", lambda context: context.block.group_kind == "code"),
    ("figure", lambda context: context.block.group_kind == "figure"),
    ("formula", lambda context: context.block.group_kind == "formula"),
    ("caption", lambda context: context.block.tag == "Caption"),
    ("footnote", lambda context: context.block.tag in ("Note", "FENote")),
    ("heading", _is_tagged_heading),
    ("caption", lambda context: has_caption_label(context.block.text)),
    (
        "list_item",
        lambda context: (
            context.markers.has_bullet(context.block.text) and not _is_footnote(context)
        ),
    ),
    ("heading", lambda context: context.block.is_run_in_heading),
    ("heading", _is_untagged_heading),
    ("footnote", _is_footnote),
    ("list_item", lambda context: context.markers.has_enumerator(context.block.text)),
    ("list_item", lambda context: context.block.tag == "LI"),
)
