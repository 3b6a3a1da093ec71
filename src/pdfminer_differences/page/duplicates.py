"""Removes the copies of text that is overprinted to simulate bold or a shadow."""

from collections.abc import Hashable, Iterator
from itertools import chain, pairwise
from math import inf
from operator import attrgetter

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.layout.lines import iter_baseline_runs
from pdfminer_differences.layout.model import LayoutParams
from pdfminer_differences.layout.word_spacing import are_in_same_word, measure_tracking
from pdfminer_differences.page.model import Page, Step

# A copy is offset by about a stroke width; the narrowest letters advance by 0.17 em.
_MAX_OFFSET_EM = 0.15
_CELL_SIZE_EM = 2 * _MAX_OFFSET_EM  # so a copy is in one of the four cells around a point


def _find_candidates(page: Page) -> list[Glyph]:
    """Return the glyphs of the baselines that have a duplicate. Most pages have none.

    A duplicate requires two overlapping strings, or a backward adjustment within one.
    """
    rows: list[list[list[Glyph]]] = []
    previous_y = -inf
    for string in sorted(page.strings, key=lambda string: string[0].y0):
        first = string[0]
        if first.y0 - previous_y > _MAX_OFFSET_EM * (first.y1 - first.y0):
            rows.append([])
        previous_y = first.y0
        rows[-1].append(string)
    candidate_runs = {
        string[0].run
        for row in rows
        if _has_overlapping_strings(row) and _has_duplicates(row)
        for string in row
    }
    return [glyph for glyph in page.glyphs if glyph.run in candidate_runs] if candidate_runs else []


def _has_overlapping_strings(row: list[list[Glyph]]) -> bool:
    """Return True if two strings of `row` overlap by more than kerning explains."""
    extents = []
    for string in row:
        first, last = string[0], string[-1]
        if first.run.has_backward_adjustment:
            return True
        extents.append((first.x0, last.x1) if first.x0 <= last.x0 else (last.x0, first.x1))
    extents.sort()
    tolerance = _MAX_OFFSET_EM * row[0][0].height
    previous_left = previous_right = -inf
    for left, right in extents:
        if left < previous_right - tolerance or left - previous_left < tolerance:
            return True
        previous_left, previous_right = left, right
    return False


def _has_duplicates(row: list[list[Glyph]]) -> bool:
    max_x_by_text: dict[str, float] = {}  # up to which a glyph would be a copy of an earlier one
    for glyph in sorted(chain.from_iterable(row), key=attrgetter("x0")):
        if glyph.x0 <= max_x_by_text.get(glyph.text, -inf):
            return True
        max_x_by_text[glyph.text] = glyph.x0 + _MAX_OFFSET_EM * (glyph.y1 - glyph.y0 + 0.05)
    return False


def _list_nearby_cells(x: float, y: float, cell_size: float) -> tuple[tuple[float, float], ...]:
    left, bottom = (x - cell_size / 2) // cell_size, (y - cell_size / 2) // cell_size
    return (left, bottom), (left + 1, bottom), (left, bottom + 1), (left + 1, bottom + 1)


def _drop_duplicates(page: Page) -> None:
    """Remove only whole segments of the copy or the original, since texts may match by chance.

    Without its first word, "Total 250" over "Total 100" would become "Total 100250".
    """
    glyphs = _find_candidates(page)
    is_start = [*_iter_segment_starts(glyphs), True]
    originals = _find_originals(glyphs, is_start)
    duplicates: list[Glyph] = []
    for first, last in _iter_duplicate_ranges(originals, is_start):
        starts, extents = is_start[first], is_start[last + 1]
        original_starts, original_ends = is_start[originals[first]], is_start[originals[last] + 1]
        if original_starts and original_ends and not (starts and extents):  # "at" under "cat"
            duplicates += (glyphs[originals[index]] for index in range(first, last + 1))
        elif (starts or original_starts) and (extents or original_ends):
            duplicates += glyphs[first : last + 1]
    page.drop_glyphs(duplicates)


def _iter_segment_starts(glyphs: list[Glyph]) -> Iterator[bool]:
    """Yield, for each glyph, True if a line break, a gap or a backward move precedes it.

    A backward move is relative to the line's tracking, since negative tracking overlaps all
    letters.
    """
    for baseline_run in iter_baseline_runs(glyphs, LayoutParams()):
        base_tracking = min(measure_tracking(baseline_run), 0)
        yield True
        for a, b in pairwise(baseline_run):
            yield b.x0 - a.x1 - base_tracking < -a.width / 2 or not are_in_same_word(a, b)


def _find_originals(glyphs: list[Glyph], is_start: list[bool]) -> dict[int, int]:
    """Map the index of each duplicate to that of the earlier glyph with its text and position."""
    index_by_cell: dict[Hashable, int] = {}
    originals = {}
    for index, glyph in enumerate(glyphs):
        height = round(glyph.height, 1)
        if not height:
            continue
        span = glyph.run.marked_content.span
        actual_text = span.actual_text if span else None
        key = (glyph.text, glyph.is_unmapped and glyph.code, actual_text, height, glyph.rotation)
        cell_size = _CELL_SIZE_EM * height
        for cell in _list_nearby_cells(glyph.x0, glyph.y0, cell_size):
            original = index_by_cell.get((key, cell))
            # As in a narrow ll.
            if original is None or (original == index - 1 and not is_start[index]):
                continue
            if (
                max(abs(glyph.x0 - glyphs[original].x0), abs(glyph.y0 - glyphs[original].y0))
                <= cell_size / 2
            ):
                originals[index] = original
                break
        else:
            index_by_cell[key, (glyph.x0 // cell_size, glyph.y0 // cell_size)] = index
    return originals


def _iter_duplicate_ranges(
    originals: dict[int, int], is_start: list[bool]
) -> Iterator[tuple[int, int]]:
    """Yield the first and last index of each sequence of duplicates within a segment."""
    first = 0
    for index in originals:
        if is_start[index] or index - 1 not in originals:
            first = index
        if is_start[index + 1] or index + 1 not in originals:
            yield first, index


DROP_DUPLICATES = Step(
    "drop_duplicates", "drop_duplicates", lambda page: True, _drop_duplicates, keeps_caches=True
)
