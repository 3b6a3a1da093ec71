"""Text fragments, the units of reading-order analysis, and their grouping into rows and strips.

The x axis of a right-to-left page is mirrored, so that every rule can assume left to right.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter
from typing import Protocol

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.model import (
    LayoutParams,
    Line,
    LineItem,
    TableBlock,
    Word,
    find_dominant_glyph,
    is_space,
)
from pdfminer_differences.lazy_regex import compile_lazily

Interval = tuple[float, float]

_BULLET_CHARACTERS = "•·∙▪▫■□●○◦‣⁃◆◇♦❖➢➤►▶▸→✓✔✗✘☐☑☒❑❒★☞\ufffd\ue000-\uf8ff"
BULLET = compile_lazily(f"[{_BULLET_CHARACTERS}]|[-–—*+o§](?= |$)")
# Matches 1. (a) iv) and [12], in any script's digits. Non-Latin scripts may omit the space.
ENUMERATOR = compile_lazily(
    r"(?:\(?(?:\d{1,3}|[^\W\d]|[ivxIVX]{2,5})[.)]|\[\d{1,3}\])(?= |$)"
    r"|（?\d{1,2}[.、．）](?![\0-\u04ff\d])"
)
CONTENTS_LEADER = compile_lazily(r"(?:[.·] ?){4}\s*\w+$")  # ends an entry of a table of contents
_NUMBER = compile_lazily(r"[^\w]{0,3}(?:[A-Z]{3} ?)?\d[\d\W]*[^\W\d]{0,3}\W{0,2}")
_SENTENCE_END = compile_lazily(r"""[.!?:。！？：؟۔।][)\]"'”’」』]*[\d,–*†⁰¹²³⁴-⁹⁻˒]{0,7}$""")
# These precede a citation, a number or an example, and hardly ever end a sentence.
_ABBREVIATIONS = (" et al.", "e.g.", "i.e.", " cf.", " vs.", "Fig.", "Figs.", "Eq.", "Ref.")
_UNSPACED_SCRIPTS = compile_lazily("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff]")
# Numbers and Latin words are laid out left to right even in an RTL line.
_LTR_RUN = compile_lazily(r"[A-Za-z](?:[ -~]*[A-Za-z\d])?|\d+(?:[.,:/]\d+)*")
# Producers map a mirrored bracket by shape or by meaning, so only its position is reliable.
_BRACKETED_MARKER = compile_lazily(r"^([()]?)(\w{1,3})[()]")
# Relative to the line height. Tightly set lines overlap only by their ascenders and descenders.
_MAX_LINE_OVERLAP_RATIO = 0.15
_MIN_ROW_OVERLAP_RATIO = 0.4
MIN_DROP_CAP_SIZE_RATIO = 1.8  # relative to the paragraph's font size
MAX_SCRIPT_SIZE_RATIO = 0.85  # a superscript or subscript is smaller than this


@dataclass(slots=True, eq=False, repr=False)
class TextFragment:
    """Horizontally adjacent lines that are read as one, or a whole table.

    Derived values are stored, so call `reset_derived_values` after a change to the bbox or lines.
    """

    x0: float
    y0: float
    x1: float
    y1: float
    lines: list[Line]
    text: str
    content_index: float
    table: TableBlock | None = None
    is_mirrored: bool = False
    size: float = field(init=False)
    width: float = field(init=False)
    center_y: float = field(init=False)
    _words: list[Word] | None = field(init=False)

    def reset_derived_values(self) -> None:
        self.size = self.lines[0].size if self.table else self.y1 - self.y0
        self.width = self.x1 - self.x0
        self.center_y = (self.y0 + self.y1) / 2
        self._words = None

    def __post_init__(self) -> None:
        self.reset_derived_values()

    @property
    def words(self) -> list[Word]:
        """The words of the first line."""
        if self._words is None:
            self._words = self.lines[0].words
        return self._words

    @property
    def starts_lowercase(self) -> bool:
        return self.text[0].islower()

    @property
    def has_bullet(self) -> bool:
        """True if `text` starts with a bullet. A private-use or unmapped one needs a space."""
        return bool(BULLET.match(self.text)) and (self.text[1:2] == " " or self.text < "\ue000")

    @property
    def word_count(self) -> float:
        """The estimated word count. In a script without spaces, a word is about two characters."""
        if self.text.isascii():
            return self.text.count(" ") + 1
        return self.text.count(" ") + 1 + len(_UNSPACED_SCRIPTS.findall(self.text)) / 2

    @property
    def is_number(self) -> bool:
        """Whether the text is a number, with an optional sign, currency or unit."""
        return bool(_NUMBER.fullmatch(self.text))

    @property
    def ends_sentence(self) -> bool:
        return has_sentence_end(self.text)


class TableDetector(Protocol):
    """The table detection that layout analysis calls, for the text of one rotation.

    A detected table is returned as one fragment whose `table` is set.
    """

    def group_ruled_tables(
        self, fragments: list[TextFragment], rotated_lines: Sequence[Line]
    ) -> list[TextFragment]:
        """Return `fragments` with those of each ruled table replaced by one table fragment.

        Called with all fragments, before the page is split into columns. A table may also contain
        some of `rotated_lines`, which have another rotation.
        """

    def build_unruled_table(self, fragments: list[TextFragment]) -> TextFragment | None:
        """Return `fragments` as one table fragment, or None if they are not a table.

        Called for each region that has a gutter but does not consist of page columns.
        """

    def add_rotated_headers(
        self, fragments: list[TextFragment], rotated_lines: Sequence[Line]
    ) -> dict[TextFragment, TextFragment | None]:
        """Return replacements for the tables in `fragments` whose labels are in `rotated_lines`.

        A fragment that has become part of such a header maps to None.
        """

    def is_false_table(self, table: TextFragment) -> bool:
        """Return True if the unruled `table` is other content, whose rows are read as lines."""


def has_sentence_end(text: str) -> bool:
    """Return True if `text` ends with sentence punctuation and an optional footnote marker."""
    return bool(_SENTENCE_END.search(text[-12:])) and not text.endswith(_ABBREVIATIONS)


def build_fragment(line: Line, content_index: float, is_mirrored: bool) -> TextFragment:
    if is_mirrored:
        text = _approximate_logical_text(line.text)
        return TextFragment(
            -line.x1, line.y0, -line.x0, line.y1, [line], text, content_index, None, True
        )
    return TextFragment(line.x0, line.y0, line.x1, line.y1, [line], line.text, content_index)


def _approximate_logical_text(visual_text: str) -> str:
    """Return enough of the logical order to match list markers, numbers and sentence ends."""
    if visual_text.isascii() and visual_text[:1].isalpha():
        return visual_text
    text = _LTR_RUN.sub(lambda run: run[0][::-1], visual_text)[::-1]
    return _BRACKETED_MARKER.sub(r"\2)", text)


def split_fragment(fragment: TextFragment, positions: Iterable[float]) -> list[TextFragment]:
    """Return `fragment` split at the word gaps nearest to the x coordinates in `positions`."""
    xs = sorted(-x if fragment.is_mirrored else x for x in positions)
    split_fragments = []
    for line in fragment.lines:
        runs = (run for is_blank, run in groupby(line.items, is_space) if not is_blank)
        words = [[glyph for glyph in run if glyph] for run in runs]
        for _, word_group in groupby(
            words, lambda word: bisect_left(xs, (word[0].x0 + word[-1].x1) / 2)
        ):
            items = [item for word in word_group for item in (None, *word)][1:]
            left, _, right, _ = compute_bbox(filter(None, items))
            split_line = Line(items, left, line.y0, right, line.y1, line.dominant_glyph)
            split_fragments += (
                [build_fragment(split_line, fragment.content_index, fragment.is_mirrored)]
                if split_line.text
                else []
            )
    return split_fragments


def split_by_glyph_key(
    fragment: TextFragment, key: Callable[[Glyph], Hashable]
) -> list[TextFragment]:
    """Return one fragment for each `key` among the glyphs of `fragment`, if it has one line."""
    line, *other_lines = fragment.lines
    items_by_key: dict[Hashable, list[LineItem]] = {}
    items: list[LineItem] = []
    for item in line.items:
        if item and not is_space(item):
            items = items_by_key.setdefault(key(item), [])
        items.append(item)
    if other_lines or len(items_by_key) < 2:
        return [fragment]
    parts = []
    for items in items_by_key.values():
        glyphs = [item for item in items if item and not is_space(item)]
        left, _, right, _ = compute_bbox(glyphs)
        part = Line(items, left, line.y0, right, line.y1, find_dominant_glyph(glyphs))
        parts.append(build_fragment(part, fragment.content_index, fragment.is_mirrored))
    return [part for part in parts if part.text]


def find_word_gaps(fragment: TextFragment) -> list[Interval]:
    """Return the x intervals between the words of the first line of `fragment`, sorted by x."""
    words = fragment.words if " " in fragment.text else []
    gaps = [(a.glyphs[-1].x1, b.glyphs[0].x0) for a, b in pairwise(words)]
    return [(-right, -left) for left, right in reversed(gaps)] if fragment.is_mirrored else gaps


def merge_fragments(fragments: Sequence[TextFragment]) -> TextFragment:
    """Merge the `fragments` of one row, which are sorted by x. The widest sets the y range."""
    if len(fragments) == 1:
        return fragments[0]
    widest = max(fragments, key=attrgetter("width"))
    return TextFragment(
        min(fragment.x0 for fragment in fragments),
        widest.y0,
        max(fragment.x1 for fragment in fragments),
        widest.y1,
        [line for fragment in fragments for line in fragment.lines],
        " ".join(fragment.text for fragment in fragments),
        min(fragment.content_index for fragment in fragments),
        is_mirrored=widest.is_mirrored,
    )


def convert_to_line(fragment: TextFragment, params: LayoutParams) -> Line:
    """Return the lines of `fragment` as one line, with a space at each gap over `word_margin`."""
    if not fragment.lines[1:]:
        return fragment.lines[0]
    lines = sorted(fragment.lines, key=lambda line: line.x0)
    widest = max(lines, key=lambda line: line.x1 - line.x0)
    items: list[LineItem] = list(lines[0].items)
    for left, right in pairwise(lines):
        has_gap = abs(right.x0 - left.x1) > params.word_margin * widest.size
        items += [None] * has_gap + right.items
    return Line(
        items,
        lines[0].x0,
        widest.y0,
        max(line.x1 for line in lines),
        widest.y1,
        widest.dominant_glyph,
    )


def group_into_strips(fragments: Iterable[TextFragment]) -> list[list[TextFragment]]:
    """Return the groups of `fragments` that horizontal whitespace separates, top to bottom."""
    strips: list[list[TextFragment]] = []
    strip_bottom = inf
    for fragment in sorted(
        fragments, key=lambda fragment: _MAX_LINE_OVERLAP_RATIO * fragment.size - fragment.y1
    ):
        inset = _MAX_LINE_OVERLAP_RATIO * fragment.size
        if fragment.y1 - inset <= strip_bottom:
            strips.append([])
        strips[-1].append(fragment)
        strip_bottom = min(strip_bottom, fragment.y0 + inset)
    return strips


def group_into_rows(fragments: Iterable[TextFragment]) -> list[list[TextFragment]]:
    """Return the rows of horizontally adjacent `fragments`, top to bottom, each sorted by x."""
    rows: list[list[TextFragment]] = []
    widest = None  # of the last row
    for fragment in sorted(fragments, key=attrgetter("center_y"), reverse=True):
        if widest and not (fragment.table or widest.table) and _are_in_same_row(widest, fragment):
            rows[-1].append(fragment)
            widest = fragment if fragment.width > widest.width else widest
        else:
            rows.append([widest := fragment])
    get_x0 = attrgetter("x0")
    for row in rows:
        row.sort(key=get_x0)
    return rows


def _are_in_same_row(first: TextFragment, second: TextFragment) -> bool:
    if first.y0 >= second.y1 and first.y0 - second.y0 >= first.size / 4:  # the next line
        return False
    min_size, max_size = min(first.size, second.size), max(first.size, second.size)
    y_overlap = min(first.y1, second.y1) - max(first.y0, second.y0)
    x_overlap = min(first.x1, second.x1) - max(first.x0, second.x0)
    if x_overlap > 2 * max_size:  # one is printed over the other
        return False
    if max_size > 2 * min_size and x_overlap < -min_size:  # large text can be beside several lines
        return abs(first.y0 - second.y0) < max_size / 4
    is_script = min_size < MAX_SCRIPT_SIZE_RATIO * max_size and x_overlap > -max_size / 2
    return y_overlap > (0 if is_script else _MIN_ROW_OVERLAP_RATIO * min_size)


def merge_intervals(intervals: Iterable[Interval], min_gap: float) -> list[Interval]:
    """Return the sorted union of `intervals`, closing the gaps narrower than `min_gap`."""
    merged: list[Interval] = []
    for left, right in sorted(intervals):
        if not (merged and left - merged[-1][1] < min_gap):
            merged.append((left, right))
        elif right > merged[-1][1]:
            merged[-1] = (merged[-1][0], right)
    return merged


def is_higher(first: TextFragment, second: TextFragment) -> bool:
    """Return True if `first` is above `second` by more than a change of font explains."""
    return first.y1 > second.y1 + second.size / 3


def compute_top(fragments: Iterable[TextFragment]) -> float:
    return max([fragment.y1 for fragment in fragments])


def compute_bottom(fragments: Iterable[TextFragment]) -> float:
    return min([fragment.y0 for fragment in fragments])
