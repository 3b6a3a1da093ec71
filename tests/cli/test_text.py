"""The `text` command: pdf2txt.py compatibility and error messages."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from pdfminer_differences.cli import main
from tests.support.builder import build_pdf, build_simple_font, format_differences, show_codes
from tests.support.extraction import get_corpus_path, run_cli

SIMPLE_PDF = get_corpus_path("libreoffice-greek-cyrillic")
PDF2TXT = Path(sysconfig.get_path("scripts"), "pdf2txt.py")


@pytest.fixture
def unmapped_pdf(tmp_path):
    path = tmp_path / "odd.pdf"
    path.write_bytes(
        build_pdf(show_codes(b"ab"), build_simple_font(format_differences("97/Alice/fi")))
    )
    return str(path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-n -C -m 1 -p 1",
        "--page-numbers 2 -A",
        "-R 90 -V -M 1 -W 0.2 -L 0.1 -F disabled --line-overlap 0.3",
        "-t xml -S",
        "-t html -Y exact -s 2",
        "-t tag",
        "-t hocr",
    ],
)
def test_output_equals_that_of_pdf2txt(flags, tmp_path):
    actual_path, expected_path = tmp_path / "ours", tmp_path / "theirs"
    subprocess.run(
        [sys.executable, PDF2TXT, SIMPLE_PDF, *flags.split(), "-o", expected_path], check=True
    )
    assert (
        main(
            ["text", str(SIMPLE_PDF), "--no-reading-order", *flags.split(), "-o", str(actual_path)]
        )
        == 0
    )
    assert actual_path.read_bytes() == expected_path.read_bytes()


@pytest.mark.slow
def test_missing_and_mode_options(unmapped_pdf):
    assert run_cli("text", unmapped_pdf).stdout.decode().strip() == "\ufffdfi"
    assert run_cli("text", unmapped_pdf, "--missing", "({name})").stdout.strip() == b"(Alice)fi"
    assert run_cli("text", unmapped_pdf, "--mode", "pdftotext").stdout.strip() == b"afi"


ENCRYPTED = build_pdf("", "null").replace(
    b"/Root", b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(o)/U(u)>>/Root"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty file"),
        (b"hello", "not a PDF"),
        (b"%PDF-1.4 and no more", "damaged PDF"),
        (ENCRYPTED, "encrypted"),
    ],
)
def test_invalid_file_prints_one_error_line_and_the_next_is_read(
    content, cause, unmapped_pdf, tmp_path
):
    invalid_path = tmp_path / "bad.pdf"
    if content is not None:
        invalid_path.write_bytes(content)
    result = run_cli("text", invalid_path, unmapped_pdf)
    [line] = result.stderr.decode().splitlines()
    assert f"{invalid_path}: {cause}" in line
    assert (result.returncode, b"fi" in result.stdout) == (1, True)


def test_a_failed_run_keeps_the_old_output(tmp_path):
    output = tmp_path / "out.txt"
    output.write_text("old")
    assert main(["text", "absent.pdf", "-o", str(output)]) == 1
    assert output.read_text() == "old"


def test_an_input_is_never_the_output(unmapped_pdf, capsys):
    assert main(["text", unmapped_pdf, "-o", unmapped_pdf]) == 2
    assert "overwrite an input" in capsys.readouterr().err
    assert Path(unmapped_pdf).read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--missing {x}", "{code} and {name}"),
        ("-c klingon", "klingon"),
        ("-o no/such", "no directory"),
    ],
)
def test_invalid_flag_is_reported_with_its_cause(flags, cause, unmapped_pdf, capsys):
    assert main(["text", unmapped_pdf, *flags.split()]) == 2
    assert cause in capsys.readouterr().err
