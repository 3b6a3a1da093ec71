"""Prints the CJK model's accuracy on the held-out font families."""

import math
import random
from collections import Counter

from cjk_alphabet import compute_log_odds, iter_font_files
from fontTools.ttLib import TTFont

from pdfminer_differences.recovery.cjk import CJK_IMAGE_SIZE, CjkRecognizer, load_cjk_model
from pdfminer_differences.recovery.network import MIN_CONFIDENCE
from pdfminer_differences.recovery.rasterizer import OutlineRasterizer

SAMPLE_SIZE = 400  # per font and language, sampled by frequency


def main() -> None:
    generator = random.Random(1)
    for role, path, face_index, languages in iter_font_files():
        if role != "test":
            continue
        rasterizer, font = (
            OutlineRasterizer(path.read_bytes(), face_index),
            TTFont(path, fontNumber=face_index, lazy=True),
        )
        indices = font.getReverseGlyphMap()
        glyph_indices = {chr(code): indices[name] for code, name in font.getBestCmap().items()}
        unknown = sorted(
            {text for text in glyph_indices if "一" <= text <= "龥"} - set(load_cjk_model().texts)
        )
        for language in languages:
            odds = {
                t: o
                for t, o in compute_log_odds(language).items()
                if t in glyph_indices and t.isalpha()
            }
            texts = generator.choices(list(odds), list(map(math.exp, odds.values())), k=SAMPLE_SIZE)
            texts += generator.sample(unknown, min(len(unknown), SAMPLE_SIZE // 4))
            bitmaps = [
                (text, rasterizer.get_bitmap(glyph_indices[text], size=CJK_IMAGE_SIZE))
                for text in texts
            ]
            bitmaps = [(text, bitmap) for text, bitmap in bitmaps if bitmap and not bitmap.is_blank]
            recognizer = CjkRecognizer([bitmap for _, bitmap in bitmaps[:24]])
            totals, errors = {True: Counter(), False: Counter()}, []
            for text, bitmap in bitmaps:
                recognized, confidence = next(iter(recognizer.rank_characters(bitmap)), ("", 0.0))
                outcome = (
                    "missed"
                    if confidence < MIN_CONFIDENCE
                    else "right"
                    if recognized == text
                    else "wrong"
                )
                totals[text in odds][outcome] += 1
                errors += [f"{text}→{recognized}"] * (outcome == "wrong" and text in odds)
            known, others = totals.values()
            summary = ", ".join(
                f"{n / known.total():.1%} {kind}" for kind, n in known.most_common()
            )
            print(f"{path.name} {language}: {summary}; {' '.join(errors[:8])}")
            print(
                f"    of {others.total()} ideographs outside the model, {others['wrong']} misread"
            )


if __name__ == "__main__":
    main()
