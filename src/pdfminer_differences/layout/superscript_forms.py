"""Chooses the plain text of superscripts and subscripts, so that none joins a number."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.layout.model import LineItem, ScriptForm, ScriptPosition
from pdfminer_differences.lazy_regex import compile_lazily

# The characters with a <super> or <sub> decomposition in the Unicode Character Database.
_DIGITS_AND_SIGNS = "0123456789+-‐‑–−=()"
_SIGN_FORMS = {
    "superscript": str.maketrans(_DIGITS_AND_SIGNS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁻⁼⁽⁾"),
    "subscript": str.maketrans(_DIGITS_AND_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₋₋₌₍₎"),
}
_LETTER_FORMS = {
    "superscript": str.maketrans(
        "abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ",
        "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ",
    ),
    "subscript": str.maketrans("aehijklmnoprstuvx", "ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
}
_FALLBACK_MARKS = {"superscript": "^", "subscript": "_"}
_FULL_SIZE_CHARACTER = compile_lazily(r"[\dA-Za-zΑ-ω]")
_FRACTION_SLASH = "⁄"
# These read correctly on the baseline: the suffix of an ordinal, and cents with their separator.
_NUMBER_SUFFIX = compile_lazily(
    r"(?i:st|nd|rd|th|er|re|nde|[eè]re|i?[eè]me)[.,]?|[.,](?:\d\d|[-–])"
)
# Square brackets have no superscript form, and already separate a citation from a number.
_BRACKETED_CITATION = compile_lazily(r"\[.*\][.,;]?")
_MAX_CENTER_OFFSET_EM = 0.1  # between a numerator and its denominator


class _Run(NamedTuple):
    """Consecutive items of a line with the same position."""

    position: ScriptPosition | None
    glyphs: list[Glyph]
    text: str


_BOUNDARY = _Run(None, [], " ")


def choose_script_forms(
    items: list[LineItem], positions: Mapping[LineItem, ScriptPosition]
) -> dict[Glyph, ScriptForm]:
    """Return the form of each glyph in `positions`. `items` are those of their line."""
    runs = [_BOUNDARY, _BOUNDARY]
    for position, group in groupby(items, positions.get):
        members = list(group)
        text = "".join([item.text if item else " " for item in members])
        runs.append(_Run(position, list(filter(None, members)), text))
    runs.append(_BOUNDARY)
    forms = {}
    for index, run in enumerate(runs):
        if not run.position:
            continue
        earlier, previous, _, following = runs[index - 2 : index + 2]
        table = _choose_table(run.position, run.text, earlier, previous, following)
        texts = [glyph.text.translate(table) for glyph in run.glyphs]
        # Where Unicode has no form, a mark keeps the run apart from the number before it.
        if table and previous.text[-1:].isdecimal() and _FULL_SIZE_CHARACTER.match(texts[0]):
            texts[0] = _FALLBACK_MARKS[run.position] + texts[0]
        separator = _FRACTION_SLASH * _is_stacked_fraction(earlier, previous, run, following)
        for glyph, text in zip(run.glyphs, texts, strict=True):
            plain_text = separator + text
            forms[glyph] = ScriptForm(
                run.position, None if plain_text == glyph.text else plain_text, separator
            )
            separator = ""
    return forms


def _choose_table(
    position: ScriptPosition, text: str, earlier: _Run, previous: _Run, following: _Run
) -> dict[int, int]:
    """Return the translation table for the run `text`, which is empty if the run stays plain."""
    follows_digit = previous.text[-1:].isdecimal()
    touches_digit = follows_digit or following.text[:1].isdecimal()
    letters = [character for character in text if character.isalpha()]
    if position == "subscript":
        is_denominator = earlier.position == "superscript" and previous.text in ("/", "⁄")
        is_converted = touches_digit or (is_denominator and text.isdecimal())
    elif _BRACKETED_CITATION.fullmatch(text) or (follows_digit and _NUMBER_SUFFIX.fullmatch(text)):
        is_converted = False
    else:  # letters alone are often part of their word, as in "Mme"
        is_converted = touches_digit or not letters or any(map(str.isdecimal, text))
    if not is_converted:
        return {}
    if letters and all(ord(letter) in _LETTER_FORMS[position] for letter in letters):
        return _SIGN_FORMS[position] | _LETTER_FORMS[position]
    return _SIGN_FORMS[position]


def _is_stacked_fraction(before: _Run, upper: _Run, lower: _Run, after: _Run) -> bool:
    """Return True if `upper` is centered over `lower`, and they are not a symbol's indices."""
    if (upper.position, lower.position) != ("superscript", "subscript"):
        return False
    upper_center, lower_center = ((r.glyphs[0].x0 + r.glyphs[-1].x1) / 2 for r in (upper, lower))
    return (
        (upper.text + lower.text).isdecimal()
        and abs(upper_center - lower_center) < _MAX_CENTER_OFFSET_EM * lower.glyphs[0].height
        and (before.text[-1:].isspace() or before.text[-1:].isdecimal())
        and not after.text[:1].isalpha()
    )
