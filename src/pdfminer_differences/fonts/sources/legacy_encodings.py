"""Fonts that declare a Latin encoding but use a legacy CJK, Vietnamese or Cyrillic one."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pdfminer_differences.data import load_encoding_table
from pdfminer_differences.data.base_encodings import SINGLE_BYTE_CODES, BaseEncoding
from pdfminer_differences.data.glyph_names import glyph_name_to_unicode
from pdfminer_differences.fonts import code_pages
from pdfminer_differences.fonts.font import Font, cache_per_font, strip_subset_tag
from pdfminer_differences.fonts.heuristics import tex
from pdfminer_differences.fonts.sources import built_in, simple_encodings, standard
from pdfminer_differences.lazy_regex import compile_lazily

# By code page: patterns for the fonts' native names, and for the start of their English names.
_CJK_FONT_NAMES = {
    "gbk": ("宋|体|隶|幼圆|雅黑|行楷|新魏", "N?SimSun|Sim(Hei|Kai|Fang)|KaiTi|FangSong"),
    "cp950": ("體|細明|標楷", "P?MingLiU|DFKai"),
    "cp932": ("明朝|ゴシック", "MS-? ?P?(Mincho|Gothic)"),
    "cp949": ("바탕|굴림|돋움|궁서|명조|고딕", "Batang|Gulim|Dotum|Gungsuh"),
}
_LEAD_BYTES = range(0xE0, 0xEB)  # in all four code pages

_TCVN3_FONT_NAME = compile_lazily(r"(\.?)Vn[A-Z3]")  # .VnTime, .Vn3DH
_VNI_FONT_NAME = compile_lazily(r"VNI[- ]?[A-Z]")  # VNI-Times
_ALL_CAPS_FONT_NAME = r"[^-,]*[a-z\dD]H(?![a-z])"  # .VnTimeH draws lowercase codes as capitals
_VIETNAMESE_LETTER = "[ăđơư\u1ea0-\u1ef9]"
# Producers map WinAnsi's mu and middle dot to these.
_CONFUSABLE_POSITIONS = {"\u03bc": 0xB5, "\u2219": 0xB7}
_SOFT_HYPHEN_CODE = 0xAD
_SYMBOL_CMAP_RANGE = range(0xF000, 0xF100)

_MIN_CYRILLIC_GLYPH_COUNT = 4  # in an unnamed font, fewer Latin glyphs may match by chance


def decode_double_byte(font: Font, code: int) -> str | None:
    """Return the text of `code` in the font's CJK code page, if it has one."""
    name = detect_code_page(font)
    return code_pages.decode_printable(code_pages.get_code_bytes(code), name) if name else None


@cache_per_font
def detect_code_page(font: Font) -> str | None:
    """Return the Windows code page of a simple font with Chinese, Japanese or Korean strings.

    Such a font declares WinAnsiEncoding and is not embedded. Viewers identify it by name, and use
    the system font.
    """
    font_dictionary = font.dictionary
    if (
        font_dictionary.program
        or font_dictionary.to_unicode
        or font_dictionary.differences
        or font_dictionary.subtype != "TrueType"
    ):
        return None
    if font_dictionary.base_encoding not in (None, BaseEncoding.WIN_ANSI):
        return None
    if font_dictionary.widths and not all(map(font_dictionary.widths.get, _LEAD_BYTES)):
        return None  # Word lists only the widths that it uses, for text that is really WinAnsi
    # a non-UTF-8 name was decoded as Latin-1
    legacy_name = font_dictionary.name.encode("latin-1", "ignore")
    for name, (native_pattern, english_pattern) in _CJK_FONT_NAMES.items():
        if re.search(native_pattern, legacy_name.decode(name, "replace")):
            return name
        # A name in English or UTF-8, such as SimSun, counts only in a font flagged as symbolic.
        if font.is_symbolic and re.search(
            f"{native_pattern}|^({english_pattern})", font_dictionary.name
        ):
            return name
    return None


class _VietnameseEncoding(NamedTuple):
    names: Mapping[int, str]  # by position in WinAnsi
    is_all_caps: bool


def decode_vietnamese(font: Font, code: int) -> str | None:
    """Return the letter that a TCVN3 or VNI font draws at the WinAnsi position of `code`."""
    encoding = _detect_vietnamese_encoding(font)
    if not encoding or (position := get_win_ansi_position(font, code)) is None:
        return None
    text = glyph_name_to_unicode(encoding.names.get(position, ""))
    if not text and chr(position).isascii() and chr(position).isalpha():
        text = chr(position)
    return text.upper() if text and encoding.is_all_caps else text


def get_win_ansi_position(font: Font, code: int) -> int | None:
    mapped_text = (
        standard.lookup_to_unicode(font, code)
        or simple_encodings.lookup_adobe_name(font, code)
        or built_in.lookup_program_glyph(font, code)
        or (not font.dictionary.composite and simple_encodings.decode_assumed_win_ansi(font, code))
    )
    if not mapped_text or len(mapped_text) > 1:
        return None
    if (
        mapped_text == "-" and code == _SOFT_HYPHEN_CODE
    ):  # WinAnsi has two, and this one is TCVN3's ư
        return code
    return (
        ord(mapped_text) & 0xFF
        if ord(mapped_text) in _SYMBOL_CMAP_RANGE
        else _CONFUSABLE_POSITIONS.get(mapped_text, ord(mapped_text))
    )


@cache_per_font
def _detect_vietnamese_encoding(font: Font) -> _VietnameseEncoding | None:
    name = strip_subset_tag(font.dictionary.name)
    if match := _TCVN3_FONT_NAME.match(name):
        # Accept a name without its dot only in TrueType: producers drop it, but TeX's Type 1 fonts,
        # such as VnCharter, never had one and are not TCVN3.
        if not match[1] and font.dictionary.subtype not in ("TrueType", "CIDFontType2"):
            return None
        encoding = _VietnameseEncoding(
            load_encoding_table("tcvn3"), bool(re.match(_ALL_CAPS_FONT_NAME, name))
        )
    elif _VNI_FONT_NAME.match(name):
        encoding = _VietnameseEncoding(load_encoding_table("vni"), is_all_caps=False)
    else:
        return None
    return None if _has_vietnamese_mappings(font) else encoding


def _has_vietnamese_mappings(font: Font) -> bool:
    """Return True if a code maps to a Vietnamese letter outside WinAnsi, as in a Unicode font."""
    codes = {*SINGLE_BYTE_CODES, *font.dictionary.widths}
    mapped_texts = (
        standard.lookup_to_unicode(font, code) or standard.lookup_glyph_name(font, code)
        for code in codes
    )
    return bool(re.search(_VIETNAMESE_LETTER, "".join(filter(None, mapped_texts)), re.IGNORECASE))


def decode_ams_cyrillic(font: Font, code: int) -> str | None:
    """Return the text of `code` in an AMS Cyrillic font, whose glyph names are Latin: /W is Щ.

    This source precedes ToUnicode, which most producers derive from those names.
    """
    text = _decode_ams_cyrillic_font(font).get(code)
    if text and any(
        "\u0400" <= character <= "\u04ff" for character in font.to_unicode.get(code) or ""
    ):
        return None
    return text


@cache_per_font
def _decode_ams_cyrillic_font(font: Font) -> Mapping[int, str | None]:
    font_dictionary = font.dictionary
    if font_dictionary.name.rpartition("+")[2].upper().startswith("WNCY"):
        positions = _get_ams_cyrillic_positions(font.glyph_names)
    elif font_dictionary.subtype == "Type3":  # dvips names its bitmaps the same way
        names = {
            code: name for code, name in font_dictionary.differences.items() if name != ".notdef"
        }
        table = load_encoding_table("tex_ams_cyrillic")
        matches_table = all(table.get(code) == name for code, name in names.items())
        positions = (
            {code: code for code in names}
            if matches_table and len(names) >= _MIN_CYRILLIC_GLYPH_COUNT
            else {}
        )
        positions = positions if positions and tex.is_ot2(font, positions) else {}
    else:
        return {}
    return {code: tex.get_tex_text("ot2", position) for code, position in positions.items()}


def _get_ams_cyrillic_positions(names: Mapping[int, str]) -> dict[int, int]:
    by_name = {name: position for position, name in load_encoding_table("tex_ams_cyrillic").items()}
    return {code: by_name[name] for code, name in names.items() if name in by_name}
