"""Command-line arguments that several subcommands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Container
from dataclasses import fields
from importlib.metadata import version
from os.path import expanduser
from pathlib import Path
from typing import Any

from pdfminer_differences.adapters.pdfminer.document import PageSelection
from pdfminer_differences.cli.errors import PROGRAM, UserError
from pdfminer_differences.cli.files import STANDARD_STREAM
from pdfminer_differences.options import MODES, Options

AddArgument = Callable[..., object]
_DEFAULT_TIMEOUT_SECONDS = 600
_STEP_FLAG_HELP = {
    "--actual-text": "let /ActualText replace the glyphs it covers",
    "--compose-accents": "join separately drawn accents to their letters",
    "--layout-turned": "lay out rotated and vertical text in its own direction",
    "--layout-forms": "lay out the text inside form XObjects (default: for plain text)",
    "--annotations": "read form fields and annotations",
    "--drop-duplicates": "keep one of several overprinted copies (default: in auto mode)",
    "--drop-hidden": "omit text that is not visible on the page (default: in auto mode)",
    "--logical-order": "right-to-left lines, Indic syllables and marks in logical order",
    "--reading-order": "columns, table rows and paragraphs in order (default: for plain text)",
    "--superscripts": "write raised digits as Unicode superscripts (default: in auto mode)",
}


def add_version_argument(parser: ArgumentParser) -> None:
    versions = f"{PROGRAM} {version(PROGRAM)} (pdfminer.six {version('pdfminer.six')})"
    parser.add_argument("--version", "-v", action="version", version=versions)


def add_files_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="PDFs, directories of them, or - for standard input",
    )


def add_option_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("mapping of character codes to text")
    group.add_argument(
        "--mode",
        choices=MODES,
        default="auto",
        help="auto (default): every reliable source; strict: only what the PDF standard defines; "
        "pdftotext: what pdftotext prints, wrong guesses included",
    )
    group.add_argument(
        "--missing",
        metavar="TEXT",
        help="text for a glyph that cannot be read (default: U+FFFD); may hold {code} and {name}",
    )
    group.add_argument(
        "--expand-ligatures", action="store_true", help="write U+FB00 to U+FB06 as letters"
    )
    group.add_argument(
        "--overrides",
        type=expanduser,  # the glyph sheet's command has a ~, which Windows' shells pass on
        metavar="FILE",
        help="your own mappings, as `explain` saves them",
    )
    group.add_argument(
        "--reference-fonts",
        action="append",
        type=expanduser,
        metavar="PATH",
        help="a file or directory of the fonts that the PDF was made with; may be repeated",
    )
    group.add_argument(
        "--recover",
        action=BooleanOptionalAction,
        help="check every glyph against its shape, or none (default: in auto mode, only "
        "unmapped glyphs and suspect fonts)",
    )
    group = parser.add_argument_group("page processing steps (by default none in strict mode)")
    for flag, help_text in _STEP_FLAG_HELP.items():
        group.add_argument(flag, action=BooleanOptionalAction, help=help_text)
    group.add_argument(
        "--join-hyphens",
        action=BooleanOptionalAction,
        default=False,
        help="join words broken at a line's end (default: off)",
    )
    _add_markdown_arguments(parser)


def _add_markdown_arguments(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group("Markdown").add_argument
    add_argument("--pipe-tables", action="store_true", help="write no table as HTML")
    add_argument(
        "--no-inline-styles",
        action="store_false",
        dest="inline_styles",
        help="write no bold, italic, inline code or links",
    )
    add_argument(
        "--no-page-comments",
        action="store_false",
        dest="page_comments",
        help="write no <!-- page N --> comments",
    )
    add_argument(
        "--keep-running-heads",
        action="store_true",
        help="keep page numbers and repeated headers and footers",
    )


def get_option_keywords(args: Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name) for field in fields(Options)}


def format_option_flags(args: Namespace) -> list[str]:
    """Return the flags that reproduce the non-default options in `args`."""
    flags = []
    for field in fields(Options):
        name, value = field.name.replace("_", "-"), getattr(args, field.name)
        if value == field.default:
            continue
        if isinstance(value, bool):
            flags.append(f"--{name}" if value else f"--no-{name}")
        else:
            flags += (
                f"--{name}={element}" for element in (value if type(value) is list else [value])
            )
    return flags


def build_options(args: Namespace) -> Options:
    try:
        return Options(**get_option_keywords(args))
    except ValueError as error:
        raise UserError(str(error)) from error


def add_input_arguments(parser: ArgumentParser) -> AddArgument:
    """Add the page range and password flags, and return their group's `add_argument`."""
    add_argument = parser.add_argument_group("input").add_argument
    add_argument(
        "--first-page", "-f", type=parse_positive_integer, metavar="N", help="start at this page"
    )
    add_argument(
        "--last-page", "-l", type=parse_positive_integer, metavar="N", help="stop after this page"
    )
    add_argument("--password", "-P", default="", help="for encrypted files")
    return add_argument


def add_page_arguments(parser: ArgumentParser) -> None:
    add_argument = add_input_arguments(parser)
    add_argument(
        "--page-numbers", type=parse_positive_integer, nargs="+", metavar="N", help="these pages"
    )
    add_argument(
        "--pagenos", "-p", type=_parse_page_list, metavar="N,N", help="the same, with commas"
    )
    add_argument("--maxpages", "-m", type=int, default=0, metavar="N", help="stop after page N")
    add_argument(
        "--rotation", "-R", type=int, default=0, metavar="DEGREES", help="rotate each page"
    )


def build_page_selection(args: Namespace) -> PageSelection:
    maxpages = min(filter(None, (args.maxpages, args.last_page)), default=0)
    return PageSelection(args.password, _select_page_indices(args), maxpages, args.rotation)


def _select_page_indices(args: Namespace) -> Container[int]:
    """Return the zero-based indices of the listed pages that lie in the page range."""
    page_range, page_numbers = get_page_range(args), args.pagenos or args.page_numbers
    if not page_numbers:
        return page_range
    indices = {number - 1 for number in page_numbers if number - 1 in page_range}
    if not indices:
        raise UserError("none of the listed pages lies between the first page and the last")
    return indices


def _parse_page_list(text: str) -> list[int]:
    return [parse_positive_integer(number) for number in text.split(",")]


def get_page_range(args: Namespace) -> range:
    """Return the zero-based page indices that --first-page and --last-page select."""
    pages = range((args.first_page or 1) - 1, args.last_page or sys.maxsize)
    if not pages:
        raise UserError(f"the first page, {args.first_page}, is after the last, {args.last_page}")
    return pages


def require_first_page(file_name: str, first_page: int | None, page_count: int) -> None:
    """Raise UserError if `first_page` was requested and `page_count`, the pages read, is 0."""
    if first_page and not page_count:
        raise UserError(f"there is no page {first_page}", file_name)


def add_batch_arguments(parser: ArgumentParser, output_unit: str) -> None:
    """Add the flags for workers, and for a directory with one file per `output_unit`."""
    add_argument = parser.add_argument_group("many files").add_argument
    add_argument(
        "--output-folder",
        type=Path,
        metavar="FOLDER",
        help=f"write one output for each {output_unit} here",
    )
    add_argument(
        "--overwrite", action="store_true", help="also replace files that no earlier run wrote"
    )
    add_worker_arguments(add_argument)


def require_one_destination(args: Namespace) -> None:
    if args.output_folder and args.outfile != STANDARD_STREAM:
        raise UserError("give --outfile or --output-folder, not both")


def get_config_paths(args: Namespace) -> list[str]:
    """Return the files that the options in `args` name. No output may replace one."""
    paths = args.overrides, getattr(args, "char_map", None), *(args.reference_fonts or ())
    return list(filter(None, paths))


def add_worker_arguments(add_argument: AddArgument) -> None:
    add_argument(
        "--jobs",
        "-j",
        type=parse_positive_integer,
        metavar="N",
        help="number of worker processes (default: one, and another for each slow file)",
    )
    add_argument(
        "--timeout",
        type=_parse_seconds,
        metavar="SECONDS",
        help="timeout per file; 0 for none "
        f"(default with directories or --jobs: {_DEFAULT_TIMEOUT_SECONDS})",
    )


def get_timeout(args: Namespace) -> float:
    """Return the timeout per file in seconds; 0 means no timeout."""
    return _DEFAULT_TIMEOUT_SECONDS if args.timeout is None else float(args.timeout)


def _parse_seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"expected a number of seconds, not {text!r}")
    return float(text)


def parse_positive_integer(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a positive integer, not {text!r}")
    return int(text)
