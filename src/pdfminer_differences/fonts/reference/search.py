"""Finds the reference face that a PDF font was made from, by outlines or by widths."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.programs.glyph_sets import (
    GlyphKey,
    GlyphSet,
    PathPen,
    TrueTypeGlyphSet,
    load_glyph_set,
)
from pdfminer_differences.fonts.programs.outline_fingerprint import (
    OutlineFingerprint,
    compute_fingerprint,
)
from pdfminer_differences.fonts.reference.face import ReferenceFace, open_faces
from pdfminer_differences.fonts.reference.font_index import FontIndex

MAX_FACES_TRIED = 12  # by name, and again by metrics
_PROBE_COUNT = 8  # glyphs; half must match, since a font's versions differ in a few
# Without a matching name, require this many points: simple outlines match by chance, such as one
# font's l and another's I. A rectangle has 8.
_MIN_POINTS_WITHOUT_NAME = 24
_MIN_WIDTH_MATCH_RATIO = 0.9  # a font's versions differ in a few widths


class EmbeddedOutlines:
    """The outlines of a PDF font, from its font program or its Type 3 glyph procedures."""

    def __init__(self, font: Font) -> None:
        self._font = font
        self._glyph_set: GlyphSet | None = (
            _Type3GlyphSet(font)
            if font.dictionary.char_procs
            else font.read_program(load_glyph_set)
        )
        self.non_blank_keys = self._glyph_set.list_non_blank() if self._glyph_set else ()

    def get_key(self, code: int) -> GlyphKey | None:
        """Return the glyph key of `code`, or None for .notdef, which has no text."""
        if self._font.dictionary.char_procs:
            return code
        key = glyphs.get_outline_key(self._font, code)
        return None if key in (0, ".notdef") else key

    def get_mapped_text(self, key: GlyphKey) -> str | None:
        """Return the ToUnicode text of a Type 3 glyph, which has no glyph ID to look up."""
        return self._font.to_unicode.get(int(key)) if self._font.dictionary.char_procs else None

    def compute_fingerprint(self, key: GlyphKey) -> OutlineFingerprint | None:
        glyph_set = self._glyph_set
        try:
            fingerprint = compute_fingerprint(partial(glyph_set.draw, key)) if glyph_set else None
        except LookupError:  # the subset lacks the glyph, or it is a bitmap
            return None
        except Exception as error:  # fontTools raises arbitrary exceptions
            log_skipped("a glyph", error)
            return None
        if fingerprint and isinstance(glyph_set, TrueTypeGlyphSet):
            return fingerprint._replace(left=(glyph_set.get_left_side_bearing(int(key)),) * 2)
        return fingerprint


class _Type3GlyphSet:
    """Type 3 glyphs as outlines. Chromium embeds CFF and variable fonts this way."""

    def __init__(self, font: Font) -> None:
        self._font = font

    def list_non_blank(self) -> Sequence[GlyphKey]:
        font_dictionary = self._font.dictionary
        return sorted(
            code for code in font_dictionary.differences if font_dictionary.widths.get(code)
        )

    def draw(self, key: GlyphKey, pen: PathPen) -> float:
        font_dictionary, graphics = (
            self._font.dictionary,
            glyphs.draw_type3_glyph(self._font, int(key)),
        )
        if graphics is None or graphics.bitmaps:
            raise LookupError("no outline")
        pen.set_matrix(font_dictionary.matrix)
        for path in graphics.paths:
            for command, coordinates in path.segments:
                points = list(zip(coordinates[::2], coordinates[1::2], strict=True))
                if command == "M":
                    pen.closePath()
                    pen.moveTo(*points)
                elif command == "L":
                    pen.lineTo(*points)
                elif command == "C":
                    pen.curveTo(*points)
        pen.closePath()
        return 1000 * font_dictionary.matrix[0] * font_dictionary.widths.get(int(key), 0)


class _Probe(NamedTuple):
    key: GlyphKey
    fingerprint: OutlineFingerprint
    mapped_text: str | None


def find_face_by_outlines(
    font: Font, embedded: EmbeddedOutlines, font_index: FontIndex
) -> ReferenceFace | None:
    """Return the face that matches the `embedded` outlines, searching by name, then by metrics."""
    probes = _select_probes(embedded)
    if not probes:
        return None
    min_matches = (len(probes) + 1) // 2
    face = _select_best_face(
        open_faces(font_index.find_by_name(_get_font_names(font))), probes, min_matches
    )
    fingerprints = [probe.fingerprint for probe in probes]
    if (
        face
        or sum(len(fingerprint.points) for fingerprint in fingerprints) < _MIN_POINTS_WITHOUT_NAME
    ):
        return face
    return _select_best_face(
        open_faces(font_index.find_by_metrics(fingerprints, min_matches)), probes, min_matches
    )


def find_face_by_widths(font: Font, font_index: FontIndex) -> ReferenceFace | None:
    """Return the face that matches the name and the widths of a non-embedded `font`.

    This applies only if its CIDs can only be the glyph IDs of the original font.
    """
    if not font.dictionary.composite or font.collection:
        return None
    widths = [
        (glyphs.get_glyph_id_for_cid(font, cid), w)
        for cid, w in font.dictionary.widths.items()
        if w
    ]
    widths = [(glyph_id, width) for glyph_id, width in widths if glyph_id]
    for face in islice(open_faces(font_index.find_by_name(_get_font_names(font))), MAX_FACES_TRIED):
        if widths and sum(
            face.has_advance(*pair) for pair in widths
        ) >= _MIN_WIDTH_MATCH_RATIO * len(widths):
            return face
    return None


def _get_font_names(font: Font) -> tuple[str, ...]:
    return font.dictionary.name, *font.dictionary.other_names


def _select_probes(embedded: EmbeddedOutlines) -> list[_Probe]:
    """Return glyphs to compare, spread over the font: a family shares its first glyphs."""
    keys = embedded.non_blank_keys[:: len(embedded.non_blank_keys) // _PROBE_COUNT or 1][
        -_PROBE_COUNT:
    ]
    fingerprints = ((key, embedded.compute_fingerprint(key)) for key in keys)
    return [
        _Probe(key, t, embedded.get_mapped_text(key)) for key, t in fingerprints if t and t.points
    ]


def _select_best_face(
    faces: Iterable[ReferenceFace], probes: list[_Probe], min_matches: int
) -> ReferenceFace | None:
    best = None
    for face in islice(faces, MAX_FACES_TRIED):
        mismatch_count = sum(islice(_iter_mismatches(face, probes), len(probes) - min_matches + 1))
        if not mismatch_count:
            return face
        if len(probes) - mismatch_count >= min_matches:
            best, min_matches = face, len(probes) - mismatch_count + 1
    return best


def _iter_mismatches(face: ReferenceFace, probes: list[_Probe]) -> Iterator[int]:
    """Yield 1 for each of `probes` that `face` lacks.

    Try the expected glyph ID before a search, which draws a hundred glyphs in a CJK font.
    """
    for key, fingerprint, mapped_text in probes:
        glyph_ids = (
            face.reverse_cmap.iter_glyph_ids(mapped_text)
            if mapped_text
            else [key]
            if isinstance(key, int)
            else []
        )
        matches_expected_id = any(face.has_outline(glyph_id, fingerprint) for glyph_id in glyph_ids)
        if not matches_expected_id and not any(face.find_by_outline(fingerprint)):
            yield 1
