"""Links each of pdfplumber's character dictionaries to its line and word in our layout."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import is_
from typing import Any

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.layout.model import Line
from pdfminer_differences.page.model import Page

CharDict = dict[str, Any]
CharsByLine = dict[Line, list[CharDict]]


@dataclass(slots=True, repr=False)
class CharIndex:
    line: Line
    position: int  # in `line.items`, in logical order
    word_index: int  # the number of preceding spaces in the line
    order: tuple[int, int] | None  # with `reading_order`: the indices of its row and its line


def attach_char_indices(page: Page, characters: Mapping[Glyph, Any]) -> None:
    """Give each `LTChar` in `characters` whose glyph is in a line of `page` an `IndexedMatrix`."""
    rows = (row for block in page.blocks or () for row in block.rows)
    row_index_by_line = {
        line: row_index for row_index, row in enumerate(rows) for cell in row for line in cell
    }
    for line_index, line in enumerate(page.lines):
        space_count, order = (
            0,
            (row_index_by_line[line], line_index) if line in row_index_by_line else None,
        )
        for position, item in enumerate(line.items):
            if not item or item.text.isspace():
                space_count += 1
            if item and (character := characters.get(item)):
                character.matrix = matrix = IndexedMatrix(character.matrix)
                matrix.char_index = CharIndex(line, position, space_count, order)


class IndexedMatrix(tuple[float, ...]):
    """A matrix with a `CharIndex`. Cropping copies a character but shares its matrix."""

    char_index: CharIndex | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


class CharConverter:
    """Converts the layout objects of one page to pdfplumber's dictionaries."""

    def __init__(self, page: Any) -> None:
        self._convert: Callable[[Any], CharDict] = page.process_object
        self._x_offset = page.mediabox[0]
        self._can_copy = not getattr(page.pdf, "unicode_norm", None)
        self._last: tuple[Any, CharDict] = (None, {})

    def convert(self, item: Any) -> CharDict:
        matrix = getattr(item, "matrix", None)
        if type(matrix) is not IndexedMatrix:
            return self._convert(item)
        last, template = self._last
        if last and _can_share_attributes(last, item):
            character = template.copy()
            character["text"], character["adv"] = item.get_text(), item.adv
            character["x0"], character["x1"] = item.x0 + self._x_offset, item.x1 + self._x_offset
            character["width"] = item.width
        else:
            character = self._convert(item)
            if self._can_copy:
                self._last = item, character
        character["matrix"] = matrix  # pdfplumber's copy has no `char_index`
        return character


def _can_share_attributes(first: Any, second: Any) -> bool:
    """Return True if two characters differ only in their text and x range.

    Converting the other attributes takes most of pdfplumber's time, so it is done once per change.
    """
    if not (first.y0 == second.y0 and first.y1 == second.y1 and first.size == second.size):
        return False
    return first.graphicstate is second.graphicstate or all(
        map(is_, _get_style(first), _get_style(second), strict=True)
    )


def _get_style(item: Any) -> tuple[object, ...]:
    """Return the attributes that can change between two strings on one baseline."""
    colors = item.ncs, item.graphicstate.scolor, item.graphicstate.ncolor
    return item.fontname, item.upright, *colors, *map(vars(item).get, ("mcid", "tag"))


def get_char_index(character: CharDict) -> CharIndex:
    char_index: CharIndex = character["matrix"].char_index
    return char_index


def get_glyph(character: CharDict) -> Glyph:
    char_index = get_char_index(character)
    return char_index.line.items[char_index.position] or char_index.line.dominant_glyph


def apply_script_forms(characters: Iterable[CharDict]) -> list[CharDict]:
    """Return `characters`, with a copy in its plain-text form for each superscript or subscript."""
    converted = []
    for character in characters:
        char_index = getattr(character.get("matrix"), "char_index", None)
        if char_index and (scripts := char_index.line.scripts):
            form = scripts.get(get_glyph(character))
            if form and form.plain_text:
                character = character | {"text": form.plain_text}
        converted.append(character)
    return converted


def group_by_line(characters: Iterable[CharDict]) -> CharsByLine | None:
    """Return each line's characters in logical order, or None if any has no `CharIndex`."""
    lines = defaultdict(list)
    for character in characters:
        if not (char_index := getattr(character.get("matrix"), "char_index", None)):
            return None
        lines[char_index.line].append(character)
    for line_characters in lines.values():
        line_characters.sort(key=lambda character: character["matrix"].char_index.position)
    return lines


def is_in_position_order(lines: CharsByLine) -> bool:
    """Return True if pdfplumber's sorting by position gives the logical order of `lines`."""
    return not any(
        line.rotation or line.is_reordered or get_char_index(line_characters[0]).order
        for line, line_characters in lines.items()
    )
