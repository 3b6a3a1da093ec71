"""Rules of ISO 32000-1 that pdfminer skips."""

import random
from io import BytesIO

import pytest

from pdfminer_differences import extract_text, patch
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    build_standard_font,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import decode_codes, extract_ltchars

MODES = ["auto", "strict", "pdftotext"]
FONT = build_standard_font("Helvetica")
RANDOM_COMMENT = (
    b"%" + random.Random(0).randbytes(4000).hex().encode() + b"\n"
)  # needs 12-bit codes


def encode_lzw(data, early_change, entries=""):
    """The code width grows when entry 512 is added, or one code earlier (7.4.4.2)."""
    table = {bytes([value]): value for value in range(256)}
    bits, width, prefix = f"{256:09b}", 9, b""
    for byte in (bytes([value]) for value in data):
        if prefix + byte not in table:
            bits += f"{table[prefix]:0{width}b}"
            entry = table[prefix + byte] = len(table) + 2
            width, prefix = (entry + early_change).bit_length(), b""
        prefix += byte
    assert width == 12
    bits += f"{table[prefix]:012b}{257:012b}"
    bits += "0" * (-len(bits) % 8)
    packed = int(bits, 2).to_bytes(len(bits) // 8, "big")
    return Stream(packed, f"/Filter/LZWDecode/DecodeParms<</EarlyChange {early_change}>>{entries}")


def extract_both_texts(data, mode):
    with patch(mode=mode):
        layout_text = "".join(character.get_text() for character in extract_ltchars(data))
    return {extract_text(BytesIO(data), mode=mode).strip(), layout_text}


@pytest.mark.parametrize("early_change", [0, 1])
def test_lzw_in_a_font(early_change):
    stream = encode_lzw(
        RANDOM_COMMENT + wrap_cmap("1 beginbfchar <41> <0416> endbfchar"), early_change
    )
    assert decode_codes(b"A", build_simple_font("/ToUnicode 6 0 R"), stream) == "Ж"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("early_change", [0, 1])
def test_lzw_in_a_page_and_its_form(mode, early_change):
    page = encode_lzw(RANDOM_COMMENT + b"/X Do", early_change)
    form = encode_lzw(
        RANDOM_COMMENT + show_codes(b"Late").encode(),
        early_change,
        "/Subtype/Form/BBox[0 0 200 200]",
    )
    data = build_pdf("", FONT, page, form, resources="/XObject<</X 7 0 R>>")
    assert extract_both_texts(data.replace(b"/Contents 4", b"/Contents 6"), mode) == {"Late"}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("box", [b"6000 200 0 0", b"0 200 6000 0", b"6000 0 0 200"])
def test_a_media_box_may_name_any_opposite_corners(mode, box):
    data = build_pdf(show_codes(b"Box"), FONT).replace(b"0 0 6000 200", box)
    assert extract_both_texts(data, mode) == {"Box"}
    with patch(mode=mode):
        assert extract_ltchars(data)[0].matrix[4:] == (10, 100)


@pytest.mark.parametrize("mode", MODES)
def test_swapped_corners_in_pdfplumber(mode):
    pdfplumber = pytest.importorskip("pdfplumber")
    data = build_pdf(show_codes(b"Box"), FONT).replace(b"0 0 6000 200", b"6000 200 0 0")
    with patch(mode=mode), pdfplumber.open(BytesIO(data)) as document:
        assert document.pages[0].crop((0, 0, 100, 200)).extract_text() == "Box"
