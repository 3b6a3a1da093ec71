"""Diagnostic messages for the log and the font report."""

import logging

logger = logging.getLogger("pdfminer_differences")


class FontDiagnostics:
    """The diagnostic messages of one font. Only the first message is logged."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self.font_name = ""
        self.messages: list[str] = []

    def add(self, message: str) -> None:
        if not self.messages and not self._quiet:
            logger.warning("font %a: %s", self.font_name, message)
        if message not in self.messages:
            self.messages.append(message)


def log_skipped(component: str, error: BaseException) -> None:
    """Log at debug level that `component` was skipped, for failures that lose only a hint."""
    logger.debug("%s skipped: %s", component, describe_error(error))


def describe_error(error: BaseException) -> str:
    """Return `error` as one short, escaped line. Its message may quote an entire PDF object."""
    message = str(error).encode("unicode_escape").decode()[:100]
    return message or type(error).__name__
