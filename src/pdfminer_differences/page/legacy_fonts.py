"""Converts the glyphs of 8-bit Indic fonts to Unicode syllables."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from pdfminer_differences.content.model import FontMetrics, Glyph
from pdfminer_differences.fonts.mapping import UNMAPPED, Source, UnicodeMapping
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.fonts.sources.legacy_indic import (
    HOOK,
    decode_code,
    detect_encoding_by_name,
)
from pdfminer_differences.page.legacy_detection import (
    detect_encoding_by_text,
    has_zero_width_ascii,
    is_nonspacing,
)
from pdfminer_differences.page.model import Page, Step
from pdfminer_differences.page.syllables import merge_syllables

_USER_SOURCES = (Source.OVERRIDE, Source.REFERENCE)
# By the text of a glyph: the endings of an earlier glyph that it completes, and the results.
_COMPOSITIONS = {
    "ा": {"अ": "आ", "े": "ो", "ै": "ौ"},
    "े": {"आ": "ओ", "ए": "ऐ", "ा": "ो"},
    "ै": {"आ": "औ", "ा": "ौ"},
    "ॅ": {"आ": "ऑ", "ा": "ॉ"},
    "ो": {"अ": "ओ"},
    "ौ": {"अ": "औ"},
    "ॉ": {"अ": "ऑ"},
    "ं": {"ॅ": "ँ", "ॉ": "ाँ", "ऑ": "आँ"},
    "र्": {"इ": "ई"},
    "र्ं": {"इ": "ईं"},
    HOOK: {"प": "फ", "भ": "झ", "उ": "ऊ", "त्र": "क्र", "त्त": "क्त", "व": "क"},
    "ா": {"ு": "ூ"},
    "ூ": {"ு": "ூ"},
    "ௗ": {"ஒ": "ஔ"},
}
# The stem of these vowel signs completes a half form. Maps each sign to what remains of it.
_STEM_REMAINDERS = {"ा": "", "ो": "े", "ौ": "ै", "ॉ": "ॅ"}
_MAX_INTERVENING_SIGNS = 3  # between the parts of a letter
_TAMIL_RA_SIGNS = ("்", "ி", "ீ")


def _find_candidate_fonts(page: Page) -> dict[FontMetrics, FontResolver]:
    return {
        metrics: metrics.resolver
        for metrics in {run.font_metrics for run in page.content.runs}
        if metrics.resolver
        and (detect_encoding_by_name(metrics.resolver.font) or has_zero_width_ascii(metrics))
    }


def _convert_legacy_fonts(page: Page) -> None:
    fonts = _find_candidate_fonts(page)
    glyphs_by_font: dict[FontResolver, list[Glyph]] = defaultdict(list)
    for glyph in page.glyphs:
        resolver = fonts.get(glyph.run.font_metrics)
        if resolver and not glyph.is_replaced and glyph.mapping.source not in _USER_SOURCES:
            glyphs_by_font[resolver].append(glyph)
    decoded: set[Glyph] = set()
    for resolver, glyphs in glyphs_by_font.items():
        font = resolver.font
        if encoding := detect_encoding_by_name(font) or detect_encoding_by_text(font, glyphs):
            _decode_glyphs(resolver, glyphs, encoding)
            decoded.update(glyphs)
    glyphs = [glyph for glyph in page.glyphs if glyph in decoded]
    _resolve_homoglyphs(glyphs)
    page.mark_merged(_compose_letters(glyphs))
    glyphs = [glyph for glyph in page.glyphs if glyph in decoded]
    for glyph in glyphs:
        if glyph.text == HOOK and glyph.resolver:
            glyph.recovered_mapping = UNMAPPED
            glyph.text = glyph.resolver.format_mapping(glyph.code, UNMAPPED)
    if page.resolver_options.is_on("logical_order"):
        page.mark_merged(merge_syllables(glyphs))


def _decode_glyphs(resolver: FontResolver, glyphs: list[Glyph], encoding: str) -> None:
    @cache
    def get_mapping(code: int) -> UnicodeMapping:
        if text := decode_code(resolver.font, code, encoding):
            return UnicodeMapping(text, Source.CODE_PAGE)
        declared = resolver.resolve_without_recovery(code)
        return declared if declared.source is Source.BLANK else UNMAPPED

    for glyph in glyphs:
        glyph.recovered_mapping = mapping = get_mapping(glyph.code)
        glyph.text = resolver.format_mapping(glyph.code, mapping)


def _resolve_homoglyphs(glyphs: list[Glyph]) -> None:
    """Select the text of each glyph that serves for two characters, from its neighbors."""
    texts = ["", "", *(glyph.text for glyph in glyphs), ""]
    for glyph, earlier, previous, following in zip(
        glyphs, texts, texts[1:], texts[3:], strict=False
    ):
        if glyph.text == "ா" and following in _TAMIL_RA_SIGNS:
            glyph.text = "ர"
        elif glyph.text == "ள" and (earlier == "ெ" or previous == "ஒ"):
            glyph.text = "ள" if following in (*_TAMIL_RA_SIGNS, "ா") else "ௗ"
        elif glyph.text == "ः" and not "ँ" <= previous[-1:] <= "ौ":
            glyph.text = ":"


def _compose_letters(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Merge the glyphs that draw one character together. Yield those that are to be removed."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        for earlier in reversed(kept[-_MAX_INTERVENING_SIGNS - 1 :]):
            if earlier.is_near(glyph) and (text := _compose_texts(earlier.text, glyph.text)):
                yield from earlier.merge_glyphs([glyph], text)
                break
            if not is_nonspacing(earlier.text):
                kept.append(glyph)
                break
        else:
            kept.append(glyph)


def _compose_texts(first: str, second: str) -> str | None:
    if first == second and is_nonspacing(first):
        return first  # a sign that was typed twice is seen once
    if second in _STEM_REMAINDERS and first.endswith("्") and not is_nonspacing(first):
        return first[:-1] + _STEM_REMAINDERS[second]
    for ending, composed in _COMPOSITIONS.get(second, {}).items():
        if first.endswith(ending):
            return first.removesuffix(ending) + composed
    return None


CONVERT_LEGACY_FONTS = Step(
    "convert_legacy_fonts",
    None,
    lambda page: bool(_find_candidate_fonts(page)),
    _convert_legacy_fonts,
)
