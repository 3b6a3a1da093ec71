"""Discovery and table-level reading of TrueType and OpenType (sfnt) files.

fontTools is too slow for indexing thousands of files.
"""

import os
import struct
import sys
from array import array
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

PathsInput = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

MAX_FILE_BYTES = 256 << 20
MAX_FACES = 256  # in one collection
_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO", b"ttcf")
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_FULL_NAME_ID, _POSTSCRIPT_NAME_ID = 4, 6
_MACINTOSH_PLATFORM_ID = 1
_NOT_A_FONT = "not a TrueType or OpenType font"


def validate_font_paths(paths: PathsInput) -> tuple[str, ...]:
    """Return `paths` as unique absolute paths. Raises ValueError that names an invalid path."""
    is_iterable = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    path_list = list(paths) if is_iterable else [paths]  # type: ignore[arg-type]
    return tuple(dict.fromkeys(map(_validate_path, path_list)))


def _validate_path(value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise ValueError(f"reference_fonts must be a path or several, not {value!r}")
    # Path.expanduser raises RuntimeError for an unknown user.
    path = Path(os.path.expanduser(os.fsdecode(value))).absolute()  # noqa: PTH111
    try:
        if path.is_dir():
            os.scandir(path).close()
        else:
            _validate_font_file(path)
    except OSError as error:
        raise ValueError(f"reference fonts: {value}: {error.strerror}") from None
    except (ValueError, OverflowError) as error:
        raise ValueError(f"reference fonts: {value}: {error}") from None
    return str(path)


def _validate_font_file(path: Path) -> None:
    """Raise ValueError if `path` is not a usable font. Only fonts in a directory are skipped."""
    size = path.stat().st_size
    if not size:  # also a pipe, which would block
        raise ValueError(_NOT_A_FONT)
    with path.open("rb") as file:
        directory = SfntReader(file).directory
    if not directory:
        raise ValueError(_NOT_A_FONT)
    if any(offset + length > size for offset, length in directory.values()):
        raise ValueError("the file is truncated")
    if not directory.keys() & {b"glyf", b"CFF "}:
        raise ValueError("it has no TrueType or CFF outlines")


def iter_font_files(paths: Iterable[str]) -> Iterator[Path]:
    """Yield the files in `paths` and the fonts in its directories, in a deterministic order."""
    visited = set()
    for path in map(Path, paths):
        if path.is_file():
            yield path
        for directory, subdirectories, names in os.walk(path, followlinks=True):
            real_path = os.path.realpath(directory)
            if real_path in visited:  # symbolic links can form a cycle
                subdirectories.clear()
                continue
            visited.add(real_path)
            subdirectories.sort()
            fonts = (
                Path(directory, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES)
            )
            yield from filter(os.path.isfile, fonts)


def count_faces(file: BinaryIO) -> int:
    file.seek(0)
    signature, _, count = struct.unpack(">4sLL", file.read(12))
    return min(count, MAX_FACES) if signature == b"ttcf" else 1


def is_sfnt(data: bytes) -> bool:
    """Return True if `data` has the signature of TrueType, OpenType or a font collection."""
    return data[:4] in _SIGNATURES


class SfntReader:
    """The tables of one face, from a file or an embedded program.

    A truncated table or table directory is read up to the end of the data.
    """

    def __init__(self, source: BinaryIO | bytes, face_index: int = 0) -> None:
        self._file = BytesIO(source) if isinstance(source, bytes) else source
        self._size = self._file.seek(0, os.SEEK_END)
        if self._size > MAX_FILE_BYTES:
            raise OverflowError(f"larger than {MAX_FILE_BYTES >> 20} MiB")
        signature = self._read(0, 4)
        if not is_sfnt(signature):
            raise ValueError(_NOT_A_FONT)
        is_collection = signature == b"ttcf"
        start = int.from_bytes(self._read(12 + 4 * face_index, 4), "big") if is_collection else 0
        count = int.from_bytes(self._read(start + 4, 2), "big")
        directory = self._read(start + 12, 16 * count)
        records = struct.iter_unpack(">4sLLL", directory[: len(directory) // 16 * 16])
        self.directory = {tag: (offset, length) for tag, _, offset, length in records}

    def __getitem__(self, tag: bytes) -> bytes:
        """Return the table `tag`, or b"" if the face has none."""
        return self._read(*self.directory.get(tag, (0, 0)))

    def _read(self, offset: int, length: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(min(length, self._size))

    def read_uint16(self, tag: bytes, offset: int) -> int:
        return int.from_bytes(self[tag][offset : offset + 2], "big")

    @property
    def units_per_em(self) -> int:
        return self.read_uint16(b"head", 18) or 1000

    def read_names(self) -> set[str]:
        """Return the PostScript name and the full name, in every language."""
        table = self[b"name"]
        _, count, start = struct.unpack_from(">3H", table)
        return {
            table[start + offset : start + offset + size].decode(
                "latin-1" if platform == _MACINTOSH_PLATFORM_ID else "utf-16-be", "ignore"
            )
            for platform, _, _, name_id, size, offset in struct.iter_unpack(
                ">6H", table[6 : 6 + 12 * count]
            )
            if name_id in (_FULL_NAME_ID, _POSTSCRIPT_NAME_ID) and size < 256
        }

    def read_metrics(self, vertical: bool = False) -> tuple[array[int], array[int]]:
        """Return the advances and the side bearings (top if `vertical`, else left), by glyph ID."""
        header, tag = (b"vhea", b"vmtx") if vertical else (b"hhea", b"hmtx")
        words, count = unpack_array("h", self[tag]), self.read_uint16(b"maxp", 4)
        paired_word_count = 2 * self.read_uint16(header, 34)
        advances, bearings = (
            words[:paired_word_count:2],
            words[1:paired_word_count:2] + words[paired_word_count:],
        )
        # Glyphs after the last metrics record have its advance.
        return (advances + advances[-1:] * (count - len(advances)))[:count], bearings[:count]

    def read_glyph_offsets(self) -> list[int]:
        """Return the offset of each glyph in `glyf`, followed by the end offset of the last one."""
        if self.read_uint16(b"head", 50):
            return list(unpack_array("I", self[b"loca"][: 4 << 16]))
        return [2 * half_offset for half_offset in unpack_array("H", self[b"loca"][: 2 << 16])]


def unpack_array(typecode: str, data: bytes) -> array[int]:
    """Unpack `data` as big-endian integers of the `array` type `typecode`."""
    values = array(typecode)
    values.frombytes(data[: len(data) - len(data) % values.itemsize])
    if sys.byteorder == "little":
        values.byteswap()
    return values
