"""What viewers paint for an annotation that has no appearance stream (ISO 32000-1, 12.5.6).

Only paint that can cover text or be its background is generated. A Redact annotation has none:
its /IC fills the region only after the redaction is applied (12.5.6.23)."""

from itertools import batched

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import GraphicsState, MarkedContent
from pdfminer_differences.geometry import BBox, Matrix, transform_bbox
from pdfminer_differences.pdf.lexer import Operation
from pdfminer_differences.pdf.objects import ObjectResolver, PdfDictionary, read_rectangle
from pdfminer_differences.pdf.path import build_path
from pdfminer_differences.pdf.resource_types import Color

_STROKED_SUBTYPES = ("Ink", "Line", "PolyLine")
PAINTED_SUBTYPES = frozenset(
    {"Widget", "FreeText", "Square", "Circle", "Polygon", "Highlight", *_STROKED_SUBTYPES}
)
# PDFium does not draw these without an appearance stream, so they are a background but no cover.
_VIEWER_DEPENDENT_SUBTYPES = ("Line", "PolyLine", "Polygon")
_ARC_CONTROL = 0.5523  # distance of a quarter circle's Bézier control points, in radii

_BLACK_COLORS = ((0,), (0, 0, 0), (0, 0, 0, 1))
_ICON_SUBTYPES = ("Text", "FileAttachment", "Sound")
_MAX_ICON_SIZE_PT = 36  # viewers' icons measure 16 to 32


def build_default_appearance(
    objects: ObjectResolver, annotation: PdfDictionary, to_page: Matrix, *, may_cover: bool
) -> list[GraphicsObject]:
    """Unless `may_cover`, the shapes are only a background."""
    subtype = objects.get_name(annotation.get("Subtype"))
    color = read_color(objects, _get_color_entry(objects, annotation, subtype))
    if color is None:
        return []
    # /CA is the opacity of markup annotations, and a widget is not one (table 170).
    alpha = 1 if subtype == "Widget" else objects.get_number(annotation.get("CA"), 1)
    state = GraphicsState(
        fill=color,
        stroke=color,
        fill_alpha=alpha,
        stroke_alpha=alpha,
        is_blended=not may_cover or subtype in _VIEWER_DEPENDENT_SUBTYPES,
        clip=transform_bbox(read_rectangle(objects, annotation.get("Rect")), to_page),
    )
    paths = _build_paths(objects, annotation, subtype)
    if subtype not in _STROKED_SUBTYPES:
        return [
            GraphicsObject("fill", build_path(path), to_page, state, MarkedContent())
            for path in paths
        ]
    border = objects.get_dictionary(annotation.get("BS"))
    # /Border is [horizontal radius, vertical radius, width, dashes], and /BS overrides it.
    legacy_border = [] if border else objects.get_array(annotation.get("Border"))
    state = state._replace(
        line_width=objects.get_number(
            legacy_border[2] if legacy_border[2:] else border.get("W"), 1
        ),
        is_dashed=objects.get_name(border.get("S")) == "D" or any(legacy_border[3:]),
    )
    return [
        GraphicsObject("stroke", build_path(path), to_page, state, MarkedContent())
        for path in paths
    ]


def read_color(objects: ObjectResolver, value: object) -> Color:
    """Return None for an absent or empty array, which means transparent (table 164)."""
    components = objects.get_numbers(value)
    return tuple(components) if len(components) in (1, 3, 4) else None


def _get_color_entry(objects: ObjectResolver, annotation: PdfDictionary, subtype: str) -> object:
    if subtype == "Widget":
        return objects.get_dictionary(annotation.get("MK")).get("BG")
    return annotation.get("IC" if subtype in ("Square", "Circle", "Polygon") else "C")


def _build_paths(
    objects: ObjectResolver, annotation: PdfDictionary, subtype: str
) -> list[list[Operation]]:
    match subtype:
        case "Ink":
            strokes = objects.get_array(annotation.get("InkList"))
            return [_build_polyline(objects.get_numbers(stroke)) for stroke in strokes]
        case "Line":
            return [_build_polyline(objects.get_numbers(annotation.get("L")))]
        case "Polygon" | "PolyLine":
            return [_build_polyline(objects.get_numbers(annotation.get("Vertices")))]
        case "Highlight":
            numbers = objects.get_numbers(annotation.get("QuadPoints"))
            quads = (quad for quad in batched(numbers, 8, strict=False) if len(quad) == 8)
            return [_build_quadrilateral(quad) for quad in quads]
    x0, y0, x1, y1 = bbox = _get_inner_bbox(objects, annotation)
    if x0 >= x1 or y0 >= y1:
        return []
    return [_build_ellipse(bbox) if subtype == "Circle" else [("re", [x0, y0, x1 - x0, y1 - y0])]]


def _get_inner_bbox(objects: ObjectResolver, annotation: PdfDictionary) -> BBox:
    """Return /Rect without the margins in /RD. A callout line lies in those margins."""
    x0, y0, x1, y1 = bbox = read_rectangle(objects, annotation.get("Rect"))
    match objects.get_numbers(annotation.get("RD")):
        case [left, top, right, bottom]:
            # Producers disagree about the order of the vertical margins.
            vertical = max(top, bottom)
            return x0 + left, y0 + vertical, x1 - right, y1 - vertical
    return bbox


def _build_polyline(coordinates: list[float]) -> list[Operation]:
    points = zip(coordinates[::2], coordinates[1::2], strict=False)
    return [("l" if index else "m", [x, y]) for index, (x, y) in enumerate(points)]


def _build_quadrilateral(quad: tuple[float, ...]) -> list[Operation]:
    """The standard lists the corners around the outline, and Acrobat lists them in a Z."""
    x1, y1, x2, y2, x3, y3, x4, y4 = quad
    is_z_order = (x2 - x1) * (x4 - x3) + (y2 - y1) * (y4 - y3) > 0
    return _build_polyline([x1, y1, x2, y2, x4, y4, x3, y3] if is_z_order else list(quad))


def _build_ellipse(bbox: BBox) -> list[Operation]:
    x0, y0, x1, y1 = bbox
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    dx, dy = _ARC_CONTROL * (x1 - x), _ARC_CONTROL * (y1 - y)
    return [
        ("m", [x1, y]),
        ("c", [x1, y + dy, x + dx, y1, x, y1]),
        ("c", [x - dx, y1, x0, y + dy, x0, y]),
        ("c", [x0, y - dy, x - dx, y0, x, y0]),
        ("c", [x + dx, y0, x1, y - dy, x1, y]),
    ]


def apply_blending(
    objects: ObjectResolver, annotation: PdfDictionary, graphics_objects: list[GraphicsObject]
) -> None:
    """Update the graphics state of the objects that `annotation` has drawn."""
    subtype = objects.get_name(annotation.get("Subtype"))
    # Viewers multiply a highlight with the page, and black times any colour is black.
    is_black_highlight = (
        subtype == "Highlight"
        and read_color(objects, annotation.get("C")) in _BLACK_COLORS
        and objects.get_number(annotation.get("CA"), 1) >= 1
    )
    is_blended = (
        subtype == "Highlight"
        or objects.get_name(annotation.get("BM")) not in ("", "Normal", "Compatible")
        or (subtype in _ICON_SUBTYPES and _has_icon_size(objects, annotation))
    )
    for graphics_object in graphics_objects if is_blended else ():
        if is_black_highlight and graphics_object.graphics_state.fill in _BLACK_COLORS:
            graphics_object.graphics_state = graphics_object.graphics_state._replace(
                is_blended=False, in_translucent_group=False
            )
        else:
            graphics_object.graphics_state = graphics_object.graphics_state._replace(
                is_blended=True
            )


def _has_icon_size(objects: ObjectResolver, annotation: PdfDictionary) -> bool:
    """An icon keeps its size on screen (12.5.6.4), so zooming in shows the text under it."""
    x0, y0, x1, y1 = read_rectangle(objects, annotation.get("Rect"))
    return max(x1 - x0, y1 - y0) <= _MAX_ICON_SIZE_PT
