"""Scores PDF readers against ground truth: tox -e accuracy [-- DIRECTORY].

By default the inputs are chapters of Debian manuals, which apt-get downloads. In DIRECTORY, each
NAME.pdf needs JATS in NAME.xml or NAME.nxml, or ICDAR 2013 table structure in NAME-str.xml.
"""

import argparse
import logging
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import ParseError

from pdfminer_differences.cli.terminal_table import format_table

from .documents import Document, parse_markdown, parse_xml
from .manuals import EXCERPTS, build_sample
from .measures import STRUCTURE_MEASURES, TEXT_MEASURES, Score, Scorer
from .readers import MARKDOWN_READERS, TEXT_READERS

READERS = TEXT_READERS | MARKDOWN_READERS
CACHE_DIRECTORY = Path(__file__).parents[2] / ".tox/manuals"


def load_directory(directory: Path) -> dict[Path, Document]:
    samples = {}
    for path in sorted(directory.glob("*.pdf")):
        candidates = [path.with_name(path.stem + end) for end in ("-str.xml", ".xml", ".nxml")]
        xml_path = next(filter(Path.exists, candidates), None)
        if xml_path is None:
            raise ValueError(f"{path}: expected one of {[item.name for item in candidates]}")
        try:
            samples[path] = parse_xml(xml_path)
        except (KeyError, ParseError, ValueError) as error:
            raise ValueError(f"{xml_path}: invalid ground truth: {error}") from error
    if not samples:
        raise ValueError(f"{directory}: no PDF files")
    return samples


def load_manuals() -> dict[Path, Document]:
    CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    return dict(build_sample(excerpt, CACHE_DIRECTORY) for excerpt in EXCERPTS)


def read_document(reader: str, path: Path) -> Document:
    """Return the output of `reader` for `path`. A failure counts as an empty document."""
    try:
        text = READERS[reader](path)
        return parse_markdown(text) if reader in MARKDOWN_READERS else Document(text)
    except Exception as error:
        print(f"{reader} failed on {path}: {error!r}", file=sys.stderr)
        return Document()


def format_score(scores: list[Score]) -> str:
    match_count, total_count = map(sum, zip(*scores, strict=True))
    if not total_count:
        return "-"
    return f"{match_count / total_count:.1%} ({match_count}/{total_count})"


def print_scores(
    measures: dict[str, Scorer], expected: list[Document], outputs: dict[str, list[Document]]
) -> None:
    """Print a row for each reader in `outputs`, with its counts summed over the documents."""
    rows = []
    for reader, actual in outputs.items():
        scores = [list(map(scorer, expected, actual, strict=True)) for scorer in measures.values()]
        rows.append((reader, *map(format_score, scores)))
    if rows:
        print("\n" + format_table(("reader", *measures), rows), end="")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="tox -e accuracy --", description=__doc__)
    parser.add_argument("directory", nargs="?", type=Path, metavar="DIRECTORY")
    parser.add_argument("--readers", nargs="+", choices=READERS, default=list(READERS))
    args = parser.parse_args(argv)
    for reader, locate in (
        ("pdftotext", shutil.which),
        ("pypdf", find_spec),
        ("pymupdf4llm", find_spec),
    ):
        if reader in args.readers and not locate(reader):
            parser.error(f"{reader} is not installed; name the other readers with --readers")
    try:
        samples = load_directory(args.directory) if args.directory else load_manuals()
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        parser.error(str(error))
    expected = list(samples.values())
    outputs = {name: [read_document(name, path) for path in samples] for name in args.readers}
    print_scores(TEXT_MEASURES, expected, outputs)
    markdown_outputs = {name: outputs[name] for name in outputs if name in MARKDOWN_READERS}
    print_scores(STRUCTURE_MEASURES, expected, markdown_outputs)


if __name__ == "__main__":
    logging.disable()
    main()
