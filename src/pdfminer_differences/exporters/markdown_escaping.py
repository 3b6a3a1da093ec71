"""Escapes the characters of a PDF's text that GitHub Flavored Markdown would parse as markup."""

import re
from urllib.parse import quote

# The character classes are ASCII, because an output codec may transliterate any other character.
_INLINE_MARKUP = re.compile(
    r"(?=[`\\*~_(<&])(?:`|\\(?![A-Za-z0-9])"
    r"|(?<!\S )[*~]|[*~](?! \S)"  # between two spaces, a delimiter neither opens nor closes
    r"|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])"
    r"|(?<=\])\("  # brackets alone are text, since the output has no link reference definitions
    r"|<(?! |[=0-9.][^\s<@]*+(?!@))"  # a comparison such as p<0.05 is no tag and no address
    r"|&(?=#?\w+;))"
)
_BLOCK_MARKUP = re.compile(
    r"^(?:\d+(?=[.)](?: |$))"
    r"|(?=>|#+(?: |$)|[-+*](?: |$)|-[- ]*$)"
    r"|(?=\[(?:\\.|[^\]\\])*+\]:|\[(?:[ xX]|![A-Za-z]+)\](?!\()))"  # definition, task or alert
)
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")
_BRACKET = re.compile(r"[\[\]]")
_PARENTHESIS = re.compile("[()]")
_URL_PREFIX = re.compile(r"[:.](?:(?<=:)(?=//)|(?<=www\.))", re.IGNORECASE)
# Without the characters that a renderer decodes or encodes, so that the target is what is shown.
_VERBATIM_URL = re.compile(r"(https?://[\w.~/?#=:@+-]*[\w/])", re.ASCII)
_ENTITY_START = re.compile(r"&(?=#?\w+;)")


def escape_text(text: str, precedes_markup: bool) -> str:
    """Return `text` escaped. `precedes_markup` is True if markup may directly follow it."""
    if not _URL_PREFIX.search(text):
        return _escape_inline_markup(text)
    words = _escape_inline_markup(text).split(" ")
    for index, word in enumerate(text.split(" ")):
        # A bare URL extends to the next space, and would consume a backslash or a delimiter.
        is_unsafe = word != words[index] or (precedes_markup and index == len(words) - 1)
        if is_unsafe and _URL_PREFIX.search(word):
            words[index] = _delimit_urls(word)
    return " ".join(words)


def escape_link_text(text: str) -> str:
    return _BRACKET.sub(r"\\\g<0>", _escape_inline_markup(text))


def escape_link_target(target: str) -> str:
    encoded = quote(target, safe="%/:?#@!$&'()*+,;=")
    return _PARENTHESIS.sub(r"\\\g<0>", _ENTITY_START.sub("&amp;", encoded))


def escape_block_start(markdown: str) -> str:
    """Return the line `markdown` with a backslash where it would start another kind of block."""
    return _BLOCK_MARKUP.sub(r"\g<0>\\", markdown)


def escape_heading_end(markdown: str) -> str:
    return _CLOSING_HASHES.sub(r"\\\g<0>", markdown)


def is_verbatim_url(text: str) -> bool:
    """Return True if `text` can be written between angle brackets, as an autolink."""
    return bool(_VERBATIM_URL.fullmatch(text))


def _escape_inline_markup(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def _delimit_urls(word: str) -> str:
    """Return `word` with each URL as an explicit autolink, or else escaped so that it is none."""
    return "".join(
        f"<{part}>" if index % 2 else _URL_PREFIX.sub(r"\\\g<0>", _escape_inline_markup(part))
        for index, part in enumerate(_VERBATIM_URL.split(word))
    )
