"""Selects a sample word for each glyph, split into segments that the script can update."""

from collections.abc import Mapping
from functools import cache
from itertools import groupby, pairwise
from math import atan2, cos, sin
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.geometry import (
    IDENTITY,
    BBox,
    Matrix,
    compute_median,
    multiply_matrices,
    transform_bbox,
)
from pdfminer_differences.layout.model import Line, LineItem, is_space
from pdfminer_differences.layout.scripts import REORDERED_SCRIPTS
from pdfminer_differences.layout.word_spacing import are_in_same_word, are_on_same_line
from pdfminer_differences.page.model import Page

_MAX_MERGED_GLYPHS = 24
_MARK_OVERHANG_EM = 0.1  # the origin of a final mark is at or just past its base's end
_MAX_CONTEXT_GLYPHS = 6  # per side: more do not fit a card, and some scripts have no spaces
_MIN_SAMPLE_GLYPHS = 4  # a shorter word, such as a single ≤, includes adjacent words

GlyphKey = tuple[FontResolver, int]  # a font and a code


class SampleSegment(NamedTuple):
    text: str | None  # None for an unmapped glyph
    key: GlyphKey | None  # None for a space, or for text that is not the font's mapping
    is_target: bool = False
    is_zero_width: bool = False
    is_actual_text: bool = False  # such text is already in logical order


class PositionedGlyph(NamedTuple):
    key: GlyphKey
    matrix: Matrix  # from glyph space to the page, rotated so that the target is upright
    is_target: bool


class WordSample(NamedTuple):
    page_number: int
    logical_segments: list[SampleSegment]
    visual_segments: list[SampleSegment]  # with syllables split into glyphs
    positioned_glyphs: list[PositionedGlyph]
    baseline: float | None  # in the target's glyph space; None if unknown


class WordSampleCollector:
    """Keeps each code's first occurrence in a long enough line, or else its first occurrence."""

    def __init__(self) -> None:
        self.samples: dict[GlyphKey, WordSample] = {}
        self._final_keys: set[GlyphKey] = set()
        self._cached_ink_bbox = cache(_compute_zero_advance_bbox)
        self._content_order: dict[Glyph, int] = {}  # for the current page

    def add_page(self, page_number: int, page: Page) -> None:
        self._content_order = {glyph: index for index, glyph in enumerate(page.content.glyphs)}
        positions = {g: (line, i) for line in page.lines for i, g in enumerate(line.items) if g}
        for glyph, position in positions.items():
            if glyph.resolver and _get_key(glyph) not in self._final_keys:
                self._add_sample(page_number, page, glyph, *position)
        for glyph in page.merged_glyphs:  # an accent uses the word of its base letter
            if glyph.resolver and _get_key(glyph) not in self.samples and positions:
                nearest = min(positions, key=lambda g: abs(g.x0 - glyph.x0) + abs(g.y0 - glyph.y0))
                self._add_sample(page_number, page, glyph, *positions[nearest])

    def _add_sample(
        self, page_number: int, page: Page, target: Glyph, line: Line, index: int
    ) -> None:
        if len(line.items) >= _MIN_SAMPLE_GLYPHS:
            self._final_keys.add(_get_key(target))
        elif _get_key(target) in self.samples:
            return
        anchor, upright_matrix = line.items[index], _compute_upright_matrix(target)
        items = _select_context(line.items, index)
        word = [glyph for glyph in items if glyph and glyph.resolver]
        merged_glyphs = [target] * (target is not anchor) + _find_merged_glyphs(page, word, target)
        neighbors = line.items[
            max(index - 2 * _MAX_CONTEXT_GLYPHS, 0) : index + 2 * _MAX_CONTEXT_GLYPHS
        ]
        ink_bboxes = {
            g: bbox
            for g in neighbors
            if g and g.resolver and (bbox := self._compute_ink_bbox(g, upright_matrix))
        }
        self.samples[_get_key(target)] = WordSample(
            page_number,
            [_build_segment(item, anchor) for item in items],
            _build_visual_segments(
                line, items, merged_glyphs, self._content_order, (target, anchor)
            ),
            [
                PositionedGlyph(_get_key(g), _compute_glyph_matrix(g, upright_matrix), g is target)
                for g in (*word, *merged_glyphs)
            ],
            _estimate_baseline(target, upright_matrix, ink_bboxes),
        )

    def _compute_ink_bbox(self, glyph: Glyph, upright_matrix: Matrix) -> BBox | None:
        bbox = self._cached_ink_bbox(_get_key(glyph))
        return transform_bbox(bbox, _compute_glyph_matrix(glyph, upright_matrix)) if bbox else None


def _get_key(glyph: Glyph) -> GlyphKey:
    assert glyph.resolver
    return glyph.resolver, glyph.code


def _compute_zero_advance_bbox(key: GlyphKey) -> BBox | None:
    """Return the bbox of a zero-advance Type 3 glyph, whose origin may be off the baseline."""
    font, code = key[0].font, key[1]
    drawing = None if font.dictionary.widths.get(code) else glyphs.draw_type3_glyph(font, code)
    return drawing.compute_bbox() if drawing else None


def _compute_glyph_matrix(glyph: Glyph, upright_matrix: Matrix = IDENTITY) -> Matrix:
    size = glyph.run.size
    to_text_space = multiply_matrices(
        _get_key(glyph)[0].font.dictionary.matrix, (size, 0, 0, size, 0, glyph.run.rise)
    )
    return multiply_matrices(multiply_matrices(to_text_space, glyph.matrix), upright_matrix)


def _compute_upright_matrix(target: Glyph) -> Matrix:
    """Return the matrix that moves the origin of `target` to (0, 0) and makes it upright."""
    a, b, _, _, x, y = _compute_glyph_matrix(target)
    angle = atan2(b, a)
    return multiply_matrices(
        (1, 0, 0, 1, -x, -y), (cos(angle), -sin(angle), sin(angle), cos(angle), 0, 0)
    )


def _select_context(items: list[LineItem], index: int) -> list[LineItem]:
    """Return the word at `index`, extended by adjacent words to `_MIN_SAMPLE_GLYPHS` items."""
    first, last = (
        max(index - _MAX_CONTEXT_GLYPHS, 0),
        min(index + 1 + _MAX_CONTEXT_GLYPHS, len(items)),
    )
    starts = [*(n + 1 for n in range(index - 1, first - 1, -1) if is_space(items[n])), first]
    stops = [*(n for n in range(index + 1, last) if is_space(items[n])), last]
    for step in range(_MAX_CONTEXT_GLYPHS):
        start, stop = starts[min(step, len(starts) - 1)], stops[min(step, len(stops) - 1)]
        if stop - start >= _MIN_SAMPLE_GLYPHS:
            break
    return items[start:stop]


def _find_merged_glyphs(page: Page, word: list[Glyph], target: Glyph) -> list[Glyph]:
    """Return the accents and other glyphs that were merged into the glyphs of `word`."""
    if not word:
        return []
    left, right = min(g.x0 for g in word), max(g.x1 + _MARK_OVERHANG_EM * g.height for g in word)
    inside = (
        g for g in page.merged_glyphs if left <= (g.x0 + g.x1) / 2 <= right and g is not target
    )
    merged = [glyph for glyph in inside if glyph.resolver and are_on_same_line(glyph, word[0])]
    return merged[:_MAX_MERGED_GLYPHS]


def _estimate_baseline(
    target: Glyph, upright_matrix: Matrix, ink_bboxes: dict[Glyph, BBox]
) -> float | None:
    """Return 0, or for a zero-advance `target`, the median bottom of `ink_bboxes`."""
    if target not in ink_bboxes:
        return 0
    y_scale = _compute_glyph_matrix(target, upright_matrix)[3]
    if len(ink_bboxes) < _MIN_SAMPLE_GLYPHS or not y_scale:
        return None
    return compute_median(bottom for _, bottom, _, _ in ink_bboxes.values()) / y_scale


def _build_segment(item: LineItem, target: LineItem) -> SampleSegment:
    """Return the segment for `item`, with the text that the page's steps gave it."""
    if not item:
        return SampleSegment(" ", None)
    is_unmapped = item.is_unmapped and not REORDERED_SCRIPTS.search(item.text)
    if is_unmapped or item.text == item.mapping.text:
        return _build_font_segment(item, target)
    return SampleSegment(item.text, None, item is target, item.is_zero_width, item.is_replaced)


def _build_visual_segments(
    line: Line,
    items: list[LineItem],
    merged_glyphs: list[Glyph],
    content_order: Mapping[Glyph, int],
    target_and_anchor: tuple[Glyph, LineItem],
) -> list[SampleSegment]:
    """Return the segments in visual order, with each syllable split into its glyphs.

    `merged_glyphs` were merged into `items`, and `content_order` has each glyph's index in the
    content stream.
    """
    target, anchor = target_and_anchor
    glyphs = [item for item in items if item]
    if line.is_reordered:
        return [_build_segment(item, anchor) for item in _sort_visually(glyphs)]
    if not any(REORDERED_SCRIPTS.search(glyph.text) for glyph in glyphs):
        return [_build_segment(item, anchor) for item in items]
    letters = [glyph for glyph in glyphs if not is_space(glyph)]
    # A joiner whose glyph is a space is excluded.
    bases = {
        merged: min(letters, key=merged.measure_gap)
        for merged in merged_glyphs
        if not is_space(merged)
    }
    segments = []
    for is_gap, part in groupby(items, is_space):
        if is_gap:
            segments += [_build_segment(item, target) for item in part]
        else:
            word = [glyph for glyph in part if glyph]
            word += [
                merged for merged, base in bases.items() if base in word and not base.is_replaced
            ]
            word.sort(key=lambda glyph: content_order.get(glyph, 0))
            segments += [
                _build_segment(g, target) if g.is_replaced else _build_font_segment(g, target)
                for g in word
            ]
    return segments


def _build_font_segment(glyph: Glyph, target: LineItem) -> SampleSegment:
    key = (glyph.resolver, glyph.code) if glyph.resolver else None
    text = glyph.mapping.text if key else glyph.text
    return SampleSegment(text, key, glyph is target, glyph.is_zero_width, glyph.is_replaced)


def _sort_visually(glyphs: list[Glyph]) -> list[LineItem]:
    ordered = sorted(glyphs, key=lambda glyph: glyph.x0)
    items: list[LineItem] = [*ordered[:1]]
    for left, right in pairwise(ordered):
        is_gap = not (are_in_same_word(left, right) or is_space(left) or is_space(right))
        items += [None, right] if is_gap else [right]
    return items
