"""ToUnicode entries that cannot be a glyph's text: alias lists, soft hyphens, blank glyphs."""

import unicodedata
from string import punctuation

from pdfminer_differences.data.unicode import normalize_presentation_forms
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.glyphs import get_blank_advance
from pdfminer_differences.fonts.mapping import Source, UnicodeMapping
from pdfminer_differences.fonts.validators import ValidationFailure
from pdfminer_differences.lazy_regex import compile_lazily

_DOUBLED_MATH_LETTER = compile_lazily("([\U0001d400-\U0001d7ff])\\1")
# Characters that fonts draw with one glyph, though they are not equivalent in Unicode. The
# canonical one is first in each group.
_ALIAS_GROUPS = (
    " \t\n\r",
    "-\xad\u2010\u2011",
    "\xaf\u02c9",
    "\xb7\u2219",
    "\u0394\u2206",
    "\u2044\u2215",
    "\ufb01\uf001",
    "\ufb02\uf002",
)
_CANONICAL_BY_ALIAS = {alias: group[0] for group in _ALIAS_GROUPS for alias in group}

_SEPARATORS = ("\u2028", "\u2029")
_MACOS_SUBSET_FIRST_CODE = 33  # macOS maps a glyph that it cannot name to its code
_PUNCTUATION = {ord(character): character for character in punctuation}


def check_mapped_text(font: Font, code: int, mapped_text: str) -> ValidationFailure | None:
    """Reject `mapped_text` if it is a visible soft hyphen, a doubled math letter or aliases."""
    if len(mapped_text) == 1:
        return _check_soft_hyphen(font, code) if mapped_text == "\xad" else None
    if _DOUBLED_MATH_LETTER.fullmatch(
        mapped_text
    ):  # Word writes the letter once per UTF-16 code unit
        return _build_correction(mapped_text[0], "a maths letter is mapped twice")
    if not mapped_text or _starts_ligature(mapped_text[0]):
        return None
    canonical = {_get_canonical_character(character) for character in mapped_text}
    # Keep one of several distinct characters that share a glyph: macOS lists them all, as in "-‐".
    # A repeated character is a ligature, as in "ff", and stays.
    if (
        len(canonical) == 1
        and len(set(mapped_text)) == len(mapped_text)
        and mapped_text.strip("\t\n\r")
    ):
        return _build_correction(
            canonical.pop(), "the map lists every character that shares the glyph"
        )
    return None


def _starts_ligature(character: str) -> bool:
    """Return True if another form of `character` after it is a second letter, not an alias.

    ſs is two letters, and so is an initial lam before a medial one.
    """
    joins_next = unicodedata.decomposition(character).startswith(("<initial>", "<medial>"))
    return joins_next or character == "ſ"


def _check_soft_hyphen(font: Font, code: int) -> ValidationFailure | None:
    """Replace U+00AD with a hyphen unless the glyph of `code` has zero width.

    U+00AD is invisible. Producers choose it because it shares the hyphen's glyph.
    """
    if font.dictionary.widths.get(font.get_cid(code)) == 0:
        return None
    return _build_correction("-", "a soft hyphen is invisible, but this glyph has a width")


def _get_canonical_character(character: str) -> str:
    return _CANONICAL_BY_ALIAS.get(character) or unicodedata.normalize(
        "NFKC", normalize_presentation_forms(character)
    )


def _build_correction(text: str, reason: str) -> ValidationFailure:
    return ValidationFailure(reason, UnicodeMapping(text, Source.TO_UNICODE))


def check_blank_glyph(font: Font, code: int, mapped_text: str) -> ValidationFailure | None:
    """Replace `mapped_text` with a space if it is a known wrong mapping of a blank glyph."""
    is_separator = mapped_text in _SEPARATORS
    if not is_separator and not _is_macos_subset_code(font, code, mapped_text):
        return None
    if not get_blank_advance(font, code) or (not is_separator and _has_blank_letters(font)):
        return None
    return ValidationFailure("the glyph is blank", UnicodeMapping(" ", Source.BLANK))


def _is_macos_subset_code(font: Font, code: int, mapped_text: str) -> bool:
    """Return True if `font` is a macOS subset and `mapped_text` is the punctuation chr(code).

    macOS numbers glyphs from 33 in order of first use, so the space is often mapped to ! or #.
    """
    if _PUNCTUATION.get(code) != mapped_text:
        return False
    font_dictionary = font.dictionary
    has_built_in_encoding = (
        font_dictionary.subtype == "TrueType" and not font_dictionary.base_encoding
    )
    return (
        has_built_in_encoding
        and min(font.to_unicode.get_codes(), default=0) == _MACOS_SUBSET_FIRST_CODE
    )


@cache_per_font
def _has_blank_letters(font: Font) -> bool:
    """Return True if letters are blank too, as in an OCR layer, whose ToUnicode is trusted."""
    letter_codes = (code for code in range(256) if (font.to_unicode.get(code) or "").isalnum())
    first_code = next(letter_codes, None)
    return first_code is not None and get_blank_advance(font, first_code) is not None
