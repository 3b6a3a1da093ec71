"""The entries of a font dictionary and its descriptor, as plain values."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from pdfminer_differences.data.base_encodings import BaseEncoding
from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics
from pdfminer_differences.fonts.programs.embedded import EmbeddedProgram
from pdfminer_differences.geometry import Matrix

# Returns the decoded bytes. Decoding is deferred because most streams are never needed.
LazyStream = Callable[[], bytes]
DEFAULT_FONT_MATRIX: Matrix = (0.001, 0, 0, 0.001, 0, 0)
DEFAULT_CID_WIDTH = 1000  # ISO 32000-1, table 117


class CharProcs(Protocol):
    """The glyph procedures of a Type 3 font, by glyph name."""

    def read_content(self, name: str) -> bytes:
        """Return the content stream of the glyph `name`, or b"" if it has none."""

    def draw_glyph(self, name: str) -> GlyphGraphics | None:
        """Return the graphics that the content stream of the glyph `name` paints."""

    @property
    def is_file_closed(self) -> bool:
        """True if the PDF file that contains the procedures has been closed."""


class CIDFontDictionary(NamedTuple):
    """The entries that are specific to a composite font."""

    collection: str  # registry and ordering, such as Adobe-Japan1
    encoding: str | LazyStream  # a predefined CMap's name, or an embedded CMap
    to_unicode_name: str  # the value of /ToUnicode if it is a name and not a stream
    cid_to_gid: LazyStream | None  # None for /Identity
    supplement: int = 0  # of the collection
    default_width: float = DEFAULT_CID_WIDTH  # /DW


class FontDictionary(NamedTuple):
    name: str  # BaseFont; in a composite font, the CIDFont's
    other_names: tuple[str, ...]  # the Type 0 font's, then the descriptor's; either may be empty
    subtype: str  # in a composite font, the CIDFont's
    flags: int  # the descriptor's (ISO 32000-1, table 123)
    widths: Mapping[int, float]  # by code; by CID in a composite font
    to_unicode: LazyStream | None
    program: EmbeddedProgram | None  # None if the font is not embedded, and in Type 3
    base_encoding: BaseEncoding | None = None  # as named by /Encoding or /BaseEncoding
    differences: Mapping[int, str] = {}  # glyph names by code
    run_starts: tuple[int, ...] = ()  # the integers in the Differences array
    matrix: Matrix = DEFAULT_FONT_MATRIX  # from glyph space to text space
    char_procs: CharProcs | None = None
    composite: CIDFontDictionary | None = None
    language: str = ""  # the document's /Lang, if the font has a ToUnicode
    is_truncated: bool = False  # True if a size limit caused any entry to be omitted
