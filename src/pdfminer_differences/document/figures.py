"""Builds `figure` blocks: the labels of a chart or a diagram, apart from the prose."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdfminer_differences.document.grouped_block import GroupedBlock, compute_page_bbox
from pdfminer_differences.geometry import (
    BBox,
    compute_area,
    compute_median,
    contains_bbox,
    expand_bbox,
    intersect_bboxes,
)
from pdfminer_differences.layout.figures import LABEL_MARGIN_PT, PageFigures, unite_bboxes
from pdfminer_differences.layout.model import Block, TableBlock

_CAPTION = re.compile(
    r"(?i:fig(?:ure|ura|uur)?|chart|diagram|scheme|abb(?:ildung)?|рис(?:унок)?|図|图|圖|그림)"
    r"\.? ?(?:[A-Z][-.]?)?[\dIVX]+[-.\d]*[a-z]?(?:[:.：–—]|$|\s(?![a-z]))"
)
_TABLE_CAPTION = re.compile(r"(?i:tab(?:le|\.)) ?[A-Z]?[\dIVX]")
_NUMBERS = re.compile(r"[\d\W]*\d[\d\W]*")
_MIN_PROSE_LENGTH = 45  # characters in a line
_MAX_LABEL_SIZE_RATIO = 0.9  # to the prose
_MAX_CAPTION_GAP_PT = 60  # leaves room for tick labels and an axis title
_MAX_PANEL_GAP_PT = 60
_MAX_COVERED_RATIO = 0.2  # of a block's area
_MIN_LABEL_COUNT = 4  # lines; fewer in an uncaptioned picture can be a title on a banner
_MARGIN_HEIGHT_RATIO = 0.12  # of the page height
_MAX_CAPTION_COUNT = 32  # per page; bounds the cost of the lookups


class _Candidate(NamedTuple):
    block: Block
    bbox: BBox  # in page space
    is_minor: bool  # small, numeric or rotated, which a heading or a sentence is not
    is_prose: bool


def group_figures(blocks: Sequence[Block], figures: PageFigures) -> Iterator[Block]:
    """Yield `blocks`, with the labels of each figure as one block next to its caption."""
    captions = [block for block in blocks if _CAPTION.match(block.lines[0].text)]
    if not (blocks and (captions or figures.regions)):
        yield from blocks
        return
    bboxes = {block: compute_page_bbox(block.lines) for block in blocks}
    candidates = _find_candidates(bboxes, figures.page_bbox)
    candidate_blocks = {own.block for own in candidates}
    body_bboxes = [bbox for block, bbox in bboxes.items() if block not in candidate_blocks]
    caption_bboxes = {caption: bboxes[caption] for caption in captions[:_MAX_CAPTION_COUNT]}
    # Beside a caption, boxes and straight lines suffice for a figure.
    drawings = [
        bbox
        for bbox in (figures.drawings if captions else [])
        if _find_caption(bbox, caption_bboxes) and not _covers_any(bbox, body_bboxes)
    ]
    labels_by_anchor: dict[Block, list[Block]] = {}
    assigned: set[Block] = set()
    for region in _merge_panels([*drawings, *figures.regions], body_bboxes):
        caption = _find_caption(region, caption_bboxes)
        labels = [own for own in candidates if own.block not in assigned and _is_label(own, region)]
        if not caption or _covers_any(region, body_bboxes):
            # A picture can be a background, so its text must look like labels.
            labels = [own for own in labels if own.is_minor and not own.is_prose]
        if labels and (caption or sum(len(own.block.lines) for own in labels) >= _MIN_LABEL_COUNT):
            parts = [own.block for own in labels]
            labels_by_anchor.setdefault(caption or parts[0], []).extend(parts)
            assigned.update(parts)
    for block in blocks:
        if not (parts := labels_by_anchor.get(block, [])):
            yield from [] if block in assigned else [block]
            continue
        figure = GroupedBlock("figure", parts, "\n".join(part.text for part in parts))
        if block in assigned:
            yield figure
        elif bboxes[block][1] > bboxes[parts[0]][1]:
            yield from (block, figure)
        else:
            yield from (figure, block)


def _find_caption(region: BBox, caption_bboxes: dict[Block, BBox]) -> Block | None:
    """Return the nearest caption that is close above or below `region`, or None."""
    gaps = {
        caption: gap
        for caption, (x0, y0, x1, y1) in caption_bboxes.items()
        if x0 < region[2] + LABEL_MARGIN_PT and x1 > region[0] - LABEL_MARGIN_PT
        if (gap := max(region[1] - y1, y0 - region[3])) < _MAX_CAPTION_GAP_PT
    }
    return min(gaps, key=gaps.__getitem__, default=None)


def _merge_panels(regions: list[BBox], body_bboxes: list[BBox]) -> list[BBox]:
    """Return `regions` with those united that are close and have no body text between them."""
    merged: list[BBox] = []
    for region in sorted(regions, key=lambda bbox: (-bbox[3], bbox[0])):
        united = region
        for other in merged.copy():
            is_close = compute_area(intersect_bboxes(expand_bbox(united, _MAX_PANEL_GAP_PT), other))
            if is_close and not _covers_any(union := unite_bboxes([united, other]), body_bboxes):
                merged.remove(other)
                united = union
        merged.append(united)
    return merged


def _covers_any(region: BBox, bboxes: list[BBox]) -> bool:
    """Return True if `region` covers more than an edge of one of `bboxes`."""
    return any(
        compute_area(intersect_bboxes(region, bbox)) > _MAX_COVERED_RATIO * compute_area(bbox)
        for bbox in bboxes
    )


def _find_candidates(bboxes: dict[Block, BBox], page_bbox: BBox) -> list[_Candidate]:
    """Return the blocks that can be labels: not tables, listings, captions or body text."""
    blocks = list(bboxes)
    long_lines = [
        line for block in blocks for line in block.lines if len(line.items) >= _MIN_PROSE_LENGTH
    ]
    prose_size = compute_median([line.size for line in long_lines] or [0])
    margin = _MARGIN_HEIGHT_RATIO * (page_bbox[3] - page_bbox[1])
    # A running head or a page number is the outermost text in a margin.
    top = max(page_bbox[3] - margin, *(bbox[1] for bbox in bboxes.values()))
    bottom = min(page_bbox[1] + margin, *(bbox[3] for bbox in bboxes.values()))
    candidates = []
    for block, bbox in bboxes.items():
        if len(block.rows) == 1 and (bbox[3] > top or bbox[1] < bottom):
            continue
        lines = block.lines
        text = lines[0].text
        if isinstance(block, TableBlock | GroupedBlock) or _CAPTION.match(text):
            continue
        is_small = lines[0].size < _MAX_LABEL_SIZE_RATIO * prose_size
        is_rotated = lines[0].rotation != blocks[0].lines[0].rotation
        is_numeric = any(_NUMBERS.fullmatch(line.text) for line in lines)
        lengths = [len(line.items) for line in lines]
        is_sentence = sum(lengths) >= _MIN_PROSE_LENGTH and lines[-1].text.endswith(".")
        is_prose = is_sentence or (max(lengths) >= _MIN_PROSE_LENGTH and not is_numeric)
        if (is_small or is_rotated or not is_prose) and not _TABLE_CAPTION.match(text):
            is_minor = is_small or is_rotated or is_numeric
            candidates.append(_Candidate(block, bbox, is_minor, is_prose))
    return candidates


def _is_label(candidate: _Candidate, region: BBox) -> bool:
    """Return True if `candidate` is in `region`, or is a tick label or an axis title beside it."""
    is_outer_label = candidate.is_minor and not candidate.is_prose
    margin = candidate.block.lines[0].size + (LABEL_MARGIN_PT if is_outer_label else 0)
    return contains_bbox(expand_bbox(region, margin), candidate.bbox)
