"""Replaces a ring, a circle or a raised letter that is used as a degree sign with `°`."""

from itertools import accumulate, pairwise
from math import cos, radians, sin

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.page.model import Page, Step

_CIRCLES = frozenset("◦∘○◯⚬˚")
# These have a meaning of their own after a number (the ordinal 1º, the exponent in 10⁰), so they
# are replaced only before a unit or in a coordinate.
_ROUND_CHARACTERS = frozenset("º⁰ᵒ")
_ROUND_ALPHANUMERICS = frozenset("oO0")
_RAISED_BY_DESIGN = frozenset("˚º⁰ᵒ")  # the others need a baseline shift
_UNITS = frozenset("CF")
_RING_TEXTS = _CIRCLES | _ROUND_CHARACTERS
_UNIT_PATTERN = compile_lazily(r"[CF](?![^\W_])")  # not the start of a word or a formula: CO, C4
_MINUTES_PATTERN = compile_lazily(r" ?\d\d?(?:[.,]\d+)?['′’]")
_CONTEXT_LENGTH = 8  # in glyphs; enough for the minutes of a coordinate

# In ems of the neighboring glyph. TeX raises a superscript by at least 0.29.
_MIN_RISE_EM, _MAX_RISE_EM = 0.15, 0.7
_MIN_SPACE_EM, _MAX_SPACE_EM = 0.15, 0.6
_MAX_SIZE_RATIO = 1.15  # the operator in f₁ ∘ f₂ is above the 1, but is larger than it


def _find_degree_signs(page: Page) -> list[Glyph]:
    glyphs, texts = page.glyphs, page.glyph_texts
    indexes = set()
    if not texts.isdisjoint(_RING_TEXTS):
        indexes = {index for index, glyph in enumerate(glyphs) if glyph.text in _RING_TEXTS}
    if not texts.isdisjoint(_UNITS):
        # The letter o is frequent, so it is found from the unit. A baseline shift starts a new run.
        indexes.update(
            start - 1
            for start in accumulate(map(len, page.strings[:-1]))
            if glyphs[start].text in _UNITS and glyphs[start - 1].text in _ROUND_ALPHANUMERICS
        )
    return [glyphs[index] for index in indexes if _is_degree_sign(glyphs, index)]


def _is_degree_sign(glyphs: list[Glyph], index: int) -> bool:
    ring = glyphs[index]
    previous, following = _find_neighbor(glyphs, index, -1), _find_neighbor(glyphs, index, 1)
    if following and ring.measure_gap(following) < -0.6 * ring.width:
        return False  # an accent over the next letter
    text_after = _read_following_text(glyphs, index)
    follows_number = bool(previous and previous.text.isdecimal() and _is_raised(ring, previous))
    if ring.text in _CIRCLES:
        return follows_number or bool(
            following and _UNIT_PATTERN.match(text_after.lstrip()) and _is_raised(ring, following)
        )
    if follows_number and _MINUTES_PATTERN.match(text_after):
        return True
    if not following or not _is_raised(ring, following):
        return False
    if previous and previous.measure_gap(ring) < _MIN_SPACE_EM * previous.height:
        if previous.text.isalpha() or (previous.text.isdecimal() and not follows_number):
            return False  # the abbreviation nº, or the last digit of the mass number in ¹⁰C
        if follows_number:  # a space follows an ordinal: 3º C is a floor and a door
            return bool(_UNIT_PATTERN.match(text_after))
    return bool(_UNIT_PATTERN.match(text_after.lstrip()))


def _find_neighbor(glyphs: list[Glyph], index: int, step: int) -> Glyph | None:
    """Return the glyph on the same line before (`step` -1) or after (1) `index`, past one space."""
    for other_index in (index + step, index + 2 * step):
        if 0 <= other_index < len(glyphs) and not (other := glyphs[other_index]).text.isspace():
            ring = glyphs[index]
            is_adjacent = (
                other.rotation == ring.rotation
                and ring.measure_gap(other) < _MAX_SPACE_EM * other.height
                and abs(_measure_rise(ring, other)) < _MAX_RISE_EM * other.height
            )
            return other if is_adjacent else None
    return None


def _read_following_text(glyphs: list[Glyph], index: int) -> str:
    """Return the text after `index`, with a space for each gap."""
    return "".join(
        " " * (first.measure_gap(second) > _MIN_SPACE_EM * second.height) + second.text
        for first, second in pairwise(glyphs[index : index + _CONTEXT_LENGTH + 1])
    )


def _is_raised(ring: Glyph, base: Glyph) -> bool:
    return ring.text in _RAISED_BY_DESIGN or (
        _measure_rise(ring, base) > _MIN_RISE_EM * base.height
        and ring.height < _MAX_SIZE_RATIO * base.height
    )


def _measure_rise(glyph: Glyph, base: Glyph) -> float:
    """Return the distance of the baseline of `glyph` above that of `base`, in page space."""
    return _locate_baseline(glyph, base) - _locate_baseline(base, base)


def _locate_baseline(glyph: Glyph, base: Glyph) -> float:
    """Return the coordinate of the origin of `glyph`, perpendicular to the baseline of `base`."""
    _, _, c, d, e, f = glyph.matrix
    x, y = e + c * glyph.run.rise, f + d * glyph.run.rise
    angle = radians(base.run.direction)
    return y * cos(angle) - x * sin(angle)


def _replace_degree_signs(page: Page) -> None:
    for glyph in _find_degree_signs(page):
        glyph.text = "°"


REPLACE_DEGREE_SIGNS = Step(
    "replace_degree_signs", None, lambda page: bool(_find_degree_signs(page)), _replace_degree_signs
)
