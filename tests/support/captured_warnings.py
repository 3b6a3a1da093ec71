"""Captures the package's warnings, including errors that it handles without logging a warning.

The package catches errors so that a bad font or step does not abort a page. A test of the text
alone would miss a step that always raises, so conftest.py fails on undeclared captured messages.
"""

import functools
import logging
import re

from pdfminer_differences.diagnostics import FontDiagnostics

captured_messages: list[str] = []


class _CapturingHandler(logging.Handler):
    def emit(self, record):
        captured_messages.append(record.getMessage())


def install_capture(monkeypatch):
    """Capture log records and all font diagnostics, of which at most the first is logged."""
    logger = logging.getLogger("pdfminer_differences")
    add, debug = FontDiagnostics.add, logger.debug

    @functools.wraps(add)  # pickle finds a bound method by its name
    def add_and_capture(problems, message):
        captured_messages.append(f"font {problems.font_name!a}: {message}")
        add(problems, message)

    def log_and_capture(message, *arguments, **keywords):
        if "skipped" in message:
            captured_messages.append(message % arguments)
        debug(message, *arguments, **keywords)

    monkeypatch.setattr(logger, "handlers", [*logger.handlers, _CapturingHandler(logging.WARNING)])
    monkeypatch.setattr(logger, "debug", log_and_capture)
    monkeypatch.setattr(FontDiagnostics, "add", add_and_capture)


def capture_process_warnings(stderr):
    """Capture the warnings in the `stderr` of a subprocess."""
    text = stderr.decode(errors="replace") if isinstance(stderr, bytes) else stderr
    captured_messages.extend(line for line in text.splitlines() if re.search("[Ww]arning: ", line))


def find_undeclared_messages(patterns):
    """Return the distinct captured messages that match none of the regexes in `patterns`."""
    return [
        message
        for message in dict.fromkeys(captured_messages)
        if not any(re.search(pattern, message) for pattern in patterns)
    ]
