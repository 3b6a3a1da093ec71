"""8-bit Indic fonts. Each expected text is the word that the keys type in the font's layout."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text, inspect_fonts
from tests.support.builder import Stream, build_pdf, build_simple_font, show_codes, wrap_cmap

ZERO_WIDTH_KEYS = {"Preeti": "]}'\"+{[\\|F«", "KrutiDev010": "sSaqwZz`~+W¡ª", "Bamini": ";P"}
WORDS = {
    "Preeti": {
        "g]kfnsf]": "नेपालको",
        ";+ljwfg": "संविधान",
        "/fi6«lxt": "राष्ट्रहित",
        "lgdf{0f": "निर्माण",
        "cfly{s": "आर्थिक",
        "ug]{": "गर्ने",
        "ub}{{": "गर्दै",
        "If]qLo": "क्षेत्रीय",
        "l:ylt": "स्थिति",
        "nfO{": "लाई",
        "P]g": "ऐन",
        "cf}iflw": "औषधि",
        "o'Qm": "युक्त",
        "k]m/L": "फेरी",
        "k|mfG;": "फ्रान्स",
        "k|lqmof": "प्रक्रिया",
        "pmhf{": "ऊर्जा",
        "b'Mv": "दुःख",
        "@)&@M": "२०७२:",
        "u¥of]": "गर्\u200dयो",
    },
    "KrutiDev010": {
        "Hkkjr": "भारत",
        "f'k{kk": "शिक्षा",
        "iz'u": "प्रश्न",
        "/kkfeZd": "धार्मिक",
        "dk;ks±": "कार्यों",
        "vkSj": "और",
        ",slk": "ऐसा",
        "HkkbZ": "भाई",
        "MkWDVj": "डॉक्टर",
        "yM+dh": "लड़की",
        'jk"Vªh;': "राष्ट्रीय",
        "gSa": "हैं",
        "esas": "में",
        "fo'ks\"k": "विशेष",
        "fQ+Ye": "फ़िल्म",
        "dhÆr": "कीर्ति",
    },
    "Bamini": {
        "jkpo;": "தமிழ்",
        "nfhLf;f": "கொடுக்க",
        "Nghw;w": "போற்ற",
        "E}iy": "நூலை",
        "Jhuk;": "தூரம்",
        "njhpT": "தெரிவு",
        "mth;": "அவர்",
        "G+": "பூ",
        "nfsuk;": "கௌரம்",
        "nts;sk;": "வெள்ளம்",
        "xsit": "ஔவை",
        "m/J": "அஃது",
    },
}
ENGLISH = (
    "The quick brown fox jumps; it has a [very] lazy friend; so it waits; and was seen as well"
)


def build_legacy_pdf(keys, name, zero_width_keys="", entries="", *objects):
    widths = dict.fromkeys(range(256), 500) | dict.fromkeys(zero_width_keys.encode("cp1252"), 0)
    font = build_simple_font(
        f"/Encoding/WinAnsiEncoding{entries}", subtype="TrueType", name=name, widths=widths
    )
    return BytesIO(build_pdf(show_codes(keys.encode("cp1252")), font, *objects))


@pytest.mark.parametrize(
    ("name", "keys"), [(name, keys) for name, words in WORDS.items() for keys in words]
)
def test_named_font_gives_unicode_in_logical_order(name, keys):
    file = build_legacy_pdf(keys, name, ZERO_WIDTH_KEYS[name])
    assert extract_text(file).strip() == WORDS[name][keys]


@pytest.mark.parametrize("layout", WORDS)
def test_unnamed_font_is_recognized_and_good(layout):
    file = build_legacy_pdf(" ".join(WORDS[layout]), "F1", ZERO_WIDTH_KEYS[layout])
    assert extract_text(file).split() == list(WORDS[layout].values())
    assert inspect_fonts(file).pages[0].verdict == "good"


@pytest.mark.parametrize(
    ("name", "keys", "expected"),
    [
        ("ABCDEF+Preeti,Bold", "5 !", "छ १"),
        ("Kantipur", "g]kfn", "नेपाल"),
        ("FONTASY_HIMALI_TT", "% 5", "छ ५"),
        ("PCSNEPALI", "2072", "२०७२"),
        ("PCSNEPALI", "s <", "क \ufffd"),
        ("DevLys#20010", "dk;Z", "कार्य"),
        ("Sun-TommyTamilNormal", "1/2", "1/2"),
        ("PreetiSans", "plain", "plain"),
        ("Preeti", "sm þ", "क\ufffd \ufffd"),
    ],
)
def test_name_selects_the_table(name, keys, expected):
    assert extract_text(build_legacy_pdf(keys, name)).strip() == expected


@pytest.mark.parametrize("zero_width_keys", ["", ";", "a", "[]"])
def test_latin_text_is_unchanged(zero_width_keys):
    assert extract_text(build_legacy_pdf(ENGLISH, "F1", zero_width_keys)).isascii()


def test_latin_words_with_zero_width_semicolons_fail_the_spelling_check():
    assert extract_text(build_legacy_pdf("move; home; pace; time;", "F1", ";")).isascii()


def test_unicode_edition_is_unchanged():
    to_unicode = Stream(wrap_cmap("beginbfchar <61> <0915> endbfchar"))
    file = build_legacy_pdf("a12", "Preeti", "", "/ToUnicode 6 0 R", to_unicode)
    assert extract_text(file).strip() == "क12"


@pytest.mark.parametrize("mode", ["strict", "pdftotext"])
def test_other_modes_give_the_declared_text(mode):
    assert extract_text(build_legacy_pdf("g]kfn", "Preeti"), mode=mode).strip() == "g]kfn"
