"""Counts the pages and glyphs that a command has extracted from one file."""

__lazy_modules__ = ["pdfminer_differences.report.verdicts"]

from collections.abc import Iterable
from dataclasses import dataclass

from pdfminer.pdfpage import PDFPage

from pdfminer_differences.adapters.pdfminer.document import (
    DocumentResourceManager,
)
from pdfminer_differences.cli.arguments import require_first_page
from pdfminer_differences.cli.errors import UserError
from pdfminer_differences.fonts.overrides import OverrideRule
from pdfminer_differences.options import Options
from pdfminer_differences.page.model import LayoutRequest, Page
from pdfminer_differences.report.verdicts import NO_PAGES


@dataclass
class ExtractionStats:
    """Page and glyph counts of one file, which show whether its output is usable text."""

    page_count: int = 0
    glyph_count: int = 0
    unmapped_count: int = 0
    has_text: bool = False  # a glyph is mapped to text other than whitespace
    lost_page_count: int = 0  # damaged pages without any recovered content

    def add_page(self, page: Page) -> None:
        self.page_count += 1
        self.lost_page_count += page.is_incomplete and not (
            page.glyphs or page.content.graphics_objects
        )
        self.glyph_count += len(page.glyphs) + len(page.merged_glyphs)
        texts: Iterable[str] = page.glyph_texts
        if any(font.has_unmapped_codes for font in page.fonts):
            self.unmapped_count += sum(
                glyph.is_unmapped for glyph in (*page.glyphs, *page.merged_glyphs)
            )
            texts = (glyph.text for glyph in page.glyphs if not glyph.is_unmapped)
        self.has_text = self.has_text or any(text.strip() for text in texts)

    def add_stats(self, other: ExtractionStats) -> None:
        self.page_count += other.page_count
        self.glyph_count += other.glyph_count
        self.unmapped_count += other.unmapped_count
        self.has_text |= other.has_text
        self.lost_page_count += other.lost_page_count


def require_readable_pages(
    file_name: str, first_page: int | None, stats: ExtractionStats, has_pages: bool
) -> None:
    """Raise UserError if the file has no pages, lacks `first_page`, or lost every page read."""
    require_first_page(file_name, first_page, stats.page_count)
    if not has_pages:
        raise UserError(NO_PAGES, file_name)
    if 0 < stats.lost_page_count == stats.page_count:
        raise UserError("the content of every page is unreadable", file_name)


class StatsCollector(DocumentResourceManager):
    def __init__(self, caching: bool, options: Options) -> None:
        super().__init__(caching, options)
        self.stats = ExtractionStats()
        self.worker_rules: set[OverrideRule] = set()  # used on the pages that workers have read

    @property
    def used_rules(self) -> set[OverrideRule]:
        return super().used_rules | self.worker_rules

    def receive_page(self, source: PDFPage, page: Page | None) -> None:
        self.stats.add_page(page or self.read_page(source, LayoutRequest()))
