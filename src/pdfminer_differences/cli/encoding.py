"""Output encoding: codecs, line endings, charset declarations and character maps."""

__lazy_modules__ = ["pdfminer_differences.exporters.json_lines"]

import codecs
import re
import sys
import unicodedata
from collections.abc import Mapping
from itertools import groupby
from string import printable

from pdfminer_differences.cli.errors import UserError
from pdfminer_differences.config_text import parse_toml, read_config_text
from pdfminer_differences.exporters.json_lines import escape_json_text

_HEADER_TERMINATORS = {"xml": "?>", "html": "</head>", "hocr": "</head>"}
# Names from IANA's charset registry. Python accepts them, but its canonical names differ.
_IANA_CHARSETS = (
    *"US-ASCII UTF-16 UTF-16BE UTF-16LE UTF-32 UTF-32BE UTF-32LE UTF-7".split(),
    *"Shift_JIS EUC-JP ISO-2022-JP ISO-2022-JP-2 EUC-KR ISO-2022-KR".split(),
    *"GB2312 GBK GB18030 Big5 Big5-HKSCS KOI8-R KOI8-U TIS-620 macintosh".split(),
    *(f"ISO-8859-{part}" for part in (*range(1, 11), *range(13, 17))),
    *(f"windows-{page}" for page in range(1250, 1259)),
    *"IBM850 IBM862 IBM866".split(),  # libxml2 may lack the other DOS code pages
)
LINE_ENDINGS = {"unix": "\n", "dos": "\r\n", "mac": "\r"}
# Encoding names of pdftotext that Python does not know.
_CODEC_ALIASES = {"ascii7": "ascii", "ucs-2": "utf-16", "big5ascii": "big5", "euc-cn": "gb2312"}
_TRANSLITERATIONS = {"—": "--", "―": "--", "\ufffd": "?", "\xad": ""}
_TRANSLITERATE_HANDLER = "pdfminer_differences.spell_out"
_CONTROL_CHARACTERS = re.compile(
    "[\0-\x08\x0b\r-\x1f\x7f-\x9f]"
)  # all but tab, line feed and form feed


def read_char_map(path: str) -> dict[str, str | bytes]:
    """Return the character map at `path`: the text or bytes to write for each character.

    The file is TOML, or in pdftotext's unicodeMap format. Raises ValueError, which names the file
    and the line or key.
    """
    text = read_config_text(path)
    lines = [line.partition("#")[0] for line in text.split("\n")]
    if path.lower().endswith(".toml") or any("=" in line for line in lines):
        return dict(_parse_toml_entry(path, *entry) for entry in parse_toml(text, path).items())
    char_map: dict[str, str | bytes] = {}
    for line_number, line in enumerate(lines, 1):
        try:
            char_map.update(_parse_hex_line(line.split()))
        except ValueError, OverflowError:
            raise ValueError(
                f"{path}: line {line_number}: expected hexadecimal CHARACTER BYTES "
                f"or FIRST LAST BYTES, not {line.strip()!r}"
            ) from None
    return char_map


def _parse_toml_entry(path: str, key: str, value: object) -> tuple[str, str]:
    character = key if len(key) == 1 else unicodedata.normalize("NFC", key)
    if re.fullmatch(r"(?i)U\+[0-9a-f]{4,6}", key) and int(key[2:], 16) <= sys.maxunicode:
        character = chr(int(key[2:], 16))
    if len(character) != 1:
        raise ValueError(f'{path}: "{key}": expected one character, or a code such as "U+00E9"')
    if not isinstance(value, str):
        raise ValueError(f'{path}: "{key}": expected text in quotes, not {value!r}')
    return character, value


def _parse_hex_line(fields: list[str]) -> dict[str, bytes]:
    if not fields:
        return {}
    first, last, output = fields if len(fields) != 2 else (fields[0], *fields)
    low, high, first_bytes = int(first, 16), int(last, 16), bytes.fromhex(output)
    if not low <= high <= sys.maxunicode:
        raise ValueError
    offset = int.from_bytes(first_bytes, "big") - low
    return {
        chr(code_point): (offset + code_point).to_bytes(len(first_bytes), "big")
        for code_point in range(low, high + 1)
    }


def _find_iana_name(codec: str) -> str | None:
    if codec in ("utf-8", "utf-8-sig"):
        return "utf-8"  # as pdfminer spells it
    return next((name for name in _IANA_CHARSETS if codecs.lookup(name).name == codec), None)


def _choose_declarable_codec(codec: str) -> str:
    """Return `codec` if it has an IANA name, or else "ascii" if it is a superset of ASCII.

    Other characters are then written as character references, so the output is valid in both.
    """
    if _find_iana_name(codec):
        return codec
    if printable.encode().decode(codec, "replace") != printable:
        raise UserError(f"XML and HTML have no name for the encoding {codec}; try UTF-8")
    return "ascii"


def _rewrite_charset_declaration(text: str, output_type: str, codec: str) -> str:
    """Return pdfminer's markup `text` with its UTF-8 declaration changed to `codec`."""
    name = _find_iana_name(codec)
    assert name
    if name == "utf-8":
        return text
    header, end, body = text.partition(_HEADER_TERMINATORS[output_type])
    # hOCR is also parsed as XML, and pdfminer writes no XML declaration for it.
    declaration = f'<?xml version="1.0" encoding="{name}" ?>\n' if output_type == "hocr" else ""
    return declaration + header.replace("utf-8", name) + end + body


class OutputEncoder:
    """An incremental encoder for one output. Unencodable characters are replaced, not errors."""

    def __init__(
        self,
        encoding: str,
        eol: str,
        char_map: Mapping[str, str | bytes],
        output_type: str,
        keeps_controls: bool = False,
    ) -> None:
        self._codec = resolve_codec_name(encoding)
        if output_type in _HEADER_TERMINATORS:
            self._codec = _choose_declarable_codec(self._codec)
        errors = _TRANSLITERATE_HANDLER if output_type == "text" else "xmlcharrefreplace"
        self._encoder = codecs.getincrementalencoder(self._codec)(errors)
        self._eol, self._char_map, self._output_type = LINE_ENDINGS[eol], char_map, output_type
        self._keeps_controls = keeps_controls

    def encode(self, text: str) -> bytes:
        if self._output_type == "text" and not self._keeps_controls:
            text = _CONTROL_CHARACTERS.sub(
                lambda match: match[0] if match[0] in self._char_map else "\ufffd", text
            )
        if self._output_type in _HEADER_TERMINATORS:
            text = _rewrite_charset_declaration(text, self._output_type, self._codec)
        if self._output_type in ("jsonl", "chunks") and not self._codec.startswith("utf"):
            text = re.sub("[^\0-~]+", lambda match: escape_json_text(match[0]), text)
        elif not self._codec.startswith("utf"):
            # The codec may have a code for the precomposed form of a letter and its accent.
            text = re.sub(
                ".[\u0300-\u036f]+", lambda match: unicodedata.normalize("NFC", match[0]), text
            )
            if self._output_type == "markdown":  # Japanese codecs would write \ and ~ for these
                text = text.replace("¥", "&#165;").replace("‾", "&#8254;")
        text = text.replace("\n", self._eol)
        segments = (
            [self._char_map.get(character, character) for character in text]
            if self._char_map
            else [text]
        )
        return b"".join(
            b"".join(run) if kind is bytes else self._encoder.encode("".join(run), final=True)  # type: ignore[arg-type]
            for kind, run in groupby(segments, type)
        )


def resolve_codec_name(name: str) -> str:
    """Return Python's canonical name for the encoding `name`, or raise UserError."""
    try:
        codec = codecs.lookup(_CODEC_ALIASES.get(name.lower(), name)).name
        "a\ufffd".encode(codec, _TRANSLITERATE_HANDLER)
    except LookupError, ValueError:
        raise UserError(
            f"unknown encoding {name!r}; try UTF-8, ASCII7, Latin1, Shift-JIS, GBK or Big5"
        ) from None
    return codec


def _replace_unencodable(error: UnicodeError) -> tuple[str, int]:
    """Return an ASCII transliteration of the range in `error`. This is a codec error handler."""
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    replacements = (
        _TRANSLITERATIONS.get(
            character,
            anyascii(character) or ("" if unicodedata.category(character) in ("Mn", "Cf") else "?"),
        )
        for character in error.object[error.start : error.end]
    )
    return "".join(replacements), error.end


codecs.register_error(_TRANSLITERATE_HANDLER, _replace_unencodable)
