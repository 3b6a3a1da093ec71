"""Write an HTML page that shows the detected blocks, table cells and hidden text."""

__lazy_modules__ = [
    "pdfminer_differences.report.layout_page.model",
    "pdfminer_differences.report.layout_page.render",
]

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, override

from pdfminer.pdfpage import PDFPage

from pdfminer_differences.adapters.pdfminer.document import (
    PageSelection,
    derive_block_options,
    read_blocks,
)
from pdfminer_differences.cli import arguments
from pdfminer_differences.cli.errors import (
    UserError,
    print_message,
    report_unused_overrides,
    start_logging,
)
from pdfminer_differences.cli.extraction_stats import StatsCollector, require_readable_pages
from pdfminer_differences.cli.files import (
    STANDARD_OUTPUT_NAMES,
    check_output_path,
    open_pdf,
    write_output,
)
from pdfminer_differences.options import Options
from pdfminer_differences.page.model import Page
from pdfminer_differences.report.layout_page.model import PageSummary, summarize_page
from pdfminer_differences.report.layout_page.render import render_layout_page

_MAX_PAGE_COUNT = 50  # each page embeds an image of a few hundred kilobytes


class _PageCollector(StatsCollector):
    """Summarizes each selected page, and refuses a long selection before any page is read."""

    def __init__(self, file_name: str, options: Options) -> None:
        super().__init__(True, options)
        self.pages: list[PageSummary] = []
        self.repaired_page_count: int | None = None  # of the whole file, if it is damaged
        self._file_name = file_name
        self._page_numbers: dict[PDFPage, int] = {}

    @override
    def iter_pages(self, file: BinaryIO, selection: PageSelection) -> Iterator[tuple[int, PDFPage]]:
        pages = list(islice(super().iter_pages(file, selection), _MAX_PAGE_COUNT + 1))
        if len(pages) > _MAX_PAGE_COUNT:
            raise UserError(
                f"a layout page holds at most {_MAX_PAGE_COUNT} pages; "
                f"select a range, such as -f {pages[0][0]} -l {pages[-2][0]}",
                self._file_name,
            )
        if pages and self.repairs:
            self.repaired_page_count = sum(1 for _ in PDFPage.create_pages(pages[0][1].doc))
        self._page_numbers = {source: number for number, source in pages}
        return iter(pages)

    @override
    def receive_page(self, source: PDFPage, page: Page | None) -> None:
        super().receive_page(source, page)
        if page:
            self.pages.append(summarize_page(self._page_numbers[source], page))


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a PDF, or - for standard input")
    parser.add_argument(
        "--html", required=True, metavar="OUT", help="the file to write, or - for standard output"
    )
    arguments.add_page_arguments(parser)
    arguments.add_option_arguments(parser)


def run_command(args: Namespace) -> int:
    start_logging()
    try:
        options = derive_block_options(arguments.build_options(args))
    except ValueError as error:
        raise UserError(str(error)) from error
    selection = arguments.build_page_selection(args)
    check_output_path(args.html, [args.file, *arguments.get_config_paths(args)])
    collector = _PageCollector(args.file, options)
    with open_pdf(args.file) as file:
        blocks_by_page = list(read_blocks(collector, file, selection, None))
        require_readable_pages(args.file, args.first_page, collector.stats, collector.has_pages)
        if not collector.pages:
            raise UserError("the file has none of the selected pages", args.file)
        file.seek(0)
        images = _render_images(file.read(), args.password, collector)
    html = render_layout_page(
        Path(args.file).name, collector.pages, blocks_by_page, images, options
    )
    write_output(args.html, html.encode(errors="replace"))
    report_unused_overrides(options.rules.list_unused(collector.used_rules))
    if args.html not in STANDARD_OUTPUT_NAMES:
        print_message(f"open {args.html} in a browser")
    return 0


def _render_images(data: bytes, password: str, collector: _PageCollector) -> dict[int, bytes]:
    try:
        from pdfminer_differences.report.layout_page.images import render_page_images
    except ImportError:
        print_message('page images need the extra: pip install "pdfminer-differences[render]"')
        return {}
    return render_page_images(data, password, collector.pages, collector.repaired_page_count)
