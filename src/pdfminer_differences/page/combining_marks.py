"""Merges each combining mark into its base glyph, so that it starts no line and adds no space."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.fonts.mapping import Source
from pdfminer_differences.layout.scripts import RTL_SCRIPTS
from pdfminer_differences.layout.word_spacing import are_in_same_word, are_on_same_line
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.page.model import Page, Step

# A zero-width mark's origin is at the end of its base, or over it. This offset moves it inside.
_ZERO_WIDTH_OFFSET_EM = 0.08  # towards the base
_MAX_MARKS_PER_BASE = 30  # marks on one base, as in Unicode's stream-safe text
_MIN_VOTE_RATIO = 3  # between the majority and the minority
_JOINERS = ("\u200c", "\u200d")
_HEBREW_POINTS = compile_lazily("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]{2,}")

_TONE_MARK = compile_lazily("[\u0300-\u0323]")


def _has_marks_or_rtl(page: Page) -> bool:
    texts = (text for text in page.glyph_texts if not text.isascii())
    return any(_is_combining(text) or text in _JOINERS or RTL_SCRIPTS.match(text) for text in texts)


def _attach_marks(page: Page) -> None:
    bases = [glyph for glyph in page.glyphs if not _is_mark(glyph) and not glyph.text.isspace()]
    base_index = _BaseGlyphIndex(bases)
    contexts = list(_iter_mark_contexts(page.glyphs, bases))
    side = _infer_base_side(contexts)
    marks: dict[Glyph, list[Glyph]] = defaultdict(list)
    last: tuple[Glyph, Glyph] | None = None  # a mark and its base
    for context in contexts:
        mark, before, after, is_rtl = context
        # In right-to-left text a mark may be drawn before or after its base.
        candidates = before + after if is_rtl else before
        if side and is_rtl and context.is_inside_word:
            candidates = after if side > 0 else before
        base = _find_nearest_base(mark, candidates, is_rtl)
        # Spacing marks are sequential, so the last may be far from its base: Burmese ား. So are
        # Kannada's subjoined consonants, which have zero width but are advanced by up to an em.
        if not base and not is_rtl and last and last[1] in before:
            is_advanced = are_on_same_line(mark, last[0]) and 0 < mark.x0 - last[0].x1 < mark.height
            base = last[1] if is_advanced or mark.is_near(last[0]) else None
        base = base or _find_nearest_base(mark, base_index.find_candidates(mark), is_rtl)
        last = (mark, base) if base else None
        if base and len(marks[base]) < _MAX_MARKS_PER_BASE:
            marks[base].insert(0 if base in after else len(marks[base]), mark)
    merged = []
    for base, base_marks in marks.items():
        text = base.text + "".join(mark.text for mark in base_marks)
        merged += base.merge_glyphs(base_marks, _HEBREW_POINTS.sub(_sort_points, text))
    page.mark_merged(merged)


class _MarkContext(NamedTuple):
    mark: Glyph
    before: list[Glyph]  # the base that is drawn before it, if there is one
    after: list[Glyph]
    is_rtl: bool  # the mark or the preceding base is right-to-left

    @property
    def is_inside_word(self) -> bool:
        return bool(self.before and self.after) and are_in_same_word(self.before[0], self.after[0])


def _iter_mark_contexts(glyphs: list[Glyph], bases: list[Glyph]) -> Iterator[_MarkContext]:
    base_count = 0  # of the bases that are drawn before this glyph
    for glyph in glyphs:
        if base_count < len(bases) and glyph is bases[base_count]:
            base_count += 1
        elif _is_mark(glyph):
            before, after = (
                bases[max(base_count - 1, 0) : base_count],
                bases[base_count : base_count + 1],
            )
            is_rtl = any(RTL_SCRIPTS.match(neighbor.text) for neighbor in (glyph, *before))
            yield _MarkContext(glyph, before, after, is_rtl)


def _infer_base_side(contexts: list[_MarkContext]) -> int:
    """Return 1 if right-to-left bases are drawn after their marks, -1 if before, 0 if unclear.

    Inside a word, a mark's origin may lie over the next letter, as with holam after lamed. So only
    marks at word boundaries vote, since they have one candidate. If there are none, all marks vote.
    """
    rtl_contexts = [context for context in contexts if context.is_rtl]
    sides = [
        base in context.after
        for context in [context for context in rtl_contexts if not context.is_inside_word]
        or rtl_contexts
        if (base := _find_nearest_base(context.mark, context.before + context.after, is_rtl=True))
    ]
    after, before = sides.count(True), sides.count(False)
    return (after > _MIN_VOTE_RATIO * before) - (before > _MIN_VOTE_RATIO * after)


def _sort_points(points: re.Match[str]) -> str:
    """Return Hebrew `points` in canonical order. Shaping has discarded their original order."""
    return "".join(sorted(points[0], key=unicodedata.combining))


def _is_combining(text: str) -> bool:
    return bool(text) and unicodedata.category(text[0])[0] == "M"


def _is_mark(glyph: Glyph) -> bool:
    """Include a zero-width alef of lam-alef, and a joiner, which may have a space's width."""
    is_zero_width_rtl = glyph.is_zero_width and RTL_SCRIPTS.match(glyph.text)
    return _is_combining(glyph.text) or glyph.text in _JOINERS or bool(is_zero_width_rtl)


def _find_nearest_base(mark: Glyph, bases: Iterable[Glyph], is_rtl: bool) -> Glyph | None:
    x = (mark.x0 + mark.x1) / 2
    if mark.is_zero_width:
        x += _ZERO_WIDTH_OFFSET_EM * mark.height * (1 if is_rtl else -1)

    def measure_distance(base: Glyph) -> tuple[bool, float]:
        return not are_on_same_line(base, mark), max(base.x0 - x, x - base.x1)

    return min(filter(mark.is_near, bases), key=measure_distance, default=None)


class _BaseGlyphIndex:
    """Finds a base by position, for a mark that is not adjacent to it in the content stream."""

    def __init__(self, bases: list[Glyph]) -> None:
        self._bases = bases

    @cached_property
    def _cell_size(self) -> float:
        from statistics import median  # slow to import

        return median(base.height for base in self._bases) or 1

    @cached_property
    def _cells(self) -> dict[tuple[float, float], list[Glyph]]:
        cells = defaultdict(list)
        for base in self._bases:
            cells[base.x0 // self._cell_size, base.y0 // self._cell_size].append(base)
        return cells

    def find_candidates(self, mark: Glyph) -> list[Glyph]:
        if not self._bases:
            return []
        x, y = mark.x0 // self._cell_size, mark.y0 // self._cell_size
        cells = (self._cells.get((x + dx, y + dy), ()) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        return [base for cell in cells for base in cell[:_MAX_MARKS_PER_BASE]]


def _compose_code_page_marks(page: Page) -> None:
    """Normalize a VNI letter and its attached tone mark to NFC. Leave other sources unchanged."""
    for glyph in page.glyphs:
        if glyph.mapping.source is Source.CODE_PAGE and not glyph.is_replaced:
            glyph.text = unicodedata.normalize("NFC", glyph.text)


ATTACH_MARKS = Step("attach_marks", "logical_order", _has_marks_or_rtl, _attach_marks)
COMPOSE_CODE_PAGE_MARKS = Step(
    "compose_code_page_marks",
    "logical_order",
    lambda page: page.contains_pattern(_TONE_MARK),
    _compose_code_page_marks,
)
