"""Iterates over the pages of one file, with our fonts and steps and without global state."""

__lazy_modules__ = [
    "pdfminer_differences.document.blocks",
    "pdfminer_differences.document.features",
    "pdfminer_differences.exporters.chunks",
    "pdfminer_differences.exporters.markdown",
]

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import BinaryIO, NamedTuple

from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.layout import LAParams
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser

from pdfminer_differences.adapters.pdfminer.capabilities import (
    convert_laparams,
    get_hyphenation_lexicon,
)
from pdfminer_differences.adapters.pdfminer.document_loader import open_document
from pdfminer_differences.adapters.pdfminer.font_metrics import ManagerFontLoader
from pdfminer_differences.adapters.pdfminer.fonts import ResolvedFont
from pdfminer_differences.adapters.pdfminer.manager import ResourceManager
from pdfminer_differences.adapters.pdfminer.page_processing import process_page
from pdfminer_differences.diagnostics import logger
from pdfminer_differences.document.blocks import TextBlock
from pdfminer_differences.document.features import PageFeatures
from pdfminer_differences.exporters.chunks import Chunk, build_chunks
from pdfminer_differences.exporters.markdown import MarkdownWriter
from pdfminer_differences.fonts.overrides import OverrideRule
from pdfminer_differences.geometry import BBox
from pdfminer_differences.locks import import_modules
from pdfminer_differences.options import Options, get_markdown_keywords, get_mode_config
from pdfminer_differences.page.model import LayoutRequest, Page
from pdfminer_differences.pdf.damage import get_repair_messages
from pdfminer_differences.pdf.object_cache import evict_unused_objects
from pdfminer_differences.pipeline import classify_pages, extract_features, read_page

_EVICTION_INTERVAL = 16  # pages
_MAX_CACHED_FONT_COUNT = 256  # only a file with new fonts on most pages has more
_PERMISSION_WARNING = "its permissions forbid text extraction; the restriction is ignored"


class PageSelection(NamedTuple):
    """pdfminer's arguments that open a file and select its pages."""

    password: str = ""
    page_numbers: Container[int] | None = None  # 0-based
    maxpages: int = 0
    rotation: int = 0  # in degrees, added to each page's /Rotate
    table_area: BBox | None = None  # the part of each page to read, as one table


class DocumentResourceManager(ResourceManager):
    """The resource manager for one file. Unlike its base class, it accepts page options."""

    def __init__(self, caching: bool, options: Options) -> None:
        super().__init__(caching)
        self.options = options
        self.repairs: list[str] = []
        self.has_pages = False  # whether the file has any page, selected or not
        self._used_rules_by_font: dict[int, set[OverrideRule]] = {}

    @property
    def used_rules(self) -> set[OverrideRule]:
        return set().union(*self._used_rules_by_font.values())

    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        font = super().get_font(objid, spec)
        if objid in self._cached_fonts:  # the most recently used font is the last
            self._cached_fonts[objid] = self._cached_fonts.pop(objid)
        if self.options.rules and isinstance(font, ResolvedFont):
            self._used_rules_by_font[id(font.resolver.used_rules)] = font.resolver.used_rules
        return font

    def evict_fonts(self) -> None:
        """Remove the least recently used fonts in excess of `_MAX_CACHED_FONT_COUNT`."""
        for objid in list(self._cached_fonts)[:-_MAX_CACHED_FONT_COUNT]:
            del self._cached_fonts[objid]

    def warn_of_unused_rules(self) -> None:
        for rule in self.options.rules.list_unused(self.used_rules):
            logger.warning("the override %s matched nothing", rule)

    def read_page(self, source: PDFPage, request: LayoutRequest) -> Page:
        """Run the pipeline on `source`, with this manager's fonts and options."""
        return read_page(ManagerFontLoader(self), source, self.options, request)

    def render_pages(self, file: BinaryIO, device: PDFDevice, selection: PageSelection) -> None:
        """Render the selected pages on `device`, each with its page number in the file."""
        interpreter = PDFPageInterpreter(self, device)
        for page_number, source in self.iter_pages(file, selection):
            self.render_page(interpreter, page_number, source)

    def render_page(self, interpreter: PDFPageInterpreter, number: int, source: PDFPage) -> None:
        if isinstance(interpreter.device, PDFLayoutAnalyzer):
            interpreter.device.pageno = number
        original = partial(interpreter.process_page, source)
        self.receive_page(source, process_page(interpreter, source, self.options, original))

    def receive_page(self, source: PDFPage, page: Page | None) -> None:
        """A hook for subclasses. `page` is None if pdfminer interpreted `source` instead of us."""

    def iter_pages(self, file: BinaryIO, selection: PageSelection) -> Iterator[tuple[int, PDFPage]]:
        """Yield each selected page with its 1-based number.

        As in pdfminer, `maxpages` is checked only after a selected page.
        """
        document, parser = PDFDocument.__new__(PDFDocument), PDFParser(file)
        open_document(
            PDFDocument.__init__, self.options, document, parser, selection.password, self.caching
        )
        self.repairs = get_repair_messages(document)
        if not document.is_extractable:
            file_name, message = getattr(file, "name", "a PDF"), _PERMISSION_WARNING
            logger.warning("%s: %s", file_name, message, extra={"without_file": message})
        for page_number, page in enumerate(PDFPage.create_pages(document), 1):
            self.has_pages = True
            if not selection.page_numbers or page_number - 1 in selection.page_numbers:
                page.rotate = (page.rotate + selection.rotation) % 360
                yield page_number, page
                if selection.maxpages and page_number >= selection.maxpages:
                    return


def derive_block_options(options: Options) -> Options:
    """Return `options` with reading order and hyphen joining enabled.

    Blocks are paragraphs in reading order, and have no line breaks at which to hyphenate a word.
    """
    if options.reading_order is False or options.mode == "pdftotext":
        cause = "reading_order is off" if options.mode != "pdftotext" else "pdftotext mode has none"
        raise ValueError(f"block extraction requires reading order, but {cause}")
    is_strict = not get_mode_config(options).interprets_content
    layout_forms = True if options.layout_forms is None and is_strict else options.layout_forms
    return replace(options, reading_order=True, join_hyphens=True, layout_forms=layout_forms)


def iter_pages_with_eviction(
    manager: DocumentResourceManager, file: BinaryIO, selection: PageSelection
) -> Iterator[tuple[int, PDFPage]]:
    """Yield the items of `manager.iter_pages`, and keep the object and font caches bounded."""
    for page_count, (page_number, source) in enumerate(manager.iter_pages(file, selection), 1):
        if page_count % _EVICTION_INTERVAL == 0:
            evict_unused_objects(source.doc)
            manager.evict_fonts()
        yield page_number, source


def read_page_layout(
    manager: DocumentResourceManager,
    source: PDFPage,
    selection: PageSelection,
    laparams: LAParams | None,
    in_blocks: bool = True,
) -> Page:
    """Read `source` without a device. `in_blocks` groups its lines into blocks."""
    request = LayoutRequest(
        convert_laparams(laparams),
        needs_blocks=in_blocks,
        lexicon=get_hyphenation_lexicon(manager),
        table_area=selection.table_area,
    )
    page = manager.read_page(source, request)
    manager.receive_page(source, page)
    return page


def read_blocks(
    manager: DocumentResourceManager,
    file: BinaryIO,
    selection: PageSelection,
    laparams: LAParams | None,
) -> Iterator[tuple[int, list[TextBlock]]]:
    """Yield each page's number and blocks. `manager.options` is from `derive_block_options`."""

    def iter_features() -> Iterator[tuple[PDFPage, PageFeatures]]:
        for page_number, source in iter_pages_with_eviction(manager, file, selection):
            page = read_page_layout(manager, source, selection, laparams)
            yield source, extract_features(page_number, source, page)

    return classify_pages(iter_features(), get_hyphenation_lexicon(manager))


def read_markdown(
    manager: DocumentResourceManager,
    file: BinaryIO,
    selection: PageSelection,
    laparams: LAParams | None,
) -> Iterator[str]:
    """Yield the Markdown of each page, then warn of unused override rules."""
    import_modules(__lazy_modules__)
    writer = MarkdownWriter(**get_markdown_keywords(manager.options))
    for page_number, blocks in read_blocks(manager, file, selection, laparams):
        yield writer.format_page(page_number, blocks)
    manager.warn_of_unused_rules()


def convert_to_chunks(
    blocks: Iterable[TextBlock], max_characters: int, options: Options
) -> Iterator[Chunk]:
    """Yield the Markdown of `blocks` in chunks, without page comments."""
    import_modules(__lazy_modules__)
    keywords = get_markdown_keywords(options) | {"page_comments": False}

    def format_markdown(blocks: Sequence[TextBlock]) -> str:
        return "\n\n".join(map(MarkdownWriter(**keywords).format_block, blocks))

    kept_blocks = (own for own in blocks if options.keep_running_heads or not own.is_redundant)
    return build_chunks(kept_blocks, max_characters, format_markdown)
