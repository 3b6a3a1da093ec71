"""Character ranges of the scripts that are written right to left or shaped in syllables."""

from collections.abc import Iterable

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.lazy_regex import compile_lazily

# Hebrew, Arabic, Syriac, Thaana, N'Ko and related scripts, with their presentation forms.
RTL_SCRIPTS = compile_lazily(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
# The Indic scripts with Sinhala, Burmese and Khmer.
REORDERED_SCRIPTS = compile_lazily("[\u0900-\u0dff\u1000-\u109f\u1780-\u17ff]")


def has_rtl_glyphs(glyphs: Iterable[Glyph]) -> bool:
    """Return True if any of `glyphs` is in a right-to-left script or inside /ReversedChars."""
    return any(
        glyph.run.marked_content.is_reversed
        or (not glyph.text.isascii() and RTL_SCRIPTS.search(glyph.text))
        for glyph in glyphs
    )
