"""The charset and encoding of a CFF program (Adobe Technical Note 5176)."""

import struct
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from pdfminer_differences.data import load_encoding_table
from pdfminer_differences.data.base_encodings import BaseEncoding, get_base_glyph_names
from pdfminer_differences.fonts.programs import truetype
from pdfminer_differences.fonts.programs.sfnt import SfntReader, is_sfnt

_SUPPLEMENT_FLAG = 0x80
_LAST_PREDEFINED_CHARSET = 2


def read_encoding(data: bytes) -> Mapping[int, str] | None:
    data = _unwrap_cff(data)
    top_dict = read_top_dict(data)
    if "ROS" in top_dict.rawDict:  # a CID-keyed program has no names
        return None
    offset = top_dict.rawDict.get("Encoding", 0)
    if offset == 0:
        return get_base_glyph_names(BaseEncoding.STANDARD)
    if offset == 1:
        return load_encoding_table("cff_expert")
    return _read_custom_encoding(data, offset, top_dict)


def _unwrap_cff(data: bytes) -> bytes:
    cff_data = SfntReader(data)[b"CFF "] if is_sfnt(data) else data
    if not cff_data:
        raise ValueError("no CFF table")
    return cff_data


def read_top_dict(data: bytes) -> Any:
    from fontTools.cffLib import CFFFontSet  # slow to import, and rarely needed

    fonts = CFFFontSet()
    fonts.decompile(BytesIO(_unwrap_cff(data)), None, isCFF2=False)
    top_dict = fonts[0]
    top_dict.rawDict.setdefault("charset", 0)  # the specification's default, which fontTools omits
    if "ROS" in top_dict.rawDict and top_dict.rawDict["charset"] <= _LAST_PREDEFINED_CHARSET:
        # Assume that CID equals glyph ID: a predefined charset contains names, not CIDs.
        top_dict.charset = [".notdef", *(f"cid{cid:05}" for cid in range(1, top_dict.numGlyphs))]
    return top_dict


def _read_custom_encoding(data: bytes, offset: int, top_dict: Any) -> dict[int, str]:
    """Parse a custom encoding (section 12).

    fontTools' parser drops supplements, and code 0, which is TeX's minus.
    """
    encoding_format, count = data[offset : offset + 2]
    start = offset + 2
    if encoding_format & ~_SUPPLEMENT_FLAG == 0:
        end = start + count
        codes = list(data[start:end])
    else:
        end = start + 2 * count
        runs = struct.iter_unpack("BB", data[start:end])
        codes = [code for first, remaining in runs for code in range(first, first + remaining + 1)]
    names = dict(zip(codes, top_dict.charset[1:], strict=False))
    if encoding_format & _SUPPLEMENT_FLAG:
        supplement = data[end + 1 : end + 1 + 3 * data[end]]
        names.update(
            (code, top_dict.strings[sid]) for code, sid in struct.iter_unpack(">BH", supplement)
        )
    return names


def read_glyph_tables(data: bytes) -> truetype.GlyphTables:
    sfnt_tables = truetype.read_glyph_tables(data) if is_sfnt(data) else truetype.GlyphTables()
    top_dict = read_top_dict(data)
    if "ROS" in top_dict.rawDict:  # fontTools names each glyph cid00123
        return sfnt_tables._replace(
            by_cid={
                int(name[3:]): glyph_id
                for glyph_id, name in enumerate(top_dict.charset)
                if glyph_id
            }
        )
    return sfnt_tables._replace(names=dict(enumerate(top_dict.charset)))
