"""A font whose streams are parsed on first use, and helpers for font names."""

import json
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from itertools import islice
from typing import Any

from pdfminer_differences.data.base_encodings import BaseEncoding, get_base_glyph_names
from pdfminer_differences.data.standard_fonts import get_standard_encoding, get_standard_font_name
from pdfminer_differences.diagnostics import FontDiagnostics, describe_error
from pdfminer_differences.fonts import programs
from pdfminer_differences.fonts.cmaps.cid_encoding import CidEncoding
from pdfminer_differences.fonts.cmaps.predefined import find_collection
from pdfminer_differences.fonts.cmaps.to_unicode import ToUnicode, get_single_byte_length
from pdfminer_differences.fonts.dictionary import FontDictionary
from pdfminer_differences.lazy_regex import compile_lazily

_SUBSET_TAG = compile_lazily(r"\A[A-Z]{6}\+")  # ISO 32000-1, 9.6.4
# Match complete words only: MaterialIcons and Glyphicons are icon fonts, IconicSans is not.
_ICON_FONT_NAME = compile_lazily(
    r"(Icon|\bicon|ICON)(s|S|font)?(?![a-z])|icons(?![a-z])|[Aa]wesome|(?i:icon?moon)"
)


_SYMBOLIC_FLAG = 4
_MAX_SAMPLED_MAPPINGS = 4000  # no Latin or Indic font has as many glyphs
_MAPPING_COMPONENTS = ("ToUnicode", "Encoding", "font program")  # they map codes to text


def strip_subset_tag(name: str) -> str:
    return _SUBSET_TAG.sub("", name)


def is_subset(name: str) -> bool:
    return bool(_SUBSET_TAG.match(name))


def is_icon_font(name: str) -> bool:
    return bool(_ICON_FONT_NAME.search(strip_subset_tag(name)))


class Font:
    """A font's dictionary and parsed streams: the input from which its codes are resolved."""

    def __init__(self, dictionary: FontDictionary, diagnostics: FontDiagnostics) -> None:
        self.dictionary = dictionary
        self.diagnostics = diagnostics
        self.is_dingbats = dictionary.name.endswith("ZapfDingbats") and not dictionary.composite
        self.is_symbolic = bool(dictionary.flags & _SYMBOLIC_FLAG)
        self._cache: dict[object, Any] = {}
        # The components found so far to exceed a size limit, by the name passed to `try_read`.
        self.oversized_components = {"dictionary"} if dictionary.is_truncated else set()

    def __reduce__(self) -> tuple[Any, ...]:
        return Font, (self.dictionary, self.diagnostics)

    def try_read[T](self, component: str, read: Callable[[], T]) -> T | None:
        """Return `read()`. If it raises, record a diagnostic for `component` and return None."""
        try:
            return read()
        except Exception as error:  # fontTools and pdfminer raise arbitrary exception types
            self.diagnostics.add(f"{component} skipped: {describe_error(error)}")
            if isinstance(error, OverflowError) and component in _MAPPING_COMPONENTS:
                self.oversized_components.add(component)
            return None

    def has_unread_mapping(self, code: int) -> bool:
        """Return True if a component that exceeded a size limit may determine the text of `code`.

        Lower-priority sources must then not be used: an unread ToUnicode CMap may contradict the
        glyph names. A component that is only malformed does not count.
        """
        dictionary = self.dictionary
        if self.oversized_components - {"font program"}:
            return True
        if (
            not self.oversized_components
            or code in dictionary.differences
            or self.declared_base_encoding is not None
        ):
            return False
        # Only a nonsymbolic TrueType font takes no encoding from its program (9.6.6.4).
        return self.is_symbolic or dictionary.subtype != "TrueType"

    @cached_property
    def is_icon_font(self) -> bool:
        return is_icon_font(self.dictionary.name)

    @cached_property
    def fingerprint(self) -> str:
        """A checksum that distinguishes fonts with equal or empty names.

        Overrides files store it, so the algorithm must not change.
        """
        widths = [
            (code, round(width * 100))
            for code, width in sorted(self.dictionary.widths.items())
            if width
        ]
        serialized = json.dumps(
            [self.dictionary.name, widths, sorted(self.dictionary.differences.items())]
        )
        return f"{zlib.crc32(serialized.encode()):08x}"

    @cached_property
    def to_unicode(self) -> ToUnicode:
        stream = self.dictionary.to_unicode
        if not stream:
            return ToUnicode()
        get_code_lengths = (
            self.cid_encoding.get_code_lengths
            if self.dictionary.composite
            else get_single_byte_length
        )
        parsed = self.try_read("ToUnicode", lambda: ToUnicode(stream(), get_code_lengths))
        return ToUnicode() if parsed is None else parsed

    @cached_property
    def mapped_texts(self) -> Mapping[int, str]:
        """The first ToUnicode entries outside long ranges: a sample for font-level validation."""
        codes = islice(self.to_unicode.get_codes(), _MAX_SAMPLED_MAPPINGS)
        return {code: text for code in codes if (text := self.to_unicode.get(code))}

    @cached_property
    def cid_encoding(self) -> CidEncoding:
        source = self.dictionary.composite.encoding if self.dictionary.composite else ""
        name = source if isinstance(source, str) else ""
        data = None if isinstance(source, str) else self.try_read("Encoding", source)
        encoding = (
            self.try_read("Encoding", lambda: CidEncoding(name, data or b"")) or CidEncoding()
        )
        if encoding.is_unknown:
            self.diagnostics.add("its encoding CMap is unknown or empty")
        return encoding

    @cached_property
    def collection(self) -> str | None:
        """The Adobe character collection that the font declares, if any."""
        if not self.dictionary.composite:
            return None
        declared = self.dictionary.composite.collection
        return find_collection(declared, self.cid_encoding.name, self.to_unicode.parent_name)

    @cached_property
    def program(self) -> bytes:
        """The decoded font program, or b"" if it is absent or unreadable."""
        embedded = self.dictionary.program
        if not embedded:
            return b""
        data = self.try_read("font program", embedded.get_data)
        for message in embedded.decode_errors:
            self.diagnostics.add(message)
        return data or b""

    def read_program[T](self, reader: Callable[[bytes], T]) -> T | None:
        embedded = self.dictionary.program
        if not embedded or not self.program:
            return None
        return self.try_read("font program", lambda: embedded.read(reader))

    @cached_property
    def program_format(self) -> programs.ProgramFormat | None:
        return self.read_program(programs.detect_format)

    @cached_property
    def declared_base_encoding(self) -> Mapping[int, str] | None:
        """The base encoding that the dictionary, the program or the font name specifies, if any."""
        dictionary = self.dictionary
        if dictionary.composite:
            return {}
        if self.is_dingbats:
            return get_base_glyph_names(BaseEncoding.ZAPF_DINGBATS)
        if dictionary.base_encoding:
            return get_base_glyph_names(dictionary.base_encoding)
        if dictionary.program:
            return self.read_program(programs.read_built_in_encoding)
        standard_name = get_standard_font_name(dictionary.name)
        return get_base_glyph_names(get_standard_encoding(standard_name)) if standard_name else None

    @cached_property
    def base_encoding(self) -> Mapping[int, str]:
        """The encoding to which the Differences array applies (ISO 32000-1, 9.6.6)."""
        if self.declared_base_encoding is not None:
            return self.declared_base_encoding
        is_truetype = self.dictionary.subtype == "TrueType"
        if self.program_format:
            is_truetype = self.program_format is programs.ProgramFormat.TRUETYPE
        return get_base_glyph_names(BaseEncoding.WIN_ANSI if is_truetype else BaseEncoding.STANDARD)

    @cached_property
    def is_base_encoding_assumed(self) -> bool:
        """True if WinAnsi is only assumed: a symbolic TrueType program may use any codes."""
        if not self.is_symbolic or self.declared_base_encoding is not None:
            return False
        return self.program_format is programs.ProgramFormat.TRUETYPE

    @property
    def is_vertical(self) -> bool:
        return bool(self.dictionary.composite) and self.cid_encoding.is_vertical

    def get_cid(self, code: int) -> int:
        """Return the CID of `code`, which selects its glyph and width; in a simple font, `code`."""
        return self.cid_encoding.get_cid(code) if self.dictionary.composite else code

    def get_glyph_name(self, code: int) -> str | None:
        name = self.dictionary.differences.get(code)
        return self.base_encoding.get(code) if name is None else name

    @cached_property
    def glyph_names(self) -> Mapping[int, str]:
        return {**self.base_encoding, **self.dictionary.differences}


def cache_per_font[T](function: Callable[[Font], T]) -> Callable[[Font], T]:
    """Cache the result of `function` on each font. The result must depend only on the font."""

    @wraps(function)
    def call_cached(font: Font) -> T:
        if function not in font._cache:
            font._cache[function] = function(font)
        result: T = font._cache[function]
        return result

    return call_cached
