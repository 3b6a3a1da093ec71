"""JSON lines: one object per block or chunk. Both are stored formats, described in docs/."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields

from pdfminer_differences.document.blocks import TextBlock
from pdfminer_differences.document.spans import TextSpan
from pdfminer_differences.document.table import Table
from pdfminer_differences.exporters.chunks import Chunk

FORMAT_VERSION = 1
CHUNK_FORMAT_VERSION = 1
_CELL_FIELDS = ("text", "row", "column", "row_span", "column_span", "is_header", "page", "bbox")
_SPAN_FIELDS = tuple(field.name for field in fields(TextSpan))
# JSON allows these unescaped, but they are terminal controls, line breaks or lone surrogates.
_UNSAFE_CHARACTERS = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def format_json_lines(file_name: str, blocks: Iterable[TextBlock], verdict: str) -> str:
    """Return one JSON line for each of a page's `blocks`, with the page's `verdict`."""
    lines = []
    for block in blocks:
        entries: dict[str, object] = {
            "version": FORMAT_VERSION,
            "file": file_name,
            "page": block.page,
            "kind": block.kind,
        }
        entries |= {"level": block.level} if block.level else {}
        entries |= {"text": block.text} | ({"rows": block.rows} if block.rows else {})
        entries |= {"is_redundant": True} if block.is_redundant else {}
        entries |= {"bbox": block.bbox, "font_size": block.font_size, "verdict": verdict}
        entries |= _convert_structure_to_entries(block)
        entries |= convert_table_to_entries(block.table) if block.table else {}
        lines.append(format_json_line(entries))
    return "".join(lines)


def _convert_structure_to_entries(block: TextBlock) -> dict[str, object]:
    entries: dict[str, object] = {
        "section": block.section,
        "regions": [{"page": region.page, "bbox": region.bbox} for region in block.regions],
    }
    entries |= {"marker": block.marker} if block.marker else {}
    entries |= {} if block.depth is None else {"depth": block.depth}
    entries |= {"page_breaks": block.page_breaks} if block.page_breaks else {}
    spans = [
        {name: value for name in _SPAN_FIELDS if (value := getattr(span, name))}
        for span in block.spans
    ]
    return entries | ({"spans": spans} if any(len(span) > 1 for span in spans) else {})


def format_chunk_line(file_name: str, chunk: Chunk) -> str:
    return format_json_line({"version": CHUNK_FORMAT_VERSION, "file": file_name} | asdict(chunk))


def convert_table_to_entries(table: Table) -> dict[str, object]:
    cells = [{name: getattr(cell, name) for name in _CELL_FIELDS} for cell in table.cells]
    return {"caption": table.caption, "pages": table.pages, "cells": cells}


def format_json_line(entries: Mapping[str, object]) -> str:
    line = f"{json.dumps(entries, ensure_ascii=False)}\n"
    return _UNSAFE_CHARACTERS.sub(lambda match: escape_json_text(match[0]), line)


def escape_json_text(text: str) -> str:
    """Return `text` escaped for an ASCII-only JSON string, without the quotes."""
    return json.dumps(text)[1:-1].replace("\x7f", "\\u007f")
