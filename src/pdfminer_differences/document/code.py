"""Builds `code` blocks: a listing's lines, blank lines and indentation, from glyph positions."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pdfminer_differences.document.grouped_block import GroupedBlock
from pdfminer_differences.geometry import BBox, compute_bbox, compute_median
from pdfminer_differences.layout.fragments import build_fragment, group_into_rows
from pdfminer_differences.layout.model import Block, Line

_MAX_GAP_EM = 4  # two blank lines; a wider gap separates two listings, or a running head
_MAX_LEADING_EM = 1.7  # a greater distance between all baselines includes a blank line
_DEFAULT_LEADING_EM = 1.2
_MAX_SIZE_DIFFERENCE_EM = 0.15
_MAX_SPACE_COUNT = 200  # for one gap; bounds the output for a tiny font


def group_listings(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield `blocks`, with the consecutive blocks of each listing as one."""
    for is_code, run in groupby(blocks, _is_verbatim):
        if is_code:
            for parts in _split_into_listings(list(run)):
                lines = [line for block in parts for line in block.lines]
                pitch = _measure_space_width(lines)
                yield GroupedBlock("code", parts, _format_listing(lines, pitch), pitch)
        else:
            yield from run


def _is_verbatim(block: Block) -> bool:
    """A listing has no inline styles, so struck text in it would read as valid."""
    return all(line.is_code and not line.has_strikethrough for line in block.lines)


def _split_into_listings(blocks: list[Block]) -> Iterator[list[Block]]:
    parts, bbox = blocks[:1], compute_bbox(blocks[0].lines)
    for previous, block in pairwise(blocks):
        if _continues_listing(bbox, previous.lines[-1], block):
            x0, y0, x1, y1 = compute_bbox(block.lines)
            bbox = min(x0, bbox[0]), min(y0, bbox[1]), max(x1, bbox[2]), max(y1, bbox[3])
            parts.append(block)
        else:
            yield parts
            parts, bbox = [block], compute_bbox(block.lines)
    yield parts


def _continues_listing(bbox: BBox, last_line: Line, block: Block) -> bool:
    """Return True if `block` is close below the listing in `bbox`, or a column of its comments.

    The next column of the page starts above the listing, or is as wide as it.
    """
    first_line, size = block.lines[0], last_line.size
    x0, _, _, top = compute_bbox(block.lines)
    is_beside = top > bbox[1] + size and x0 > bbox[2]
    return (
        first_line.rotation == last_line.rotation
        and abs(first_line.size - size) <= _MAX_SIZE_DIFFERENCE_EM * size
        and bbox[1] - _MAX_GAP_EM * size < top < bbox[3] + size / 2
        and (not is_beside or first_line.text.startswith(("#", "//", "/*", "--", ";", "%")))
    )


def _format_listing(lines: list[Line], pitch: float) -> str:
    """Return the text of `lines`, with a space per `pitch` and a newline per leading."""
    rows = group_into_rows(build_fragment(line, 0, False) for line in lines)
    size = lines[0].size
    distances = [a[0].y0 - b[0].y0 for a, b in pairwise(rows)]
    leadings = [own for own in distances if size / 2 < own < _MAX_LEADING_EM * size]
    leading = compute_median(leadings or [_DEFAULT_LEADING_EM * size]) or 1
    left = min(line.x0 for line in lines)
    texts = [_format_row([own.lines[0] for own in row], left, pitch) for row in rows]
    # Rounds up from 0.4: a typesetter may shrink a blank line.
    breaks = ["\n" * min(max(int(distance / leading + 0.6), 1), 3) for distance in distances]
    return "".join(text + end for text, end in zip(texts, [*breaks, ""], strict=True))


def _measure_space_width(lines: list[Line]) -> float:
    """Return the character pitch, or the usual word gap if a typesetter made spaces narrower."""
    pitch = compute_median([line.dominant_glyph.width for line in lines]) or 1
    gaps = [b.glyphs[0].x0 - a.glyphs[-1].x1 for line in lines for a, b in pairwise(line.words)]
    single_gaps = [gap for gap in gaps if pitch / 2 < gap < 1.25 * pitch]
    return min(compute_median(single_gaps or [pitch]), pitch)


def _format_row(lines: list[Line], left: float, pitch: float) -> str:
    parts: list[str] = []
    for line in lines:
        words = (
            [(line.text, line.x0, line.x1)]
            if line.is_reordered
            else [
                ("".join(map(line.get_item_text, glyphs)), glyphs[0].x0, glyphs[-1].x1)
                for (glyphs,) in line.words
            ]
        )
        for text, x0, x1 in words:
            space_count = min(max(round((x0 - left) / pitch), bool(parts)), _MAX_SPACE_COUNT)
            parts.append(" " * space_count + " ".join(text.splitlines()))
            left = x1
    return "".join(parts)
