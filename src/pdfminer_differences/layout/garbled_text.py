"""Detects garbled text, as a wrong character mapping produces it.

charset-normalizer's mess ratio is unsuitable: it accepts shifted alphabets and legacy Indic fonts,
and rejects formulas and tables.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase

from pdfminer_differences.lazy_regex import compile_lazily


def is_garbled_text(words: Sequence[str]) -> bool:
    """Return True if `words` are implausible in any language."""
    checks = (
        _is_mojibake,
        _is_unpronounceable,
        _is_shifted_alphabet,
        _has_embedded_symbols,
        _has_mixed_scripts,
    )
    return any(check(words) for check in checks)


# No language uses only the upper half of Latin-1, but another code page decoded as Latin-1 does.
_HIGH_LATIN1_RUN = compile_lazily("[\xa1-\xff]{3,}")
_MIN_HIGH_LATIN1_COUNT, _MIN_HIGH_LATIN1_RATIO = 6, 0.4


def _is_mojibake(words: Sequence[str]) -> bool:
    runs = (run for run in _HIGH_LATIN1_RUN.findall(" ".join(words)) if len(set(run)) > 2)
    count = sum(map(len, runs))
    return count >= max(_MIN_HIGH_LATIN1_COUNT, _MIN_HIGH_LATIN1_RATIO * sum(map(len, words)))


# Languages in the Latin script alternate vowels and consonants. A shifted alphabet does not, nor
# does a legacy Indic font, whose codes follow a typewriter layout: g]kfnsf] for नेपालको.
_LOWERCASE_RUN = compile_lazily("[a-z]+")
_DIGIT = compile_lazily(r"\d")
_LEGACY_VOWEL_KEYS = compile_lazily(r"[;\]{|]")  # their vowel signs; rare inside a real word
_UNPRONOUNCEABLE = compile_lazily("^[^aeiouy]+$|[^aeiouylr]{5}|q[^uaie]")
_MIN_WORD_LENGTH, _MIN_WORD_COUNT, _MAX_UNPRONOUNCEABLE_RATIO = 4, 8, 0.35


def _is_unpronounceable(words: Sequence[str]) -> bool:
    ascii_words = {
        unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() for word in words
    }
    # Skip part numbers, which contain digits, and abbreviations, which are short and uppercase.
    prose = (
        word
        for word in ascii_words
        if not _DIGIT.search(word) and not (word.isupper() and len(word) < 6)
    )
    without_vowel_keys = _LEGACY_VOWEL_KEYS.sub("", " ".join(prose).lower())
    runs = [
        run for run in _LOWERCASE_RUN.findall(without_vowel_keys) if len(run) >= _MIN_WORD_LENGTH
    ]
    unpronounceable_count = sum(bool(_UNPRONOUNCEABLE.search(run)) for run in runs)
    return len(
        runs
    ) >= _MIN_WORD_COUNT and unpronounceable_count > _MAX_UNPRONOUNCEABLE_RATIO * len(runs)


# These letters are about 60% of any text in the Latin script. In a shifted alphabet, others are.
_FREQUENT_LETTER_INDICES = [ascii_lowercase.index(letter) for letter in "aeinorst"]
_MIN_LETTER_COUNT, _MIN_DISTINCT_LETTERS, _MIN_SHIFT_GAIN_RATIO = (
    100,
    15,
    0.2,
)  # a DNA sequence has only four distinct letters


def _is_shifted_alphabet(words: Sequence[str]) -> bool:
    letters = Counter("".join(word for word in words if word.isalpha() and not word.isupper()))
    counts = [letters[letter] for letter in ascii_lowercase]
    if sum(counts) < _MIN_LETTER_COUNT or sum(map(bool, counts)) < _MIN_DISTINCT_LETTERS:
        return False
    shift_scores = [
        sum(counts[(index + shift) % len(counts)] for index in _FREQUENT_LETTER_INDICES)
        for shift in range(len(counts))
    ]
    return max(shift_scores) - shift_scores[0] > _MIN_SHIFT_GAIN_RATIO * sum(counts)


# An alphabet shifted onto ASCII digits and capitals includes the symbols between: ?R8< for люди.
_EMBEDDED_SYMBOL = compile_lazily("(?:^|[0-9A-Z])([;<>?@])(?=[0-9A-Z])")
# Uppercase formulas use < and >, and addresses use @, but neither uses three distinct symbols.
_MIN_DISTINCT_SYMBOLS, _MIN_SYMBOL_WORD_RATIO = 3, 0.25


def _has_embedded_symbols(words: Sequence[str]) -> bool:
    symbols_by_word = [
        symbols
        for word in words
        if not _LOWERCASE_RUN.search(word) and (symbols := _EMBEDDED_SYMBOL.findall(word))
    ]
    distinct_symbols = {symbol for symbols in symbols_by_word for symbol in symbols}
    return (
        len(symbols_by_word) >= max(_MIN_WORD_COUNT, _MIN_SYMBOL_WORD_RATIO * len(words))
        and len(distinct_symbols) >= _MIN_DISTINCT_SYMBOLS
    )


# A partly correct mapping leaves single Latin letters inside words of another script. Greek is
# excluded, since formulas mix it with Latin.
_LATIN_RANGES, _NON_LATIN_LETTER = "A-Za-z\xc0-\u024f", "[\u0400-\u1cff\u3040-\u9fff\uac00-\ud7af]"
_ISOLATED_LATIN_LETTER = compile_lazily(
    f"(?<={_NON_LATIN_LETTER})[{_LATIN_RANGES}](?![0-9{_LATIN_RANGES}])|(?<![0-9{_LATIN_RANGES}])[{_LATIN_RANGES}](?={_NON_LATIN_LETTER})"
)
_MIN_ISOLATED_LETTER_RATIO = 0.05  # of the characters; Japanese has a few, as in x軸


def _has_mixed_scripts(words: Sequence[str]) -> bool:
    text = " ".join(words)
    return not text.isascii() and len(_ISOLATED_LATIN_LETTER.findall(text)) >= max(
        _MIN_WORD_COUNT, _MIN_ISOLATED_LETTER_RATIO * len(text)
    )


_IDEOGRAPH = compile_lazily("[\u3400-\u9fff\U00020000-\U0003ffff]")
_MIN_RARE_IDEOGRAPHS, _MAX_RARE_IDEOGRAPH_RATIO = (
    4,
    0.3,
)  # in real text, under one in twenty is rare
# Python's codec for each national standard, and the code at which its frequent characters end.
_COMMON_IDEOGRAPH_LIMITS = {"gb2312": b"\xd8", "big5": b"\xc7", "euc_jp": b"\xd0"}


def has_rare_ideographs(text: str) -> bool:
    """Return True if too many characters of `text` are rare CJK ideographs."""
    ideographs = _IDEOGRAPH.findall(text)
    rare = [ideograph for ideograph in ideographs if not _is_common_ideograph(ideograph)]
    return len(set(rare)) >= _MIN_RARE_IDEOGRAPHS and len(rare) > _MAX_RARE_IDEOGRAPH_RATIO * len(
        text
    )


@cache
def _is_common_ideograph(ideograph: str) -> bool:
    codes = (
        (ideograph.encode(codec, "ignore"), end) for codec, end in _COMMON_IDEOGRAPH_LIMITS.items()
    )
    return any(len(code) == 2 and code < end for code, end in codes)
