"""Rebuild data/scripts/indic.txt from Debian's unicode-data: python tools/indic_tables.py."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

SOURCE_DIRECTORY = Path("/usr/share/unicode")
OUTPUT_PATH = Path(__file__).parents[1] / "src/pdfminer_differences/data/scripts/indic.txt"
# Devanagari to Sinhala, Myanmar, Khmer. Thai and Lao are stored in visual order.
BLOCKS = (range(0x900, 0xE00), range(0x1000, 0x10A0), range(0x1780, 0x1800))
HEADER = """\
# A category, then its characters in hexadecimal, for the scripts whose syllables are reordered.
# Source: {}, and of IndicPositionalCategory.txt the category Left.
# Copyright Unicode, Inc.; Unicode licence, see NOTICE. Rebuilt by tools/indic_tables.py.
"""


def iter_entries(name: str) -> Iterator[tuple[str, int]]:
    for line in (SOURCE_DIRECTORY / name).read_text("utf-8").splitlines():
        if data := line.partition("#")[0].strip():
            codes, category = (part.strip() for part in data.split(";"))
            first, _, last = codes.partition("..")
            for code in range(int(first, 16), int(last or first, 16) + 1):
                if any(code in block for block in BLOCKS):
                    yield category, code


def main() -> None:
    by_category = defaultdict(list)
    left = (entry for entry in iter_entries("IndicPositionalCategory.txt") if entry[0] == "Left")
    for category, code in (*iter_entries("IndicSyllabicCategory.txt"), *left):
        by_category[category].append(f"{code:04X}")
    source = (SOURCE_DIRECTORY / "IndicSyllabicCategory.txt").read_text("utf-8").split()[1]
    lines = (
        f"{name} {row}\n" for name, codes in by_category.items() for row in wrap(" ".join(codes))
    )
    OUTPUT_PATH.write_text(HEADER.format(source) + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()
