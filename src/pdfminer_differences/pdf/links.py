"""The areas of a page's link and strike-out annotations (ISO 32000-1, 12.5.6.5 and 12.5.6.10)."""

import re
from collections.abc import Iterator
from itertools import batched, islice
from typing import NamedTuple

from pdfminer_differences.geometry import BBox, Matrix, transform_bbox
from pdfminer_differences.pdf.annotations import is_displayed
from pdfminer_differences.pdf.objects import ObjectResolver, PdfDictionary, read_rectangle
from pdfminer_differences.pdf.text_strings import decode_text_string

_MAX_AREA_COUNT = 4000  # per page; an index in small type has about a thousand links
_MAX_URI_BYTES = 8000  # RFC 9110, 4.1
# Other schemes can run scripts or open local files.
_ALLOWED_URI = re.compile(r"(?ai:https?://|mailto:)[^\0-\x1f\x7f-\x9f]+")


class AnnotatedArea(NamedTuple):
    bbox: BBox  # in page space
    link_target: str | None  # None for a strike-out annotation


def read_annotated_areas(
    objects: ObjectResolver, annots: object, matrix: Matrix
) -> list[AnnotatedArea]:
    """Return the areas of the array `annots`. `matrix` maps default user space to the page."""
    annotations = map(objects.get_dictionary, objects.get_array(annots)[:_MAX_AREA_COUNT])
    areas = (area for own in annotations for area in _iter_areas(objects, own, matrix))
    return list(islice(areas, _MAX_AREA_COUNT))


def _iter_areas(
    objects: ObjectResolver, annotation: PdfDictionary, matrix: Matrix
) -> Iterator[AnnotatedArea]:
    subtype = objects.get_name(annotation.get("Subtype"))
    target = _read_link_target(objects, annotation) if subtype == "Link" else None
    if (target or subtype == "StrikeOut") and is_displayed(objects, annotation):
        numbers = objects.get_numbers(annotation.get("QuadPoints"))
        bboxes = [
            (min(quad[::2]), min(quad[1::2]), max(quad[::2]), max(quad[1::2]))
            for quad in batched(numbers, 8, strict=False)
            if len(quad) == 8
        ]
        for bbox in bboxes or [read_rectangle(objects, annotation.get("Rect"))]:
            yield AnnotatedArea(transform_bbox(bbox, matrix), target)


def _read_link_target(objects: ObjectResolver, annotation: PdfDictionary) -> str | None:
    uri = objects.resolve(objects.get_dictionary(annotation.get("A")).get("URI"))
    if not isinstance(uri, bytes) or len(uri) > _MAX_URI_BYTES:
        return None
    try:  # the standard requires ASCII, but producers write UTF-8 or a text string
        target = uri.decode("utf-8-sig")
    except UnicodeDecodeError:
        target = decode_text_string(uri)
    target = target.strip("\0 \t\r\n")
    return target if _ALLOWED_URI.fullmatch(target) else None
