"""Groups glyphs into lines, either in content order, as pdfminer does, or by position."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from operator import attrgetter

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.layout.fragments import MAX_SCRIPT_SIZE_RATIO, MIN_DROP_CAP_SIZE_RATIO
from pdfminer_differences.layout.model import LayoutParams, Line, find_dominant_glyph
from pdfminer_differences.layout.ruby import READING
from pdfminer_differences.layout.scripts import has_rtl_glyphs
from pdfminer_differences.layout.word_spacing import ARABIC_LETTER, MAX_TRACKING_EM, infer_spaces

_MAX_SPACE_EM = 0.85  # at the default char_margin; a column gutter is rarely narrower
_DISCONTINUOUS_GAP_FACTOR = (
    # scales the maximum space between segments that are not drawn consecutively: they may be
    # columns
    0.4
)
_ROW_TOLERANCE_EM = 0.25  # between the vertical centers of two segments
_MAX_NASTALIQ_RISE_EM = 1.5  # Nastaliq starts a long word this far above the baseline
_BASELINE_TOLERANCE_PT = 0.1
_get_text = attrgetter("text")
_get_content_index = attrgetter("content_index")
_get_row_order = attrgetter("rotation", "center_y")
_get_x_order = attrgetter("left", "content_index")


def find_lines_in_content_order(
    glyphs: list[Glyph], params: LayoutParams, reorder_backfilled: bool
) -> list[Line]:
    """Return pdfminer's lines: consecutive `glyphs` that overlap vertically and are close.

    With `reorder_backfilled`, a glyph drawn later into a gap of its line moves to that gap.
    """
    has_space_glyphs = " " in map(_get_text, glyphs)
    lines = []
    for baseline_run in iter_baseline_runs(glyphs, params):
        ordered = _reorder_backfilled_glyphs(baseline_run) if reorder_backfilled else baseline_run
        split_indices = [
            index
            for index, (a, b) in enumerate(pairwise(ordered), 1)
            if (gap := max(a.measure_gap(b), 0.0)) >= params.char_margin * (a.x1 - a.x0)
            and gap >= params.char_margin * (b.x1 - b.x0)
        ]
        for start, stop in pairwise([0, *split_indices, len(ordered)]):
            lines.append(build_line(ordered[start:stop], params, has_space_glyphs))
            lines[-1].is_rearranged = ordered is not baseline_run
    return lines


def find_lines_by_position(glyphs: list[Glyph], params: LayoutParams) -> list[Line]:
    """Return lines of horizontally adjacent `glyphs`, regardless of their content order.

    A gap as wide as a gutter ends a line. The lines are sorted by their first glyph in content
    order.
    """
    has_space_glyphs = " " in map(_get_text, glyphs)
    max_gap_em = _MAX_SPACE_EM * params.char_margin / LayoutParams().char_margin
    segments = _find_segments(glyphs, params, max_gap_em)
    line_by_index = {}
    for row in _iter_segment_rows(segments):
        for cluster in _cluster_segments(row, max_gap_em):
            content_index, ordered, is_rearranged = _merge_segments(cluster)
            line = line_by_index[content_index] = build_line(ordered, params, has_space_glyphs)
            line.is_rearranged = is_rearranged
    return [line_by_index[index] for index in sorted(line_by_index)]


def build_line(glyphs: list[Glyph], params: LayoutParams, page_has_space_glyphs: bool) -> Line:
    """Return the line of `glyphs`, which are in visual order, with its word spaces inferred."""
    non_spaces = [glyph for glyph in glyphs if not glyph.text.isspace()] or glyphs
    dominant, first, last = find_dominant_glyph(non_spaces), non_spaces[0], non_spaces[-1]
    items = infer_spaces(glyphs, params.word_margin, page_has_space_glyphs)
    x0 = first.x0 if first.x0 <= last.x0 else last.x0
    x1 = first.x1 if first.x1 >= last.x1 else last.x1
    return Line(items, x0, dominant.y0, x1, dominant.y1, dominant)


def iter_baseline_runs(
    glyphs: list[Glyph], params: LayoutParams, allow_baseline_shifts: bool = False
) -> Iterator[list[Glyph]]:
    """Yield the runs of consecutive `glyphs` that overlap vertically, however wide their gaps."""
    start, min_overlap_ratio = 0, params.line_overlap
    y0 = y1 = rotation = None  # a glyph with these values continues the run without a test
    for index, b in enumerate(glyphs):
        if b.y0 == y0 and b.y1 == y1 and b.rotation == rotation:
            continue
        if b.y1 > b.y0 and min_overlap_ratio < 1:
            y0, y1, rotation = b.y0, b.y1, b.rotation
        else:
            y0 = None
        if not index:
            continue
        a = glyphs[index - 1]
        overlap = min(a.y1 - b.y0, b.y1 - a.y0)  # as pdfminer measures it
        is_same_line = overlap > min_overlap_ratio * min(a.y1 - a.y0, b.y1 - b.y0)
        if a.rotation != b.rotation or not (
            is_same_line or (allow_baseline_shifts and _is_baseline_shift(glyphs, index))
        ):
            yield glyphs[start:index]
            start = index
    if glyphs:
        yield glyphs[start:]


def _is_baseline_shift(glyphs: list[Glyph], index: int) -> bool:
    """Return True if `glyphs[index]` continues its line as a superscript, subscript or Nastaliq."""
    a, b = glyphs[index - 1], glyphs[index]
    gap, em = a.measure_gap(b), max(a.height, b.height)
    # a glyph below the previous one starts a new line
    if not em / 2 > gap >= -min(a.width, b.width) / 2:
        return False
    if ARABIC_LETTER.match(a.text) or ARABIC_LETTER.match(b.text):
        # A Nastaliq word slopes from its first letter, so three upper glyphs on one baseline belong
        # to another line.
        upper = glyphs[max(index - 3, 0) : index] if a.y0 > b.y0 else glyphs[index : index + 3]
        is_horizontal = len(upper) == 3 and len({glyph.y0 for glyph in upper}) == 1
        return not is_horizontal and abs(a.y0 - b.y0) < _MAX_NASTALIQ_RISE_EM * em
    if READING.match((a if a.height < b.height else b).text):  # ruby is a line of its own
        return False
    smaller_size = min(a.height, b.height)
    return em / 3 < smaller_size < MAX_SCRIPT_SIZE_RATIO * em and a.measure_vertical_overlap(b) > 0


def _reorder_backfilled_glyphs(baseline_run: list[Glyph]) -> list[Glyph]:
    """Return `baseline_run` sorted by x if later glyphs fill its gaps, otherwise unchanged.

    LibreOffice leaves gaps for the characters that a font lacks, and draws those afterwards.
    """
    left, right = baseline_run[0].x0, baseline_run[0].x1
    for glyph in baseline_run:
        if glyph.x1 > right:
            right = glyph.x1
        elif left < glyph.x0 and glyph.x1 < right - glyph.height / 2:
            ordered = _sort_by_x(baseline_run)
            return baseline_run if _has_overlapping_glyphs(ordered) else ordered
    return baseline_run


def _sort_by_x(glyphs: list[Glyph]) -> list[Glyph]:
    return sorted(glyphs, key=lambda glyph: glyph.x0 + glyph.x1)


def _has_overlapping_glyphs(ordered: list[Glyph]) -> bool:
    """Return True if glyphs overlap: two texts or a formula, which must not be interleaved."""
    non_spaces = [glyph for glyph in ordered if not glyph.text.isspace()]
    return any(a.measure_gap(b) < -min(a.width, b.width) / 2 for a, b in pairwise(non_spaces))


@dataclass(slots=True, repr=False)
class _GlyphSegment:
    """A part of a baseline run that contains no wide gap and no backward jump."""

    glyphs: list[Glyph]
    left: float  # excluding spaces, like `right`
    right: float  # less than `left` if all glyphs are spaces
    content_index: int = 0
    # These three are those of the dominant glyph.
    rotation: float = 0
    center_y: float = 0
    height: float = 0


def _find_segments(
    glyphs: list[Glyph], params: LayoutParams, max_gap_em: float
) -> list[_GlyphSegment]:
    """Return the segments of `glyphs`, in content order."""
    segments: list[_GlyphSegment] = []
    for baseline_run in iter_baseline_runs(glyphs, params, allow_baseline_shifts=True):
        run_segments = _split_baseline_run(baseline_run, max_gap_em)
        # A Nastaliq word slopes, so only the whole run determines the baseline.
        may_slope = len(run_segments) > 1 and any(
            map(ARABIC_LETTER.match, {glyph.text for glyph in baseline_run if glyph.text > "~"})
        )
        run_dominant = find_dominant_glyph(baseline_run) if may_slope else None
        for segment in run_segments:
            dominant = run_dominant or find_dominant_glyph(segment.glyphs)
            segment.content_index, segment.rotation = len(segments), dominant.rotation
            segment.center_y = (dominant.y0 + dominant.y1) / 2
            segment.height = dominant.y1 - dominant.y0
            segments.append(segment)
    return segments


def _iter_segment_rows(segments: list[_GlyphSegment]) -> Iterator[list[_GlyphSegment]]:
    """Yield `segments` in rows of equal height, each sorted by x."""
    row: list[_GlyphSegment] = []
    for segment in sorted(segments, key=_get_row_order):
        if row and (
            segment.rotation != row[0].rotation
            or segment.center_y - row[0].center_y
            > _ROW_TOLERANCE_EM * min(row[0].height, segment.height)
        ):
            yield sorted(row, key=_get_x_order) if len(row) > 1 else row
            row = []
        row.append(segment)
    if row:
        yield sorted(row, key=_get_x_order)


def _split_baseline_run(baseline_run: list[Glyph], max_gap_em: float) -> list[_GlyphSegment]:
    """Return the segments of `baseline_run`, with only their glyphs and x range set."""
    segments, start, previous = [], 0, baseline_run[0]
    left, right = inf, -inf
    min_gap_em = _DISCONTINUOUS_GAP_FACTOR * max_gap_em  # no narrower gap is wide
    for index, glyph in enumerate(baseline_run):
        x0, is_visible = glyph.x0, not glyph.text.isspace()
        gap = x0 - (right if is_visible and left < inf else previous.x1)
        if (
            gap > 0.0
            and (
                gap > min_gap_em * (glyph.y1 - glyph.y0)
                or gap > min_gap_em * (previous.y1 - previous.y0)
            )
            and _is_wide_gap(gap, previous, glyph, max_gap_em)
            and not _is_tracked_space(baseline_run, index, gap, max_gap_em)
        ) or (x0 < previous.x0 and _is_backward_jump(previous, glyph, max_gap_em)):
            left = baseline_run[start].x0 if left == inf else left
            segments.append(_GlyphSegment(baseline_run[start:index], left, right))
            start, left, right = index, inf, -inf
        if is_visible:
            if x0 < left:
                left = x0
            if glyph.x1 > right:
                right = glyph.x1
        previous = glyph
    left = baseline_run[start].x0 if left == inf else left
    segments.append(_GlyphSegment(baseline_run[start:], left, right))
    return segments


def _is_wide_gap(gap: float, previous: Glyph, glyph: Glyph, max_gap_em: float) -> bool:
    """Return True if `gap` ends a line.

    The limit is lower at a change of baseline, which indicates two texts side by side.
    """
    rise = glyph.y0 - previous.y0
    if rise:  # fonts differ in how far their bboxes extend below the baseline
        descent_difference = (
            glyph.run.font_metrics.descent * glyph.height
            - previous.run.font_metrics.descent * previous.height
        )
        rise = min(abs(rise), abs(rise - descent_difference))
    is_same_baseline = rise < _BASELINE_TOLERANCE_PT or ARABIC_LETTER.match(glyph.text)
    factor = 1 if is_same_baseline else _DISCONTINUOUS_GAP_FACTOR
    return gap > factor * max_gap_em * min(glyph.y1 - glyph.y0, previous.y1 - previous.y0)


def _is_tracked_space(baseline_run: list[Glyph], index: int, gap: float, max_gap_em: float) -> bool:
    """Return True if the `gap` before `index` is a word space widened by tracking on each side."""
    glyph = baseline_run[index]
    if (
        gap >= (max_gap_em + 2 * MAX_TRACKING_EM) * (glyph.y1 - glyph.y0)
        or not glyph.text.isalpha()
    ):
        return False
    before = [
        glyph for glyph in baseline_run[max(index - 3, 0) : index] if not glyph.text.isspace()
    ]
    letters = before[-2:] + baseline_run[index : index + 2]
    if len(letters) < 4 or not all(glyph.text.isalpha() for glyph in letters):
        return False
    a, b, c, d = letters
    tracking = min(b.x0 - a.x1, d.x0 - c.x1)
    return (
        tracking < MAX_TRACKING_EM * c.height
        and gap < max_gap_em * c.height + 2 * tracking
        and a.y0 == d.y0
    )


def _is_backward_jump(previous: Glyph, glyph: Glyph, max_gap_em: float) -> bool:
    """Return True if `glyph` starts a new segment to the left of `previous`.

    Mirrored text always advances leftwards, and a combining mark can be anywhere near its base.
    """
    if previous.x0 - glyph.x1 > max_gap_em * glyph.height:
        return True
    is_mirrored = not glyph.rotation and glyph.run.matrix[0] * glyph.advance < 0
    is_overlapping = glyph.x0 + glyph.x1 > 2 * previous.x0 or previous.text.isspace()
    return not (is_mirrored or is_overlapping or glyph.is_zero_width or previous.is_zero_width)


def _cluster_segments(row: list[_GlyphSegment], max_gap_em: float) -> list[list[_GlyphSegment]]:
    """Return the groups of segments in `row` that each form one line."""
    if len(row) == 1:
        return [row]
    clusters, cluster, right = [], row[:1], row[0].right
    for previous, segment in pairwise(row):
        max_gap = max_gap_em * _compute_gap_scale(previous, segment)
        if segment.left - right > max_gap or _is_drop_cap(previous, segment):
            clusters += _split_overlapping_segments(cluster)
            cluster, right = [], -inf
        cluster.append(segment)
        right = max(right, segment.right)
    return clusters + _split_overlapping_segments(cluster)


def _compute_gap_scale(left: _GlyphSegment, right: _GlyphSegment) -> float:
    """Return the font size by which to measure a gap, reduced unless the drawing is continuous.

    Arabic can be drawn continuously from right to left.
    """
    is_continuous = left.content_index == right.content_index + 1 and ARABIC_LETTER.match(
        left.glyphs[0].text
    )
    return min(_get_font_size(left), _get_font_size(right)) * (
        1 if is_continuous else _DISCONTINUOUS_GAP_FACTOR
    )


def _is_drop_cap(segment: _GlyphSegment, next_segment: _GlyphSegment) -> bool:
    """Return True for a drop cap, which is beside a middle line but belongs to the first line."""
    first = segment.glyphs[0]
    return (
        len(segment.glyphs) == 1
        and first.text.isupper()
        and first.height > MIN_DROP_CAP_SIZE_RATIO * _get_font_size(next_segment)
    )


def _get_font_size(segment: _GlyphSegment) -> float:
    return segment.glyphs[len(segment.glyphs) // 2].height


def _split_overlapping_segments(cluster: list[_GlyphSegment]) -> list[list[_GlyphSegment]]:
    """Return `cluster` split where segments overlap, unless they fill each other's gaps."""
    if len(cluster) == 1:
        return [cluster]
    glyphs = [glyph for segment in cluster for glyph in segment.glyphs]
    if has_rtl_glyphs(glyphs) or not _has_overlapping_glyphs(_sort_by_x(glyphs)):
        return [cluster]
    parts, start, right = [], 0, -inf
    for index, segment in enumerate(cluster):
        if segment.left < min(right - _ROW_TOLERANCE_EM * _get_font_size(segment), segment.right):
            parts.append(cluster[start:index])
            start, right = index, -inf
        right = max(right, segment.right)
    return [*parts, cluster[start:]]


def _merge_segments(cluster: list[_GlyphSegment]) -> tuple[int, list[Glyph], bool]:
    """Return the first content index, the glyphs in visual order, and whether any has moved."""
    if len(cluster) == 1:
        return cluster[0].content_index, cluster[0].glyphs, False
    glyphs = [glyph for segment in cluster for glyph in segment.glyphs]
    ordered = _sort_by_x(glyphs)
    if _has_overlapping_glyphs(ordered) and not has_rtl_glyphs(glyphs):
        ordered = glyphs
    in_content_order = sorted(cluster, key=_get_content_index)
    is_rearranged = ordered != [glyph for segment in in_content_order for glyph in segment.glyphs]
    return in_content_order[0].content_index, ordered, is_rearranged
