"""Reads the dictionary of an image XObject or an inline image (ISO 32000-1, 8.9)."""

from functools import cached_property

from pdfminer.pdftypes import PDFStream

from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.pdf.budget import WorkBudget
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.resource_types import ColorSpace, ImageProperties
from pdfminer_differences.pdf.streams import read_stream_with_budget

MAX_SAMPLE_BYTES = 4 << 20


def read_image_properties(
    objects: ObjectResolver, stream: PDFStream, space: ColorSpace, budget: WorkBudget
) -> ImageProperties:
    """`budget` is charged only if the samples are decoded."""

    def get_integer(*keys: str) -> int:
        return int(objects.get_number(stream.get_any(keys)))

    is_stencil = objects.resolve(stream.get_any(("IM", "ImageMask"))) is True
    has_mask = any(objects.resolve(stream.get(key)) is not None for key in ("SMask", "Mask"))
    # Viewers skip an image with no data or an undefined colour space. JPEG 2000 data has its own.
    filters = map(objects.get_name, objects.get_as_list(stream.get("Filter")))
    has_color = space.is_solid or ("ColorSpace" not in stream and "JPXDecode" in filters)
    is_marking = has_color and bool(stream.rawdata or stream.data)
    return ImageProperties(
        is_opaque=is_marking and not (is_stencil or has_mask or get_integer("SMaskInData")),
        width=get_integer("W", "Width"),
        height=get_integer("H", "Height"),
        components=1 if is_stencil else space.component_count,
        bits_per_component=1 if is_stencil else get_integer("BPC", "BitsPerComponent"),
        read_samples=_SampleReader(objects, stream, budget),
    )


class _SampleReader:
    """Decodes on the first call. It is cheaper to create than a `functools.cache` wrapper."""

    def __init__(self, objects: ObjectResolver, stream: PDFStream, budget: WorkBudget) -> None:
        self._objects, self._stream, self._budget = objects, stream, budget

    def __call__(self) -> bytes | None:
        return self._samples

    @cached_property
    def _samples(self) -> bytes | None:
        try:
            return read_stream_with_budget(
                self._objects, self._stream, MAX_SAMPLE_BYTES, self._budget
            )
        except Exception as error:  # an image codec, a size limit, or an error of a filter
            log_skipped("image samples", error)
            return None
