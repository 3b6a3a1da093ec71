"""Words, lines and blocks. Their bboxes are in the frame in which their text is horizontal."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import nan
from types import MappingProxyType
from typing import Literal, NamedTuple

from pdfminer_differences.content.model import Glyph, RecordedOperations
from pdfminer_differences.geometry import BBox, compute_bbox
from pdfminer_differences.lazy_regex import compile_lazily

LineItem = Glyph | None  # None is a space that is inferred from a gap
ScriptPosition = Literal["superscript", "subscript"]
_REPEATED_SPACES = compile_lazily(" {2,}")


class LayoutParams(NamedTuple):
    """The fields of pdfminer's `LAParams` that layout analysis uses."""

    line_overlap: float = 0.5
    char_margin: float = 2.0
    word_margin: float = 0.1
    line_margin: float = 0.5


class ScriptForm(NamedTuple):
    """How a glyph of a superscript or subscript is written."""

    position: ScriptPosition
    plain_text: str | None  # None if it is the glyph's own text; includes `separator`
    separator: str  # baseline text before the glyph: the slash of a stacked fraction


class Decoration(NamedTuple):
    """What a line or an annotation over a glyph adds to it."""

    is_strikethrough: bool = False
    link_target: str | None = None


class Word(NamedTuple):
    glyphs: list[Glyph]

    @property
    def text(self) -> str:
        return "".join([glyph.text for glyph in self.glyphs])

    @property
    def bbox(self) -> BBox:
        return compute_bbox(self.glyphs)


@dataclass(slots=True, eq=False, repr=False)
class Line:
    """A line of text.

    Its x range excludes outer spaces. Its y range is that of `dominant_glyph`, so a superscript
    does not extend it.
    """

    items: list[LineItem]  # in visual order; in logical order after the bidi pass
    x0: float
    y0: float
    x1: float
    y1: float
    dominant_glyph: Glyph
    is_rearranged: bool = False  # `items` differ from the content order
    is_reordered: bool = False  # `items` are no longer in visual order
    is_rtl: bool = False
    is_code: bool = False  # it is in a listing, whose text is literal
    scripts: Mapping[Glyph, ScriptForm] = MappingProxyType({})
    decorations: Mapping[Glyph, Decoration] = MappingProxyType({})  # set only for `TextSpan`s
    _text: str | None = field(default=None, init=False)

    @property
    def glyphs(self) -> list[Glyph]:
        return [item for item in self.items if item]

    @property
    def words(self) -> list[Word]:
        words = []
        glyphs: list[Glyph] = []
        for item in (*self.items, None):
            if item and not item.text.isspace():
                glyphs.append(item)
            elif glyphs:
                word = Word(glyphs)
                if glyphs[0].text or word.text:
                    words.append(word)
                glyphs = []
        return words

    @property
    def text(self) -> str:
        """The plain text, with one space between words. It is cached until a `set_` method runs."""
        if self._text is None:
            if self.scripts:
                text = "".join(map(self.get_item_text, self.items)).strip()
            else:
                text = "".join([item.text if item else " " for item in self.items]).strip()
            self._text = _REPEATED_SPACES.sub(" ", text) if "  " in text else text
        return self._text

    @property
    def size(self) -> float:
        return self.y1 - self.y0

    @property
    def rotation(self) -> float:
        return self.dominant_glyph.rotation

    @property
    def figure(self) -> RecordedOperations | None:
        return self.dominant_glyph.run.figure

    @property
    def has_strikethrough(self) -> bool:
        return any(own.is_strikethrough for own in self.decorations.values())

    def set_items(self, items: list[LineItem]) -> None:
        """Replace `items`. This is also required after a change to the text of one of them."""
        self.items, self._text = items, None

    def set_scripts(self, scripts: Mapping[Glyph, ScriptForm]) -> None:
        self.scripts, self._text = scripts, None

    def get_item_text(self, item: LineItem) -> str:
        """Return the plain text of `item`, which for a script may differ from the glyph's."""
        if not item:
            return " "
        form = self.scripts.get(item)
        return (form and form.plain_text) or item.text


Cell = list[Line]  # the lines of a table cell, or a paragraph's line between two tabs


@dataclass(slots=True, eq=False, repr=False)
class _RowBlock:
    """The view that paragraphs and tables share: rows of cells."""

    rows: list[list[Cell]]

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for cell in row for line in cell]

    @property
    def text(self) -> str:
        """One line of text per non-empty row, with a tab between cells."""
        return "\n".join(filter(None, map(serialize_row, self.rows)))


class Paragraph(_RowBlock):
    """A paragraph, a heading or a list item. A row has several cells only if it contains tabs."""

    __slots__ = ()

    @classmethod
    def from_lines(cls, lines: list[Line]) -> Paragraph:
        return cls([[[line]] for line in lines])


class LineNumbers(Paragraph):
    """A series of line numbers from the margin, one per row."""

    __slots__ = ()


class TableBlockCell(NamedTuple):
    """A table cell. `row` and `column` are the zero-based indices of its first grid position."""

    lines: list[Line]
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False


class TableBlock(_RowBlock):
    """A table. `rows` is the full grid: a position at which no cell starts has no lines."""

    __slots__ = ("cells",)

    def __init__(self, cells: list[TableBlockCell]) -> None:
        row_count = max(cell.row + cell.row_span for cell in cells)
        column_count = max(cell.column + cell.column_span for cell in cells)
        super().__init__([[[] for _ in range(column_count)] for _ in range(row_count)])
        self.cells = cells
        for cell in cells:
            self.rows[cell.row][cell.column] = cell.lines


Block = Paragraph | TableBlock


def serialize_row(row: list[Cell]) -> str:
    """Return the cells with a tab between them, or "" if all are empty."""
    text = "\t".join(map(serialize_cell, row))
    return text if text.strip() else ""


def align_row_text(row: list[Cell]) -> Iterator[tuple[LineItem, str]]:
    """Yield the text of `serialize_row(row)` in parts, each with its glyph; None for a separator.

    The serializer only deletes whitespace, so a cell's text is a subsequence of its items' texts.
    A glyph whose whole text was deleted is left out.
    """
    for cell_index, cell in enumerate(row):
        if cell_index:
            yield None, "\t"
        text, end = serialize_cell(cell), 0
        for line, item in ((own, item) for own in cell for item in (*own.items, None)):
            start, item_text = end, line.get_item_text(item)
            for character in item_text:
                end += text.startswith(character, end)
            if end > start or not item_text:
                yield item, text[start:end]


def serialize_cell(cell: Cell) -> str:
    return cell[0].text if len(cell) == 1 else " ".join(filter(None, [line.text for line in cell]))


def is_space(item: LineItem) -> bool:
    return item is None or item.text.isspace()


def find_dominant_glyph(glyphs: list[Glyph]) -> Glyph:
    """Return one of `glyphs` that has their most frequent size and baseline."""
    first, middle, last = glyphs[0], glyphs[len(glyphs) // 2], glyphs[-1]
    if first.y0 == middle.y0 == last.y0 and first.y1 == middle.y1:
        return middle
    groups: dict[tuple[float, float], list[Glyph]] = {}
    y0 = y1 = nan
    for glyph in glyphs:
        if glyph.y0 != y0 or glyph.y1 != y1:
            y0, y1 = glyph.y0, glyph.y1
            group = groups.setdefault((y0, y1), [])
        group.append(glyph)
    return max(groups.values(), key=lambda own: (len(own), own[0].height))[0]
