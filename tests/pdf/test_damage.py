"""A damaged file yields the text of the intact one, and its repairs and losses are reported."""

import json
import re
import time
import zlib
from hashlib import md5
from io import BytesIO

import pdfplumber
import pytest
from pdfminer import high_level
from pdfminer.arcfour import Arcfour
from pdfminer.pdfdocument import PDFStandardSecurityHandler
from pdfminer.pdfparser import PDFSyntaxError

from pdfminer_differences import extract_text, inspect_fonts, patch
from pdfminer_differences.cli import main
from pdfminer_differences.pdf.xref_recovery import ObjectScan
from tests.support.builder import Stream, build_copy_protected_pdf, build_pdf, build_standard_font
from tests.support.extraction import open_document

pytestmark = pytest.mark.may_warn("damaged file", "content stream", "is missing", "permissions")


def show_word(word):
    return f"BT /F 9 Tf 9 9 Td ({word}) Tj ET"


def build_two_pages(*objects):
    return build_pdf(
        show_word("one"), build_standard_font("Courier"), *objects, more_pages=[show_word("two")]
    )


def extract_words(data, **keywords):
    return extract_text(BytesIO(data), **keywords).split()


def shift_offsets(data, transform):
    return re.sub(rb"(\d{10})(?= 00000 n)", lambda match: b"%010d" % transform(int(match[1])), data)


def append_update(data, number, body):
    """Append an incremental update (ISO 32000-1, 7.5.6) that replaces object `number`."""
    previous = re.findall(rb"startxref\n(\d+)", data)[-1]
    new = b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table = b"xref\n%d 1\n%010d 00000 n \n" % (number, len(data))
    trailer = b"trailer\n<</Size 99/Root 1 0 R/Prev %s>>\n" % previous
    return data + new + table + trailer + b"startxref\n%d\n%%%%EOF\n" % len(data + new)


INTACT = build_two_pages()
RESCAN_MESSAGE = "so the file was scanned"
DAMAGED = {
    "junk before the header": (b"HTTP/1.1 200 OK\r\n\r\n" + INTACT, RESCAN_MESSAGE),
    "wrong offsets": (shift_offsets(INTACT, lambda offset: offset + 3), RESCAN_MESSAGE),
    "one late wrong offset": (
        shift_offsets(INTACT, lambda n: n - 40 * (n > INTACT.index(b"6 0 obj"))),
        RESCAN_MESSAGE,
    ),
    "a font at offset 0": (
        shift_offsets(INTACT, lambda n: n * (n != INTACT.index(b"5 0 obj"))),
        RESCAN_MESSAGE,
    ),
    "a table numbered from 1": (INTACT.replace(b"xref\n0 ", b"xref\n1 "), RESCAN_MESSAGE),
    "a page marked as free": (
        re.sub(rb"n( \n.{20}trailer)", rb"f\1", INTACT, flags=re.S),
        RESCAN_MESSAGE,
    ),
    "startxref past the end": (INTACT.replace(b"startxref\n", b"startxref\n9"), RESCAN_MESSAGE),
    "startxref at an object": (re.sub(rb"startxref\n\d+", b"startxref\n9", INTACT), RESCAN_MESSAGE),
    "no startxref": (INTACT[: INTACT.index(b"startxref")], RESCAN_MESSAGE),
    "cut before the table": (INTACT[: INTACT.index(b"xref")], RESCAN_MESSAGE),
    "a wrong root": (INTACT.replace(b"/Root 1", b"/Root 5"), RESCAN_MESSAGE),
    "no catalog": (INTACT.replace(b"/Type/Catalog/Pages 2 0 R", b" " * 25), RESCAN_MESSAGE),
    "a short length": (re.sub(rb"/Length \d\d", b"/Length 11", INTACT), "/Length"),
    "a long length": (re.sub(rb"/Length \d\d", b"/Length 99", INTACT), "/Length"),
    "no endobj": (INTACT.replace(b"endobj", b"      "), "endobj"),
    "one page without a type": (INTACT.replace(b"/Type/Page/", b"          /", 1), "/Type"),
    "a lost size": (INTACT.replace(b"[0 0 6000 200]", b"[0 0 99 0 R 9]", 1), "size"),
    "a tree without a type": (INTACT.replace(b"/Type/Pages", b" " * 11), "/Type"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_every_adapter_reads_a_damaged_file(kind):
    data = DAMAGED[kind][0]
    assert extract_words(data) == extract_words(data, caching=False) == ["one", "two"]
    with patch(), pdfplumber.open(BytesIO(data)) as document:
        assert [page.extract_text() for page in document.pages] == ["one", "two"]
        assert high_level.extract_text(BytesIO(data)).split() == ["one", "two"]


@pytest.mark.parametrize("kind", DAMAGED)
def test_a_repair_is_one_warning_and_one_line_in_the_report(kind, caplog):
    data, expected = DAMAGED[kind]
    report = inspect_fonts(BytesIO(data))
    warnings = [each.getMessage() for each in caplog.records if each.name == "pdfminer_differences"]
    (repair,), (warning,) = report.repairs, warnings
    assert expected in repair
    assert repair in warning
    assert report.verdict == "good"


@pytest.mark.parametrize(
    "data",
    [
        INTACT,
        INTACT + bytes(9000),
        append_update(INTACT, 20, b"1"),
        INTACT.replace(b"/Root 1 0 R", b"/Root 1 0 R/Prev 0"),
        INTACT.replace(b"/Root 1 0 R", b"/Root 1 0 R/Info 77 0 R"),
        INTACT.replace(b"/Root 1 0 R", b"/Root 1 0 R/Info 0 0 R").replace(b"65535 f", b"65535 n"),
    ],
    ids=["plain", "padded", "updated", "no previous", "null reference", "free at offset 0"],
)
def test_intact_file_has_no_repairs(data):
    assert inspect_fonts(BytesIO(data)).repairs == []


def test_strict_mode_repairs_nothing():
    data = DAMAGED["cut before the table"][0]
    with patch(), pytest.raises(PDFSyntaxError):
        extract_words(data, mode="strict")
    with patch(mode="strict"), pytest.raises(PDFSyntaxError):
        open_document(data)
    with patch(), pytest.raises(PDFSyntaxError):
        open_document(data, fallback=False)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk\n" + data,
        lambda data: data[: data.rindex(b"startxref")],
        lambda data: data[: data.rindex(b"xref\n4")],
        lambda data: data.replace(b"/Prev ", b"/Prev 1"),
    ],
)
def test_a_rescan_gives_the_newest_revision(damage):
    assert extract_words(damage(append_update(INTACT, 4, Stream(show_word("new").encode())))) == [
        "new",
        "two",
    ]


def test_truncated_object_does_not_replace_its_older_revision():
    assert extract_words(INTACT + b"3 0 obj\n<</Type/Page/Par") == ["one", "two"]


@pytest.mark.parametrize("length", ["{}", "7 0 R"])
def test_objects_of_an_embedded_file_are_ignored(length):
    inner = build_pdf(show_word("inner"), build_standard_font("Courier"))
    attached = b"<</Length %s>>stream\n%s\nendstream" % (length.format(len(inner)).encode(), inner)
    assert extract_words(b"junk\n" + build_two_pages(attached, str(len(inner)))) == ["one", "two"]


def test_an_encrypted_object_stream_supersedes_an_older_object():
    padding = PDFStandardSecurityHandler.PASSWORD_PADDING
    key = md5(padding + bytes(32) + (-20).to_bytes(4, "little", signed=True) + b"id").digest()[:5]

    def encrypt_object(number, data, entries=""):
        """ISO 32000-1, 7.6.2, algorithm 1."""
        cipher = Arcfour(md5(key + number.to_bytes(5, "little")).digest()[:10])
        return b"%d 0 obj\n%s\nendobj\n" % (number, Stream(cipher.encrypt(data), entries))

    page = b"3 0 <</Type/Page/MediaBox[0 0 99 99]/Contents 9 0 R/Resources<</Font<</F 5 0 R>>>>>>"
    update = encrypt_object(8, page, "/Type/ObjStm/N 1/First 4") + encrypt_object(
        9, show_word("new").encode()
    )
    assert extract_words(build_copy_protected_pdf() + update) == ["new"]


LONG_STREAM = zlib.compress("\n".join(show_word(n * 7919) for n in range(400)).encode())


@pytest.mark.parametrize(
    ("stream", "verdict"),
    [
        (Stream(LONG_STREAM[: len(LONG_STREAM) // 2], "/Filter/FlateDecode"), "ocr"),
        (Stream(LONG_STREAM[:600] + bytes(9) + LONG_STREAM[609:], "/Filter/FlateDecode"), "ocr"),
        (Stream(LONG_STREAM[:600].hex().encode(), "/Filter[/ASCIIHexDecode/FlateDecode]"), "ocr"),
        (Stream(b"x", "/Filter/Unknown"), "ocr"),
        ("null", "ocr"),
        (Stream(LONG_STREAM[:-4], "/Filter/FlateDecode"), "good"),  # only the checksum is missing
        (Stream(b"", "/Filter/FlateDecode"), "good"),
    ],
)
def test_a_page_that_has_lost_content_is_not_good(stream, verdict):
    data = build_two_pages(stream).replace(b"/Contents 4 0 R", b"/Contents[4 0 R 6 0 R]")
    assert [page.verdict for page in inspect_fonts(BytesIO(data)).pages] == [verdict, "good"]


@pytest.mark.parametrize("entry", [b"/Contents 4", b"/F 5"])
def test_a_page_whose_content_or_font_is_missing_is_not_good(entry):
    data = INTACT.replace(entry, entry[:-1] + b"9", 1)
    assert [page.verdict for page in inspect_fonts(BytesIO(data)).pages] == ["ocr", "good"]


def test_truncated_stream_yields_its_prefix():
    data = INTACT[: INTACT.index(b"(two) Tj") + 8]
    assert extract_words(data) == ["one", "two"]
    assert [page.verdict for page in inspect_fonts(BytesIO(data)).pages] == ["good", "ocr"]


def test_a_file_that_has_lost_a_page_is_not_good():
    report = inspect_fonts(BytesIO(INTACT[: INTACT.index(b"6 0 obj")]))
    assert (report.verdict, report.reasons) == ("ocr", ["some pages are missing"])


@pytest.mark.parametrize("command", ["text", "fonts", "check"])
@pytest.mark.parametrize("end", [b"3 0 obj", b"1 0 obj"])
def test_a_file_with_no_page_is_an_error(command, end, tmp_path):
    (path := tmp_path / "cut.pdf").write_bytes(INTACT[: INTACT.index(end)])
    assert main([command, str(path)]) != 0


def test_text_fails_if_the_content_of_every_page_is_lost(tmp_path):
    (path := tmp_path / "cut.pdf").write_bytes(INTACT[: INTACT.index(b"4 0 obj")])
    assert main(["text", str(path)]) == 1


def test_the_commands_show_a_repair(tmp_path, capfd):
    (path := tmp_path / "bad.pdf").write_bytes(DAMAGED["no endobj"][0])
    for command in ("fonts", "check"):
        assert main([command, str(path)]) == 0
        assert "an object has no endobj" in capfd.readouterr().out
        main([command, str(path), "--json"])
        assert json.loads(capfd.readouterr().out)["repairs"] == ["an object has no endobj"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "fragment", [b"1 0 obj(", b"1 0 obj<<>>stream\n", b"trailer<<(", b"1", b"1 ", b">> ", b" "]
)
def test_the_scan_is_linear(fragment):
    start = time.process_time()
    ObjectScan(fragment * (500_000 // len(fragment)), int)
    assert time.process_time() - start < 5  # a quadratic one would take minutes
