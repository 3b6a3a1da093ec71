"""Extract tables from files or directories, as CSV, JSON or HTML."""

__lazy_modules__ = [
    "pdfminer_differences.document.blocks",
    "pdfminer_differences.document.table",
    "pdfminer_differences.exporters.table_json",
]

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pdfminer_differences.adapters.pdfminer.document import (
    PageSelection,
    derive_block_options,
)
from pdfminer_differences.cli import arguments
from pdfminer_differences.cli.batch.output_directory import OutputDirectory
from pdfminer_differences.cli.batch.page_workers import PageJobs, plan_page_jobs
from pdfminer_differences.cli.batch.paths import InputFile, find_inputs
from pdfminer_differences.cli.batch.runner import ProgressReporter, map_inputs
from pdfminer_differences.cli.batch.workers import TaskResult
from pdfminer_differences.cli.conversion import read_blocks
from pdfminer_differences.cli.errors import UserError, report_unused_overrides, start_logging
from pdfminer_differences.cli.extraction_stats import (
    ExtractionStats,
    StatsCollector,
    require_readable_pages,
)
from pdfminer_differences.cli.files import (
    STANDARD_STREAM,
    check_output_path,
    open_pdf,
    write_output,
)
from pdfminer_differences.diagnostics import logger
from pdfminer_differences.document.blocks import select_tables
from pdfminer_differences.document.table import Table
from pdfminer_differences.exporters.table_json import format_table_json
from pdfminer_differences.fonts.overrides import OverrideRule
from pdfminer_differences.geometry import BBox, validate_area
from pdfminer_differences.options import Options

_OUTPUT_TYPE_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".html": "html", ".htm": "html"}
# Without the declaration, a browser may decode a local file as Windows-1252.
_HTML_HEADER = '<!DOCTYPE html>\n<meta charset="utf-8">\n'


class _FormattedTable(NamedTuple):
    first_page: int
    text: str


class _FileTables(NamedTuple):
    tables: list[_FormattedTable]
    used_rules: set[OverrideRule]


class _TableConverter(NamedTuple):
    """The settings of the command that apply to every input file."""

    options: Options
    selection: PageSelection
    first_page: int | None
    output_type: str
    jobs: PageJobs = PageJobs()

    def convert_file(self, item: InputFile) -> _FileTables:
        manager = StatsCollector(True, self.options)
        with open_pdf(item.name, item.data) as file:
            pages = read_blocks(self.jobs, manager, file, self.selection, None)
            tables = [
                _FormattedTable(table.pages[0], self._format_table(item.name, table))
                for table in select_tables(block for _, blocks in pages for block in blocks)
            ]
        require_readable_pages(item.name, self.first_page, manager.stats, manager.has_pages)
        if not tables:
            logger.warning("no table found: %s", self._explain_no_table(manager.stats))
        return _FileTables(tables, manager.used_rules)

    def _format_table(self, file_name: str, table: Table) -> str:
        if self.output_type == "json":
            return format_table_json(file_name, table)
        return table.to_csv() if self.output_type == "csv" else f"{table.to_html()}\n"

    def _explain_no_table(self, stats: ExtractionStats) -> str:
        if not stats.page_count:
            return "the file has none of the selected pages"
        if self.selection.table_area:
            return "--area has no rows of text; its origin is the page's lower left corner"
        if not stats.has_text:
            return "the pages have no readable text; `check` tells whether they need OCR"
        return "if there is one, give its position with --area"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_files_argument(parser)
    add_argument = parser.add_argument_group("tables").add_argument
    add_argument(
        "--output-type",
        "-t",
        choices=("csv", "json", "html"),
        help="default: from the suffix of --outfile, or else csv",
    )
    add_argument(
        "--outfile", "-o", default="-", metavar="FILE", help="write here, not to standard output"
    )
    add_argument(
        "--area",
        type=_parse_area,
        metavar="LEFT,BOTTOM,RIGHT,TOP",
        help="read this area of each page as one table; in points from the lower left corner",
    )
    arguments.add_page_arguments(parser)
    arguments.add_batch_arguments(parser, "table")
    arguments.add_option_arguments(parser)


def run_command(args: Namespace) -> int:
    start_logging()
    converter = _build_converter(args)
    arguments.require_one_destination(args)
    inputs = find_inputs(args.files)
    converter = converter._replace(jobs=plan_page_jobs(args.jobs, len(inputs)))
    used_rules: set[OverrideRule] = set()
    to_terminal = not args.output_folder and args.outfile == STANDARD_STREAM
    with ProgressReporter(len(inputs), show_bar=not to_terminal) as progress:
        convert_inputs = _convert_to_directory if args.output_folder else _convert_to_single_output
        for item, result in convert_inputs(args, converter, inputs, progress):
            progress.record_result(item.name, result)
            used_rules.update(result.value.used_rules if result.value else ())
    if len(progress.failures) < len(inputs):
        report_unused_overrides(converter.options.rules.list_unused(used_rules))
    if args.output_folder:
        progress.print_summary()
    return 1 if progress.failures else 0


def _parse_area(text: str) -> BBox:
    try:
        return validate_area(map(float, text.split(",")))
    except ValueError:
        raise ArgumentTypeError(
            f"expected four numbers with LEFT < RIGHT and BOTTOM < TOP, not {text!r}"
        ) from None


def _build_converter(args: Namespace) -> _TableConverter:
    try:
        options = derive_block_options(arguments.build_options(args))
    except ValueError as error:
        raise UserError(f"tables: {error}") from None
    selection = arguments.build_page_selection(args)._replace(table_area=args.area)
    output_type = args.output_type or _OUTPUT_TYPE_BY_SUFFIX.get(Path(args.outfile).suffix, "csv")
    return _TableConverter(options, selection, args.first_page, output_type)


def _convert_to_single_output(
    args: Namespace, converter: _TableConverter, inputs: list[InputFile], progress: ProgressReporter
) -> Iterator[tuple[InputFile, TaskResult[_FileTables]]]:
    names = [item.name for item in inputs]
    check_output_path(args.outfile, [*names, *arguments.get_config_paths(args)])
    chunks: list[bytes] = []
    write = (
        partial(write_output, args.outfile) if args.outfile == STANDARD_STREAM else chunks.append
    )
    is_first = True
    for item, result in map_inputs(converter.convert_file, inputs, args, progress):
        for table in result.value.tables if result.value else ():
            write(_encode_table(table, converter.output_type, is_first))
            is_first = False
        yield item, result
    if chunks:
        write_output(args.outfile, b"".join(chunks))


def _convert_to_directory(
    args: Namespace, converter: _TableConverter, inputs: list[InputFile], progress: ProgressReporter
) -> Iterator[tuple[InputFile, TaskResult[_FileTables]]]:
    directory = OutputDirectory(args)
    destinations = directory.assign_paths(inputs, f".{converter.output_type}")
    encode_outputs = partial(_encode_table_files, converter.output_type)
    return directory.convert_files(converter.convert_file, destinations, encode_outputs, progress)


def _encode_table_files(output_type: str, result: _FileTables, path: Path) -> dict[Path, bytes]:
    """Return one file for each table, named after `path`.

    Tables are numbered within their first page, so runs on different pages share no file name.
    """
    outputs = {}
    table_counts: Counter[int] = Counter()
    for table in result.tables:
        table_counts[table.first_page] += 1
        stem = f"{path.stem}-page-{table.first_page}-table-{table_counts[table.first_page]}"
        outputs[path.with_stem(stem)] = _encode_table(table, output_type, is_first=True)
    return outputs


def _encode_table(table: _FormattedTable, output_type: str, is_first: bool) -> bytes:
    """Return `table` in UTF-8, after the header of its output or the separator between tables."""
    if is_first:
        prefix = _HTML_HEADER if output_type == "html" else ""
    else:
        prefix = "\n" if output_type == "csv" else ""
    return f"{prefix}{table.text}".encode(errors="backslashreplace")
