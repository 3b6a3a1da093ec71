"""The glyph classifier, a small dense network stored as numpy arrays, and its labels."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy  # noqa: F401 (the controller finds only the libraries that are loaded)
import numpy as np
from threadpoolctl import ThreadpoolController

from pdfminer_differences.locks import LOCK
from pdfminer_differences.recovery.glyph_bitmap import Array
from pdfminer_differences.recovery.scripts import AMBIGUOUS_LETTERS, SCRIPT_NAMES, get_homoglyphs

# Two labels are not characters: a letter of an unsupported script, and any other shape.
FOREIGN, UNKNOWN = "<foreign>", "<unknown>"

_controller = ThreadpoolController()

MIN_CONFIDENCE = 0.8  # below this a glyph stays unmapped, since a wrong letter is worse than none


class Network:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.labels: list[str] = arrays["labels"].tolist()
        layer_count = sum(name.startswith("weights") for name in arrays)
        self._layers = [
            (arrays[f"weights{n}"].astype(np.float32), arrays[f"bias{n}"].astype(np.float32))
            for n in range(layer_count)
        ]

    def compute_probabilities(self, *features: Array) -> Array:
        """`features` are shape, position and context, in order. Omitted ones count as unknown."""
        values = np.hstack(features)
        for layer_index, (weights, bias) in enumerate(self._layers):
            values = np.maximum(values, 0) if layer_index else values
            values = values @ weights[: values.shape[1]] + bias
        values = np.exp((values - values.max(1, keepdims=True)).clip(-60))
        probabilities: Array = values / values.sum(1, keepdims=True)
        return probabilities


@cache
def load_network() -> Network:
    with files("pdfminer_differences.recovery").joinpath("shapes.npz").open("rb") as file:
        return Network(dict(np.load(file, allow_pickle=False)))


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Limit BLAS to one thread. On small matrices, idle threads cost more than the work."""
    # The limit is process-wide, so callers are serialized.
    with LOCK, _controller.limit(limits=1, user_api="blas"):
        yield


class LabelSet(NamedTuple):
    columns: dict[str, int]
    scripts: Array  # for each label, the scripts that contain it
    is_script_evidence: Array
    is_character: Array
    is_operator: Array


def normalize_rows(rows: Array) -> Array:
    probabilities: Array = rows / (rows.sum(1, keepdims=True) + 1e-30)
    return probabilities


@cache
def load_label_set() -> LabelSet:
    labels = load_network().labels
    scripts = np.array(
        [
            [*(script in get_homoglyphs(label) for script in SCRIPT_NAMES), label == FOREIGN]
            for label in labels
        ]
    )
    is_script_evidence = np.array([label not in AMBIGUOUS_LETTERS for label in labels])
    is_character = np.array([label not in (FOREIGN, UNKNOWN) for label in labels])
    is_operator = is_character & [unicodedata.category(label[0]) == "Sm" for label in labels]
    columns = {label: column for column, label in enumerate(labels)}
    return LabelSet(columns, scripts, is_script_evidence, is_character, is_operator)
