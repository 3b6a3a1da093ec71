"""A CID font with a predefined CMap, not embedded."""

import sys

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

LINES = [
    ("HeiseiMin-W3", "駅の前に小さなパン屋があります。"),
    ("HeiseiMin-W3", "日曜日は午後三時に閉まります。"),
]

pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
canvas = Canvas(sys.argv[1], invariant=True, initialFontName=LINES[0][0])
for row, (font, text) in enumerate(LINES):
    canvas.setFont(font, 12)
    canvas.drawString(72, 770 - 20 * row, text)
canvas.save()
