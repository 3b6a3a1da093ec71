"""Graphics objects other than text: paths, images and shadings (ISO 32000-1, 8.2)."""

from itertools import batched
from math import dist, hypot
from typing import Literal, NamedTuple

from pdfminer_differences.content.model import GraphicsState, MarkedContent
from pdfminer_differences.geometry import IDENTITY, BBox, Matrix, intersect_bboxes
from pdfminer_differences.pdf.path import Path

Point = tuple[float, float]
GraphicsObjectKind = Literal["fill", "stroke", "image", "shading"]
UNIT_SQUARE = Path(b"0 0 1 1 re")
EMPTY_PATH = Path(b"")
_AXIS_TOLERANCE_PT = 0.01  # by which a side may deviate from an axis


class Subpath(NamedTuple):
    """One subpath, in page space."""

    operators: str  # a letter for each of its segments
    points: list[Point]  # control points included

    @property
    def bbox(self) -> BBox:
        xs, ys = zip(*self.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @property
    def is_rectangle(self) -> bool:
        """True for an axis-aligned rectangle."""
        if self.operators.rstrip("h") not in ("mlll", "mllll"):
            return False
        sides = zip(self.points, [*self.points[1:], self.points[0]], strict=True)
        is_axis_aligned = all(
            min(abs(a[0] - b[0]), abs(a[1] - b[1])) < _AXIS_TOLERANCE_PT for a, b in sides
        )
        (x0, y0), _, (x2, y2) = self.points[:3]
        is_closed = not self.points[4:] or dist(self.points[0], self.points[4]) < _AXIS_TOLERANCE_PT
        return is_axis_aligned and is_closed and x0 != x2 and y0 != y2


class GraphicsObject:
    """A painted path, image or shading. Its geometry is computed on first use."""

    __slots__ = ("_bbox", "_subpaths", "graphics_state", "kind", "marked_content", "matrix", "path")

    def __init__(
        self,
        kind: GraphicsObjectKind,
        path: Path,
        matrix: Matrix,
        state: GraphicsState,
        marked_content: MarkedContent,
    ) -> None:
        self.kind = kind
        self.path = path
        self.matrix = matrix
        self.graphics_state = state
        self.marked_content = marked_content
        self._bbox: BBox | None = None
        self._subpaths: list[Subpath] | None = None

    @property
    def subpaths(self) -> list[Subpath]:
        if self._subpaths is None:
            self._subpaths = build_subpaths(self.path, self.matrix)
        return self._subpaths

    @property
    def bbox(self) -> BBox | None:
        """The bbox, or None for an empty path. A shading fills the clipping path."""
        if self._bbox is None:
            is_shading = self.kind == "shading"
            self._bbox = (
                self.graphics_state.clip
                if is_shading
                else compute_path_bbox(self.path, self.matrix)
            )
        return self._bbox

    @property
    def has_one_subpath(self) -> bool:
        """Parses no number. If True, `bbox` is that of the subpath."""
        return len(self.path.operators.translate(None, b"lcvyh")) == 1

    @property
    def subpath_bboxes(self) -> list[BBox]:
        if not self.has_one_subpath:
            return [subpath.bbox for subpath in self.subpaths]
        return [bbox] if (bbox := self.bbox) else []

    @property
    def scale(self) -> float:
        """The larger of the scale factors of `matrix` along the two axes."""
        a, b, c, d, _, _ = self.matrix
        return max(hypot(a, b), hypot(c, d))

    @property
    def stroke_radius(self) -> float:
        """Half the line width in page space; 0 unless it is a stroke."""
        return abs(self.graphics_state.line_width) * self.scale / 2 if self.kind == "stroke" else 0

    @property
    def has_curves(self) -> bool:
        return self.path.has_curves

    @property
    def is_rectangle(self) -> bool:
        return len(self.subpaths) == 1 and self.subpaths[0].is_rectangle

    @property
    def is_upright_box(self) -> bool:
        """True for one `re` operation, neither rotated nor skewed. Parses no number."""
        return self.path.operators == b"r" and not (self.matrix[1] or self.matrix[2])


def build_subpaths(path: Path, matrix: Matrix) -> list[Subpath]:
    a, b, c, d, e, f = matrix
    subpaths = []
    for operators, coordinates in path.parse_subpaths():
        pairs = batched(coordinates, 2, strict=True)
        points = [(a * x + c * y + e, b * x + d * y + f) for x, y in pairs]
        subpaths.append(Subpath(operators, points))
    return subpaths


def compute_path_bbox(path: Path, matrix: Matrix) -> BBox | None:
    """Return the bbox of `path` in page space, or None if it has no subpath."""
    a, b, c, d, e, f = matrix
    if (a and c) or (b and d):  # the transformed bbox would be too large
        points = [point for subpath in build_subpaths(path, matrix) for point in subpath.points]
        return Subpath("", points).bbox if points else None
    if not (bbox := path.bbox):
        return None
    left, bottom, right, top = bbox
    x0, x1 = a * left + c * bottom + e, a * right + c * top + e
    y0, y1 = b * left + d * bottom + f, b * right + d * top + f
    if x0 > x1:
        x0, x1 = x1, x0
    return (x0, y0, x1, y1) if y0 <= y1 else (x0, y1, x1, y0)


def intersect_clip(
    state: GraphicsState, path: Path, matrix: Matrix, is_even_odd: bool
) -> GraphicsState:
    """Return `state` with its clipping path intersected with `path` (8.5.4)."""
    if not (bbox := compute_path_bbox(path, matrix)):
        return state
    clip = intersect_bboxes(state.clip, bbox)
    if not path.has_curves:
        subpaths = build_subpaths(path, matrix)
        if len(subpaths) == 1 and subpaths[0].is_rectangle:
            return state._replace(clip=clip)
    clip_path = (path, matrix, is_even_odd) if state.clip_is_exact else None
    return state._replace(clip=clip, clip_is_exact=False, clip_path=clip_path)


class AnnotationObject(GraphicsObject):
    """An object that can cover text or be its background, but is excluded from layout."""


def build_annotation_object(graphics_object: GraphicsObject) -> AnnotationObject:
    """An image with transparency is a watermark or a signature, and must not count as a scan."""
    image = graphics_object.graphics_state.image
    if image and not image.is_opaque and graphics_object.bbox:
        graphics_object = build_unknown_object(
            intersect_bboxes(graphics_object.bbox, graphics_object.graphics_state.clip)
        )
    return AnnotationObject(
        graphics_object.kind,
        graphics_object.path,
        graphics_object.matrix,
        graphics_object.graphics_state,
        graphics_object.marked_content,
    )


def build_unknown_object(bbox: BBox) -> GraphicsObject:
    """Return a shape that covers nothing, and makes the background colour in `bbox` unknown."""
    return GraphicsObject(
        "shading", EMPTY_PATH, IDENTITY, GraphicsState(clip=bbox, is_masked=True), MarkedContent()
    )
