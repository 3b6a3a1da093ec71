"""Post-processing in `auto` mode: blanks, controls, private use and presentation forms."""

import re
import unicodedata

from pdfminer_differences.data.glyph_names import any_name_to_unicode, load_adobe_private_use
from pdfminer_differences.data.unicode import (
    is_text_character,
    load_thai_private_use,
    normalize_presentation_forms,
)
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.glyphs import get_blank_advance, has_visible_glyphs
from pdfminer_differences.fonts.sources import standard
from pdfminer_differences.fonts.sources.built_in import get_symbol_text
from pdfminer_differences.lazy_regex import compile_lazily

_BLANK_CODES = tuple(b"\t\n\r ")
# Thousandths of an em. Narrower blanks are spacers that shaping inserts in a word. A monospaced
# space is 600; wider blanks are ideographs missing from a subset.
_MIN_SPACE_WIDTH, _MAX_SPACE_WIDTH = 150, 620
_WHITESPACE_CONTROLS = "[\t\n\r]+"
_SYMBOL_CMAP_OFFSET = 0xF000  # Windows adds this to the codes of a symbol font

_THAI_CHARACTER = compile_lazily("[\u0e01-\u0e5b]")


def decode_whitespace(font: Font, code: int) -> str | None:
    """Return a space if `code` maps to tabs or line breaks, or is white space with no glyph."""
    mapped_text = (
        standard.lookup_to_unicode(font, code) or standard.lookup_glyph_name(font, code) or ""
    )
    if re.fullmatch(_WHITESPACE_CONTROLS, mapped_text):
        return " "
    if code not in _BLANK_CODES:
        return None
    has_name = font.get_glyph_name(code) not in (None, ".notdef")
    return None if has_name or glyphs.get_glyph_id(font, code) else " "


def decode_blank_glyph(font: Font, code: int) -> str | None:
    """Return a space for a blank embedded glyph, or "" if it is too narrow to be a space."""
    if (
        not font.dictionary.char_procs
        and font.dictionary.widths.get(font.get_cid(code), 0) > _MAX_SPACE_WIDTH
    ):
        return None
    advance = get_blank_advance(font, code)
    if advance is None or advance > _MAX_SPACE_WIDTH or not has_visible_glyphs(font):
        return None
    return " " if advance >= _MIN_SPACE_WIDTH else ""


def sanitize_text(font: Font, code: int, text: str) -> str | None:
    """Return `text` with known private-use characters replaced, or None if it has a control."""
    # Reject a line break for a named glyph: Distiller maps /CR, dvips's name for c, to U+000D.
    if code in font.dictionary.differences and re.fullmatch(_WHITESPACE_CONTROLS, text):
        return None
    text = re.sub(_WHITESPACE_CONTROLS, " ", text)
    if not all(map(is_text_character, text)):
        return None
    if len(text) == 1 and unicodedata.category(text) == "Co":
        name_text = any_name_to_unicode(font.dictionary.differences.get(code, ""))
        if (
            "." in font.dictionary.differences.get(code, "") and name_text
        ):  # a variant, such as a.sc
            text = name_text
    return "".join(_replace_private_use(font, character) for character in text)


def _replace_private_use(font: Font, character: str) -> str:
    if "\uf000" <= character <= "\uf0ff":
        character = get_symbol_text(font, ord(character) - _SYMBOL_CMAP_OFFSET) or character
    if font.is_icon_font:  # icon fonts reuse Adobe's private-use range
        return character
    return load_adobe_private_use().get(character, character)


def normalize_text(font: Font, code: int, text: str) -> str:
    """Return `text` with presentation forms replaced by base characters: ﻻ becomes لا."""
    if any("\u2e80" <= character <= "\u2fdf" for character in text):
        from pdfminer_differences.fonts.sources.radicals import (
            replace_regional_radicals,  # few fonts need it
        )

        text = replace_regional_radicals(font, code, text)
    thai = text.translate(load_thai_private_use())
    return normalize_presentation_forms(thai if thai != text and _can_be_thai(font, code) else text)


def _can_be_thai(font: Font, code: int) -> bool:
    """Return True if private-use text may be Thai here. Icon and CJK fonts define their own."""
    if font.is_icon_font or font.collection:
        return False
    # Treat a zero-width glyph as a Thai mark even if ToUnicode has no Thai: a subset may contain
    # only marks.
    return not font.dictionary.widths.get(font.get_cid(code)) or not _has_non_thai_to_unicode(font)


@cache_per_font
def _has_non_thai_to_unicode(font: Font) -> bool:
    to_unicode = font.to_unicode
    codes = {
        *to_unicode.get_codes(),
        *font.dictionary.widths,
    }  # the widths cover the codes in long ranges
    return bool(to_unicode) and not any(
        _THAI_CHARACTER.search(to_unicode.get(code) or "") for code in codes
    )
