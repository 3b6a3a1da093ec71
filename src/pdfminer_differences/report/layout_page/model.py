"""What the layout page needs of a `Page`, so that its glyphs need not stay in memory."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import BBox, Matrix, compute_bbox, rotate_bbox
from pdfminer_differences.page.model import Page

_MIN_SPACE_EM = 0.15  # kerning is smaller
_MAX_GAP_EM = 1.5  # a larger gap separates columns or cells


class PositionedText(NamedTuple):
    text: str
    bbox: BBox  # rotated to make the text horizontal
    rotation: float  # degrees from the coordinate system of `bbox` to the page's


class HiddenText(NamedTuple):
    line: PositionedText
    reason: str


class PageSummary(NamedTuple):
    number: int
    crop_box: BBox  # in page space, like the bboxes of blocks
    matrix: Matrix  # from default user space to page space
    lines: list[PositionedText]
    hidden_texts: list[HiddenText]


def summarize_page(page_number: int, page: Page) -> PageSummary:
    lines = [
        PositionedText(line.text, compute_bbox(line.glyphs), line.glyphs[0].rotation)
        for line in page.lines
        if line.glyphs
    ]
    hidden_texts = [
        HiddenText(line, page.hidden_glyphs[glyphs[0]])
        for glyphs in _split_hidden_lines(page.hidden_glyphs)
        if (line := _join_glyphs(glyphs)).text.strip()
    ]
    return PageSummary(page_number, page.crop_box, page.matrix, lines, hidden_texts)


def _split_hidden_lines(reasons: Mapping[Glyph, str]) -> Iterator[list[Glyph]]:
    """Yield each sequence of adjacent glyphs that are hidden for the same reason."""
    line: list[Glyph] = []
    for glyph, reason in reasons.items():
        if line and not (reason == reasons[line[-1]] and _is_adjacent(line[-1], glyph)):
            yield line
            line = []
        line.append(glyph)
    if line:
        yield line


def _is_adjacent(first: Glyph, second: Glyph) -> bool:
    _, bottom, _, top = _compute_upright_bbox(first)
    _, next_bottom, _, next_top = _compute_upright_bbox(second)
    return (
        first.run.direction == second.run.direction
        and bottom <= (next_bottom + next_top) / 2 <= top
        and abs(_measure_gap_em(first, second)) < _MAX_GAP_EM
    )


def _join_glyphs(glyphs: list[Glyph]) -> PositionedText:
    text = glyphs[0].text + "".join(
        " " * (_measure_gap_em(first, second) > _MIN_SPACE_EM) + second.text
        for first, second in pairwise(glyphs)
    )
    x0, y0, x1, y1 = zip(*map(_compute_upright_bbox, glyphs), strict=True)
    return PositionedText(text, (min(x0), min(y0), max(x1), max(y1)), glyphs[0].run.direction)


def _measure_gap_em(first: Glyph, second: Glyph) -> float:
    _, bottom, right, top = _compute_upright_bbox(first)
    return (_compute_upright_bbox(second)[0] - right) / (top - bottom or 1)


def _compute_upright_bbox(glyph: Glyph) -> BBox:
    return rotate_bbox(glyph.page_bbox, -glyph.run.direction)
