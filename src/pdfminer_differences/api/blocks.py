"""The extraction functions that need the document stage."""

from collections.abc import Container, Iterator, Sequence
from typing import BinaryIO, Unpack, cast

from pdfminer.layout import LAParams
from pdfminer.utils import FileOrName, open_filename

from pdfminer_differences.adapters.pdfminer.document import (
    DocumentResourceManager,
    PageSelection,
    convert_to_chunks,
    derive_block_options,
    read_blocks,
    read_markdown,
)
from pdfminer_differences.document.blocks import TextBlock, select_tables
from pdfminer_differences.document.table import Table
from pdfminer_differences.exporters.chunk_size import (
    DEFAULT_MAX_CHARACTERS,
    validate_max_characters,
)
from pdfminer_differences.exporters.chunks import Chunk
from pdfminer_differences.geometry import validate_area
from pdfminer_differences.options import OptionKeywords, Options, merge_options


def extract_blocks(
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
) -> Iterator[TextBlock]:
    """Yield typed blocks in reading order. The arguments are those of `extract_text`."""
    block_options = derive_block_options(merge_options(options, keywords))
    manager = DocumentResourceManager(caching, block_options)
    selection = PageSelection(password, page_numbers, maxpages)
    return _iter_blocks(manager, pdf_file, selection, laparams)


def extract_tables(
    pdf_file: FileOrName,
    password: str = "",
    page_numbers: Container[int] | None = None,
    maxpages: int = 0,
    caching: bool = True,
    codec: str = "utf-8",
    laparams: LAParams | None = None,
    *,
    area: Sequence[float] | None = None,
    options: Options | None = None,
    **keywords: Unpack[OptionKeywords],
) -> Iterator[Table]:
    """Yield the tables in reading order. The arguments are those of `extract_text`.

    `area` is (left, bottom, right, top), in points from the lower left corner. If it is given, the
    text in that area of each selected page is read as one table, and all other text is ignored.
    """
    table_area = None if area is None else validate_area(area)
    block_options = derive_block_options(merge_options(options, keywords))
    manager = DocumentResourceManager(caching, block_options)
    selection = PageSelection(password, page_numbers, maxpages, table_area=table_area)
    return select_tables(_iter_blocks(manager, pdf_file, selection, laparams))


def extract_markdown(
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
    """Return the blocks as Markdown, without page numbers and repeated running heads."""
    block_options = derive_block_options(merge_options(options, keywords))
    manager = DocumentResourceManager(caching, block_options)
    selection = PageSelection(password, page_numbers, maxpages)
    with open_filename(pdf_file, "rb") as file:
        return "".join(read_markdown(manager, cast(BinaryIO, file), selection, laparams))


def extract_chunks(
    pdf_file: FileOrName,
    password: str = "",
    page_numbers: Container[int] | None = None,
    maxpages: int = 0,
    caching: bool = True,
    codec: str = "utf-8",
    laparams: LAParams | None = None,
    *,
    max_characters: int = DEFAULT_MAX_CHARACTERS,
    options: Options | None = None,
    **keywords: Unpack[OptionKeywords],
) -> Iterator[Chunk]:
    """Yield the Markdown in chunks, each from one section and at most `max_characters` long.

    The other arguments are those of `extract_text`.
    """
    validate_max_characters(max_characters)
    block_options = derive_block_options(merge_options(options, keywords))
    manager = DocumentResourceManager(caching, block_options)
    selection = PageSelection(password, page_numbers, maxpages)
    blocks = _iter_blocks(manager, pdf_file, selection, laparams)
    return convert_to_chunks(blocks, max_characters, block_options)


def _iter_blocks(
    manager: DocumentResourceManager,
    pdf_file: FileOrName,
    selection: PageSelection,
    laparams: LAParams | None,
) -> Iterator[TextBlock]:
    """A separate generator, so that `extract_blocks` validates its options when it is called."""
    with open_filename(pdf_file, "rb") as file:
        for _, blocks in read_blocks(manager, cast(BinaryIO, file), selection, laparams):
            yield from blocks
    manager.warn_of_unused_rules()
