"""Labelled glyphs from the fonts that fonts.txt lists."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import freetype
import numpy as np
from alphabet import get_training_label
from fontTools.ttLib import TTFont
from training_face import TrainingFace

from pdfminer_differences.data.glyph_names import any_name_to_unicode
from pdfminer_differences.data.unicode import load_thai_private_use
from pdfminer_differences.recovery import features
from pdfminer_differences.recovery.glyph_bitmap import IMAGE_SIZE, GlyphBitmap, normalize_image
from pdfminer_differences.recovery.network import FOREIGN, UNKNOWN
from pdfminer_differences.recovery.scripts import SCRIPTS

FACES_PER_PACKAGE = 10
VARIANTS = {"common": 4, "text": 2, "script": 4, "foreign": 1, "icons": 2}
REJECTS_PER_FACE = 70
SCRIPT_LABELS = {
    get_training_label(text) for script in SCRIPTS for text in script.letters + "0123456789"
}


class Samples(NamedTuple):
    labels: list[str]
    weights: list[float]
    shape: np.ndarray
    position: np.ndarray
    context: np.ndarray


def read_font_list() -> list[list[str]]:
    lines = Path(__file__).with_name("fonts.txt").read_text().splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def iter_font_files() -> Iterator[tuple[str, Path]]:
    for role, package, _, *pattern in read_font_list():
        result = subprocess.run(
            ["dpkg", "-L", package], capture_output=True, text=True, check=False
        )
        if result.returncode:
            sys.exit(f"{package} is not installed; see docs/recovery.md")
        names = [n for n in result.stdout.splitlines() if re.search(r"\.(ttf|otf|ttc|pfb)$", n)]
        paths = {Path(n).stem: Path(n) for n in sorted(names) if re.search("".join(pattern), n)}
        chosen = [path for _, path in sorted(paths.items())]
        if role == "text" and not pattern:
            chosen = chosen[:: -(-len(chosen) // FACES_PER_PACKAGE)]
        yield from ((role, path) for path in chosen)


def list_labeled_glyphs(path: Path) -> list[tuple[int, str, float]]:
    """Return each glyph's index, text and weight. Variants have less weight than default forms."""
    if path.suffix == ".pfb":
        face = freetype.Face(str(path))
        names = [face.get_glyph_name(index).decode() for index in range(face.num_glyphs)]
        texts = [any_name_to_unicode(name.removesuffix("oldstyle")) for name in names]
        return [(index, text, 1) for index, text in enumerate(texts) if text]
    font = TTFont(path, fontNumber=0, lazy=True)
    by_name = {name: chr(code) for code, name in sorted(font.getBestCmap().items(), reverse=True)}
    if "ก" in by_name.values():
        by_name = {name: text.translate(load_thai_private_use()) for name, text in by_name.items()}
    entries = {name: (text, 1.0) for name, text in by_name.items()}
    entries |= {
        name: pair for name, *pair in _iter_gsub_variants(font, by_name) if pair[0].isascii()
    }
    # Thai fonts have lowered and shifted forms of their marks, with names such as uni0E48.small.
    forms = (n for n in font.getGlyphOrder() if re.fullmatch(r"uni0E[0-4].\.\w+", n))
    entries |= {name: (any_name_to_unicode(name), 0.7) for name in forms if "uline" not in name}
    return [
        (font.getGlyphID(name), text, weight) for name, (text, weight) in sorted(entries.items())
    ]


def _iter_gsub_variants(font: TTFont, by_name: dict[str, str]) -> Iterator[tuple[str, str, float]]:
    """Yield ligatures, small capitals and old-style figures, which have no code point."""
    table = font["GSUB"].table if "GSUB" in font else None
    weights = {"liga": 1.0, "dlig": 0.5, "smcp": 0.1, "onum": 0.4, "lnum": 1.0, "pnum": 0.3}
    for record in table.FeatureList.FeatureRecord if table and table.FeatureList else ():
        weight = weights.get(record.FeatureTag)
        for index in record.Feature.LookupListIndex if weight else ():
            for subtable in table.LookupList.Lookup[index].SubTable:
                subtable = getattr(subtable, "ExtSubTable", subtable)
                for source, target in getattr(subtable, "mapping", {}).items():
                    is_new = isinstance(target, str) and target not in by_name
                    if is_new and by_name.get(source, "").isalnum():
                        yield target, by_name[source], weight
                for first, ligatures in getattr(subtable, "ligatures", {}).items():
                    for ligature in ligatures:
                        parts = [by_name.get(n, "?") for n in (first, *ligature.Component)]
                        if "".join(parts).isalpha():
                            yield ligature.LigGlyph, "".join(parts), weight


def render_samples(job: tuple[int, str, Path]) -> list[Samples]:
    seed, role, path = job
    random = np.random.default_rng(seed)
    rows = [
        (index, get_training_label(text), weight)
        for index, text, weight in list_labeled_glyphs(path)
    ]
    face = TrainingFace(path.read_bytes())
    if role == "icons":
        rows = [(index, UNKNOWN, 1) for index in range(face.glyph_count)]
    elif role == "script":
        rows = [row for row in rows if row[1] in SCRIPT_LABELS]
    elif role == "foreign":  # by index, since joined and stacked forms have no code point
        mapped = {index for index, label, _ in rows if label != FOREIGN}
        rows = [(index, FOREIGN, 1) for index in range(1, face.glyph_count) if index not in mapped]
    rendered = (_render_variant(face, rows, role, n, random) for n in range(VARIANTS[role]))
    return [samples for samples in rendered if samples]


def _render_variant(
    face: TrainingFace, rows: list, role: str, variant_index: int, random
) -> Samples | None:
    """Render `face` unchanged for variant 0; otherwise with random distortion and resolution."""
    embolden, pixels_per_em = 0.0, 0
    if variant_index or role == "foreign":
        slant = random.uniform(0, 0.22) * (random.random() < 0.15)
        height = random.uniform(0.9, 1.08)
        face.set_transform(height * random.uniform(0.86, 1.14), slant, height)
        embolden = random.uniform(-0.012, 0.025) * (random.random() < 0.5)
        pixels_per_em = random.integers(32, 90) * (random.random() < 0.3)
    known = [row for row in rows if row[1] not in (None, FOREIGN, UNKNOWN)]
    limit = REJECTS_PER_FACE * (1 if role in ("text", "common") else 4)
    rejects = [(0, UNKNOWN, 1)]
    for kind in (FOREIGN, UNKNOWN):
        of_kind = [row for row in rows if row[1] == kind]
        rejects += [of_kind[i] for i in random.permutation(len(of_kind))[:limit]]
    kept, seen = [], set()
    for index, label, weight in known + rejects:
        bitmap = face.render_bitmap(index, embolden)
        if not bitmap or bitmap.is_blank or (label in (FOREIGN, UNKNOWN) and bitmap[1:5] in seen):
            continue  # a reject with a known glyph's box is probably a copy of it
        seen.add(bitmap[1:5])
        kept.append(
            (
                label,
                weight,
                _simulate_bitmap_font(bitmap, pixels_per_em, random) if pixels_per_em else bitmap,
            )
        )
    return _build_samples(kept, random) if kept else None


def _simulate_bitmap_font(bitmap: GlyphBitmap, pixels_per_em: int, random) -> GlyphBitmap:
    """Return `bitmap` as a 1-bit font with `pixels_per_em` would store it."""
    bbox = [round(edge * pixels_per_em) / pixels_per_em for edge in bitmap[1:]]
    rows, columns = (np.flatnonzero(bitmap.image.max(axis) > 0.02) for axis in (1, 0))
    height, width = (
        round((bbox[3] - bbox[1]) * pixels_per_em),
        round((bbox[2] - bbox[0]) * pixels_per_em),
    )
    if min(height, width, len(rows), len(columns)) < 2:
        return bitmap
    ys = np.linspace(rows[0] - 0.5, rows[-1] + 0.5, 2 * height + 1)[1::2]
    xs = np.linspace(columns[0] - 0.5, columns[-1] + 0.5, 2 * width + 1)[1::2]
    row_weights, column_weights = (
        (1 - np.abs(at[:, None] - np.arange(IMAGE_SIZE))).clip(0) for at in (ys, xs)
    )
    bits = row_weights @ bitmap.image @ column_weights.T > random.uniform(0.3, 0.5)
    return GlyphBitmap(normalize_image(bits.astype(np.float32)), *bbox)


def _build_samples(kept: list[tuple[str, float, GlyphBitmap]], random) -> Samples:
    labels, weights, bitmaps = map(list, zip(*kept, strict=True))
    metrics = features.collect_metrics(bitmaps)
    without_advance = {**metrics, "advance": 0 * metrics["advance"]}
    # A subset has only some of the reference letters, and some fonts declare no advances.
    positions, contexts = [], []
    for ratio, known in ((1, metrics), (0.5, metrics), (0.15, metrics), (0.7, without_advance)):
        known_labels = [label if w == 1 and random.random() < ratio else "" for label, w, _ in kept]
        positions.append(features.compute_position_features(known))
        contexts.append(features.compute_context_features(known, known_labels))
    shape = features.compute_shape_features(bitmaps).astype(np.float16)
    stacked = (np.stack(views, 1).astype(np.float16) for views in (positions, contexts))
    return Samples(labels, weights, shape, *stacked)
