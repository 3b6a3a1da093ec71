"""The content of the saved overrides file, and the status that the sheet displays."""

import shlex

import pytest

from pdfminer_differences import extract_text, inspect_fonts
from pdfminer_differences.cli import main
from pdfminer_differences.fonts.overrides import load_overrides
from tests.support.browsers import BACKSPACE, ESCAPE, TWO_FONT_PDF, WORD_PDF
from tests.support.extraction import REPLACEMENT_CHARACTER

pytestmark = pytest.mark.ecosystem
SHARED_RULE = '[fonts."*".names]\nxx = "q"'  # applies to codes 1 and 3


def test_failed_download_is_not_reported_as_saved_and_can_be_copied(sheet):
    sheet.open()
    sheet.run_script("HTMLAnchorElement.prototype.click = () => {}")
    sheet.send_keys(1, "x")
    sheet.find_element("#save").click()
    assert "saved" not in sheet.find_element("header").text
    sheet.find_element("#download-help summary").click()
    assert sheet.find_element("#file").is_displayed()
    (copy := sheet.directory / "copy.toml").write_text(
        sheet.find_element("#file").get_property("value")
    )
    assert (
        extract_text(sheet.source, overrides=copy).strip()
        == f"abx{REPLACEMENT_CHARACTER}{REPLACEMENT_CHARACTER}c"
    )


def test_edits_for_other_fonts_are_saved_or_discarded(sheet):
    overrides_text = '[fonts.Boxes.codes]\n2 = "old"'
    sheet.open(TWO_FONT_PDF, "--font", "Boxes", overrides_text=overrides_text)
    sheet.send_keys(1, "x")
    sheet.send_keys(2, BACKSPACE)
    assert not sheet.find_element("#offscreen-edits").is_displayed()
    sheet.open(TWO_FONT_PDF, "--font", "Other", overrides_text=overrides_text)
    sheet.send_keys(3, "z")
    assert "2 changes" in sheet.find_element("#offscreen-edits").text
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [(1, "x"), (3, "z")]
    sheet.find_element("#discard").click()
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [
        (2, "old"),
        (3, "z"),
    ]


def test_edits_for_another_pdf_with_the_same_name_are_not_saved(sheet):
    sheet.open(TWO_FONT_PDF)
    sheet.send_keys(3, "z")
    sheet.open()
    sheet.send_keys(1, "x")
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [(1, "x")]


def test_invalid_input_in_another_font_blocks_saving(sheet):
    sheet.open(TWO_FONT_PDF, "--font", "Boxes")
    sheet.send_keys(1, r"\betta")
    sheet.open(TWO_FONT_PDF, "--font", "Other")
    sheet.find_element("#save").click()
    assert "1 invalid there" in sheet.find_element("#offscreen-edits").text
    assert sheet.find_element("#status").text == "0 changes, 1 refused"
    assert not sheet.find_element("#command").is_displayed()


def test_removing_a_shared_rule_updates_every_affected_card(sheet):
    sheet.open(TWO_FONT_PDF, overrides_text=SHARED_RULE)
    sheet.send_keys(1, BACKSPACE)
    assert sheet.get_value(3) == ""
    assert sheet.find_in_card(3, "output").text == 'Removes fonts."*".names.xx'
    assert load_overrides(sheet.save()) == ()
    sheet.send_keys(3, "q")
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [(3, "q")]
    sheet.send_keys(3, ESCAPE)
    sheet.find_in_card(3, "[name=undo]").click()
    assert (sheet.get_value(1), sheet.get_value(3)) == ("q", "q")


@pytest.mark.parametrize("rule", ["[fonts.Boxes.codes]\n1", '[fonts."*".names]\nxx'])
def test_a_hand_written_rule_is_changed_in_place(rule, sheet):
    sheet.open(overrides_text=f'{rule} = "q"')
    sheet.send_keys(1, "x")
    [before] = load_overrides(sheet.directory / "existing.toml")
    assert f"Changes {before}" in sheet.find_in_card(1, "output").text
    assert load_overrides(sheet.save()) == (before._replace(text="x"),)


def test_a_shared_rule_stays_while_a_glyph_needs_it(sheet):
    sheet.open(TWO_FONT_PDF, overrides_text=SHARED_RULE)
    sheet.send_keys(1, "x")
    assert "Other glyphs keep" in sheet.find_in_card(1, "output").text
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [
        ("xx", "q"),
        (1, "x"),
    ]
    sheet.send_keys(3, "z")
    assert [(rule.key, rule.text) for rule in load_overrides(sheet.save())] == [
        ("xx", "x"),
        (3, "z"),
    ]


@pytest.mark.parametrize("rule", ['[fonts."{}".codes]\n97', '[fonts."*".names]\na'])
def test_clearing_an_existing_override_removes_its_rule(rule, sheet):
    (sheet.directory / "a.pdf").write_bytes(WORD_PDF)
    selector = inspect_fonts(sheet.directory / "a.pdf").fonts[0].selector
    sheet.open(overrides_text=rule.format(selector) + ' = "β"\n[fonts.Boxes.codes]\n1 = "x"')
    assert sheet.get_value(97) == "β"
    sheet.send_keys(97, BACKSPACE)
    sheet.send_keys(98, BACKSPACE)
    assert sheet.find_element("#status").text == "1 change, not saved"
    assert sheet.save_and_extract_text() == f"abx{REPLACEMENT_CHARACTER}{REPLACEMENT_CHARACTER}c"


def test_comments_are_kept_with_a_notice(sheet):
    sheet.open(
        overrides_text='# From the printed copy\n[fonts.Boxes.codes]\n1 = "#" # see page 4\n'
    )
    assert "comments move to the top" in sheet.find_element("#comments").text
    saved = sheet.save()
    assert saved.read_text("utf-8").startswith('# From the printed copy\n# 1 = "#" # see page 4\n')
    assert [rule.text for rule in load_overrides(saved)] == ["#"]


def test_status_and_command_are_updated_on_save(sheet, capsys):
    sheet.open()
    sheet.send_keys(1, "x")
    assert sheet.find_element("#status").text == "1 change, not saved"
    sheet.save()
    assert sheet.find_element("#status").text == "1 change, download started"
    sheet.send_keys(2, "y")
    assert sheet.find_element("#status").text == "2 changes, not saved"
    assert not sheet.find_element("#command").is_displayed()
    sheet.save()
    saved = sheet.save()
    assert (
        len(list(sheet.download_directory.glob("*(1).toml"))) == 1
    )  # the browser renamed this one
    assert main([*shlex.split(sheet.find_element("#command").text)[1:-1], str(saved)]) == 0
    assert capsys.readouterr().out.strip() == f"abxy{REPLACEMENT_CHARACTER}c"
