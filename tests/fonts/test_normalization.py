"""Presentation forms in `auto` mode. The expected values are from Unicode's code charts."""

import unicodedata

import pytest

from pdfminer_differences.data.glyph_names import ADOBE_GLYPH_LIST
from pdfminer_differences.data.unicode import normalize_presentation_forms
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_simple_font,
    format_differences,
    wrap_cmap,
)
from tests.support.extraction import decode_codes


def build_to_unicode(*texts):
    """Return a ToUnicode CMap that maps the codes from 65 on to `texts`."""
    pairs = (f"<{code:02X}> <{t.encode('utf-16-be').hex()}>" for code, t in enumerate(texts, 65))
    return Stream(wrap_cmap(f"beginbfchar {' '.join(pairs)} endbfchar"))


FONT = build_simple_font("/ToUnicode 6 0 R")
FORMS = [
    ("\ufe91", "\u0628"),  # initial beh
    ("\ufb90", "\u06a9"),  # initial keheh
    ("\ufefb", "\u0644\u0627"),  # lam with alef
    ("\ufef7", "\u0644\u0623"),  # the hamza stays composed
    ("\ufdf2", "\u0627\u0644\u0644\u0647"),
    ("\ufe76", "\u064e"),  # isolated fatha
    ("\ufc60", "\u064e\u0651"),  # isolated shadda with fatha
    ("\ufb2a", "\u05e9\u05c1"),  # shin with its dot
    ("\ufb4f", "\u05d0\u05dc"),
    ("﹁︒﹂︑", "「。」、"),
    ("︵︐︖﹇", "\uff08\uff0c\uff1f\uff3b"),
    ("︙︱", "…—"),
    ("\u2f08", "\u4eba"),
    ("\u2ed1", "\u9577"),  # has no decomposition
    ("\u2e8d", "\u5c0f"),  # the end of a range in the source
    ("²\u2f08", "²\u4eba"),
]


@pytest.mark.parametrize(("form", "text"), FORMS)
def test_presentation_form_becomes_base_characters(form, text):
    assert (
        decode_codes(b"A", FONT, build_to_unicode(form))
        == normalize_presentation_forms(form)
        == text
    )


@pytest.mark.parametrize("text", "²𝑥Ａ（ｶﬁ½\ufdfa\ufdfb\ufdfc\ufdfd\ufe45\u31d0\u2e80")
def test_other_compatibility_characters_are_kept(text):
    assert normalize_presentation_forms(f"{text}\u2f08") == f"{text}\u4eba"


def test_every_kangxi_radical_is_its_decomposition():
    radicals = "".join(map(chr, range(0x2F00, 0x2FD6)))
    assert normalize_presentation_forms(radicals) == unicodedata.normalize("NFKC", radicals)


def test_glyph_names_and_collections_are_normalized():
    assert (
        decode_codes(b"A", build_simple_font(format_differences("65/behinitialarabic"))) == "\u0628"
    )
    vertical_font = build_composite_font(encoding="/90ms-RKSJ-V", ordering="Japan1")
    assert decode_codes("「。」".encode("shift_jis"), vertical_font) == "「。」"


@pytest.mark.parametrize("mode", ["strict", "pdftotext"])
def test_other_modes_keep_the_forms(mode):
    assert (
        decode_codes(b"AB", FONT, build_to_unicode("\u2f08", "\ufe91"), mode=mode) == "\u2f08\ufe91"
    )


def test_override_text_is_not_normalized():
    assert (
        decode_codes(
            b"A",
            FONT,
            build_to_unicode("x"),
            overrides={"fonts": {"Boxes": {"names": {"A": "\ufe91"}}}},
        )
        == "\ufe91"
    )


def test_microsoft_thai_private_use_is_replaced():
    values = [chr(value) for value in range(0xF700, 0xF71B)]
    tones = "\u0e48\u0e49\u0e4a\u0e4b\u0e4c"
    expected = (
        f"ฐ\u0e34\u0e35\u0e36\u0e37{tones}{tones}ญ\u0e31\u0e4d\u0e47{tones}\u0e38\u0e39\u0e3a"
    )
    assert (
        decode_codes(range(65, 65 + len(values)), FONT, build_to_unicode(*values, "ก")) == expected
    )


def test_apple_thai_private_use_matches_glyph_list_names():
    names = [name for name, text in ADOBE_GLYPH_LIST.items() if "\uf884" <= text <= "\uf899"]
    assert len(names) == 22
    for name in names:
        base_name = name.replace("upper", "").replace("low", "").replace("left", "")
        font = build_simple_font(format_differences(f"65/{name}"))
        assert decode_codes(b"A", font) == ADOBE_GLYPH_LIST[base_name.replace("right", "")]


@pytest.mark.parametrize(
    ("name", "width", "other", "text"),
    [
        ("Boxes", 600, "ก", "\u0e48"),
        ("Boxes", 0, "a", "\u0e48"),
        ("Boxes", 600, "a", "\uf70a"),
        ("FontAwesome", 0, "a", "\uf70a"),
    ],
)
def test_thai_private_use_is_kept_in_non_thai_font(name, width, other, text):
    font = build_simple_font("/ToUnicode 6 0 R", name=name, widths={65: width, 66: 600})
    assert decode_codes(b"A", font, build_to_unicode("\uf70a", other)) == text


def test_thai_is_detected_in_long_bfrange():
    body = "beginbfchar <41> <F700> endbfchar beginbfrange <A1> <DA> <0E01> endbfrange"
    assert decode_codes(b"A", FONT, Stream(wrap_cmap(body))) == "ฐ"


@pytest.mark.parametrize(("ordering", "text"), [("CNS1", "\uf70a"), ("Identity", "\u0e48")])
def test_thai_private_use_is_kept_in_cjk_font(ordering, text):
    font = build_composite_font("/ToUnicode 6 0 R", ordering=ordering)
    assert decode_codes(b"\0A", font, build_to_unicode("\uf70a")) == text


def test_thai_is_detected_from_code_without_width():
    font = build_composite_font("/ToUnicode 6 0 R", "/W[65[600]]")
    assert decode_codes(b"\0A", font, build_to_unicode("\uf700", "ก")) == "ฐ"


def test_font_without_to_unicode_may_be_thai():
    font = build_simple_font(format_differences("65/uniF700"))
    assert decode_codes(b"A", font) == "ฐ"
