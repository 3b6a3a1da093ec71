"""Input discovery, output path assignment, and the manifest of an output directory."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pdfminer_differences.cli.errors import UserError
from pdfminer_differences.cli.files import STANDARD_STREAM, is_directory, read_standard_input

MANIFEST_NAME = ".pdfminer-differences"


class InputFile(NamedTuple):
    name: str
    relative_path: Path  # relative to the directory that the command line names
    data: bytes | None = None  # the bytes of standard input, which a worker cannot read

    @property
    def size(self) -> int:
        try:
            return Path(self.name).stat().st_size
        except OSError:
            return 0


def find_inputs(names: Iterable[str]) -> list[InputFile]:
    """Return the input files for `names`. A directory is searched recursively for PDFs."""
    inputs = []
    for name in names:
        if name == STANDARD_STREAM:
            inputs.append(InputFile(name, Path("stdin"), read_standard_input()))
        elif is_directory(name):
            pdf_paths = sorted(_find_pdf_files(name))
            if not pdf_paths:
                raise UserError(f"{name}: no PDF files in this directory")
            inputs += (InputFile(str(path), path.relative_to(name)) for path in pdf_paths)
        else:
            inputs.append(InputFile(name, Path(Path(name).name or "unnamed")))
    return inputs


def _find_pdf_files(directory: str) -> Iterator[Path]:
    """Yield the PDFs under `directory`.

    Symbolic links to directories are followed last, and each directory is visited once, since links
    may form a cycle.
    """
    walk_errors: list[OSError] = []
    roots, visited = deque([Path(directory)]), set()
    while roots:
        for parent, subdirectories, names in os.walk(roots.popleft(), onerror=walk_errors.append):
            if (real_path := os.path.realpath(parent)) in visited:
                subdirectories.clear()
                continue
            visited.add(real_path)
            subdirectories.sort()
            roots += filter(os.path.islink, (Path(parent, name) for name in subdirectories))
            yield from (Path(parent, name) for name in names if name.lower().endswith(".pdf"))
    # each is later reported as a failed input
    yield from (Path(error.filename) for error in walk_errors)


def assign_output_paths(inputs: Sequence[InputFile], directory: Path, suffix: str) -> list[Path]:
    """Return a unique path in `directory` for each of `inputs`.

    A path that collides with another output or with an input gets -2, -3 and so on.
    """
    used_paths = {_normalize_path(Path(item.name)) for item in inputs}
    paths = []
    for item in inputs:
        base = directory / item.relative_path
        for number in count(1):
            path = base.with_name(base.stem + (f"-{number}" if number > 1 else "") + suffix)
            if _normalize_path(path) not in used_paths:
                break
        used_paths.add(_normalize_path(path))
        paths.append(path)
    return paths


def _normalize_path(path: Path) -> str:
    return os.path.realpath(path).casefold()  # some file systems ignore case


class OutputManifest:
    """Records which files in an output directory a later run may replace.

    A hidden file holds one digest per output, of the input's path and the output's bytes. It is
    append-only, so runs can share a directory and a killed run loses no entry.
    """

    def __init__(self, directory: Path) -> None:
        self._path, self._directory = directory / MANIFEST_NAME, os.path.realpath(directory)
        self._digests: set[bytes] = set()
        with suppress(FileNotFoundError):
            self._digests.update(self._path.read_bytes().split())

    def check_replaceable(self, item: InputFile, path: Path) -> None:
        """Raise UserError if `path` exists and is not an unmodified earlier output for `item`."""
        if path.is_file() and self._compute_digest(item, path.read_bytes()) not in self._digests:
            raise UserError(
                f"{path} already exists, and was edited or not made from this PDF; "
                "--overwrite replaces it"
            )

    def add_output(self, item: InputFile, output: bytes) -> None:
        """Record `output` for `item`. Call this before writing, so every output has a digest."""
        if (digest := self._compute_digest(item, output)) not in self._digests:
            with self._path.open("ab") as file:
                file.write(b"\n" + digest)  # a full disk may have truncated the last line
            self._digests.add(digest)

    def _compute_digest(self, item: InputFile, output: bytes) -> bytes:
        source = self._encode_relative_path(item.name) if item.data is None else item.data
        return sha256(sha256(source).digest() + output).hexdigest().encode()

    def _encode_relative_path(self, name: str) -> bytes:
        """Return `name` relative to the output directory, so both can be moved together."""
        path = os.path.realpath(name)
        with suppress(ValueError):  # on Windows, they may lie on different drives
            path = os.path.relpath(path, self._directory)
        return os.fsencode(path)
