"""Rebuild the shape model. docs/recovery.md says what it needs and how long it takes."""

from itertools import pairwise
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from alphabet import LABELS, WEIGHTS
from samples import iter_font_files, render_samples

MODEL_PATH = Path(__file__).parents[2] / "src/pdfminer_differences/recovery/shapes.npz"
SEED = 1
HIDDEN_SIZES = (640, 384)
BATCH_SIZE, STEP_COUNT, LEARNING_RATE = 512, 14_000, 2e-3
DROPOUT, SMOOTHING, WEIGHT_DECAY = 0.1, 1e-3, 0.05
POSITION_DROPOUT, CONTEXT_DROPOUT = 0.12, 0.35  # fractions of the samples


def main() -> None:
    jobs = [(n, role, path) for n, (role, path) in enumerate(iter_font_files()) if role != "test"]
    with Pool() as pool:
        sets = [samples for rendered in pool.map(render_samples, jobs, 1) for samples in rendered]
    labels = np.searchsorted(LABELS, [label for samples in sets for label in samples.labels])
    weights = np.concatenate([samples.weights for samples in sets])
    parts = [np.concatenate([samples[part] for samples in sets]) for part in (2, 3, 4)]
    print(f"{len(jobs)} faces, {len(labels)} glyphs, {len(LABELS)} classes", flush=True)
    layers = fit_network(
        *parts, labels, weights * np.array([WEIGHTS[label] for label in LABELS])[labels]
    )
    names = [f"{kind}{n}" for n in range(len(layers) // 2) for kind in ("weights", "bias")]
    arrays = {name: layer.astype(np.float16) for name, layer in zip(names, layers, strict=True)}
    np.savez_compressed(MODEL_PATH, labels=np.array(LABELS), **arrays)


def fit_network(shape, position, context, labels, weights) -> list[np.ndarray]:
    """AdamW on the cross-entropy. The result alternates weights and biases."""
    random = np.random.default_rng(SEED)
    sizes = (shape.shape[1] + position.shape[2] + context.shape[2], *HIDDEN_SIZES, len(LABELS))
    layers = []
    for inputs, outputs in pairwise(sizes):
        layers.append(random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32))
        layers.append(np.zeros(outputs, np.float32))
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = random.choice(len(labels), (STEP_COUNT, BATCH_SIZE), p=weights / weights.sum())
    for step, rows in enumerate(batches, 1):
        views, dropout_draws = (
            random.integers(position.shape[1], size=BATCH_SIZE),
            random.random((BATCH_SIZE, 1)),
        )
        batch = [shape[rows], position[rows, views], context[rows, views]]
        batch = [part.astype(np.float32) for part in batch]
        batch[1] *= dropout_draws > POSITION_DROPOUT
        batch[2] *= dropout_draws > CONTEXT_DROPOUT
        loss, gradients = compute_gradients(layers, np.hstack(batch), labels[rows], random)
        rate = float(LEARNING_RATE * min(step / 500, 1) * (1 - step / STEP_COUNT))
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient + 1e-16 - square)
            layer *= 1 - rate * WEIGHT_DECAY
            layer -= rate * mean / np.sqrt(square)
        if step % 1000 == 0:
            print(f"step {step}: loss {loss:.3f}", flush=True)
    return layers


def compute_gradients(layers, inputs, labels, random) -> tuple[float, list[np.ndarray]]:
    outputs = [inputs]
    for weights, bias in zip(layers[:-2:2], layers[1:-2:2], strict=True):
        kept = random.random((len(inputs), len(bias)), np.float32) > DROPOUT
        outputs.append((outputs[-1] @ weights + bias).clip(0) * kept / (1 - DROPOUT))
    scores = outputs[-1] @ layers[-2] + layers[-1]
    error = np.exp((scores - scores.max(1, keepdims=True)).clip(-30))
    error /= error.sum(1, keepdims=True)
    targets = np.arange(len(labels)), labels
    loss = float(-np.log(error[targets]).mean())
    error -= SMOOTHING / len(LABELS)
    error[targets] -= 1 - SMOOTHING
    error /= len(labels)
    gradients = []
    for layer_index in reversed(range(len(outputs))):
        gradients[:0] = outputs[layer_index].T @ error, error.sum(0)
        if layer_index:
            error = error @ layers[2 * layer_index].T * (outputs[layer_index] > 0) / (1 - DROPOUT)
    return loss, gradients


if __name__ == "__main__":
    main()
