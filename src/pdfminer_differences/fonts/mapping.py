"""The result of resolving a character code, and the options that affect resolution."""

from enum import Enum
from typing import NamedTuple, Protocol

from pdfminer_differences.fonts.overrides import Overrides


class Source(Enum):
    """The origin of a code's text."""

    OVERRIDE = "override"
    REFERENCE = "reference"
    CODE_PAGE = "code-page"
    TO_UNICODE = "to-unicode"
    COLLECTION = "collection"
    GLYPH_NAME = "glyph-name"
    EXTRA_NAME = "extra-name"
    SYMBOL_FONT = "symbol-font"
    PROGRAM = "font-program"
    TEX_ENCODING = "tex-encoding"
    NUMBERED_NAME = "numbered-name"
    CODE = "code"
    GLYPH_ORDER = "glyph-order"
    BLANK = "blank"
    SHAPE = "shape"
    MISS = "miss"

    __hash__ = object.__hash__  # Enum.__hash__ is Python code, and each new code calls it


class RejectedMapping(NamedTuple):
    """A text that the file maps a code to, and the reason why it was rejected."""

    mapped_text: str
    reason: str


class UnicodeMapping(NamedTuple):
    """A code's text and its source. `text` is None for an unmapped code."""

    text: str | None
    source: Source
    confidence: float | None = None  # set only by shape recognition
    rejected_mapping: RejectedMapping | None = None
    candidates: tuple[str, ...] = ()  # for an ambiguous shape, most probable first


UNMAPPED = UnicodeMapping(None, Source.MISS)


class ResolverOptions(Protocol):
    """The subset of `Options` that fonts and page steps read."""

    @property
    def recover(self) -> bool | None: ...

    @property
    def expand_ligatures(self) -> bool: ...

    @property
    def rules(self) -> Overrides: ...

    @property
    def reference_paths(self) -> tuple[str, ...]: ...

    def is_on(self, name: str) -> bool: ...

    def marker(self, code: int, glyph_name: str | None) -> str: ...
