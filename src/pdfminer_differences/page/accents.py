"""Composes a letter with an accent that is drawn as a separate glyph."""

import unicodedata
from collections.abc import Mapping
from functools import partial
from math import hypot
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.page.model import Page, Step

_PDFTOTEXT_MARKS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
# pdftotext does not compose the additional ones.
_COMBINING_MARKS = _PDFTOTEXT_MARKS | {"˛": "\u0328", "ˉ": "\u0304", "^": "\u0302", "~": "\u0303"}
_COMBINING_MARKS["\u20d7"] = "\u20d7"  # TeX's vector arrow, which is drawn before its letter
_NEGATION_SLASH = "\u0338"
# TeX builds these from two glyphs.
_COMPOSITE_SYMBOLS = {"↦→": "↦", "↪→": "↪", "←↩": "↩", "/∈": "∉", "\u0337l": "ł", "\u0337L": "Ł"}
_DOTLESS_TO_DOTTED = str.maketrans("ıȷ", "ij")


class _AccentRules(NamedTuple):
    marks: Mapping[str, str]  # the combining form of each accent
    max_offset_ratio: (
        float  # between the centers of accent and letter, relative to the letter's width
    )
    # True enables stacked accents, composite symbols and NFC normalization.
    composes: bool


def _has_accents(rules: _AccentRules, page: Page) -> bool:
    texts = page.glyph_texts
    if not texts.isdisjoint(rules.marks):
        return True
    return rules.composes and (
        _NEGATION_SLASH in texts or any(map(texts.issuperset, _COMPOSITE_SYMBOLS))
    )


def _compose_accents(rules: _AccentRules, page: Page) -> None:
    glyphs = page.glyphs
    first_parts = (
        {_NEGATION_SLASH, *(pair[0] for pair in _COMPOSITE_SYMBOLS)} if rules.composes else set()
    )
    merged_glyphs = []
    for index, glyph in enumerate(glyphs):
        if glyph.text in rules.marks:
            if letter := _find_base_letter(glyphs, index, rules):
                letter.text = _add_accent(letter.text, rules.marks[glyph.text], rules)
                merged_glyphs.append(glyph)
        elif (
            glyph.text in first_parts
            and index + 1 < len(glyphs)
            and _join_symbol_parts(glyph, glyphs[index + 1])
        ):
            merged_glyphs.append(glyph)
    page.mark_merged(merged_glyphs)


def _add_accent(letter: str, mark: str, rules: _AccentRules) -> str:
    if not rules.composes:
        return letter + mark
    is_above = unicodedata.combining(mark) == 230
    return unicodedata.normalize(
        "NFC", (letter.translate(_DOTLESS_TO_DOTTED) if is_above else letter) + mark
    )


def _find_base_letter(glyphs: list[Glyph], index: int, rules: _AccentRules) -> Glyph | None:
    """Return the nearby letter that is best centered on the accent at `index`, or None."""
    accent, max_offset, best = glyphs[index], rules.max_offset_ratio, None
    index_offsets = (-1, 1, -2, 2) if rules.composes else (-1, 1)  # two accents may share a letter
    for glyph in (
        glyphs[index + delta] for delta in index_offsets if 0 <= index + delta < len(glyphs)
    ):
        if _accepts_accents(glyph.text, rules):
            offset = _measure_relative_offset(glyph, accent, accent.advance / 2)
            if offset is not None and abs(offset - 0.5) < max_offset:
                best, max_offset = glyph, abs(offset - 0.5)
    return best


def _accepts_accents(text: str, rules: _AccentRules) -> bool:
    if not text[:1].isalnum() or text in _COMBINING_MARKS:
        return False
    return len(text) == 1 or (rules.composes and all(map(unicodedata.combining, text[1:])))


def _measure_relative_offset(base: Glyph, other: Glyph, advance: float) -> float | None:
    """Return the position of the point at `advance` in `other`: 0 to 1 is within `base`.

    Return None if `other` is on another line. Measuring along the baseline supports rotated text.
    """
    a, b, _, _, e, f = base.matrix
    x, y = a * base.advance, b * base.advance
    width = hypot(x, y)
    dx = other.matrix[4] + other.matrix[0] * advance - e
    dy = other.matrix[5] + other.matrix[1] * advance - f
    # A bitmap font's size is unreliable, but its advance widths are valid.
    max_distance = max(0.6 * base.height, 0.8 * width)
    if other.text in ("^", "~"):  # these also occur alone, as in a compiler's error marker line
        max_distance /= 2
    if not width or abs(dy * x - dx * y) / width > max_distance:
        return None
    return (dx * x + dy * y) / width / width


def _join_symbol_parts(first: Glyph, second: Glyph) -> bool:
    """If the glyphs form one symbol, store it in `second` and return True."""
    if len(second.text) != 1:
        return False
    text = _COMPOSITE_SYMBOLS.get(first.text + second.text)
    if first.text == _NEGATION_SLASH and unicodedata.category(second.text) == "Sm":
        text = unicodedata.normalize("NFC", second.text + _NEGATION_SLASH)
    end = _measure_relative_offset(second, first, first.advance)
    # A complete arrow only abuts the next one; a part overlaps it, or has zero width.
    if text is None or end is None or not (0.1 if first.advance else -0.1) < end < 1.5:
        return False
    second.text, second.x0, second.has_modified_bbox = text, min(first.x0, second.x0), True
    return True


def _create_step(rules: _AccentRules) -> Step:
    return Step(
        "compose_accents",
        "compose_accents",
        partial(_has_accents, rules),
        partial(_compose_accents, rules),
    )


COMPOSE_ACCENTS = _create_step(_AccentRules(_COMBINING_MARKS, max_offset_ratio=0.5, composes=True))
COMPOSE_ACCENTS_LIKE_PDFTOTEXT = _create_step(
    _AccentRules(_PDFTOTEXT_MARKS, max_offset_ratio=0.3, composes=False)
)
