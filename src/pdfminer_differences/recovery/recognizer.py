"""Recognizes the glyphs of one font together, since each is evidence about the others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pdfminer_differences.data.unicode import LIGATURES
from pdfminer_differences.recovery import confusables, features
from pdfminer_differences.recovery.glyph_bitmap import Array, GlyphBitmap
from pdfminer_differences.recovery.network import (
    FOREIGN,
    MIN_CONFIDENCE,
    limit_blas_threads,
    load_label_set,
    load_network,
    normalize_rows,
)
from pdfminer_differences.recovery.scripts import SCRIPT_NAMES, get_homoglyphs, get_shape_label

_MIN_CANDIDATE_PROBABILITY = 0.02  # a text this probable is kept, to be resolved by its neighbors
_MIN_REPORTED_PROBABILITY = 0.001  # a lower probability counts as zero
_BATCH_SIZE = 16  # glyphs whose edge features fit the CPU cache
_MIN_EVIDENCE_PROBABILITY = 0.9  # high, since an error would propagate to other glyphs
_MAX_FOREIGN_RATIO = 0.6  # of the letters; over half, so that a bilingual font is still recognized
# Prior votes for each script, and last for unsupported scripts. Latin is the default.
_SCRIPT_PRIOR = np.array([0.05, *[0.002] * len(SCRIPT_NAMES)])
_VOTE_DECAY_LENGTH = 3  # in glyphs, about half a word: a subset may be in order of first use
_FONT_WIDE_VOTE = 0.5  # all distant glyphs together count for less than one neighbor
_MIN_SCRIPT_SUPPORT = 0.03  # a very clear letter survives alone in its script, as π in English


class Recognition(NamedTuple):
    """The recognition result for one glyph."""

    text: str | None  # None below `MIN_CONFIDENCE`
    confidence: float
    probabilities: Array  # the network's output for each label, before font context is applied
    candidates: tuple[str, ...] = ()  # if it is one of a few letters; most probable first

    def get_probability(self, text: str) -> float:
        """Return the probability of `text`, or 0 if the model has no label for it."""
        column = _find_column(text)
        return 0 if column is None else float(self.probabilities[column])

    @staticmethod
    def supports_text(text: str) -> bool:
        return _find_column(text) is not None


def _find_column(text: str) -> int | None:
    return load_label_set().columns.get(get_label(text))


def get_label(text: str) -> str:
    return get_shape_label(text.translate(LIGATURES))


def select_probable_labels(probabilities: Array) -> dict[str, float]:
    """Return the labels with a non-negligible probability, and those probabilities."""
    labels = load_network().labels
    return {
        labels[n]: float(probabilities[n])
        for n in (probabilities > _MIN_REPORTED_PROBABILITY).nonzero()[0].tolist()
    }


def _compute_batched_features(bitmaps: Sequence[GlyphBitmap]) -> Array:
    batches = (
        bitmaps[start : start + _BATCH_SIZE] for start in range(0, len(bitmaps), _BATCH_SIZE)
    )
    return np.vstack([features.compute_shape_features(batch) for batch in batches])


@limit_blas_threads()
def classify_bitmaps(bitmaps: Sequence[GlyphBitmap], *, has_em_metrics: bool = True) -> Array:
    """Return the probability of each label for each of `bitmaps`, without font context."""
    position_features = (
        [features.compute_position_features(features.collect_metrics(bitmaps))]
        if has_em_metrics
        else []
    )
    return load_network().compute_probabilities(
        _compute_batched_features(bitmaps), *position_features
    )


def classify_by_shape(bitmaps: Sequence[GlyphBitmap]) -> tuple[list[str], Array]:
    """Return each glyph's most probable label and its probability, ignoring size and position."""
    probabilities = classify_bitmaps(bitmaps, has_em_metrics=False) * load_label_set().is_character
    return [load_network().labels[n] for n in probabilities.argmax(1)], probabilities.max(1)


@limit_blas_threads()
def recognize_glyphs(
    bitmaps: Sequence[GlyphBitmap], *, has_em_metrics: bool = True, is_single_font: bool = True
) -> list[Recognition]:
    """Recognize `bitmaps`, given in font order, in which neighbors tend to share a script.

    `has_em_metrics` means that their bboxes are in ems, and `is_single_font` that they share a
    design.
    """
    if not bitmaps:
        return []
    network, metrics = load_network(), features.collect_metrics(bitmaps)
    feature_groups = [
        _compute_batched_features(bitmaps),
        *([features.compute_position_features(metrics)] * has_em_metrics),
    ]
    probabilities = network.compute_probabilities(*feature_groups)
    if has_em_metrics and is_single_font:
        confident_labels = [
            network.labels[row.argmax()] if row.max() > _MIN_EVIDENCE_PROBABILITY else ""
            for row in probabilities
        ]
        probabilities = network.compute_probabilities(
            *feature_groups, features.compute_context_features(metrics, confident_labels)
        )
    return resolve_probabilities(
        probabilities, bitmaps, has_em_metrics=has_em_metrics, is_single_font=is_single_font
    )


def resolve_probabilities(
    probabilities: Array,
    bitmaps: Sequence[GlyphBitmap],
    *,
    has_em_metrics: bool = True,
    is_single_font: bool = True,
) -> list[Recognition]:
    """Return a result for each glyph, given the network's `probabilities` for all of them."""
    evidence = _compute_script_evidence(probabilities)
    votes = _compute_script_votes(probabilities, evidence)
    if votes is None:
        return [Recognition(None, 0, row) for row in probabilities]
    weighted_probabilities = _apply_script_weights(probabilities, votes)
    weighted_probabilities = confusables.resolve_confusables(
        weighted_probabilities,
        bitmaps,
        has_em_metrics=has_em_metrics,
        is_single_font=is_single_font,
    )
    _apply_foreign_script_penalty(weighted_probabilities, votes - evidence)
    return [
        _build_recognition(*glyph)
        for glyph in zip(weighted_probabilities, votes, probabilities, strict=True)
    ]


def _compute_script_evidence(probabilities: Array) -> Array:
    """Return each glyph's evidence for each script.

    A shape is evidence of a script if no other script in the font has it. The shape h indicates
    Latin, but not in a font with Armenian, where հ is a homoglyph.
    """
    label_set = load_label_set()

    def compute_evidence(scripts: Array) -> Array:
        scores: Array = probabilities @ (
            scripts & (label_set.is_script_evidence & (scripts.sum(1) == 1))[:, None]
        )
        return scores * (scores > _MIN_EVIDENCE_PROBABILITY)

    is_present = np.r_[
        True, compute_evidence(label_set.scripts)[:, 1:].any(0)
    ]  # the first always is
    return compute_evidence(label_set.scripts & is_present)


def _compute_script_votes(probabilities: Array, evidence: Array) -> Array | None:
    """Return each script's support around each glyph, or None if the script is unsupported."""
    label_set = load_label_set()
    letter_count = (probabilities @ label_set.scripts.any(1)).sum()
    if probabilities[:, label_set.columns[FOREIGN]].sum() > _MAX_FOREIGN_RATIO * max(
        letter_count, 1
    ):
        return None
    indices = np.arange(len(probabilities))
    distances = np.abs(indices[:, None] - indices)
    proximity = np.exp(-distances / _VOTE_DECAY_LENGTH) + _FONT_WIDE_VOTE / len(probabilities)
    votes: Array = proximity @ evidence + _SCRIPT_PRIOR
    return votes


def _apply_script_weights(probabilities: Array, votes: Array) -> Array:
    """Favor the letters of the surrounding scripts: among Cyrillic, п rather than n."""
    scripts = load_label_set().scripts
    support = (votes / votes.max(1, keepdims=True)).clip(_MIN_SCRIPT_SUPPORT)
    weights = np.zeros(probabilities.shape)
    weights[:, ~scripts.any(1)] = 1
    for script_support, has_label in zip(support.T, scripts.T, strict=True):
        weights[:, has_label] = np.maximum(weights[:, has_label], script_support[:, None])
    return normalize_rows(probabilities * weights)


def _apply_foreign_script_penalty(weighted_probabilities: Array, votes_of_others: Array) -> None:
    """Penalize a letter whose neighbors are in an unsupported script: Lao ນ is not u."""
    label_set = load_label_set()
    neighbors = votes_of_others.clip(_SCRIPT_PRIOR)
    confidence_factors = 1 - neighbors[:, -1] / neighbors.sum(1)
    weighted_probabilities[:, label_set.scripts[:, : len(SCRIPT_NAMES)].any(1)] *= (
        confidence_factors[:, None]
    )


def _build_recognition(
    weighted_probabilities: Array, votes: Array, probabilities: Array
) -> Recognition:
    ranked_columns = np.flatnonzero(
        weighted_probabilities >= min(_MIN_CANDIDATE_PROBABILITY, weighted_probabilities.max())
    )
    ranked_columns = ranked_columns[
        (-weighted_probabilities[ranked_columns]).argsort(kind="stable")
    ]
    if not load_label_set().is_character[ranked_columns[0]]:
        return Recognition(None, 0, probabilities)
    labels = load_network().labels
    ranked_texts = [
        ranked_text
        for n in ranked_columns
        for ranked_text in _rank_homoglyphs(labels[n], float(weighted_probabilities[n]), votes)
    ]
    text, confidence = ranked_texts[0]
    return Recognition(
        text if confidence >= MIN_CONFIDENCE else None,
        confidence,
        probabilities,
        select_candidates(ranked_texts),
    )


def select_candidates(ranked_texts: Sequence[tuple[str, float]]) -> tuple[str, ...]:
    """Return the letters and digits in `ranked_texts` if the glyph is one of several of them."""
    alphanumerics = {
        text: probability
        for text, probability in ranked_texts
        if text.isalnum() and probability >= _MIN_CANDIDATE_PROBABILITY
    }
    return (
        tuple(alphanumerics)
        if len(alphanumerics) > 1 and sum(alphanumerics.values()) >= MIN_CONFIDENCE
        else ()
    )


def _rank_homoglyphs(label: str, probability: float, votes: Array) -> list[tuple[str, float]]:
    """Return the text of `label` in each script, with its probability, in descending order."""
    homoglyphs = get_homoglyphs(label)
    if len(homoglyphs) == 1:
        return [(label, probability)]
    # Votes are squared, so that a ratio of two to one reaches `MIN_CONFIDENCE`.
    support = {
        homoglyphs[script]: float(votes[n]) ** 2
        for n, script in enumerate(SCRIPT_NAMES)
        if script in homoglyphs
    }
    texts = sorted(support, key=support.__getitem__, reverse=True)
    return [(text, probability * support[text] / sum(support.values())) for text in texts]
