"""Infers text from glyph names that contain a TeX position, a character code or a glyph ID."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pdfminer_differences.data.glyph_names import any_name_to_unicode, glyph_name_to_unicode
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.heuristics import InferredEncoding, glyph_order, tex
from pdfminer_differences.fonts.heuristics.width_agreement import (
    WidthAgreement,
    are_character_codes,
    compare_font_widths,
    decode_win_ansi,
    is_sequential,
)
from pdfminer_differences.fonts.mapping import Source

_MAX_PREFIX_LENGTH = 2  # as in MT65; a longer one is a word, as in icon48
_STANDARD_QUOTE_NAMES = {
    39: "quoteright",
    96: "quoteleft",
}  # as StandardEncoding names these two codes


class NumberFormat(NamedTuple):
    pattern: str  # a prefix, then the digits
    base: int
    offset: int = 0

    def parse_name(self, name: str) -> tuple[str, int] | None:
        """Return the prefix and the number of `name`, or None if it has another format."""
        match = re.fullmatch(self.pattern, name)
        return (match[1], int(match[2], self.base) - self.offset) if match else None


DECIMAL = NumberFormat(r"([A-Za-z]{0,5})([0-9]{1,5})", 10)
HEXADECIMAL = NumberFormat(r"([#A-Za-z]?|0x|char)((?:00)?[0-9A-Fa-f]{2})", 16)
DVIPS = NumberFormat(r"()([A-H][0-9A-Z])", 36, offset=360)  # A0 is code 0
NUMBER_FORMATS = (DECIMAL, HEXADECIMAL, DVIPS)

_GLYPH_ID_PREFIXES = frozenset({"g", "gid", "glyph", "index", "cid", "id"})


class NameNumbering(NamedTuple):
    """One interpretation of all the numbered glyph names of a font."""

    number_format: NumberFormat
    numbers: Mapping[int, int]  # by character code
    prefixes: frozenset[str]

    @property
    def has_glyph_id_prefix(self) -> bool:
        # /g41 is a glyph ID, but /G41 is a character code in hexadecimal.
        return any(p != "G" and p.lower() in _GLYPH_ID_PREFIXES for p in self.prefixes)


def _parse_numberings(names: Mapping[int, str]) -> list[NameNumbering]:
    """Return the numberings that cover the most of `names`, most probable first."""
    numberings = []
    for number_format in NUMBER_FORMATS:
        parts = {
            code: part for code, name in names.items() if (part := number_format.parse_name(name))
        }
        numbers = {code: number for code, (_, number) in parts.items()}
        numberings.append(
            NameNumbering(number_format, numbers, frozenset(prefix for prefix, _ in parts.values()))
        )
    max_count = max(len(numbering.numbers) for numbering in numberings)
    return sorted(
        (n for n in numberings if len(n.numbers) == max_count > 0),
        key=_rank_numbering,
        reverse=True,
    )


def _rank_numbering(numbering: NameNumbering) -> tuple[bool, bool]:
    equals_codes = all(code == number for code, number in numbering.numbers.items())
    # Windows' PostScript driver writes G41 for A.
    is_known_hex = numbering.number_format is HEXADECIMAL and numbering.prefixes <= {"G", "#"}
    return equals_codes, is_known_hex


@cache_per_font
def has_code_derived_names(font: Font) -> bool:
    """Return True if `font` is a Type 3 font whose every glyph name only repeats its code.

    Such a name does not identify the glyph: /P at 80 is a summation sign in TeX's extension font.
    """
    if font.dictionary.subtype != "Type3":
        return False
    # No name corresponds to code 0, so Distiller generates one.
    names = [
        (c, name) for c, name in font.dictionary.differences.items() if c and name != ".notdef"
    ]
    return all(_is_derived_from_code(name, code) for code, name in names)


def _is_derived_from_code(name: str, code: int) -> bool:
    if chr(code) in (name, glyph_name_to_unicode(name)) or name == _STANDARD_QUOTE_NAMES.get(code):
        return True
    return any(
        (numberings := number_format.parse_name(name)) and numberings[1] == code
        for number_format in NUMBER_FORMATS
    )


def infer_tex_positions(font: Font) -> InferredEncoding | None:
    """Read the numbers in glyph names as positions in a TeX font."""
    for numbering in _find_numberings(font):
        if not numbering.has_glyph_id_prefix and (
            texts := tex.decode_tex_positions(font, numbering.numbers)
        ):
            return InferredEncoding(Source.TEX_ENCODING, texts)
    return None


def infer_character_codes(font: Font) -> InferredEncoding | None:
    """Read the numbers in glyph names as WinAnsiEncoding codes."""
    scored = [
        (compare_font_widths(font, decode_win_ansi(n.numbers)), n) for n in _find_numberings(font)
    ]
    for agreement, numbering in sorted(scored, key=lambda pair: -pair[0]):
        if agreement is not WidthAgreement.AGREE and _needs_agreement(font, numbering):
            continue
        if are_character_codes(agreement, list(numbering.numbers.values())):
            return InferredEncoding(Source.NUMBERED_NAME, decode_win_ansi(numbering.numbers))
        if agreement is WidthAgreement.UNDECIDED:
            break  # do not try a less probable format if the widths are inconclusive
    return None


def infer_glyph_ids(font: Font) -> InferredEncoding | None:
    """Read the numbers in glyph names as glyph IDs in the Macintosh order."""
    for numbering in _find_numberings(font):
        if texts := glyph_order.decode_mac_glyph_ids(numbering.numbers, font.dictionary):
            return InferredEncoding(Source.GLYPH_ORDER, texts)
    return None


@cache_per_font
def _find_numberings(font: Font) -> list[NameNumbering]:
    """Return the numberings that cover at least half of the unknown glyph names."""
    if has_code_derived_names(font):
        return []
    names = font.glyph_names
    unknown = {c: n for c, n in names.items() if n != ".notdef" and not any_name_to_unicode(n)}
    return [n for n in _parse_numberings(unknown) if 2 * len(n.numbers) >= len(unknown)]


def _needs_agreement(font: Font, numbering: NameNumbering) -> bool:
    """Return True if names like those of `numbering` usually are not character codes."""
    # Symbolic outline fonts number their symbols: /a45 in LaTeX's line font is an arrowhead.
    is_symbol_numbering = (
        font.dictionary.subtype != "Type3" and font.is_symbolic and numbering.prefixes <= {"a", "d"}
    )
    has_words = any(len(p) > _MAX_PREFIX_LENGTH and p != "char" for p in numbering.prefixes)
    return (
        is_symbol_numbering
        or has_words
        or numbering.has_glyph_id_prefix
        or numbering.number_format is DVIPS
    )


def infer_from_codes(font: Font) -> InferredEncoding | None:
    """Read the codes of a font with code-derived names as TeX positions, or else as characters."""
    if not has_code_derived_names(font):
        return None
    names = {code: name for code, name in font.dictionary.differences.items() if name != ".notdef"}
    codes = {code: code for code in names}
    if texts := tex.decode_tex_positions(font, codes):
        return InferredEncoding(Source.TEX_ENCODING, texts)
    name_texts = {c: text for c, name in names.items() if c and (text := any_name_to_unicode(name))}
    inferred_texts = {**decode_win_ansi(codes), **name_texts}
    agreement = compare_font_widths(font, inferred_texts)
    # If most names are standard, such as /P, accept them unless the font is clearly renumbered.
    is_renumbered = agreement is WidthAgreement.DISAGREE and is_sequential(codes)
    if 2 * len(name_texts) >= len(names) and not is_renumbered:
        return InferredEncoding(Source.CODE, inferred_texts)
    return (
        InferredEncoding(Source.NUMBERED_NAME, inferred_texts)
        if are_character_codes(agreement, codes)
        else None
    )
