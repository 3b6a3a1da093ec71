"""Rotates glyph bboxes into the coordinate system in which their line is horizontal."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import hypot

from pdfminer_differences.content.model import FontMetrics, Glyph
from pdfminer_differences.geometry import compute_angle_difference, rotate_bbox
from pdfminer_differences.page.model import Page, Step

# At this angle a bbox grows by a twentieth of its height, which preserves word gaps.
_DIRECTION_TOLERANCE_DEGREES = 3  # between directions that share a rotation
_RIGHT_ANGLES = (0, 90, 180, 270)
_DOWNWARD_DEGREES = 270
_ROW_TOLERANCE_EM = 0.3  # a step down a column is half an em or more

_FIRST_WIDE_CHARACTER = "\u2e80"  # the radicals, with which the blocks of East Asian text start
# Punctuation is offset horizontally, and table rows are further apart than the maximum step.
_MAX_STACK_OFFSET_EM, _MIN_STACK_STEP_EM, _MAX_STACK_STEP_EM = 0.3, 0.5, 1.4
_MIN_STACK_LENGTH = 3  # two stacked characters may be the end of a line and the start of the next


def _rotate_text(page: Page) -> None:
    if any(run.font_metrics.get_vertical_origin for run in page.content.runs):
        _detect_horizontal_runs(page)
    rotations = _assign_rotations(page.strings)
    for string in page.strings:
        direction = string[0].run.direction
        rotation = rotations.get(direction)
        if rotation is None:  # text on a curve; pdfminer groups it best at the nearest right angle
            rotation = round(direction / 90) % 4 * 90
        if rotation:
            for glyph in string:
                _rotate_glyph(glyph, rotation)


def _detect_horizontal_runs(page: Page) -> None:
    """Treat a vertical font as horizontal if most of its glyphs are right of their predecessor."""
    row_votes: Counter[FontMetrics] = Counter()
    for first, second in pairwise(page.glyphs):
        if (
            first.run.font_metrics.get_vertical_origin
            and first.run.font_metrics is second.run.font_metrics
        ):
            row_votes[first.run.font_metrics] += 1 if _is_next_in_row(first, second) else -1
    for run in page.content.runs:
        if row_votes[run.font_metrics] > 0 and run.direction == _DOWNWARD_DEGREES:
            run.direction = 0


def _is_next_in_row(first: Glyph, second: Glyph) -> bool:
    """Require a move to the right. Columns advance to the left, so their first glyphs fail."""
    return first.x0 < second.x0 and abs(second.y0 - first.y0) < _ROW_TOLERANCE_EM * first.width


def _assign_rotations(strings: list[list[Glyph]]) -> dict[float, float]:
    """Map each direction that two consecutive glyphs share to a rotation; similar ones share it."""
    direction_counts: Counter[float] = Counter()
    for direction, group in groupby(strings, lambda string: string[0].run.direction):
        if pair_count := sum(map(len, group)) - 1:
            direction_counts[direction] += pair_count
    known_rotations: list[float] = list(_RIGHT_ANGLES)
    rotations = {}
    for direction, _ in direction_counts.most_common():
        match = next(
            (
                known
                for known in known_rotations
                if compute_angle_difference(known, direction) <= _DIRECTION_TOLERANCE_DEGREES
            ),
            None,
        )
        if match is None:
            known_rotations.append(match := direction)
        rotations[direction] = match
    return rotations


def _rotate_glyph(glyph: Glyph, rotation: float) -> None:
    run = glyph.run
    glyph.rotation, glyph.bbox = rotation, rotate_bbox(glyph.bbox, -rotation)
    is_vertical = bool(run.font_metrics.get_vertical_origin)
    a, b, c, d, e, f = glyph.matrix
    scale = hypot(c, d) if is_vertical else hypot(a, b)
    if not scale or (rotation in _RIGHT_ANGLES and not is_vertical):
        return
    width, height = (
        abs(glyph.advance) * scale,
        abs(run.size * run.em_scale * (a * d - b * c)) / scale,
    )
    if is_vertical:  # a vertical font offsets some glyphs, but their cells follow the text position
        x, y, _, _ = rotate_bbox((e, f, e, f), -rotation)
        x += width / 2
    else:  # the bbox of a rotated glyph is too large, but has the correct center
        x, y = (glyph.x0 + glyph.x1) / 2, (glyph.y0 + glyph.y1) / 2
    glyph.bbox = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _rotate_stacked_text(page: Page) -> None:
    """Rotate vertical text that a printer driver has set glyph by glyph in a horizontal font."""
    for stack in _split_stacks(page.glyphs):
        if len(stack) >= _MIN_STACK_LENGTH and 2 * sum(_is_wide(g.text) for g in stack) > len(
            stack
        ):
            for glyph in stack:
                glyph.rotation, glyph.bbox = (
                    (glyph.rotation + 270) % 360,
                    rotate_bbox(glyph.bbox, 90),
                )


def _split_stacks(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    stack: list[Glyph] = []
    for glyph in glyphs:
        if stack and not (glyph.y0 < stack[-1].y0 and _is_below(stack[-1], glyph)):
            yield stack
            stack = []
        stack.append(glyph)
    yield stack


def _is_below(upper: Glyph, lower: Glyph) -> bool:
    em = max(upper.height, lower.height)
    x_offset = abs(upper.x0 + upper.x1 - lower.x0 - lower.x1) / 2
    is_stacked = (
        x_offset < _MAX_STACK_OFFSET_EM * em
        and _MIN_STACK_STEP_EM * em < upper.y0 - lower.y0 < _MAX_STACK_STEP_EM * em
    )
    return is_stacked and upper.rotation == lower.rotation


def _is_wide(text: str) -> bool:
    return any(unicodedata.east_asian_width(character) in "WF" for character in text[:1])


ROTATE_TEXT = Step(
    "rotate_text",
    "layout_turned",
    lambda page: any(run.direction for run in page.content.runs),
    _rotate_text,
    keeps_caches=True,
)
ROTATE_STACKED_TEXT = Step(
    "rotate_stacked_text",
    "layout_turned",
    lambda page: any(text >= _FIRST_WIDE_CHARACTER and _is_wide(text) for text in page.glyph_texts),
    _rotate_stacked_text,
    keeps_caches=True,
)
