"""Infers text from glyph IDs in a known glyph order.

Arial, Times New Roman and many other fonts use the standard Macintosh order. Word's equations
select Cambria Math's glyphs by ID, bypassing its `cmap`.
"""

import re
from collections.abc import Collection, Mapping
from functools import cache

from pdfminer_differences.data import load_encoding_table, read_table_rows
from pdfminer_differences.data.glyph_names import glyph_name_to_unicode
from pdfminer_differences.data.standard_fonts import get_glyph_width, get_standard_font_name
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.dictionary import FontDictionary
from pdfminer_differences.fonts.font import Font, cache_per_font, strip_subset_tag
from pdfminer_differences.fonts.heuristics import InferredEncoding
from pdfminer_differences.fonts.heuristics.width_agreement import WidthAgreement, compare_widths
from pdfminer_differences.fonts.mapping import Source

_ASCII_GLYPH_IDS = range(3, 98)  # after these, the order differs between fonts
# Arial and Times New Roman continue the order, but omit the no-break space and the apple.
_NO_BREAK_SPACE_ID, _APPLE_ID = 172, 210
_WIDTH_TOLERANCE = 2  # thousandths of an em, for rounding from 2048 units
_MIN_DISTINCT_WIDTHS = 3  # many glyphs share a width, so one or two match by chance
# a few symbols differ from the standard font's; in a reordered subset, many do
_MIN_WIDTH_MATCH_RATIO = 0.9

CAMBRIA_MATH_UNMAPPED_RANGE = range(
    0x530, 0x1D00
)  # from Armenian on: the font has no character here
_MATH_ITALIC_IDS = range(1827, 1879)  # as code points, these are Syriac
_MATH_SYMBOL_IDS = range(2868, 4700)  # as code points, these are Indic or Ethiopic
_MAX_SUBSET_GLYPH_COUNT = 1000  # with more, the widths array covers the whole font
_MIN_KNOWN_GLYPH_RATIO = 0.7  # of a subset's glyphs; the table lacks the rarer ones


def decode_mac_glyph_ids(
    glyph_ids: Mapping[int, int], font_dictionary: FontDictionary
) -> dict[int, str]:
    """Return the text of each code in `glyph_ids`, or an empty dict if the widths disagree."""
    order = load_encoding_table("mac_glyph_order")
    names = _get_core_font_names(glyph_ids, font_dictionary)
    is_certain = bool(names)
    names = names or {
        code: order[glyph_id]
        for code, glyph_id in glyph_ids.items()
        if glyph_id in _ASCII_GLYPH_IDS
    }
    texts = {code: glyph_name_to_unicode(name) or "" for code, name in names.items()}
    pairs = ((text, font_dictionary.widths.get(code, 0)) for code, text in texts.items())
    return texts if is_certain or compare_widths(pairs) is WidthAgreement.AGREE else {}


def _get_core_font_names(
    glyph_ids: Mapping[int, int], font_dictionary: FontDictionary
) -> dict[int, str]:
    """Return glyph names by code for Arial or Times New Roman.

    The result is empty unless the widths equal those of Helvetica or Times.
    """
    family = re.fullmatch(
        r"((?:Arial|Times ?New).*?)(?:-Identity-H)?", strip_subset_tag(font_dictionary.name)
    )
    standard = get_standard_font_name(family[1]) if family else None
    if not standard:
        return {}
    order = load_encoding_table("mac_glyph_order")
    mac_indices = {
        code: glyph_id + (glyph_id >= _NO_BREAK_SPACE_ID) for code, glyph_id in glyph_ids.items()
    }
    names = {
        c: order[mac_index]
        for c, mac_index in mac_indices.items()
        if _ASCII_GLYPH_IDS.start <= mac_index < _APPLE_ID and font_dictionary.widths.get(c)
    }
    standard_widths = {
        code: width for code, name in names.items() if (width := get_glyph_width(standard, name))
    }
    matching_names = {
        c: names[c]
        for c, w in standard_widths.items()
        if abs(font_dictionary.widths[c] - w) <= _WIDTH_TOLERANCE
    }
    is_varied = len({standard_widths[code] for code in matching_names}) >= _MIN_DISTINCT_WIDTHS
    return (
        matching_names
        if is_varied and len(matching_names) >= _MIN_WIDTH_MATCH_RATIO * len(standard_widths)
        else {}
    )


@cache_per_font
def decode_cids_in_mac_order(font: Font) -> dict[int, str]:
    glyph_ids = {cid: glyphs.get_glyph_id_for_cid(font, cid) for cid in font.dictionary.widths}
    return decode_mac_glyph_ids(glyph_ids, font.dictionary)


@cache
def load_cambria_math_order() -> Mapping[int, str]:
    """Return Cambria Math's text by glyph ID."""
    return {
        glyph_id: text
        for first_id, characters in read_table_rows("cambria_math")
        for glyph_id, text in enumerate(characters, int(first_id))
    }


@cache_per_font
def has_cambria_math_name(font: Font) -> bool:
    names = (font.dictionary.name, *font.dictionary.other_names)
    return any("Cambria" in name and "Math" in name for name in names)


@cache_per_font
def get_cambria_math_glyph_ids(font: Font) -> dict[int, int]:
    """Return each code's Cambria Math glyph ID, or an empty dict for any other glyph order."""
    if font.dictionary.composite:
        used_ids = {
            *font.mapped_texts,
            *(cid for cid, width in font.dictionary.widths.items() if width),
        }
        used_ids = set(font.mapped_texts) if len(used_ids) > _MAX_SUBSET_GLYPH_COUNT else used_ids
        if not _has_cambria_math_order(font, used_ids):
            return {}
        return {glyph_id: glyph_id for glyph_id in {*used_ids, *load_cambria_math_order()}}
    names = font.dictionary.differences.items()
    ids_by_code = {code: int(name[1:]) for code, name in names if re.fullmatch(r"g\d{1,4}", name)}
    return ids_by_code if _has_cambria_math_order(font, ids_by_code.values()) else {}


def _has_cambria_math_order(font: Font, used_ids: Collection[int]) -> bool:
    """Return True if `used_ids` are glyph IDs of Cambria Math.

    A font with a generated name must map both letter IDs and symbol IDs to themselves. No real text
    mixes those scripts.
    """
    high_ids = [glyph_id for glyph_id in used_ids if glyph_id in CAMBRIA_MATH_UNMAPPED_RANGE]
    if not high_ids or not (
        has_cambria_math_name(font) or _has_identity_mapped_math(font, high_ids)
    ):
        return False
    return sum(
        glyph_id in load_cambria_math_order() for glyph_id in high_ids
    ) >= _MIN_KNOWN_GLYPH_RATIO * len(high_ids)


def _has_identity_mapped_math(font: Font, high_ids: list[int]) -> bool:
    identity_ids = [
        glyph_id for glyph_id in high_ids if font.mapped_texts.get(glyph_id) == chr(glyph_id)
    ]
    return any(n in _MATH_ITALIC_IDS for n in identity_ids) and any(
        n in _MATH_SYMBOL_IDS for n in identity_ids
    )


def infer_mac_order(font: Font) -> InferredEncoding | None:
    texts = decode_cids_in_mac_order(font)
    return InferredEncoding(Source.GLYPH_ORDER, texts) if texts else None


def infer_cambria_math_order(font: Font) -> InferredEncoding | None:
    glyph_ids = get_cambria_math_glyph_ids(font) if has_cambria_math_name(font) else {}
    texts = {code: load_cambria_math_order().get(glyph_id) for code, glyph_id in glyph_ids.items()}
    return InferredEncoding(Source.GLYPH_ORDER, texts) if texts else None
