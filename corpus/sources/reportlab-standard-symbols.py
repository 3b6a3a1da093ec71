"""Symbol and ZapfDingbats, not embedded."""

import sys

from reportlab.pdfgen.canvas import Canvas

LINES = [
    ("Helvetica", "Symbols and ornaments:"),
    ("Symbol", "α + β ≤ γ × π − θ → ∞ ∑ ∫ √ ∂ ∈ ≈"),
    ("ZapfDingbats", "✓ ✘ ✂ ✈ ★ ❤ ➔ ● ■ ❶"),
]

canvas = Canvas(sys.argv[1], invariant=True, initialFontName=LINES[0][0])
for row, (font, text) in enumerate(LINES):
    canvas.setFont(font, 12)
    canvas.drawString(72, 770 - 20 * row, text)
canvas.save()
