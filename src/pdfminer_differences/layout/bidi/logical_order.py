"""The bidi pass over a page: puts each line with right-to-left text into logical order."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from pdfminer_differences.layout.bidi import reordering
from pdfminer_differences.layout.bidi.hints import (
    BidiHints,
    LineBidiHints,
    compute_rtl_balance,
    get_bidi_class,
)
from pdfminer_differences.layout.bidi.reordering import VisualLine
from pdfminer_differences.layout.model import Line, LineItem
from pdfminer_differences.layout.scripts import has_rtl_glyphs
from pdfminer_differences.lazy_regex import compile_lazily

# A Latin line in an RTL paragraph has its leading and trailing punctuation swapped: "(CSCC)"
# appears as ")CSCC(", and "The end." as ".The end".
_DISPLACED_BRACKET = compile_lazily(r"^[.,:;!?]*[)\]]\w|\w[(\[]$")
_DISPLACED_PUNCTUATION = compile_lazily(r"[.,:;!?،؛؟][(\[\"”]?\w")
_MARGIN_TOLERANCE_PT = 5  # an italic letter overhangs the margin
# An alef never joins the next letter, so a ligature that starts with one was mapped in reverse.
_REVERSED_LIGATURE = compile_lazily("[اأإآٱ][بتثجحخسشصضطظعغفقكلمنهيکیپچگ]")


class _VisualUnits:
    """A line's units in visual order. A field value is already logical, and is one unit."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.units: list[list[LineItem]] = []
        for is_logical, group in groupby(
            line.items, lambda g: bool(g and g.run.marked_content.is_logical_order)
        ):
            items = list(group)
            self.units += [items] if is_logical else ([item] for item in items)
        self.texts = ["".join(g.text if g else " " for g in unit) for unit in self.units]
        # Inside /ReversedChars even Latin letters are laid out right to left.
        self.classes = "".join(
            "R"
            if bidi_class == "L" and unit[0] and unit[0].run.marked_content.is_reversed
            else bidi_class
            for unit, bidi_class in zip(self.units, map(get_bidi_class, self.texts), strict=True)
        )


def measure_rtl_balance(lines: Sequence[Line]) -> float:
    """Return a value from -1 (all letters in `lines` are LTR) to 1 (all are RTL)."""
    return compute_rtl_balance(
        "".join([get_bidi_class(g.text) for line in lines for g in line.glyphs])
    )


def apply_logical_order(lines: Sequence[Line], page_hints: BidiHints) -> None:
    """Reorder the items of `lines` in place, and mirror their brackets where necessary."""
    visual_lines = [_VisualUnits(line) for line in lines]
    page_balance = compute_rtl_balance("".join(visual.classes for visual in visual_lines))
    rtl_flags = [has_rtl_glyphs(line.glyphs) for line in lines]
    right_margins = sorted(
        line.x1 for line, has_rtl in zip(lines, rtl_flags, strict=True) if has_rtl
    )
    orders = []
    for index, visual in enumerate(visual_lines):
        if rtl_flags[index]:
            context_classes = "".join(
                other.classes for other in _find_adjacent_lines(visual_lines, index)
            )
            is_rtl = (
                compute_rtl_balance(visual.classes)
                + compute_rtl_balance(context_classes)
                + page_balance
                > 0
            )
        elif not (is_rtl := page_balance > 0 and _has_displaced_punctuation(visual, right_margins)):
            continue
        visual.line.is_rtl = is_rtl
        line_hints = LineBidiHints(page_hints, [unit[0] for unit in visual.units])
        visual_line = VisualLine(visual.texts, visual.classes, line_hints)
        orders.append((visual, reordering.compute_logical_order(visual_line, is_rtl)))
    votes = [reordering.count_mirroring_votes(visual.texts, order) for visual, order in orders]
    page_votes = sum(votes)
    for (visual, order), line_votes in zip(orders, votes, strict=True):
        _reorder_line(visual, order, should_mirror=(line_votes or page_votes) > 0)


def _find_adjacent_lines(visual_lines: list[_VisualUnits], index: int) -> list[_VisualUnits]:
    """Return the line at `index` and its neighbors that are directly above or below it."""
    line = visual_lines[index].line
    return [
        other
        for other in visual_lines[max(index - 2, 0) : index + 3]
        if other.line.x0 <= line.x1
        and line.x0 <= other.line.x1
        and abs(other.line.y0 - line.y0) <= 3 * line.size
    ]


def _has_displaced_punctuation(visual: _VisualUnits, right_margins: list[float]) -> bool:
    """Return True if the punctuation of a Latin line shows that its base direction is RTL.

    Leading punctuation can be correct (".NET"), so it counts only at one of `right_margins`.
    """
    text, right = "".join(visual.texts).strip(), visual.line.x1
    is_right_aligned = bisect_left(right_margins, right - _MARGIN_TOLERANCE_PT) < bisect_left(
        right_margins, right + _MARGIN_TOLERANCE_PT
    )
    return bool(
        _DISPLACED_BRACKET.search(text) or (is_right_aligned and _DISPLACED_PUNCTUATION.match(text))
    )


def _reorder_line(visual: _VisualUnits, order: reordering.UnitOrder, should_mirror: bool) -> None:
    for index, is_rtl in order:
        if (glyph := visual.units[index][0]) and not glyph.run.marked_content.is_logical_order:
            if should_mirror and is_rtl:
                glyph.text = reordering.MIRRORED_CHARACTERS.get(glyph.text, glyph.text)
            if _REVERSED_LIGATURE.fullmatch(glyph.text) and not glyph.is_replaced:
                glyph.text = glyph.text[::-1]
    visual.line.set_items([item for index, _ in order for item in visual.units[index]])
    visual.line.is_rearranged = visual.line.is_reordered = True
