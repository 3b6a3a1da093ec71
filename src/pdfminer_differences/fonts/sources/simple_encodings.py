"""Simple-font lookups for `auto` mode, which distrusts code-derived names and assumed encodings."""

import re
from collections.abc import Mapping

from pdfminer_differences.data.glyph_names import extra_name_to_unicode
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font, cache_per_font, strip_subset_tag
from pdfminer_differences.fonts.heuristics import tex
from pdfminer_differences.fonts.heuristics.numbered_names import has_code_derived_names
from pdfminer_differences.fonts.heuristics.width_agreement import (
    FULL_FONT_CODE_COUNT,
    WidthAgreement,
    are_full_width,
    compare_widths,
    is_sequential,
)
from pdfminer_differences.fonts.sources import standard

_TEX_FONT_NAME = r"(?i)(cm|ms[ab]m)[a-z]*\d"  # Computer Modern and the AMS symbols, such as CMSY10
_TEX_CODE_COUNT = 128  # converted fonts repeat some glyphs above these
_MIN_CODE_PAGE_START = 31  # a code page starts at 31 or 32; most subsets start lower
_MAX_SUBSET_CODE_COUNT = 200  # a font with more widths lists them for absent glyphs too


def lookup_adobe_name(font: Font, code: int) -> str | None:
    return None if _has_unreliable_name(font, code) else standard.lookup_glyph_name(font, code)


def lookup_extra_name(font: Font, code: int) -> str | None:
    name = font.get_glyph_name(code)
    return extra_name_to_unicode(name) if name and not _has_unreliable_name(font, code) else None


def _has_unreliable_name(font: Font, code: int) -> bool:
    if code in font.dictionary.differences:
        return has_code_derived_names(font)
    return font.is_base_encoding_assumed


def decode_unembedded_tex(font: Font, code: int) -> str | None:
    """Return the text of `code` in a non-embedded TeX font, by the encoding its widths match."""
    if code in font.dictionary.differences or font.declared_base_encoding is not None:
        return None
    return _decode_tex_font(font).get(code)


def decode_assumed_win_ansi(font: Font, code: int) -> str | None:
    """Return the WinAnsi text of `code` in a symbolic TrueType font that is not renumbered."""
    if code in font.dictionary.differences or not font.is_base_encoding_assumed:
        return None
    return standard.lookup_glyph_name(font, code) if _uses_win_ansi_codes(font) else None


@cache_per_font
def _decode_tex_font(font: Font) -> Mapping[int, str]:
    if not re.match(_TEX_FONT_NAME, strip_subset_tag(font.dictionary.name)):
        return {}
    codes = [
        code for code, width in font.dictionary.widths.items() if width and code < _TEX_CODE_COUNT
    ]
    return tex.decode_tex_positions(font, {code: code for code in codes}) or {}


@cache_per_font
def _uses_win_ansi_codes(font: Font) -> bool:
    codes = [code for code, width in font.dictionary.widths.items() if width]
    if len(codes) > _MAX_SUBSET_CODE_COUNT:
        by_unicode = glyphs.get_glyph_tables(font).by_unicode
        codes = [c for c in codes if glyphs.get_glyph_id(font, c) or c in by_unicode] or codes
    assumed_texts = {code: standard.lookup_glyph_name(font, code) for code in codes}
    text_pairs = [
        (text, assumed_texts[code]) for code in codes if (text := font.to_unicode.get(code))
    ]
    # ToUnicode takes precedence over widths, but a single entry may be the space
    if len(text_pairs) > 1:
        return 2 * sum(text == assumed for text, assumed in text_pairs) > len(text_pairs)
    pairs = [(text, font.dictionary.widths[code]) for code, text in assumed_texts.items()]
    agreement = compare_widths(pairs)
    if agreement is not WidthAgreement.UNDECIDED:
        return agreement is WidthAgreement.AGREE
    if are_full_width(pairs):
        return False
    is_full_code_page = len(codes) > FULL_FONT_CODE_COUNT and min(codes) >= _MIN_CODE_PAGE_START
    are_characters = 2 * sum(map(bool, assumed_texts.values())) >= len(codes)
    return is_full_code_page or (are_characters and not is_sequential(codes))
