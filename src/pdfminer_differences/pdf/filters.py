"""Stream filters (ISO 32000-1, 7.4) within a size limit. pdfminer's own decoding has none."""

import zlib
from base64 import a85decode
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

from pdfminer.ascii85 import asciihexdecode
from pdfminer.lzw import CorruptDataError, LZWDecoder
from pdfminer.pdftypes import LITERALS_ASCIIHEX_DECODE, PDFStream

from pdfminer_differences.pdf.png_predictor import MIN_PNG_PREDICTOR, reverse_png_predictor

MAX_FILTERS = 8
MAX_PREDICTED_BYTES = 4 << 20  # pdfminer's TIFF predictor takes a dozen bytes of memory for each
# Other filters run in Python, 100 times slower than Flate. So the input of such a filter or of
# a predictor must be in proportion to the stream's size in the file.
MAX_EXPANSION_RATIO, _MIN_SLOW_LIMIT_BYTES = 32, 64 << 10
_CHUNK_BYTES = 1 << 12
_LZW_NAMES = ("LZWDecode", "LZW")
_LZW_MIN_BITS, _LZW_MAX_BITS = 9, 12
_WHITE_SPACE = b"\0\t\n\v\f\r "

WarningCallback = Callable[[str], None]  # called for errors that do not stop decoding


class Filter(NamedTuple):
    name: str
    parameters: Mapping[str, int]  # the numbers in its DecodeParms

    @property
    def is_late_lzw(self) -> bool:
        """True for LZW with /EarlyChange 0, which pdfminer cannot decode."""
        return self.name in _LZW_NAMES and self.parameters.get("EarlyChange") == 0


class EncodedStream(NamedTuple):
    """A stream's encoded data and filters, independent of the open file."""

    data: bytes
    filters: tuple[Filter, ...] = ()
    decipher: Callable[[bytes], bytes] | None = None

    def decode(self, limit: int, warn: WarningCallback) -> bytes:
        if len(self.filters) > MAX_FILTERS:
            raise OverflowError(f"more than {MAX_FILTERS} filters")
        data = self._decrypt_data()
        slow_limit = _MIN_SLOW_LIMIT_BYTES + MAX_EXPANSION_RATIO * len(data)
        for stream_filter in self.filters:
            data = _join_chunks(_apply_filter(stream_filter, data, slow_limit, warn), limit)
            if stream_filter.parameters.get("Predictor", 1) != 1:
                _check_size(len(data), min(slow_limit, MAX_PREDICTED_BYTES), " before a predictor")
                data = _reverse_predictor(data, stream_filter.parameters)
        _check_size(len(data), limit)
        return data

    def _decrypt_data(self) -> bytes:
        return self.decipher(self.data) if self.decipher else self.data

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the decrypted data, since the cipher belongs to the open document."""
        return EncodedStream, (self._decrypt_data(), self.filters)


def _apply_filter(
    stream_filter: Filter, data: bytes, slow_limit: int, warn: WarningCallback
) -> Iterable[bytes]:
    name = stream_filter.name
    if name in ("FlateDecode", "Fl"):
        return _decode_flate(data, warn)
    if name == "Crypt":
        return [data]
    if name not in _SLOW_FILTERS:
        raise ValueError(f"unknown filter {name}")
    _check_size(len(data), slow_limit, f" before {name}")
    return (
        _decode_lzw(data, early_change=0)
        if stream_filter.is_late_lzw
        else _SLOW_FILTERS[name](data)
    )


def _join_chunks(chunks: Iterable[bytes], limit: int) -> bytes:
    decoded = BytesIO()
    for chunk in chunks:
        decoded.write(chunk)
        _check_size(decoded.tell(), limit)
    return decoded.getvalue()


def _decode_flate(data: bytes, warn: WarningCallback) -> Iterator[bytes]:
    # Raw deflate, past the two-byte header: a wrong checksum is common and harmless.
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        for start in range(2, len(data), _CHUNK_BYTES):
            yield inflater.decompress(data[start : start + _CHUNK_BYTES])
            if inflater.eof:
                return
    except zlib.error:
        warn("a compressed stream is damaged")


def _decode_run_length(data: bytes) -> Iterator[bytes]:
    """ISO 32000-1, 7.4.5."""
    source = BytesIO(data)
    while (head := source.read(1)) not in (b"", b"\x80"):
        yield source.read(head[0] + 1) if head[0] < 128 else source.read(1) * (257 - head[0])


def _decode_lzw(data: bytes, early_change: int = 1) -> Iterator[bytes]:
    """ISO 32000-1, 7.4.4. pdfminer's own loop copies its table for each code, without a bound."""
    decoder = LZWDecoder(BytesIO(data))
    with suppress(EOFError, CorruptDataError):
        while True:
            bits = (len(decoder.table) + early_change).bit_length()
            yield decoder.feed(decoder.readbits(min(max(bits, _LZW_MIN_BITS), _LZW_MAX_BITS)))
            del decoder.table[1 << _LZW_MAX_BITS :]


def _decode_ascii85(data: bytes) -> Iterator[bytes]:
    """ISO 32000-1, 7.4.3. In pieces, since `a85decode` keeps an object for each group of five."""
    digits = data.translate(None, _WHITE_SPACE).removeprefix(b"<~").removeprefix(b"~")
    digits, rest = digits.partition(b"~")[0], b""
    for start in range(0, len(digits), _CHUNK_BYTES):
        chunk = rest + digits[start : start + _CHUNK_BYTES].replace(b"z", b"!!!!!")
        aligned_length = len(chunk) // 5 * 5
        yield a85decode(chunk[:aligned_length])
        rest = chunk[aligned_length:]
    yield a85decode(rest)


def _decode_ascii_hex(data: bytes) -> Iterator[bytes]:
    yield asciihexdecode(data.translate(None, _WHITE_SPACE))


_SLOW_FILTERS = {
    **dict.fromkeys(_LZW_NAMES, _decode_lzw),
    **dict.fromkeys(("RunLengthDecode", "RL"), _decode_run_length),
    **dict.fromkeys(("ASCII85Decode", "A85"), _decode_ascii85),
    **dict.fromkeys(("ASCIIHexDecode", "AHx"), _decode_ascii_hex),
}


def _reverse_predictor(data: bytes, parameters: Mapping[str, int]) -> bytes:
    pixel_bits = parameters.get("Colors", 1) * parameters.get("BitsPerComponent", 8)
    row_bits = pixel_bits * parameters.get("Columns", 1)
    if min(pixel_bits, row_bits) <= 0:
        raise ValueError("a predictor's Colors, BitsPerComponent and Columns must be positive")
    if row_bits > 64 * len(data):
        raise ValueError("a predictor's row is longer than its stream")
    if parameters["Predictor"] >= MIN_PNG_PREDICTOR:
        return reverse_png_predictor(data, (row_bits + 7) // 8, (pixel_bits + 7) // 8)
    # pdfminer runs its TIFF predictor only after a filter.
    attributes = {"Filter": LITERALS_ASCIIHEX_DECODE[0], "DecodeParms": parameters}
    return PDFStream(attributes, data.hex().encode()).get_data()


def _check_size(size: int, limit: int, context: str = "") -> None:
    if size > limit:
        limit_text = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise OverflowError(f"larger than {limit_text}{context}")
