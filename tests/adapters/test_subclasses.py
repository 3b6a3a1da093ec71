"""Subclasses of the interpreter and the devices observe the same calls with the patch."""

import gc
from io import BytesIO

import pdfplumber
import pytest
from pdfminer.converter import PDFPageAggregator
from pdfminer.high_level import extract_pages, extract_text
from pdfminer.layout import LTChar, LTTextBox
from pdfminer.pdfdevice import PDFDevice, TagExtractor
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

import pdfminer_differences
from pdfminer_differences import patch
from pdfminer_differences.page import layout_steps
from tests.support.builder import Stream, build_pdf, build_standard_font
from tests.support.extraction import remove_whitespace

FONT = build_standard_font("Courier")
PAGE = build_pdf(
    """1 0 0 rg 5 5 9 9 re f /P<</MCID 3>>BDC BT /F 10 Tf 12 TL 10 150 Td (one two)Tj
    3 Tr [(th)-20(ree)]TJ 0 Tr (four)' ET EMC q 1 0 0 1 0 -50 cm /X Do Q
    BI /W 1/H 1/BPC 8/CS/G ID x\nEI BT /F 8 Tf 10 20 Td (last)Tj ET""",
    FONT,
    Stream(b"BT /F 9 Tf 10 100 Td (form)Tj ET", "/Subtype/Form/BBox[0 0 200 200]"),
    resources="/XObject<</X 6 0 R>>",
)
BOLD = "BT /F 10 Tf 10 100 Td (Bold)Tj 0.3 0 Td (Bold)Tj ET"


def render_page(make_device, interpreter=PDFPageInterpreter):
    manager = PDFResourceManager()
    device = make_device(manager)
    device.observations = []
    interpreter(manager, device).process_page(next(PDFPage.get_pages(BytesIO(PAGE))))
    return device


class RenderModeDevice(PDFPageAggregator):
    """Like ocrmypdf's device, it records the text state and creates its own characters."""

    def render_string(self, state, *rest):
        self.state = state.copy()
        super().render_string(state, *rest)

    def render_char(self, matrix, font, size, scaling, rise, cid, *colors):
        text = font.to_unichr(cid)
        item = LTChar(matrix, font, size, scaling, rise, text, font.char_width(cid), 0, *colors)
        self.cur_item.add(item)
        self.observations.append((text, self.state.render, item.bbox, item.graphicstate.ncolor))
        return item.adv


class RecordingDevice(PDFDevice):
    def render_string(self, state, sequence, *rest):
        self.observations.append((state.fontsize, state.matrix, sequence, self.ctm))

    def begin_tag(self, tag, properties=None):
        self.observations.append((tag, properties))

    def render_image(self, name, stream):
        self.observations.append(stream.get_data())


class StringObservingInterpreter(PDFPageInterpreter):
    """Like unstructured's interpreter, it inspects the characters that each string adds."""

    def do_TJ(self, sequence):
        before = len(self.device.cur_item)
        super().do_TJ(sequence)
        added = list(self.device.cur_item)[before:]
        self.device.observations.append(
            ([item.get_text() for item in added], self.textstate.render)
        )


class CustomLoopInterpreter(PDFPageInterpreter):
    def execute(self, streams):
        super().execute(streams)
        self.device.observations.append(len(self.device.cur_item))


@pytest.mark.parametrize(
    "classes",
    [
        (RenderModeDevice,),
        (RecordingDevice,),
        (PDFPageAggregator, StringObservingInterpreter),
        (PDFPageAggregator, CustomLoopInterpreter),
    ],
)
def test_a_subclass_observes_the_same_calls_as_without_the_patch(classes):
    expected = render_page(*classes).observations
    patch(drop_hidden=False)
    assert expected
    assert render_page(*classes).observations == expected


@pytest.mark.may_warn("ignored")
@pytest.mark.parametrize(
    "classes",
    [
        (PDFPageAggregator, CustomLoopInterpreter),
        (lambda manager: TagExtractor(manager, BytesIO()),),
    ],
)
def test_ignored_options_are_named_in_a_warning(classes, caplog):
    patch(reading_order=True, join_hyphens=True)
    render_page(*classes)
    [message] = caplog.messages
    assert message.startswith("reading_order, join_hyphens ignored: ")


def test_the_tag_extractor():
    def extract_tagged_output():
        return render_page(lambda manager: TagExtractor(manager, BytesIO())).outfp.getvalue()

    expected = extract_tagged_output()
    patch(drop_hidden=False)
    assert extract_tagged_output() == expected


def test_pdfplumber_characters_keep_their_tags_colors_and_positions():
    def extract_characters():
        with pdfplumber.open(BytesIO(PAGE)) as document:
            keys = ("text", "mcid", "tag", "non_stroking_color", "x0", "top", "matrix")
            return [[character[key] for key in keys] for character in document.chars]

    expected = extract_characters()
    patch(drop_hidden=False)
    assert extract_characters() == expected


def test_a_document_keeps_its_steps_after_its_scope_ends():
    with patch():
        document = pdfplumber.open(BytesIO(build_pdf(BOLD, FONT)))
    assert "".join(character["text"] for character in document.chars) == "Bold"
    assert extract_text(BytesIO(build_pdf(BOLD, FONT))).count("B") == 2


def test_later_pages_keep_their_steps_after_the_scope_ends():
    with patch():
        pages = extract_pages(BytesIO(build_pdf(BOLD, FONT, more_pages=[BOLD])))
        next(pages)
    gc.collect()
    assert [box.get_text() for box in next(pages)] == ["Bold\n"]


@pytest.mark.may_warn("page 1: step ")
def test_a_line_finding_error_preserves_the_text(monkeypatch):
    def raise_error(*arguments):
        raise ValueError

    monkeypatch.setattr(layout_steps, "find_lines_in_content_order", raise_error)
    monkeypatch.setattr(layout_steps, "find_lines_by_position", raise_error)
    letters = sorted("onetwofourformlast")
    assert sorted(remove_whitespace(pdfminer_differences.extract_text(BytesIO(PAGE)))) == letters
    patch(layout_forms=True)
    boxes = [item for item in next(extract_pages(BytesIO(PAGE))) if isinstance(item, LTTextBox)]
    assert sorted(remove_whitespace("".join(box.get_text() for box in boxes))) == letters
