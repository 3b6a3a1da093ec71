"""Large forms without text, which are interpreted only if they can affect the page's text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import GraphicsState, MarkedContent
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.geometry import BBox
from pdfminer_differences.pdf.lexer import Lexer
from pdfminer_differences.pdf.path import Path
from pdfminer_differences.pdf.resource_types import FormXObject

MIN_DEFERRED_BYTES = 500_000  # an illustration; a shorter form may be a background or a logo
_STRING_AND_COMMENT_DELIMITERS = (b"(", b"<", b"%")
_NAMES_AND_NEXT_TOKEN = re.compile(rb"/\S*+\s*+(?:/\S*+\s*+)*+[^\s/]*+")
# A page with fewer glyphs may have only a header and a footer, around a body of outlined letters.
_MIN_PAGE_GLYPH_COUNT = 500
_DIAGONAL = Path(b"0 0 m 1 1 l")


class DeferredForm(NamedTuple):
    object_index: int  # of its placeholder among the page's graphics objects
    clip: BBox
    execute: Callable[[], None]  # appends its graphics objects to the page's


def is_large_drawing(form: FormXObject) -> bool:
    """Return True if `form` is long, and no string or named resource in it can show text."""
    content = form.content
    if len(content) < MIN_DEFERRED_BYTES or any(
        delimiter in content for delimiter in _STRING_AND_COMMENT_DELIMITERS
    ):
        return False
    for statement in {match[0] for match in _NAMES_AND_NEXT_TOKEN.finditer(content)}:
        match list(Lexer(statement).iter_operations()):
            case [("gs", [name])] if not form.resources.find_soft_mask(name):
                pass
            case [("BDC", [_, name])] if form.resources.get_property_list("", name)[0] is None:
                pass
            case [("BMC" | "cs" | "CS" | "ri" | "sh", _)]:
                pass
            case _:
                return False
    return True


def build_placeholder(clip: BBox) -> GraphicsObject:
    """Return the diagonal of `clip`: a figure of unknown colour, and no cover or ruling line."""
    x0, y0, x1, y1 = clip
    state = GraphicsState(clip=clip, is_masked=True, line_width=0)
    return GraphicsObject(
        "stroke", _DIAGONAL, (x1 - x0, 0, 0, y1 - y0, x0, y0), state, MarkedContent()
    )


def can_affect_text(form: DeferredForm, page_content: PageContent) -> bool:
    """Return True if `form` may cover text, be its background, or depict the page's body."""
    glyph_count = len(page_content.glyphs)
    return glyph_count < _MIN_PAGE_GLYPH_COUNT or intersects_text(form.clip, page_content)


def intersects_text(bbox: BBox, page_content: PageContent) -> bool:
    left, bottom, right, top = bbox
    return any(
        glyph.y0 <= top and bottom <= glyph.y1 and glyph.x0 <= right and left <= glyph.x1
        for glyph in page_content.glyphs
    )


def replace_placeholder(form: DeferredForm, page_content: PageContent) -> None:
    """Execute `form` at its position in the painting order. Later objects get new indices."""
    graphics_objects, index = page_content.graphics_objects, form.object_index
    later_objects = graphics_objects[index + 1 :]
    del graphics_objects[index:]
    try:
        form.execute()
    finally:
        added_count = len(graphics_objects) - index - 1
        graphics_objects += later_objects
        for run in page_content.runs:
            if run.preceding_object_count > index:
                run.preceding_object_count += added_count
