"""Pages that show any text glyph by glyph, in a font that has only widths and a ToUnicode."""

import unicodedata
from io import BytesIO

from pdfminer_differences import extract_text
from tests.support.builder import Stream, build_composite_font, build_pdf, wrap_cmap

EM, ADVANCE = 10, 6


def get_default_width(text):
    return 0 if all(unicodedata.category(character) == "Mn" for character in text) else ADVANCE


def position_glyphs(units, x=100, y=100, widths=()):
    """Return (text, x, y, width) for each unit, left to right. `widths` overrides defaults."""
    glyphs = []
    for text in units:
        width = dict(widths).get(text, get_default_width(text))
        glyphs.append((text, x, y, width))
        x += width
    return glyphs


def build_glyph_pdf(glyphs, *objects, resources=""):
    """Return a PDF that shows `glyphs` in order. A string item is inserted as raw content."""
    codes, content = {}, []
    for glyph in glyphs:
        if isinstance(glyph, str):
            content.append(glyph)
        else:
            text, x, y, width = glyph
            code = codes.setdefault((text, width), len(codes) + 1)
            content.append(f"1 0 0 1 {x} {y} Tm <{code:04x}>Tj")
    pairs = "\n".join(f"<{c:04x}> <{t.encode('utf-16-be').hex()}>" for (t, _), c in codes.items())
    widths = " ".join(str(1000 * width / EM) for _, width in codes)
    font = build_composite_font("/ToUnicode 6 0 R", f"/W[1[{widths}]]")
    mapping = Stream(wrap_cmap(f"beginbfchar\n{pairs}\nendbfchar"))
    return build_pdf(
        f"BT /F {EM} Tf {' '.join(content)} ET", font, mapping, *objects, resources=resources
    )


def wrap_in_actual_text(text, glyphs):
    return [f"/Span<</ActualText<feff{text.encode('utf-16-be').hex()}>>>BDC", *glyphs, "EMC"]


def extract_glyph_text(glyphs, **options):
    return extract_text(BytesIO(build_glyph_pdf(glyphs)), **options).strip()
