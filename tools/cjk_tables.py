"""Rebuild data/cjk/: the differences between Adobe's CMap resources and pdfminer's tables.

Requires Debian's poppler-data, of which only Adobe's files (cMap/) are read. This script has its
own CMap parser, so that the tests can compare the package's parser with it.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from textwrap import fill

import pdfminer

from pdfminer_differences.fonts.cmaps.predefined import (
    COLLECTIONS,
    PredefinedCMap,
    decode_character,
    find_collection,
    get_pdfminer_text,
    get_unicode_codec,
)

SOURCE_DIRECTORY = Path("/usr/share/poppler/cMap")
OUTPUT_DIRECTORY = Path(__file__).parents[1] / "src/pdfminer_differences/data/cjk"
ATTRIBUTION = (
    "# Made by tools/cjk_tables.py. Source: Adobe's CMap resources and PDF mapping resources.\n"
    "# Licence: BSD 3-Clause, in NOTICE.\n"
)
MAX_RUN_LENGTH = 18  # texts per field, so that a field fits on one line
VARIATION_SELECTORS = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]"
UNMAPPED_CHARACTERS = "[\ue000-\uf8ff\ufffd]"


@cache
def read_resource(name: str) -> str:
    return re.sub("%.*", "", next(SOURCE_DIRECTORY.glob(f"*/{name}")).read_text("latin-1"))


def list_encoding_names() -> list[str]:
    """Return the names of the code-to-CID CMaps. The others map to Unicode or platform codes."""
    names = sorted(path.name for path in SOURCE_DIRECTORY.glob("*/*"))
    excluded = "UCS2-.*|.*-UCS2C?"
    return [
        name
        for name in names
        if not re.fullmatch(excluded, name)
        and not re.search("beginbf|usefont", read_resource(name))
    ]


def find_parent(name: str) -> str | None:
    match = re.search(r"/(\S+) usecmap", read_resource(name))
    return match[1] if match else None


def iter_entries(name: str, section_types: str) -> Iterator[list[str]]:
    """Yield the fields of each entry in sections that match `section_types`, ancestors first."""
    if parent := find_parent(name):
        yield from iter_entries(parent, section_types)
    for body in re.findall(
        rf"begin(?:{section_types})\n(.*?)\nend", read_resource(name), re.DOTALL
    ):
        yield from (re.findall(r"\w+", line) for line in body.splitlines())


def expand_range(low: str, high: str) -> list[bytes]:
    values = range(int(low, 16), int(high, 16) + 1)
    return [value.to_bytes(len(low) // 2, "big") for value in values]


def read_adobe_cids(name: str) -> dict[bytes, int]:
    return {
        code: cid
        for *bounds, first in iter_entries(name, "cidchar|cidrange")
        for cid, code in enumerate(expand_range(bounds[0], bounds[-1]), int(first))
    }


def read_adobe_texts(collection: str) -> dict[int, str]:
    """Return text by CID, without variation selectors and with U+2002 replaced by a space."""
    if collection == "Adobe-Japan2":  # Adobe publishes no ToUnicode CMap for it
        pairs = sorted(read_adobe_cids("UniHojo-UTF32-H").items(), reverse=True)
        return {cid: code.decode("utf-32-be") for code, cid in pairs}
    texts = {}
    for *bounds, first in iter_entries(f"{collection}-UCS2", "bfchar|bfrange"):
        for offset, code in enumerate(expand_range(bounds[0], bounds[-1])):
            text = (int(first, 16) + offset).to_bytes(len(first) // 2, "big").decode("utf-16-be")
            if not re.search(UNMAPPED_CHARACTERS, text):
                plain = re.sub(VARIATION_SELECTORS, "", text).replace("\u2002", " ")
                texts[int.from_bytes(code, "big")] = plain
    return texts


def build_text_table(collection: str) -> str:
    runs: list[tuple[int, list[str]]] = []
    for cid, text in sorted(read_adobe_texts(collection).items()):
        if cid and text != get_pdfminer_text(collection, cid):
            if (
                not runs
                or runs[-1][0] + len(runs[-1][1]) != cid
                or len(runs[-1][1]) == MAX_RUN_LENGTH
            ):
                runs.append((cid, []))
            runs[-1][1].append("+".join(f"{ord(c):X}" for c in text))
    fields = " ".join(f"{first}={','.join(texts)}" for first, texts in runs)
    return (
        f"# The text of {collection}'s CIDs, where pdfminer has another or none.\n"
        "# Each field has a start CID, then the texts of consecutive CIDs.\n"
        f"{ATTRIBUTION}{fill(fields, 100, break_long_words=False)}\n"
    )


def get_table_parent(name: str) -> str | None:
    """Return Adobe's parent CMap, or the UTF-32 variant for a UTF-8 or UTF-16 CMap without one."""
    utf32_name = re.sub("UTF8|UTF16", "UTF32", name)
    return find_parent(name) or (utf32_name if utf32_name != name else None)


def compute_corrections(name: str) -> dict[bytes, int]:
    """Return the entries of the CMap `name` that neither pdfminer nor the parent gets right."""
    uncorrected, parent = PredefinedCMap(name, {}), get_table_parent(name)
    inherited = read_adobe_cids(parent) if parent else {}
    if parent and (codec := get_unicode_codec(name)):
        inherited = {
            decode_character(parent, code).encode(codec): cid for code, cid in inherited.items()
        }
    expected = dict.fromkeys(inherited, 0) | read_adobe_cids(name)
    return {
        c: cid
        for c, cid in expected.items()
        if cid != (uncorrected.get_cid(c) or inherited.get(c, 0))
    }


def format_ranges(cids: dict[bytes, int]) -> Iterator[str]:
    runs: list[list[bytes]] = []
    last = None
    for code in sorted(cids, key=lambda code: (len(code), code)):
        value = int.from_bytes(code, "big")
        if last != (len(code), value - 1, cids[code] - 1):
            runs.append([])
        runs[-1].append(code)
        last = len(code), value, cids[code]
    for run in runs:
        end = f"-{run[-1].hex()}" if len(run) > 1 else ""
        yield f"{run[0].hex()}{end}={cids[run[0]]}"


def format_cmap_rows(name: str, source: str) -> Iterator[str]:
    """Yield the table rows of `name`. `source` differs only if `name` is a pdfminer alias."""
    fields_by_type = {
        "parent": [get_table_parent(name) or "" if name == source else source],
        "space": [f"{low}-{high}" for low, high in iter_entries(source, "codespacerange")],
        "notdef": [f"{low}-{high}={cid}" for low, high, cid in iter_entries(source, "notdefrange")],
        "cids": format_ranges(compute_corrections(name)) if name == source else [],
    }
    for row_type, fields in fields_by_type.items():
        start = f"{name} {row_type} "
        if text := " ".join(fields):
            indents = {"initial_indent": start, "subsequent_indent": start}
            yield fill(text, 100, break_on_hyphens=False, **indents) + "\n"


def build_cmap_table(collection: str) -> str:
    sources = {name: name for name in list_encoding_names()}
    # pdfminer has some aliases: Roman-H for Roman, 83pv-RKSJ-V for 83pv-RKSJ-H.
    for path in sorted(Path(pdfminer.__file__).parent.glob("cmap/*-[HV].json.gz")):
        name = path.name.removesuffix(".json.gz")
        sources.setdefault(name, name[:-2] if name[:-2] in sources else f"{name[:-2]}-H")
    names = (name for name in sources if find_collection(name) == collection)
    return (
        f"# {collection}'s CMaps. Each row holds a name, then its parent, its code space, its\n"
        "# notdef ranges, or the CIDs that pdfminer's table and the parent lack or have wrong.\n"
        + ATTRIBUTION
        + "".join(row for name in names for row in format_cmap_rows(name, sources[name]))
    )


def main() -> None:
    for collection in COLLECTIONS:
        (OUTPUT_DIRECTORY / f"{collection}-text.txt").write_text(
            build_text_table(collection), "utf-8"
        )
        (OUTPUT_DIRECTORY / f"{collection}-cmaps.txt").write_text(
            build_cmap_table(collection), "utf-8"
        )


if __name__ == "__main__":
    main()
