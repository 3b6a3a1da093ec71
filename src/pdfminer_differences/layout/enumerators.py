"""The values of list enumerators, such as "3.", "(c)" and "iv)"."""

from pdfminer_differences.layout.fragments import ENUMERATOR, TextFragment
from pdfminer_differences.lazy_regex import compile_lazily

_MIN_INDENT_EM = 0.6
_MAX_MARKER_OFFSET_EM = 1  # between right-aligned enumerators
_CLAUSE_ENDINGS = (";", "; and", "; or", "—")
# Text that an enumerator in a sentence follows: "(a), (b) and", "under paragraph".
_REFERENCE_START = compile_lazily(
    r"(?i)(?:\w\),?(?: \w{1,3})?|paragraphs?|sections?|clauses?|\b(?:part|item|point|step|and|or))$"
)
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_VALUES = {"x" * (n // 10) + _ROMAN_UNITS[n % 10]: n for n in range(1, 40)}

# By series, which is named by its first enumerator. "(i)" is 1 in "(i)", and 9 in "(a)".
Ordinals = dict[str, int]


def parse_enumerator(text: str) -> Ordinals:
    """Return the possible values of the enumerator that starts `text`; none if there is none."""
    if not (match := ENUMERATOR.match(text)):
        return {}
    label = "".join(filter(str.isalnum, match[0]))
    values = {}
    if label.isdecimal():
        values["1"] = int(label)
    elif len(label) == 1:
        first = "a" if label.islower() else "A"
        values[first] = ord(label) - ord(first) + 1
    if value := _ROMAN_VALUES.get(label.lower()):
        values["i" if label.islower() else "I"] = value
    return {match[0].replace(label, first): value for first, value in values.items()}


def find_continued_series(previous: Ordinals, current: Ordinals) -> Ordinals:
    """Return the values of `current` that directly follow one of `previous`."""
    return {series: value for series, value in current.items() if previous.get(series) == value - 1}


def is_next_item(first: TextFragment, previous: TextFragment, line: TextFragment) -> bool:
    """Return True if the enumerator of `line` starts an item, although `previous` is a full line.

    `first` is the first line of the block that ends in `previous`. A reference can wrap to the
    start of a line too, as in "paragraphs (a) and / (c) apply".
    """
    ordinals, current = parse_enumerator(first.text), parse_enumerator(line.text)
    if not (ordinals or first.has_bullet):
        return False
    indent_em = (line.x0 - previous.x0) / (line.size or 1)
    is_aligned = abs(line.x0 - first.x0) < _MAX_MARKER_OFFSET_EM * line.size
    return (
        previous.text.endswith(_CLAUSE_ENDINGS)
        or (is_aligned and bool(find_continued_series(ordinals, current)))
        or (is_aligned and not _REFERENCE_START.search(previous.text))
        or (indent_em < -_MIN_INDENT_EM and previous is not first)  # it ends a hanging indent
        or (indent_em > _MIN_INDENT_EM and 1 in current.values())  # it starts a nested list
    )
