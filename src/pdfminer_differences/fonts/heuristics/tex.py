"""Identifies TeX fonts that have no usable glyph names, by their widths and glyph bboxes."""

from collections.abc import Mapping
from functools import cache
from math import dist, sqrt
from typing import NamedTuple

from pdfminer_differences.data import load_encoding_table, read_table_rows
from pdfminer_differences.data.base_encodings import SINGLE_BYTE_CODES
from pdfminer_differences.data.glyph_names import any_name_to_unicode
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.heuristics import InferredEncoding
from pdfminer_differences.fonts.mapping import Source

# All in thousandths of an em.
_EXACT_TOLERANCE = 2  # widths given in thousandths are only rounded
_WIDTH_TOLERANCE = 12  # others may be of a design size that the table lacks
_MAX_ROUNDING_TOLERANCE = 24  # without a cap, any widths would match at a low resolution
_BBOX_TOLERANCE = 130  # bboxes vary with weight and size, but the table has one set per encoding
_CYRILLIC_TOLERANCE, _CYRILLIC_TOLERANCE_STEP, _MAX_CYRILLIC_TOLERANCE = 8, 4, 40  # step per letter
_TIE_MARGIN = 15  # among errors this close, the more common font is selected
_FLIPPED_PENALTY = 60  # the y axis of glyph space may point down, but seldom does

_PIXEL_TOLERANCE = 0.6  # METAFONT rounds each width, and sometimes adjusts it by a pixel or two
_OUTLIER_FACTOR = 3  # a single width error of this many tolerances excludes a font
_MAX_SCALE_SPREAD = 1.25  # allows for the rounding of a narrow glyph
_MAX_MEASURED_GLYPHS = 8  # each costs a stream to decode
_MIN_WIDTHS_WITHOUT_BBOXES = 4  # fewer match one of the table's fonts by chance

# The Adobe Glyph List maps these three to symbols; in TeX they are letters.
_GREEK_LETTERS = {"Delta": "Δ", "Omega": "\u03a9", "mu": "\u03bc"}
_CYRILLIC_ENCODINGS = ("ot2", "t2a")
_SHARED_LATIN_LETTERS = (("Ii", "\u0406\u0456", "ЄєЇїҐґЎўҚқ"), ("Jj", "\u0408\u0458", "ЂђЉљЊњЋћЏџ"))

_GlyphSizes = list[tuple[int, tuple[float, float, float]]]  # by position

_CONTROL_NAMES = (
    "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI "
    "DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US"
)
_CONTROL_POSITIONS = {name: position for position, name in enumerate(_CONTROL_NAMES.split())}
_OT1_LIGATURES = {11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl"}  # by position
_BLANK_POSITIONS = {_CONTROL_POSITIONS[name] for name in ("NUL", "HT", "LF")}
# A ligature's width divided by its letters': 0.91 for fi in Times, and an ff may overlap more.
_MIN_LIGATURE_RATIO, _MAX_LIGATURE_RATIO = 0.8, 1.03


class _FontMatch(NamedTuple):
    encoding: str
    scale: float  # from the font's units to thousandths of an em
    error: float


def decode_tex_positions(font: Font, positions: Mapping[int, int]) -> dict[int, str] | None:
    """Return each code's text if `positions` are positions in a TeX font, else None."""
    match = _identify_font(font, positions)
    if not match:
        return None
    texts = {
        code: text for code, n in positions.items() if (text := get_tex_text(match.encoding, n))
    }
    return _replace_shared_latin_letters(texts) if match.encoding.startswith("t2a") else texts


def _replace_shared_latin_letters(texts: dict[int, str]) -> dict[int, str]:
    """Return `texts` with Latin i or j replaced by Ukrainian і or Serbian ј where intended.

    T2A draws both with the Latin glyphs. They are Cyrillic in a font that has letters of those
    languages, and no other Latin letters.
    """
    letters = set(texts.values())
    latin = {text for text in letters if text.isascii() and text.isalpha()}
    for latin_forms, cyrillic_forms, distinctive_letters in _SHARED_LATIN_LETTERS:
        if latin <= set(latin_forms) and letters.intersection(distinctive_letters):
            table = str.maketrans(latin_forms, cyrillic_forms)
            return {code: text.translate(table) for code, text in texts.items()}
    return texts


def is_ot2(font: Font, positions: Mapping[int, int]) -> bool:
    match = _identify_font(font, positions)
    return bool(match and match.encoding.startswith("ot2"))


def estimate_units_per_em(font: Font) -> float | None:
    """Return the em in glyph space units if the codes are positions in a TeX font, else None."""
    match = _identify_font(font, {code: code for code in font.dictionary.differences})
    return 1000 / match.scale if match else None


def _identify_font(font: Font, positions: Mapping[int, int]) -> _FontMatch | None:
    if not all(position in SINGLE_BYTE_CODES for position in positions.values()):
        return None
    widths = {code: font.dictionary.widths.get(code, 0) for code in positions}
    sample = [(positions[code], width) for code, width in widths.items() if width > 0]
    matches = _match_widths(font, sample) if sample else []
    return _select_match(font, positions, matches, len(set(widths.values()))) if matches else None


@cache
def get_tex_text(encoding: str, position: int) -> str | None:
    """Return the text at `position`. A "/style" suffix of `encoding` affects only bboxes."""
    name = load_encoding_table(f"tex_{encoding.partition('/')[0]}").get(position, "")
    return _GREEK_LETTERS.get(name) or any_name_to_unicode(name)


def _match_widths(font: Font, sample: list[tuple[int, float]]) -> list[_FontMatch]:
    """Return the TeX fonts whose widths match `sample`, most common first."""
    declared_scale = abs(font.dictionary.matrix[0]) * 1000
    # dvips gives widths in whole pixels and no size of the em, so the scale has to be fitted.
    are_integers = all(width % 1 == 0 for _, width in sample)
    in_pixels = are_integers and declared_scale != 1
    total = sum(width for _, width in sample)
    matches = []
    for encoding, row in _load_widths():
        if not _has_consistent_scale(row, sample):
            continue
        try:
            expected = [row[position] for position, _ in sample]
        except KeyError:  # this font has no glyph at that position
            continue
        scale = sum(expected) / total if in_pixels else declared_scale
        scaled = [width * scale for _, width in sample]
        error = dist(scaled, expected) / sqrt(len(sample))
        tolerance: float = _EXACT_TOLERANCE if declared_scale == 1 else _WIDTH_TOLERANCE
        if in_pixels:
            tolerance += min(_PIXEL_TOLERANCE * scale, _MAX_ROUNDING_TOLERANCE)
        errors = (
            abs(actual - reference) for actual, reference in zip(scaled, expected, strict=True)
        )
        if error <= tolerance and max(errors) <= _OUTLIER_FACTOR * tolerance:
            matches.append(_FontMatch(encoding, scale, error))
    return matches


def _has_consistent_scale(row: Mapping[int, int], sample: list[tuple[int, float]]) -> bool:
    """Return True if three glyphs of `sample` have a similar scale against `row`.

    This is a fast prefilter that excludes most fonts.
    """
    try:
        scales = [row[position] / width for position, width in sample[:: len(sample) // 3 + 1]]
    except KeyError:
        return False
    return max(scales) <= _MAX_SCALE_SPREAD * min(scales)


def _select_match(
    font: Font, positions: Mapping[int, int], matches: list[_FontMatch], distinct_widths: int
) -> _FontMatch | None:
    """Return the element of `matches` with the best-matching glyph bboxes, or None.

    Widths alone are not enough: an en dash is as wide as a brace, and one glyph fits any scale.
    """
    encodings = {match.encoding for match in matches}
    ambiguous_codes = [
        c for c, n in positions.items() if len({get_tex_text(e, n) for e in encodings}) > 1
    ]
    non_identity_codes = [
        c for c, n in positions.items() if get_tex_text(matches[0].encoding, n) != chr(n)
    ]
    codes = list(dict.fromkeys(ambiguous_codes + non_identity_codes))[:_MAX_MEASURED_GLYPHS]
    sizes = [(positions[code], size) for code in codes if (size := _measure_glyph(font, code))]
    if not sizes:
        return matches[0] if distinct_widths >= _MIN_WIDTHS_WITHOUT_BBOXES else None
    flipped = [(position, (width, height, -middle)) for position, (width, height, middle) in sizes]
    bbox_errors = [
        min(_compute_bbox_error(m, sizes), _compute_bbox_error(m, flipped) + _FLIPPED_PENALTY)
        for m in matches
    ]
    candidates = [
        (match, bbox_error)
        for match, bbox_error in zip(matches, bbox_errors, strict=True)
        if not match.encoding.startswith(_CYRILLIC_ENCODINGS) or _is_cyrillic(match, sizes, flipped)
    ]
    if not candidates or min(bbox_error for _, bbox_error in candidates) > _BBOX_TOLERANCE:
        return None
    min_error = min(bbox_error + match.error for match, bbox_error in candidates)
    return next(
        match
        for match, bbox_error in candidates
        if bbox_error + match.error <= min_error + _TIE_MARGIN
    )


def _is_cyrillic(match: _FontMatch, sizes: _GlyphSizes, flipped: _GlyphSizes) -> bool:
    """Return True if the bboxes match too closely for chance, so that é is not read as й.

    The table has separate bboxes for each Cyrillic style, so the correct font matches closely.
    """
    letters = sum("\u0400" <= (get_tex_text(match.encoding, n) or "") <= "\u04ff" for n, _ in sizes)
    tolerance = min(
        _CYRILLIC_TOLERANCE + _CYRILLIC_TOLERANCE_STEP * letters, _MAX_CYRILLIC_TOLERANCE
    )
    return min(_compute_bbox_error(match, sizes), _compute_bbox_error(match, flipped)) <= tolerance


def _measure_glyph(font: Font, code: int) -> tuple[float, float, float] | None:
    """Return the width, height and vertical center of the Type 3 glyph of `code`."""
    bbox = glyphs.read_type3_bbox(font, code)
    if not bbox:
        return None
    left, bottom, right, top = bbox
    return abs(right - left), abs(top - bottom), (top + bottom) / 2


def _compute_bbox_error(match: _FontMatch, sizes: _GlyphSizes) -> float:
    """Return the mean absolute error of `sizes` against `match`, in thousandths of an em."""
    total = 0.0
    for position, size in sizes:
        expected = "".join(_load_glyph_sizes()[match.encoding][position : position + 1]) or "0,0,0"
        pairs = zip(size, expected.split(","), strict=True)
        total += (
            sum(
                abs(dimension * match.scale - int(expected_dimension))
                for dimension, expected_dimension in pairs
            )
            / 3
        )
    return total / len(sizes)


@cache
def _load_widths() -> list[tuple[str, dict[int, int]]]:
    return [
        (encoding, {position: int(width) for position, width in enumerate(row) if width != "-"})
        for encoding, _, *row in read_table_rows("tex/widths")
    ]


@cache
def _load_glyph_sizes() -> dict[str, list[str]]:
    return {encoding: row for encoding, *row in read_table_rows("tex/ink")}


def infer_ot1_from_control_names(font: Font) -> InferredEncoding | None:
    """Read ASCII control names as OT1 positions, if the ligatures there have plausible widths.

    TeX has fi at position 12, so a font editor names it /FF, the form feed.
    """
    widths = font.dictionary.widths
    names = {code: name for code, name in font.glyph_names.items() if widths.get(code)}
    controls = {code: name.removeprefix("control") for code, name in names.items()}
    positions = {
        code: _CONTROL_POSITIONS[name]
        for code, name in controls.items()
        if name in _CONTROL_POSITIONS
    }
    by_position = {position: widths[code] for code, position in positions.items()}
    by_name = {name: widths[code] for code, name in names.items()}
    if _is_carriage_return_blank(by_position) or not _has_ligature_widths(by_position, by_name):
        return None
    texts = {code: get_tex_text("ot1", position) for code, position in positions.items()}
    return InferredEncoding(Source.TEX_ENCODING, texts)


def _is_carriage_return_blank(by_position: Mapping[int, float]) -> bool:
    """Return True if /CR is as wide as a blank control glyph, as in a Macintosh font."""
    blank_widths = {by_position[position] for position in _BLANK_POSITIONS & by_position.keys()}
    return by_position.get(_CONTROL_POSITIONS["CR"]) in blank_widths


def _has_ligature_widths(by_position: Mapping[int, float], by_name: Mapping[str, float]) -> bool:
    width_ratios = [
        by_position[position] / letters_width
        for position, letters in _OT1_LIGATURES.items()
        if position in by_position and by_name.keys() >= set(letters)
        if (letters_width := sum(by_name[letter] for letter in letters))
    ]
    return bool(width_ratios) and all(
        _MIN_LIGATURE_RATIO <= ratio <= _MAX_LIGATURE_RATIO for ratio in width_ratios
    )
