"""ToUnicode entries that contradict the glyph name. Only known producer errors are rejected."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from string import punctuation

from pdfminer_differences.data import load_encoding_table
from pdfminer_differences.data.glyph_names import any_name_to_unicode, glyph_name_to_unicode
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.heuristics.numbered_names import has_code_derived_names
from pdfminer_differences.fonts.mapping import Source, UnicodeMapping
from pdfminer_differences.fonts.validators import ValidationFailure
from pdfminer_differences.lazy_regex import compile_lazily

# Producers substitute their own character for a TeX glyph name that they do not know. Ghostscript
# maps /epsilon1 to the Latin letter ǫ and /rho1 to a combining mark. APL symbols are excluded: ⍴ is
# a rho.
_SUBSTITUTE_CHARACTER = compile_lazily(
    "[\u0180-\u024f\u0300-\u036f\u2190-\u21ff\u2300-\u2335\u237b-\u23ff\u2700-\u27bf]"
)
# macOS maps a position in a TeX font to ASCII, and below 32 to a keyboard symbol: /alpha is ↵.
_KEYBOARD_POSITIONS = {
    symbol: position
    for first, symbols in ((2, "⇥⇤⌅⇧⌃⌥"), (10, "⌦↵"), (15, "✏⇣⌘✓◆\uf8ff"), (23, "⌫⇠⇡⇢"), (28, "⌧"))
    for position, symbol in enumerate(symbols, first)
}
_MATH_ENCODINGS = {
    "CMMI": "tex_maths_italic",
    "CMSY": "tex_maths_symbols",
    "CMEX": "tex_maths_extension",
    "MSAM": "tex_ams_a",
    "MSBM": "tex_ams_b",
}
_LIGATURE = compile_lazily("[A-Za-z]{2,}")
_GREEK = compile_lazily("[\u0391-\u03f5]")
_MAX_CODES_PER_NAME = 2  # a font may encode a glyph twice; a name on more codes is unreliable

# Valid for any text typeface. A 4 may be open, and a 0 dotted or slashed.
_DIGIT_CONTOUR_COUNTS = {"0": (2, 3), "4": (1, 2), "8": (3,)} | dict.fromkeys("69", (2,))
_DIGIT_CONTOUR_COUNTS |= dict.fromkeys("12357", (1,))


def check_glyph_name(font: Font, code: int, mapped_text: str) -> ValidationFailure | None:
    """Reject `mapped_text` if it differs from the glyph name by a known producer error."""
    name = font.dictionary.differences.get(code) or _get_built_in_name(font, code, mapped_text)
    if not name or not mapped_text or name == mapped_text:
        return None
    name_text = unicodedata.normalize("NFKC", any_name_to_unicode(name) or "")
    if not name_text or name_text == mapped_text:  # the common case
        return None
    if not (
        _is_known_mismatch(name_text, code, mapped_text)
        or _is_tex_position(font, name, mapped_text)
    ):
        return None
    if _count_codes_by_name(font)[name] > _MAX_CODES_PER_NAME:
        return None
    return ValidationFailure(f"the glyph is named {name}")


def _get_built_in_name(font: Font, code: int, mapped_text: str) -> str | None:
    """Return the built-in encoding's name for `code`, if `mapped_text` may be a TeX position.

    Other texts do not justify parsing the program. A name from a predefined base encoding is no
    evidence, since it depends only on the code.
    """
    if font.dictionary.base_encoding:
        return None
    expected_name = _get_named_math_encoding(font).get(code)
    is_identity = expected_name and mapped_text == chr(code) != any_name_to_unicode(expected_name)
    return (
        (font.declared_base_encoding or {}).get(code)
        if is_identity or mapped_text in _KEYBOARD_POSITIONS
        else None
    )


@cache_per_font
def _get_named_math_encoding(font: Font) -> Mapping[int, str]:
    """Return the TeX math encoding that the font's name implies, or an empty mapping."""
    encoding = _MATH_ENCODINGS.get(font.dictionary.name.rpartition("+")[2][:4].upper())
    return load_encoding_table(encoding) if encoding else {}


def _is_known_mismatch(name_text: str, code: int, mapped_text: str) -> bool:
    if name_text == " ":  # macOS maps the space to its code in a subset, most often 33
        return mapped_text in ("!", chr(code)) and mapped_text in punctuation
    if _LIGATURE.fullmatch(name_text):  # InDesign maps /T_h to h
        return mapped_text in name_text or bool(_SUBSTITUTE_CHARACTER.fullmatch(mapped_text))
    return bool(_GREEK.fullmatch(name_text) and _SUBSTITUTE_CHARACTER.fullmatch(mapped_text))


def _is_tex_position(font: Font, name: str, mapped_text: str) -> bool:
    """Return True if `mapped_text` is the position of `name` in a TeX math font: /element as 2."""
    if len(mapped_text) != 1:
        return False
    position = _KEYBOARD_POSITIONS.get(mapped_text, ord(mapped_text))
    return any(names.get(position) == name for names in _find_math_encodings(font))


@cache_per_font
def _find_math_encodings(font: Font) -> list[Mapping[int, str]]:
    """Return the TeX math encodings that contain every name in the Differences array."""
    names = set(font.dictionary.differences.values()) - {".notdef", "space"}
    tables = map(load_encoding_table, _MATH_ENCODINGS.values())
    return [table for table in tables if names.issubset(table.values())]


@cache_per_font
def _count_codes_by_name(font: Font) -> Counter[str | None]:
    return Counter(font.dictionary.differences.values())


def check_digit_name(font: Font, code: int, mapped_text: str) -> ValidationFailure | None:
    """Replace `mapped_text` if the glyph is named as one digit and mapped to another: /one as 9.

    Either may be wrong, since some subsetters name each glyph after its new code. The contour
    counts decide, or else how well the font's other names match its ToUnicode.
    """
    if mapped_text not in _DIGIT_CONTOUR_COUNTS:
        return None
    name_text = _get_name_text(font, code)
    if (
        name_text not in _DIGIT_CONTOUR_COUNTS
        or name_text == mapped_text
        or not _has_reliable_digit_names(font)
    ):
        return None
    reason = f"the glyph is named {font.get_glyph_name(code)}"
    return ValidationFailure(reason, UnicodeMapping(name_text, Source.GLYPH_NAME))


def _get_name_text(font: Font, code: int) -> str:
    """Return the text of the glyph name that `code` selects, or "".

    A TrueType subset may select glyphs by code alone.
    """
    font_dictionary = font.dictionary
    if (
        code not in font_dictionary.differences
        and font_dictionary.subtype == "TrueType"
        and not font_dictionary.base_encoding
    ):
        return ""
    if code not in font_dictionary.differences and chr(code) not in _DIGIT_CONTOUR_COUNTS:
        return ""  # avoids parsing the program
    if code not in font_dictionary.differences and font.to_unicode.get(code) == chr(code):
        return chr(code)
    return glyph_name_to_unicode(font.get_glyph_name(code) or "") or ""


@cache_per_font
def _has_reliable_digit_names(font: Font) -> bool:
    if has_code_derived_names(font):
        return False
    mapped_texts = {
        code: mapped_text for code in range(256) if (mapped_text := font.to_unicode.get(code))
    }
    name_texts = {
        code: glyph_name_to_unicode(font.get_glyph_name(code) or "") or "" for code in mapped_texts
    }
    conflicting_codes = {
        code
        for code, mapped_text in mapped_texts.items()
        if mapped_text != name_texts[code]
        and mapped_text in _DIGIT_CONTOUR_COUNTS
        and name_texts[code] in _DIGIT_CONTOUR_COUNTS
    }
    other_matches = [
        mapped_texts[c] == text
        for c, text in name_texts.items()
        if text.isalnum() and c not in conflicting_codes
    ]
    if 2 * sum(other_matches) < len(other_matches):
        return False
    if not font.dictionary.program and not font.dictionary.char_procs:
        return True  # a viewer selects the glyph by name
    contour_counts = {code: _count_contours(font, code) for code in conflicting_codes}
    name_score = sum(
        (count in _DIGIT_CONTOUR_COUNTS[name_texts[c]])
        - (count in _DIGIT_CONTOUR_COUNTS[mapped_texts[c]])
        for c, count in contour_counts.items()
    )
    if name_score:
        return name_score > 0
    # A name that is derived from its code is no evidence by itself.
    return bool(other_matches) or any(name_texts[code] != chr(code) for code in conflicting_codes)


def _count_contours(font: Font, code: int) -> int:
    """Return the contour count of the glyph of `code`, or 0 if it has no readable outline."""
    from pdfminer_differences.fonts.programs.glyph_sets import OutlineReader  # slow to import

    outlines, key = font.read_program(OutlineReader), glyphs.get_outline_key(font, code)
    graphics = font.try_read("a glyph", lambda: outlines.draw(key)) if outlines and key else None
    paths = graphics.paths if graphics else []
    return sum(command == "M" for path in paths for command, _ in path.segments)
