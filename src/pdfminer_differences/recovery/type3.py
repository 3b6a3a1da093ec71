"""Recognizes Type 3 glyphs, whose glyph space may have any scale and may be flipped."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from statistics import median
from typing import NamedTuple

from pdfminer_differences.data.base_encodings import SINGLE_BYTE_CODES
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.recovery import recognizer
from pdfminer_differences.recovery.bitmap_set import GlyphBitmapSet
from pdfminer_differences.recovery.glyph_bitmap import IMAGE_SIZE, Array, GlyphBitmap
from pdfminer_differences.recovery.network import MIN_CONFIDENCE
from pdfminer_differences.recovery.rasterizer import rasterize_type3_glyph
from pdfminer_differences.recovery.recognizer import Recognition

# Typical heights in ems, of letters whose shape alone shows their case.
LETTER_HEIGHTS_EM = dict.fromkeys("aemnru", 0.47) | dict.fromkeys("bdhkABDEFGHLMNRT234578", 0.7)
_METRICS_OPERATOR = re.compile(rb"d[01]")
_SAMPLE_SIZE = 16  # rasterizing is slow, and this many glyphs nearly always include such letters
# Of mean confidence: many glyphs are also valid when flipped, such as o, H and b.
_FLIP_CONFIDENCE_MARGIN = 0.1
# A round letter's overshoot, plus two pixels of a low-resolution bitmap.
_BASELINE_TOLERANCE_EM = 0.06
_MIN_ON_BASELINE_RATIO = 0.7  # below 1, since a misrecognized p or g has a descender
_GLYPH_HEIGHT_RANGE_EM = 0.05, 3  # from a period to a large bracket

LineMetrics = tuple[float, float]  # the em and the baseline

_WINDOW_RADIUS = 6  # glyphs on each side: enough to include a few letters without descenders
_DEFAULT_BEARING_EM = 0.03  # typical of a text font


class _GlyphSpace(NamedTuple):
    is_flipped: bool
    em_per_unit: float | None  # None if unknown
    has_baseline: bool


class Type3BitmapSet(GlyphBitmapSet):
    @property
    def lacks_baseline(self) -> bool:
        return not self._glyph_space.has_baseline

    def is_non_blank(self, key: int) -> bool:
        # To avoid rasterizing, assume that a procedure with more than its metrics line paints.
        return b"\n" in glyphs.read_char_proc(self.font, key).strip() or super().is_non_blank(key)

    def normalize_orientation(self, bitmap: GlyphBitmap) -> GlyphBitmap:
        return bitmap.flip_vertically() if self._glyph_space.is_flipped else bitmap

    @property
    def _em_per_unit(self) -> float:
        return abs(self.font.dictionary.matrix[0])

    def _render_bitmap(self, key: int, size: int = IMAGE_SIZE) -> GlyphBitmap | None:
        graphics = glyphs.draw_type3_glyph(self.font, key)
        return graphics and rasterize_type3_glyph(
            graphics, self.font.dictionary.widths.get(key, 0), size
        )

    def _compute_fingerprint(self, key: int) -> Hashable:
        """Use the procedure after its metrics, or the bitmap if it invokes a named XObject."""
        body = _METRICS_OPERATOR.split(glyphs.read_char_proc(self.font, key), 1)[-1].strip()
        bitmap = self.get_bitmap(key) if b" Do" in body else None
        return bitmap.identity if bitmap and not bitmap.is_blank else body or None

    def _list_keys(self) -> Iterable[int]:
        return sorted(self.font.dictionary.differences) or SINGLE_BYTE_CODES

    def _recognize_bitmaps(self, bitmaps: dict[int, GlyphBitmap]) -> Sequence[Recognition]:
        if self.lacks_baseline:
            return []
        scale = self._glyph_space.em_per_unit
        return recognizer.recognize_glyphs(
            [
                self.normalize_orientation(bitmap).scale_metrics(scale or 1)
                for bitmap in bitmaps.values()
            ],
            has_em_metrics=bool(scale),
        )

    def _classify_bitmaps(self, bitmaps: Sequence[GlyphBitmap]) -> Iterable[Array]:
        scale = None if self.lacks_baseline else self._glyph_space.em_per_unit
        upright = [
            self.normalize_orientation(bitmap).scale_metrics(scale or 1) for bitmap in bitmaps
        ]
        return recognizer.classify_bitmaps(upright, has_em_metrics=bool(scale))

    @cached_property
    def _glyph_space(self) -> _GlyphSpace:
        """The font's orientation, scale and baseline, estimated from a sample of its letters."""
        keys = [key for key in self._list_keys() if glyphs.read_char_proc(self.font, key)]
        sample = (self.get_bitmap(key) for key in keys[:: len(keys) // _SAMPLE_SIZE or 1])
        bitmaps = [bitmap for bitmap in sample if bitmap and not bitmap.is_blank]
        if not bitmaps:
            return _GlyphSpace(False, None, True)
        is_flipped, bitmaps, (labels, confidences) = self._detect_orientation(bitmaps)
        letters = [
            (LETTER_HEIGHTS_EM[label] / (bitmap.top - bitmap.bottom), bitmap.bottom)
            for bitmap, label, confidence in zip(bitmaps, labels, confidences, strict=True)
            if label in LETTER_HEIGHTS_EM and confidence > MIN_CONFIDENCE
        ]
        if not letters:  # use /FontMatrix if it gives the glyphs a plausible size
            declared_scale, (min_height, max_height) = (
                abs(self.font.dictionary.matrix[3]),
                _GLYPH_HEIGHT_RANGE_EM,
            )
            if (
                min_height
                < declared_scale * max(bitmap.top - bitmap.bottom for bitmap in bitmaps)
                < max_height
            ):
                return _GlyphSpace(is_flipped, declared_scale, True)
            # Renumbered fonts, which have no baseline, have no advances either.
            return _GlyphSpace(is_flipped, None, all(bitmap.advance for bitmap in bitmaps))
        baseline_count = sum(
            abs(bottom * unit) < _BASELINE_TOLERANCE_EM for unit, bottom in letters
        )
        measured_scale = median(unit for unit, _ in letters)
        return _GlyphSpace(
            is_flipped, measured_scale, baseline_count > _MIN_ON_BASELINE_RATIO * len(letters)
        )

    def _detect_orientation(
        self, bitmaps: list[GlyphBitmap]
    ) -> tuple[bool, list[GlyphBitmap], tuple[list[str], Array]]:
        """Return True if flipping improves recognition, the upright bitmaps, and their labels."""
        flipped = [bitmap.flip_vertically() for bitmap in bitmaps]
        original_result, flipped_result = (
            recognizer.classify_by_shape(bitmaps),
            recognizer.classify_by_shape(flipped),
        )
        if flipped_result[1].mean() > original_result[1].mean() + _FLIP_CONFIDENCE_MARGIN:
            return True, flipped, flipped_result
        return False, bitmaps, original_result


class GlyphOccurrence(NamedTuple):
    glyph: Hashable
    bitmap: GlyphBitmap  # its bbox is in page space


class _MeasuredOccurrence(NamedTuple):
    glyph: Hashable
    bitmap: GlyphBitmap
    baseline: float
    em: float


def recognize_lines(
    runs: Sequence[list[GlyphOccurrence]],
) -> tuple[dict[Hashable, Recognition], list[LineMetrics]]:
    """Return each glyph's recognition, and the metrics of each line in `runs`.

    Renumbered bitmap fonts declare no baseline, size or advance, so these come from the page.
    """
    bitmaps = dict(occurrence for run in runs for occurrence in run)
    classifications = zip(
        bitmaps.items(), *recognizer.classify_by_shape(list(bitmaps.values())), strict=True
    )
    ems = {
        glyph: (bitmap.top - bitmap.bottom) / LETTER_HEIGHTS_EM[label]
        for (glyph, bitmap), label, confidence in classifications
        if label in LETTER_HEIGHTS_EM and confidence > MIN_CONFIDENCE
    }
    lines = [list(_measure_line(run, ems)) for run in runs]
    measurements = defaultdict(list)
    for glyph, bitmap, baseline, em in (
        occurrence_metrics for line in lines for occurrence_metrics in line
    ):
        measurements[glyph].append((bitmap.bottom - baseline, em))
    em_bitmaps = [
        _convert_to_em_units(bitmaps[glyph], *map(median, zip(*measurements[glyph], strict=True)))
        for glyph in bitmaps
    ]
    recognitions = dict(
        zip(bitmaps, recognizer.recognize_glyphs(em_bitmaps, is_single_font=False), strict=True)
    )
    return recognitions, [
        (
            float(median(measured.em for measured in line)),
            float(median(measured.baseline for measured in line)),
        )
        for line in lines
    ]


def _measure_line(
    run: list[GlyphOccurrence], ems: dict[Hashable, float]
) -> Iterator[_MeasuredOccurrence]:
    for index, (glyph, bitmap) in enumerate(run):
        window = run[max(index - _WINDOW_RADIUS, 0) : index + _WINDOW_RADIUS + 1]
        letters = [other for other in window if other.glyph in ems]
        if letters:
            em = median([ems[other.glyph] for other in letters])
        else:
            em = (
                max(other.bitmap.top - other.bitmap.bottom for other in window)
                / LETTER_HEIGHTS_EM["A"]
            )
        yield _MeasuredOccurrence(
            glyph, bitmap, median([other.bitmap.bottom for other in letters or window]), em
        )


def _convert_to_em_units(bitmap: GlyphBitmap, bottom: float, em: float) -> GlyphBitmap:
    left = _DEFAULT_BEARING_EM * em
    bbox = (left, bottom, left + bitmap.right - bitmap.left, bottom + bitmap.top - bitmap.bottom)
    return GlyphBitmap(bitmap.image, *bbox, 0).scale_metrics(1 / em)
