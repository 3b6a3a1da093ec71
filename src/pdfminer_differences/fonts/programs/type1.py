"""The encoding and charstrings of a Type 1 program (Adobe Type 1 Font Format).

fontTools' t1Lib executes the entire program, and fails on most of those embedded in PDFs.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

from pdfminer_differences.data import load_encoding_table
from pdfminer_differences.data.base_encodings import (
    SINGLE_BYTE_CODES,
    BaseEncoding,
    get_base_glyph_names,
)

MAX_BYTES = 2 << 20  # of the header, or of a program to decrypt, which is slow
_EEXEC = b"currentfile eexec"
_EEXEC_KEY, _CHARSTRING_KEY = 55665, 4330
_NAME = r"/([^][\s/{}()<>%]+)"
_NUMBER = r"(\d{1,2}#[0-9A-Za-z]{1,16}|\+?\d{1,9})"  # 65, or with a radix, 8#101
_STRING_OR_COMMENT = r"\([^\\()]*(?:\\.[^\\()]*)*\)?|%[^\r\n]*"
_PREDEFINED = r"(Standard|ISOLatin1)Encoding\b"
# The PostScript statements that fill the encoding array. Each leaves the array on the stack.
_STATEMENT = (
    rf"(?:dup|Encoding)\s+{_NUMBER}\s*(?:{_NAME}\s+put\b|\[([^][]*)\]\s*putinterval)"
    rf"|dup\s+dup\s+{_NUMBER}\s+{_NUMBER}\s+getinterval\s+{_NUMBER}\s+exch\s+putinterval"
    rf"|dup\s+dup\s+{_NUMBER}\s+exch\s+{_NUMBER}\s+get\s+put\b"
)
_MAX_STATEMENTS = 4 * len(SINGLE_BYTE_CODES)  # a real font sets each code once or twice


def read_encoding(data: bytes) -> Mapping[int, str] | None:
    # Length1 should give the header's length, but is often absent or wrong.
    clear_text, end, _ = _strip_segment_headers(data[:MAX_BYTES]).partition(_EEXEC)
    if not end:
        _check_size(data)
    header = re.sub(_STRING_OR_COMMENT, " ", clear_text.decode("latin-1"))
    start = re.search(rf"/Encoding\s*(?={_PREDEFINED}|\[|{_NUMBER}\s+array)", header)
    if not start:
        return None
    body = header[start.end() :]
    names = _read_initial_names(body)
    for count, statement in enumerate(re.finditer(_STATEMENT, body)):
        if count == _MAX_STATEMENTS:
            raise OverflowError(f"more than {_MAX_STATEMENTS:,} statements in its encoding")
        with suppress(ValueError):  # a digit that is invalid in its radix
            names.update(_evaluate_statement(statement, names))
    return {code: name for code, name in names.items() if code in SINGLE_BYTE_CODES}


def _read_initial_names(body: str) -> dict[int, str]:
    """Return the initial array: a list of names, a predefined encoding, or {}."""
    if body.startswith("["):
        return dict(zip(SINGLE_BYTE_CODES, re.findall(_NAME, body.partition("]")[0]), strict=False))
    predefined = re.search(_PREDEFINED, re.split(r"\bdef\b", body, maxsplit=1)[0])
    if not predefined:
        return {}
    is_standard = predefined[1] == "Standard"
    return dict(
        get_base_glyph_names(BaseEncoding.STANDARD) if is_standard else _build_iso_latin1_encoding()
    )


def _evaluate_statement(statement: re.Match[str], names: Mapping[int, str]) -> dict[int, str]:
    code, name, name_array, source, count, target, single_target, single_source = statement.groups()
    if code:
        return dict(
            enumerate([name] if name else re.findall(_NAME, name_array), _parse_integer(code))
        )
    source_start, target_start = (
        _parse_integer(source or single_source),
        _parse_integer(target or single_target),
    )
    offsets = SINGLE_BYTE_CODES[: _parse_integer(count or "1")]
    return {
        target_start + offset: names.get(source_start + offset, ".notdef") for offset in offsets
    }


def _parse_integer(token: str) -> int:
    radix, _, digits = token.rpartition("#")
    return int(digits, int(radix or 10))


def _build_iso_latin1_encoding() -> dict[int, str]:
    """Return ISOLatin1Encoding (PostScript Language Reference, E.7).

    It differs from Latin-1 in three characters and a row of accents.
    """
    win_ansi = get_base_glyph_names(BaseEncoding.WIN_ANSI)
    names = {code: win_ansi[code] for code in (*range(32, 127), *range(160, 256))}
    return {**names, **load_encoding_table("iso_latin1_additions")}


def read_charstrings(data: bytes) -> tuple[dict[int, bytes], dict[str, bytes]]:
    """Return the decrypted subroutines by index and charstrings by glyph name (chapter 7)."""
    _check_size(data)
    cipher = _strip_segment_headers(data).partition(_EEXEC)[2].lstrip(b" \t\r\n")
    if re.match(rb"[0-9A-Fa-f]{4}", cipher):
        digits = re.sub(rb"[^0-9A-Fa-f]", b"", cipher)
        cipher = bytes.fromhex(digits[: len(digits) // 2 * 2].decode())
    private = _decrypt_bytes(cipher, _EEXEC_KEY)
    len_iv_match = re.search(rb"/lenIV\s+(\d{1,2})", private)
    subroutines, glyphs = {}, {}
    entry_pattern = re.compile(rb"(?:dup\s+(\d{1,6})|/([^\s/]+))\s+(\d{1,6})\s+(?:RD|-\|) ")
    position = 0
    while match := entry_pattern.search(private, position):
        position = match.end() + int(match[3])
        bytecode = _decrypt_bytes(private[match.end() : position], _CHARSTRING_KEY)
        bytecode = bytecode[int(len_iv_match[1]) if len_iv_match else 4 :]
        if match[1]:
            subroutines[int(match[1])] = bytecode
        else:
            glyphs[match[2].decode("latin-1")] = bytecode
    return subroutines, glyphs


def _decrypt_bytes(cipher: bytes, key: int) -> bytes:
    """Decrypt `cipher` (section 7.1). fontTools is far slower: it makes several calls per byte."""
    plain = bytearray()
    for byte in cipher:
        plain.append(byte ^ key >> 8)
        key = ((byte + key) * 52845 + 22719) & 0xFFFF
    return bytes(plain)


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise OverflowError(f"Type 1 larger than {MAX_BYTES >> 20} MiB")


def _strip_segment_headers(data: bytes) -> bytes:
    """Remove PFB segment headers from `data`. Some producers embed a complete PFB file."""
    segments, start = [], 0
    while data[start : start + 2] in (b"\x80\1", b"\x80\2"):
        end = start + 6 + int.from_bytes(data[start + 2 : start + 6], "little")
        segments.append(data[start + 6 : end])
        start = end
    return b"".join(segments) or data
