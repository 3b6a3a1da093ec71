"""The data tables that ship with the package, each loaded on first use.

A table is a text file of whitespace-separated fields. `#` starts a comment line.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path


def read_table_rows(path: str) -> Iterator[list[str]]:
    """Yield the fields of each row of the table `path`."""
    for line in Path(__file__).parent.joinpath(f"{path}.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line.split()


@cache
def load_encoding_table(name: str) -> Mapping[int, str]:
    """Return glyph names by code. Each row has a start code, then names for consecutive codes."""
    return {
        code: glyph_name
        for start_code, *glyph_names in read_table_rows(f"encodings/{name}")
        for code, glyph_name in enumerate(glyph_names, int(start_code))
    }


@cache
def load_name_table(name: str) -> Mapping[str, str]:
    """Return text by glyph name. Each field is `name=XXXX`, with `+` between code points."""
    pairs = (field.split("=") for row in read_table_rows(f"names/{name}") for field in row)
    return {
        key: "".join(chr(int(code_point, 16)) for code_point in text.split("+"))
        for key, text in pairs
    }
