"""A font's built-in mappings: its program's tables, and the encodings of known symbol fonts.

Symbol, Wingdings and Webdings are identified by font name.
"""

import re
from collections.abc import Mapping

from pdfminer_differences.data import load_encoding_table
from pdfminer_differences.data.base_encodings import BaseEncoding
from pdfminer_differences.data.glyph_names import any_name_to_unicode, glyph_name_to_unicode
from pdfminer_differences.data.standard_fonts import get_glyph_width
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font, cache_per_font, strip_subset_tag
from pdfminer_differences.fonts.heuristics.width_agreement import (
    FULL_FONT_CODE_COUNT,
    is_sequential,
)
from pdfminer_differences.fonts.programs import ProgramFormat

_SYMBOL_FONT_NAME = (
    r"(symbol|webdings|wingdings(?:[ -]?[23](?!\d))?)"
    r"(?:mt|std|ps|regular|bold|italic)*(?:[^a-z].*)?"
)
_WIDTH_TOLERANCE = 10  # thousandths of an em: Monotype's Symbol has Adobe's widths, rounded


def get_symbol_text(font: Font, position: int) -> str | None:
    """Return the text at `position` in the built-in encoding of a known symbol font."""
    return glyph_name_to_unicode(_get_symbol_encoding(font).get(position, ""))


def decode_symbol_code(font: Font, code: int) -> str | None:
    if (
        _get_symbol_encoding(font)
        and code not in font.dictionary.differences
        and _uses_symbol_encoding(font)
    ):
        return get_symbol_text(font, code)
    return None


@cache_per_font
def _get_symbol_encoding(font: Font) -> Mapping[int, str]:
    match = re.fullmatch(_SYMBOL_FONT_NAME, strip_subset_tag(font.dictionary.name).lower())
    return load_encoding_table(re.sub("[ -]", "", match[1])) if match else {}


@cache_per_font
def _uses_symbol_encoding(font: Font) -> bool:
    """Return True if the codes follow the built-in encoding, regardless of /Encoding."""
    font_dictionary = font.dictionary
    if font_dictionary.base_encoding not in (None, BaseEncoding.WIN_ANSI, BaseEncoding.STANDARD):
        return False
    if font_dictionary.program and font.program_format is not ProgramFormat.TRUETYPE:
        return False  # such a program selects glyphs by name
    widths = {code: width for code, width in font_dictionary.widths.items() if width}
    encoding = _get_symbol_encoding(font)
    if font_dictionary.program and encoding is load_encoding_table("symbol") and widths:
        expected = {c: get_glyph_width("Symbol", encoding[c]) or 0 for c in widths if c in encoding}
        match_count = sum(
            abs(widths[c] - width) < _WIDTH_TOLERANCE for c, width in expected.items()
        )
        return 2 * match_count > len(expected)
    is_renumbered = is_sequential(widths) and len(widths) < FULL_FONT_CODE_COUNT
    return not (font_dictionary.program and is_renumbered)


def lookup_program_glyph(font: Font, code: int) -> str | None:
    """Return the text of `code` from the embedded program's `cmap`, glyph names or GSUB."""
    glyph_id = glyphs.get_glyph_id(font, code)
    if not glyph_id:
        return None
    if font.dictionary.composite and (
        symbol := get_symbol_text(font, _get_symbol_codes(font).get(glyph_id, 0))
    ):
        return symbol
    name_text = any_name_to_unicode(glyphs.get_glyph_tables(font).names.get(glyph_id, ""))
    character = glyphs.get_glyph_tables(font).characters.get(glyph_id)
    if character and character.isprintable():
        return character
    return name_text or glyphs.get_texts_by_glyph_id(font).get(glyph_id, character)


@cache_per_font
def _get_symbol_codes(font: Font) -> dict[int, int]:
    return {
        glyph_id: code & 0xFF
        for code, glyph_id in glyphs.get_glyph_tables(font).by_symbol_code.items()
    }
