"""Tests an inferred encoding by correlating glyph widths with those of the inferred letters."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum

from pdfminer_differences.data.base_encodings import BaseEncoding, get_base_glyph_names
from pdfminer_differences.data.glyph_names import glyph_name_to_unicode
from pdfminer_differences.data.standard_fonts import get_character_width
from pdfminer_differences.fonts.font import Font

_MIN_LETTER_COUNT = 6  # fewer correlate with almost anything
_MIN_WIDTH_SPREAD_RATIO = 0.05  # a smaller spread is rounding in a monospaced font
# Correctly encoded fonts correlate at about 0.9, and renumbered ones below 0.4.
_AGREE_CORRELATION, _DISAGREE_CORRELATION = 0.75, 0.5
# Both thresholds are stricter for a few letters, which can correlate by chance. Each pair is the
# threshold at _MIN_LETTER_COUNT, and its relaxation per extra letter.
_INITIAL_AGREE_CORRELATION, _AGREE_STEP = 0.92, 0.03
_INITIAL_DISAGREE_CORRELATION, _DISAGREE_STEP = -0.1, 0.06
_SMALL_CAPS_WIDTH_RATIO = 0.78  # approximate, relative to the capital

FULL_FONT_CODE_COUNT = 90  # more consecutive codes than this are not a renumbered subset
_SPACE_CODE = 32
_PRINTABLE_CODES = range(_SPACE_CODE, 127)
_MAX_FIRST_SUBSET_CODE = 33  # subsetters number from 0, 1 or 33
_NUMBERS_PER_GAP = 10  # subsetters skip a few: the codes of white space, or glyphs dropped later
_FULL_EM_WIDTHS = range(980, 1021)  # thousandths of an em; producers round or trim
_MAX_NARROW_WIDTH = 800  # Latin glyphs that are wider, such as W, % and the em dash, may fill an em

_BULLET_CODE = 149


class WidthAgreement(IntEnum):
    DISAGREE = 0
    UNDECIDED = 1  # too few letters, or all of one width
    AGREE = 2


def compare_widths(text_widths: Iterable[tuple[str | None, float]]) -> WidthAgreement:
    """Return how well the widths in `text_widths`, in any unit, agree with their texts."""
    letters = [
        (letter, width)
        for text, width in text_widths
        if width and (letter := _get_base_letter(text))
    ]
    widths = [width for _, width in letters]
    extra_letter_count = len(letters) - _MIN_LETTER_COUNT
    if extra_letter_count < 0 or max(widths) - min(widths) < _MIN_WIDTH_SPREAD_RATIO * abs(
        max(widths)
    ):
        return WidthAgreement.UNDECIDED
    correlation = max(
        _compute_correlation(widths, [get_width(letter) for letter, _ in letters])
        for get_width in (_get_serif_width, _get_sans_width, _get_small_caps_width)
    )
    if correlation >= max(
        _AGREE_CORRELATION, _INITIAL_AGREE_CORRELATION - _AGREE_STEP * extra_letter_count
    ):
        return WidthAgreement.AGREE
    if correlation < min(
        _DISAGREE_CORRELATION, _INITIAL_DISAGREE_CORRELATION + _DISAGREE_STEP * extra_letter_count
    ):
        return WidthAgreement.DISAGREE
    return WidthAgreement.UNDECIDED


def are_full_width(text_widths: Iterable[tuple[str | None, float]]) -> bool:
    """Return True if most glyphs are one em wide, as ideographs are, but their texts are narrow.

    The widths in `text_widths` are in thousandths of an em.
    """
    measured = [(text, width) for text, width in text_widths if text and width]
    full_width_texts = [text for text, width in measured if round(width) in _FULL_EM_WIDTHS]
    return 2 * sum(_get_serif_width(text) <= _MAX_NARROW_WIDTH for text in full_width_texts) > len(
        measured
    )


def is_sequential(numbers: Collection[int]) -> bool:
    """Return True if `numbers` start low and have few gaps, as in a renumbered subset."""
    distinct = set(numbers)
    if min(distinct, default=0) == _SPACE_CODE:
        distinct.remove(_SPACE_CODE)  # some subsetters keep the space at code 32
    if not distinct:
        return False
    gap_count = max(distinct) - min(distinct) + 1 - len(distinct)
    return (
        min(distinct) <= _MAX_FIRST_SUBSET_CODE and gap_count <= len(distinct) // _NUMBERS_PER_GAP
    )


def are_character_codes(agreement: WidthAgreement, numbers: Collection[int]) -> bool:
    """Return True if `numbers` are plausible character codes, given their width `agreement`."""
    if agreement is not WidthAgreement.UNDECIDED:
        return agreement is WidthAgreement.AGREE
    printable_count = sum(number in _PRINTABLE_CODES for number in numbers)
    return 2 * printable_count >= len(numbers) and not is_sequential(numbers)


def _get_base_letter(text: str | None) -> str | None:
    """Return `text` without its accents if it is one Latin letter, else None."""
    if not text or len(text) > 1:
        return None
    base = unicodedata.normalize("NFD", text)[0]
    return base if base.isascii() and base.isalpha() else None


def _get_serif_width(letter: str) -> float:
    return get_character_width("Times-Roman", letter) or 0


def _get_sans_width(letter: str) -> float:
    return get_character_width("Helvetica", letter) or 0


def _get_small_caps_width(letter: str) -> float:
    return _get_serif_width(letter.upper()) * (_SMALL_CAPS_WIDTH_RATIO if letter.islower() else 1)


def _compute_correlation(xs: list[float], ys: list[float]) -> float:
    """Return Pearson's r, or 0 if it is undefined."""
    import statistics  # slow to import, and most documents need no heuristic

    try:
        return statistics.correlation(xs, ys)
    except statistics.StatisticsError:  # the letters are all equally wide in the reference
        return 0


def decode_win_ansi(numbers: Mapping[int, int]) -> dict[int, str | None]:
    """Return the text of each code, reading its value in `numbers` as WinAnsiEncoding."""
    names = get_base_glyph_names(BaseEncoding.WIN_ANSI)
    # WinAnsi maps its unused codes to the bullet (ISO 32000-1, D.2); only code 149 is one.
    return {
        code: glyph_name_to_unicode(names[number])
        for code, number in numbers.items()
        if number in names and (names[number] != "bullet" or number == _BULLET_CODE)
    }


def compare_font_widths(font: Font, texts: Mapping[int, str | None]) -> WidthAgreement:
    """Return how well the widths of `font` agree with `texts`, which is keyed by code."""
    scale = abs(font.dictionary.matrix[0]) * 1000
    pairs = [(text, font.dictionary.widths.get(code, 0) * scale) for code, text in texts.items()]
    agreement = compare_widths(pairs)
    # Chinese subsets number their glyphs G21, G22 and so on, and all are equally wide.
    return (
        WidthAgreement.DISAGREE
        if agreement is WidthAgreement.UNDECIDED and are_full_width(pairs)
        else agreement
    )
