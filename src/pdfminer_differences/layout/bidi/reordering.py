"""Converts a line from visual order to logical order.

This inverts the Unicode bidirectional algorithm (UAX #9). That algorithm can render two logical
strings identically, mostly around numbers. The page's hints then decide; without hints, the more
frequent reading does.

A unit is the text of one glyph. Units are reordered, but the characters inside a unit never are.
Indices count units in visual order, from the left.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdfminer_differences.layout.bidi.hints import LineBidiHints
from pdfminer_differences.lazy_regex import compile_lazily

_OPENING_BRACKETS, _CLOSING_BRACKETS = "([{⟨\u2329", ")]}⟩\u232a"
_BRACKET_DIRECTIONS = dict.fromkeys(_OPENING_BRACKETS + "«", 1) | dict.fromkeys(
    _CLOSING_BRACKETS + "»", -1
)
_MIRROR_PAIRS = dict(zip(_OPENING_BRACKETS + "<«‹≤", _CLOSING_BRACKETS + ">»›≥", strict=True))
MIRRORED_CHARACTERS = _MIRROR_PAIRS | {closer: opener for opener, closer in _MIRROR_PAIRS.items()}

# These patterns match `VisualLine.classes`.
_NUMBER = r"(?<!%)%*[12](?:[,+-]?[12])*%*"
# UAX #9 rule W2: after Arabic letters, a hyphen or a percent sign is not part of the number.
_ARABIC_NUMBER = r"[12](?:,?[12])*"
# The digit groups of a phone number stay in LTR order: "+966 11 234 5678".
_PHONE_NUMBER = r"(?<![12])[+][12]+(?:[ -][12]+){2,}|"
# A Latin run includes an adjacent number ("Windows 11") and trailing symbols ("C#", "C++").
_LATIN_RUN = "(?:[L1][^2]*[L1]|L)(?:[+][+]|%*)|"
_RTL_RUN = compile_lazily("[RA2](?:[^L]*[RA2])?")

# A number precedes a unit of measurement ("5 kg") but follows a name ("Windows 11"). Symbols that
# are as often names or words (A, B, in) are omitted.
_MEASUREMENT_UNIT = compile_lazily(
    r"(?:[kcmnµμ]?m|[kmµμ]?g|mcg|[mcd]?[lL]|[mnµμ]?s|sec|min|h|hrs?|[kKMGT]i?[Bb]|[kKMG]?(?:bps|Hz)"
    r"|[kKMGm]?(?:Wh?|V|VA)|mAh?|[kMGh]?Pa|[kM]J|kN|Nm|k?cal|m?mol|mmHg|dBm?|bar|psi|rpm|ppm|dpi"
    r"|fps|mph|hp|cc|px|pt|ft|inch|lbs?|oz|IU|MP|[AP]M|[ap]m)[23²³]?(?![\w-])|[CF]°"
)
_MULTIPLICATION = compile_lazily(r"[xX] \d")
_MAX_KEYWORD_LENGTH = 12  # in units; covers every word in these patterns
# English words that usually precede a number.
_WORD_BEFORE_NUMBER = compile_lazily(
    r"(?:\b(?:in|on|at|of|by|to|from|since|until|and|or|the|about|year|page|chapter|section|figure"
    r"|table|article|verse|volume|number)|\b(?:pp?|no|vol|fig)\.)\W*$",
    re.IGNORECASE,
)
_DIGITS = compile_lazily("1(?:[,+-]?1)*")
_REVERSED_NUMBER = compile_lazily(r"([ ,?-]+)(%*1(?:[1,+%-]*1)?%*)(\??)( *)")
_PUNCTUATION, _BRACKETS, _MINUS_SIGNS = frozenset(",.:;!?،"), frozenset("()[]"), frozenset("-−–")

UnitOrder = list[tuple[int, bool]]  # each unit's visual index, and whether it is in an RTL run


class VisualLine(NamedTuple):
    """A line in visual order."""

    texts: Sequence[str]  # one per unit
    classes: str  # `get_bidi_class` of each unit
    hints: LineBidiHints


def compute_logical_order(line: VisualLine, is_rtl: bool) -> UnitOrder:
    """Return the units of `line` in logical order. `is_rtl` is the line's base direction."""
    unit_count = len(line.texts)
    if is_rtl:
        return _reorder_rtl_range(line, 0, unit_count)
    order: UnitOrder = []
    for match in _RTL_RUN.finditer(line.classes):
        start, end = find_rtl_run_start(line, len(order), match.start()), match.end()
        start, end = _extend_over_brackets(
            line.texts, start, end, len(order), (_OPENING_BRACKETS + _CLOSING_BRACKETS,) * 2
        )
        order += ((index, False) for index in range(len(order), start))
        order += _reorder_rtl_range(line, start, end)
    return order + [(index, False) for index in range(len(order), unit_count)]


def _reorder_rtl_range(line: VisualLine, range_start: int, range_end: int) -> UnitOrder:
    """Return an RTL range of units in logical order. Its Latin words and numbers stay LTR."""
    order: UnitOrder = []
    for match in re.compile("[^RA]+").finditer(line.classes, range_start, range_end):
        for start, end in _iter_ltr_runs(line, *match.span()):
            next_index = range_start + len(order)
            start, end = _extend_over_brackets(
                line.texts, start, end, next_index, (_OPENING_BRACKETS, _CLOSING_BRACKETS)
            )
            order += ((index, True) for index in range(next_index, start))
            order += (
                (index, False)
                for index in reversed(range(max(start, next_index), min(end, range_end)))
            )
    order += ((index, True) for index in range(range_start + len(order), range_end))
    return order[::-1]


def _iter_ltr_runs(line: VisualLine, range_start: int, range_end: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each LTR run in a range that contains no RTL letter."""
    classes, range_classes = line.classes, line.classes[range_start:range_end]
    follows_arabic = classes[range_end : range_end + 1] == "A" or "2" in range_classes
    number_pattern = _ARABIC_NUMBER if follows_arabic else _NUMBER
    run_pattern = re.compile(_PHONE_NUMBER + _LATIN_RUN * ("L" in range_classes) + number_pattern)
    for run in run_pattern.finditer(classes, range_start, range_end):
        start, end = run.span()
        latin_end = find_latin_run_end(line, start, end)
        if classes[start] in "12" and has_minus_sign(
            line, start, is_first=range_end == len(classes)
        ):
            start -= 1
            if latin_end == end:  # a number with a leading sign also keeps its percent sign
                latin_end = end = end + (
                    classes[end : min(end + 2, range_end)] in ("%", "% ", "%,", "%?")
                )
        yield start, latin_end
        yield from (
            match.span() for match in re.compile(number_pattern).finditer(classes, latin_end, end)
        )


def _extend_over_brackets(
    texts: Sequence[str], start: int, end: int, min_index: int, brackets: tuple[str, ...]
) -> tuple[int, int]:
    """Return `start` and `end`, extended over adjacent brackets whose partner is in the run.

    This is UAX #9 rule N0. `brackets` holds the characters allowed on the left and on the right.
    """
    run = texts[start:end]

    def has_partner(adjacent: Sequence[str], allowed: str) -> bool:
        return any(
            text in MIRRORED_CHARACTERS
            and text in allowed
            and run.count(MIRRORED_CHARACTERS[text]) > run.count(text)
            for text in adjacent
        )

    start -= has_partner(texts[max(start - 1, min_index) : start], brackets[0])
    return start, end + has_partner(texts[end : end + 1], brackets[1])


def count_mirroring_votes(visual_texts: Sequence[str], order: UnitOrder) -> int:
    """Return a positive count if the brackets in the RTL runs of `order` need mirroring.

    Such a bracket is rendered mirrored. Some producers map it to the logical character, and others
    to its shape. An opening bracket has a space before it, and a closing one a space after it. If
    the spaces are inconclusive, the first bracket of a pair is the opening one.
    """
    texts = [" ", *(visual_texts[index] for index, _ in order), " "]
    votes, directions = 0, []
    for index, (_, is_rtl) in enumerate(order, 1):
        if is_rtl and (direction := _BRACKET_DIRECTIONS.get(texts[index])):
            votes -= direction * (texts[index + 1][:1].isalnum() - texts[index - 1][:1].isalnum())
            directions.append(direction)
    is_paired = directions and not sum(directions)
    return 2 * votes - (directions[0] if is_paired else 0)


def find_latin_run_end(line: VisualLine, start: int, end: int) -> int:
    """Return the end of the Latin run `start:end`, excluding numbers that logically precede it.

    In RTL text such a number is rendered to the right of the word: "5 kg" appears as "kg 5".
    """
    run_end = line.classes.rfind("L", start, end) + 1
    if not run_end:
        return end
    prefix = "".join(line.texts[start : min(start + _MAX_KEYWORD_LENGTH, end)])
    is_multiplication = _MULTIPLICATION.match(prefix)
    for number in _DIGITS.finditer(line.classes, run_end, end):
        number_start = number.start()
        # Digits with no space before them belong to the word: "COVID-19", or an exponent.
        if " " in line.classes[run_end:number_start] or line.texts[run_end] == "°":
            is_number_first = line.hints.is_right_first(run_end - 1, number_start)
            if is_number_first is None:
                # "20 x 30" appears as "x 30 20": the number next to the x is already in order.
                is_factor = line.texts[run_end - 1] in ("x", "X")
                is_measurement = (is_multiplication and not is_factor) or _MEASUREMENT_UNIT.match(
                    prefix
                )
                is_number_first = bool(is_measurement) or _is_gap_separate_run(
                    line, run_end, number_start
                )
            if is_number_first:
                return run_end
        run_end = number.end()
    return end


def _is_gap_separate_run(line: VisualLine, start: int, end: int) -> bool:
    """Return True if a text run ends at both `start` and `end`.

    Kerning can end a run too, but rarely on both sides of a gap.
    """
    return all(line.hints.are_separate_runs(index - 1, index) for index in (start, end))


def has_minus_sign(line: VisualLine, start: int, is_first: bool) -> bool:
    """Return True if the number at `start` has a minus sign on its left.

    In RTL text, "-15" is either a negative number or the list marker "15-". A list marker is
    logically first in its line (`is_first`). A dash after another number denotes a range.
    """
    sign_index = start - 1
    if sign_index < 0 or line.texts[sign_index] not in _MINUS_SIGNS:
        return False
    left_classes = line.classes[max(sign_index - 2, 0) : sign_index]
    if left_classes.endswith(("L", "R", "A", "1", "2", "-", "1 ", "2 ")):
        return False
    is_number_first = line.hints.is_right_first(sign_index, start)
    if is_number_first is not None:
        return not is_number_first
    is_separate = line.hints.are_separate_runs(sign_index, start)
    if (
        is_separate
        and sign_index
        and line.hints.are_separate_runs(sign_index - 1, sign_index) is False
    ):
        return False  # the dash is in the same run as the text on its left
    return not is_first or line.texts[sign_index] == "−"


def find_rtl_run_start(line: VisualLine, min_index: int, start: int) -> int:
    """Return the start of the RTL run at `start`, including a number that logically follows it.

    In LTR text such a number is rendered to the left of the RTL word. The result is at least
    `min_index`.
    """
    match = _REVERSED_NUMBER.match(line.classes[min_index:start][::-1])
    if not match:
        return start
    gap_start, number_start, text_end = (start - match.end(group) for group in (1, 2, 4))
    if text_end and not match[4]:  # the digits end a word, as in "B12"
        return start
    is_number_after = line.hints.is_right_first(gap_start - 1, start)
    if is_number_after is None:
        is_number_after = _is_number_after_rtl_word(line, text_end, number_start, gap_start, start)
    return number_start if is_number_after else start


def _is_number_after_rtl_word(
    line: VisualLine, text_end: int, number_start: int, gap_start: int, word_start: int
) -> bool:
    """Return True if a number logically follows the RTL word on its right.

    The visual order is: LTR text up to `text_end`, the number, a gap, and the RTL word.
    """
    texts = line.texts
    # Punctuation is adjacent to the text that it logically follows: "1999 ,NAME" but "1999, NAME".
    if (texts[gap_start] in _PUNCTUATION) != (texts[word_start - 1] in _PUNCTUATION):
        return texts[word_start - 1] in _PUNCTUATION
    # A number that starts a line is a list marker, and one in "(page 12)" ends its bracket.
    if not text_end or (texts[gap_start] in _BRACKETS and texts[number_start - 1] not in _BRACKETS):
        return False
    if line.hints.are_separate_runs(text_end - 1, gap_start) is False:
        return False
    if all(line.hints.are_separate_runs(index - 1, index) for index in (number_start, gap_start)):
        return True
    return not _WORD_BEFORE_NUMBER.search(
        "".join(texts[max(text_end - _MAX_KEYWORD_LENGTH, 0) : text_end])
    )
