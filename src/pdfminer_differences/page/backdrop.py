"""Finds the graphics objects and glyphs that are painted under and over a position on the page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.content.regions import ScanBudget
from pdfminer_differences.geometry import (
    BBox,
    compute_area,
    contains_bbox,
    expand_bbox,
    intersect_bboxes,
)
from pdfminer_differences.page.covers import (
    MIN_THICKNESS,
    Cover,
    build_cover,
    compute_painted_bbox,
    is_thick,
)
from pdfminer_differences.page.ocr_layer import is_scan
from pdfminer_differences.page.spatial_index import LazySpatialIndex, SpatialIndex
from pdfminer_differences.pdf.resource_types import Color

_MAX_SUBPATH_COUNT = 50  # a longer path is approximated by its bbox, which bounds the cost
_MAX_SEGMENT_COUNT = 7 * _MAX_SUBPATH_COUNT  # a rectangle takes up to `m l l l l h m`
_COLOR_TOLERANCE = 0.005  # about one step of 255
_MAX_COMPARED_COLORS = 50  # above this, a spatial query is faster than comparing each color
WHITE = (1.0,)


class PaintedObject(NamedTuple):
    index_on_page: int  # among the page's graphics objects
    bbox: BBox  # after clipping
    graphics_object: GraphicsObject
    is_solid: bool  # it fills all of `bbox` with one opaque color


class BackdropIndex:
    """Queries return items in painting order, or None where there are too many to search.

    Only the bbox of an object is read, unless the object is near a queried position.
    """

    def __init__(
        self, glyphs: Sequence[Glyph], graphics_objects: Sequence[GraphicsObject], page_bbox: BBox
    ) -> None:
        self._glyphs, self._graphics_objects, self._page_bbox = glyphs, graphics_objects, page_bbox
        self._is_background: dict[Color, bool] = {}
        # It has no reference to `self`, so the indexes form no reference cycle.
        self._parts = _PartBuilder(graphics_objects, page_bbox)

    def can_be_background(self, color: Color) -> bool:
        """Return False if neither the page nor any opaque rectangle has `color`."""
        if color not in self._is_background:
            self._is_background[color] = are_colors_equal(color, WHITE) or self._has_rectangle(
                color
            )
        return self._is_background[color]

    def can_be_background_at(self, color: Color, bbox: BBox, end_index: int) -> bool:
        """Return False if the top rectangle at `bbox` before `end_index` has another color.

        Without such a rectangle, the page's color counts.
        """
        if not self.can_be_background(color):
            return False
        if (rectangles := self._rectangle_covers.find_items(bbox)) is None:
            return True
        below = [cover.graphics_object for cover in rectangles if cover.index < end_index]
        return are_colors_equal(color, below[-1].graphics_state.fill if below else WHITE)

    def can_have_covers(self, bbox: BBox, start_index: int) -> bool:
        """Return False if no object from `start_index` on can be a cover level with `bbox`."""
        return (
            start_index < len(self._graphics_objects)
            and start_index <= self._last_cover_index
            # Both indexes of covers have the same sources.
            and self._rectangle_covers.has_later_source(bbox, start_index)
        )

    def find_cover_rectangles(self, bbox: BBox, start_index: int) -> list[Cover]:
        """Like `find_covers`, but split into rectangles, since a border does not fill its bbox."""
        covers = self.find_covers(bbox, start_index)
        return [part for cover in covers for part in cover.split_into_rectangles(bbox)]

    def find_covers(self, bbox: BBox, start_index: int, *, is_painted: bool = True) -> list[Cover]:
        """Return the covers whose bbox intersects `bbox`, from object `start_index` on.

        Unless `is_painted`, an image of the size of a scan is no cover: `bbox` holds its OCR layer.
        """
        if not self.can_have_covers(bbox, start_index):
            return []
        rectangles = [
            cover
            for cover in self._rectangle_covers.find_items(bbox) or ()
            if cover.index >= start_index
        ]
        others = [
            cover
            for cover in self._other_covers.find_items(bbox) or ()
            if cover.index >= start_index
            and (is_painted or not is_scan([cover.graphics_object], self._page_bbox))
            and cover.hides_text
        ]
        return sorted(rectangles + others, key=attrgetter("index")) if others else rectangles

    def find_objects(self, bbox: BBox) -> list[PaintedObject] | None:
        candidates = self._object_index.find_items(bbox)
        return candidates and [
            part for part in candidates if not _is_stroke_outside(part.graphics_object, bbox)
        ]

    def find_glyphs(self, bbox: BBox) -> list[Glyph] | None:
        return self._glyph_index.find_items(bbox)

    def _has_rectangle(self, color: Color) -> bool:
        """Return True if an opaque rectangle may have `color`. Other colors cost no geometry."""
        return len(self._fills_by_color) > _MAX_COMPARED_COLORS or any(
            _can_be_cover(self._graphics_objects[index])
            and self._parts.list_rectangle_covers(index)
            for fill, indices in self._fills_by_color.items()
            if are_colors_equal(color, fill)
            for index in indices
        )

    @cached_property
    def _cover_bboxes(self) -> dict[int, BBox]:
        """The unclipped bbox of each object that can be a cover, by index."""
        return {
            index: bbox
            for index, graphics_object in enumerate(self._graphics_objects)
            if _can_be_cover(graphics_object) and (bbox := compute_painted_bbox(graphics_object))
        }

    @cached_property
    def _last_cover_index(self) -> int:
        indices = reversed(range(len(self._graphics_objects)))
        return next(
            (index for index in indices if _can_be_cover(self._graphics_objects[index])), -1
        )

    @cached_property
    def _fills_by_color(self) -> dict[Color, list[int]]:
        """The indices of the fills of each color."""
        indices = defaultdict(list)
        for index, graphics_object in enumerate(self._graphics_objects):
            if graphics_object.kind == "fill":
                indices[graphics_object.graphics_state.fill].append(index)
        return indices

    @cached_property
    def _rectangle_covers(self) -> LazySpatialIndex[Cover]:
        return LazySpatialIndex(
            self._cover_bboxes, self._parts.list_rectangle_covers, self._page_bbox
        )

    @cached_property
    def _other_covers(self) -> LazySpatialIndex[Cover]:
        """A separate index, so that the markers of a chart cannot crowd a bar out of its cell."""
        return LazySpatialIndex(self._cover_bboxes, self._parts.list_other_covers, self._page_bbox)

    @cached_property
    def _object_index(self) -> LazySpatialIndex[PaintedObject]:
        bboxes = enumerate(map(compute_painted_bbox, self._graphics_objects))
        return LazySpatialIndex(
            {index: bbox for index, bbox in bboxes if bbox}, self._parts.list_parts, self._page_bbox
        )

    @cached_property
    def _glyph_index(self) -> SpatialIndex[Glyph]:
        return SpatialIndex(
            ((glyph.bbox, glyph) for glyph in self._glyphs if not glyph.text.isspace()),
            self._page_bbox,
        )


class _PartBuilder:
    """Builds the index entries of the graphics object at `index`."""

    def __init__(self, graphics_objects: Sequence[GraphicsObject], page_bbox: BBox) -> None:
        self._graphics_objects, self._page_bbox = graphics_objects, page_bbox
        self._parts: dict[int, list[tuple[BBox, PaintedObject]]] = {}
        self._budget = ScanBudget()

    def list_parts(self, index: int) -> list[tuple[BBox, PaintedObject]]:
        if index not in self._parts:
            parts = _iter_painted_parts(index, self._graphics_objects[index], self._page_bbox)
            self._parts[index] = [(part.bbox, part) for part in parts]
        return self._parts[index]

    def list_rectangle_covers(self, index: int) -> list[tuple[BBox, Cover]]:
        return [
            (bbox, Cover(index, bbox, part.graphics_object))
            for bbox, part in self.list_parts(index)
            if part.is_solid
        ]

    def list_other_covers(self, index: int) -> list[tuple[BBox, Cover]]:
        graphics_object = self._graphics_objects[index]
        has_solid_part = any(part.is_solid for _, part in self.list_parts(index))
        if has_solid_part or _is_ruling_line(graphics_object):
            return []
        cover = build_cover(index, graphics_object, self._page_bbox, self._budget)
        return [(cover.bbox, cover)] if cover else []


def _can_be_cover(graphics_object: GraphicsObject) -> bool:
    """A long path is an illustration, and its bbox is costly."""
    if graphics_object.kind == "fill" and len(graphics_object.path) > _MAX_SEGMENT_COUNT:
        return False
    return is_thick(graphics_object)


def _is_ruling_line(graphics_object: GraphicsObject) -> bool:
    """Return True for a thin filled rectangle."""
    match graphics_object.kind, graphics_object.path:
        case "fill", [("re", [_, _, int(width) | float(width), int(height) | float(height)])]:
            return min(abs(width), abs(height)) * graphics_object.scale <= MIN_THICKNESS
    return False


def _iter_painted_parts(
    index: int, graphics_object: GraphicsObject, page_bbox: BBox
) -> Iterator[PaintedObject]:
    """Yield each rectangle of a fill of disjoint rectangles, or else the whole object."""
    state = graphics_object.graphics_state
    painted_bbox = compute_painted_bbox(graphics_object)
    if not painted_bbox or (graphics_object.kind == "fill" and not state.fill_alpha):
        return
    rectangles = (
        _list_disjoint_rectangles(graphics_object) if graphics_object.kind == "fill" else []
    )
    is_opaque = state.fill_alpha >= 1 and state.has_normal_compositing and state.fill_is_solid
    is_solid = bool(rectangles) and is_opaque and state.clip_is_exact
    for rectangle in rectangles or [painted_bbox]:
        x0, y0, x1, y1 = bbox = intersect_bboxes(intersect_bboxes(rectangle, state.clip), page_bbox)
        if not _is_empty(bbox):
            yield PaintedObject(
                index, bbox, graphics_object, is_solid and min(x1 - x0, y1 - y0) > MIN_THICKNESS
            )


def _list_disjoint_rectangles(graphics_object: GraphicsObject) -> list[BBox]:
    """Return the bboxes of the subpaths, or [] if two overlap: one may be a hole in the other."""
    if graphics_object.has_curves or len(graphics_object.path) > _MAX_SEGMENT_COUNT:
        return []
    subpaths = graphics_object.subpaths
    if len(subpaths) > _MAX_SUBPATH_COUNT or not all(subpath.is_rectangle for subpath in subpaths):
        return []
    bboxes = [subpath.bbox for subpath in subpaths]
    return (
        []
        if any(compute_area(intersect_bboxes(*pair)) for pair in combinations(bboxes, 2))
        else bboxes
    )


def _is_stroke_outside(graphics_object: GraphicsObject, bbox: BBox) -> bool:
    """Return True for a stroke whose subpaths all enclose or avoid `bbox`, like table borders."""
    if graphics_object.kind != "stroke" or len(graphics_object.subpaths) > _MAX_SUBPATH_COUNT:
        return False
    expanded_bbox = expand_bbox(bbox, graphics_object.stroke_radius)
    return all(
        _is_empty(intersect_bboxes(subpath.bbox, expanded_bbox))
        or (subpath.is_rectangle and contains_bbox(subpath.bbox, expanded_bbox))
        for subpath in graphics_object.subpaths
    )


def _is_empty(bbox: BBox) -> bool:
    return not (bbox[0] <= bbox[2] and bbox[1] <= bbox[3])


def are_colors_equal(first: Color, second: Color) -> bool:
    """Compare in RGB. CMYK conversion is device-dependent, so only its white is converted."""
    if first is None or second is None:
        return False
    first, second = _convert_to_rgb(first), _convert_to_rgb(second)
    pairs = zip(first, second, strict=False)
    return len(first) == len(second) and all(abs(a - b) < _COLOR_TOLERANCE for a, b in pairs)


def _convert_to_rgb(color: tuple[float, ...]) -> tuple[float, ...]:
    color = tuple(min(max(value, 0), 1) for value in color)
    if len(color) == 4 and not any(color):
        return WHITE * 3
    return color * 3 if len(color) == 1 else color
