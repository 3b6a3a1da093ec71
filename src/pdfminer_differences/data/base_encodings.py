"""The base encodings of simple fonts."""

from collections.abc import Mapping
from enum import Enum
from functools import cache

from pdfminer.latin_enc import ENCODING as LATIN_ENCODINGS

from pdfminer_differences.data import load_encoding_table

SINGLE_BYTE_CODES = range(256)


class BaseEncoding(Enum):
    """The encodings of ISO 32000-1, Annex D."""

    STANDARD = "StandardEncoding"
    WIN_ANSI = "WinAnsiEncoding"
    MAC_ROMAN = "MacRomanEncoding"
    MAC_EXPERT = "MacExpertEncoding"
    SYMBOL = "Symbol"
    ZAPF_DINGBATS = "ZapfDingbats"


@cache
def get_base_glyph_names(base: BaseEncoding) -> Mapping[int, str]:
    """Return the glyph names of `base`, by code."""
    latin = (BaseEncoding.STANDARD, BaseEncoding.MAC_ROMAN, BaseEncoding.WIN_ANSI)
    if base not in latin:
        return load_encoding_table(base.name.lower())
    column = latin.index(base)
    names = {code: name for name, *codes in LATIN_ENCODINGS if (code := codes[column])}
    if base is not BaseEncoding.STANDARD:
        names.update(load_encoding_table(f"{base.name.lower()}_additions"))
    return names
