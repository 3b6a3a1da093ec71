"""Moves a radical sign into the line of its operand.

TeX hangs the sign from the bar over the operand, so its origin is most of a line too high.
"""

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.layout.model import Line, is_space

RADICAL_SIGN = "√"
_MAX_GAP_EM = 0.25  # between the sign and its operand
_RISE_RANGE_EM = (0.2, 1.3)  # of the sign's bbox above that of the operand's line
_MAX_RADICAL_COUNT = 200  # per page; each is compared with every line


def attach_radicals(lines: list[Line]) -> list[Line]:
    """Return `lines`, with each line that is only a radical sign merged into its operand's."""
    signs = [line for line in lines if line.text == RADICAL_SIGN][:_MAX_RADICAL_COUNT]
    attached = set()
    for sign in signs:
        glyph = sign.dominant_glyph
        for line in lines:
            if line not in attached and (index := _find_operand_index(glyph, line)) is not None:
                line.set_items([*line.items[:index], *sign.glyphs, *line.items[index:]])
                line.x0, line.is_rearranged = min(line.x0, sign.x0), True
                attached.add(sign)
                break
    return [line for line in lines if line not in attached]


def _find_operand_index(sign: Glyph, line: Line) -> int | None:
    """Return the index of the item of `line` that starts at the right edge of `sign`, or None."""
    min_rise, max_rise = (rise * sign.height for rise in _RISE_RANGE_EM)
    if line.rotation != sign.rotation or not min_rise < sign.y0 - line.y0 < max_rise:
        return None
    max_gap = _MAX_GAP_EM * sign.height
    for index, item in enumerate(line.items):
        # A glyph under the sign shows that `line` is the next line of text.
        if item and not is_space(item) and item.x1 > sign.x0 + max_gap:
            return index if abs(item.x0 - sign.x1) < max_gap else None
    return None
