"""Lays out a field's value as glyphs, for a missing appearance stream or a comb field.

No font is available, so positions are estimates. A value is scaled to fit, never truncated."""

import textwrap
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import hypot
from unicodedata import bidirectional

from pdfminer_differences.content.model import FontMetrics, Glyph, MarkedContent, TextRun
from pdfminer_differences.content.stale_appearance import is_masked
from pdfminer_differences.content.text import TextState, append_glyphs, compute_direction
from pdfminer_differences.data.unicode import is_text_character
from pdfminer_differences.geometry import BBox, Matrix, multiply_matrices
from pdfminer_differences.pdf.budget import CHARACTER_COST, WorkBudget
from pdfminer_differences.pdf.form_fields import FieldValue

_DEFAULT_FONT_SIZE = 12
_ADVANCE_EM, _ASCENT_EM, _LEADING_EM = 0.5, 0.8, 1.15  # approximately Helvetica's
_TOP_PADDING_PT = 2  # above the first of several rows, as in viewers

_MAX_LABEL_DISTANCE_EM = 20  # more distant text belongs to another column
_EMPTY_CELL_STEP_RATIO = 1.6  # to the median distance between characters


def lay_out_value(value: FieldValue, width: float, height: float, to_page: Matrix) -> list[Glyph]:
    paragraphs = [
        "".join(filter(is_text_character, line.replace("\t", " ")))
        for line in value.text.splitlines()
    ]
    if not "".join(paragraphs).strip():
        return []
    lines, size = _fit_lines(paragraphs, value, width, height)
    free_height = height - size - (len(lines) - 1) * _LEADING_EM * size
    # A multiline field is aligned to the top, like its label. A single row is centred.
    has_rows = (value.is_multiline or value.is_list or len(lines) > 1) and height >= 2 * size
    top = height - (min(_TOP_PADDING_PT, free_height / 2) if has_rows else free_height / 2)
    if value.label_height is not None:  # align the first row with the label, within the field
        top = min(max(value.label_height + size / 2, height - free_height), height)
    glyphs: list[Glyph] = []
    for index, line in enumerate(lines):
        x = (width - len(line) * _ADVANCE_EM * size) * value.alignment
        y = top - (_ASCENT_EM + index * _LEADING_EM) * size
        glyphs += lay_out_line(line, size, multiply_matrices((1, 0, 0, 1, x, y), to_page))
    return glyphs


def lay_out_line(line: str, size: float, matrix: Matrix, length: float = 0) -> list[Glyph]:
    """Return glyphs from left to right in logical order, one per base and combining marks.

    A positive `length` is the total advance. Spaces are not widened, as that would split columns.
    """
    units: list[str] = []
    for character in line:
        if units and unicodedata.category(character)[0] == "M":
            units[-1] += character
        else:
            units.append(character)
    spaces, advance = units.count(" "), _ADVANCE_EM
    if length > 0 and len(units) > spaces:
        advance = max(
            (length / size - spaces * _ADVANCE_EM) / (len(units) - spaces), _ADVANCE_EM / 2
        )
    metrics = {
        code: (unit, _ADVANCE_EM if unit == " " else advance) for code, unit in enumerate(units)
    }
    font = FontMetrics(
        "FieldValue", lambda _: metrics, metrics, _ASCENT_EM - 1, has_word_space=False
    )
    state = TextState(font, size)
    direction = compute_direction(state, font, matrix)
    glyphs: list[Glyph] = []
    run = TextRun(
        font,
        size,
        matrix=matrix,
        direction=direction,
        marked_content=MarkedContent(is_logical_order=True),
    )
    append_glyphs(state, run, [b""], glyphs)
    for glyph in glyphs:
        glyph.is_replaced = True
    return glyphs


def _fit_lines(
    paragraphs: list[str], value: FieldValue, width: float, height: float
) -> tuple[list[str], float]:
    """Return the wrapped lines, and the font size at which they fit."""
    size, lines = value.font_size or _DEFAULT_FONT_SIZE, paragraphs
    if value.is_multiline:
        # Limit the size by the total character area, or the lines would be too short.
        area = sum(map(len, paragraphs)) * _ADVANCE_EM * _LEADING_EM
        size = min(size, (width * height / area) ** 0.5)
        columns = max(1, int(width / (_ADVANCE_EM * size)))
        wrapper = textwrap.TextWrapper(columns, break_long_words=False, break_on_hyphens=False)
        lines = [line for paragraph in paragraphs for line in wrapper.wrap(paragraph) or [""]]
    max_length = max(map(len, lines))
    return lines, min(size, width / (max_length * _ADVANCE_EM), height / (len(lines) * _LEADING_EM))


class FieldLabelFinder:
    def __init__(self, glyphs: Sequence[Glyph], budget: WorkBudget) -> None:
        self._glyphs, self._budget = glyphs, budget

    @cached_property
    def _glyphs_by_y(self) -> list[Glyph]:
        horizontal = (
            glyph for glyph in self._glyphs if glyph.text.strip() and not glyph.run.direction
        )
        return sorted(horizontal, key=_get_center_y)

    def find_label_y(self, bbox: BBox) -> float | None:
        """Return the centre y of the nearest text to the left of `bbox`, or None."""
        left, bottom, _, top = bbox
        glyphs = self._glyphs_by_y
        start, stop = (bisect_left(glyphs, y, key=_get_center_y) for y in (bottom, top))
        self._budget.consume_units(CHARACTER_COST * (stop - start))
        candidates = [
            g for g in glyphs[start:stop] if -1 <= left - g.x1 < _MAX_LABEL_DISTANCE_EM * g.height
        ]
        return (
            _get_center_y(max(candidates, key=lambda glyph: (round(glyph.x1), glyph.y0)))
            if candidates
            else None
        )


def _get_center_y(glyph: Glyph) -> float:
    return (glyph.y0 + glyph.y1) / 2


def merge_comb_cells(cell_glyphs: list[Glyph], value: str) -> list[Glyph]:
    """Return the glyphs of a comb field's cells as one run without gaps."""
    non_blank = [glyph for glyph in cell_glyphs if glyph.text.strip()]
    # One run has one colour, so it cannot represent cells of which only some are visible.
    if not non_blank[1:] or len({glyph.run.graphics_state.text_colors for glyph in non_blank}) > 1:
        return cell_glyphs
    a, b, _, _, x, y = non_blank[0].matrix
    run, scale = non_blank[0].run, hypot(a, b)
    if not scale * run.size > 0:
        return cell_glyphs
    cells: list[tuple[float, Glyph]] = []
    for glyph in non_blank:
        dx, dy = glyph.matrix[4] - x, glyph.matrix[5] - y
        if abs(dy * a - dx * b) > scale**2 * run.size / 2:  # the cells are not in one row
            return cell_glyphs
        cells.append(((dx * a + dy * b) / scale**2, glyph))
    cells.sort(key=lambda cell: cell[0])
    text, length = _get_comb_text(cells, value), cells[-1][0] + cells[-1][1].advance - cells[0][0]
    glyphs = lay_out_line(text, run.size, cells[0][1].matrix, length)
    # Each cell may have a clip of its own.
    x0, y0, x1, y1 = zip(*(glyph.run.graphics_state.clip for glyph in non_blank), strict=True)
    for glyph in glyphs[:1]:
        glyph.run.graphics_state = run.graphics_state._replace(
            clip=(min(x0), min(y0), max(x1), max(y1))
        )
        glyph.run.preceding_object_count = non_blank[-1].run.preceding_object_count
        glyph.run.marked_content = glyph.run.marked_content._replace(
            is_hidden=run.marked_content.is_hidden
        )
    return glyphs or cell_glyphs


def _get_comb_text(cells: list[tuple[float, Glyph]], value: str) -> str:
    """Return `value` if the cells match it, since it has the spaces and the logical order."""
    cell_text, stored = "".join(glyph.text for _, glyph in cells), "".join(value.split())
    is_reversed = stored == cell_text[::-1] and any(bidirectional(c) in ("R", "AL") for c in stored)
    has_unmapped = bool(stored) and any(glyph.is_unmapped for _, glyph in cells)
    codes = [glyph.code for _, glyph in cells]
    if (
        stored == cell_text
        or is_reversed
        or (has_unmapped and not is_masked(cell_text, codes, value))
    ):
        return value.strip()
    steps = [b - a for a, b in pairwise(start + glyph.advance / 2 for start, glyph in cells)]
    max_step = _EMPTY_CELL_STEP_RATIO * sorted(steps)[(len(steps) - 1) // 2]
    pairs = zip([0, *steps], cells, strict=True)
    return "".join(" " * (step > max_step) + glyph.text for step, (_, glyph) in pairs)
