"""An embedded TrueType subset."""

import sys

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

LINES = [
    ("DejaVuSans", "The “Škoda” reached Iași—412 km—at ≈ 60 km/h."),
    ("DejaVuSans", "Καλό ταξίδι! Счастливого пути!"),
]

pdfmetrics.registerFont(TTFont("DejaVuSans", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"))
canvas = Canvas(sys.argv[1], invariant=True, initialFontName=LINES[0][0])
for row, (font, text) in enumerate(LINES):
    canvas.setFont(font, 12)
    canvas.drawString(72, 770 - 20 * row, text)
canvas.save()
