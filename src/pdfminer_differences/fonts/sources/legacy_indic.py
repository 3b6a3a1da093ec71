"""The encodings of 8-bit Indic fonts, which draw parts of letters at Latin positions."""

import re
from collections.abc import Mapping
from functools import cache

from pdfminer_differences.data import read_table_rows
from pdfminer_differences.fonts.font import Font, cache_per_font, strip_subset_tag
from pdfminer_differences.fonts.sources.legacy_encodings import get_win_ansi_position
from pdfminer_differences.lazy_regex import compile_lazily

HOOK = "\u25cc"  # the text of the stroke that turns Preeti's प into फ; alone it has no meaning

# Each group is named after its table. A longer word, as in PreetiSans, is another font.
_FONT_NAME = compile_lazily(
    r"(?i)(?:(?P<preeti>preeti)|(?P<kantipur>kantipur)|(?P<sagarmatha>sagarmatha)"
    r"|(?P<himali>fontasy\W?_?\W?himali)|(?P<pcs_nepali>pcs[\W_]?nepali)"
    r"|(?P<kruti_dev>kruti[\W_]?dev|dev[\W_]?lys)"
    r"|(?P<bamini>baa?mini|kalaham|tharmini|geethapria)|(?P<sun_tommy>sun[\W_]?tommy))"
    r"(?:tt|tamil|plain|normal|regular|bold|italic)*(?![a-z])"
)
_BASE_ENCODINGS = {
    **dict.fromkeys(("kantipur", "sagarmatha", "himali", "pcs_nepali"), "preeti"),
    "sun_tommy": "bamini",
}
_INDIC_CHARACTER = "[\u0900-\u0dff]"


@cache_per_font
def detect_encoding_by_name(font: Font) -> str | None:
    """Return the encoding that the name of `font` indicates, unless it is a Unicode edition."""
    match = _FONT_NAME.match(strip_subset_tag(font.dictionary.name))
    if not match or re.search(_INDIC_CHARACTER, "".join(font.mapped_texts.values())):
        return None
    return match.lastgroup


def decode_code(font: Font, code: int, encoding: str) -> str | None:
    """Return the text of the glyph that `encoding` has at the WinAnsi position of `code`."""
    position = get_win_ansi_position(font, code)
    if position is None:
        return None
    if chr(position).isspace():
        return " "
    if position > 0xFF:  # WinAnsi has some of these characters, from 0x80 to 0x9F
        position = int.from_bytes(chr(position).encode("cp1252", "ignore"))
    return load_glyph_texts(encoding).get(position)


@cache
def load_glyph_texts(encoding: str) -> Mapping[int, str]:
    """Return the text of each glyph of `encoding`, by WinAnsi position."""
    base = _BASE_ENCODINGS.get(encoding)
    texts = dict(load_glyph_texts(base)) if base else {}
    for row in read_table_rows(f"legacy_indic/{encoding}"):
        texts |= {int(field[:2], 16): field[3:] for field in row}
    return {position: text for position, text in texts.items() if text != "\ufffd"}
