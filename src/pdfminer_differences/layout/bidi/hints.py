"""Evidence for a line's logical order: bidi classes, structure order, content order and runs."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from pdfminer_differences.content.model import Glyph, TextRun
from pdfminer_differences.layout.model import Line, LineItem

# The bidi classes of UAX #9, one character each, so that a regular expression can match a line.
_BIDI_CLASS_CODES = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "1",
    "AN": "2",
    "CS": ",",
    "ES": "-",
    "ET": "%",
    "WS": " ",
}


@lru_cache(maxsize=4096)
def get_bidi_class(text: str) -> str:
    """Return the class code of the first letter of `text`, or else of its first character."""
    if text == "+":
        return text
    classes = [
        _BIDI_CLASS_CODES.get(unicodedata.bidirectional(character), "?") for character in text
    ]
    return next((code for code in classes if code in "LRA"), classes[0] if classes else "?")


def compute_rtl_balance(classes: str) -> float:
    """Return a value from -1 (all letters in `classes` are LTR) to 1 (all are RTL)."""
    rtl_count, ltr_count = classes.count("R") + classes.count("A"), classes.count("L")
    return (rtl_count - ltr_count) / (rtl_count + ltr_count or 1)


_RunOrder = Callable[[TextRun], int | None]


class BidiHints:
    """How the producer ordered and split a page's text. Computed lazily, for ambiguous lines."""

    def __init__(
        self,
        lines: Sequence[Line],
        runs: Sequence[TextRun],
        read_structure_order: Callable[[], Mapping[int, int]],
    ) -> None:
        self._glyphs_by_line = [line.glyphs for line in lines]  # in visual order
        self._runs, self._read_structure_order = runs, read_structure_order

    @cached_property
    def logical_orders(self) -> list[_RunOrder]:
        """The structure order, then the content order, each only if it is a logical order."""
        structure_order = self._read_structure_order()
        index_by_mcid: dict[int | None, int] = {
            mcid: structure_order[mcid] for mcid in structure_order
        }
        index_by_run = {run: index for index, run in enumerate(self._runs)}
        orders: list[_RunOrder] = [
            lambda run: index_by_mcid.get(run.marked_content.mcid),
            index_by_run.get,
        ]
        return [order for order in orders if self._is_logical_order(order)]

    def _is_logical_order(self, get_run_index: _RunOrder) -> bool:
        """Return True if the order steps left, but never inside a number or between LTR letters."""
        has_rtl_step = False
        for glyphs in self._glyphs_by_line:
            for left, right in pairwise(g for g in glyphs if get_bidi_class(g.text) in "LRA12"):
                first, second = get_run_index(left.run), get_run_index(right.run)
                if first is not None and second is not None and second < first:
                    classes = get_bidi_class(left.text) + get_bidi_class(right.text)
                    if classes == "LL" or (
                        classes == "11" and left.measure_gap(right) < left.width / 4
                    ):
                        return False
                    has_rtl_step = True
        return has_rtl_step

    @cached_property
    def has_directional_runs(self) -> bool:
        """Whether text runs end where the direction changes, as in Chromium's output.

        Other producers end a run at each word, or only where the font changes.
        """
        classes_by_run: dict[TextRun, set[str]] = {}
        for glyphs in self._glyphs_by_line:
            for glyph in glyphs:
                classes_by_run.setdefault(glyph.run, set()).add(get_bidi_class(glyph.text))
        rtl_runs = [classes for classes in classes_by_run.values() if classes & {"R", "A"}]
        return (
            not any(classes & {"L", "1"} for classes in rtl_runs)
            and any(
                " " in classes and classes & {"L", "1", "-"} for classes in classes_by_run.values()
            )
            and any(
                a.run is not b.run and a.run.font_metrics is b.run.font_metrics
                for a, b in self._iter_glyph_pairs()
            )
        )

    def _iter_glyph_pairs(self) -> Iterator[tuple[Glyph, Glyph]]:
        return (pair for glyphs in self._glyphs_by_line for pair in pairwise(glyphs))


class LineBidiHints:
    """The hints for one line. `left` and `right` are indices into `units`, in visual order."""

    def __init__(self, page_hints: BidiHints, units: Sequence[LineItem]) -> None:
        self._page_hints, self._units = page_hints, units

    def is_right_first(self, left: int, right: int) -> bool | None:
        """Return whether unit `right` logically precedes unit `left`, or None if unknown."""
        left_glyph, right_glyph = self._units[left], self._units[right]
        if left_glyph and right_glyph:
            for get_run_index in self._page_hints.logical_orders:
                first, second = get_run_index(left_glyph.run), get_run_index(right_glyph.run)
                if first is not None and second is not None and first != second:
                    return second < first
        return None

    def are_separate_runs(self, left: int, right: int) -> bool | None:
        """Return whether the direction changes between two units, or None if unknown."""
        left_glyph, right_glyph = self._units[left], self._units[right]
        if left_glyph and right_glyph and self._page_hints.has_directional_runs:
            return left_glyph.run is not right_glyph.run
        return None
