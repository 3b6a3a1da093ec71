"""Builds pdfminer's text lines, text boxes and groups from our lines.

pdfminer still groups lines into boxes and orders them. It receives a proxy for each line, whose
bbox is rotated or mirrored to read left to right, so it treats every direction alike.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import frexp, ldexp
from typing import Any

from pdfminer.layout import (
    IndexAssigner,
    LAParams,
    LTAnno,
    LTChar,
    LTComponent,
    LTFigure,
    LTLayoutContainer,
    LTTextBox,
    LTTextBoxHorizontal,
    LTTextBoxVertical,
    LTTextGroup,
    LTTextLine,
    LTTextLineHorizontal,
    LTTextLineVertical,
)

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import BBox, compute_bbox, rotate_bbox
from pdfminer_differences.layout.bidi.logical_order import measure_rtl_balance
from pdfminer_differences.layout.model import (
    Block,
    Cell,
    Line,
    LineItem,
    align_row_text,
    serialize_row,
)
from pdfminer_differences.page.model import Page

CharsByGlyph = Mapping[Glyph, LTChar]
# pdfminer's grouping is quadratic. Above the limit, boxes are sorted top down and not grouped.
MAX_GROUPED_BOXES, MAX_GROUPED_LINES = 400, 1000
# pdfminer's spatial index adds a box to each grid cell that it covers, so huge pages are scaled.
_GRID_CELL_POINTS, _MAX_GRID_CELLS_PER_SIDE = 50, 64  # enough for A0


def iter_containers(page: LTLayoutContainer) -> Iterator[LTLayoutContainer]:
    """Yield `page` and its figures at any depth."""
    pending = [page]
    while pending:
        yield (container := pending.pop())
        pending += (item for item in container if isinstance(item, LTFigure))


def order_characters(
    page: LTLayoutContainer,
    lines: list[Line],
    glyphs: Iterable[Glyph],
    chars_by_glyph: CharsByGlyph,
) -> None:
    """Sort characters like `glyphs`. A rearranged line stays whole, at its first glyph."""
    line_by_item = {glyph: line for line in lines if line.is_rearranged for glyph in line.glyphs}
    items = dict.fromkeys(line_by_item.get(glyph, glyph) for glyph in glyphs)
    ordered = (
        glyph
        for element in items
        for glyph in (element.glyphs if isinstance(element, Line) else [element])
    )
    ranks: dict[object, int] = {
        chars_by_glyph[glyph]: rank for rank, glyph in enumerate(ordered) if glyph in chars_by_glyph
    }
    for container in iter_containers(page):
        our_characters = iter(
            sorted((item for item in container if item in ranks), key=ranks.__getitem__)
        )
        container._objs[:] = [next(our_characters) if item in ranks else item for item in container]


def write_script_forms(lines: Iterable[Line], chars_by_glyph: CharsByGlyph) -> None:
    """Give the characters of the superscripts and subscripts in `lines` their plain text."""
    for line in lines:
        for glyph, form in line.scripts.items():
            if form.plain_text and glyph in chars_by_glyph:
                chars_by_glyph[glyph]._text = form.plain_text


def analyze_layout(
    layout: LTLayoutContainer, page: Page, chars_by_glyph: CharsByGlyph, laparams: LAParams
) -> None:
    """Replace `layout.analyze`, using the lines and blocks of `page`."""
    line_by_item = {
        chars_by_glyph[glyph]: line
        for line in page.lines
        for glyph in line.glyphs
        if glyph in chars_by_glyph
    }
    our_characters = set(chars_by_glyph.values())
    for container in list(iter_containers(layout)) if laparams.all_texts else [layout]:
        characters = [item for item in container if isinstance(item, LTChar)]
        lines = list(
            dict.fromkeys(line_by_item[char] for char in characters if char in line_by_item)
        )
        is_plain_layout = not (
            page.blocks or any(line.rotation or line.is_rearranged for line in lines)
        )
        if not our_characters.issuperset(characters) or (
            laparams.detect_vertical and is_plain_layout
        ):
            _run_pdfminer_analysis(container, laparams)
        elif characters:
            character_set = set(characters)
            container_chars = {
                glyph: char
                for line in lines
                for glyph in line.glyphs
                if (char := chars_by_glyph.get(glyph)) in character_set
            }
            if page.blocks is None:
                _LayoutBuilder(container_chars, laparams).fill(container, lines)
            else:
                _LayoutBuilder(container_chars, laparams).fill_from_blocks(container, page.blocks)


def _run_pdfminer_analysis(container: LTLayoutContainer, laparams: LAParams) -> None:
    """Run pdfminer's analysis, for a device's own characters and for `detect_vertical`."""
    frame = _BoundedContainer(container.bbox)
    frame._objs = container._objs
    frame.analyze(LAParams(**vars(laparams) | {"all_texts": False}))
    container._objs, container.groups = frame._objs, frame.groups


class _BoundedContainer(LTLayoutContainer):
    """pdfminer's grouping, limited by `MAX_GROUPED_LINES` and `MAX_GROUPED_BOXES`."""

    def group_textlines(
        self, laparams: LAParams, lines: Iterable[LTTextLine]
    ) -> Iterator[LTTextBox]:
        line_list = list(lines)
        for start in range(0, len(line_list), MAX_GROUPED_LINES):
            yield from super().group_textlines(
                laparams, line_list[start : start + MAX_GROUPED_LINES]
            )

    def group_textboxes(self, laparams: LAParams, boxes: Sequence[LTTextBox]) -> list[Any]:
        if len(boxes) > MAX_GROUPED_BOXES:
            return _sort_top_down(boxes)
        return super().group_textboxes(laparams, boxes)


def _scale_to_grid_limit(frame: _BoundedContainer, proxies: Sequence[LTTextLine]) -> None:
    """Scale `frame` and `proxies` by a power of two, which is exact, to bound the grid size.

    The grid affects only the order of ties.
    """
    column_count, row_count = (
        frame.width / _GRID_CELL_POINTS + 1,
        frame.height / _GRID_CELL_POINTS + 1,
    )
    if column_count * row_count > _MAX_GRID_CELLS_PER_SIDE**2:
        _, exponent = frexp(max(column_count, row_count) / _MAX_GRID_CELLS_PER_SIDE)
        items: list[LTComponent] = [frame, *proxies]
        for item in items:
            x0, y0, x1, y1 = (ldexp(coordinate, -exponent) for coordinate in item.bbox)
            item.set_bbox((x0, y0, x1, y1))


def _sort_top_down(boxes: Iterable[LTTextBox]) -> list[Any]:
    return sorted(boxes, key=lambda box: (-box.y0, box.x0))


class _LayoutBuilder:
    def __init__(self, characters: Mapping[Glyph, Any], laparams: LAParams) -> None:
        self._characters, self._laparams = characters, laparams
        self._line_by_proxy: dict[object, Line] = {}
        self._boxes: list[LTTextBox] = []

    def fill(self, container: LTLayoutContainer, lines: list[Line]) -> None:
        """Fill `container` with boxes for `lines`. The rotation with the most text is first."""
        proxies_by_rotation, empty_lines = defaultdict(list), []
        is_mirrored = any(line.is_rtl for line in lines) and measure_rtl_balance(lines) > 0
        for line in lines:
            proxy = LTTextLineHorizontal(0)
            bbox = (
                (line.x0, line.y0, line.x1, line.y1)
                if line.is_rearranged
                else compute_bbox(line.glyphs)
            )
            proxy.set_bbox(_mirror_bbox(bbox) if is_mirrored else bbox)
            self._line_by_proxy[proxy] = line
            if proxy.is_empty() or not line.text:
                if any(glyph.text for glyph in line.glyphs):
                    empty_lines.append(self._build_text_line(line.items, line.rotation))
            else:
                proxies_by_rotation[line.rotation].append(proxy)
        root_groups = []
        for rotation in sorted(
            proxies_by_rotation,
            key=lambda angle: (
                -sum(len(self._line_by_proxy[proxy].items) for proxy in proxies_by_rotation[angle])
            ),
        ):
            bbox = rotate_bbox(container.bbox, -rotation)
            frame = _BoundedContainer(_mirror_bbox(bbox) if is_mirrored else bbox)
            _scale_to_grid_limit(frame, proxies_by_rotation[rotation])
            root_groups += [
                self._build_group(element)
                for element in self._group_and_order(frame, proxies_by_rotation[rotation])
            ]
        if self._laparams.boxes_flow is not None:
            container.groups, assigner = root_groups, IndexAssigner()
            for group in root_groups:
                assigner.run(group)
        container._objs = [*self._boxes, *_list_non_characters(container), *empty_lines]

    def fill_from_blocks(self, container: LTLayoutContainer, blocks: list[Block]) -> None:
        """Fill `container` with a text box for each block, and a text line for each row."""
        for block in blocks:
            rows = [self._convert_row(row) for row in block.rows if serialize_row(row)]
            if lines := [
                self._build_text_line(row, block.lines[0].rotation)
                for row in rows
                if self._has_characters(row)
            ]:
                self._add_text_box(lines).index = len(self._boxes) - 1
        container._objs = [*self._boxes, *_list_non_characters(container)]

    def _has_characters(self, items: Sequence[LineItem | str]) -> bool:
        return any(item in self._characters for item in items)

    def _convert_row(self, row: list[Cell]) -> list[LineItem | str]:
        """Return the glyphs and separators that spell the row's plain text."""
        items: list[LineItem | str] = []
        for glyph, text in align_row_text(row):
            if glyph and text != glyph.text and glyph in self._characters:  # trimmed, or a script
                self._characters[glyph]._text = text
            is_path_bullet = glyph and not glyph.resolver and glyph.is_replaced
            items.append(
                text if is_path_bullet and glyph not in self._characters else glyph or text
            )
        return items

    def _group_and_order(self, frame: LTLayoutContainer, proxies: list[Any]) -> list[Any]:
        laparams = self._laparams
        boxes = list(frame.group_textlines(laparams, proxies))
        has_flow = laparams.boxes_flow is not None
        items = frame.group_textboxes(laparams, boxes) if has_flow else _sort_top_down(boxes)
        for element in items:
            element.analyze(laparams)
        return items

    def _build_group(self, element: Any) -> Any:
        if isinstance(element, LTTextGroup):
            return type(element)([self._build_group(child) for child in element])
        lines = (self._line_by_proxy[proxy] for proxy in element)
        return self._add_text_box(
            [self._build_text_line(line.items, line.rotation) for line in lines]
        )

    def _add_text_box(self, lines: list[LTTextLine]) -> LTTextBox:
        is_vertical = isinstance(lines[0], LTTextLineVertical)
        self._boxes.append(LTTextBoxVertical() if is_vertical else LTTextBoxHorizontal())
        self._boxes[-1].extend(lines)
        return self._boxes[-1]

    def _build_text_line(self, items: Sequence[LineItem | str], rotation: float) -> LTTextLine:
        is_vertical = self._laparams.detect_vertical and rotation in (90, 270)
        line_class = LTTextLineVertical if is_vertical else LTTextLineHorizontal
        text_line, chars_by_glyph = line_class(self._laparams.word_margin), self._characters
        text_line._objs = [
            chars_by_glyph[item] if isinstance(item, Glyph) else LTAnno(item or " ")
            for item in (*items, "\n")
            if item in chars_by_glyph or not isinstance(item, Glyph)
        ]
        text_line.set_bbox(compute_bbox(item for item in text_line if isinstance(item, LTChar)))
        return text_line


def _list_non_characters(container: LTLayoutContainer) -> list[Any]:
    return [item for item in container if not isinstance(item, LTChar)]


def _mirror_bbox(bbox: BBox) -> BBox:
    return -bbox[2], bbox[1], -bbox[0], bbox[3]
