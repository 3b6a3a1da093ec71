"""Each test runs in each browser."""

import pytest

from tests.support.browsers import GlyphSheetPage, start_chromium, start_firefox


@pytest.fixture(scope="package", params=[start_chromium, start_firefox])
def browser_session(request, tmp_path_factory):
    download_directory, errors = tmp_path_factory.mktemp("downloads"), []
    with request.param(download_directory) as browser:
        browser.script.add_javascript_error_handler(errors.append)
        yield browser, download_directory, errors


@pytest.fixture
def sheet(browser_session, tmp_path):
    browser, download_directory, errors = browser_session
    errors.clear()
    sheet = GlyphSheetPage(browser, download_directory, tmp_path)
    sheet.resize_viewport({"width": 1280, "height": 900})
    yield sheet
    browser.execute_script("document.activeElement.blur(); localStorage.clear()")  # blur saves
    browser.get("about:blank")
    for file in download_directory.iterdir():
        file.unlink()
    assert errors == []
