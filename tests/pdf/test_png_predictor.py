"""PNG predictors, against Pillow's PNG decoder."""

import random
import zlib

import pytest
from PIL import Image

from pdfminer_differences.pdf.filters import EncodedStream, Filter


def decode_stream(data, **parameters):
    stream_filter = Filter("FlateDecode", {"Predictor": 15, **parameters})
    return EncodedStream(zlib.compress(data), (stream_filter,)).decode(1 << 20, pytest.fail)


@pytest.mark.parametrize("first_type", range(5))
@pytest.mark.parametrize(
    ("mode", "colors", "bits", "row_size"), [("1", 1, 1, 2), ("L", 1, 8, 16), ("RGB", 3, 8, 48)]
)
def test_random_rows(first_type, mode, colors, bits, row_size):
    generator = random.Random(first_type)
    filter_types = [first_type, *generator.choices(range(5), k=19)]
    data = b"".join(bytes([n]) + generator.randbytes(row_size) for n in filter_types)
    expected = Image.frombytes(mode, (16, 20), zlib.compress(data), "zip", mode).tobytes()
    assert decode_stream(data, Columns=16, Colors=colors, BitsPerComponent=bits) == expected


def test_incomplete_last_row_is_kept():
    assert decode_stream(b"\0\xff\2\3\2\2", Columns=3) == b"\xff\2\3\1"


def test_unknown_filter_type_is_refused():
    with pytest.raises(ValueError, match="filter type 5"):
        decode_stream(b"\5abc", Columns=3)
