"""The `tables` command."""

import csv
import json
from io import StringIO
from pathlib import Path

import pytest

from pdfminer_differences.cli import main
from tests.support.extraction import CORPUS, get_corpus_path
from tests.support.table_pages import build_rows_pdf

ROWS = [["Port", "Spring", "Neap"], ["Wick", "3.5", "-2.8"], ["Colne", "4.8", "3.7"]]
CSV = "Port,Spring,Neap\nWick,3.5,-2.8\nColne,4.8,3.7\n"
FOUR_TABLES = str(get_corpus_path("chromium-order-tables"))
THREE_PAGES = str(CORPUS / "tables/chromium-over-pages-grid-untagged.pdf")


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/old").mkdir(parents=True)
    for name in ("in/tides.pdf", "in/old/tides.pdf"):
        Path(name).write_bytes(build_rows_pdf(ROWS))
    Path("in/prose.pdf").write_bytes(build_rows_pdf([["Only a sentence."]]))


def read_outputs():
    paths = Path("out").rglob("[!.]*.*")
    return {path.relative_to("out").as_posix(): path.read_text("utf-8") for path in paths}


def test_default_output_is_csv_on_standard_output(capsys):
    assert main(["tables", "in/tides.pdf"]) == 0
    assert capsys.readouterr() == (CSV, "")


@pytest.mark.parametrize("flags", [[], ["--jobs", "2", "--timeout", "60"]])
def test_blank_line_separates_tables_and_a_failed_file_is_skipped(flags, capsys):
    assert main(["tables", "in/tides.pdf", "absent.pdf", "in/old/tides.pdf", *flags]) == 1
    output, errors = capsys.readouterr()
    assert output == f"{CSV}\n{CSV}"
    assert "absent.pdf: No such file" in errors


def test_formula_is_escaped_and_negative_number_is_not(capsys):
    Path("a.pdf").write_bytes(build_rows_pdf([*ROWS, ["=SUM", "1.5", "-0.5"]]))
    main(["tables", "a.pdf"])
    assert list(csv.reader(StringIO(capsys.readouterr().out)))[-1] == ["'=SUM", "1.5", "-0.5"]


def test_json_has_one_line_per_table(capsys):
    main(["tables", "in/tides.pdf", "in/old/tides.pdf", "-t", "json"])
    tables = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(table["file"], table["rows"]) for table in tables] == [
        ("in/tides.pdf", ROWS),
        ("in/old/tides.pdf", ROWS),
    ]


def test_outfile_suffix_selects_html_with_one_charset_declaration():
    Path("a.pdf").write_bytes(build_rows_pdf([*ROWS, ["<b>", "1.5", "0.5"]]))
    assert main(["tables", "a.pdf", "in/tides.pdf", "-o", "all.html"]) == 0
    markup = Path("all.html").read_text("utf-8")
    assert (markup.count('<meta charset="utf-8">'), markup.count("<table>")) == (1, 2)
    assert "<td>&lt;b&gt;</td>" in markup


@pytest.mark.parametrize(
    ("argv", "reason"),
    [
        (["in/prose.pdf"], "give its position with --area"),
        (["blank.pdf"], "no readable text"),
        (["in/tides.pdf", "-p", "9"], "none of the selected pages"),
        (["in/tides.pdf", "--area", "0,0,5,5"], "--area has no rows"),
    ],
)
@pytest.mark.may_warn("no table found")
def test_file_without_a_table_is_reported(argv, reason, capsys):
    Path("blank.pdf").write_bytes(build_rows_pdf([]))
    assert main(["tables", *argv]) == 0
    output, errors = capsys.readouterr()
    assert output == ""
    assert f"{argv[0]}: warning: no table found" in errors
    assert reason in errors


def test_output_directory_mirrors_the_inputs_and_can_be_rewritten():
    expected = {"tides-page-1-table-1.csv": CSV, "old/tides-page-1-table-1.csv": CSV}
    for _ in range(2):
        assert (main(["tables", "in", "--output-folder", "out"]), read_outputs()) == (0, expected)


def test_inputs_with_one_name_get_different_outputs():
    main(["tables", "in/tides.pdf", "in/old/tides.pdf", "--output-folder", "out"])
    assert read_outputs().keys() == {"tides-page-1-table-1.csv", "tides-2-page-1-table-1.csv"}


def test_edited_table_is_replaced_only_with_overwrite(capsys):
    argv = ["tables", FOUR_TABLES, "--output-folder", "out"]
    main(argv)
    expected = read_outputs()
    first, _, third, _ = sorted(Path("out").glob("*.csv"))
    first.unlink()
    third.write_text("mine")
    assert (main(argv), third.read_text(), first.exists()) == (1, "mine", False)
    assert f"{third} already exists" in capsys.readouterr().err
    assert (main([*argv, "--overwrite"]), read_outputs()) == (0, expected)


def test_runs_on_different_pages_keep_each_others_outputs():
    for page in "13":
        main(["tables", THREE_PAGES, "-f", page, "-l", page, "--output-folder", "out"])
    assert [text.splitlines()[1] for _, text in sorted(read_outputs().items())] == [
        "S101,Ashby Quay,120,11",
        "S121,Ashby Quay,290,31",
    ]


def test_area_selects_part_of_a_table(capsys):
    main(["tables", "in/tides.pdf", "--area", "0,0,150,200"])
    assert capsys.readouterr().out == "Port,Spring\nWick,3.5\nColne,4.8\n"


@pytest.mark.parametrize("area", ["1,2,3", "a,b,c,d", "9,0,1,5", "0,0,nan,5", ""])
def test_invalid_area_is_a_usage_error(area, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["tables", "in/tides.pdf", "--area", area])
    assert "expected four numbers" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o", "in/prose.pdf"], "would overwrite a PDF"),
        (["-o", "a.csv", "--output-folder", "out"], "not both"),
        (["--mode", "pdftotext"], "requires reading order"),
    ],
)
def test_conflicting_flags_are_rejected(flags, message, capsys):
    assert main(["tables", "in/tides.pdf", *flags]) == 2
    assert message in capsys.readouterr().err
