"""The plugin that `markitdown --use-plugins` loads. Only markitdown imports this."""

from collections.abc import Mapping
from typing import Any, BinaryIO

from markitdown import DocumentConverterResult, ResourceLimitExceeded

# markitdown gives a converter the caller's `PdfLimits` only through this module.
from markitdown._pdf_limits import PdfTextParts, pdf_budget, pdf_context, read_pdf
from markitdown.converters import PdfConverter
from pdfminer.pdffont import PDFFont
from pdfminer.pdfpage import PDFPage

from pdfminer_differences.adapters.pdfminer.document import (
    DocumentResourceManager,
    PageSelection,
    derive_block_options,
    read_markdown,
)
from pdfminer_differences.adapters.pdfminer.fonts import ResolvedFont
from pdfminer_differences.adapters.pdfminer.patching import get_active_options
from pdfminer_differences.options import Options
from pdfminer_differences.page.model import Page

__plugin_interface_version__ = 1


class _ConversionAborted(BaseException):
    """Not an `Exception`, which the interpreter would treat as a font error and skip."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class _BudgetedResourceManager(DocumentResourceManager):
    """Charges each glyph to `max_chars_per_page` and `max_total_chars` before it is allocated."""

    def __init__(self, options: Options) -> None:
        super().__init__(caching=True, options=options)
        self._budget = pdf_budget()
        self._page_glyph_count = 0

    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        font = super().get_font(objid, spec)
        if isinstance(font, ResolvedFont):
            font.glyph_callback = self._charge_glyph
        return font

    def receive_page(self, source: PDFPage, page: Page | None) -> None:
        self._page_glyph_count = 0

    def _charge_glyph(self) -> None:
        try:
            self._budget.character(self._page_glyph_count)
        except ResourceLimitExceeded as error:
            raise _ConversionAborted(error) from None
        self._page_glyph_count += 1


class MarkdownConverter(PdfConverter):  # type: ignore[misc, unused-ignore]
    """Accepts the same files as markitdown's `PdfConverter`, and takes precedence over it."""

    def convert(self, file_stream: BinaryIO, *_: Any, **keywords: Any) -> Any:
        """Raise markitdown's `ResourceLimitExceeded` if the file exceeds one of its `PdfLimits`."""
        with pdf_context(keywords.get("pdf_limits")), read_pdf(file_stream) as file:
            options = derive_block_options(get_active_options() or Options())
            manager = _BudgetedResourceManager(options)
            markdown = PdfTextParts(separator="")
            try:
                for page_markdown in read_markdown(manager, file, PageSelection(), laparams=None):
                    markdown.append(page_markdown)
            except _ConversionAborted as aborted:
                raise aborted.error from None
            return DocumentConverterResult(markdown=markdown.join())


def register_converters(markitdown: Any, **_: Any) -> None:
    markitdown.register_converter(MarkdownConverter())
