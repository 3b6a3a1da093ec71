"""Rebuild the table of radicals and their ideographs. Needs Debian's unicode-data."""

from pathlib import Path
from textwrap import fill

SOURCE_PATH = Path("/usr/share/unicode/EquivalentUnifiedIdeograph.txt")
OUTPUT_PATH = Path(__file__).parents[1] / "src/pdfminer_differences/data/radicals.txt"
RADICALS = range(0x2E80, 0x2FE0)  # the source also lists strokes, which are not replaced


def main() -> None:
    title, *lines = SOURCE_PATH.read_text("utf-8").splitlines()
    fields = []
    for line in lines:
        if entry := line.partition("#")[0].strip():
            span, ideograph = map(str.strip, entry.split(";"))
            bounds = [int(bound, 16) for bound in span.split("..")]
            values = range(bounds[0], bounds[-1] + 1)
            fields += [f"{value:04X}={ideograph}" for value in values if value in RADICALS]
    OUTPUT_PATH.write_text(
        "# Each Kangxi or supplementary radical, and the ideograph that looks the same.\n"
        f"# Made by tools/radical_table.py. Source: Unicode's {title.lstrip('# ')},\n"
        "# without its strokes. Licence: Unicode's, in NOTICE.\n"
        f"{fill(' '.join(fields), 100)}\n",
        "utf-8",
    )


if __name__ == "__main__":
    main()
