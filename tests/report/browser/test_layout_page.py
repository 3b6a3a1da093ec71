"""Selecting blocks on the layout page."""

import pytest

from pdfminer_differences.cli import main
from tests.support.browsers import TAB
from tests.support.builder import build_pdf, build_standard_font

pytestmark = pytest.mark.ecosystem

ARROW_DOWN = "\ue015"  # WebDriver's code
MARKUP = '"></pre></svg></script><img id=injected src=x> &amp; $title'
CONTENT = (
    "BT /F 24 Tf 20 170 Td (Tides) Tj /F 10 Tf 0 -50 Td (The harbour dries at low water.) Tj "
    f"0 -50 Td ({MARKUP}) Tj 1 g 0 -50 Td (white {MARKUP}) Tj ET"
)


@pytest.fixture
def browser(browser_session, tmp_path):
    browser, _, errors = browser_session
    errors.clear()
    source, output = tmp_path / "a.pdf", tmp_path / "a.html"
    data = build_pdf(CONTENT, build_standard_font("Helvetica"))
    source.write_bytes(data.replace(b"6000 200", b" 400 200"))
    assert main(["layout", str(source), "--html", str(output)]) == 0
    browser.get(output.as_uri())
    yield browser
    browser.get("about:blank")
    assert errors == []


def find_elements(browser, selector):
    return browser.find_elements("css selector", selector)


def get_selected_text(browser):
    return find_elements(browser, "#selected-text")[0].text


def test_click_selects_a_block_on_the_page_and_in_the_markdown(browser):
    assert find_elements(browser, ".page img")[0].get_property("naturalWidth") > 0
    find_elements(browser, ".box")[1].click()
    assert get_selected_text(browser) == "The harbour dries at low water."
    assert find_elements(browser, "#markdown .selected")[0].text == get_selected_text(browser)
    find_elements(browser, "#markdown span")[0].click()
    assert get_selected_text(browser) == "Tides"
    assert find_elements(browser, ".box.selected") == find_elements(browser, ".box")[:1]


def test_keyboard_follows_the_reading_order_and_markup_stays_text(browser):
    find_elements(browser, "#show-hidden")[0].send_keys(TAB)
    if not find_elements(browser, ".box:focus"):  # Firefox stops at the scroll container first
        browser.switch_to.active_element.send_keys(TAB)
    texts = []
    for _ in range(4):
        texts.append(get_selected_text(browser))
        browser.switch_to.active_element.send_keys(ARROW_DOWN)
    assert texts == ["Tides", "The harbour dries at low water.", MARKUP, f"white {MARKUP}"]
    assert find_elements(browser, "#injected") == []


def test_each_checkbox_hides_only_its_overlay(browser):
    boxes = find_elements(browser, ".box")
    find_elements(browser, "#show-hidden")[0].click()
    assert [box.is_displayed() for box in boxes] == [True, True, True, False]
    for checkbox in find_elements(browser, "#show-hidden, #show-blocks"):
        checkbox.click()
    assert [box.is_displayed() for box in boxes] == [False, False, False, True]
