"""The report counts what `recover=True` would change, and only then is the verdict `recover`."""

from io import BytesIO

import pytest

from pdfminer_differences import inspect_fonts
from pdfminer_differences.cli import main
from tests.support.verdict_pages import build_mismapped_pdf, get_verdict_and_reasons

pytestmark = pytest.mark.slow
WRONG_MAPPING = "glyphs whose shapes say otherwise"
FILLER = " the master notes the time" * 20


@pytest.mark.parametrize(
    ("text", "wrong_mappings", "expected", "count"),
    [
        ("k" + FILLER, {}, ("good",), 0),
        ("k" + FILLER, {"k": "8"}, ("recover", WRONG_MAPPING), 1),
        ("k" + FILLER, {"k": "%"}, ("good",), 1),
        ("k " * 6 + FILLER, {"k": "%"}, ("recover", WRONG_MAPPING), 6),
        ("make tea", {"k": "%"}, ("recover", WRONG_MAPPING), 1),
    ],
    ids=["true", "one digit", "one sign", "many signs", "short page"],
)
def test_verdict_of_a_wrong_to_unicode(text, wrong_mappings, expected, count):
    data = build_mismapped_pdf(text, wrong_mappings)
    assert get_verdict_and_reasons(data, recover=False) == expected
    assert inspect_fonts(BytesIO(data), recover=False).pages[0].recoverable == count
    assert get_verdict_and_reasons(data, recover=True) == ("good",)


def test_outlines_of_invisible_text_are_ignored():
    data = build_mismapped_pdf("make tea", {"k": "8"}, mode=3)
    assert get_verdict_and_reasons(data, recover=False, drop_hidden=False) == ("good",)


def test_check_reports_recoverable_glyphs_on_a_good_page(tmp_path, capsys):
    (path := tmp_path / "a.pdf").write_bytes(build_mismapped_pdf("k" + FILLER, {"k": "%"}))
    assert main(["check", str(path), "--mode=strict"]) == 0
    line, *_, command = capsys.readouterr().out.splitlines()
    assert line.endswith("(--recover would change some glyphs on page 1)")
    assert command.endswith("a.pdf --mode=strict --recover")
