"""Splits flows of rows into paragraphs, headings and list items.

Leading is the distance between the baselines of consecutive lines.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pdfminer_differences.content.model import FontMetrics
from pdfminer_differences.layout.enumerators import is_next_item
from pdfminer_differences.layout.fragments import (
    CONTENTS_LEADER,
    ENUMERATOR,
    MIN_DROP_CAP_SIZE_RATIO,
    TextFragment,
    convert_to_line,
    merge_fragments,
)
from pdfminer_differences.layout.model import Block, LayoutParams, Line, Paragraph
from pdfminer_differences.layout.xy_cut import Flow
from pdfminer_differences.lazy_regex import compile_lazily

_MIN_INDENT_EM = 0.6
_ALIGNMENT_TOLERANCE_EM = 0.1
_MIN_PARAGRAPH_GAP_EM = 0.22  # in addition to the leading; a superscript or a formula adds less
_MAX_LEADING_EM = 2.6  # double spacing
_MIN_TAB_GAP_EM = 2  # a wider gap in a row separates a label from its value
_DEFAULT_LEADING_EM = 1.35  # the maximum if no sentence on the page shows the leading
_MAX_WORD_WIDTH_EM = 12
_RAGGED_TOLERANCE_EM = 1.2  # a line can wrap although the next word would fit by this much
_MAX_INDENT_EM = 3  # of a paragraph's first line
_SIZE_TOLERANCE_EM = 0.08
_MAX_LEADING_RATIO = 1.25  # relative to the paragraph's own leading
_DEFAULT_LINE_MARGIN = LayoutParams().line_margin
_CONTEXT_ROW_COUNT = 4  # rows on each side that determine the margin
_NOTE_MARK = compile_lazily(r"[*†‡]{1,4} ?[^\W\d]")


class ParagraphSegmenter:
    def __init__(self, flows: list[Flow], params: LayoutParams) -> None:
        self._params = params
        self._flows = [[(merge_fragments(row), row) for row in flow] for flow in flows if flow]
        leading_counts: dict[int, Counter[float]] = defaultdict(Counter)
        for flow in self._flows:
            for (a, _), (b, _) in pairwise(flow):
                if _is_same_size(a, b) and not a.ends_sentence and a.width > 0.8 * b.width:
                    weight = 3 if b.starts_lowercase else a.word_count > 5
                    leading_counts[round(a.size)][round(2 * (a.y0 - b.y0)) / 2] += weight
        # The most frequent leading inside a sentence, by font size.
        self._leading_by_size = {
            size: counts.most_common(1)[0][0]
            for size, counts in leading_counts.items()
            if counts.total()
        }

    def iter_blocks(self) -> Iterator[tuple[Block, list[TextFragment]]]:
        """Yield each block with its fragments, one per row."""
        for flow in self._concat_flows():
            fragments = [fragment for fragment, _ in flow]
            start = 0
            for index in range(1, len(flow) + 1):
                if index == len(flow) or self._starts_block(fragments, start, index):
                    rows = [
                        self._split_at_tabs(row, fragments, n)
                        for n, (_, row) in enumerate(flow[start:index], start)
                    ]
                    yield fragments[start].table or Paragraph(rows), fragments[start:index]
                    start = index

    def _concat_flows(self) -> list[list[tuple[TextFragment, list[TextFragment]]]]:
        """Return the flows, each joined to the one directly below it, as around a picture."""
        chains: list[list[tuple[TextFragment, list[TextFragment]]]] = []
        for flow in self._flows:
            first = flow[0][0]
            for chain in reversed(chains[-_CONTEXT_ROW_COUNT:]):
                last = chain[-1][0]
                overlaps = first.x0 < last.x1 and last.x0 < first.x1
                is_next = 0 < last.y0 - first.y0 < self._compute_max_leading(last)
                is_aligned = (
                    min(abs(last.x0 - first.x0), abs(last.x1 - first.x1))
                    < _MAX_INDENT_EM * last.size
                )
                if overlaps and is_next and is_aligned and _is_same_size(last, first):
                    chain += flow
                    break
            else:
                chains.append(list(flow))
        return chains

    def _compute_max_leading(self, line: TextFragment) -> float:
        leading = min(self._leading_by_size.get(round(line.size), 0), _MAX_LEADING_EM * line.size)
        margin = self._params.line_margin - _DEFAULT_LINE_MARGIN
        return (leading or _DEFAULT_LEADING_EM * line.size) + (
            _MIN_PARAGRAPH_GAP_EM + margin
        ) * line.size

    def _starts_block(self, fragments: list[TextFragment], start: int, index: int) -> bool:
        """Return True if a block starts at `index`. The current block started at `start`."""
        a, b = fragments[index - 1], fragments[index]
        if not _is_same_size(a, b):
            return True
        is_short = _is_previous_line_short(fragments, index)
        may_end = is_short or a.ends_sentence
        # A number can also end a sentence from the previous line, as in "see figure / 3. Then".
        # So can a dash, in a paragraph of several lines.
        is_dash = b.text[0] in "–—" and index - start > 1 and _are_left_aligned(a, b)
        if (b.has_bullet and not is_dash) or (
            _starts_list_item(b) and (may_end or is_next_item(fragments[start], a, b))
        ):
            return True
        if _ends_contents_entry(a) or _starts_labelled_line(fragments, start, index, is_short):
            return True
        # A line that starts far to the right of the next one may be a running head.
        is_open = not may_end and _measure_indent(a, b) > -_MAX_WORD_WIDTH_EM
        if b.starts_lowercase and is_open and a.y0 - b.y0 < _MAX_LEADING_EM * a.size:
            return False
        before = fragments[index - 2] if index - start > 1 else None
        if self._has_paragraph_gap(before, a, b) or _has_weight_change(a, b, may_end):
            return True
        is_aligned = before and _are_left_aligned(a, before)
        indent = 0 if _are_centered(a, b) and not is_aligned else _measure_indent(a, b)
        if before and abs(indent) > _MIN_INDENT_EM:
            return may_end and (is_short or indent > 0 or not _has_drop_cap(fragments[start]))
        if not before and is_short and _has_font_change(a, b):
            return True
        if indent > _MIN_INDENT_EM and not _starts_list_item(
            a
        ):  # a hanging indent, unless the previous line is short
            return is_short
        return a.ends_sentence and (
            is_short or (_ends_justified_text if before else _is_first_line)(fragments, index)
        )

    def _has_paragraph_gap(
        self, before: TextFragment | None, a: TextFragment, b: TextFragment
    ) -> bool:
        """Return True if the leading from `a` to `b` exceeds that of the paragraph.

        `before` is the line above `a` in the same paragraph, if any, and gives the actual leading.
        """
        max_leading = self._compute_max_leading(a)
        if before:
            leading = before.y0 - a.y0
            max_leading = max(
                leading + _MIN_PARAGRAPH_GAP_EM * a.size,
                min(max_leading, _MAX_LEADING_RATIO * leading),
            )
        return a.y0 - b.y0 > max_leading

    def _split_at_tabs(
        self, row: list[TextFragment], fragments: list[TextFragment], index: int
    ) -> list[list[Line]]:
        if len(row) == 1 or (not row[-1].is_number and _is_justified(fragments, index)):
            return [[convert_to_line(fragments[index], self._params)]]
        groups = [[row[0]]]
        for a, b in pairwise(row):
            if b.x0 - a.x1 > _MIN_TAB_GAP_EM * fragments[index].size:
                groups.append([])
            groups[-1].append(b)
        return [[convert_to_line(merge_fragments(group), self._params)] for group in groups]


def _ends_contents_entry(fragment: TextFragment) -> bool:
    return fragment.text[-1].isalnum() and bool(CONTENTS_LEADER.search(fragment.text[-20:]))


def _starts_labelled_line(
    fragments: list[TextFragment], start: int, index: int, is_short: bool
) -> bool:
    """Return True if the line at `index` has a label like that of the block's first line.

    The label is a note's mark, or bold text as in an agenda. A bold word can also wrap to the start
    of a line, so the previous line must be short, or be labelled below another such line.
    """
    first, line = fragments[start], fragments[index]
    if line.text[0] in "*†‡":
        return bool(_NOTE_MARK.match(first.text) and _NOTE_MARK.match(line.text))
    return (
        index - start == 1
        and _has_bold_label(line)
        and _has_bold_label(first)
        and _are_left_aligned(first, line)
        and (is_short or (start > 0 and _has_bold_label(fragments[start - 1])))
    )


def _has_bold_label(fragment: TextFragment) -> bool:
    first, last = fragment.lines[0].glyphs[0], fragment.lines[-1].glyphs[-1]
    is_label = first.run.font_metrics.style.is_bold and not fragment.starts_lowercase
    return is_label and not last.run.font_metrics.style.is_bold


def _is_justified(fragments: list[TextFragment], index: int) -> bool:
    """Return True if the row at `index` has the margins of an adjacent line that has no gaps."""
    row = fragments[index]
    return any(
        abs(neighbor.x0 - row.x0) + abs(neighbor.x1 - row.x1) < row.size / 4
        for neighbor in fragments[max(index - 1, 0) : index + 2]
        if not neighbor.lines[1:]
    )


def _is_previous_line_short(fragments: list[TextFragment], index: int) -> bool:
    """Return True if the first word at `index` would have fitted on the previous line."""
    a, b = fragments[index - 1], fragments[index]
    context = fragments[max(index - _CONTEXT_ROW_COUNT, 0) : index + _CONTEXT_ROW_COUNT]
    first_word_width = b.width * len(b.text.partition(" ")[0]) / len(b.text)
    min_width = min(first_word_width, _MAX_WORD_WIDTH_EM * a.size) + _RAGGED_TOLERANCE_EM * a.size
    return any(other.x1 - a.x1 > min_width and _is_same_size(a, other) for other in context)


def _ends_justified_text(fragments: list[TextFragment], index: int) -> bool:
    """Return True if the line before `index` stops short of a margin that its neighbors reach."""
    a = fragments[index - 1]
    neighbors = [*fragments[max(index - _CONTEXT_ROW_COUNT, 0) : index - 1], fragments[index]]
    margins = [fragment.x1 for fragment in neighbors]
    return (
        len(margins) == _CONTEXT_ROW_COUNT
        and max(margins) - min(margins) < _ALIGNMENT_TOLERANCE_EM * a.size
        and margins[0] - a.x1 > _MIN_INDENT_EM * a.size
    )


def _has_drop_cap(fragment: TextFragment) -> bool:
    glyph = fragment.lines[0].glyphs[0]
    return glyph.y1 - glyph.y0 > MIN_DROP_CAP_SIZE_RATIO * fragment.size


def _has_font_change(a: TextFragment, b: TextFragment) -> bool:
    """Return True if `a` is like a heading: no font of its letters is the main font of `b`."""
    fonts = _collect_letter_fonts(a)
    main_font = b.lines[-1].dominant_glyph.run.font_metrics
    return not b.starts_lowercase and bool(fonts) and main_font.name not in {f.name for f in fonts}


def _measure_indent(a: TextFragment, b: TextFragment) -> float:
    """Return the indent of `b` relative to `a`, in ems."""
    return (b.x0 - a.x0) / (a.size or 1)


def _are_left_aligned(a: TextFragment, b: TextFragment) -> bool:
    return abs(_measure_indent(a, b)) < _ALIGNMENT_TOLERANCE_EM


def _are_centered(a: TextFragment, b: TextFragment) -> bool:
    return abs(a.x0 + a.x1 - b.x0 - b.x1) < a.size and abs(a.x1 - b.x1) > _MIN_INDENT_EM * a.size


def _is_first_line(fragments: list[TextFragment], index: int) -> bool:
    """Return True if line `index` is indented like the previous one, and the next is outdented."""
    a, b, *rest = fragments[index - 1 : index + 2]
    if (
        not rest
        or b.ends_sentence
        or _starts_list_item(rest[0])
        or abs(_measure_indent(a, b)) > _MIN_INDENT_EM
    ):
        return False
    return _measure_indent(b, rest[0]) < -_MIN_INDENT_EM and not _are_centered(b, rest[0])


def _has_weight_change(a: TextFragment, b: TextFragment, may_end: bool) -> bool:
    """Return True at the boundary of a bold heading. Bold words in a sentence do not count."""
    return (
        _is_bold(a) != _is_bold(b)
        and _has_uniform_weight(a)
        and (may_end or _has_uniform_weight(b))
    )


def _is_same_size(first: TextFragment, second: TextFragment) -> bool:
    return (
        not (first.table or second.table)
        and abs(first.size - second.size) <= _SIZE_TOLERANCE_EM * first.size
    )


def _starts_list_item(fragment: TextFragment) -> bool:
    return fragment.has_bullet or bool(ENUMERATOR.match(fragment.text))


def _is_bold(fragment: TextFragment) -> bool:
    return fragment.lines[-1].dominant_glyph.run.font_metrics.style.is_bold


def _has_uniform_weight(fragment: TextFragment) -> bool:
    return len({font.style.is_bold for font in _collect_letter_fonts(fragment)}) == 1


def _collect_letter_fonts(fragment: TextFragment) -> set[FontMetrics]:
    return {
        glyph.run.font_metrics
        for line in fragment.lines
        for glyph in line.glyphs
        if glyph.text.isalpha()
    }
