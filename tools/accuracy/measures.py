"""One scorer for each measure. Each returns the number of matches and the number possible."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from itertools import pairwise, product
from typing import NamedTuple

from pdfminer_differences.cli.commands.compare import count_words

from .documents import Cell, Document

MIN_PARAGRAPH_LETTERS = 80  # excludes labels and terms, which fit on one line
HEADING_LABEL = re.compile(r"^\W*(?:(?:Chapter|Appendix|Kapitel)\s+\w+|[A-Z](?:\.\d+)+)")
ASCII_QUOTES = str.maketrans("‘’“”`", "''\"\"'")  # TeX typesets ' and ` as curly quotes


class Score(NamedTuple):
    match_count: int
    total_count: int


def compare_counts[T: Hashable](expected: Counter[T], actual: Counter[T]) -> Score:
    return Score((expected & actual).total(), expected.total())


def keep_characters(text: str, predicate: Callable[[str], bool]) -> str:
    return "".join(filter(predicate, unicodedata.normalize("NFKC", text).casefold()))


def keep_letters(text: str) -> str:
    """Digits are dropped, since the editions number footnotes and sections differently."""
    return keep_characters(text, str.isalpha)


def score_words(expected: Document, actual: Document) -> Score:
    return compare_counts(count_words(expected.text), count_words(actual.text))


def count_special_words(text: str) -> Counter[str]:
    """Count the words with a non-ASCII letter or symbol. Punctuation separates words."""
    text = "".join(
        " " if unicodedata.category(character) == "Cf" or is_punctuation(character) else character
        for character in unicodedata.normalize("NFKC", text)
    )
    return Counter(word for word in text.split() if not word.isascii())


def is_punctuation(character: str) -> bool:
    return unicodedata.category(character).startswith("P")


def score_special_words(expected: Document, actual: Document) -> Score:
    return compare_counts(count_special_words(expected.text), count_special_words(actual.text))


def count_paragraphs(document: Document) -> Counter[str]:
    paragraphs = map(keep_letters, document.get_texts("paragraph"))
    return Counter(text for text in paragraphs if len(text) >= MIN_PARAGRAPH_LETTERS)


def score_contiguous_paragraphs(expected: Document, actual: Document) -> Score:
    """A paragraph matches if its letters occur in order with no other letter between them."""
    paragraphs, letters = count_paragraphs(expected), keep_letters(actual.text)
    return compare_counts(paragraphs, Counter({text: letters.count(text) for text in paragraphs}))


def score_whole_paragraphs(expected: Document, actual: Document) -> Score:
    """A paragraph matches if one paragraph or list item has exactly its letters."""
    return compare_counts(count_paragraphs(expected), count_paragraphs(actual))


def count_headings(document: Document) -> Counter[str]:
    titles = (keep_letters(HEADING_LABEL.sub("", text)) for text in document.get_texts("heading"))
    return Counter(filter(None, titles))


def score_heading_recall(expected: Document, actual: Document) -> Score:
    return compare_counts(count_headings(expected), count_headings(actual))


def score_heading_precision(expected: Document, actual: Document) -> Score:
    # ICDAR ground truth has no text, so it cannot show that a heading is false.
    return score_heading_recall(actual, expected) if expected.text else Score(0, 0)


def count_listings(document: Document) -> Counter[tuple[str, ...]]:
    def split_lines(text: str) -> tuple[str, ...]:
        lines = unicodedata.normalize("NFKC", text).translate(ASCII_QUOTES).splitlines()
        return tuple(" ".join(line.split()) for line in lines if line.strip())

    return Counter(filter(None, map(split_lines, document.get_texts("code"))))


def score_listings(expected: Document, actual: Document) -> Score:
    """A listing matches if one code block has exactly its lines, indentation aside."""
    return compare_counts(count_listings(expected), count_listings(actual))


def find_adjacent_cells(cells: tuple[Cell, ...]) -> list[tuple[str, str, str]]:
    """Return (direction, text, text) for each non-empty cell and its nearest non-empty neighbours.

    These are the adjacency relations of the ICDAR 2013 table competition.
    """
    texts = [keep_characters(cell.text, str.isalnum) for cell in cells]
    lines: defaultdict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    for index, cell in enumerate(cells):
        if texts[index]:
            for row, column in product(cell.rows, cell.columns):
                lines["right", row][column] = lines["below", column][row] = index
    relations = {
        (direction, first, second)
        for (direction, _), line in lines.items()
        for first, second in pairwise(line[position] for position in sorted(line))
        if first != second
    }
    return [(direction, texts[first], texts[second]) for direction, first, second in relations]


def count_relations(document: Document) -> Counter[tuple[str, str, str]]:
    return Counter(
        relation for block in document.blocks for relation in find_adjacent_cells(block.cells)
    )


def score_table_recall(expected: Document, actual: Document) -> Score:
    return compare_counts(count_relations(expected), count_relations(actual))


def score_table_precision(expected: Document, actual: Document) -> Score:
    return score_table_recall(actual, expected)


type Scorer = Callable[[Document, Document], Score]

TEXT_MEASURES: dict[str, Scorer] = {
    "words": score_words,
    "special-sign words": score_special_words,
    "contiguous paragraphs": score_contiguous_paragraphs,
}
STRUCTURE_MEASURES: dict[str, Scorer] = {
    "whole paragraphs": score_whole_paragraphs,
    "heading recall": score_heading_recall,
    "heading precision": score_heading_precision,
    "code listings": score_listings,
    "table recall": score_table_recall,
    "table precision": score_table_precision,
}
