"""The text state, and glyph positioning (ISO 32000-1, 9.3 and 9.4)."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import atan2, degrees

from pdfminer_differences.content.model import FontMetrics, Glyph, TextRun
from pdfminer_differences.geometry import IDENTITY, Matrix, multiply_matrices, transform_bbox

_MAX_KERNING_ADJUSTMENT = 150  # thousandths of an em
_NUMBER_TYPES = (int, float)


@dataclass(slots=True, repr=False)
class TextState:
    font_metrics: FontMetrics | None = None
    size: float = 0.0
    character_spacing: float = 0.0
    word_spacing: float = 0.0
    scaling: float = 1.0
    leading: float = 0
    rise: float = 0
    matrix: Matrix = IDENTITY  # at the start of the line
    line_offset: float = 0.0  # the displacement along the line since then
    is_vertical: bool = False  # the writing mode of the last string
    cross_offset: float = 0.0  # the displacement by strings in the other writing mode

    @property
    def position(self) -> tuple[float, float]:
        """The displacement from the start of the line, in text space."""
        if self.is_vertical:
            return self.cross_offset, self.line_offset
        return self.line_offset, self.cross_offset

    def copy(self) -> TextState:
        return TextState(
            self.font_metrics,
            self.size,
            self.character_spacing,
            self.word_spacing,
            self.scaling,
            self.leading,
            self.rise,
            self.matrix,
            self.line_offset,
            self.is_vertical,
            self.cross_offset,
        )

    def start_line(self, matrix: Matrix) -> None:
        self.matrix, self.line_offset, self.cross_offset = matrix, 0.0, 0.0

    def move_line(self, x: float, y: float) -> None:
        a, b, c, d, e, f = self.matrix
        self.matrix = a, b, c, d, x * a + y * c + e, x * b + y * d + f
        self.line_offset = self.cross_offset = 0.0

    def select_line_matrix(self, font: FontMetrics) -> Matrix:
        """Switch to the font's writing mode, and return the matrix of the current line."""
        if self.is_vertical is (font.get_vertical_origin is None):
            self.is_vertical = not self.is_vertical
            self.line_offset, self.cross_offset = self.cross_offset, self.line_offset
        if not self.cross_offset:
            return self.matrix
        x, y = (self.cross_offset, 0) if self.is_vertical else (0, self.cross_offset)
        return multiply_matrices((1, 0, 0, 1, x, y), self.matrix)


def compute_direction(state: TextState, font: FontMetrics, matrix: Matrix) -> float:
    a, b, c, d, _, _ = matrix
    scale = state.size * state.scaling * font.axis_signs[0]
    x, y = (-c, -d) if font.get_vertical_origin else (a, b)
    # Mirrored text advances leftwards, but its lines keep their normal order.
    if not y and (x * scale >= 0.0 or d * state.size * font.axis_signs[1] > 0):
        return 0
    return round(degrees(atan2(y * scale, x * scale)), 1) % 360


def append_glyphs(
    state: TextState, run: TextRun, elements: Iterable[object], glyphs: list[Glyph]
) -> None:
    """Append the glyphs of a `TJ` array to `glyphs`, and advance the text position (9.4.4).

    As in pdfminer, a bbox is as wide as the advance, and one em high from the descent.
    """
    font = run.font_metrics
    is_vertical = font.get_vertical_origin is not None
    size, offset = run.size, state.line_offset
    scaling = 1.0 if is_vertical else run.scaling
    spacing = state.character_spacing * scaling
    word_spacing = state.word_spacing * scaling if font.has_word_space else 0.0
    a, b, c, d, e, f = run.matrix
    a, e = a * 1.0, e * 1.0  # arithmetic on mixed types is slower than on floats
    descent = font.descent * size + run.rise
    bottom, top = d * descent + f, d * (descent + size) + f
    if top < bottom:
        bottom, top = top, bottom
    is_horizontal = a > 0.0 and not (b or c or is_vertical)
    metrics = font.metrics
    for item in elements:
        if type(item) is bytes:
            for code in font.decode_codes(item):
                text, width = metrics[code]
                advance = width * size * scaling
                left = offset * a + e
                glyph = Glyph(
                    text, code, run, left, bottom, a * advance + left, top, advance, offset
                )
                if not (is_horizontal and advance >= 0.0):
                    _set_transformed_bbox(glyph, descent)
                glyphs.append(glyph)
                offset += advance
                if code == 32:
                    offset += word_spacing
                offset += spacing
        elif isinstance(item, _NUMBER_TYPES):
            offset -= item * (0.001 * size * scaling)
            if item > _MAX_KERNING_ADJUSTMENT:
                run.has_backward_adjustment = True
            elif span := run.marked_content.span:
                span.max_forward_adjustment = max(span.max_forward_adjustment, -item / 1000)
    state.line_offset = offset


def _set_transformed_bbox(glyph: Glyph, descent: float) -> None:
    run = glyph.run
    if run.font_metrics.get_vertical_origin:
        left, top = (
            length * run.size for length in run.font_metrics.get_vertical_origin(glyph.code)
        )
        bbox = (-left, top + run.rise + glyph.advance, run.size - left, top + run.rise)
    else:
        bbox = (0, descent, glyph.advance, descent + run.size)
    glyph.bbox = transform_bbox(bbox, glyph.matrix)
