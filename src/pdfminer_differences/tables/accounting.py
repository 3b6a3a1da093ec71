"""Finds the regions of accounting tables: a column of labels, then columns of amounts.

Their ruling lines mark totals and not the table's extent, so the region comes from the text alone.
"""

__lazy_modules__ = ["pdfminer_differences.tables.columns", "pdfminer_differences.tables.rows"]

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.fragments import (
    MAX_SCRIPT_SIZE_RATIO,
    TextFragment,
    compute_bottom,
    compute_top,
    group_into_rows,
    merge_fragments,
)
from pdfminer_differences.layout.gutters import group_into_columns
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.tables.amounts import (
    CURRENCY_SIGNS,
    DOT_LEADER,
    is_amount,
    split_at_dot_leaders,
)
from pdfminer_differences.tables.columns import split_at_cell_gaps
from pdfminer_differences.tables.lattice import compute_lattice_bbox, find_lattices
from pdfminer_differences.tables.rows import MAX_LINE_GAP_EM
from pdfminer_differences.tables.ruling_lines import RulingLines

# A currency sign, a negative amount in brackets, or a thousands separator.
_ACCOUNTING_NOTATION = compile_lazily(rf"[{CURRENCY_SIGNS}]|^\(\d+[.,]\d|\d,\d{{3}}")
_TYPED_RULE = compile_lazily(r"[-=_]{4}[-=_ ]*")  # under an amount, in typewritten statements
_DECIMAL = compile_lazily(r"[-−]?\d+\.\d+(?![\d.])")  # not a date such as 31.12.2030
_MAX_ROW_GAP_EM = 3  # a blank row, with its padding
_MAX_HEADER_GAP_EM = 2
_MAX_HEADER_OVERHANG_EM = 3  # of a column header, to the left of the amounts
_MAX_LABEL_ROWS = 6  # consecutive rows without an amount
_MIN_PROSE_WORDS = 4  # in a line that may have wrapped
_MAX_ATTACHED_GAP_EM = 0.3  # between parts of one cell; a footnote marker may be an em away
_MIN_RULED_GAP_RATIO = 0.8  # of the gaps between cells, in a lattice
# No label ends with a conjunction, a preposition, an article, a comma, a slash or a hyphen.
_UNFINISHED_LABEL = compile_lazily(
    r"(?:\s(?:and|or|of|to|for|from|in|on|by|with|at|before|per|the|&)|[,/-])$"
)


class _Row(NamedTuple):
    sources: list[TextFragment]
    cells: list[TextFragment]  # `sources` without dot leaders
    amounts: list[TextFragment]  # empty unless the row is a body row


class AccountingRegion(NamedTuple):
    sources: list[TextFragment]  # the page's fragments that the table replaces
    header: list[TextFragment]
    body_rows: list[list[TextFragment]]


def iter_accounting_regions(
    fragments: list[TextFragment], rulings: RulingLines
) -> Iterator[AccountingRegion]:
    """Yield the accounting tables among `fragments`, top to bottom, except fully ruled ones."""
    if not any(map(_has_accounting_notation, fragments)):
        return
    rows: list[_Row] = []
    for row in map(_parse_row, group_into_rows(fragments)):
        if row.cells:
            rows.append(row)
        elif rows:  # a typed rule is removed with the row above it
            rows[-1].sources.extend(row.sources)
    lattices = find_lattices(rulings)
    previous_stop = index = 0
    while index < len(rows):
        if not rows[index].amounts:
            index += 1
            continue
        stop = _find_body_stop(rows, index)
        body = rows[index:stop]
        if _is_accounting_body(body) and not any(_is_ruled_by(body, own) for own in lattices):
            header_start, body_start = _find_header(rows, previous_stop, index, body)
            header = [cell for row in rows[header_start:body_start] for cell in row.cells]
            # Decimals above the body are values in another notation: the table starts higher up.
            if sum(bool(_DECIMAL.match(cell.text)) for cell in header) < 2:
                sources = [fragment for row in rows[header_start:stop] for fragment in row.sources]
                yield AccountingRegion(
                    sources, header, _merge_wrapped_labels(rows[body_start:stop])
                )
        previous_stop = index = stop


def _has_accounting_notation(fragment: TextFragment) -> bool:
    text = fragment.text
    if ".." in text or ". ." in text or "…" in text:
        return bool(DOT_LEADER.search(text))
    return len(text) < 30 and bool(_ACCOUNTING_NOTATION.search(text)) and is_amount(text)


def _parse_row(sources: list[TextFragment]) -> _Row:
    cells: list[TextFragment] = []
    parts = (part for fragment in sources for part in split_at_dot_leaders(fragment))
    for part in chain.from_iterable(map(_split_close_amounts, parts)):
        if _TYPED_RULE.fullmatch(part.text):
            continue
        if cells and _is_attached(cells[-1], part):
            cells[-1] = merge_fragments([cells[-1], part])
        else:
            cells.append(part)
    amounts = [cell for cell in cells[1:] if is_amount(cell.text)]
    # A header can have a footnote marker or a dash among its cells.
    is_body_row = 2 * len(amounts) >= len(cells) - 1 or any(map(_has_accounting_notation, amounts))
    return _Row(sources, cells, amounts if is_body_row else [])


def _split_close_amounts(fragment: TextFragment) -> list[TextFragment]:
    """Return the amounts of adjacent columns if they were grouped into `fragment`, else itself."""
    if not fragment.is_number or is_amount(fragment.text):
        return [fragment]
    parts = split_at_cell_gaps(fragment)
    return parts if all(is_amount(part.text) for part in parts) else [fragment]


def _is_attached(cell: TextFragment, part: TextFragment) -> bool:
    """Return True if `part` is the footnote marker or the next word of `cell`."""
    if part.size < MAX_SCRIPT_SIZE_RATIO * cell.size:
        return part.x0 - cell.x1 < cell.size
    return part.x0 - cell.x1 < _MAX_ATTACHED_GAP_EM * cell.size and not is_amount(cell.text)


def _compute_gap_em(upper: _Row, lower: _Row) -> float:
    size = max(upper.cells[0].size, lower.cells[0].size) or 1
    return (compute_bottom(upper.cells) - compute_top(lower.cells)) / size


def _find_body_stop(rows: list[_Row], start: int) -> int:
    """Return the index after the last row of the body that starts at `rows[start]`.

    Section labels and wrapped labels continue the body. Prose and a new header end it.
    """
    stop, amounts_x0 = start + 1, rows[start].amounts[0].x0
    for index in range(start + 1, len(rows)):
        row, gap_em = rows[index], _compute_gap_em(rows[index - 1], rows[index])
        if gap_em > _MAX_ROW_GAP_EM or index - stop > _MAX_LABEL_ROWS:
            break
        first = row.cells[0]
        if row.amounts:
            stop, amounts_x0 = index + 1, min(amounts_x0, row.amounts[0].x0)
        elif row.cells[-1].x1 < amounts_x0 + first.size:
            if index == stop and first.starts_lowercase and gap_em < MAX_LINE_GAP_EM:
                stop += 1  # the last line of a label whose amounts are on its first line
        elif index == stop and gap_em < 1 and _is_row_of_words(row, amounts_x0):
            stop += 1
        elif row.cells[1:] or first.ends_sentence or first.starts_lowercase:
            break
        elif (
            index == stop
            and is_amount(first.text)
            and abs(first.x1 - rows[index - 1].cells[-1].x1) < first.size
        ):
            stop += 1  # a total without a label
    return stop


def _is_row_of_words(row: _Row, amounts_x0: float) -> bool:
    """Return True for a label with values such as `Yes` or `n/a`. A new header has dates."""
    label, *values = row.cells
    return label.x1 < amounts_x0 and all(
        value.word_count == 1 and not any(map(str.isdigit, value.text)) for value in values
    )


def _is_accounting_body(body: list[_Row]) -> bool:
    """Return True if `body` has labels and then only amounts, unlike page columns or a chart."""
    amount_rows = [row for row in body if row.amounts]
    columns = group_into_columns([cell for row in amount_rows for cell in row.cells])
    if not amount_rows[1:] or not columns[1:]:
        return False
    left, _, right, _ = compute_bbox([cell for row in amount_rows for cell in row.cells])
    # Text beside the rows, on baselines of its own, is a page column or spans several rows.
    if any(row.cells[0].x1 + row.cells[0].size < left or row.cells[-1].x0 > right for row in body):
        return False
    is_numeric = [
        2 * sum(is_amount(cell.text) for cell in column) > len(column) for column in columns
    ]
    if 3 * sum(map(_starts_in_page_column, amount_rows)) > len(amount_rows):
        return False
    has_leaders = any(
        DOT_LEADER.search(source.text) for row in amount_rows for source in row.sources
    )
    return (
        not is_numeric[0]
        and 2 * len(columns[0]) > len(amount_rows)
        and all(
            numeric or max(cell.word_count for cell in column) < _MIN_PROSE_WORDS
            for column, numeric in zip(columns[1:], is_numeric[1:], strict=True)
        )
        and 3 * sum(is_numeric) >= 2 * len(columns[1:])
        and (
            # With one number in a row, leaders mark a table of contents.
            (has_leaders and len(columns) > 2)
            or any(
                _has_accounting_notation(cell) or cell.text.endswith("%")
                for row in amount_rows
                for cell in row.amounts
            )
        )
    )


def _starts_in_page_column(row: _Row) -> bool:
    """Return True if `row` starts with the middle of a sentence, and only then has its label."""
    first, second = row.cells[:2]
    return (
        first.starts_lowercase
        and first.word_count >= _MIN_PROSE_WORDS
        and not is_amount(second.text)
    )


def _is_ruled_by(body: list[_Row], lattice: RulingLines) -> bool:
    """Return True if `lattice` contains all of `body` and separates its cells.

    The edges of shaded cells form lattices of single rows or columns.
    """
    left, bottom, right, top = compute_lattice_bbox(lattice)
    corners = (body[0].cells[0], body[0].cells[-1], body[-1].cells[0], body[-1].cells[-1])
    if not all(left < (c.x0 + c.x1) / 2 < right and bottom < c.center_y < top for c in corners):
        return False
    vertical_rulings = sorted(lattice.vertical)
    pairs = [pair for row in body for pair in pairwise(row.cells)]
    ruled_count = 0
    for first, second in pairs:
        start, stop = (bisect_left(vertical_rulings, (x,)) for x in (first.x1 - 1, second.x0 + 1))
        ruled_count += any(r.start < second.center_y < r.end for r in vertical_rulings[start:stop])
    return ruled_count > _MIN_RULED_GAP_RATIO * len(pairs)


def _merge_wrapped_labels(body: list[_Row]) -> list[list[TextFragment]]:
    """Return the cells of each table row. A section label is a row of its own."""
    amounts_x0 = min(row.amounts[0].x0 for row in body if row.amounts)
    merged, has_values = [list(body[0].cells)], bool(body[0].amounts)
    for upper, lower in pairwise(body):
        is_value_line = lower.cells[-1].x1 > amounts_x0 + lower.cells[-1].size
        if (has_values and is_value_line) or not _continues_label(upper, lower, amounts_x0):
            merged.append([])
            has_values = False
        merged[-1] += lower.cells
        has_values |= is_value_line
    return merged


def _continues_label(upper: _Row, lower: _Row, amounts_x0: float) -> bool:
    """Return True if `lower` has the rest of the label in `upper`, or only its amounts."""
    label, rest = upper.cells[0], lower.cells[0]
    gap_em = _compute_gap_em(upper, lower)
    if gap_em > MAX_LINE_GAP_EM or label.text.endswith(":"):
        return False
    if label.x0 >= amounts_x0:  # amounts that are centered between the lines of their label
        return gap_em < 0
    if rest.x0 >= amounts_x0:
        return gap_em < 0 or is_amount(rest.text)
    styles = [cell.lines[0].dominant_glyph.run.font_metrics.style for cell in (label, rest)]
    if styles[0].is_bold and not styles[1].is_bold and not rest.starts_lowercase:
        return False  # a section label, which can end in a comma: "At May 31,"
    first_word_width = rest.width * len(rest.text.split()[0]) / len(rest.text)
    is_full_line = (
        not upper.amounts
        and label.word_count >= _MIN_PROSE_WORDS
        and label.x1 + first_word_width + 2 * label.size > amounts_x0
    )
    return rest.starts_lowercase or is_full_line or bool(_UNFINISHED_LABEL.search(label.text))


def _is_above_amounts(cell: TextFragment, labels_x1: float, amounts_x0: float, em: float) -> bool:
    """Return True if `cell` is a header of the amounts, and not a title or prose.

    Amounts are right-aligned, so the header of a wide column starts far to their left. It is
    still nearer to them than to the labels, unlike the text of a caption.
    """
    return cell.x0 > amounts_x0 - _MAX_HEADER_OVERHANG_EM * em or (
        cell.x0 > (labels_x1 + amounts_x0) / 2 and (cell.x0 + cell.x1) / 2 > amounts_x0
    )


def _find_header(rows: list[_Row], limit: int, start: int, body: list[_Row]) -> tuple[int, int]:
    """Return the indices of the first header row and the first body row, from `limit` to `start`.

    Section labels between the header and the first amounts belong to the body.
    """
    amounts_x0 = min(row.amounts[0].x0 for row in body if row.amounts)
    labels_x1 = max(row.cells[0].x1 for row in body if row.amounts)
    em = body[0].cells[0].size
    header_start = body_start = start
    for index in range(start - 1, limit - 1, -1):
        cells, has_header = rows[index].cells, header_start < start
        gap_em = _compute_gap_em(rows[index], rows[index + 1])
        if gap_em > (_MAX_HEADER_GAP_EM if has_header else _MAX_ROW_GAP_EM):
            break
        if cells[-1].x1 < amounts_x0 + em:
            # A stub header can be on a baseline of its own, between those of the column headers.
            if (has_header and gap_em > 0) or start - index > _MAX_LABEL_ROWS:
                break
            header_start = index if has_header else header_start
        elif _is_above_amounts(cells[-1], labels_x1, amounts_x0, em) or (
            cells[1:] and not has_header
        ):
            header_start, body_start = index, body_start if has_header else index + 1
        else:
            break
    return header_start, body_start
