"""The lookups of ISO 32000-1, 9.10.2, and composite fonts whose codes are Unicode."""

from pdfminer_differences.data.glyph_names import dingbat_to_unicode, glyph_name_to_unicode
from pdfminer_differences.data.unicode import is_valid_character
from pdfminer_differences.fonts.cmaps.predefined import get_collection_text
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.heuristics.glyph_order import decode_cids_in_mac_order
from pdfminer_differences.fonts.heuristics.width_agreement import WidthAgreement, compare_widths

_ASCII_CODES = range(128)


def lookup_to_unicode(font: Font, code: int) -> str | None:
    if not font.dictionary.to_unicode:  # avoids a lookup per code in most fonts
        return None
    text = font.to_unicode.get(code)
    if text and not text.isprintable():
        text = text.strip("\0")
        if not text or not all(map(is_valid_character, text)):
            return None
    return None if text is None or "\ufffd" in text else text


def lookup_glyph_name(font: Font, code: int) -> str | None:
    name = font.get_glyph_name(code)
    if not name:
        return None
    return dingbat_to_unicode(name) if font.is_dingbats else glyph_name_to_unicode(name)


def lookup_collection(font: Font, code: int) -> str | None:
    """Return the text of the CID of `code` in the font's Adobe character collection."""
    name = font.collection
    if not name:
        return None
    cid = font.cid_encoding.get_cid(code)
    text = get_collection_text(name, cid) if cid else None  # CID 0 is .notdef
    return None if text == "\ufffd" else text


def lookup_collection_or_unicode_cmap(font: Font, code: int) -> str | None:
    """Like `lookup_collection`, but prefer a Unicode CMap's code: ～ and 〜 may share a CID."""
    text = lookup_collection(font, code)
    character = text and font.cid_encoding.get_character(code)
    return character if character and character.isprintable() else text


def decode_unicode_code(font: Font, code: int) -> str | None:
    """Return `code` as a character, if the font declares that its codes are Unicode."""
    text = font.cid_encoding.get_character(code)
    if not text and code <= 0xFFFF and _has_unicode_codes(font):
        text = chr(code)
    return text if text and is_valid_character(text) else None


@cache_per_font
def _has_unicode_codes(font: Font) -> bool:
    cid_font = font.dictionary.composite
    if not cid_font:
        return False
    if "UCS2" in font.cid_encoding.name or "UTF16" in font.cid_encoding.name:
        return True
    declares_identity = (
        "Identity" in cid_font.to_unicode_name or "Identity" in font.to_unicode.parent_name
    )
    if not declares_identity and cid_font.collection != "Adobe-UCS":
        return False
    # Verify with the widths: some producers declare this for codes that are glyph IDs.
    widths = font.dictionary.widths
    agreement = compare_widths((chr(code), widths.get(code, 0)) for code in _ASCII_CODES)
    if agreement is not WidthAgreement.UNDECIDED:
        return agreement is WidthAgreement.AGREE
    return declares_identity and all(
        text == chr(cid)
        for cid, text in decode_cids_in_mac_order(font).items()
        if cid in _ASCII_CODES
    )
