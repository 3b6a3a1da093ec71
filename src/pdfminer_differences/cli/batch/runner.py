"""Runs a function on a command's input files, and reports progress and failures."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

from pdfminer_differences.cli.arguments import get_timeout
from pdfminer_differences.cli.batch.paths import InputFile
from pdfminer_differences.cli.batch.progress_bar import CLEAR_LINE, format_bar
from pdfminer_differences.cli.batch.workers import (
    TaskResult,
    iterate_in_index_order,
    map_unordered,
    report_when_slow,
    run_task,
)
from pdfminer_differences.cli.errors import print_message
from pdfminer_differences.cli.files import is_directory, print_output


class ProgressReporter:
    """Prints the warnings and failures of a batch, and a progress bar on a terminal."""

    def __init__(self, total_count: int, show_bar: bool) -> None:
        self.failures: list[str] = []
        self._total_count, self._done_count = total_count, 0
        self._shows_bar = show_bar and total_count > 1 and sys.stderr.isatty()

    def __enter__(self) -> ProgressReporter:
        self._draw_bar()
        return self

    def __exit__(self, *exception: object) -> None:
        self._write_to_terminal(CLEAR_LINE)

    def record_result(self, name: str, result: TaskResult[Any]) -> None:
        self._write_to_terminal(CLEAR_LINE)
        for warning in result.warnings:
            print_message(f"{name}: warning: {warning}")
        if result.failure:
            self.failures.append(f"{name}: {result.failure}")
            print_message(self.failures[-1])
        self._done_count += 1
        self._draw_bar()

    def report_slow_file(self, item: InputFile, elapsed_seconds: float) -> None:
        """Report that `item` is still running, on a full line so that a log file has it too."""
        if sys.stderr.isatty():  # the bar may be a worker's, by page
            print(CLEAR_LINE, end="", file=sys.stderr)
        print_message(f"{item.name}: still reading after {elapsed_seconds:.0f} s")
        self._draw_bar()

    def write_result(self, text: str) -> None:
        """Write `text` to standard output, which may share the terminal with the bar."""
        self._write_to_terminal(CLEAR_LINE)
        print_output(text)
        self._draw_bar()

    def print_summary(self) -> None:
        print_message(
            f"{self._done_count - len(self.failures)} of {self._total_count} files converted"
        )
        for failure in sorted(self.failures):
            print_message(f"failed: {failure}")

    def _draw_bar(self) -> None:
        self._write_to_terminal(format_bar(self._done_count, self._total_count))

    def _write_to_terminal(self, text: str) -> None:
        if self._shows_bar:
            print(text, end="", file=sys.stderr, flush=True)


def is_batch(args: Namespace) -> bool:
    """Return True if `args.files` has several files, or a directory with any number of them."""
    return len(args.files) > 1 or _has_directory_input(args)


def needs_workers(args: Namespace) -> bool:
    """Return True if a directory input, --jobs or --timeout requires worker processes."""
    return bool((args.jobs or 1) > 1 or args.timeout or _has_directory_input(args))


def map_inputs[Value](
    function: Callable[[InputFile], Value],
    inputs: list[InputFile],
    args: Namespace,
    progress: ProgressReporter,
) -> Iterator[tuple[InputFile, TaskResult[Value]]]:
    """Yield each of `inputs` with the result of `function` for it, in input order."""
    if needs_workers(args):
        timeout = get_timeout(args)
        results = map_unordered(function, inputs, args.jobs, timeout, progress.report_slow_file)
        yield from ((inputs[index], result) for index, result in iterate_in_index_order(results))
        return
    for item in inputs:
        with (
            report_when_slow(partial(progress.report_slow_file, item))
            if inputs[1:]
            else nullcontext()
        ):
            result = run_task(function, item)
        yield item, result


def _has_directory_input(args: Namespace) -> bool:
    return any(map(is_directory, args.files))
