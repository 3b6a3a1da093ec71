"""The result types of `inspect_fonts`. docs/verdicts.md describes each field."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

FORMAT_VERSION = 1

Verdict = Literal["good", "recover", "ocr"]


@dataclass(frozen=True)
class GlyphReport:
    code: int
    count: int
    glyph_name: str | None
    text: str | None
    source: str
    confidence: float | None
    overruled: str | None = None  # the file's own mapping, if it was rejected
    reason: str | None = None  # why it was rejected

    @property
    def origin(self) -> str:
        """`source`, followed by `confidence` as a percentage if there is one."""
        return self.source if self.confidence is None else f"{self.source} {self.confidence:.0%}"


@dataclass(frozen=True)
class FontReport:
    name: str
    type: str
    encoding: str
    embedded: bool
    subset: bool
    to_unicode: bool
    object: int | None
    fingerprint: str
    drawn: int
    missed: int
    sources: dict[str, int]
    problems: list[str]
    glyphs: list[GlyphReport]

    @property
    def selector(self) -> str:
        """The key that selects this font in an overrides file."""
        return f"{self.name}@{self.fingerprint}"


@dataclass(frozen=True)
class PageReport:
    number: int
    drawn: int
    missed: int
    missed_share: float
    verdict: Verdict = "good"
    reasons: list[str] = field(default_factory=list, hash=False)
    hidden: dict[str, int] = field(default_factory=dict, hash=False)
    ocr_layer: bool = False
    recoverable: int = 0  # the number of glyphs that recover=True would change
    under_image: int = 0  # the number of extracted glyphs that an image may cover


@dataclass(frozen=True)
class Report:
    fonts: list[FontReport]
    pages: list[PageReport]
    unused_overrides: list[str]
    verdict: Verdict = "good"
    reasons: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        """Return the report in its versioned JSON format."""
        return {"version": FORMAT_VERSION, **asdict(self)}
