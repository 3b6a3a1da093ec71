"""Collects the per-page statistics from which verdicts are computed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.layout.model import Line, Paragraph
from pdfminer_differences.options import Options
from pdfminer_differences.page.model import Page
from pdfminer_differences.page.ocr_layer import count_glyphs_under_images, is_ocr_layer
from pdfminer_differences.report import text_plausibility
from pdfminer_differences.report.model import PageReport
from pdfminer_differences.report.scan_detection import find_ocr_reason
from pdfminer_differences.report.verdicts import (
    DecodedCode,
    DefectiveSample,
    PageStatistics,
    RecoveryDiff,
    TextDefect,
    build_page_report,
)

_LEADER_CHARACTERS = " \xa0.·…_-"  # not counted: in a table of contents they outnumber the letters
_MAX_WORDS_PER_PAGE, _MAX_WORDS_PER_FONT = (
    300,
    1500,
)  # The limits give a sufficient sample that spans several pages
_MIN_SAMPLE_WORDS = 12  # A page has many blocks, and a shorter one may look implausible by chance


class PageSample(NamedTuple):
    """The part of a verdict's input that depends on one page only."""

    statistics: PageStatistics
    words_by_font: dict[Font, list[str]]


class PageStatisticsCollector:
    """With `is_thorough`, glyph outlines are checked on valid pages too, which is slow."""

    def __init__(self, options: Options, *, is_thorough: bool = False) -> None:
        self._pages: dict[int, PageStatistics] = {}
        self._words_by_font: dict[Font, list[str]] = defaultdict(list)
        self._defects_by_font: dict[Font, TextDefect | None] = {}
        self._recovery_diff, self._is_thorough = RecoveryDiff(options), is_thorough

    def add_page(self, page_number: int, page: Page) -> None:
        self.add_sample(sample_page(page_number, page))

    def add_sample(self, sample: PageSample) -> None:
        self._pages[sample.statistics.number] = sample.statistics
        for font, words in sample.words_by_font.items():
            if len(self._words_by_font[font]) < _MAX_WORDS_PER_FONT:
                self._words_by_font[font] += words
                self._defects_by_font.pop(font, None)

    def build_page_reports(self) -> list[PageReport]:
        return [self.pop_page_report(page_number) for page_number in list(self._pages)]

    def pop_page_report(self, page_number: int) -> PageReport:
        """Remove a page's statistics and return its report, based on the pages added so far."""
        statistics = self._pages.pop(page_number)
        for font in statistics.visible_counts.keys() - self._defects_by_font.keys():
            self._defects_by_font[font] = text_plausibility.detect_text_defect(
                self._words_by_font[font]
            )
        font_defects = {
            font: defect
            for font in statistics.visible_counts
            if (defect := self._defects_by_font[font])
        }
        return build_page_report(
            statistics, font_defects, self._recovery_diff.is_changed, self._is_thorough
        )


def sample_page(page_number: int, page: Page) -> PageSample:
    glyphs = [
        glyph for glyph in (*page.glyphs, *page.merged_glyphs) if glyph.run.font_metrics.resolver
    ]
    painted_runs = {run: bool(run.graphics_state.text_colors) for run in {g.run for g in glyphs}}
    counts = Counter(
        [
            (
                g.run.font_metrics,
                g.code,
                g.recovered_mapping,
                g.is_replaced,
                painted_runs[g.run],
            )
            for g in glyphs
        ]
    )
    visible_counts: Counter[Font] = Counter()
    decoded_counts: Counter[DecodedCode] = Counter()
    unmapped_count = 0
    for (face, code, page_mapping, is_replaced, is_painted), count in counts.items():
        assert face.resolver
        font, text = face.resolver.font, (page_mapping or face.resolver.resolve_code(code)).text
        unmapped_count += count * (text is None and not is_replaced)
        if font.is_icon_font:
            continue
        if text is None or text.strip(_LEADER_CHARACTERS):
            visible_counts[font] += count
        if not is_replaced:
            decoded_counts[DecodedCode(face.resolver, code, text, is_painted)] += count
    hidden_counts = Counter(
        reason for glyph, reason in page.hidden_glyphs.items() if not glyph.text.isspace()
    )
    is_ocr = is_ocr_layer(page.glyphs, page.content.graphics_objects, page.crop_box)
    ocr_reason = find_ocr_reason(page, is_ocr)
    words_by_font, defective_samples = _collect_words(page, has_unmapped_glyphs=unmapped_count > 0)
    under_image_count = count_glyphs_under_images(
        page.glyphs, page.content.graphics_objects, page.crop_box
    )
    statistics = PageStatistics(
        page_number,
        len(glyphs),
        unmapped_count,
        visible_counts,
        decoded_counts,
        defective_samples,
        ocr_reason,
        hidden_counts,
        is_ocr,
        under_image_count,
    )
    return PageSample(statistics, words_by_font)


def _collect_words(
    page: Page, has_unmapped_glyphs: bool
) -> tuple[dict[Font, list[str]], list[DefectiveSample]]:
    """Return a sample of each font's words, and the blocks that are implausible alone."""
    page_words: dict[Font, list[str]] = defaultdict(list)
    defective_samples = []
    get_text = _get_text_or_replacement if has_unmapped_glyphs else attrgetter("text")
    for block in page.blocks_or_lines:
        for font, words in _group_words_by_font(block.lines, get_text).items():
            page_words[font] += words
            is_prose = len(words) >= _MIN_SAMPLE_WORDS and isinstance(block, Paragraph)
            if is_prose and (
                defect := text_plausibility.detect_text_defect(words[:_MAX_WORDS_PER_PAGE])
            ):
                defective_samples.append(DefectiveSample(font, defect, sum(map(len, words))))
    samples = {font: words[:_MAX_WORDS_PER_PAGE] for font, words in page_words.items()}
    return samples, defective_samples


def _get_text_or_replacement(glyph: Glyph) -> str:
    return "\ufffd" if glyph.is_unmapped else glyph.text


def _group_words_by_font(
    lines: Iterable[Line], get_text: Callable[[Glyph], str]
) -> dict[Font, list[str]]:
    words_by_font: dict[Font, list[str]] = defaultdict(list)
    get_resolver = attrgetter("run.font_metrics.resolver")
    for word in (word for line in lines for word in line.words):
        for resolver, glyphs in groupby(word.glyphs, get_resolver):
            if resolver and not resolver.font.is_icon_font:
                words_by_font[resolver.font] += "".join(map(get_text, glyphs)).split()
    return words_by_font
