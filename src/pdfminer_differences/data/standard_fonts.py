"""The standard 14 fonts: their aliases, encodings and widths."""

from functools import cache

from pdfminer.fontmetrics import FONT_METRICS

from pdfminer_differences.data.base_encodings import BaseEncoding
from pdfminer_differences.data.glyph_names import (
    ADOBE_GLYPH_LIST,
    dingbat_to_unicode,
    glyph_name_to_unicode,
)

_STYLES = ("", "Bold", "Italic", "BoldItalic")
_FAMILIES = {
    "Arial Helvetica": "Helvetica Helvetica-Bold Helvetica-Oblique Helvetica-BoldOblique",
    "Courier CourierNew CourierNewPS": "Courier Courier-Bold Courier-Oblique Courier-BoldOblique",
    "TimesNewRoman TimesNewRomanPS": "Times-Roman Times-Bold Times-Italic Times-BoldItalic",
}
# Maps each character that pdfminer's metrics lack to a character of equal width.
_WIDTH_EQUIVALENTS = {"€": "0", "\xa0": " ", "\xad": "-"}


def get_standard_font_name(font_name: str) -> str | None:
    """Return the standard font of which `font_name` is an alias, or None."""
    return _build_aliases().get(font_name.replace(" ", ""))


def get_styled_font_name(family: str, *, bold: bool, italic: bool) -> str:
    """Return the standard font name for a `family` such as Courier or TimesNewRoman."""
    style = "Bold" * bold + "Italic" * italic
    return _build_aliases()[f"{family}-{style}" if style else family]


def get_standard_encoding(name: str) -> BaseEncoding:
    built_in = {"Symbol": BaseEncoding.SYMBOL, "ZapfDingbats": BaseEncoding.ZAPF_DINGBATS}
    return built_in.get(name, BaseEncoding.STANDARD)


def get_glyph_width(name: str, glyph_name: str) -> float | None:
    """Return the width of `glyph_name` in the standard font `name`, in 1/1000 em."""
    to_unicode = dingbat_to_unicode if name == "ZapfDingbats" else glyph_name_to_unicode
    return get_character_width(
        name, ADOBE_GLYPH_LIST.get(glyph_name) or to_unicode(glyph_name) or ""
    )


def get_character_width(name: str, text: str) -> float | None:
    widths = _load_dingbat_widths() if name == "ZapfDingbats" else FONT_METRICS[name][1]
    return widths.get(text) or widths.get(_WIDTH_EQUIVALENTS.get(text, ""))


@cache
def _load_dingbat_widths() -> dict[str, float]:
    """Return widths by text. pdfminer keys /a12 by chr(12), so its /a32 overwrites the space."""
    pdfminer_widths = FONT_METRICS["ZapfDingbats"][1]
    widths = {
        dingbat_to_unicode(f"a{ord(key)}") or "": width for key, width in pdfminer_widths.items()
    }
    return {**widths, " ": 278}  # from Adobe's ZapfDingbats.afm


@cache
def _build_aliases() -> dict[str, str]:
    aliases = {"ZapfDingbats": "ZapfDingbats"}
    for families, faces in _FAMILIES.items():
        for style, face in zip(_STYLES, faces.split(), strict=True):
            aliases[face] = face
            for family in families.split():
                for suffix in ("", "MT"):
                    spellings = (f"-{style}{suffix}", f"{suffix},{style}") if style else (suffix,)
                    aliases.update((family + spelling, face) for spelling in spellings)
    for family in ("Symbol", "SymbolMT"):
        aliases.update((f"{family},{style}".rstrip(","), "Symbol") for style in _STYLES)
    return aliases
