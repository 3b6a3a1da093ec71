"""Converts Indic, Khmer, Burmese, Thai and Lao syllables from glyph order to logical order."""

__lazy_modules__ = ["pdfminer_differences.data.indic"]

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.data.indic import (
    SyllableRole,
    get_left_vowels,
    get_syllable_roles,
    get_viramas,
)
from pdfminer_differences.fonts.mapping import Source
from pdfminer_differences.layout.scripts import REORDERED_SCRIPTS
from pdfminer_differences.layout.word_spacing import are_in_same_word
from pdfminer_differences.lazy_regex import compile_lazily
from pdfminer_differences.page.model import Page, Step

# Forms of ra that are drawn before their base: Khmer, Malayalam, Burmese.
_LEFT_CONSONANTS = ("\u17d2\u179a", "\u0d4d\u0d30", "\u103c")
# What starts a syllable, but is drawn after its base: ra and virama, and Burmese kinzi.
_REPH = compile_lazily("र्|[রৰ]্|ર્|ର୍|ರ್|ර්\u200d|င်္|ൎ")
# Kannada's reph is a spacing glyph; the others have zero width. The vowelless ra that ends ಡಾಕ್ಟರ್
# has the same text, but is a full ra plus a sign, and so is wider.
_SPACING_REPH = "ರ್"
_MAX_REPH_WIDTH_RATIO = 1.15  # relative to the font's ra
_DEFAULT_RA_WIDTH_EM = 0.65  # for a font with no ra on the page
_MIN_RA_WIDTH_EM = 0.55  # a narrower glyph is a stem to which the font attaches a sign
_KINZI = "င်္"  # it may have a nonzero width, since it is unambiguous
_ASAT = "\u103a"
# The logical order of Burmese vowel signs is left, above, below, right, in any font.
_BURMESE_VOWELS = "\u1031\u102d\u102e\u1032\u102f\u1030\u102b\u102c"
# Under a vowel above, Khmer draws a register shifter with the glyph of u: ស ុ ី is ស៊ី. These
# three consonants take triisap, and the others muusikatoan.
_LOWERED_SHIFTER, _TRIISAP_CONSONANTS = (
    re.compile("(\u17c1?)\u17bb(?=[\u17b7-\u17ba])"),
    frozenset("សហអ"),
)
# Malayalam's ra logically precedes a post-base ya or va: ത്ര്യ.
_LATE_RA = compile_lazily("((?:്[യവ])+)(്ര)")
_MAX_SYLLABLE_LENGTH = 12  # glyphs; no real syllable has as many

# Sara am is drawn as nikhahit plus sara aa. Producers map nikhahit to itself, to sara am, or to a
# space. Maps the second glyph's text to nikhahit and sara am.
_SARA_AM = dict.fromkeys("าำ", ("\u0e4d", "ำ")) | dict.fromkeys("າຳ", ("\u0ecd", "ຳ"))
# Khmer's two-part vowels have no decomposition. The second glyph is mapped to a homoglyph, or to
# the whole vowel.
_KHMER_VOWELS = {"េី": "ើ", "េា": "ោ", **{"េ" + sara_am: sara_am for sara_am in "ើឿៀោៅ"}}
# Nor have Devanagari's and Gujarati's o and au, which a font splits to join the top to a sign.
_SPLIT_VOWELS = _KHMER_VOWELS | {"ाे": "ो", "ाै": "ौ", "ાે": "ો", "ાૈ": "ૌ"}
_SPLIT_VOWEL_PATTERN = compile_lazily("|".join(_SPLIT_VOWELS))
# Telugu and Kannada draw a cluster's last virama on its first consonant: ర్ and ్క are ర్క్.
_EARLY_VIRAMA = compile_lazily(r"([\u0c4d\u0ccd])((?:\1\w)+)")


def _reorder_syllables(page: Page) -> None:
    page.mark_merged(list(_iter_joiner_spaces(page.glyphs)))
    if not _is_in_visual_order(page.glyphs):
        return
    merged_glyphs = []
    for syllable in _split_syllables(page.glyphs, set(_iter_vowelless_ras(page.glyphs))):
        if len(syllable) == 1 or syllable[0].is_replaced:
            continue
        text = _build_logical_text(syllable)
        if text != "".join(glyph.text for glyph in syllable):
            merged_glyphs += _merge_syllable(syllable, text)
    page.mark_merged(merged_glyphs)


def merge_syllables(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Merge each syllable of `glyphs`, known to be in visual order. Yield the glyphs to remove."""
    for syllable in list(_split_syllables(glyphs, set())):
        if len(syllable) > 1:
            yield from _merge_syllable(syllable, _build_logical_text(syllable))


def _merge_syllable(syllable: list[Glyph], text: str) -> list[Glyph]:
    base = max(syllable, key=lambda glyph: glyph.width)
    return base.merge_glyphs([glyph for glyph in syllable if glyph is not base], text)


def _iter_joiner_spaces(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Yield the space glyphs that represent ZWJ or ZWNJ: a shaper reverts their advance."""
    for before, glyph, after in zip(glyphs, glyphs[1:], glyphs[2:], strict=False):
        if glyph.text == " " and REORDERED_SCRIPTS.match(before.text) and not glyph.is_replaced:
            is_advance_reverted = abs(after.x0 - glyph.x0) < glyph.width / 10 and are_in_same_word(
                glyph, after
            )
            if (
                is_advance_reverted
                and REORDERED_SCRIPTS.match(after.text)
                and are_in_same_word(before, glyph)
            ):
                yield glyph


def _is_in_visual_order(glyphs: list[Glyph]) -> bool:
    """Return True if most pre-base vowels precede their consonant in `glyphs`."""
    votes = 0
    for index, glyph in enumerate(glyphs):
        if (
            glyph.text[:1] in get_left_vowels() or glyph.text in _LEFT_CONSONANTS
        ) and not glyph.is_replaced:
            before, after = glyphs[max(index - 1, 0)], glyphs[min(index + 1, len(glyphs) - 1)]
            follows = _get_role(before.text[-1:]) in (
                SyllableRole.BASE,
                SyllableRole.JOINER,
                SyllableRole.MEDIAL,
            )
            follows = (follows or before.is_unmapped) and are_in_same_word(before, glyph)
            leads = _starts_with_base(after) or after.text in _LEFT_CONSONANTS
            leads = leads and after is not glyph and are_in_same_word(after, glyph)
            votes += leads - follows - (follows and glyph.x0 < before.x0)
    if votes:
        return votes > 0
    # Without votes, a glyph with several characters indicates shaped text. But a producer that
    # writes /ActualText does so for every syllable whose glyphs are out of order.
    script_glyphs = [glyph for glyph in glyphs if REORDERED_SCRIPTS.match(glyph.text)]
    actual_text_fonts = {glyph.run.font_metrics for glyph in script_glyphs if glyph.is_replaced}
    return any(
        len(glyph.text) > 1 and glyph.run.font_metrics not in actual_text_fonts
        for glyph in script_glyphs
    )


def _iter_vowelless_ras(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Yield the glyphs that have the text of Kannada's reph, but are too wide for it."""
    ra_glyphs = (
        candidate
        for candidate in glyphs
        if candidate.text == "ರ" and candidate.width > _MIN_RA_WIDTH_EM * candidate.height > 0
    )
    ra_widths = {glyph.run.font_metrics: glyph.width / glyph.height for glyph in ra_glyphs}
    for glyph in glyphs:
        max_width = (
            _MAX_REPH_WIDTH_RATIO
            * ra_widths.get(glyph.run.font_metrics, _DEFAULT_RA_WIDTH_EM)
            * glyph.height
        )
        if glyph.text == _SPACING_REPH and glyph.width > max_width:
            yield glyph


def _split_syllables(glyphs: list[Glyph], vowelless_ras: set[Glyph]) -> Iterator[list[Glyph]]:
    syllable: list[Glyph] = []
    expects_base = False
    for glyph in glyphs:
        is_pre_base = _is_pre_base(glyph)
        if glyph in vowelless_ras:
            continues = False
        elif is_pre_base:
            continues = all(map(_is_pre_base, syllable))
        elif _starts_with_base(glyph):
            continues = expects_base
        else:
            continues = glyph.is_unmapped or _get_role(glyph.text[:1]) is not None
        if syllable and not (continues and _is_near(syllable, glyph)):
            yield syllable
            syllable = []
        syllable.append(glyph)
        expects_base = is_pre_base or _ends_in_half_form(syllable)
    if syllable:
        yield syllable


def _is_near(syllable: list[Glyph], glyph: Glyph) -> bool:
    """Return True if `syllable` is in a supported script, and `glyph` is within half an em."""
    is_supported = syllable[0].is_unmapped or _get_role(syllable[0].text[:1]) is not None
    return (
        is_supported
        and len(syllable) < _MAX_SYLLABLE_LENGTH
        and any(candidate.is_near(glyph) for candidate in syllable)
    )


def _ends_in_half_form(syllable: list[Glyph]) -> bool:
    """Return True for a final virama, unless it is the second part of a Sinhala vowel."""
    last = syllable[-1]
    end = last.text.rstrip("\u200d")[-1:]
    is_vowel = len(unicodedata.normalize("NFC", syllable[0].text + end)) == 1
    return (
        end in get_viramas() and not _find_reph(last) and not (is_vowel and last.text.endswith(end))
    )


def _build_logical_text(syllable: list[Glyph]) -> str:
    parts: list[tuple[SyllableRole, str]] = []
    for glyph in syllable:
        # It is drawn after its base.
        reph = _find_reph(glyph) if parts or _is_pre_base(glyph) else ""
        text = glyph.text.replace(reph, "", 1)
        parts += [(SyllableRole.REPH, reph)] * bool(reph)
        if glyph.is_unmapped:
            parts.append(
                (SyllableRole.BASE if _starts_with_base(glyph) else SyllableRole.SIGN, text)
            )
        elif text in _LEFT_CONSONANTS:
            parts.append((SyllableRole.MEDIAL, text))
        else:
            parts += (
                (get_syllable_roles().get(character, SyllableRole.SIGN), character)
                for character in text
            )
    last_base = max(
        (i for i, (role, _) in enumerate(parts) if role is SyllableRole.BASE), default=0
    )

    def get_sort_key(index: int) -> tuple[SyllableRole, int]:
        role, text = parts[index]
        if role is SyllableRole.JOINER:  # a virama that no consonant follows closes the syllable
            role = (
                SyllableRole.SIGN
                if text in get_viramas() and index > last_base
                else SyllableRole.BASE
            )
        elif text == _ASAT and index and parts[index - 1][0] is SyllableRole.BASE:
            role = SyllableRole.BASE  # it directly follows its consonant, as in kinzi and ကျွန်ုပ်
        # A stacked ra comes first, then medials in code point order.
        if role is SyllableRole.MEDIAL:
            return role, 0 if text[1:] else ord(text)
        return role, _BURMESE_VOWELS.find(text) if role is SyllableRole.VOWEL else 0

    logical_text = "".join(parts[index][1] for index in sorted(range(len(parts)), key=get_sort_key))
    shifter = "\u17c9" if _TRIISAP_CONSONANTS.isdisjoint(logical_text) else "\u17ca"
    return _LATE_RA.sub(r"\2\1", _LOWERED_SHIFTER.sub(rf"{shifter}\1", logical_text))


def _get_role(character: str) -> SyllableRole | None:
    return get_syllable_roles().get(character)


def _is_pre_base(glyph: Glyph) -> bool:
    text = glyph.text.replace(_find_reph(glyph), "", 1)
    return not glyph.is_replaced and (text[:1] in get_left_vowels() or text in _LEFT_CONSONANTS)


def _starts_with_base(glyph: Glyph) -> bool:
    if glyph.is_unmapped:
        return not glyph.is_zero_width
    return _get_role(glyph.text[:1]) is SyllableRole.BASE and not _find_reph(glyph)


def _find_reph(glyph: Glyph) -> str:
    """Return the reph in the text of `glyph`, which may also hold vowel signs, or ""."""
    match = None if glyph.is_replaced else _REPH.search(glyph.text)
    if not match:
        return ""
    rest = glyph.text.replace(match[0], "", 1)
    if not rest:
        is_unambiguous = match[0] in (_SPACING_REPH, _KINZI) or (
            glyph.mapping.source is Source.CODE_PAGE  # a legacy font's table tells the two apart
        )
        return match[0] if glyph.is_zero_width or is_unambiguous else ""
    return (
        match[0]
        if all(
            _get_role(character) in (SyllableRole.VOWEL, SyllableRole.SIGN) for character in rest
        )
        else ""
    )


def _repair_sara_am(page: Page) -> None:
    glyphs, nikhahit_glyphs = page.glyphs, []
    for index, glyph in enumerate(glyphs):
        if glyph.text not in _SARA_AM or glyph.is_zero_width:
            continue
        nikhahit, sara_am = _SARA_AM[glyph.text]
        before = reversed(glyphs[max(index - 2, 0) : index])  # a tone mark may come between
        for other in takewhile(lambda candidate: candidate.is_zero_width, before):
            if other.text in (" ", sara_am) or nikhahit in other.text:
                glyph.text = sara_am
                other.text = other.text.replace(nikhahit, "").strip(" " + sara_am)
                nikhahit_glyphs += [] if other.text else [other]
                break
    page.mark_merged(nikhahit_glyphs)


def _compose_split_vowels(page: Page) -> None:
    """Compose two-part vowels. Earlier steps have merged each syllable's signs into one glyph."""
    for glyph in page.glyphs:
        if len(glyph.text) > 2 and not glyph.is_replaced:
            text = _SPLIT_VOWEL_PATTERN.sub(lambda match: _SPLIT_VOWELS[match[0]], glyph.text)
            text = _EARLY_VIRAMA.sub(r"\2\1", text)
            if REORDERED_SCRIPTS.search(text):
                glyph.text = min(text, unicodedata.normalize("NFC", text), key=len)


REORDER_SYLLABLES = Step(
    "reorder_syllables",
    "logical_order",
    lambda page: page.contains_pattern(REORDERED_SCRIPTS),
    _reorder_syllables,
)
REPAIR_SARA_AM = Step(
    "repair_sara_am",
    "logical_order",
    lambda page: not page.glyph_texts.isdisjoint(_SARA_AM),
    _repair_sara_am,
)
COMPOSE_SPLIT_VOWELS = Step(
    "compose_split_vowels",
    "logical_order",
    lambda page: page.contains_pattern(REORDERED_SCRIPTS),
    _compose_split_vowels,
)
