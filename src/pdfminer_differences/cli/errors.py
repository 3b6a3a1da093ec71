"""User errors and warnings, printed as one-line messages instead of tracebacks."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pdfminer_differences.data.unicode import escape_unprintable

PROGRAM = "pdfminer-differences"
_MAX_WARNINGS_PER_FILE = 20  # pdfminer may log a warning for every operator


class UserError(Exception):
    """An error in the command line or in a file that it names."""

    def __init__(self, cause: str, file: str = "") -> None:
        super().__init__(f"{file}: {cause}" if file else cause)
        self.cause = cause


class StandardOutputError(Exception):
    """Standard output is not writable. This ends the command; a `UserError` may end one file."""


def print_message(message: str) -> None:
    """Print `message` to standard error, with control characters escaped."""
    try:
        print(f"{PROGRAM}: {escape_unprintable(message)}", file=sys.stderr)
    except OSError:  # an unwritable standard error must not abort the output
        _discard_messages()


def flush_messages() -> None:
    try:
        sys.stderr.flush()
    except OSError:
        _discard_messages()


def ensure_standard_error() -> None:
    """Replace a closed standard error, or `print` and argparse would use standard output."""
    if sys.stderr is None:
        _discard_messages()


def _discard_messages() -> None:
    sys.stderr = Path(os.devnull).open("w", errors="ignore")  # noqa: SIM115


def report_unused_overrides(rules: Iterable[str]) -> None:
    for rule in rules:
        print_message(f"warning: the override {rule} matched nothing, or was outranked")


def report_overrides_unused_in_all_files(unused_by_file: Sequence[Sequence[str]]) -> None:
    """Warn of each override rule that is in every element of `unused_by_file`."""
    for first_unused in unused_by_file[:1]:
        report_unused_overrides(
            rule for rule in first_unused if all(rule in unused for unused in unused_by_file)
        )


class _CallbackHandler(logging.Handler):
    def __init__(self, callback: Callable[[logging.LogRecord], None]) -> None:
        super().__init__()
        self._callback = callback

    def emit(self, record: logging.LogRecord) -> None:
        # fontTools logs every malformed byte; we report once per font instead.
        if not record.name.startswith("fontTools"):
            self._callback(record)


def _print_record(record: logging.LogRecord) -> None:
    print_message(f"{record.levelname.lower()}: {record.getMessage()}")


def start_logging(debug: bool = False) -> None:
    ensure_standard_error()
    level = logging.DEBUG if debug else logging.WARNING
    logging.basicConfig(level=level, handlers=[_CallbackHandler(_print_record)])


@contextmanager
def capture_warnings() -> Iterator[list[str]]:
    """Yield a list that collects logged warnings, to be printed later with the file name."""
    warnings: list[str] = []

    def capture_record(record: logging.LogRecord) -> None:
        message = getattr(record, "without_file", record.getMessage())[:200]
        if record.levelno < logging.WARNING:
            _print_record(record)
        elif len(warnings) < _MAX_WARNINGS_PER_FILE and message not in warnings:
            warnings.append(message)

    root = logging.getLogger()
    handlers, root.handlers = root.handlers, [_CallbackHandler(capture_record)]
    try:
        yield warnings
    finally:
        root.handlers = handlers
