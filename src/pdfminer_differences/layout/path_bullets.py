"""Gives a bullet character to the lines whose bullet is a path, as browsers draw it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from pdfminer_differences.content.graphics_objects import AnnotationObject, GraphicsObject
from pdfminer_differences.content.model import create_synthetic_glyph
from pdfminer_differences.geometry import BBox, contains_bbox
from pdfminer_differences.layout.fragments import BULLET
from pdfminer_differences.layout.model import Line
from pdfminer_differences.pdf.path import Path
from pdfminer_differences.pdf.resource_types import Color

_MAX_SEGMENT_COUNT = 20  # Chromium draws a disc with 16 curves
_MIN_SIZE_PT, _MAX_SIZE_PT = 1.5, 16  # the corner of a cell border is smaller
_MAX_ASPECT_RATIO = 1.3
_MIN_SIZE_EM, _MAX_SIZE_EM = 0.18, 0.52  # a check box, a radio button or a legend key is larger
_MIN_GAP_EM, _MAX_GAP_EM = 0.25, 2  # between a bullet and its text
_MAX_CENTER_OFFSET_EM = 0.25
_WHITE = ((1,), (1, 1, 1), (0, 0, 0, 0))


def attach_path_bullets(
    lines: Sequence[Line], graphics_objects: Sequence[GraphicsObject], is_mirrored: bool
) -> None:
    """Prepend "•" to each of `lines` that follows a small disc, circle or square.

    A list has two bullets of one color above each other. The points of a chart are not aligned,
    and the keys of a legend differ in color.
    """
    marks = list(_iter_marks(graphics_objects))
    if not marks[1:]:
        return
    upright = sorted((line for line in lines if not line.rotation), key=_get_center_y)
    centers = list(map(_get_center_y, upright))
    bullets: dict[Line, tuple[BBox, Color]] = {}
    for mark, bbox, color in marks:
        center, max_offset = (bbox[1] + bbox[3]) / 2, bbox[3] - bbox[1]
        start = bisect_left(centers, center - max_offset)
        row = upright[start : bisect_right(centers, center + max_offset)]
        line = _find_item_line(bbox, row, is_mirrored) if row else None
        if line and (mark.has_curves or mark.is_rectangle):  # last, since it builds subpaths
            bullets[line] = bbox, color
    counts = Counter((round(bbox[0]), color) for bbox, color in bullets.values())
    list_colors = {color for (_, color), count in counts.items() if count > 1}
    for line, (bbox, color) in bullets.items():
        if color in list_colors:
            _insert_bullet(line, bbox, is_mirrored)


def _iter_marks(
    graphics_objects: Sequence[GraphicsObject],
) -> Iterator[tuple[GraphicsObject, BBox, Color]]:
    """Yield each visible path with the proportions of a bullet, its bbox and its color."""
    for mark in graphics_objects:
        # The operators exclude lines and polygons, whose operands are then not parsed.
        if mark.kind not in ("fill", "stroke") or not _may_be_bullet(mark.path):
            continue
        if isinstance(mark, AnnotationObject) or not (bbox := mark.bbox):
            continue
        width, height = bbox[2] - bbox[0], bbox[3] - bbox[1]
        if width < _MIN_SIZE_PT and height < _MIN_SIZE_PT:
            continue
        short_side, long_side = sorted((width, height))
        if long_side > min(_MAX_SIZE_PT, _MAX_ASPECT_RATIO * short_side):
            continue
        state, is_filled = mark.graphics_state, mark.kind == "fill"
        color = state.fill if is_filled else state.stroke
        alpha = state.fill_alpha if is_filled else state.stroke_alpha
        if alpha > 0 and color not in _WHITE and contains_bbox(state.clip, bbox):
            yield mark, bbox, color


def _may_be_bullet(path: Path) -> bool:
    """Return True for a short path with a curve, an `re`, or the lines of a rectangle."""
    return len(path.operators) <= _MAX_SEGMENT_COUNT and (
        path.has_curves or b"r" in path.operators or path.operators.count(b"l") in (3, 4)
    )


def _find_item_line(bbox: BBox, row: list[Line], is_mirrored: bool) -> Line | None:
    """Return the line of `row` whose bullet is at `bbox`. A separator has text on both sides."""
    x0, y0, x1, y1 = bbox
    nearby = [line for line in row if max(line.x0 - x1, x0 - line.x1) < _MAX_GAP_EM * line.size]
    if len(nearby) != 1:
        return None
    [line] = nearby
    gap = x0 - line.x1 if is_mirrored else line.x0 - x1
    is_item = (
        gap > _MIN_GAP_EM * line.size
        and _MIN_SIZE_EM * line.size <= y1 - y0 <= _MAX_SIZE_EM * line.size
        and abs((y0 + y1) / 2 - _get_center_y(line)) < _MAX_CENTER_OFFSET_EM * line.size
        and any(map(str.isalpha, line.text))
        and not BULLET.match(line.text)
    )
    return line if is_item else None


def _insert_bullet(line: Line, bbox: BBox, is_mirrored: bool) -> None:
    x0, _, x1, _ = bbox
    run = line.dominant_glyph.run
    bullet = create_synthetic_glyph(
        "•", (x0, line.y0, x1, line.y1), run.font_metrics.name, run.marked_content
    )
    line.set_items([*line.items, None, bullet] if is_mirrored else [bullet, None, *line.items])
    line.x0, line.x1 = min(line.x0, x0), max(line.x1, x1)


def _get_center_y(line: Line) -> float:
    return (line.y0 + line.y1) / 2
