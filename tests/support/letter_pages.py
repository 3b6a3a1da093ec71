"""Builds US Letter pages from lines of text."""

from io import BytesIO

from pdfminer_differences import extract_blocks
from tests.support.builder import build_pdf, build_standard_font

BOLD = build_standard_font("Helvetica-Bold")
_WORDS = "grain timber wool salt iron wine cloth amber".split()


def show_line(text, y, size=10, x=72, font="Plain"):
    return f"BT /{font} {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET "


def show_paragraph(page, top=600, lines=4):
    """Return the content of a paragraph whose text differs from that of adjacent pages."""
    text = f"The river carries {_WORDS[page % 8]} from the northern villages to the cities and"
    return "".join(show_line(text, top - 12 * n) for n in range(lines))


def build_letter_pdf(pages, *objects, font=BOLD, catalog="", page=""):
    """`catalog` and `page` are further entries. The objects are numbered from 6."""
    data = build_pdf(pages[0], font, *objects, more_pages=pages[1:]).partition(b"xref\n")[0]
    data = data.replace(b"[0 0 6000 200]", f"[0 0 612 792]{page}".encode())
    data = data.replace(b"/Helvetica>>", b"/Helvetica/Encoding/WinAnsiEncoding>>")
    data = data.replace(b"/Type/Catalog", f"/Type/Catalog{catalog}".encode())
    numbers = range(1, data.count(b"\nendobj\n") + 1)
    offsets = (b"%010d 00000 n \n" % (data.index(b"\n%d 0 obj" % n) + 1) for n in numbers)
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (numbers.stop, b"".join(offsets))
    end = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (numbers.stop, len(data))
    return data + table + end


def extract_letter_blocks(*arguments, **keywords):
    return list(extract_blocks(BytesIO(build_letter_pdf(*arguments, **keywords))))
