"""Which existing files `--output-folder` may replace."""

import io
import sys
from pathlib import Path

import pytest

from pdfminer_differences.cli import main
from pdfminer_differences.cli.batch import output_directory
from tests.support.builder import build_pdf, build_standard_font, show_codes


def write_pdf(name, word):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(build_pdf(show_codes(word), build_standard_font("Courier")))


def run_conversion(*argv):
    return main(["text", *argv, "--output-folder", "out"])


def read_outputs():
    return {path.stem: path.read_text().strip() for path in Path("out").glob("*.txt")}


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    (tmp_path / "project/out").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    write_pdf("in/notes.pdf", b"one")
    write_pdf("in/other.pdf", b"two")


@pytest.mark.parametrize("is_edited_output", [False, True])
def test_user_file_is_replaced_only_with_overwrite(is_edited_output, capsys):
    if is_edited_output:
        run_conversion("in")
    Path("out/notes.txt").write_text("mine")
    assert (run_conversion("in"), read_outputs()) == (1, {"notes": "mine", "other": "two"})
    assert "out/notes.txt already exists" in (err := capsys.readouterr().err)
    assert "--overwrite" in err
    assert (run_conversion("in", "--overwrite"), read_outputs()["notes"]) == (0, "one")
    assert run_conversion("in") == 0


def test_output_from_another_input_directory_is_kept():
    write_pdf("second/notes.pdf", b"three")
    assert (run_conversion("in"), run_conversion("second"), read_outputs()["notes"]) == (
        0,
        1,
        "one",
    )


def test_rerun_replaces_outputs_after_the_pdf_or_flags_change():
    run_conversion("in")
    write_pdf("in/notes.pdf", b"new")
    assert run_conversion(str(Path("in/notes.pdf").absolute()), "--eol", "dos") == 0
    assert (run_conversion("in"), read_outputs()) == (0, {"notes": "new", "other": "two"})


def test_rerun_succeeds_after_both_directories_move(tmp_path):
    run_conversion("in")
    (tmp_path / "project").rename(tmp_path / "moved")
    assert run_conversion("in") == 0


def test_standard_input_is_identified_by_its_bytes(monkeypatch):
    def convert_from_stdin(name):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(name).read_bytes())))
        return run_conversion("-")

    assert [convert_from_stdin(f"in/{name}.pdf") for name in ("notes", "notes", "other")] == [
        0,
        0,
        1,
    ]


def test_file_created_during_the_run_is_kept(monkeypatch):
    def map_unordered(*arguments, original=output_directory.map_unordered):
        Path("out/notes.txt").write_text("mine")
        return original(*arguments)

    monkeypatch.setattr(output_directory, "map_unordered", map_unordered)
    assert (run_conversion("in"), read_outputs()["notes"]) == (1, "mine")
