"""`patch()` and `unpatch()`: scopes, options, threads and coexistence with other patches."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pdfplumber
import pytest
from pdfminer import high_level
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.psparser import LIT

from pdfminer_differences import Options, ResourceManager, extract_text, patch, unpatch
from tests.support.builder import build_pdf, build_simple_font, format_differences, show_codes
from tests.support.extraction import REPLACEMENT_CHARACTER, extract_ltchars

DATA = build_pdf(show_codes(b"ab"), build_simple_font(format_differences("97/Alice/fi")))
SPEC = {"Encoding": {"Differences": [97, LIT("Alice")]}}
UNPATCHED, AUTO, PDFTOTEXT = "aﬁ", REPLACEMENT_CHARACTER + "fi", "afi"


def extract_plain_text():
    return high_level.extract_text(BytesIO(DATA)).strip()


def extract_pdfplumber_text():
    with pdfplumber.open(BytesIO(DATA)) as document:
        return "".join(character["text"] for character in document.chars)


def extract_layout_text():
    return "".join(character.get_text() for character in extract_ltchars(DATA))


@pytest.mark.parametrize(
    "extract", [extract_plain_text, extract_layout_text, extract_pdfplumber_text]
)
def test_patch_then_unpatch(extract):
    patch()
    assert extract() == AUTO
    unpatch()
    assert extract() == UNPATCHED


def test_unpatch_restores_the_classes():
    before = [dict(vars(owner)) for owner in (PDFResourceManager, PDFPageInterpreter)]
    patch()
    installed = PDFResourceManager.get_font
    patch()
    assert PDFResourceManager.get_font is installed
    unpatch()
    assert [dict(vars(owner)) for owner in (PDFResourceManager, PDFPageInterpreter)] == before


def test_the_most_recent_active_handle_applies():
    with patch():
        with patch(mode="pdftotext"):
            assert extract_plain_text() == PDFTOTEXT
        assert extract_plain_text() == AUTO
    assert extract_plain_text() == UNPATCHED


def test_leaving_a_scope_removes_only_its_own_handle():
    with patch():
        patch(mode="pdftotext")
    assert extract_plain_text() == PDFTOTEXT


def test_a_manager_keeps_its_initial_options():
    with patch(missing="1"):
        manager = PDFResourceManager()
        with patch(missing="2"):
            assert manager.get_font(1, SPEC).to_unichr(97) == "1"
    assert manager.get_font(2, SPEC).to_unichr(97) == "1"


def test_a_manager_created_before_the_patch_clears_its_font_cache():
    manager = PDFResourceManager()
    manager.get_font(1, SPEC)
    patch()
    assert manager.get_font(1, SPEC).to_unichr(97) == REPLACEMENT_CHARACTER


@pytest.mark.parametrize("caching", [True, False])
def test_font_caching_matches_pdfminer(caching):
    patch()
    for manager in (PDFResourceManager(caching), ResourceManager(caching)):
        assert (manager.get_font(1, SPEC) is manager.get_font(1, SPEC)) == caching
        assert manager.get_font(None, SPEC) is not manager.get_font(None, SPEC)


def record_get_font_calls(monkeypatch):
    calls, previous = [], PDFResourceManager.get_font

    def get_font(self, objid, spec):
        calls.append(objid)
        return previous(self, objid, spec)

    monkeypatch.setattr(PDFResourceManager, "get_font", get_font)
    return calls


def test_an_earlier_patch_by_another_package_still_runs(monkeypatch):
    calls = record_get_font_calls(monkeypatch)
    with patch():
        assert extract_plain_text() == AUTO
    assert 5 in calls


def test_a_later_patch_by_another_package_survives_ours(monkeypatch):
    patch()
    calls = record_get_font_calls(monkeypatch)
    unpatch()
    assert (extract_plain_text(), 5 in calls) == (UNPATCHED, True)
    patch()
    assert extract_plain_text() == AUTO
    monkeypatch.undo()


def test_scopes_in_many_threads():
    def extract_in_scope(_):
        with patch():
            return extract_plain_text()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(extract_in_scope, range(64))) == {AUTO}
    assert extract_plain_text() == UNPATCHED


def test_extract_text_has_its_own_options_and_no_global_state():
    assert extract_text(BytesIO(DATA)).strip() == AUTO
    assert extract_plain_text() == UNPATCHED
    patch(missing="?")
    assert extract_text(BytesIO(DATA), options=Options(mode="pdftotext")).strip() == PDFTOTEXT


def test_patching_before_the_host_is_imported():
    code = (
        "import sys, pdfminer_differences; pdfminer_differences.patch(); import io, pdfplumber;"
        "print(ascii(pdfplumber.open(io.BytesIO(sys.stdin.buffer.read())).chars[0]['text']))"
    )
    result = subprocess.run([sys.executable, "-c", code], input=DATA, capture_output=True)
    assert result.stdout.strip() == b"'\\ufffd'"


def test_options_and_fonts_pickle():
    options = Options(mode="strict", missing="?")
    assert pickle.loads(pickle.dumps(options)) == options
    font = ResourceManager(options=options).get_font(None, SPEC)
    assert pickle.loads(pickle.dumps(font)).to_unichr(97) == "?"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"mode": "fast"}, "auto, strict, pdftotext"),
        ({"missing": "{cid}"}, "{code} and {name}"),
        ({"missing": "{name.upper}"}, "{code} and {name}"),
        ({"missing": "{"}, "for a brace"),
        ({"missing": 3}, "must be text"),
        ({"expand_ligatures": "yes"}, "True or False"),
        ({"mod": "auto"}, "the options are mode, missing"),
    ],
)
def test_an_invalid_option_raises_and_patches_nothing(keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        patch(**keywords)
    assert extract_plain_text() == UNPATCHED


def test_an_incompatible_pdfminer_is_not_patched(monkeypatch):
    get_font = PDFResourceManager.get_font
    monkeypatch.delattr(PDFPageInterpreter, "render_contents")
    with pytest.raises(RuntimeError, match=r"lacks PDFPageInterpreter\.render_contents"):
        patch()
    assert PDFResourceManager.get_font is get_font
