"""tools/true_text.py, which computes the manual's accuracy scores against ground truth."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.extraction import CORPUS, ROOT, get_corpus_path

# The text of pdftex-ligatures, except for a ligature, white space and a bidi control, which the
# scorer ignores. Of its 17 words, unpatched pdfminer loses the 8 that contain a ligature.
TRUTH = (
    "The ﬁrst office staff shuffled “five fluffy waffles”\n\n"
    "on pages 12–34—a difficult job,   quickly\u200e done."
)
OUT_OF_ORDER = " ".join(reversed(TRUTH.split()))


def run_scorer(sample_directory, *readers):
    arguments = [
        sys.executable,
        ROOT / "tools/true_text.py",
        sample_directory / "pdf",
        "--readers",
        *readers,
    ]
    return subprocess.run(arguments, capture_output=True, text=True, check=False)


def parse_last_rows(result, count):
    return [re.split(r"\s\s+", line.strip()) for line in result.stdout.splitlines()[-count:]]


@pytest.fixture
def sample_directory(tmp_path):
    (tmp_path / "pdf").mkdir()
    (tmp_path / "truth").mkdir()
    for name, truth in (("a", TRUTH), ("b", OUT_OF_ORDER)):
        shutil.copy(get_corpus_path("pdftex-ligatures"), tmp_path / "pdf" / f"{name}.pdf")
        (tmp_path / "truth" / f"{name}.txt").write_text(truth, "utf-8")
    return tmp_path


@pytest.mark.slow
def test_word_score_ignores_order_and_file_score_does_not(sample_directory):
    assert parse_last_rows(run_scorer(sample_directory, "stock", "plugin"), 2) == [
        ["stock", "0 of 2", "52.9%", "0 of 0"],
        ["plugin", "1 of 2", "100.0%", "0 of 0"],
    ]


@pytest.mark.slow
def test_reader_failure_counts_as_a_mismatch(sample_directory):
    (sample_directory / "pdf/b.pdf").write_text("no PDF")
    result = run_scorer(sample_directory, "plugin")
    assert parse_last_rows(result, 1) == [["plugin", "1 of 2", "50.0%", "0 of 0"]]
    assert "b.pdf" in result.stdout


@pytest.mark.slow
def test_row_matches_if_one_line_contains_it(sample_directory):
    """The page has the first row once, and the second with its cells in reverse order."""
    shutil.copy(get_corpus_path("pdftex-order-invoice"), sample_directory / "pdf/a.pdf")
    rows = ["Paint\t12\t21.00", "130.00\t0.65", "Paint\t12\t21.00", "Tax\t224.4"]
    (sample_directory / "truth/a.txt").write_text("\n".join(rows))
    assert [
        row[3] for row in parse_last_rows(run_scorer(sample_directory, "stock", "plugin"), 2)
    ] == ["0 of 4", "1 of 4"]


def test_missing_ground_truth_is_reported(sample_directory):
    (sample_directory / "truth/b.txt").unlink()
    result = run_scorer(sample_directory, "plugin")
    assert (result.returncode, result.stdout) == (2, "")
    assert re.search("no true text for .*b.pdf", result.stderr)


@pytest.mark.poppler
def test_pdftotext_is_scored_too(sample_directory):
    shutil.copy(get_corpus_path("cairo-latin"), sample_directory / "pdf/a.pdf")
    shutil.copy(CORPUS / "truth/cairo-latin.txt", sample_directory / "truth/a.txt")
    rows = parse_last_rows(run_scorer(sample_directory, "pdftotext", "pdftotext -raw"), 2)
    assert [row[:2] for row in rows] == [["pdftotext", "1 of 2"], ["pdftotext -raw", "1 of 2"]]
