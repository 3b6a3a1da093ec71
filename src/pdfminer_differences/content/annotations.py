"""Draws a page's annotations: form fields, free text, stamps and others."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from typing import Any

from pdfminer_differences.content.default_appearances import (
    PAINTED_SUBTYPES,
    apply_blending,
    build_default_appearance,
)
from pdfminer_differences.content.field_layout import (
    FieldLabelFinder,
    lay_out_value,
    merge_comb_cells,
)
from pdfminer_differences.content.graphics_objects import build_unknown_object
from pdfminer_differences.content.interpreter import ContentInterpreter
from pdfminer_differences.content.model import Glyph, GraphicsState
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.content.stale_appearance import can_encode_value, is_masked, is_stale
from pdfminer_differences.diagnostics import FontDiagnostics, describe_error, logger
from pdfminer_differences.foreign_objects import replace_methods
from pdfminer_differences.geometry import (
    IDENTITY,
    INFINITE_BBOX,
    Matrix,
    multiply_matrices,
    transform_bbox,
)
from pdfminer_differences.pdf.annotations import (
    MAX_APPEARANCE_BYTES,
    ROTATION_MATRICES,
    AppearanceResources,
    AppearanceStream,
    FallbackFonts,
    compute_appearance_matrix,
    find_normal_appearance,
    is_displayed,
    read_appearance_bbox,
)
from pdfminer_differences.pdf.bounded_resolver import BoundedObjectResolver
from pdfminer_differences.pdf.budget import (
    ANNOTATION_COST,
    ARRAY_ITEM_COST,
    CHARACTER_COST,
    CLIPPED_GLYPH_COST,
    GLYPH_COST,
    GRAPHICS_OBJECT_COST,
    LIST_ENTRY_COST,
    BudgetExceededError,
)
from pdfminer_differences.pdf.form_fields import FieldValue, FieldValueReader, FormField
from pdfminer_differences.pdf.objects import (
    ObjectResolver,
    PdfDictionary,
    read_matrix,
    read_rectangle,
)
from pdfminer_differences.pdf.resource_types import FormXObject
from pdfminer_differences.pdf.resources import PageObjects
from pdfminer_differences.pdf.streams import read_stream_with_budget

# Selects the substitute font, for a field's appearance that shows a string without `Tf`.
_DEFAULT_FONT = b"/DefaultFont 12 Tf "
_MAX_COST_PER_BYTE = 100  # of an appearance that has only paths


def read_annotations(
    page_objects: PageObjects, to_page: Matrix, page_glyphs: Sequence[Glyph]
) -> PageContent:
    """Return the content of the page's annotations. `page_glyphs` provides field labels."""
    with _ensure_object_cache(page_objects.page.doc):
        return _AnnotationRenderer(page_objects, to_page, page_glyphs).draw_all()


def _ensure_object_cache(document: Any) -> AbstractContextManager[None]:
    """With caching off, pdfminer would parse a whole object stream for each annotation in it."""
    if document.caching:
        return nullcontext()
    return replace_methods(document, caching=True, _cached_objs={}, _parsed_objs={})


class _AnnotationRenderer:
    def __init__(
        self, page_objects: PageObjects, to_page: Matrix, page_glyphs: Sequence[Glyph]
    ) -> None:
        self._page_objects, self._page, self._to_page = page_objects, page_objects.page, to_page
        self._objects = BoundedObjectResolver(FontDiagnostics(quiet=True))
        self._budget = budget = page_objects.supplement_budget
        self._values = FieldValueReader(self._objects, budget)
        self._page_content = PageContent(budget, budget)
        self._page_content.glyph_cost = CLIPPED_GLYPH_COST
        self._label_finder = FieldLabelFinder(page_glyphs, budget)
        self._reported_errors: set[str] = set()

    @cached_property
    def _acro_form(self) -> PdfDictionary:
        return self._objects.get_dictionary(self._page.doc.catalog.get("AcroForm"))

    def draw_all(self) -> PageContent:
        with (
            suppress(BudgetExceededError),
            self._charge_arrays(self._objects),
            self._charge_arrays(self._page_objects.objects),
        ):
            annots = self._objects.resolve(self._page.annots)
            self._budget.consume_units(
                LIST_ENTRY_COST * len(annots) if isinstance(annots, list) else 0
            )
            # A duplicate entry would paint over itself, so it is drawn once.
            for annotation in {id(a): a for a in self._objects.get_array(annots)}.values():
                self._try_draw_annotation(annotation)
        return self._page_content

    def _charge_arrays(self, objects: ObjectResolver) -> AbstractContextManager[None]:
        """Charge each array that `objects` resolves, since annotations may share a long one."""
        resolve = objects.resolve

        def resolve_and_charge(reference: object) -> object:
            if type(value := resolve(reference)) is list:
                self._budget.consume_units(ARRAY_ITEM_COST * len(value))
            return value

        return replace_methods(objects, resolve=resolve_and_charge)

    def _try_draw_annotation(self, annotation: object) -> None:
        page_content = self._page_content
        glyph_count = len(page_content.glyphs)
        run_count = len(page_content.runs)
        span_count = len(page_content.spans)
        try:
            self._draw_annotation(self._objects.get_dictionary(annotation))
        except BudgetExceededError:
            del page_content.glyphs[glyph_count:], page_content.runs[run_count:]
            del page_content.spans[span_count:]
            raise
        except Exception as error:  # pdfminer raises any type; skip only this annotation
            if (message := describe_error(error)) not in self._reported_errors:
                self._reported_errors.add(message)
                logger.warning("an annotation cannot be read: %s", message)

    def _draw_annotation(self, annotation: PdfDictionary) -> None:
        objects, graphics_objects = self._objects, self._page_content.graphics_objects
        subtype = objects.get_name(annotation.get("Subtype"))
        if not (subtype in PAINTED_SUBTYPES or "AP" in annotation):
            return
        if not is_displayed(objects, annotation) or self._page_objects.optional_content.is_hidden(
            annotation.get("OC")
        ):
            return
        has_value, object_count = subtype in ("Widget", "FreeText"), len(graphics_objects)
        if has_value or "AP" in annotation:
            self._budget.consume_units(ANNOTATION_COST)
        try:
            field = FormField(self._values, annotation, self._acro_form) if has_value else None
            if subtype in PAINTED_SUBTYPES and "N" not in objects.get_dictionary(
                annotation.get("AP")
            ):
                has_acroform = "AcroForm" in self._page.doc.catalog
                may_cover = not field or field.has_generated_appearance(has_acroform)
                self._draw_default_appearance(annotation, may_cover)
            if field:
                self._draw_field(annotation, field)
            elif (stream := find_normal_appearance(objects, annotation)) is not None:
                self._draw_appearance(
                    annotation, stream, self._create_fallback_fonts(is_check_box=False)
                )
        finally:  # the shapes that were drawn before an error remain
            apply_blending(objects, annotation, graphics_objects[object_count:])

    def _draw_default_appearance(self, annotation: PdfDictionary, may_cover: bool = True) -> None:
        graphics_objects = build_default_appearance(
            self._objects, annotation, self._to_page, may_cover=may_cover
        )
        self._budget.consume_units(GRAPHICS_OBJECT_COST * len(graphics_objects))
        self._page_content.graphics_objects += graphics_objects

    def _draw_field(self, annotation: PdfDictionary, field: FormField) -> None:
        state = field.state if field.is_check_box else ""
        is_unchecked = bool(state) and not field.is_checked
        stream = find_normal_appearance(self._objects, annotation, "Off" if is_unchecked else state)
        if stream is not None and self._page_objects.optional_content.is_hidden(stream.get("OC")):
            return
        page_content = self._page_content
        fallback_fonts = self._create_fallback_fonts(field.is_check_box)
        first_index = len(page_content.glyphs)
        run_count = len(page_content.runs)
        span_count = len(page_content.spans)
        object_count = len(page_content.graphics_objects)
        if stream is not None:
            self._draw_appearance(annotation, stream, fallback_fonts, field.has_value)
        drawn_glyphs = glyphs = page_content.glyphs[first_index:]
        if field.is_password or is_unchecked:
            glyphs = []
        # A list box draws all its options, and marks the selected ones only by a highlight.
        elif (
            stream is None
            or field.is_list_box
            or _should_use_value(field, drawn_glyphs, fallback_fonts.has_substituted)
        ):
            if (
                field.may_be_stale
                and stream is not None
                and len(page_content.graphics_objects) == object_count
            ):
                # A regenerated appearance has /MK's colour.
                self._draw_default_appearance(annotation)
                drawn_glyphs = []
            glyphs = self._generate_field_glyphs(annotation, field, drawn_glyphs)
        elif field.is_comb and drawn_glyphs:
            glyphs = merge_comb_cells(drawn_glyphs, field.text)
            self._budget.charge_completed_work(GLYPH_COST * max(len(glyphs) - len(drawn_glyphs), 0))
        if glyphs is not drawn_glyphs:
            del (
                page_content.glyphs[first_index:],
                page_content.runs[run_count:],
                page_content.spans[span_count:],
            )
            self._add_glyphs(glyphs)

    def _generate_field_glyphs(
        self, annotation: PdfDictionary, field: FormField, drawn_glyphs: list[Glyph]
    ) -> list[Glyph]:
        """Lay out the value at the painting order of the appearance's text, to keep its covers."""
        last_run = drawn_glyphs[-1].run if drawn_glyphs and not field.is_check_box else None
        if last_run and not (field.is_list_box or field.may_be_stale):
            state = last_run.graphics_state._replace(clip=INFINITE_BBOX)
        else:
            state = GraphicsState(fill=field.read_text_color())
        preceding_count = (
            last_run.preceding_object_count
            if last_run
            else len(self._page_content.graphics_objects)
        )
        glyphs = self._lay_out_value(annotation, field.read_value())
        for glyph in glyphs:
            glyph.run.graphics_state, glyph.run.preceding_object_count = state, preceding_count
        return glyphs

    def _create_fallback_fonts(self, is_check_box: bool) -> FallbackFonts:
        defaults = self._objects.get_dictionary(self._acro_form.get("DR"))
        return FallbackFonts(self._objects.get_dictionary(defaults.get("Font")), is_check_box)

    def _draw_appearance(
        self,
        annotation: PdfDictionary,
        stream: AppearanceStream,
        fallback_fonts: FallbackFonts,
        has_value: bool = False,
    ) -> None:
        objects, page_content = self._objects, self._page_content
        content = read_stream_with_budget(objects, stream, MAX_APPEARANCE_BYTES, self._budget)
        # Text needs a font, here or in a form. Most appearances are only lines and fills.
        if not (b"Tf" in content or b"Do" in content):
            if has_value and (b"Tj" in content or b"TJ" in content):
                content = _DEFAULT_FONT + content
            # Paths may use only half of the budget, so that ink cannot displace a later field.
            elif (
                self._budget.used_units + _MAX_COST_PER_BYTE * len(content)
                > self._budget.total_units / 2
            ):
                bbox = transform_bbox(
                    read_rectangle(objects, annotation.get("Rect")), self._to_page
                )
                page_content.graphics_objects.append(build_unknown_object(bbox))
                return
        form_bbox = read_appearance_bbox(objects, annotation, stream)
        form_matrix = read_matrix(objects, stream.get("Matrix"))
        if to_user_space := compute_appearance_matrix(
            objects, annotation, form_bbox, form_matrix, self._page.rotate
        ):
            defaults = objects.get_dictionary(self._acro_form.get("DR"))
            entries = (
                objects.get_dictionary(stream.get("Resources")) or defaults or self._page.resources
            )
            resources = AppearanceResources(self._page_objects, entries, fallback_fonts)
            is_hidden = self._page_objects.optional_content.is_hidden(stream.get("OC"))
            form = FormXObject(
                stream.objid or -id(stream), content, form_bbox, to_user_space, resources, is_hidden
            )
            first_index = len(page_content.glyphs)
            ContentInterpreter(page_content, resources, self._to_page).draw_form(form)
            drawn_glyphs = page_content.glyphs[first_index:]
            self._budget.consume_units(
                (GLYPH_COST - CLIPPED_GLYPH_COST) * sum(map(_is_in_visible_row, drawn_glyphs))
            )
            # A ToUnicode may give one code a long text.
            self._budget.consume_units(
                CHARACTER_COST * sum(len(glyph.text) for glyph in drawn_glyphs)
            )

    def _lay_out_value(self, annotation: PdfDictionary, value: FieldValue) -> list[Glyph]:
        x0, y0, x1, y1 = read_rectangle(self._objects, annotation.get("Rect"))
        width, height = (y1 - y0, x1 - x0) if value.rotation in (90, 270) else (x1 - x0, y1 - y0)
        rotation = ROTATION_MATRICES.get(value.rotation, IDENTITY)
        bbox = (0, 0, width, height)
        to_user_space = compute_appearance_matrix(
            self._objects, annotation, bbox, rotation, self._page.rotate
        )
        if not to_user_space:
            return []
        self._budget.consume_units(GLYPH_COST * len(value.text))
        _, b, c, d, _, bottom = to_page = multiply_matrices(to_user_space, self._to_page)
        if value.is_list and d > 0 and not (b or c):
            label = self._label_finder.find_label_y(transform_bbox(bbox, to_page))
            value = value._replace(label_height=None if label is None else (label - bottom) / d)
        return lay_out_value(value, width, height, to_page)

    def _add_glyphs(self, glyphs: list[Glyph]) -> None:
        self._page_content.glyphs += glyphs
        self._page_content.runs += dict.fromkeys(glyph.run for glyph in glyphs)


def _should_use_value(field: FormField, drawn_glyphs: list[Glyph], lacks_font: bool) -> bool:
    """Return True if the field's value should replace the glyphs of its appearance."""
    if field.is_check_box:
        return field.is_checked and not _is_check_mark(drawn_glyphs)
    if not field.has_value or not (field.may_be_stale or lacks_font):
        return False
    visible_text = "".join(glyph.text for glyph in drawn_glyphs if glyph.height)
    codes = [glyph.code for glyph in drawn_glyphs]
    if is_masked("".join(glyph.text for glyph in drawn_glyphs), codes, field.text):
        return False
    if not field.may_be_stale:
        # Viewers draw this appearance, so the value may only decode it.
        has_size = any(glyph.height for glyph in drawn_glyphs)
        is_value = "".join(glyph.text for glyph in drawn_glyphs) == field.text
        if not (can_encode_value(codes, field.text) or (is_value and not has_size)):
            return False
    if not visible_text.strip() or (
        field.text and any(glyph.is_unmapped for glyph in drawn_glyphs)
    ):
        return True
    return is_stale(visible_text, field.text, field.has_format)


def _is_check_mark(drawn_glyphs: list[Glyph]) -> bool:
    """Return False for clipped or unmapped glyphs, or a dingbat code read as text (4, ü)."""
    visible = [glyph for glyph in drawn_glyphs if glyph.text.strip() and _is_inside_clip(glyph)]
    text = "".join(glyph.text for glyph in visible)
    is_code = len(text) == 1 and text <= "ÿ" and text not in "Xx×*"
    return (
        bool(text) and text.isprintable() and not (is_code or any(g.is_unmapped for g in visible))
    )


def _is_in_visible_row(glyph: Glyph) -> bool:
    """Return False for text that is scrolled out of its field, and so is never laid out."""
    left, bottom, right, top = glyph.run.graphics_state.clip
    if glyph.run.direction in (90, 270):
        return left <= glyph.x1 and glyph.x0 <= right
    return bottom <= glyph.y1 and glyph.y0 <= top


def _is_inside_clip(glyph: Glyph) -> bool:
    left, bottom, right, top = glyph.run.graphics_state.clip
    x, y = (glyph.x0 + glyph.x1) / 2, (glyph.y0 + glyph.y1) / 2
    return glyph.height > 0 and left <= x <= right and bottom <= y <= top
