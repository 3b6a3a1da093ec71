"""Computes verdicts: whether the text is usable, or else whether recovery or OCR would fix it."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.locks import LOCK
from pdfminer_differences.options import Options
from pdfminer_differences.pdf.damage import MISSING_PAGES, NO_PAGE_TREE
from pdfminer_differences.report.model import PageReport, Verdict


class DecodedCode(NamedTuple):
    """A character code with the text that it was mapped to on a page."""

    resolver: FontResolver
    code: int
    text: str | None
    is_painted: bool


class RecoveryDiff:
    """Finds what `recover=True` would change, with a second resolver instead of a second pass."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._recovering_resolvers: dict[FontResolver, FontResolver] = {}

    def is_changed(self, decoded: DecodedCode) -> bool:
        resolver, code, text, is_painted = decoded
        facts = resolver.font.dictionary
        if self._options.recover or not (facts.program or facts.char_procs):
            return False
        if text is not None and not is_painted:  # an invisible glyph's outline may be a placeholder
            return False
        if text is None and not self._options.is_on("recover") and _needs_line_context(resolver):
            return True
        if resolver not in self._recovering_resolvers:
            self._recovering_resolvers[resolver] = resolver.with_options(
                replace(self._options, recover=True)
            )
        mapping = self._recovering_resolvers[resolver].resolve_code(code)
        # The page's context may have chosen among candidates (l or I), and would do so with
        # recovery too.
        is_known = mapping.text == resolver.resolve_code(code).text or text in mapping.candidates
        return mapping.text != text and not is_known


def _needs_line_context(resolver: FontResolver) -> bool:
    """Return True for a bitmap font with no baseline, which is recovered from the page's lines."""
    if not resolver.font.dictionary.char_procs:
        return False
    with LOCK:  # imported lazily, because these modules load numpy
        from pdfminer_differences.recovery.outline_glyphs import get_bitmap_set
        from pdfminer_differences.recovery.type3 import Type3BitmapSet

        shapes = get_bitmap_set(resolver.font)
        return isinstance(shapes, Type3BitmapSet) and shapes.lacks_baseline


# A page is invalid only if it exceeds both limits, so isolated glyphs are tolerated.
_MAX_INVALID_RATIO, _MAX_INVALID_GLYPHS = 0.05, 3
_MAX_CHANGED_RATIO = 0.01  # lower, because a wrong letter is less noticeable than an unmapped one
# This many glyphs of one defective font or block invalidate a page of any length.
_GLYPHS_PER_LINE = 30
# A font is invalid on a page above this unmapped ratio. Bullets and symbols use fewer codes.
_MAX_FONT_UNMAPPED_RATIO, _MIN_UNMAPPED_CODES = 0.2, 8

TextDefect = str  # an entry of `PageReport.reasons`
UNMAPPED_GLYPHS = "glyphs with no text"
PRIVATE_USE = "private-use characters"
WRONG_MAPPING = "glyphs whose shapes say otherwise"
NO_PAGES = "no pages found"


class DefectiveSample(NamedTuple):
    """The text of one font in one block, which is implausible by itself."""

    font: Font
    defect: TextDefect
    glyph_count: int


class PageStatistics(NamedTuple):
    number: int
    glyph_count: int
    unmapped_count: int
    visible_counts: Counter[Font]  # excluding spaces, leaders and icons
    decoded_counts: Counter[DecodedCode]  # excluding glyphs replaced by /ActualText
    defective_samples: list[DefectiveSample]
    ocr_reason: str | None  # from `find_ocr_reason`
    hidden_counts: Counter[str]  # by reason
    is_ocr_layer: bool
    under_image_count: int  # glyphs that an image may cover


def build_page_report(
    statistics: PageStatistics,
    font_defects: Mapping[Font, TextDefect],
    would_change: Callable[[DecodedCode], bool],
    is_thorough: bool,
) -> PageReport:
    """`font_defects` has the fonts whose text is implausible across the document."""
    invalid_counts = _count_invalid_glyphs(statistics, font_defects)
    by_reason: Counter[str] = Counter()
    for (_, defect), count in invalid_counts.items():
        by_reason[defect] += count
    reasons = [reason for reason, _ in by_reason.most_common()]
    verdict: Verdict = "ocr" if invalid_counts else "good"
    changed_counts: Counter[DecodedCode] = Counter()
    if (
        is_thorough or (invalid_counts and not statistics.ocr_reason)
    ) and not statistics.is_ocr_layer:
        changed_counts.update(
            {
                decoded: n
                for decoded, n in statistics.decoded_counts.items()
                if would_change(decoded)
            }
        )
    if statistics.ocr_reason:
        verdict, reasons = "ocr", [statistics.ocr_reason, *reasons]
    elif (
        invalid_counts
        and 2 * _count_recoverable_glyphs(invalid_counts, changed_counts) > invalid_counts.total()
    ):
        verdict = "recover"
    elif not invalid_counts and _is_significant_change(
        changed_counts, statistics.visible_counts.total()
    ):
        verdict = "recover"
        reasons = sorted(
            {_classify_unmapped_text(decoded.text) or WRONG_MAPPING for decoded in changed_counts}
        )
    unmapped_ratio = statistics.unmapped_count / (statistics.glyph_count or 1)
    hidden_counts = dict(statistics.hidden_counts.most_common())
    counts = statistics.number, statistics.glyph_count, statistics.unmapped_count, unmapped_ratio
    details = (
        hidden_counts,
        statistics.is_ocr_layer,
        changed_counts.total(),
        statistics.under_image_count,
    )
    return PageReport(*counts, verdict, reasons, *details)


def _is_significant_change(changed_counts: Counter[DecodedCode], total: int) -> bool:
    """Return True if the changes affect many glyphs, or any digit.

    A reader cannot detect a wrong digit: 218 for −18.
    """
    if any(decoded.text and decoded.text.isdigit() for decoded in changed_counts):
        return True
    count = changed_counts.total()
    return count > _MAX_CHANGED_RATIO * total and (
        count > _MAX_INVALID_GLYPHS or count > _MAX_INVALID_RATIO * total
    )


def _count_invalid_glyphs(
    statistics: PageStatistics, font_defects: Mapping[Font, TextDefect]
) -> Counter[tuple[Font, TextDefect]]:
    """Count invalid glyphs by font and defect. The result is empty if they are within tolerance."""
    invalid_counts = Counter(
        {
            (font, font_defects[font]): n
            for font, n in statistics.visible_counts.items()
            if font in font_defects
        }
    )
    for font, defect, count in statistics.defective_samples:
        if font not in font_defects:
            invalid_counts[font, defect] += count
    is_invalid = any(count >= _GLYPHS_PER_LINE for count in invalid_counts.values())
    unmapped_counts: Counter[Font] = Counter()
    unmapped_code_counts: Counter[Font] = Counter()
    for decoded, count in statistics.decoded_counts.items():
        if (font := decoded.resolver.font) not in font_defects and (
            reason := _classify_unmapped_text(decoded.text)
        ):
            invalid_counts[font, reason] += count
            unmapped_counts[font] += count
            unmapped_code_counts[font] += 1
    for font, count in unmapped_counts.items():
        exceeds_ratio = (
            count > _MAX_FONT_UNMAPPED_RATIO * statistics.visible_counts[font]
            and unmapped_code_counts[font] >= _MIN_UNMAPPED_CODES
        )
        is_invalid |= exceeds_ratio and statistics.visible_counts[font] >= _GLYPHS_PER_LINE
    total, count = statistics.visible_counts.total(), invalid_counts.total()
    is_invalid |= count > _MAX_INVALID_RATIO * total and (
        count > _MAX_INVALID_GLYPHS or count == total
    )
    return invalid_counts if is_invalid else Counter()


def _classify_unmapped_text(text: str | None) -> TextDefect | None:
    category = "Cc" if text is None else unicodedata.category(text[:1] or " ")
    return {"Cc": UNMAPPED_GLYPHS, "Co": PRIVATE_USE}.get(category)


def _count_recoverable_glyphs(
    invalid_counts: Counter[tuple[Font, TextDefect]], changed_counts: Counter[DecodedCode]
) -> int:
    """Return how many of the `invalid_counts` recovery would fix.

    An unmapped glyph counts only if it changes. A font with implausible text counts in full if any
    of its glyphs changes.
    """
    recovered_counts: Counter[tuple[Font, TextDefect | None]] = Counter()
    for decoded, count in changed_counts.items():
        recovered_counts[decoded.resolver.font, _classify_unmapped_text(decoded.text)] += count
    fonts = {font for font, _ in recovered_counts}
    return sum(
        recovered_counts[font, defect]
        if defect in (UNMAPPED_GLYPHS, PRIVATE_USE)
        else count * (font in fonts)
        for (font, defect), count in invalid_counts.items()
    )


def compute_document_verdict(
    pages: Sequence[PageReport], repairs: Sequence[str]
) -> tuple[Verdict, list[str]]:
    """Return the worst verdict of `pages`, and all their reasons in order of frequency."""
    # `good` would imply that there is text. Another program may still render the file for OCR.
    if not pages:
        return "ocr", [NO_PAGES]
    invalid_pages = [page for page in pages if page.verdict != "good"]
    verdicts = {page.verdict for page in invalid_pages}
    worst_verdict: Verdict = "ocr" if "ocr" in verdicts else "recover" if verdicts else "good"
    reasons = Counter(reason for page in invalid_pages for reason in page.reasons)
    page_losses = [repair for repair in repairs if repair in (MISSING_PAGES, NO_PAGE_TREE)]
    return "ocr" if page_losses else worst_verdict, [
        *(reason for reason, _ in reasons.most_common()),
        *page_losses,
    ]
