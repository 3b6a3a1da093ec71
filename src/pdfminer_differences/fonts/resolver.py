"""Resolves one font's character codes to text, and caches the results."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from pdfminer_differences.data.unicode import LIGATURES
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.heuristics import InferredEncoding
from pdfminer_differences.fonts.mapping import (
    UNMAPPED,
    RejectedMapping,
    ResolverOptions,
    Source,
    UnicodeMapping,
)
from pdfminer_differences.fonts.override_matcher import OverrideMatcher
from pdfminer_differences.fonts.validators import ValidationFailure
from pdfminer_differences.locks import LOCK

if TYPE_CHECKING:
    from pdfminer_differences.fonts.reference.matcher import ReferenceMatcher

SourceFunction = Callable[[Font, int], str | None]
SourceChain = tuple[tuple[Source, SourceFunction], ...]
Validator = Callable[[Font, int, str], ValidationFailure | None]
Heuristic = Callable[[Font], InferredEncoding | None]


class MappingCorrector(Protocol):
    """Recognizes glyph shapes to map unmapped codes and to replace wrong mappings."""

    def resolve_code(self, code: int, force_shape_check: bool) -> UnicodeMapping:
        """Return the mapping of `code`.

        If `force_shape_check` is False, only a suspect mapping is compared with the glyph's shape.
        """


# The second argument resolves a code without shape recognition.
CorrectorFactory = Callable[[Font, Callable[[int], UnicodeMapping]], MappingCorrector]


class ResolverChain(NamedTuple):
    """The lookups to try, in order, for one font type. The first valid result is used."""

    sources: SourceChain
    heuristics: tuple[Heuristic, ...] = ()  # the first that matches applies to every code
    fallbacks: SourceChain = ()
    # Keyed by the source that they validate.
    validators: Mapping[Source, tuple[Validator, ...]] = {}
    # Repairs a non-printable text, or returns None to reject it.
    sanitize_text: Callable[[Font, int, str], str | None] | None = None
    # Replaces presentation forms with their base characters: the radical ⼈ with 人.
    normalize_text: Callable[[Font, int, str], str] | None = None
    # Detects the code page that splits a simple font's strings into codes, such as GBK.
    detect_code_page: Callable[[Font], str | None] | None = None
    # Used only if the `recover` option is on.
    create_corrector: CorrectorFactory | None = None


class FontResolver:
    """Resolves one font's codes, and holds the only cache of their mappings."""

    def __init__(self, font: Font, chain: ResolverChain, options: ResolverOptions) -> None:
        self.font = font
        self._chain, self._options = chain, options
        self._mappings: dict[int, UnicodeMapping] = {}
        self._shape_checked_mappings: dict[int, UnicodeMapping] = {}
        self.has_ambiguous_mappings = False  # True once a shape matches several letters: l or I
        self.has_rejected_mappings = False  # True once a code's mapped text is rejected
        self._overrides = OverrideMatcher(font, options.rules)
        self.used_rules = self._overrides.used_rules

    def __reduce__(self) -> tuple[Any, ...]:
        return FontResolver, (self.font, self._chain, self._options)

    def with_options(self, options: ResolverOptions) -> FontResolver:
        """Return a new resolver for the same font that uses `options`."""
        return FontResolver(self.font, self._chain, options)

    def resolve_code(self, code: int) -> UnicodeMapping:
        mapping = self._mappings.get(code)
        if mapping is None:
            with LOCK:
                mapping = self._mappings[code] = self._resolve(code, self._corrector)
        return mapping

    def get_text(self, code: int) -> str:
        """Return the text of `code`, or the `missing` marker if it is unmapped."""
        return self.format_mapping(code, self.resolve_code(code))

    def format_mapping(self, code: int, mapping: UnicodeMapping) -> str:
        """Return the text of `mapping`, or the `missing` marker for `code` if it has none."""
        text = mapping.text
        return self._options.marker(code, self.font.get_glyph_name(code)) if text is None else text

    def resolve_without_recovery(self, code: int) -> UnicodeMapping:
        """Return the mapping of `code` without shape recognition. It is not cached."""
        return self._resolve(code, None)

    def resolve_with_shape_check(self, code: int) -> UnicodeMapping:
        """Return the mapping of `code` after checking its glyph's shape, even if not suspect."""
        if code not in self._shape_checked_mappings:
            self._shape_checked_mappings[code] = self._resolve(
                code, self._corrector, force_shape_check=True
            )
        return self._shape_checked_mappings[code]

    @property
    def code_page(self) -> str | None:
        """The code page of a simple font's strings: from an override, or else detected."""
        detect = self._chain.detect_code_page
        return self._overrides.code_page or (detect(self.font) if detect else None)

    @property
    def has_unmapped_codes(self) -> bool:
        """Whether any code resolved so far has no text."""
        return any(mapping.text is None for mapping in self._mappings.values())

    def _resolve(
        self, code: int, corrector: MappingCorrector | None, force_shape_check: bool = False
    ) -> UnicodeMapping:
        """Try an override, then a reference font, then the font's own data and the shape."""
        if self._overrides.has_rules and (text := self._overrides.apply_rules(code)) is not None:
            return UnicodeMapping(text, Source.OVERRIDE)
        mapping = self._resolve_from_reference(code) if self._options.reference_paths else None
        if mapping is None and corrector:
            mapping = corrector.resolve_code(code, force_shape_check or bool(self._options.recover))
            self.has_ambiguous_mappings |= bool(mapping.candidates)
            self.has_rejected_mappings |= bool(mapping.rejected_mapping)
        mapping = self._normalize_mapping(code, mapping or self._resolve_from_font(code))
        if self._options.expand_ligatures and mapping.text:
            return mapping._replace(text=mapping.text.translate(LIGATURES))
        return mapping

    def _normalize_mapping(self, code: int, mapping: UnicodeMapping) -> UnicodeMapping:
        if self._chain.normalize_text and mapping.text and not mapping.text.isascii():
            return mapping._replace(text=self._chain.normalize_text(self.font, code, mapping.text))
        return mapping

    def _resolve_from_reference(self, code: int) -> UnicodeMapping | None:
        matcher = self._reference_matcher
        if not matcher:
            return None
        mapped = self._resolve_from_font(code)
        return self.font.try_read("reference font", lambda: matcher.resolve_code(code, mapped))

    def _resolve_from_font(self, code: int) -> UnicodeMapping:
        """Return the first candidate that passes validation, or a validator's replacement."""
        rejected = None
        for source, text in self._iter_candidates(code):
            failure = self._validate_text(source, code, text)
            if failure:
                rejected = rejected or RejectedMapping(text, failure.reason)
                if failure.replacement:
                    return failure.replacement._replace(rejected_mapping=rejected)
            elif (sanitized := self._sanitize_text(code, text)) is not None:
                return UnicodeMapping(sanitized, source, None, rejected)
        return UNMAPPED._replace(rejected_mapping=rejected)

    def _iter_candidates(self, code: int) -> Iterator[tuple[Source, str]]:
        """Yield the texts for `code` from the sources, the heuristics and the fallbacks.

        If a font component exceeded a size limit, skip the sources that it could take precedence
        over: an unread ToUnicode may contradict the glyph names, so the code stays unmapped.
        """
        font = self.font
        for source, lookup in self._chain.sources:
            if (text := lookup(font, code)) is not None and (
                not font.oversized_components
                or source is Source.TO_UNICODE
                or not font.has_unread_mapping(code)
            ):
                yield source, text
        inferred = self._inferred_encoding
        if (text := inferred.texts.get(font.get_cid(code))) and not font.oversized_components:
            yield inferred.source, text
        for source, lookup in self._chain.fallbacks:
            if (text := lookup(font, code)) is not None and not font.oversized_components:
                yield source, text

    def _validate_text(self, source: Source, code: int, text: str) -> ValidationFailure | None:
        for validator in self._chain.validators.get(source, ()):
            if failure := validator(self.font, code, text):
                return failure
        return None

    def _sanitize_text(self, code: int, text: str) -> str | None:
        sanitize = self._chain.sanitize_text
        return text if not sanitize or text.isprintable() else sanitize(self.font, code, text)

    @cached_property
    def _inferred_encoding(self) -> InferredEncoding:
        encodings = (heuristic(self.font) for heuristic in self._chain.heuristics)
        return next(filter(None, encodings), InferredEncoding(Source.MISS, {}))

    @cached_property
    def _reference_matcher(self) -> ReferenceMatcher | None:
        from pdfminer_differences.fonts.reference.matcher import create_matcher  # slow to import

        paths = self._options.reference_paths
        return self.font.try_read("reference fonts", lambda: create_matcher(self.font, paths))

    @cached_property
    def _corrector(self) -> MappingCorrector | None:
        if not self._chain.create_corrector or not self._options.is_on("recover"):
            return None
        # Normalize first: recovery treats a private-use character as unmapped, but the Thai ones
        # have known texts.
        return self._chain.create_corrector(
            self.font, lambda code: self._normalize_mapping(code, self._resolve_from_font(code))
        )
