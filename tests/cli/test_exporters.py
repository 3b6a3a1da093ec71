"""The output formats of `text`, and the flags that it takes from pdftotext."""

import json
import os
import re
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from pdfminer_differences.cli import main
from tests.support.extraction import ROOT, run_cli
from tests.support.letter_pages import build_letter_pdf, show_line

ROWS = [("Town", "Fare"), ("Ayr", "12"), ("Ely", "30")]
TABLE = "".join(
    show_line(town, 600 - 12 * n) + show_line(fare, 600 - 12 * n, x=200)
    for n, (town, fare) in enumerate(ROWS)
)
PAGES = [show_line("Fares", 660, 20) + TABLE, show_line("Café", 500), ""]
FARES = build_letter_pdf(PAGES)


@pytest.fixture
def run_text(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)

    def run_main(flags, data=FARES, name="a.pdf", codec="utf-8"):
        Path(name).write_bytes(data)
        assert main(["text", name, *flags.split()]) == 0
        return capsysbinary.readouterr().out.decode(codec)

    return run_main


def test_json_lines_keep_every_stored_field(run_text):
    stored = (ROOT / "tests/stored/blocks-1.jsonl").read_text("utf-8").splitlines()
    for stored_line, actual_line in zip(stored, run_text("-t jsonl").splitlines(), strict=True):
        assert json.loads(stored_line).items() <= json.loads(actual_line).items()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "ascii", "latin-1", "shift_jis"])
def test_json_lines_in_any_codec_and_with_any_name(run_text, codec):
    name = os.fsdecode(b'\xff"\\\n\x1b' + "\u2028\x85¥😀.pdf".encode())
    lines = run_text(f"-t jsonl -c {codec}", name=name, codec=codec).splitlines()
    assert [json.loads(json_line)["file"] for json_line in lines] == [name] * 3
    assert json.loads(lines[-1])["text"] == "Café"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "suffix"),
    [
        ("-t markdown", "md"),
        ("-t jsonl", "jsonl"),
        ("-t chunks", "chunks.jsonl"),
        ("-layout", "txt"),
    ],
)
def test_batch_output_equals_single_file_output(run_text, flags, suffix):
    single_output = run_text(flags)
    Path("b.pdf").write_bytes(FARES)
    run_cli("text", "a.pdf", "b.pdf", *flags.split(), "--output-folder", "out", "--jobs", 2)
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == [f"a.{suffix}", f"b.{suffix}"]
    assert Path(f"out/a.{suffix}").read_text("utf-8") == single_output


def test_the_suffix_chooses_the_type(run_text):
    run_text("-o a.md")
    assert "| Town | Fare |\n| --- | --- |\n| Ayr | 12 |" in Path("a.md").read_text("utf-8")


@pytest.mark.parametrize("flags", ["-t markdown", "-t jsonl", "-layout", "-raw"])
def test_each_page_is_written_separately(run_text, flags, monkeypatch):
    writes = []
    monkeypatch.setattr(
        "pdfminer_differences.cli.commands.text.write_output", lambda _, data: writes.append(data)
    )
    run_text(flags, build_letter_pdf([show_line(f"Tide {n} rose.", 500) for n in range(5)]))
    assert len(list(filter(None, writes))) == 5


@pytest.mark.parametrize("names", [["bad.pdf", "a.pdf"], ["a.pdf", "bad.pdf"]])
def test_output_file_has_no_pages_of_an_input_that_fails_later(run_text, names, monkeypatch):
    def export_pages(_converter, _manager, _file, name):
        yield f"a page of {name}"
        if name == "bad.pdf":
            raise ValueError("damaged")

    monkeypatch.setattr("pdfminer_differences.cli.conversion.Converter._export_pages", export_pages)
    monkeypatch.setattr("pdfminer_differences.cli.commands.text.require_readable_pages", Mock())
    for name in names:
        Path(name).write_bytes(FARES)
    assert main(["text", *names, "-o", "all.md", "-c", "utf-16"]) == 1
    assert Path("all.md").read_bytes() == "a page of a.pdf".encode("utf-16")


def test_layout_keeps_columns_aligned(run_text):
    rows = run_text("-layout -l1").splitlines()[-4:-1]
    assert [tuple(row.split()) for row in rows] == ROWS
    assert rows[1].index("12") == rows[2].index("30") > 15


def test_layout_keeps_columns_and_raw_keeps_content_order(run_text):
    data = build_letter_pdf(
        [
            show_line("c", 600, x=300)
            + show_line("d", 588, x=300)
            + show_line("a", 600)
            + show_line("b", 588)
        ]
    )
    assert re.fullmatch("a( {9,})c\nb\\1d\n\f", run_text("--layout", data))
    assert run_text("-raw -nopgbrk", data) == "c\nd\na\nb\n"


@pytest.mark.parametrize(("flags", "pages"), [("-layout -l2", 2), ("-l 1 -raw", 1), ("-f2 -l3", 2)])
def test_short_flags_still_take_their_values(run_text, flags, pages):
    assert run_text(flags).count("\f") == pages


def test_xml_gives_the_true_page_number(run_text):
    assert re.findall(r'<page id="(\d+)"', run_text("-txml -f 3 -l 3")) == ["3"]


def test_supported_pdftotext_flags(run_text):
    assert (
        run_text("-f 2 -l 2 -raw -enc Latin1 -eol dos -upw a -opw a", codec="latin-1")
        == "Café\r\n\f"
    )


@pytest.mark.parametrize(
    "flags",
    "-r 72,-x 0,-y 0,-W 9 -H 9,-fixed 3,-nodiag,-htmlmeta,-tsv,-listenc,-bbox,-bbox-layout,"
    "-cropbox,-colspacing 1,-q,-?".split(","),
)
def test_unsupported_pdftotext_flags_print_a_hint(flags, capsys):
    with pytest.raises(SystemExit):
        main(["text", *flags.split(), "a.pdf"])
    assert "is a flag of pdftotext: " in capsys.readouterr().err


@pytest.mark.parametrize("flags", ["-layout -t xml", "-t markdown -n", "-t jsonl --eol mac"])
def test_conflicting_flags_are_rejected(flags, capsys):
    assert main(["text", "a.pdf", *flags.split()]) == 2
    assert flags.split()[0] in capsys.readouterr().err


def test_layout_limits_a_vertical_gap_to_five_blank_lines(run_text):
    data = build_letter_pdf(
        [show_line("a", 700) + show_line("b", 688) + show_line("c", 676) + show_line("d", 200)]
    )
    assert run_text("-layout -nopgbrk", data) == "a\nb\nc\n" + "\n" * 5 + "d\n"


def test_layout_pads_no_further_than_500_columns(run_text):
    data = build_letter_pdf(
        [show_line("a", 600, x=50, size=1) + show_line("b", 600, x=550, size=1)]
    )
    assert 490 < run_text("-layout", data).index("b") <= 500


def test_layout_aligns_edges_within_the_tolerance(run_text):
    data = build_letter_pdf(
        [
            show_line("a", 600)
            + show_line("c", 600, x=302)
            + show_line("b", 588)
            + show_line("d", 588, x=303.4)
        ]
    )
    first, second = run_text("-layout", data).splitlines()[:2]
    assert first.index("c") == second.index("d")
