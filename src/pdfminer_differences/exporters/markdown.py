"""GitHub Flavored Markdown. What could be markup in the PDF's text is escaped."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from pdfminer_differences.document.blocks import TextBlock
from pdfminer_differences.document.list_markers import is_decorative_bullet
from pdfminer_differences.document.page_breaks import iter_span_page_breaks
from pdfminer_differences.document.spans import (
    Spans,
    TextSpan,
    remove_span_prefix,
    replace_controls,
    split_spans,
)
from pdfminer_differences.document.table import Table, build_cell_grid
from pdfminer_differences.exporters.markdown_escaping import escape_block_start, escape_heading_end
from pdfminer_differences.exporters.markdown_spans import (
    build_backtick_fence,
    format_spans,
    remove_inline_styles,
)

# The markers that Markdown can represent. A renderer would drop a leading zero.
_ORDERED_MARKER = re.compile(r"(0|[1-9][0-9]{0,2})[.)]")
_LIST_SEPARATOR = "<!-- -->"
_SORT_KEY_BY_KIND = {"header": -1, "footer": 1}
_FENCE_INFO_BY_KIND = {"code": "", "figure": "figure"}


@dataclass(slots=True)
class _OpenItem:
    """A list item that following blocks can be nested in."""

    depth: int
    content_indent: int
    number: int | None


@dataclass(slots=True)
class MarkdownWriter:
    """Serializes the blocks of one document in order. docs/api.md describes the options."""

    pipe_tables: bool = False
    inline_styles: bool = True
    page_comments: bool = True
    keep_running_heads: bool = False
    _open_items: list[_OpenItem] = field(default_factory=list, init=False)
    _current_page: int = field(default=0, init=False)  # that of the last page comment

    def format_page(self, page_number: int, blocks: Iterable[TextBlock]) -> str:
        """Return one page, with headers first and footers last, outside the body."""
        kept_blocks = [own for own in blocks if self.keep_running_heads or not own.is_redundant]
        kept_blocks.sort(key=self._get_sort_key)
        parts = []
        if self.page_comments and (
            page_number > self._current_page or (kept_blocks and page_number < self._current_page)
        ):
            # Unindented, the comment would end a list that continues on this page.
            indent = self._get_indent(kept_blocks[0]) if kept_blocks else ""
            parts.append(indent + self._start_page(page_number))
        parts += map(self.format_block, kept_blocks)
        return "".join([f"{part}\n\n" for part in parts])

    def format_block(self, block: TextBlock) -> str:
        """Return `block` without a final line break, indented under the open list items."""
        indent, depth = self._get_indent(block), _get_container_depth(block)
        closed_items = [item for item in self._open_items if item.depth >= depth]
        del self._open_items[len(self._open_items) - len(closed_items) :]
        if block.kind == "list_item":
            lines = self._format_item(block, len(indent), closed_items[0] if closed_items else None)
        else:
            lines = self._format_lines(block)
        return "\n".join([line and indent + line for line in lines])

    def _get_sort_key(self, block: TextBlock) -> int:
        """A block with a page comment is last, so that no other follows the wrong comment."""
        has_comment = self.page_comments and block.page_breaks and _is_inline(block)
        return 2 if has_comment else _SORT_KEY_BY_KIND.get(block.kind, 0)

    def _get_indent(self, block: TextBlock) -> str:
        depth = _get_container_depth(block)
        indents = [item.content_indent for item in self._open_items if item.depth < depth]
        return " " * max(indents, default=0)

    def _start_page(self, page_number: int) -> str:
        self._current_page = page_number
        return f"<!-- page {page_number} -->"

    def _format_item(self, block: TextBlock, indent: int, previous: _OpenItem | None) -> list[str]:
        """A renderer reads only a list's first number (CommonMark, 5.3), so a jump ends it."""
        number = _get_item_number(block)
        marker = "-" if number is None else block.marker
        is_replaced = number is not None or is_decorative_bullet(block.marker)
        prefix_length = len(block.marker) * (is_replaced and block.text.startswith(block.marker))
        self._open_items.append(_OpenItem(block.depth or 0, indent + len(marker) + 1, number))
        line = f"{marker} {escape_block_start(self._format_text(block, prefix_length))}"
        has_jump = number is not None and previous and previous.number not in (None, number - 1)
        return [_LIST_SEPARATOR, "", line] if has_jump else [line]

    def _format_lines(self, block: TextBlock) -> list[str]:
        if block.table:
            return self._format_table(block.table)
        if block.kind in _FENCE_INFO_BY_KIND:
            fence = build_backtick_fence(block.text, 3)
            lines = map(replace_controls, block.text.split("\n"))
            return [fence + _FENCE_INFO_BY_KIND[block.kind], *lines, fence]
        if block.level:
            text = self._format_text(replace(block, spans=_remove_heading_styles(block.spans)))
            return [f"{'#' * block.level} {escape_heading_end(text)}"]
        text = escape_block_start(self._format_text(block))
        return [f"> {text}" if block.kind == "footnote" else text]

    def _format_table(self, table: Table) -> list[str]:
        if not self.inline_styles:
            cells = (
                replace(own, spans=remove_inline_styles(own.spans)) if own.spans else own
                for own in table.cells
            )
            table = replace(table, cells=tuple(cells))
        if not self.pipe_tables and any(own.row_span * own.column_span > 1 for own in table.cells):
            return replace(table, caption=None).to_html().split("\n")  # the caption is a block
        head, *body = [
            [cell.spans if cell else () for cell in row] for row in build_cell_grid(table)
        ]
        return [
            self._format_row(map(_remove_heading_styles, head)),
            "|" + " --- |" * table.column_count,
            *map(self._format_row, body),
        ]

    def _format_row(self, cells: Iterable[Spans]) -> str:
        texts = [self._format_spans(spans).replace("|", "\\|") for spans in cells]
        return f"| {' | '.join(texts)} |"

    def _format_text(self, block: TextBlock, start: int = 0) -> str:
        """Return the spans of `block` from the offset `start`, with its page comments."""
        spans, markdown = remove_span_prefix(block.spans, start), ""
        for offset, page_number in iter_span_page_breaks(block) if self.page_comments else ():
            head, tail = split_spans(spans, max(offset - start, 0))
            # At the start of a line, a comment would begin an HTML block.
            if text := self._format_spans(head, precedes_markup=True):
                space = " " * (bool(tail) and tail[0].text.startswith(" "))
                markdown += f"{text}{space}{self._start_page(page_number)}{space}"
                spans, start = tail, offset
        return markdown + self._format_spans(spans)

    def _format_spans(self, spans: Sequence[TextSpan], precedes_markup: bool = False) -> str:
        kept_spans = spans if self.inline_styles else remove_inline_styles(spans)
        return format_spans(kept_spans, precedes_markup)


def _is_inline(block: TextBlock) -> bool:
    return not block.table and block.kind not in _FENCE_INFO_BY_KIND


def _get_container_depth(block: TextBlock) -> int:
    """Return the number of list levels that contain `block`, not counting its own item."""
    return 0 if block.depth is None else block.depth + (block.kind != "list_item")


def _get_item_number(block: TextBlock) -> int | None:
    """Return the number of `block` as an item of a Markdown ordered list, or None."""
    match = _ORDERED_MARKER.fullmatch(block.marker)
    return int(match[1]) if match and block.text.startswith(f"{block.marker} ") else None


def _remove_heading_styles(spans: Spans) -> Spans:
    """Return `spans` without bold, and without italic if all are: a heading has its own style."""
    is_all_italic = all(span.is_italic for span in spans if any(map(str.isalpha, span.text)))
    return tuple(
        replace(span, is_bold=False, is_italic=span.is_italic and not is_all_italic)
        for span in spans
    )
