"""The recovery steps that need page context. They keep no state between pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.data.unicode import get_script
from pdfminer_differences.fonts.mapping import RejectedMapping, Source, UnicodeMapping
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.layout.lines import find_lines_in_content_order
from pdfminer_differences.layout.model import LayoutParams
from pdfminer_differences.page.model import Page, Step
from pdfminer_differences.page.type3_bboxes import assign_line_bboxes, group_bitmap_lines
from pdfminer_differences.recovery.shape_corrector import (
    get_width_statistics,
    has_embedded_glyphs,
    lacks_meaning,
    may_mismap_letters,
)
from pdfminer_differences.recovery.word_anomalies import iter_intruding_glyphs

if TYPE_CHECKING:
    from pdfminer_differences.recovery.glyph_bitmap import GlyphBitmap
    from pdfminer_differences.recovery.type3 import Type3BitmapSet

_UNMEASURED_SOURCES = (Source.MISS, Source.OVERRIDE)  # an override provides text, but no bbox

_MIN_SAMPLE_GLYPHS, _MAX_SAMPLE_GLYPHS = 30, 300  # per font and page

_MIN_FIT_RATIO = 0.8  # of a glyph's occurrences; part numbers and names mix categories


def _find_unmapped_type3_fonts(page: Page) -> set[FontResolver]:
    """Return the Type 3 fonts that have an unmapped glyph on `page`."""
    fonts = {
        resolver
        for resolver in page.fonts
        if resolver.font.dictionary.char_procs and resolver.has_unmapped_codes
    }
    return {
        font
        for font, glyphs in _group_glyphs_by_font(page, fonts).items()
        if any(font.resolve_code(code).text is None for code in {glyph.code for glyph in glyphs})
    }


def _group_glyphs_by_font(page: Page, fonts: set[FontResolver]) -> dict[FontResolver, list[Glyph]]:
    """Return the glyphs on `page` of each of `fonts`, without visiting the other glyphs."""
    by_font: dict[FontResolver, list[Glyph]] = defaultdict(list)
    for string in page.strings if fonts else ():
        if (resolver := string[0].run.font_metrics.resolver) and resolver in fonts:
            by_font[resolver] += string
    return by_font


def _find_fonts_without_baseline(page: Page) -> dict[FontResolver, Type3BitmapSet]:
    # These import numpy.
    from pdfminer_differences.recovery.outline_glyphs import get_bitmap_set
    from pdfminer_differences.recovery.type3 import Type3BitmapSet

    bitmap_sets = {
        resolver: get_bitmap_set(resolver.font) for resolver in _find_unmapped_type3_fonts(page)
    }
    return {
        f: s for f, s in bitmap_sets.items() if isinstance(s, Type3BitmapSet) and s.lacks_baseline
    }


def _recover_renumbered_bitmaps(page: Page) -> None:
    """Recognize renumbered bitmap fonts, with metrics from their glyph positions on `page`."""
    from pdfminer_differences.recovery.shape_verifier import convert_to_mapping
    from pdfminer_differences.recovery.type3 import GlyphOccurrence, recognize_lines

    bitmaps = _collect_page_bitmaps(page)
    if not bitmaps:
        return
    bboxes = {glyph: (i.left, i.bottom, i.right, i.top) for glyph, i in bitmaps.items()}
    lines = group_bitmap_lines(bboxes)
    occurrences = [
        [GlyphOccurrence((glyph.resolver, glyph.code), bitmaps[glyph]) for glyph in line]
        for line in lines
    ]
    recognitions, line_metrics = recognize_lines(occurrences)
    for line, (em, baseline) in zip(lines, line_metrics, strict=True):
        assign_line_bboxes(line, em, baseline)
    for glyph in bitmaps:
        if glyph.resolver and glyph.is_unmapped:
            glyph.set_recovered_mapping(
                convert_to_mapping(recognitions[glyph.resolver, glyph.code])
            )


def _collect_page_bitmaps(page: Page) -> dict[Glyph, GlyphBitmap]:
    """Return the bitmap, in page space, of each glyph that needs a bbox."""
    bitmap_sets = _find_fonts_without_baseline(page)
    bitmaps, positioning_glyphs = {}, []

    @cache
    def get_scaled_bitmap(resolver: FontResolver, code: int, unit: float) -> GlyphBitmap | None:
        bitmap = bitmap_sets[resolver].get_bitmap(code)
        return bitmap and bitmap_sets[resolver].normalize_orientation(bitmap).scale_metrics(unit)

    for glyph in page.glyphs:
        resolver = glyph.resolver
        if (
            not resolver
            or resolver not in bitmap_sets
            or glyph.mapping.source not in _UNMEASURED_SOURCES
        ):
            continue
        bitmap = bitmap_sets[resolver].get_bitmap(glyph.code)
        a, b, c, d, x, y = glyph.matrix
        if bitmap and bitmap.is_blank and glyph.is_unmapped:
            # Ghostscript draws a blank glyph for each small move of the text position.
            glyph.set_recovered_mapping(UnicodeMapping("", Source.SHAPE, 1))
            positioning_glyphs.append(glyph)
        elif bitmap and a > 0 and d and not b and not c:
            unit = abs(d * glyph.run.size * resolver.font.dictionary.matrix[3])
            bitmap = get_scaled_bitmap(resolver, glyph.code, unit)
            if bitmap and not (page_bitmap := bitmap.translate_bbox(x, y)).is_blank:
                bitmaps[glyph] = page_bitmap
    page.mark_merged(positioning_glyphs)
    return bitmaps


def _find_unverified_fonts(page: Page) -> set[FontResolver]:
    if page.resolver_options.recover:  # every glyph has already been verified
        return set()
    embedded = (resolver for resolver in page.fonts if has_embedded_glyphs(resolver.font))
    return {resolver for resolver in embedded if not any(get_width_statistics(resolver.font)[:2])}


def _verify_garbled_fonts(page: Page) -> None:
    """Verify a font's shapes if its widths cannot confirm its mappings and its text is garbled."""
    for resolver, glyphs in _group_glyphs_by_font(page, _find_unverified_fonts(page)).items():
        if len(glyphs) >= _MIN_SAMPLE_GLYPHS and _is_garbled(glyphs[:_MAX_SAMPLE_GLYPHS]):
            for glyph in glyphs:
                _verify_glyph(resolver, glyph)
            page.clear_caches()


def _verify_glyph(resolver: FontResolver, glyph: Glyph) -> None:
    """Check the shape of `glyph` if it is painted. A correction applies to this occurrence only."""
    if glyph.run.graphics_state.text_colors and not glyph.recovered_mapping:
        mapping = resolver.resolve_with_shape_check(glyph.code)
        if mapping != glyph.mapping:
            glyph.recovered_mapping = mapping
            glyph.text = resolver.format_mapping(glyph.code, mapping)


def _find_intruding_codes(page: Page) -> set[tuple[FontResolver, int]]:
    """Return the font and code of each symbol or digit that is inside a word on `page`."""
    if page.resolver_options.recover:  # every glyph has already been verified
        return set()
    fonts = {resolver for resolver in page.fonts if may_mismap_letters(resolver.font)}
    return {
        (resolver, glyph.code)
        for glyph in (iter_intruding_glyphs(page.glyphs) if fonts else ())
        if (resolver := glyph.resolver) and resolver in fonts
    }


def _verify_intruding_glyphs(page: Page) -> None:
    """Verify every occurrence of those codes, since a letter also starts and ends words."""
    codes = _find_intruding_codes(page)
    for glyph in page.glyphs:
        if (resolver := glyph.resolver) and (resolver, glyph.code) in codes:
            _verify_glyph(resolver, glyph)


def _is_garbled(glyphs: list[Glyph]) -> bool:
    from pdfminer_differences.layout import garbled_text  # its patterns are slow to compile

    lines = find_lines_in_content_order(glyphs, LayoutParams(), reorder_backfilled=False)
    words = [word for line in lines for word in line.text.split()]
    return garbled_text.is_garbled_text(words) or garbled_text.has_rare_ideographs("".join(words))


def _find_invisible_glyphs(page: Page) -> list[Glyph]:
    """Return the unpainted glyphs, if a font on `page` has corrected mappings."""
    if not any(font.has_rejected_mappings or font.has_ambiguous_mappings for font in page.fonts):
        return []
    return [
        glyph
        for string in page.strings
        if not ((state := string[0].run.graphics_state).text_colors or state.is_text_clipping)
        for glyph in string
    ]


def _restore_invisible_text(page: Page) -> None:
    """Revert corrections in unpainted text: an OCR layer's font may have arbitrary outlines."""
    for glyph in _find_invisible_glyphs(page):
        resolver = glyph.resolver
        if resolver and (glyph.mapping.rejected_mapping or glyph.mapping.candidates):
            declared = resolver.resolve_without_recovery(glyph.code)
            if not lacks_meaning(declared.text):
                glyph.recovered_mapping, glyph.text = (
                    declared,
                    resolver.format_mapping(glyph.code, declared),
                )


def _has_ambiguous_glyphs(page: Page) -> bool:
    fonts = {font for font in page.fonts if font.has_ambiguous_mappings or font.has_unmapped_codes}
    by_font = _group_glyphs_by_font(page, fonts)
    return any(glyph.mapping.candidates for glyphs in by_font.values() for glyph in glyphs)


def _resolve_ambiguous_glyphs(page: Page) -> None:
    """Select each ambiguous glyph's category, case and script from its neighbors."""
    contexts: dict[object, list[tuple[Glyph, str, str]]] = defaultdict(list)
    lines = find_lines_in_content_order(page.glyphs, LayoutParams(), reorder_backfilled=False)
    for word in (word for line in lines for word in line.words):
        for context in _iter_ambiguous_glyphs(word.glyphs):
            contexts[context[0].resolver, context[0].code].append(context)
    for occurrences in contexts.values():
        if mapping := _select_candidate(
            occurrences[0][0].mapping, [(before, after) for _, before, after in occurrences]
        ):
            for glyph, _, _ in occurrences:
                glyph.set_recovered_mapping(mapping)


def _iter_ambiguous_glyphs(glyphs: Sequence[Glyph]) -> Iterator[tuple[Glyph, str, str]]:
    """Yield each ambiguous glyph of a word, with the unambiguous character on each side."""

    def get_neighbor_text(index: int, step: int) -> str:
        other = glyphs[index + step] if 0 <= index + step < len(glyphs) else None
        if not other or other.is_unmapped:
            return ""
        traits = {
            (_classify_character(text), _get_word_script(text))
            for text in (other.text, *other.mapping.candidates)
        }
        return other.text if len(traits) == 1 else ""

    for index, glyph in enumerate(glyphs):
        if glyph.mapping.candidates:
            yield glyph, get_neighbor_text(index, -1)[-1:], get_neighbor_text(index, 1)[:1]


def _select_candidate(
    mapping: UnicodeMapping, contexts: list[tuple[str, str]]
) -> UnicodeMapping | None:
    """Return a mapping for the candidate that fits the most `contexts`; None if undecided."""
    fit_counts = {
        text: sum(_fits_context(text, before, after) for before, after in contexts)
        for text in mapping.candidates
    }
    best, second, *_ = sorted(fit_counts, key=fit_counts.__getitem__, reverse=True)
    if fit_counts[best] == fit_counts[second] or fit_counts[best] < _MIN_FIT_RATIO * len(contexts):
        return None
    # The declared text competes with the shape.
    if mapping.source not in (Source.SHAPE, Source.MISS):
        rejected = RejectedMapping(
            mapping.text or "", "contradicted by glyph shape and word context"
        )
        return (
            None
            if best == mapping.text
            else UnicodeMapping(best, Source.SHAPE, _MIN_FIT_RATIO, rejected)
        )
    confidence = mapping.confidence if best == mapping.text else _MIN_FIT_RATIO
    return UnicodeMapping(best, Source.SHAPE, confidence)


def _fits_context(text: str, before: str, after: str) -> bool:
    scripts = {_get_word_script(before), _get_word_script(after)} - {""}
    if _get_word_script(text) and scripts and _get_word_script(text) not in scripts:
        return False
    categories = {_classify_character(before), _classify_character(after)} - {""}
    if not _classify_character(text):
        return not categories - {"digit"}
    if _classify_character(text) == "digit":
        return not categories or "digit" in categories
    if _classify_character(text) == "uppercase":
        return categories != {"digit"} and _classify_character(before) != "lowercase"
    return categories != {"digit"} and not (
        _classify_character(text) == "lowercase" and _classify_character(after) == "uppercase"
    )


def _classify_character(text: str) -> str:
    """Return the category of `text`, or "" unless it is a letter or digit."""
    if text.isdigit():
        return "digit"
    if not text.isalpha():
        return ""
    return "lowercase" if text[0].islower() else "uppercase" if text[0].isupper() else "caseless"


def _get_word_script(text: str) -> str:
    """Return a letter's script. Hiragana counts as Han, since they mix within a word."""
    return (get_script(text[0]) or "").replace("Hiragana", "Han") if text.isalpha() else ""


RECOVER_RENUMBERED_BITMAPS = Step(
    "recover_renumbered_bitmaps",
    "recover",
    lambda page: bool(_find_unmapped_type3_fonts(page)),
    _recover_renumbered_bitmaps,
)
VERIFY_GARBLED_FONTS = Step(
    "detect_garbled_text",
    "recover",
    lambda page: bool(_find_unverified_fonts(page)),
    _verify_garbled_fonts,
    keeps_caches=True,
)
VERIFY_INTRUDING_GLYPHS = Step(
    "verify_intruding_glyphs",
    "recover",
    lambda page: bool(_find_intruding_codes(page)),
    _verify_intruding_glyphs,
)
RESTORE_INVISIBLE_TEXT = Step(
    "restore_unpainted",
    "recover",
    lambda page: bool(_find_invisible_glyphs(page)),
    _restore_invisible_text,
)
RESOLVE_AMBIGUOUS_GLYPHS = Step(
    "resolve_ambiguous_glyphs", "recover", _has_ambiguous_glyphs, _resolve_ambiguous_glyphs
)
