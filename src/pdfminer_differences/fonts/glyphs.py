"""Glyph lookup by character code, in an embedded program or a Type 3 font."""

import re
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from pdfminer_differences.data.glyph_names import ADOBE_GLYPH_LIST
from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.fonts import programs
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics
from pdfminer_differences.fonts.programs.sfnt import SfntReader, is_sfnt
from pdfminer_differences.fonts.programs.truetype import GlyphTables

if TYPE_CHECKING:
    from pdfminer_differences.fonts.programs.glyph_sets import ProgramGlyphSet

_MAX_D1_BYTES = 200  # d1 comes first in a glyph's stream (ISO 32000-1, 9.6.5)
_SYMBOL_CMAP_OFFSETS = (0xF000, 0, 0xF100, 0xF200)  # the code offsets of a (3, 0) cmap subtable

_MAX_BLANK_GLYPH_BYTES = 80  # enough for a glyph's metrics only


@cache_per_font
def get_glyph_tables(font: Font) -> GlyphTables:
    tables = font.read_program(programs.read_glyph_tables) if font.program_format else None
    return tables or GlyphTables()


@cache_per_font
def get_texts_by_glyph_id(font: Font) -> Mapping[int, str]:
    """Return the text of each glyph ID, from the `cmap` table and the inverted GSUB table."""
    return font.read_program(_read_gsub_texts) or get_glyph_tables(font).characters


def _read_gsub_texts(data: bytes) -> Mapping[int, str]:
    if not is_sfnt(data) or b"GSUB" not in SfntReader(data).directory:
        return {}
    from pdfminer_differences.fonts.programs.gsub import derive_glyph_texts

    return derive_glyph_texts(data, programs.read_glyph_tables(data).characters)


@cache_per_font
def get_cid_to_gid_map(font: Font) -> bytes | None:
    """Return the CIDToGIDMap data: None if it is absent, b"" if it is unreadable."""
    stream = font.dictionary.composite and font.dictionary.composite.cid_to_gid
    return (font.try_read("CIDToGIDMap", stream) or b"") if stream else None


def get_glyph_id_for_cid(font: Font, cid: int) -> int:
    """Return the glyph ID of `cid` (ISO 32000-1, 9.7.4.2)."""
    gid_map = get_cid_to_gid_map(font)
    if gid_map is not None:
        return int.from_bytes(gid_map[2 * cid : 2 * cid + 2], "big")
    by_cid = get_glyph_tables(font).by_cid
    return by_cid.get(cid, 0) if by_cid else cid


def get_glyph_id(font: Font, code: int) -> int | None:
    """Return the glyph ID of `code`. A simple font needs a TrueType program (9.6.6.4)."""
    if font.dictionary.composite:
        return get_glyph_id_for_cid(font, font.cid_encoding.get_cid(code))
    if font.program_format is not programs.ProgramFormat.TRUETYPE:
        return None
    tables = get_glyph_tables(font)
    if name := font.dictionary.differences.get(code):
        named_id = next(
            (glyph_id for glyph_id, glyph_name in tables.names.items() if glyph_name == name), None
        )
        if named_id or not font.is_symbolic:
            return named_id
    symbol_ids = (tables.by_symbol_code.get(offset + code) for offset in _SYMBOL_CMAP_OFFSETS)
    return next(filter(None, symbol_ids), None) or tables.by_mac_code.get(code)


def get_outline_key(font: Font, code: int) -> int | str | None:
    """Return the glyph ID or glyph name under which the program stores the outline of `code`."""
    if not font.dictionary.composite and font.program_format is not programs.ProgramFormat.TRUETYPE:
        return font.get_glyph_name(code)
    glyph_id = get_glyph_id(font, code)
    if font.dictionary.composite or (font.is_symbolic and glyph_id):
        return glyph_id
    # 9.6.6.4: look up the glyph name's character in the Unicode cmap, then in the Macintosh one.
    character = ADOBE_GLYPH_LIST.get(font.get_glyph_name(code) or "", "")
    if len(character) != 1:
        return glyph_id
    tables, mac_code = get_glyph_tables(font), character.encode("mac_roman", "ignore")
    by_mac_code = tables.by_mac_code.get(mac_code[0]) if mac_code else None
    return tables.by_unicode.get(ord(character)) or by_mac_code or glyph_id


def read_char_proc(font: Font, code: int) -> bytes:
    """Return the content stream of the Type 3 glyph of `code`, or b"" if there is none."""
    char_procs, name = font.dictionary.char_procs, font.get_glyph_name(code)
    if not char_procs or not name:
        return b""
    return font.try_read("a glyph", lambda: char_procs.read_content(name)) or b""


def read_type3_bbox(font: Font, code: int) -> tuple[float, float, float, float] | None:
    """Return the bbox that the Type 3 glyph of `code` declares with `d1`, or None."""
    head = read_char_proc(font, code)[:_MAX_D1_BYTES]
    match = re.match(rb"\s*((?:[-+]?(?:\d+\.?\d*|\.\d+)\s+){6})d1", head)
    if not match:
        return None
    left, bottom, right, top = map(float, match[1].split()[2:])
    return left, bottom, right, top


def draw_type3_glyph(font: Font, code: int) -> GlyphGraphics | None:
    """Return the graphics of the Type 3 glyph of `code`, or None."""
    char_procs, name = font.dictionary.char_procs, font.get_glyph_name(code)
    if not char_procs or not name:
        return None
    return font.try_read("a glyph", lambda: char_procs.draw_glyph(name))


def get_blank_advance(font: Font, code: int) -> float | None:
    """Return the advance of `code` in 1/1000 em if its embedded glyph is blank, otherwise None."""
    if font.dictionary.char_procs:
        return _get_blank_type3_advance(font, code)
    key = get_outline_key(font, code) if font.program_format else None
    glyph_set = font.read_program(_load_glyph_set) if key and key != ".notdef" else None
    if not key or not glyph_set:
        return None
    from pdfminer_differences.fonts.programs.outline_fingerprint import compute_fingerprint

    try:
        if len(glyph_set.get_glyph_data(key)) > _MAX_BLANK_GLYPH_BYTES:  # drawing is slow
            return None
        fingerprint = compute_fingerprint(partial(glyph_set.draw, key))
    except LookupError:  # a missing glyph is not a blank glyph
        return None
    except Exception as error:  # fontTools raises arbitrary exception types
        log_skipped("a glyph", error)
        return None
    return None if fingerprint.points else fingerprint.advance


@cache_per_font
def has_visible_glyphs(font: Font) -> bool:
    """Return False if all glyphs of `font` are blank, as in an invisible OCR layer."""
    if font.dictionary.char_procs:
        codes = [code for code, name in font.dictionary.differences.items() if name != ".notdef"]
        # A font with a single glyph may be embedded only for its space.
        return len(codes) < 2 or any(_get_blank_type3_advance(font, code) is None for code in codes)
    glyph_set = font.read_program(_load_glyph_set)
    return not glyph_set or bool(font.try_read("font program", glyph_set.list_non_blank))


def _get_blank_type3_advance(font: Font, code: int) -> float | None:
    if not 0 < len(read_char_proc(font, code)) <= _MAX_BLANK_GLYPH_BYTES:
        return None
    graphics = draw_type3_glyph(font, code)
    if graphics is None or graphics.compute_bbox():
        return None
    return abs(1000 * font.dictionary.matrix[0] * font.dictionary.widths.get(code, 0))


def _load_glyph_set(data: bytes) -> ProgramGlyphSet:
    # fontTools is slow to import.
    from pdfminer_differences.fonts.programs.glyph_sets import load_glyph_set

    return load_glyph_set(data)
