"""Decodes pdfminer's stream objects within a size limit or a work budget."""

import zlib
from contextlib import suppress
from functools import partial
from itertools import zip_longest

from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream

from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.foreign_objects import set_state
from pdfminer_differences.pdf.budget import BYTE_COST, WorkBudget
from pdfminer_differences.pdf.damage import StreamStatus, is_truncated
from pdfminer_differences.pdf.filters import EncodedStream, Filter
from pdfminer_differences.pdf.objects import ObjectResolver

MAX_CMAP_BYTES = 8 << 20
MAX_GID_MAP_BYTES = 256 << 10  # twice what 65,536 CIDs need; each font keeps its own copy
MAX_GLYPH_BYTES = 128 << 10
_MAX_LZW_BYTES = 64 << 20
_DECODE_PARAMETER_KEYS = ("Predictor", "Colors", "Columns", "BitsPerComponent", "EarlyChange")

_INFLATE_CHUNK_BYTES = 256  # the output of a chunk that fails is lost
_CHECKSUM_BYTES = 4


def build_encoded_stream(objects: ObjectResolver, stream: PDFStream) -> EncodedStream:
    if stream.data is not None:
        return EncodedStream(stream.data)
    names = objects.get_as_list(stream.get_any(("F", "Filter")))
    parameters = objects.get_as_list(stream.get_any(("DP", "DecodeParms")))[: len(names)]
    filters = tuple(_read_filter(objects, *pair) for pair in zip_longest(names, parameters))
    decipher = partial(_decrypt_stream, stream) if stream.decipher else None
    return EncodedStream(stream.rawdata or b"", filters, decipher)


def read_stream(objects: ObjectResolver, reference: object, limit: int) -> bytes:
    """Return the decoded data, without caching it on the stream."""
    stream = objects.resolve(reference)
    if not isinstance(stream, PDFStream):
        raise ValueError("not a stream")
    return build_encoded_stream(objects, stream).decode(limit, objects.diagnostics.add)


def decode_late_lzw(stream: PDFStream) -> None:
    """Decode a stream with `/EarlyChange 0` in place, before pdfminer misreads it."""
    if stream.data is None and stream.get_any(("DP", "DecodeParms")):
        objects = ObjectResolver(FontDiagnostics(quiet=True))
        encoded_stream = build_encoded_stream(objects, stream)
        if any(stream_filter.is_late_lzw for stream_filter in encoded_stream.filters):
            stream.data = encoded_stream.decode(_MAX_LZW_BYTES, objects.diagnostics.add)
            stream.rawdata = None


def _read_filter(objects: ObjectResolver, name: object, parameters: object) -> Filter:
    dictionary = objects.get_dictionary(parameters)
    numbers = {
        key: int(objects.get_number(dictionary[key], 1))
        for key in _DECODE_PARAMETER_KEYS
        if key in dictionary
    }
    return Filter(objects.get_name(name), numbers)


def _decrypt_stream(stream: PDFStream, data: bytes) -> bytes:
    assert stream.decipher
    return stream.decipher(stream.objid or 0, stream.genno or 0, data, stream.attrs)


def decode_content(stream: PDFStream, budget: WorkBudget) -> tuple[bytes, bool]:
    """Return the decodable data, and whether it is complete. Both are cached on `stream`."""
    decode_late_lzw(stream)
    filters = stream.get_filters() if stream.data is None else []
    if filters and filters[-1][0] in LITERALS_FLATE_DECODE and not filters[-1][1]:
        names, parameters = map(list, zip(*filters, strict=True))
        entries = {**stream.attrs, "Filter": names[:-1], "DecodeParms": parameters[:-1]}
        entries.pop("F", None)
        outer = PDFStream(entries, stream.rawdata or b"", stream.decipher)
        outer.set_objid(stream.objid or 0, stream.genno or 0)
        data, is_complete = _inflate_content(
            outer.get_data(), budget.remaining_units // BYTE_COST + 1
        )
        budget.charge_completed_work(BYTE_COST * len(data))
        stream.data, stream.rawdata = data, None
        set_state(stream, StreamStatus(not is_complete))
    else:
        budget.charge_completed_work(BYTE_COST * len(stream.get_data()))
    return stream.get_data(), not is_truncated(stream)


def read_stream_with_budget(
    objects: ObjectResolver, stream: PDFStream, limit: int, budget: WorkBudget
) -> bytes:
    """Decode a stream that pdfminer does not read. An oversized one is charged `limit` bytes."""
    budget.consume_units(BYTE_COST * len(stream.rawdata or b""))
    try:
        data = read_stream(objects, stream, limit)
    except OverflowError:
        budget.charge_completed_work(BYTE_COST * limit)
        raise
    budget.charge_completed_work(BYTE_COST * len(data))
    return data


def _inflate_content(data: bytes, limit: int) -> tuple[bytes, bool]:
    """Return about `limit` inflated bytes at most, and whether the data is complete."""
    with suppress(zlib.error):
        inflater = zlib.decompressobj()
        decoded = inflater.decompress(data, limit)
        if inflater.eof or len(decoded) == limit:
            return decoded, inflater.eof
    if not data.strip():  # some writers name a filter for an empty stream
        return b"", True
    inflater, parts = zlib.decompressobj(-zlib.MAX_WBITS), []  # raw, past the two-byte header
    for start in range(2, len(data), _INFLATE_CHUNK_BYTES):
        try:
            parts.append(inflater.decompress(data[start : start + _INFLATE_CHUNK_BYTES]))
        except zlib.error:
            break
        if (limit := limit - len(parts[-1])) <= 0:
            break
        if inflater.eof:
            decoded = b"".join(parts)
            # A checksum may be left out, but one that is wrong shows that bytes have changed.
            checksum = (inflater.unused_data + data[start + _INFLATE_CHUNK_BYTES :])[
                :_CHECKSUM_BYTES
            ]
            is_absent = len(checksum.rstrip(b"\0\r\n")) < _CHECKSUM_BYTES
            return decoded, is_absent or checksum == zlib.adler32(decoded).to_bytes(
                _CHECKSUM_BYTES, "big"
            )
    # A writer that flushes and never finishes ends with an empty stored block.
    return b"".join(parts), data.rstrip(b"\r\n").endswith(b"\0\0\xff\xff")
