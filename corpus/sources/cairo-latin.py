"""cairo puts WinAnsi characters in a simple font and the rest in a composite one."""

import sys

import cairo

LINES = [
    ("DejaVu Serif", "The garden’s ﬁrst ﬂowers—“déjà vu” again—cost €5 in Łódź."),
    ("Nimbus Roman", "Ten ﬁg trees ﬂank the façade in Győr, rows 4–9."),
]

with cairo.PDFSurface(sys.argv[1], 595, 842) as surface:
    surface.set_metadata(cairo.PDF_METADATA_CREATE_DATE, "2024-01-01T00:00:00Z")
    context = cairo.Context(surface)
    context.set_font_size(12)
    for row, (font, text) in enumerate(LINES):
        context.select_font_face(font)
        context.move_to(72, 72 + 20 * row)
        context.show_text(text)
