"""Renders pages with PDFium. Importing this module requires the extra `render`."""

from collections.abc import Iterable
from io import BytesIO
from math import atan2, degrees
from typing import Any

import pypdfium2
from PIL import Image

from pdfminer_differences.diagnostics import describe_error, logger
from pdfminer_differences.geometry import transform_bbox
from pdfminer_differences.report.layout_page.model import PageSummary

_LONG_SIDE_PIXELS = 1800  # about 150 dpi on A4; it also bounds the memory for a large page


def render_page_images(
    data: bytes, password: str, pages: Iterable[PageSummary], page_count: int | None
) -> dict[int, bytes]:
    """Return a WebP image by page number. A page that PDFium cannot render has none.

    `page_count`, if given, is the number of pages that PDFium must find in the PDF `data`.
    """
    try:
        document = pypdfium2.PdfDocument(data, password)
    except pypdfium2.PdfiumError as error:
        logger.warning("no page is rendered: %s", describe_error(error))
        return {}
    images = {}
    with document:
        if page_count not in (None, len(document)):
            logger.warning(
                "no page is rendered: PDFium finds %d pages, not %d", len(document), page_count
            )
            return {}
        document.init_forms()
        for page in pages:
            try:
                images[page.number] = _render_page(document[page.number - 1], page)
            except (pypdfium2.PdfiumError, ValueError) as error:
                logger.warning("page %d is not rendered: %s", page.number, describe_error(error))
    return images


def _render_page(source: Any, page: PageSummary) -> bytes:
    """Render with our crop box and rotation, since PDFium resolves invalid ones differently."""
    a, b, c, d, e, f = page.matrix  # a rotation and a translation, so it inverts by transposition
    crop_box = transform_bbox(page.crop_box, (a, c, b, d, -a * e - b * f, -c * e - d * f))
    source.set_mediabox(*crop_box)
    source.set_cropbox(*crop_box)
    source.set_rotation(round(degrees(atan2(c, a))) % 360)
    image: Image.Image = source.render(_LONG_SIDE_PIXELS / max(source.get_size())).to_pil()
    output = BytesIO()
    image.save(output, "WEBP", quality=75, method=1)
    source.close()
    return output.getvalue()
