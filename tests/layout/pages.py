"""Builds pages from ASCII diagrams: 6 pt per character, 12 pt per line, in a 10 pt font.

Two spaces separate two strings, and `_` is a space inside a string. `|` is a vertical ruling line.
A line of `=` is a horizontal ruling line and a line of `~` is blank; both are 6 pt high.
"""

import re
from io import BytesIO
from textwrap import dedent

from pdfminer_differences import extract_text
from tests.support.builder import build_pdf, build_simple_font

_FONT_RESOURCES = "/Font<</F 5 0 R/Bold 6 0 R/Other 7 0 R>>"


def draw_text(x, y, text, size=10, font="F"):
    codes = text.encode("cp1255" if font == "Other" else "cp1252").hex()
    return f"BT /{font} {size} Tf {x} {y} Td <{codes}>Tj ET "


def draw_diagram(diagram, x=50, y=650, **style):
    """Return a content stream that draws `diagram` row by row, starting at `x`, `y`."""
    content = ""
    for line in dedent(diagram).strip("\n").split("\n"):
        is_half_line = bool(re.fullmatch(" *[=~]+", line))
        for match in re.finditer(r"\|", line):
            left = x + 6 * match.start() + 3
            content += f"{left} {y + 12} m {left} {y - 6} l S "
        for match in re.finditer("=+" if is_half_line else r"[^ |]+( [^ |]+)*", line):
            left, right = x + 6 * match.start(), x + 6 * match.end()
            if is_half_line:
                content += f"{left + 3} {y + 6} m {right - 3} {y + 6} l S "
            else:
                content += draw_text(left, y, match[0].replace("_", " "), **style)
        y -= 6 if is_half_line else 12
    return content


def build_page(content, *objects):
    """Return a PDF of 900 by 800 pt. /Other is a Hebrew font; `objects` are numbered from 8."""
    hebrew = "".join(f"/uni{code:04X}" for code in range(0x5D0, 0x5EB))
    fonts = [
        build_simple_font("/Encoding/WinAnsiEncoding"),
        build_simple_font("/Encoding/WinAnsiEncoding", name="Boxes-Bold"),
        build_simple_font(f"/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[224{hebrew}]>>"),
    ]
    data = build_pdf(content, *fonts, *objects, resources=_FONT_RESOURCES)
    return data.replace(b"[0 0 6000 200]", b"[0 0 900 800] ")


def extract_page_text(content, **options):
    data = content if isinstance(content, bytes) else build_page(content)
    return extract_text(BytesIO(data), **options).removesuffix("\n\n\f")


def extract_block_texts(content, **options):
    """Return each block's text: a paragraph on one line, and a table with `|` for each tab."""
    blocks = extract_page_text(content, **options).split("\n\n")
    return [
        block.replace("\t", "|") if "\t" in block else block.replace("\n", " ") for block in blocks
    ]


def extract_table_rows(content):
    """Return the rows of a page that has one block, with `|` for each tab."""
    return extract_page_text(content).replace("\t", "|").split("\n")


def unwrap_lines(diagram):
    """Return a paragraph's `diagram` as `extract_block_texts` returns it."""
    return " ".join(diagram.split())


def join_side_by_side(*diagrams, column_width=32):
    """Return one diagram with `diagrams` as its columns, each `column_width` characters wide."""
    columns = [dedent(diagram).strip("\n").split("\n") for diagram in diagrams]
    height = max(map(len, columns))
    padded = [column + [""] * (height - len(column)) for column in columns]
    return "\n".join(
        "".join(c.ljust(column_width) for c in row) for row in zip(*padded, strict=True)
    )


PROSE_1 = """
The board met on a wet day to
see whether the bridge should
be mended or taken down, as no
cart had crossed it for years.
"""
PROSE_2 = """
An engineer had spent a whole
week under the deck, and said
that the iron was still sound
but that the timber was not.
"""
PROSE_3 = """
The vote was taken before noon
and went nine to two for new
planks, which are to be laid
as soon as the tides allow it.
"""
