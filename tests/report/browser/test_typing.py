"""Edits glyphs in the sheet, saves the overrides, and extracts text with them."""

import pytest

from pdfminer_differences import extract_text
from pdfminer_differences.fonts.overrides import load_overrides
from tests.support.browsers import BACKSPACE, END, ENTER, ESCAPE, FONT, SHIFT, TAB, TWO_FONT_PDF
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, get_corpus_path

pytestmark = pytest.mark.ecosystem


@pytest.mark.may_warn("the override .*Other.* matched nothing")
def test_saved_overrides_change_the_extracted_text(sheet):
    overrides_text = '[fonts."*".names]\na12 = "FI"\n[fonts.Other]\ncode_page = "cp1251"'
    sheet.open(
        get_corpus_path("pdftex-ligatures"), "--mode", "strict", overrides_text=overrides_text
    )
    sheet.send_keys(84, '"Þ\\')
    saved = sheet.save()
    assert extract_text(sheet.source, overrides=saved).startswith('"Þ\\he FIrst office')
    assert 'code_page = "cp1251"' in saved.read_text("utf-8")


def test_draft_survives_reload_back_navigation_and_closing_the_tab(sheet):
    browser = sheet.browser
    sheet.open()
    assert not sheet.has_unload_prompt()
    sheet.send_keys(1, "x")
    assert sheet.has_unload_prompt()
    browser.refresh()
    sheet.send_keys(2, "y")
    browser.get("about:blank")
    browser.back()
    sheet.send_keys(3, "z")
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    second = browser.current_window_handle
    browser.switch_to.window(first)
    browser.close()
    browser.switch_to.window(second)
    browser.get(sheet.html_path.as_uri())
    assert sheet.save_and_extract_text() == "abxyzc"
    assert not sheet.has_unload_prompt()


def test_without_storage_the_page_works_and_warns(sheet):
    sheet.open()
    sheet.run_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    sheet.send_keys(1, "x")
    assert sheet.has_unload_prompt()
    assert sheet.save_and_extract_text() == f"abx{REPLACEMENT_CHARACTER}{REPLACEMENT_CHARACTER}c"
    assert sheet.has_unload_prompt()  # the download may have failed


def test_unmapped_glyphs_are_sorted_by_frequency_across_fonts(sheet):
    sheet.open(TWO_FONT_PDF)
    assert sheet.list_visible_codes() == [2, 3, 1]
    assert sheet.find_in_card(3, ".font").text == "Other (object 7)"
    sheet.find_element("#search").send_keys("other")
    assert sheet.list_visible_codes() == [3]


def test_code_points_and_tex_names(sheet):
    sheet.open()
    for code, keys in (1, "U+2264"), (2, r"\u2265"), (3, r"\beta"), (99, r"U+1D400 U+41\\b"):
        sheet.send_keys(code, BACKSPACE * 2 + keys + TAB)
    assert [sheet.get_value(code) for code in (1, 2, 3)] == ["≤", "≥", "β"]
    assert sheet.save_and_extract_text() == "ab≤≥β𝐀A\\b"


def test_palette_inserts_into_the_focused_input(sheet):
    sheet.open()
    sheet.find_in_card(97, "input").click()
    sheet.click_symbol("≤")
    sheet.click_symbol("α")
    assert sheet.save_and_extract_text().startswith("≤αb")


@pytest.mark.parametrize("selector", ["h1", "#search", "#filters [value=miss]"])
def test_palette_does_not_change_a_blurred_input(selector, sheet):
    sheet.open()
    sheet.send_keys(97, "x")
    sheet.find_element(selector).click()
    sheet.click_symbol("≤")
    assert sheet.get_value(97) == "x"
    assert sheet.find_element("#status").text == "Choose a box first"


def test_existing_text_round_trips_through_escaping(sheet):
    sheet.open(overrides_text='[fonts.Boxes.codes]\n1 = "\\\\beta U+2264\\u200bA\\U000F0000"')
    sheet.send_keys(1, END + "!")
    assert load_overrides(sheet.save())[-1].text == "\\beta U+2264\u200bA\U000f0000!"


def test_printing_nothing_and_undoing(sheet):
    sheet.open()
    sheet.find_in_card(1, "[name=nothing]").click()
    sheet.send_keys(2, r"\nothing")
    sheet.send_keys(3, "z" + ESCAPE)
    sheet.send_keys(97, "z")
    sheet.find_in_card(97, "[name=undo]").click()
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [(1, ""), (2, "")]


def test_confirming_a_recovered_mapping_creates_a_rule(sheet):
    sheet.open(get_corpus_path("scrambled-cff"), "--recover")
    codes = [
        int(box.get_attribute("data-code"))
        for box in sheet.find_elements("#other .recovered input")[:3]
    ]
    recovered_texts = {code: sheet.get_value(code) for code in codes}
    sheet.find_in_card(codes[0], "[name=confirm]").click()
    sheet.send_keys(codes[1], ENTER)
    assert sheet.browser.switch_to.active_element == sheet.find_in_card(codes[2], "input")
    sheet.browser.switch_to.active_element.send_keys(recovered_texts[codes[2]])
    assert {rule.key: rule.text for rule in load_overrides(sheet.save())} == recovered_texts
    assert "--recover" in sheet.find_element("#command").text


def test_flagged_glyphs_come_first_and_can_be_filtered(sheet):
    """In the second font, B is private use, 1 is unmapped, and 2 has a wrong mapping."""
    mapping = Stream(wrap_cmap("2 beginbfchar <42> <E123> <02> <0068> endbfchar"))
    font = build_simple_font(format_differences("1/xx/T_h 66/yy") + "/ToUnicode 6 0 R")
    sheet.open(build_pdf("BT /Plain 10 Tf (a) Tj ET " + show_codes(b"A\2B\1"), font, mapping))
    assert sheet.list_visible_codes()[:3] == [1, 66, 2]
    badges = [badge.text for badge in sheet.find_elements(".flags b")]
    assert badges == ["no text", "private use", "overruled"]
    for mark, codes in ("private", [66]), ("overruled", [2]), ("changed", []):
        sheet.find_element(f"#filters [value={mark}]").click()
        assert sheet.list_visible_codes() == codes
    sheet.find_element("#filters [value=glyph]").click()
    sheet.find_element("#search").send_keys("helv")
    assert sheet.list_visible_codes() == [97]


def test_sample_shows_its_page_number_and_is_updated_on_edit(sheet):
    sheet.open()
    sheet.send_keys(2, "y")
    assert (
        sheet.find_in_card(1, ".sample").text
        == f"ab{REPLACEMENT_CHARACTER}y{REPLACEMENT_CHARACTER}c page 1"
    )


def test_blank_glyphs_are_labelled_and_collapsed(sheet):
    font = (
        "<</Type/Font/Subtype/Type3/FontMatrix[.01 0 0 .01 0 0]/FontBBox[0 0 50 50]/FirstChar 1"
        "/LastChar 2/Widths[60 0]/Encoding<</Differences[1/xx/yy]>>"
        "/CharProcs<</xx 6 0 R/yy 7 0 R>>>>"
    )
    glyphs = Stream(b"60 0 d0 0 0 50 50 re f"), Stream(b"0 0 d0")
    sheet.open(build_pdf(show_codes([1, 2]), font, *glyphs), "--mode", "strict")
    assert sheet.list_visible_codes() == [1]
    sheet.find_element("#blank summary").click()
    assert sheet.find_in_card(2, ".picture").text == "blank"
    sheet.find_element("#suppress-blank").click()
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [(2, "")]


@pytest.mark.parametrize("name", ["scrambled-renumbered", "dvips-bitmap-roman", "cairo-latin"])
def test_letters_rest_on_the_baseline_and_descenders_cross_it(name, sheet):
    sheet.open(get_corpus_path(name), "--recover")
    depths = sheet.run_script("""
        const box = (card, part) => card.querySelector(part).getBoundingClientRect();
        const middle = ({top, bottom}) => (top + bottom) / 2; // Firefox counts the stroke in
        const depth = card => box(card, "use").bottom - middle(box(card, ".baseline"));
        const cards = [...document.querySelectorAll(".glyph:has(.baseline)")];
        return Object.fromEntries(cards.map(c => [c.querySelector("input").value, depth(c)]));
    """)
    assert max(abs(depths[letter]) for letter in "aent") < 2.5
    assert min(depths[letter] for letter in depths.keys() & set("gpy")) > 6


@pytest.mark.parametrize(
    "text", ["a\x07", "\x85", "U+0000", "U+FFFE", r"\uD800", "U+110000", r"\betta"]
)
def test_invalid_override_text_is_rejected_on_the_card(text, sheet):
    sheet.open()
    sheet.paste_text(1, text)
    assert sheet.find_in_card(1, "output").text.startswith("Refused")
    sheet.find_element("#filters [value=changed]").click()
    sheet.find_element("#save").click()
    assert sheet.browser.switch_to.active_element == sheet.find_in_card(1, "input")
    assert sheet.find_element("#status").text == "0 changes, 1 refused"
    sheet.paste_text(1, "x")
    assert list(sheet.download_directory.iterdir()) == []


def test_fonts_with_the_same_fingerprint_warn_and_share_edits(sheet):
    entries = "/Subtype/Form/BBox[0 0 99 99]/Resources<</Font<</G 7 0 R>>>>"
    form = Stream(b"BT /G 10 Tf 50 50 Td <01> Tj ET", entries)
    sheet.open(
        build_pdf(show_codes([1]) + " /X Do", FONT, form, FONT, resources="/XObject<</X 6 0 R>>")
    )
    assert "same fingerprint as Boxes (object 7)" in sheet.find_element("section .warning").text
    sheet.send_keys(1, "x")
    assert [box.get_property("value") for box in sheet.find_elements(".glyph input")] == ["x", "x"]
    assert sheet.find_element("#status").text == "1 change, not saved"


@pytest.mark.parametrize(("width", "height"), [(1280, 500), (360, 400)])
def test_focused_input_is_never_covered(width, height, sheet):
    sheet.resize_viewport({"width": width, "height": height})
    sheet.open(build_pdf(show_codes(range(65, 91)), FONT))
    sheet.find_in_card(90, "input").click()
    for code in range(89, 74, -1):
        sheet.browser.switch_to.active_element.send_keys(SHIFT + TAB)
        assert sheet.run_script("""
            const box = document.activeElement, {left, top, bottom} = box.getBoundingClientRect();
            const isOnTop = y => document.elementFromPoint(left + 9, y) === box;
            return isOnTop(top + 1) && isOnTop(bottom - 1) && box.dataset.code;
        """) == str(code)
    assert sheet.run_script("return document.documentElement.scrollWidth") == width


def test_markup_from_a_pdf_is_escaped(sheet):
    name = "#3C#2Fscript#3E#3Cimg#20src=x#3E#22#27"
    mapped = "</script><img src=y>"
    mapping = Stream(
        wrap_cmap(f"1 beginbfchar <02> <{mapped.encode('utf-16-be').hex()}> endbfchar")
    )
    font = build_simple_font(format_differences(f"1/{name}") + "/ToUnicode 6 0 R", name=name)
    sheet.open(build_pdf(show_codes(b"<img src=x>\1\2"), font, mapping))
    assert sheet.get_value(2) == mapped
    assert sheet.find_elements("img") == []
    assert sheet.find_element("h2").text.startswith("</script><img src=x>\"'")
    sheet.send_keys(1, "<img>")
    assert sheet.find_elements("img") == []
    assert sheet.save_and_extract_text() == "<img src=x><img>" + mapped


def scroll_input_to_bottom_edge(sheet, code, offset):
    """Scroll until the bottom of the input of `code` is `offset` pixels below the visible area."""
    sheet.run_script(
        """const main = document.querySelector("main");
        main.prepend(Object.assign(document.createElement("div"), {style: "height: 200vh"}));
        main.scrollTop += arguments[0].getBoundingClientRect().bottom
            - main.getBoundingClientRect().bottom - arguments[1];""",
        sheet.find_in_card(code, "input"),
        offset,
    )


def test_palette_does_not_change_an_input_that_is_out_of_view(sheet):
    sheet.open()
    sheet.send_keys(1, "x")
    scroll_input_to_bottom_edge(sheet, 1, 300)
    sheet.click_symbol("≤")
    assert sheet.get_value(1) == "x"


def test_click_at_the_bottom_edge_does_not_move_the_card(sheet):
    from selenium.webdriver import ActionChains

    sheet.open()
    scroll_input_to_bottom_edge(sheet, 1, 0)
    input_element = sheet.find_in_card(1, "input")
    top = input_element.rect["y"]
    ActionChains(sheet.browser).move_to_element(input_element).click().pause(0.1).click().perform()
    assert (input_element.rect["y"], sheet.get_value(1)) == (top, "")


@pytest.mark.parametrize(
    ("key", "code", "is_handled"),
    [("S", "KeyS", True), ("ы", "KeyS", True), ("s", "Semicolon", True), ("o", "KeyS", False)],
    ids=["caps-lock", "russian", "dvorak-s", "dvorak-o"],
)
def test_save_shortcut_follows_the_keyboard_layout(key, code, is_handled, sheet):
    sheet.open()
    sheet.run_script(
        """window.downloadFile = () => {};
        dispatchEvent(new KeyboardEvent("keydown", {...arguments[0], ctrlKey: true}));""",
        {"key": key, "code": code},
    )
    assert ("download started" in sheet.find_element("#status").text) == is_handled


def test_tex_control_symbols(sheet):
    sheet.open()
    for code, keys in (1, r"\|"), (2, r"\{"), (3, r"\,"):
        sheet.send_keys(code, keys + TAB)
    assert [sheet.get_value(code) for code in (1, 2)] == ["‖", "{"]
    assert sheet.find_in_card(3, "output").text.startswith(r"Refused: \, is unknown")
