"""Invalid operands are ignored, a failing font is reported, and any other error propagates."""

from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdfminer_differences import extract_text
from pdfminer_differences.adapters.pdfminer import font_metrics, fonts
from pdfminer_differences.content import interpreter
from pdfminer_differences.content.text import TextState
from tests.content.extraction import build_page, extract_words, show_text

OPERAND = st.sampled_from(
    ["1", "-.5", "0", "9" * 40, "/F", "(1)", "[]", "[/F(a)[1]null<<>>]", "<</A 1>>", "null", "true"]
)
OPERATOR = st.sampled_from([*interpreter._OPERATORS, "re", "m", "l", "c", "f", "S", "n"])
OPERATION = st.builds("{} {}".format, st.lists(OPERAND, max_size=7).map(" ".join), OPERATOR)


@pytest.mark.may_warn("expected a")
@settings(max_examples=200)
@given(st.lists(OPERATION, max_size=25))
def test_arbitrary_operands_do_not_raise(operations):
    data = build_page(show_text("before") + " ".join(operations))
    text = extract_text(BytesIO(data), drop_hidden=False, drop_duplicates=False)
    assert "before" in text


@pytest.mark.parametrize(
    "operation",
    ["(0) Tz", "true g", "(1) sc", "/A 0 0 0 0 0 cm", "[3] Tr", "[] Do", "<<>> gs", "[] 0 Tf"],
)
def test_an_operator_with_invalid_operands_has_no_effect(operation):
    data = build_page(f"BT /F 10 Tf 10 100 Td {operation} (seen)Tj ET")
    assert extract_text(BytesIO(data)).split() == ["seen"]


@pytest.mark.parametrize("error_type", [TypeError, ValueError])
def test_a_bug_in_an_operator_propagates(monkeypatch, error_type):
    def raise_error(*_):
        raise error_type("bug")

    monkeypatch.setattr(TextState, "move_line", raise_error)
    with pytest.raises(error_type, match="bug"):
        extract_text(BytesIO(build_page(show_text("seen"))))


@pytest.mark.may_warn("bug")
@pytest.mark.parametrize(("module", "name"), [(fonts, "build_font"), (font_metrics, "get_cid")])
def test_failing_font_loses_only_its_own_glyphs(monkeypatch, caplog, module, name):
    original = getattr(module, name)

    def fail_for_one_font(font, *arguments):
        if "Boxes" in repr(font):
            raise TypeError("bug")
        return original(font, *arguments)

    monkeypatch.setattr(module, name, fail_for_one_font)
    content = show_text("a", font="Plain") + show_text("lost", y=70) + show_text("b", 9, 9, "Plain")
    assert extract_words(build_page(content)) == ["a", "b"]
    assert "font 'Boxes': text omitted: TypeError: bug" in caplog.messages
