"""The interpreter's output: glyphs, text runs and the state in which they were shown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pdfminer_differences.fonts.mapping import Source, UnicodeMapping
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.fonts.style import REGULAR_STYLE, FontStyle
from pdfminer_differences.geometry import (
    IDENTITY,
    INFINITE_BBOX,
    BBox,
    Matrix,
    compute_bbox,
    rotate_bbox,
)
from pdfminer_differences.pdf.lexer import Operation
from pdfminer_differences.pdf.path import Path
from pdfminer_differences.pdf.resource_types import Color, ImageProperties

_MAX_ZERO_WIDTH_EM = 0.05
# Render modes (ISO 32000-1, table 106).
_UNFILLED_MODES, _STROKED_MODES, _CLIPPING_MODES = (1, 3, 5, 7), (1, 2, 5, 6), (4, 5, 6, 7)

DEFAULT_DESCENT_EM = 0.2  # below the baseline, typical of text fonts

_IDENTITY_MAPPING = UnicodeMapping("", Source.CODE)


class GraphicsState(NamedTuple):
    """The graphics state parameters that affect visibility."""

    fill: Color = (0,)
    fill_is_solid: bool = True  # False for a pattern, the /None colorant or an unknown space
    stroke: Color = (0,)
    stroke_is_solid: bool = True
    fill_alpha: float = 1
    stroke_alpha: float = 1
    is_blended: bool = False  # by a blend mode
    is_masked: bool = False
    in_translucent_group: bool = False
    in_transparent_group: bool = False  # a group whose alpha is 0, whatever its content sets
    render_mode: int = 0
    clip: BBox = INFINITE_BBOX  # the bbox of the clipping path
    clip_is_exact: bool = True  # the clipping path equals `clip`
    # The path, matrix and even-odd flag of the one clipping path that is no rectangle, if known.
    clip_path: tuple[Path, Matrix, bool] | None = None
    is_even_odd: bool = False  # the fill rule (8.5.3.3); set only in the paint of a shape
    line_width: float = 1  # in user space
    line_cap: int = 0  # 0 is butt, 1 round and 2 projecting square (table 54)
    is_dashed: bool = False
    image: ImageProperties | None = None  # set only for an image object

    @property
    def text_colors(self) -> tuple[Color, ...]:
        """The colours in which a glyph is painted. An unknown render mode fills."""
        if self.in_transparent_group:
            return ()
        is_filled = self.render_mode not in _UNFILLED_MODES and self.fill_alpha > 0
        filled = (self.fill,) if is_filled else ()
        is_stroked = self.render_mode in _STROKED_MODES and self.stroke_alpha > 0
        return (*filled, self.stroke) if is_stroked else filled

    @property
    def is_text_clipping(self) -> bool:
        return self.render_mode in _CLIPPING_MODES

    @property
    def has_normal_compositing(self) -> bool:
        """True if no blend mode, soft mask or translucent group alters the colour."""
        return not (self.is_blended or self.is_masked or self.in_translucent_group)


@dataclass(slots=True, eq=False, repr=False)
class ActualTextSpan:
    """Marked content with an /ActualText (ISO 32000-1, 14.9.4)."""

    tag: str
    actual_text: bytes  # an undecoded text string
    parent: ActualTextSpan | None
    preceding_run_count: int  # the page's number of text runs when the span begins
    is_closed: bool = False
    has_hidden_glyphs: bool = False
    max_forward_adjustment: float = 0  # in ems, among its `TJ` arrays


class MarkedContent(NamedTuple):
    """The state of the enclosing marked-content sequences (ISO 32000-1, 14.6)."""

    span: ActualTextSpan | None = None  # the innermost
    mcid: int | None = None  # the marked-content identifier, for the structure tree
    is_artifact: bool = False
    is_hidden: bool = False  # inside optional content that is off
    is_reversed: bool = False  # inside /ReversedChars
    is_logical_order: bool = False  # a field's value, whose characters are in logical order


@dataclass(slots=True, eq=False, repr=False)
class FontMetrics:
    """The font data that glyph positioning needs. Lengths are in ems."""

    name: str
    decode_codes: Callable[[bytes], Iterable[int]] = bytes
    metrics: Mapping[int, tuple[str, float]] = field(default_factory=dict)  # text and advance
    descent: float = 0
    resolver: FontResolver | None = None  # None if the font is not ours, or there is no font
    host_font: object = None  # the corresponding pdfminer object
    has_word_space: bool = True  # code 32 is single-byte, so `Tw` applies (9.3.3)
    axis_signs: tuple[float, float] = (1, 1)  # negative for a flipped axis of glyph space
    # Vertical writing only: a code's offset left of and above the text position.
    get_vertical_origin: Callable[[int], tuple[float, float]] | None = None
    style: FontStyle = REGULAR_STYLE


@dataclass(slots=True, eq=False, repr=False)
class RecordedOperations:
    """One execution of a content stream, recorded for replay to a pdfminer device."""

    operations: list[Operation] = field(default_factory=list)
    # By operation index.
    results: dict[int, TextRun | RecordedOperations] = field(default_factory=dict)
    xobject: object = None  # pdfminer's stream, for a form XObject


_INITIAL_STATE, _UNMARKED = GraphicsState(), MarkedContent()


@dataclass(slots=True, eq=False, repr=False)
class TextRun:
    """The state shared by the glyphs of one text-showing operation."""

    font_metrics: FontMetrics
    size: float  # in text space, like the next two
    scaling: float = 1
    rise: float = 0
    matrix: Matrix = IDENTITY  # from text space to the page, at the start of the line
    direction: float = 0  # of its advance on the page: degrees, anticlockwise from the right
    graphics_state: GraphicsState = _INITIAL_STATE
    marked_content: MarkedContent = _UNMARKED
    figure: RecordedOperations | None = None  # the enclosing form; None for the page
    preceding_object_count: int = 0  # graphics objects painted before this run
    end_position: tuple[float, float] = (0, 0)  # the text position after it; only if recorded
    is_annotation: bool = False
    is_indirect: bool = False  # it is in a tiling pattern or a soft mask
    has_backward_adjustment: bool = False  # larger than kerning
    em_scale: float = 1  # the true em of a Type 3 font, as a multiple of `size`
    has_baseline: bool = True  # False for bitmap glyphs whose origin is an arbitrary corner


@dataclass(slots=True, eq=False, repr=False)
class Glyph:
    """One shown character code. Its bbox is in page space, rotated to make the text horizontal."""

    text: str  # or the marker for an unmapped code
    code: int
    run: TextRun
    x0: float
    y0: float
    x1: float
    y1: float
    advance: float  # in text space
    line_offset: float = 0  # from the start of the line, in text space
    rotation: float = 0  # degrees from its coordinate system to the page's
    recovered_mapping: UnicodeMapping | None = None  # the result of shape recovery on this page
    is_replaced: bool = False  # `text` does not come from the font's mapping
    has_modified_bbox: bool = False  # the bbox no longer follows from the font metrics

    @property
    def resolver(self) -> FontResolver | None:
        return self.run.font_metrics.resolver

    @property
    def mapping(self) -> UnicodeMapping:
        resolver = self.run.font_metrics.resolver
        return self.recovered_mapping or (
            resolver.resolve_code(self.code) if resolver else _IDENTITY_MAPPING
        )

    @property
    def is_unmapped(self) -> bool:
        return not self.is_replaced and self.mapping.text is None

    @property
    def matrix(self) -> Matrix:
        """The matrix from text space to the page, translated to the glyph's origin."""
        a, b, c, d, e, f = self.run.matrix
        x, y = (c, d) if self.run.font_metrics.get_vertical_origin else (a, b)
        return a, b, c, d, self.line_offset * x + e, self.line_offset * y + f

    @property
    def bbox(self) -> BBox:
        return self.x0, self.y0, self.x1, self.y1

    @bbox.setter
    def bbox(self, bbox: BBox) -> None:
        self.x0, self.y0, self.x1, self.y1 = bbox

    @property
    def page_bbox(self) -> BBox:
        return rotate_bbox(self.bbox, self.rotation)

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def is_zero_width(self) -> bool:
        """True for a near-zero advance, as of a combining mark. Skew can still widen its bbox."""
        is_slanted = not self.rotation and self.run.matrix[2] != 0
        return self.width < _MAX_ZERO_WIDTH_EM * self.height or (is_slanted and not self.advance)

    def measure_vertical_overlap(self, other: Glyph) -> float:
        """Return the vertical overlap with `other`; negative if they are disjoint."""
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def measure_gap(self, other: Glyph) -> float:
        """Return the horizontal gap to `other`; negative if they overlap."""
        left = other.x0 if other.x0 > self.x0 else self.x0  # `max` takes twice as long
        return left - (other.x1 if other.x1 < self.x1 else self.x1)

    def is_near(self, other: Glyph) -> bool:
        """Return True if `other` is close enough to be in the same syllable cluster."""
        is_close = (
            self.measure_gap(other) < self.height / 2 and self.measure_vertical_overlap(other) > 0
        )
        return is_close and self.rotation == other.rotation

    def set_recovered_mapping(self, mapping: UnicodeMapping) -> None:
        """Apply the result of shape recovery. An unmapped code keeps its marker."""
        self.recovered_mapping = mapping._replace(
            rejected_mapping=mapping.rejected_mapping or self.mapping.rejected_mapping
        )
        self.text = self.text if mapping.text is None else mapping.text

    def merge_glyphs(self, others: list[Glyph], text: str) -> list[Glyph]:
        """Extend this glyph over `others` and set `text`. Return `others`, for removal."""
        self.text = text
        for other in others:
            if not other.is_zero_width:  # the origin of a mark may lie anywhere
                self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
                self.advance += other.advance
                self.has_modified_bbox = True
        return others


def compute_string_bbox(glyphs: list[Glyph]) -> BBox:
    """Return the bbox of one run's `glyphs`, from its two ends if it only advances rightwards."""
    first, last = glyphs[0], glyphs[-1]
    if first.y0 == last.y0 and first.x0 <= last.x0 and not first.run.has_backward_adjustment:
        return first.x0, first.y0, last.x1, first.y1
    return compute_bbox(glyphs)


def create_synthetic_glyph(
    text: str, bbox: BBox, name: str, marked_content: MarkedContent
) -> Glyph:
    """Return a glyph for `text` that is declared in the file but has no font."""
    x0, y0, x1, y1 = bbox
    run = TextRun(
        FontMetrics(name), y1 - y0, matrix=(1, 0, 0, 1, x0, y0), marked_content=marked_content
    )
    return Glyph(text, 0, run, *bbox, x1 - x0, is_replaced=True, has_modified_bbox=True)
