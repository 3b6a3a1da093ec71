"""Embedded font programs: format detection, built-in encodings and glyph tables."""

from collections.abc import Mapping
from enum import Enum

from pdfminer_differences.fonts.programs import cff, truetype, type1
from pdfminer_differences.fonts.programs.sfnt import SfntReader, is_sfnt


class ProgramFormat(Enum):
    TYPE1 = "Type 1"
    CFF = "CFF"
    TRUETYPE = "TrueType"


def detect_format(data: bytes) -> ProgramFormat:
    """Return the format of `data` from its content, since font dictionaries often misstate it."""
    if is_sfnt(data):
        # Producers confuse the signatures, and `ttcf` names no format, so check the table tags.
        tags = SfntReader(data).directory
        is_cff = b"CFF " in tags or data.startswith(b"OTTO")
        return ProgramFormat.CFF if is_cff and b"glyf" not in tags else ProgramFormat.TRUETYPE
    if data.startswith(b"\1\0"):
        return ProgramFormat.CFF
    if data[:2] == b"\x80\1" or data[:64].lstrip().startswith(b"%!") or b"/FontName" in data[:4096]:
        return ProgramFormat.TYPE1
    raise ValueError("not a known font format")


def read_built_in_encoding(data: bytes) -> Mapping[int, str] | None:
    """Return the program's map from codes to glyph names, or None if it has none."""
    program_format = detect_format(data)
    if program_format is ProgramFormat.CFF:
        return cff.read_encoding(data)
    return type1.read_encoding(data) if program_format is ProgramFormat.TYPE1 else None


def read_glyph_tables(data: bytes) -> truetype.GlyphTables:
    program_format = detect_format(data)
    if program_format is ProgramFormat.CFF:
        return cff.read_glyph_tables(data)
    return (
        truetype.read_glyph_tables(data)
        if program_format is ProgramFormat.TRUETYPE
        else truetype.GlyphTables()
    )
