"""Creates and adjusts the `LTChar` of a glyph."""

from collections.abc import Iterable, Iterator
from typing import Any

from pdfminer.layout import LTChar, LTComponent
from pdfminer.pdfcolor import PREDEFINED_COLORSPACE
from pdfminer.pdfinterp import PDFGraphicState

from pdfminer_differences.content.model import Glyph, TextRun

# Their `render_char` only appends an `LTChar`, and sets attributes that a whole run shares.
_STOCK_MODULES = {"pdfminer.converter", "pdfminer.layout", "pdfminer.pdfdevice", "pdfplumber.page"}


def has_stock_rendering(device: Any) -> bool:
    """Return True if no subclass or patch would observe `render_char` or `LTChar.__init__`."""
    methods = [vars(cls).get("render_char") for cls in type(device).__mro__]
    return all(
        getattr(method, "__globals__", {}).get("__name__") in _STOCK_MODULES
        for method in (*methods, getattr(device, "render_char", None), LTChar.__init__)
        if method
    )


def has_constant_y_range(run: TextRun) -> bool:
    """Return True if the characters of `run` differ only in their text and x range."""
    _, b, c, _, _, _ = run.matrix
    return b == c == 0 and not run.font_metrics.get_vertical_origin


def copy_character(template: LTChar, run: TextRun, glyphs: Iterable[Glyph]) -> Iterator[LTChar]:
    """Yield a copy of `template`, a character of `run`, at the position of each of `glyphs`.

    `run` has a constant y range. A copy takes a fraction of the time of `render_char`.
    """
    attributes, y0, y1 = vars(template), template.y0, template.y1
    metrics, size, scaling = run.font_metrics.metrics, run.size, run.scaling
    for glyph in glyphs:
        character = object.__new__(LTChar)
        character.__dict__ = attributes.copy()
        character.matrix = matrix = glyph.matrix
        character.adv = advance = metrics[glyph.code][1] * size * scaling
        x0, x1 = matrix[4], matrix[0] * advance + matrix[4]
        if x1 < x0:
            x0, x1 = x1, x0
        character.x0, character.x1, character.width = x0, x1, x1 - x0
        character.bbox = x0, y0, x1, y1
        character._text = glyph.text
        yield character


def copy_geometry(character: LTChar, glyph: Glyph) -> None:
    x0, y0, x1, y1 = glyph.page_bbox
    if glyph.resolver and glyph.resolver.font.dictionary.char_procs:
        character.size, character.upright = glyph.height, not glyph.run.direction
    elif not glyph.rotation:  # only its extent along the baseline has changed
        y0, y1 = character.y0, character.y1
    character.set_bbox((x0, y0, x1, y1))
    character.adv = glyph.advance


def create_fontless_char(glyph: Glyph) -> LTChar:
    """Return an `LTChar` for a `glyph` without a font, which `LTChar.__init__` would require."""
    character, run = LTChar.__new__(LTChar), glyph.run
    LTComponent.__init__(character, glyph.page_bbox)
    vars(character).update(
        _text=glyph.text,
        matrix=glyph.matrix,
        fontname=run.font_metrics.name,
        ncs=PREDEFINED_COLORSPACE["DeviceGray"],
        graphicstate=PDFGraphicState(),
        adv=glyph.advance,
        upright=not run.direction,
        size=glyph.height,
        # pdfplumber and ocrmypdf expect these of every character.
        mcid=run.marked_content.mcid,
        tag=None,
        rendermode=0,
    )
    return character
