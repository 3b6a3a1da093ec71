"""The resources of a Type 3 glyph procedure: image masks (ISO 32000-1, 8.9.6.2)."""

from functools import partial
from typing import Any

from pdfminer.pdftypes import LITERALS_CCITTFAX_DECODE, PDFStream
from pdfminer.psparser import PSLiteral, literal_name

from pdfminer_differences.geometry import INFINITE_BBOX, BBox
from pdfminer_differences.pdf.ccitt import decode_group4
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.resource_types import (
    ColorSpace,
    ExtGState,
    ImageProperties,
    ImageXObject,
    LoadedFont,
    PropertyList,
)
from pdfminer_differences.pdf.streams import MAX_GLYPH_BYTES, read_stream

_INVERT_BITS = bytes(range(255, -1, -1))


class GlyphResources:
    """A `ResourceProvider` that has only one-bit images. A font or a form raises ValueError.

    In the samples of its images a set bit is painted, and each row fills whole bytes.
    """

    def __init__(self, objects: ObjectResolver, resources: object) -> None:
        self._objects = objects
        self._xobjects = objects.get_dictionary(objects.get_dictionary(resources).get("XObject"))

    def get_font(self, name: object) -> LoadedFont:
        raise ValueError("it draws text")

    def get_xobject(self, name: object) -> ImageXObject:
        """A form is refused, since its cost is unbounded."""
        key = literal_name(name) if isinstance(name, PSLiteral) else ""
        stream = self._objects.resolve(self._xobjects.get(key))
        if not isinstance(stream, PDFStream) or "Width" not in stream:
            raise ValueError("it draws a form")
        return ImageXObject(False, self._read_image(stream))

    def read_inline_image(self, entries: dict[str, Any], data: bytes) -> ImageProperties:
        return self._read_image(PDFStream(entries, data))

    def _read_image(self, stream: PDFStream) -> ImageProperties:
        objects = self._objects
        if objects.get_number(stream.get_any(("BPC", "BitsPerComponent")), 1) != 1:
            raise ValueError("it draws an image")
        width = int(objects.get_number(stream.get_any(("W", "Width"))))
        height = int(objects.get_number(stream.get_any(("H", "Height"))))
        read_samples = partial(_read_mask_rows, objects, stream, width, height)
        return ImageProperties(False, width, height, 1, 1, read_samples)

    # Colour, transparency and marked content do not affect a glyph's shape.

    def get_ext_gstate(self, name: object) -> ExtGState:
        return ExtGState({}, None)

    def get_property_list(self, tag: str, operand: object) -> PropertyList:
        return PropertyList()

    def get_color_space(self, name: object) -> ColorSpace:
        return ColorSpace()

    def find_pattern(self, name: object) -> None:
        return None

    def find_soft_mask(self, name: object) -> None:
        return None

    def get_page_bbox(self) -> BBox:
        return INFINITE_BBOX

    def report_font_error(self, font_name: str, error: Exception) -> None:
        raise error


def _read_mask_rows(objects: ObjectResolver, stream: PDFStream, width: int, height: int) -> bytes:
    size = (width + 7) // 8 * height
    data = _decode_samples(objects, stream, width, height)
    # A sample of 0 is painted, unless /Decode inverts the samples.
    if objects.get_numbers(stream.get_any(("D", "Decode")))[:1] != [1]:
        data = data.translate(_INVERT_BITS)
    return data[:size].ljust(size, b"\0")


def _decode_samples(objects: ObjectResolver, stream: PDFStream, width: int, height: int) -> bytes:
    filters = objects.get_as_list(stream.get_any(("F", "Filter")))
    if not filters or filters[-1] not in LITERALS_CCITTFAX_DECODE or stream.data is not None:
        return read_stream(objects, stream, MAX_GLYPH_BYTES)
    fax_stream = PDFStream({"Filter": filters[:-1]}, stream.rawdata or b"", stream.decipher)
    fax_stream.objid, fax_stream.genno = stream.objid, stream.genno
    decode_parms = objects.get_as_list(stream.get_any(("DP", "DecodeParms")))
    parameters = objects.get_dictionary(decode_parms[-1]) if decode_parms else {}
    if objects.get_number(parameters.get("K")) >= 0:
        raise ValueError("it uses Group 3 fax coding")
    data = decode_group4(
        read_stream(objects, fax_stream, MAX_GLYPH_BYTES),
        width,
        height,
        is_byte_aligned=bool(parameters.get("EncodedByteAlign")),
    )
    return data.translate(_INVERT_BITS) if parameters.get("BlackIs1") else data
