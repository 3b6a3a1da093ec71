"""Detects shaped clusters whose /ActualText has a character that none of their glyphs draws.

A removed glyph leaves a gap, but counting glyphs proves nothing, since one glyph may draw a whole
syllable. A glyph draws the same characters wherever it is used, so it draws at most those that are
common to its own mapping and to the texts of all its spans on the page.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import compress, count, pairwise
from math import inf
from typing import NamedTuple

from pdfminer_differences.content.model import ActualTextSpan, FontMetrics, Glyph
from pdfminer_differences.data.indic import get_left_vowels, get_viramas
from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.scripts import REORDERED_SCRIPTS
from pdfminer_differences.lazy_regex import compile_lazily

# Above this fraction of complete clusters that seem incomplete, the page's mappings are wrong.
_MAX_CONTRADICTION_RATIO = 0.1
# Below this fraction of enclosed clusters, gaps are normal: TeX draws no space glyphs.
_MIN_COMPLETE_RATIO = 0.25
MIN_BASE_WIDTH_EM = 0.35  # a vowel sign such as ि is narrower, and a consonant is wider
_MAX_CLUSTER_LENGTH = 8  # glyphs. A longer span is a word or a phrase
# Khmer vowel signs that are drawn in two parts, the first as U+17C1, but have no decomposition.
_KHMER_SPLIT_VOWELS = str.maketrans(
    {"\u17be": "\u17c1\u17b8", "\u17c4": "\u17c1\u17b6"}
    | {vowel: f"\u17c1{vowel}" for vowel in "\u17bf\u17c0\u17c5"}
)
_VARIATION_SELECTOR = compile_lazily("[\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")

type _GlyphKey = tuple[FontMetrics, int]  # a font and a code

MIN_GAP_EM = 0.2  # the advance of the narrowest letter. Kerning is less
MAX_SPACE_WIDTH_EM = 0.6  # the widest usual word space, Courier's


class ClusterCoverage:
    """For each glyph in a page's shaped spans, an upper bound on the characters that it draws."""

    def __init__(
        self,
        span_glyphs: Mapping[ActualTextSpan, list[Glyph]],
        texts: Mapping[ActualTextSpan, str],
        gaps: Mapping[ActualTextSpan, SpanGaps],
    ) -> None:
        self._span_glyphs, self._texts, self._gaps = span_glyphs, texts, gaps
        self._characters = {
            span: _decompose_text(texts[span])
            for span in span_glyphs
            if has_marks(unicodedata.normalize("NFKD", texts[span]))
            or REORDERED_SCRIPTS.match(texts[span])
        }
        self._bounds: dict[_GlyphKey, frozenset[str]] = {}  # empty if unknown
        for span, characters in self._characters.items():
            for glyph in span_glyphs[span]:
                mapped = characters if glyph.is_unmapped else _decompose_text(glyph.text)
                key = _get_key(glyph)
                self._bounds[key] = self._bounds.get(key, mapped) & characters
        complete = [span for span in self._characters if gaps[span].is_enclosed]
        contradicting = [span for span in complete if self._has_undrawn_character(span)]
        for span in contradicting:  # its glyphs are ligatures that are mapped to a part
            self._bounds |= dict.fromkeys(map(_get_key, span_glyphs[span]), frozenset())
        self._is_reliable = len(contradicting) <= _MAX_CONTRADICTION_RATIO * len(complete)
        self._is_confirmed = len(complete) >= _MIN_COMPLETE_RATIO * len(self._characters)
        # Each text, with the glyph sequences that remain if either end of its cluster is removed.
        # A glyph with an empty bound may belong to the next span, so its cluster proves nothing.
        self._fragments = {
            (texts[span], fragment)
            for span in self._characters
            if all(self._get_bounds(span))
            for fragment in _list_fragments(span_glyphs[span])
        }

    def is_incomplete(self, span: ActualTextSpan) -> bool:
        """Return True if `span` lacks a glyph for some character, and has a gap where it was.

        A line end or a word space counts as a gap only on a page whose clusters rarely have one.
        """
        gaps = self._gaps[span]
        if span not in self._characters or gaps.is_enclosed:
            return False
        if self._lacks_left_vowel_or_base(span):
            return True
        keys = tuple(map(_get_key, self._span_glyphs[span]))
        if (self._texts[span], keys) in self._fragments:
            return True
        if gaps.has_gap_within_line(MIN_GAP_EM) and self._lacks_base(span):
            return True
        has_gap = self._is_confirmed or gaps.has_gap_within_line(MAX_SPACE_WIDTH_EM + MIN_GAP_EM)
        return has_gap and self._is_reliable and self._has_undrawn_character(span)

    def restrict_glyph_texts(self, span: ActualTextSpan) -> None:
        """Cut each glyph's mapping down to what it draws.

        LibreOffice maps the first glyph of a cluster to the whole cluster in which it first
        occurs, so a lone ে would still give its consonant, or that of another syllable.
        """
        for glyph in self._span_glyphs[span]:
            if len(glyph.text) > 1 and not glyph.is_unmapped and span in self._characters:
                glyph.text = _restrict_text(glyph.text, self._bounds[_get_key(glyph)])

    def _get_bounds(self, span: ActualTextSpan) -> list[frozenset[str]]:
        return [self._bounds[_get_key(glyph)] for glyph in self._span_glyphs[span]]

    def _lacks_base(self, span: ActualTextSpan) -> bool:
        """Return True if an Indic syllable has only vowel signs and subjoined consonants left."""
        text = self._texts[span]
        is_syllable = text[0].isalpha() and bool(REORDERED_SCRIPTS.match(text))
        return is_syllable and not any(map(_can_be_base, self._span_glyphs[span]))

    def _has_undrawn_character(self, span: ActualTextSpan) -> bool:
        """A span with no letter is the second part of a split vowel, and draws only that part."""
        characters = self._characters[span]
        bounds = self._get_bounds(span)
        return _has_letter(characters) and all(bounds) and bool(characters.difference(*bounds))

    def _lacks_left_vowel_or_base(self, span: ActualTextSpan) -> bool:
        """A vowel sign that is drawn left of its consonant has a glyph of its own.

        The span of a consonant may hold the left part of a split vowel without stating it.
        """
        spacing = [glyph for glyph in self._span_glyphs[span] if not glyph.is_zero_width]
        if len(spacing) > 1 or not _has_letter(self._characters[span]):
            return False
        mapped = _decompose_text("".join(glyph.text for glyph in spacing if not glyph.is_unmapped))
        return not get_left_vowels().isdisjoint(self._characters[span] | mapped)


def _restrict_text(text: str, bound: frozenset[str]) -> str:
    """Return the left vowel of `text`, which is drawn first, or else its characters in `bound`."""
    decomposed = unicodedata.normalize("NFD", text)
    if vowel := next(
        (c for c in decomposed.translate(_KHMER_SPLIT_VOWELS) if c in get_left_vowels()), None
    ):
        return vowel
    restricted = "".join(
        character
        for index, character in enumerate(decomposed)
        if character in bound
        or (
            character in get_viramas()
            and not bound.isdisjoint(decomposed[max(index - 1, 0) : index + 2])
        )
    )
    return unicodedata.normalize("NFC", restricted) or text


def _can_be_base(glyph: Glyph) -> bool:
    if glyph.is_unmapped:
        return glyph.width >= MIN_BASE_WIDTH_EM * glyph.height
    return not glyph.is_zero_width and _has_letter(frozenset(glyph.text))


def _has_letter(characters: frozenset[str]) -> bool:
    return any(map(str.isalpha, characters))


def has_marks(text: str) -> bool:
    return not text.isascii() and any(
        unicodedata.category(character)[0] == "M" for character in text
    )


def _list_fragments(glyphs: list[Glyph]) -> list[tuple[_GlyphKey, ...]]:
    """Return the proper prefixes and suffixes of a cluster."""
    keys = tuple(map(_get_key, glyphs)) if len(glyphs) <= _MAX_CLUSTER_LENGTH else ()
    return [part for index in range(1, len(keys)) for part in (keys[:index], keys[index:])]


def _get_key(glyph: Glyph) -> _GlyphKey:
    return glyph.run.font_metrics, glyph.code


def _decompose_text(text: str) -> frozenset[str]:
    """Return its letters, marks and digits. A virama or a variation selector has no glyph."""
    text = _VARIATION_SELECTOR.sub("", text)
    decomposed = unicodedata.normalize("NFKD", text).translate(_KHMER_SPLIT_VOWELS)
    return frozenset(
        c for c in decomposed if unicodedata.category(c)[0] in "LMN" and c not in get_viramas()
    )


class SpanGaps(NamedTuple):
    """In ems. `left` and `right` are infinite at the ends of a line."""

    left: float
    inner: float  # the widest between two of the span's glyphs
    right: float

    @property
    def is_enclosed(self) -> bool:
        """Return True if no removed glyph would fit, so the span is complete."""
        return max(self) < MIN_GAP_EM

    def has_gap_within_line(self, min_gap: float) -> bool:
        return any(min_gap <= gap < inf for gap in self)


def measure_span_gaps(
    page_glyphs: Sequence[Glyph], span_glyphs: Mapping[ActualTextSpan, list[Glyph]]
) -> dict[ActualTextSpan, SpanGaps]:
    """Measure each span against the spacing glyphs that are drawn just before and after it."""
    first_glyphs = {glyphs[0] for glyphs in span_glyphs.values()}
    last_glyphs = {glyphs[-1] for glyphs in span_glyphs.values()}
    previous = _map_to_previous_spacing_glyph(page_glyphs, first_glyphs)
    following = _map_to_previous_spacing_glyph(page_glyphs[::-1], last_glyphs)
    return {
        span: _measure_gaps(glyphs, (previous[glyphs[0]], following[glyphs[-1]]))
        for span, glyphs in span_glyphs.items()
    }


def _map_to_previous_spacing_glyph(
    glyphs: Sequence[Glyph], keys: set[Glyph]
) -> dict[Glyph, Glyph | None]:
    """Map each of `keys`. Skip zero-width marks, whose origin may lie anywhere on their base."""
    previous: dict[Glyph, Glyph | None] = {}
    spacing_glyph, start = None, 0
    for index in compress(count(), map(keys.__contains__, glyphs)):
        candidates = (glyph for glyph in reversed(glyphs[start:index]) if not glyph.is_zero_width)
        previous[glyphs[index]] = spacing_glyph = next(candidates, spacing_glyph)
        start = index
    return previous


def _measure_gaps(glyphs: list[Glyph], neighbors: tuple[Glyph | None, Glyph | None]) -> SpanGaps:
    spacing = [glyph for glyph in glyphs if not glyph.is_zero_width] or glyphs
    em = spacing[0].height
    if not em:
        return SpanGaps(0, 0, 0)
    x0, _, x1, _ = compute_bbox(spacing)
    left = right = inf
    for neighbor in neighbors:
        if neighbor and _are_on_same_line(neighbor, spacing[0]):
            if neighbor.x0 < x0:
                left = min(left, x0 - neighbor.x1)
            else:
                right = min(right, neighbor.x0 - x1)
    inner = max(
        (a.measure_gap(b) for a, b in pairwise(spacing) if _are_on_same_line(a, b)), default=0
    )
    return SpanGaps(left / em, inner / em, right / em)


def _are_on_same_line(first: Glyph, second: Glyph) -> bool:
    return first.rotation == second.rotation and first.measure_vertical_overlap(second) > 0
