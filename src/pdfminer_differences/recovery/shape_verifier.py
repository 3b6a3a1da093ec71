"""Verifies Unicode mappings against glyph shapes, and recovers missing or wrong ones."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pdfminer_differences.data.unicode import LIGATURES
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.mapping import RejectedMapping, Source, UnicodeMapping
from pdfminer_differences.fonts.style import infer_font_style
from pdfminer_differences.recovery.bitmap_set import GlyphBitmapSet
from pdfminer_differences.recovery.outline_glyphs import get_bitmap_set
from pdfminer_differences.recovery.recognizer import Recognition, get_label
from pdfminer_differences.recovery.scripts import get_supported_script
from pdfminer_differences.recovery.symbol_fonts import is_symbol_font, recognize_symbol

_SPOT_CHECK_COUNT = 5  # for ASCII and non-ASCII codes each; a mostly wrong font fails one
_GOLDEN_RATIO = 0.618  # its multiples spread a sample evenly over any run of codes
# The probability of the mapped text: above the first it is accepted, below the second it is wrong.
_PLAUSIBLE_PROBABILITY, _IMPLAUSIBLE_PROBABILITY = 0.05, 0.002
# A mapping is wrong only if the glyph is clearly another character.
_MIN_CONTRADICTION_CONFIDENCE = 0.95
_MIN_WRONG_RATIO = 0.4  # a correctly mapped font with an unusual design has a few apparent errors
_MIN_SIGNIFICANT_COUNT = 4  # fewer errors may be decorative letters or unusual symbols
# To reject one mapping in an otherwise correct font: the maximum probability of the mapped text,
# and the minimum confidence in another character.
_MAX_ISOLATED_ERROR_PROBABILITY, _MIN_ISOLATED_ERROR_CONFIDENCE = 0.0001, 0.99
# With this fraction of mappings confirmed, the model is reliable for the font.
_MIN_CONFIRMED_RATIO = 0.7
# A font may draw the members of a group alike, so confusing them is no evidence of an error.
_CONFUSABLE_GROUPS = (
    *("-–—−_", "'’‘`´′,‚ʼ", '"“”„¨', ".·•●∘○°", "∘○°o0", "l1i|!ı/j", "*∗★", "~∼˜", "^ˆ∧"),
    *("<‹⟨", ">›⟩", "■▪□◆•☐", "×x", "aα", "vν∨υ", "uυ∪и", "∑σ", "∏πnп∩", "∈ϵεє", "φϕф∅ø", "ßβb"),
    *("wω", "yγ", "⊤t"),
)
# Right-to-left text draws each as the other.
_MIRRORED_PAIRS = ("()", "[]", "{}", "<>", "«»", "‹›", "≤≥")

_FIRST_CJK = "\u3001"


class _MappingCheck(NamedTuple):
    mapped_text: str
    is_wrong: bool


class MappingValidator:
    """Compares a font's mappings with its glyphs. `get_mapped_text` returns a key's text."""

    def __init__(self, bitmap_set: GlyphBitmapSet, get_mapped_text: Callable[[int], str]) -> None:
        self._bitmap_set, self._get_mapped_text = bitmap_set, get_mapped_text

    def should_reject(self, key: int, mapped_text: str) -> bool:
        """Return True if the outline of `key` contradicts `mapped_text`."""
        bitmap_set = self._bitmap_set
        if not bitmap_set.is_non_blank(key):  # a subsetter may have removed the outline
            return not mapped_text.isspace() and self._is_font_mismapped
        if not Recognition.supports_text(mapped_text):
            # The model has no label for it, so reject it only if the whole font is mismapped.
            recognition = bitmap_set.recognize_glyph(key) if self._is_font_mismapped else None
            return bool(
                recognition and recognition.text and not _is_plausible(mapped_text, recognition)
            )
        if unicodedata.category(mapped_text[0]) == "Mn" and not self._is_font_mismapped:
            return False  # trust a combining mark: a Thai tone mark looks like a quote
        # An approximate match, such as - for –, does not justify recognizing the whole font.
        if _is_approximate_match(bitmap_set, key, mapped_text) and self._passes_spot_check:
            return False
        recognition = bitmap_set.recognize_glyph(key)
        if (
            not recognition
            or _is_plausible(mapped_text, recognition)
            or bitmap_set.is_placeholder(key)
        ):
            return False
        # A letter may be decorative, so replacing it by a letter or digit requires several errors.
        # One suffices for an accented Latin letter, since a wrong code page produces those.
        is_letter = mapped_text.isalpha() and (
            mapped_text.isascii() or get_supported_script(mapped_text) != "LATIN"
        )
        can_be_decorative = is_letter and (recognition.text or "a").isalnum()
        if self._is_mostly_wrong(min_count=_MIN_SIGNIFICANT_COUNT if can_be_decorative else 1):
            return True
        return self._is_recognition_reliable and _is_clear_contradiction(mapped_text, recognition)

    @cached_property
    def _is_font_mismapped(self) -> bool:
        return not self._passes_spot_check and self._is_mostly_wrong(
            min_count=_MIN_SIGNIFICANT_COUNT
        )

    def _is_mostly_wrong(self, min_count: int) -> bool:
        # Also test non-ASCII mappings separately: a wrong code page affects only them.
        non_ascii_checks = [check for check in self._checks if not check.mapped_text.isascii()]
        return _has_many_errors(self._checks, min_count) or _has_many_errors(
            non_ascii_checks, _MIN_SIGNIFICANT_COUNT
        )

    @property
    def _is_recognition_reliable(self) -> bool:
        counts = Counter(check.is_wrong for check in self._checks)
        return counts[False] >= max(
            _MIN_SIGNIFICANT_COUNT, _MIN_CONFIRMED_RATIO * self._supported_mapping_count
        )

    @cached_property
    def _supported_mapping_count(self) -> int:
        keys = filter(self._bitmap_set.is_non_blank, self._bitmap_set.declared_keys)
        return sum(Recognition.supports_text(self._get_mapped_text(key)) for key in keys)

    @cached_property
    def _checks(self) -> list[_MappingCheck]:
        """The result for each mapping that the model can confirm or contradict."""
        bitmap_set = self._bitmap_set
        keys = (
            key
            for key in bitmap_set.declared_keys
            if Recognition.supports_text(self._get_mapped_text(key))
        )
        checks = []
        for key in keys:
            mapped_text, recognition = self._get_mapped_text(key), bitmap_set.recognize_glyph(key)
            if not recognition or bitmap_set.is_placeholder(key):
                continue
            if recognition.get_probability(
                mapped_text
            ) > _IMPLAUSIBLE_PROBABILITY or are_confusable(mapped_text, recognition.text):
                checks.append(_MappingCheck(mapped_text, False))
            elif recognition.text and recognition.confidence > _MIN_CONTRADICTION_CONFIDENCE:
                checks.append(_MappingCheck(mapped_text, True))
        return checks

    @cached_property
    def _passes_spot_check(self) -> bool:
        """True if a sample of the mappings match, which avoids recognizing the rest."""
        bitmap_set, keys = self._bitmap_set, self._bitmap_set.declared_keys
        sample: list[int] = []
        for key_range in (
            [candidate_key for candidate_key in keys if candidate_key < 128],
            [candidate_key for candidate_key in keys if candidate_key >= 128],
        ):
            shuffled_keys = sorted(key_range, key=lambda key: key * _GOLDEN_RATIO % 1)
            supported_keys = (
                candidate_key
                for candidate_key in shuffled_keys
                if bitmap_set.is_non_blank(candidate_key)
                and Recognition.supports_text(self._get_mapped_text(candidate_key))
            )
            sample += islice(supported_keys, _SPOT_CHECK_COUNT)
        return all(
            _is_approximate_match(bitmap_set, key, self._get_mapped_text(key)) for key in sample
        )


def _get_mapped_probability(bitmap_set: GlyphBitmapSet, key: int, mapped_text: str) -> float:
    """Return the probability that `key` is `mapped_text`, without font context."""
    return bitmap_set.classify_glyph(key).get(get_label(mapped_text), 0)


def _is_approximate_match(bitmap_set: GlyphBitmapSet, key: int, mapped_text: str) -> bool:
    """Return True if `key` may be `mapped_text` or a confusable character, without font context."""
    probabilities = bitmap_set.classify_glyph(key)
    best_label = max(probabilities, key=probabilities.__getitem__, default="")
    return _get_mapped_probability(
        bitmap_set, key, mapped_text
    ) > _IMPLAUSIBLE_PROBABILITY or are_confusable(mapped_text, best_label)


def _is_plausible(mapped_text: str, recognition: Recognition) -> bool:
    """Return True if `mapped_text` may be correct, even in a mismapped font."""
    if not recognition.text:
        return recognition.get_probability(mapped_text) > _IMPLAUSIBLE_PROBABILITY
    # Accept similar symbols, such as - for –, but not similar letters: a wrong case is an error.
    is_similar_symbol = not (mapped_text + recognition.text).isalnum() and are_confusable(
        mapped_text, recognition.text, _CONFUSABLE_GROUPS
    )
    return is_similar_symbol or recognition.get_probability(mapped_text) > _PLAUSIBLE_PROBABILITY


def _is_clear_contradiction(mapped_text: str, recognition: Recognition) -> bool:
    text = recognition.text or ""
    is_confident = (
        min(recognition.confidence, recognition.get_probability(text))
        > _MIN_ISOLATED_ERROR_CONFIDENCE
    )
    return (
        is_confident
        and recognition.get_probability(mapped_text) < _MAX_ISOLATED_ERROR_PROBABILITY
        and not are_confusable(mapped_text, text)
    )


def _has_many_errors(checks: list[_MappingCheck], min_count: int) -> bool:
    return sum(check.is_wrong for check in checks) >= max(min_count, _MIN_WRONG_RATIO * len(checks))


def are_confusable(
    first: str, second: str | None, groups: Iterable[str] = (*_CONFUSABLE_GROUPS, *_MIRRORED_PAIRS)
) -> bool:
    if not first or not second:
        return False
    first, second = _compute_skeleton(first), _compute_skeleton(second)
    return first == second or any({first, second} <= set(group) for group in groups)


def _compute_skeleton(text: str) -> str:
    """Return `text` without case or accents, which small capitals and unusual fonts obscure."""
    if text in "´¨˜":  # a lone accent would decompose to a space
        return text
    letters = unicodedata.normalize("NFKD", text.translate(LIGATURES)).lower()
    return "".join(character for character in letters if not unicodedata.combining(character))


class ShapeVerifier:
    """`get_mapping` returns the mapping that the other sources give for a code."""

    def __init__(
        self, font: Font, get_mapping: Callable[[int], UnicodeMapping], *, may_be_symbol_font: bool
    ) -> None:
        self._font, self._get_mapping = font, get_mapping
        self._may_be_symbol_font = may_be_symbol_font

    def recover_unmapped(
        self, code: int, mapping: UnicodeMapping, is_isolated: bool
    ) -> UnicodeMapping | None:
        """Return a replacement for an empty or meaningless `mapping`, or None to keep it.

        `is_isolated` means that the font is otherwise mapped, so only a sample of it is rasterized.
        """
        recovered = _recognize_mapping(
            get_bitmap_set(self._font), self._font.get_cid(code), is_isolated
        )
        if (
            recovered
            and self._font.is_icon_font
            and (recovered.candidates or (recovered.text or "").isalnum())
        ):
            return None  # an icon that resembles a letter is not one
        is_better = recovered and (recovered.text is not None or mapping.text is None)
        return (
            recovered._replace(rejected_mapping=mapping.rejected_mapping)
            if recovered and is_better
            else None
        )

    def verify_mapping(self, code: int, mapping: UnicodeMapping) -> UnicodeMapping | None:
        """Return a corrected mapping for `code`, or None to keep `mapping`."""
        bitmap_set, key, mapped_text = (
            get_bitmap_set(self._font),
            self._font.get_cid(code),
            mapping.text,
        )
        if bitmap_set.is_placeholder(key):
            return None
        if not mapped_text or (
            Recognition.supports_text(mapped_text)
            and _get_mapped_probability(bitmap_set, key, mapped_text) > _PLAUSIBLE_PROBABILITY
        ):
            return None
        if recognition := self._recognize_in_symbol_font(key, mapped_text):
            recovered: UnicodeMapping | None = convert_to_mapping(recognition)
        elif _is_cjk_mapped_to_latin(bitmap_set, key, mapped_text) or self._validator.should_reject(
            key, mapped_text
        ):
            recovered = _recognize_mapping(bitmap_set, key)
        else:
            return _add_letter_candidate(bitmap_set, key, mapping)
        return recovered and recovered._replace(
            rejected_mapping=RejectedMapping(mapped_text, "contradicted by the glyph shape")
        )

    def _recognize_in_symbol_font(self, key: int, mapped_text: str) -> Recognition | None:
        """Return the recognition of `key` if it replaces `mapped_text` in a symbol font."""
        if not Recognition.supports_text(mapped_text) or not self._is_symbol_font:
            return None
        recognition = recognize_symbol(get_bitmap_set(self._font), key)
        return recognition if recognition and not _is_plausible(mapped_text, recognition) else None

    @cached_property
    def _is_symbol_font(self) -> bool:
        if not self._may_be_symbol_font:
            return False
        bitmap_set = get_bitmap_set(self._font)
        mapped_texts = {
            key: text for key in bitmap_set.non_blank_keys if (text := self._get_mapping(key).text)
        }
        style = infer_font_style(self._font.dictionary.name, self._font.dictionary.flags)
        return is_symbol_font(bitmap_set, mapped_texts, is_italic=style.is_italic)

    @cached_property
    def _validator(self) -> MappingValidator:
        font = self._font
        # Bitmaps are keyed by CID and mappings by code, so font-wide checks need them equal.
        has_identity_cids = not font.dictionary.composite or font.cid_encoding.is_identity
        return MappingValidator(
            get_bitmap_set(font),
            lambda key: (has_identity_cids and self._get_mapping(key).text) or "",
        )


def convert_to_mapping(recognition: Recognition) -> UnicodeMapping:
    if recognition.text is None:
        return UnicodeMapping(None, Source.MISS, candidates=recognition.candidates)
    confidence = round(recognition.confidence, 3)
    return UnicodeMapping(recognition.text, Source.SHAPE, confidence, None, recognition.candidates)


def _recognize_mapping(
    bitmap_set: GlyphBitmapSet, key: int, is_isolated: bool = False
) -> UnicodeMapping | None:
    bitmap = bitmap_set.get_bitmap(key)
    if bitmap is None:
        return None
    if bitmap.is_blank:
        # A blank glyph with an advance is a space, except in an entirely blank font (an OCR layer)
        # and in one with no baseline, whose blank glyphs only move the text position.
        advance = bitmap.advance or bitmap_set.font.dictionary.widths.get(key)
        is_space = advance and bitmap_set.non_blank_keys and not bitmap_set.lacks_baseline
        return UnicodeMapping(" ", Source.SHAPE, 1) if is_space else None
    if bitmap_set.is_placeholder(key):
        return None
    recognition = (
        bitmap_set.recognize_with_sample(key) if is_isolated else bitmap_set.recognize_glyph(key)
    )
    return convert_to_mapping(recognition) if recognition else None


def _add_letter_candidate(
    bitmap_set: GlyphBitmapSet, key: int, mapping: UnicodeMapping
) -> UnicodeMapping | None:
    """Defer to word context if a digit or symbol resembles a letter: 3 for ł in równoleg3e."""
    mapped_text = mapping.text or ""
    if (
        mapped_text.isalpha()
        or not Recognition.supports_text(mapped_text)
        or _is_approximate_match(bitmap_set, key, mapped_text)
    ):
        return None
    recognition = bitmap_set.recognize_glyph(key)
    letters = recognition and (recognition.candidates or (recognition.text or "",))
    if not letters or not letters[0].isalpha() or are_confusable(mapped_text, letters[0]):
        return None
    return mapping._replace(candidates=(mapped_text, letters[0]))


def _is_cjk_mapped_to_latin(bitmap_set: GlyphBitmapSet, key: int, mapped_text: str) -> bool:
    """Return True if a CJK glyph is mapped to a Latin character, such as 中 to A.

    TeX and Ghostscript split a CJK font into many simple fonts, whose codes then decode as Latin.
    """
    if (
        not mapped_text.encode("cp1252", "ignore")
        or mapped_text.isspace()
        or not bitmap_set.is_cjk(key)
    ):
        return False
    recognition = bitmap_set.recognize_glyph(key)
    if not recognition or are_confusable(mapped_text, recognition.text):
        return False
    # An uncertain ideograph is unmapped; a full-width symbol may be correct.
    if recognition.text is None:
        return mapped_text.isalnum() and recognition.confidence > 0
    is_plausible = (
        recognition.get_probability(mapped_text) > _IMPLAUSIBLE_PROBABILITY
        and not recognition.text.isalpha()
    )
    return recognition.text >= _FIRST_CJK and not is_plausible
