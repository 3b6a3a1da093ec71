"""The CSV and HTML that `Table`'s methods return. Text from a PDF stays text in both."""

import csv
import html
import re
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import Protocol

from pdfminer_differences.document.spans import Spans, TextSpan, replace_controls

# A spreadsheet skips leading whitespace, and in East Asian locales accepts the full-width signs.
_FORMULA = re.compile(r"[\s\ufeff]*[-+=@－＋＝＠]")
# Without a letter or an operator after its sign, a cell can call and reference nothing.
_SIGNED_NUMBER = re.compile(
    r"[-+－＋] ?[$€£¥₹]? ?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?[%‰$€£¥₹]?|[-－]+|[+＋]"
)
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one. A sign
# with no letter after it is part of a number, as in the interval "(-1.2; -0.5)".
_SEMICOLON_BEFORE_FORMULA = re.compile(r';(?="*+(?:[=@＝＠]|[-+－＋][^;]*?[^\W\d]))')
_SCRIPT_TAGS = {"superscript": "sup", "subscript": "sub"}


class HtmlCell(Protocol):
    """The fields of `TableCell` that HTML represents."""

    @property
    def spans(self) -> Spans: ...
    @property
    def row_span(self) -> int: ...
    @property
    def column_span(self) -> int: ...
    @property
    def is_header(self) -> bool: ...


def format_csv(rows: Iterable[Iterable[str]]) -> str:
    """Return `rows` as RFC 4180 CSV, with line feeds."""
    output = StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_escape_formula, row) for row in rows)
    return output.getvalue()


def _escape_formula(text: str) -> str:
    text = _SEMICOLON_BEFORE_FORMULA.sub(";'", replace_controls(text))
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def format_html_table(
    rows: Sequence[Sequence[HtmlCell]], header_row_count: int, caption: str | None
) -> str:
    """Return a `<table>` with one line for each of `rows`. It has no blank line."""
    lines = ["<table>"]
    if caption:
        lines.append(f"<caption>{_escape_html(caption)}</caption>")
    # A rowspan ends with its row group, so a header cell that extends into the body precludes one.
    if any(
        index + cell.row_span > header_row_count
        for index, row in enumerate(rows[:header_row_count])
        for cell in row
    ):
        header_row_count = 0
    for tag, group in ("thead", rows[:header_row_count]), ("tbody", rows[header_row_count:]):
        if group:
            row_lines = (f"<tr>{''.join(map(_format_html_cell, row))}</tr>" for row in group)
            lines += [f"<{tag}>", *row_lines, f"</{tag}>"]
    return "\n".join([*lines, "</table>"])


def _format_html_cell(cell: HtmlCell) -> str:
    tag = "th" if cell.is_header else "td"
    counts = {"rowspan": cell.row_span, "colspan": cell.column_span}
    attributes = "".join(f' {name}="{count}"' for name, count in counts.items() if count > 1)
    content = "".join(_format_html_span(span, cell.is_header) for span in cell.spans)
    return f"<{tag}{attributes}>{content}</{tag}>"


def _format_html_span(span: TextSpan, is_header: bool) -> str:
    markup = wrap_script(_escape_html(span.text), span.script)
    is_bold = span.is_bold and not is_header
    styles = {"code": span.is_code, "i": span.is_italic, "b": is_bold, "s": span.is_strikethrough}
    for tag in filter(styles.get, styles):
        markup = f"<{tag}>{markup}</{tag}>"
    target = span.link_target
    return f'<a href="{html.escape(target)}">{markup}</a>' if target else markup


def wrap_script(markup: str, script: str | None) -> str:
    """Return `markup` in the HTML element for `script`, if that is not None."""
    return f"<{_SCRIPT_TAGS[script]}>{markup}</{_SCRIPT_TAGS[script]}>" if script else markup


def _escape_html(text: str) -> str:
    return html.escape(replace_controls(text), quote=False)
