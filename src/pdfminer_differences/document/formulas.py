"""Builds `formula` blocks: a displayed equation with its fractions, limits and number."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pdfminer_differences.document.grouped_block import GroupedBlock
from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.model import Block, Paragraph, TableBlock

_RELATION = re.compile("[=≈≡≤≥≠∝∼≃≅∈⊂⊆⇒⇔⇌⟶∑∏∫]")
_EQUATION_NUMBER = re.compile(r"(?:^|\s)\((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3})*[a-z]?\)$", re.M)
_WORD = re.compile(r"[^\W\d_α-ωΑ-Ω\U0001d400-\U0001d7ff]{3,}")
_FUNCTION_NAME = re.compile(r"(?:arc)?(?:sin|cos|tan|cot)h?|log|exp|lim|max|min|arg|det|sup|inf")
# A list item, or a sentence that explains the symbols of the formula above it.
_PROSE_START = re.compile(r"(?:\d{1,2}\.|[•▪]|(?i:where|with|then|thus|let|and|for|if)) ")
_MATH_FONT = re.compile(r"math|cmmi|cmsy|cmex|mtmi|mtsy|mtex|symbol|(?:tx|px)(?:mi|sy|ex)", re.I)
_MAX_WORD_RATIO = 0.35  # of the characters; prose has over 0.6
_MAX_NUMBERED_WORD_RATIO = 0.85  # a numbered equation may name its terms in words
_MAX_NUMBERED_PART_COUNT = 4
_MAX_PART_GAP_EM = 0.8  # between the rows of one formula


def group_formulas(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield `blocks`, with the consecutive blocks of each displayed formula as one."""
    texts = {block: block.text for block in blocks}
    if not any(map(_RELATION.search, texts.values())):
        yield from blocks
        return
    numbered = set(_iter_numbered_blocks(blocks, texts))
    for is_candidate, run in groupby(
        blocks, lambda block: block in numbered or _is_formula_part(block, texts[block])
    ):
        for parts in _group_adjacent(list(run)) if is_candidate else [list(run)]:
            text = "\n".join(texts[block] for block in parts)
            if is_candidate and _is_formula(parts, text):
                yield GroupedBlock("formula", parts, " ".join(text.split()))
            else:
                yield from parts


def _iter_numbered_blocks(blocks: Sequence[Block], texts: dict[Block, str]) -> Iterator[Block]:
    """Yield the relations to the left of an equation number that is centred between their rows."""
    for index, last in enumerate(blocks):
        number = last.lines[0]
        if not (_EQUATION_NUMBER.match(texts[last]) and _EQUATION_NUMBER.fullmatch(number.text)):
            continue
        for block in reversed(blocks[max(index - _MAX_NUMBERED_PART_COUNT, 0) : index + 1]):
            if not (lines := [line for line in block.lines if line is not number]):
                continue
            _, y0, x1, y1 = compute_bbox(lines)
            is_beside = x1 < number.x0 and max(y0 - number.y1, number.y0 - y1) < number.size
            if not (is_beside and type(block) is Paragraph and _RELATION.search(texts[block])):
                break
            yield block


def _is_formula_part(block: Block, text: str) -> bool:
    """Return True if `block` has too few words for prose. A table needs an equation number."""
    if isinstance(block, GroupedBlock) or _PROSE_START.match(text):
        return False
    is_numbered = bool(_EQUATION_NUMBER.search(text) and _RELATION.search(text))
    if isinstance(block, TableBlock):
        has_equations = 2 * len(_RELATION.findall(text)) >= len(block.rows)
        return is_numbered and has_equations and _measure_word_ratio(text) <= _MAX_WORD_RATIO
    is_displayed = is_numbered and block.rows[-1][1:]  # a tab precedes the number
    max_ratio = _MAX_NUMBERED_WORD_RATIO if is_displayed else _MAX_WORD_RATIO
    return _measure_word_ratio(text) <= max_ratio


def _measure_word_ratio(text: str) -> float:
    words = [word for word in _WORD.findall(text) if not _FUNCTION_NAME.fullmatch(word)]
    return sum(map(len, words)) / (len("".join(text.split())) or 1)


def _group_adjacent(blocks: list[Block]) -> list[list[Block]]:
    """Return the runs of `blocks` whose y ranges overlap or almost touch."""
    groups: list[list[Block]] = []
    bottom = top = 0.0
    for block in blocks:
        _, y0, _, y1 = compute_bbox(block.lines)
        max_gap = _MAX_PART_GAP_EM * max(line.size for line in block.lines)
        if not groups or max(bottom - y1, y0 - top) > max_gap:
            groups.append([])
            bottom, top = y0, y1
        groups[-1].append(block)
        bottom, top = min(bottom, y0), max(top, y1)
    return groups


def _is_formula(parts: list[Block], text: str) -> bool:
    """Return True for a relation with an equation number or a mathematical font."""
    if not _RELATION.search(text):
        return False
    glyphs = (glyph for block in parts for line in block.lines for glyph in line.glyphs)
    fonts = {glyph.run.font_metrics for glyph in glyphs if glyph.text not in "•·"}
    return bool(_EQUATION_NUMBER.search(text)) or any(
        _MATH_FONT.search(str(font.name)) for font in fonts
    )
