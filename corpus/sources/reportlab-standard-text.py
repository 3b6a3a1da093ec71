"""Standard 14 text fonts, not embedded."""

import sys

from reportlab.pdfgen.canvas import Canvas

LINES = [
    ("Helvetica", "Invoice 2041—“paid in full”—covers weeks 6–9."),
    ("Times-Roman", "• Señor Müller’s café owes €75 and £30."),
    ("Courier", "total = price * 1.2; © Acme™"),
]

canvas = Canvas(sys.argv[1], invariant=True, initialFontName=LINES[0][0])
for row, (font, text) in enumerate(LINES):
    canvas.setFont(font, 12)
    canvas.drawString(72, 770 - 20 * row, text)
canvas.save()
