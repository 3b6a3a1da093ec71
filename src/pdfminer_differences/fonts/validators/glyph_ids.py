"""Glyph IDs mistaken for Unicode code points, or for CIDs of an Adobe character collection.

Printer drivers write a ligature's glyph ID to ToUnicode as its character.
"""

import unicodedata
from itertools import islice

from pdfminer_differences.data.unicode import get_script
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.cmaps.predefined import SUPPLEMENT_SIZES, get_collection_text
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.heuristics import glyph_order
from pdfminer_differences.fonts.mapping import Source, UnicodeMapping
from pdfminer_differences.fonts.programs import ProgramFormat
from pdfminer_differences.fonts.programs.sfnt import SfntReader
from pdfminer_differences.fonts.validators import ValidationFailure

_PLANE_16 = 0x100000  # private use; some drivers add it to the glyph ID
_MIN_SUSPECT_GLYPH_ID = 0x100  # in many fonts a Latin-1 glyph's ID equals its code point
_UNRELATED_SCRIPT_RANGE = range(0x530, 0x1E00)  # from Armenian on: these seldom share a font
_MAX_SCRIPT_COUNT = 2  # a correct ToUnicode may use two: Bengali uses Devanagari's danda
_REASON = "ToUnicode uses the glyph ID as the code point"

# Glyph IDs in Calibri, whose ligatures Office uses by default: staƟon, beƩer, diīerent.
_CALIBRI_LIGATURES = {
    299: "ff",
    302: "fi",
    312: "ffi",
    327: "fl",
    332: "ft",
    414: "tf",
    415: "ti",
    425: "tt",
    427: "tti",
}
_CALIBRI_LETTERS = {258: "a", 286: "e", 410: "t"}

_COLLECTION_SAMPLE_SIZE = 200  # a font in another order mismatches in nearly every glyph


def check_cambria_math_glyph_id(
    font: Font, code: int, mapped_text: str
) -> ValidationFailure | None:
    """Reject `mapped_text` if its code point is a Cambria Math glyph ID.

    The IDs remain in ToUnicode even if the subset is renumbered: "x = y" is "ݔ ൌ ݕ".
    """
    if len(mapped_text) != 1:
        return None
    has_name, is_outside_cmap = (
        glyph_order.has_cambria_math_name(font),
        ord(mapped_text) in glyph_order.CAMBRIA_MATH_UNMAPPED_RANGE,
    )
    if not has_name and (
        ord(mapped_text) != code or not font.dictionary.composite or _has_unicode_codes(font)
    ):
        return None
    # Unicode normalization turns U+0374, the glyph ID of 2, into U+02B9.
    is_identity = (
        font.dictionary.composite
        and code < _PLANE_16
        and mapped_text in (chr(code), _normalize_code_point(code))
    )
    if is_identity and code in glyph_order.get_cambria_math_glyph_ids(font):
        original_id = code
    elif has_name and is_outside_cmap:
        original_id = ord(mapped_text)
    else:
        return None
    glyph_id = glyphs.get_glyph_id(font, code)
    if glyph_id and glyphs.get_glyph_tables(font).by_unicode.get(ord(mapped_text)) == glyph_id:
        return None
    if glyph_id and (text := glyphs.get_texts_by_glyph_id(font).get(glyph_id)):
        return ValidationFailure(_REASON, UnicodeMapping(text, Source.PROGRAM))
    text = glyph_order.load_cambria_math_order().get(original_id)
    return ValidationFailure(_REASON, UnicodeMapping(text, Source.GLYPH_ORDER) if text else None)


def _normalize_code_point(code: int) -> str:
    return unicodedata.normalize("NFC", chr(code))


def check_glyph_id_as_text(font: Font, code: int, mapped_text: str) -> ValidationFailure | None:
    """Reject `mapped_text` if its code point is only the glyph ID of `code`."""
    if not _is_identity_mapping(code, mapped_text):
        return None
    glyph_id = glyphs.get_glyph_id(font, code)
    if glyph_id != code or _has_unicode_codes(font):
        return None
    # The mapping can be correct by coincidence: ą is U+0105, and glyph 0x105 of Arial.
    if glyphs.get_glyph_tables(font).by_unicode.get(ord(mapped_text)) == glyph_id:
        return None
    if text := glyphs.get_texts_by_glyph_id(font).get(glyph_id):
        return ValidationFailure(_REASON, UnicodeMapping(text, Source.PROGRAM))
    if glyph_id in _CALIBRI_LIGATURES and _is_calibri(font):
        return ValidationFailure(
            _REASON, UnicodeMapping(_CALIBRI_LIGATURES[glyph_id], Source.GLYPH_ORDER)
        )
    return (
        ValidationFailure(_REASON)
        if ord(mapped_text) >= _PLANE_16 or _has_systematic_identity_mappings(font)
        else None
    )


def _is_identity_mapping(code: int, mapped_text: str) -> bool:
    if len(mapped_text) != 1:
        return False
    return ord(mapped_text) == _PLANE_16 + code or ord(mapped_text) == code >= _MIN_SUSPECT_GLYPH_ID


@cache_per_font
def _has_unicode_codes(font: Font) -> bool:
    """Return True if the codes are intended as Unicode code points.

    They are if most Latin letters map to themselves, or if ToUnicode has only long ranges.
    """
    mapped_texts = font.mapped_texts
    identity_flags = [code == ord(mapped_texts[code][0]) for code in _find_latin_letter_codes(font)]
    return 2 * sum(identity_flags) > len(identity_flags) or not mapped_texts


def _is_calibri(font: Font) -> bool:
    has_calibri_order = any(
        font.mapped_texts.get(n) == text for n, text in _CALIBRI_LETTERS.items()
    )
    return has_calibri_order or "Calibri" in font.dictionary.name


@cache_per_font
def _has_systematic_identity_mappings(font: Font) -> bool:
    """Return True if too many codes map to their own value for it to be coincidence.

    One range of glyph IDs may equal its code points by coincidence. Identity mappings on both sides
    of a Latin letter are not one range.
    """
    identity_codes = sorted(
        c for c, mapped_text in font.mapped_texts.items() if _is_identity_mapping(c, mapped_text)
    )
    if identity_codes and any(
        identity_codes[0] < code < identity_codes[-1] for code in _find_latin_letter_codes(font)
    ):
        return True
    # A math font has no Latin letters, so count the scripts instead: "x = (" maps to "ݔ ൌ ሺ".
    scripts = {get_script(chr(code)) for code in identity_codes if code in _UNRELATED_SCRIPT_RANGE}
    return len(scripts - {None}) > _MAX_SCRIPT_COUNT


def _find_latin_letter_codes(font: Font) -> list[int]:
    return [
        code
        for code, mapped_text in font.mapped_texts.items()
        if mapped_text.isascii() and mapped_text.isalpha()
    ]


def check_collection_order(font: Font, code: int, mapped_text: str) -> ValidationFailure | None:
    """Reject `mapped_text` if a TrueType font declares a collection but its CIDs are glyph IDs."""
    return (
        ValidationFailure("the program is not in the collection's order")
        if _has_wrong_collection(font)
        else None
    )


@cache_per_font
def _has_wrong_collection(font: Font) -> bool:
    cid_font = font.dictionary.composite
    # A non-identity CMap or a CIDToGIDMap shows that the producer used real CIDs.
    if not cid_font or cid_font.cid_to_gid or cid_font.encoding not in ("Identity-H", "Identity-V"):
        return False
    if (
        font.dictionary.subtype != "CIDFontType2"
        or font.program_format is not ProgramFormat.TRUETYPE
    ):
        return False
    collection = font.collection or ""
    if pairs := list(
        islice(glyphs.get_glyph_tables(font).characters.items(), _COLLECTION_SAMPLE_SIZE)
    ):
        match_count = sum(
            get_collection_text(collection, glyph_id) == text for glyph_id, text in pairs
        )
        return 2 * match_count < len(pairs)
    # A program in CID order has the glyph count of a supplement, or ends at a used glyph.
    sizes = SUPPLEMENT_SIZES[collection]
    glyph_count = font.read_program(_read_untruncated_glyph_count) or 0
    return (
        glyph_count > sizes[min(cid_font.supplement, len(sizes) - 1)] and glyph_count not in sizes
    )


def _read_untruncated_glyph_count(data: bytes) -> int:
    """Return the glyph count, or 0 if a subsetter may have truncated the font.

    That is possible if the last glyph has an outline.
    """
    offsets = SfntReader(data).read_glyph_offsets()
    return len(offsets) - 1 if offsets[-1] == offsets[-2] else 0
