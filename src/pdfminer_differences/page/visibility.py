"""Detects and removes the glyphs that a viewer does not display. In doubt, a glyph is visible."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import compress, count, groupby
from math import hypot
from operator import not_

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import Glyph, TextRun, compute_string_bbox
from pdfminer_differences.geometry import (
    BBox,
    compute_area,
    compute_bbox,
    contains_bbox,
    expand_bbox,
    intersect_bboxes,
)
from pdfminer_differences.layout.word_spacing import are_in_same_word
from pdfminer_differences.page.backdrop import WHITE, BackdropIndex, PaintedObject, are_colors_equal
from pdfminer_differences.page.covers import Cover, is_bbox_covered
from pdfminer_differences.page.model import Page, Step
from pdfminer_differences.page.ocr_layer import can_depict_letters, is_scan
from pdfminer_differences.pdf.resource_types import Color

# Font sizes.
_MIN_FONT_HEIGHT_PT = 0.25  # maps have labels only slightly larger, which are legible when zoomed
_MIN_FONT_WIDTH_PT = 0.02
# In ems.
_OVERHANG_EM = 0.1  # of an outline beyond its glyph's bbox
# Covering this extent makes a glyph illegible.
_ASCENDER_EM, _DESCENDER_EM, _BEARING_EM = 0.7, 0.17, 0.05
# These lie wholly below the baseline. The descender of any other glyph is illegible by itself.
_BELOW_BASELINE_CHARACTERS = frozenset("_\u2017\u2581\uff3f")


class HiddenReason(StrEnum):
    OFF_PAGE = "off the page"
    CLIPPED = "clipped"
    OPTIONAL_CONTENT = "in a layer that is off"
    TINY = "too small"
    INVISIBLE = "invisible"
    BACKGROUND_COLOR = "the colour of its background"
    COVERED = "covered"


class VisibilityChecker:
    def __init__(
        self,
        glyphs: Sequence[Glyph],
        graphics_objects: Sequence[GraphicsObject],
        page_bbox: BBox,
        user_unit: float,
    ):
        # Viewers replace an empty MediaBox, each by its own default.
        if glyphs and not compute_area(page_bbox):
            page_bbox = expand_bbox(compute_bbox(glyphs), 1)
        self._graphics_objects = graphics_objects
        self._page_bbox = page_bbox
        self._user_unit = user_unit
        self._backdrop = BackdropIndex(glyphs, graphics_objects, page_bbox)

    def find_hidden_glyphs(self, strings: Iterable[list[Glyph]]) -> dict[Glyph, HiddenReason]:
        """Return the reason for each hidden glyph. Each of `strings` holds glyphs of one run."""
        reasons: dict[Glyph, HiddenReason] = {}
        for _, group in groupby(strings, _get_painting_state):
            same_state = list(group)
            bboxes = list(map(compute_string_bbox, same_state))
            if self._can_hide([string[0].run for string in same_state], bboxes):
                for string, bbox in zip(same_state, bboxes, strict=True):
                    reasons |= self._check_string(string, bbox)
        return reasons

    def _can_hide(self, runs: list[TextRun], bboxes: list[BBox]) -> bool:
        """Return False if no rule applies to any of `runs`, which share their painting state."""
        run, state = runs[0], runs[0].graphics_state
        x0, y0, x1, y1 = zip(*bboxes, strict=True)
        bbox = min(x0), min(y0), max(x1), max(y1)
        runs_by_size = {(run.size, run.scaling, run.matrix[:4]): run for run in runs}
        return (
            run.marked_content.is_hidden
            or not (colors := state.text_colors)
            or not self._is_unclipped(bbox, state.clip)
            or self._backdrop.can_be_background(colors[0])
            or self._backdrop.can_have_covers(bbox, run.preceding_object_count)
            or any(map(self._is_tiny, runs_by_size.values()))
        )

    def _is_unclipped(self, bbox: BBox, clip: BBox) -> bool:
        return contains_bbox(self._page_bbox, bbox) and contains_bbox(clip, bbox)

    def _check_string(self, glyphs: list[Glyph], bbox: BBox) -> dict[Glyph, HiddenReason]:
        run = glyphs[0].run
        if run.marked_content.is_hidden:
            return dict.fromkeys(glyphs, HiddenReason.OPTIONAL_CONTENT)
        clipped = self._find_clipped_glyphs(glyphs, bbox)
        if len(clipped) < len(glyphs) and (reason := self._check_painting(run, bbox)):
            return dict.fromkeys(glyphs, reason) | clipped
        is_painted = bool(run.graphics_state.text_colors)
        if covers := self._backdrop.find_covers(
            bbox, run.preceding_object_count, is_painted=is_painted
        ):
            return {
                glyph: HiddenReason.COVERED for glyph in glyphs if self._is_covered(glyph, covers)
            } | clipped
        return clipped

    def _find_clipped_glyphs(self, glyphs: list[Glyph], bbox: BBox) -> dict[Glyph, HiddenReason]:
        clip = glyphs[0].run.graphics_state.clip
        if self._is_unclipped(bbox, clip):
            return {}
        window = intersect_bboxes(clip, self._page_bbox)
        return {
            glyph: HiddenReason.CLIPPED
            if can_intersect_window(glyph, self._page_bbox)
            else HiddenReason.OFF_PAGE
            for glyph in glyphs
            if not can_intersect_window(glyph, window)
        }

    def _check_painting(self, run: TextRun, bbox: BBox) -> HiddenReason | None:
        """Return the reason why the size, render mode or color of `run` hides it, or None."""
        colors = run.graphics_state.text_colors
        if colors and self._is_tiny(run) and not _is_type3(run):  # its size has no fixed scale
            return HiddenReason.TINY
        if colors and not (
            self._backdrop.can_be_background_at(colors[0], bbox, run.preceding_object_count)
            and _uses_state_color(run)
        ):
            return None
        graphics_objects = self._backdrop.find_objects(bbox)
        if graphics_objects is None:
            return None
        if (
            run.graphics_state.is_text_clipping
            and graphics_objects
            and graphics_objects[-1].index_on_page >= run.preceding_object_count
        ):
            return None  # later objects are visible through the glyph outlines
        if colors:
            return (
                HiddenReason.BACKGROUND_COLOR
                if self._matches_background(run, bbox, graphics_objects)
                else None
            )
        return (
            None
            if self._is_over_depicted_text(run, bbox, graphics_objects)
            else HiddenReason.INVISIBLE
        )

    def _is_tiny(self, run: TextRun) -> bool:
        """Return True if `run` is too small to read."""
        a, b, c, d, _, _ = run.matrix
        size, x_scale = abs(run.size) * self._user_unit, hypot(a, b)
        is_small = not x_scale or size * abs(a * d - b * c) / x_scale < _MIN_FONT_HEIGHT_PT
        return is_small or size * x_scale * abs(run.scaling) < _MIN_FONT_WIDTH_PT

    def _matches_background(
        self, run: TextRun, bbox: BBox, graphics_objects: list[PaintedObject]
    ) -> bool:
        """Return True if `run` has the color of a uniform background.

        Return False under a later image, which may be a scan of this text.
        """
        objects_below = [
            item for item in graphics_objects if item.index_on_page < run.preceding_object_count
        ]
        if any(
            item.graphics_object.kind == "image" for item in graphics_objects[len(objects_below) :]
        ):
            return False
        if objects_below and not (
            objects_below[-1].is_solid
            and contains_bbox(objects_below[-1].bbox, _compute_core_bbox(bbox))
        ):
            return False
        background = (
            objects_below[-1].graphics_object.graphics_state.fill if objects_below else WHITE
        )
        return _has_only_color(background, run) and not self._overlaps_contrasting_text(
            bbox, background
        )

    def _overlaps_contrasting_text(self, bbox: BBox, background: Color) -> bool:
        """Return True for a white digit on a black dingbat, or white text on its own shadow."""
        core_bbox = _compute_core_bbox(bbox)
        glyphs = self._backdrop.find_glyphs(core_bbox)
        if glyphs is None:
            return True
        runs = {
            glyph.run
            for glyph in glyphs
            if _contains_center(core_bbox, glyph.bbox) or _contains_center(glyph.bbox, core_bbox)
        }
        return not all(_has_only_color(background, run) for run in runs)

    def _is_over_depicted_text(
        self, run: TextRun, bbox: BBox, graphics_objects: list[PaintedObject]
    ) -> bool:
        """Return True if invisible `run` makes a scan or outlined text searchable.

        OCR may position a word slightly outside its scan. An opaque rectangle hides earlier
        objects.
        """
        core_bbox = _compute_core_bbox(bbox)
        cover_index = max(
            (
                item.index_on_page
                for item in graphics_objects
                if item.is_solid and contains_bbox(item.bbox, core_bbox)
            ),
            default=-1,
        )
        if cover_index < self._scan_index:
            return True
        em = min(bbox[2] - bbox[0], bbox[3] - bbox[1]) if run.direction else bbox[3] - bbox[1]
        return any(
            can_depict_letters(item.graphics_object, em)
            for item in graphics_objects
            if item.index_on_page > cover_index
        )

    @cached_property
    def _scan_index(self) -> int:
        """The index of the first image if the page is a scan, otherwise -1."""
        images = (
            index
            for index, graphics_object in enumerate(self._graphics_objects)
            if graphics_object.kind == "image"
        )
        return next(images) if is_scan(self._graphics_objects, self._page_bbox) else -1

    def _is_covered(self, glyph: Glyph, covers: list[Cover]) -> bool:
        """Return True if `covers` hide `glyph`, and no later image may depict it.

        A scan may be painted on a white rectangle over its OCR text. A layered scan of any size
        paints its text as a second image, over a blank one.
        """
        outline_bbox = _estimate_outline_bbox(glyph)
        if not is_bbox_covered(outline_bbox, covers) or _is_only_crossed(outline_bbox, covers):
            return False
        cover_images = {cover.index for cover in covers if cover.graphics_object.kind == "image"}
        if self._scan_index < 0 and not cover_images:
            return True
        graphics_objects = self._backdrop.find_objects(outline_bbox)
        if graphics_objects is None:
            return False
        images = {
            item.index_on_page for item in graphics_objects if item.graphics_object.kind == "image"
        }
        last_image_index = max(images - cover_images, default=-1)
        return is_bbox_covered(
            outline_bbox, [cover for cover in covers if cover.index > last_image_index]
        )


def _get_painting_state(glyphs: list[Glyph]) -> object:
    run = glyphs[0].run
    return run.preceding_object_count, run.marked_content.is_hidden, run.graphics_state


def can_intersect_window(glyph: Glyph, window: BBox, overhang: float = _OVERHANG_EM) -> bool:
    """Return True if the outline of `glyph` may intersect `window`.

    The outline of a zero-width glyph may extend one em to either side.
    """
    left, bottom, right, top = window
    if not (left < right and bottom < top):
        return False
    em = max(glyph.height, glyph.width)
    y_margin = overhang * em
    x_margin = em if glyph.is_zero_width else max(y_margin, 0)
    overlaps_vertically = bottom < glyph.y1 + y_margin and glyph.y0 - y_margin < top
    return overlaps_vertically and left < glyph.x1 + x_margin and glyph.x0 - x_margin < right


def _is_only_crossed(outline_bbox: BBox, covers: list[Cover]) -> bool:
    """Return True if a line just hides a narrow letter, as in a word that a pen stroke crosses.

    The word is still legible. A redaction covers at least a square of the height of `outline_bbox`.
    """
    if any(cover.graphics_object.kind != "stroke" for cover in covers):
        return False
    x0, y0, x1, y1 = outline_bbox
    width = max(x1 - x0, y1 - y0)
    widened = (x0, y0, x0 + width, y1), (x1 - width, y0, x1, y1)
    return not any(is_bbox_covered(bbox, covers) for bbox in widened)


def _has_only_color(color: Color, run: TextRun) -> bool:
    return all(are_colors_equal(text_color, color) for text_color in run.graphics_state.text_colors)


def _is_type3(run: TextRun) -> bool:
    return bool(run.font_metrics.resolver and run.font_metrics.resolver.font.dictionary.char_procs)


def _uses_state_color(run: TextRun) -> bool:
    """Return False if compositing or a Type 3 glyph procedure may change the color of `run`."""
    return run.graphics_state.has_normal_compositing and not _is_type3(run)


def _contains_center(bbox: BBox, other: BBox) -> bool:
    x0, y0, x1, y1 = bbox
    return x0 < (other[0] + other[2]) / 2 < x1 and y0 < (other[1] + other[3]) / 2 < y1


def _compute_core_bbox(bbox: BBox) -> BBox:
    """Return `bbox` without its margins, which may extend past the text's background."""
    x0, y0, x1, y1 = bbox
    inset = min(x1 - x0, y1 - y0) * _OVERHANG_EM
    return x0 + inset / 2, y0 + inset, x1 - inset / 2, y1 - inset


def _estimate_outline_bbox(glyph: Glyph) -> BBox:
    """Return the area that a cover must paint: the whole bbox unless `glyph` is upright."""
    run, em = glyph.run, glyph.height
    if (
        run.direction
        or run.font_metrics.get_vertical_origin
        or glyph.has_modified_bbox
        or run.matrix[3] * run.size <= 0
    ):
        return glyph.bbox
    baseline = glyph.y0 - run.font_metrics.descent * em
    depth = _DESCENDER_EM if glyph.text in _BELOW_BASELINE_CHARACTERS else 0
    bearing = min(_BEARING_EM * em, glyph.width / 2)
    return (
        glyph.x0 + bearing,
        baseline - depth * em,
        glyph.x1 - bearing,
        baseline + _ASCENDER_EM * em,
    )


_CLIPPING_REASONS = (HiddenReason.OFF_PAGE, HiddenReason.CLIPPED)


def _drop_hidden_glyphs(page: Page) -> None:
    checker = VisibilityChecker(
        page.glyphs, page.content.graphics_objects, page.crop_box, page.user_unit
    )
    if hidden_reasons := checker.find_hidden_glyphs(page.strings):
        _record_hidden_glyphs(
            page,
            {
                glyph: hidden_reasons[glyph]
                for glyph in iter_removable_glyphs(page.glyphs, hidden_reasons)
            },
        )


def _record_hidden_glyphs(page: Page, reasons: Mapping[Glyph, HiddenReason]) -> None:
    page.hidden_glyphs |= {glyph: reason.value for glyph, reason in reasons.items()}
    page.drop_glyphs(reasons)
    for glyph in reasons:
        span = glyph.run.marked_content.span if not glyph.text.isspace() else None
        while span and not span.has_hidden_glyphs:
            span.has_hidden_glyphs, span = True, span.parent


def iter_removable_glyphs(
    glyphs: list[Glyph], hidden_reasons: Mapping[Glyph, HiddenReason]
) -> Iterator[Glyph]:
    """Yield the glyphs in `hidden_reasons` that must be removed.

    A partly clipped word is kept whole, or 1250000 would become 12500. A covered part is still
    removed, since that is how values are redacted. A space between two kept glyphs is kept.
    """
    is_kept = [glyph not in hidden_reasons for glyph in glyphs]
    hidden_indices = list(compress(count(), map(not_, is_kept)))
    for step in (1, -1):
        for index in hidden_indices[::step]:
            previous_index = index - step
            if 0 <= previous_index < len(glyphs) and is_kept[previous_index] and not is_kept[index]:
                pair = glyphs[min(previous_index, index)], glyphs[max(previous_index, index)]
                is_boundary = _is_visibility_boundary(
                    hidden_reasons[glyphs[index]], *pair, is_first_hidden=index < previous_index
                )
                is_kept[index] = is_boundary and _are_one_word(*pair)
    for index in hidden_indices:
        glyph = glyphs[index]
        is_between = 0 < index < len(glyphs) - 1 and is_kept[index - 1] and is_kept[index + 1]
        if not (is_kept[index] or (is_between and glyph.text.isspace())):
            yield glyph


def _is_visibility_boundary(
    reason: HiddenReason, first: Glyph, second: Glyph, *, is_first_hidden: bool
) -> bool:
    """Return True if only position, not the graphics state, hides one of two adjacent glyphs."""
    if reason is HiddenReason.BACKGROUND_COLOR:
        return first.run.graphics_state == second.run.graphics_state
    # A combining mark's outline is on its base, outside its own bbox.
    if reason is HiddenReason.COVERED:
        return second.is_zero_width and not is_first_hidden
    return reason in _CLIPPING_REASONS


def _are_one_word(first: Glyph, second: Glyph) -> bool:
    """Return True if the glyphs are adjacent, with the same clip and no object between them."""
    if first.text.isspace() or second.text.isspace():
        return False
    if first.run is second.run and first.run.direction:  # their bboxes are not yet rotated
        return (
            abs(second.line_offset - first.line_offset - first.advance) < abs(first.run.size) / 10
        )
    is_consecutive = first.run.preceding_object_count == second.run.preceding_object_count
    return (
        is_consecutive
        and first.run.graphics_state.clip == second.run.graphics_state.clip
        and are_in_same_word(first, second)
    )


def _drop_off_page_glyphs(page: Page) -> None:
    """Remove hidden optional content and glyphs outside the MediaBox, as pdftotext does."""
    left, bottom, right, top = page.media_box
    page.drop_glyphs(glyph for glyph in page.glyphs if glyph.run.marked_content.is_hidden)
    if not compute_area(page.media_box):  # pdftotext replaces an empty MediaBox by a default
        return
    page.drop_glyphs(
        glyph
        for glyph in page.glyphs
        if not (left <= glyph.x0 and bottom <= glyph.y0 and glyph.x1 <= right and glyph.y1 <= top)
        and not _is_baseline_on_page(glyph, page.media_box)
    )


def _is_baseline_on_page(glyph: Glyph, bbox: BBox) -> bool:
    """A glyph that crosses an edge of `bbox` counts only if it advances right or down."""
    a, b, c, d, x, y = glyph.matrix
    x, y = x + c * glyph.run.rise, y + d * glyph.run.rise
    dx, dy = (c, d) if glyph.run.font_metrics.get_vertical_origin else (a, b)
    left, bottom, right, top = bbox
    end_x, end_y = x + dx * glyph.advance, y + dy * glyph.advance
    return left <= end_x and x <= right and bottom <= y and end_y <= top


DROP_HIDDEN = Step(
    "drop_hidden", "drop_hidden", lambda page: True, _drop_hidden_glyphs, keeps_caches=True
)
DROP_OFF_PAGE = Step("drop_off_page", None, lambda page: True, _drop_off_page_glyphs)
