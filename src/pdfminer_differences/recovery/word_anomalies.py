"""Finds symbols and digits inside words, where a letter may have a wrong mapping: `sta(on`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.lazy_regex import compile_lazily

# Omits the characters that join words in prose, addresses and identifiers: . , : ; - ' / _ @ & + =
# Also omits accents, which a later step composes with their letters.
_INTRUDER = r"[0-9!\"#$%()*<>?{}¡¢£¤¥¦§©ª¬°±²³¶¹¼½¾¿]"
# The character class comes first, so that the search skips ordinary text quickly.
_CANDIDATE_PATTERN = compile_lazily(rf"{_INTRUDER}(?<=[A-Za-z].)(?=[a-z]{{2}})")
# One word of prose, with the punctuation around it. A URL, a hash or a call does not match.
_WORD_PATTERN = compile_lazily(
    rf"[(“„‘]?[^\W\d_]+(?:{_INTRUDER}[^\W\d_]+){{1,2}}(?:-[^\W\d_]*)?[.,;:!?”’]*"
)
_MAX_WORD_LENGTH = 24  # glyphs on each side of a candidate
_MAX_LETTER_GAP_EM = 0.1
_MAX_BASELINE_SHIFT_EM = 0.05  # a superscript or a subscript is no part of the word
_MAX_BRACKET_DISTANCE = 60  # in characters
_CLOSING_BRACKETS = {"(": ")", "{": "}", "<": ">"}


def iter_intruding_glyphs(glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    """Yield each glyph that is mapped to a symbol or a digit, but is set as a letter of a word."""
    texts = [glyph.text for glyph in glyphs]
    page_text = "".join(texts)
    offsets = [
        match.start()
        for match in _CANDIDATE_PATTERN.finditer(page_text)
        if not _is_paired_bracket(page_text, match.start())
    ]
    end_offsets = list(accumulate(map(len, texts))) if offsets else []
    for offset in offsets:
        index = bisect_right(end_offsets, offset)
        start = _find_word_boundary(glyphs, index, -1)
        end = _find_word_boundary(glyphs, index, 1) if start < index else index
        if index < end and _WORD_PATTERN.fullmatch("".join(texts[start : end + 1])):
            yield glyphs[index]


def _is_paired_bracket(text: str, offset: int) -> bool:
    """Return True if the character at `offset` has its counterpart nearby: `Age(years)`."""
    bracket = text[offset]
    for opening, closing in _CLOSING_BRACKETS.items():
        if bracket == opening:
            return closing in text[offset : offset + _MAX_BRACKET_DISTANCE]
        if bracket == closing:
            return opening in text[max(0, offset - _MAX_BRACKET_DISTANCE) : offset]
    return False


def _find_word_boundary(glyphs: Sequence[Glyph], index: int, step: int) -> int:
    """Return the index of the first (`step` -1) or last (1) glyph of the word at `index`."""
    for _ in range(_MAX_WORD_LENGTH):
        if not 0 <= index + step < len(glyphs):
            break
        glyph, other = glyphs[index], glyphs[index + step]
        if (
            other.text.isspace()
            or other.run.font_metrics is not glyph.run.font_metrics
            or glyph.measure_gap(other) > _MAX_LETTER_GAP_EM * glyph.height
            or abs(other.y0 - glyph.y0) > _MAX_BASELINE_SHIFT_EM * glyph.height
        ):
            break
        index += step
    return index
