"""Formats the shell commands that are suggested for a file with unreadable text."""

import os
import shlex
from argparse import Namespace
from collections.abc import Iterable, Sequence
from itertools import chain, count, groupby
from pathlib import Path

from pdfminer_differences.cli.arguments import format_option_flags
from pdfminer_differences.cli.errors import PROGRAM
from pdfminer_differences.cli.files import STANDARD_STREAM

_MAX_STEM_BYTES = 240  # most file systems limit a file name to 255 bytes


def format_subcommand(command: str, names: Iterable[str], args: Namespace, *flags: str) -> str:
    """Return a shell line that runs our subcommand `command` on the files `names`, with `flags`.

    It keeps the options and page range in `args`. The password is replaced by a placeholder,
    because the line may be logged.
    """
    page_bounds = {"--first-page": args.first_page, "--last-page": args.last_page}
    page_flags = (f"{flag}={number}" for flag, number in page_bounds.items() if number)
    password_flags = ["--password=PASSWORD"] if args.password else []
    files = map(_to_path_argument, names)
    inherited_flags = (
        flag for flag in format_option_flags(args) if flag.replace("--no-", "--", 1) not in flags
    )
    return _join_shell_words(
        [PROGRAM, command, *files, *inherited_flags, *page_flags, *password_flags, *flags]
    )


def format_ocr_command(name: str, page_numbers: Sequence[int]) -> str:
    """Return a shell line that runs ocrmypdf on `page_numbers` of the file `name`.

    Without --force-ocr, ocrmypdf rejects a page that has any text, even garbled text.
    """
    stem = "stdin" if name == STANDARD_STREAM else Path(name).stem
    stem = os.fsencode(stem)[:_MAX_STEM_BYTES].decode(errors="ignore")
    suffixes = chain([""], (f"-{number}" for number in count(2)))
    # ocrmypdf overwrites an existing file, so choose an unused name.
    output = next(
        candidate
        for suffix in suffixes
        if not os.path.lexists(candidate := f"{stem}-ocr{suffix}.pdf")
    )
    files = map(_to_path_argument, (name, output))
    return _join_shell_words(
        ["ocrmypdf", "--force-ocr", "--pages", format_page_ranges(page_numbers), *files]
    )


def format_page_ranges(page_numbers: Sequence[int]) -> str:
    """Return `page_numbers` in the syntax of ocrmypdf and qpdf: [1, 2, 3, 7] is `1-3,7`."""
    runs = groupby(enumerate(page_numbers), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def _join_shell_words(words: Iterable[str]) -> str:
    return " ".join(_quote_shell_word(word) or "''" for word in words)


def _quote_shell_word(word: str) -> str:
    """Quote `word` for a shell. Non-printable characters, such as U+00A0, are octal escapes."""
    segments = (
        ("".join(characters), is_displayable)
        for is_displayable, characters in groupby(word, _is_displayable)
    )
    return "".join(
        shlex.quote(text) if is_displayable else _escape_as_octal(text)
        for text, is_displayable in segments
    )


def _is_displayable(character: str) -> bool:
    """Return True if `character` is printable, and the file system encodes it as our UTF-8 does."""
    return character.isprintable() and os.fsencode(character) == character.encode()


def _escape_as_octal(text: str) -> str:
    """Return a shell expression for the file system encoding of `text`.

    printf is POSIX, but command substitution strips a trailing newline. That case uses $'…', which
    most shells support.
    """
    octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(text))
    return f"$'{octal}'" if text.endswith("\n") else f"\"$(printf '{octal}')\""


def _to_path_argument(name: str) -> str:
    """Return `name`, prefixed with `./` if it would be parsed as a flag."""
    return f"./{name}" if name.startswith("-") and name != STANDARD_STREAM else name
