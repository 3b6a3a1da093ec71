"""On a valid file the object reader matches pdfminer's, and reads only what it needs."""

import random
import zlib
from io import BytesIO

import pytest
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFObjRef, PDFStream
from pdfminer.utils import apply_png_predictor

from pdfminer_differences import extract_text, patch
from pdfminer_differences.pdf.xref import reverse_up_predictor
from tests.support.builder import (
    FONT_OBJECT,
    Stream,
    build_object_stream_pdf,
    build_pdf,
    build_standard_font,
)
from tests.support.extraction import CORPUS, open_document

ATOMS = (
    "1|-27|+4|.5|-3.|0.25|true|false|/A|/a#20b|/R|/obj|7 0 R|12 3 R|()|(a (b) endobj)|(\\)\\051\\n)"
    "|(a\\\nb)|<>|<4a 4B>|%c\n3"
).split("|")
ATOMS += [f"({'long ' * 900})", f"<{'ab' * 2000}>"]


def generate_object(rng, depth=0):
    kind = rng.random() if depth else rng.random() / 2
    if depth > 3 or kind > 0.5:
        return rng.choice(ATOMS)
    space = rng.choice([" ", "\n", "\r\n", "\t "])
    items = [generate_object(rng, depth + 1) for _ in range(rng.randrange(6))]
    if kind < 0.25:
        return f"[{space.join(items)}]"
    return "<<" + "".join(f"/K{n}{space}{item}" for n, item in enumerate(items)) + ">>"


def to_comparable(item):
    if isinstance(item, PDFObjRef):
        return "reference", item.objid
    if isinstance(item, PDFStream):
        return to_comparable(item.attrs), item.get_data(), item.objid
    if isinstance(item, dict):
        return {key: to_comparable(each) for key, each in item.items()}
    return [to_comparable(each) for each in item] if isinstance(item, list) else (type(item), item)


def assert_same_objects(data, numbers=None, caching=True):
    unpatched = open_document(data)
    with patch():
        patched = open_document(data, caching=caching)
    for number in numbers or unpatched.xrefs[0].get_objids():
        assert to_comparable(patched.getobj(number)) == to_comparable(unpatched.getobj(number))


@pytest.mark.parametrize("seed", range(40))
def test_random_objects_are_read_as_pdfminer_reads_them(seed):
    rng = random.Random(seed)
    bodies = [generate_object(rng) for _ in range(8)]
    stream = Stream(
        rng.randbytes(rng.randrange(3000)) + b"endstream", f"/More {generate_object(rng)}"
    )
    assert_same_objects(build_pdf("", *bodies, stream, *ATOMS), caching=seed % 2)


@pytest.mark.may_warn("damaged file")  # it has no pages
@pytest.mark.parametrize("seed", range(20))
def test_object_streams_are_read_as_pdfminer_reads_them(seed):
    bodies = [generate_object(rng) for rng in [random.Random(seed)] for _ in range(8)]
    assert_same_objects(
        build_object_stream_pdf(*bodies), range(FONT_OBJECT, FONT_OBJECT + 8), seed % 2
    )


@pytest.mark.parametrize("path", sorted(CORPUS.glob("pdf/*"))[::5], ids=lambda path: path.stem)
def test_corpus_objects_are_read_as_pdfminer_reads_them(path):
    assert_same_objects(path.read_bytes())


def test_the_up_predictor_agrees_with_pdfminer():
    rng = random.Random(0)
    rows = b"".join(b"\2" + rng.randbytes(5) for _ in range(50))
    assert reverse_up_predictor(rows, 5) == apply_png_predictor(12, 1, 5, 8, rows)
    assert reverse_up_predictor(b"\1" + rows[1:], 5) is None


def test_valid_file_is_not_read_in_full():
    class CountingFile(BytesIO):
        total = 0

        def read(self, size=-1):
            self.total += len(data := super().read(size))
            return data

    unused = Stream(zlib.compress(bytes(1 << 20), 0))
    file = CountingFile(
        build_pdf("BT /F 9 Tf (word) Tj ET", build_standard_font("Courier"), unused)
    )
    assert extract_text(file).split() == ["word"]
    assert file.total < 50_000


def test_overridden_do_keyword_is_called():
    keywords = []

    class Parser(PDFParser):
        def do_keyword(self, pos, token):
            keywords.append(token.name)
            super().do_keyword(pos, token)

    with patch():
        PDFDocument(Parser(BytesIO(build_pdf("", "1")))).getobj(4)
    assert b"stream" in keywords


def test_overridden_getobj_is_called():
    class Document(PDFDocument):
        def getobj(self, objid):
            return "mine" if objid == FONT_OBJECT else super().getobj(objid)

    with patch():
        document = Document(PDFParser(BytesIO(build_pdf("", "1", "2"))))
    assert [document.getobj(number) for number in (5, 6)] == ["mine", 2]


def test_endobj_needs_no_trailing_whitespace():
    data = build_pdf("", "(a)", "(b)").replace(b"(a)\nendobj\n", b"(a)\n\nendobj")
    with patch():
        assert [open_document(data).getobj(number) for number in (5, 6)] == [b"a", b"b"]
