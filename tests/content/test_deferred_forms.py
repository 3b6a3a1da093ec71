"""A large form without text is interpreted only if it can affect the text of its page."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text
from pdfminer_differences.content import interpreter
from pdfminer_differences.content.deferred_forms import MIN_DEFERRED_BYTES
from tests.content.extraction import build_page, build_stream, show_text

PADDING = " " * MIN_DEFERRED_BYTES
BODY = "".join(show_text("body " * 8, x=1000, y=10 + 12 * row) for row in range(15))
BAR = "0 90 200 30 re f "
WORD = show_text("word")
PATTERN = "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 999 999]/XStep 999/YStep 999"
RESOURCES = (
    "/XObject<</X 6 0 R/Y 7 0 R>>/Pattern<</P 8 0 R>>"
    "/ExtGState<</G<<>>/M<</SMask<</S/Alpha/G 7 0 R>>>>>>"
    "/Properties<</Plain<</MCID 0>>/Text<</ActualText(word)>>>>"
)


def extract_other_words(content, drawing, body=BODY):
    """Return the words other than those of `body`, which is outside the form /X."""
    form = "/Subtype/Form/BBox[0 0 300 300]"
    streams = build_stream(drawing + PADDING, form), build_stream(WORD, form)
    data = build_page(body + content, RESOURCES, *streams, build_stream(WORD, PATTERN))
    return [word for word in extract_text(BytesIO(data)).split() if word != "body"]


@pytest.mark.parametrize(("body", "expected"), [(BODY, False), ("", True)], ids=["body", "empty"])
def test_a_drawing_beside_body_text_is_not_parsed(monkeypatch, body, expected):
    lengths, parse_operations = [], interpreter.parse_operations

    def record_length(content):
        lengths.append(len(content))
        return parse_operations(content)

    monkeypatch.setattr(interpreter, "parse_operations", record_length)
    assert extract_other_words("/X Do", f"/Figure /Plain BDC /G gs {BAR} EMC", body) == []
    assert (max(lengths) > MIN_DEFERRED_BYTES) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{WORD} /X Do", []),
        (f"/X Do {WORD}", []),
        (f"/X Do 1 g {WORD}", ["word"]),
        (f"/X Do 1 g {WORD} /X Do", []),
        (f"/X Do 1 g {BAR} 0 g {WORD}", ["word"]),
        (f"/X Do 1 g {WORD} {BAR}", []),
        ("1 g /X Do /P scn 0 0 300 300 re f", ["word"]),
        ("q /P scn 0 0 300 300 re f Q /X Do", []),
    ],
)
def test_a_deferred_drawing_keeps_its_painting_order(content, expected):
    assert extract_other_words(content, BAR * 3) == expected


@pytest.mark.parametrize(
    ("content", "drawing"),
    [
        ("/X Do", WORD),
        ("/X Do", "/Y Do"),
        ("/X Do", f"/P scn {BAR}"),
        ("/X Do", f"/M gs {BAR}"),
        ("/P scn /X Do", BAR),
        ("/M gs /X Do", BAR),
        ("/X Do", "/Span /Text BDC 10 10 m 20 30 l 30 10 l f EMC"),
        ("/Span /Text BDC /X Do EMC", "10 10 m 20 30 l 30 10 l f"),
    ],
)
def test_a_large_form_that_shows_text_is_interpreted(content, drawing):
    assert extract_other_words(content, drawing) == ["word"]


@pytest.mark.may_warn("work budget exceeded")
def test_a_drawing_covers_text_although_later_content_exhausts_the_budget(monkeypatch):
    def exhaust_budget(instance):
        budget = instance._page_content.budget
        budget.consume_units(budget.remaining_units + 1)

    monkeypatch.setitem(interpreter._OPERATORS, "sh", interpreter.Operator(exhaust_budget))
    assert extract_other_words(f"{WORD} /X Do {show_text('seen', x=500)} sh", BAR) == ["seen"]
