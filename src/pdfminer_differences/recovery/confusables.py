"""Disambiguates confusable glyphs by their metrics and by the other glyphs of their font."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from pdfminer_differences.recovery.glyph_bitmap import Array, GlyphBitmap
from pdfminer_differences.recovery.network import MIN_CONFIDENCE, load_label_set, normalize_rows

_MIN_TEXT_FONT_LETTERS = 8  # a symbol font also has a few letter-like glyphs
_TEXT_FONT_OPERATOR_WEIGHT = 0.05  # the training set has operators nearly as often as letters
_DUPLICATE_PENALTY = 0.9  # under 1, because a font may hold two forms of one character
_DUPLICATE_ITERATIONS = 3  # resolving one glyph can resolve the next, as with l, I and 1
_MIN_DASH_PROBABILITY = 0.1  # for minus plus en dash; below this a glyph is unchanged
_MAX_ZERO_WIDTH_RATIO = 0.96  # two round glyphs with more similar widths may be the same character
# In ems.
_MIN_MINUS_BEARING_EM = 0.04  # a minus has side bearings; a dash fills its advance
# About one pixel of a low-resolution bitmap font.
_WIDTH_TOLERANCE_EM, _CENTER_TOLERANCE_EM = 0.02, 0.0125
_ADVANCE_TOLERANCE_EM = 0.005
_CASE_AMBIGUOUS_LETTERS = {"c": "ćč", "o": "óöô", "s": "śš", "z": "źżž"}
_SIMILAR_SYMBOLS = ("-–—−", "'’′", '"”', "~∼", "*∗", "•●", "■▪", "□☐")


def resolve_confusables(
    probabilities: Array,
    bitmaps: Sequence[GlyphBitmap],
    *,
    has_em_metrics: bool,
    is_single_font: bool,
) -> Array:
    """Return adjusted `probabilities`, which has a row per glyph and a column per label."""
    if is_single_font:
        probabilities = _apply_duplicate_penalty(probabilities)
    if has_em_metrics and is_single_font:
        _resolve_minus_and_dash(probabilities, bitmaps)
        _resolve_zero_and_o(probabilities, bitmaps)
        _resolve_accented_case(probabilities, bitmaps)
    _reduce_operator_probabilities(probabilities)
    _merge_similar_symbols(probabilities)
    _resolve_check_boxes(probabilities)
    return probabilities


def _apply_duplicate_penalty(probabilities: Array) -> Array:
    """Penalize a character that another glyph clearly is: given a certain l, a stem is I."""
    is_character, adjusted = load_label_set().is_character, probabilities
    for _ in range(_DUPLICATE_ITERATIONS):
        competitors = (adjusted.sum(0) - adjusted).clip(0, 1) * is_character
        # Redistribute among characters only, or a duplicate would become unknown.
        penalized = probabilities * (1 - _DUPLICATE_PENALTY * competitors) * is_character
        total = (probabilities * is_character).sum(1, keepdims=True)
        adjusted = normalize_rows(penalized) * total + probabilities * ~is_character
    return adjusted


def _resolve_minus_and_dash(probabilities: Array, bitmaps: Sequence[GlyphBitmap]) -> None:
    """Distinguish minus from dashes by their metrics.

    In a text font, a minus has the width and vertical center of the plus or equals sign. In a
    symbol font, any dash with a side bearing is a minus.
    """
    columns = load_label_set().columns
    minus, en_dash, em_dash = (columns[dash] for dash in "−–—")
    is_operator = probabilities[:, [columns["+"], columns["="]]].max(1) > MIN_CONFIDENCE
    operators = list(compress(bitmaps, is_operator))
    letter_count = (probabilities @ load_label_set().scripts.any(1) > MIN_CONFIDENCE).sum()
    for bitmap, row in zip(bitmaps, probabilities, strict=True):
        if (
            letter_count >= _MIN_TEXT_FONT_LETTERS
            and row[minus] + row[en_dash] > _MIN_DASH_PROBABILITY
        ):
            is_minus = any(_is_aligned(bitmap, symbol) for symbol in operators)
            _assign_probability(row, [minus, en_dash], minus if is_minus else en_dash)
        elif letter_count < _MIN_TEXT_FONT_LETTERS and bitmap.left > _MIN_MINUS_BEARING_EM:
            _assign_probability(row, [minus, en_dash, em_dash], minus)


def _resolve_zero_and_o(probabilities: Array, bitmaps: Sequence[GlyphBitmap]) -> None:
    """Of two glyphs that may each be 0 or O, the narrower is the zero. Cabin draws them alike."""
    zero, letter = columns = [load_label_set().columns[glyph_index] for glyph_index in "0O"]
    round_glyphs = np.flatnonzero(probabilities[:, columns].sum(1) > MIN_CONFIDENCE).tolist()
    widths = [
        bitmaps[glyph_index].right - bitmaps[glyph_index].left for glyph_index in round_glyphs
    ]
    if len(round_glyphs) == 2 and min(widths) < _MAX_ZERO_WIDTH_RATIO * max(widths):
        for glyph_index, width in zip(round_glyphs, widths, strict=True):
            _assign_probability(
                probabilities[glyph_index], columns, zero if width < max(widths) else letter
            )


def _resolve_accented_case(probabilities: Array, bitmaps: Sequence[GlyphBitmap]) -> None:
    """An accent makes a small letter as tall as a capital, but ś is still as wide as s."""
    column = load_label_set().columns
    for base_letter, accented in _CASE_AMBIGUOUS_LETTERS.items():
        bases = [probabilities[:, column[letter]] for letter in (base_letter, base_letter.upper())]
        advances = [
            bitmaps[int(base.argmax())].advance if base.max() > MIN_CONFIDENCE else 0
            for base in bases
        ]
        for letter in accented if any(advances) else ():
            pair = [column[letter], column[letter.upper()]]
            for glyph_index in map(
                int, np.flatnonzero(probabilities[:, pair].sum(1) > MIN_CONFIDENCE)
            ):
                matches = [
                    a > 0 and abs(a - bitmaps[glyph_index].advance) < _ADVANCE_TOLERANCE_EM
                    for a in advances
                ]
                if sum(matches) == 1:
                    _assign_probability(probabilities[glyph_index], pair, pair[matches.index(True)])


def _assign_probability(row: Array, competitors: list[int], target_column: int) -> None:
    total, row[competitors] = row[competitors].sum(), 0
    row[target_column] = total


def _is_aligned(dash: GlyphBitmap, symbol: GlyphBitmap) -> bool:
    same_width = abs((symbol.right - symbol.left) - (dash.right - dash.left)) < _WIDTH_TOLERANCE_EM
    return (
        same_width
        and abs(symbol.top + symbol.bottom - dash.top - dash.bottom) / 2 < _CENTER_TOLERANCE_EM
    )


def _reduce_operator_probabilities(probabilities: Array) -> None:
    """In a text font, favor a letter over a similar operator: u over ∪, x over ×."""
    label_set = load_label_set()
    is_letter = label_set.scripts[probabilities.argmax(1)].any(1)
    if is_letter.sum() >= _MIN_TEXT_FONT_LETTERS:
        weights = np.where(label_set.is_operator, _TEXT_FONT_OPERATOR_WEIGHT, 1)
        probabilities[is_letter] = normalize_rows(probabilities[is_letter] * weights)


def _merge_similar_symbols(probabilities: Array) -> None:
    """Assign a group's probability to its most probable symbol: ' for ’ is better than U+FFFD."""
    for group in _SIMILAR_SYMBOLS:
        columns = [load_label_set().columns[symbol] for symbol in group]
        part = probabilities[:, columns]
        probabilities[:, columns] = np.eye(len(group))[part.argmax(1)] * part.sum(1, keepdims=True)


def _resolve_check_boxes(probabilities: Array) -> None:
    """Treat an empty square as a check box if the font has a checked or crossed one."""
    square, empty, *marked_columns = (load_label_set().columns[character] for character in "□☐☑☒")
    if (probabilities[:, marked_columns] > MIN_CONFIDENCE).any():
        for row in probabilities:
            _assign_probability(row, [square, empty], empty)
