"""Identifies the encoding of an 8-bit Indic font whose name is lost, from its glyphs on a page.

Both the widths and the spelling must fit. These fonts have zero-width signs at positions where a
Latin font has letters or punctuation, so Latin text is not mistaken for one, whatever it spells.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from pdfminer_differences.content.model import FontMetrics, Glyph
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.sources.legacy_indic import decode_code
from pdfminer_differences.layout.word_spacing import are_in_same_word

_CANDIDATES = ("preeti", "himali", "kruti_dev", "bamini", "sun_tommy")  # the first wins a tie
_MAX_SIGN_ADVANCE_EM = 0.05
_MAX_SAMPLE_GLYPHS = 1000
_MIN_SIGN_COUNT, _MIN_SIGN_RATIO = 3, 0.04  # in prose, about a tenth of the glyphs
_MIN_WIDTH_AGREEMENT = 0.75  # a font may give one or two of its signs a small advance
_MAX_INVALID_WORD_RATIO = 0.15  # typing errors, and words that a line break divides
# These apply to text in glyph order.
_INVALID_SPELLING = "|".join(
    (
        "\ufffd",
        "^[ऀ-ं़ाी-्ா-ூ்]",  # a sign without a base
        "ि(?![क-हर्ं])|[ெேை](?![க-ஹ])",  # a left vowel without a consonant
        "[०-९][ा-्क-ह]|[ा-्क-ह][०-९]",  # a digit inside a word
        "[அ-்][அ-ஔ]",  # Tamil has independent vowels only at the start of a word
        "ஃ(?![கதபடஜஸெேை])",
    )
)


def has_zero_width_ascii(font_metrics: FontMetrics) -> bool:
    """Return True if a code shown so far has no advance, and an ASCII or symbol cmap position."""
    return any(
        advance < _MAX_SIGN_ADVANCE_EM and ("!" <= text <= "~" or "\uf021" <= text <= "\uf07e")
        for text, advance in font_metrics.metrics.values()
    )


def detect_encoding_by_text(font: Font, glyphs: Sequence[Glyph]) -> str | None:
    """Return the encoding that fits the widths and the spelling of `glyphs`, if any."""
    sample = glyphs[:_MAX_SAMPLE_GLYPHS]
    sign_count = sum(glyph.is_zero_width for glyph in sample)
    if sign_count < max(_MIN_SIGN_COUNT, _MIN_SIGN_RATIO * len(sample)):
        return None
    codes, invalid_ratios = {glyph.code for glyph in sample}, {}
    for encoding in _CANDIDATES:
        texts = {code: decode_code(font, code, encoding) or "\ufffd" for code in codes}
        if _measure_width_agreement(sample, texts) >= _MIN_WIDTH_AGREEMENT:
            invalid_ratios[encoding] = _measure_invalid_word_ratio(sample, texts)
    best = min(invalid_ratios, key=invalid_ratios.__getitem__, default=None)
    return best if best and invalid_ratios[best] <= _MAX_INVALID_WORD_RATIO else None


def _measure_width_agreement(glyphs: Sequence[Glyph], texts: Mapping[int, str]) -> float:
    """Return the Jaccard index of the zero-width glyphs and those that `texts` makes nonspacing."""
    zero_width = {glyph for glyph in glyphs if glyph.is_zero_width}
    nonspacing = {glyph for glyph in glyphs if is_nonspacing(texts[glyph.code])}
    return len(zero_width & nonspacing) / len(zero_width | nonspacing)


def is_nonspacing(text: str) -> bool:
    """Return True if `text` is drawn above or below a letter, like the reph."""
    return text in ("र्", "र्ं") or (bool(text) and unicodedata.category(text[0]) == "Mn")


def _measure_invalid_word_ratio(glyphs: Sequence[Glyph], texts: Mapping[int, str]) -> float:
    words = "".join(
        texts[glyph.code] if are_in_same_word(previous, glyph) else " " + texts[glyph.code]
        for previous, glyph in zip([glyphs[0], *glyphs], glyphs, strict=False)
    ).split()
    return sum(bool(re.search(_INVALID_SPELLING, word)) for word in words) / len(words)
