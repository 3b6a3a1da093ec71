"""Base encodings and Differences arrays (ISO 32000-1, 9.6.6), usable without a PDF."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pdfminer_differences.data.base_encodings import (
    SINGLE_BYTE_CODES,
    BaseEncoding,
    get_base_glyph_names,
)
from pdfminer_differences.data.glyph_names import dingbat_to_unicode, glyph_name_to_unicode
from pdfminer_differences.pdf.lexer import get_literal_name

REPLACEMENT_CHARACTER = "\ufffd"


class EncodingOverride(NamedTuple):
    """One entry of a Differences array."""

    code: int
    glyph_name: str


class EncodingDifferences(tuple[EncodingOverride, ...]):
    """The entries of a Differences array, in order."""

    __slots__ = ()


class EncodingMap:
    """An immutable map from the codes 0 to 255 to glyph names and their text."""

    __slots__ = ("_dingbats", "_names")

    def __init__(self, names: Mapping[int, str], *, dingbats: bool = False) -> None:
        self._names = tuple(map(names.get, SINGLE_BYTE_CODES))
        self._dingbats = dingbats

    @classmethod
    def from_base(cls, base: BaseEncoding) -> EncodingMap:
        base = BaseEncoding(base)
        return cls(get_base_glyph_names(base), dingbats=base is BaseEncoding.ZAPF_DINGBATS)

    def glyph_name(self, code: int) -> str | None:
        """Return the glyph name of `code`, or None if `code` is unassigned."""
        if code not in SINGLE_BYTE_CODES:
            raise IndexError(f"a code is from 0 to 255, not {code!r}")
        return self._names[code]

    def decode(self, data: bytes) -> str:
        """Return the text of `data`, with U+FFFD for each unmapped code."""
        return "".join(self[code] or REPLACEMENT_CHARACTER for code in data)

    def __getitem__(self, code: int) -> str:
        to_unicode = dingbat_to_unicode if self._dingbats else glyph_name_to_unicode
        return to_unicode(self.glyph_name(code) or "") or ""

    def __len__(self) -> int:
        return len(SINGLE_BYTE_CODES)

    def __iter__(self) -> Iterator[str]:
        return (self[code] for code in SINGLE_BYTE_CODES)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EncodingMap):
            return NotImplemented
        return (self._names, self._dingbats) == (other._names, other._dingbats)

    def __hash__(self) -> int:
        return hash(self._names)


def parse_encoding_differences(items: Iterable[object]) -> EncodingDifferences:
    """Parse a flat Differences array, whose names are `str` or `PSLiteral` objects.

    Items of any other type, and codes outside 0 to 255, are skipped.
    """
    return EncodingDifferences(EncodingOverride(*entry) for entry in iter_differences(items))


def iter_differences(items: Iterable[object]) -> Iterator[tuple[int, str]]:
    """Yield (code, glyph name) pairs. An integer sets the code, and each name increments it."""
    code = 0
    for item in items:
        if type(item) is int:
            code = item
            continue
        name = item if isinstance(item, str) else get_literal_name(item)
        if name is not None:
            if 0 <= code <= 255:
                yield code, name
            code += 1


def apply_encoding_differences(
    base: EncodingMap | BaseEncoding, differences: Iterable[EncodingOverride]
) -> EncodingMap:
    """Return a copy of `base` with `differences` applied. An unknown name unmaps its code."""
    if not isinstance(base, EncodingMap):
        base = EncodingMap.from_base(base)
    names = {code: name for code, name in enumerate(base._names) if name is not None}
    names.update(differences)
    return EncodingMap(names, dingbats=base._dingbats)
