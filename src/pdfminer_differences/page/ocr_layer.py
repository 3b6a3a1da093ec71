"""Detects images and outlines that depict text, such as the scan under an OCR layer."""

from collections.abc import Sequence
from math import hypot

from pdfminer_differences.content.graphics_objects import GraphicsObject, Subpath
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import BBox, compute_area, contains_bbox, intersect_bboxes
from pdfminer_differences.page.spatial_index import SpatialIndex

_MIN_SCAN_AREA_RATIO = 0.5  # the fraction of the page that images cover
_MIN_LETTER_SIZE_EM, _MAX_LETTER_SIZE_EM = 0.2, 3  # relative to the font size
_MAX_SUBPATH_COUNT = 200  # a larger path counts as an illustration; this bounds the cost per run
_MAX_LEGIBLE_PIXEL_SIZE = 4  # points; at 18 dpi a letter of body text has two or three pixels
_MAX_DECODED_PIXEL_COUNT = 2_000_000  # bounds the cost of decoding one image


def is_scan(graphics_objects: Sequence[GraphicsObject], page_bbox: BBox) -> bool:
    """Return True if images cover most of `page_bbox`."""
    bboxes = (
        graphics_object.bbox
        for graphics_object in graphics_objects
        if graphics_object.kind == "image"
    )
    return sum(
        compute_area(intersect_bboxes(bbox, page_bbox)) for bbox in bboxes if bbox
    ) > _MIN_SCAN_AREA_RATIO * compute_area(page_bbox)


def is_ocr_layer(
    glyphs: Sequence[Glyph], graphics_objects: Sequence[GraphicsObject], page_bbox: BBox
) -> bool:
    """Return True if the page is a scan, and most `glyphs` are invisible or under the image."""
    if not (glyphs and is_scan(graphics_objects, page_bbox)):
        return False
    images = [
        (index, graphics_object.bbox)
        for index, graphics_object in enumerate(graphics_objects)
        if graphics_object.kind == "image" and graphics_object.bbox
    ]
    index, largest_bbox = max(images, key=lambda image: compute_area(image[1]))
    hidden_count = sum(
        not glyph.run.graphics_state.text_colors
        or (
            glyph.run.preceding_object_count <= index
            and contains_bbox(largest_bbox, glyph.page_bbox)
        )
        for glyph in glyphs
    )
    return 2 * hidden_count > len(glyphs)


def is_featureless(graphics_object: GraphicsObject) -> bool:
    """Return True if the image cannot depict text: it is too coarse, or has a single color."""
    image = graphics_object.graphics_state.image
    if not image or min(image.width, image.height) < 1:
        return False
    a, b, c, d, _, _ = graphics_object.matrix
    if max(hypot(a, b) / image.width, hypot(c, d) / image.height) > _MAX_LEGIBLE_PIXEL_SIZE:
        return True
    pixel_bits = image.components * image.bits_per_component
    if pixel_bits < 1 or image.width * image.height > _MAX_DECODED_PIXEL_COUNT:
        return False
    return _is_uniform(image.read_samples() or b"", image.width, image.height, pixel_bits)


def _is_uniform(samples: bytes, width: int, height: int, pixel_bits: int) -> bool:
    """Each row is padded to a whole number of bytes (ISO 32000-1, 8.9.3)."""
    padding_bits = -width * pixel_bits % 8
    row_size = (width * pixel_bits + padding_bits) // 8
    if len(samples) < row_size * height:
        return False
    starts = range(0, row_size * height, row_size)
    rows = (int.from_bytes(samples[start : start + row_size]) >> padding_bits for start in starts)
    first = next(rows)
    # A row repeats one pixel if it is the same without its last pixel as without its first.
    is_constant = first >> pixel_bits == first & ((1 << (width - 1) * pixel_bits) - 1)
    return is_constant and all(row == first for row in rows)


def count_glyphs_under_images(
    glyphs: Sequence[Glyph], graphics_objects: Sequence[GraphicsObject], page_bbox: BBox
) -> int:
    """Count the painted glyphs that a later image may hide, or may depict.

    Invisible text declares itself an OCR layer. A translucent or blended image hides nothing.
    """
    images = [
        (intersect_bboxes(graphics_object.bbox, graphics_object.graphics_state.clip), index)
        for index, graphics_object in enumerate(graphics_objects)
        if graphics_object.kind == "image" and graphics_object.bbox
        if graphics_object.graphics_state.fill_alpha >= 1
        and graphics_object.graphics_state.has_normal_compositing
    ]
    if not images:
        return 0
    spatial_index, count = SpatialIndex(images, page_bbox), 0
    for glyph in glyphs:
        if glyph.text.strip() and glyph.run.graphics_state.text_colors:
            x0, y0, x1, y1 = glyph.page_bbox
            x, y = (x0 + x1) / 2, (y0 + y1) / 2
            indices = spatial_index.find_items((x, y, x, y))
            count += bool(indices and indices[-1] >= glyph.run.preceding_object_count)
    return count


def can_depict_letters(graphics_object: GraphicsObject, em: float) -> bool:
    """Return True for an image, a shading, a pattern, or a path with a letter-sized subpath."""
    if graphics_object.kind in ("image", "shading") or (
        graphics_object.kind == "fill" and not graphics_object.graphics_state.fill_is_solid
    ):
        return True
    subpaths = graphics_object.subpaths
    return len(subpaths) > _MAX_SUBPATH_COUNT or any(
        _can_be_letter(subpath, em) for subpath in subpaths
    )


def _can_be_letter(subpath: Subpath, em: float) -> bool:
    """Compare `subpath` with the size `em`. A rectangle counts only as a vertical stem."""
    x0, y0, x1, y1 = subpath.bbox
    width, height = x1 - x0, y1 - y0
    if subpath.is_rectangle or not subpath.points[2:]:
        return 0 < width < height < em and height > _MIN_LETTER_SIZE_EM * em
    return _MIN_LETTER_SIZE_EM * em < min(width, height) < _MAX_LETTER_SIZE_EM * em
