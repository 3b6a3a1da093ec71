"""Decides where a line has word spaces.

As in pdfminer, a space is a space glyph or a gap wider than `word_margin`. Both are then corrected
for the line's tracking (letter spacing) and script.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.model import LayoutParams, LineItem
from pdfminer_differences.layout.scripts import REORDERED_SCRIPTS
from pdfminer_differences.lazy_regex import compile_lazily

_WORD_GAP_EM = LayoutParams().word_margin
_MIN_LINE_OVERLAP_RATIO = LayoutParams().line_overlap
# A gap in this range leaves no room for a space glyph. A larger overlap exceeds kerning: the font's
# widths are wrong, so the gap is not evidence.
_ADJACENT_GAP_RANGE_EM = (-0.12, 0.04)
_MAX_OVERLAP_EM = 0.25  # letters that overlap more have wrong widths, or are mirrored
_MIN_SPACE_OVERLAP_RATIO = (
    0.85  # of a space's width; RTL letters are kerned over a visible space, but by less
)
# A letter gap below the minimum can only be tracking. Above the maximum, letters are table cells.
_MIN_SPACE_EM, MAX_TRACKING_EM = 0.2, 0.7
_MIN_TRACKED_PAIRS, _MIN_TRACKED_PAIR_RATIO = (
    3,
    0.7,
)  # adjacent letters with a gap
_TRACKED_WORD_GAP_FACTOR = 1.4  # the gap between tracked words, relative to their letter gap
_MIN_WORD_LENGTH, _MIN_VOWEL_RATIO = 5, 0.2
_MAX_IDEOGRAPHIC_GAP_EM = (
    0.45  # Chinese and Japanese have no spaces, and are justified between characters
)
_MAX_ARABIC_KERNING_EM = 0.2  # Arabic letters that do not join are kerned apart
_MAX_NASTALIQ_GAP_EM = 0.5  # the letters of a sloping word are further apart
_MAX_SYLLABLE_KERNING_EM = 0.2  # Indic fonts add room after a syllable for its below-base forms

ARABIC_LETTER = compile_lazily("[\u0620-\u06d3]")
_CJK_CHARACTER = compile_lazily(
    "[\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\ufe10-\ufe4f\uff01-\uff9f]"
)


def are_on_same_line(first: Glyph, second: Glyph) -> bool:
    """Return True if two glyphs overlap vertically by more than the default `line_overlap`."""
    min_overlap = min(first.height, second.height) * _MIN_LINE_OVERLAP_RATIO
    return (
        first.rotation == second.rotation and first.measure_vertical_overlap(second) > min_overlap
    )


def are_in_same_word(first: Glyph, second: Glyph) -> bool:
    """Return True if two glyphs are close enough to be in one word, ignoring their context."""
    return (
        are_on_same_line(first, second) and first.measure_gap(second) <= _WORD_GAP_EM * first.height
    )


def measure_tracking(glyphs: list[Glyph]) -> float:
    """Return the median gap between `glyphs` in points, ignoring pairs with the same text."""
    gaps = [b.x0 - a.x1 for a, b in pairwise(glyphs) if a.text != b.text]
    return compute_median(gaps) if gaps else 0


def infer_spaces(
    glyphs: list[Glyph], word_margin: float, page_has_space_glyphs: bool
) -> list[LineItem]:
    """Return the `glyphs` of a line without invisible spaces, and with None at each word gap."""
    items: list[LineItem] = []
    gap_count, may_have_invisible_space = 0, False
    previous_x1, non_space_x1, follows_space = glyphs[0].x0, -inf, False
    for glyph in glyphs:
        gap = glyph.x0 - previous_x1
        if (
            gap > 0.0
            and gap > word_margin * (height := glyph.y1 - glyph.y0)
            and gap > word_margin * max(glyph.x1 - glyph.x0, height) > 0.0
            and not (
                glyph.text >= "\u0620"
                and (previous := items[-1])
                and _is_intra_word_gap(previous, glyph, page_has_space_glyphs)
            )
        ):
            items.append(None)
            gap_count += 1
        if follows_space:
            follows_space = False
            if glyph.x0 - non_space_x1 < _ADJACENT_GAP_RANGE_EM[1] * (glyph.y1 - glyph.y0):
                may_have_invisible_space = True
        previous_x1 = glyph.x1
        if glyph.text == " ":
            follows_space = True
        else:
            non_space_x1 = previous_x1
        items.append(glyph)
    if may_have_invisible_space and (invisible := set(_iter_invisible_spaces(glyphs))):
        return infer_spaces(
            [g for g in glyphs if g not in invisible], word_margin, page_has_space_glyphs
        )
    if gap_count >= _MIN_TRACKED_PAIRS and 3 * gap_count > len(glyphs):
        return _remove_tracking_gaps(items)
    return items


def _is_intra_word_gap(left: Glyph, right: Glyph, page_has_space_glyphs: bool) -> bool:
    """Return True if the script of `left` and `right` allows their gap inside a word."""
    if left.text.isascii():
        return False
    gap_em = (right.x0 - left.x1) / (right.height or 1)
    if _CJK_CHARACTER.match(left.text) and _CJK_CHARACTER.match(right.text):
        return gap_em < _MAX_IDEOGRAPHIC_GAP_EM
    if page_has_space_glyphs and ARABIC_LETTER.match(left.text) and ARABIC_LETTER.match(right.text):
        is_sloping = abs(left.y0 - right.y0) > right.height / 10
        return gap_em < (_MAX_NASTALIQ_GAP_EM if is_sloping else _MAX_ARABIC_KERNING_EM)
    if page_has_space_glyphs and all(
        REORDERED_SCRIPTS.match(glyph.text) for glyph in (left, right)
    ):
        return gap_em < _MAX_SYLLABLE_KERNING_EM
    return False


def _iter_invisible_spaces(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Yield the space glyphs that are canceled by kerning, have no advance, or are overprinted."""
    tracking = min(measure_tracking([glyph for glyph in glyphs if glyph.text != " "]), 0)
    if tracking < -_MAX_OVERLAP_EM * glyphs[0].height:
        return
    left, spaces = None, []
    for glyph in glyphs:
        if glyph.text == " ":
            spaces.append(glyph)
            continue
        if left and spaces and _are_adjacent(left, glyph, tracking):
            is_kerned = max(left.text, glyph.text) >= "\u0590"
            for space in spaces:
                overlap = max(-space.measure_gap(left), -space.measure_gap(glyph))
                if (
                    not is_kerned
                    or space.is_zero_width
                    or overlap >= _MIN_SPACE_OVERLAP_RATIO * space.width
                ):
                    yield space
        left, spaces = glyph, []


def _are_adjacent(left: Glyph, right: Glyph, tracking: float) -> bool:
    """Return True if the gap between `left` and `right` has no room for a space.

    This requires exact widths. Those of OCR text and of merged glyphs are estimates.
    """
    if (
        right.run.graphics_state.render_mode == 3
        or left.has_modified_bbox
        or left.is_zero_width
        or right.is_zero_width
    ):
        return False
    gap = right.x0 - left.x1
    return (
        _ADJACENT_GAP_RANGE_EM[0] * right.height + tracking
        < gap
        < _ADJACENT_GAP_RANGE_EM[1] * right.height + tracking
    )


def _remove_tracking_gaps(items: list[LineItem]) -> list[LineItem]:
    """Return `items` without the inferred spaces between the letters of tracked words."""
    glyphs = [item for item in items if item]
    word_continuations: set[Glyph] = set()  # glyphs that have no space before them
    for _, same_font in groupby(glyphs, lambda glyph: glyph.run.font_metrics):
        font_glyphs = list(same_font)
        if max_gap := _compute_max_letter_gap(font_glyphs):
            word_continuations.update(b for a, b in pairwise(font_glyphs) if b.x0 - a.x1 < max_gap)
    next_items = [*items[1:], None]
    return [a for a, b in zip(items, next_items, strict=True) if a or b not in word_continuations]


def _compute_max_letter_gap(glyphs: list[Glyph]) -> float:
    """Return the maximum gap inside a tracked word, or 0 if `glyphs` are not tracked.

    Only letters count: digits and symbols are spaced for other reasons.
    """
    em = glyphs[0].height
    gaps = [b.x0 - a.x1 for a, b in pairwise(glyphs) if a.text.isalpha() and b.text.isalpha()]
    wide_gaps = [gap for gap in gaps if gap > _WORD_GAP_EM * em]
    if len(wide_gaps) < max(_MIN_TRACKED_PAIRS, _MIN_TRACKED_PAIR_RATIO * len(gaps)):
        return 0
    tracking = sorted(wide_gaps)[(len(wide_gaps) - 1) // 2]
    max_gap = max(_TRACKED_WORD_GAP_FACTOR * tracking, tracking + _WORD_GAP_EM * em)
    text = "".join(glyph.text for glyph in glyphs).strip()
    has_words = " " in text or max(wide_gaps) > max_gap
    is_tracked = tracking < _MIN_SPACE_EM * em or (
        tracking < MAX_TRACKING_EM * em
        and not _is_alphabetic_sequence(text)
        and (has_words or _is_plausible_word(text))
    )
    return max_gap if is_tracked else 0


def _is_alphabetic_sequence(text: str) -> bool:
    """Return True if most letters of `text` are consecutive, as in the labels A B C D."""
    steps = [ord(b) - ord(a) for a, b in pairwise(filter(str.isalpha, text))]
    return 2 * steps.count(1) > len(steps)


def _is_plausible_word(text: str) -> bool:
    vowel_count = sum(map(text.lower().count, "aeiouy"))
    is_pronounceable = vowel_count >= _MIN_VOWEL_RATIO * len(text) or not text.isascii()
    return len(text) >= _MIN_WORD_LENGTH and is_pronounceable
