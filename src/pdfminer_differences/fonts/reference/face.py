"""An opened reference font: its outlines, and the text of each glyph."""

import re
import struct
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import islice

from pdfminer_differences.data.glyph_names import dingbat_to_unicode, glyph_name_to_unicode
from pdfminer_differences.data.unicode import is_text_character
from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.fonts.programs import cff, gsub, truetype
from pdfminer_differences.fonts.programs.glyph_sets import (
    GlyphSet,
    TrueTypeGlyphSet,
    load_glyph_set,
)
from pdfminer_differences.fonts.programs.outline_fingerprint import (
    POINT_TOLERANCE,
    OutlineFingerprint,
    matches_fingerprint,
)
from pdfminer_differences.fonts.programs.sfnt import SfntReader
from pdfminer_differences.fonts.reference.font_index import FaceLocation, to_font_units

# Check GSUB for these characters only, since it may reuse their glyphs: an Arabic letter as the
# dotless body of others, and a zero-width space or joiner as a substitute for a mark.
_GSUB_REUSED_CHARACTER = re.compile("[\u0600-\u06ff\u200b-\u200d]")
_MAX_VARIANTS = 8  # tried before a search; a letter may be part of hundreds of ligatures

MAX_OPEN_FACES = 16
MAX_CANDIDATES = 2_000  # glyphs compared with one outline


class ReverseCmap:
    """Maps a face's glyph IDs to text, using its `cmap`, GSUB and glyph names."""

    def __init__(self, data: bytes, face_index: int) -> None:
        self._data, self._face_index = data, face_index
        sfnt = SfntReader(data, face_index)
        glyphs = truetype.parse_glyph_tables(sfnt[b"cmap"], sfnt[b"post"])
        outline_tables = (
            cff.read_glyph_tables(sfnt[b"CFF "]) if b"CFF " in sfnt.directory else glyphs
        )
        self.by_unicode, self.by_cid = glyphs.by_unicode, outline_tables.by_cid
        self.by_name = {name: glyph_id for glyph_id, name in outline_tables.names.items()}
        self._characters: dict[int, list[str]] = {}
        for code, glyph_id in sorted(self.by_unicode.items()):
            if code <= 0x10FFFF and is_text_character(chr(code)):
                self._characters.setdefault(glyph_id, []).append(chr(code))
        self._characters.update(_get_symbol_texts(self._characters, outline_tables.names))

    def get_texts(self, glyph_id: int) -> list[str]:
        """Return the characters of `glyph_id` in code point order, or else its text from GSUB."""
        characters = [c for c in self._characters.get(glyph_id, ()) if not has_private_use(c)]
        if characters and not _GSUB_REUSED_CHARACTER.match(characters[0]):
            return characters
        derived = self._derived_texts.get(glyph_id)
        return characters if characters and derived else [] if derived is None else [derived]

    def iter_glyph_ids(self, mapped_text: str | None) -> Iterator[int]:
        """Yield the default glyph of `mapped_text`, then its variants, such as regional forms."""
        if (
            mapped_text
            and len(mapped_text) == 1
            and (glyph_id := self.by_unicode.get(ord(mapped_text)))
        ):
            yield glyph_id
            yield from self._variants.get(glyph_id, ())[:_MAX_VARIANTS]

    def is_skeleton(self, glyph_id: int) -> bool:
        """Return True if several letters share `glyph_id` as a body: Nastaliq's reh and zain."""
        return not self.get_texts(glyph_id) and any(
            map(_GSUB_REUSED_CHARACTER.match, self.get_source_characters(glyph_id))
        )

    def is_filler(self, glyph_id: int) -> bool:
        """Return True if GSUB inserts the blank `glyph_id` as a spacer or a placeholder."""
        return not any(self.get_texts(glyph_id)) and glyph_id in self._source_glyphs

    def get_source_characters(self, glyph_id: int) -> str:
        """Return every character that GSUB may turn into `glyph_id`: a and A for a small cap."""
        visited, pending = {glyph_id}, [glyph_id]
        while pending:
            unvisited = self._source_glyphs.get(pending.pop(), set()) - visited
            visited |= unvisited
            pending += unvisited
        return "".join(c for source_id in visited for c in self._characters.get(source_id, ()))

    @cached_property
    def _derived_texts(self) -> dict[int, str]:
        cmap_texts = {
            glyph_id: min(c, key=has_private_use) for glyph_id, c in self._characters.items()
        }
        try:
            return gsub.derive_glyph_texts(self._data, cmap_texts, self._face_index)
        except Exception as error:  # fontTools raises arbitrary exceptions; the cmap stays usable
            log_skipped("the GSUB of a reference font", error)
            return cmap_texts

    @cached_property
    def _source_glyphs(self) -> dict[int, set[int]]:
        try:
            return gsub.find_source_glyphs(self._data, self._face_index)
        except Exception as error:
            log_skipped("the GSUB of a reference font", error)
            return {}

    @cached_property
    def _variants(self) -> dict[int, list[int]]:
        variants: dict[int, list[int]] = {}
        for output_id, sources in self._source_glyphs.items():
            for source in sources:
                variants.setdefault(source, []).append(output_id)
        return variants


def has_private_use(text: str) -> bool:
    return any(unicodedata.category(character) == "Co" for character in text)


def _get_symbol_texts(
    characters: Mapping[int, list[str]], names: Mapping[int, str]
) -> dict[int, list[str]]:
    """Return texts from the glyph `names`, if most of them contradict the `cmap`.

    A symbol font's `cmap` maps keyboard characters: `alpha` is at "a".
    """
    latin_names = {i: names[i] for i, c in characters.items() if c[0] <= "\xff" and i in names}
    name_texts = {
        i: glyph_name_to_unicode(n) or dingbat_to_unicode(n) for i, n in latin_names.items()
    }
    conflicts = {i: [text] for i, text in name_texts.items() if text and text not in characters[i]}
    return conflicts if 2 * len(conflicts) > len(latin_names) else {}


class ReferenceFace:
    def __init__(self, location: FaceLocation) -> None:
        self._data, self._face_index = location.path.read_bytes(), location.face_index
        self._sfnt = SfntReader(self._data, location.face_index)
        self._scale = self._sfnt.units_per_em / 1000
        self._advances, self._bearings = self._sfnt.read_metrics()
        self._glyph_set: GlyphSet = load_glyph_set(self._data, location.face_index)
        self.file_name = location.path.name

    @cached_property
    def reverse_cmap(self) -> ReverseCmap:
        return ReverseCmap(self._data, self._face_index)

    def has_advance(self, glyph_id: int, advance: float) -> bool:
        if not 0 < glyph_id < len(self._advances):
            return False
        return abs(self._advances[glyph_id] / self._scale - advance) <= POINT_TOLERANCE

    def has_outline(self, glyph_id: int, fingerprint: OutlineFingerprint) -> bool:
        """Return True if `glyph_id` matches `fingerprint`. Blank glyphs match by advance."""
        if not 0 < glyph_id < len(self._advances):
            return False
        if not fingerprint.points and not self.has_advance(glyph_id, fingerprint.advance):
            return False
        try:
            return matches_fingerprint(partial(self._glyph_set.draw, glyph_id), fingerprint)
        # fontTools raises arbitrary exceptions; a broken glyph matches none
        except Exception as error:
            log_skipped(f"a glyph of reference font {self.file_name!a}", error)
            return False

    def find_by_outline(self, fingerprint: OutlineFingerprint) -> Iterator[int]:
        """Yield every glyph ID with the outline and the advance width of `fingerprint`."""
        candidates = islice(self._iter_candidates(fingerprint), MAX_CANDIDATES)
        return (glyph_id for glyph_id in candidates if self.has_outline(glyph_id, fingerprint))

    def _iter_candidates(self, fingerprint: OutlineFingerprint) -> Iterator[int]:
        min_top, max_top = (
            fingerprint.top[0] - 2 * POINT_TOLERANCE,
            fingerprint.top[1] + 2 * POINT_TOLERANCE,
        )
        for advance in to_font_units(fingerprint.advance, fingerprint.advance, self._scale):
            for bearing in to_font_units(*fingerprint.left, self._scale):
                for glyph_id in self._glyph_ids_by_metrics.get((advance, bearing), ()):
                    top = self._get_y_max(glyph_id) if fingerprint.points else None
                    if top is None or min_top <= top <= max_top:
                        yield glyph_id

    @cached_property
    def _glyph_ids_by_metrics(self) -> dict[tuple[int, int], list[int]]:
        ids_by_metrics: dict[tuple[int, int], list[int]] = {}
        for glyph_id, pair in enumerate(zip(self._advances, self._bearings, strict=False)):
            ids_by_metrics.setdefault(pair, []).append(glyph_id)
        return ids_by_metrics

    def _get_y_max(self, glyph_id: int) -> float | None:
        """Return the top of `glyph_id` without drawing the glyph.

        It narrows the search where thousands of ideographs share an advance and a side bearing.
        """
        if isinstance(self._glyph_set, TrueTypeGlyphSet):
            return self._glyph_set.get_y_max(glyph_id)
        return (
            self._cff_glyph_y_maxima[glyph_id] / self._scale
            if glyph_id < len(self._cff_glyph_y_maxima)
            else None
        )

    @cached_property
    def _cff_glyph_y_maxima(self) -> list[int]:
        """Each glyph's top, from a CJK font's VORG and top bearings. CFF has no glyph bboxes."""
        table = self._sfnt[b"VORG"]
        if not table:
            return []
        default_origin, count = struct.unpack_from(">hH", table, 4)
        origins = dict(struct.iter_unpack(">Hh", table[8 : 8 + 4 * count]))
        bearings = self._sfnt.read_metrics(vertical=True)[1]
        return [
            origins.get(glyph_id, default_origin) - bearing
            for glyph_id, bearing in enumerate(bearings)
        ]


def open_faces(locations: Iterable[FaceLocation]) -> Iterator[ReferenceFace]:
    return filter(None, map(_open_face, locations))


@lru_cache(MAX_OPEN_FACES)
def _open_face(location: FaceLocation) -> ReferenceFace | None:
    try:
        return ReferenceFace(location)
    except Exception as error:  # fontTools raises arbitrary exceptions
        log_skipped(f"reference font {str(location.path)!a}", error)
        return None
