"""Every output form, with markup and control characters in every string that a PDF supplies."""

import json
import os
import pty
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from pdfminer_differences.cli import main
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
    wrap_cmap,
)

pytestmark = pytest.mark.may_warn(".")
MARKUP = "\"'><forged a=\"1\" b='2'/>&x;]]>--></span>"
CONTROLS = "\x1b[31m\x9b31m\x07\x08\x7f\x85\r\ufffe"
HOSTILE = MARKUP + CONTROLS
UNSAFE = re.compile("[\0-\x08\x0b\r-\x1f\x7f-\x9f]")
MODES = ["auto", "strict", "pdftotext"]
WITH_BLOCKS = pytest.mark.parametrize("run_main", MODES[:2], indirect=True)


def encode_name(start, end=b""):
    return "".join(f"#{byte:02x}" for byte in (start + HOSTILE).encode() + end)


def encode_text_string(text=HOSTILE):
    return f"<feff{text.encode('utf-16-be').hex()}>"


def build_hostile_pdf():
    key, string = encode_name(""), encode_text_string()
    raw_key = encode_name("raw", b"\x9b\xff")  # not UTF-8
    form_key, image_key, absent_key = map(encode_name, ("form", "image", "absent"))
    texts = [*HOSTILE, MARKUP, f"a{CONTROLS}b", "\ud800"]
    hexes = (text.encode("utf-16-be", "surrogatepass").hex() for text in texts)
    pairs = " ".join(f"<{code:02x}> <{text}>" for code, text in enumerate(hexes, 128))
    properties = f"<</{key} {string}/{raw_key}/{key}/1st[/{key}]/xmlns(u)/a:b 1/a_b 2"
    properties += f"/ <</{key}(\x9b)>>>>"

    def draw_line(row, operators="(word) Tj", font="Plain"):
        return f"BT 10 {190 - 12 * row} Td /{font} 10 Tf {operators} ET"

    content = [
        draw_line(0, f"<{bytes(range(128, 128 + len(texts))).hex()}> Tj", "F"),
        draw_line(1, "(abc) Tj", "F"),
        f"q /Pattern cs /{key} scn {draw_line(2)} /{raw_key} scn {draw_line(3)} Q",
        f"q /Tinted cs 1 0 0 /{key} scn {draw_line(4)} Q",
        f"q /{key} cs 0.5 scn {draw_line(5)} /{raw_key} cs {draw_line(6)} Q",
        f"/Span<</ActualText {string}>> BDC {draw_line(7)} EMC",
        f"/Span<</ActualText {encode_text_string(MARKUP)}>> BDC {draw_line(8)} EMC",
        f"EMC /{key} {properties} BDC /1 BMC / BMC /page BMC {draw_line(9)} EMC EMC EMC EMC",
        f"/{key} MP /{raw_key} {properties} DP",
        f"/{form_key} Do /{image_key} Do /{absent_key} Do /{key} gs /{key} w",
        f"q {draw_line(10, font=absent_key)} Q /{raw_key} BMC",
    ]
    form = f"{draw_line(11, font=key)} {draw_line(12, font=raw_key)}"
    fonts = (
        f"/{key}<</Subtype/{key}/BaseFont {string}/Encoding/{key}>>"
        f"/{raw_key}<</Subtype/Type1/BaseFont/{raw_key}/FontDescriptor<</FontName {string}>>>>"
    )
    resources = (
        f"/XObject<</{form_key} 7 0 R/{image_key} 8 0 R>>"
        f"/Pattern<</{key} 9 0 R/{raw_key} 9 0 R>>"
        f"/ColorSpace<</Tinted[/Pattern/DeviceRGB]/{key}[/Separation/{key}/DeviceGray null]"
        f"/{raw_key}/{key}>>"
        f">>/Annots[<</Subtype/Widget/FT/Tx/T {string}/V {string}/Rect[10 5 900 20]"
        f"/DA(/{key} 10 Tf)>><</Subtype/FreeText/Contents {string}/Rect[10 22 900 37]>>]/End<<"
    )
    return build_pdf(
        "\n".join(content),
        build_simple_font(
            f"/ToUnicode 6 0 R{format_differences(f'97/{key}/{raw_key}')}",
            name=key,
        ),
        Stream(wrap_cmap(f"beginbfchar {pairs} endbfchar")),
        Stream(form.encode(), f"/Subtype/Form/BBox[0 0 999 200]/Resources<</Font<<{fonts}>>>>"),
        Stream(b"x", "/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/Filter/DCTDecode"),
        Stream(b"0 0 1 1 re f", "/PatternType 1/PaintType 1/BBox[0 0 1 1]/XStep 1/YStep 1"),
        resources=resources,
    )


@pytest.fixture(autouse=True)
def _source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.pdf").write_bytes(build_hostile_pdf())


@pytest.fixture(params=MODES)
def run_main(request, capsys):
    """Return a function that runs a command, asserts it prints no controls, and returns stdout."""

    def run_and_capture(argv):
        command, *flags = argv.split()
        status = main([command, "a.pdf", "--mode", request.param, "--missing={name}", *flags])
        out, err = capsys.readouterr()
        assert status == 0 or (command == "check" and "failed" not in out), err
        assert not UNSAFE.findall(out + err)
        return out

    return run_and_capture


@pytest.mark.parametrize("mode", ["auto", "strict"])
@pytest.mark.parametrize("flags", ["", "-n", "-layout", "-raw", "-O imgs", "--actual-text"])
def test_plain_text(mode, flags, capsys):
    assert main(["text", "a.pdf", "--mode", mode, "--missing={name}", *flags.split()]) == 0
    out, err = capsys.readouterr()
    assert ("<forged" in out, UNSAFE.findall(out + err)) == (True, [])


@pytest.mark.slow
def test_pdftotext_mode_keeps_controls_except_on_a_terminal():
    Path("a.pdf").write_bytes(
        build_pdf(show_codes(b"a\x1bb"), build_simple_font(format_differences("27/a27")))
    )
    argv = [sys.executable, "-m", "pdfminer_differences", "text", "a.pdf", "--mode=pdftotext"]
    assert subprocess.run(argv, capture_output=True).stdout.strip() == b"a\x1bb"
    pty_master, pty_slave = pty.openpty()
    subprocess.run(argv, stdout=pty_slave, check=True)
    assert os.read(pty_master, 1000).decode().strip() == "a\ufffdb"


def test_a_character_map_may_name_a_control(capsys):
    Path("map").write_text('"U+001B" = "{escape}"')
    assert main(["text", "a.pdf", "--mode=strict", "--missing={name}", "--char-map", "map"]) == 0
    assert "{escape}[31m" in capsys.readouterr().out


@pytest.mark.parametrize("flags", ["xml", "xml -O imgs -A -S", "xml -n", "hocr", "hocr -A", "tag"])
def test_xml(flags, run_main):
    root = ElementTree.fromstring(run_main(f"text -t {flags}"))
    assert not [
        element
        for element in root.iter()
        if element.tag.endswith("forged") or "b" in element.attrib
    ]
    assert "<forged" in "".join("".join(root.itertext()).split())
    assert len(list(root.iter("page"))) <= 1


@pytest.mark.parametrize("flags", ["", "-Y exact", "-Y loose -O imgs -A"])
def test_html(flags, run_main):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(run_main(f"text -t html {flags}"))
    assert {tag for tag, _ in tags} <= set("html head meta body div span a br img".split())
    allowed_attributes = set("http-equiv content style name href src border width height".split())
    assert {key for _, attributes in tags for key in attributes} <= allowed_attributes
    assert all(Path("imgs", element["src"]).is_file() for tag, element in tags if tag == "img")


@WITH_BLOCKS
@pytest.mark.parametrize("argv", ["text -t jsonl --reading-order", "check --json"])
def test_json_lines(argv, run_main):
    assert {json.loads(line)["file"] for line in run_main(argv).splitlines()} == {"a.pdf"}


def test_the_json_report(run_main):
    assert HOSTILE in [font["name"] for font in json.loads(run_main("fonts --json"))["fonts"]]


@WITH_BLOCKS
def test_markdown(run_main):
    text = run_main("text -t markdown --reading-order").removeprefix("<!-- page 1 -->")
    assert ("forged" in text, "<forged" in MarkdownIt().render(text)) == (True, False)


@pytest.mark.parametrize("argv", ["check", "fonts", "explain", "compare"])
def test_tables_and_warnings(argv, run_main):
    assert run_main(argv)


def test_the_glyph_sheet(run_main):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(run_main("explain --html"))
    assert ("body" in tags or "script" in tags, "forged" in tags) == (True, False)
