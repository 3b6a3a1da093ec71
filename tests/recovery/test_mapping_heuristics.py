"""When a shape overrides a mapping. The classifier's output is faked, so any model passes."""

import numpy as np
import pytest

from pdfminer_differences.recovery import recognizer, shape_verifier
from pdfminer_differences.recovery.network import UNKNOWN, load_network
from pdfminer_differences.recovery.shape_verifier import MappingValidator

CORRECTLY_MAPPED = [(letter, letter) for letter in "bdfhk"]
MISMAPPED = [("#", letter) for letter in "bdfhk"]
BLANK, PLACEHOLDER = None, "■"  # a removed outline, and one that many codes share


class FakeBitmapSet:
    """A fake `GlyphBitmapSet`. Each of `shapes` is a label, or maps labels to probabilities."""

    def __init__(self, shapes):
        self.probabilities = [{glyph: 1} if isinstance(glyph, str) else glyph for glyph in shapes]
        self.declared_keys = range(len(shapes))

    def is_non_blank(self, key):
        return self.probabilities[key] is not BLANK

    def is_placeholder(self, key):
        return PLACEHOLDER in self.probabilities[key]

    def is_cjk(self, key):
        return True

    def classify_glyph(self, key):
        return self.probabilities[key]

    def recognize_glyph(self, key):
        if not (shape := self.probabilities[key]):
            return None
        row = np.array([shape.get(label, 0) for label in load_network().labels])
        text, confidence = next(iter(shape.items()))
        if text == UNKNOWN:
            return recognizer.Recognition(None, 0, row)
        return recognizer.Recognition(
            text if confidence >= recognizer.MIN_CONFIDENCE else None, confidence, row
        )


@pytest.mark.parametrize(
    ("mapped_text", "shape", "others", "is_rejected"),
    [
        ("(", "e", CORRECTLY_MAPPED, True),
        ("(", {"e": 0.97}, CORRECTLY_MAPPED, False),
        ("(", {"e": 0.999, "(": 0.001}, CORRECTLY_MAPPED, False),
        ("(", "e", CORRECTLY_MAPPED + [(letter, UNKNOWN) for letter in "mnpq"], False),
        ("(", PLACEHOLDER, MISMAPPED, False),
        ("E", "e", [("(", "m"), *CORRECTLY_MAPPED], False),
        ("E", "e", MISMAPPED, True),
        ("e", BLANK, CORRECTLY_MAPPED, False),
        ("e", BLANK, MISMAPPED, True),
        (" ", BLANK, MISMAPPED, False),
        ("ک", "e", MISMAPPED, True),
        ("ک", UNKNOWN, MISMAPPED, False),
        ("\N{FULLWIDTH NUMBER SIGN}", "#", MISMAPPED, False),
        ("ک", "e", [(digit, PLACEHOLDER) for digit in "12345"], False),
        ("ک", "e", [("#", {letter: 0.9}) for letter in "bdfhk"], False),
        ("ک", "e", [("#", "m"), *[(letter.upper(), letter) for letter in "bdfhk"]], False),
        ("\u0e48", "'", [], False),
        ("\u0e48", "e", MISMAPPED, True),
        ("´", "˜", CORRECTLY_MAPPED, True),
    ],
)
def test_rejection_depends_on_the_other_mappings_of_the_font(
    mapped_text, shape, others, is_rejected
):
    mapped_texts, shapes = zip((mapped_text, shape), *others, strict=True)
    assert (
        MappingValidator(FakeBitmapSet(shapes), mapped_texts.__getitem__).should_reject(
            0, mapped_text
        )
        == is_rejected
    )


@pytest.mark.parametrize(
    ("mapped_text", "shape", "is_rejected"),
    [
        ("a", "中", True),
        ("a", {"中": 0.5}, True),
        ("(", {"中": 0.5}, False),
        ("a", UNKNOWN, False),
        ("字", "中", False),
        (" ", "中", False),
        (",", "，", False),
        ("a", "∑", False),
        ("°", {"。": 0.9, "°": 0.01}, False),
        ("-", {"一": 0.9, "-": 0.01}, True),
    ],
)
def test_a_wide_glyph_mapped_to_a_single_byte_character(mapped_text, shape, is_rejected):
    assert (
        shape_verifier._is_cjk_mapped_to_latin(FakeBitmapSet([shape]), 0, mapped_text)
        == is_rejected
    )
