"""The ratio of pdftotext's words that `compare` finds in each extractor's output."""

from collections import Counter

import pytest

from pdfminer_differences.cli.commands.compare import count_words
from tests.support.builder import build_pdf, build_standard_font
from tests.support.extraction import run_cli


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The ﬁrst, the first: Ａ4-size", "The first the first A4 size"),
        ("cafe\u0301 o(cid:14)ce", "café o ce"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("\u202bבני אדם\u202c", "בני אדם"),
        ("한국어 문서", "한국어 문서"),
        ("図書館のPDF、本。ｺｰﾋｰ", "図書 書館 館の PDF 本 コー ーヒ ヒー"),
        ("ที่นี", "ที ี่ ่น นี"),
    ],
)
def test_count_words_in_each_script(text, words):
    assert count_words(text) == Counter(words.split())


def get_matched_word_ratios(directory, content, *flags):
    path = directory / "page.pdf"
    path.write_bytes(build_pdf(content, build_standard_font("Helvetica")))
    output = run_cli("compare", path, "--mode", "pdftotext", *flags).stdout.decode()
    return {line.split()[0]: line.split()[-1] for line in output.splitlines()[-2:]}


@pytest.mark.poppler
def test_word_ratio_detects_split_words_with_correct_characters(tmp_path):
    content = "BT /F 10 Tf 10 100 Td (go west) Tj 0 1 -1 0 200 50 Tm (go north) Tj ET"
    assert get_matched_word_ratios(tmp_path, content) == {"stock": "50.00%", "plugin": "100.00%"}


@pytest.mark.poppler
@pytest.mark.parametrize(
    ("flags", "unpatched_ratio"), [([], "100.00%"), (["--join-hyphens"], "75.00%")]
)
def test_pdftotext_joins_hyphens_only_when_the_plugin_does(flags, unpatched_ratio, tmp_path):
    content = "BT /F 10 Tf 10 100 Td (costs are associ-) Tj 0 -12 Td (ated here) Tj ET"
    assert get_matched_word_ratios(tmp_path, content, *flags) == {
        "stock": unpatched_ratio,
        "plugin": "100.00%",
    }


@pytest.mark.poppler
def test_page_without_words_has_no_ratio(tmp_path):
    assert get_matched_word_ratios(tmp_path, "") == {"stock": "-", "plugin": "-"}
