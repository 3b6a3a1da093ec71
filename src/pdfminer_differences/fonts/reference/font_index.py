"""An index of the reference fonts' names and metrics, to select the faces worth opening."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from math import ceil, floor
from pathlib import Path
from typing import NamedTuple

from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.fonts.font import strip_subset_tag
from pdfminer_differences.fonts.programs.outline_fingerprint import (
    POINT_TOLERANCE,
    OutlineFingerprint,
)
from pdfminer_differences.fonts.programs.sfnt import (
    SfntReader,
    count_faces,
    iter_font_files,
    unpack_array,
)

_MAX_CACHED_INDEXES = 4  # a process seldom uses more than one value of the option
_MAX_RANGE_UNITS = 64  # each value is looked up, and a control point may lie anywhere
_EXACT_TOLERANCE = 0.01  # thousandths of an em
_REGULAR_WEIGHT = 400
_CMAP_SUFFIX = r"-Identity-[HV]$"
# PDFs and fonts differ in these: "Arial,Bold" is "Arial-BoldMT".
_NAME_NOISE = r"[\W_]|regular|(ps)?mt$|ps(?=-)"


class FaceLocation(NamedTuple):
    path: Path
    face_index: int  # within a font collection


class _MetricsSummary:
    """The set of (advance width, left side bearing) pairs in a face, packed as integers."""

    __slots__ = ("_pairs", "scale", "weight_distance")

    def __init__(self, sfnt: SfntReader) -> None:
        self.scale = sfnt.units_per_em / 1000
        table, end = sfnt[b"hmtx"], 4 * sfnt.read_uint16(b"hhea", 34)
        pairs = set(unpack_array("I", table[:end]))  # the advance is the upper half
        last_advance_bits = int.from_bytes(table[end - 4 : end - 2], "big") << 16
        pairs.update(last_advance_bits | bearing for bearing in set(unpack_array("H", table[end:])))
        self._pairs = array("I", sorted(pairs))
        self.weight_distance = abs(sfnt.read_uint16(b"OS/2", 4) - _REGULAR_WEIGHT)

    def contains_any(self, ranges: list[range]) -> bool:
        pairs = self._pairs
        for pair_range in ranges:
            index = bisect_left(pairs, pair_range.start)
            if index < len(pairs) and pairs[index] < pair_range.stop:
                return True
        return False


def _compute_metric_ranges(
    fingerprint: OutlineFingerprint, scale: float, tolerance: float
) -> list[range]:
    """Return the ranges of packed pairs that match `fingerprint`.

    Bearings are packed as unsigned integers, so negative ones sort last.
    """
    bearings = to_font_units(*fingerprint.left, scale, tolerance)
    low, high = bearings.start, bearings.stop
    halves = [(max(low, 0), high), (low + 0x10000, min(high, 0) + 0x10000)]
    return [
        range((advance << 16) + start, (advance << 16) + stop)
        for advance in to_font_units(fingerprint.advance, fingerprint.advance, scale, tolerance)
        for start, stop in halves
        if start < stop
    ]


def to_font_units(
    low: float, high: float, scale: float, tolerance: float = POINT_TOLERANCE
) -> range:
    """Convert `low` to `high`, in thousandths of an em, to a range of font units.

    `tolerance` allows for rounding.
    """
    return range(ceil((low - tolerance) * scale), floor((high + tolerance) * scale) + 1)[
        :_MAX_RANGE_UNITS
    ]


class FontIndex:
    def __init__(self, paths: tuple[str, ...]) -> None:
        self._files = list(iter_font_files(paths))

    def find_by_name(self, names: Sequence[str]) -> list[FaceLocation]:
        keys = filter(None, map(_normalize_name, names))
        return list(
            dict.fromkeys(
                location for key in keys for location in self._locations_by_name.get(key, ())
            )
        )

    def find_by_metrics(
        self, fingerprints: Sequence[OutlineFingerprint], min_matches: int
    ) -> list[FaceLocation]:
        """Return the faces whose metrics match at least `min_matches` fingerprints, best first.

        On a tie, prefer the regular weight: every weight of a CJK family matches any ideograph.
        """

        @cache  # fonts have few distinct unitsPerEm values
        def get_metric_ranges(scale: float, tolerance: float) -> list[list[range]]:
            return [
                _compute_metric_ranges(fingerprint, scale, tolerance)
                for fingerprint in fingerprints
            ]

        ranked = []
        for location, metrics in self._metrics:
            mismatch_count = 0
            for ranges in get_metric_ranges(metrics.scale, POINT_TOLERANCE):
                mismatch_count += not metrics.contains_any(ranges)
                if mismatch_count > len(fingerprints) - min_matches:
                    break
            else:
                exact_count = sum(
                    map(metrics.contains_any, get_metric_ranges(metrics.scale, _EXACT_TOLERANCE))
                )
                ranked.append(((mismatch_count, -exact_count, metrics.weight_distance), location))
        return [location for _, location in sorted(ranked, key=lambda pair: pair[0])]

    @cached_property
    def _locations_by_name(self) -> dict[str, list[FaceLocation]]:
        locations_by_name: dict[str, list[FaceLocation]] = {}
        for path in self._files:
            for location, names in _read_faces(path, _read_names):
                for key in set(map(_normalize_name, names)):
                    locations_by_name.setdefault(key, []).append(location)
        return locations_by_name

    @cached_property
    def _metrics(self) -> list[tuple[FaceLocation, _MetricsSummary]]:
        return [pair for path in self._files for pair in _read_faces(path, _read_distinct_metrics)]


@lru_cache(_MAX_CACHED_INDEXES)
def get_font_index(paths: tuple[str, ...]) -> FontIndex:
    return FontIndex(paths)


def _read_faces[T](
    path: Path, read: Callable[[list[SfntReader]], dict[int, T]]
) -> list[tuple[FaceLocation, T]]:
    try:
        with path.open("rb") as file:
            values = read([SfntReader(file, face_index) for face_index in range(count_faces(file))])
    except Exception as error:  # a font directory may contain arbitrary files
        log_skipped(f"reference font {str(path)!a}", error)
        return []
    return [(FaceLocation(path, face_index), value) for face_index, value in values.items()]


def _read_names(faces: list[SfntReader]) -> dict[int, set[str]]:
    return {
        face_index: face.read_names()
        for face_index, face in enumerate(faces)
        if b"name" in face.directory
    }


def _read_distinct_metrics(faces: list[SfntReader]) -> dict[int, _MetricsSummary]:
    """Return metrics by face index, for the first face that uses each outline table."""
    first_faces: dict[object, int] = {}
    for face_index, face in enumerate(faces):
        first_faces.setdefault(
            face.directory.get(b"glyf") or face.directory.get(b"CFF "), face_index
        )
    return {
        face_index: _MetricsSummary(faces[face_index])
        for outline_table, face_index in first_faces.items()
        if outline_table
    }


def _normalize_name(name: str) -> str:
    return re.sub(_NAME_NOISE, "", re.sub(_CMAP_SUFFIX, "", strip_subset_tag(name)).lower())
