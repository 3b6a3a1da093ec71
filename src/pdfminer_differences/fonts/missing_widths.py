"""Width estimates for a simple font without /Widths, whose glyphs would otherwise overlap."""

import unicodedata

from pdfminer_differences.data.glyph_names import glyph_name_to_unicode
from pdfminer_differences.data.standard_fonts import get_character_width, get_styled_font_name
from pdfminer_differences.fonts.font import Font, cache_per_font, strip_subset_tag
from pdfminer_differences.fonts.glyphs import get_outline_key
from pdfminer_differences.fonts.style import infer_font_style
from pdfminer_differences.lazy_regex import compile_lazily

_SERIF_FLAG = 2  # ISO 32000-1, table 123
# A font without widths often has no descriptor either, and then only its name tells its kind.
_SERIF_NAME = compile_lazily(r"serif|times|roman|georgia|garamond|palatino|cambria|antiqua|bookman")


def estimate_width(font: Font, code: int) -> float:
    """Return the width of `code` in 1/1000 em. A program's zero is kept, as for an accent."""
    width = _read_program_width(font, code) if font.program_format else None
    return _get_substitute_width(font, code) if width is None else width


def _read_program_width(font: Font, code: int) -> float | None:
    from pdfminer_differences.fonts.programs.advances import ProgramAdvances  # slow to import

    advances, glyph_key = font.read_program(ProgramAdvances), get_outline_key(font, code)
    if not advances or not glyph_key:
        return None
    return font.try_read("a glyph's width", lambda: advances.get_advance(glyph_key))


def _get_substitute_width(font: Font, code: int) -> float:
    """Return the width of `code` in the most similar standard font.

    A combining mark has zero width. A character that the standard font lacks has the width of n.
    """
    standard_name = _select_substitute_font(font)
    text = (
        font.to_unicode.get(code) or glyph_name_to_unicode(font.get_glyph_name(code) or "") or "n"
    )
    return sum(
        get_character_width(standard_name, character)
        or get_character_width(standard_name, "n")
        or 0
        for character in text
        if unicodedata.category(character) != "Mn"
    )


@cache_per_font
def _select_substitute_font(font: Font) -> str:
    name, flags = strip_subset_tag(font.dictionary.name).lower(), font.dictionary.flags
    style = infer_font_style(name, flags)
    if style.is_monospace:
        family = "Courier"
    elif "sans" not in name and (flags & _SERIF_FLAG or _SERIF_NAME.search(name)):
        family = "TimesNewRoman"
    else:
        family = "Helvetica"
    return get_styled_font_name(family, bold=style.is_bold, italic=style.is_italic)
