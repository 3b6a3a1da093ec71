"""Reverses the PNG predictors (ISO 32000-1, 7.4.4.4; RFC 2083, 6), by whole rows where possible."""

from itertools import accumulate

from pdfminer.utils import paeth_predictor

MIN_PNG_PREDICTOR = 10  # the lowest /Predictor value that selects them
_NONE, _SUB, _UP, _AVERAGE, _PAETH = range(5)


def reverse_png_predictor(data: bytes, row_size: int, pixel_size: int) -> bytes:
    """Both sizes are in bytes. In `data`, each row is preceded by its filter type."""
    decoded = bytearray()
    row = bytes(row_size)
    for start in range(0, len(data), row_size + 1):
        row = _decode_row(data[start], data[start + 1 : start + 1 + row_size], row, pixel_size)
        decoded += row
    return bytes(decoded)


def _decode_row(filter_type: int, deltas: bytes, above: bytes, pixel_size: int) -> bytes:
    if filter_type == _NONE:
        return deltas
    if filter_type == _UP:
        return _add_bytewise(deltas, above[: len(deltas)])
    row = bytearray(deltas)
    if filter_type == _SUB:
        for channel in range(min(pixel_size, len(deltas))):
            sums = accumulate(deltas[channel::pixel_size])
            row[channel::pixel_size] = [total & 255 for total in sums]
    elif filter_type in (_AVERAGE, _PAETH):
        for index, (delta, up) in enumerate(zip(deltas, above, strict=False)):
            previous = index - pixel_size
            left, up_left = (row[previous], above[previous]) if previous >= 0 else (0, 0)
            is_paeth = filter_type == _PAETH
            prediction = paeth_predictor(left, up, up_left) if is_paeth else (left + up) // 2
            row[index] = (delta + prediction) & 255
    else:
        raise ValueError(f"unknown PNG filter type {filter_type}")
    return bytes(row)


def _add_bytewise(first: bytes, second: bytes) -> bytes:
    """Add modulo 256. The high bits are added by XOR, so that no carry leaves its byte."""
    a, b = int.from_bytes(first), int.from_bytes(second)
    high_bits = int.from_bytes(b"\x80" * len(first))
    return (((a & ~high_bits) + (b & ~high_bits)) ^ ((a ^ b) & high_bits)).to_bytes(len(first))
