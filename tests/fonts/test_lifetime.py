"""Font lifetime: closed files, copying, shared programs and forking."""

import copy
import pickle
import subprocess
import sys
from io import BytesIO, StringIO

import pytest
from pdfminer.converter import TextConverter
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import resolve1
from pdfminer.psparser import LIT

from pdfminer_differences import ResourceManager, inspect_fonts, patch
from pdfminer_differences.fonts import programs
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_flate_stream,
    build_pdf,
    build_simple_font,
    build_standard_font,
    build_truetype_program,
)
from tests.support.extraction import get_corpus_path, load_font

PROGRAM = build_truetype_program(["H", "i"], {(3, 1): {72: "H", 105: "i"}})
FONT_WITHOUT_TO_UNICODE = build_composite_font("", "/FontDescriptor<</FontFile2 6 0 R>>")


def load_first_font(file, manager):
    reference = next(iter(resolve1(next(PDFPage.get_pages(file)).resources["Font"]).values()))
    return manager.get_font(reference.objid, reference.resolve())


def test_a_font_reads_its_program_after_the_file_is_closed():
    with BytesIO(build_pdf("", FONT_WITHOUT_TO_UNICODE, Stream(PROGRAM))) as file:
        font = load_first_font(file, ResourceManager())
    assert font.to_unichr(1) + font.to_unichr(2) == "Hi"


def test_a_type3_font_reads_its_glyphs_from_the_reopened_file():
    path, output = get_corpus_path("scrambled-paths"), StringIO()
    patch(recover=True)
    manager = PDFResourceManager()
    with path.open("rb") as file:
        load_first_font(file, manager)
    with path.open("rb") as file:
        interpreter = PDFPageInterpreter(manager, TextConverter(manager, output))
        interpreter.process_page(next(PDFPage.get_pages(file)))
    expected = (path.parents[1] / "truth/scrambled-paths.txt").read_text("utf-8")
    assert output.getvalue().startswith(expected.splitlines()[0])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda font: pickle.loads(pickle.dumps(font))])
@pytest.mark.parametrize("recover", [False, True])
@pytest.mark.parametrize(
    ("name", "code", "text"),
    [("pdftex-ligatures", 14, "ffi"), ("pdftex-cm-text", 101, "e"), ("cairo-latin", 101, "e")],
)
def test_a_font_from_a_real_file_is_copied(clone, recover, name, code, text):
    with get_corpus_path(name).open("rb") as file:
        font = load_first_font(file, ResourceManager(recover=recover))
        font.to_unichr(97)
        copied = clone(font)
    assert (copied.to_unichr(code), copied.char_width(code)) == (text, font.char_width(code))


def test_standard_font_widths_match_unpatched_pdfminer():
    unpatched = PDFResourceManager().get_font(
        None, {"Subtype": LIT("Type1"), "BaseFont": LIT("Symbol")}
    )
    assert load_font(build_standard_font("Symbol")).widths == unpatched.widths != {}


def build_pdf_with_programs(object_ids, *streams):
    """Return a one-page PDF with one font for each program object ID in `object_ids`."""
    fonts = [
        FONT_WITHOUT_TO_UNICODE.replace("6 0 R", f"{object_id} 0 R") for object_id in object_ids
    ]
    font_entries = "".join(f"/G{index} {font}" for index, font in enumerate(fonts))
    content = "".join(
        f"BT /G{index} 9 Tf {20 * index} 0 Td <0001> Tj ET " for index in range(len(fonts))
    )
    return BytesIO(
        build_pdf(content, build_simple_font(), *streams, resources=f"/Font<<{font_entries}>>")
    )


def test_a_shared_program_is_parsed_once(monkeypatch):
    calls, parse = [], programs.read_glyph_tables
    monkeypatch.setattr(
        programs, "read_glyph_tables", lambda data: calls.append(data) or parse(data)
    )
    report = inspect_fonts(build_pdf_with_programs([6] * 5, Stream(PROGRAM)))
    assert ([font.glyphs[0].text for font in report.fonts], len(calls)) == (["H"] * 5, 1)


@pytest.mark.slow
@pytest.mark.may_warn("font program skipped: the total size of font programs exceeds the limit")
def test_programs_of_a_document_share_a_budget():
    padded = build_flate_stream(PROGRAM + bytes(50 << 20))
    report = inspect_fonts(build_pdf_with_programs([6, 7, 8, 9], *[padded] * 3, Stream(PROGRAM)))
    assert [font.glyphs[0].text for font in report.fonts] == ["H", "H", None, "H"]
    assert "total size of font programs" in report.fonts[2].problems[0]


FORK_SCRIPT = """
import os, signal, sys, threading, time
from pdfminer.high_level import extract_text
from pdfminer_differences import patch

patch(recover=True)
thread = threading.Thread(target=extract_text, args=sys.argv[1:])
thread.start()
children = []
while thread.is_alive() and len(children) < 6:
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit("It costs" not in extract_text(sys.argv[1]))
    children.append(child)
    time.sleep(0.02)
print({os.waitpid(child, 0)[1] for child in children})
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_child_forked_while_a_thread_extracts_can_extract():
    arguments = [sys.executable, "-c", FORK_SCRIPT, get_corpus_path("scrambled-cff")]
    assert subprocess.run(arguments, capture_output=True, text=True).stdout == "{0}\n"
