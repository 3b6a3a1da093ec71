"""User-defined overrides: selectors, precedence, file encodings and validation."""

import pickle
from io import BytesIO

import pytest

from pdfminer_differences import Options, extract_text, inspect_fonts
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, ROOT, decode_codes, load_font

FONT = build_simple_font(format_differences("1/H18999/a.odd"), name="ABCDEF+MathPi-One")
TOML = '[fonts."MathPi-*".codes]\n1 = "−"\n'


def build_overrides(selector, **table):
    return {"fonts": {selector: table}}


@pytest.mark.parametrize("mode", ["auto", "strict", "pdftotext"])
def test_override_takes_precedence_over_to_unicode(mode):
    mapping = Stream(wrap_cmap("beginbfchar <41> <0078> endbfchar"))
    overrides = build_overrides("*", codes={"0x41": "y", 66: ""})
    font = build_simple_font("/ToUnicode 6 0 R")
    assert decode_codes(b"ABC", font, mapping, mode=mode, overrides=overrides) == "yC"


@pytest.mark.parametrize(
    ("selector", "text"),
    [
        ("MathPi-One", "−"),
        ("ABCDEF+MathPi-One", "−"),
        ("Math*", "−"),
        ("*", "−"),
        ("GHIJKL+MathPi-One", REPLACEMENT_CHARACTER),
        ("MathPi", REPLACEMENT_CHARACTER),
        ("MathPi-One@00000000", REPLACEMENT_CHARACTER),
    ],
)
def test_selectors(selector, text):
    assert (
        decode_codes([1], FONT, overrides=build_overrides(selector, names={"H18999": "−"})) == text
    )


def test_most_specific_rule_takes_precedence():
    fonts = {
        "MathPi-One": {"names": {"H18999": "name"}, "codes": {1: "code"}},
        "Math*": {"codes": {1: "glob", 2: "glob"}},
        "*": {"codes": {1: "all", 2: "all", 3: "all"}},
    }
    assert decode_codes([1, 2, 3], FONT, overrides={"fonts": fonts}) == "codegloball"


def test_code_page_rule():
    overrides = build_overrides("*", code_page="cp1251")
    assert decode_codes("Привет".encode("cp1251"), FONT, overrides=overrides) == "Привет"
    overrides = build_overrides("*", code_page="shift_jis")
    assert (
        decode_codes("日本".encode("shift_jis"), build_composite_font(), overrides=overrides)
        == "日本"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_file_encodings_and_line_endings(codec, newline, tmp_path):
    path = tmp_path / "o.toml"
    path.write_bytes(TOML.replace("\n", newline).encode(codec))
    options = Options(overrides=path)
    path.unlink()
    assert decode_codes([1], FONT, options=pickle.loads(pickle.dumps(options))) == "−"


def test_a_stored_version_1_file():
    font = load_font(
        FONT.replace("H18999", "H11002"), overrides=ROOT / "tests/stored/overrides-1.toml"
    )
    assert [font.to_unichr(code) for code in (1, 2, 3, 0xE0)] == ["−", "α", "≤", "а"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[fonts.X.codes]\n1 = “x”".encode(), "not valid TOML.*line 2"),
        (b'[fonts.X.codes]\n1 = "\xe9"', "line 2: not UTF-8"),
        (b"[fonts.X.codes]\n1 = 5", r'fonts."X".codes.1: expected text'),
        (b'[fonts.X.codes]\nalpha = "x"', "codes.alpha: a code is a number"),
        (b'[fonts.X.codes]\n12 = "x"\n0x0C = "y"', "code 12 is given twice"),
        (rb'fonts.X.codes.1 = "\beta"', "control character"),
        (b'[fonts.X]\ncodepage = "cp1251"', "expected codes, names or code_page"),
        (b'[fonts.X]\ncode_page = "hex"', "unknown code page 'hex'"),
        (b"[X]", "X: unknown key"),
        (b"fonts = 3", "fonts: expected a table"),
        (b"version = 2", "reads version 1"),
        (None, "No such file"),
    ],
)
def test_error_message_names_file_key_and_cause(content, message, tmp_path):
    path = tmp_path / "mine.toml"
    if content:
        path.write_bytes(content)
    with pytest.raises(ValueError, match=f"mine.toml: .*{message}"):
        Options(overrides=path)


@pytest.mark.may_warn("the override .* matched nothing")
def test_unused_rule_is_reported(caplog):
    data, overrides = (
        build_pdf(show_codes([1]), FONT),
        build_overrides("Math*", codes={1: "x", 9: "y"}),
    )
    unused = inspect_fonts(BytesIO(data), overrides=overrides).unused_overrides
    assert unused == ['fonts."Math*".codes.9']
    extract_text(BytesIO(data), overrides=overrides, caching=False)
    assert caplog.messages == ['the override fonts."Math*".codes.9 matched nothing']
