"""Extract text from files or directories. Accepts every flag of pdf2txt.py."""

__lazy_modules__ = ["pdfminer_differences.cli.remediation"]

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from tempfile import SpooledTemporaryFile

from pdfminer_differences.cli import arguments, text_arguments
from pdfminer_differences.cli.batch.output_directory import OutputDirectory
from pdfminer_differences.cli.batch.page_workers import plan_page_jobs
from pdfminer_differences.cli.batch.paths import (
    InputFile,
    find_inputs,
)
from pdfminer_differences.cli.batch.runner import (
    ProgressReporter,
    is_batch,
    map_inputs,
    needs_workers,
)
from pdfminer_differences.cli.batch.workers import TaskResult
from pdfminer_differences.cli.conversion import (
    SUFFIX_BY_OUTPUT_TYPE,
    ConversionResult,
    Converter,
)
from pdfminer_differences.cli.encoding import LINE_ENDINGS, OutputEncoder, read_char_map
from pdfminer_differences.cli.errors import (
    UserError,
    print_message,
    report_unused_overrides,
    start_logging,
)
from pdfminer_differences.cli.extraction_stats import ExtractionStats, require_readable_pages
from pdfminer_differences.cli.files import (
    STANDARD_OUTPUT_NAMES,
    STANDARD_STREAM,
    check_output_path,
    copy_to_output,
    open_pdf,
    write_output,
)
from pdfminer_differences.cli.remediation import format_subcommand
from pdfminer_differences.fonts.overrides import OverrideRule

_MAX_SPOOL_MEMORY_BYTES = 1 << 20


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_files_argument(parser)
    arguments.add_option_arguments(parser)
    arguments.add_batch_arguments(parser, "PDF")
    add_argument = parser.add_argument_group("plain text").add_argument
    add_argument("--eol", choices=LINE_ENDINGS, default="unix", help="line endings (default: unix)")
    add_argument("--no-page-breaks", action="store_true", help="write no form feed after each page")
    add_argument(
        "--char-map", metavar="FILE", help="what to write for each character; the rest use --codec"
    )
    text_arguments.add_pdf2txt_arguments(parser)
    text_arguments.add_pdftotext_arguments(parser)


def run_command(args: Namespace) -> int:
    start_logging(args.debug)
    converter = text_arguments.build_converter(args)
    create_encoder = _create_encoder_factory(args, converter)
    arguments.require_one_destination(args)
    inputs = find_inputs(args.files)
    converter = replace(converter, jobs=plan_page_jobs(args.jobs, len(inputs)))
    used_rules: set[OverrideRule] = set()
    unreadable: list[str] = []
    to_terminal = not args.output_folder and args.outfile == STANDARD_STREAM
    with ProgressReporter(len(inputs), show_bar=not to_terminal) as progress:
        convert_inputs = _convert_to_directory if args.output_folder else _convert_to_single_output
        for item, result in convert_inputs(args, converter, inputs, create_encoder, progress):
            progress.record_result(item.name, result)
            used_rules.update(result.value.used_rules if result.value else ())
            if (
                result.value
                and not result.failure
                and (problem := _describe_unreadable_output(result.value.stats))
            ):
                unreadable.append(f"{item.name}: {problem}")
    if len(progress.failures) < len(inputs):
        report_unused_overrides(converter.options.rules.list_unused(used_rules))
    if args.output_folder:
        progress.print_summary()
    if unreadable and (args.output_folder or is_batch(args)):
        for line in sorted(unreadable):
            print_message(f"unreadable: {line}")
        print_message(f"to see what each needs: {format_subcommand('check', args.files, args)}")
    return 1 if progress.failures else 0


def _describe_unreadable_output(stats: ExtractionStats) -> str:
    """Return why `stats` shows an output to be unreadable, or "" if it does not.

    Wrongly mapped text is not visible in these counts: `check` detects it.
    """
    if 2 * stats.unmapped_count > stats.glyph_count:
        return f"{stats.unmapped_count / stats.glyph_count:.0%} of its glyphs are misses"
    return "" if stats.has_text else "no text"


def _create_encoder_factory(args: Namespace, converter: Converter) -> Callable[[], OutputEncoder]:
    try:
        char_map = read_char_map(args.char_map) if args.char_map else {}
    except ValueError as error:
        raise UserError(str(error)) from None
    if converter.output_type != "text" and char_map:
        raise UserError(f"--char-map is for plain text, not {converter.output_type}")
    if args.no_page_breaks:
        char_map["\f"] = ""
    # pdftotext mode keeps control characters, except on a terminal, which would execute them.
    keeps_controls = args.mode == "pdftotext" and not _is_terminal_output(args)
    settings = args.codec, args.eol, char_map, converter.output_type, keeps_controls
    create_encoder = partial(OutputEncoder, *settings)
    create_encoder()  # reject an unknown encoding before any file is read
    return create_encoder


def _is_terminal_output(args: Namespace) -> bool:
    is_standard_output = not args.output_folder and args.outfile in STANDARD_OUTPUT_NAMES
    return is_standard_output and sys.stdout is not None and sys.stdout.isatty()


def _convert_to_single_output(
    args: Namespace,
    converter: Converter,
    inputs: list[InputFile],
    create_encoder: Callable[[], OutputEncoder],
    progress: ProgressReporter,
) -> Iterator[tuple[InputFile, TaskResult[ConversionResult]]]:
    names = [item.name for item in inputs]
    check_output_path(args.outfile, [*names, *arguments.get_config_paths(args)])
    encoder, is_direct = create_encoder(), args.outfile == STANDARD_STREAM
    # An output file is replaced only at the end, so its content is spooled until then.
    with SpooledTemporaryFile(_MAX_SPOOL_MEMORY_BYTES) as spool:

        def write_text(text: str) -> None:
            write = partial(write_output, STANDARD_STREAM) if is_direct else spool.write
            write(encoder.encode(text))

        write_page = None if needs_workers(args) else write_text
        convert = partial(_convert_input, converter, args.first_page, write=write_page)
        converted_size, has_output = 0, False
        for item, result in map_inputs(convert, inputs, args, progress):
            if result.value:
                write_text(result.value.text)
                converted_size, has_output = spool.tell(), True
            elif not is_direct:  # discard the pages of a failed input
                spool.truncate(spool.seek(converted_size))
                encoder = encoder if converted_size else create_encoder()  # for a new BOM
            yield item, result
        if has_output and not is_direct:
            spool.seek(0)
            copy_to_output(args.outfile, spool)


def _convert_to_directory(
    args: Namespace,
    converter: Converter,
    inputs: list[InputFile],
    create_encoder: Callable[[], OutputEncoder],
    progress: ProgressReporter,
) -> Iterator[tuple[InputFile, TaskResult[ConversionResult]]]:
    directory, destinations = OutputDirectory(args), []
    suffix = SUFFIX_BY_OUTPUT_TYPE.get(converter.output_type, f".{converter.output_type}")
    for item, path in directory.assign_paths(inputs, suffix):
        try:
            directory.check_destination(item, path)  # fail before the conversion
            destinations.append((item, path))
        except (UserError, OSError) as error:
            yield item, TaskResult(None, f"cannot write: {error}")
    yield from directory.convert_files(
        partial(_convert_input, converter, args.first_page),
        destinations,
        lambda result, path: {path: create_encoder().encode(result.text)},
        progress,
    )


def _convert_input(
    converter: Converter,
    first_page: int | None,
    item: InputFile,
    write: Callable[[str], None] | None = None,
) -> ConversionResult:
    with open_pdf(item.name, item.data) as file:
        result = converter.convert_file(file, item.name, write)
    require_readable_pages(item.name, first_page, result.stats, result.has_pages)
    return result
