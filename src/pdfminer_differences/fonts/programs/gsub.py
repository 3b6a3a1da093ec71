"""Inversion of the GSUB table, which gives the text of glyphs that `cmap` does not map."""

import heapq
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pdfminer_differences.data.indic import (
    SyllableRole,
    get_left_vowels,
    get_syllable_roles,
    get_viramas,
)
from pdfminer_differences.fonts.programs.glyph_sets import load_glyph_set
from pdfminer_differences.fonts.programs.gsub_table import (
    ContextualRule,
    GsubTable,
    SequenceLookupRecord,
    Substitution,
)

_MAX_TEXT_LENGTH = 24  # in characters; nested ligatures could grow exponentially
# The first Indic shapers put a below-base or post-base consonant before its virama.
_POST_BASE_FEATURES = frozenset(("blwf", "pstf", "pref"))
_REPH_DELIMITER = "\uffff"  # encloses a reph until the glyph's text is complete
_AMBIGUOUS_TEXT = "\0"  # sorts first, so it wins a tie
# In logical order, Thai and Lao tone marks follow the vowel signs. A ligature may use either order.
_TONE_THEN_VOWEL = re.compile("([\u0e48-\u0e4b\u0ec8-\u0ecb])([\u0e4d\u0ecd])")
# Telugu and Kannada join a vowel sign to the first consonant, and then add those below: కా + ్ష.
# A font for the first shapers has each of those before its virama.
_VOWEL_THEN_CONJUNCTS = re.compile(r"([\u0c3e-\u0c4c\u0cbe-\u0ccc]+)((?:[్್]\w|\w[్್])+)")

# The cost of a derivation grows with the probability that it changes the text. A substitution that
# a feature applies directly preserves it. A contextual one may not: a font swaps two glyphs by
# replacing each with the other.
_DIRECT_COST, _CONTEXTUAL_COST, _REVERSIBLE_COST = 1, 100, 10_000


class DiscontiguousLigatures:
    """Ligatures of non-adjacent glyphs.

    In िं the vowel and the anusvara are on opposite sides of their consonant. GSUB cannot ligate
    them, so it replaces the vowel with a glyph that draws both, and the anusvara with a blank
    glyph, in one rule or in two.
    """

    def __init__(self, gsub: GsubTable, data: bytes, face_index: int) -> None:
        self._gsub = gsub
        self._non_blank_glyphs = set(load_glyph_set(data, face_index).list_non_blank())
        self._single_substitutions = [
            {
                inputs[0]: outputs[0]
                for inputs, outputs in substitutions
                if len(inputs) == len(outputs) == 1
            }
            for substitutions in gsub.substitutions
        ]
        contextual_rules = [
            rule
            for lookup in range(len(gsub.substitutions))
            for rule in gsub.iter_contextual_rules(lookup)
        ]
        self._blanked_after: dict[int, dict[int, int]] = {}
        for rule in contextual_rules:
            if len(rule.records) == 1 and (signs := self._get_blank_replacements(rule.records[0])):
                gsub.consume_units(len(rule.backtrack) * len(signs))
                for vowel in rule.backtrack:
                    self._blanked_after.setdefault(vowel, {}).update(signs)
        by_lookup, other_uses = defaultdict[int, set[tuple[Substitution, int]]](set), set[int]()
        for rule in contextual_rules:
            if ligatures := list(self._iter_ligatures(rule)):
                by_lookup[rule.records[0].lookup].update(ligatures)
            else:
                other_uses.update(record.lookup for record in rule.records)
        # Accept a lookup only if every use of it forms such a ligature. Subsetting empties unused
        # glyphs, so a rule may only appear to blank a sign. Its output glyph is then also unused,
        # unless another rule produces it.
        accepted = by_lookup.keys() - other_uses
        self.substitutions = {
            lookup: {substitution for substitution, _ in by_lookup[lookup]} for lookup in accepted
        }
        self.blank_glyphs = {blank for lookup in accepted for _, blank in by_lookup[lookup]}

    def _iter_ligatures(self, rule: ContextualRule) -> Iterator[tuple[Substitution, int]]:
        """Yield each ligature that `rule` forms, and the blank left for its merged component."""
        if len(rule.records) not in (1, 2):
            return
        first, *second = rule.records
        same_rule_blanks = self._get_blank_replacements(second[0]) if second else {}
        if not same_rule_blanks and (second or not self._blanked_after):
            return
        for vowel, output in self._get_replacements(first).items():
            blanks = same_rule_blanks or self._blanked_after.get(output, {})
            signs = (same_rule_blanks or rule.lookahead) if blanks else ()
            self._gsub.consume_units(len(signs))
            yield from (
                (Substitution((vowel, sign), (output,)), blanks[sign])
                for sign in signs
                if sign in blanks
            )

    def _get_replacements(self, record: SequenceLookupRecord) -> dict[int, int]:
        self._gsub.consume_units(len(record.glyphs))
        replacements = self._single_substitutions[record.lookup]
        return {glyph: replacements[glyph] for glyph in record.glyphs if glyph in replacements}

    def _get_blank_replacements(self, record: SequenceLookupRecord) -> dict[int, int]:
        """Return the replacements of `record` if all of its outputs are blank, otherwise {}."""
        replaced = self._get_replacements(record)
        return replaced if self._non_blank_glyphs.isdisjoint(replaced.values()) else {}


class _Derivation(NamedTuple):
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    cost: int
    features: frozenset[str] = frozenset()


def derive_glyph_texts(
    data: bytes, characters: Mapping[int, str], face_index: int = 0
) -> dict[int, str]:
    """Return `characters` (text by glyph ID), extended to all glyphs that GSUB derives from them.

    `face_index` selects a face of a collection. The lowest-cost derivation is used, then the
    shortest text. A private-use value is kept only if GSUB derives no text. A blank placeholder for
    a sign that another glyph draws has empty text. A skeleton that several Arabic letters share is
    omitted.
    """
    gsub = GsubTable(data, face_index)
    outputs = (
        glyph
        for substitutions in gsub.substitutions
        for substitution in substitutions
        for glyph in substitution.outputs
    )
    if any(glyph >= gsub.glyph_count for glyph in outputs):
        return dict(characters)  # a subsetter renumbered the glyphs but not this table
    base_texts = {
        glyph: character
        for glyph, character in characters.items()
        if unicodedata.category(character[0]) != "Co"
    }
    # Only left vowels form ligatures with a non-adjacent sign, so skip fonts without them.
    ligatures = (
        DiscontiguousLigatures(gsub, data, face_index)
        if get_left_vowels() & set(base_texts.values())
        else None
    )
    derivations = list(_iter_derivations(gsub, ligatures))
    base_texts |= dict.fromkeys(_iter_arabic_skeletons(derivations, base_texts), _AMBIGUOUS_TEXT)
    base_texts |= {
        glyph: ""
        for glyph in (ligatures.blank_glyphs if ligatures else ())
        if base_texts.get(glyph) != " "
    }
    texts = {**characters, **_propagate_texts(base_texts, derivations)}
    return {
        glyph: _to_logical_order(text)
        for glyph, text in texts.items()
        if _AMBIGUOUS_TEXT not in text
    }


def find_source_glyphs(data: bytes, face_index: int = 0) -> dict[int, set[int]]:
    """Return, for each output glyph, the input glyphs of the substitutions that produce it."""
    sources: dict[int, set[int]] = {}
    for substitutions in GsubTable(data, face_index).substitutions:
        for substitution in substitutions:
            for glyph in substitution.outputs:
                sources.setdefault(glyph, set()).update(substitution.inputs)
    return sources


def _iter_derivations(
    gsub: GsubTable, ligatures: DiscontiguousLigatures | None
) -> Iterator[_Derivation]:
    direct_lookups, features = set(), defaultdict[int, set[str]](set)
    for tag, lookup in set(gsub.iter_features()):
        direct_lookups.add(lookup)
        if tag == "rphf" or tag in _POST_BASE_FEATURES:
            nested_lookups = (
                record.lookup
                for rule in gsub.iter_contextual_rules(lookup)
                for record in rule.records
            )
            for index in (lookup, *nested_lookups):
                features[index].add(tag)
    all_substitutions = {
        substitution for substitutions in gsub.substitutions for substitution in substitutions
    }
    for lookup, substitutions in enumerate(gsub.substitutions):
        if ligatures and lookup in ligatures.substitutions and lookup not in direct_lookups:
            yield from (
                _Derivation(*substitution, _DIRECT_COST)
                for substitution in ligatures.substitutions[lookup]
            )
            continue
        tags = frozenset(features[lookup])
        for inputs, outputs in substitutions:
            cost = (
                _REVERSIBLE_COST
                if Substitution(outputs, inputs) in all_substitutions
                else _CONTEXTUAL_COST
            )
            is_direct = lookup in direct_lookups or len(inputs) > 1
            yield _Derivation(inputs, outputs, _DIRECT_COST if is_direct else cost, tags)


def _iter_arabic_skeletons(
    derivations: Iterable[_Derivation], characters: Mapping[int, str]
) -> Iterator[int]:
    """Yield the glyphs into which Arabic letters are decomposed, whose text is ambiguous.

    Nastaliq draws zain as reh and a dot, so its reh glyph may be either letter. Only the letters of
    Windows-1256 count, since rare letters would make every glyph ambiguous.
    """
    for derivation in derivations:
        if (
            derivation.cost == _DIRECT_COST
            and len(derivation.outputs) > 1
            and derivation.inputs[0] not in derivation.outputs
        ):
            letter = characters.get(derivation.inputs[0], "")
            is_arabic = letter[:1] >= "\u0600" and letter.encode("cp1256", "ignore")
            if is_arabic and not unicodedata.decomposition(letter[0]):
                yield from derivation.outputs


def _propagate_texts(
    base_texts: Mapping[int, str], derivations: Iterable[_Derivation]
) -> dict[int, str]:
    """Extend `base_texts` with Dijkstra's algorithm. A derivation needs all of its inputs."""
    pending = defaultdict(list)
    for derivation in derivations:
        for glyph in set(derivation.inputs) if len(derivation.inputs) <= _MAX_TEXT_LENGTH else ():
            pending[glyph].append(derivation)
    texts: dict[int, str] = {}
    costs: dict[int, int] = {}
    queue = sorted((0, 0, text, glyph) for glyph, text in base_texts.items())
    while queue:
        cost, _, text, glyph = heapq.heappop(queue)
        if glyph in texts:
            continue
        texts[glyph], costs[glyph] = text, cost
        for derivation in pending.pop(glyph, ()):
            if all(source in texts for source in derivation.inputs):
                cost = derivation.cost + sum(costs[source] for source in derivation.inputs)
                input_text = "".join(texts[source] for source in derivation.inputs)
                for output, text in _derive_output_texts(derivation, input_text):
                    heapq.heappush(queue, (cost, len(text), text, output))
    return texts


def _derive_output_texts(derivation: _Derivation, text: str) -> Iterable[tuple[int, str]]:
    if not 0 < len(text) <= _MAX_TEXT_LENGTH:
        return ()
    if text[0] in get_viramas() and get_syllable_roles().get(text[1:2]) is SyllableRole.VOWEL:
        return ()  # invalid in text; a font may use a virama before a vowel sign as a marker
    if len(derivation.outputs) != 1:
        # The outputs get text only if the character decomposes into as many parts.
        parts = _decompose_text(text)
        is_split = (
            len(parts) == len(derivation.outputs) and derivation.inputs[0] not in derivation.outputs
        )
        return zip(derivation.outputs, parts, strict=True) if is_split else ()
    if "rphf" in derivation.features and _REPH_DELIMITER not in text:
        text = f"{_REPH_DELIMITER}{text}{_REPH_DELIMITER}"
    elif len(text) == 2 and text[1] in get_viramas() and derivation.features & _POST_BASE_FEATURES:
        text = text[::-1]
    elif (
        "pstf" in derivation.features
        and len(text) == 1
        and _decompose_text(text)[0] in get_left_vowels()
    ):
        text = _decompose_text(text)[1:] or text  # the post-base part of a two-part Sinhala vowel
    elif len(derivation.inputs) == 3 and _is_legacy_conjunct(text):
        text = text[0] + text[2] + text[1]
    return [(derivation.outputs[0], text)]


def _decompose_text(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _is_legacy_conjunct(text: str) -> bool:
    """Return True if `text` is two consonants and a virama, the order of the first shapers."""
    roles = [get_syllable_roles().get(character) for character in text[:-1]]
    return roles == [SyllableRole.BASE] * 2 and text[-1] in get_viramas()


def _move_vowel_after_conjuncts(match: re.Match[str]) -> str:
    vowel, below = match.groups()
    pairs = (below[index : index + 2] for index in range(0, len(below), 2))
    return "".join(pair if pair[0] in get_viramas() else pair[::-1] for pair in pairs) + vowel


def _to_logical_order(text: str) -> str:
    """Return a ligature's `text` in logical order: the reph first, a left vowel after its base."""
    if len(text) == 1 or text.isascii():
        return text
    before, reph, after = (
        text.split(_REPH_DELIMITER, 2) if _REPH_DELIMITER in text else (text, "", "")
    )
    text = before + after.replace(_REPH_DELIMITER, "")
    bases = [
        index
        for index, character in enumerate(text)
        if get_syllable_roles().get(character) is SyllableRole.BASE
    ]
    if bases and text[0] in get_left_vowels():
        text = text[1 : bases[-1] + 1] + text[0] + text[bases[-1] + 1 :]
    text = _VOWEL_THEN_CONJUNCTS.sub(_move_vowel_after_conjuncts, text)
    # Move a doubled virama: a half form with a below-base consonant, क + ् + ् + र, is क्र्.
    doubled = re.search(r"(.)\1(.)", text)
    if doubled and doubled[1] in get_viramas():
        text = text.replace(doubled[0], doubled[1] + doubled[2] + doubled[1])
    return reph + _TONE_THEN_VOWEL.sub(r"\2\1", text)
