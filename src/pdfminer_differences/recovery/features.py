"""The network's input features: a glyph's shape, its position in the em, and its font context.

The model is trained on these, so any change here requires retraining.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from pdfminer_differences.recovery.glyph_bitmap import IMAGE_SIZE, Array, GlyphBitmap

_HEIGHT_BINS = np.arange(-0.3, 1.01, 0.05)
_WIDTH_BINS = np.arange(0, 1.11, 0.05)
_DIFFERENCE_SCALES = np.array([0.003, 0.012, 0.05, 0.2])

# Each reference metric, and the letters that define it. They distinguish confusable glyphs: an l is
# as tall as b, and an I as tall as B.
_REFERENCE_METRICS = (
    ("top", "vwxyzuжкнт"),
    ("top", "aceosnmrяэ"),
    ("top", "BDEFHKLMNPRTUVWXYZИПЯ"),
    ("top", "bdhk"),
    ("top", "2345689"),
    ("bottom", "pqgy"),
    ("advance", "i"),
    ("width", "i"),
    ("advance", "23456789"),
    ("advance", "nhuп"),
    ("advance", "mM"),
)


def build_pooling_matrix(size: int, cell_count: int, spread: float) -> Array:
    """Return Gaussian weights that pool `size` pixels into `cell_count` cells."""
    centers = (np.arange(cell_count) + 0.5) * size / cell_count - 0.5
    weights = np.exp(-0.5 * ((np.arange(size) - centers[:, None]) / spread) ** 2)
    pooled: Array = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    return pooled


_COARSE_POOLING, _FINE_POOLING = (
    build_pooling_matrix(IMAGE_SIZE, 8, 1.8),
    build_pooling_matrix(IMAGE_SIZE, 14, 1.0),
)


def compute_edge_features(images: Array, pooling_matrix: Array) -> Array:
    """Return the gradient magnitude in eight directions for each cell of each of `images`."""
    dy, dx = np.gradient(images, axis=(1, 2))
    # Each gradient is split between the nearest axial and diagonal directions.
    size_x, size_y = np.abs(dx), np.abs(dy)
    axial, diagonal = size_x - size_y, np.minimum(size_x, size_y) * np.float32(2**0.5)
    horizontal, vertical, right, down = axial.clip(0), (-axial).clip(0), dx > 0, dy > 0
    planes = np.stack(
        [
            *(horizontal * side for side in (right, ~right)),
            *(vertical * side for side in (down, ~down)),
            *(diagonal * (h & v) for h in (right, ~right) for v in (down, ~down)),
        ],
        axis=1,
    )
    size = images.shape[1]
    pooled = (planes.reshape(-1, size) @ pooling_matrix.T).reshape(-1, size, len(pooling_matrix))
    edges: Array = 3 * np.sqrt((pooling_matrix @ pooled).clip(0))
    return edges.reshape(len(images), -1)


def compute_shape_features(bitmaps: Sequence[GlyphBitmap]) -> Array:
    """Return the edge features, the blurred image and the aspect ratio of each of `bitmaps`."""
    images = np.stack([bitmap.image for bitmap in bitmaps])
    edges = compute_edge_features(images, _COARSE_POOLING)
    aspect = np.log(
        [(bitmap.right - bitmap.left) / (bitmap.top - bitmap.bottom) for bitmap in bitmaps]
    )
    parts = (
        edges,
        _FINE_POOLING @ images @ _FINE_POOLING.T,
        _encode_radial_basis(aspect, np.arange(-3, 3.1, 0.25)),
    )
    return np.hstack([part.reshape(len(bitmaps), -1) for part in parts], dtype=np.float32)


def collect_metrics(bitmaps: Sequence[GlyphBitmap]) -> dict[str, Array]:
    left, bottom, right, top, advance = np.array([bitmap[1:] for bitmap in bitmaps], np.float32).T
    return {"left": left, "bottom": bottom, "width": right - left, "top": top, "advance": advance}


def compute_position_features(metrics: Mapping[str, Array]) -> Array:
    """Return the position and size of each glyph in its em. An advance of 0 means unknown."""
    left, bottom, width, top, advance = metrics.values()
    has_advance = advance > 0
    bearings = np.stack([left, advance - left - width], 1)
    spacing = np.column_stack(
        [_encode_radial_basis(advance, _WIDTH_BINS), np.tanh(5 * bearings), has_advance]
    )
    sizes = (
        _encode_radial_basis(width, _WIDTH_BINS),
        _encode_radial_basis(top - bottom, _WIDTH_BINS),
    )
    heights = (
        _encode_radial_basis(bottom, _HEIGHT_BINS),
        _encode_radial_basis(top, _HEIGHT_BINS),
        np.tanh(top),
        np.tanh(bottom),
    )
    is_known = np.ones(len(top))
    parts = [*sizes, *heights, spacing * has_advance[:, None], is_known]
    return np.column_stack(parts).astype(np.float32)


def compute_context_features(metrics: Mapping[str, Array], texts: Sequence[str]) -> Array:
    """Compare each glyph with the reference metrics. `texts` has "" for an uncertain glyph."""
    parts = []
    for metric_name, letters in _REFERENCE_METRICS:
        values = metrics[metric_name]
        reference_values = sorted(
            v for v, t in zip(values, texts, strict=True) if len(t) == 1 and t in letters
        )
        part = np.zeros((len(texts), len(_DIFFERENCE_SCALES) + 1), np.float32)
        if reference_values and (reference_value := reference_values[len(reference_values) // 2]):
            part[:, :-1], part[:, -1] = (
                np.tanh((values - reference_value)[:, None] / _DIFFERENCE_SCALES),
                1,
            )
        parts.append(part)
    return np.hstack(parts)


def _encode_radial_basis(values: Array, centers: Array) -> Array:
    """Encode `values` as Gaussian activations at `centers`, for a finer resolution."""
    distances = (values.clip(centers[0], centers[-1])[:, None] - centers) / (
        centers[1] - centers[0]
    )
    activations: Array = np.exp(-0.5 * np.minimum(distances**2, 40))
    return activations
