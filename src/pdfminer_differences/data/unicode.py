"""Unicode character properties, and normalization of presentation forms."""

import unicodedata
from collections.abc import Mapping
from functools import cache

from pdfminer_differences.data import read_table_rows
from pdfminer_differences.lazy_regex import compile_lazily

LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
)


_RADICALS = range(0x2E80, 0x2FE0)
# Hebrew and Arabic. U+FDFA to U+FDFD are excluded: they are phrases, entered as one character.
_PRESENTATION_FORMS = (range(0xFB1D, 0xFDFA), range(0xFE70, 0xFEFD))
_VERTICAL_FORMS = (range(0xFE10, 0xFE1A), range(0xFE30, 0xFE49))
_FULL_WIDTH_OFFSET = 0xFEE0  # from an ASCII character to its full-width form
_ANY_PRESENTATION_FORM = compile_lazily(
    "|".join(
        f"[{chr(block[0])}-{chr(block[-1])}]"
        for block in (_RADICALS, *_PRESENTATION_FORMS, *_VERTICAL_FORMS)
    )
)


def is_valid_character(character: str) -> bool:
    """Return False if `character` is NUL, a noncharacter or a lone surrogate."""
    value = ord(character)
    return not (
        value == 0
        or 0xD800 <= value <= 0xDFFF
        or 0xFDD0 <= value <= 0xFDEF
        or value & 0xFFFE == 0xFFFE
    )


def is_text_character(character: str) -> bool:
    """Return True if `character` is valid and is not a control character."""
    return is_valid_character(character) and unicodedata.category(character) != "Cc"


def get_script(character: str) -> str | None:
    """Return the Unicode script name of `character`, such as Latin or Han, or None.

    A character that several scripts share gets the name of its block: the danda is Devanagari,
    ー is Katakana, and a comma is Basic Latin.
    """
    from fontTools.unicodedata import block, script, script_name  # slow to import

    code = script(character)
    if code == "Zzzz":  # unassigned, or for private use
        return None
    return str(block(character) if code in ("Zyyy", "Zinh") else script_name(code))


def escape_unprintable(text: str) -> str:
    """Return `text` with control and invisible characters escaped for display."""
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1] for character in text
    )


def normalize_presentation_forms(text: str) -> str:
    """Replace presentation forms (ﻻ to لا), vertical punctuation and radicals in `text`.

    Unlike NFKC, this preserves superscripts, mathematical letters and full-width forms, which
    authors enter deliberately.
    """
    return (
        text.translate(_build_normalization_table())
        if _ANY_PRESENTATION_FORM.search(text)
        else text
    )


@cache
def load_thai_private_use() -> Mapping[int, str]:
    """Return a `str.translate` table for private-use values. It is valid only for Thai fonts."""
    return {
        int(value, 16): chr(int(character, 16))
        for character, *values in read_table_rows("thai_private_use")
        for value in values
    }


@cache
def _build_normalization_table() -> Mapping[int, str]:
    radicals = (field.split("=") for row in read_table_rows("radicals") for field in row)
    return {
        **{int(radical, 16): chr(int(ideograph, 16)) for radical, ideograph in radicals},
        **{
            value: _to_nominal_letters(chr(value))
            for block in _PRESENTATION_FORMS
            for value in block
        },
        **{value: _to_horizontal_form(chr(value)) for block in _VERTICAL_FORMS for value in block},
    }


def _to_nominal_letters(form: str) -> str:
    """Return the letters of `form`, without the space that NFKC puts before an isolated mark."""
    return unicodedata.normalize("NFKC", form).lstrip(" ")


def _to_horizontal_form(form: str) -> str:
    """Return the full-width horizontal equivalent of `form`: ︐ gives ，and not an ASCII comma."""
    decomposition = unicodedata.decomposition(form)
    if not decomposition:
        return form
    value = int(decomposition.removeprefix("<vertical>"), 16)
    return chr(value + _FULL_WIDTH_OFFSET if chr(value).isascii() else value)
