"""Rebuild the CJK model. docs/recovery.md says what it needs and how long it takes."""

from multiprocessing import Pool
from pathlib import Path

import numpy as np
from cjk_alphabet import (
    LANGUAGES,
    OTHERS,
    compute_log_odds,
    compute_log_priors,
    compute_variant_families,
    iter_font_files,
)
from fontTools.ttLib import TTFont
from training_face import TrainingFace

from pdfminer_differences.data.unicode import normalize_presentation_forms
from pdfminer_differences.recovery.cjk import (
    CJK_IMAGE_SIZE,
    compute_cjk_features,
    compute_embeddings,
)
from pdfminer_differences.recovery.network import limit_blas_threads

MODEL_PATH = Path(__file__).parents[2] / "src/pdfminer_differences/recovery/cjk.npz"
DIMENSIONS = 156
RIDGE = 0.1  # of the mean variance: other faces vary in ways that these do not
PROTOTYPES_PER_IDEOGRAPH, PROTOTYPES_PER_SYMBOL = 3, 8  # signs and kana differ more among faces
QUANTIZATION_STEP = (
    0.3  # of the spread among faces; prototypes are rounded to this, and so compress well
)
CHARACTERS = sorted({text for language in LANGUAGES for text in compute_log_odds(language)})
VERTICAL_FORMS = {
    normalize_presentation_forms(chr(c)): c
    for c in (*range(0xFE10, 0xFE1A), *range(0xFE31, 0xFE49))
}


@limit_blas_threads()
def render_samples(job) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the labels and features of one font, with random changes of weight and width."""
    seed, (_, path, face_index, languages) = job
    random, face = np.random.default_rng(seed), TrainingFace(path.read_bytes(), face_index)
    font = TTFont(path, fontNumber=face_index, lazy=True)
    names, indices = font.getBestCmap(), font.getReverseGlyphMap()
    language_characters = {text for language in languages for text in compute_log_odds(language)}
    labels, rendered = [], []
    for label, text in enumerate(CHARACTERS):
        other_form = ord(text) + 0xFEE0 if text.isascii() else VERTICAL_FORMS.get(text)
        for code in (ord(text), other_form) if text in language_characters else ():
            face.set_transform(random.uniform(0.96, 1.04), 0, random.uniform(0.96, 1.04))
            embolden = random.uniform(-0.008, 0.015) * (random.random() < 0.5)
            bitmap = code in names and face.render_bitmap(
                indices[names[code]], embolden, CJK_IMAGE_SIZE
            )
            if bitmap and not bitmap.is_blank:
                labels.append(label)
                rendered.append(compute_cjk_features([bitmap]))
    edges, positions = (np.vstack(part) for part in zip(*rendered, strict=True))
    return np.array(labels), edges.astype(np.float16), positions


def compute_discriminants(
    groups: list[np.ndarray], edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean of `edges`, and the projection of Fisher's linear discriminant analysis."""
    means = np.stack([edges[rows].mean(0, np.float32) for rows in groups])
    within = np.zeros((edges.shape[1],) * 2)
    for start in range(0, len(groups), 500):
        part = zip(groups[start : start + 500], means[start:], strict=False)
        offsets = np.vstack([edges[rows] - mean for rows, mean in part])
        within += offsets.T @ offsets / len(edges)
    variances, axes = np.linalg.eigh(within)
    whitening = axes / np.sqrt(variances + RIDGE * variances.mean())
    _, directions = np.linalg.eigh(np.cov((means @ whitening).T))
    return means.mean(0), (whitening @ directions[:, : -DIMENSIONS - 1 : -1]).astype(np.float16)


def compute_centroids(points: np.ndarray, count: int) -> np.ndarray:
    """Return up to `count` centroids of `points`, by k-means with farthest-point seeds."""
    seeds = [points.mean(0)]
    for _ in range(count):
        seeds.append(points[((points[:, None] - seeds) ** 2).sum(2).min(1).argmax()])
    centroids = np.stack(seeds[1:])
    for _ in range(4):
        nearest = ((points[:, None] - centroids) ** 2).sum(2).argmin(1)
        # Shrunk towards the character's mean, since a cluster may contain only one font.
        centroids = np.stack(
            [np.vstack([points[nearest == n], seeds[0]]).mean(0) for n in np.unique(nearest)]
        )
    return centroids


def fit_model(
    labels: np.ndarray, edges: np.ndarray, positions: np.ndarray
) -> dict[str, np.ndarray]:
    order = labels.argsort(kind="stable")
    known, starts = np.unique(labels[order], return_index=True)
    groups, characters = np.split(order, starts[1:]), [CHARACTERS[label] for label in known]
    mean, projection = compute_discriminants(groups, edges)
    prototypes, spreads = [], []
    for text, rows in zip(characters, groups, strict=True):
        points = compute_embeddings(
            edges[rows], positions[rows], mean, projection.astype(np.float32)
        )
        is_ideograph = "\u3400" <= text < "\ufb00" and text not in OTHERS
        prototypes.append(
            compute_centroids(
                points, PROTOTYPES_PER_IDEOGRAPH if is_ideograph else PROTOTYPES_PER_SYMBOL
            )
        )
        spreads.append(points.var(0).sum())
    typical_distances = np.maximum(spreads, np.median(spreads))
    stacked = np.vstack(prototypes)
    step = np.maximum(np.abs(stacked).max(0) / 127, QUANTIZATION_STEP).astype(np.float32)
    return {
        "characters": np.array([ord(text) for text in characters], np.int32),
        "log_priors": np.array(compute_log_priors(characters), np.float16),
        "families": np.array(compute_variant_families(characters), np.int32),
        "usual_distances": typical_distances.astype(np.float16),
        "mean": mean,
        "projection": projection,
        "owners": np.repeat(np.arange(len(groups), dtype=np.int16), list(map(len, prototypes))),
        "prototypes": np.round(stacked / step).astype(np.int8),
        "step": step,
    }


def collect_samples() -> list[np.ndarray]:
    with Pool() as pool:
        rendered = pool.map(
            render_samples, enumerate(face for face in iter_font_files() if face.role == "train"), 1
        )
    return [np.concatenate(part) for part in zip(*rendered, strict=True)]


if __name__ == "__main__":
    np.savez_compressed(MODEL_PATH, **fit_model(*collect_samples()))
