"""Unusual paths, protected outputs, and an unwritable standard error."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pdfminer_differences import extract_text
from pdfminer_differences.cli import main
from tests.support.builder import (
    build_copy_protected_pdf,
    build_pdf,
    build_standard_font,
    build_truetype_program,
    show_codes,
)

COMMANDS = ["text", "check", "fonts", "compare"]
OVERLONG_NAME = "n" * 300 + ".pdf"


def write_pdf(name, text=b"one"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(build_pdf(show_codes(text), build_standard_font("Courier")))


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")  # `compare` is the same with and without pdftotext installed
    write_pdf("in/a.pdf")
    write_pdf("in/b.pdf", b"two")


@pytest.mark.parametrize("argv", [["text", "in/a.pdf", "-o"], ["explain", "in/a.pdf", "--html"]])
@pytest.mark.parametrize(
    ("output", "cause"),
    [("kept", "is read-only"), ("loop", "symbolic links"), (OVERLONG_NAME, "too long")],
    ids=["read-only", "loop", "long"],
)
def test_unwritable_output_prints_one_error_line(argv, output, cause, capsys):
    Path("kept").write_text("mine")
    Path("kept").chmod(0o444)
    Path("loop").symlink_to("loop")
    assert main([*argv, output]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert (f"{output}: " in line, cause in line, Path("kept").read_text()) == (True, True, "mine")


@pytest.mark.parametrize(
    ("content", "mode", "flags", "cause"),
    [
        ("mine", 0o444, [], "is read-only"),
        ("00e4 6165", 0o644, ["--char-map", "out/a.txt"], "overwrite an input"),
        ('fonts."*".codes.97 = "x"', 0o644, ["--overrides", "out/a.txt"], "overwrite an input"),
        ("%PDF-1.7", 0o644, [], "overwrite a PDF"),
    ],
)
def test_output_directory_protects_the_same_files_as_outfile(content, mode, flags, cause, capsys):
    Path("out").mkdir()
    Path("out/a.txt").write_text(content)
    Path("out/a.txt").chmod(mode)
    assert main(["text", "in", "--output-folder", "out", "--overwrite", *flags]) == 1
    assert [Path("out", name).read_text().strip() for name in ("a.txt", "b.txt")] == [
        content,
        "two",
    ]
    assert cause in capsys.readouterr().err


def test_linked_directories_are_read_once(capsys):
    write_pdf("elsewhere/c.pdf")
    write_pdf("in/real/d.pdf")
    links = {"link": "../elsewhere", "link2": "../elsewhere", "alias": "real", "real/back": ".."}
    for name, target in links.items():
        Path("in", name).symlink_to(target)
    assert main(["check", "in"]) == 0
    names = [line.split()[1] for line in capsys.readouterr().out.splitlines() if "in/" in line]
    assert names == ["in/a.pdf", "in/b.pdf", "in/link/c.pdf", "in/real/d.pdf"]


@pytest.mark.parametrize(
    ("name", "result"),
    [("text", "one"), ("check", "1 good"), ("fonts", "Courier"), ("compare", "1 of 2 files")],
)
def test_overlong_input_name_does_not_affect_other_files(name, result, capsys):
    assert main([name, OVERLONG_NAME, "in/a.pdf"]) == 1
    out, err = capsys.readouterr()
    assert (result in out, f"{OVERLONG_NAME}: File name too long" in out + err) == (True, True)


def test_overlong_input_name_does_not_prevent_replacing_the_output():
    Path("old.txt").write_text("old")
    assert main(["text", OVERLONG_NAME, "in/a.pdf", "-o", "old.txt"]) == 1
    assert Path("old.txt").read_text().strip() == "one"


def test_overlong_output_name_does_not_affect_other_files():
    write_pdf(f"in/{'n' * 251}.pdf")
    assert main(["text", "in", "--output-folder", "out", "-t", "html"]) == 1
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == ["a.html", "b.html"]


def test_the_name_suggested_for_ocr_is_not_too_long(capsys):
    write_pdf(name := f"{'n' * 251}.pdf", b"\1\2\3\4\5")
    assert main(["check", name]) == 1
    assert capsys.readouterr().out.split()[-1] == f"{'n' * 240}-ocr.pdf"


@pytest.mark.may_warn("its permissions forbid text extraction")
@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_that_forbids_extraction_is_named_once(name, capsys):
    Path("locked.pdf").write_bytes(build_copy_protected_pdf())
    assert main([name, "locked.pdf"]) == 0
    assert capsys.readouterr().err.splitlines()[-1] == (
        "pdfminer-differences: locked.pdf: warning: "
        "its permissions forbid text extraction; the restriction is ignored"
    )


@pytest.mark.may_warn("its permissions forbid text extraction")
def test_the_library_names_a_file_that_forbids_extraction(caplog):
    Path("locked.pdf").write_bytes(build_copy_protected_pdf())
    extract_text("locked.pdf")
    assert [message[:34] for message in caplog.messages] == ["locked.pdf: its permissions forbid"]


def run_subprocess(argv, **run_kwargs):
    argv = [sys.executable, "-m", "pdfminer_differences", *argv]
    result = subprocess.run(argv, stdout=subprocess.PIPE, **run_kwargs)
    return result.returncode, result.stdout


CLEAR_ENVIRONMENT_SCRIPT = "import os; os.environ.clear(); import pdfminer; print('ran')"


@pytest.mark.slow
@pytest.mark.parametrize(
    "argv",
    [
        *([name, "in/locked.pdf", "absent.pdf", "in"] for name in COMMANDS),
        ["text", "--no-such-flag"],
        ["run", "--", sys.executable, "-c", CLEAR_ENVIRONMENT_SCRIPT],
    ],
    ids=[*COMMANDS, "usage", "run"],
)
def test_messages_stay_out_of_the_output_when_standard_error_is_closed(argv):
    Path("in/locked.pdf").write_bytes(build_copy_protected_pdf())
    with Path("messages").open("w") as messages:
        expected = run_subprocess(argv, stderr=messages)
    assert Path("messages").read_text()
    assert run_subprocess(argv, preexec_fn=lambda: os.close(2)) == expected


@pytest.mark.slow
def test_broken_standard_error_does_not_end_the_batch():
    reader, writer = os.pipe()
    os.close(reader)
    status, out = run_subprocess(["text", "absent.pdf", "in"], stderr=writer)
    assert (status, out.split()) == (1, [b"one", b"two"])


@pytest.fixture
def home(monkeypatch):
    Path("home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path("home").absolute()))


@pytest.mark.usefixtures("home")
def test_unexpanded_tilde_is_the_home_directory():
    Path("home/rules.toml").write_text('[fonts."*".names]\no = "O"')
    assert main(["text", "in/a.pdf", "--overrides", "~/rules.toml", "-o", "a.txt"]) == 0
    assert Path("a.txt").read_text().strip() == "One"


@pytest.mark.usefixtures("home")
def test_a_font_named_with_a_tilde_is_not_overwritten(capsys):
    Path("home/font.ttf").write_bytes(font := build_truetype_program({}))
    assert main(["text", "in/a.pdf", "--reference-fonts", "~/font.ttf", "-o", "home/font.ttf"]) == 2
    assert "would overwrite an input" in capsys.readouterr().err
    assert Path("home/font.ttf").read_bytes() == font
