"""Han, kana and Hangul from their shapes. The scrambled files' families were not trained on."""

import subprocess
import sys
import zlib

import numpy as np
import pytest
from pdfminer.pdftypes import PDFStream, resolve1

from pdfminer_differences.recovery import cjk
from pdfminer_differences.recovery.cjk import CjkMatches, load_cjk_model
from pdfminer_differences.recovery.glyph_bitmap import create_blank_bitmap
from tests.support.extraction import get_corpus_path
from tests.support.recovery_fonts import (
    decode_each_code,
    load_first_font,
    read_ground_truth,
    replace_to_unicode,
)

sys.path.append(str(get_corpus_path("").parents[1]))
from scramble import KINDS, shuffle_codes


def get_cjk_codes(language):
    codes = shuffle_codes(KINDS[language][1], read_ground_truth(f"scrambled-{language}"))
    return {text: code for text, code in codes.items() if text != " "}


def test_a_real_producers_font_without_its_map():
    spec = load_first_font("libreoffice-japanese")
    declared = {
        code: text for code, text in enumerate(decode_each_code(spec, range(99))) if text.isalpha()
    }
    del spec["ToUnicode"]
    assert len(declared) > 10
    assert decode_each_code(spec, declared, recover=True) == list(declared.values())


def test_cjk_glyphs_mapped_to_latin_letters():
    codes = get_cjk_codes("korean")
    spec = replace_to_unicode(
        load_first_font("scrambled-korean"), {code: chr(64 + code) for code in codes.values()}
    )
    assert decode_each_code(spec, codes.values(), recover=True) == list(codes)


def test_one_latin_mapping_in_a_correctly_mapped_font():
    codes = get_cjk_codes("japanese")
    mapped_texts = {code: text for text, code in codes.items()} | {codes["。"]: "2"}
    assert decode_each_code(
        replace_to_unicode(load_first_font("scrambled-japanese"), mapped_texts),
        codes.values(),
        recover=True,
    ) == list(codes)


@pytest.mark.parametrize("mapped_text", "2N¼»")
def test_a_byte_that_fills_an_em_is_suspect_by_default(mapped_text):
    codes = get_cjk_codes("japanese")
    mapped_texts = {code: text for text, code in codes.items()} | {codes["。"]: mapped_text}
    assert decode_each_code(
        replace_to_unicode(load_first_font("scrambled-japanese"), mapped_texts), [codes["。"]]
    ) == ["。"]


def test_a_full_width_sign_may_be_mapped_to_ascii():
    code = get_cjk_codes("chinese")["，"]
    assert decode_each_code(
        replace_to_unicode(load_first_font("scrambled-chinese"), {code: ","}), [code], recover=True
    ) == [","]


def test_a_type3_font_whose_glyph_space_runs_downwards():
    spec, codes = load_first_font("scrambled-japanese"), get_cjk_codes("japanese")

    def flip_procedure(procedure):
        first, _, rest = zlib.decompress(resolve1(procedure).rawdata).partition(b"\n")
        return PDFStream({}, first + b" 1 0 0 -1 0 0 cm\n" + rest)

    spec["CharProcs"] = {
        name: flip_procedure(procedure) for name, procedure in spec["CharProcs"].items()
    }
    assert decode_each_code(spec, codes.values(), recover=True) == list(codes)


@pytest.fixture
def recognize_glyph(monkeypatch):
    """A function that recognizes a fake glyph from its distances, in a font with the `context`
    text.
    """
    model = load_cjk_model()

    def build_bitmap(distances):
        return create_blank_bitmap(1)._replace(image=np.array(list(distances.items()), "U1, f8"))

    def build_matches(bitmap):
        distances = dict(bitmap.image.tolist())
        order = sorted(distances, key=distances.get)
        indices = np.array([model.texts.index(text) for text in order])
        return CjkMatches(indices, np.array([distances[text] for text in order], float))

    def recognize_glyph(distances, context):
        monkeypatch.setattr(
            model, "match_bitmaps", lambda bitmaps: list(map(build_matches, bitmaps))
        )
        recognizer = cjk.CjkRecognizer([build_bitmap({text: 100}) for text in context])
        ranked_texts = recognizer.rank_characters(build_bitmap(distances))
        return recognizer.is_cjk and (ranked_texts[0][0] if ranked_texts else None)

    return recognize_glyph


@pytest.mark.parametrize(
    ("context", "text"), [("这们为说", "别"), ("這們為說", "別"), ("これはの", "別")]
)
def test_the_other_glyphs_choose_between_variants(recognize_glyph, context, text):
    assert recognize_glyph({"别": 100, "別": 100}, context) == text


def test_the_language_outweighs_the_shape_of_a_variant(recognize_glyph):
    assert recognize_glyph({"别": 130, "別": 100}, "这们为说") == "别"


def test_the_more_frequent_confusable_is_selected(recognize_glyph):
    assert recognize_glyph({"曰": 100, "日": 102}, "这们为说") == "日"


def test_a_centered_comma_is_not_a_stroke(recognize_glyph):
    assert recognize_glyph({"丶": 100, "ヽ": 108, "、": 166}, "這們為說") == "、"
    assert recognize_glyph({"ヽ": 100, "、": 166}, "これはの") == "ヽ"


def test_a_glyph_far_from_every_character_is_unmapped(recognize_glyph):
    assert recognize_glyph({"日": 5000}, "这们为说") is None


def test_a_font_of_wide_latin_letters_is_no_cjk_font(recognize_glyph):
    assert recognize_glyph({"日": 100}, "MW@") is False


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "is_loaded"),
    [("scrambled-type1", False), ("libreoffice-japanese", False), ("scrambled-korean", True)],
)
def test_the_model_loads_only_for_a_font_that_needs_it(name, is_loaded):
    code = (
        "import sys, pdfminer_differences as p; p.extract_text(sys.argv[1], recover=True);"
        "print('pdfminer_differences.recovery.cjk' in sys.modules)"
    )
    result = subprocess.run(
        [sys.executable, "-c", code, get_corpus_path(name)], capture_output=True
    )
    assert result.stdout.strip() == str(is_loaded).encode()
