"""A uniform grid that finds the items at a position on the page, at a bounded cost per query."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import product

from pdfminer_differences.geometry import BBox, intersect_bboxes

_CELL_COUNT = 24  # along the page's longer side
_MAX_ITEMS_PER_CELL = 500
_CELL_MARGIN = 1e-6  # in cells; absorbs rounding errors at a cell's edge

type _Entry[Item] = tuple[tuple[int, int], BBox, Item]  # starts with its sort key


class LazySpatialIndex[Item]:
    """Builds the items of a source only when a query visits a cell that the source overlaps."""

    def __init__(
        self,
        source_bboxes: Mapping[int, BBox],
        build_items: Callable[[int], Iterable[tuple[BBox, Item]]],
        page_bbox: BBox,
    ) -> None:
        """Each item of `build_items(key)` must lie inside `source_bboxes[key]`. Keys ascend."""
        self._source_bboxes, self._build_items = source_bboxes, build_items
        self._page_bbox = page_bbox
        self._cell_size = (
            max(page_bbox[2] - page_bbox[0], page_bbox[3] - page_bbox[1], 1) / _CELL_COUNT
        )
        self._sources_by_row: dict[int, list[tuple[int, BBox]]] = {}
        self._cells: dict[tuple[int, int], list[_Entry[Item]]] = defaultdict(list)
        self._loaded_cells: set[tuple[int, int]] = set()
        self._loaded_sources: set[int] = set()

    def find_items(self, bbox: BBox) -> list[Item] | None:
        """Return the items that intersect `bbox` in order, or None if a cell overflows."""
        left, bottom, right, top = bbox
        columns, rows = self._find_cell_ranges(bbox)
        matches = {}
        for cell in product(columns, filter(self._find_row_sources, rows)):
            if cell not in self._loaded_cells:
                self._load_cell(cell)
            if len(entries := self._cells[cell]) > _MAX_ITEMS_PER_CELL:
                return None
            for key, (x0, y0, x1, y1), item in entries:
                if x0 <= right and left <= x1 and y0 <= top and bottom <= y1:
                    matches[key] = item
        return [matches[key] for key in sorted(matches)]

    def has_later_source(self, bbox: BBox, start_key: int) -> bool:
        """Return True if a source from `start_key` on is in a row of `bbox`. It builds no item."""
        rows = map(self._find_row_sources, self._find_cell_ranges(bbox)[1])
        return any(sources and sources[-1][0] >= start_key for sources in rows)

    def _find_row_sources(self, row: int) -> list[tuple[int, BBox]]:
        if row not in self._sources_by_row:
            bottom, top = self._compute_cell_limits(row)
            self._sources_by_row[row] = [
                (key, bbox)
                for key, bbox in self._source_bboxes.items()
                if bbox[1] <= top and bottom <= bbox[3]
            ]
        return self._sources_by_row[row]

    def _load_cell(self, cell: tuple[int, int]) -> None:
        self._loaded_cells.add(cell)
        left, right = self._compute_cell_limits(cell[0])
        entries = self._cells[cell]
        for key, bbox in self._find_row_sources(cell[1]):
            if bbox[0] <= right and left <= bbox[2] and key not in self._loaded_sources:
                if len(entries) > _MAX_ITEMS_PER_CELL:
                    return
                self._load_source(key)

    def _load_source(self, key: int) -> None:
        self._loaded_sources.add(key)
        for index, (bbox, item) in enumerate(self._build_items(key)):
            entry = (key, index), bbox, item
            for cell in product(*self._find_cell_ranges(bbox)):
                self._cells[cell].append(entry)

    def _compute_cell_limits(self, index: int) -> tuple[float, float]:
        size = self._cell_size
        return (index - _CELL_MARGIN) * size, (index + 1 + _CELL_MARGIN) * size

    def _find_cell_ranges(self, bbox: BBox) -> tuple[range, range]:
        """Return the columns and the rows that `bbox` overlaps."""
        x0, y0, x1, y1 = intersect_bboxes(self._page_bbox, bbox)
        if not (x0 <= x1 and y0 <= y1):
            return range(0), range(0)
        size = self._cell_size
        columns = range(int(x0 // size), int(x1 // size) + 1)
        return columns, range(int(y0 // size), int(y1 // size) + 1)


class SpatialIndex[Item](LazySpatialIndex[Item]):
    """An index of items that are already built."""

    def __init__(self, items: Iterable[tuple[BBox, Item]], page_bbox: BBox) -> None:
        entries = list(items)
        bboxes = {key: bbox for key, (bbox, _) in enumerate(entries)}
        super().__init__(bboxes, lambda key: [entries[key]], page_bbox)
