"""The Encoding CMap of a composite font: from a string to codes and CIDs (ISO 32000-1, 9.7.6)."""

import re
from collections.abc import Iterable, Iterator

from pdfminer_differences.fonts.cmaps import parser, predefined
from pdfminer_differences.fonts.cmaps.code_map import (
    CODE_LENGTHS,
    MAX_ENTRIES,
    CodeMap,
    pack_code,
    unpack_code,
)

MAX_CODESPACE_RANGES = 100  # each is tried for every code; also the maximum for one section
_MAX_CID_DIGITS = 8  # more than any CID needs; limits the cost of a malformed number

# The lowest and the highest value of each byte of a code.
CodespaceRange = tuple[bytes, bytes]


class CodeSpace:
    def __init__(self, ranges: list[CodespaceRange]) -> None:
        ranges = list(dict.fromkeys(ranges))
        if len(ranges) > MAX_CODESPACE_RANGES:
            raise OverflowError(f"more than {MAX_CODESPACE_RANGES} codespace ranges")
        self._ranges = sorted(ranges, key=lambda bounds: len(bounds[0]))
        self.lengths = [len(low) for low, _ in self._ranges]
        self._code_pattern = re.compile(b"|".join(_iter_range_patterns(self._ranges)))

    def match_valid_length(self, prefix: bytes) -> int:
        """Return the length of the valid code at the start of `prefix`, or 0 if there is none."""
        match = self._code_pattern.match(prefix)
        return match.end() if match else 0

    def match_partial_length(self, prefix: bytes) -> int:
        """Return the code length of the range that best matches an invalid `prefix`, or 0."""
        best = max(
            self._ranges, key=lambda bounds: _count_matching_bytes(bounds, prefix), default=None
        )
        return len(best[0]) if best and _count_matching_bytes(best, prefix) else 0


def _iter_range_patterns(ranges: list[CodespaceRange]) -> Iterable[bytes]:
    for low, high in ranges:
        byte_ranges = list(zip(low, high, strict=True))
        if all(first <= last for first, last in byte_ranges):
            yield b"".join(rb"[\x%02x-\x%02x]" % byte_range for byte_range in byte_ranges)


def _count_matching_bytes(bounds: CodespaceRange, prefix: bytes) -> int:
    count = 0
    for first, last, byte in zip(*bounds, prefix, strict=False):
        if not first <= byte <= last:
            break
        count += 1
    return count


class CidEncoding:
    """A predefined CMap, or an embedded CMap that may extend one with `usecmap`.

    A code is represented by its integer value. If both <41> and <0041> are valid codes, one of them
    also carries its length (see `pack_code`).
    """

    def __init__(self, name: str = "", data: bytes = b"") -> None:
        self.name = name or parser.find_parent_name(data)
        declared_vertical = parser.is_vertical(data)
        self.is_vertical = (
            self.name.endswith("V") if declared_vertical is None else declared_vertical
        )
        self._predefined = predefined.find_predefined_cmap(self.name)
        self._is_unicode = bool(predefined.get_unicode_codec(self.name))
        self._maps: dict[int, CodeMap] = {}
        self._notdefs = CodeMap()
        self._codes_by_bytes: dict[bytes, int] = {}
        ranges: list[CodespaceRange] = []
        for section_type, tokens in parser.iter_sections(data):
            if section_type == b"codespacerange":
                ranges += parser.iter_codespace_ranges(tokens)
            else:
                self._add_section(section_type, tokens)
        self._maps = dict(sorted(self._maps.items()))
        self._code_space = CodeSpace(ranges + (self._predefined.ranges if self._predefined else []))
        # An unknown CMap splits strings like Identity, so that ToUnicode remains usable.
        self.is_unknown = not ("Ident" in self.name or self._predefined or self._maps)
        self._has_identity_parent = "Ident" in self.name or self.is_unknown
        lengths = self._code_space.lengths or list(self._maps)
        self._default_length = min(lengths, default=1 if "OneByte" in self.name else 2)
        has_only_two_byte_codes = {*lengths, self._default_length} == {2}
        self.is_identity = has_only_two_byte_codes and not (self._predefined or self._maps)

    def _add_section(self, section_type: bytes, tokens: list[bytes]) -> None:
        for length, low, high, value in parser.iter_entries(section_type, tokens):
            if section_type.startswith(b"notdef"):
                self._notdefs.add(pack_code(low, length), pack_code(high, length), value)
            elif length in CODE_LENGTHS:
                if length not in self._maps:
                    self._maps[length] = CodeMap()
                self._maps[length].add(low, high, value)
        if sum(code_map.size for code_map in self._maps.values()) > MAX_ENTRIES:
            raise OverflowError(f"more than {MAX_ENTRIES:,} entries")

    def split(self, data: bytes) -> Iterator[tuple[int, int]]:
        """Yield the (code, CID) pair of each character in the string `data`."""
        position = 0
        while position < len(data):
            length, cid = self._match_code(data[position : position + 4])
            if position + length <= len(data):
                yield self._to_code(data[position : position + length]), cid
            position += length

    def get_cid(self, code: int) -> int:
        """Return the CID of `code`, a value yielded by `split`."""
        if self.is_unknown:
            return 0
        return code if self.is_identity else self._match_code(self.get_code_bytes(code))[1]

    def get_code_bytes(self, code: int) -> bytes:
        """Return the bytes that represent `code` in a string."""
        value, length = unpack_code(code)
        if length:
            return value.to_bytes(length, "big")
        valid = self._list_valid_byte_strings(value)
        mapped = [code_bytes for code_bytes in valid if self._match_code(code_bytes)[1]]
        return (mapped or valid or _list_byte_strings(value) or [b""])[0]

    def get_code_lengths(self, code: int) -> tuple[int, list[int]]:
        """Return the length of `code`, and the other lengths at which its value is mapped."""
        if self.is_identity:
            return 2, []
        own_bytes = self.get_code_bytes(code)
        aliases = (
            code_bytes
            for code_bytes in self._list_valid_byte_strings(unpack_code(code)[0])
            if code_bytes != own_bytes
        )
        return len(own_bytes), [
            len(code_bytes) for code_bytes in aliases if self._match_code(code_bytes)[1]
        ]

    def get_character(self, code: int) -> str | None:
        """Return the character of `code` in a Unicode CMap, unless an embedded entry remaps it."""
        if not self._is_unicode:
            return None
        code_bytes = self.get_code_bytes(code)
        return (
            predefined.decode_character(self.name, code_bytes)
            if self._get_embedded_cid(code_bytes) is None
            else None
        )

    def _to_code(self, code_bytes: bytes) -> int:
        if code_bytes not in self._codes_by_bytes:
            value = int.from_bytes(code_bytes, "big")
            is_ambiguous = (
                self.get_code_bytes(value) != code_bytes
                and len(self._list_valid_byte_strings(value)) > 1
            )
            self._codes_by_bytes[code_bytes] = (
                pack_code(value, len(code_bytes)) if is_ambiguous else value
            )
        return self._codes_by_bytes[code_bytes]

    def _list_valid_byte_strings(self, value: int) -> list[bytes]:
        return [
            code_bytes
            for code_bytes in _list_byte_strings(value)
            if self._match_code(code_bytes)[0] == len(code_bytes)
        ]

    def _match_code(self, prefix: bytes) -> tuple[int, int]:
        """Return the length and CID of the code at the start of `prefix`; CID 0 if unmapped."""
        valid_length = self._code_space.match_valid_length(prefix)
        # Some CMaps map codes outside their codespace ranges.
        for length in (valid_length, *self._maps) if valid_length else self._maps:
            if (
                length <= len(prefix)
                and (cid := self._get_embedded_cid(prefix[:length])) is not None
            ):
                return length, cid
            if valid_length and (self._predefined or self._has_identity_parent):
                break
        length = (
            valid_length or self._code_space.match_partial_length(prefix) or self._default_length
        )
        code_bytes = prefix[:length]
        if self._has_identity_parent:
            return length, int.from_bytes(code_bytes, "big")
        inherited_cid = self._predefined and self._predefined.get_cid(code_bytes)
        return length, inherited_cid or self._get_notdef_cid(code_bytes)

    def _get_embedded_cid(self, code_bytes: bytes) -> int | None:
        code_map = self._maps.get(len(code_bytes))
        entry = code_map and code_map.get(int.from_bytes(code_bytes, "big"))
        return _parse_cid(entry[0]) + entry[1] if entry else None

    def _get_notdef_cid(self, code_bytes: bytes) -> int:
        """Return the CID that all unmapped codes of a notdef range share (9.7.6.3)."""
        code = pack_code(int.from_bytes(code_bytes, "big"), len(code_bytes))
        if entry := self._notdefs.get(code):
            return _parse_cid(entry[0])
        return self._predefined.get_notdef_cid(code_bytes) if self._predefined else 0


def _list_byte_strings(value: int) -> list[bytes]:
    return [value.to_bytes(length, "big") for length in CODE_LENGTHS if value < 256**length]


def _parse_cid(value: bytes) -> int:
    """Parse a CID. Some producers write it as a hexadecimal string, in bfchar and bfrange."""
    try:
        return abs(
            int(value[1:-1][:_MAX_CID_DIGITS], 16)
            if value.startswith(b"<")
            else int(value[:_MAX_CID_DIGITS])
        )
    except ValueError:
        return 0
