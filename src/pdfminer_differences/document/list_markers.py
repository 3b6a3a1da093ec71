"""List marker detection. A sign, an initial or a footnote mark can look like a marker."""

import re
from collections import Counter
from collections.abc import Iterable

from pdfminer_differences.layout.fragments import BULLET, ENUMERATOR

_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3} |Fr\.|kr\.?|zł|Rs\.?) ?"
# A signed amount, a section of a law, a Portuguese sentence, and a row of stars or dashes.
# U+FFFD may be an unresolved minus sign.
_NOT_A_BULLET = re.compile(
    rf"[-–—+\ufffd] (?:{_CURRENCY})?\(?[.,]?[\d¼-¾]|§ \d|o [a-zà-ÿ]|(.) \1(?: |$)"
)
# Alone on a page these are an operator, a footnote mark, a quotation dash and a section sign.
_AMBIGUOUS_BULLETS = "+*—§"
_MEANINGFUL_BULLETS = "+✓✔✗✘☐☑☒"
_LETTER_MARKER = re.compile(r"([^\W\d]|[ivx]{2,5}|[IVX]{2,5})\.(?= |$)")
_ROMAN_NEIGHBOURS = {"i": ("ii",), "v": ("iv", "vi"), "x": ("ix", "xi")}


class ListMarkerDetector:
    """Decides whether a text starts a list item, from the other texts of its page."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._bullet_counts: Counter[str] = Counter()
        self._letters: set[str] = set()
        for text in texts:
            if _matches_bullet(text):
                self._bullet_counts[text[0]] += 1
            elif match := _LETTER_MARKER.match(text):
                self._letters.add(match[1])

    def has_bullet(self, text: str) -> bool:
        return _matches_bullet(text) and (
            text[0] not in _AMBIGUOUS_BULLETS or self._bullet_counts[text[0]] > 1
        )

    def has_enumerator(self, text: str) -> bool:
        """A letter with a full stop is an initial or an abbreviation, unless it is in a series."""
        match = _LETTER_MARKER.match(text)
        if match and len(match[1]) == 1:
            return self._is_in_series(match[1])
        return bool(ENUMERATOR.match(text))

    def _is_in_series(self, letter: str) -> bool:
        """Two initials are often consecutive by chance, so a series has three or starts at A."""
        numerals = _ROMAN_NEIGHBOURS.get(letter.lower(), ())
        if self._letters.intersection(map(str.upper, numerals) if letter.isupper() else numerals):
            return True
        code = ord(letter)
        runs = [{chr(start + n) for n in range(3)} for start in range(code - 2, code + 1)]
        runs += [{"a", "b"}, {"A", "B"}]
        return any(letter in run and run <= self._letters for run in runs)


def find_list_marker(item_text: str) -> str:
    """Return the bullet or enumerator that starts `item_text`, or "" if it has neither."""
    if _matches_bullet(item_text):
        return item_text[0]
    match = ENUMERATOR.match(item_text)
    return match[0] if match else ""


def is_decorative_bullet(marker: str) -> bool:
    """Return True if `marker` has no meaning, unlike an enumerator, a tick, a box or a plus."""
    return len(marker) == 1 and marker not in _MEANINGFUL_BULLETS


def _matches_bullet(text: str) -> bool:
    return bool(BULLET.match(text)) and text[1:2].isspace() and not _NOT_A_BULLET.match(text)
