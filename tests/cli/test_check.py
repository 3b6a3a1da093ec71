"""Detection of unreadable files in a batch by `check`, `fonts` and the summary of `text`."""

import json
import os
import pty
import shlex
import shutil
import subprocess
import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

import pytest

from pdfminer_differences import Options
from pdfminer_differences.cli import main
from pdfminer_differences.cli.remediation import (
    format_ocr_command,
    format_page_ranges,
    format_subcommand,
)
from pdfminer_differences.report import inspection
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    format_differences,
    show_codes,
)
from tests.support.extraction import get_corpus_path, run_cli
from tests.support.verdict_pages import IMAGE, build_mismapped_pdf

PROSE = show_codes(b"The harbour master kept a list of the boats that came in.")
SCAN_IMAGE = Stream(
    bytes(range(256)) * 4096,
    "/Subtype/Image/Width 1024/Height 1024/ColorSpace/DeviceGray/BitsPerComponent 8",
)
SCAN = "q 6000 0 0 200 0 0 cm /Scan Do Q"
STRICT_MODE = "--mode=strict"  # leaves the scrambled file for --recover
UNMAPPED_A_FONT = build_simple_font(format_differences("97/Alice"))


def build_document(first_page, *more_pages):
    resources = "/XObject<</Scan 6 0 R>>"
    return build_pdf(
        first_page,
        build_standard_font("Courier"),
        SCAN_IMAGE,
        resources=resources,
        more_pages=more_pages,
    )


@pytest.fixture(autouse=True)
def input_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (directory := Path("papers")).mkdir()
    (directory / "good.pdf").write_bytes(build_document(PROSE))
    (directory / "scan.pdf").write_bytes(build_document(SCAN, SCAN, PROSE, SCAN))
    shutil.copy(get_corpus_path("scrambled-type1"), directory / "scrambled.pdf")
    return directory


@pytest.fixture
def run_main(capsys):
    """Return a function that gives the exit status, stdout lines and stderr lines of a command."""

    def run_and_capture(*argv):
        status = main(list(map(str, argv)))
        out, err = capsys.readouterr()
        return status, out.splitlines(), err.replace("pdfminer-differences: ", "").splitlines()

    return run_and_capture


def test_check_prints_a_line_per_file_then_totals_and_commands(run_main, input_directory):
    (input_directory / "truncated.pdf").write_text("no")
    status, (good, scan, scrambled, invalid, *footer), errors = run_main(
        "check", input_directory, STRICT_MODE
    )
    assert (status, errors) == (1, [])
    assert good == "good     papers/good.pdf"
    assert scan.startswith("ocr      papers/scan.pdf: pages 1-2,4: ")
    assert scrambled.startswith("recover  papers/scrambled.pdf: page 1: ")
    assert invalid == "failed   papers/truncated.pdf: not a PDF file"
    assert footer == [
        "",
        "4 files: 1 good, 1 recover, 1 ocr, 1 failed",
        "To read the glyphs' shapes: pdfminer-differences text papers/scrambled.pdf "
        f"{STRICT_MODE} --recover",
        "To run OCR: ocrmypdf --force-ocr --pages 1-2,4 papers/scan.pdf scan-ocr.pdf",
    ]


@pytest.mark.parametrize(
    ("argv", "status"),
    [
        ("papers/good.pdf", 0),
        ("papers/scan.pdf -f 3 -l 3", 0),
        ("papers/scrambled.pdf --recover", 0),
        (f"papers/scrambled.pdf {STRICT_MODE}", 1),
        ("papers/good.pdf papers/absent.pdf", 1),
        ("papers/good.pdf -f 9", 1),
        ("papers -f 2 -l 1", 2),
    ],
)
def test_the_status_is_0_only_if_all_are_good(argv, status, run_main):
    assert run_main("check", *argv.split())[0] == status


def test_pages_to_recover_are_named_beside_those_for_ocr(run_main):
    data = build_mismapped_pdf("make tea", {"k": "8"}, more_pages=[f"6000 0 0 200 0 0 cm {IMAGE}"])
    Path("a.pdf").write_bytes(data)
    line, *_, recover, ocr = run_main("check", "a.pdf", STRICT_MODE)[1]
    assert line.startswith("ocr      a.pdf: page 2 (recover page 1): ")
    assert (recover.endswith("--recover"), "--pages 2 " in ocr) == (True, True)


def test_json_lines(run_main, input_directory):
    _, lines, errors = run_main(
        "check", input_directory, "absent.pdf", "--json", "--jobs", 2, STRICT_MODE
    )
    good, scan, scrambled, absent = map(json.loads, lines)
    assert good == {"file": "papers/good.pdf", "verdict": "good", "reasons": [], "bad_pages": []}
    assert scan["bad_pages"] == [
        {"number": number, "verdict": "ocr", "reasons": scan["reasons"]} for number in (1, 2, 4)
    ]
    assert (scrambled["verdict"], bool(scrambled["reasons"])) == ("recover", True)
    assert (absent["verdict"], absent["reasons"]) == ("failed", ["No such file or directory"])
    assert errors[0] == "4 files: 1 good, 1 recover, 1 ocr, 1 failed"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["check", "fonts"])
def test_hung_file_does_not_affect_other_files(name, run_main, input_directory):
    os.mkfifo("hung.pdf")
    status, lines, errors = run_main(
        name, "hung.pdf", input_directory / "good.pdf", "--timeout", 1, "-j", 2
    )
    assert "hung.pdf: stopped after 1 s" in "".join(lines + errors)
    assert (status, "papers/good.pdf" in "".join(lines)) == (1, True)


@pytest.mark.slow
def test_standard_input():
    assert run_cli("check", "-", input=build_document(SCAN)).stdout.startswith(
        b"ocr      -: page 1"
    )


@pytest.mark.slow
def test_progress_bar_is_cleared_before_each_line(input_directory):
    pty_master, pty_slave = pty.openpty()
    argv = [sys.executable, "-m", "pdfminer_differences", "check", input_directory]
    subprocess.run(argv, stdout=pty_slave, stderr=pty_slave, check=False)
    assert b"] 1/3\r\x1b[Kgood " in os.read(pty_master, 10_000)


@pytest.mark.slow
@pytest.mark.parametrize("argv", ["check", "fonts", "text --output-folder out"])
def test_control_characters_in_a_file_name_are_escaped(argv, run_main, input_directory):
    (input_directory / "scrambled.pdf").rename(input_directory / "\x1b[2J.pdf")
    _, lines, errors = run_main(*argv.split(), input_directory, STRICT_MODE)
    assert "\\x1b[2J.pdf" in (output := "".join(lines + errors))
    assert "\x1b" not in output


def test_suggested_command_runs_as_printed_and_keeps_the_options(run_main, input_directory):
    (input_directory / "scrambled.pdf").rename(name := "-it's; here.pdf")
    flags = (
        STRICT_MODE,
        "--missing",
        "- ?",
        "--no-annotations",
        "--reference-fonts",
        input_directory,
    )
    argv = shlex.split(run_main("check", *flags, "--", name)[1][-1].partition(": ")[2])
    assert argv[3:] == [
        STRICT_MODE,
        "--missing=- ?",
        "--no-annotations",
        "--reference-fonts=papers",
        "--recover",
    ]
    assert "harbour master" in run_main(*argv[1:])[1][0]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell")
@pytest.mark.parametrize("special_text", ["\xa0", "\u200c", "\u3000", "\udce9", "\x1b'%s\\", "\n"])
@pytest.mark.parametrize("argv", ["check", "check --json", "fonts"])
def test_suggested_command_quotes_the_file_name_for_a_shell(special_text, argv, run_main):
    Path(name := f"é{special_text}1.pdf").write_bytes(build_document(SCAN))
    _, lines, errors = run_main(*argv.split(), name)
    script = 'ocrmypdf() { printf %s "$4"; }; ' + (lines + errors)[-1].partition(": ")[2]
    shell = "bash" if special_text == "\n" else "sh"
    assert subprocess.check_output([shell, "-c", script]) == os.fsencode(name)


def test_suggested_command_omits_a_flag_that_it_negates():
    option_values = {field.name: field.default for field in fields(Options)} | {"recover": False}
    args = Namespace(**option_values, first_page=None, last_page=None, password="")
    assert format_subcommand("text", ["a.pdf"], args, "--recover").endswith("text a.pdf --recover")


def test_suggested_command_omits_the_password(run_main, input_directory):
    output = "".join(run_main("check", input_directory, "--password", "secret", STRICT_MODE)[1])
    assert ("--password" in output, "secret" in output) == (True, False)


def test_suggested_command_names_the_first_affected_file(run_main, input_directory):
    shutil.copy(input_directory / "scan.pdf", input_directory / "tail.pdf")
    line = run_main("check", input_directory)[1][-1]
    assert line.startswith("To run OCR (the first of 2 files): ")
    assert line.endswith("papers/scan.pdf scan-ocr.pdf")


def test_the_ocr_command_overwrites_nothing():
    Path("a-ocr.pdf").touch()
    assert format_ocr_command("a.pdf", [1]).endswith(" a.pdf a-ocr-2.pdf")


def test_page_ranges():
    assert format_page_ranges([1, 2, 3, 5, 7, 8, 10]) == "1-3,5,7-8,10"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["check", "fonts"])
def test_an_override_is_unused_only_if_no_file_uses_it(name, run_main, input_directory):
    Path("o.toml").write_text('fonts.Courier.codes.84 = "T"\nfonts.Nope.codes.1 = "x"')
    [warning] = run_main(
        name, input_directory / "scrambled.pdf", input_directory, "--overrides", "o.toml"
    )[2]
    assert "Nope" in warning


def test_fonts_prints_separate_tables_for_each_file_in_a_directory(run_main, input_directory):
    expected = []
    for path in sorted(input_directory.iterdir()):
        expected += [f"==> {path} <==", *run_main("fonts", path)[1], ""]
    assert run_main("fonts", input_directory) == (0, expected, [])


def test_fonts_writes_json_lines_for_a_directory(run_main, input_directory):
    reports = [json.loads(line) for line in run_main("fonts", input_directory, "--json")[1]]
    single_report = json.loads(
        "".join(run_main("fonts", input_directory / "scan.pdf", "--json")[1])
    )
    assert (len(reports), reports[1]) == (3, {"file": "papers/scan.pdf", **single_report})


def test_fonts_reports_each_file_over_the_unmapped_limit(run_main, input_directory):
    status, _, errors = run_main("fonts", input_directory, "--max-missing", 5, STRICT_MODE)
    assert (status, errors) == (1, ["papers/scrambled.pdf: more than 5% missed on page 1"])


REMEDIATIONS = ("--recover", "--reference-fonts FOLDER", "explain", "ocrmypdf")


def find_remediations(lines):
    footer = [line for line in lines if line.startswith(("To ", "If "))]
    return [
        remediation for remediation in REMEDIATIONS if any(remediation in line for line in footer)
    ]


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("pdftex-ligatures", "", []),
        ("scrambled-type1", STRICT_MODE, ["--recover", "--reference-fonts FOLDER", "explain"]),
        ("scrambled-type1", f"{STRICT_MODE} --reference-fonts papers", ["--recover", "explain"]),
        ("scrambled-type1", "--recover", []),
        ("scrambled-bitmaps", STRICT_MODE, ["--recover", "explain"]),
    ],
)
def test_fonts_suggests_applicable_remediations(name, flags, expected, run_main):
    assert (
        find_remediations(run_main("fonts", get_corpus_path(name), *flags.split())[1]) == expected
    )


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (build_document(SCAN), ["ocrmypdf"]),
        (build_pdf(show_codes(b"a boy"), UNMAPPED_A_FONT), ["explain"]),
        (
            build_pdf(show_codes(b"\x40\x01"), build_composite_font()),
            ["--reference-fonts FOLDER", "explain", "ocrmypdf"],
        ),
    ],
    ids=["scan", "simple", "composite"],
)
def test_the_footer_does_not_suggest_recovery_without_shapes(data, expected, run_main):
    Path("a.pdf").write_bytes(data)
    assert find_remediations(run_main("fonts", "a.pdf")[1]) == expected


@pytest.mark.parametrize(
    "flags", ["", "--output-folder out", "-o all.txt", "-t xml", "--missing=", "--missing=x"]
)
def test_text_reports_empty_or_mostly_unmapped_outputs(flags, run_main, input_directory):
    (input_directory / "scrambled.pdf").unlink()
    (input_directory / "blank.pdf").write_bytes(build_document(SCAN, show_codes(b"  ")))
    (input_directory / "half.pdf").write_bytes(build_pdf(show_codes(b"aabb"), UNMAPPED_A_FONT))
    (input_directory / "most.pdf").write_bytes(build_pdf(show_codes(b"aaab"), UNMAPPED_A_FONT))
    status, _, errors = run_main("text", input_directory, *flags.split())
    assert [line for line in errors if line.startswith("unreadable")] == [
        "unreadable: papers/blank.pdf: no text",
        "unreadable: papers/most.pdf: 75% of its glyphs are misses",
    ]
    assert (status, "pdfminer-differences check papers" in errors[-1]) == (0, True)


def test_text_counts_glyphs_after_the_page_steps(run_main, input_directory):
    data = build_pdf(f"/Span<</ActualText(word)>>BDC {show_codes(b'aaaa')} EMC", UNMAPPED_A_FONT)
    (input_directory / "scrambled.pdf").write_bytes(data)
    assert run_main("text", input_directory)[2] == []


def test_text_prints_no_summary_for_one_file_or_tagged_output(run_main, input_directory):
    assert run_main("text", input_directory / "scrambled.pdf")[2] == []
    assert (
        run_main("text", input_directory / "good.pdf", input_directory / "good.pdf", "-t", "tag")[2]
        == []
    )


def test_check_builds_no_font_reports(run_main, input_directory, monkeypatch):
    monkeypatch.setattr(inspection, "_build_font_report", None)
    assert run_main("check", input_directory / "good.pdf")[0] == 0


def test_a_file_without_pages_is_not_good(run_main):
    data = build_document(PROSE).replace(b"/Type/Page/", b"/Type/Gone/")
    Path("none.pdf").write_bytes(data.replace(b"/Kids[3 0 R]", b"/Kids[     ]"))
    status, (line, *_), _ = run_main("check", "none.pdf")
    assert (status, line) == (1, "failed   none.pdf: no pages found")


def test_a_suggested_command_keeps_the_pages(run_main):
    _, lines, _ = run_main("check", "papers/scrambled.pdf", "-f", 1, "-l", 3, STRICT_MODE)
    assert lines[-1].endswith(f"{STRICT_MODE} --first-page=1 --last-page=3 --recover")
