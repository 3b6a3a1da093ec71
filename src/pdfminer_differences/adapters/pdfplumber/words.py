"""Builds pdfplumber's rows and words from our lines, honoring the settings of `WordExtractor`.

A row is what pdfplumber calls a line: all our lines at the same vertical position.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from pdfminer_differences.adapters.pdfplumber.characters import (
    CharDict,
    CharsByLine,
    get_char_index,
    get_glyph,
)
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.layout.bidi.logical_order import measure_rtl_balance
from pdfminer_differences.layout.model import Line

DEFAULT_TOLERANCE = 3
_DIRECTION_KEYWORDS = (
    "line_dir char_dir line_dir_rotated char_dir_rotated line_dir_render char_dir_render "
    "horizontal_ltr vertical_ttb"
).split()
_DEFAULT_DIRECTIONS = {
    "line_dir": "ttb",
    "char_dir": "ltr",
    "line_dir_rotated": "ltr",
    "char_dir_rotated": "ttb",
    "horizontal_ltr": True,
    "vertical_ttb": True,
}


class WordTolerance(NamedTuple):
    points: float
    ratio: float | None  # of the character's size; takes precedence over `points`

    @property
    def is_explicit(self) -> bool:
        """False for the default value even if it is passed, as markitdown and tables do."""
        return self.points != DEFAULT_TOLERANCE or self.ratio is not None

    def compute_limit(self, character: CharDict) -> float:
        return self.points if self.ratio is None else float(self.ratio * character["size"])


def get_x_tolerance(extractor: Any) -> WordTolerance:
    return WordTolerance(extractor.x_tolerance, getattr(extractor, "x_tolerance_ratio", None))


def get_y_tolerance(extractor: Any) -> WordTolerance:
    return WordTolerance(extractor.y_tolerance, getattr(extractor, "y_tolerance_ratio", None))


def has_explicit_direction(extractor: Any, keywords: Mapping[str, Any]) -> bool:
    """Return True if the caller sets a direction, even the default, and so controls the order."""
    return any(keywords.get(name) is not None for name in _DIRECTION_KEYWORDS) or any(
        getattr(extractor, name, default) != default
        for name, default in _DEFAULT_DIRECTIONS.items()
    )


class _RowSegment(NamedTuple):
    """A line's characters that share one `top`, in the line's coordinate system (y upward)."""

    line: Line
    left: float
    top: float
    characters: list[CharDict]

    @property
    def page_and_rotation(self) -> tuple[int, float]:
        return self.characters[0].get("page_number", 0), self.line.rotation


def iter_rows(
    lines: CharsByLine, tolerance: float, use_text_flow: bool
) -> Iterator[list[CharDict]]:
    """Yield the characters of each row. `tolerance` is pdfplumber's `y_tolerance`."""
    if all(get_char_index(characters[0]).order for characters in lines.values()):
        yield from _iter_rows_in_reading_order(lines)
        return
    segments = [
        segment
        for line, characters in lines.items()
        for segment in _split_line(line, characters, tolerance)
    ]
    if not use_text_flow:
        segments.sort(key=lambda segment: (segment.page_and_rotation, -segment.top))
    is_rtl_page = any(line.is_rtl for line in lines) and measure_rtl_balance(list(lines)) > 0
    for row in _group_into_rows(segments, tolerance):
        is_rtl = _is_rtl_row([segment.line for segment in row], is_rtl_page)
        if is_rtl or not use_text_flow:
            row.sort(key=lambda segment: segment.left, reverse=is_rtl)
        yield [character for segment in row for character in segment.characters]


def _iter_rows_in_reading_order(lines: CharsByLine) -> Iterator[list[CharDict]]:
    def get_sort_key(characters: list[CharDict]) -> tuple[int, ...]:
        return characters[0].get("page_number", 0), *(get_char_index(characters[0]).order or ())

    for _, row in groupby(
        sorted(lines.values(), key=get_sort_key), lambda characters: get_sort_key(characters)[:2]
    ):
        yield [character for characters in row for character in characters]


def _split_line(line: Line, characters: list[CharDict], tolerance: float) -> list[_RowSegment]:
    """Split `line` where tops differ by more than an explicit `tolerance`, as at superscripts.

    A reordered line is never split: segments are sorted by position, which would undo its order.
    """
    if tolerance == DEFAULT_TOLERANCE or line.is_reordered:
        return [_RowSegment(line, line.x0, line.y1, characters)]
    segments: list[_RowSegment] = []
    for character in characters:
        glyph = get_glyph(character)
        if not segments or (
            _has_significant_top(glyph) and abs(glyph.y1 - segments[-1].top) > tolerance
        ):
            segments.append(_RowSegment(line, glyph.x0, glyph.y1, []))
        segments[-1].characters.append(character)
    return segments


def _group_into_rows(segments: list[_RowSegment], tolerance: float) -> list[list[_RowSegment]]:
    rows: list[list[_RowSegment]] = []
    for segment in segments:
        if not (rows and _are_in_same_row(rows[-1][-1], segment, tolerance)):
            rows.append([])
        rows[-1].append(segment)
    return rows


def _are_in_same_row(first: _RowSegment, second: _RowSegment, tolerance: float) -> bool:
    """Return True if any character tops are within `tolerance`, which is pdfplumber's rule.

    So a word of intermediate size can link two font sizes. That applies only to lines that overlap
    by most of their height; otherwise a superscript would merge two rows.
    """
    if first.page_and_rotation != second.page_and_rotation:
        return False
    if abs(first.top - second.top) <= tolerance:
        return True
    a, b = first.line, second.line
    if min(a.y1, b.y1) - max(a.y0, b.y0) <= min(a.size, b.size) / 2:
        return False
    first_tops, second_tops = _collect_tops(first), _collect_tops(second)
    return any(abs(top - other_top) <= tolerance for top in first_tops for other_top in second_tops)


def _collect_tops(segment: _RowSegment) -> set[float]:
    return {glyph.y1 for glyph in map(get_glyph, segment.characters) if _has_significant_top(glyph)}


def _has_significant_top(glyph: Glyph) -> bool:
    """Return False for a space, which is invisible, and for a mark, which is offset vertically."""
    return bool(glyph.text.strip()) and not glyph.is_zero_width


def _is_rtl_row(row: list[Line], is_rtl_page: bool) -> bool:
    """Return the direction of the majority of letters; a row of numbers has the page's direction.

    On a right-to-left page, a row is left-to-right only if three quarters of its letters are.
    """
    if is_rtl_page:
        return measure_rtl_balance(row) > -0.5
    return any(line.is_reordered for line in row) and measure_rtl_balance(row) > 0


class WordSplitter:
    """Splits a row into words at our spaces, and where the `WordExtractor` settings require."""

    def __init__(self, extractor: Any) -> None:
        self._x_tolerance, self._y_tolerance = (
            get_x_tolerance(extractor),
            get_y_tolerance(extractor),
        )
        self._has_explicit_x, self._has_explicit_y = (
            self._x_tolerance.is_explicit,
            self._y_tolerance.is_explicit,
        )
        self._keeps_blanks = extractor.keep_blank_chars
        self._punctuation = frozenset(extractor.split_at_punctuation)
        self._attributes = extractor.extra_attrs
        self._has_settings = any(
            (
                self._has_explicit_x,
                self._has_explicit_y,
                self._keeps_blanks,
                self._punctuation,
                self._attributes,
            )
        )

    def iter_words(self, row: list[CharDict]) -> Iterator[list[CharDict]]:
        word: list[CharDict] = []
        is_boundary = self._is_word_boundary if self._has_settings else self._has_space
        for character in row:
            if character["text"].isspace() and not self._keeps_blanks:
                if word:
                    yield word
                word = []
                continue
            if word and is_boundary(word[-1], character):
                yield word
                word = []
            elif self._keeps_blanks and word and self._needs_space_character(word[-1], character):
                word.append(word[-1] | {"text": " "})
            word.append(character)
        if word:
            yield word

    def _is_word_boundary(self, previous: CharDict, character: CharDict) -> bool:
        if previous["text"] in self._punctuation or character["text"] in self._punctuation:
            return True
        if self._attributes and any(previous[name] != character[name] for name in self._attributes):
            return True
        if self._has_explicit_y and _measure_top_offset(
            previous, character
        ) > self._y_tolerance.compute_limit(previous):
            return True
        if self._has_explicit_x and not get_char_index(character).line.is_reordered:
            return self._exceeds_x_tolerance(previous, character)
        # In a reordered line, consecutive letters may be far apart, so only a space ends a word.
        if not self._has_space(previous, character):
            return False
        # Under `keep_blank_chars` a word is a phrase, which only a wide gap ends.
        return (
            self._exceeds_x_tolerance(previous, character)
            if self._has_explicit_x or self._keeps_blanks
            else True
        )

    def _has_space(self, previous: CharDict, character: CharDict) -> bool:
        previous_index, index = previous["matrix"].char_index, character["matrix"].char_index
        if index.line is not previous_index.line or index.word_index != previous_index.word_index:
            return True
        # `crop` or `filter` may have removed characters between the two.
        return index.position != previous_index.position + 1 and self._exceeds_x_tolerance(
            previous, character
        )

    def _needs_space_character(self, previous: CharDict, character: CharDict) -> bool:
        """Return True if a space inside a phrase is only a gap, without a space character."""
        has_space_character = previous["text"].isspace() or character["text"].isspace()
        return not (has_space_character or self._has_explicit_x) and self._has_space(
            previous, character
        )

    def _exceeds_x_tolerance(self, previous: CharDict, character: CharDict) -> bool:
        return _measure_gap(previous, character) > self._x_tolerance.compute_limit(previous)


def _measure_gap(first: CharDict, second: CharDict) -> float:
    low, high = (
        ("top", "bottom") if get_char_index(first).line.rotation in (90, 270) else ("x0", "x1")
    )
    return float(max(first[low], second[low]) - min(first[high], second[high]))


def _measure_top_offset(first: CharDict, second: CharDict) -> float:
    """Return the distance between the tops, or 0 for a combining mark or a reordered line."""
    a, b = get_glyph(first), get_glyph(second)
    if a.is_zero_width or b.is_zero_width or get_char_index(first).line.is_reordered:
        return 0
    return abs(a.y1 - b.y1)
