"""List each PDF's fonts, the sources of their text, and each page's ratio of unmapped glyphs."""

__lazy_modules__ = [
    "pdfminer_differences.cli.remediation",
    "pdfminer_differences.cli.reports",
    "pdfminer_differences.report.model",
]

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from functools import partial

from pdfminer_differences.cli import arguments
from pdfminer_differences.cli.batch.paths import find_inputs
from pdfminer_differences.cli.batch.runner import ProgressReporter, is_batch, map_inputs
from pdfminer_differences.cli.errors import (
    print_message,
    report_overrides_unused_in_all_files,
    start_logging,
)
from pdfminer_differences.cli.remediation import format_ocr_command, format_subcommand
from pdfminer_differences.cli.reports import build_font_report
from pdfminer_differences.cli.terminal_table import format_table
from pdfminer_differences.data.unicode import escape_unprintable
from pdfminer_differences.report import scan_detection
from pdfminer_differences.report.model import FontReport, Report

_COLUMNS = (
    "name",
    "type",
    "encoding",
    "emb",
    "sub",
    "uni",
    "object",
    "drawn",
    "missed",
    "text from",
)
_MAX_LISTED_TEXTS = 3  # `explain` lists them all


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_files_argument(parser)
    parser.add_argument(
        "--json",
        action="store_true",
        help="write the whole report as JSON; for many files, a line each",
    )
    parser.add_argument(
        "--max-missing",
        type=_parse_percentage,
        metavar="PERCENT",
        help="exit with status 1 if more than this percentage of a page's glyphs is unmapped",
    )
    arguments.add_worker_arguments(parser.add_argument)
    arguments.add_input_arguments(parser)
    arguments.add_option_arguments(parser)


def run_command(args: Namespace) -> int:
    start_logging()
    arguments.get_page_range(args)  # reject an invalid range once, not for each file
    build_report = partial(build_font_report, args, arguments.build_options(args))
    inputs = find_inputs(args.files)
    format_report = _format_batch_report if is_batch(args) else _format_single_report
    unused_by_file: list[list[str]] = []
    limit_errors: list[str] = []
    with ProgressReporter(len(inputs), show_bar=True) as progress:
        for item, result in map_inputs(build_report, inputs, args, progress):
            progress.record_result(item.name, result)
            if report := result.value:
                progress.write_result(format_report(item.name, report, args))
                unused_by_file.append(report.unused_overrides)
                limit_errors += _check_unmapped_limit(item.name, report, args.max_missing)
    report_overrides_unused_in_all_files(unused_by_file)
    for message in limit_errors:
        print_message(message)
    if progress.failures and not is_batch(args):
        return 2
    return 1 if progress.failures or limit_errors else 0


def _check_unmapped_limit(name: str, report: Report, max_percent: float | None) -> Iterator[str]:
    """Yield an error message if any page of `report` has more than `max_percent` unmapped."""
    if max_percent is None:
        return
    if page_numbers := [
        str(page.number) for page in report.pages if 100 * page.missed > max_percent * page.drawn
    ]:
        yield f"{name}: more than {max_percent:g}% missed on page {', '.join(page_numbers)}"


def _format_single_report(name: str, report: Report, args: Namespace) -> str:
    if args.json:
        return json.dumps(report.as_dict(), indent=1) + "\n"
    footer = "".join(
        f"{escape_unprintable(line)}\n" for line in _format_remediations(name, report, args)
    )
    return _format_tables(report) + (footer and f"\n{footer}")


def _format_batch_report(name: str, report: Report, args: Namespace) -> str:
    if args.json:
        return json.dumps({"file": name, **report.as_dict()}) + "\n"
    return f"==> {escape_unprintable(name)} <==\n{_format_single_report(name, report, args)}\n"


def _format_tables(report: Report) -> str:
    pages = [(p.number, p.drawn, p.missed, f"{p.missed_share:6.1%}") for p in report.pages]
    tables = [
        format_table(_COLUMNS, [_build_font_row(font) for font in report.fonts]),
        format_table(("page", "drawn", "missed", "share"), pages),
    ]
    if problems := [(f.name, f.object or "", p) for f in report.fonts for p in f.problems]:
        tables.append(format_table(("name", "object", "problem"), problems))
    if rejected_rows := [
        row for font in report.fonts for row in _build_rejected_mapping_rows(font)
    ]:
        tables.append(format_table(("name", "object", "overruled", "why"), rejected_rows))
    if report.repairs:
        tables.append(format_table(("damage",), [(repair,) for repair in report.repairs]))
    return "\n".join(tables)


def _format_remediations(name: str, report: Report, args: Namespace) -> Iterator[str]:
    """Yield a suggested command for each remediation that applies and is not in `args` yet."""
    # /ActualText may replace all of a font's unmapped glyphs, so check the pages too.
    has_unmapped = any(page.missed for page in report.pages)
    unmapped_fonts = [font for font in report.fonts if font.missed and has_unmapped]
    if any(page.recoverable for page in report.pages):
        yield f"To read the glyphs' shapes: {format_subcommand('text', [name], args, '--recover')}"
    has_garbled_text = any(
        r not in scan_detection.OCR_REASONS for page in report.pages for r in page.reasons
    )
    suspect_fonts = unmapped_fonts or [
        font for font in report.fonts if font.drawn and has_garbled_text
    ]
    if not args.reference_fonts and any(map(_can_match_reference_font, suspect_fonts)):
        command = format_subcommand("text", [name], args, "--reference-fonts", "FOLDER")
        yield f"If you have the fonts that it was made with: {command}"
    if has_unmapped:
        command = format_subcommand("explain", [name], args, "--html", "glyphs.html")
        yield f"To correct the misses: {command}"
    if pages := [page.number for page in report.pages if page.verdict == "ocr"]:
        yield f"To run OCR: {format_ocr_command(name, pages)}"


def _can_match_reference_font(font: FontReport) -> bool:
    """Return True if a reference font could identify the glyphs of `font`.

    Matching needs outlines, or the glyph IDs of a composite font. Most Type 3 fonts are bitmaps,
    which have neither.
    """
    return font.type != "Type 3" if font.embedded else font.type.startswith("CID")


def _build_font_row(font: FontReport) -> tuple[object, ...]:
    flags = ("yes" if flag else "no" for flag in (font.embedded, font.subset, font.to_unicode))
    sources = ", ".join(f"{source} {count}" for source, count in font.sources.items())
    identity = (font.name or "[none]", font.type, font.encoding)
    return (*identity, *flags, font.object or "", font.drawn, font.missed, sources)


def _build_rejected_mapping_rows(font: FontReport) -> list[tuple[object, ...]]:
    """Return one row per rejection reason in `font`, with the first few rejected texts."""
    texts_by_reason: dict[str, list[str]] = {}
    for glyph in font.glyphs:
        if glyph.reason:
            texts_by_reason.setdefault(glyph.reason, []).append(repr(glyph.overruled))
    return [
        (font.name, font.object or "", _format_truncated_list(texts), reason)
        for reason, texts in texts_by_reason.items()
    ]


def _format_truncated_list(texts: list[str]) -> str:
    listing, omitted_count = " ".join(texts[:_MAX_LISTED_TEXTS]), len(texts) - _MAX_LISTED_TEXTS
    return f"{listing} and {omitted_count} more" if omitted_count > 0 else listing


def _parse_percentage(text: str) -> float:
    try:
        if 0 <= (value := float(text.removesuffix("%"))) <= 100:
            return value
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a number from 0 to 100, not {text!r}")
