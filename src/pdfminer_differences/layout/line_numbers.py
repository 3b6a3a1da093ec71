"""Finds the line numbers of manuscripts, pleadings and transcripts.

A table or a list also has a column of consecutive integers. The difference is that line numbers
ignore the text: sentences run across them.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import remainder

from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.fragments import TextFragment, group_into_rows, merge_intervals
from pdfminer_differences.lazy_regex import compile_lazily

_INCREMENTS = (1, 5, 10)  # every line is numbered, or every fifth or tenth
_MAX_DIGIT_COUNT = 5
_MIN_SERIES_LENGTH = 3
_MIN_WRAP_COUNT = 2
_MIN_WRAP_RATIO = 0.2  # of the numbered lines; a dialogue has many one-line paragraphs
_MIN_PROSE_WORD_COUNT = 4  # of a line; a table cell has fewer
_MIN_FULL_LINE_RATIO = 0.75  # of the width of the text, for a line that wraps
_MAX_INTERLEAVED_ROW_COUNT = 3  # rows of other columns between two lines of one column
# A scale is a fixed series along the whole margin, as on pleading paper.
_MIN_SCALE_LENGTH = 20
_MIN_SCALE_HEIGHT_RATIO = 0.6  # of the page
_MAX_SCALE_PITCH_PT = 28  # double spacing; table rows with two lines of text and padding are taller
_PITCH_TOLERANCE_RATIO = 1.15
_MIN_OFF_SCALE_RATIO = 0.25  # of the lines beside a scale
_BASELINE_TOLERANCE_EM = 0.3
_SENTENCE_MARK = compile_lazily(r"[^\W\d][.?!؟।](?: |$)|[。？！]")
_SPEAKER_LABEL = compile_lazily(r"[QA][.:]?$|Q[.:] |(?:THE|MR\.|MS\.) [A-Z]+:")

_Series = list[TextFragment]


def find_line_numbers(fragments: list[TextFragment], page_height: float) -> list[_Series]:
    """Return each series of line numbers among `fragments`, from top to bottom."""
    integers = [f for f in fragments if f.text.isdecimal() and len(f.text) <= _MAX_DIGIT_COUNT]
    candidates = list(_iter_series([fragment for fragment in integers if not fragment.table]))
    if not candidates:
        return []
    rows = _RowIndex(fragments)
    text = [fragment for fragment in fragments if not fragment.text.isdecimal()]
    return [
        series
        for series in candidates
        if _is_crossed_by_sentences(series, rows)
        or (_is_scale(series, page_height) and _is_independent_of_text(series, text))
    ]


class _RowIndex:
    """Finds the neighbors of a fragment."""

    def __init__(self, fragments: list[TextFragment]) -> None:
        self._rows = group_into_rows(fragments)
        self._positions = {
            fragment: (y, x) for y, row in enumerate(self._rows) for x, fragment in enumerate(row)
        }

    def get_next(self, fragment: TextFragment) -> TextFragment | None:
        y, x = self._positions[fragment]
        return self._rows[y][x + 1] if x + 1 < len(self._rows[y]) else None

    def get_numbered_line(self, number: TextFragment) -> TextFragment | None:
        """Return the text after `number`, or before it if `number` is in the right margin."""
        y, x = self._positions[number]
        line = self.get_next(number) or (self._rows[y][x - 1] if x else None)
        if line and line.x0 > number.x0 and len(line.text) <= 2:  # the "Q." of a transcript
            return self.get_next(line) or line
        return line

    def find_line_above(self, line: TextFragment) -> TextFragment | None:
        y, _ = self._positions[line]
        for row in reversed(self._rows[max(y - _MAX_INTERLEAVED_ROW_COUNT, 0) : y]):
            index = bisect_right(row, line.x1, key=lambda fragment: fragment.x0)
            if index and row[index - 1].x1 > line.x0:
                return row[index - 1]
        return None


def _iter_series(integers: list[TextFragment]) -> Iterator[_Series]:
    """Yield the vertically aligned runs of `integers` that increase by one of `_INCREMENTS`."""
    starts = [left for left, _ in merge_intervals(((f.x0, f.x1) for f in integers), 0)]
    columns: dict[int, _Series] = defaultdict(list)
    for fragment in sorted(integers, key=lambda fragment: -fragment.y0):
        columns[bisect_right(starts, fragment.x0)].append(fragment)
    for column in columns.values():
        runs = [column[:1]]
        for above, below in pairwise(column):
            increment = int(below.text) - int(above.text)
            if increment not in _INCREMENTS or int(below.text) % increment:
                runs.append([])
            runs[-1].append(below)
        yield from (run for run in runs if len(run) >= _MIN_SERIES_LENGTH)


def _is_crossed_by_sentences(series: _Series, rows: _RowIndex) -> bool:
    """Return True if `series` counts lines of prose, many of which start inside a sentence."""
    numbered = [(int(n.text), line) for n in series if (line := rows.get_numbered_line(n))]
    lines = [line for _, line in numbered]
    cells = [f for f in map(rows.get_next, lines) if f and f.word_count < _MIN_PROSE_WORD_COUNT]
    if 2 * len(set(cells).difference(series)) >= len(lines):  # further columns of a table
        return False
    left, _, right, _ = compute_bbox(lines)
    min_right = left + _MIN_FULL_LINE_RATIO * (right - left)
    wrap_count, has_sentence = 0, False
    for (previous_number, previous_line), (number, line) in pairwise(numbered):
        chain = [line]
        while len(chain) <= min(number - previous_number, max(_INCREMENTS)) and (
            above := rows.find_line_above(chain[-1])
        ):
            chain.append(above)
        has_sentence |= any(_SENTENCE_MARK.search(fragment.text) for fragment in chain)
        # A number that is centered beside a cell of several lines does not count those lines.
        if chain[-1] is previous_line:
            wrap_count += chain[1].x1 >= min_right and _continues_sentence(chain[1], line)
    return has_sentence and wrap_count >= max(_MIN_WRAP_COUNT, _MIN_WRAP_RATIO * len(lines))


def _continues_sentence(above: TextFragment, line: TextFragment) -> bool:
    return (
        above.word_count >= _MIN_PROSE_WORD_COUNT
        and not (above.ends_sentence or above.text.endswith((";", "；")))
        and line.text[0].isalpha()
        and not line.text[0].isupper()
    )


def _is_scale(series: _Series, page_height: float) -> bool:
    pitches = [above.y0 - below.y0 for above, below in pairwise(series)]
    return (
        len(series) >= _MIN_SCALE_LENGTH
        and int(series[-1].text) - int(series[0].text) == len(pitches)
        and sum(pitches) >= _MIN_SCALE_HEIGHT_RATIO * page_height
        and max(pitches) <= min(_PITCH_TOLERANCE_RATIO * min(pitches), _MAX_SCALE_PITCH_PT)
    )


def _is_independent_of_text(scale: _Series, text: list[TextFragment]) -> bool:
    """Return True if `scale` is in the margin of testimony, or of lines with another leading."""
    left, bottom, right, top = compute_bbox(scale)
    lines = [line for line in text if bottom < line.center_y < top]
    if not (all(line.x0 > right for line in lines) or all(line.x1 < left for line in lines)):
        return False
    if sum(bool(_SPEAKER_LABEL.match(line.text)) for line in lines) >= _MIN_SERIES_LENGTH:
        return True
    pitch = (scale[0].y0 - scale[-1].y0) / (len(scale) - 1)
    off_scale_count = sum(
        abs(remainder(line.y0 - bottom, pitch)) > _BASELINE_TOLERANCE_EM * line.size
        for line in lines
    )
    return off_scale_count >= max(_MIN_SERIES_LENGTH, _MIN_OFF_SCALE_RATIO * len(lines))
