"""A parser for CMap sections and entries (Adobe Technical Note 5014). Skips malformed input."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

_SECTION_KEYWORD = (
    rb"(?:begin|end)(?:bfchar|bfrange|cidchar|cidrange|notdefchar|notdefrange|codespacerange)"
)
_ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}
_MAX_NAME_BYTES = 100  # the search window for a name; Adobe's longest name is far shorter
_MAX_LITERAL_BYTES = 4 * 512  # a destination has at most 512 bytes, and an escape takes four
_WHITESPACE = b" \t\r\n"
# `re` allocates memory for each repetition of a group, so the number of escapes is limited to the
# maximum destination length.
_STRING = rb"\([^\\()]*(?:\\.[^\\()]*){0,512}\)?"
_TOKEN = rb"<[^<>]*>|[][]|%s|/?[^][<>()/\s]+" % _STRING


def find_parent_name(data: bytes) -> str:
    """Return the operand of `usecmap`, or "" if there is none."""
    end = data.find(b"usecmap")
    match = (
        re.search(rb"/([\w-]+)\s+$", data[max(end - _MAX_NAME_BYTES, 0) : end]) if end > 0 else None
    )
    return match[1].decode() if match else ""


def is_vertical(data: bytes) -> bool | None:
    modes = re.findall(rb"/WMode\s+([01])", data)
    return modes[-1] == b"1" if modes else None


def iter_sections(data: bytes) -> Iterator[tuple[bytes, list[bytes]]]:
    """Yield the type and tokens of each section, which ends at the next keyword or end of data."""
    parts = re.split(b"(%s)" % _SECTION_KEYWORD, _strip_comments(data))
    for keyword, body in zip(parts[1::2], parts[2::2], strict=True):
        if keyword.startswith(b"begin"):
            section_type = keyword.removeprefix(b"begin")
            yield from ((section_type, tokens) for tokens in _group_tokens(section_type, body))


def _strip_comments(data: bytes) -> bytes:
    """Remove comments from `data`. A `%` inside a string does not start a comment."""
    return re.sub(rb"(%s)|%%[^\r\n]*" % _STRING, rb"\1", data) if b"%" in data else data


def _group_tokens(section_type: bytes, body: bytes) -> Iterable[list[bytes]]:
    """Tokenize `body`. If a token is missing, group by line so that later entries stay aligned."""
    tokens = _tokenize_section(body)
    entry_size = 3 if section_type in (b"bfrange", b"cidrange", b"notdefrange") else 2
    if len(tokens) % entry_size == 0 or b"[" in body:
        return [tokens]
    lines = [line for line in body.splitlines() if line.strip()]
    complete_line_count = sum(len(_tokenize_section(line)) == entry_size for line in lines)
    return map(_tokenize_section, lines) if 2 * complete_line_count >= len(lines) else [tokens]


def _tokenize_section(text: bytes) -> list[bytes]:
    tokens: list[bytes] = re.findall(_TOKEN, text)
    return (
        [_convert_literal_to_hex(token) if token[:1] == b"(" else token for token in tokens]
        if b"(" in text
        else tokens
    )


def _convert_literal_to_hex(literal: bytes) -> bytes:
    def decode_escape(escape: re.Match[bytes]) -> bytes:
        return (
            bytes([int(escape[1], 8) & 0xFF]) if escape[1] else _ESCAPES.get(escape[2], escape[2])
        )

    escaped = literal[1 : 1 + _MAX_LITERAL_BYTES].removesuffix(b")")
    value = re.sub(rb"\\(?:([0-7]{1,3})|(.))", decode_escape, escaped)
    return b"<%s>" % value.hex().encode()


def iter_entries(section_type: bytes, tokens: list[bytes]) -> Iterator[tuple[int, int, int, bytes]]:
    """Yield (code length in bytes, first code, last code, value) for each valid entry."""
    if section_type == b"codespacerange":
        return
    is_range = section_type.endswith(b"range")
    token_iterator = iter(tokens)
    for first in token_iterator:
        low = high = _parse_code(first)
        if low < 0:
            continue
        if is_range:
            high = _parse_code(next(token_iterator, b""))
        value = next(token_iterator, None)
        length = _count_hex_bytes(first)
        if value == b"[":
            for code, item in enumerate(takewhile(b"]".__ne__, token_iterator), low):
                if code <= high:
                    yield length, code, code, item
        elif value is not None and low <= high:
            yield length, low, high, value


def iter_codespace_ranges(tokens: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Yield the lowest and highest code of each range in a codespacerange section."""
    for low, high in zip(tokens[::2], tokens[1::2], strict=False):
        length = _count_hex_bytes(low)
        if 1 <= length <= 4 and 0 <= _parse_code(low) <= _parse_code(high) < 256**length:
            yield (
                _parse_code(low).to_bytes(length, "big"),
                _parse_code(high).to_bytes(length, "big"),
            )


def _count_hex_bytes(token: bytes) -> int:
    """Return the number of bytes that the hexadecimal string `token` encodes."""
    return (len(token.translate(None, _WHITESPACE)) - 1) // 2


def _parse_code(token: bytes) -> int:
    """Return the value of the hexadecimal string `token`, or -1 for any other token."""
    try:
        return int(token[1:-1].translate(None, _WHITESPACE), 16) if token[:1] == b"<" else -1
    except ValueError:
        return -1
