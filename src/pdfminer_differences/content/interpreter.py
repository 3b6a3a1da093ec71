"""The content stream interpreter (ISO 32000-1, annex A)."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import batched, islice
from math import hypot
from operator import length_hint
from typing import Any

from pdfminer_differences.content.deferred_forms import (
    DeferredForm,
    build_placeholder,
    can_affect_text,
    intersects_text,
    is_large_drawing,
    replace_placeholder,
)
from pdfminer_differences.content.graphics_objects import (
    EMPTY_PATH,
    UNIT_SQUARE,
    GraphicsObject,
    GraphicsObjectKind,
    intersect_clip,
)
from pdfminer_differences.content.indirect_text import PaintedRegion, Placement, copy_visible_text
from pdfminer_differences.content.model import (
    ActualTextSpan,
    GraphicsState,
    MarkedContent,
    RecordedOperations,
    TextRun,
)
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.content.state_operators import (
    STATE_OPERATORS,
    VARIADIC,
    Operator,
    StateOperators,
    replace_parameters,
)
from pdfminer_differences.content.text import append_glyphs, compute_direction
from pdfminer_differences.diagnostics import logger
from pdfminer_differences.geometry import (
    INFINITE_BBOX,
    BBox,
    Matrix,
    compute_area,
    expand_bbox,
    intersect_bboxes,
    multiply_matrices,
    transform_bbox,
)
from pdfminer_differences.pdf.budget import (
    BYTE_COST,
    CLIP_COST,
    FORM_COST,
    GRAPHICS_OBJECT_COST,
    OPERATOR_COST,
    PARSED_BYTE_COST,
    WorkBudget,
)
from pdfminer_differences.pdf.lexer import (
    ARRAY,
    PATH_OPERATOR,
    SCALAR,
    STRING,
    Operation,
    get_literal_name,
)
from pdfminer_differences.pdf.operations import count_operators, parse_operations
from pdfminer_differences.pdf.path import SEGMENT_OPERAND_COUNTS, Path, build_path, join_paths
from pdfminer_differences.pdf.resource_types import (
    Color,
    FormXObject,
    ImageProperties,
    ImageXObject,
    ResourceProvider,
    TilingPattern,
)

MAX_FORM_DEPTH = 250
_MAX_DEFERRED_FORM_COUNT = 32  # each costs a pass over the page's glyphs
_MAX_INDIRECT_DEPTH = 4  # of patterns and soft masks inside each other
_MIN_LEGIBLE_STROKE_PT = 4  # a thinner stroke cannot show a line of text
_MAX_COORDINATE_PT = 1e12  # sums of larger numbers lose precision, or overflow
_CHARGED_BATCH_SIZE = 100  # operations
_CLOSING_PAINTERS = frozenset({"s", "b", "b*"})
_WHITE = (1,)
_PATH_PAINTING_OPERATORS: dict[str, tuple[GraphicsObjectKind, ...]] = {
    "n": (),
    **dict.fromkeys(("S", "s"), ("stroke",)),
    **dict.fromkeys(("f", "F", "f*"), ("fill",)),
    **dict.fromkeys(("B", "B*", "b", "b*"), ("fill", "stroke")),
}


class ContentInterpreter(StateOperators):
    """Interprets one content stream. Each form gets its own instance, with inherited state."""

    def __init__(
        self, page_content: PageContent, resources: ResourceProvider, matrix: Matrix
    ) -> None:
        super().__init__(resources, matrix)
        self.recording = RecordedOperations()
        self._page_content = page_content
        self._figure: RecordedOperations | None = None
        self._marked_content_stack = [MarkedContent()]
        self._is_clip_pending = False  # the current path will be a clipping path
        self._is_clip_even_odd = False
        self._enclosing_indirect: tuple[int, ...] = ()  # object numbers of patterns and masks
        # Where each pattern or soft mask is painted. Forms add to their page's dictionary.
        self._regions: dict[tuple[int, Matrix], tuple[Placement, list[PaintedRegion]]] = {}
        self._deferred_forms: list[DeferredForm] = []  # forms add to their page's list

    def interpret_stream(self, content: bytes) -> None:
        """Interpret `content`. On `BudgetExceededError` the output so far is kept."""
        self._page_content.budget.consume_units(PARSED_BYTE_COST * len(content))
        try:
            self._execute_operations(parse_operations(content))
        finally:
            self._execute_deferred_forms()
        self._read_indirect_text(_WHITE)

    def draw_form(self, form: FormXObject) -> None:
        """Interpret `form` as the outermost content stream."""
        self._execute_form(form)
        self._read_indirect_text(None)

    def _execute_operations(self, content: Iterable[Operation]) -> None:
        paths: list[Path] = []  # the parts of the current path
        recorded = self.recording.operations if self._page_content.records_operations else None
        for operation in content:
            operator, operands = operation
            if recorded is not None:
                recorded += operands[0] if operator == PATH_OPERATOR else [operation]
            # Surplus operands are ignored, and so is an operator with invalid ones.
            if definition := _OPERATORS.get(operator):
                handler, count, types = definition
                if not count:
                    handler(self)
                elif count == 1:
                    if operands and type(operands[-1]) in types:
                        handler(self, operands[-1])
                elif count == VARIADIC:
                    handler(self, operands)
                elif len(operands) >= count:
                    operands = operands[-count:]
                    for operand in operands:
                        if type(operand) not in types:
                            break
                    else:
                        handler(self, *operands)
            elif operator == PATH_OPERATOR:
                paths += operands
            elif operator in _PATH_PAINTING_OPERATORS:
                self._end_path(operator, join_paths(paths))
                paths = []
            elif operator in SEGMENT_OPERAND_COUNTS:
                paths.append(build_path([operation]))

    def _execute_form(self, form: FormXObject) -> None:
        """Execute `form` (8.10.1). Only a recursive invocation is skipped."""
        page_content = self._page_content
        if (
            form.object_id in page_content.active_form_ids
            or len(page_content.active_form_ids) >= MAX_FORM_DEPTH
        ):
            logger.warning("form XObject skipped: recursive or nested too deeply")
            return
        page_content.budget.consume_units(FORM_COST + BYTE_COST * len(form.content))
        inner = self._create_form_interpreter(form)
        clip = inner._graphics_state.clip
        if self._can_defer_form(form, inner):
            execute = partial(inner._execute_deferred_form, form)
            index = len(page_content.graphics_objects)
            self._deferred_forms.append(DeferredForm(index, clip, execute))
            page_content.graphics_objects.append(build_placeholder(clip))
        else:
            # No helper call here: each stack frame counts `MAX_FORM_DEPTH` times.
            self._record_result(inner.recording)
            operations = inner._load_form_operations(form)
            page_content.active_form_ids.add(form.object_id)
            try:
                inner._execute_operations(operations)
            finally:
                page_content.active_form_ids.remove(form.object_id)
        if form.is_group and not (
            inner._marked_content_stack[0].is_hidden or inner._graphics_state.in_transparent_group
        ):
            self._record_region(self._compositing.soft_mask, clip)

    def _execute_deferred_form(self, form: FormXObject) -> None:
        """A deferred form invokes no XObject, so it cannot be recursive."""
        self._execute_operations(self._load_form_operations(form))

    def _can_defer_form(self, form: FormXObject, inner: ContentInterpreter) -> bool:
        """A drawing can show text through an inherited pattern, soft mask or /ActualText."""
        marked_content = inner._marked_content_stack[0]
        return (
            self._page_content.defers_drawings
            and is_large_drawing(form)
            and len(self._deferred_forms) < _MAX_DEFERRED_FORM_COUNT
            and not (self._fill[2] or self._stroke[2] or self._compositing.soft_mask)
            and not (marked_content.span or marked_content.is_hidden)
            and 0 < compute_area(inner._graphics_state.clip) < _MAX_COORDINATE_PT
            # A cover must not be lost if later content exhausts the budget.
            and not intersects_text(inner._graphics_state.clip, self._page_content)
        )

    def _execute_deferred_forms(self) -> None:
        """Execute those that can affect text. The last is first, so the others' indices hold."""
        self._page_content.defers_drawings = False  # annotations are drawn after this
        regions = [region for _, regions in self._regions.values() for region in regions]
        graphics_objects = self._page_content.graphics_objects
        while self._deferred_forms:
            form, object_count = self._deferred_forms.pop(), len(graphics_objects)
            # The text of a pattern or a soft mask has no position yet.
            if regions or can_affect_text(form, self._page_content):
                replace_placeholder(form, self._page_content)
                for region in regions:
                    if region.object_count > form.object_index:
                        region.object_count += len(graphics_objects) - object_count

    def _create_form_interpreter(self, form: FormXObject) -> ContentInterpreter:
        """Return an interpreter that inherits the graphics state."""
        state, marked_content = self._graphics_state, self._marked_content_stack[-1]
        inner = ContentInterpreter(
            self._page_content, form.resources, multiply_matrices(form.matrix, self._ctm)
        )
        inner.recording.xobject = form.stream
        inner._figure = inner.recording
        inner._text_state = self._text_state.copy()
        inner._regions, inner._transitions = self._regions, self._transitions
        inner._deferred_forms = self._deferred_forms
        inner._fill, inner._stroke, inner._compositing = self._fill, self._stroke, self._compositing
        inner._begin_text()
        inner._marked_content_stack = [
            marked_content._replace(is_hidden=True) if form.is_hidden else marked_content
        ]
        if form.bbox != INFINITE_BBOX:
            a, b, c, d, _, _ = inner._ctm
            state = state._replace(
                clip=intersect_bboxes(state.clip, transform_bbox(form.bbox, inner._ctm)),
                clip_is_exact=state.clip_is_exact and not (a * b or c * d),
                clip_path=None if a * b or c * d else state.clip_path,
            )
        if form.is_group:
            # 11.6.6: the fill alpha, the blend mode and the soft mask apply to the group's result,
            # and are reset for its content. The stroke alpha is reset and applies to nothing.
            inner._compositing = self._compositing._replace(soft_mask=None)
            state = state._replace(
                fill_alpha=1,
                stroke_alpha=1,
                is_blended=False,
                is_masked=False,
                in_translucent_group=state.fill_alpha < 1 or not state.has_normal_compositing,
                in_transparent_group=state.in_transparent_group or not state.fill_alpha,
            )
        elif state.is_blended:
            # PDFium blends such a form as a group, even if its content resets the blend mode.
            state = state._replace(in_translucent_group=True)
        inner._graphics_state = state
        return inner

    def _load_form_operations(self, form: FormXObject) -> Iterable[Operation]:
        """Return the operations of `form`, and charge for them.

        The first invocation streams them like a page's, since a large figure is drawn only once.
        The second caches them, in a list that is truncated only if it exceeds the budget.
        """
        cache, budget = self._page_content.form_operations, self._page_content.budget
        if form.object_id not in cache:
            budget.consume_units(PARSED_BYTE_COST * len(form.content))
            cache[form.object_id] = None
            return _charge_operations(parse_operations(form.content), budget)
        if not (cached := cache[form.object_id]):
            limit = budget.remaining_units // OPERATOR_COST + 1
            operations = list(islice(parse_operations(form.content), limit))
            cached = cache[form.object_id] = operations, count_operators(operations)
        operations, count = cached
        budget.consume_units(OPERATOR_COST * count)
        return operations

    def _record_result(self, result: TextRun | RecordedOperations) -> None:
        if self.recording.operations:
            self.recording.results[len(self.recording.operations) - 1] = result

    # Paths (8.5), images (8.9) and shadings (8.7.4.2).

    def _set_clip_pending(self) -> None:
        self._is_clip_pending, self._is_clip_even_odd = True, False

    def _set_even_odd_clip_pending(self) -> None:
        self._is_clip_pending = self._is_clip_even_odd = True

    def _end_path(self, operator: str, path: Path) -> None:
        if operator in _CLOSING_PAINTERS and path.source.endswith((b"m", b"l", b"c", b"v", b"y")):
            path = Path(path.source + b" h")
        state = self._graphics_state
        if "*" in operator:
            state = self._derive_state(replace_parameters, ("is_even_odd", True))
        for kind in _PATH_PAINTING_OPERATORS[operator]:
            self._add_graphics_object(kind, path, state)
        if self._is_clip_pending:
            self._is_clip_pending = False
            self._page_content.budget.consume_units(CLIP_COST)
            self._graphics_state = self._derive_state(
                intersect_clip, path, self._ctm, self._is_clip_even_odd
            )

    def _add_image(self, image: ImageProperties | None) -> None:
        self._add_graphics_object("image", UNIT_SQUARE, self._graphics_state._replace(image=image))

    def _add_graphics_object(
        self, kind: GraphicsObjectKind, path: Path, state: GraphicsState
    ) -> None:
        if not self._marked_content_stack[-1].is_hidden:
            self._page_content.budget.consume_units(GRAPHICS_OBJECT_COST)
            graphics_object = GraphicsObject(
                kind, path, self._ctm, state, self._marked_content_stack[-1]
            )
            self._page_content.graphics_objects.append(graphics_object)
            if self._fill[2] or self._stroke[2] or self._compositing.soft_mask:
                self._record_object_regions(graphics_object)

    def _paint_shading(self) -> None:
        self._add_graphics_object("shading", EMPTY_PATH, self._graphics_state)

    def _paint_inline_image(self, operands: list[object]) -> None:
        match operands:
            case [*_, dict(entries), bytes(data)]:
                self._add_image(self._resources.read_inline_image(entries, data))

    def _invoke_xobject(self, name: object) -> None:
        xobject = self._resources.get_xobject(name)
        if isinstance(xobject, FormXObject):
            self._execute_form(xobject)
        elif isinstance(xobject, ImageXObject) and not xobject.is_hidden:
            self._add_image(xobject.properties)

    # Tiling patterns (8.7.3) and soft masks (11.6.5.2).

    def _record_object_regions(self, graphics_object: GraphicsObject) -> None:
        state, is_stroke = graphics_object.graphics_state, graphics_object.kind == "stroke"
        alpha = state.stroke_alpha if is_stroke else state.fill_alpha
        is_too_thin = is_stroke and 2 * graphics_object.stroke_radius < _MIN_LEGIBLE_STROKE_PT
        if alpha <= 0 or state.in_transparent_group or is_too_thin or not graphics_object.bbox:
            return
        bbox = intersect_bboxes(
            expand_bbox(graphics_object.bbox, graphics_object.stroke_radius), state.clip
        )
        self._record_region(self._compositing.soft_mask, bbox, graphics_object)
        if graphics_object.kind in ("fill", "stroke"):
            self._record_region(
                (self._stroke if is_stroke else self._fill)[2], bbox, graphics_object
            )

    def _record_region(
        self, placement: Placement | None, bbox: BBox, graphics_object: GraphicsObject | None = None
    ) -> None:
        if placement and compute_area(
            bbox := intersect_bboxes(bbox, self._resources.get_page_bbox())
        ):
            key = placement.content.form.object_id, placement.matrix
            _, regions = self._regions.setdefault(key, (placement, []))
            regions.append(
                PaintedRegion(bbox, len(self._page_content.graphics_objects), graphics_object)
            )

    def _read_indirect_text(self, page_color: Color) -> None:
        """Interpret each pattern and soft mask once, however many tiles and regions show it."""
        page_content, pending, self._regions = self._page_content, self._regions, {}
        if pending and len(self._enclosing_indirect) == _MAX_INDIRECT_DEPTH:
            logger.warning("patterns or soft masks exceed nesting depth %d", _MAX_INDIRECT_DEPTH)
            return
        for placement, regions in pending.values():
            content = placement.content
            source = PageContent(page_content.budget, page_content.supplement_budget)
            if content.form.object_id in self._enclosing_indirect:  # it paints with itself
                continue
            source.glyph_cost = page_content.glyph_cost
            source.form_operations = page_content.form_operations
            interpreter = ContentInterpreter(source, content.form.resources, placement.matrix)
            interpreter._enclosing_indirect = (*self._enclosing_indirect, content.form.object_id)
            if isinstance(content, TilingPattern) and not content.is_colored:
                interpreter._graphics_state = interpreter._graphics_state._replace(
                    fill=None, stroke=None
                )
            interpreter.draw_form(content.form)
            copy_visible_text(source, page_content, placement, regions, page_color)

    # Marked content (14.6).

    def _begin_marked_content(self, operands: list[Any]) -> None:
        tag = get_literal_name(operands[0]) or "" if operands else ""
        operand = operands[1] if operands[1:] else None
        text, mcid, is_hidden = self._resources.get_property_list(tag, operand)
        outer = self._marked_content_stack[-1]
        span = (
            outer.span
            if text is None
            else ActualTextSpan(tag, text, outer.span, len(self._page_content.runs))
        )
        if span and span is not outer.span:
            self._page_content.spans.append(span)
        marked_content = MarkedContent(
            span,
            outer.mcid if mcid is None or self._figure else mcid,
            outer.is_artifact or tag == "Artifact",
            outer.is_hidden or is_hidden,
            outer.is_reversed or tag == "ReversedChars",
        )
        self._marked_content_stack.append(marked_content)

    def _end_marked_content(self) -> None:
        """End the innermost sequence, unless it began outside this form."""
        if self._marked_content_stack[1:]:
            span = self._marked_content_stack.pop().span
            if span and span is not self._marked_content_stack[-1].span:
                span.is_closed = True

    # Strings (9.4.3).

    def _show_string(self, string: bytes) -> None:
        self._show_text((string,), len(string))

    def _show_array(self, elements: list[object]) -> None:
        self._show_text(elements, sum(map(length_hint, elements)))  # a number has no length

    def _show_on_next_line(self, string: bytes) -> None:
        self._move_to_next_line()
        self._show_string(string)

    def _show_with_spacing(self, operands: list[object]) -> None:
        match operands:
            case [*_, int(word) | float(word), int(character) | float(character), bytes(string)]:
                self._set_word_spacing(word)
                self._set_character_spacing(character)
                self._show_on_next_line(string)

    def _show_text(self, elements: Iterable[object], byte_count: int) -> None:
        text, page_content = self._text_state, self._page_content
        if not text.font_metrics:
            return
        matrix = multiply_matrices(text.select_line_matrix(text.font_metrics), self._ctm)
        if not hypot(*matrix) < _MAX_COORDINATE_PT:
            return
        page_content.budget.consume_units(page_content.glyph_cost * (byte_count or 1))
        run = TextRun(
            text.font_metrics,
            text.size,
            text.scaling,
            text.rise,
            matrix,
            compute_direction(text, text.font_metrics, matrix),
            self._graphics_state,
            self._marked_content_stack[-1],
            self._figure,
            len(page_content.graphics_objects),
        )
        try:
            append_glyphs(text, run, elements, page_content.glyphs)
        except Exception as error:  # it calls the font, which may be another package's
            self._resources.report_font_error(text.font_metrics.name, error)
        page_content.runs.append(run)
        if page_content.records_operations:
            run.end_position = text.position
            self._record_result(run)
        if self._graphics_state.render_mode and self._graphics_state.is_text_clipping:
            self._graphics_state = self._graphics_state._replace(
                clip_is_exact=False, clip_path=None
            )


def _charge_operations(operations: Iterable[Operation], budget: WorkBudget) -> Iterator[Operation]:
    for batch in batched(operations, _CHARGED_BATCH_SIZE, strict=False):
        budget.consume_units(OPERATOR_COST * count_operators(batch))
        yield from batch


_OPERATORS = {
    **STATE_OPERATORS,
    "W": Operator(ContentInterpreter._set_clip_pending),
    "W*": Operator(ContentInterpreter._set_even_odd_clip_pending),
    "sh": Operator(ContentInterpreter._paint_shading),
    "EI": Operator(ContentInterpreter._paint_inline_image, VARIADIC),
    "Do": Operator(ContentInterpreter._invoke_xobject, 1, SCALAR),
    **dict.fromkeys(("BMC", "BDC"), Operator(ContentInterpreter._begin_marked_content, VARIADIC)),
    "EMC": Operator(ContentInterpreter._end_marked_content),
    "Tj": Operator(ContentInterpreter._show_string, 1, STRING),
    "TJ": Operator(ContentInterpreter._show_array, 1, ARRAY),
    "'": Operator(ContentInterpreter._show_on_next_line, 1, STRING),
    '"': Operator(ContentInterpreter._show_with_spacing, VARIADIC),
}
