"""Inline Markdown: the styles of spans become markup, and their text is escaped."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from string import punctuation

from pdfminer_differences.document.spans import Spans, TextSpan, replace_controls
from pdfminer_differences.document.table_markup import wrap_script
from pdfminer_differences.exporters.markdown_escaping import (
    escape_link_target,
    escape_link_text,
    escape_text,
    is_verbatim_url,
)

# The fields of `TextSpan`, from the outermost markup to the innermost.
_STYLE_FIELDS = ("is_strikethrough", "link_target", "is_bold", "is_italic", "script", "is_code")
_DELIMITERS_AND_TAGS = {
    "is_strikethrough": ("~~", "s"),
    "is_bold": ("**", "b"),
    "is_italic": ("*", "i"),
}
_WHITESPACE = re.compile(r"\s{2,}|[^\S ]")
_BACKTICKS = re.compile("`+")


def format_spans(spans: Iterable[TextSpan], precedes_markup: bool = False) -> str:
    """Return `spans` as one line of Markdown, which markup follows if `precedes_markup` is True."""
    return _format_nested(list(spans), _STYLE_FIELDS, precedes_markup).strip()


def remove_inline_styles(spans: Iterable[TextSpan]) -> Spans:
    """Return `spans` with only the styles that change the meaning: strikethrough and scripts."""
    return tuple(
        TextSpan(span.text, is_strikethrough=span.is_strikethrough, script=span.script)
        for span in spans
    )


def build_backtick_fence(text: str, min_length: int) -> str:
    """Return a run of backticks that is longer than any in `text`."""
    return "`" * max([min_length, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def _format_nested(spans: Sequence[TextSpan], fields: Sequence[str], precedes_markup: bool) -> str:
    """Return `spans` with the markup for `fields`. The caller writes that of the other fields."""
    while fields and not any(map(attrgetter(fields[0]), spans)):
        fields = fields[1:]
    if not fields:
        text = _join_text(spans)
        is_link = spans and spans[0].link_target
        return escape_link_text(text) if is_link else escape_text(text, precedes_markup)
    field, *inner_fields = fields
    groups = [(value, list(group)) for value, group in groupby(spans, attrgetter(field))]
    contents = [
        _format_nested(
            group, inner_fields, precedes_markup or bool(value) or index < len(groups) - 1
        )
        for index, (value, group) in enumerate(groups)
    ]
    for index, (value, group) in enumerate(groups):
        content = contents[index]
        if not value or not (core := content.strip(" ")):
            continue
        leading, _, trailing = content.partition(core)
        before = leading[-1:] or (contents[index - 1][-1:] if index else "")
        after = trailing[:1] or "".join(contents[index + 1 : index + 2])[:1]
        if field == "link_target":
            core = _format_link(core, value)
            if before == "!":  # it would turn the link into an image
                contents[index - 1] = f"{contents[index - 1][:-1]}\\!"
        elif field == "script":
            core = wrap_script(core, value)
        elif field == "is_code":
            core = _format_code(group, core, before + after)
        else:
            core = _format_emphasis(core, field, before, after)
        contents[index] = leading + core + trailing
    return "".join(contents)


def _join_text(spans: Iterable[TextSpan]) -> str:
    text = "".join([span.text for span in spans])
    if text.isprintable() and "  " not in text:  # the only printable whitespace is U+0020
        return text
    return replace_controls(_WHITESPACE.sub(" ", text))


def _format_link(markdown: str, target: str) -> str:
    if markdown == target and is_verbatim_url(target):
        return f"<{target}>"
    return f"[{markdown}]({escape_link_target(target)})"


def _format_code(spans: Sequence[TextSpan], markdown: str, neighbors: str) -> str:
    """Return a code span, or else `markdown` in an HTML element.

    An escaped backtick among `neighbors` would extend the fence, and a bracket in a link's text
    could end the label of a link reference definition.
    """
    text = _join_text(spans).strip(" ")
    if "`" in neighbors or (spans[0].link_target and "]" in text):
        return f"<code>{markdown}</code>"
    fence, padding = build_backtick_fence(text, 1), " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"


def _format_emphasis(markdown: str, field: str, before: str, after: str) -> str:
    """Use HTML where delimiters would be ambiguous or not flanking (CommonMark, 6.2)."""
    delimiter, tag = _DELIMITERS_AND_TAGS[field]
    # Between two punctuation marks, an opening "*" could also close the bold text around it.
    is_ambiguous = field == "is_italic" and before.strip() and not markdown[0].isalnum()
    if _is_boundary(before) and _is_boundary(after) and not is_ambiguous:
        return f"{delimiter}{markdown}{delimiter}"
    return f"<{tag}>{markdown}</{tag}>"


def _is_boundary(character: str) -> bool:
    """Return True if `character` is empty, a space, or punctuation other than a delimiter."""
    if character in ("", " "):
        return True
    is_punctuation = character in punctuation or unicodedata.category(character).startswith("P")
    return is_punctuation and character not in "*~"
