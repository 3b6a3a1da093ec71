"""The `layout` command. tests/report/browser tests its page in a browser."""

import re
import sys
from base64 import b64decode
from html import unescape
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from pdfminer_differences import extract_markdown
from pdfminer_differences.cli import main
from tests.support.builder import build_pdf, build_standard_font
from tests.support.extraction import CORPUS
from tests.support.table_pages import build_rows_pdf

HELVETICA = build_standard_font("Helvetica")
WORD = "BT /F 20 Tf 100 120 Td (Harbour) Tj ET"
IMAGES_MODULE = "pdfminer_differences.report.layout_page.images"


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_layout(data, *flags, output="out.html"):
    Path("in.pdf").write_bytes(data)
    return main(["layout", "in.pdf", "--html", output, *flags])


def build_html(data, *flags):
    assert run_layout(data, *flags) == 0
    return Path("out.html").read_text("utf-8")


def find_positions(html, css_class):
    """Return the left, top, right and bottom of each element of `css_class`, in percent."""
    styles = re.findall(rf'class="{css_class}[^>]*style="([^"]*)"', html)
    boxes = [map(float, re.findall(r"[\d.]+", style)) for style in styles]
    return [(left, top, left + width, top + height) for left, top, width, height in boxes]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270, 45])
@pytest.mark.parametrize("crop_box", ["", "/CropBox[60 90 250 900]", "/CropBox[900 900 990 990]"])
def test_box_surrounds_the_rendered_word(rotation, crop_box):
    entries = f"[20 30 320 230]{crop_box}/Rotate {rotation}".encode()
    # The padding keeps the length of the page object, and so the xref offsets.
    padding = " " * len(entries)
    data = build_pdf(WORD, HELVETICA, resources=padding)
    html = build_html(data.replace(padding.encode(), b" " * 14).replace(b"[0 0 6000 200]", entries))
    image = Image.open(BytesIO(b64decode(re.search(r'base64,([^"]*)', html)[1])))
    dark_bbox = image.convert("L").point(lambda value: value < 128).getbbox()
    expected = [100 * value / size for value, size in zip(dark_bbox, image.size * 2, strict=True)]
    assert find_positions(html, "box") == [pytest.approx(expected, abs=4)]
    aspect_ratio = float(re.search(r"aspect-ratio:([\d.]+)", html)[1])
    assert aspect_ratio == pytest.approx(image.width / image.height, rel=0.01)


def test_markdown_is_that_of_extract_markdown_and_a_table_is_drawn_on_each_page():
    path = CORPUS / "tables/chromium-over-pages-grid-untagged.pdf"
    html = build_html(path.read_bytes())
    markdown = re.search(r'<pre id="markdown".*?>\n(.*?)</pre>', html, re.DOTALL)[1]
    assert unescape(re.sub("<.*?>", "", markdown)) == extract_markdown(path)
    pages = html.split('<div class="page"')[1:]
    assert [len(find_positions(page, "box table")) for page in pages] == [1, 1, 1]


def test_each_table_cell_is_drawn():
    rows = [["Port", "Spring", "Neap"], ["Wick", "3.5", "-2.8"], ["Colne", "4.8", "3.7"]]
    assert len(set(find_positions(build_html(build_rows_pdf(rows)), "cell"))) == 9


def test_hidden_text_is_split_by_line_gap_and_reason():
    hidden = (
        "BT /F 10 Tf 1 g 10 50 Td [(white) -300 (words) -5000 (apart)] TJ 0 -20 Td (below) Tj "
        "0 g 3 Tr (unpainted) Tj 0 Tr 0 -500 Td (outside) Tj ET"
    )
    html = build_html(build_pdf(f"{WORD} {hidden}", HELVETICA))
    assert sorted(re.findall(r'"hidden text: (.*?)" data-text="(.*?)"', html)) == [
        ("invisible", "unpainted"),
        ("off the page", "outside"),
        ("the colour of its background", "apart"),
        ("the colour of its background", "below"),
        ("the colour of its background", "white words"),
    ]
    assert max(max(box) for box in find_positions(html, "box hidden-text")) == 100


def test_text_replaces_the_image_without_the_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.delitem(sys.modules, IMAGES_MODULE, raising=False)
    html = build_html(build_pdf(WORD, HELVETICA))
    assert "<img" not in html
    assert ">Harbour</text>" in html
    assert len(find_positions(html, "box")) == 1
    assert "pdfminer-differences[render]" in capsys.readouterr().err


@pytest.mark.may_warn("no page is rendered")
def test_text_replaces_the_image_if_pdfium_rejects_the_file():
    html = build_html(build_pdf(WORD, HELVETICA).replace(b"%PDF-", b"%XYZ-"))
    assert "<img" not in html
    assert ">Harbour</text>" in html


def test_long_file_needs_a_page_range(capsys):
    data = build_pdf(WORD, HELVETICA, more_pages=[WORD] * 50)
    assert run_layout(data) == 2
    assert "at most 50 pages; select a range, such as -f 1 -l 50" in capsys.readouterr().err
    assert not Path("out.html").exists()
    assert re.findall(r"<h2>Page (\d+)", build_html(data, "-f", "50")) == ["50", "51"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-f", "2"], "there is no page 2"),
        (["-p", "2"], "none of the selected pages"),
        (["--mode", "pdftotext"], "requires reading order"),
    ],
)
def test_failure_keeps_the_existing_output(flags, message, capsys):
    Path("out.html").write_text("earlier")
    assert run_layout(build_pdf(WORD, HELVETICA), *flags) == 2
    assert message in capsys.readouterr().err
    assert Path("out.html").read_text() == "earlier"


def test_output_does_not_replace_the_input():
    data = build_pdf(WORD, HELVETICA)
    assert run_layout(data, output="in.pdf") == 2
    assert Path("in.pdf").read_bytes() == data
