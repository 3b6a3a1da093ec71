"""Decoding of strings with a Python codec, in which a character may have several bytes."""

import codecs
from contextlib import suppress
from functools import cache

from pdfminer_differences.fonts.cmaps.code_map import CODE_LENGTHS, pack_code, unpack_code


def decode_printable(data: bytes, code_page: str) -> str | None:
    """Decode `data` with `code_page`. Return None if it is invalid or unprintable."""
    try:
        text = data.decode(code_page)
    except ValueError:
        return None
    return text if text and (text.isprintable() or text in "\xa0\xad\u3000") else None


@cache
def get_lead_bytes(code_page: str) -> frozenset[int]:
    """Return the bytes that start a multibyte character in `code_page`."""
    lead_bytes = set()
    for byte in range(256):
        with suppress(ValueError):
            if not codecs.getincrementaldecoder(code_page)().decode(bytes([byte])):
                lead_bytes.add(byte)
    return frozenset(lead_bytes)


def split_codes(code_page: str, data: bytes) -> list[int]:
    """Return one code per character of `data`. An invalid byte is a code by itself."""
    lead_bytes, codes, start = get_lead_bytes(code_page), [], 0
    while start < len(data):
        code_bytes = data[start : start + 1]
        if code_bytes[0] in lead_bytes:
            candidates = (data[start : start + length] for length in CODE_LENGTHS[1:])
            code_bytes = next(
                (candidate for candidate in candidates if decode_printable(candidate, code_page)),
                code_bytes,
            )
        value = int.from_bytes(code_bytes, "big")
        codes.append(
            value if get_code_bytes(value) == code_bytes else pack_code(value, len(code_bytes))
        )
        start += len(code_bytes)
    return codes


def get_code_bytes(code: int) -> bytes:
    """Return the bytes that represent `code` in a string."""
    value, length = unpack_code(code)
    return value.to_bytes(length or (value.bit_length() + 7) // 8 or 1, "big")
