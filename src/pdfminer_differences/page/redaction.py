"""Detects redacted content in /ActualText spans.

Redaction removes or covers glyphs and images, but may leave their /ActualText in the file.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import ActualTextSpan, Glyph, create_synthetic_glyph
from pdfminer_differences.geometry import BBox, compute_bbox, expand_bbox, intersect_bboxes
from pdfminer_differences.layout.scripts import RTL_SCRIPTS
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.page.backdrop import BackdropIndex
from pdfminer_differences.page.clusters import (
    MAX_SPACE_WIDTH_EM,
    MIN_BASE_WIDTH_EM,
    MIN_GAP_EM,
    ClusterCoverage,
    SpanGaps,
    has_marks,
    measure_span_gaps,
)
from pdfminer_differences.page.covers import MIN_THICKNESS, Cover
from pdfminer_differences.page.model import Page
from pdfminer_differences.page.visibility import HiddenReason, VisibilityChecker

# In ems.
_MAX_BAR_DISTANCE_EM = 0.7  # redaction also removes glyphs that the bar only partly overlaps
_MIN_BAR_THICKNESS_EM = 0.15  # an underline or the border of a cell is thinner

_MAX_LIGATURE_LENGTH = 3  # letters, as in ffi
_VIRAMA_COMBINING_CLASS = 9  # Unicode canonical combining class
_MAX_COMPARED_BARS = 64  # per span

# Those that fonts map to their first letter.
_LIGATURE = compile_lazily("f[bfhijklt]{1,2}|t[fit]{1,2}")
# TeX or MathML as the alternative of a formula: its commands have no glyphs.
_FORMULA_SOURCE = compile_lazily(r"\\[A-Za-z]+ ?\{|<math|^\\[(\[]|^\$.*\$$")

_SCANLINES = (0.5, 0.25, 0.75)  # fractions of the height that a cover shares with a picture

type IndexedObject = tuple[int, GraphicsObject]  # with its index among the page's shapes


def is_blacked_out(graphics_objects: list[GraphicsObject], text: str) -> bool:
    """Return True if only rectangles represent `text`. One letter or symbols may be rectangles."""
    return sum(map(str.isalnum, text)) > 1 and all(map(_is_bar, graphics_objects))


def _is_bar(graphics_object: GraphicsObject) -> bool:
    return graphics_object.kind != "image" and all(
        subpath.is_rectangle for subpath in graphics_object.subpaths
    )


class RedactionBars:
    """The opaque rectangles among the shapes that were painted after the page's last span.

    Redaction adds its bars at the end. One that comes earlier is the background of later text.
    """

    def __init__(self, graphics_objects: Sequence[GraphicsObject]) -> None:
        self._graphics_objects = graphics_objects

    @cached_property
    def _bboxes_by_top(self) -> list[tuple[float, BBox]]:
        return sorted(
            (subpath.bbox[3], subpath.bbox)
            for graphics_object in self._graphics_objects
            if graphics_object.kind == "fill" and _is_bar(graphics_object)
            if graphics_object.graphics_state.fill_alpha == 1
            and not graphics_object.graphics_state.is_blended  # not a highlight
            for subpath in graphics_object.subpaths
        )

    def has_adjacent_bar(self, glyphs: list[Glyph]) -> bool:
        """Return True if a bar thicker than a ruling line adjoins `glyphs` on their line."""
        x0, y0, x1, y1 = compute_bbox(glyphs)
        em = glyphs[0].height
        start = bisect_left(self._bboxes_by_top, (y0 + em / 4,))
        return (
            not glyphs[0].run.is_annotation
            and any(  # annotations are painted over the page content
                min(right - left, top - bottom) > _MIN_BAR_THICKNESS_EM * em
                and bottom < y1 - em / 4
                and left - _MAX_BAR_DISTANCE_EM * em < x1
                and x0 < right + _MAX_BAR_DISTANCE_EM * em
                for _, (left, bottom, right, top) in self._bboxes_by_top[
                    start : start + _MAX_COMPARED_BARS
                ]
            )
        )


def restrict_incomplete_spans(
    page: Page,
    span_glyphs: Mapping[ActualTextSpan, list[Glyph]],
    texts: Mapping[ActualTextSpan, str],
    pictures: Mapping[ActualTextSpan, list[IndexedObject]],
) -> set[ActualTextSpan]:
    """Return the spans that have lost content, and cut their glyphs' texts to what they draw."""
    last_runs = [glyphs[-1].run for glyphs in span_glyphs.values()]
    object_count = max(
        (run.preceding_object_count for run in last_runs if not run.is_annotation), default=0
    )
    bars = RedactionBars(page.content.graphics_objects[object_count:])
    gaps = measure_span_gaps(page.glyphs, span_glyphs)
    coverage = ClusterCoverage(span_glyphs, texts, gaps)
    visibility = PictureVisibility(page)
    first_glyphs = {glyphs[0] for glyphs in span_glyphs.values()}
    previous = {glyph: last for last, glyph in pairwise(page.glyphs) if glyph in first_glyphs}
    # A word that is hyphenated, or starts with a drop cap, may be stated whole in its first part.
    continued = {span for span, following in pairwise(span_glyphs) if not texts[following]}
    incomplete = set()
    for span, glyphs in span_glyphs.items():
        text = texts[span]
        if _ends_conjunct(previous.get(glyphs[0]), glyphs[0]):
            continue
        # Rectangles among glyphs are backgrounds and rules, which show no text.
        picture = [
            (index, graphics_object)
            for index, graphics_object in pictures.get(span, ())
            if not _is_bar(graphics_object)
        ]
        # A path may be a mark.
        is_incomplete = span not in pictures and coverage.is_incomplete(span)
        if not is_incomplete and _has_surplus_letters(glyphs, text):
            if picture:  # it may show the other letters
                is_incomplete = not visibility.is_visible(picture)
            elif span not in continued:
                is_incomplete = _is_truncated_word(glyphs, text, gaps[span])
            is_incomplete = is_incomplete or _has_removed_glyphs(span, glyphs, text, bars)
        if is_incomplete:
            incomplete.add(span)
            _truncate_to_vowel_signs(glyphs, text)
            coverage.restrict_glyph_texts(span)
    return incomplete


def _has_surplus_letters(glyphs: list[Glyph], text: str) -> bool:
    """Return True if `text` has more characters than `glyphs` account for."""
    non_space_glyphs = [glyph for glyph in glyphs if not glyph.text.isspace()]
    # One glyph may be mapped to a whole syllable, so shaped text is counted in glyphs.
    character_count = (
        len(non_space_glyphs)
        if has_marks(text)
        else sum(_count_characters(glyph.text) or 1 for glyph in non_space_glyphs)
    )
    return _count_characters(text) > character_count


def _has_removed_glyphs(
    span: ActualTextSpan, glyphs: list[Glyph], text: str, bars: RedactionBars
) -> bool:
    """Return True if there is evidence of removal, given that `text` is longer than `glyphs`."""
    if span.has_hidden_glyphs:
        return True
    is_shaped, is_phrase = has_marks(text), " " in text.strip()
    # Shaping moves glyphs in both directions, so offsets are no evidence.
    if is_shaped and not is_phrase:
        return _has_only_signs(glyphs, text) or bars.has_adjacent_bar(glyphs)
    non_space_glyphs = [glyph for glyph in glyphs if not glyph.text.isspace()]
    moves_for_spaces = is_phrase and len(non_space_glyphs) == len(glyphs)
    return (
        span.max_forward_adjustment > MIN_GAP_EM + (MAX_SPACE_WIDTH_EM if moves_for_spaces else 0)
        or (is_phrase and not is_shaped and _is_proper_subsequence(non_space_glyphs, text))
        or bars.has_adjacent_bar(glyphs)
    )


def _is_truncated_word(glyphs: list[Glyph], text: str, gaps: SpanGaps) -> bool:
    """Return True if `glyphs` spell a part of `text`, and `gaps` has space for the rest.

    A contraction (Dr for Doctor) has no gap where it omits letters, and an abbreviation (Fig. for
    Figure) has a character that `text` lacks.
    """
    if gaps.is_enclosed or has_marks(text) or _FORMULA_SOURCE.search(text):
        return False
    left_gap, right_gap = gaps.left, gaps.right
    if RTL_SCRIPTS.search(text):
        glyphs = sorted(glyphs, key=lambda glyph: -glyph.x0)
        left_gap, right_gap = right_gap, left_gap
    if any(glyph.is_unmapped for glyph in glyphs):
        return _is_proper_subsequence(glyphs, text)
    glyph_text, actual_text = (
        _normalize_text("".join(glyph.text for glyph in glyphs)),
        _normalize_text(text),
    )
    if not glyph_text or glyph_text not in actual_text:
        return gaps.inner >= MIN_GAP_EM and _is_proper_subsequence(glyphs, text, min_surplus=1)
    start = (
        len(actual_text) - len(glyph_text)
        if actual_text.endswith(glyph_text)
        else actual_text.index(glyph_text)
    )
    prefix, suffix = actual_text[:start], actual_text[start + len(glyph_text) :]
    if len(glyphs) == 1 and len(actual_text) <= _MAX_LIGATURE_LENGTH and actual_text.isalpha():
        return False  # a ligature that is mapped to one of its letters
    if _LIGATURE.fullmatch(glyph_text[-1] + suffix):
        suffix = ""
    return any(
        gap >= MIN_GAP_EM and any(map(str.isalnum, omitted))
        for gap, omitted in ((left_gap, prefix), (right_gap, suffix))
    )


def _normalize_text(text: str) -> str:
    """Return `text` without case, compatibility forms and white space."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _ends_conjunct(previous: Glyph | None, mark: Glyph) -> bool:
    """Return True if `mark` belongs to a conjunct that `previous` draws.

    Chromium splits श्ले into the spans श् and ले, although the first glyph draws both consonants.
    """
    return (
        previous is not None
        and mark.is_zero_width
        and _VIRAMA_COMBINING_CLASS in map(unicodedata.combining, previous.text[-1:])
        and previous.measure_gap(mark) < MIN_GAP_EM * previous.height
        and previous.measure_vertical_overlap(mark) > 0
    )


def _truncate_to_vowel_signs(glyphs: list[Glyph], text: str) -> None:
    """Remove the consonant from the text of a lone vowel sign.

    LibreOffice maps a syllable's first glyph to the whole syllable, so ि would still give दि.
    """
    if _has_only_signs(glyphs, text):
        for glyph in glyphs:
            if glyph.text[1:] and unicodedata.category(glyph.text[-1]) == "Mc":
                glyph.text = glyph.text[-1]


def _has_only_signs(glyphs: list[Glyph], text: str) -> bool:
    """Return True if `glyphs` are too narrow to include the base letter of `text`."""
    if not text[:1].isalpha():
        return False
    spacing_glyphs = [glyph for glyph in glyphs if not glyph.is_zero_width]
    has_vowel_sign = any(unicodedata.category(character) == "Mc" for character in text)
    return not spacing_glyphs or (
        has_vowel_sign
        and sum(g.width for g in spacing_glyphs) < MIN_BASE_WIDTH_EM * spacing_glyphs[0].height
    )


def _is_proper_subsequence(glyphs: list[Glyph], text: str, min_surplus: int = 2) -> bool:
    """Return True if `text` has `min_surplus` more letters than `glyphs` and ligatures explain."""
    mapped_texts = [glyph.text for glyph in glyphs if glyph.text and not glyph.is_unmapped]
    glyph_text, actual_text = (
        _normalize_alphanumerics("".join(mapped_texts)),
        _normalize_alphanumerics(text),
    )
    remaining_characters = iter(actual_text)
    surplus_count = (
        len(actual_text)
        - len(glyph_text)
        - _MAX_LIGATURE_LENGTH * (len(glyphs) - len(mapped_texts))
    )
    return (
        bool(glyph_text)
        and surplus_count >= min_surplus
        and all(letter in remaining_characters for letter in glyph_text)
    )


def _normalize_alphanumerics(text: str) -> str:
    """Return the letters and digits of `text`, with each f-ligature reduced to f."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold())
    return re.sub("(?<=f)[fijlt]+", "", "".join(letters))


def _count_characters(text: str) -> int:
    return len("".join(text.split()))


class PictureVisibility:
    """Decides whether the images and paths of a span are visible enough to use its text.

    No part of a picture corresponds to a known part of the text, so one hidden part withholds all.
    """

    def __init__(self, page: Page) -> None:
        self._crop_box = page.crop_box
        self._checker = VisibilityChecker(
            page.glyphs, page.content.graphics_objects, page.crop_box, page.user_unit
        )
        self._backdrop = BackdropIndex(page.glyphs, page.content.graphics_objects, page.crop_box)

    def is_visible(self, picture: list[IndexedObject]) -> bool:
        """Return True if `picture` is painted, and no part of it is clipped away or covered."""
        end_index = picture[-1][0] + 1  # its own objects may overlap
        is_painted = False
        for index, graphics_object in picture:
            if graphics_object.bbox and _is_painted(graphics_object):
                bbox = expand_bbox(graphics_object.bbox, graphics_object.stroke_radius)
                visible_bbox = intersect_bboxes(
                    intersect_bboxes(bbox, graphics_object.graphics_state.clip), self._crop_box
                )
                if _is_clipped_away(bbox, visible_bbox) or self._is_covered(
                    visible_bbox, end_index
                ):
                    return False
                is_painted = is_painted or not self._matches_background(
                    index, graphics_object, visible_bbox
                )
        return is_painted

    def _is_covered(self, bbox: BBox, end_index: int) -> bool:
        """Return True if an opaque object from `end_index` onwards hides a part of `bbox`."""
        covers = self._backdrop.find_cover_rectangles(bbox, end_index)
        return any(_is_partly_covered_by(cover, bbox) for cover in covers)

    def _matches_background(self, index: int, graphics_object: GraphicsObject, bbox: BBox) -> bool:
        """A path is judged as a glyph of the same color would be."""
        if graphics_object.kind not in ("fill", "stroke"):
            return False
        probe = create_synthetic_glyph("x", bbox, "ActualText", graphics_object.marked_content)
        probe.run.graphics_state = graphics_object.graphics_state._replace(
            render_mode=int(graphics_object.kind == "stroke")
        )
        probe.run.preceding_object_count = index
        return (
            self._checker.find_hidden_glyphs([[probe]]).get(probe) is HiddenReason.BACKGROUND_COLOR
        )


def _is_partly_covered_by(cover: Cover, bbox: BBox) -> bool:
    """The bbox of a frame encloses `bbox` without hiding it, so this tests what `cover` paints."""
    left, bottom, right, top = intersect_bboxes(cover.bbox, bbox)
    return any(
        _has_min_extent((max(start, left), bottom, min(end, right), top), bbox)
        for fraction in _SCANLINES
        for start, end in cover.find_intervals(bottom + fraction * (top - bottom))
    )


def _is_painted(graphics_object: GraphicsObject) -> bool:
    state = graphics_object.graphics_state
    alpha = state.stroke_alpha if graphics_object.kind == "stroke" else state.fill_alpha
    return alpha > 0 and not state.in_transparent_group


def _is_clipped_away(bbox: BBox, visible_bbox: BBox) -> bool:
    """A picture that is only cropped stays, like a word that is partly clipped."""
    return not _has_min_extent(visible_bbox, bbox)


def _has_min_extent(part: BBox, full_bbox: BBox) -> bool:
    """Return True if, on both axes, `part` spans `MIN_THICKNESS` or half of a thinner `full_bbox`.

    A thinner overlap is a border or a ruling line, and a thinner remainder is not legible.
    """
    return all(
        part[axis + 2] - part[axis]
        >= min(MIN_THICKNESS, (full_bbox[axis + 2] - full_bbox[axis]) / 2)
        for axis in (0, 1)
    )
