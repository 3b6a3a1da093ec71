"""tools/hidden.py compares dropped text with PDFium's rendering."""

import subprocess
import sys

import pytest

from tests.support.extraction import ROOT
from tests.support.letter_pages import build_letter_pdf, show_line


@pytest.mark.slow
def test_covered_text_passes_the_check(tmp_path):
    content = show_line("Seen", 700) + show_line("Secret", 600) + "60 590 100 30 re f"
    (tmp_path / "covered.pdf").write_bytes(build_letter_pdf([content]))
    command = [sys.executable, ROOT / "tools/hidden.py", tmp_path]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "6 dropped: covered" in output
    assert "not read" not in output
