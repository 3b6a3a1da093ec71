"""cairo turns text with the text matrix, where pdfTeX turns the whole page's."""

import math
import sys

import cairo

LINES = [
    (72, 72, 0, "Rainfall in the upper valley"),
    (72, 260, 90, "Depth in whole inches"),
    (330, 290, 180, "Printed upside down"),
    (400, 110, 270, "Days without any rain"),
    (150, 240, 45, "Early spring storms"),
    (72, 340, 0, "Readings were taken at noon."),
]

with cairo.PDFSurface(sys.argv[1], 595, 842) as surface:
    surface.set_metadata(cairo.PDF_METADATA_CREATE_DATE, "2024-01-01T00:00:00Z")
    context = cairo.Context(surface)
    context.select_font_face("DejaVu Serif")
    context.set_font_size(12)
    for x, y, degrees, text in LINES:
        context.identity_matrix()
        context.move_to(x, y)
        context.rotate(-math.radians(degrees))
        context.show_text(text)
