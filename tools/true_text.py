"""Scores extractors against ground truth: tox -e true-text -- PDFS TRUTH.

NAME.txt holds the ground truth of NAME.pdf, in UTF-8. A file is right if the similarity of the two
texts is at least 99%. Both are compared in NFKC, without bidi controls, and with whitespace
collapsed. A ground truth line with a tab is a table row, which is whole if one extracted line holds
all its cells in order.
"""

import argparse
import logging
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from accuracy.documents import Document
from accuracy.measures import score_words
from accuracy.readers import run_pdftotext
from pdfminer import high_level

from pdfminer_differences import extract_text
from pdfminer_differences.cli.terminal_table import format_table

CORPUS = Path(__file__).parents[1] / "corpus"
MIN_SIMILARITY = 0.99
BIDI_CONTROLS = "[\u200e\u200f\u202a-\u202e\u2066-\u2069]"


def run_pymupdf(path: Path, sort: bool = False) -> str:
    import pymupdf

    with pymupdf.open(path) as document:
        return "".join(page.get_text(sort=sort) for page in document)


EXTRACTORS: dict[str, Callable[[Path], str]] = {
    "stock": high_level.extract_text,
    "plugin": extract_text,
    "plugin, recover": partial(extract_text, recover=True),
    "pdftotext": run_pdftotext,
    "pdftotext -raw": partial(run_pdftotext, flags=("-raw",)),
    "pdftotext -layout": partial(run_pdftotext, flags=("-layout",)),
    "PyMuPDF": run_pymupdf,
    "PyMuPDF, sort": partial(run_pymupdf, sort=True),
}


def normalize_text(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", re.sub(BIDI_CONTROLS, "", text)).split())


def count_intact_rows(rows: list[str], text: str) -> int:
    """Count the `rows` that occur in a line of `text`. A line matches at most one row."""
    lines = [f" {normalize_text(line)} " for line in text.splitlines()]
    count = len(lines)
    for row in rows:
        if line := next((line for line in lines if f" {normalize_text(row)} " in line), None):
            lines.remove(line)
    return count - len(lines)


def score_extractor(name: str, truths: dict[Path, str]) -> tuple[str, ...]:
    """Return the table row for the extractor `name`. A failed file counts as empty text."""
    totals: Counter[str] = Counter()
    for path, truth in truths.items():
        try:
            text = EXTRACTORS[name](path)
        except Exception as error:
            print(f"{name} failed on {path}: {error!r}")
            text = ""
        rows = [line for line in truth.splitlines() if "\t" in line]
        totals["whole"] += count_intact_rows(rows, text)
        totals["rows"] += len(rows)
        truth, text = normalize_text(truth), normalize_text(text)
        similarity = SequenceMatcher(None, truth, text, autojunk=False).ratio()
        words = score_words(Document(truth), Document(text))
        totals["right"] += similarity >= MIN_SIMILARITY
        totals["found"] += words.match_count
        totals["words"] += words.total_count
    word_recall = totals["found"] / (totals["words"] or 1)
    intact_rows = f"{totals['whole']} of {totals['rows']}"
    return name, f"{totals['right']} of {len(truths)}", f"{word_recall:.1%}", intact_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", nargs="?", type=Path, default=CORPUS / "pdf")
    parser.add_argument("truth", nargs="?", type=Path, help="default: PDFS/../truth")
    parser.add_argument("--readers", nargs="+", choices=EXTRACTORS, default=list(EXTRACTORS))
    parser.add_argument("--only", default="*", metavar="GLOB", help="names, without .pdf")
    args = parser.parse_args()
    if any(name.startswith("pdftotext") for name in args.readers) and not shutil.which("pdftotext"):
        parser.error("pdftotext is not installed; name the other readers with --readers")
    if any(name.startswith("PyMuPDF") for name in args.readers) and not find_spec("pymupdf"):
        parser.error("PyMuPDF is not installed; name the other readers with --readers")
    paths = sorted(args.pdfs.glob(f"{args.only}.pdf")) or parser.error(f"{args.pdfs}: no PDF files")
    truth_directory, truths = args.truth or args.pdfs.resolve().parent / "truth", {}
    for path in paths:
        try:
            truths[path] = (truth_directory / f"{path.stem}.txt").read_text("utf-8-sig")
        except (OSError, UnicodeError) as error:
            parser.error(f"no true text for {path}: {error}")
    logging.disable()
    rows = [score_extractor(name, truths) for name in args.readers]
    print(format_table(("reader", "files right", "words found", "rows whole"), rows), end="")


if __name__ == "__main__":
    main()
