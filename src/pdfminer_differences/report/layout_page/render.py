"""Assembles the layout page from page images, blocks and Markdown."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import override

from pdfminer_differences.data.unicode import escape_unprintable
from pdfminer_differences.document.blocks import TextBlock
from pdfminer_differences.document.spans import replace_controls
from pdfminer_differences.exporters.markdown import MarkdownWriter
from pdfminer_differences.geometry import BBox, rotate_bbox
from pdfminer_differences.options import Options, get_markdown_keywords
from pdfminer_differences.report.layout_page.model import PageSummary, PositionedText

BlocksByPage = Sequence[tuple[int, list[TextBlock]]]


class _RecordingWriter(MarkdownWriter):
    """Records the Markdown of each block that `format_page` writes."""

    parts: list[tuple[TextBlock, str]]

    @override
    def format_block(self, block: TextBlock) -> str:
        markdown = super().format_block(block)
        self.parts.append((block, markdown))
        return markdown


def render_layout_page(
    title: str,
    pages: Sequence[PageSummary],
    blocks_by_page: BlocksByPage,
    images: Mapping[int, bytes],
    options: Options,
) -> str:
    """Return the HTML. `images` holds a WebP image for each page number that has one."""
    blocks = [block for _, page_blocks in blocks_by_page for block in page_blocks]
    crop_boxes = {page.number: page.crop_box for page in pages}
    overlays: defaultdict[int, list[str]] = defaultdict(list)
    for block_number, block in enumerate(blocks, 1):
        for page_number, element in _render_block(block_number, block, crop_boxes):
            overlays[page_number].append(element)
    kinds = sorted({block.kind for block in blocks})
    return Template(_read_asset("page.html")).substitute(
        title=escape(escape_unprintable(title)),
        style=_read_asset("style.css"),
        script=_read_asset("selection.js"),
        legend=" ".join(f'<span class="{kind}">{_format_kind(kind)}</span>' for kind in kinds),
        hidden_count=sum(len(page.hidden_texts) for page in pages),
        pages="\n".join(
            _render_page(page, images.get(page.number), overlays[page.number]) for page in pages
        ),
        markdown="".join(_render_markdown(blocks_by_page, blocks, options)),
    )


def _read_asset(name: str) -> str:
    return files("pdfminer_differences.report.layout_page").joinpath(name).read_text("utf-8")


def _render_markdown(
    blocks_by_page: BlocksByPage, blocks: Iterable[TextBlock], options: Options
) -> Iterator[str]:
    """Yield the Markdown as HTML, with an element around that of each block."""
    block_numbers = {id(block): number for number, block in enumerate(blocks, 1)}
    writer = _RecordingWriter(**get_markdown_keywords(options))
    for page_number, page_blocks in blocks_by_page:
        writer.parts = []
        page_markdown = writer.format_page(page_number, page_blocks)
        body = "".join(f"{markdown}\n\n" for _, markdown in writer.parts)
        yield _escape_lines(page_markdown.removesuffix(body))  # the page comment
        for block, markdown in writer.parts:
            yield (
                f'<span class="{block.kind}" data-block="{block_numbers[id(block)]}">'
                f"{_escape_lines(markdown)}</span>\n\n"
            )


def _render_block(
    number: int, block: TextBlock, crop_boxes: Mapping[int, BBox]
) -> Iterator[tuple[int, str]]:
    """Yield the page number and the element of each region and table cell of `block`."""
    label = f"{number}: {_format_kind(block.kind)}"
    label += f", level {block.level}" if block.level else ""
    label += ", repeated" * block.is_redundant
    for index, region in enumerate(block.regions):
        # Only the first region holds the text, and is in the tab order.
        attributes = 'tabindex="-1"' if index else f'data-text="{_escape_lines(block.text)}"'
        yield (
            region.page,
            f'<button class="box {block.kind}{" repeated" * block.is_redundant}" {attributes} '
            f'data-block="{number}" aria-label="{label}" '
            f'style="{_format_position(region.bbox, crop_boxes[region.page])}">'
            f"<b>{number}{'+' * bool(index)}</b></button>",
        )
    for cell in block.table.cells if block.table else ():
        if cell.bbox:
            yield (
                cell.page,
                f'<i class="cell{" header-cell" * cell.is_header}" '
                f'style="{_format_position(cell.bbox, crop_boxes[cell.page])}"></i>',
            )


def _render_page(page: PageSummary, image: bytes | None, overlays: Iterable[str]) -> str:
    left, bottom, right, top = page.crop_box
    width, height = right - left or 1, top - bottom or 1
    if image:
        background = f'<img alt="" src="data:image/webp;base64,{b64encode(image).decode()}">'
    else:
        background = _render_lines(page.lines, page.crop_box, "visible-text")
    hidden_lines = [hidden.line for hidden in page.hidden_texts]
    hidden_boxes = (
        f'<button class="box hidden-text" data-block="hidden-{page.number}-{index}" '
        f'aria-label="hidden text: {escape(reason)}" data-text="{_escape_lines(line.text)}" '
        f'style="{_format_position(rotate_bbox(line.bbox, line.rotation), page.crop_box)}">'
        "</button>"
        for index, (line, reason) in enumerate(page.hidden_texts)
    )
    return (
        f'<h2>Page {page.number}</h2>\n<div class="page" style="aspect-ratio:{width / height:.5f}">'
        f"{background}{_render_lines(hidden_lines, page.crop_box, 'hidden-text')}\n"
        f"{'\n'.join([*overlays, *hidden_boxes])}</div>"
    )


def _render_lines(lines: Iterable[PositionedText], crop_box: BBox, css_class: str) -> str:
    """Return an SVG element with each of `lines` stretched to its bbox. Its y axis points down."""
    left, bottom, right, top = crop_box
    texts = "".join(
        f'<text transform="rotate({-rotation:.1f})" x="{x0:.2f}" y="{-(y0 + y1) / 2:.2f}" '
        f'font-size="{y1 - y0:.2f}" textLength="{x1 - x0:.2f}" lengthAdjust="spacingAndGlyphs">'
        f"{_escape_lines(text)}</text>"
        for text, (x0, y0, x1, y1), rotation in lines
    )
    view_box = f"{left:.2f} {-top:.2f} {right - left:.2f} {top - bottom:.2f}"
    return f'<svg class="{css_class}" viewBox="{view_box}" aria-hidden="true">{texts}</svg>'


def _format_position(bbox: BBox, crop_box: BBox) -> str:
    """Return the CSS for `bbox` in percent of `crop_box`. A box outside it moves to its edge."""
    left, bottom, right, top = crop_box
    x0, x1 = (_compute_percentage(x - left, right - left) for x in bbox[::2])
    y1, y0 = (_compute_percentage(top - y, top - bottom) for y in bbox[1::2])
    return f"left:{x0:.2f}%;top:{y0:.2f}%;width:{x1 - x0:.2f}%;height:{y1 - y0:.2f}%"


def _compute_percentage(offset: float, length: float) -> float:
    return max(0, min(100, 100 * offset / (length or 1)))


def _format_kind(kind: str) -> str:
    return kind.replace("_", " ")


def _escape_lines(text: str) -> str:
    """Escape `text` for HTML content or an attribute value; keep its line feeds and tabs."""
    lines = ("\t".join(map(replace_controls, line.split("\t"))) for line in text.split("\n"))
    return escape("\n".join(lines))
