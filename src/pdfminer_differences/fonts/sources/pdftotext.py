"""Reproduces pdftotext's mappings, including wrong ones. The rules come from its output."""

import re

from pdfminer_differences.data import load_name_table
from pdfminer_differences.data.base_encodings import BaseEncoding, get_base_glyph_names
from pdfminer_differences.data.glyph_names import ADOBE_GLYPH_LIST, LIGATURE_NAMES
from pdfminer_differences.data.unicode import is_valid_character
from pdfminer_differences.fonts.cmaps.predefined import get_reverse_mapped_text
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.programs import ProgramFormat

_DECIMAL_NAME = r"[A-Za-z]{0,2}([-+]?[0-9]{1,9})[^A-Za-z0-9]*"
_HEX_NAME = r"[A-Za-z]?([0-9A-Fa-f]{2})"
_MAX_NUMBERED_RUN_START = 5  # numbered names are ignored if a Differences run starts later
_MAX_TEXT_LENGTH = 8  # pdftotext truncates a name's text to this length
_NON_AGL_NAMES = {"greaterorequalslant": "⩾", "lessorequalslant": "⩽", "similarequal": "≃"}


def lookup_to_unicode(font: Font, code: int) -> str | None:
    text = font.to_unicode.get_ignoring_length(code)
    if text is None:
        return None
    return "".join(c if is_valid_character(c) else "\ufffd" for c in text if c != "\0")


def lookup_collection(font: Font, code: int) -> str | None:
    """Return the text of the CID of `code`, only if a Unicode CMap maps a character to it.

    As in pdfminer, this leaves the italics of Adobe-Japan1 unmapped.
    """
    cid = font.cid_encoding.get_cid(code)
    return get_reverse_mapped_text(font.collection, cid) if font.collection and cid else None


def lookup_glyph_name(font: Font, code: int) -> str | None:
    name = _get_glyph_name(font, code)
    return _decode_glyph_name(name, font.is_dingbats) if name else None


def decode_numbered_name(font: Font, code: int) -> str | None:
    pattern = _detect_number_pattern(font)
    match = pattern and re.fullmatch(pattern, _get_glyph_name(font, code) or "")
    if not match:
        return None
    value = int(match[1], 16 if pattern == _HEX_NAME else 10)
    return _to_character(value) if value > 0 else None


def decode_raw_code(font: Font, code: int) -> str | None:
    """Return `code` as a character, in a font with no ToUnicode or with an unknown glyph name."""
    if font.dictionary.composite:
        is_identity = font.dictionary.composite.collection in ("Adobe-Identity", "Adobe-UCS")
        uses_raw_codes = is_identity and not font.to_unicode
        return _to_character(code) if code and uses_raw_codes else None
    return chr(code) if code and _has_unknown_name(font) else None


def _to_character(value: int) -> str:
    return chr(value) if value <= 0x10FFFF and is_valid_character(chr(value)) else "\ufffd"


def _get_glyph_name(font: Font, code: int) -> str | None:
    """Return the glyph name of `code`, ignoring a Differences run that starts below zero."""
    font = _ignore_standard_encoding(font)
    starts = font.dictionary.run_starts
    in_negative_run = max((start for start in starts if start <= code), default=0) < 0
    name = font.base_encoding.get(code) if in_negative_run else font.get_glyph_name(code)
    if (
        name is None
        and not font.dictionary.base_encoding
        and font.program_format is ProgramFormat.CFF
    ):
        return get_base_glyph_names(BaseEncoding.STANDARD).get(code)
    return name


def _ignore_standard_encoding(font: Font) -> Font:
    """Return `font` without an explicit StandardEncoding, which pdftotext ignores."""
    return (
        _copy_without_base_encoding(font)
        if font.dictionary.base_encoding is BaseEncoding.STANDARD
        else font
    )


@cache_per_font
def _copy_without_base_encoding(font: Font) -> Font:
    return Font(font.dictionary._replace(base_encoding=None), font.diagnostics)


def _decode_glyph_name(name: str, is_dingbats: bool) -> str | None:
    if name in LIGATURE_NAMES:
        return name
    if is_dingbats and name in load_name_table("zapf_dingbats"):
        return load_name_table("zapf_dingbats")[name]
    if name in ("_", "."):
        return name
    stem = name.partition(".")[0]
    if "_" not in stem:
        return _decode_component(stem)
    return "".join(_decode_component(part) or "" for part in stem.split("_"))[:_MAX_TEXT_LENGTH]


def _lookup_listed_name(name: str) -> str | None:
    if len(name) == 1 and "!" <= name <= "~":
        return name
    text = ADOBE_GLYPH_LIST.get(name, "")
    return text if len(text) == 1 else _NON_AGL_NAMES.get(name)


def _decode_component(component: str) -> str | None:
    if text := _lookup_listed_name(component):
        return text
    if re.fullmatch("uni(.{4})+", component):
        groups = [g for g in re.findall(".{4}", component[3:]) if re.fullmatch("[0-9A-Fa-f]+", g)]
    else:
        groups = re.findall(r"\Au([0-9A-Fa-f]{4,6})\Z", component)
    values = [int(group, 16) for group in groups]
    scalar_values = [
        value for value in values if value <= 0x10FFFF and not 0xD800 <= value <= 0xDFFF
    ]
    return "".join(map(_to_character, scalar_values[:_MAX_TEXT_LENGTH])) or None


@cache_per_font
def _has_unknown_name(font: Font) -> bool:
    """Return True if any glyph name is not in a glyph list. uni0416 and f_i count as unknown."""
    dingbat_names = load_name_table("zapf_dingbats") if font.is_dingbats else {}
    return not all(
        name == ".notdef" or name in dingbat_names or _lookup_listed_name(name)
        for name in _ignore_standard_encoding(font).glyph_names.values()
    )


@cache_per_font
def _detect_number_pattern(font: Font) -> str | None:
    """Return the pattern that every Differences name matches, if the runs start low enough."""
    names = font.dictionary.differences.values()
    if names and max(font.dictionary.run_starts, default=0) <= _MAX_NUMBERED_RUN_START:
        for pattern in (_DECIMAL_NAME, _HEX_NAME):
            if all(re.fullmatch(pattern, name) for name in names):
                return pattern
    return None
