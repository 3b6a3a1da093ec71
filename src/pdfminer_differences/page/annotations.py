"""Adds the graphics objects of annotations to the page, and the glyphs inside their bboxes."""

__lazy_modules__ = ["pdfminer_differences.pdf.form_fields"]

from pdfminer_differences.content.graphics_objects import build_annotation_object
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.locks import LOCK
from pdfminer_differences.page.model import Page, Step
from pdfminer_differences.page.visibility import (
    HiddenReason,
    can_intersect_window,
    iter_removable_glyphs,
)
from pdfminer_differences.pdf.form_fields import CHECK_MARK

_MIN_VISIBLE_HEIGHT_EM = 0.25  # a line with less visible height is scrolled out of its field


def _add_annotations(page: Page) -> None:
    with LOCK:  # slow to import, and most pages have no annotations
        from pdfminer_differences.content.annotations import read_annotations

    content = read_annotations(page.objects, page.matrix, page.content.glyphs)
    for run in content.runs:
        run.is_annotation, run.figure = True, None
        run.preceding_object_count += len(page.content.graphics_objects)
    page.content.graphics_objects += map(build_annotation_object, content.graphics_objects)
    page.content.runs += content.runs
    page.content.spans += content.spans
    hidden_reasons = {
        glyph: reason for glyph in content.glyphs if (reason := _find_hidden_reason(glyph))
    }
    removed = set(iter_removable_glyphs(content.glyphs, hidden_reasons))
    page.glyphs += [glyph for glyph in content.glyphs if glyph not in removed]
    if content.runs:  # most annotations are links, which have no text
        page.clear_caches()


def _find_hidden_reason(glyph: Glyph) -> HiddenReason | None:
    if glyph.run.marked_content.is_hidden:
        return HiddenReason.OPTIONAL_CONTENT
    return (
        None
        if can_intersect_window(glyph, glyph.run.graphics_state.clip, -_MIN_VISIBLE_HEIGHT_EM)
        else HiddenReason.CLIPPED
    )


def _drop_synthetic_check_marks(page: Page) -> None:
    """Remove generated check marks: pdftotext returns only the glyph that a check box draws."""
    page.drop_glyphs(
        glyph
        for glyph in page.glyphs
        if glyph.text == CHECK_MARK and glyph.run.marked_content.is_logical_order
    )


DROP_SYNTHETIC_CHECK_MARKS = Step(
    "drop_synthetic_check_marks",
    "annotations",
    lambda page: CHECK_MARK in page.glyph_texts,
    _drop_synthetic_check_marks,
)
ADD_ANNOTATIONS = Step(
    "add_annotations",
    "annotations",
    lambda page: bool(page.objects.page.annots),
    _add_annotations,
    keeps_caches=True,
)
