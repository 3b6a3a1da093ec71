"""The weight, slant and pitch of a font, from its descriptor, its name and its widths."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pdfminer_differences.lazy_regex import compile_lazily

# The /FontWeight scale (ISO 32000-1, table 122).
_NORMAL_WEIGHT, _SEMIBOLD_WEIGHT, _BOLD_WEIGHT = 400, 600, 700
# Bits of /Flags (table 123).
_FIXED_PITCH_FLAG, _ITALIC_FLAG, _FORCE_BOLD_FLAG = 1, 1 << 6, 1 << 18
# Digits, currency signs and operators share one width in proportional fonts too.
_MIN_EQUAL_WIDTH_COUNT = 30

# "Medi" is URW's bold. "bx" and "cmb" are TeX's.
_BOLD_NAME = compile_lazily(
    r"bold|black|heavy|demi|semib|medi(?!um)|[-,]bd|bx\d|cmb\d|(?-i:[-.a-z]BI?$)|-Sb", re.IGNORECASE
)
# Adobe abbreviates to "It", URW to "Ital" and "Obli", and typesetters' renamed fonts end in "I".
_ITALIC_NAME = compile_lazily(
    r"(?i:italic|oblique|kursiv|slanted)|(?:Ital?|Obli?|It)(?![a-z])|[-.a-z]B?I$"
)
# A subset's tag, and the Unicode page that Distiller appends, as in "ABCDEF+AdvOT1234.I+20".
_SUBSET_AFFIXES = compile_lazily(r"\+[0-9a-f]{2}$|^[^+]*\+(?![0-9a-f]{2}$)")
_MONOSPACE_NAME = compile_lazily(r"mono(?!type)|courier|consol|typewriter", re.IGNORECASE)


class FontStyle(NamedTuple):
    weight: float = _NORMAL_WEIGHT
    is_italic: bool = False
    is_monospace: bool = False

    @property
    def is_bold(self) -> bool:
        return self.weight >= _SEMIBOLD_WEIGHT


REGULAR_STYLE = FontStyle()


def infer_font_style(
    name: str,
    flags: int = 0,
    weight: float = 0,
    italic_angle: float = 0,
    widths: Iterable[float] = (),
) -> FontStyle:
    """Return the style that any one of the arguments indicates.

    `flags`, `weight` and `italic_angle` are descriptor entries, or 0 if absent. Producers often
    omit them or write defaults, and a name such as F2 is uninformative, so no source can veto.
    """
    name = _SUBSET_AFFIXES.sub("", name)
    if weight < _SEMIBOLD_WEIGHT and (flags & _FORCE_BOLD_FLAG or _BOLD_NAME.search(name)):
        weight = _BOLD_WEIGHT
    return FontStyle(
        weight=weight or _NORMAL_WEIGHT,
        is_italic=bool(flags & _ITALIC_FLAG or italic_angle or _ITALIC_NAME.search(name)),
        is_monospace=bool(flags & _FIXED_PITCH_FLAG or _MONOSPACE_NAME.search(name))
        or _has_fixed_pitch(widths),
    )


def _has_fixed_pitch(widths: Iterable[float]) -> bool:
    """Zero widths are ignored: they belong to combining marks and to unused codes."""
    advances = list(filter(None, widths))
    return len(advances) >= _MIN_EQUAL_WIDTH_COUNT and len(set(advances)) == 1
