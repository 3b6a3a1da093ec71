"""Glyph names to Unicode: the Adobe Glyph List specification (section 2), and extensions."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from pdfminer.glyphlist import glyphname2unicode as ADOBE_GLYPH_LIST

from pdfminer_differences.data import load_name_table

__all__ = ["ADOBE_GLYPH_LIST", "LIGATURE_NAMES", "dingbat_to_unicode", "glyph_name_to_unicode"]

LIGATURE_NAMES = frozenset({"ff", "fi", "fl", "ffi", "ffl"})


_SIZE_VARIANT_NAME = r"(.+?)([bB]ig+|wide|wider|widest|(text|display|disp))\d?"
_MIN_STEM_LENGTH = 3  # a shorter stem before "big" or "text" is not a size variant


@lru_cache(maxsize=4096)
def glyph_name_to_unicode(name: str) -> str | None:
    """Return the text of the glyph `name`, or None if unknown. Ligature names give letters."""
    return _decode_glyph_name(name, {})


def dingbat_to_unicode(name: str) -> str | None:
    """Like `glyph_name_to_unicode`, but the ZapfDingbats glyph list takes precedence."""
    return _decode_glyph_name(name, load_name_table("zapf_dingbats"))


def _decode_glyph_name(name: str, font_glyph_list: Mapping[str, str]) -> str | None:
    # Step 1: drop everything from the first period on.
    stem = name.partition(".")[0]
    # Step 2: split the remainder into components at underscores.
    components = stem.split("_")
    # Step 3: map each component to a string, and join the strings.
    return (
        "".join(font_glyph_list.get(part) or _decode_component(part) for part in components) or None
    )


def _decode_component(component: str) -> str:
    """Apply the clauses of step 3 in order. The caller applies the first, for ZapfDingbats."""
    # The only deviation from the specification: fi gives two letters, not U+FB01.
    if component in LIGATURE_NAMES:
        return component
    # A component that is in the list maps to its characters there.
    if component in ADOBE_GLYPH_LIST:
        return ADOBE_GLYPH_LIST[component]
    # "uni" and groups of four upper-case hexadecimal digits: one character for each group.
    if re.fullmatch("uni([0-9A-F]{4})+", component):
        return _decode_scalar_values(re.findall("[0-9A-F]{4}", component))
    # "u" and four to six such digits: one character.
    if re.fullmatch("u[0-9A-F]{4,6}", component):
        return _decode_scalar_values([component[1:]])
    # Any other component maps to the empty string.
    return ""


def _decode_scalar_values(hex_values: list[str]) -> str:
    """Return the characters of `hex_values`, or "" if one is a surrogate or above U+10FFFF."""
    values = [int(hex_value, 16) for hex_value in hex_values]
    if any(0xD800 <= value <= 0xDFFF or value > 0x10FFFF for value in values):
        return ""
    return "".join(map(chr, values))


def extra_name_to_unicode(name: str) -> str | None:
    """Return the text of a TeX, Linotype catalogue, single-character or lowercase-hex `name`."""
    if len(name) == 1:
        return name if "!" <= name <= "~" else None
    stem = name.partition(".")[0]
    if "_" in stem:
        return "".join(any_name_to_unicode(part) or "" for part in stem.split("_")) or None
    if digits := re.fullmatch(r"(uni|u)([0-9A-Fa-f]{4,})", stem):
        return glyph_name_to_unicode(digits[1] + digits[2].upper())
    return (
        load_name_table("tex").get(stem)
        or _decode_size_variant(stem)
        or load_name_table("catalogue").get(stem)
    )


def any_name_to_unicode(name: str) -> str | None:
    return glyph_name_to_unicode(name) or extra_name_to_unicode(name)


def _decode_size_variant(name: str) -> str | None:
    """Return the text of a TeX size variant, such as `parenleftBig` or `summationdisplay`."""
    match = re.fullmatch(_SIZE_VARIANT_NAME, name)
    if not match or len(match[1]) < _MIN_STEM_LENGTH:
        return None
    stem, _, is_operator = match.groups()
    large_operator = load_name_table("big_operators").get(stem) if is_operator else None
    return large_operator or load_name_table("tex").get(stem) or glyph_name_to_unicode(stem)


@cache
def load_adobe_private_use() -> Mapping[str, str]:
    """Return replacements for the AGL's private-use characters. Small capitals become lowercase."""
    replacements = {}
    for name, character in ADOBE_GLYPH_LIST.items():
        if not "\uf600" <= character <= "\uf8ff":
            continue
        if name in load_name_table("private_use"):
            replacements[character] = load_name_table("private_use")[name]
        elif variant := re.fullmatch("(.+)(small|oldstyle|superior|inferior)", name):
            replacements[character] = ADOBE_GLYPH_LIST[variant[1].lower()]
    return replacements
