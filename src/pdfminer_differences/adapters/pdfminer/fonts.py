"""Our subclasses of pdfminer's fonts, which get their text from a `FontResolver`.

They skip the constructors of pdfminer's subclasses, which raise or hang on malformed fonts.
"""

import struct
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any

from pdfminer.cmapdb import CMap, CMapBase, CMapDB, UnicodeMap
from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.pdffont import (
    PDFCIDFont,
    PDFFont,
    PDFSimpleFont,
    PDFTrueTypeFont,
    PDFType1Font,
    PDFType3Font,
)
from pdfminer.pdftypes import PDFStream
from pdfminer.psparser import PSLiteral
from pdfminer.utils import apply_matrix_norm

from pdfminer_differences.content.type3 import interpret_glyph_procedure
from pdfminer_differences.data.base_encodings import SINGLE_BYTE_CODES, get_base_glyph_names
from pdfminer_differences.data.standard_fonts import (
    get_character_width,
    get_glyph_width,
    get_standard_encoding,
    get_standard_font_name,
)
from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.fonts import code_pages
from pdfminer_differences.fonts.cmaps.predefined import find_predefined_cmap
from pdfminer_differences.fonts.code_pages import get_code_bytes
from pdfminer_differences.fonts.dictionary import DEFAULT_CID_WIDTH
from pdfminer_differences.fonts.dictionary_reader import (
    FontSpec,
    ProgramCache,
    get_descendant_font,
    read_composite_font,
    read_simple_descriptor,
    read_simple_font,
    read_type3_descriptor,
    read_vertical_metrics,
    sanitize_descriptor,
)
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.missing_widths import estimate_width
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.locks import LOCK
from pdfminer_differences.options import Options, get_mode_config
from pdfminer_differences.pdf.bounded_resolver import BoundedObjectResolver
from pdfminer_differences.pdf.objects import ObjectResolver

_MAX_SINGLE_BYTE_CODE = 0xFF
# The defaults of /DW and /DW2 (ISO 32000-1, table 117).
_DEFAULT_VERTICAL_METRICS = [880.0, -1000.0]


class AdvanceCache(dict[int, float]):
    """Advances in text space, by code or CID. A cache hit, once per glyph, runs no Python code."""

    def __init__(
        self,
        font: Font,
        widths: Mapping[int, float],
        default_width: float,
        scale: float,
        infers_widths: bool,
    ):
        self._font, self._widths, self._default_width, self._scale = (
            font,
            widths,
            default_width,
            scale,
        )
        self._infers_widths = infers_widths and not default_width and _lacks_widths(font)

    def __missing__(self, cid: int) -> float:
        if (
            cid > _MAX_SINGLE_BYTE_CODE and not self._font.dictionary.composite
        ):  # a multi-byte character
            advance = self[cid] = sum(self[byte] for byte in get_code_bytes(cid))
            return advance
        width = self._widths.get(cid, self._default_width if self._widths else 0)
        if not width and not self._font.dictionary.composite:
            get_width = estimate_width if self._infers_widths else _get_standard_width
            with LOCK:
                width = get_width(self._font, cid) or 0
        if not width and cid not in self._widths:
            width = self._default_width
        advance = self[cid] = float(width * self._scale)
        return advance


def _lacks_widths(font: Font) -> bool:
    """Return True if widths must be estimated.

    A standard font has known widths, and a Type 3 font has its own glyph space.
    """
    dictionary = font.dictionary
    return not (
        dictionary.widths
        or get_standard_font_name(dictionary.name)
        or dictionary.subtype == "Type3"
    )


def _get_standard_width(font: Font, code: int) -> float | None:
    """Return the width of `code` in a standard font, or None.

    The glyph name is tried first, since the text "fi" has no width. For an unknown name the result
    is the width that pdfminer uses.
    """
    standard_name = get_standard_font_name(font.dictionary.name)
    if not standard_name:
        return None
    return (
        get_glyph_width(standard_name, font.get_glyph_name(code) or "")
        or get_character_width(standard_name, font.to_unicode.get(code) or "")
        or get_glyph_width(standard_name, font.base_encoding.get(code, ""))
        or get_glyph_width(
            standard_name, get_base_glyph_names(get_standard_encoding(standard_name)).get(code, "")
        )
    )


class UnicodeCache(dict[int, str]):
    """Text by character code. A cache hit, once per glyph, runs no Python code."""

    def __init__(self, resolver: FontResolver) -> None:
        self._resolver = resolver

    def __missing__(self, code: int) -> str:
        text = self[code] = self._resolver.get_text(code)
        return text


class ResolvedFont(PDFFont):
    # Called before the interpreter allocates each glyph. It may raise to enforce a limit.
    glyph_callback: Callable[[], None] | None = None

    def __init__(self, font: Font, descriptor: dict[str, Any], options: Options) -> None:
        PDFFont.__init__(self, descriptor, {})
        mode_config = get_mode_config(options)
        chain = mode_config.composite if font.dictionary.composite else mode_config.simple
        self.basefont = font.dictionary.name or "unknown"
        self.options = options
        self.resolver = FontResolver(font, chain, options)
        self.unicode_map: UnicodeMap | None = None
        self.unicode_cache = UnicodeCache(self.resolver)
        self.to_unichr = self.unicode_cache.__getitem__  # type: ignore[method-assign, assignment]

    def __getstate__(self) -> dict[str, Any]:
        """Return the state for pickling, without references into the file."""
        attribute_names = vars(self).keys() & {"descriptor", "cidsysteminfo"}
        return vars(self) | {
            name: _filter_direct_entries(getattr(self, name)) for name in attribute_names
        }

    def _set_widths(self, widths: Mapping[int, float]) -> None:
        self.widths = widths  # type: ignore[assignment]
        infers_widths = get_mode_config(self.options).infers_missing_widths
        advances = AdvanceCache(
            self.resolver.font, widths, self.default_width, self.hscale, infers_widths
        )
        self.char_width = advances.__getitem__  # type: ignore[method-assign, assignment]


def _filter_direct_entries(dictionary: Mapping[str, Any]) -> dict[str, Any]:
    def is_direct(value: object) -> bool:
        items = value if isinstance(value, list | tuple) else [value]
        return all(isinstance(item, int | float | str | bytes | PSLiteral) for item in items)

    return {key: value for key, value in dictionary.items() if is_direct(value)}


class SimpleFont(ResolvedFont, PDFSimpleFont):
    decode = staticmethod(bytes)  # type: ignore[assignment]  # each byte is a code; no copy

    def __init__(self, font: Font, descriptor: dict[str, Any], options: Options) -> None:
        ResolvedFont.__init__(self, font, descriptor, options)
        self._set_widths(font.dictionary.widths)
        self._apply_code_page()
        if self.basefont in FONT_METRICS:  # pdfminer also exposes these widths, keyed by text
            self.widths = {**FONT_METRICS[self.basefont][1], **self.widths}  # type: ignore[dict-item]

    def _apply_code_page(self) -> None:
        """Decode each character of a multi-byte code page as one code."""
        with LOCK:  # it may import a codec
            code_page = self.resolver.code_page
            if code_page and code_pages.get_lead_bytes(code_page):
                self.decode = partial(code_pages.split_codes, code_page)  # type: ignore[assignment]

    @cached_property
    def cid2unicode(self) -> dict[int, str]:  # type: ignore[override]
        """The code-to-text table of pdfminer's simple fonts, for callers that read it."""
        return {
            code: text
            for code in SINGLE_BYTE_CODES
            if (text := self.resolver.resolve_code(code).text)
        }


class Type1Font(SimpleFont, PDFType1Font):
    pass


class TrueTypeFont(SimpleFont, PDFTrueTypeFont):
    pass


class Type3Font(SimpleFont, PDFType3Font):
    def __init__(self, font: Font, descriptor: dict[str, Any], options: Options) -> None:
        ResolvedFont.__init__(self, font, descriptor, options)
        self.matrix = font.dictionary.matrix
        _, self.descent, _, self.ascent = self.bbox
        self.hscale, self.vscale = apply_matrix_norm(self.matrix, (1, 1))
        self._set_widths(font.dictionary.widths)
        self._apply_code_page()

    @property
    def is_file_closed(self) -> bool:
        char_procs = self.resolver.font.dictionary.char_procs
        return bool(char_procs and char_procs.is_file_closed)


class Cid(int):
    """A CID with its character code: pdfminer passes only CIDs, and ToUnicode maps codes."""

    code: int


class CompositeFont(ResolvedFont, PDFCIDFont):
    def __init__(self, font: Font, cid_font: FontSpec, objects: ObjectResolver, options: Options):
        descriptor = sanitize_descriptor(cid_font.get("FontDescriptor"), objects)
        ResolvedFont.__init__(self, font, descriptor, options)
        self._encoding = font.cid_encoding
        self._cids: dict[int, Cid] = {}
        self.cidcoding = font.dictionary.composite.collection if font.dictionary.composite else ""
        self.cidsysteminfo = dict(objects.get_dictionary(cid_font.get("CIDSystemInfo")))
        self.vertical = self._encoding.is_vertical
        if self.vertical:
            metrics = read_vertical_metrics(cid_font.get("W2"), objects)
            self.disps = {cid: (x, y) for cid, (_, x, y) in metrics.items()}
            defaults = objects.get_numbers(cid_font.get("DW2"))
            y, self.default_width = defaults if len(defaults) == 2 else _DEFAULT_VERTICAL_METRICS
            self.default_disp = (None, y)
            self._set_widths({cid: advance for cid, (advance, _, _) in metrics.items()})
        else:
            self.disps = {}
            self.default_width = objects.get_number(cid_font.get("DW"), DEFAULT_CID_WIDTH)
            self.default_disp = 0
            self._set_widths(font.dictionary.widths)
        if not self._encoding.is_identity:
            del self.to_unichr  # use the method, which converts the CID to a code

    @cached_property
    def cmap(self) -> CMapBase:  # type: ignore[override]
        """pdfminer's CMap of the same name, for callers that read it."""
        name = self._encoding.name
        # Only known names are passed on, since pdfminer uses the name in a file path.
        if name in ("Identity-H", "Identity-V") or find_predefined_cmap(name):
            with suppress(CMapDB.CMapNotFound):
                return CMapDB.get_cmap(name)
        return CMap()

    @cached_property
    def fontfile(self) -> PDFStream:  # type: ignore[override]
        """The decoded /FontFile2. As in pdfminer, a font without one lacks this attribute."""
        font = self.resolver.font
        program = font.dictionary.program if "FontFile2" in self.descriptor else None
        with LOCK:
            data = font.try_read("font program", program.get_data) if program else None
        if data is None:
            raise AttributeError("fontfile: the font has no readable /FontFile2")
        return PDFStream({}, data)

    def decode(self, bytes: bytes) -> Iterable[int]:
        if self._encoding.is_identity:
            return self.decode_codes(bytes)
        return [
            self._intern_cid(code, cid_value) for code, cid_value in self._encoding.split(bytes)
        ]

    def decode_codes(self, string: bytes) -> Iterable[int]:
        if self._encoding.is_identity:
            return _compile_code_struct(len(string)).unpack_from(string)
        return map(self.get_code, self.decode(string))

    def get_cid(self, code: int) -> int:
        """Return the CID that `decode` produced for `code`."""
        return self._cids.get(code, code)

    def get_code(self, cid: int) -> int:
        """Return the character code for which `decode` produced `cid`."""
        if self._encoding.is_identity:
            return cid
        if isinstance(cid, Cid):
            return cid.code
        return next((code for code, other in self._cids.items() if other == cid), cid)

    def to_unichr(self, cid: int) -> str:
        return self.unicode_cache[self.get_code(cid)]

    def _intern_cid(self, code: int, cid_value: int) -> Cid:
        cid = self._cids.get(code)
        if cid is None or cid != cid_value:
            cid = self._cids[code] = Cid(cid_value)
            cid.code = code
        return cid


@lru_cache(maxsize=256)
def _compile_code_struct(byte_count: int) -> struct.Struct:
    """Return the format of the two-byte codes in a string of `byte_count` bytes."""
    return struct.Struct(f">{byte_count // 2}H")


def build_font(reference: object, options: Options, programs: ProgramCache) -> ResolvedFont:
    """Return a usable font for `reference`, even if it is not a valid font dictionary."""
    diagnostics = FontDiagnostics()
    objects = BoundedObjectResolver(diagnostics)
    spec = objects.get_dictionary(reference)
    diagnostics.font_name = objects.get_name(spec.get("BaseFont"))
    objects.add_exemptions(spec.get("Encoding"), spec.get("DescendantFonts"))
    if diagnostics.font_name not in FONT_METRICS:  # pdfminer has built-in metrics for these
        objects.add_exemptions(spec.get("Widths"), spec.get("FontDescriptor"))
    subtype = objects.get_name(spec.get("Subtype"))
    if subtype in ("Type0", "CIDFontType0", "CIDFontType2"):
        descendant = get_descendant_font(spec, objects)
        font = Font(read_composite_font(spec, descendant, objects, programs), diagnostics)
        with LOCK:  # it may load a named CMap
            return CompositeFont(font, descendant, objects, options)
    font = Font(read_simple_font(spec, objects, programs, interpret_glyph_procedure), diagnostics)
    if subtype == "Type3":
        return Type3Font(font, read_type3_descriptor(spec, objects), options)
    font_class = TrueTypeFont if subtype == "TrueType" else Type1Font
    return font_class(font, read_simple_descriptor(spec, objects), options)
