"""Looks up words in the English word list."""

from collections.abc import Mapping
from functools import cache

from pdfminer_differences.data import read_table_rows

PREFIX_LENGTH = 4  # the table stores these first letters once for all words that share them


def is_english_word(word: str) -> bool:
    """Return True if the list has `word`, which is in lowercase."""
    ending = word[PREFIX_LENGTH:] or "."
    return ending in _load_endings().get(word[:PREFIX_LENGTH], "").split()


@cache
def _load_endings() -> Mapping[str, str]:
    """Return the endings by prefix, as one string, which is smaller than a string per word."""
    return {prefix: " ".join(endings) for prefix, *endings in read_table_rows("english_words")}
