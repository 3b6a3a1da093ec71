"""Report which files have usable text, and which need recovery or OCR."""

__lazy_modules__ = [
    "pdfminer_differences.cli.remediation",
    "pdfminer_differences.cli.reports",
    "pdfminer_differences.report.model",
]

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pdfminer_differences.cli import arguments
from pdfminer_differences.cli.batch.paths import find_inputs
from pdfminer_differences.cli.batch.runner import ProgressReporter, map_inputs
from pdfminer_differences.cli.batch.workers import TaskResult
from pdfminer_differences.cli.errors import (
    print_message,
    report_overrides_unused_in_all_files,
    start_logging,
)
from pdfminer_differences.cli.files import print_output
from pdfminer_differences.cli.remediation import (
    format_ocr_command,
    format_page_ranges,
    format_subcommand,
)
from pdfminer_differences.cli.reports import build_status_report
from pdfminer_differences.data.unicode import escape_unprintable
from pdfminer_differences.page.visibility import HiddenReason
from pdfminer_differences.report.model import PageReport, Report

_VERDICTS = ("good", "recover", "ocr", "failed")


class _CheckResult(NamedTuple):
    """The parts of one file's report that are kept until the run ends."""

    name: str
    verdict: str
    reasons: list[str]
    failing_pages: list[PageReport]
    hidden_text_pages: list[PageReport]  # with hidden text inside the visible area
    repairs: list[str]
    recoverable_page_numbers: list[int]  # --recover would change them, whatever their verdict
    under_image_page_numbers: list[int]  # they have extracted text that an image may hide

    def get_page_numbers(self, verdict: str) -> list[int]:
        return [page.number for page in self.failing_pages if page.verdict == verdict]


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_files_argument(parser)
    parser.add_argument("--json", action="store_true", help="write one line of JSON for each file")
    arguments.add_worker_arguments(parser.add_argument)
    arguments.add_input_arguments(parser)
    arguments.add_option_arguments(parser)


def run_command(args: Namespace) -> int:
    start_logging()
    arguments.get_page_range(args)  # reject an invalid range once, not for each file
    build_report = partial(build_status_report, args, arguments.build_options(args))
    inputs = find_inputs(args.files)
    files, unused_by_file = [], []
    with ProgressReporter(len(inputs), show_bar=True) as progress:
        for item, result in map_inputs(build_report, inputs, args, progress):
            # A failure is printed as the file's verdict, so record only the warnings.
            progress.record_result(item.name, TaskResult(None, warnings=result.warnings))
            files.append(_summarize_result(item.name, result))
            progress.write_result((_format_json if args.json else _format_line)(files[-1]) + "\n")
            unused_by_file += [result.value.unused_overrides] if result.value else []
    report_overrides_unused_in_all_files(unused_by_file)
    footer = [_format_totals(files), *_format_remediations(files, args)]
    if args.json:
        for line in footer:
            print_message(line)
    else:
        print_output("".join(f"\n{escape_unprintable(line)}" for line in footer) + "\n")
    return 0 if all(file.verdict == "good" for file in files) else 1


def _summarize_result(name: str, result: TaskResult[Report]) -> _CheckResult:
    if not (report := result.value):
        return _CheckResult(name, "failed", [result.failure], [], [], [], [], [])
    failing_pages = [page for page in report.pages if page.verdict != "good"]
    hidden_text_pages = list(filter(_get_notable_hidden_reasons, report.pages))
    recoverable = [page.number for page in report.pages if page.recoverable]
    under_image = [page.number for page in report.pages if page.under_image]
    notes = hidden_text_pages, report.repairs, recoverable, under_image
    return _CheckResult(name, report.verdict, report.reasons, failing_pages, *notes)


def _get_notable_hidden_reasons(page: PageReport) -> list[str]:
    """Return the reasons for hidden text on `page`, except those that are routine.

    Printer's marks lie off the page, and cropped figures are clipped.
    """
    return [
        reason
        for reason in page.hidden
        if reason not in (HiddenReason.OFF_PAGE, HiddenReason.CLIPPED)
    ]


def _format_line(file: _CheckResult) -> str:
    """Return the summary line for `file`: its verdict, the pages with that verdict, and notes."""
    fields = [file.name]
    if page_numbers := file.get_page_numbers(file.verdict):
        fields.append(_format_pages(page_numbers))
    if file.verdict == "ocr" and (page_numbers := file.get_page_numbers("recover")):
        fields[-1] += f" (recover {_format_pages(page_numbers)})"
    if file.reasons:
        fields.append("; ".join(file.reasons))
    if page_numbers := sorted(
        set(file.recoverable_page_numbers) - set(file.get_page_numbers("recover"))
    ):
        fields[-1] += f" (--recover would change some glyphs on {_format_pages(page_numbers)})"
    if file.hidden_text_pages:
        hidden_reasons = "; ".join(
            dict.fromkeys(
                r for page in file.hidden_text_pages for r in _get_notable_hidden_reasons(page)
            )
        )
        page_numbers = [page.number for page in file.hidden_text_pages]
        fields[-1] += f" (hidden text on {_format_pages(page_numbers)}: {hidden_reasons})"
    if file.under_image_page_numbers:
        fields[-1] += f" (an image may hide text on {_format_pages(file.under_image_page_numbers)})"
    if repairs := [repair for repair in file.repairs if repair not in file.reasons]:
        fields[-1] += f" (repaired: {'; '.join(repairs)})"
    return escape_unprintable(f"{file.verdict:<8} {': '.join(fields)}")


def _format_pages(page_numbers: list[int]) -> str:
    return f"{'pages' if page_numbers[1:] else 'page'} {format_page_ranges(page_numbers)}"


def _format_json(file: _CheckResult) -> str:
    pages = [
        {"number": page.number, "verdict": page.verdict, "reasons": page.reasons}
        for page in file.failing_pages
    ]
    entries = {
        "file": file.name,
        "verdict": file.verdict,
        "reasons": file.reasons,
        "bad_pages": pages,
    }
    hidden = [{"number": page.number, "hidden": page.hidden} for page in file.hidden_text_pages]
    optional_entries = {
        "hidden_text": hidden,
        "under_image": file.under_image_page_numbers,
        "repairs": file.repairs,
        "recoverable": file.recoverable_page_numbers,
    }
    return json.dumps(entries | {key: value for key, value in optional_entries.items() if value})


def _format_totals(files: list[_CheckResult]) -> str:
    counts = Counter(file.verdict for file in files)
    breakdown = ", ".join(
        f"{counts[verdict]} {verdict}" for verdict in _VERDICTS if counts[verdict]
    )
    return f"{len(files)} {'files' if files[1:] else 'file'}: {breakdown}"


def _format_remediations(files: list[_CheckResult], args: Namespace) -> Iterator[str]:
    """Yield one suggested command per remediation, for the first of `files` that needs it."""
    affected_files = [file for file in files if file.get_page_numbers("recover")]
    if affected_files := affected_files or [
        file for file in files if file.recoverable_page_numbers
    ]:
        command = format_subcommand("text", [affected_files[0].name], args, "--recover")
        yield f"To read the glyphs' shapes{_format_file_count(affected_files)}: {command}"
    if affected_files := [file for file in files if file.get_page_numbers("ocr")]:
        command = format_ocr_command(
            affected_files[0].name, affected_files[0].get_page_numbers("ocr")
        )
        yield f"To run OCR{_format_file_count(affected_files)}: {command}"


def _format_file_count(files: list[_CheckResult]) -> str:
    return f" (the first of {len(files)} files)" if files[1:] else ""
