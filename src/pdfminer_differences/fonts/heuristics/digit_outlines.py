"""Infers digits and their punctuation from the Macintosh glyph order, in a font without letters.

The order is verified by the outlines' contour counts and heights. Widths cannot verify it, as all
digits are equally wide: an order shifted by one would match, and read 123 as 234.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.heuristics import InferredEncoding
from pdfminer_differences.fonts.mapping import Source
from pdfminer_differences.fonts.programs import ProgramFormat

if TYPE_CHECKING:
    from pdfminer_differences.fonts.programs.glyph_sets import OutlineReader

_ASCII_OFFSET = 29  # code point minus glyph ID
_NUMERIC_GLYPH_IDS = range(7, 30)  # from the dollar to the colon
_MIN_DIGIT_COUNT = 3
_SHIFTS = [shift for shift in range(-9, 10) if shift]  # a larger shift maps no digit to a digit


class _OutlineMetrics(NamedTuple):
    contour_count: int
    bottom: float
    top: float


class _OutlineProfile(NamedTuple):
    """The valid metrics of a character in any text typeface, in units of digit height."""

    contour_counts: tuple[int, ...]
    bottom: tuple[float, float]  # minimum and maximum
    top: tuple[float, float]


_BASELINE, _BELOW, _RAISED = (-0.06, 0.06), (-0.45, -0.06), (0.06, 0.55)
_LOW, _MIDDLE, _FULL, _TALL = (0.06, 0.3), (0.3, 0.9), (0.94, 1.08), (0.9, 1.3)
_PROFILES = {
    character: profile
    for characters, profile in {
        "12357": _OutlineProfile((1,), _BASELINE, _FULL),
        "469": _OutlineProfile((2,), _BASELINE, _FULL),
        "0": _OutlineProfile((2, 3), _BASELINE, _FULL),  # it may be dotted or slashed
        "8": _OutlineProfile((3,), _BASELINE, _FULL),
        ".": _OutlineProfile((1,), _BASELINE, _LOW),
        ",": _OutlineProfile((1,), _BELOW, _LOW),
        ":": _OutlineProfile((2,), _BASELINE, _MIDDLE),
        "-": _OutlineProfile((1,), _RAISED, (0.3, 0.6)),
        "+": _OutlineProfile((1,), (-0.06, 0.3), (0.6, 0.95)),
        "/": _OutlineProfile((1,), (-0.45, 0.06), _TALL),
        "()": _OutlineProfile((1,), _BELOW, _TALL),
        "$": _OutlineProfile((1, 2, 3), (-0.3, -0.03), _TALL),
        "%": _OutlineProfile((5,), (-0.15, 0.06), _TALL),
    }.items()
    for character in characters
}


def infer_digit_order(font: Font) -> InferredEncoding | None:
    """Return the digits' texts if the outlines match the Macintosh order and no shifted order."""
    glyph_ids = {cid: glyphs.get_glyph_id_for_cid(font, cid) for cid in font.dictionary.widths}
    texts = {
        cid: chr(glyph_id + _ASCII_OFFSET)
        for cid, glyph_id in glyph_ids.items()
        if glyph_id in _NUMERIC_GLYPH_IDS
    }
    digits = [cid for cid, text in texts.items() if "0" <= text <= "9"]
    if len(digits) < _MIN_DIGIT_COUNT or font.program_format is not ProgramFormat.TRUETYPE:
        return None
    # fontTools is slow to import.
    from pdfminer_differences.fonts.programs.advances import ProgramAdvances
    from pdfminer_differences.fonts.programs.glyph_sets import OutlineReader

    program, advances = font.read_program(OutlineReader), font.read_program(ProgramAdvances)
    profiled_texts = _PROFILES.keys() & texts.values()
    if not advances or advances.get_advance(ord(max(profiled_texts)) - _ASCII_OFFSET) is None:
        return None  # the widths list glyphs that the program lacks, so it was renumbered
    measured = program and font.try_read(
        "a glyph",
        lambda: {
            text: _measure_outline(program, ord(text) - _ASCII_OFFSET) for text in profiled_texts
        },
    )
    if not measured:
        return None
    non_blank = {text: outline for text, outline in measured.items() if outline.contour_count}
    if not _matches_only_unshifted_order(non_blank):
        return None
    verified_texts = {cid: text for cid, text in texts.items() if text in non_blank}
    return InferredEncoding(Source.GLYPH_ORDER, verified_texts)


def _measure_outline(program: OutlineReader, glyph_id: int) -> _OutlineMetrics:
    segments = [segment for path in program.draw(glyph_id).paths for segment in path.segments]
    heights = [points[-1] for _, points in segments if points] or [0]
    return _OutlineMetrics(
        sum(command == "M" for command, _ in segments), min(heights), max(heights)
    )


def _matches_only_unshifted_order(outlines: Mapping[str, _OutlineMetrics]) -> bool:
    heights = [outline.top for text, outline in outlines.items() if text.isdigit()]
    if len(heights) < _MIN_DIGIT_COUNT or (height := min(heights)) <= 0:
        return False

    def matches_profiles(shift: int) -> bool:
        profiles = (_PROFILES.get(chr(ord(text) + shift)) for text in outlines)
        return all(
            profile
            and outline.contour_count in profile.contour_counts
            and profile.bottom[0] <= outline.bottom / height <= profile.bottom[1]
            and profile.top[0] <= outline.top / height <= profile.top[1]
            for profile, outline in zip(profiles, outlines.values(), strict=True)
        )

    return matches_profiles(0) and not any(map(matches_profiles, _SHIFTS))
