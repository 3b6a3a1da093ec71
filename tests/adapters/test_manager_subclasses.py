"""`patch()` reaches a `PDFResourceManager` subclass, however its `get_font` builds a font."""

from io import BytesIO

import pytest
from pdfminer.converter import PDFPageAggregator
from pdfminer.pdffont import PDFCIDFont, PDFTrueTypeFont, PDFType1Font, PDFType3Font
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.psparser import LIT

from pdfminer_differences import patch, unpatch
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_flate_stream,
    build_pdf,
    build_simple_font,
    build_truetype_program,
    format_differences,
    show_codes,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, load_font

# "Alice" is not in the Adobe Glyph List. pdfminer keeps the base encoding's "a" for it.
DATA = build_pdf(show_codes(b"ab"), build_simple_font(format_differences("97/Alice/fi")))
SPEC = {"Encoding": {"Differences": [97, LIT("Alice")]}}
UNPATCHED_TEXT, PATCHED_TEXT = "aﬁ", REPLACEMENT_CHARACTER + "fi"


class ConstructingManager(PDFResourceManager):
    """Like unstructured's, it never calls its base class."""

    font_class = PDFType1Font

    def get_font(self, objid, spec):
        return self.font_class(self, spec)


class InheritingManager(ConstructingManager):
    pass


class ErrorHandlingManager(PDFResourceManager):
    def get_font(self, objid, spec):
        try:
            return PDFType1Font(self, spec)
        except Exception:
            return None


def extract_characters(manager):
    device = PDFPageAggregator(manager)
    PDFPageInterpreter(manager, device).process_page(next(PDFPage.get_pages(BytesIO(DATA))))
    return "".join(character.get_text() for character in device.get_result())


@pytest.mark.parametrize(
    "manager_class", [ConstructingManager, InheritingManager, ErrorHandlingManager]
)
def test_a_manager_that_constructs_fonts_gets_ours_until_unpatch(manager_class):
    original_method, older_manager = manager_class.get_font, manager_class()
    patch()
    assert extract_characters(older_manager) == PATCHED_TEXT
    assert extract_characters(manager_class()) == PATCHED_TEXT
    unpatch()
    assert extract_characters(manager_class()) == UNPATCHED_TEXT
    assert manager_class.get_font is original_method


@pytest.mark.parametrize("font_class", [PDFType1Font, PDFTrueTypeFont, PDFType3Font, PDFCIDFont])
def test_no_pdfminer_font_constructor_reads_the_dictionary(font_class):
    """`PDFType3Font` would raise `KeyError` for `SPEC`."""
    patch()
    manager = ConstructingManager()
    manager.font_class = font_class
    assert manager.get_font(1, SPEC).to_unichr(97) == REPLACEMENT_CHARACTER


def test_a_font_constructed_outside_get_font_is_pdfminers():
    patch()
    manager = ConstructingManager()
    manager.get_font(1, SPEC)
    assert PDFType1Font(manager, SPEC).to_unichr(97) == "a"


def test_an_override_still_adjusts_the_font_from_its_base_class():
    class AdjustingManager(PDFResourceManager):
        def get_font(self, objid, spec):
            if objid in self._cached_fonts:
                return self._cached_fonts[objid]
            font = super().get_font(objid, spec)
            font.descent = -123
            return font

    patch()
    font = AdjustingManager().get_font(1, SPEC)
    assert (font.descent, font.to_unichr(97)) == (-123, REPLACEMENT_CHARACTER)


@pytest.mark.parametrize(
    ("module", "expected"), [("ocrmypdf.pdfinfo.layout", UNPATCHED_TEXT), ("other", PATCHED_TEXT)]
)
def test_only_ocrmypdfs_manager_is_exempt(module, expected):
    patch()
    manager_class = type("Manager", (PDFResourceManager,), {"__module__": module})
    assert extract_characters(manager_class()) == expected


EMBEDDED_FONT = build_composite_font(descendant="/FontDescriptor<</FontFile2 6 0 R>>")


def test_fontfile_holds_the_decoded_program():
    program = build_truetype_program(["A"])
    assert load_font(EMBEDDED_FONT, build_flate_stream(program)).fontfile.get_data() == program


@pytest.mark.may_warn("font program skipped")
@pytest.mark.parametrize("font", [build_composite_font(), EMBEDDED_FONT])
def test_a_font_without_a_readable_program_has_no_fontfile(font):
    assert not hasattr(load_font(font, Stream(b"x", "/Filter/Unknown")), "fontfile")
