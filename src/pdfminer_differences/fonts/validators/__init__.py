"""Validators. Each detects one kind of wrong mapping from inconsistencies within the font.

A validator takes a font, a code and its mapped text, and returns a `ValidationFailure` or None. It
runs for every code, so it tests the mapped text before it parses the font program.
"""

from typing import NamedTuple

from pdfminer_differences.fonts.mapping import UnicodeMapping


class ValidationFailure(NamedTuple):
    reason: str  # shown in the font report
    replacement: UnicodeMapping | None = None  # if None, the remaining sources are tried
