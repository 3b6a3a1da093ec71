"""Opens input PDFs, validates output paths and writes outputs atomically."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import DEFAULT_BUFFER_SIZE, BytesIO
from pathlib import Path
from typing import IO, BinaryIO

from pdfminer.pdfdocument import PDFEncryptionError, PDFPasswordIncorrect

from pdfminer_differences.cli.errors import StandardOutputError, UserError
from pdfminer_differences.diagnostics import describe_error

STANDARD_STREAM = "-"
STANDARD_OUTPUT_NAMES = (STANDARD_STREAM, "/dev/stdout")
_WRITE_PERMISSION_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@contextmanager
def open_pdf(name: str, data: bytes | None = None) -> Iterator[BinaryIO]:
    """Yield a seekable stream of the file `name`, or of `data` if it is given.

    An exception in the `with` block is converted to a `UserError` that names the file.
    """
    header = b""
    if name == STANDARD_STREAM and data is None:
        data = read_standard_input()
    try:
        with Path(name).open("rb") if data is None else BytesIO(data) as opened:
            file = opened if opened.seekable() else BytesIO(opened.read())
            header = file.read(1024)
            file.seek(0)
            yield file
    except UserError, StandardOutputError, BrokenPipeError:
        raise
    except Exception as error:  # pdfminer raises arbitrary exception types on a damaged file
        raise UserError(_describe_read_error(error, header), name) from error


def read_standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise UserError("standard input holds no PDF; pipe one in, or name a file")
    return sys.stdin.buffer.read()


def _describe_read_error(error: Exception, header: bytes) -> str:
    """Return a one-line cause for `error`; `header` is the start of the file, if it was read."""
    if isinstance(error, PDFPasswordIncorrect):
        return "encrypted: give the right password with --password"
    if isinstance(error, PDFEncryptionError):
        return f"encrypted in a way that pdfminer cannot read ({describe_error(error)})"
    if isinstance(error, OSError) and error.strerror and (error.filename or not header):
        return f"{error.strerror}: {error.filename}" if header else error.strerror
    if b"%PDF-" not in header:
        return "not a PDF file" if header else "empty file"
    return f"damaged PDF ({type(error).__name__}: {describe_error(error)})"


def check_output_path(output: str | Path, inputs: Iterable[str]) -> None:
    """Raise UserError if `output` is not writable, or is a PDF or one of `inputs`."""
    if output in STANDARD_OUTPUT_NAMES:
        return
    try:
        reason = _find_output_error(Path(output), inputs)
    except OSError as error:  # such as a symbolic link loop, or a name that is too long
        reason = error.strerror
    if reason:
        raise UserError(f"{output}: {reason}")


def _find_output_error(path: Path, inputs: Iterable[str]) -> str | None:
    """Return the reason why `path` must not be written, or None."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None if path.parent.is_dir() else f"there is no directory {path.parent}"
    if not stat.S_ISREG(status.st_mode):
        return "is a directory" if stat.S_ISDIR(status.st_mode) else None
    if any(os.path.exists(name) and path.samefile(name) for name in inputs):  # noqa: PTH110
        return "the output would overwrite an input"
    if os.access(path, os.R_OK):
        with path.open("rb") as file:
            if file.read(5) == b"%PDF-":
                return "the output would overwrite a PDF"
    # Renaming over a file ignores its mode, and so does os.access for root: check the bits.
    is_writable = status.st_mode & _WRITE_PERMISSION_BITS and os.access(path, os.W_OK)
    return None if is_writable else "is read-only"


def is_directory(name: str) -> bool:
    """Return True if `name` is a directory.

    Unlike Path.is_dir, this never raises for a name that is too long, so only that input fails.
    """
    return os.path.isdir(name)  # noqa: PTH112


def print_output(text: str) -> None:
    """Write `text` to standard output as UTF-8, regardless of the locale."""
    write_output(STANDARD_STREAM, text.encode(errors="backslashreplace"))


def write_output(output: str | Path, data: bytes) -> None:
    """Write `data` to `output`. A regular file is replaced atomically."""
    _write_parts(output, [data])


def copy_to_output(output: str | Path, source: IO[bytes]) -> None:
    """Write the rest of `source` to `output`, like `write_output` but in bounded memory."""
    _write_parts(output, iter(partial(source.read, DEFAULT_BUFFER_SIZE), b""))


def _write_parts(output: str | Path, parts: Iterable[bytes]) -> None:
    if output in STANDARD_OUTPUT_NAMES:
        for data in parts:
            _write_standard_output(data)
        return
    try:
        if Path(output).exists() and not Path(output).is_file():  # a device or a pipe
            with Path(output).open("wb") as file:
                file.writelines(parts)
        else:
            _replace_atomically(Path(os.path.realpath(output)), parts)
    except OSError as error:
        raise UserError(f"{output}: {error.strerror}") from error


def flush_standard_output() -> None:
    if sys.stdout is not None:
        with _handle_standard_output_errors():
            sys.stdout.flush()


def _write_standard_output(data: bytes) -> None:
    if sys.stdout is None:
        raise StandardOutputError("standard output is closed")
    with _handle_standard_output_errors():
        sys.stdout.flush()
        remaining = memoryview(data)
        while remaining:  # an unbuffered pipe may accept a partial write
            remaining = remaining[sys.stdout.buffer.write(remaining) :]
        sys.stdout.buffer.flush()


@contextmanager
def _handle_standard_output_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Python flushes standard output again at exit, which would raise a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise StandardOutputError(f"standard output: {error.strerror}") from error


def _replace_atomically(path: Path, parts: Iterable[bytes]) -> None:
    temporary_path = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with temporary_path.open("wb") as file:
            file.writelines(parts)
        if path.exists():
            shutil.copymode(path, temporary_path)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
