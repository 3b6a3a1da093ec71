"""Reads the borders of tables that are ruled with typed characters, such as `+---+` and `|`."""

from collections.abc import Iterator
from itertools import groupby

from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.fragments import TextFragment, build_fragment, group_into_rows
from pdfminer_differences.layout.model import LayoutParams, Line, is_space
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.tables.lattice import build_lattice_table
from pdfminer_differences.tables.ruling_lines import RulingLine, RulingLines

_BARS = frozenset("|│┃║")
_BORDER = compile_lazily(r"(?=[-=_+|: \u2500-\u257f]++$).*?[-=_─━═]{3}.*")

_Row = list[TextFragment]


def group_character_tables(
    fragments: list[TextFragment], params: LayoutParams
) -> list[TextFragment]:
    """Return `fragments` with those of each table that has typed bars replaced by one fragment."""
    if not any(_BORDER.fullmatch(fragment.text) for fragment in fragments):
        return fragments
    assigned: set[TextFragment] = set()
    tables = []
    for rows in _iter_ruled_runs(group_into_rows(fragments)):
        text_rows = [row for row in rows if not _is_border(row)]
        if not 2 <= len(text_rows) < len(rows):
            continue
        cells = [cell for row in text_rows for own in row for cell in _split_at_bars(own)]
        if cells and (table := build_lattice_table(cells, [], _build_lattice(rows), params)):
            tables.append(table)
            assigned.update(fragment for row in rows for fragment in row)
    return [fragment for fragment in fragments if fragment not in assigned] + tables


def remove_border_rows(fragments: list[TextFragment]) -> list[TextFragment]:
    """Return `fragments` without typed horizontal rules. Dashes beside a label are a value."""
    if not any(_BORDER.fullmatch(fragment.text) for fragment in fragments):
        return fragments
    return [own for row in group_into_rows(fragments) if not _is_border(row) for own in row]


def _is_border(row: _Row) -> bool:
    return bool(_BORDER.fullmatch(" ".join(fragment.text for fragment in row)))


def _iter_ruled_runs(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Yield each run of adjacent `rows` that are borders or contain a bar."""
    run: list[_Row] = []
    for row in rows:
        is_ruled = _is_border(row) or any(not _BARS.isdisjoint(own.text) for own in row)
        if run and (not is_ruled or run[-1][0].y0 - row[0].y1 > row[0].size):
            yield run
            run = []
        if is_ruled:
            run.append(row)
    yield run


def _build_lattice(rows: list[_Row]) -> RulingLines:
    """Return a frame around `rows`, a line for each border, and one for each column of bars."""
    left, bottom, right, top = compute_bbox(fragment for row in rows for fragment in row)
    border_ys = [row[0].center_y for row in rows if _is_border(row)]
    top = border_ys.pop(0) if _is_border(rows[0]) else top
    bottom = border_ys.pop() if border_ys and _is_border(rows[-1]) else bottom
    bar_xs = {
        round((glyph.x0 + glyph.x1) / (-2 if fragment.is_mirrored else 2))
        for row in rows
        for fragment in row
        for glyph in fragment.lines[0].glyphs
        if glyph.text in _BARS
    }
    em = rows[0][0].size
    xs = [left, *sorted(x for x in bar_xs if left + em < x < right - em), right]
    return RulingLines(
        [RulingLine(y, left, right) for y in (bottom, *reversed(border_ys), top)],
        [RulingLine(x, bottom, top) for x in xs],
    )


def _split_at_bars(fragment: TextFragment) -> Iterator[TextFragment]:
    """Yield the text between the bars of `fragment`."""
    for line in fragment.lines:
        for is_bar, run in groupby(line.items, lambda item: bool(item and item.text in _BARS)):
            items = list(run)
            if not is_bar and (glyphs := [item for item in items if item and not is_space(item)]):
                left, _, right, _ = compute_bbox(glyphs)
                cell = Line(items, left, line.y0, right, line.y1, line.dominant_glyph)
                if cell.text:
                    yield build_fragment(cell, fragment.content_index, fragment.is_mirrored)
