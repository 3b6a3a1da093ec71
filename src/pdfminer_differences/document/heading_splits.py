"""Splits a heading from the paragraph that it starts. Layout sees no gap between the two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.document.labels import SUBSECTION_NUMBER, has_caption_label
from pdfminer_differences.document.spans import join_lines
from pdfminer_differences.layout.fragments import BULLET, ENUMERATOR
from pdfminer_differences.layout.model import (
    Block,
    Line,
    LineItem,
    Paragraph,
    find_dominant_glyph,
    is_space,
)

_MAX_HEADING_ROWS = 3
_MAX_STACKED_HEADINGS = 3  # a section, its subsection and a run-in heading
_MAX_STACKED_LENGTH = 40  # characters
_MAX_RUN_IN_LENGTH = 140  # characters
_SIZE_TOLERANCE = 0.04  # of the font size
_LONE_NUMBER = re.compile(r"(?:\d{1,2}|[IVX]+)\.")
_MIN_DISPLAY_SIZE = 14  # points; a smaller number on its own line belongs to a list or a form
_MIN_FONT_RATIO = 0.7  # of a heading's letters; a species or a symbol may have another font
_MIN_UPPERCASE_LENGTH = 6  # letters; a shorter word in capitals is usually an acronym
# "Theorem 2.", "S1 Table.", "Smith, J." and "Note." label their paragraph, and start no section.
_PARAGRAPH_LABEL = re.compile(
    r"\S+ [\dA-Z.]*\d\b.*|S\d+ .*|.*: .*|.*\b[A-Z]\.|.*\d{4}\)?\."
    r"|(?i:notes?|proof|remark|example|warning)\."
)


class BlockPart(NamedTuple):
    block: Block
    is_run_in_heading: bool = False


def split_headings(block: Block) -> Iterator[BlockPart]:
    """Yield the headings at the start of `block`, then the rest."""
    for _ in range(_MAX_STACKED_HEADINGS if isinstance(block, Paragraph) else 0):
        if not (split := _split_first_heading(block)):
            break
        heading, block = split
        yield heading
    yield BlockPart(block)


def join_section_numbers(blocks: Sequence[Block]) -> list[Block]:
    """Return `blocks` with each section number that stands above its title joined to it."""
    joined: list[Block] = []
    for block in blocks:
        if joined and _is_number_above(joined[-1], block):
            joined[-1] = Paragraph([*joined[-1].rows, *block.rows])
        else:
            joined.append(block)
    return joined


def _is_number_above(number: Block, title: Block) -> bool:
    if len(number.rows) > 1 or len(title.rows) > _MAX_HEADING_ROWS:
        return False
    if not (type(number) is type(title) is Paragraph and _LONE_NUMBER.fullmatch(number.text)):
        return False
    above, below = number.lines[0], title.lines[0]
    return (
        min(above.size, below.size) >= _MIN_DISPLAY_SIZE
        and below.text[:1].isupper()
        and 0 < above.y0 - below.y0 < 2 * max(above.size, below.size)
        and above.x0 < below.x1
        and below.x0 < above.x1
    )


def is_uppercase_phrase(text: str) -> bool:
    return text.isupper() and sum(map(str.isalpha, text)) >= _MIN_UPPERCASE_LENGTH


def _split_first_heading(block: Block) -> tuple[BlockPart, Paragraph] | None:
    rows = block.rows
    all_lines = [line for line in block.lines if line.items]  # dehyphenation can empty a line
    items = (item for line in all_lines[:2] for item in line.items)
    first = next((item for item in items if item and item.text.isalpha()), None)
    if not first or first.text.islower() or first.run.font_metrics.style.is_monospace:
        return None
    last = all_lines[-1]
    samples = [last.dominant_glyph, *filter(None, last.items[-3:])]
    has_one_font = all(_is_same_font(first, glyph) for glyph in samples)
    if has_one_font and not first.run.font_metrics.style.is_bold:
        return None  # an ordinary paragraph
    text = join_lines(all_lines[:2])
    if BULLET.match(text) or has_caption_label(text):
        return None
    has_body_font = _is_same_font(first, last.dominant_glyph) and not _is_bold(first)
    if has_body_font and not SUBSECTION_NUMBER.match(text):
        return None
    lines: list[Line] = []
    for index, row in enumerate(rows[:_MAX_HEADING_ROWS]):
        *leading_lines, line = (own for cell in row for own in cell)
        if not all(own.items for own in (*leading_lines, line)):
            break
        lines += leading_lines
        if end := _find_run_in_end(lines, line, first):
            head, tail = _slice_line(line, slice(end)), _slice_line(line, slice(end, None))
            heading = Paragraph([*rows[:index], [[*leading_lines, head]]])
            return BlockPart(heading, True), Paragraph([[[tail]], *rows[index + 1 :]])
        lines.append(line)
        below = all_lines[len(lines) :]
        if below and _is_heading_above(lines, below, first):
            is_run_in = line.text.endswith(".") and _is_run_in_heading(lines, first, below[0].items)
            return BlockPart(Paragraph(rows[: index + 1]), is_run_in), Paragraph(rows[index + 1 :])
    return None


def _find_run_in_end(previous_lines: list[Line], line: Line, first: Glyph) -> int | None:
    """Return the index in `line.items` after a heading that ends with a full stop.

    `previous_lines` hold the start of the heading, and `first` is its first letter.
    """
    items = line.items
    for end in range(1, len(items) - 1):
        if not ((stop := items[end - 1]) and stop.text == "." and is_space(items[end])):
            continue
        letters = _select_letters(items[end:])
        if not letters or letters[0].text.islower() or _is_same_font(first, letters[0]):
            continue
        if _is_run_in_heading([*previous_lines, _slice_line(line, slice(end))], first, letters):
            return end
    return None


def _is_run_in_heading(lines: list[Line], first: Glyph, following: Sequence[LineItem]) -> bool:
    """Return True if `lines` are numbered, or are in an upright font before regular text.

    Italics also mark a title or a quotation. Bold is not required, since many fonts do not state
    their weight.
    """
    text, next_letters = join_lines(lines), _select_letters(following)[:1]
    is_marked = SUBSECTION_NUMBER.match(text) or (
        not first.run.font_metrics.style.is_italic
        and any(_starts_regular_text(letter, first) for letter in next_letters)
        and not ENUMERATOR.match(text)
        and not _PARAGRAPH_LABEL.fullmatch(text)
    )
    return bool(is_marked) and len(text) <= _MAX_RUN_IN_LENGTH and _is_set_in_font(lines, first)


def _starts_regular_text(letter: Glyph, first: Glyph) -> bool:
    """A change of script changes the font too, so it is no evidence unless `first` is bold."""
    style = letter.run.font_metrics.style
    if style.is_bold or _is_bold(first):
        return not style.is_bold
    is_same_script = letter.text.isascii() == first.text.isascii()
    return is_same_script and not (style.is_italic or style.is_monospace)


def _is_heading_above(lines: list[Line], rest: list[Line], first: Glyph) -> bool:
    """Return True if `lines`, whose first letter is `first`, are a heading of the lines `rest`."""
    last, below = lines[-1], rest[0]
    text, below_text = last.text, below.text
    if not text or not below_text or text[-1] in ",;:-" or below_text[0].islower():
        return False
    # The description of a defined term is indented as a whole.
    if min(line.x0 for line in rest) > lines[0].x0 + last.size and not _is_bold(first):
        return False
    if _LONE_NUMBER.fullmatch(text) or not _is_set_in_font(lines, first):
        return False
    if SUBSECTION_NUMBER.match(lines[0].text) and SUBSECTION_NUMBER.match(below_text):
        return True
    # A long bold line wraps, whatever its next bold line looks like.
    if (
        _is_bold(below.dominant_glyph)
        and len(rest) <= _MAX_HEADING_ROWS
        and len(text) > _MAX_STACKED_LENGTH
    ):
        return False
    below_letters = _select_letters(below.items)
    if _has_font(below_letters, first, 0.5) and _has_font(below_letters[:1], first, 1):
        is_smaller = below.size < (1 - _SIZE_TOLERANCE) * last.size
        has_case_change = is_uppercase_phrase(join_lines(lines)) and not below_text.isupper()
        return (
            _is_bold(first) and len(rest) <= _MAX_HEADING_ROWS and (is_smaller or has_case_change)
        )
    if _is_bold(first):
        return not _has_font(below_letters[:1], first, 1)
    is_resized = abs(below.size - last.size) > _SIZE_TOLERANCE * last.size
    if is_resized or (rest[1:] and below.x0 > rest[1].x0 + last.size):  # a first-line indent
        return True
    word_width = (below.x1 - below.x0) * len(below_text.partition(" ")[0]) / len(below_text)
    return last.x1 + word_width + last.size < max(line.x1 for line in rest)


def _slice_line(line: Line, indices: slice) -> Line:
    items = line.items[indices]
    glyphs = [item for item in items if item and not is_space(item)]
    dominant = find_dominant_glyph(glyphs)
    x0, x1 = min(glyph.x0 for glyph in glyphs), max(glyph.x1 for glyph in glyphs)
    return replace(
        line, items=items, x0=x0, y0=dominant.y0, x1=x1, y1=dominant.y1, dominant_glyph=dominant
    )


def _select_letters(items: Sequence[LineItem]) -> list[Glyph]:
    return [item for item in items if item and item.text.isalpha()]


def _is_set_in_font(lines: list[Line], sample: Glyph) -> bool:
    letters = _select_letters([item for line in lines for item in line.items])
    return len(letters) > 2 and _has_font(letters, sample, _MIN_FONT_RATIO)


def _has_font(letters: list[Glyph], sample: Glyph, min_ratio: float) -> bool:
    """Return True if at least `min_ratio` of `letters` have the font of `sample`."""
    return sum(_is_same_font(sample, glyph) for glyph in letters) >= min_ratio * len(letters)


def _is_same_font(first: Glyph, second: Glyph) -> bool:
    return first.run.font_metrics.name == second.run.font_metrics.name


def _is_bold(glyph: Glyph) -> bool:
    return glyph.run.font_metrics.style.is_bold
