"""Overrides files and character maps are read in Unicode encodings only."""

import pytest

from pdfminer_differences.config_text import parse_toml, read_config_text

TEXTS = {
    "empty": "",
    "one newline": "\n",
    "tiny": "e9 65",
    "one character": "#",
    "overrides": '[fonts."*".codes]\n1 = "−"\n',
    "rare symbols": '"⨁"="⊗∮≤\ue000\U0001d400¤§"\n' * 200,
    "CJK": "#" + "辻𠮟한字" * 900,
    "UTF-16 that is valid UTF-8 with few NULs": "#" + "†※" * 900,
    "names another encoding": '# coding: utf-16-le\n"é" = "e"\n',
    "pasted from a web page": "\u00a0e9 65\n",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize("bom", ["", "\ufeff"], ids=["without BOM", "with BOM"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_with_any_line_ending(codec, bom, text, tmp_path):
    for line_ending in ("\n", "\r\n", "\r"):
        (path := tmp_path / "config").write_bytes(
            (bom + text.replace("\n", line_ending)).encode(codec)
        )
        assert read_config_text(path) == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_map_indented_with_an_ideographic_space(codec, tmp_path):
    (path := tmp_path / "config").write_text("\u3000e9 65", codec)
    assert read_config_text(path) == "\u3000e9 65"


@pytest.mark.parametrize("padding", ["", " "], ids=["unpadded", "padded"])
@pytest.mark.parametrize(
    ("codec", "word"),
    [("cp1252", "é"), ("cp1251", "Привет"), ("shift_jis", "日本語"), ("gb18030", "汉字")],
)
def test_code_page_is_rejected(codec, word, padding, tmp_path):
    (path := tmp_path / "config").write_text(f'# mine\n"a" = "{word}"{padding}', codec)
    with pytest.raises(ValueError, match=r"config: line 2: .*save it as UTF-8"):
        read_config_text(path)


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("truncated_byte_count", [1, 2])
def test_file_truncated_inside_a_character_is_rejected(codec, truncated_byte_count, tmp_path):
    (path := tmp_path / "config").write_bytes("# 𠮟".encode(codec)[:-truncated_byte_count])
    with pytest.raises(ValueError, match=r"config: .*save it as UTF-8"):
        read_config_text(path)


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u3000"])
def test_non_ascii_space_in_toml_is_normalized_outside_strings_only(space):
    toml = f"# it's mine\n{space}'{space}'{space}={space}\"a\\\"{space}b\"{space}# don't"
    assert parse_toml(toml, "config") == {space: f'a"{space}b'}
