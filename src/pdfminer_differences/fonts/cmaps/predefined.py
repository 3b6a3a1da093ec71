"""Adobe's predefined CMaps and character collections: pdfminer's tables with our corrections."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

from pdfminer.cmapdb import CMapDB

from pdfminer_differences.data import read_table_rows

_CMAP_NAME_PATTERNS = {
    "Adobe-Japan1": r"(UniJIS|78|83pv|90ms|90pv|Add|Ext|EUC|NWP|RKSJ|Hankaku|Hira|Kata).*"
    r"|[HV]|(Roman|WP-Symbol)(-[HV])?",
    "Adobe-Japan2": r"(UniHojo|Hojo).*",
    "Adobe-GB1": r"(UniGB|GB).*",
    "Adobe-CNS1": r"(UniCNS|B5|ETen|ETHK|HK|CNS).*",
    "Adobe-Korea1": r"(UniKS|KSC).*",
    "Adobe-KR": r"UniAKR.*",
}
COLLECTIONS = tuple(_CMAP_NAME_PATTERNS)
SUPPLEMENT_SIZES = {  # the number of CIDs up to each supplement, from Adobe's CMap resources
    "Adobe-Japan1": (8284, 8359, 8720, 9354, 15444, 20317, 23058, 23060),
    "Adobe-Japan2": (6068,),
    "Adobe-GB1": (7717, 9897, 22127, 22353, 29064, 30284),
    "Adobe-CNS1": (14099, 17408, 17601, 18846, 18965, 19088, 19156, 19179),
    "Adobe-Korea1": (9333, 18155, 18352),
    "Adobe-KR": (3059, 4637, 11451, 11731, 11878, 12235, 14238, 18858, 22480, 22897),
}
_NEWEST_PDFMINER_CMAPS = {  # by collection
    "Adobe-Japan1": "UniJIS2004-UTF32-H",
    "Adobe-GB1": "UniGB-UTF32-H",
    "Adobe-CNS1": "UniCNS-UTF32-H",
    "Adobe-Korea1": "UniKS-UTF32-H",
}


_CODECS = {"UCS2": "utf-16-be", "UTF16": "utf-16-be", "UTF32": "utf-32-be", "UTF8": "utf-8"}


@lru_cache(maxsize=64)
def find_collection(*names: str) -> str | None:
    """Return the first known collection that one of `names` (collections or CMaps) refers to."""
    for name in filter(None, names):
        for collection, pattern in _CMAP_NAME_PATTERNS.items():
            if collection.removeprefix("Adobe") in name or re.fullmatch(pattern, name):
                return collection
    return None


def get_collection_text(collection: str, cid: int) -> str | None:
    """Return Adobe's text for `cid`: our correction if there is one, otherwise pdfminer's entry."""
    return _load_text_corrections(collection).get(cid) or get_pdfminer_text(collection, cid)


def get_pdfminer_text(collection: str, cid: int) -> str | None:
    if collection not in _NEWEST_PDFMINER_CMAPS:
        return None
    # Prefer the horizontal table even for vertical text: the other rotates arrows and lines.
    tables = (CMapDB.get_unicode_map(collection, vertical) for vertical in (False, True))
    text = next((table.cid2unichr[cid] for table in tables if cid in table.cid2unichr), None)
    return _normalize_radical(text)


def get_reverse_mapped_text(collection: str, cid: int) -> str | None:
    """Return the character that pdfminer's tables map to `cid`, which approximates pdftotext."""
    text = get_pdfminer_text(collection, cid)
    if collection in _NEWEST_PDFMINER_CMAPS and (not text or "\ue000" <= text <= "\uf8ff"):
        return _normalize_radical(_invert_unicode_cmap(collection).get(cid, text))
    return text


def _normalize_radical(text: str | None) -> str | None:
    """Replace a Kangxi radical with the ideograph that shares its glyph."""
    return unicodedata.normalize("NFKC", text) if text and "\u2f00" <= text <= "\u2fd5" else text


@cache
def _invert_unicode_cmap(collection: str) -> dict[int, str]:
    trie = getattr(CMapDB.get_cmap(_NEWEST_PDFMINER_CMAPS[collection]), "code2cid", {})
    pairs = sorted(_iter_trie_leaves(trie, 0), reverse=True)
    return {cid: chr(code) for code, cid in pairs if not 0xE000 <= code <= 0xF8FF}


def _iter_trie_leaves(node: Mapping[int, Any], prefix: int) -> Iterator[tuple[int, int]]:
    for byte, child in node.items():
        if isinstance(child, int):
            yield prefix << 8 | byte, child
        else:
            yield from _iter_trie_leaves(child, prefix << 8 | byte)


@cache
def _load_text_corrections(collection: str) -> Mapping[int, str]:
    return {
        cid: "".join(chr(int(value, 16)) for value in field.split("+"))
        for row in read_table_rows(f"cjk/{collection}-text")
        for first, _, run in (entry.partition("=") for entry in row)
        for cid, field in enumerate(run.split(","), int(first))
    }


class PredefinedCMap:
    """A predefined CMap. `rows` maps each row type of its data table to the row's fields."""

    def __init__(self, name: str, rows: Mapping[str, list[str]]) -> None:
        self.name = name
        self._rows = rows
        self.ranges = [_parse_range(field) for field in rows.get("space", ())]

    def get_cid(self, code: bytes) -> int:
        """Return the CID of `code` in this CMap or an ancestor, or 0 if it is unmapped."""
        if code in self._corrections:
            return self._corrections[code]
        return self._get_pdfminer_cid(code) or self._get_parent_cid(code)

    def get_notdef_cid(self, code: bytes) -> int:
        """Return the substitute CID for the unmapped `code`."""
        for low, high, cid in self._iter_entries("notdef"):
            if len(code) == len(low) and low <= code <= high:
                return cid
        return 0

    def _get_pdfminer_cid(self, code: bytes) -> int:
        node: Any = self._trie  # maps a byte to a CID, or to the node for the next byte
        for byte in code:
            node = node.get(byte) if isinstance(node, dict) else None
        return node if isinstance(node, int) else 0

    def _get_parent_cid(self, code: bytes) -> int:
        if not self._parent:
            return 0
        # The UTF-8 and UTF-16 variants of a CMap inherit the entries of the UTF-32 variant.
        if codec := get_unicode_codec(self._parent.name):
            code = (decode_character(self.name, code) or "").encode(codec)
        return self._parent.get_cid(code)

    @cached_property
    def _parent(self) -> PredefinedCMap | None:
        return find_predefined_cmap(self._rows["parent"][0]) if "parent" in self._rows else None

    @cached_property
    def _trie(self) -> Mapping[int, Any]:
        try:
            return getattr(CMapDB.get_cmap(self.name), "code2cid", {})
        except CMapDB.CMapNotFound:
            return {}

    @cached_property
    def _corrections(self) -> Mapping[bytes, int]:
        return {
            code.to_bytes(len(low), "big"): cid
            for low, high, first in self._iter_entries("cids")
            for cid, code in enumerate(range(int(low.hex(), 16), int(high.hex(), 16) + 1), first)
        }

    def _iter_entries(self, row_type: str) -> Iterator[tuple[bytes, bytes, int]]:
        for field in self._rows.get(row_type, ()):
            codes, cid = field.split("=")
            yield *_parse_range(codes), int(cid)


def find_predefined_cmap(name: str) -> PredefinedCMap | None:
    """Return the predefined CMap `name`, or None if it is an Identity CMap or unknown."""
    collection = None if name.startswith("Identity") else find_collection(name)
    return _load_cmaps(collection).get(name) if collection else None


def get_unicode_codec(name: str) -> str | None:
    """Return the Python codec for the codes of the CMap `name`, or None if they are not Unicode."""
    match = re.search("|".join(_CODECS), name)
    return _CODECS[match[0]] if match else None


def decode_character(name: str, code: bytes) -> str | None:
    """Decode `code` of the Unicode CMap `name`. Return None unless it is exactly one character."""
    codec = get_unicode_codec(name)
    try:
        text = code.decode(codec) if codec else ""
    except UnicodeDecodeError:
        return None
    return text if len(text) == 1 else None


@cache
def _load_cmaps(collection: str) -> Mapping[str, PredefinedCMap]:
    tables: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name, row_type, *fields in read_table_rows(f"cjk/{collection}-cmaps"):
        tables[name].setdefault(row_type, []).extend(fields)
    return {name: PredefinedCMap(name, rows) for name, rows in tables.items()}


def _parse_range(field: str) -> tuple[bytes, bytes]:
    low, _, high = field.partition("-")
    return bytes.fromhex(low), bytes.fromhex(high or low)
