"""Decodes text strings (ISO 32000-1, 7.9.2.2) and rich text strings (12.7.3.4)."""

import re

from pdfminer.utils import PDFDocEncoding

_BYTE_ORDER_MARKS = {b"\xfe\xff": "utf-16-be", b"\xff\xfe": "utf-16-le", b"\xef\xbb\xbf": "utf-8"}

_TAG = re.compile(r"<[?!]?(/?)(?:\w+:)?([\w-]*)(?![\w-])[^<>]*>")
_BLOCK_TAGS = frozenset({"p", "div", "li", "br"})
_HIDDEN_TAGS = frozenset({"head", "style", "script"})
# A new line in the source is a space. Acrobat ends a line with a carriage return alone.
_SOURCE_SPACE = re.compile(r"(?:\r\n|[ \t\n])+")


def decode_text_string(value: bytes) -> str:
    """Return the text of `value`, without language escape sequences."""
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if value.startswith(mark):
            return re.sub("\x1b[^\x1b]{1,4}\x1b", "", value[len(mark) :].decode(codec, "replace"))
    return "".join(PDFDocEncoding[byte] for byte in value)


def strip_rich_text(markup: str) -> str:
    """Return one line per paragraph. No XML parser is used, as `markup` is often malformed."""
    from html import unescape

    first, *rest = _TAG.split(markup)
    parts, is_visible = [first], True
    for closes, tag, text in zip(rest[::3], map(str.lower, rest[1::3]), rest[2::3], strict=True):
        if tag in _HIDDEN_TAGS:
            is_visible = bool(closes)
        elif tag == "body":
            is_visible = True
        if is_visible:
            parts.append("\r " + text if tag in _BLOCK_TAGS else text)
    lines = unescape(_SOURCE_SPACE.sub(" ", "".join(parts))).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))
