"""The page steps that turn repaired glyphs into lines and blocks, in logical order."""

__lazy_modules__ = [
    "pdfminer_differences.layout.content_order",
    "pdfminer_differences.layout.listings",
    "pdfminer_differences.tables.area",
]

from collections import defaultdict
from contextlib import suppress
from functools import partial
from itertools import groupby

from pdfminer_differences.content.model import Glyph, RecordedOperations
from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.content_order import find_raw_lines
from pdfminer_differences.layout.hyphenation import HyphenationLexicon, join_hyphenated_words
from pdfminer_differences.layout.lines import find_lines_by_position, find_lines_in_content_order
from pdfminer_differences.layout.listings import mark_listings
from pdfminer_differences.layout.model import Line, Paragraph
from pdfminer_differences.layout.path_bullets import attach_path_bullets
from pdfminer_differences.layout.radicals import RADICAL_SIGN, attach_radicals
from pdfminer_differences.layout.reading_order import arrange_blocks
from pdfminer_differences.layout.scripts import RTL_SCRIPTS, has_rtl_glyphs
from pdfminer_differences.layout.superscripts import mark_scripts
from pdfminer_differences.page.model import Page, Step
from pdfminer_differences.tables.area import build_area_table, crop_lines
from pdfminer_differences.tables.detection import PageTableDetector


def _has_forms(page: Page) -> bool:
    return bool(page.content.form_operations)


def _lift_forms(page: Page) -> None:
    """Make the text of form XObjects take part in the layout of the page."""
    for run in page.content.runs:
        run.figure = None


def _has_rtl_text(page: Page) -> bool:
    return page.contains_pattern(RTL_SCRIPTS) or any(
        run.marked_content.is_reversed for run in page.content.runs
    )


def _find_lines(page: Page) -> None:
    """Set `page.lines`, unless an earlier step has.

    A failure must not lose text. The fallbacks are lines without logical order, then one line per
    text run. The error is raised again, so that `run_steps` logs it.
    """
    try:
        page.lines = _group_into_lines(page, page.needs_logical_order)
    except Exception:
        page.lines = _build_fallback_lines(page)
        if page.needs_logical_order:
            with suppress(Exception):
                page.lines = _group_into_lines(page, needs_logical_order=False)
        raise
    finally:
        _absorb_unused_spaces(page)


def _group_into_lines(page: Page, needs_logical_order: bool) -> list[Line]:
    """Return the lines of `page`. RTL text is drawn in any order, so it is grouped by position."""
    params = page.layout_request.layout_params
    uses_position = page.layout_request.orders_by_position or (
        needs_logical_order and _has_rtl_text(page)
    )
    lines: list[Line] = []
    for glyphs in _group_by_figure(page):
        if uses_position:
            lines += find_lines_by_position(glyphs, params)
        else:
            lines += find_lines_in_content_order(glyphs, params, needs_logical_order)
    return lines


def _absorb_unused_spaces(page: Page) -> None:
    """Mark the space glyphs that no line contains as merged."""
    if sum(len(line.items) - line.items.count(None) for line in page.lines) < len(page.glyphs):
        kept = {item for line in page.lines for item in line.items}
        page.mark_merged(glyph for glyph in page.glyphs if glyph not in kept)


def _build_fallback_lines(page: Page) -> list[Line]:
    """Return one line per text run."""
    runs = [list(glyphs) for _, glyphs in groupby(page.glyphs, lambda glyph: glyph.run)]
    return [Line([*glyphs], *compute_bbox(glyphs), glyphs[0]) for glyphs in runs]


def _has_no_lines(page: Page) -> bool:
    return not page.lines


def _group_by_figure(page: Page) -> list[list[Glyph]]:
    if not any(run.figure for run in page.content.runs):
        return [page.glyphs]
    figures: dict[RecordedOperations | None, list[Glyph]] = defaultdict(list)
    for glyph in page.glyphs:
        figures[glyph.run.figure].append(glyph)
    return list(figures.values())


def _needs_blocks(page: Page) -> bool:
    return page.layout_request.needs_blocks


def _arrange_page_blocks(page: Page) -> None:
    is_mirrored = page.contains_pattern(RTL_SCRIPTS) and _is_mostly_rtl(page)
    graphics_objects, params = page.content.graphics_objects, page.layout_request.layout_params
    if area := page.layout_request.table_area:
        page.lines = crop_lines(page.lines, area)
    if RADICAL_SIGN in page.glyph_texts:
        page.lines = attach_radicals(page.lines)
    attach_path_bullets(page.lines, graphics_objects, is_mirrored)
    page.blocks = arrange_blocks(
        page.lines,
        page.media_box,
        params,
        is_mirrored=is_mirrored,
        read_structure_order=page.structure_tree.compute_order,
        create_table_detector=partial(
            PageTableDetector,
            graphics_objects,
            params,
            is_mirrored,
            page.figures,
            page.structure_tree.read_tables,
        ),
    )
    if area and page.lines:
        page.blocks = [build_area_table(page.blocks, page.lines, is_mirrored)]
    page.lines = [line for block in page.blocks for line in block.lines]


def _may_have_listings(page: Page) -> bool:
    return bool(page.blocks) and any(
        run.font_metrics.style.is_monospace for run in page.content.runs
    )


def _mark_listings(page: Page) -> None:
    page.blocks = mark_listings(page.blocks_or_lines)


def _arrange_raw_order(page: Page) -> None:
    """Set one block with the lines of `pdftotext -raw`: the reading order of pdftotext mode."""
    rtl_line_by_glyph = _map_glyphs_to_rtl_lines(page)
    lines: list[Line] = []
    for line, glyphs in groupby(page.glyphs, rtl_line_by_glyph.get):
        lines += [line] if line else find_raw_lines(glyphs)
    page.lines = list(dict.fromkeys(lines))
    page.blocks = [Paragraph.from_lines(page.lines)]
    kept = {item for line in page.lines for item in line.items}
    page.mark_merged(glyph for glyph in page.glyphs if glyph not in kept)  # spaces are now gaps


def _map_glyphs_to_rtl_lines(page: Page) -> dict[Glyph, Line]:
    """Return the line of each glyph that is in a right-to-left line.

    Producers draw such lines in any order, and the bidi pass needs them complete, so they are
    grouped by position.
    """
    if not page.contains_pattern(RTL_SCRIPTS):
        return {}
    lines = find_lines_by_position(page.glyphs, page.layout_request.layout_params)
    return {glyph: line for line in lines if has_rtl_glyphs(line.glyphs) for glyph in line.glyphs}


def _is_mostly_rtl(page: Page) -> bool:
    from pdfminer_differences.layout.bidi.logical_order import measure_rtl_balance

    return measure_rtl_balance(page.lines) > 0


def _reorder_bidi(page: Page) -> None:
    from pdfminer_differences.layout.bidi.hints import BidiHints
    from pdfminer_differences.layout.bidi.logical_order import apply_logical_order

    apply_logical_order(
        page.lines, BidiHints(page.lines, page.content.runs, page.structure_tree.compute_order)
    )


def _mark_scripts(page: Page) -> None:
    mark_scripts(page.lines)


def _join_hyphens(page: Page) -> None:
    lexicon = page.layout_request.lexicon or HyphenationLexicon()
    join_hyphenated_words(page.lines, page.blocks or [], lexicon)
    _absorb_unused_spaces(page)


LIFT_FORMS = Step("lift_forms", "layout_forms", _has_forms, _lift_forms, keeps_caches=True)
FIND_LINES = Step("find_lines", None, _has_no_lines, _find_lines, keeps_caches=True)
ARRANGE_BLOCKS = Step(
    "arrange_blocks", "reading_order", _needs_blocks, _arrange_page_blocks, keeps_caches=True
)
ARRANGE_RAW_ORDER = Step("arrange_raw_order", "reading_order", _needs_blocks, _arrange_raw_order)
MARK_LISTINGS = Step(
    "mark_listings", "reading_order", _may_have_listings, _mark_listings, keeps_caches=True
)
REORDER_BIDI = Step("reorder_bidi", "logical_order", _has_rtl_text, _reorder_bidi)
MARK_SCRIPTS = Step(
    "mark_scripts", "superscripts", lambda page: True, _mark_scripts, keeps_caches=True
)
JOIN_HYPHENS = Step("join_hyphens", "join_hyphens", lambda page: True, _join_hyphens)
