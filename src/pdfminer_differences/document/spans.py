"""`TextSpan`, and the conversion of lines to text and to spans."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from pdfminer_differences.content.model import TextRun
from pdfminer_differences.layout.model import Decoration, Line, ScriptPosition

# These scripts have no spaces between words, so their lines are joined without one.
_UNSPACED_SCRIPT = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u312f\u3190-\u9fff\uff01-\uff9f]"
)
_LINE_BREAKS = re.compile("[\t-\r\x1c-\x1e\x85\u2028\u2029]")  # a glyph's text may contain one
_CONTROL_CHARACTERS = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f]")
_REPEATED_SPACES = re.compile("  +")
_URL_START = re.compile(r"https?://|\bwww\.")
_URL_REST = re.compile(r"(?!and/or)[\w.%~-]+(?:/[\w#?]|\.(?:html?|pdf)\b)", re.ASCII)
_MIN_SHEAR = 0.14  # the tangent of 8 degrees; a skewed scan has less
_FILL_AND_STROKE_MODE = 2  # ISO 32000-1, table 106


@dataclass(frozen=True, slots=True)
class TextSpan:
    """Text with one inline style. docs/blocks.md describes the fields."""

    text: str
    is_bold: bool = False
    is_italic: bool = False
    is_code: bool = False
    is_strikethrough: bool = False
    script: ScriptPosition | None = None
    link_target: str | None = None


class _Style(NamedTuple):
    """The fields of `TextSpan` after `text`."""

    is_bold: bool = False
    is_italic: bool = False
    is_code: bool = False
    is_strikethrough: bool = False
    script: ScriptPosition | None = None
    link_target: str | None = None


Spans = tuple[TextSpan, ...]
_Part = tuple[str, _Style]
_get_part_text, _get_part_style = itemgetter(0), itemgetter(1)
_get_cached_style = cache(_Style)  # for the eight font styles
_PLAIN = _Style()


def join_lines(lines: Iterable[Line]) -> str:
    """Return the plain text of `lines`, unwrapped."""
    parts = [separator + text for separator, text, _ in _iter_unwrapped_lines(lines)]
    return _replace_line_breaks("".join(parts))


def build_spans(lines: Iterable[Line]) -> Spans:
    """Return the spans of `lines`, unwrapped. A script has its ordinary characters."""
    parts: list[_Part] = []
    for separator, text, line in _iter_unwrapped_lines(lines):
        parts += [(separator, _PLAIN), *_split_by_style(line, text)]
    if not parts:
        return ()
    if any(style != _PLAIN for _, style in parts):
        # Where all text is monospaced, as a typewriter's is, the font marks nothing.
        if all(style.is_code or not any(map(str.isalpha, text)) for text, style in parts):
            parts = [(text, style._replace(is_code=False)) for text, style in parts]
        parts = list(_iter_styled_gaps(_merge_parts(_iter_trimmed_parts(parts))))
    parts = _merge_parts(parts)
    return tuple([TextSpan(_replace_line_breaks(text), *style) for text, style in parts])


def join_spans(parts: Iterable[Spans], separator: str) -> Spans:
    """Return `parts` as one sequence, with a span of `separator` between them."""
    return tuple(span for part in parts for span in (TextSpan(separator), *part))[1:]


def split_spans(spans: Sequence[TextSpan], offset: int) -> tuple[Spans, Spans]:
    """Return the spans of the first `offset` characters, and those of the rest."""
    for index, span in enumerate(spans):
        if not offset:
            return tuple(spans[:index]), tuple(spans[index:])
        if offset < len(span.text):
            head, tail = (
                replace(span, text=own) for own in (span.text[:offset], span.text[offset:])
            )
            return (*spans[:index], head), (tail, *spans[index + 1 :])
        offset -= len(span.text)
    return tuple(spans), ()


def remove_span_prefix(spans: Sequence[TextSpan], length: int) -> Spans:
    """Return `spans` without their first `length` characters."""
    return split_spans(spans, length)[1]


def remove_span_suffix(spans: Spans, length: int) -> Spans:
    """Return `spans` without their last `length` characters, which are in the last span."""
    text = spans[-1].text[:-length]
    return (*spans[:-1], replace(spans[-1], text=text)) if text else spans[:-1]


def concat_spans(first: Spans, separator: str, second: Spans) -> Spans:
    """Return `first`, `separator` and `second`. A style that both sides have is one span."""
    if first and second and replace(first[-1], text=second[0].text) == second[0]:
        middle = replace(second[0], text=first[-1].text + separator + second[0].text)
        return *first[:-1], middle, *second[1:]
    return join_spans((first, second), separator) if separator else first + second


def choose_separator(line: str, next_line: str) -> str:
    """Return the text that replaces the line break between `line` and `next_line`."""
    is_unspaced = not line or (
        _UNSPACED_SCRIPT.match(line[-1]) and _UNSPACED_SCRIPT.match(next_line)
    )
    return "" if is_unspaced or _is_wrapped_url(line, next_line) else " "


def replace_controls(text: str) -> str:
    """Return `text` with a space for each line break, and U+FFFD for each other control."""
    if text.isprintable():
        return text
    return _CONTROL_CHARACTERS.sub("\ufffd", _replace_line_breaks(text))


def _replace_line_breaks(text: str) -> str:
    return text if text.isprintable() else _LINE_BREAKS.sub(" ", text)


def _is_wrapped_url(line: str, next_line: str) -> bool:
    """Return True if `line` ends in a URL's delimiter, and `next_line` starts with a path."""
    return (
        line[-1] in "/._=?&#-"
        and bool(_URL_START.search(line.rpartition(" ")[2]) and _URL_REST.match(next_line))
        and not _URL_START.search(next_line.partition(" ")[0])
    ) or line.endswith("://")


def _is_wrapped_link(line: Line, next_line: Line) -> bool:
    """Return True if the words around the line break are one part of their link's target."""
    if not (line.decorations and next_line.decorations):
        return False
    head, tail = line.text.rpartition(" ")[2], next_line.text.partition(" ")[0]
    word = (head + tail).strip("()<>[].,;")
    decoration = next_line.decorations.get(next_line.glyphs[0])
    return bool(decoration and _URL_START.search(head) and word in (decoration.link_target or ""))


def _iter_unwrapped_lines(lines: Iterable[Line]) -> Iterator[tuple[str, str, Line]]:
    """Yield the separator before each of `lines` that has text, its text, and the line."""
    previous_text, previous_line = "", None
    for line in lines:
        if text := line.text:
            is_link = previous_line and _is_wrapped_link(previous_line, line)
            yield "" if is_link else choose_separator(previous_text, text), text, line
            previous_text, previous_line = text, line


def _split_by_style(line: Line, line_text: str) -> list[_Part]:
    """Return the parts of `line_text`, which is the text of `line`, each with its style."""
    styles = {run: _get_run_style(run) for run in {item.run for item in line.items if item}}
    if not line.scripts and not line.decorations and len(distinct := set(styles.values())) == 1:
        return [(line_text, distinct.pop())]
    characters: list[_Part] = []
    style, marked = _PLAIN, {*line.decorations, *line.scripts}
    for item in line.items:
        if not item:
            characters.append((" ", _PLAIN if style.script else style))
            continue
        style = styles[item.run]
        if item in marked:
            if decoration := line.decorations.get(item):
                style = _decorate_style(style, decoration)
            if form := line.scripts.get(item):
                characters.append((form.separator, style))
                style = style._replace(script=form.position)
        characters.append((item.text, style))
    parts = _merge_parts(characters)
    for index, strip in (0, str.lstrip), (-1, str.rstrip):
        while not (text := strip(parts[index][0])) and len(parts) > 1:
            del parts[index]
        parts[index] = text, parts[index][1]
    return parts


def _decorate_style(style: _Style, decoration: Decoration) -> _Style:
    return _Style(*style[:3], decoration.is_strikethrough, style.script, decoration.link_target)


def _get_run_style(run: TextRun) -> _Style:
    """Without a bold or an italic font, producers stroke the outlines or shear the matrix."""
    font_style, (a, b, c, d, _, _) = run.font_metrics.style, run.matrix
    is_sheared = abs(a * c + b * d) > _MIN_SHEAR * abs(a * d - b * c)
    return _get_cached_style(
        font_style.is_bold or run.graphics_state.render_mode == _FILL_AND_STROKE_MODE,
        font_style.is_italic or is_sheared,
        font_style.is_monospace,
    )


def _merge_parts(parts: Iterable[_Part]) -> list[_Part]:
    """Return `parts` with equally styled neighbors joined, and without repeated spaces."""
    merged = []
    for style, group in groupby(filter(_get_part_text, parts), _get_part_style):
        text = "".join(map(_get_part_text, group))
        merged.append((_REPEATED_SPACES.sub(" ", text) if "  " in text else text, style))
    return merged


def _iter_trimmed_parts(parts: Iterable[_Part]) -> Iterator[_Part]:
    """Yield `parts` with their outer spaces unstyled, and without styles that are no emphasis."""
    for text, style in parts:
        core = text.strip(" ")
        if style == _PLAIN or not core:
            yield text, _PLAIN
            continue
        if style.is_code and _UNSPACED_SCRIPT.search(core):  # CJK fonts have a fixed pitch
            style = style._replace(is_code=False)
        if not any(map(str.isalnum, core)):  # symbol fonts declare a slant or a weight
            style = style._replace(is_bold=False, is_italic=False)
        leading, _, trailing = text.partition(core)
        yield from ((leading, _PLAIN), (core, style), (trailing, _PLAIN))


def _iter_styled_gaps(parts: Sequence[_Part]) -> Iterator[_Part]:
    """Yield `parts`, each space between two of them with the styles that both have."""
    for index, (text, style) in enumerate(parts):
        if text == " " and 0 < index < len(parts) - 1:
            (previous_text, before), (next_text, after) = parts[index - 1], parts[index + 1]
            shared: list[Any] = [
                a if a == b else default
                for a, b, default in zip(before, after, _PLAIN, strict=True)
            ]
            style = _Style(*shared)
            # The citations "12, 13" are one script. A charge and the next isotope's mass are two.
            if previous_text[-1] not in ",;" and next_text[0] not in ",;":
                style = style._replace(script=None)
        yield text, style
