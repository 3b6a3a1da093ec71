"""The lexer for content streams and indirect objects (ISO 32000-1, 7.2 and 7.3)."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from pdfminer.psparser import KWD, LIT, PSLiteral, literal_name

NUMBER = (int, float)
STRING = (bytes,)
NAME = (PSLiteral,)
ARRAY = (list,)
DICTIONARY = (dict,)
SCALAR = (*NAME, *STRING, *NUMBER, bool, type(None))


# An operator and its operands: numbers, bytes, names, lists and dictionaries.
Operation = tuple[str, list[Any]]

PATH_OPERATOR = "<path>"  # for consecutive path construction operations; it is no valid keyword

# Character sets list their members: `re` tests such a set faster than one with \d or \s.
NUMBERS_PATTERN = rb"[-+.0-9\t-\r\x20]*+"  # any numbers, and the white space around them
_REGULAR = rb"[^\0\t-\r\x20()<>\[\]{}/%]"
_FLAT_STRING = rb"\([^()\\]*+(?:\\.[^()\\]*+)*+\)|<[^<>]*+>"  # without nested parentheses
_SEGMENT_OPERATOR = rb"(?:[mlcvyh]|re)(?!%s)" % _REGULAR
_PATH = rb"%s(?:%s%s)*+" % (_SEGMENT_OPERATOR, NUMBERS_PATTERN, _SEGMENT_OPERATOR)
# One match is a whole operation in the usual case. Every part is optional.
_STATEMENT_TEMPLATE = rb"""
    (?: (/%(regular)s*+ | %(string)s)                         # a name or a string,
      | \[ (%(numbers)s (?:(?:%(string)s) %(numbers)s)*+) \]  # or an array of numbers and strings
      | )
    (%(numbers)s)
    (?: (%(path)s) \s*+ | )                                   # from its first operator to its last
    (?: ([A-Za-z]%(regular)s*+ | ['"])                        # a keyword,
      | ([\[\]] | << | >> | (?!%(string)s)\()                 # or a delimiter,
      | %%[^\r\n]*+ | )                                       # or a comment
    [^-+.0-9A-Za-z'"(/<>\[\]%%]*+                             # bytes that start no token
"""
_PARTS = {b"regular": _REGULAR, b"string": _FLAT_STRING, b"numbers": NUMBERS_PATTERN}
_STATEMENT, _STATEMENT_WITH_PATH = (
    re.compile(_STATEMENT_TEMPLATE % {**_PARTS, b"path": path}, re.VERBOSE | re.DOTALL)
    for path in (rb"(?!)", _PATH)
)
_NUMBERS_GROUP, _KEYWORD_GROUP, _DELIMITER_GROUP = 3, 5, 6
_ARRAY_ELEMENT = re.compile(rb"[-+.0-9]++|%s" % _FLAT_STRING, re.DOTALL)
# As in PDFium, a run of digits, signs and points is one number, whose valid prefix is read:
# 2-0 is 2, 20.0.1 is 20, and a lone sign or point is 0. --2.5 is -2.5, although --2 is 0.
_NUMBER_PREFIX = re.compile(rb"([-+]?(?:\d{1,30}\.\d*|\.\d+))|([-+]?\d{1,30})|-(-\d{0,30}\.\d+)|")
_MAX_DIGIT_COUNT = 30  # before the point, as in `_NUMBER_PREFIX`
_POINT = ord(".")
_MAX_CACHED_TOKEN_BYTES = 24
_MAX_CACHED_TOKEN_COUNT = 20_000
_MAX_CACHED_STATEMENT_COUNT = 2000
_CONSTANTS = {"true": True, "false": False, "null": None}
# These cannot occur in an array or a dictionary, so they close any that is still open.
_CLOSING_KEYWORDS = frozenset({"TJ", "Tj", "ET", "BDC", "obj", "endobj", "stream"})

_NAME_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{1,2})?")
_PARENTHESIS = re.compile(rb"\\.|[()]", re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}
_ESCAPED |= dict.fromkeys((b"\r\n", b"\r", b"\n"), b"")  # a line continuation


def get_literal_name(value: object) -> str | None:
    """Return the name of `value` if it is a `PSLiteral`, otherwise None."""
    if not isinstance(value, PSLiteral):
        return None
    return value.name if isinstance(value.name, str) else value.name.decode("latin-1")


class _ScalarCache(dict[bytes, object]):
    """The values of number, name and string tokens. Most tokens repeat, and a hit runs no code."""

    def __missing__(self, token: bytes) -> object:
        value = _SCALAR_PARSERS.get(token[0], _parse_number)(token)
        if len(token) <= _MAX_CACHED_TOKEN_BYTES:
            if len(self) >= _MAX_CACHED_TOKEN_COUNT:
                self.clear()
            self[token] = value
        return value


_parse_scalar = _ScalarCache().__getitem__


class Lexer:
    def __init__(
        self,
        data: bytes,
        position: int = 0,
        create_reference: Callable[[int], object] | None = None,
        create_path: Callable[[bytes], object] | None = None,
    ) -> None:
        self._create_reference = create_reference  # creates the value of `n g R` from n
        self._create_path = create_path  # creates the operand of `PATH_OPERATOR` from its source
        self.data = data
        self._start = position
        self._last_match: re.Match[bytes] | None = None

    @property
    def position(self) -> int:
        """The offset after the last keyword, where a new iteration starts."""
        return self._last_match.end(_KEYWORD_GROUP) if self._last_match else self._start

    @position.setter
    def position(self, position: int) -> None:
        self._start, self._last_match = position, None

    def iter_operations(self) -> Iterator[Operation]:
        """Yield each operation. Trailing operands are yielded with an empty operator.

        Equal statements share one operation, which must not be modified.
        """
        data, position = self.data, self.position
        create_reference, create_path = self._create_reference, self._create_path
        values: list[Any] = []
        outer: list[list[Any]] = []  # the enclosing values of each open container
        known: dict[bytes, Operation] = {}  # by statement; most repeat in a content stream
        while True:
            pattern = _STATEMENT_WITH_PATH if create_path else _STATEMENT
            for match in pattern.finditer(data, position):
                statement = None if values or outer else match[0]
                if statement in known:
                    self._last_match = match
                    yield known[statement]
                    continue
                scalar, array, numbers, path, raw_keyword, delimiter = match.groups()
                if scalar:
                    values.append(_parse_scalar(scalar))
                elif array is not None:
                    values.append([*map(_parse_scalar, _ARRAY_ELEMENT.findall(array))])
                if path and create_path:
                    if values or outer:  # `numbers` is not all of the first segment's operands
                        create_path, position = None, match.start(_NUMBERS_GROUP)
                        break
                    yield PATH_OPERATOR, [create_path(numbers + path)]
                elif numbers:
                    values += map(_parse_scalar, numbers.split())
                if raw_keyword:
                    keyword = raw_keyword.decode("latin-1")
                    if keyword in _CONSTANTS:
                        values.append(_CONSTANTS[keyword])
                    elif create_reference and keyword == "R":
                        if len(values) > 1 and type(values[-2]) is int:
                            values[-2:] = [create_reference(values[-2])]
                    elif not outer or keyword in _CLOSING_KEYWORDS:
                        while outer:
                            values = [*outer.pop(), values]
                        operation, values, self._last_match = (keyword, values), [], match
                        if statement and not path:
                            if len(known) >= _MAX_CACHED_STATEMENT_COUNT:
                                known.clear()
                            known[statement] = operation
                        yield operation
                    elif create_reference:  # as a value, it keeps keys and values paired
                        values.append(KWD(raw_keyword))
                elif not delimiter:
                    continue
                elif delimiter in {b"[", b"<<"}:
                    outer.append(values)
                    values = []
                elif delimiter == b"(":
                    string, position = _read_nested_string(data, match.end(_DELIMITER_GROUP))
                    values.append(string)
                    break
                elif outer:
                    container = values if delimiter == b"]" else build_dictionary(values)
                    values = outer.pop()
                    values.append(container)
            else:
                self.position = len(data)
                if values:
                    yield "", values
                return


def build_dictionary(values: list[Any]) -> dict[str, Any]:
    """Pair up `values`, with keys as in pdfminer. Null entries are omitted (7.3.7)."""
    pairs = zip(values[::2], values[1::2], strict=False)
    return {
        key.name if type(key.name) is str else literal_name(key): value
        for key, value in pairs
        if value is not None and type(key) is PSLiteral
    }


def _parse_number(token: bytes) -> float:
    if len(token) <= _MAX_DIGIT_COUNT:
        try:
            return float(token) if _POINT in token else int(token)
        except ValueError:
            pass
    match = _NUMBER_PREFIX.match(token)
    if not (match and match.lastindex):
        return 0
    return int(match[2]) if match[2] else float(match[match.lastindex])


def _parse_name(token: bytes) -> PSLiteral:
    name = _NAME_ESCAPE.sub(lambda m: _parse_byte(m[1], 16) if m[1] else b"", token[1:])
    try:
        return LIT(name.decode())
    except UnicodeDecodeError:
        return LIT(name)


def _parse_byte(digits: bytes, base: int) -> bytes:
    return bytes([int(digits, base) % 256])


def _parse_hex_string(token: bytes) -> bytes:
    """7.3.4.3: white space is skipped, and a last digit alone is followed by 0."""
    try:
        return bytes.fromhex(token[1:-1].decode())
    except ValueError:
        digits = re.sub(rb"[^0-9A-Fa-f]", b"", token).decode()
        return bytes.fromhex(digits + "0" * (len(digits) % 2))


def _parse_literal_string(token: bytes) -> bytes:
    return _ESCAPE.sub(_decode_escape, token[1:-1])


def _read_nested_string(data: bytes, start: int) -> tuple[bytes, int]:
    """Return a string with nested parentheses (7.3.4.2), and its end offset."""
    depth = 1
    for match in _PARENTHESIS.finditer(data, start):
        depth += (match[0] == b"(") - (match[0] == b")")
        if not depth:
            return _parse_literal_string(data[start - 1 : match.end()]), match.end()
    return b"", len(data)


def _decode_escape(escape: re.Match[bytes]) -> bytes:
    """A backslash before any other character is ignored, and the character stays."""
    raw = escape[1]
    return _parse_byte(raw, 8) if raw[0] in b"01234567" else _ESCAPED.get(raw, raw)


_SCALAR_PARSERS: dict[int, Callable[[bytes], object]] = {  # by the token's first byte
    ord("/"): _parse_name,
    ord("("): _parse_literal_string,
    ord("<"): _parse_hex_string,
}
