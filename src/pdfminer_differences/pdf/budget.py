"""Work budgets for a document and its pages. A shared object is charged on each use."""

from contextlib import suppress
from os import SEEK_END
from typing import Any, NamedTuple

from pdfminer.pdfpage import PDFPage

from pdfminer_differences.diagnostics import logger
from pdfminer_differences.foreign_objects import ensure_state

# Costs in work units, proportional to the processing time up to the final text.
BYTE_COST = 1  # of a stream, each time that it is decoded, and each time that a form is drawn
PARSED_BYTE_COST = 8  # of content, once per page. It includes the page's own operators
OPERATOR_COST = 40  # in a form or an appearance
GRAPHICS_OBJECT_COST = 80
CLIP_COST = 300
FORM_COST = 1000
OVERLAP_TEST_COST = 10  # of a glyph in a pattern or a soft mask with one shape or painted region
GLYPH_COST = 400  # for each byte of a shown string
CLIPPED_GLYPH_COST = 60  # charged first in an appearance, whose text may be scrolled out of view
ACTUAL_TEXT_COST = 60  # for each of its bytes
CHARACTER_COST = 20  # of an annotation's text, or of the text that may be its label
ARRAY_ITEM_COST = 40  # of an array, each time that an annotation leads to it
LIST_ENTRY_COST = 200  # any annotation, or an option of a field
ANNOTATION_COST = 2000  # one that may have text
FONT_COST = 4000  # a direct font dictionary in an appearance, which is built for each page

_MAX_PAGE_RATIO = 0.75  # of the remaining units, so that one page cannot starve the others


class BudgetExceededError(Exception):
    """The remaining content is omitted. The warning has already been logged."""


class WorkBudget:
    def __init__(self, description: str, units: int) -> None:
        self._description = description
        self.total_units = self.remaining_units = units
        self.is_exceeded = False

    def consume_units(self, units: int) -> None:
        """Charge `units` before the work. If too few remain, drop to 0 and raise."""
        if units <= self.remaining_units:
            self.remaining_units -= units
            return
        if not self.is_exceeded:
            logger.warning(
                "work budget exceeded: skipped the rest of a page's %s", self._description
            )
        # Refused work is not charged, so the document's other pages keep those units.
        self.total_units, self.remaining_units, self.is_exceeded = self.used_units, 0, True
        raise BudgetExceededError

    def charge_completed_work(self, units: int) -> None:
        """Charge `units` after the work. They are charged even if they exceed the budget."""
        charged = min(units, self.remaining_units)
        self.remaining_units -= charged
        self.consume_units(units - charged)

    @property
    def used_units(self) -> int:
        return self.total_units - self.remaining_units


class BudgetLimits(NamedTuple):
    """Limits in work units."""

    description: str
    document_units: int
    units_per_byte: int  # added for each byte of the file, since valid content grows with it
    page_units: int


# pdfminer reads content too, and more slowly, so this only stops unbounded work.
CONTENT_LIMITS = BudgetLimits("content", 500_000_000, 20_000, 2_000_000_000)
# pdfminer reads none of this, so a small file gets about a second of it.
SUPPLEMENT_LIMITS = BudgetLimits("annotation text and ActualText", 16_000_000, 1_000, 40_000_000)
_ALL_LIMITS = (CONTENT_LIMITS, SUPPLEMENT_LIMITS)


def create_page_budget(page: PDFPage, limits: BudgetLimits) -> WorkBudget:
    budgets = ensure_state(page.doc, _DocumentBudgets)
    if limits not in budgets:
        budgets[limits] = _DocumentBudget(limits, _get_file_size(page.doc))
    document_budget: _DocumentBudget = budgets[limits]
    return document_budget.allocate_page_budget(page.pageid)


def get_used_units(page: PDFPage) -> tuple[int, ...] | None:
    """Return the units of each budget of `page`, which was read last; None if one was exceeded."""
    documents = ensure_state(page.doc, _DocumentBudgets)
    budgets = [documents[limits].get_current_budget() for limits in _ALL_LIMITS]
    if any(budget.is_exceeded for budget in budgets):
        return None
    return tuple(budget.used_units for budget in budgets)


def try_charge_page(page: PDFPage, used_units: tuple[int, ...]) -> bool:
    """Charge another process's result of `get_used_units`. Return False if it exceeds a budget."""
    for limits, units in zip(_ALL_LIMITS, used_units, strict=True):
        budget = create_page_budget(page, limits)
        if units > budget.remaining_units:
            return False
        budget.consume_units(units)
    return True


class _DocumentBudget:
    def __init__(self, limits: BudgetLimits, file_size: int) -> None:
        self._limits = limits
        self._remaining_units = limits.document_units + limits.units_per_byte * file_size
        self._used_units: dict[object, int] = {}  # by page
        self._current: tuple[object, WorkBudget] | None = None

    def allocate_page_budget(self, page: object) -> WorkBudget:
        """Return a budget for `page`. A page that is read again is charged once."""
        if self._current:
            previous_page, budget = self._current
            self._used_units[previous_page] = budget.used_units
            self._remaining_units -= budget.used_units
        self._remaining_units += self._used_units.pop(page, 0)
        units = min(int(self._remaining_units * _MAX_PAGE_RATIO), self._limits.page_units)
        self._current = page, WorkBudget(self._limits.description, units)
        return self._current[1]

    def get_current_budget(self) -> WorkBudget:
        assert self._current
        return self._current[1]


class _DocumentBudgets(dict[BudgetLimits, _DocumentBudget]):
    """The budgets attached to one document."""


def _get_file_size(document: Any) -> int:
    with suppress(AttributeError, OSError, ValueError):  # it has no file, or a closed one
        file = document._parser.fp
        position = file.tell()
        file.seek(0, SEEK_END)
        size: int = file.tell()
        file.seek(position)
        return size
    return 0
