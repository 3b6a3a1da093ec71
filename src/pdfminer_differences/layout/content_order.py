"""The words and lines of `pdftotext -raw`, inferred from its output on synthetic pages.

Glyphs stay in content order, and each is compared only with the previous one. The thresholds are
those of Poppler 22.12. In 26.09 a space is wider, 0.2 em, and fewer offsets start a line.
"""

from collections.abc import Iterable, Iterator
from math import hypot
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.model import Line, LineItem, find_dominant_glyph
from pdfminer_differences.layout.word_spacing import are_in_same_word
from pdfminer_differences.lazy_regex import compile_lazily

# Ems are those of the previous glyph. Each value is where pdftotext's output changes.
_EPSILON = 1e-9  # producers use exactly these gaps, so rounding must not decide the result
_MIN_SPACE_EM = 0.15 + _EPSILON  # a wider gap is a space, however wide
_MAX_OVERLAP_EM = 0.2 + _EPSILON  # a larger overlap starts a line
_MAX_BASELINE_SHIFT_EM = 0.5 - _EPSILON  # a larger shift starts a line
_MAX_ROTATED_GAP_EM = 0.1 + _EPSILON  # a wider gap ends a rotated word
_MAX_ROTATED_DRIFT_PT = 0.5  # a larger offset from its first baseline ends a rotated word
_M_WIDTH_EM, _AVERAGE_WIDTH_EM = 0.6, 0.5  # used to estimate the em of a Type 3 font
# pdftotext treats Python's other whitespace (U+001C to U+001F, the Ogham space) as letters.
_WHITESPACE = frozenset("\t\n\v\f\r \x85\xa0\u2028\u2029\u202f\u205f\u3000").union(
    map(chr, range(0x2000, 0x200B))
)
_LETTER = compile_lazily("[A-Za-z]")


class _TextPosition(NamedTuple):
    """A glyph's origin and advance. Its bbox is unsuitable: slant or a bitmap can change it."""

    rotation: int | None  # the nearest right angle; None in vertical writing
    start: float  # along the writing direction, like `end`
    end: float
    baseline: float
    em: float


def find_raw_lines(glyphs: Iterable[Glyph]) -> list[Line]:
    """Return the lines that `pdftotext -raw` makes of `glyphs`."""
    return [_build_line(items) for items in _split_into_lines(glyphs)]


def _split_into_lines(glyphs: Iterable[Glyph]) -> Iterator[list[LineItem]]:
    items: list[LineItem] = []
    previous, first_baseline, after_space = None, 0.0, False
    for glyph in glyphs:
        # Only the gap that these leave counts: a space with no advance separates nothing.
        if not glyph.text or glyph.text in _WHITESPACE:
            after_space = after_space or bool(glyph.text)
            continue
        position = _compute_position(glyph)
        if glyph.is_replaced and items and _is_same_actual_text(items[-1], glyph):
            items += [None] * after_space
        elif previous and _continues_horizontal_line(previous, position):
            if position.start - previous.end > _MIN_SPACE_EM * previous.em:
                items.append(None)
        elif (
            not previous
            or after_space
            or not _continues_rotated_word(previous, position, first_baseline)
        ):
            if items:
                yield items
            items, first_baseline = [], position.baseline
        items.append(glyph)
        previous, after_space = position, False
    if items:
        yield items


def _is_same_actual_text(previous: LineItem, glyph: Glyph) -> bool:
    """Return True inside one /ActualText, which pdftotext prints whole even if glyphs overlap."""
    span = glyph.run.marked_content.span
    return bool(
        span
        and previous
        and previous.run.marked_content.span is span
        and are_in_same_word(previous, glyph)
    )


def _continues_horizontal_line(previous: _TextPosition, position: _TextPosition) -> bool:
    return (
        previous.rotation == position.rotation == 0
        and abs(position.baseline - previous.baseline) < _MAX_BASELINE_SHIFT_EM * previous.em
        and position.start - previous.end > -_MAX_OVERLAP_EM * previous.em
    )


def _continues_rotated_word(
    previous: _TextPosition, position: _TextPosition, first_baseline: float
) -> bool:
    """Return True inside a rotated word.

    Rotated text has one line per word, and vertical writing one line per glyph.
    """
    return (
        bool(position.rotation)
        and (previous.rotation, previous.em) == (position.rotation, position.em)
        and abs(position.baseline - first_baseline) <= _MAX_ROTATED_DRIFT_PT
        and -_MAX_OVERLAP_EM * previous.em
        <= position.start - previous.end
        <= _MAX_ROTATED_GAP_EM * previous.em
    )


@cache_per_font
def _estimate_em_scale(font: Font) -> float:
    """Return the em of `font` as a multiple of the font size.

    A Type 3 font declares none, so it is estimated from one width: that of `m`, else of the first
    letter, else of the first named glyph with a positive width.
    """
    if not font.dictionary.char_procs:
        return 1
    named_widths = [
        (name, font.dictionary.widths.get(code, 0))
        for code, name in sorted(font.glyph_names.items())
    ]
    letter_width = next((width for name, width in named_widths if _LETTER.fullmatch(name)), 0)
    fallback_width = letter_width or next((width for _, width in named_widths if width > 0), 0)
    em = dict(named_widths).get("m", 0) / _M_WIDTH_EM or fallback_width / _AVERAGE_WIDTH_EM
    return abs(em * font.dictionary.matrix[3]) or 1


def _compute_position(glyph: Glyph) -> _TextPosition:
    run = glyph.run
    a, b, c, d, x, y = glyph.matrix
    em = (
        abs(run.size)
        * hypot(c, d)
        * (_estimate_em_scale(run.font_metrics.resolver.font) if run.font_metrics.resolver else 1)
    )
    if run.font_metrics.get_vertical_origin:
        return _TextPosition(None, 0, 0, 0, em)
    x, y = x + c * run.rise, y + d * run.rise
    rotation = _round_to_right_angle(run.direction)
    if rotation in (90, 270):
        x, y, a = y, x, b
    if rotation >= 180:
        x, a = -x, -a
    start, end = x, x + a * glyph.advance
    if glyph.has_modified_bbox and glyph.rotation == run.direction == rotation:
        start, end = glyph.x0, glyph.x1  # it can represent several glyphs
    return _TextPosition(rotation, min(start, end), max(start, end), y, em)


def _round_to_right_angle(direction: float) -> int:
    """Return 0, 90, 180 or 270. An exact diagonal, common in watermarks, counts as vertical."""
    if 45 <= direction % 180 <= 135:
        return 90 if direction < 180 else 270
    return 180 if 135 < direction < 225 else 0


def _build_line(items: list[LineItem]) -> Line:
    glyphs = [item for item in items if item]
    dominant = find_dominant_glyph(glyphs)
    left, _, right, _ = compute_bbox(glyphs)
    return Line(items, left, dominant.y0, right, dominant.y1, dominant)
