"""The page model, the `Step` type, and the function that runs steps."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.diagnostics import describe_error, logger
from pdfminer_differences.fonts.mapping import ResolverOptions
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.geometry import BBox, Matrix
from pdfminer_differences.layout.figures import PageFigures
from pdfminer_differences.layout.hyphenation import HyphenationLexicon
from pdfminer_differences.layout.model import Block, LayoutParams, Line, Paragraph
from pdfminer_differences.locks import LOCK
from pdfminer_differences.pdf.resources import PageObjects
from pdfminer_differences.pdf.structure import StructureTree


class LayoutRequest(NamedTuple):
    """The layout results and parameters that the caller requires."""

    layout_params: LayoutParams = LayoutParams()
    orders_by_position: bool = True  # False requests the lines that pdfminer would find
    needs_blocks: bool = True
    lexicon: HyphenationLexicon | None = None  # built from the document's earlier pages
    is_plain_text: bool = True
    records_operations: bool = False  # True if the operations are replayed to a device
    table_area: BBox | None = None  # if set, the only block is a table of the text in this area


@dataclass(eq=False)
class Page:
    """The content of a page and its form XObjects. Steps repair `glyphs`, then fill `lines`."""

    content: PageContent
    media_box: BBox  # in page space
    crop_box: BBox  # the displayed part of `media_box`
    user_unit: float  # in points
    resolver_options: ResolverOptions
    layout_request: LayoutRequest
    objects: PageObjects  # its resources and annotations, each loaded on first use
    matrix: Matrix  # from default user space to page coordinates
    structure_tree: StructureTree
    glyphs: list[Glyph]  # in drawing order
    is_incomplete: bool = False  # some of its content could not be decoded
    # Glyphs that are now part of another glyph, but still count in the report.
    merged_glyphs: list[Glyph] = field(default_factory=list)
    hidden_glyphs: dict[Glyph, str] = field(default_factory=dict)  # with the reason for each
    needs_logical_order: bool = False  # the option `logical_order`
    lines: list[Line] = field(default_factory=list)
    blocks: list[Block] | None = None  # None until the reading order is computed

    @cached_property
    def glyph_texts(self) -> set[str]:
        """The distinct texts of `glyphs`."""
        return {glyph.text for glyph in self.glyphs}

    @cached_property
    def strings(self) -> list[list[Glyph]]:
        """`glyphs`, split wherever the text run changes."""
        strings: list[list[Glyph]] = []
        run = None
        for glyph in self.glyphs:  # faster than `groupby`, above all for one glyph per string
            if glyph.run is run:
                strings[-1].append(glyph)
            else:
                run = glyph.run
                strings.append([glyph])
        return strings

    @cached_property
    def fonts(self) -> list[FontResolver]:
        font_metrics = dict.fromkeys([run.font_metrics for run in self.content.runs])
        return [metrics.resolver for metrics in font_metrics if metrics.resolver]

    @cached_property
    def figures(self) -> PageFigures:
        return PageFigures(self.content.graphics_objects, self.crop_box)

    @property
    def blocks_or_lines(self) -> list[Block]:
        """`blocks`, or all lines as one block if the reading order step failed."""
        return [Paragraph.from_lines(self.lines)] if self.blocks is None else self.blocks

    def clear_caches(self) -> None:
        """Invalidate the properties that are derived from `glyphs`."""
        for name in ("glyph_texts", "strings", "fonts"):
            vars(self).pop(name, None)

    def contains_pattern(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search("".join(self.glyph_texts)))

    def mark_merged(self, glyphs: Iterable[Glyph]) -> None:
        merged = list(glyphs)
        self.merged_glyphs += merged
        self.drop_glyphs(merged)

    def drop_glyphs(self, glyphs: Iterable[Glyph]) -> None:
        if dropped := set(glyphs):
            self.glyphs = [glyph for glyph in self.glyphs if glyph not in dropped]
            self.clear_caches()


class Step(NamedTuple):
    name: str  # identifies the step in a warning
    option: str | None  # the field of `Options` that enables it; None if it always runs
    should_run: Callable[[Page], bool]  # must be cheap: it is called for every page
    run: Callable[[Page], None]
    # True if it changes texts, or the list of glyphs, only through calls that clear the caches.
    keeps_caches: bool = False


def run_steps(
    page: Page, steps: Iterable[Step], find_page_number: Callable[[], int | None]
) -> None:
    """Run `steps` in order. `find_page_number` is called only if one of them fails."""
    with LOCK:
        for step in steps:
            try:
                if step.should_run(page):
                    step.run(page)
                    if not step.keeps_caches:
                        page.clear_caches()
            except Exception as error:  # the remaining steps still run
                page.clear_caches()
                page_number, cause = find_page_number() or "?", _format_error(error)
                logger.warning("page %s: step %s failed: %s", page_number, step.name, cause)


def _format_error(error: Exception) -> str:
    error_type = type(error).__name__
    return f"{error_type}: {describe_error(error)}" if str(error) else error_type
