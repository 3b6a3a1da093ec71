"""Validates Microsoft Word's ToUnicode CMaps for Indic and Thai text.

Word pairs the glyphs of a syllable with its characters one by one, though a left vowel or a reph is
drawn out of logical order. Each glyph keeps the character that it was first paired with. If a
syllable has more characters than glyphs, a glyph may also take those of the next one.
"""

__lazy_modules__ = [
    "pdfminer_differences.data.indic",
    "pdfminer_differences.fonts.validators.outline_overlap",
]

import unicodedata
from typing import NamedTuple

from pdfminer_differences.data.indic import (
    SyllableRole,
    get_left_vowels,
    get_syllable_roles,
    get_viramas,
)
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics
from pdfminer_differences.fonts.mapping import Source, UnicodeMapping
from pdfminer_differences.fonts.validators import ValidationFailure
from pdfminer_differences.fonts.validators.outline_overlap import attach_mark, compute_overlap_ratio
from pdfminer_differences.lazy_regex import compile_lazily

_COMPLEX_SCRIPT = compile_lazily("[\u0900-\u0eff\u1000-\u109f\u1780-\u17ff]")
_REPHS = ("र्", "র্", "ર્", "ର୍")  # those that are drawn above their syllable
# Ratios of the height of the reference letter.
_EXTENT_TOLERANCE_RATIO = 0.08  # variants of a left vowel differ only in their right edge
_MIN_REPH_BOTTOM_RATIO = 0.6  # a reph starts above this; a below-base mark does not
_MAX_MARK_ADVANCE = 50  # thousandths of an em
# Ratios of the advance width of a consonant that the mapped text names.
_MAX_LEFT_VOWEL_ADVANCE_RATIO = 0.6  # a ligature is about as wide as its consonants, or wider
_MAX_HALF_FORM_ADVANCE_RATIO = 0.9  # a half form lacks the stem
# In Mangal, 83% or more of a half form lies on its consonant's outline, and 62% or less of a
# conjunct, unless it ends in ra.
_MIN_HALF_FORM_OVERLAP_RATIO = 0.8
_MIN_IDENTICAL_OVERLAP_RATIO = 0.97
_BENGALI_VIRAMA = "\u09cd"
_MAX_BENGALI_VIRAMA_BOTTOM = -50  # thousandths of an em; it hangs below the baseline


def check_syllable_pairing(font: Font, code: int, mapped_text: str) -> ValidationFailure | None:
    """Reject `mapped_text` if ToUnicode is mispaired and the font program contradicts it."""
    if not (
        _COMPLEX_SCRIPT.search(mapped_text) or (mapped_text == " " and font.dictionary.composite)
    ) or not _is_mispaired(font):
        return None
    glyph_id = glyphs.get_glyph_id(font, code) or 0
    if (text := glyphs.get_texts_by_glyph_id(font).get(glyph_id)) is not None:
        if _matches_program_text(font, glyph_id, mapped_text, text):
            return None
        return ValidationFailure(
            "the font program maps it to different text", UnicodeMapping(text, Source.PROGRAM)
        )
    if text := _identify_by_outline(font, glyph_id, mapped_text):
        reason = "the map is mispaired, and the outline shows other letters"
        return ValidationFailure(reason, UnicodeMapping(text, Source.PROGRAM))
    if not _is_disproved(font, glyph_id, mapped_text):
        return None
    text = _identify_by_extent(font, glyph_id, mapped_text)
    reason = "ToUnicode is misaligned, and the glyph does not match the mapped letter"
    return ValidationFailure(reason, UnicodeMapping(text, Source.PROGRAM if text else Source.MISS))


@cache_per_font
def _is_mispaired(font: Font) -> bool:
    """Return True if `cmap` and ToUnicode disagree on any complex-script character."""
    mapped_texts = font.mapped_texts
    if not _COMPLEX_SCRIPT.search("".join(mapped_texts.values())):
        return False
    for code, mapped_text in mapped_texts.items():
        glyph_id = glyphs.get_glyph_id(font, code) or 0
        text = glyphs.get_glyph_tables(font).characters.get(glyph_id, "")
        if (
            _COMPLEX_SCRIPT.match(text)
            and mapped_text.strip("\0")
            and not _matches_program_text(font, glyph_id, mapped_text, text)
        ):
            return True
    return False


def _matches_program_text(font: Font, glyph_id: int, mapped_text: str, text: str) -> bool:
    is_alias = len(mapped_text) == 1 and _get_default_glyph_id(font, mapped_text) == glyph_id
    return is_alias or _get_sorted_letters(mapped_text) == _get_sorted_letters(text)


def _get_sorted_letters(text: str) -> list[str]:
    return sorted(unicodedata.normalize("NFD", text).replace("\u200c", "").replace("\u200d", ""))


def _is_disproved(font: Font, glyph_id: int, mapped_text: str) -> bool:
    """Return True if `mapped_text` is wrong for a glyph that `cmap` and GSUB give no text.

    Such a glyph is a shaped form, so it is not a plain consonant or a space.
    """
    if len(mapped_text) > 1:
        return _is_too_narrow(font, glyph_id, mapped_text)
    if mapped_text in get_left_vowels():
        return _match_left_vowel(font, glyph_id) != mapped_text
    if get_syllable_roles().get(mapped_text) is SyllableRole.VOWEL:
        # If the vowel's default glyph is nonspacing, a spacing glyph is not a variant of it.
        vowel_extent = _measure_extent(font, _get_default_glyph_id(font, mapped_text))
        extent = _measure_extent(font, glyph_id)
        return bool(
            vowel_extent and extent and vowel_extent.is_nonspacing and not extent.is_nonspacing
        )
    return mapped_text == " " or get_syllable_roles().get(mapped_text) is SyllableRole.BASE


def _is_too_narrow(font: Font, glyph_id: int, mapped_text: str) -> bool:
    """Return True if `mapped_text` starts with a full consonant, and the glyph is only a mark."""
    bases, extent = _list_bases(mapped_text), _measure_extent(font, glyph_id)
    if not extent or bases[:1] != [mapped_text[0]]:
        return False
    if extent.is_nonspacing:
        # One consonant and a virama may be a reph or a below-base form.
        return len(bases) > 1 or mapped_text[1] not in get_viramas()
    max_advance = _MAX_LEFT_VOWEL_ADVANCE_RATIO * _get_max_advance(font, bases)
    return extent.advance < max_advance and _match_left_vowel(font, glyph_id) is not None


def _identify_by_outline(font: Font, glyph_id: int, mapped_text: str) -> str | None:
    """Return the text that the outline shows, if `mapped_text` starts right and ends wrong."""
    bases, extent = _list_bases(mapped_text), _measure_extent(font, glyph_id)
    consonant = mapped_text[0]
    virama = next((sign for sign in sorted(get_viramas()) if _is_same_script(sign, consonant)), "")
    if not (extent and virama) or bases[:1] != [consonant] or mapped_text == consonant + virama:
        return None
    if _has_explicit_virama(font, glyph_id, consonant, virama):
        return consonant + virama
    if len(bases) < 2 or mapped_text[1] != virama:
        return None
    # A conjunct with ra adds only a short stroke, so its outline overlaps as a half form's does.
    if bases[1] + virama not in _REPHS and _is_half_form(font, glyph_id, consonant):
        return consonant + virama
    # A final virama is either drawn, or implied by a narrow half form.
    if (
        mapped_text.endswith(_BENGALI_VIRAMA)
        and extent.bottom > _MAX_BENGALI_VIRAMA_BOTTOM
        and extent.advance > _get_max_advance(font, bases) > 0
    ):
        return mapped_text[:-1]
    return None


def _is_half_form(font: Font, glyph_id: int, consonant: str) -> bool:
    """Return True if the glyph is narrower than `consonant`, and lies on its outline."""
    extent, outline = _measure_extent(font, glyph_id), _draw_outline(font, glyph_id)
    consonant_outline = _draw_outline(font, _get_default_glyph_id(font, consonant))
    return bool(
        extent
        and outline
        and consonant_outline
        and extent.advance < _MAX_HALF_FORM_ADVANCE_RATIO * _get_max_advance(font, [consonant])
        and compute_overlap_ratio(outline, consonant_outline) >= _MIN_HALF_FORM_OVERLAP_RATIO
    )


def _has_explicit_virama(font: Font, glyph_id: int, consonant: str, virama: str) -> bool:
    """Return True if the glyph is the outline of `consonant` with that of `virama` below it."""
    outline = _draw_outline(font, glyph_id)
    base, mark = (_draw_outline(font, _get_default_glyph_id(font, c)) for c in (consonant, virama))
    if not (outline and base and mark):
        return False
    composed = attach_mark(base, mark, outline)
    ratio = min(compute_overlap_ratio(outline, composed), compute_overlap_ratio(composed, outline))
    return ratio >= _MIN_IDENTICAL_OVERLAP_RATIO


def _is_same_script(first: str, second: str) -> bool:
    return ord(first) >> 7 == ord(second) >> 7  # each Indic block has 128 code points


def _list_bases(text: str) -> list[str]:
    return [letter for letter in text if get_syllable_roles().get(letter) is SyllableRole.BASE]


def _get_max_advance(font: Font, letters: list[str]) -> float:
    """Return the largest advance width among the `letters` that `font` embeds, or 0."""
    extents = (_measure_extent(font, _get_default_glyph_id(font, letter)) for letter in letters)
    return max((extent.advance for extent in extents if extent), default=0)


def _get_default_glyph_id(font: Font, character: str) -> int | None:
    return glyphs.get_glyph_tables(font).by_unicode.get(ord(character))


def _identify_by_extent(font: Font, glyph_id: int, mapped_text: str) -> str | None:
    """Return the left vowel or the reph that the bbox of `glyph_id` matches, or None."""
    if vowel := _match_left_vowel(font, glyph_id):
        return vowel
    reph = next((reph for reph in _REPHS if _is_same_script(reph[0], mapped_text[0])), None)
    letter_glyph_id = _get_default_glyph_id(font, mapped_text[0])
    extent, letter_extent = _measure_extent(font, glyph_id), _measure_extent(font, letter_glyph_id)
    if not extent or not letter_extent:
        return None
    return (
        reph
        if extent.is_nonspacing and extent.bottom > _MIN_REPH_BOTTOM_RATIO * letter_extent.top
        else None
    )


def _match_left_vowel(font: Font, glyph_id: int) -> str | None:
    """Return the left vowel whose default glyph has the same extent as `glyph_id`, or None."""
    extent, by_unicode = _measure_extent(font, glyph_id), glyphs.get_glyph_tables(font).by_unicode
    errors = [(_EXTENT_TOLERANCE_RATIO, "")]
    for vowel in get_left_vowels():
        if (
            extent
            and (vowel_extent := _measure_extent(font, by_unicode.get(ord(vowel))))
            and vowel_extent.top > vowel_extent.bottom
        ):
            # A word-initial form may lack its headstroke, and so begin further right.
            edge_errors = (
                vowel_extent.left - extent.left,
                abs(vowel_extent.bottom - extent.bottom),
                abs(vowel_extent.top - extent.top),
            )
            advance_error = abs(vowel_extent.advance - extent.advance) / 1000
            errors.append(
                (
                    max(max(edge_errors) / (vowel_extent.top - vowel_extent.bottom), advance_error),
                    vowel,
                )
            )
    return min(errors)[1] or None


class _GlyphExtent(NamedTuple):
    """A glyph's edges and advance width, in thousandths of an em."""

    left: float
    bottom: float
    top: float
    advance: float

    @property
    def is_nonspacing(self) -> bool:
        return self.advance < _MAX_MARK_ADVANCE


def _measure_extent(font: Font, glyph_id: int | None) -> _GlyphExtent | None:
    # fontTools is slow to import.
    from pdfminer_differences.fonts.programs.advances import ProgramAdvances

    outline, advances = _draw_outline(font, glyph_id), font.read_program(ProgramAdvances)
    if not (glyph_id and outline and advances and (bbox := outline.compute_bbox())):
        return None
    return _GlyphExtent(bbox[0], bbox[1], bbox[3], advances.get_advance(glyph_id) or 0)


def _draw_outline(font: Font, glyph_id: int | None) -> GlyphGraphics | None:
    """Return the outline of `glyph_id`, or None if it is missing, unreadable or blank."""
    from pdfminer_differences.fonts.programs.glyph_sets import OutlineReader

    outlines = font.read_program(OutlineReader)
    if not (glyph_id and outlines):
        return None
    outline = font.try_read("a glyph", lambda: outlines.draw(glyph_id))
    return outline if outline and outline.compute_bbox() else None
