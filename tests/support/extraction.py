"""Helpers that extract text from a PDF or a font."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path

from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar, LTContainer
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfparser import PDFParser

from pdfminer_differences import ResourceManager
from tests.support.builder import FONT_OBJECT, build_pdf
from tests.support.captured_warnings import capture_process_warnings

ROOT = Path(__file__).parents[2]
CORPUS = ROOT / "corpus"
REPLACEMENT_CHARACTER = "\ufffd"


def get_corpus_path(name):
    return CORPUS / "pdf" / f"{name}.pdf"


def open_document(data, **keywords):
    return PDFDocument(PDFParser(BytesIO(data)), **keywords)


def load_font(font, *objects, **options):
    document = open_document(build_pdf("", font, *objects))
    return ResourceManager(**options).get_font(FONT_OBJECT, document.getobj(FONT_OBJECT))


def decode_codes(codes, font, *objects, **options):
    """Return the text of the bytes `codes` in `font`."""
    pdfminer_font = load_font(font, *objects, **options)
    return "".join(pdfminer_font.to_unichr(cid) for cid in pdfminer_font.decode(bytes(codes)))


def extract_ltchars(data):
    """Return every LTChar from pdfminer's `extract_pages`, whether or not it is patched."""

    def iter_characters(item):
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTContainer):
            for child in item:
                yield from iter_characters(child)

    return [
        character for page in extract_pages(BytesIO(data)) for character in iter_characters(page)
    ]


def remove_whitespace(text):
    return "".join(text.split())


def run_cli(*arguments, **keywords):
    """Run the CLI in a subprocess, and return its `CompletedProcess`."""
    argv = [sys.executable, "-m", "pdfminer_differences", *map(str, arguments)]
    result = subprocess.run(argv, capture_output=True, check=False, **keywords)
    capture_process_warnings(result.stderr)
    return result


def run_pdftotext(data):
    argv = ["pdftotext", "-raw", "-enc", "UTF-8", "-", "-"]
    return subprocess.run(argv, input=data, capture_output=True, check=True).stdout.decode()
