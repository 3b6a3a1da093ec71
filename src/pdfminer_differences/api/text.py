"""`extract_text`, which does not need the document stage."""

from collections.abc import Container
from io import StringIO
from typing import BinaryIO, Unpack, cast

from pdfminer.converter import TextConverter
from pdfminer.layout import LAParams
from pdfminer.utils import FileOrName, open_filename

from pdfminer_differences.adapters.pdfminer.document import (
    DocumentResourceManager,
    PageSelection,
)
from pdfminer_differences.options import OptionKeywords, Options, merge_options


def extract_text(
    pdf_file: FileOrName,
    password: str = "",
    page_numbers: Container[int] | None = None,
    maxpages: int = 0,
    caching: bool = True,
    codec: str = "utf-8",
    laparams: LAParams | None = None,
    *,
    options: Options | None = None,
    **keywords: Unpack[OptionKeywords],
) -> str:
    """Return the text like pdfminer's `extract_text`, with our fonts and options.

    It needs no `patch()`.
    """
    manager = DocumentResourceManager(caching, merge_options(options, keywords))
    with open_filename(pdf_file, "rb") as file, StringIO() as output:
        device = TextConverter(manager, output, codec=codec, laparams=laparams or LAParams())
        manager.render_pages(
            cast(BinaryIO, file), device, PageSelection(password, page_numbers, maxpages)
        )
        manager.warn_of_unused_rules()
        return output.getvalue()
