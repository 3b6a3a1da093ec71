"""Measures how much of one glyph's outline coincides with another's."""

import math
from collections.abc import Iterator
from itertools import cycle, product
from operator import add

from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics, GlyphPath

_CELL_SIZE = 15  # thousandths of an em; points in the same or adjacent grid cells coincide
_MAX_SAMPLES_PER_SEGMENT = 100  # bounds the cost of a segment with huge coordinates


def compute_overlap_ratio(part: GlyphGraphics, whole: GlyphGraphics) -> float:
    """Return the fraction of the outline `part` that lies on the outline `whole`."""
    part_cells, whole_cells = _find_cells(part), _find_cells(whole)
    shared_count = sum(
        not whole_cells.isdisjoint(product((x - 1, x, x + 1), (y - 1, y, y + 1)))
        for x, y in part_cells
    )
    return shared_count / max(len(part_cells), 1)


def attach_mark(base: GlyphGraphics, mark: GlyphGraphics, target: GlyphGraphics) -> GlyphGraphics:
    """Return `base` and `mark`, with the lowest point of `mark` moved to that of `target`."""
    offset = _find_lowest_point(target) - _find_lowest_point(mark)
    translated = [
        (command, tuple(map(add, values, cycle((offset.real, offset.imag)), strict=False)))
        for path in mark.paths
        for command, values in path.segments
    ]
    return GlyphGraphics([*base.paths, GlyphPath(translated)], [])


def _find_lowest_point(outline: GlyphGraphics) -> complex:
    return min(_iter_sample_points(outline), key=lambda point: (point.imag, point.real), default=0j)


def _find_cells(outline: GlyphGraphics) -> set[tuple[int, int]]:
    return {
        (round(point.real / _CELL_SIZE), round(point.imag / _CELL_SIZE))
        for point in _iter_sample_points(outline)
    }


def _iter_sample_points(outline: GlyphGraphics) -> Iterator[complex]:
    """Yield points along the lines and curves of `outline`, about one per grid cell."""
    for path in outline.paths:
        current = start = 0j
        # The final move closes the last contour.
        for command, values in (*path.segments, ("M", (0, 0))):
            points = list(map(complex, values[::2], values[1::2], strict=True))
            if command in "MZ":
                yield from _sample_segment([current, start]) if current != start else ()
                current = start = points[0] if points else start
            else:
                yield from _sample_segment([current, *points])
                current = points[-1]


def _sample_segment(controls: list[complex]) -> Iterator[complex]:
    """Yield points on the Bézier curve of `controls`, which is a line if there are two."""
    degree = len(controls) - 1
    count = min(int(abs(controls[-1] - controls[0]) / _CELL_SIZE) + 1, _MAX_SAMPLES_PER_SEGMENT)
    for t in (step / count for step in range(count)):
        yield sum(
            math.comb(degree, index) * t**index * (1 - t) ** (degree - index) * control
            for index, control in enumerate(controls)
        )
