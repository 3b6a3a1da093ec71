"""The CCITT decoder restores bitmaps that libtiff has encoded, and hand-coded rows (ITU-T T.6)."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from pdfminer_differences.pdf.ccitt import decode_group4


def pack_bits(digits):
    return np.packbits([int(digit) for digit in digits if digit != " "]).tobytes()


@pytest.mark.parametrize("density", [0.002, 0.1, 0.5, 0.998])
@pytest.mark.parametrize("width", [1, 8, 37, 3000])
def test_random_bitmaps(width, density):
    pixels = np.random.default_rng(width).random((20, width)) < density
    Image.fromarray(pixels).save(file := BytesIO(), "TIFF", compression="group4")
    tags = Image.open(file).tag_v2
    data = file.getvalue()[tags[273][0] :][: tags[279][0]]
    expected = np.packbits(~pixels, axis=1).tobytes()  # libtiff codes a zero as white
    assert decode_group4(data, width, 21, is_byte_aligned=False) == expected


def test_byte_aligned_rows():
    # Horizontal mode with 3 white and 5 black pixels, then a copy in vertical mode.
    data = pack_bits("001 1000 0011") + pack_bits("1 1")
    assert decode_group4(data, 8, 2, is_byte_aligned=True) == b"\xe0\xe0"


def test_decoding_stops_at_height():
    assert decode_group4(b"\xff" * 100, 8, 2, is_byte_aligned=False) == b"\xff\xff"


def test_truncated_data_keeps_complete_rows():
    assert decode_group4(pack_bits("1 001 1000"), 8, 5, is_byte_aligned=False) == b"\xff"


@pytest.mark.parametrize("digits", ["0000001111", "0000000100000000"])
def test_extension_or_invalid_code_is_refused(digits):
    with pytest.raises(ValueError, match="Group 4"):
        decode_group4(pack_bits(digits), 8, 1, is_byte_aligned=False)
