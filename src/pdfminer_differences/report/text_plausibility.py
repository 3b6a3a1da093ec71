"""Detects text that is implausible in any language, which indicates a wrong mapping."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse, pairwise

from pdfminer_differences.data.indic import SyllableRole, get_syllable_roles
from pdfminer_differences.layout.garbled_text import has_rare_ideographs, is_garbled_text
from pdfminer_differences.report.verdicts import TextDefect

_PUNCTUATION = "\"'()[]«»‹›„“”‚‘’¿¡.,:;!?…"

# A font with an accented letter at the code of a digit or symbol yields by3o or by³o for było.
_LOWERCASE_LETTER, _SUBSTITUTE_SYMBOL = "[a-zß-öø-ž]", "[0-9?¡-¬¯±-³¶¸-¿]"
_WORD_WITH_SUBSTITUTE = re.compile(
    f"[A-Z]?{_LOWERCASE_LETTER}*(?:(?<=[^\\W\\d]){_SUBSTITUTE_SYMBOL}{_LOWERCASE_LETTER}+){{1,3}}"
)
# Identifiers (str2int), formulas (sin2x) and hexadecimal hashes mix digits and letters too.
_LEGITIMATE_ALPHANUMERIC = re.compile(r"\w{2,}[24]\w{3,}|.*\d[xyn]|[a-f\d]+|.{,3}")
_MIN_SUBSTITUTED_WORDS, _MIN_SUBSTITUTED_RATIO = 4, 0.03  # of distinct words


def _has_symbols_for_letters(words: Sequence[str]) -> bool:
    stripped_words = {word.strip(_PUNCTUATION) for word in words}
    alphabetic_count = sum(word.isalpha() for word in stripped_words)
    anomalous_words = [
        word
        for word in stripped_words
        if _WORD_WITH_SUBSTITUTE.fullmatch(word) and not _LEGITIMATE_ALPHANUMERIC.fullmatch(word)
    ]
    # In prose most words have no accent, whereas a list of identifiers has few plain words.
    return (
        max(_MIN_SUBSTITUTED_WORDS, _MIN_SUBSTITUTED_RATIO * alphabetic_count)
        <= len(anomalous_words)
        <= alphabetic_count
    )


# A legacy Indic font has more glyphs than ASCII has letters, so its words contain Latin-1
# symbols and capitals: àíZ-nÌ H$moS> for प्रश्न-पत्र कोड. Source code has only ASCII anomalies.
_LATIN_1_SYMBOL = "[¢-©«¬¯±¶¸»-¾×÷†‡‰ƒˆ˜]"
_LATIN_1_ANOMALY = re.compile(
    f"[a-zß-ÿ][À-Þ]|[ß-ÿ][A-Z]|[A-Za-zÀ-ÿ][¡¿]|[a-zÀ-ÿ]{_LATIN_1_SYMBOL}|{_LATIN_1_SYMBOL}[a-zÀ-ÿ]{{2}}"
)
_ASCII_ANOMALY = re.compile(r"[a-z][A-Z]|[A-Za-zÀ-ÿ][$>{}~^`|\\]|[${}~^`|\\][A-Za-zÀ-ÿ]")
_MIN_ANOMALOUS_WORDS, _MIN_LATIN_1_ANOMALY_RATIO, _MIN_ANOMALY_RATIO = 3, 0.08, 0.4
# A typewriter layout encodes the most frequent vowel sign as a Latin consonant, so vowels are rare:
# Hkkjr ljdkj for भारत सरकार. No language uses any of these consonants so frequently.
_RARE_CONSONANTS, _VOWELS = "bfhjkqvx", "aeiouy"
_MIN_ASCII_LETTERS, _MIN_DISTINCT_ASCII_LETTERS, _MAX_RARE_CONSONANT_RATIO, _MIN_VOWEL_RATIO = (
    50,
    14,
    0.15,
    0.33,
)


def _is_legacy_indic_text(words: Sequence[str]) -> bool:
    return _has_anomalous_symbols(words) or _has_typewriter_layout(words)


def _has_typewriter_layout(words: Sequence[str]) -> bool:
    # Formulas and part numbers also repeat letters, so words with digits or operators are excluded.
    prose_words = {word for word in words if word[2:] and not re.search(r"[\d(+_/.]\w", word)}
    counts = Counter(re.findall("[a-z]", unicodedata.normalize("NFD", "".join(prose_words))))
    if (total := counts.total()) < _MIN_ASCII_LETTERS or len(counts) < _MIN_DISTINCT_ASCII_LETTERS:
        return False
    max_count = max(counts[letter] for letter in _RARE_CONSONANTS)
    return (
        max_count > _MAX_RARE_CONSONANT_RATIO * total
        and sum(counts[v] for v in _VOWELS) < _MIN_VOWEL_RATIO * total
    )


def _has_anomalous_symbols(words: Sequence[str]) -> bool:
    stripped_words = (word.strip("«»") for word in words)
    candidates = {word for word in stripped_words if len(word) > 1 and any(map(str.isalpha, word))}
    latin_1_anomalies = set(filter(_LATIN_1_ANOMALY.search, candidates))
    if len(latin_1_anomalies) < max(
        _MIN_ANOMALOUS_WORDS, _MIN_LATIN_1_ANOMALY_RATIO * len(candidates)
    ):
        return False
    anomalous_words = latin_1_anomalies.union(filter(_ASCII_ANOMALY.search, candidates))
    return len(anomalous_words) >= max(
        2 * _MIN_ANOMALOUS_WORDS, _MIN_ANOMALY_RATIO * len(candidates)
    )


_ARABIC_WORD = re.compile("[\u0621-\u065f\u0670-\u06d3\u06d5]{2,}")
# No word begins with a vowel mark, ة or ى, or has ة or a doubled vowel mark before its last letter.
# U+063B to U+063F are obsolete. ة before ال or و is allowed, because a missing space causes it.
_INVALID_IN_ARABIC_SCRIPT = re.compile(
    "^[\u064b-\u0652ة]|ة(?![او])[ء-ي]|[\u064c\u064d][ء-ؿف-ي]|\u064b[ب-ؿف-و]|[\u063b-\u063f]"
)
# These apply only to the Arabic language: ى is word-final, and no alef follows the article's alef.
_INVALID_IN_ARABIC_LANGUAGE = re.compile("ى[ء-ؿف-ي]|ا[اأإآ]ل")
_EXTENDED_ARABIC_LETTER = re.compile("[\u0679-\u06d5]")
# A final form ends its word.
_HEBREW_WORD, _INVALID_IN_HEBREW = re.compile("[א-ת]{2,}"), re.compile("[ךםןףץ].")
_MIN_MISSPELLED_WORDS, _MIN_MISSPELLED_RATIO = 5, 0.08


def _has_spelling_violations(words: Sequence[str]) -> bool:
    """Return True if many Arabic or Hebrew words violate the positional rules for letters."""
    text = " ".join(word for word in words if not word.isascii())
    arabic, hebrew = set(_ARABIC_WORD.findall(text)), set(_HEBREW_WORD.findall(text))
    invalid_arabic = set(filter(_INVALID_IN_ARABIC_SCRIPT.search, arabic))
    if len(_EXTENDED_ARABIC_LETTER.findall(text)) < _MIN_MISSPELLED_RATIO * len(arabic):
        invalid_arabic.update(filter(_INVALID_IN_ARABIC_LANGUAGE.search, arabic))
    word_sets = (invalid_arabic, arabic), (set(filter(_INVALID_IN_HEBREW.search, hebrew)), hebrew)
    return any(
        len(invalid_words) >= max(_MIN_MISSPELLED_WORDS, _MIN_MISSPELLED_RATIO * len(all_words))
        for invalid_words, all_words in word_sets
    )


# These letters exceed half of the text in any language of the script; after a permutation, a third.
_FREQUENT_LETTERS_BY_SCRIPT = {
    re.compile("[\u0621-\u063f\u0641-\u064a\u0671-\u06d5]"): "اأإآلمنوريیىېےهہھەةتدبکك",
    re.compile("[а-џ]"): "аеиіонртсвлы",
    re.compile("[א-ת]"): "אהוילמרתבנע",
}
_MIN_SCRIPT_LETTERS, _MIN_DISTINCT_SCRIPT_LETTERS, _MIN_FREQUENT_LETTER_RATIO = 80, 15, 0.45


def _has_anomalous_frequencies(words: Sequence[str]) -> bool:
    """Return True if the script's frequent letters are too rare in the distinct `words`.

    Short and uppercase words are excluded, since they may be an alphabet or abbreviations.
    """
    long_words = {word for word in words if word[3:] and not word.isascii() and not word.isupper()}
    text = "".join(long_words).lower()
    for script, frequent_letters in _FREQUENT_LETTERS_BY_SCRIPT.items():
        counts = Counter(script.findall(text))
        is_large_sample = (
            counts.total() >= _MIN_SCRIPT_LETTERS and len(counts) >= _MIN_DISTINCT_SCRIPT_LETTERS
        )
        if (
            is_large_sample
            and sum(counts[c] for c in frequent_letters)
            < _MIN_FREQUENT_LETTER_RATIO * counts.total()
        ):
            return True
    return False


def detect_text_defect(words: Sequence[str]) -> TextDefect | None:
    if is_garbled_text(words) or _is_legacy_indic_text(words):
        return "text that is no language"
    if _has_symbols_for_letters(words):
        return "digits or signs in place of letters"
    if _has_spelling_violations(words) or _has_anomalous_frequencies(words):
        return "letters that stand for others"
    if has_rare_ideographs("".join(words)):
        return "runs of rare ideographs"
    if _has_invalid_syllables(words):
        return "syllables that the script does not allow"
    return "many words with a letter missing" if _has_incomplete_words(words) else None


_MIN_DEPENDENT_SIGNS, _MIN_MISPLACED_SIGNS, _MIN_MISPLACED_RATIO = (
    20,
    5,
    0.05,
)  # Correctly mapped text has a few misplaced signs too, from typing errors
_MYANMAR_BLOCK_START = "\u1000"  # Myanmar and Khmer (U+1780) allow two vowel signs on one consonant


def _has_invalid_syllables(words: Sequence[str]) -> bool:
    """Return True if many vowel signs or viramas do not follow a consonant."""
    sign_count = misplaced_count = 0
    for word in filterfalse(str.isascii, words):
        stacks_vowels = word >= _MYANMAR_BLOCK_START
        for previous_role, role in pairwise(
            map(get_syllable_roles().get, " " + re.sub("[\u200c\u200d]", "", word))
        ):
            if role in (SyllableRole.VOWEL, SyllableRole.JOINER):
                sign_count += 1
                misplaced_count += previous_role in (None, SyllableRole.SIGN) or (
                    previous_role is SyllableRole.VOWEL and not stacks_vowels
                )
    return sign_count >= _MIN_DEPENDENT_SIGNS and misplaced_count >= max(
        _MIN_MISPLACED_SIGNS, _MIN_MISPLACED_RATIO * sign_count
    )


_MIN_WORD_LETTERS, _MIN_INCOMPLETE_WORDS = 3, 8
_MIN_INCOMPLETE_RATIO = (
    0.15  # With one glyph in thirty unmapped, about one word in six is incomplete
)


def _has_incomplete_words(words: Sequence[str]) -> bool:
    if "\ufffd" not in "".join(words):
        return False
    long_words = [word for word in words if sum(map(str.isalpha, word)) >= _MIN_WORD_LETTERS]
    return sum("\ufffd" in word for word in long_words) >= max(
        _MIN_INCOMPLETE_WORDS, _MIN_INCOMPLETE_RATIO * len(long_words)
    )
