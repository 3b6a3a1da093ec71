"""Converts any pdfminer font to the `FontMetrics` that our content interpreter uses."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFResourceManager

from pdfminer_differences.adapters.pdfminer.fonts import CompositeFont, ResolvedFont
from pdfminer_differences.content.model import DEFAULT_DESCENT_EM, FontMetrics
from pdfminer_differences.fonts.char_procs import Type3CharProcs
from pdfminer_differences.fonts.style import FontStyle, infer_font_style
from pdfminer_differences.pdf.objects import PdfDictionary

_MIN_DESCENT_EM = -0.75  # a bbox 1 em high that starts lower excludes even the lowercase letters


class _TextAndAdvanceCache(dict[int, tuple[str, float]]):
    """Text and advance by character code. A cache hit runs no Python code."""

    def __init__(self, font: PDFFont) -> None:
        self._font = font

    def __missing__(self, code: int) -> tuple[str, float]:
        cid = get_cid(self._font, code)
        try:
            text = self._font.to_unichr(cid)
        except PDFUnicodeNotDefined:  # raised only by another package's font
            text = f"(cid:{cid})"
        entry = self[code] = text, self._font.char_width(cid)
        return entry


class ManagerFontLoader:
    """A `FontLoader` that gets its fonts from a pdfminer resource manager."""

    def __init__(self, manager: PDFResourceManager) -> None:
        self._manager = manager

    def load_font(
        self, object_id: int | None, dictionary: PdfDictionary, page_resources: object
    ) -> FontMetrics:
        font = build_font_metrics(self._manager.get_font(object_id, dictionary))
        char_procs = font.resolver and font.resolver.font.dictionary.char_procs
        if isinstance(char_procs, Type3CharProcs):
            char_procs.inherit_resources(page_resources)
        return font

    def create_empty_font(self, name: str) -> FontMetrics:
        return FontMetrics(name, decode_codes=lambda _: ())


def build_font_metrics(font: PDFFont) -> FontMetrics:
    decode = font.decode_codes if isinstance(font, CompositeFont) else font.decode
    callback = font.glyph_callback if isinstance(font, ResolvedFont) else None
    return FontMetrics(
        name=font.fontname,
        decode_codes=partial(_decode_with_callback, decode, callback) if callback else decode,
        metrics=_TextAndAdvanceCache(font),
        descent=_get_descent(font),
        resolver=font.resolver if isinstance(font, ResolvedFont) else None,
        host_font=font,
        has_word_space=list(decode(b"  ")) == [32, 32],
        axis_signs=(font.hscale, font.vscale),
        get_vertical_origin=partial(_get_vertical_origin, font) if font.is_vertical() else None,
        style=_infer_style(font),
    )


def get_cid(font: object, code: int) -> int:
    """Return the number by which pdfminer identifies `code` in `font`."""
    return font.get_cid(code) if isinstance(font, CompositeFont) else code


def _decode_with_callback(
    decode: Callable[[bytes], Iterable[int]], callback: Callable[[], None], string: bytes
) -> Iterator[int]:
    for code in decode(string):
        callback()
        yield code


def _infer_style(font: PDFFont) -> FontStyle:
    """A composite font's widths are ignored: all ideographs have the same width in any font."""
    weight = font.descriptor.get("FontWeight")
    return infer_font_style(
        str(font.fontname),
        0 if str(font.fontname) in FONT_METRICS else font.flags,  # it flags Courier as italic
        weight if isinstance(weight, int | float) else 0,
        font.italic_angle,
        () if isinstance(font, CompositeFont) else font.widths.values(),
    )


def _get_descent(font: PDFFont) -> float:
    """A math font's /Descent may be that of its radical, which would shift every bbox a line."""
    descent = font.get_descent()
    is_implausible = descent < _MIN_DESCENT_EM and not isinstance(font, PDFType3Font)
    return -DEFAULT_DESCENT_EM if is_implausible else descent


def _get_vertical_origin(font: PDFFont, code: int) -> tuple[float, float]:
    displacement = font.char_disp(get_cid(font, code))
    x, y = displacement if isinstance(displacement, tuple) else (None, displacement)
    return 0.5 if x is None else x * 0.001, (1000 - y) * 0.001
