"""Rebuild the English word list that decides line-end hyphens. Needs Debian's scowl.

Usage: word_list.py [SCOWL_DIRECTORY]
"""

import sys
from itertools import groupby
from pathlib import Path

from pdfminer_differences.data.english_words import PREFIX_LENGTH

OUTPUT_PATH = Path(__file__).parents[1] / "src/pdfminer_differences/data/english_words.txt"
SPELLINGS = ("english", "american", "british")
# SCOWL's sizes: 35 is a small dictionary, and 70 a large one.
COMMON_SIZE, RARE_SIZE = 35, 70
MIN_WORD_LENGTH = 2


def read_words(directory: Path, max_size: int) -> set[str]:
    return {
        word
        for spelling in SPELLINGS
        for path in directory.glob(f"{spelling}-words.*")
        if int(path.suffix[1:]) <= max_size
        for word in path.read_text("utf-8").split()
        if word.isascii() and word.isalpha() and word.islower() and len(word) >= MIN_WORD_LENGTH
    }


def main() -> None:
    directory = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/dict/scowl")
    common_words = read_words(directory, COMMON_SIZE)
    # A rare word matters only if it could be taken for a compound of two common ones.
    words = common_words | {
        word
        for word in read_words(directory, RARE_SIZE)
        if any(word[:i] in common_words and word[i:] in common_words for i in range(len(word)))
    }
    rows = (
        " ".join([prefix, *(word[PREFIX_LENGTH:] or "." for word in group)])
        for prefix, group in groupby(sorted(words), lambda word: word[:PREFIX_LENGTH])
    )
    OUTPUT_PATH.write_text(
        "# English words. Each row has a prefix, then its endings; a period is the empty ending.\n"
        "# Made by tools/word_list.py. Source: SCOWL 2020.12.07 (http://wordlist.aspell.net/),\n"
        "# Copyright 2000-2011 Kevin Atkinson. Licence: SCOWL's, in NOTICE.\n"
        f"{'\n'.join(rows)}\n",
        "utf-8",
    )


if __name__ == "__main__":
    main()
