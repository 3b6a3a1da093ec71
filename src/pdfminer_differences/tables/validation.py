"""Rejects table candidates whose text only aligns like cells."""

from itertools import pairwise
from math import inf

from pdfminer_differences.geometry import rotate_bbox
from pdfminer_differences.layout.figures import PageFigures
from pdfminer_differences.layout.fragments import BULLET, ENUMERATOR, TextFragment
from pdfminer_differences.layout.listings import CODE_SYNTAX
from pdfminer_differences.layout.model import Line, TableBlock, serialize_cell
from pdfminer_differences.lazy_regex import compile_lazily

_TextRows = list[list[str]]  # the non-empty cells of each non-empty row

_MIN_FILL_RATIO = 0.7  # of the grid positions of a regular table; labels are scattered
_MIN_REGULAR_ROWS = 4  # fewer rows of labels can fill a grid by chance
_MIN_TICK_COUNT = 4
_MIN_MONOSPACE_RATIO = 0.8  # of a listing's lines, but for comments, which may be proportional
_MIN_PROSE_WORDS = 6  # in a line
_ALIGNMENT_TOLERANCE_EM = 0.1
_MIN_COLUMN_WIDTH_RATIO = 0.85  # of the narrower page column to the wider
_MARGIN_HEIGHT_RATIO = 0.08  # of the page height; contains the running head

_AMOUNT = compile_lazily(r"\W{0,3}\d[\d\W]*")
_TICK = compile_lazily(r"(-?\d{1,9}(?:\.\d{1,9})?)%?")
_WORD = compile_lazily(r"[^\W\d]{2}")
_PAGE_NUMBER = compile_lazily(r"\W*\d+\W*")
_COMMENT = compile_lazily(r"(?:#|//|/\*|--) ")
_SECTION_NUMBER = compile_lazily(r"\d{1,2}(?:\.\d{1,2})*\.?")
_EQUATION_NUMBER = compile_lazily(r"\(\d{1,3}(?:\.\d{1,3})?[a-z]?\)(?: |$)")
_RELATION = compile_lazily("[=≈≡≤≥→⟶⇌↔]")
# A name and a comma, with an optional affiliation mark; or a bar between two names.
_NAME_SEPARATOR = compile_lazily(r"[^\W\d],[\W\da-h]{0,6}$|\| [A-Z]|\|$")


def is_false_table(candidate: TextFragment, figures: PageFigures, *, is_ruled: bool) -> bool:
    """Return True if `candidate` is other content. Ruling lines outweigh the form of its text."""
    if not (table := candidate.table):
        return True
    if is_ruled:
        return _is_running_head(table, figures) or _is_figure(table, figures)
    rows = [texts for row in table.rows if (texts := [*filter(None, map(serialize_cell, row))])]
    return (
        _is_code(table, rows)
        or _has_line_numbers(table)
        or _is_list(rows)
        or _are_headings_under_running_head(table, rows)
        or _are_equations(rows)
        or _is_author_block(rows)
        or _is_misaligned(table, rows)
        or _is_figure(table, figures)
    )


def is_two_column_prose(candidate: TextFragment) -> bool:
    """Return True for two equally wide columns of prose, of which the second continues a sentence.

    The few lines under a figure or an abstract are too short to be recognized as page columns.
    """
    if not (table := candidate.table) or len(table.rows[0]) != 2:
        return False
    columns = [_get_column_lines(table, index) for index in (0, 1)]
    prose = [[own for own in lines if own.text.count(" ") >= _MIN_PROSE_WORDS] for lines in columns]
    if not all(prose):
        return False
    narrow, wide = sorted(max(line.x1 - line.x0 for line in lines) for lines in prose)
    first_line = columns[1][0]
    is_continued = first_line is prose[1][0] and first_line.text[0].islower()
    return is_continued and narrow > _MIN_COLUMN_WIDTH_RATIO * wide


def _is_figure(table: TableBlock, figures: PageFigures) -> bool:
    """Return True if most lines of `table` label a figure.

    A regular grid with no axis is a table even so: it can have a watermark, or pictures in cells.
    """
    filled_count = sum(cell.row_span * cell.column_span for cell in table.cells if cell.lines)
    is_filled = filled_count >= _MIN_FILL_RATIO * len(table.rows) * len(table.rows[0])
    is_large = len(table.rows) >= _MIN_REGULAR_ROWS and filled_count >= 2 * _MIN_REGULAR_ROWS
    is_regular = is_large and (is_filled or _has_row_labels(table))
    if (is_regular or (is_filled and _has_labelled_amounts(table))) and not _has_value_axis(table):
        return False
    if not is_filled and _has_horizontal_axis(table):
        return True
    lines = table.lines
    return 2 * sum(map(figures.is_label, lines)) >= len(lines)


def _has_row_labels(table: TableBlock) -> bool:
    """Return True if most rows have a word in the first column, and another cell."""
    labelled_count = sum(
        bool(_WORD.search(serialize_cell(row[0]))) and any(row[1:]) for row in table.rows
    )
    return labelled_count >= _MIN_FILL_RATIO * len(table.rows)


def _has_labelled_amounts(table: TableBlock) -> bool:
    """Return True if two rows each have a label and several amounts, which a legend does not."""
    rows = ([*map(serialize_cell, row)] for row in table.rows)
    amounts_by_row = ([*filter(_AMOUNT.fullmatch, row)] for row in rows if _WORD.search(row[0]))
    return sum(len(amounts) > 1 for amounts in amounts_by_row) > 1


def _get_column_lines(table: TableBlock, column_index: int) -> list[Line]:
    return [line for row in table.rows for line in row[column_index]]


def _has_value_axis(table: TableBlock) -> bool:
    """Return True if a column's numbers decrease in equal steps."""
    columns = (_get_column_lines(table, index) for index in range(len(table.rows[0])))
    return any(_are_ticks(_parse_numbers(column)[::-1]) for column in columns)


def _has_horizontal_axis(table: TableBlock) -> bool:
    """Return True if a row counts up from 0 in equal steps, with no row of values below it."""
    rows = [_parse_numbers([line for cell in row for line in cell]) for row in table.rows]
    last_row = next((row for row in reversed(rows) if row[1:]), [])
    return _are_ticks(last_row) and last_row[0] == 0


def _parse_numbers(lines: list[Line]) -> list[float]:
    text = " ".join(line.text for line in lines).replace(",", "").replace("−", "-")
    return [float(match[1]) for match in map(_TICK.fullmatch, text.split()) if match]


def _are_ticks(values: list[float]) -> bool:
    """Return True if `values` increase in equal steps. Years and ranks step by 1."""
    steps = {round(b - a, 6) for a, b in pairwise(values)}
    return len(values) >= _MIN_TICK_COUNT and len(steps) == 1 and 0 < steps.pop() != 1


def _is_running_head(table: TableBlock, figures: PageFigures) -> bool:
    """Return True for a title and a page number in the page margin, with a rule between them."""
    lines = table.lines
    if table.rows[1:] or len(lines) > 2:
        return False
    _, bottom, _, top = rotate_bbox(figures.page_bbox, -lines[0].rotation)
    margin = _MARGIN_HEIGHT_RATIO * (top - bottom)
    return any(_PAGE_NUMBER.fullmatch(line.text) for line in lines) and not (
        bottom + margin < lines[0].y0 < top - margin
    )


def _is_code(table: TableBlock, rows: _TextRows) -> bool:
    """Return True for monospaced rows with a program's syntax. A typed report has none."""
    lines = [line for line in table.lines if not _COMMENT.match(line.text)]
    monospace_count = sum(line.dominant_glyph.run.font_metrics.style.is_monospace for line in lines)
    return monospace_count >= _MIN_MONOSPACE_RATIO * len(lines) and 2 * sum(
        bool(CODE_SYNTAX.search(" ".join(row))) for row in rows
    ) >= len(rows)


def _has_line_numbers(table: TableBlock) -> bool:
    """Return True if an outer column counts lines, and sentences run on from line to line."""
    for column_index in (0, -1):
        numbers = _get_column_lines(table, column_index)
        if len(numbers) < 3 or not all(n.text.isdecimal() and not n.text[6:] for n in numbers):
            continue
        if {int(b.text) - int(a.text) for a, b in pairwise(numbers)} not in ({1}, {5}, {10}):
            continue
        number_set = set(numbers)
        texts = [line.text for line in table.lines if line not in number_set]
        if not any(map(_AMOUNT.fullmatch, texts)) and any(
            len(a.split()) >= _MIN_PROSE_WORDS and b[:1].islower() for a, b in pairwise(texts)
        ):
            return True
    return False


def _is_list(rows: _TextRows) -> bool:
    """Return True if each row is a marker and a text: list items, references or headings."""
    if any(row[2:] or _AMOUNT.fullmatch(row[-1]) for row in rows):
        return False
    markers = [row[0] for row in rows if row[1:]]
    if all(map(_SECTION_NUMBER.fullmatch, markers)):
        numbers = [[*map(int, marker.rstrip(".").split("."))] for marker in markers]
        return all(_is_next_section(*pair) for pair in pairwise(numbers))
    is_bulleted = len(set(markers)) == 1 and (len(markers[0]) == 1 or BULLET.fullmatch(markers[0]))
    return bool(is_bulleted) or all(map(ENUMERATOR.fullmatch, markers))


def _are_headings_under_running_head(table: TableBlock, rows: _TextRows) -> bool:
    """Return True for a line with a page number, above numbered headings in a larger size."""
    head_row, *heading_rows = rows
    if not (head_row[0].isdecimal() or head_row[-1].isdecimal()) or not heading_rows:
        return False
    head_lines = [line for cell in table.rows[0] for line in cell]
    head_size = max((line.size for line in head_lines), default=inf)
    return all(len(row) == 2 and _SECTION_NUMBER.fullmatch(row[0]) for row in heading_rows) and all(
        line.size > head_size for line in table.lines[len(head_lines) :]
    )


def _is_next_section(previous: list[int], number: list[int]) -> bool:
    """Return True if `number` is the first subsection of `previous`, or follows it at any level."""
    return number in (
        [*previous, 1],
        *([*previous[:level], part + 1] for level, part in enumerate(previous)),
    )


def _are_equations(rows: _TextRows) -> bool:
    """Return True if every row with several cells has a relation, and one an equation number."""
    multi_cell_rows = [row for row in rows if row[1:]]
    return all(_RELATION.search("".join(row)) for row in multi_cell_rows) and any(
        _EQUATION_NUMBER.match(row[-1]) for row in multi_cell_rows
    )


def _is_author_block(rows: _TextRows) -> bool:
    """Return True for names above their addresses, or a list of names with gaps for icons."""
    if any(_AMOUNT.fullmatch(text) for row in rows for text in row):
        return False
    if any(row[1:] and all("@" in text for text in row) for row in rows):
        return True
    return 2 * sum(any(map(_NAME_SEPARATOR.search, row)) for row in rows) > len(rows)


def _is_misaligned(table: TableBlock, rows: _TextRows) -> bool:
    """Return True if two lines have gaps that overlap by chance: the texts after them do not align.

    A header may be centred over its column, so the two texts must have the same font.
    """
    lines = _get_column_lines(table, -1)
    if list(map(len, rows)) != [2, 2] or len(lines) != 2:
        return False
    if any(_AMOUNT.fullmatch(line.text) for line in lines):  # may align at the decimal point
        return False
    a, b = lines
    offsets = (a.x0 - b.x0, a.x1 - b.x1, (a.x0 + a.x1 - b.x0 - b.x1) / 2)
    return (
        a.dominant_glyph.run.font_metrics is b.dominant_glyph.run.font_metrics
        and min(map(abs, offsets)) > _ALIGNMENT_TOLERANCE_EM * a.size
    )
