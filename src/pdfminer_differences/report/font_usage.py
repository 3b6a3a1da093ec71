"""Collects a document's fonts, and counts the extracted glyphs of each."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from pdfminer.pdffont import PDFFont
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFObjRef

from pdfminer_differences.adapters.pdfminer.document import DocumentResourceManager, PageSelection
from pdfminer_differences.adapters.pdfminer.fonts import ResolvedFont
from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.fonts.dictionary_reader import FontSpec
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.mapping import UnicodeMapping
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.options import Options
from pdfminer_differences.page.model import LayoutRequest, Page
from pdfminer_differences.pdf.annotations import find_normal_appearance
from pdfminer_differences.pdf.bounded_resolver import BoundedObjectResolver
from pdfminer_differences.report.page_statistics import PageStatisticsCollector

PageCallback = Callable[[int, Page], None]  # receives each processed page and its page number


@dataclass
class FontUsage:
    pdfminer_font: ResolvedFont
    font_dictionary: FontSpec
    object_number: int | None
    # Keyed by code and mapping, because recovery may map a code on one page only.
    glyph_counts: Counter[tuple[int, UnicodeMapping]] = field(default_factory=Counter)
    is_flipped: bool = False  # the CTM and /FontMatrix together mirror its glyph space

    @property
    def font(self) -> Font:
        return self.pdfminer_font.resolver.font

    @property
    def codes(self) -> list[int]:
        return sorted({code for code, _ in self.glyph_counts})


class FontUsageCollector(DocumentResourceManager):
    def __init__(self, options: Options, page_callback: PageCallback | None = None) -> None:
        super().__init__(True, options)
        self._page_callback = page_callback
        self.usages: dict[object, FontUsage] = {}
        self.statistics = PageStatisticsCollector(options, is_thorough=True)
        self._usage_by_resolver: dict[FontResolver, FontUsage] = {}
        self._objects = BoundedObjectResolver(FontDiagnostics(quiet=True))
        self._scanned_resources: dict[int, object] = {}

    def collect_usage(self, file: BinaryIO, selection: PageSelection) -> None:
        for page_number, pdf_page in self.iter_pages(file, selection):
            self._scan_resources(pdf_page)
            self._add_page(page_number, self.read_page(pdf_page, LayoutRequest()))

    def get_font(self, objid: object, spec: FontSpec) -> PDFFont:
        key = objid or (("direct", id(spec)) if spec else "undefined")
        if key not in self.usages:
            font = super().get_font(objid, spec)
            assert isinstance(font, ResolvedFont)
            usage = FontUsage(font, spec, objid if isinstance(objid, int) else None)
            self.usages[key] = self._usage_by_resolver[font.resolver] = usage
        return self.usages[key].pdfminer_font

    def _add_page(self, page_number: int, page: Page) -> None:
        if self._page_callback:
            self._page_callback(page_number, page)
        counts = Counter(
            [
                (glyph.run.font_metrics, glyph.code, glyph.recovered_mapping)
                for glyph in (*page.glyphs, *page.merged_glyphs)
            ]
        )
        for (face, code, page_mapping), count in counts.items():
            if face.resolver:
                usage = self._usage_by_resolver[face.resolver]
                usage.glyph_counts[code, page_mapping or face.resolver.resolve_code(code)] += count
        for face, run in {run.font_metrics: run for run in page.content.runs}.items():
            if face.resolver:
                a, b, c, d, _, _ = run.matrix
                is_flipped = (a * d - b * c) * face.axis_signs[0] * face.axis_signs[1] < 0
                self._usage_by_resolver[face.resolver].is_flipped = is_flipped
        self.statistics.add_page(page_number, page)

    def _scan_resources(self, page: PDFPage) -> None:
        """Register every font in the resources of `page`, even an unused one, as pdffonts does."""
        pending = [*reversed(list(self._iter_appearance_resources(page))), page.resources]
        while pending:
            resources = self._objects.get_dictionary(pending.pop())
            if id(resources) in self._scanned_resources:
                continue
            # Keep `resources` alive, so that no other object can reuse its `id()`.
            self._scanned_resources[id(resources)] = resources
            for font in self._objects.get_dictionary(resources.get("Font")).values():
                if spec := self._objects.get_dictionary(font):
                    self.get_font(font.objid if isinstance(font, PDFObjRef) else None, spec)
            for category in ("Pattern", "XObject"):
                streams = self._objects.get_dictionary(resources.get(category)).values()
                pending += (
                    self._objects.get_dictionary(stream).get("Resources")
                    for stream in reversed([*streams])
                )

    def _iter_appearance_resources(self, page: PDFPage) -> Iterator[object]:
        for annotation in self._objects.get_array(page.annots):
            normal = find_normal_appearance(self._objects, self._objects.get_dictionary(annotation))
            yield self._objects.get_dictionary(normal).get("Resources")
