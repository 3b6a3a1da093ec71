"""Finds ruby: the small phonetic readings beside Japanese and Chinese characters (JIS X 4051)."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from pdfminer_differences.layout.fragments import TextFragment, convert_to_line, merge_fragments
from pdfminer_differences.layout.model import Block, LayoutParams, Line, Paragraph
from pdfminer_differences.lazy_regex import compile_lazily

READING = compile_lazily("[\u3041-\u30ff\u3105-\u312f][\u3041-\u30ff\u3105-\u312f ˊˇˋ˙]*")
_IDEOGRAPH = compile_lazily("[々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_MAX_SIZE_RATIO = 0.65  # ruby normally has half the size of its base text
_MAX_GAP_EM = 0.7  # between ruby and its base text, or their overlap, in ems of the ruby

RubyByLine = Mapping[Line, list[TextFragment]]


def find_ruby(fragments: list[TextFragment]) -> RubyByLine:
    """Return the readings among `fragments`, by the line of their base text."""
    readings = [f for f in fragments if READING.fullmatch(f.text) and not f.table]
    if not readings:
        return {}
    bases = [f for f in fragments if _IDEOGRAPH.search(f.text) and not f.table]
    bases.sort(key=lambda base: base.y1)
    tops = [base.y1 for base in bases]
    ruby_by_line = defaultdict(list)
    for reading in readings:
        max_gap = _MAX_GAP_EM * reading.size
        start = bisect_left(tops, reading.y0 - max_gap)
        for base in bases[start : bisect_right(tops, reading.y0 + max_gap)]:
            overlaps = base.x0 < reading.x1 and reading.x0 < base.x1
            if overlaps and reading.size <= _MAX_SIZE_RATIO * base.size:
                ruby_by_line[base.lines[0]].append(reading)
                break
    return ruby_by_line


def insert_ruby(
    blocks: Iterable[tuple[Block, list[TextFragment]]], ruby: RubyByLine, params: LayoutParams
) -> Iterator[Block]:
    """Yield each of `blocks`, followed by a paragraph of its readings if it has any."""
    pending = dict(ruby)
    for block, fragments in blocks:
        yield block
        lines = [line for fragment in fragments for line in fragment.lines] if pending else []
        if rows := [pending.pop(line) for line in lines if line in pending]:
            yield _build_paragraph(rows, params)
    if pending:  # a table has split their base lines into new ones
        yield _build_paragraph(pending.values(), params)


def _build_paragraph(rows: Iterable[list[TextFragment]], params: LayoutParams) -> Paragraph:
    return Paragraph.from_lines([convert_to_line(merge_fragments(row), params) for row in rows])
