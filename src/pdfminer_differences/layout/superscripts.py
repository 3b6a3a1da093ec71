"""Finds the superscripts and subscripts of a line, from each glyph's size and baseline."""

__lazy_modules__ = ["pdfminer_differences.layout.superscript_forms"]

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import rotate_bbox
from pdfminer_differences.layout.fragments import MAX_SCRIPT_SIZE_RATIO, MIN_DROP_CAP_SIZE_RATIO
from pdfminer_differences.layout.model import Line, LineItem, ScriptPosition
from pdfminer_differences.layout.superscript_forms import choose_script_forms
from pdfminer_differences.lazy_regex import compile_lazily

# Ems are those of the base text. Smaller text that is only centered on it rises by under 0.18 em.
_RISE_RANGE_EM = (0.18, 0.9)
_DROP_RANGE_EM = (0.03, 0.6)  # Word lowers a subscript by as little as 0.04 em
_MIN_FULL_SIZE_RISE_EM = 0.25  # less may only align the digits of another font
_MAX_ATTACHED_GAP_EM = 0.2  # less than a word space
_MAX_DETACHED_GAP_EM = 1  # between a footnote's mark and its text
_MAX_SAME_SIZE_RATIO = 1.05
_MAX_UNSHIFTED_SIZE_RATIO = 0.75  # the digits of two fonts in one number differ by less
_MAX_UNSHIFTED_DIGIT_COUNT = 2  # more continue a number that starts with an enlarged initial
_MIN_DETACHED_SIZE_RATIO = 0.5  # word processors set a script at 0.58 or more
_MAX_SCRIPT_LENGTH = 40  # characters; a list of citations can be this long
_WORD = compile_lazily(r"[^\W\d]{3}")
_ALPHANUMERIC = compile_lazily(r"\w")
_INTEGER = compile_lazily(r"[-−–+]?\d{1,3}")
_NOTE_MARK = compile_lazily(r"[\w*∗†‡§¶#]")
# A year, an amount or a date, which is no note mark.
_NUMERIC_VALUE = compile_lazily(r"\d{4}|\d[./:]\d|\d,\d{3}|[$€£¥%]")
# These are raised by nature, or by the typesetter's choice, with no change of meaning.
_UNMARKED_SYMBOLS = compile_lazily("[°˚º′″'\"‘’“”®™©$€£¥¢%•·]+")
_INVISIBLE_RENDER_MODE = 3
_get_y_range = attrgetter("y0", "y1")


@dataclass(slots=True, repr=False)
class _Segment:
    """Consecutive glyphs of one size and baseline, without spaces."""

    glyphs: list[Glyph]
    text: str
    size: float
    baseline: float
    position: ScriptPosition | None = None

    def measure_gap(self, other: _Segment) -> float:
        """Return the gap between the nearest ends. In a right-to-left line, any can be nearest."""
        ends, other_ends = (self.glyphs[0], self.glyphs[-1]), (other.glyphs[0], other.glyphs[-1])
        return min([a.measure_gap(b) for a in ends for b in other_ends])


def mark_scripts(lines: Iterable[Line]) -> None:
    """Set `scripts` of each of `lines` that has a superscript or a subscript."""
    for line in lines:
        if not _is_uniform(line) and (positions := _find_script_positions(line)):
            if len(set(positions.values())) > 1:
                _join_stacked_scripts(line, positions)
            line.set_scripts(choose_script_forms(line.items, positions))


def _is_uniform(line: Line) -> bool:
    """Return True if `line` has one size and baseline, in any number of fonts. Most lines do."""
    reference = line.dominant_glyph
    y0, y1 = reference.y0, reference.y1
    for glyph in line.items:
        if glyph is not None and (glyph.y0 != y0 or glyph.y1 != y1):
            offset = abs(_compute_baseline(glyph) - _compute_baseline(reference))
            if offset + abs(glyph.height - reference.height) > _DROP_RANGE_EM[0] * glyph.height:
                return False
            y0, y1 = glyph.y0, glyph.y1
    return True


def _join_stacked_scripts(line: Line, positions: dict[LineItem, ScriptPosition]) -> None:
    """Remove the space that line merging infers between a script and one above or below it."""
    items = line.items
    kept = [
        item
        for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False)
        if item
        or not (before and after and before in positions and after in positions)
        or positions[before] == positions[after]
        or before.measure_gap(after) > 0
    ]
    line.set_items(kept)


def _find_script_positions(line: Line) -> dict[LineItem, ScriptPosition]:
    run = line.dominant_glyph.run
    # OCR estimates a size and a baseline for each word, and vertical writing has no baseline.
    if (
        run.graphics_state.render_mode == _INVISIBLE_RENDER_MODE
        or run.font_metrics.get_vertical_origin
    ):
        return {}
    segments = []
    for _, group in groupby(filter(None, line.items), _get_y_range):
        if glyphs := [glyph for glyph in group if glyph.text.strip() and glyph.run.has_baseline]:
            text = "".join([glyph.text for glyph in glyphs])
            segments.append(_Segment(glyphs, text, glyphs[0].height, _compute_baseline(glyphs[0])))
    _assign_positions(segments, is_prefix=False)
    _assign_positions(segments[::-1], is_prefix=True)
    return {glyph: s.position for s in segments if s.position for glyph in s.glyphs}


def _compute_baseline(glyph: Glyph) -> float:
    """Return the y of the origin of `glyph`. Its bbox depends on the font's declared descent."""
    run, offset = glyph.run, glyph.line_offset
    a, b, c, d, e, f = run.matrix
    x, y = a * offset + c * run.rise + e, b * offset + d * run.rise + f
    return rotate_bbox((x, y, x, y), -glyph.rotation)[1] if glyph.rotation else y


def _assign_positions(segments: list[_Segment], is_prefix: bool) -> None:
    """Compare each of `segments` with the last one before it that is base text.

    With `is_prefix`, they are in reverse order, to find a mass number or a footnote's own mark.
    """
    base = None
    for index, segment in enumerate(segments):
        if base and not segment.position:
            segment.position = _classify_segment(segment, base, segments[index - 1], is_prefix)
        # A symbol is a poor base: an operator, a bracket or a bullet may have its own baseline.
        if not segment.position and (not base or _ALPHANUMERIC.search(segment.text)):
            base = segment if segment.size > 0 else base


def _classify_segment(
    segment: _Segment, base: _Segment, neighbor: _Segment, is_prefix: bool
) -> ScriptPosition | None:
    """Return the position of `segment` relative to `base`. `neighbor` is adjacent, on that side."""
    size_ratio, rise_em = segment.size / base.size, (segment.baseline - base.baseline) / base.size
    if size_ratio > _MAX_SAME_SIZE_RATIO:
        return None
    position: ScriptPosition | None = None
    if _RISE_RANGE_EM[0] < rise_em < _RISE_RANGE_EM[1]:
        position = "superscript"
    elif _DROP_RANGE_EM[0] < -rise_em < _DROP_RANGE_EM[1]:
        position = "subscript"
    elif size_ratio > _MAX_UNSHIFTED_SIZE_RATIO:
        return None
    text, gap_em = segment.text, segment.measure_gap(neighbor) / base.size
    if (
        gap_em > _MAX_DETACHED_GAP_EM
        or len(text) > _MAX_SCRIPT_LENGTH
        or _UNMARKED_SYMBOLS.fullmatch(text)
    ):
        return None
    is_attached = gap_em < _MAX_ATTACHED_GAP_EM
    is_attached_suffix = is_attached and not is_prefix
    if not position:
        # Only the size sets these digits apart from a number: cents, or a denominator.
        follows_number = neighbor.text[-1] in "/⁄" or (
            neighbor.text[-1].isdecimal() and len(text) <= _MAX_UNSHIFTED_DIGIT_COUNT
        )
        is_set_apart = follows_number and not neighbor.position and text.isdecimal()
        return "subscript" if is_attached_suffix and is_set_apart else None
    if size_ratio >= MAX_SCRIPT_SIZE_RATIO:
        # `Ts` exists for scripts (ISO 32000-1, 9.3.7). Without it, only an exponent is evident.
        has_text_rise = segment.glyphs[0].run.rise and not base.glyphs[0].run.rise
        is_exponent = (
            rise_em > _MIN_FULL_SIZE_RISE_EM and is_attached_suffix and _INTEGER.fullmatch(text)
        )
        is_mark = is_attached or not _WORD.search(text)
        return position if is_exponent or (has_text_rise and is_mark) else None
    if _WORD.search(text):  # it may be ordinary text beside a drop cap or a large label
        is_plausible = is_attached_suffix and size_ratio * MIN_DROP_CAP_SIZE_RATIO > 1
    elif is_prefix and not _NOTE_MARK.search(text):  # a small bullet or dash
        is_plausible = is_attached and bool(neighbor.position)
    elif is_attached or position == neighbor.position:
        is_plausible = True
    else:  # a note mark, unless it is a value that is top-aligned or centered on a larger label
        is_plausible = (
            position == "superscript"
            and size_ratio > _MIN_DETACHED_SIZE_RATIO
            and not _NUMERIC_VALUE.search(text)
        )
    return position if is_plausible else None
