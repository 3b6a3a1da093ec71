"""Reads publishers' small fonts, which store Greek letters, signs or accented letters as Latin.

Such a font has too few glyphs for the majority rules of `MappingValidator`, so one clear
contradiction decides, unless more of its glyphs confirm that it is Latin text.
"""

import unicodedata
from collections.abc import Mapping

from pdfminer_differences.recovery.bitmap_set import GlyphBitmapSet
from pdfminer_differences.recovery.recognizer import Recognition, get_label
from pdfminer_differences.recovery.scripts import get_supported_script

_MAX_GLYPH_COUNT = 32  # a larger font has enough glyphs for the majority rules
_MIN_CONFIDENCE = 0.9  # in another character
_MAX_MAPPED_PROBABILITY = 0.0001  # of a mapped text that is clearly wrong
_MIN_CONFIRMED_PROBABILITY = 0.05
# An italic or calligraphic form of the first character resembles the others.
_CURSIVE_HOMOGLYPHS = {
    group[0]: group[1:]
    for group in (
        *("aα∝∂", "d∂", "fƒ∫", "iι", "kκ", "lℓιł/", "nη", "oσ°○∘", "pρþ", "uυμ", "vνυϑ"),
        *("wω", "xχ×ϰκ", "yγ", "BβßÞ", "C⊂∈€", "DĐÐ", "Eε€∈", "I/", "J∫", "L£∠Ł", "OθΘ○"),
        *("S∫§", "Tτ⊤", "U∪", "V∨ν", "Wω", "Xχ×", "Yγ", "0θΘ∅øØ○°"),
    )
}
# The homoglyphs that symbol fonts commonly store at the letter that they resemble.
_USUAL_HOMOGLYPHS = {"a": "α", "i": "ι", "k": "κ", "w": "ω"}


def is_symbol_font(
    bitmap_set: GlyphBitmapSet, mapped_texts: Mapping[int, str], *, is_italic: bool
) -> bool:
    """Return True if the glyphs show that `mapped_texts`, by key, are arbitrary."""
    if len(mapped_texts) > _MAX_GLYPH_COUNT:
        return False
    error_count = homoglyph_count = letter_count = 0
    has_usual_homoglyph = False
    for key, mapped_text in mapped_texts.items():
        if not Recognition.supports_text(mapped_text) or bitmap_set.is_placeholder(key):
            continue
        probability = bitmap_set.classify_glyph(key).get(get_label(mapped_text), 0)
        if probability > _MIN_CONFIRMED_PROBABILITY:
            letter_count += mapped_text.isalpha()
        elif mapped_text.isalnum() and (text := _find_contradiction(bitmap_set, key, mapped_text)):
            is_homoglyph = text in _CURSIVE_HOMOGLYPHS.get(mapped_text, "")
            homoglyph_count += is_homoglyph
            error_count += not is_homoglyph
            has_usual_homoglyph |= _USUAL_HOMOGLYPHS.get(mapped_text) == text
    if error_count:
        return error_count + homoglyph_count >= letter_count
    return has_usual_homoglyph and not is_italic and not letter_count


def recognize_symbol(bitmap_set: GlyphBitmapSet, key: int) -> Recognition | None:
    """Recognize `key`, preferring a confident result without context to an unreliable one.

    A few symbols are too little context to choose between Greek Φ and Cyrillic Ф, or to tell an
    operator that fills one em from its CJK form.
    """
    recognition, probabilities = bitmap_set.recognize_glyph(key), bitmap_set.classify_glyph(key)
    label = max(probabilities, key=probabilities.__getitem__, default="")
    if not recognition or len(label) != 1 or probabilities[label] < _MIN_CONFIDENCE:
        return recognition
    is_full_width_operator = (
        not label.isascii()
        and unicodedata.category(label) == "Sm"
        and unicodedata.east_asian_width((recognition.text or " ")[0]) == "F"
    )
    if is_full_width_operator or (recognition.text is None and _is_symbol_font_text(label)):
        return recognition._replace(text=label, confidence=probabilities[label], candidates=())
    return recognition


def _find_contradiction(bitmap_set: GlyphBitmapSet, key: int, mapped_text: str) -> str | None:
    """Return the text of `key` if it is clearly not `mapped_text`, nor a variant of it."""
    recognition = recognize_symbol(bitmap_set, key)
    if not recognition or not (text := recognition.text):
        return None
    is_clear = (
        recognition.confidence >= _MIN_CONFIDENCE
        and recognition.get_probability(mapped_text) < _MAX_MAPPED_PROBABILITY
    )
    # A swash can look like an accent.
    has_same_base = unicodedata.normalize("NFKD", text)[0].lower() == mapped_text.lower()
    return text if is_clear and _is_symbol_font_text(text) and not has_same_base else None


def _is_symbol_font_text(text: str) -> bool:
    """Return False for what an ornate letter is mistaken for: other letters, digits and strokes."""
    if text.isascii():
        return text in "<>=+~"
    return not text.isalnum() or get_supported_script(text) in ("GREEK", "LATIN")
