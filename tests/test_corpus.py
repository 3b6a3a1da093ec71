"""Files from real producers, compared in order with their ground truth. See corpus/README.md."""

import re
import unicodedata
from io import StringIO

import pdfplumber
import pytest
from pdfminer.high_level import extract_text_to_fp

from pdfminer_differences import extract_text, patch
from tests.support.extraction import CORPUS, get_corpus_path, remove_whitespace, run_pdftotext
from tests.support.recovery_fonts import LOW_RESOURCE_SAMPLES

# The Adobe Glyph List, and so pdftotext, maps /mu, /Omega and /Delta to these symbols.
SYMBOLS_TO_GREEK = str.maketrans("\u00b5\u2126\u2206", "\u03bc\u03a9\u0394")


def read_recording(directory, name):
    return (CORPUS / directory / f"{name}.txt").read_bytes().decode()


def read_ground_truth(name):
    return read_recording("truth", name).translate(SYMBOLS_TO_GREEK)


def has_formulas(name):
    """Return True if `name` has TeX or groff formulas, which have no space characters."""
    symbols = [
        c for c in read_ground_truth(name) if unicodedata.category(c) == "Sm" and not c.isascii()
    ]
    return bool(symbols) and name.startswith(("pdftex", "dvips", "groff"))


NAMES = sorted(path.stem for path in CORPUS.glob("sources/*"))
CORRECTLY_MAPPED = [name for name in NAMES if not name.startswith("scrambled")]
# Every character of these is extracted, with recovery where needed.
FULLY_DECODABLE = [name for name in NAMES if name not in LOW_RESOURCE_SAMPLES]
ROTATED = [name for name in NAMES if "-turned" in name]
VERTICAL = [name for name in NAMES if "-vertical" in name]
OVERPRINTED = [name for name in NAMES if "-overprinted" in name]
READING_ORDER_SAMPLES = [name for name in NAMES if "-order-" in name]
# pdftotext -raw leaves these in content order, or splits their lines into letters.
REORDERED = [name for name in CORRECTLY_MAPPED if re.search("-arabic|-hebrew|xelatex-indic", name)]
LARGE_OPERATOR = "[∑∏∫] "  # in the ground truth, its two limits follow as words
WITH_LIMITS = [
    n for n in NAMES if has_formulas(n) and re.search(LARGE_OPERATOR, read_ground_truth(n))
]
WRONG_LIMIT_ORDER = pytest.mark.xfail(
    reason='limits are extracted in content order: "n ∑ i=1", not "∑ i=1 n"',
    raises=AssertionError,
    strict=True,
)


def get_auto_options(name):
    return {"expand_ligatures": True, "recover": name not in CORRECTLY_MAPPED}


def extract_without_layout(name, **options):
    """Return the text of the corpus file `name`, extracted with `laparams=None`."""
    patch(**options)
    with get_corpus_path(name).open("rb") as file, StringIO() as output:
        extract_text_to_fp(file, output, laparams=None)
        return output.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[WRONG_LIMIT_ORDER] if name in WITH_LIMITS else [])
        for name in FULLY_DECODABLE
        if name not in READING_ORDER_SAMPLES
    ],
)
def test_auto_mode_matches_ground_truth_characters(name):
    text = extract_without_layout(name, **get_auto_options(name)).translate(SYMBOLS_TO_GREEK)
    assert remove_whitespace(text) == remove_whitespace(read_ground_truth(name))


@pytest.mark.parametrize("name", WITH_LIMITS)
def test_files_with_limits_have_all_characters_and_other_lines_in_order(name):
    text = remove_whitespace(
        extract_without_layout(name, **get_auto_options(name)).translate(SYMBOLS_TO_GREEK)
    )
    lines = read_ground_truth(name).splitlines()
    assert sorted(text) == sorted(remove_whitespace(read_ground_truth(name)))
    patterns = (
        f".{{{len(remove_whitespace(line))}}}"
        if re.search(LARGE_OPERATOR, line)
        else re.escape(remove_whitespace(line))
        for line in lines
    )
    assert re.fullmatch("".join(patterns), text)


@pytest.mark.parametrize(
    "name", [n for n in FULLY_DECODABLE if not has_formulas(n) and n not in ROTATED]
)
def test_auto_mode_matches_ground_truth_words(name):
    text = extract_text(get_corpus_path(name), **get_auto_options(name))
    assert text.translate(SYMBOLS_TO_GREEK).split() == read_ground_truth(name).split()


@pytest.mark.parametrize("name", [n for n in NAMES if n not in REORDERED])
def test_pdftotext_mode_gives_pdftotexts_characters_in_order(name):
    assert remove_whitespace(extract_without_layout(name, mode="pdftotext")) == remove_whitespace(
        read_recording("pdftotext", name)
    )


# Versions of pdftotext differ on whether the thin spaces of a formula separate words.
@pytest.mark.parametrize("name", [n for n in NAMES if not has_formulas(n) and n not in REORDERED])
def test_pdftotext_mode_gives_pdftotexts_words_in_order(name):
    text = extract_text(get_corpus_path(name), mode="pdftotext")
    assert text.split() == read_recording("pdftotext", name).split()


@pytest.mark.parametrize("name", [n for n in REORDERED if n not in READING_ORDER_SAMPLES])
def test_pdftotext_mode_puts_pdftotexts_characters_in_logical_order(name):
    text = extract_text(get_corpus_path(name), mode="pdftotext")
    # This mode keeps pdftotext's characters, so two-part vowels and presentation forms stay.
    assert unicodedata.normalize("NFKC", text).split() == read_ground_truth(name).split()
    content_order_text = extract_without_layout(name, mode="pdftotext", logical_order=False)
    printed = re.sub("[\u202a-\u202c]", "", read_recording("pdftotext", name))  # its bidi controls
    assert sorted(remove_whitespace(content_order_text)) == sorted(remove_whitespace(printed))


@pytest.mark.parametrize("name", ROTATED + VERTICAL)
def test_rotated_and_vertical_lines_are_not_split(name):
    lines = extract_text(get_corpus_path(name)).splitlines()
    assert sorted(filter(None, lines)) == sorted(read_ground_truth(name).splitlines())


@pytest.mark.parametrize("name", READING_ORDER_SAMPLES)
def test_columns_rows_and_paragraphs_are_those_of_the_source(name):
    text = extract_text(get_corpus_path(name), expand_ligatures=True)
    blocks = text.removesuffix("\n\n\f").split("\n\n")
    unwrapped = [block if "\t" in block else block.replace("\n", " ") for block in blocks]
    assert unwrapped == read_ground_truth(name).removesuffix("\n").split("\n\n")


def test_joined_hyphens_give_the_words_of_the_source():
    source = (CORPUS / "sources/pdftex-hyphens.tex").read_text("utf-8")
    body = source.partition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    text = extract_text(get_corpus_path("pdftex-hyphens"), join_hyphens=True)
    assert text.split() == body.replace("\\linebreak ", "").split()


def extract_with_pdfplumber(name, **settings):
    patch(expand_ligatures=True)
    with pdfplumber.open(get_corpus_path(name)) as document:
        return document.pages[0].extract_text(**settings).split(), document.pages[0].chars


def test_pdfplumber_gets_words_and_correct_bboxes_from_bitmap_fonts():
    words, characters = extract_with_pdfplumber("dvips-bitmap-roman")
    assert {(round(c["size"]), c["upright"]) for c in characters} == {(10, True)}
    assert words == read_ground_truth("dvips-bitmap-roman").split()


@pytest.mark.parametrize("name", ["dvips-bitmap-roman", "pdftex-times-text"])
def test_pdfplumber_separates_tightly_spaced_words(name):
    assert extract_with_pdfplumber(name)[0] == read_ground_truth(name).split()
    assert (
        extract_with_pdfplumber(name, x_tolerance_ratio=0.15)[0] == read_ground_truth(name).split()
    )


@pytest.mark.parametrize(
    "name", [n for n in CORRECTLY_MAPPED if re.search("(?<!order)-(arabic|hebrew|indic|thai)", n)]
)
def test_pdfplumber_gives_the_words_of_every_script_in_order(name):
    assert extract_with_pdfplumber(name)[0] == read_ground_truth(name).split()
    assert (
        extract_with_pdfplumber(name, x_tolerance_ratio=0.15)[0] == read_ground_truth(name).split()
    )


def test_pdfplumbers_characters_keep_their_tops_in_a_line_of_two_fonts():
    patch()
    with pdfplumber.open(get_corpus_path("chromium-arabic")) as document:
        [match] = document.pages[0].search("بصيغة PDF قبل")
        assert all(character in document.pages[0].chars for character in match["chars"])


@pytest.mark.parametrize("name", OVERPRINTED)
def test_pdfplumber_gets_overprinted_text_once(name):
    assert extract_with_pdfplumber(name)[0] == read_ground_truth(name).split()


@pytest.mark.parametrize("name", CORRECTLY_MAPPED)
@pytest.mark.slow
def test_recovery_does_not_change_correctly_mapped_fonts(name):
    assert extract_text(get_corpus_path(name), recover=True) == extract_text(
        get_corpus_path(name), recover=False
    )


@pytest.mark.poppler
@pytest.mark.parametrize("name", NAMES)
def test_the_recording_is_what_pdftotext_prints(name):
    printed = run_pdftotext(get_corpus_path(name).read_bytes())
    assert remove_whitespace(printed) == remove_whitespace(read_recording("pdftotext", name))


def test_harmless_font_program_defects_are_not_logged(caplog):
    """This font's `head` table has no dates, for which fontTools would log a warning."""
    extract_text(get_corpus_path("scrambled-thai"))
    assert caplog.messages == []
