"""The content that the interpreter collects from a page."""

from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import ActualTextSpan, Glyph, RecordedOperations, TextRun
from pdfminer_differences.pdf.budget import GLYPH_COST, WorkBudget
from pdfminer_differences.pdf.lexer import Operation


class PageContent:
    """The glyphs and graphics objects of a page and its forms, in painting order."""

    def __init__(
        self, budget: WorkBudget, supplement_budget: WorkBudget, records_operations: bool = False
    ) -> None:
        self.budget = budget  # charged for interpreting the content
        self.supplement_budget = supplement_budget  # charged for /ActualText
        self.glyph_cost = GLYPH_COST
        self.glyphs: list[Glyph] = []
        self.runs: list[TextRun] = []
        self.graphics_objects: list[GraphicsObject] = []
        self.spans: list[ActualTextSpan] = []
        self.records_operations = records_operations
        self.defers_drawings = False  # see `deferred_forms`
        self.recording = RecordedOperations()  # of the page
        self.active_form_ids: set[int] = set()
        # For each form: None after one invocation, then its operations and its operator count.
        self.form_operations: dict[int, tuple[list[Operation], int] | None] = {}
