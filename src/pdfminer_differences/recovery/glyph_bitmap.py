"""The normalized bitmap of a glyph, which is the classifier's input."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

IMAGE_SIZE = 32
_MARGIN_PIXELS = 2


class GlyphBitmap(NamedTuple):
    """A square image, with the glyph's original bbox and advance, in ems where known."""

    image: Array
    left: float
    bottom: float
    right: float
    top: float
    advance: float

    @property
    def is_blank(self) -> bool:
        return self.right <= self.left or self.top <= self.bottom

    @property
    def identity(self) -> Hashable:
        """A key that is equal for glyphs with the same image and vertical extent."""
        return self.image.tobytes(), self.bottom, self.top

    def scale_metrics(self, factor: float) -> GlyphBitmap:
        return GlyphBitmap(self.image, *(factor * metric for metric in self[1:]))

    def translate_bbox(self, x: float, y: float) -> GlyphBitmap:
        bbox = (self.left + x, self.bottom + y, self.right + x, self.top + y)
        return GlyphBitmap(self.image, *bbox, self.advance)

    def flip_vertically(self) -> GlyphBitmap:
        return self._replace(image=self.image[::-1], bottom=-self.top, top=-self.bottom)


def create_blank_bitmap(advance: float) -> GlyphBitmap:
    return GlyphBitmap(np.zeros((IMAGE_SIZE, IMAGE_SIZE), np.float32), 0, 0, 0, 0, advance)


def normalize_image(coverage: Array, size: int = IMAGE_SIZE) -> Array:
    """Resample cropped `coverage` to `size` pixels square. A thin glyph is only partly widened."""
    height, width = coverage.shape
    long_side = size - 2 * _MARGIN_PIXELS
    short_side = max(2 * round(long_side * (min(height, width) / max(height, width)) ** 0.5 / 2), 2)
    rows, columns = (long_side, short_side) if height >= width else (short_side, long_side)
    image: Array = (
        _build_resampling_matrix(height, rows, size)
        @ coverage
        @ _build_resampling_matrix(width, columns, size).T
    )
    return image


@lru_cache(maxsize=2048)
def _build_resampling_matrix(source: int, target: int, size: int) -> Array:
    """Return area weights that average `source` pixels into the central `target` of `size`."""
    edges = (np.arange(size + 1) - (size - target) / 2) * source / target
    pixels = np.arange(source)
    overlaps = np.minimum(edges[1:, None], pixels + 1) - np.maximum(edges[:-1, None], pixels)
    weights: Array = (overlaps.clip(0) * target / source).astype(np.float32)
    return weights
