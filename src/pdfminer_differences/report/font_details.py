"""Font details that `explain` shows besides the report, such as unpatched pdfminer's text."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pdfminer import pdffont
from pdfminer.pdfinterp import PDFResourceManager

from pdfminer_differences.diagnostics import FontDiagnostics, log_skipped
from pdfminer_differences.fonts.cmaps.code_map import MAX_ENTRIES
from pdfminer_differences.fonts.code_pages import get_code_bytes
from pdfminer_differences.fonts.dictionary_reader import FontSpec, get_descendant_font
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.override_matcher import matches_selector
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.report.font_usage import FontUsage
from pdfminer_differences.report.model import FontReport


class FontDetails(NamedTuple):
    font: FontReport
    usage: FontUsage
    unpatched_texts: Mapping[int, str]
    fonts_with_same_selector: list[FontReport]  # excluding this font

    @property
    def warning(self) -> str:
        others = ", ".join(map(format_font_label, self.fonts_with_same_selector))
        return others and f"same fingerprint as {others}: a rule for this font applies there too"


def build_font_details(
    font: FontReport, usage: FontUsage, all_fonts: Iterable[tuple[FontReport, FontUsage]]
) -> FontDetails:
    matching_fonts = [
        other
        for other, other_usage in all_fonts
        if other is not font
        and other.fingerprint == font.fingerprint
        and matches_selector(
            font.selector,
            [other_usage.font.dictionary.name, *other_usage.font.dictionary.other_names],
            font.fingerprint,
        )
    ]
    return FontDetails(
        font,
        usage,
        decode_with_unpatched_pdfminer(usage.font, usage.font_dictionary, usage.codes),
        matching_fonts,
    )


def format_font_label(font: FontReport) -> str:
    return (font.name or "an unnamed font") + (f" (object {font.object})" if font.object else "")


def decode_with_unpatched_pdfminer(
    font: Font, spec: FontSpec, codes: Iterable[int]
) -> dict[int, str]:
    """Return the text of each code.

    The result is empty if pdfminer raises for `font`, or if the font is malformed and could make it
    hang.
    """
    if font.to_unicode.max_range_width > MAX_ENTRIES or font.diagnostics.messages:
        return {}
    try:
        unpatched_font = _build_unpatched_font(font, spec)
        return {code: _decode_code(unpatched_font, font, code) for code in codes}
    except Exception as error:  # pdfminer raises arbitrary exception types
        log_skipped("decoding with unpatched pdfminer", error)
        return {}


def _build_unpatched_font(font: Font, spec: FontSpec) -> pdffont.PDFFont:
    """Instantiate pdfminer's classes directly, because `get_font` may be patched."""
    manager, objects = PDFResourceManager(), ObjectResolver(FontDiagnostics(quiet=True))
    if font.dictionary.composite:
        parent_entries = {
            key: objects.resolve(spec[key]) for key in ("Encoding", "ToUnicode") if key in spec
        }
        return pdffont.PDFCIDFont(manager, {**get_descendant_font(spec, objects), **parent_entries})
    font_class = (
        pdffont.PDFType3Font if font.dictionary.subtype == "Type3" else pdffont.PDFType1Font
    )
    return font_class(manager, spec)


def _decode_code(unpatched_font: pdffont.PDFFont, font: Font, code: int) -> str:
    data = (
        font.cid_encoding.get_code_bytes(code)
        if font.dictionary.composite
        else get_code_bytes(code)
    )
    text = ""
    for cid in unpatched_font.decode(data):
        try:
            text += unpatched_font.to_unichr(cid)
        except pdffont.PDFUnicodeNotDefined:
            text += f"(cid:{cid})"
    return text
