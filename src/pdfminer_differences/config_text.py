"""Reads user-edited configuration files in any Unicode encoding, and parses TOML."""

import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdfminer_differences.locks import LOCK

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Code pages are excluded: a few letters cannot identify one, and a wrong guess is silent.
_UNICODE_CODECS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Matches a TOML string or comment. As an alternative in a pattern, it skips their contents.
TOML_STRING_OR_COMMENT = (
    r'(?s:"""(?:\\.|[^\\])*?"{3,5}' r"|'''.*?'{3,5}" r'|"(?:\\.|[^"\\])*"' r"|'[^']*'|#[^\n]*)"
)
_NON_ASCII_SPACE = "[\u00a0\u2000-\u200b\u202f\u3000]"


def read_config_text(path: str | os.PathLike[str]) -> str:
    """Return the text of `path` with LF line endings. Raises ValueError, which names the file."""
    with LOCK:
        from charset_normalizer import from_bytes
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    # Disable the noise threshold: rare symbols are expected. Sample only the leading syntax:
    # in a long text, charset-normalizer 3.3 ignores a few NULs and detects UTF-16 as UTF-8.
    matches = from_bytes(
        data, cp_isolation=_UNICODE_CODECS, steps=1, chunk_size=16, threshold=math.inf
    )
    match = next(filter(_has_plausible_start, matches), None)
    if match is None:
        line_number = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise ValueError(f"{path}: line {line_number}: not UTF-8 or UTF-16; save it as UTF-8")
    return str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _has_plausible_start(match: CharsetMatch) -> bool:
    """Return True if the text that `match` decodes starts as a configuration file can.

    Our formats start with a Latin character, such as # or [, which a wrong encoding changes. Almost
    any even number of bytes is valid UTF-16: "# " in cp1252 decodes as "‣". UTF-16 is often valid
    UTF-8, with a NUL beside each Latin character.
    """
    start = str(match)[:2]
    return "\0" not in start and (match.bom or match.encoding == "utf_8" or start[:1] <= "\xff")


def parse_toml(text: str, path: str | os.PathLike[str]) -> dict[str, Any]:
    """Parse the TOML `text`. Raises ValueError, which names `path` and quotes the invalid line."""
    with LOCK:
        import tomllib

    try:
        return tomllib.loads(_normalize_toml_spaces(text))
    except tomllib.TOMLDecodeError as error:
        line_match = re.search(r"line (\d+)", str(error))
        line = f": {text.split(chr(10))[int(line_match[1]) - 1][:80]!r}" if line_match else ""
        raise ValueError(f"{path}: not valid TOML: {error}{line}") from None


def _normalize_toml_spaces(toml: str) -> str:
    """Return `toml` with non-ASCII spaces replaced by U+0020, except in strings and comments.

    Web pages and input methods insert such spaces, and TOML rejects them.
    """
    if not re.search(_NON_ASCII_SPACE, toml):
        return toml
    return re.sub(
        f"({TOML_STRING_OR_COMMENT})|{_NON_ASCII_SPACE}", lambda match: match[1] or " ", toml
    )
