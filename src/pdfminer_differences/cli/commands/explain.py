"""Show how each character code is mapped to text; with --html, write a sheet to correct them."""

__lazy_modules__ = [
    "pdfminer_differences.cli.reports",
    "pdfminer_differences.report.font_details",
    "pdfminer_differences.report.font_usage",
    "pdfminer_differences.report.model",
]

import shlex
import zlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pdfminer_differences.cli import arguments
from pdfminer_differences.cli.errors import (
    PROGRAM,
    UserError,
    print_message,
    report_unused_overrides,
    start_logging,
)
from pdfminer_differences.cli.files import (
    STANDARD_STREAM,
    check_output_path,
    print_output,
    write_output,
)
from pdfminer_differences.cli.reports import open_font_report
from pdfminer_differences.cli.terminal_table import format_table
from pdfminer_differences.config_text import read_config_text
from pdfminer_differences.data.unicode import escape_unprintable
from pdfminer_differences.fonts.override_matcher import matches_selector
from pdfminer_differences.options import Options
from pdfminer_differences.report.font_details import FontDetails, build_font_details
from pdfminer_differences.report.font_usage import FontUsage
from pdfminer_differences.report.model import FontReport, Report

_COLUMNS = ("code", "count", "glyph name", "text", "code points", "source", "stock pdfminer")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a PDF, or - for standard input")
    parser.add_argument("--font", help="only this font: a name, a glob or an object number")
    parser.add_argument(
        "--html",
        nargs="?",
        const=STANDARD_STREAM,
        metavar="PAGE",
        help="write a page on which to type corrections and save them as an overrides file",
    )
    arguments.add_input_arguments(parser)
    arguments.add_option_arguments(parser)


def run_command(args: Namespace) -> int:
    start_logging()
    options = arguments.build_options(args)
    report = _write_glyph_sheet(args, options) if args.html else _print_glyph_tables(args, options)
    report_unused_overrides(report.unused_overrides)
    return 0


def _print_glyph_tables(args: Namespace, options: Options) -> Report:
    with open_font_report(args, options) as (report, usages):
        fonts = _select_fonts(args, report, usages)
    print_output("\n".join(map(_format_font, fonts)) or "No text is drawn.\n")
    return report


def _write_glyph_sheet(args: Namespace, options: Options) -> Report:
    # Imported on demand: rendering glyphs needs fontTools, which is slow to import.
    from pdfminer_differences.report.glyph_sheet.render import SheetConfig, render_glyph_sheet
    from pdfminer_differences.report.glyph_sheet.samples import WordSampleCollector
    from pdfminer_differences.report.glyph_sheet.svg import GlyphSvgRenderer

    check_output_path(args.html, filter(None, [args.file, args.overrides]))
    path = Path(args.file)
    setting = SheetConfig(
        path.name,
        _compute_checksum(path),
        _format_text_command(args),
        options.rules,
        _read_overrides_text(args),
    )
    samples = WordSampleCollector()
    with open_font_report(args, options, samples.add_page) as (report, usages):
        fonts = _select_fonts(args, report, usages)
        html = render_glyph_sheet(
            setting, fonts, samples.samples, GlyphSvgRenderer(usages, samples.samples)
        )
    write_output(args.html, html.encode())
    if args.html != STANDARD_STREAM:
        print_message(f"open {args.html} in a browser")
    return report


def _compute_checksum(path: Path) -> str:
    """Return the CRC-32 of `path`, or "" for a pipe, which can be read only once.

    An unreadable file also gives "": opening it for the report prints the error.
    """
    try:
        return str(zlib.crc32(path.read_bytes())) if path.is_file() else ""
    except OSError:
        return ""


def _read_overrides_text(args: Namespace) -> str:
    """Return the text of the overrides file, or "" for a pipe, which cannot be read again."""
    return (
        read_config_text(args.overrides)
        if args.overrides and Path(args.overrides).is_file()
        else ""
    )


def _format_text_command(args: Namespace) -> str:
    """Return the `text` command that maps glyphs as the sheet does. It omits the password."""
    argv = [PROGRAM, "text", args.file]
    argv += ["--mode", args.mode] * (args.mode != "auto")
    argv += {None: [], True: ["--recover"], False: ["--no-recover"]}[args.recover]
    for path in args.reference_fonts or ():
        argv += "--reference-fonts", path
    return shlex.join(argv)


def _select_fonts(args: Namespace, report: Report, usages: list[FontUsage]) -> list[FontDetails]:
    used_fonts = [
        (font, usage) for font, usage in zip(report.fonts, usages, strict=True) if font.glyphs
    ]
    fonts = [
        build_font_details(font, usage, used_fonts)
        for font, usage in used_fonts
        if _matches_selector(font, args.font)
    ]
    if args.font and not fonts:
        raise UserError(f"{args.file}: no font {args.font!r} draws text; `fonts` lists them")
    return fonts


def _matches_selector(font: FontReport, selector: str | None) -> bool:
    return (
        not selector
        or selector == str(font.object)
        or matches_selector(selector, [font.name], font.fingerprint)
    )


def _format_font(details: FontDetails) -> str:
    font = details.font
    rows = [
        (
            glyph.code,
            glyph.count,
            glyph.glyph_name or "",
            glyph.text or "",
            " ".join(f"U+{ord(character):04X}" for character in glyph.text or ""),
            glyph.origin,
            details.unpatched_texts.get(glyph.code, "(fails)"),
        )
        for glyph in font.glyphs
    ]
    object_label = f", object {font.object}" if font.object else ""
    header_lines = [
        f"{font.selector} ({font.type}{object_label})",
        *(f"problem: {problem}" for problem in font.problems),
    ]
    header_lines += filter(None, [details.warning])
    header_lines += (
        f"code {glyph.code}: not {glyph.overruled!r}, since {glyph.reason}"
        for glyph in font.glyphs
        if glyph.reason
    )
    return "".join(f"{escape_unprintable(line)}\n" for line in header_lines) + format_table(
        _COLUMNS, rows
    )
