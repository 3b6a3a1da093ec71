"""Builds the reports that `check`, `fonts` and `explain` print."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from pdfminer_differences.adapters.pdfminer.document import PageSelection
from pdfminer_differences.cli.arguments import get_page_range, require_first_page
from pdfminer_differences.cli.batch.paths import InputFile
from pdfminer_differences.cli.errors import UserError
from pdfminer_differences.cli.files import open_pdf
from pdfminer_differences.options import Options
from pdfminer_differences.report.font_usage import FontUsage, PageCallback
from pdfminer_differences.report.inspection import check_document, inspect_document
from pdfminer_differences.report.model import Report
from pdfminer_differences.report.verdicts import NO_PAGES


@contextmanager
def open_font_report(
    args: Namespace, options: Options, page_callback: PageCallback | None = None
) -> Iterator[tuple[Report, list[FontUsage]]]:
    """Yield the report of `args.file` and the usage of each font.

    The file stays open in the `with` block, because fonts read from it on demand.
    """
    with open_pdf(args.file) as file:
        yield _inspect_selected_pages(args, options, args.file, file, page_callback)


def build_font_report(args: Namespace, options: Options, item: InputFile) -> Report:
    with open_pdf(item.name, item.data) as file:
        return _inspect_selected_pages(args, options, item.name, file)[0]


def build_status_report(args: Namespace, options: Options, item: InputFile) -> Report:
    """Return the report of `item` with page verdicts only, which is faster than with fonts."""
    selection = PageSelection(args.password, get_page_range(args), args.last_page or 0)
    with open_pdf(item.name, item.data) as file:
        report = check_document(file, selection, options)
    require_first_page(item.name, args.first_page, len(report.pages))
    if not report.pages:  # an OCR command could not name any page
        raise UserError(NO_PAGES, item.name)
    return report


def _inspect_selected_pages(
    args: Namespace,
    options: Options,
    name: str,
    file: BinaryIO,
    page_callback: PageCallback | None = None,
) -> tuple[Report, list[FontUsage]]:
    pages, last_page = get_page_range(args), args.last_page or 0
    report, usages = inspect_document(file, args.password, pages, last_page, options, page_callback)
    require_first_page(name, args.first_page, len(report.pages))
    if not report.pages:
        raise UserError(NO_PAGES, name)
    return report, usages
