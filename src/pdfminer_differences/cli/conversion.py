"""Converts one PDF with one of our exporters or one of pdfminer's converters."""

__lazy_modules__ = [
    "pdfminer_differences.cli.images",
    "pdfminer_differences.document.blocks",
    "pdfminer_differences.document.features",
    "pdfminer_differences.exporters.json_lines",
    "pdfminer_differences.exporters.markdown",
    "pdfminer_differences.report.page_statistics",
]

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

from pdfminer.converter import TextConverter
from pdfminer.layout import LAParams
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfinterp import PDFPageInterpreter
from pdfminer.pdfpage import PDFPage

from pdfminer_differences.adapters.pdfminer.capabilities import get_hyphenation_lexicon
from pdfminer_differences.adapters.pdfminer.converters import (
    HOCRConverter,
    HTMLConverter,
    TagExtractor,
    XMLConverter,
)
from pdfminer_differences.adapters.pdfminer.document import (
    DocumentResourceManager,
    PageSelection,
    convert_to_chunks,
    read_page_layout,
)
from pdfminer_differences.cli.batch.page_workers import PageJobs, PageReader
from pdfminer_differences.cli.extraction_stats import ExtractionStats, StatsCollector
from pdfminer_differences.cli.images import SafeImageWriter
from pdfminer_differences.document.blocks import TextBlock
from pdfminer_differences.document.features import PageFeatures
from pdfminer_differences.exporters.chunk_size import DEFAULT_MAX_CHARACTERS
from pdfminer_differences.exporters.fixed_width import format_content_order, format_fixed_width
from pdfminer_differences.exporters.json_lines import format_chunk_line, format_json_lines
from pdfminer_differences.exporters.markdown import MarkdownWriter
from pdfminer_differences.fonts.overrides import OverrideRule
from pdfminer_differences.options import Options, get_markdown_keywords
from pdfminer_differences.pipeline import classify_pages, extract_features
from pdfminer_differences.report.page_statistics import (
    PageSample,
    PageStatisticsCollector,
    sample_page,
)

JSON_OUTPUT_TYPES = ("jsonl", "chunks")
BLOCK_OUTPUT_TYPES = ("markdown", *JSON_OUTPUT_TYPES)
OUTPUT_TYPES = ("text", *BLOCK_OUTPUT_TYPES, "html", "xml", "tag", "hocr")
# Other output types use their name as the suffix.
SUFFIX_BY_OUTPUT_TYPE = {"text": ".txt", "markdown": ".md", "chunks": ".chunks.jsonl"}
_FORMATTER_BY_TEXT_LAYOUT = {"layout": format_fixed_width, "raw": format_content_order}


class ConversionResult(NamedTuple):
    text: str
    page_count: int
    used_rules: set[OverrideRule]
    stats: ExtractionStats
    has_pages: bool = True  # the file has pages, whether or not any is selected


@dataclass(frozen=True)
class Converter:
    """The settings of the `text` command that apply to every input file."""

    options: Options
    laparams: LAParams | None
    output_type: str
    pages: PageSelection
    caching: bool
    image_directory: str | None
    layoutmode: str
    scale: float
    strip_control: bool
    text_layout: str | None = None  # "layout" or "raw", for plain text only
    max_characters: int = DEFAULT_MAX_CHARACTERS  # of a chunk
    jobs: PageJobs = field(default_factory=PageJobs)

    def convert_file(
        self, file: BinaryIO, name: str, write: Callable[[str], None] | None = None
    ) -> ConversionResult:
        """Convert `file`, which JSON lines refer to as `name`.

        If `write` is given, it receives each page from our exporters as soon as the page is
        complete, and the returned text omits those pages.
        """
        manager = StatsCollector(self.caching, self.options)
        page_texts: list[str] = []
        if self.output_type in BLOCK_OUTPUT_TYPES or self.text_layout:
            for text in self._export_pages(manager, file, name):
                (write or page_texts.append)(text)
        elif self.output_type == "text" and not self.image_directory:
            page_texts += self._export_pages(manager, file, name)
        else:
            device = self._create_device(manager, output := BytesIO())
            manager.render_pages(file, device, self.pages)
            device.close()
            page_texts.append(output.getvalue().decode())
        stats = manager.stats
        return ConversionResult(
            "".join(page_texts), stats.page_count, manager.used_rules, stats, manager.has_pages
        )

    def _export_pages(self, manager: StatsCollector, file: BinaryIO, name: str) -> Iterator[str]:
        if self.output_type == "text":
            pages = self.jobs.map_pages(self._create_text_reader, manager, file, self.pages)
            yield from (text for _, text in pages)
            return
        statistics = PageStatisticsCollector(self.options) if self.output_type == "jsonl" else None
        page_blocks = read_blocks(self.jobs, manager, file, self.pages, self.laparams, statistics)
        if statistics:
            for page_number, blocks in page_blocks:
                verdict = statistics.pop_page_report(page_number).verdict
                yield format_json_lines(name, blocks, verdict)
        elif self.output_type == "markdown":
            writer = MarkdownWriter(**get_markdown_keywords(self.options))
            for page_number, blocks in page_blocks:
                yield writer.format_page(page_number, blocks)
        else:
            all_blocks = (block for _, blocks in page_blocks for block in blocks)
            for chunk in convert_to_chunks(all_blocks, self.max_characters, self.options):
                yield format_chunk_line(name, chunk)

    def _create_text_reader(self, manager: StatsCollector) -> PageReader[str]:
        def read_text(page_number: int, source: PDFPage) -> str:
            if self.text_layout:
                page = read_page_layout(manager, source, self.pages, self.laparams, in_blocks=False)
                return f"{_FORMATTER_BY_TEXT_LAYOUT[self.text_layout](page.lines)}\f"
            device = self._create_device(manager, output := BytesIO())
            manager.render_page(PDFPageInterpreter(manager, device), page_number, source)
            return output.getvalue().decode()

        return read_text

    def _create_device(self, manager: DocumentResourceManager, output: BinaryIO) -> PDFDevice:
        device_arguments: dict[str, Any] = {"codec": "utf-8", "laparams": self.laparams}
        if self.output_type == "tag":
            return TagExtractor(manager, output, codec="utf-8")
        if self.output_type == "hocr":
            return HOCRConverter(
                manager, output, stripcontrol=self.strip_control, **device_arguments
            )
        device_arguments["imagewriter"] = (
            SafeImageWriter(self.image_directory) if self.image_directory else None
        )
        if self.output_type == "xml":
            return XMLConverter(
                manager, output, stripcontrol=self.strip_control, **device_arguments
            )
        if self.output_type == "html":
            return HTMLConverter(
                manager, output, scale=self.scale, layoutmode=self.layoutmode, **device_arguments
            )
        return TextConverter(manager, output, **device_arguments)


def read_blocks(
    jobs: PageJobs,
    manager: StatsCollector,
    file: BinaryIO,
    selection: PageSelection,
    laparams: LAParams | None,
    statistics: PageStatisticsCollector | None = None,
) -> Iterator[tuple[int, list[TextBlock]]]:
    """Yield each page's number and blocks. `statistics`, if given, receives each page first."""
    create_reader = partial(_create_feature_reader, selection, laparams, bool(statistics))

    def iter_features() -> Iterator[tuple[PDFPage, PageFeatures]]:
        for source, (features, sample) in jobs.map_pages(create_reader, manager, file, selection):
            if statistics and sample:
                statistics.add_sample(sample)
            yield source, features

    return classify_pages(iter_features(), get_hyphenation_lexicon(manager))


def _create_feature_reader(
    selection: PageSelection, laparams: LAParams | None, needs_sample: bool, manager: StatsCollector
) -> PageReader[tuple[PageFeatures, PageSample | None]]:
    def read_features(page_number: int, source: PDFPage) -> tuple[PageFeatures, PageSample | None]:
        page = read_page_layout(manager, source, selection, laparams)
        sample = sample_page(page_number, page) if needs_sample else None
        return extract_features(page_number, source, page), sample

    return read_features
