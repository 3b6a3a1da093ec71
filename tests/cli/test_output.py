"""Encodings, character maps, page ranges and line endings of `text`."""

import os
import re
from html import unescape
from xml.etree import ElementTree

import pytest

from pdfminer_differences.cli import main
from tests.support.builder import Stream, build_pdf, build_simple_font, show_codes, wrap_cmap
from tests.support.extraction import run_cli


@pytest.fixture
def convert_text(tmp_path):
    """Return a function that gives the output bytes of `text` for a PDF with a given string."""

    def run_main(text, *flags, copies=1):
        pairs = (f"<{n:02x}> <{c.encode('utf-16-be').hex()}>" for n, c in enumerate(text, 1))
        mapping = Stream(wrap_cmap(f"beginbfchar {' '.join(pairs)} endbfchar"))
        source, output = tmp_path / "in.pdf", tmp_path / "out"
        font = build_simple_font("/ToUnicode 6 0 R")
        source.write_bytes(build_pdf(show_codes(range(1, len(text) + 1)), font, mapping))
        assert main(["text", *[str(source)] * copies, "-o", str(output), *map(str, flags)]) == 0
        return output.read_bytes()

    return run_main


@pytest.mark.parametrize(
    ("codec", "text", "expected"),
    [
        ("ASCII7", "é“—ﬁß\ufffd", b'e"--fiss?'),
        ("Latin1", "é“—ﬁ\ufffd", b'\xe9"--fi?'),
        ("Latin1", "e\u0301q\u0301", b"\xe9q"),
        ("Shift-JIS", "日本é", b"\x93\xfa\x96\x7be"),
        ("EUC-CN", "中", b"\xd6\xd0"),
        ("Big5", "中", b"\xa4\xa4"),
        ("ISO-2022-JP", "日", b"\x1b$BF|\x1b(B"),
    ],
)
def test_encodings(codec, text, expected, convert_text):
    assert convert_text(text, "-c", codec).rstrip() == expected


def test_one_output_has_one_byte_order_mark(convert_text):
    assert convert_text("é", "-c", "UCS-2", copies=2).decode("utf-16").split() == ["é", "é"]


def test_xml_declares_its_encoding_and_loses_nothing(convert_text):
    root = ElementTree.fromstring(convert_text("é—", "-t", "xml", "-c", "Latin1"))
    assert "".join(root.itertext()).split() == ["é", "—"]


@pytest.mark.parametrize("output_type", ["xml", "html", "hocr"])
@pytest.mark.parametrize(
    ("codec", "name"),  # as in IANA's registry of character sets
    [
        ("euc_jp", "EUC-JP"),
        ("EUC-KR", "EUC-KR"),
        ("iso2022_jp", "ISO-2022-JP"),
        ("mac-roman", "macintosh"),
        ("Latin1", "ISO-8859-1"),
        ("cp1251", "windows-1251"),
        ("utf-16-be", "UTF-16BE"),
        ("cp437", "US-ASCII"),  # parsers may not know IBM437
        ("mac-greek", "US-ASCII"),  # it is not in the registry
    ],
)
def test_markup_declares_the_iana_name_of_its_encoding(output_type, codec, name, convert_text):
    text = convert_text("é日α ", "-t", output_type, "-c", codec).decode(name)
    assert set(re.findall(r"""(?:encoding|charset)=["']?([\w-]+)""", text)) == {name}
    assert "é日α" in "".join(unescape(re.sub("<.*?>", "", text)).split())


@pytest.mark.parametrize("output_type", ["xml", "hocr"])
def test_markup_in_a_legacy_encoding_parses(output_type, convert_text):
    root = ElementTree.fromstring(convert_text("é日 ", "-t", output_type, "-c", "mac-roman"))
    assert "".join("".join(root.itertext()).split()) == "é日"


def test_markup_refuses_an_encoding_that_it_cannot_declare(capsys):
    assert main(["text", "any.pdf", "-t", "xml", "-c", "cp875"]) == 2
    assert "no name for the encoding cp875" in capsys.readouterr().err


@pytest.mark.parametrize("output_type", ["tag", "html"])
def test_text_that_resembles_a_charset_declaration_is_unchanged(output_type, convert_text):
    assert b"charset=utf-8" in convert_text("charset=utf-8", "-t", output_type, "-c", "Latin1")


def test_line_ends_and_page_breaks(convert_text):
    assert convert_text("a") == b"a\n\n\f"
    assert convert_text("a", "--eol", "dos", "--no-page-breaks") == b"a\r\n\r\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "status", "expected_text"),
    [("-f 2", 0, "bc"), ("-f 2 -l 2", 0, "b"), ("-f 4", 1, "")],
)
def test_first_and_last_page(flags, status, expected_text):
    page = "<</Type/Page/MediaBox[0 0 99 200]/Contents {} 0 R/Resources<</Font<</F 5 0 R>>>>>>"
    extra_objects = [
        page.format(8),
        page.format(9),
        *(Stream(show_codes(t).encode()) for t in (b"b", b"c")),
    ]
    data = build_pdf(show_codes(b"a"), build_simple_font(), *extra_objects, "[3 0 R 6 0 R 7 0 R]")
    data = data.replace(b"/Kids[3 0 R]/Count 1", b"/Kids 10 0 R".ljust(20))
    result = run_cli("text", "-", *flags.split(), input=data)
    assert (result.returncode, "".join(result.stdout.decode().split())) == (status, expected_text)


@pytest.mark.parametrize(
    "content", ['"é" = "E"\n"U+03B1" = "a"\n"β" = "b"', "00e9 45  # é\r\n\r\n03b1 03b2 61"]
)
def test_a_character_map(content, convert_text, tmp_path):
    (path := tmp_path / "map").write_text(content, "utf-16")
    assert convert_text("éαβγ", "--char-map", path).rstrip() == "Eabγ".encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [("00e9 65\nzz 1", "line 2: expected hex"), ('ab = "c"', '"ab": expected one character')],
)
def test_invalid_character_map_is_reported(content, message, tmp_path, capsys):
    (path := tmp_path / "map").write_text(content)
    assert main(["text", "any.pdf", "--char-map", str(path)]) == 2
    assert f"{path}: {message}" in capsys.readouterr().err


@pytest.mark.slow
def test_standard_input_and_utf_8_in_any_locale():
    data = build_pdf(show_codes(b"\xe9"), build_simple_font("/Encoding/WinAnsiEncoding"))
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    assert run_cli("text", "-", input=data, env=ascii_locale).stdout.strip() == "é".encode()


@pytest.mark.parametrize("flags", [[], ["-n"]])
def test_hocr_keeps_every_letter_of_a_word_in_two_fonts(flags, tmp_path, capsys):
    content = "BT 10 100 Td /F 10 Tf (R&) Tj /Plain 10 Tf (Dept) Tj ET"
    (source := tmp_path / "a.pdf").write_bytes(build_pdf(content, build_simple_font()))
    assert main(["text", str(source), "-t", "hocr", *flags]) == 0
    root = ElementTree.fromstring(capsys.readouterr().out)
    assert "".join("".join(root.itertext()).split()) == "R&Dept"
