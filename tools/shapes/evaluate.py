"""Prints the shape model's accuracy on the held-out font families."""

import random
import string
from collections import Counter

from samples import iter_font_files, list_labeled_glyphs
from training_face import TrainingFace

from pdfminer_differences.recovery.recognizer import recognize_glyphs
from pdfminer_differences.recovery.scripts import SCRIPTS

REPLACEMENT_CHARACTER = "\ufffd"
ALPHABETS = {
    "Latin": string.ascii_letters + string.digits + ".,:;!?()[]-–“”’&%/+=éèàçüöäßñłšž",
    "Greek": "αβγδεζηθικλμνξοπρςστυφχψωάέήίόύώΑΒΓΔΕΘΚΛΜΝΟΠΣΤ.,",
    "Cyrillic": "абвгдеёжзийклмнопрстуфхцчшщъыьэюяАБВГДЕЖКЛМНОПРСТЯ.,",
    **{script.name.title(): script.letters for script in SCRIPTS if script.letters},
}


def main() -> None:
    shuffle = random.Random(1).shuffle
    paths = [path for role, path in iter_font_files() if role == "test"]
    for script, alphabet in ALPHABETS.items():
        totals, errors = Counter(), Counter()
        for path in paths:
            indices = {
                text: index
                for index, text, weight in reversed(list_labeled_glyphs(path))
                if weight == 1
            }
            if not set(alphabet) <= set(indices):
                continue
            shuffle(characters := list(alphabet))
            face = TrainingFace(path.read_bytes())
            recognitions = recognize_glyphs(
                [face.render_bitmap(indices[character]) for character in characters]
            )
            for character, (text, *_) in zip(characters, recognitions, strict=True):
                outcome = "right" if text == character else "wrong" if text else "missed"
                totals[outcome] += 1
                errors[f"{character}→{text or REPLACEMENT_CHARACTER}"] += outcome != "right"
        summary = ", ".join(f"{n / totals.total():.1%} {kind}" for kind, n in totals.most_common())
        frequent_errors = " ".join(pair for pair, _ in (+errors).most_common(8))
        print(f"{script}: {totals.total()} glyphs, {summary}; {frequent_errors}")


if __name__ == "__main__":
    main()
