"""Headless browsers, and a page object for the glyph sheet."""

import os
import shlex
import shutil
from pathlib import Path

from pdfminer_differences import extract_text
from pdfminer_differences.cli import main
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
)

OFFLINE_FLAGS = (
    "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
)
# Codes 1 to 3 are unmapped.
FONT = build_simple_font(format_differences("1/xx/yy/zz"))
WORD_PDF = build_pdf(show_codes(b"ab\1\2\3c"), FONT)
# WebDriver's codes for keys.
BACKSPACE, TAB, ENTER, SHIFT, ESCAPE = "\ue003", "\ue004", "\ue007", "\ue008", "\ue00c"
END = "\ue010"
# All codes are unmapped. Boxes shows code 1 once and 2 three times, and Other shows 3 twice.
TWO_FONT_PDF = build_pdf(
    show_codes([1, 2, 2, 2]) + " /X Do",
    FONT,
    Stream(
        b"BT /G 10 Tf 50 50 Td <0303> Tj ET",
        "/Subtype/Form/BBox[0 0 99 99]/Resources<</Font<</G 7 0 R>>>>",
    ),
    build_simple_font(format_differences("3/xx"), name="Other"),
    resources="/XObject<</X 6 0 R>>",
)


def find_executable(name):
    """Without a path, Selenium would download a browser or a driver of its own."""
    path = shutil.which(name)
    assert path, f"{name} is not on the PATH"
    return path


def start_chromium(download_directory):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = find_executable("chromium"), True
    for flag in f"--headless --disable-gpu --disable-quic {OFFLINE_FLAGS}".split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option(
        "prefs", {"download.default_directory": str(download_directory)}
    )
    return webdriver.Chrome(options, webdriver.ChromeService(find_executable("chromedriver")))


def start_firefox(download_directory):
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.enable_bidi = True
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)  # use download.dir
    options.set_preference("browser.download.dir", str(download_directory))
    options.set_preference("browser.download.alwaysOpenPanel", False)  # it would take the focus
    service = webdriver.FirefoxService(find_executable("geckodriver"))
    # geckodriver has no /shutdown endpoint, and Selenium leaks the error response. It then
    # terminates the process anyway.
    service.send_remote_shutdown_command = lambda: None
    return webdriver.Firefox(options, service)


class GlyphSheetPage:
    """Drives the glyph sheet through the actions available to a user."""

    def __init__(self, browser, download_directory, directory):
        self.browser, self.download_directory, self.directory = (
            browser,
            download_directory,
            directory,
        )

    def open(self, source=WORD_PDF, *flags, overrides_text=None):
        if isinstance(source, bytes):
            (self.directory / "my paper.pdf").write_bytes(source)
            source = self.directory / "my paper.pdf"
        if overrides_text:
            (self.directory / "existing.toml").write_text(overrides_text, "utf-8")
            flags += "--overrides", str(self.directory / "existing.toml")
        self.source, self.html_path = source, self.directory / "glyphs.html"
        assert main(["explain", str(source), "--html", str(self.html_path), *flags]) == 0
        self.browser.get(self.html_path.as_uri())

    def find_element(self, selector):
        return self.browser.find_element("css selector", selector)

    def find_elements(self, selector):
        return self.browser.find_elements("css selector", selector)

    def run_script(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def find_in_card(self, code, selector=""):
        return self.find_element(f'.glyph:has([data-code="{code}"]) {selector}')

    def get_value(self, code):
        return self.find_in_card(code, "input").get_property("value")

    def send_keys(self, code, keys):
        self.find_in_card(code, "input").click()
        self.browser.switch_to.active_element.send_keys(keys)

    def paste_text(self, code, text):
        self.find_in_card(code, "input").click()
        self.run_script("document.execCommand('insertText', false, arguments[0])", text)

    def click_symbol(self, symbol):
        self.browser.find_element("xpath", f'//footer/button[.="{symbol}"]').click()

    def resize_viewport(self, viewport):
        """A desktop window cannot be made as narrow as a phone's."""
        tab = self.browser.current_window_handle
        self.browser.browsing_context.set_viewport(context=tab, viewport=viewport)

    def list_visible_codes(self):
        inputs = self.find_elements(".glyph input")
        return [
            int(element.get_attribute("data-code")) for element in inputs if element.is_displayed()
        ]

    def has_unload_prompt(self):
        return self.run_script(
            "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        )

    def save(self):
        """Click the save button, and return the path that the displayed command names."""
        from selenium.webdriver.support.wait import WebDriverWait

        initial_count = len(list(self.download_directory.glob("*.toml")))
        self.find_element("#save").click()
        saved = (
            self.download_directory / Path(shlex.split(self.find_element("#command").text)[-1]).name
        )
        WebDriverWait(self.browser, 30, 0.05).until(
            lambda _: (
                sum(bool(f.stat().st_size) for f in self.download_directory.glob("*.toml"))
                > initial_count
            )
        )
        return saved

    def save_and_extract_text(self):
        return extract_text(self.source, overrides=self.save()).strip()
