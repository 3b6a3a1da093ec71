"""The glyph bitmaps of a PDF font, rasterized and recognized on demand."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from pdfminer_differences.data.base_encodings import SINGLE_BYTE_CODES
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.recovery import recognizer
from pdfminer_differences.recovery.glyph_bitmap import IMAGE_SIZE, Array, GlyphBitmap
from pdfminer_differences.recovery.network import MIN_CONFIDENCE
from pdfminer_differences.recovery.recognizer import Recognition

if TYPE_CHECKING:
    from pdfminer_differences.recovery.cjk import CjkRecognizer

# A large font is recognized in groups of glyphs, on demand. A simple font is one group.
_GROUP_SIZE = 300
_MAX_KEY_COUNT = 2000  # bounds the time spent on one font
_MAX_SMALL_SUBSET_SIZE = 100  # glyphs; a page draws most of these
_CONTEXT_SAMPLE_SIZE = 12
# In ASCII, the lowercase letters are one such range, and the uppercase another.
_KEY_RANGE_SIZE = 32
# Distinct characters with one outline, such as Latin, Greek and Cyrillic A.
_MAX_HOMOGLYPH_COUNT = 3
# Advances, in ems. Ideographs have 1 and Hangul about 0.9; proportional kana may be narrower.
_FULL_WIDTH_EM, _MIN_CJK_ADVANCE_EM, _MIN_KANA_ADVANCE_EM = 0.97, 0.8, 0.6
_MIN_LETTER_PROBABILITY = 0.2  # below this for every label, a glyph may be CJK
_CJK_SAMPLE_SIZE = 24  # glyphs; enough to distinguish the four languages
_MAX_CACHED_OUTLINES = 20_000  # outlines, which take about 7 MB

# Label probabilities by outline digest. Most fonts are subsets of a few typefaces.
_classification_cache: dict[bytes | None, dict[str, float]] = {}


class GlyphBitmapSet:
    """A glyph's key is its code, or its CID in a composite font."""

    def __init__(self, font: Font) -> None:
        self.font = font
        self._bitmaps: dict[int, GlyphBitmap | None] = {}
        self._classifications: dict[int, dict[str, float]] = {}
        self._groups: dict[int, dict[int, Recognition]] = {}
        self._cjk_recognitions: dict[int, Recognition] = {}

    def get_bitmap(self, key: int) -> GlyphBitmap | None:
        if key not in self._bitmaps:
            self._bitmaps[key] = self.font.try_read("a glyph", lambda: self._render_bitmap(key))
        return self._bitmaps[key]

    def recognize_glyph(self, key: int) -> Recognition | None:
        if self._get_advance(key) >= _MIN_KANA_ADVANCE_EM and self._cjk_recognizer:
            recognition = self._recognize_cjk(self._cjk_recognizer, key)
            if self._get_advance(key) >= _MIN_CJK_ADVANCE_EM or (
                recognition and not (recognition.text or "").isascii()
            ):
                return recognition
        group_index = bisect_left(self._non_cjk_keys, key) // _GROUP_SIZE
        if group_index not in self._groups:
            self._groups[group_index] = self.recognize_keys(
                self._non_cjk_keys[group_index * _GROUP_SIZE : (group_index + 1) * _GROUP_SIZE]
            )
        return self._groups[group_index].get(key)

    def recognize_with_sample(self, key: int) -> Recognition | None:
        """Recognize `key` with a small sample of the font as context for script and metrics."""
        if self._get_advance(key) >= _FULL_WIDTH_EM and self._cjk_recognizer:
            return self.recognize_glyph(key)
        context_keys = self.non_blank_keys[:: len(self.non_blank_keys) // _CONTEXT_SAMPLE_SIZE + 1]
        return self.recognize_keys(sorted({key, *context_keys})).get(key)

    def classify_glyph(self, key: int) -> Mapping[str, float]:
        """Return the probable labels of `key`, without font context. Empty for a blank glyph."""
        if key not in self._classifications:
            if (cached := _classification_cache.get(self._hash_outline(key))) is not None:
                return cached
            self._classify_keys(
                [other for other in self._select_batch(key) if other not in self._classifications]
            )
        return self._classifications[key]

    def _classify_keys(self, keys: list[int]) -> None:
        if len(_classification_cache) > _MAX_CACHED_OUTLINES:
            _classification_cache.clear()
        digests = {key: self._hash_outline(key) for key in keys}
        self._classifications |= {
            key: _classification_cache.get(outline, {}) for key, outline in digests.items()
        }
        uncached_keys = (key for key in keys if digests[key] not in _classification_cache)
        bitmaps = {
            key: bitmap
            for key in uncached_keys
            if (bitmap := self.get_bitmap(key)) and not bitmap.is_blank
        }
        for key, probabilities in zip(
            bitmaps, self._classify_bitmaps(list(bitmaps.values())) if bitmaps else (), strict=True
        ):
            self._classifications[key] = recognizer.select_probable_labels(probabilities)
            if digests[key]:
                _classification_cache[digests[key]] = self._classifications[key]

    def _select_batch(self, key: int) -> list[int]:
        """Return the keys to classify with `key`: all of a small subset, or else a key range."""
        nearby_keys = (
            other
            for other in self.declared_keys
            if other // _KEY_RANGE_SIZE == key // _KEY_RANGE_SIZE
        )
        return list(dict.fromkeys([key, *(self._small_subset_keys or nearby_keys)]))

    def is_placeholder(self, key: int) -> bool:
        """Return True if many codes share the outline of `key`, so that it identifies none."""
        if not (copy_count := self._fingerprint_counts.get(self._compute_fingerprint(key))):
            return False
        return copy_count > _MAX_HOMOGLYPH_COUNT or 1 < copy_count == sum(
            self._fingerprint_counts.values()
        )

    @cached_property
    def declared_keys(self) -> list[int]:
        """The keys in the font's widths and ToUnicode CMap."""
        # ToUnicode adds the glyphs of default width, which a composite font does not list.
        wide_keys = [
            key
            for key, width in islice(self.font.dictionary.widths.items(), _MAX_KEY_COUNT)
            if width
        ]
        return list(
            dict.fromkeys([*wide_keys, *islice(self.font.to_unicode.get_codes(), _MAX_KEY_COUNT)])
        )

    @cached_property
    def _small_subset_keys(self) -> list[int]:
        keys = (
            list(filter(self.is_non_blank, self.declared_keys))
            if len(self.declared_keys) <= len(SINGLE_BYTE_CODES)
            else []
        )
        return keys if len(keys) <= _MAX_SMALL_SUBSET_SIZE else []

    @cached_property
    def _fingerprint_counts(self) -> Counter[Hashable]:
        keys = self.declared_keys or self.non_blank_keys  # an OCR layer's font lists none
        fingerprints = map(
            self._compute_fingerprint, islice(filter(self.is_non_blank, keys), _GROUP_SIZE)
        )
        return Counter(filter(None, fingerprints))

    def recognize_keys(self, keys: Iterable[int]) -> dict[int, Recognition]:
        bitmaps = {
            key: bitmap for key in keys if (bitmap := self.get_bitmap(key)) and not bitmap.is_blank
        }
        return dict(zip(bitmaps, self._recognize_bitmaps(bitmaps), strict=False))

    @cached_property
    def non_blank_keys(self) -> list[int]:
        """The keys of the glyphs that paint something."""
        return [key for key in self._list_keys() if self.is_non_blank(key)]

    @property
    def lacks_baseline(self) -> bool:
        return False

    def is_cjk(self, key: int) -> bool:
        """Return True if `key` is a wide glyph of a Chinese, Japanese or Korean font."""
        return self._get_advance(key) >= _MIN_CJK_ADVANCE_EM and self._cjk_recognizer is not None

    def is_non_blank(self, key: int) -> bool:
        bitmap = self.get_bitmap(key)
        return bitmap is not None and not bitmap.is_blank

    @cached_property
    def _non_cjk_keys(self) -> list[int]:
        """The keys that the network classifies."""
        return (
            [key for key in self.non_blank_keys if self._get_advance(key) < _MIN_CJK_ADVANCE_EM]
            if self._cjk_recognizer
            else self.non_blank_keys
        )

    @cached_property
    def _cjk_recognizer(self) -> CjkRecognizer | None:
        """The font's CJK recognizer, or None if the font is not CJK.

        The model is slow to load, so it is tried only if every glyph is full-width, or a wide glyph
        resembles no letter.
        """
        wide_keys = [
            key for key in self.non_blank_keys if self._get_advance(key) >= _MIN_CJK_ADVANCE_EM
        ]
        keys = wide_keys[:: len(wide_keys) // _CJK_SAMPLE_SIZE + 1]
        bitmaps = [
            bitmap for key in keys if (bitmap := self.get_bitmap(key)) and not bitmap.is_blank
        ]
        if not bitmaps:
            return None
        is_square = all(self._get_advance(key) >= _FULL_WIDTH_EM for key in self.non_blank_keys)
        if (
            not is_square
            and (recognizer.classify_by_shape(bitmaps)[1] > _MIN_LETTER_PROBABILITY).all()
        ):
            return None
        from pdfminer_differences.recovery.cjk import CjkRecognizer

        sample = [bitmap for key in keys if (bitmap := self._render_cjk_bitmap(key))]
        cjk_recognizer = CjkRecognizer(sample, can_be_flipped=bool(self.font.dictionary.char_procs))
        # Other scripts have brackets and bars too. Alone, they are CJK only if each fills one em.
        advances = (
            bitmap.advance or self._get_advance(key)
            for key, bitmap in zip(keys, sample, strict=False)
        )
        is_square = is_square and all(
            abs(advance - 1) <= 1 - _FULL_WIDTH_EM for advance in advances
        )
        return (
            cjk_recognizer
            if cjk_recognizer.is_cjk and (cjk_recognizer.has_letters or is_square)
            else None
        )

    def _recognize_cjk(self, cjk_recognizer: CjkRecognizer, key: int) -> Recognition | None:
        if key not in self._cjk_recognitions:
            bitmap, cjk_bitmap = self.get_bitmap(key), self._render_cjk_bitmap(key)
            if not bitmap or not cjk_bitmap:
                return None
            ranked_texts = cjk_recognizer.rank_characters(cjk_bitmap)
            text, confidence = ranked_texts[0] if ranked_texts else (None, 0)
            [probabilities] = recognizer.classify_bitmaps([bitmap], has_em_metrics=False)
            confident_text = text if confidence >= MIN_CONFIDENCE else None
            recognition = Recognition(
                confident_text,
                confidence,
                probabilities,
                recognizer.select_candidates(ranked_texts),
            )
            self._cjk_recognitions[key] = recognition
        return self._cjk_recognitions[key]

    def _render_cjk_bitmap(self, key: int) -> GlyphBitmap | None:
        from pdfminer_differences.recovery.cjk import CJK_IMAGE_SIZE

        bitmap = self.font.try_read("a glyph", lambda: self._render_bitmap(key, CJK_IMAGE_SIZE))
        return bitmap.scale_metrics(self._em_per_unit) if bitmap and not bitmap.is_blank else None

    def _get_advance(self, key: int) -> float:
        """Return the advance that the font dictionary declares for `key`, in ems."""
        dictionary = self.font.dictionary
        return dictionary.widths.get(key, 1000 if dictionary.composite else 0) * abs(
            dictionary.matrix[0]
        )

    @property
    def _em_per_unit(self) -> float:
        """The size in ems of one unit of `_render_bitmap`'s result."""
        return 1

    def _list_keys(self) -> Iterable[int]:
        return SINGLE_BYTE_CODES

    def _render_bitmap(self, key: int, size: int = IMAGE_SIZE) -> GlyphBitmap | None:
        return None

    def _hash_outline(self, key: int) -> bytes | None:
        """Return a key for sharing classifications among fonts; None if they depend on the font."""
        return None

    def _compute_fingerprint(self, key: int) -> Hashable:
        """Return a value that is equal for identical glyphs of this font; None for a blank one."""
        return None

    def _recognize_bitmaps(self, bitmaps: dict[int, GlyphBitmap]) -> Sequence[Recognition]:
        return recognizer.recognize_glyphs(list(bitmaps.values()))

    def _classify_bitmaps(self, bitmaps: Sequence[GlyphBitmap]) -> Iterable[Array]:
        return recognizer.classify_bitmaps(bitmaps)
