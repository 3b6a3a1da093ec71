"""Greek and Cyrillic in composite fonts, one TrueType and one CFF."""

import sys

import cairo

LINES = [
    ("DejaVu Sans", "Ο κήπος έχει ψηλά δέντρα και πολλά λουλούδια."),
    ("Nimbus Sans", "В нашем саду растут высокие яблони и жёлтые цветы."),
]

with cairo.PDFSurface(sys.argv[1], 595, 842) as surface:
    surface.set_metadata(cairo.PDF_METADATA_CREATE_DATE, "2024-01-01T00:00:00Z")
    context = cairo.Context(surface)
    context.set_font_size(12)
    for row, (font, text) in enumerate(LINES):
        context.select_font_face(font)
        context.move_to(72, 72 + 20 * row)
        context.show_text(text)
