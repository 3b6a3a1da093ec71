"""Runs the stages: from a page object to a finished `Page`, and from pages to text blocks."""

__lazy_modules__ = [
    "pdfminer_differences.document.blocks",
    "pdfminer_differences.document.code",
    "pdfminer_differences.document.continuation",
    "pdfminer_differences.document.decorations",
    "pdfminer_differences.document.features",
    "pdfminer_differences.document.figures",
    "pdfminer_differences.document.formulas",
    "pdfminer_differences.document.lists",
    "pdfminer_differences.document.sections",
    "pdfminer_differences.pdf.links",
]

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from pdfminer.pdfpage import PDFPage

from pdfminer_differences.content.interpreter import ContentInterpreter
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.content.page_content import PageContent
from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.document.blocks import TextBlock, build_text_blocks
from pdfminer_differences.document.code import group_listings
from pdfminer_differences.document.continuation import merge_continued_blocks
from pdfminer_differences.document.decorations import decorate_lines
from pdfminer_differences.document.features import PageFeatures, extract_page_features
from pdfminer_differences.document.figures import group_figures
from pdfminer_differences.document.formulas import group_formulas
from pdfminer_differences.document.lists import nest_lists
from pdfminer_differences.document.sections import assign_sections
from pdfminer_differences.geometry import Matrix, compute_area, intersect_bboxes, transform_bbox
from pdfminer_differences.layout.hyphenation import HyphenationLexicon
from pdfminer_differences.layout.model import LineNumbers, Paragraph
from pdfminer_differences.locks import import_modules
from pdfminer_differences.options import Options, get_mode_config
from pdfminer_differences.page.model import LayoutRequest, Page, run_steps
from pdfminer_differences.pdf.bounded_resolver import BoundedObjectResolver
from pdfminer_differences.pdf.budget import BudgetExceededError
from pdfminer_differences.pdf.links import read_annotated_areas
from pdfminer_differences.pdf.page_tree import find_page_number
from pdfminer_differences.pdf.resources import FontLoader, PageObjects, Resources
from pdfminer_differences.pdf.structure import StructureTree, iter_bookmarks, read_structure_types


def read_page(
    font_loader: FontLoader,
    source: PDFPage,
    options: Options,
    request: LayoutRequest,
    format_unmapped: Callable[[Glyph], str] | None = None,
) -> Page:
    """Interpret the content of `source`, then run the steps that `options` enables.

    `format_unmapped`, if given, returns the text of each glyph that has no Unicode mapping.
    """
    page = _interpret_page(PageObjects(font_loader, source), options, request)
    if format_unmapped and any(font.has_unmapped_codes for font in page.fonts):
        for glyph in page.glyphs:
            glyph.text = format_unmapped(glyph) if glyph.is_unmapped else glyph.text
    page.needs_logical_order = options.is_on("logical_order", request.is_plain_text)
    steps = [
        step
        for step in get_mode_config(options).steps
        if not step.option or options.is_on(step.option, request.is_plain_text)
    ]
    run_steps(page, steps, partial(find_page_number, source))
    page.objects.xobjects.clear()  # breaks a reference cycle that would keep the document alive
    return page


def classify_pages(
    pages: Iterator[tuple[PDFPage, PageFeatures]], lexicon: HyphenationLexicon
) -> Iterator[tuple[int, list[TextBlock]]]:
    """Yield the page number and the classified blocks of each of `pages`."""
    import_modules(__lazy_modules__)
    if first_page := next(pages, None):
        source, _ = first_page
        bookmarks = iter_bookmarks(_create_resolver(), source.doc.catalog)
        features = (features for _, features in chain([first_page], pages))
        blocks_by_page = nest_lists(build_text_blocks(features, bookmarks))
        yield from assign_sections(merge_continued_blocks(blocks_by_page, lexicon))


def _interpret_page(page_objects: PageObjects, options: Options, request: LayoutRequest) -> Page:
    source = page_objects.page
    matrix = _compute_page_matrix(source)
    content = PageContent(
        page_objects.budget, page_objects.supplement_budget, request.records_operations
    )
    content.defers_drawings = not request.records_operations
    interpreter = ContentInterpreter(content, Resources(page_objects, source.resources), matrix)
    try:
        interpreter.interpret_stream(page_objects.read_content(source.contents))
    except BudgetExceededError:
        page_objects.is_incomplete = True
    content.recording = interpreter.recording
    page_objects.check_missing_objects()
    media_box = transform_bbox(source.mediabox, matrix)
    crop_box = intersect_bboxes(transform_bbox(source.cropbox, matrix), media_box)
    return Page(
        content=content,
        media_box=media_box,
        crop_box=crop_box if compute_area(crop_box) else media_box,
        user_unit=page_objects.objects.get_number(source.attrs.get("UserUnit"), 1) or 1,
        resolver_options=options,
        layout_request=request,
        objects=page_objects,
        matrix=matrix,
        structure_tree=StructureTree(page_objects.objects, source),
        glyphs=content.glyphs,
        is_incomplete=page_objects.is_incomplete,
    )


def _compute_page_matrix(page: PDFPage) -> Matrix:
    """Return pdfminer's initial CTM: it applies /Rotate and moves the origin to the corner."""
    x0, y0, x1, y1 = page.mediabox
    matrices: dict[int, Matrix] = {
        90: (0, -1, 1, 0, -y0, x1),
        180: (-1, 0, 0, -1, x1, y1),
        270: (0, 1, -1, 0, y1, -x0),
    }
    return matrices.get(page.rotate, (1, 0, 0, 1, -x0, -y0))


def extract_features(page_number: int, source: PDFPage, page: Page) -> PageFeatures:
    """Return all that `classify_pages` needs of `page`."""
    areas = read_annotated_areas(_create_resolver(), source.annots, page.matrix)
    lines = [line for block in page.blocks_or_lines for line in block.lines]
    decorate_lines(lines, page.content.graphics_objects, areas, page.crop_box)
    blocks = [block for block in page.blocks_or_lines if any(line.text for line in block.lines)]
    blocks = [block for block in blocks if not isinstance(block, LineNumbers)]
    blocks = list(group_formulas(list(group_figures(list(group_listings(blocks)), page.figures))))
    first_lines = (
        block.lines[0] for block in blocks if isinstance(block, Paragraph) and block.rows
    )
    mcids = {line.dominant_glyph.run.marked_content.mcid for line in first_lines}
    structure_types = read_structure_types(_create_resolver(), source, mcids)
    return extract_page_features(page_number, page.crop_box, blocks, structure_types)


def _create_resolver() -> BoundedObjectResolver:
    return BoundedObjectResolver(FontDiagnostics(quiet=True))
