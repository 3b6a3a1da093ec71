"""The substitutions of a GSUB table, as plain values. Glyphs are represented by glyph IDs."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pdfminer_differences.fonts.programs.sfnt import SfntReader, is_sfnt

MAX_GSUB_ENTRIES = 1_000_000  # glyphs and records read from one table

_GlyphSequence = Sequence[Collection[int]]  # the glyphs that match at each position


class Substitution(NamedTuple):
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]


class SequenceLookupRecord(NamedTuple):
    """A lookup that a contextual rule applies to the glyph at one position of its input."""

    glyphs: Collection[int]
    lookup: int


class ContextualRule(NamedTuple):
    records: list[SequenceLookupRecord]  # from left to right
    # The glyphs that match the outermost position of the backtrack and lookahead sequences.
    backtrack: Collection[int]
    lookahead: Collection[int]


class GsubTable:
    """A GSUB table, empty if `data` has none. `face_index` selects a face of a collection."""

    def __init__(self, data: bytes, face_index: int = 0) -> None:
        self._font = _GlyphIdFont()
        self._lookups: Sequence[Any] = ()
        self._features: Sequence[Any] = ()
        self.glyph_count = 0
        tables = SfntReader(data, face_index) if is_sfnt(data) else None
        if tables and (table := tables[b"GSUB"]):
            from fontTools.ttLib.tables.G_S_U_B_ import table_G_S_U_B_  # slow to import

            (parsed := table_G_S_U_B_("GSUB")).decompile(table, self._font)
            self._lookups = getattr(parsed.table.LookupList, "Lookup", ())
            self._features = getattr(parsed.table.FeatureList, "FeatureRecord", ())
            self.glyph_count = tables.read_uint16(b"maxp", 4)
        self.substitutions = [
            list(self._iter_substitutions(lookup)) for lookup in range(len(self._lookups))
        ]

    def iter_features(self) -> Iterator[tuple[str, int]]:
        """Yield (feature tag, lookup index) for each lookup that a feature applies directly."""
        for record in self._features:
            lookups = record.Feature.LookupListIndex
            self.consume_units(len(lookups) + 1)
            yield from (
                (record.FeatureTag, index) for index in lookups if index < len(self.substitutions)
            )

    def iter_contextual_rules(self, lookup: int) -> Iterator[ContextualRule]:
        for subtable in self._iter_subtables(lookup):
            rules = self._read_contextual_subtable(subtable)
            for backtrack, input_glyphs, lookahead, records in rules:
                self.consume_units(
                    len(backtrack) + len(input_glyphs) + len(lookahead) + len(records) + 1
                )
                lookup_records = [
                    SequenceLookupRecord(input_glyphs[record.SequenceIndex], record.LookupListIndex)
                    for record in sorted(records, key=lambda record: record.SequenceIndex)
                    if record.SequenceIndex < len(input_glyphs)
                    and record.LookupListIndex < len(self.substitutions)
                ]
                yield ContextualRule(
                    lookup_records,
                    backtrack[-1] if backtrack else (),
                    lookahead[-1] if lookahead else (),
                )

    def consume_units(self, count: int) -> None:
        self._font.consume_units(count)

    def _iter_subtables(self, lookup: int) -> Iterator[Any]:
        for subtable in self._lookups[lookup].SubTable:
            self.consume_units(10)  # an empty subtable also has a parsing cost
            yield getattr(subtable, "ExtSubTable", subtable)

    def _iter_substitutions(self, lookup: int) -> Iterator[Substitution]:
        for subtable in self._iter_subtables(lookup):
            for substitution in _read_substitutions(subtable):
                self.consume_units(1)
                yield substitution

    def _read_contextual_subtable(
        self, table: Any
    ) -> Iterator[tuple[_GlyphSequence, _GlyphSequence, _GlyphSequence, Any]]:
        """Yield (backtrack, input, lookahead, lookup records) for each rule in `table`."""
        if "Context" not in type(table).__name__:
            return
        if table.Format == 3:  # by coverage
            input_attribute = "InputCoverage" if hasattr(table, "InputCoverage") else "Coverage"
            backtrack, input_glyphs, lookahead = (
                [coverage.glyphs for coverage in getattr(table, name, ())]
                for name in ("BacktrackCoverage", input_attribute, "LookAheadCoverage")
            )
            yield backtrack, input_glyphs, lookahead, table.SubstLookupRecord
            return
        prefix = "ChainSub" if type(table).__name__.startswith("Chain") else "Sub"
        by_class = table.Format == 2
        input_attribute = "InputClassDef" if prefix == "ChainSub" else "ClassDef"
        names = "BacktrackClassDef", input_attribute, "LookAheadClassDef"
        classes = [_group_glyphs_by_class(getattr(table, name, None)) for name in names]
        rule_sets = getattr(table, prefix + ("ClassSet" if by_class else "RuleSet"))
        first_values = range(len(rule_sets)) if by_class else table.Coverage.glyphs
        for first, rules in zip(first_values, rule_sets, strict=False):
            self.consume_units(1)
            for rule in getattr(rules, prefix + ("ClassRule" if by_class else "Rule"), ()):
                rest = rule.Input if hasattr(rule, "Input") else rule.Class
                sequences = (
                    getattr(rule, "Backtrack", ()),
                    (first, *rest),
                    getattr(rule, "LookAhead", ()),
                )
                backtrack, input_glyphs, lookahead = (
                    [members.get(value, ()) if by_class else (value,) for value in sequence]
                    for sequence, members in zip(sequences, classes, strict=True)
                )
                yield backtrack, input_glyphs, lookahead, rule.SubstLookupRecord


def _group_glyphs_by_class(classes: Any) -> dict[int, list[int]]:
    glyphs_by_class: dict[int, list[int]] = {}
    for glyph, class_id in getattr(classes, "classDefs", {}).items():
        glyphs_by_class.setdefault(class_id, []).append(glyph)
    return glyphs_by_class


def _read_substitutions(subtable: Any) -> Iterator[Substitution]:
    for glyph, outputs in getattr(subtable, "mapping", {}).items():
        yield Substitution((glyph,), tuple(outputs) if isinstance(outputs, list) else (outputs,))
    for glyph, outputs in getattr(subtable, "alternates", {}).items():
        yield from (Substitution((glyph,), (output,)) for output in outputs)
    for glyph, ligatures in getattr(subtable, "ligatures", {}).items():
        yield from (
            Substitution((glyph, *ligature.Component), (ligature.LigGlyph,))
            for ligature in ligatures
        )
    if hasattr(subtable, "Substitute"):  # a reverse chain
        pairs = zip(subtable.Coverage.glyphs, subtable.Substitute, strict=False)
        yield from (Substitution((glyph,), (output,)) for glyph, output in pairs)


class _GlyphIdFont:
    """A minimal TTFont substitute whose glyph names are glyph IDs. It enforces the work limit."""

    lazy = True

    def __init__(self) -> None:
        self._consumed_units = 0

    def consume_units(self, count: int) -> None:
        self._consumed_units += count
        if self._consumed_units > MAX_GSUB_ENTRIES:
            raise OverflowError(f"more than {MAX_GSUB_ENTRIES:,} entries in GSUB")

    def getGlyphName(self, glyph: int) -> int:
        self.consume_units(1)
        return glyph

    def getGlyphNameMany(self, glyphs: Iterable[int]) -> list[int]:
        glyph_ids = list(glyphs)
        self.consume_units(len(glyph_ids) + 1)
        return glyph_ids

    getGlyphID, getGlyphIDMany = getGlyphName, getGlyphNameMany
