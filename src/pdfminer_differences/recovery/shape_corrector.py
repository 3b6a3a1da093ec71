"""Selects the glyphs whose shapes are verified, by cheap heuristics on the font dictionary.

The heuristics change no text. They let a correctly mapped file avoid recognition, and numpy.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from itertools import islice
from string import ascii_letters
from typing import TYPE_CHECKING, NamedTuple

from pdfminer_differences.data.glyph_names import ADOBE_GLYPH_LIST
from pdfminer_differences.data.standard_fonts import get_character_width
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.heuristics.width_agreement import WidthAgreement, compare_widths
from pdfminer_differences.fonts.mapping import Source, UnicodeMapping
from pdfminer_differences.lazy_regex import compile_lazily

_REFERENCE_FONTS = ("Times-Roman", "Times-Bold", "Times-Italic", "Helvetica", "Helvetica-Bold")
_LETTERS = frozenset(ascii_letters)
_MAX_MAPPING_COUNT = 256
_MIN_LETTER_COUNT = 6  # fewer do not determine the font's width scale
_WIDTH_TOLERANCE_RATIO = 0.04  # smaller differences are rounding errors
# The factor by which a valid width may exceed the range of `_REFERENCE_FONTS`. Symbols vary more
# than letters.
_LETTER_WIDTH_FACTOR, _SYMBOL_WIDTH_FACTOR, _STRICT_WIDTH_FACTOR = 1.35, 1.6, 1.12
_MIN_FILLER_COUNT = 20  # a font that lists a whole encoding gives one width to all that it lacks
_MAX_OUTLIER_RATIO = 0.1  # of the letters
# In thousandths of an em; operators are wider than digits.
_MAX_DIGIT_WIDTH, _MIN_FULL_WIDTH = 660, 980
_CJK_WIDTH_RANGE = 900, 1050  # the widths of ideographs and Hangul
# The Latin-1 characters that a wrong code page or a math font produces most often.
_UPPER_HALF_INDICATOR = compile_lazily("[ŒœŸ£¥¯²³¹¼-ÖØ-öø-ÿ]")
# Once those show a wrong code page, any character of its upper half may be a letter: ÷ for ч.
_UPPER_HALF = frozenset(
    "".join(bytes(range(128, 256)).decode(codec, "ignore") for codec in ("cp1252", "mac_roman"))
)
# TeX's math italic encoding (OML) has . , < / > ∂ ℓ at the codes of these. Publishers' copies of it
# often take their glyph names from a text encoding, so that 0.5 is 0:5 and n/4 is n=4.
_MATH_ITALIC_ALIASES = frozenset(":;¡=¿@‘`")
# A producer may map a ligature to one of its letters: fi to i, fl to l, ff to f, ti to t.
_LIGATURE_LETTERS = frozenset("filt")
_UNSUPPORTED_SCRIPTS = compile_lazily(
    "[\u0600-\u0dff\u0e80-\u109f\u1780-\u17ff\ufb50-\ufdff\ufe70-\ufefc]"
)
# TeX's fonts have unusual widths, and correct glyph names.
_TEX_FONT_NAME = compile_lazily(
    r"(?i)(?:^|\+)(?:cm|lm|ms[ab]m|eu[a-z]{2}|sf[a-z]{2}\d|r?[tp]x|ntx)"
)
_MAX_SYMBOL_FONT_SIZE = 32  # glyphs; the widths of a larger font reveal wrong mappings
# The most common text families, whose small subsets need no verification.
_TEXT_FONT_NAME = compile_lazily(
    r"(?i)(?:^|\+)(?:arial|helvetica|times|courier|calibri|cambria|verdana|tahoma|georgia|segoe"
    r"|aptos|liberation|dejavu|nimbus|noto|roboto|myriad|minionpro)(?!.*(?:greek|gr$|pi\b|phon))"
)
# The Greek letters at these codes (φ, ϕ, λ, ρ, τ) are wider than the Latin ones.
_NARROW_LETTERS = "fjlrt"
_MIN_NARROW_LETTER_COUNT = 2
_MIN_TABULAR_DIGIT_COUNT = 4


class WidthStatistics(NamedTuple):
    """The agreement between a font's widths and its mappings."""

    # Relative to the reference fonts; None unless the letter widths agree.
    scale: float | None = None
    contradicts_mapping: bool = False
    is_monospaced: bool = False  # the widths are then no evidence


def is_suspect(font: Font, code: int, mapping: UnicodeMapping) -> bool:
    """Return True if the width or glyph name of `code` is inconsistent with `mapping`."""
    mapped_text = mapping.text
    if not mapped_text or mapped_text.isspace():
        return False
    widths = get_width_statistics(font)
    if widths.contradicts_mapping or (
        mapping.source is Source.TO_UNICODE and _is_misnamed(font, code, mapped_text)
    ):
        return True
    if mapped_text in _LIGATURE_LETTERS and _has_ligature_width(font, code, mapped_text):
        return True
    if mapped_text in _MATH_ITALIC_ALIASES and _may_use_math_italic_codes(font):
        return True
    width = _get_width(font, code)
    if (
        mapping.source is Source.CODE
        and not font.dictionary.composite
        and (mapped_text > "~" or width >= _MIN_FULL_WIDTH)
        and not (widths.scale and mapped_text <= "~")
    ):
        return True  # WinAnsi was a fallback, and code pages differ above ASCII
    if len(mapped_text) > 1 or not width:
        return False
    if not widths.scale:
        # Ghostscript splits a CJK font into simple fonts, and may map a glyph to one of its bytes.
        return _is_cjk_width(width) and (
            (mapped_text <= "\xff" and _has_mostly_cjk_widths(font))
            or _has_only_full_width_bytes(font)
        )
    if mapped_text > "~":
        return mapped_text in _UPPER_HALF and _has_another_code_page(font)
    width /= widths.scale
    if code == ord(mapped_text) and mapping.source is Source.TO_UNICODE and _is_renumbered(font):
        # macOS maps a glyph that has no character, such as a ligature, to its own code.
        return width > _STRICT_WIDTH_FACTOR * _get_width_range(mapped_text)[
            1
        ] or _has_multiple_codes(font, mapped_text)
    if not _is_width_outlier(mapped_text, width) or _TEX_FONT_NAME.search(font.dictionary.name):
        return False
    # A ligature may be mapped to one of its letters, which then has two glyphs.
    return (
        _has_multiple_codes(font, mapped_text)
        if mapped_text.isalpha()
        else _has_predictable_width(mapped_text)
    )


@cache_per_font
def _may_be_symbol_font(font: Font) -> bool:
    """Return True if `font` has Latin mappings, but no evidence of being Latin text."""
    dictionary = font.dictionary
    if (
        dictionary.composite
        or dictionary.char_procs
        or _TEX_FONT_NAME.search(dictionary.name)
        or _TEXT_FONT_NAME.search(dictionary.name)
    ):
        return False
    widths = _get_widths_by_text(font)
    if len(widths) > _MAX_SYMBOL_FONT_SIZE:
        # A subset may keep the widths of the whole font.
        statistics = get_width_statistics(font)
        return statistics.contradicts_mapping or (
            not statistics.is_monospaced
            and widths.keys() >= set(_NARROW_LETTERS)
            and not _has_narrow_letters(widths)
        )
    texts = [text for text in widths if not text.isspace()]
    if not texts or 2 * sum(text <= "\xff" for text in texts) < len(texts):
        return False
    digit_widths = [widths[text] for text in texts if text.isdecimal()]
    has_tabular_digits = (
        len(digit_widths) >= _MIN_TABULAR_DIGIT_COUNT
        and min(digit_widths) == max(digit_widths) <= _MAX_DIGIT_WIDTH
    )
    return not _has_narrow_letters(widths) and not has_tabular_digits


def _has_narrow_letters(widths: dict[str, float]) -> bool:
    narrow_count = sum(
        widths[letter] <= _STRICT_WIDTH_FACTOR * _get_width_range(letter)[1]
        for letter in _NARROW_LETTERS
        if letter in widths
    )
    return narrow_count >= _MIN_NARROW_LETTER_COUNT


def _has_ligature_width(font: Font, code: int, letter: str) -> bool:
    """Return True if `code` is too wide for `letter`, and `font` has no small capitals."""
    scale, dictionary = get_width_statistics(font).scale, font.dictionary
    if not scale:
        return False

    def is_too_wide(text: str, width: float, factor: float = _LETTER_WIDTH_FACTOR) -> bool:
        return width > factor * scale * _get_width_range(text)[1]

    # A composite font omits the widths that equal /DW.
    width = _get_width(font, code) or (
        dictionary.composite.default_width if dictionary.composite else 0
    )
    if not is_too_wide(letter, width) or _TEX_FONT_NAME.search(dictionary.name):
        return False
    # Among small capitals, only the I is narrow.
    widths = _get_widths_by_text(font)
    others = widths.keys() & _LIGATURE_LETTERS - {"i", letter}
    has_small_capitals = bool(others) and all(
        is_too_wide(text, widths[text], _STRICT_WIDTH_FACTOR) for text in others
    )
    return letter == "i" or not has_small_capitals


@cache_per_font
def may_mismap_letters(font: Font) -> bool:
    """Return True if a symbol inside a word of `font` justifies a shape check.

    Source code, which is monospaced, has such words, and TeX's fonts have correct glyph names.
    """
    return (
        has_embedded_glyphs(font)
        and not get_width_statistics(font).is_monospaced
        and not _TEX_FONT_NAME.search(font.dictionary.name)
    )


@cache_per_font
def _may_use_math_italic_codes(font: Font) -> bool:
    """Return True if `font` has ; or =, but none of the signs that accompany them in text."""
    texts = set(_get_declared_texts(font).values())
    return (
        not texts.isdisjoint(";=")
        and texts.isdisjoint(".,+( ")
        and not font.dictionary.composite
        and not _TEX_FONT_NAME.search(font.dictionary.name)
    )


@cache_per_font
def _has_only_full_width_bytes(font: Font) -> bool:
    """Return True if every mapping is a full-width Latin character, and one is a letter."""
    texts = _get_declared_texts(font)
    return any(map(str.isalpha, texts.values())) and all(
        (text <= "\xff" or text in _UPPER_HALF) and _is_cjk_width(_get_width(font, code))
        for code, text in texts.items()
    )


def _is_cjk_width(width: float) -> bool:
    return _CJK_WIDTH_RANGE[0] <= width <= _CJK_WIDTH_RANGE[1]


@cache_per_font
def _has_mostly_cjk_widths(font: Font) -> bool:
    if font.dictionary.composite:
        return False
    widths = [_get_width(font, code) for code, width in font.dictionary.widths.items() if width]
    return 2 * sum(map(_is_cjk_width, widths)) > len(widths)


def _has_multiple_codes(font: Font, mapped_text: str) -> bool:
    return list(_get_declared_texts(font).values()).count(mapped_text) > 1


def _has_predictable_width(symbol: str) -> bool:
    """Return False for quotes, bars, braces and operators, whose widths vary among fonts."""
    return symbol in "023456789!#$%&(),.:;?"


@cache_per_font
def get_width_statistics(font: Font) -> WidthStatistics:
    pairs = list(_get_widths_by_text(font).items())
    letters = [pair for pair in pairs if pair[0] in _LETTERS]
    if len(letters) < _MIN_LETTER_COUNT:
        return WidthStatistics(
            contradicts_mapping=_has_mismapped_symbols(font, pairs, bool(letters))
        )
    sorted_widths = sorted([width for _, width in letters])
    if sorted_widths[-1] - sorted_widths[0] < _WIDTH_TOLERANCE_RATIO * sorted_widths[-1]:
        # Latin letters that all fill an em are the codes of a CJK subset.
        return WidthStatistics(
            contradicts_mapping=sorted_widths[0] >= _MIN_FULL_WIDTH
            and not font.dictionary.char_procs,
            is_monospaced=True,
        )
    ratios = sorted(
        [2 * width / sum(_get_width_range(mapped_text)) for mapped_text, width in letters]
    )
    scale = ratios[len(ratios) // 2]
    outlier_count = sum(
        [_is_width_outlier(mapped_text, width / scale) for mapped_text, width in letters]
    )
    if (
        outlier_count > _MAX_OUTLIER_RATIO * len(letters)
        and compare_widths(letters) is not WidthAgreement.AGREE
    ):
        return WidthStatistics(contradicts_mapping=not _TEX_FONT_NAME.search(font.dictionary.name))
    return WidthStatistics(scale)


def _has_mismapped_symbols(font: Font, pairs: list[tuple[str, float]], has_letters: bool) -> bool:
    """Detect publishers' small symbol fonts, which use arbitrary codes: = at ¼, a minus at 2."""
    if (
        font.dictionary.char_procs
        or (font.dictionary.composite and has_letters)
        or _TEX_FONT_NAME.search(font.dictionary.name)
    ):
        return False
    latin = [
        (mapped_text, width) for mapped_text, width in pairs if _get_width_range(mapped_text)[0]
    ]
    if 2 * len(latin) <= len(pairs):  # a font of another script
        return False
    is_monospaced = len({width for _, width in latin}) == 1 and latin[0][1] < _MAX_DIGIT_WIDTH
    return any(
        (mapped_text.isdigit() and width > _MAX_DIGIT_WIDTH)
        or (mapped_text in "¼½¾ðþÞ" and not has_letters)
        or (
            not is_monospaced
            and (mapped_text.isalpha() or _has_predictable_width(mapped_text))
            and _is_width_outlier(mapped_text, width, _SYMBOL_WIDTH_FACTOR)
        )
        for mapped_text, width in latin
    ) or _has_another_code_page(font)


@cache_per_font
def _has_another_code_page(font: Font) -> bool:
    """Return True if accented letters differ in width from their base, as а and б do from a."""
    widths = dict(_get_widths_by_text(font))
    upper_half_widths = {
        mapped_text: width
        for mapped_text, width in widths.items()
        if _UPPER_HALF_INDICATOR.match(mapped_text)
    }
    scale = (
        get_width_statistics(font).scale
        if len(widths.keys() & _LETTERS) >= _MIN_LETTER_COUNT
        else None
    )
    outliers = []
    for mapped_text, width in upper_half_widths.items():
        base = unicodedata.normalize("NFD", mapped_text)[0]
        if base == mapped_text or base in "iI":  # an accent may be wider than an i
            outliers += [width] * _is_width_outlier(
                mapped_text, width / (scale or 1), _LETTER_WIDTH_FACTOR
            )
        elif abs(widths.setdefault(base, width) - width) > _WIDTH_TOLERANCE_RATIO * width:
            outliers.append(width)
    return len(set(outliers)) >= (1 if len(upper_half_widths) < _MIN_LETTER_COUNT else 2)


def _is_misnamed(font: Font, code: int, mapped_text: str) -> bool:
    """Return True if the glyph name is another letter or digit. Ignore case, for small capitals."""
    named_text = ADOBE_GLYPH_LIST.get(font.dictionary.differences.get(code, ""), mapped_text)
    is_alphanumeric = (
        named_text != mapped_text and (named_text + mapped_text).isascii() and named_text.isalnum()
    )
    return is_alphanumeric and named_text.lower() != mapped_text.lower()


@cache_per_font
def _uses_unsupported_script(font: Font) -> bool:
    """Return True if `font` is mostly mapped to Arabic, Indic, Tibetan, Burmese or Khmer."""
    letters = "".join(
        [mapped_text for mapped_text in _get_declared_texts(font).values() if mapped_text > "@"]
    )
    return 2 * len(_UNSUPPORTED_SCRIPTS.findall(letters)) > len(letters)


@cache_per_font
def _is_renumbered(font: Font) -> bool:
    mapped_texts = _get_declared_texts(font)
    return 2 * sum(
        [chr(code & 0xFFFF) == mapped_text for code, mapped_text in mapped_texts.items()]
    ) < len(mapped_texts)


@cache_per_font
def _get_declared_texts(font: Font) -> dict[int, str]:
    """Return texts from the dictionary only: resolving an unused code could load the program."""
    dictionary, declared_texts = (
        font.dictionary,
        dict(islice(font.mapped_texts.items(), _MAX_MAPPING_COUNT)),
    )
    has_names = dictionary.differences or dictionary.base_encoding or not declared_texts
    if dictionary.composite or not has_names or len(declared_texts) > _MIN_FILLER_COUNT:
        return declared_texts
    names = dictionary.differences
    # A text font may list only its upper half, whose ¼ and þ would suggest mismapped symbols.
    lacks_letters = len(names) > _MIN_FILLER_COUNT and _LETTERS.isdisjoint(names.values())
    if not names or dictionary.base_encoding or lacks_letters:
        names = font.glyph_names
    codes = [code for code, width in dictionary.widths.items() if width and code in names]
    return {
        code: text for code in codes if (text := ADOBE_GLYPH_LIST.get(names[code]))
    } | declared_texts


@cache_per_font
def _get_widths_by_text(font: Font) -> dict[str, float]:
    """Return the minimum width for each text. Wider glyphs are ligatures or variants."""
    widths, unit = font.dictionary.widths, abs(font.dictionary.matrix[0] * 1000)
    widths_by_text: dict[str, float] = {}
    for code, mapped_text in _get_declared_texts(font).items():
        width = abs(widths.get(font.get_cid(code), 0) * unit)
        if width and (mapped_text not in widths_by_text or width < widths_by_text[mapped_text]):
            widths_by_text[mapped_text] = width
    for filler_width, count in Counter(widths_by_text.values()).most_common(1):
        if max(_MIN_FILLER_COUNT, len(widths_by_text) / 4) < count < len(widths_by_text):
            return {
                mapped_text: width
                for mapped_text, width in widths_by_text.items()
                if width != filler_width
            }
    return widths_by_text


def _get_width(font: Font, code: int) -> float:
    dictionary = font.dictionary
    return abs(dictionary.widths.get(font.get_cid(code), 0) * dictionary.matrix[0] * 1000)


def _is_width_outlier(mapped_text: str, width: float, tolerance_factor: float = 0) -> bool:
    min_width, max_width = _get_width_range(mapped_text)
    tolerance_factor = tolerance_factor or (
        _LETTER_WIDTH_FACTOR if mapped_text.isalnum() else _SYMBOL_WIDTH_FACTOR
    )
    return (
        bool(min_width)
        and not min_width / tolerance_factor <= width <= max_width * tolerance_factor
    )


def _get_width_range(mapped_text: str) -> tuple[float, float]:
    """Return the width range of a Latin character in the reference fonts, or zeros."""
    return (
        _compute_width_range(mapped_text)
        if len(mapped_text) == 1 and mapped_text < "\u0180"
        else (0, 0)
    )


@cache
def _compute_width_range(character: str) -> tuple[float, float]:
    widths = [get_character_width(font_name, character) or 0 for font_name in _REFERENCE_FONTS]
    return min(widths), max(widths)


if TYPE_CHECKING:
    from pdfminer_differences.recovery.shape_verifier import ShapeVerifier


class ShapeCorrector:
    """`get_mapping` returns the mapping that the other sources give for a code."""

    def __init__(self, font: Font, get_mapping: Callable[[int], UnicodeMapping]) -> None:
        self._font, self._get_mapping = font, get_mapping

    def resolve_code(self, code: int, is_thorough: bool) -> UnicodeMapping:
        font, mapping = self._font, self._get_mapping(code)
        if not has_embedded_glyphs(font):
            return mapping
        if lacks_meaning(mapping.text):
            if not is_thorough and _uses_unsupported_script(font):
                return mapping
            is_isolated = not is_thorough and get_width_statistics(font).scale is not None
            corrected = font.try_read(
                "shapes", lambda: self._verifier.recover_unmapped(code, mapping, is_isolated)
            )
        elif is_thorough or _may_be_symbol_font(font) or is_suspect(font, code, mapping):
            corrected = font.try_read(
                "shapes", lambda: self._verifier.verify_mapping(code, mapping)
            )
        else:
            return mapping
        return corrected or mapping

    @cached_property
    def _verifier(self) -> ShapeVerifier:
        from pdfminer_differences.recovery.shape_verifier import ShapeVerifier  # imports numpy

        return ShapeVerifier(
            self._font, self._get_mapping, may_be_symbol_font=_may_be_symbol_font(self._font)
        )


def has_embedded_glyphs(font: Font) -> bool:
    return bool(font.dictionary.program or font.dictionary.char_procs)


def lacks_meaning(text: str | None) -> bool:
    """Return True if `text` is None, or has a private-use or control character."""
    return text is None or (
        not text.isprintable()
        and any(unicodedata.category(character) in ("Co", "Cc") for character in text)
    )
