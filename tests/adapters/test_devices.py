"""The page steps work with any device, and leave its attributes unchanged."""

from io import BytesIO

import pdfplumber
import pytest
from pdfminer import high_level
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTAnno, LTChar
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import extract_text, inspect_fonts, patch
from pdfminer_differences.page import accents
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
)

NO_BOXES_FLOW = LAParams(boxes_flow=None)
FONT = build_simple_font(format_differences("1/dieresis/Alice 3/.notdef"))
GOEDEL = build_pdf("BT 10 100 Td /F 10 Tf [(G\1)600(odel)]TJ ET", FONT)


def render_page(device_class, data):
    manager = PDFResourceManager()
    device = device_class(manager)
    PDFPageInterpreter(manager, device).process_page(next(PDFPage.get_pages(BytesIO(data))))
    return device


def extract_device_text(device_class, data):
    return "".join(item.get_text() for item in render_page(device_class, data).get_result())


class CustomCharDevice(PDFPageAggregator):
    class Character(LTChar):
        pass

    def render_char(self, *arguments):
        advance = super().render_char(*arguments)
        list(self.cur_item)[-1].__class__ = self.Character
        return advance


def test_device_with_a_custom_character_class():
    patch()
    assert extract_device_text(CustomCharDevice, GOEDEL) == "Gödel"


class UndefinedCharDevice(PDFPageAggregator):
    def handle_undefined_char(self, font, cid):
        return f"<{font.basefont} {cid}>"


@pytest.mark.parametrize(("options", "expected"), [({}, "a<Boxes 2>b"), ({"missing": "?"}, "a?b")])
def test_handle_undefined_char_is_called_unless_missing_is_set(options, expected):
    patch(**options)
    assert (
        extract_device_text(UndefinedCharDevice, build_pdf(show_codes(b"a\2b"), FONT)) == expected
    )


def test_handle_undefined_char_is_called_in_pdftotext_mode():
    patch(mode="pdftotext")
    assert (
        extract_device_text(UndefinedCharDevice, build_pdf(show_codes(b"a\0b"), FONT))
        == "a<Boxes 0>b"
    )


def test_device_attributes_are_unchanged():
    original_attributes = vars(render_page(PDFPageAggregator, GOEDEL)).keys()
    patch()
    assert vars(render_page(PDFPageAggregator, GOEDEL)).keys() == original_attributes


@pytest.mark.parametrize("options", [{"missing": ""}, {"mode": "pdftotext"}])
@pytest.mark.parametrize(
    ("codes", "expected"), [(b"of\0ce", "ofce"), (b"a \0\0x", "a x"), (b"\0x", "x")]
)
def test_an_empty_character_splits_no_word(options, codes, expected):
    data = build_pdf(show_codes(codes), FONT)
    patch(**options)
    with pdfplumber.open(BytesIO(data)) as document:
        assert document.pages[0].extract_text() == expected
    # pdftotext prints a space where such a glyph has a nonzero advance.
    assert high_level.extract_text(BytesIO(data), laparams=NO_BOXES_FLOW).strip() == expected
    assert inspect_fonts(BytesIO(data), **options).pages[0].missed == codes.count(0)


def test_an_empty_character_bridges_no_gap_between_words():
    data = build_pdf("BT 10 100 Td /F 10 Tf [(a)-500(\0b)]TJ ET", FONT)
    assert extract_text(BytesIO(data), missing="").strip() == "a b"


def test_forms_nest_as_deeply_as_without_the_patch():
    depth = 240
    entries = "/Subtype/Form/BBox[0 0 999 999]/Resources<</Font<</F 5 0 R>>/XObject<</X {} 0 R>>>>"
    forms = [Stream(b"/X Do", entries.format(7 + n)) for n in range(depth)]
    last = Stream(show_codes(b"deep").encode(), entries.format(5))
    data = build_pdf("/X Do", FONT, *forms, last, resources="/XObject<</X 6 0 R>>")
    patch()
    assert high_level.extract_text(BytesIO(data)).strip() == "deep"


def test_an_accent_joins_a_letter_in_another_content_stream():
    form = Stream(show_codes(b"o").encode(), "/Subtype/Form/BBox[0 0 999 999]")
    data = build_pdf(show_codes(b"\1") + " /X Do", FONT, form, resources="/XObject<</X 6 0 R>>")
    assert extract_text(BytesIO(data)).strip() == "ö"


@pytest.mark.may_warn("page 1: step compose_accents failed: TypeError")
def test_a_failed_step_preserves_the_page_text(monkeypatch, caplog):
    monkeypatch.setattr(accents, "_find_base_letter", None)
    assert extract_text(BytesIO(GOEDEL)).strip() == "G¨odel"
    assert "page 1: step compose_accents failed: TypeError" in caplog.text


@pytest.mark.may_warn("step compose_accents failed")
def test_a_failed_step_is_reported_with_its_page_number(monkeypatch, caplog):
    def raise_error(*arguments):
        raise ZeroDivisionError

    monkeypatch.setattr(accents, "_find_base_letter", raise_error)
    data = build_pdf("", FONT, more_pages=["", show_codes(b"\1") + " " + show_codes(b"o")])
    extract_text(BytesIO(data), page_numbers=[2])
    assert caplog.messages == ["page 3: step compose_accents failed: ZeroDivisionError"]


class FilteringDevice(PDFPageAggregator):
    """Omits each "x", and adds an `LTAnno` after each "d"."""

    def render_char(self, matrix, font, size, scaling, rise, cid, *rest):
        if cid == ord("x"):
            return 0
        advance = super().render_char(matrix, font, size, scaling, rise, cid, *rest)
        if cid == ord("d"):
            self.cur_item.add(LTAnno("_"))
        return advance


def test_device_that_omits_characters_and_adds_items():
    patch()
    assert extract_device_text(FilteringDevice, GOEDEL.replace(b"odel", b"odxl")) == "Göd_l"
