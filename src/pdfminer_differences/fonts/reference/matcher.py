"""Resolves a font's codes from the matching glyphs of its reference face."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Protocol

from pdfminer_differences.data.indic import get_left_vowels
from pdfminer_differences.data.unicode import (
    get_script,
    load_thai_private_use,
    normalize_presentation_forms,
)
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.mapping import RejectedMapping, Source, UnicodeMapping
from pdfminer_differences.fonts.programs.glyph_sets import GlyphKey
from pdfminer_differences.fonts.programs.outline_fingerprint import OutlineFingerprint
from pdfminer_differences.fonts.reference import search
from pdfminer_differences.fonts.reference.face import ReferenceFace, has_private_use
from pdfminer_differences.fonts.reference.font_index import get_font_index
from pdfminer_differences.fonts.reference.search import EmbeddedOutlines

_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))

_MAX_NEIGHBOR_DISTANCE = 16  # glyphs; enough to skip digits, symbols and confusables
_MIN_DISTINCT_WIDTHS = 3  # in a monospaced font, any glyph order matches the widths


def _has_equivalent_text(mapped_text: str, texts: Iterable[str]) -> bool:
    """Return True if `mapped_text` is equivalent to one of `texts`.

    A ligature may be expanded: fi for ﬁ. A symbol may be mirrored: right-to-left text draws ( with
    the glyph of ). The second glyph of a split vowel may be mapped to the whole vowel.
    """
    normalized = _normalize_for_comparison(mapped_text)
    is_split = len(mapped_text) == 1 and len(normalized) > 1 and normalized[0] in get_left_vowels()
    equivalents = (normalized, normalized[1:]) if is_split else (normalized,)
    return any(
        _normalize_for_comparison(text) in equivalents or _are_mirrored(mapped_text, text)
        for text in texts
    )


def _is_substitution_source(mapped_text: str, source_characters: str, texts: Iterable[str]) -> bool:
    """Return True if GSUB may turn `mapped_text` into the glyph: A into a small capital.

    It must consist of `source_characters`. Reject a part of one of `texts`, such as h for the
    ligature Th, and a permutation, such as lam-alef reversed.
    """
    normalized = _normalize_for_comparison(mapped_text)
    normalized_texts = list(map(_normalize_for_comparison, texts))
    if not normalized or sorted(normalized) in map(sorted, normalized_texts):
        return False
    is_complete = all(len(normalized) >= len(other) for other in normalized_texts)
    return is_complete and set(normalized) <= set(_normalize_for_comparison(source_characters))


def _expand_ligature(text: str) -> str:
    """Return the letters of a Latin or Armenian ligature, or else `text`."""
    return unicodedata.normalize("NFKC", text) if "\ufb00" <= text <= "\ufb17" else text


def _normalize_for_comparison(text: str) -> str:
    base_text = normalize_presentation_forms(text.translate(load_thai_private_use()))
    return unicodedata.normalize("NFKD", base_text).translate(_JOINERS)


def _are_mirrored(first: str, second: str) -> bool:
    if len(first) != 1 or len(second) != 1 or not unicodedata.mirrored(first):
        return False
    name = unicodedata.name(first)
    pairs = (("LEFT", "RIGHT"), ("RIGHT", "LEFT"), ("LESS", "GREATER"), ("GREATER", "LESS"))
    return any(name.replace(*pair) == unicodedata.name(second, "") for pair in pairs)


def _deduplicate_texts(texts: Iterable[str]) -> list[str]:
    """Return one of each group of equivalent `texts`, preferring NFKC: K, not the Kelvin sign."""
    by_normalized_text: dict[str, str] = {}
    for text in sorted(texts, key=lambda text: (not unicodedata.is_normalized("NFKC", text), text)):
        by_normalized_text.setdefault(_normalize_for_comparison(text), _expand_ligature(text))
    return list(by_normalized_text.values())


def _get_letter_script(text: str) -> str | None:
    """Return the script of a letter or a mark, or None for any other character."""
    is_letter = unicodedata.category(text[0])[0] in "LM"
    return get_script(text[0]) if is_letter else None


def _select_by_script(texts: Sequence[str], scripts: set[str]) -> str | None:
    """Return the one of the confusable `texts` that is in `scripts`, or None if ambiguous."""
    if not any(map(_get_letter_script, texts)):
        return min(texts)  # confusable symbols are interchangeable; the lowest is the most common
    matching = [text for text in texts if _get_letter_script(text) in scripts]
    if len(set(map(_get_letter_script, matching))) == 1:
        matching = [text for text in matching if text.isascii()] or matching  # l, not the click ǀ
    return matching[0] if len(matching) == 1 else None


class ReferenceMatcher(Protocol):
    def resolve_code(self, code: int, mapping: UnicodeMapping) -> UnicodeMapping | None:
        """Return `mapping` if the face confirms it, else a replacement, or None if undecided."""


def create_matcher(font: Font, paths: tuple[str, ...]) -> ReferenceMatcher | None:
    if not font.dictionary.program and not font.dictionary.char_procs:
        face = search.find_face_by_widths(font, get_font_index(paths))
        return _GlyphIdMatcher(font, face) if face else None
    embedded = EmbeddedOutlines(font)
    face = search.find_face_by_outlines(font, embedded, get_font_index(paths))
    return _OutlineMatcher(font, embedded, face) if face else None


class _GlyphIdMatcher:
    """Matches the glyphs of a non-embedded font by glyph ID and advance width."""

    def __init__(self, font: Font, face: ReferenceFace) -> None:
        self._font, self._face = font, face
        self._can_reject_mappings = (
            len(set(font.dictionary.widths.values()) - {0}) >= _MIN_DISTINCT_WIDTHS
        )

    def resolve_code(self, code: int, mapping: UnicodeMapping) -> UnicodeMapping | None:
        font, face = self._font, self._face
        cid = font.get_cid(code)
        glyph_id, width = glyphs.get_glyph_id_for_cid(font, cid), font.dictionary.widths.get(cid)
        if (width and not face.has_advance(glyph_id, width)) or (
            mapping.text and not self._can_reject_mappings
        ):
            return None
        if _is_confirmed(face, [glyph_id], mapping):
            return mapping
        texts = _deduplicate_texts(face.reverse_cmap.get_texts(glyph_id))
        return _replace_mapping(mapping, texts[0], face) if texts else None


class _OutlineMatcher:
    """Matches the glyphs of an embedded font by outline."""

    def __init__(self, font: Font, embedded: EmbeddedOutlines, face: ReferenceFace) -> None:
        self._font, self._embedded, self._face = font, embedded, face
        self._scripts: dict[GlyphKey, str | None] = {}

    def resolve_code(self, code: int, mapping: UnicodeMapping) -> UnicodeMapping | None:
        face, key = self._face, self._embedded.get_key(code)
        fingerprint = None if key is None else self._embedded.compute_fingerprint(key)
        if key is None or fingerprint is None:
            return None
        # For a blank, try only the character's default glyph: a blank variant may be a placeholder.
        mapped_ids = islice(
            face.reverse_cmap.iter_glyph_ids(mapping.text), None if fingerprint.points else 1
        )
        if any(
            face.has_outline(i, fingerprint) and _is_confirmed(face, [i], mapping)
            for i in mapped_ids
        ):
            return mapping  # the common case needs no search
        expected_ids = [
            i for i in self._iter_expected_glyph_ids(code, key) if face.has_outline(i, fingerprint)
        ][:1]
        if not fingerprint.points:
            return self._resolve_blank(fingerprint, expected_ids, mapping)
        if _is_confirmed(face, expected_ids, mapping):
            return mapping
        outline_ids = list(face.find_by_outline(fingerprint))
        if _is_confirmed(face, outline_ids, mapping):
            return mapping
        if self._has_mark_on_blank_glyph(mapping.text, expected_ids or outline_ids):
            return mapping
        if any(map(face.reverse_cmap.is_skeleton, expected_ids or outline_ids)):
            return None
        return self._select_mapping(
            key, expected_ids if self._get_texts(expected_ids) else outline_ids, mapping
        )

    def _iter_expected_glyph_ids(self, code: int, key: GlyphKey) -> Iterator[int]:
        """Yield the glyph's IDs in the face, assuming that the subset kept its name, CID or ID."""
        reverse_cmap = self._face.reverse_cmap
        if isinstance(key, str):
            yield reverse_cmap.by_name.get(key, 0)
        elif not self._font.dictionary.char_procs:
            if self._font.dictionary.composite:
                yield reverse_cmap.by_cid.get(self._font.get_cid(code), self._font.get_cid(code))
            yield key

    def _resolve_blank(
        self, fingerprint: OutlineFingerprint, expected_ids: list[int], mapping: UnicodeMapping
    ) -> UnicodeMapping | None:
        """Keep any invisible `mapping` of a blank glyph, since all blank outlines are equal.

        The exception is a filler that shaping inserts: it has no text, even if mapped to a space.
        """
        face, mapped_text, reverse_cmap = self._face, mapping.text, self._face.reverse_cmap
        is_space = face.has_outline(reverse_cmap.by_unicode.get(32, 0), fingerprint)
        if mapped_text == " " and is_space:
            return mapping
        blank_ids = expected_ids or list(face.find_by_outline(fingerprint))
        if (
            mapped_text in (None, " ")
            and not is_space
            and any(map(reverse_cmap.is_filler, blank_ids))
        ):
            return _replace_mapping(mapping, "", face)
        if mapped_text is not None and all(
            c.isspace() or unicodedata.category(c) == "Cf" for c in mapped_text
        ):
            return mapping
        if mapped_text and _ends_with_mark(mapped_text) and "" in self._get_texts(blank_ids):
            return mapping
        if _is_confirmed(face, expected_ids, mapping):
            return mapping
        texts = self._get_texts(expected_ids) or [" "] * is_space
        return _replace_mapping(mapping, texts[0], face) if texts else None

    def _has_mark_on_blank_glyph(self, mapped_text: str | None, glyph_ids: list[int]) -> bool:
        """Return True if ToUnicode splits a ligature of a left vowel and a mark over two glyphs.

        One glyph may draw all of िं and map to ि, while a blank glyph maps to ं.
        """
        if not mapped_text or mapped_text not in get_left_vowels():
            return False
        marks = {
            text.replace(mapped_text, "")
            for text in self._get_texts(glyph_ids)
            if mapped_text in text
        } - {""}
        codes = (code for code, text in self._font.mapped_texts.items() if text in marks)
        keys = (key for code in codes if (key := self._embedded.get_key(code)) is not None)
        return bool(marks) and any(
            t and not t.points for t in map(self._embedded.compute_fingerprint, keys)
        )

    def _select_mapping(
        self, key: GlyphKey, glyph_ids: list[int], mapping: UnicodeMapping
    ) -> UnicodeMapping | None:
        texts = self._get_texts(glyph_ids)
        if not any(texts):
            return None
        if len(texts) == 1:
            return _replace_mapping(mapping, texts[0], self._face)
        # If the neighbors do not decide among the characters of one glyph, use the first.
        default_text = texts[0] if len(glyph_ids) == 1 else None
        return _replace_mapping(
            mapping,
            _select_by_script(texts, self._find_neighbor_scripts(key)) or default_text,
            self._face,
        )

    def _get_texts(self, glyph_ids: Iterable[int]) -> list[str]:
        return _deduplicate_texts(
            t for glyph_id in glyph_ids for t in self._face.reverse_cmap.get_texts(glyph_id)
        )

    def _find_neighbor_scripts(self, key: GlyphKey) -> set[str]:
        """Return the scripts of the nearest unambiguous letter on each side of `key`.

        A subset keeps the font's order or the order of first use. Both keep a script together.
        """
        keys, index = self._embedded.non_blank_keys, self._subset_indices.get(key)
        if index is None:
            return set()
        sides = (reversed(keys[:index]), keys[index + 1 :])
        scripts = (
            map(self._get_glyph_script, islice(side, _MAX_NEIGHBOR_DISTANCE)) for side in sides
        )
        return {script for side in scripts for script in islice(filter(None, side), 1)}

    @cached_property
    def _subset_indices(self) -> dict[GlyphKey, int]:
        indices = {key: index for index, key in enumerate(self._embedded.non_blank_keys)}
        names = glyphs.get_glyph_tables(self._font).names
        return indices | {names[i]: indices[i] for i in names if i in indices}

    def _get_glyph_script(self, key: GlyphKey) -> str | None:
        if key not in self._scripts:
            fingerprint = self._embedded.compute_fingerprint(key)
            texts = (
                self._get_texts(self._face.find_by_outline(fingerprint))
                if fingerprint and fingerprint.points
                else []
            )
            self._scripts[key] = _get_letter_script(texts[0]) if len(texts) == 1 else None
        return self._scripts[key]


def _is_confirmed(face: ReferenceFace, glyph_ids: list[int], mapping: UnicodeMapping) -> bool:
    """Return True if the text of `mapping` is valid for one of `glyph_ids` in `face`."""
    mapped_text, reverse_cmap = mapping.text, face.reverse_cmap
    if not mapped_text:
        return False
    return any(
        _has_equivalent_text(mapped_text, reverse_cmap.get_texts(glyph_id))
        for glyph_id in glyph_ids
    ) or any(
        _is_substitution_source(
            mapped_text,
            reverse_cmap.get_source_characters(glyph_id),
            reverse_cmap.get_texts(glyph_id),
        )
        for glyph_id in glyph_ids
    )


def _ends_with_mark(mapped_text: str) -> bool:
    """Return True if `mapped_text` ends in a nonspacing mark, as a reph does in its virama."""
    return unicodedata.category(mapped_text[-1]) == "Mn"


def _replace_mapping(
    mapping: UnicodeMapping, text: str | None, face: ReferenceFace
) -> UnicodeMapping | None:
    if text and has_private_use(text) and mapping.text:  # prefer any mapped text to private use
        return None
    rejected = mapping.rejected_mapping
    if mapping.text not in (None, text) and not rejected:
        rejected = RejectedMapping(
            mapping.text, f"the glyph maps to different text in {face.file_name}"
        )
    return UnicodeMapping(text, Source.MISS if text is None else Source.REFERENCE, None, rejected)
