"""Recognizes Han, kana and Hangul by nearest prototype, with priors for the font's language."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from pdfminer_differences.recovery.features import build_pooling_matrix, compute_edge_features
from pdfminer_differences.recovery.glyph_bitmap import Array, GlyphBitmap
from pdfminer_differences.recovery.network import limit_blas_threads

# Distances are relative to the typical distance among fonts for one character.
_MAX_RELATIVE_DISTANCE = 2.2  # beyond this, a glyph matches no character
# Twice the distance divides the likelihood by 2 to this power. Using the ratio rather than the
# difference prevents overconfidence on an unusual font.
_LIKELIHOOD_EXPONENT = 35
_VARIANT_EXPONENT = 0.3  # shape has less weight among variants: a font may draw 别 like 別
_MIN_LANGUAGE_WEIGHT = 0.002  # of any language: a Chinese text may quote a Japanese name
_EM_ITERATIONS = 10
# Taiwanese fonts center their comma, which then resembles these much rarer characters.
_COMMA_CONFUSABLES = "丶ヽ"
_STROKES = "一丨丶丿亅乀二十卜冂凵匚厂口ーノ丁"  # any script, or a formula, has shapes like these

CJK_IMAGE_SIZE = 48  # pixels; at the 32 used for letters, the strokes of a dense character merge
_POOLING = build_pooling_matrix(CJK_IMAGE_SIZE, 10, 2.0)
# The variation among fonts of a character's width, height and center. Only size distinguishes っ
# from つ, and only position ，from ’.
_POSITION_SPREAD_EM = np.array([0.02, 0.02, 0.04, 0.03], np.float32)
# The first dimensions are enough to select a shortlist.
_COARSE_DIMENSIONS, _SHORTLIST_SIZE = 40, 300


class CjkRecognizer:
    """Infers a font's language and orientation from a sample of its bitmaps, in ems."""

    @limit_blas_threads()
    def __init__(self, sample: Sequence[GlyphBitmap], can_be_flipped: bool = False) -> None:
        model = self._model = load_cjk_model()
        matches = model.match_bitmaps(sample) if sample else []
        self._is_flipped = False
        if can_be_flipped and sample:
            flipped = model.match_bitmaps([bitmap.flip_vertically() for bitmap in sample])
            if sum(map(self._compute_relative_distance, flipped)) < sum(
                map(self._compute_relative_distance, matches)
            ):
                self._is_flipped, matches = True, flipped
        self._sample_matches = dict(
            zip((bitmap.identity for bitmap in sample), matches, strict=True)
        )
        close_matches = [
            match
            for match in matches
            if self._compute_relative_distance(match) < _MAX_RELATIVE_DISTANCE
        ]
        texts = [model.texts[match.characters[0]] for match in close_matches]
        self.is_cjk = 2 * len(close_matches) > len(matches) and any(map(_is_cjk, texts))
        self.has_letters = any(
            _is_cjk(text) and text.isalpha() and text not in _STROKES for text in texts
        )
        has_kana = any("ぁ" <= text <= "ヶ" for text in texts)
        self._commas = _COMMA_CONFUSABLES[:1] if has_kana else _COMMA_CONFUSABLES
        self._priors = self._estimate_language_weights(close_matches) @ np.exp(model.log_priors)

    @limit_blas_threads()
    def rank_characters(self, bitmap: GlyphBitmap) -> list[tuple[str, float]]:
        """Return the candidates for `bitmap` with their probabilities, most probable first."""
        upright = bitmap.flip_vertically() if self._is_flipped else bitmap
        matches = (
            self._sample_matches.get(bitmap.identity) or self._model.match_bitmaps([upright])[0]
        )
        if self._compute_relative_distance(matches) >= _MAX_RELATIVE_DISTANCE:
            return []
        likelihoods, priors = _compute_likelihoods(matches), self._priors[matches.characters]
        odds, families = likelihoods * priors, self._model.families[matches.characters]
        for confusable in self._commas:
            families[families == ord(confusable)] = ord("、")
        is_variant = families == families[odds.argmax()]
        best_index = (likelihoods**_VARIANT_EXPONENT * priors * is_variant).argmax()
        weights, texts = odds / odds.sum(), [self._model.texts[n] for n in matches.characters]
        others = [
            (texts[n], float(weights[n])) for n in (-weights).argsort()[:3] if not is_variant[n]
        ]
        text = "、" if texts[best_index] in self._commas else texts[best_index]
        return [(text, float(weights[is_variant].sum())), *others]

    def _compute_relative_distance(self, matches: CjkMatches) -> float:
        return float(matches.distances[0] / self._model.typical_distances[matches.characters[0]])

    def _estimate_language_weights(self, sample: list[CjkMatches]) -> Array:
        """Return the font's mixture weight for each language, by expectation-maximization."""
        log_priors = self._model.log_priors
        weights = np.full(len(log_priors), 1 / len(log_priors))
        if not sample:
            return weights
        language_likelihoods = np.array(
            [
                np.exp(log_priors[:, match.characters]) @ _compute_likelihoods(match)
                for match in sample
            ]
        )
        for _ in range(_EM_ITERATIONS):
            weighted = language_likelihoods * weights
            weights = (weighted / weighted.sum(1, keepdims=True)).mean(0).clip(_MIN_LANGUAGE_WEIGHT)
        return weights


def _compute_likelihoods(matches: CjkMatches) -> Array:
    likelihoods: Array = (
        matches.distances[0] / matches.distances.astype(float)
    ) ** _LIKELIHOOD_EXPONENT
    return likelihoods


def _is_cjk(text: str) -> bool:
    return text >= "\u3001"


class CjkMatches(NamedTuple):
    """The nearest characters to one glyph, nearest first."""

    characters: Array  # indices into `CjkModel.texts`
    distances: Array  # squared


def compute_cjk_features(bitmaps: Sequence[GlyphBitmap]) -> tuple[Array, Array]:
    """Return the edge features of each of `bitmaps`, and its position in the em."""
    left, bottom, right, top, _ = np.array([bitmap[1:] for bitmap in bitmaps], np.float32).T
    position = np.stack([right - left, top - bottom, (left + right) / 2, (bottom + top) / 2], 1)
    return compute_edge_features(
        np.stack([bitmap.image for bitmap in bitmaps]), _POOLING
    ), position / _POSITION_SPREAD_EM


def compute_embeddings(edges: Array, position: Array, mean: Array, projection: Array) -> Array:
    """Project features to a space where a character's variation among fonts is isotropic."""
    return np.hstack([position, (edges - mean) @ projection])


class CjkModel:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.texts: list[str] = [chr(code) for code in arrays["characters"]]
        self.log_priors: Array = arrays["log_priors"].astype(np.float32)  # by language
        self.families: Array = arrays["families"]  # variants of one character share a number
        self.typical_distances: Array = arrays["usual_distances"].astype(np.float32)
        self._mean, self._projection = arrays["mean"], arrays["projection"].astype(np.float32)
        self._character_indices = arrays["owners"]
        # Quantized.
        self._prototypes, self._quantization_step = (arrays["prototypes"], arrays["step"])
        self._coarse_prototypes = (
            self._prototypes[:, :_COARSE_DIMENSIONS] * self._quantization_step[:_COARSE_DIMENSIONS]
        )
        self._half_norms = (self._coarse_prototypes**2).sum(1) / 2

    def match_bitmaps(self, bitmaps: Sequence[GlyphBitmap]) -> list[CjkMatches]:
        """Return the nearest characters for each of `bitmaps`. Batching is faster."""
        points = compute_embeddings(*compute_cjk_features(bitmaps), self._mean, self._projection)
        coarse_scores = (
            self._half_norms - points[:, :_COARSE_DIMENSIONS] @ self._coarse_prototypes.T
        )
        return list(map(self._find_nearest, points, coarse_scores, strict=True))

    def _find_nearest(self, point: Array, coarse_score: Array) -> CjkMatches:
        shortlist = np.argpartition(coarse_score, _SHORTLIST_SIZE)[:_SHORTLIST_SIZE]
        distances = ((self._prototypes[shortlist] * self._quantization_step - point) ** 2).sum(1)
        order = distances.argsort()
        character_indices = self._character_indices[shortlist[order]]
        first_indices = np.sort(np.unique(character_indices, return_index=True)[1])
        return CjkMatches(character_indices[first_indices], distances[order[first_indices]])


@cache
def load_cjk_model() -> CjkModel:
    with files("pdfminer_differences.recovery").joinpath("cjk.npz").open("rb") as file:
        return CjkModel(dict(np.load(file, allow_pickle=False)))
