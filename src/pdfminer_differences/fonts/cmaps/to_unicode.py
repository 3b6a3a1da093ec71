"""ToUnicode CMaps (ISO 32000-1, 9.10.3)."""

from collections.abc import Callable, Collection, Iterable

from pdfminer_differences.fonts.cmaps.code_map import CodeMap, pack_code, unpack_code
from pdfminer_differences.fonts.cmaps.parser import find_parent_name, iter_entries, iter_sections

_MAX_DIGITS = 1024  # the standard limits a destination string to 512 bytes
_OVERLONG_LENGTH = 5  # represents every length above the four-byte maximum of a code

# Returns a code's length in its font, and the lengths at which its value is a different code.
CodeLengthGetter = Callable[[int], tuple[int, Collection[int]]]


def get_single_byte_length(code: int) -> tuple[int, Collection[int]]:
    return 1, ()


class ToUnicode:
    """A map from character codes to text."""

    def __init__(
        self, data: bytes = b"", get_code_lengths: CodeLengthGetter = get_single_byte_length
    ) -> None:
        self._map = CodeMap()
        self._texts: dict[int, str | None] = {}  # by code; sources and validators share the lookups
        self._get_code_lengths = get_code_lengths
        self._entry_lengths: set[int] = set()
        self.parent_name = find_parent_name(data)
        for section_type, tokens in iter_sections(data):
            if not section_type.startswith(b"notdef"):
                self._add_section(section_type, tokens)
        self.max_range_width = self._map.max_range_width

    def _add_section(self, section_type: bytes, tokens: list[bytes]) -> None:
        for source_length, low, high, value in iter_entries(section_type, tokens):
            length = min(source_length, _OVERLONG_LENGTH)
            self._entry_lengths.add(length)
            self._map.add(pack_code(low, length), pack_code(high, length), value)

    def __bool__(self) -> bool:
        return self._map.size > 0

    def get_codes(self) -> Iterable[int]:
        return dict.fromkeys(unpack_code(code)[0] for code in self._map.get_single_codes())

    def get(self, code: int) -> str | None:
        """Return the unsanitized text of `code`, which may contain NUL or lone surrogates.

        An entry with the length of `code` is preferred. Many CMaps use the wrong length, so any
        other length is the fallback: <0041> matches <41>, unless the font has both codes.
        """
        if not self._entry_lengths:
            return None
        if code not in self._texts:
            self._texts[code] = self._find_text(code)
        return self._texts[code]

    def _find_text(self, code: int) -> str | None:
        own_length, reserved_lengths = self._get_code_lengths(code)
        if own_length in self._entry_lengths:
            text = self._get_last_entry(code, (own_length,))
            if text is not None or len(self._entry_lengths) == 1:
                return text
        return self._get_last_entry(code, self._entry_lengths.difference(reserved_lengths))

    def get_ignoring_length(self, code: int) -> str | None:
        return self._get_last_entry(code, self._entry_lengths)

    def _get_last_entry(self, code: int, lengths: Iterable[int]) -> str | None:
        value = unpack_code(code)[0]
        entry = self._map.get(*[pack_code(value, length) for length in lengths])
        try:
            return _decode_destination(*entry) if entry else None
        except ValueError, OverflowError:
            return None


def _decode_destination(value: bytes, offset: int) -> str:
    if len(value) == 6 and value[0] in b"<" and value[1:5].isalnum():  # the common case
        return chr(int(value[1:5], 16) + offset)
    if value.startswith(b"<"):
        digits = b"".join(value[1:-1].split())[:_MAX_DIGITS]
        if not digits:
            return ""
        # Four digits are one UTF-16 code unit; a shorter string is a single value.
        units = [int(digits[i : i + 4], 16) for i in range(0, max(len(digits) - 3, 1), 4)]
    else:
        units = [int(value)]  # some producers write a ToUnicode with cidchar and cidrange
    units[-1] += offset
    if len(units) == 1:
        return chr(units[0])
    text = "".join(map(chr, units))
    return text.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")
