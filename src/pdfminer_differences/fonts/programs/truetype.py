"""The `cmap` and `post` tables of a TrueType or OpenType program.

fontTools requires tables that subsets often omit, lacks `cmap` formats 8 and 10, expands ranges of
any size, and rejects truncated tables.
"""

import struct
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from pdfminer_differences.data import load_encoding_table
from pdfminer_differences.fonts.programs.sfnt import SfntReader

MAX_CMAP_ENTRIES = 200_000
_CodeGlyphPairs = Iterator[tuple[int, int]]  # (code, glyph ID)
_GROUP_COUNT_OFFSETS = {8: 8204, 12: 12, 13: 12}  # by format


SYMBOL_CMAP, MAC_CMAP = (3, 0), (1, 0)
_UNICODE_CMAPS = ((3, 10), (0, 4), (3, 1), (0, 3), (0, 2), (0, 1), (0, 0), (0, 6))
_VARIANTS_CMAP = (0, 5)
_EAST_ASIAN_CMAPS = {
    (3, 2): "cp932",
    (3, 3): "gbk",
    (3, 4): "cp950",
    (3, 5): "cp949",
    (3, 6): "johab",
}
_STANDARD_NAME_COUNT = 258


def read_cmap_subtable(table: bytes) -> dict[int, int]:
    return {code: glyph for code, glyph in _collect_entries(_iter_cmap_entries(table)) if glyph}


def _read_format_14(table: bytes) -> list[tuple[int, int]]:
    """Return (character, glyph ID) for each variation sequence that has its own glyph."""
    selectors = _unpack_records(">3sLL", table, 10, _read_record_count(table, 6))
    return _collect_entries(
        (int.from_bytes(character, "big"), glyph)
        for _, _, start in selectors
        if start
        for character, glyph in _unpack_records(
            ">3sH", table, start + 4, _read_record_count(table, start)
        )
    )


def _collect_entries(pairs: _CodeGlyphPairs) -> list[tuple[int, int]]:
    entries = list(islice(pairs, MAX_CMAP_ENTRIES + 1))
    if len(entries) > MAX_CMAP_ENTRIES:
        raise OverflowError(f"more than {MAX_CMAP_ENTRIES:,} cmap entries")
    return entries


def _iter_cmap_entries(table: bytes) -> _CodeGlyphPairs:
    subtable_format = int.from_bytes(table[:2], "big")
    if subtable_format == 0:
        yield from enumerate(table[6:262])
    elif subtable_format == 2:
        yield from _read_format_2(table)
    elif subtable_format == 4:
        yield from _read_format_4(table)
    elif subtable_format == 6:
        for first, count in _unpack_records(">2H", table, 6, 1):
            yield from enumerate(_unpack_uint16s(table, 10, count), first)
    elif subtable_format == 10:
        yield from enumerate(
            _unpack_uint16s(table, 20, _read_record_count(table, 16)), _read_uint32(table, 12)
        )
    elif start := _GROUP_COUNT_OFFSETS.get(subtable_format):
        for first, last, glyph in _unpack_records(
            ">LLL", table, start + 4, _read_record_count(table, start)
        ):
            # In format 13 a range shares one glyph, which represents none of its characters.
            if subtable_format != 13 or first == last:
                yield from ((code, glyph + code - first) for code in range(first, last + 1))


def _read_format_2(table: bytes) -> _CodeGlyphPairs:
    """A byte whose subheader key is 0 is a complete code; any other starts a two-byte code."""
    for byte, key in enumerate(_unpack_uint16s(table, 6, 256)):
        for first, count, delta, offset in _unpack_records(">4H", table, 518 + key, 1):
            glyph_ids = _unpack_uint16s(table, 524 + key + offset, min(count, 256))
            for low, glyph in enumerate(glyph_ids, first):
                if glyph and (key or low == byte):
                    yield (byte << 8 | low if key else byte), (glyph + delta) & 0xFFFF


def _read_format_4(table: bytes) -> _CodeGlyphPairs:
    size = int.from_bytes(table[6:8], "big")
    starts = (14, 16 + size, 16 + 2 * size, 16 + 3 * size)
    columns = [_unpack_uint16s(table, start, size // 2) for start in starts]
    for index, (last, first, delta, offset) in enumerate(zip(*columns, strict=False)):
        codes = range(first, min(last, 0xFFFE) + 1)
        if offset:
            glyph_ids = _unpack_uint16s(table, 16 + 3 * size + 2 * index + offset, len(codes))
            yield from (
                (code, glyph and (glyph + delta) & 0xFFFF)
                for code, glyph in zip(codes, glyph_ids, strict=False)
            )
        else:
            yield from ((code, (code + delta) & 0xFFFF) for code in codes)


def _unpack_uint16s(table: bytes, start: int, count: int) -> tuple[int, ...]:
    """Return `count` 16-bit integers from offset `start`, or fewer if `table` is truncated."""
    data = table[start : start + 2 * count]
    return struct.unpack_from(f">{len(data) // 2}H", data)


def _unpack_records(layout: str, table: bytes, start: int, count: int) -> Iterator[tuple[Any, ...]]:
    """Unpack `count` records of the `struct` format `layout`, or fewer if `table` is truncated."""
    size = struct.calcsize(layout)
    data = table[start : start + size * count]
    return struct.iter_unpack(layout, data[: len(data) // size * size])


def _read_record_count(table: bytes, start: int) -> int:
    """Read a record count, clamped to just above the limit: empty ranges also have a cost."""
    return min(_read_uint32(table, start), MAX_CMAP_ENTRIES + 1)


def _read_uint32(table: bytes, start: int) -> int:
    return int.from_bytes(table[start : start + 4], "big")


class GlyphTables(NamedTuple):
    """A program's glyph names and characters by glyph ID, and its glyph IDs by code."""

    names: Mapping[int, str] = {}
    characters: Mapping[int, str] = {}
    by_symbol_code: Mapping[int, int] = {}
    by_mac_code: Mapping[int, int] = {}
    by_unicode: Mapping[int, int] = {}
    by_cid: Mapping[int, int] = {}


def read_glyph_tables(data: bytes) -> GlyphTables:
    tables = SfntReader(data)
    return parse_glyph_tables(tables[b"cmap"], tables[b"post"])


def parse_glyph_tables(cmap: bytes, post: bytes) -> GlyphTables:
    records = _unpack_records(">HHL", cmap, 4, int.from_bytes(cmap[2:4], "big"))
    offsets = {(platform, encoding): offset for platform, encoding, offset in records}

    def read_subtable(*keys: tuple[int, int]) -> dict[int, int]:
        offset = next((offsets[key] for key in keys if key in offsets), None)
        return {} if offset is None else read_cmap_subtable(cmap[offset:])

    by_unicode = read_subtable(*_UNICODE_CMAPS)
    for key, code_page in _EAST_ASIAN_CMAPS.items():
        by_unicode = by_unicode or _convert_codes_to_unicode(read_subtable(key), code_page)
    # If characters share a glyph, prefer the lowest code point: space, not no-break space.
    pairs = sorted(by_unicode.items(), reverse=True)
    if _VARIANTS_CMAP in offsets:
        pairs = [*_read_format_14(cmap[offsets[_VARIANTS_CMAP] :]), *pairs]
    characters = {glyph: chr(code) for code, glyph in pairs if 32 <= code <= 0x10FFFF}
    names = _read_post_names(post)
    return GlyphTables(
        names, characters, read_subtable(SYMBOL_CMAP), read_subtable(MAC_CMAP), by_unicode
    )


def _convert_codes_to_unicode(by_code: Mapping[int, int], code_page: str) -> dict[int, int]:
    texts = (
        (code.to_bytes(1 + (code > 0xFF), "big").decode(code_page, "replace"), glyph)
        for code, glyph in by_code.items()
        if code <= 0xFFFF
    )
    return {ord(text): glyph for text, glyph in texts if len(text) == 1 and text != "\ufffd"}


def _read_post_names(post: bytes) -> dict[int, str]:
    """Return glyph names by ID. Format 1 is ignored: subsetters keep it after reordering glyphs."""
    if not post.startswith(b"\0\2\0\0"):
        return {}
    count = int.from_bytes(post[32:34], "big")
    names = dict(load_encoding_table("mac_glyph_order"))
    position = 34 + 2 * count
    while position < len(post) and len(names) < _STANDARD_NAME_COUNT + count:
        end = position + 1 + post[position]
        names[len(names)] = post[position + 1 : end].decode("latin-1")
        position = end
    return {
        glyph_id: names[name_index]
        for glyph_id, name_index in enumerate(_unpack_uint16s(post, 34, count))
        if name_index and name_index in names
    }
