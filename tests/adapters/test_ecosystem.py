"""Integration tests with the real packages built on pdfminer. Each runs in a subprocess."""

import re
import shlex
import shutil
import subprocess
import sys
from ast import literal_eval
from io import BytesIO
from itertools import count

import pdfplumber
import pytest
from fontTools.ttLib import TTFont

from pdfminer_differences import patch
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    build_truetype_program,
    format_differences,
)
from tests.support.extraction import CORPUS, ROOT, get_corpus_path, run_cli

pytestmark = pytest.mark.ecosystem
PAPER = get_corpus_path("pdftex-ligatures")  # unpatched pdfminer extracts "o(cid:14)ce" from it
PROSE = "scrambled-type1"  # its glyphs spell English, but its codes map to other text
INTEGRATIONS_DOC = (ROOT / "docs/integrations.md").read_text("utf-8")
RECIPES = dict(
    re.findall(r"(?s)## ([^\n]+)\n(?:(?!\n## ).)*?```python\n(.*?)```", INTEGRATIONS_DOC)
)


def run_script(code, directory, pdf_path=PAPER):
    shutil.copy(pdf_path, directory / "paper.pdf")
    (directory / "recipe.py").write_text(code)
    result = subprocess.run([sys.executable, "recipe.py"], cwd=directory, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode()


@pytest.mark.parametrize(
    "code", re.findall("(?s)```python\n(.*?)```", INTEGRATIONS_DOC), ids=count()
)
def test_recipe(code, tmp_path):
    assert "office" in run_script(code, tmp_path)


def split_words(text):
    return re.findall(r"\w+", text)


def read_expected_words(name):
    return split_words((CORPUS / "truth" / f"{name}.txt").read_text("utf-8"))


@pytest.fixture(scope="module")
def mixed_pdf(tmp_path_factory):
    """Four pages: a scan, good text, a scrambled font, and text drawn as outlines."""
    import pikepdf

    directory = tmp_path_factory.mktemp("mixed")
    scan, outlines, source = (
        directory / "scan.pdf",
        directory / "outlines.pdf",
        get_corpus_path(PROSE),
    )
    subprocess.run(["gs", "-q", "-sDEVICE=pdfimage8", "-r300", "-o", scan, source], check=True)
    flags = "-q", "-sDEVICE=pdfwrite", "-dNoOutputFonts"
    subprocess.run(["gs", *flags, "-o", outlines, source], check=True)
    sources = [pikepdf.open(path) for path in (scan, PAPER, source, outlines)]
    with pikepdf.new() as document:
        document.pages.extend(source_pdf.pages[0] for source_pdf in sources)
        document.save(directory / "mixed.pdf")
    return directory / "mixed.pdf"


SHOW_OCR = """
import ocrmypdf
def ocr(*arguments, run=ocrmypdf.ocr, **keywords):
    print("OCR on", keywords["pages"], end="\\f")
    return run(*arguments, **keywords)
ocrmypdf.ocr = ocr
"""


def test_recipe_selects_recovery_or_ocr_per_page(mixed_pdf, tmp_path):
    recipe = RECIPES["Recovery or OCR, on just the pages that need it"]
    ocr_message, *pages = run_script(SHOW_OCR + recipe, tmp_path, mixed_pdf).split("\f")
    assert ocr_message == "OCR on 1,4"
    names = PROSE, "pdftex-ligatures", PROSE, PROSE
    assert [split_words(page) for page in pages] == [read_expected_words(name) for name in names]


def test_commands_suggested_by_check_repair_the_file(mixed_pdf, tmp_path):
    check_result = run_cli(
        "check", mixed_pdf, "--mode=strict", cwd=tmp_path
    )  # disables shape recovery
    *_, recover, ocr = check_result.stdout.decode().splitlines()
    recovered = run_cli(*shlex.split(recover.partition(": ")[2])[1:]).stdout.decode()
    assert split_words(recovered.split("\f")[2]) == read_expected_words(PROSE)
    words = [sys.executable, "-m", *shlex.split(ocr.partition(": ")[2])]
    subprocess.run(words, cwd=tmp_path, check=True)
    recheck_result = run_cli("check", "mixed-ocr.pdf", "--recover", cwd=tmp_path)
    assert (recheck_result.stdout.split()[0], recheck_result.returncode) == (b"good", 0)


OCRMYPDF = "from ocrmypdf.pdfinfo import PdfInfo; import ocrmypdf.pdfinfo.layout"
PATCH = "import pdfminer_differences; pdfminer_differences.patch()"
USE_BOTH = """
from pdfminer.high_level import extract_text
print(extract_text("paper.pdf"))
print(len(list(PdfInfo("paper.pdf", detailed_analysis=True)[0].get_textareas())) > 0)
"""


@pytest.mark.parametrize("order", [(OCRMYPDF, PATCH), (PATCH, OCRMYPDF)])
def test_ocrmypdf_in_either_order(order, tmp_path):
    words = run_script("\n".join([*order, USE_BOTH]), tmp_path).split()
    assert (words[2], words[-1]) == ("office", "True")


OCRMYPDF_ANALYSIS = """
page = PdfInfo("paper.pdf", detailed_analysis=True)[0]
print(page.has_corrupt_text, list(page.get_textareas()), list(page.get_textareas(visible=False)))
"""


@pytest.mark.parametrize("options", [{}, {"missing": "?"}, {"mode": "pdftotext"}])
def test_ocrmypdf_finds_text_that_other_readers_cannot_extract(options, tmp_path):
    code = "\n".join([OCRMYPDF, PATCH.replace("()", f"(**{options})"), OCRMYPDF_ANALYSIS])
    assert run_script(code, tmp_path, get_corpus_path("scrambled-truetype")).startswith("True")


def test_ocrmypdf_corrects_a_descent_and_finds_invisible_text(tmp_path):
    """/Descent repeats /FontBBox, so ocrmypdf takes the program's descender of -0.2 em."""
    program = TTFont(BytesIO(build_truetype_program(["A"])))
    program["hhea"].ascent, program["hhea"].descent = 800, -200
    program.save(program_file := BytesIO())
    descriptor = "/FontBBox[0 -700 600 1200]/Ascent 1200/Descent -700/FontFile2 6 0 R"
    font = build_composite_font(descendant=f"/FontDescriptor<<{descriptor}>>")
    content = "BT /F 10 Tf 10 100 Td <0001>Tj 3 Tr 0 -50 Td <0001>Tj ET"
    (path := tmp_path / "descent.pdf").write_bytes(
        build_pdf(content, font, Stream(program_file.getvalue()))
    )
    output = run_script("\n".join([OCRMYPDF, PATCH, OCRMYPDF_ANALYSIS]), tmp_path, path)
    visible, invisible = (10.0, 98.0, 20.0, 108.0), (10.0, 48.0, 20.0, 58.0)
    assert output.strip() == f"True {[visible, invisible]} {[invisible]}"


# The pdfminer stage of `partition_pdf`. The other stages need torch and download a spaCy model.
UNSTRUCTURED = """
from unstructured.partition.pdf_image import pdfminer_utils
from pdfminer_differences import patch

patch(layout_forms=True)
with open("paper.pdf", "rb") as file:
    for _, layout in pdfminer_utils.open_pdfminer_pages_generator(file, auto_detect_vertical=True):
        for item in layout:
            print(pdfminer_utils.get_text_with_deduplication(item, threshold=2))
"""


@pytest.mark.parametrize(
    "name", ["pdftex-ligatures", "pdftex-nested-forms", "chromium-hebrew", "scrambled-truetype"]
)
def test_unstructured_gets_our_text(name, tmp_path):
    assert split_words(
        run_script(UNSTRUCTURED, tmp_path, get_corpus_path(name))
    ) == read_expected_words(name)


TWO_SECTION_PAPER = get_corpus_path("pdftex-order-paper")
PAPER_TITLE = "On the Repair of Small Swing Bridges in Tidal Harbours"
PAPER_SECTIONS = [(PAPER_TITLE, "The meeting"), (PAPER_TITLE, "The vote")]


@pytest.mark.parametrize(
    ("recipe_name", "records_expression"),
    [
        ("LangChain", "[(document.page_content, document.metadata) for document in documents]"),
        ("LlamaIndex", "[(node.get_content(), node.metadata) for node in nodes]"),
    ],
    ids=["langchain", "llamaindex"],
)
def test_chunk_recipe_gives_one_record_per_section(recipe_name, records_expression, tmp_path):
    code = f"{RECIPES[recipe_name]}\nprint({records_expression})"
    output = run_script(code, tmp_path, TWO_SECTION_PAPER)
    texts, metadata = zip(*literal_eval(output.splitlines()[-1]), strict=True)
    assert list(metadata) == [
        {"source": "paper.pdf", "section": " > ".join(section), "page": 1}
        for section in PAPER_SECTIONS
    ]
    assert "The harbour board met on a wet morning" in texts[0]
    assert "| Ashby Quay | 5.2 | 3.9 | 0.4 |" in texts[1]


def test_dask_recipe_returns_text_tables_and_chunks(tmp_path):
    output = run_script(RECIPES["Dask"], tmp_path, TWO_SECTION_PAPER)
    assert "Ashby Quay\t5.2\t3.9\t0.4" in output
    assert "['Colne Bar', '4.8', '', '0.6']" in output
    assert str(PAPER_SECTIONS) in output


def test_markitdown_under_run():
    assert b"office" in run_cli("run", "--", sys.executable, "-m", "markitdown", PAPER).stdout


def test_markitdown_gives_a_tables_words_and_a_field_once(tmp_path):
    row = "[(Red)-250(apple)]TJ 150 0 Td (12)Tj 150 0 Td (kg)Tj -300 -14 Td "
    field = "<</Subtype/Widget/FT/Tx/Rect[20 20 200 34]/V(Ada Byron)>>"
    data = build_pdf(
        f"BT /F 10 Tf 20 180 Td {row * 6} ET", build_standard_font("Times-Roman"), field
    ).replace(b"/Parent 2 0 R/MediaBox[0 0 6000 200]", b"/Annots[6 0 R]/MediaBox[0 0 600 200]")
    (form := tmp_path / "form.pdf").write_bytes(data)
    text = run_script(RECIPES["markitdown"], tmp_path, form)
    assert (text.count("| Red apple |"), text.count("Ada Byron")) == (6, 1)


def test_markitdown_loads_our_plugin():
    words = [sys.executable, "-m", "markitdown", "--use-plugins", PAPER]
    markdown = subprocess.check_output(words)
    assert markdown.startswith(b"<!-- page 1 -->")
    assert b"office" in markdown


def test_pdfplumbers_words_and_tables():
    cells = "10 90 50 30 re 60 90 50 30 re S BT /F 10 Tf 15 100 Td (\1nd)Tj 50 0 Td (\2)Tj ET"
    patch()
    with pdfplumber.open(
        BytesIO(build_pdf(cells, build_simple_font(format_differences("1/fi/prime"))))
    ) as document:
        assert [word["text"] for word in document.pages[0].extract_words()] == ["find", "′"]
        assert document.pages[0].extract_table() == [["find", "′"]]
