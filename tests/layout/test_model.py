"""The block types that layout analysis returns."""

from pdfminer_differences.content.model import MarkedContent, create_synthetic_glyph
from pdfminer_differences.layout.model import (
    Line,
    Paragraph,
    ScriptForm,
    TableBlock,
    TableBlockCell,
)
from pdfminer_differences.page import layout_steps
from tests.layout.pages import PROSE_1, draw_diagram, extract_page_text


def test_layout_returns_paragraphs_and_tables_with_indexed_cells(monkeypatch):
    blocks, arrange_blocks = [], layout_steps.arrange_blocks

    def record_blocks(*arguments, **keywords):
        blocks.extend(arrange_blocks(*arguments, **keywords))
        return blocks

    monkeypatch.setattr(layout_steps, "arrange_blocks", record_blocks)
    extract_page_text(draw_diagram(f"{PROSE_1}\nWick      3.5\nColne     4.8"))
    assert [type(block) for block in blocks] == [Paragraph, TableBlock]
    assert [(cell.lines[0].text, *cell[1:]) for cell in blocks[1].cells] == [
        ("Wick", 0, 0, 1, 1, False),
        ("3.5", 0, 1, 1, 1, False),
        ("Colne", 1, 0, 1, 1, False),
        ("4.8", 1, 1, 1, 1, False),
    ]


def test_table_rows_include_the_positions_that_a_cell_spans():
    table = TableBlock([TableBlockCell(["a"], 0, 0, row_span=2), TableBlockCell(["b"], 0, 1, 1, 2)])
    assert table.rows == [[["a"], ["b"], []], [[], [], []]]


def test_line_text_is_recomputed_after_its_items_or_scripts_change():
    x, two = (create_synthetic_glyph(text, (0, 0, 5, 10), "F", MarkedContent()) for text in "x2")
    line = Line([x, None, two], 0, 0, 5, 10, x)
    assert line.text == "x 2"
    line.set_items([x, two])
    assert line.text == "x2"
    line.set_scripts({two: ScriptForm("superscript", "²", "")})
    assert line.text == "x²"
