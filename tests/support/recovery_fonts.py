"""Fonts for recovery tests: modified fonts of the scrambled corpus files, and Type 3 fonts."""

import runpy
from io import BytesIO

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1

from pdfminer_differences import ResourceManager
from tests.support.builder import Stream, build_simple_font, format_differences
from tests.support.extraction import CORPUS, get_corpus_path

# These scripts have few open fonts to train on, so two letters may be unmapped, but none wrong.
LOW_RESOURCE_SAMPLES = ("scrambled-armenian", "scrambled-georgian", "scrambled-thai")
SCRAMBLE = runpy.run_path(str(CORPUS / "scramble.py"))


def read_ground_truth(name):
    return (CORPUS / "truth" / f"{name}.txt").read_text("utf-8").strip()


def load_first_font(name):
    """Return a mutable copy of the first font dictionary of the corpus file `name`."""
    document = PDFDocument(PDFParser(BytesIO(get_corpus_path(name).read_bytes())))
    fonts = resolve1(next(PDFPage.create_pages(document)).resources["Font"])
    return dict(resolve1(next(iter(fonts.values()))))


def decode_each_code(font_dictionary, codes, **keywords):
    font = ResourceManager(**keywords).get_font(None, font_dictionary)
    size = 2 if font.is_multibyte() else 1
    return [
        font.to_unichr(cid) for code in codes for cid in font.decode(code.to_bytes(size, "big"))
    ]


def replace_to_unicode(font_dictionary, mappings):
    pairs = (f"<{code:02x}> <{text.encode('utf-16-be').hex()}>" for code, text in mappings.items())
    return font_dictionary | {"ToUnicode": PDFStream({}, f"beginbfchar {' '.join(pairs)}".encode())}


def get_scrambled_codes(name):
    """Return the code that the corpus generator assigned to each character."""
    _, file = SCRAMBLE["KINDS"][name.removeprefix("scrambled-")]
    [source] = CORPUS.glob(f"sources/{name}.*")
    return SCRAMBLE["shuffle_codes"](file, source.read_text("utf-8"))


def recover_with_mappings(name, mappings):
    """Recover text from a font whose ToUnicode is `mappings` (actual text to mapped text)."""
    codes = get_scrambled_codes(name)
    font_dictionary = replace_to_unicode(
        load_first_font(name), {codes[actual]: mapped for actual, mapped in mappings.items()}
    )
    return "".join(
        decode_each_code(font_dictionary, [codes[actual] for actual in mappings], recover=True)
    )


def build_type3_font(*procedures, width=600, unit=0.001, widths=None):
    names = "".join(f"/x{n} {6 + n} 0 R" for n in range(len(procedures)))
    encoding = format_differences("1" + "".join(f"/x{n}" for n in range(len(procedures))))
    entries = f"{encoding}/FontMatrix[{unit} 0 0 {unit} 0 0]/CharProcs<<{names}>>"
    font = build_simple_font(
        entries, subtype="Type3", widths=widths or dict.fromkeys(range(256), width)
    )
    return font, *(Stream(f"{width} 0 d0\n{each}\n".encode()) for each in procedures)
