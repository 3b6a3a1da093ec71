import json
import re
import subprocess
from io import BytesIO
from xml.etree import ElementTree

import pytest

from pdfminer_differences import inspect_fonts
from pdfminer_differences.cli import main
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import CORPUS, get_corpus_path, run_cli

FONT = build_simple_font(format_differences("97/Alice/prime"), name="ABCDEF+Boxes")
MALICIOUS_NAME = "#3cscript#3ealert#281#29#3c#2fscript#3e#1b#5b31m#22'&"


@pytest.fixture
def pdf_path(tmp_path):
    path = tmp_path / "odd.pdf"
    path.write_bytes(build_pdf(show_codes(b"abcc"), FONT))
    return str(path)


def test_the_json_format_of_version_1(pdf_path):
    report = json.loads(run_cli("fonts", pdf_path, "--json").stdout)
    assert report == inspect_fonts(pdf_path).as_dict()
    font = report["fonts"][0]
    assert re.fullmatch("[0-9a-f]{8}", font.pop("fingerprint"))
    glyphs = [
        (97, 1, "Alice", None, "miss"),
        (98, 1, "prime", "′", "extra-name"),
        (99, 2, "c", "c", "glyph-name"),
    ]
    fields = ("code", "count", "glyph_name", "text", "source")
    assert [tuple(glyph[f] for f in fields) for glyph in font.pop("glyphs")] == glyphs
    assert font == {
        "name": "ABCDEF+Boxes",
        "type": "Type 1",
        "encoding": "Custom",
        "embedded": False,
        "subset": True,
        "to_unicode": False,
        "object": 5,
        "drawn": 4,
        "missed": 1,
        "sources": {"glyph-name": 2, "extra-name": 1},
        "problems": [],
    }
    counts = {"number": 1, "drawn": 4, "missed": 1, "missed_share": 0.25}
    assert report["pages"] == [
        counts
        | {"verdict": "good", "reasons": [], "hidden": {}, "ocr_layer": False, "recoverable": 0}
        | {"under_image": 0}
    ]
    assert (report["version"], report["unused_overrides"]) == (1, [])


def test_glyph_with_actual_text_is_not_counted_as_unmapped_on_the_page():
    data = build_pdf(f"/Span<</ActualText(x)>>BDC {show_codes(b'a')} EMC", FONT)
    report = inspect_fonts(BytesIO(data))
    assert (report.fonts[0].missed, report.pages[0].missed) == (1, 0)


@pytest.mark.may_warn("ToUnicode skipped: unknown filter Rot13")
def test_report_lists_font_diagnostics():
    data = build_pdf(
        show_codes(b"a"), build_simple_font("/ToUnicode 6 0 R"), Stream(b"", "/Filter/Rot13")
    )
    problems = inspect_fonts(BytesIO(data)).fonts[0].problems
    assert problems == ["ToUnicode skipped: unknown filter Rot13"]


@pytest.mark.parametrize(("flags", "status"), [("25", 0), ("24.9%", 1), ("0 -f 2", 2)])
def test_max_missing_sets_the_exit_status(flags, status, pdf_path):
    assert main(["fonts", pdf_path, "--max-missing", *flags.split()]) == status


@pytest.mark.poppler
@pytest.mark.parametrize("path", sorted(CORPUS.glob("pdf/*")), ids=lambda path: path.stem)
def test_font_columns_match_pdffonts(path):
    pdffonts_output = subprocess.run(
        ["pdffonts", path], capture_output=True, text=True, check=True
    ).stdout
    actual_output = run_cli("fonts", path).stdout.decode().partition("\n\n")[0]
    expected = [line.split()[:-1] for line in pdffonts_output.splitlines()[2:]]
    rows = [
        line.split() for line in actual_output.splitlines()[2:] if not line.startswith("FieldValue")
    ]
    assert len(rows) == len(expected)
    for name, *rest in expected:  # before 26.09, pdffonts gives a Type 3 font no name
        assert any(name in (row[0], "[none]") and row[1 : len(rest) + 1] == rest for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--font", "Box*"], ["--font", "5"]])
def test_explain(flags, pdf_path):
    lines = run_cli("explain", pdf_path, *flags).stdout.decode().splitlines()
    assert lines[3].split() == ["97", "1", "Alice", "miss", "a"]
    assert lines[4].split() == ["98", "1", "prime", "′", "U+2032", "extra-name", "b"]


def test_explain_reports_an_unknown_font(pdf_path, capsys):
    assert main(["explain", pdf_path, "--font", "Nope"]) == 2
    assert "no font 'Nope'" in capsys.readouterr().err


def test_explain_skips_unpatched_decoding_of_a_huge_range(tmp_path, capsys):
    huge_range = Stream(wrap_cmap("beginbfrange <00> <FFFFFFFF> <0000> endbfrange"))
    (path := tmp_path / "a.pdf").write_bytes(
        build_pdf(show_codes(b"a"), build_simple_font("/ToUnicode 6 0 R"), huge_range)
    )
    assert main(["explain", str(path)]) == 0
    assert "(fails)" in capsys.readouterr().out


@pytest.fixture
def malicious_pdf(tmp_path):
    font = build_simple_font(format_differences(f"97/{MALICIOUS_NAME}/less"), name=MALICIOUS_NAME)
    form = Stream(b"BT /F 10 Tf (ab) Tj ET", "/Subtype/Form/BBox[0 0 99 99]")
    content = (
        f"/{MALICIOUS_NAME}<</A(<script>)>>BDC /{MALICIOUS_NAME} Do {show_codes(b'abscript>')} EMC"
    )
    path = tmp_path / "hostile.pdf"
    path.write_bytes(
        build_pdf(content, font, form, resources=f"/XObject<</{MALICIOUS_NAME} 6 0 R>>")
    )
    return path


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["fonts", "fonts --json", "explain", "compare"])
def test_names_cannot_inject_terminal_escapes(arguments, malicious_pdf):
    result = run_cli(*arguments.split(), malicious_pdf)
    assert result.returncode == 0
    assert b"\x1b" not in result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "script_count"),
    [("explain --html -", 1), ("text -t html", 0), ("text -t hocr", 0)],
)
def test_names_and_text_are_escaped_in_html(arguments, script_count, malicious_pdf):
    assert run_cli(*arguments.split(), malicious_pdf).stdout.count(b"<script>") == script_count


@pytest.mark.slow
@pytest.mark.parametrize("output_type", ["xml", "tag"])
def test_xml_is_well_formed(output_type, malicious_pdf):
    root = ElementTree.fromstring(run_cli("text", "-t", output_type, malicious_pdf).stdout)
    assert "<script>" in "".join("".join(root.itertext()).split())


def test_glyph_sheet_never_overwrites_a_pdf(pdf_path, capsys):
    assert main(["explain", "--html", pdf_path, str(get_corpus_path("cairo-latin"))]) == 2
    assert "overwrite a PDF" in capsys.readouterr().err
