"""The operators that change the graphics state or the text state, and operand validation."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from pdfminer_differences.content.indirect_text import Placement
from pdfminer_differences.content.model import GraphicsState
from pdfminer_differences.content.text import TextState
from pdfminer_differences.geometry import IDENTITY, Matrix, multiply_matrices
from pdfminer_differences.pdf.lexer import NAME, NUMBER, SCALAR
from pdfminer_differences.pdf.resource_types import (
    DEVICE_SPACES,
    PATTERN_SPACE,
    Color,
    ColorSpace,
    FixedPoints,
    ResourceProvider,
)

VARIADIC = -1

_MAX_CACHED_TRANSITION_COUNT = 2000
_INITIAL_COLORS = {1: [0], 3: [0, 0, 0], 4: [0, 0, 0, 1]}  # by component count
# A colour space, the colour before the transfer function, and the pattern if it may contain text.
_ColorSource = tuple[ColorSpace, Color, Placement | None]
_INITIAL_SOURCE: _ColorSource = (DEVICE_SPACES[1], (0,), None)


class Operator(NamedTuple):
    handler: Callable[..., None]
    operand_count: int = 0  # with `VARIADIC`, `handler` gets the operand list and validates it
    operand_types: tuple[type, ...] = NUMBER  # valid for each operand


class _Compositing(NamedTuple):
    fixed_points: FixedPoints = None  # of the transfer function
    soft_mask: Placement | None = None  # only if it may contain text


class StateOperators:
    def __init__(self, resources: ResourceProvider, matrix: Matrix) -> None:
        self._resources = resources
        self._pattern_matrix = matrix  # a pattern ignores `cm` (8.7.3.1)
        self._ctm, self._graphics_state, self._text_state = matrix, GraphicsState(), TextState()
        self._fill = self._stroke = _INITIAL_SOURCE
        self._compositing = _Compositing()
        self._state_stack: list[
            tuple[Matrix, GraphicsState, TextState, _ColorSource, _ColorSource, _Compositing]
        ] = []
        # The old and the new state. Holding the old one prevents reuse of its id in the key.
        self._transitions: dict[Hashable, tuple[GraphicsState, GraphicsState]] = {}

    def _derive_state(
        self, transition: Callable[..., GraphicsState], *arguments: Hashable
    ) -> GraphicsState:
        """Return `transition(state, *arguments)` for the current graphics state.

        The result is cached: a page repeats a few transitions, whose objects then share a state.
        """
        state, transitions = self._graphics_state, self._transitions
        key = id(state), transition, arguments
        if not (states := transitions.get(key)):
            if len(transitions) >= _MAX_CACHED_TRANSITION_COUNT:
                transitions.clear()
            states = transitions[key] = state, transition(state, *arguments)
        return states[1]

    def _set_parameters(self, *parameters: tuple[str, Hashable]) -> None:
        self._graphics_state = self._derive_state(replace_parameters, *parameters)

    # The graphics state (ISO 32000-1, 8.4.4) and colour (8.6.8).

    def _save_state(self) -> None:
        text = self._text_state.copy()
        state = self._ctm, self._graphics_state, text, self._fill, self._stroke, self._compositing
        self._state_stack.append(state)

    def _restore_state(self) -> None:
        if self._state_stack:
            state = self._state_stack.pop()
            (
                self._ctm,
                self._graphics_state,
                self._text_state,
                self._fill,
                self._stroke,
                self._compositing,
            ) = state

    def _concat_matrix(self, a: float, b: float, c: float, d: float, e: float, f: float) -> None:
        matrix = float(a), float(b), float(c), float(d), float(e), float(f)
        self._ctm = multiply_matrices(matrix, self._ctm)

    def _set_line_width(self, width: float) -> None:
        self._set_parameters(("line_width", float(width)))

    def _set_line_cap(self, style: float) -> None:
        self._set_parameters(("line_cap", int(style)))

    def _set_dash_pattern(self, operands: list[object]) -> None:
        match operands:
            case [*_, list(lengths), int() | float()]:
                self._set_parameters(("is_dashed", bool(lengths)))

    def _apply_ext_gstate(self, name: object) -> None:
        state, font, sets_transfer, fixed_points = self._resources.get_ext_gstate(name)
        if state:
            self._set_parameters(*state.items())
        if font:
            self._text_state.font_metrics, self._text_state.size = font
        if sets_transfer and fixed_points != self._compositing.fixed_points:
            self._compositing = self._compositing._replace(fixed_points=fixed_points)
            self._set_fill(self._fill)
            self._set_stroke(self._stroke)
        if "is_masked" in state and (state["is_masked"] or self._compositing.soft_mask):
            mask = self._resources.find_soft_mask(name)
            placement = Placement(mask, self._ctm) if mask else None
            self._compositing = self._compositing._replace(soft_mask=placement)

    def _set_fill_space(self, name: object) -> None:
        space = self._resources.get_color_space(name)
        self._set_fill(self._parse_color(space, _INITIAL_COLORS.get(space.component_count, [])))

    def _set_stroke_space(self, name: object) -> None:
        space = self._resources.get_color_space(name)
        self._set_stroke(self._parse_color(space, _INITIAL_COLORS.get(space.component_count, [])))

    def _set_fill_color(self, values: list[Any]) -> None:
        self._set_fill(self._parse_color(self._fill[0], values))

    def _set_stroke_color(self, values: list[Any]) -> None:
        self._set_stroke(self._parse_color(self._stroke[0], values))

    def _set_device_fill(self, *values: float) -> None:
        self._set_fill((DEVICE_SPACES[len(values)], values, None))

    def _set_device_stroke(self, *values: float) -> None:
        self._set_stroke((DEVICE_SPACES[len(values)], values, None))

    def _parse_color(self, space: ColorSpace, operands: list[Any]) -> _ColorSource:
        if operands and type(operands[-1]) in NAME:  # viewers do not require `/Pattern cs`
            pattern = self._resources.find_pattern(operands[-1])
            placement = Placement(pattern, self._pattern_matrix) if pattern else None
            return PATTERN_SPACE, None, placement
        is_known = space.is_device and len(operands) == space.component_count
        is_valid = is_known and all(type(operand) in NUMBER for operand in operands)
        return space, tuple(operands) if is_valid else None, None

    def _set_fill(self, source: _ColorSource) -> None:
        space, color, _ = self._fill = source
        if (fixed_points := self._compositing.fixed_points) is not None:
            color = _apply_transfer(color, fixed_points)
        state = self._graphics_state
        if color != state.fill or space.is_solid != state.fill_is_solid:
            self._graphics_state = self._derive_state(_replace_fill, color, space.is_solid)

    def _set_stroke(self, source: _ColorSource) -> None:
        space, color, _ = self._stroke = source
        if (fixed_points := self._compositing.fixed_points) is not None:
            color = _apply_transfer(color, fixed_points)
        state = self._graphics_state
        if color != state.stroke or space.is_solid != state.stroke_is_solid:
            self._graphics_state = self._derive_state(_replace_stroke, color, space.is_solid)

    # The text state (9.3) and text positioning (9.4.2).

    def _begin_text(self) -> None:
        self._text_state.start_line(IDENTITY)

    def _set_font(self, name: object, size: object) -> None:
        """An invalid `size` keeps the current size, as in pdfminer."""
        self._text_state.font_metrics = self._resources.get_font(name)
        if type(size) is float or type(size) is int:
            self._text_state.size = float(size)

    def _set_character_spacing(self, spacing: float) -> None:
        self._text_state.character_spacing = float(spacing)

    def _set_word_spacing(self, spacing: float) -> None:
        self._text_state.word_spacing = float(spacing)

    def _set_scaling(self, percentage: float) -> None:
        self._text_state.scaling = float(percentage) * 0.01

    def _set_leading(self, leading: float) -> None:
        self._text_state.leading = float(leading)

    def _set_rise(self, rise: float) -> None:
        self._text_state.rise = float(rise)

    def _set_render_mode(self, mode: int) -> None:
        if mode != self._graphics_state.render_mode:
            self._set_parameters(("render_mode", int(mode)))

    def _set_text_matrix(self, a: float, b: float, c: float, d: float, e: float, f: float) -> None:
        self._text_state.start_line((float(a), float(b), float(c), float(d), float(e), float(f)))

    def _move_line(self, x: float, y: float) -> None:
        self._text_state.move_line(x, y)

    def _move_line_and_set_leading(self, x: float, y: float) -> None:
        self._text_state.move_line(x, y)
        self._text_state.leading = -y

    def _move_to_next_line(self) -> None:
        self._text_state.move_line(0, -self._text_state.leading)


def _apply_transfer(color: Color, fixed_points: frozenset[float]) -> Color:
    """Return `color` if the transfer function keeps it, and None for an unknown colour if not."""
    if color is None:
        return None
    # The function takes additive values, so CMYK components are complemented (10.5).
    additive = [1 - value for value in color] if len(color) == 4 else color
    return color if fixed_points.issuperset(additive) else None


def replace_parameters(state: GraphicsState, *parameters: tuple[str, Any]) -> GraphicsState:
    """Return `state` itself if it already has the values in `parameters`."""
    changes = {name: value for name, value in parameters if getattr(state, name) != value}
    return state._replace(**changes) if changes else state


def _replace_fill(state: GraphicsState, color: Color, is_solid: bool) -> GraphicsState:
    return GraphicsState._make((color, is_solid, *state[2:]))


def _replace_stroke(state: GraphicsState, color: Color, is_solid: bool) -> GraphicsState:
    return GraphicsState._make((*state[:2], color, is_solid, *state[4:]))


# A name operand is a `SCALAR`: a resource lookup treats any other scalar as an undefined name.
STATE_OPERATORS = {
    "q": Operator(StateOperators._save_state),
    "Q": Operator(StateOperators._restore_state),
    "cm": Operator(StateOperators._concat_matrix, 6),
    "w": Operator(StateOperators._set_line_width, 1),
    "J": Operator(StateOperators._set_line_cap, 1),
    "d": Operator(StateOperators._set_dash_pattern, VARIADIC),
    "gs": Operator(StateOperators._apply_ext_gstate, 1, SCALAR),
    "cs": Operator(StateOperators._set_fill_space, 1, SCALAR),
    "CS": Operator(StateOperators._set_stroke_space, 1, SCALAR),
    **dict.fromkeys(("sc", "scn"), Operator(StateOperators._set_fill_color, VARIADIC)),
    **dict.fromkeys(("SC", "SCN"), Operator(StateOperators._set_stroke_color, VARIADIC)),
    "g": Operator(StateOperators._set_device_fill, 1),
    "rg": Operator(StateOperators._set_device_fill, 3),
    "k": Operator(StateOperators._set_device_fill, 4),
    "G": Operator(StateOperators._set_device_stroke, 1),
    "RG": Operator(StateOperators._set_device_stroke, 3),
    "K": Operator(StateOperators._set_device_stroke, 4),
    "BT": Operator(StateOperators._begin_text),
    "Tf": Operator(StateOperators._set_font, 2, SCALAR),
    "Tc": Operator(StateOperators._set_character_spacing, 1),
    "Tw": Operator(StateOperators._set_word_spacing, 1),
    "Tz": Operator(StateOperators._set_scaling, 1),
    "TL": Operator(StateOperators._set_leading, 1),
    "Ts": Operator(StateOperators._set_rise, 1),
    "Tr": Operator(StateOperators._set_render_mode, 1),
    "Tm": Operator(StateOperators._set_text_matrix, 6),
    "Td": Operator(StateOperators._move_line, 2),
    "TD": Operator(StateOperators._move_line_and_set_leading, 2),
    "T*": Operator(StateOperators._move_to_next_line),
}
