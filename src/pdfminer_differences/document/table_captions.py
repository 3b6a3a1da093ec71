"""Assigns the captions of a page to its tables."""

from collections.abc import Sequence
from math import inf

from pdfminer_differences.document.classifier import BlockKind
from pdfminer_differences.document.features import BlockFeatures
from pdfminer_differences.document.labels import has_caption_label
from pdfminer_differences.geometry import rotate_bbox
from pdfminer_differences.lazy_regex import compile_lazily

_OTHER_LABEL = compile_lazily(r"(?i)fig|chart|diagram|plate|listing|abb|рис|図|图|圖|그림")
_BARE_LABEL = compile_lazily(r"\S+ ?[A-Z]?[\dIVX]+[-.\d]*[a-z]?[.:]?")
_MAX_GAP_EM = 4  # a rule and cell padding lie between a caption and the text of its table
_MAX_TITLE_LINE_COUNT = 3


def find_captions(blocks: Sequence[BlockFeatures], kinds: Sequence[BlockKind]) -> dict[int, str]:
    """Return the caption of each table of `blocks` that has one, by the index of the table.

    A caption belongs to a table that precedes or follows it. One between two tables goes to the
    one that has no other caption, or else to the nearer.
    """
    candidates = []
    for index, block in enumerate(blocks):
        is_labelled_heading = kinds[index] == "heading" and has_caption_label(block.text)
        if not (kinds[index] == "caption" or is_labelled_heading) or _OTHER_LABEL.match(block.text):
            continue
        end = index + 1 + _has_separate_title(blocks[index : index + 3])
        text = " ".join(part.text for part in blocks[index:end])
        # A line such as "(in millions)" may lie between a caption and its table.
        has_subtitle = (
            end < len(blocks)
            and blocks[end].line_count == 1
            and kinds[end] in ("heading", "paragraph")
        )
        neighbors = (end + has_subtitle, blocks[end - 1]), (index - 1, block)
        gaps = {
            table_index: gap
            for table_index, part in neighbors
            if 0 <= table_index < len(blocks)
            and kinds[table_index] == "table"
            and (gap := _measure_gap_em(part, blocks[table_index])) <= _MAX_GAP_EM
        }
        candidates.append((sorted(gaps, key=gaps.__getitem__), text))
    captions: dict[int, str] = {}
    # A table that is the only candidate of one caption is not available to another.
    reserved = {indices[0] for indices, _ in candidates if len(indices) == 1}
    for indices, text in candidates:
        is_ambiguous = len(indices) > 1
        for index in indices:
            if index not in captions and not (is_ambiguous and index in reserved):
                captions[index] = text
                break
    return captions


def _has_separate_title(blocks: Sequence[BlockFeatures]) -> bool:
    """Return True if `blocks` are a label such as "Table 1", a title and a table (APA style)."""
    if len(blocks) < 3:
        return False
    label, title, table = blocks
    return bool(
        _BARE_LABEL.fullmatch(label.text)
        and table.rows
        and not title.rows
        and title.line_count <= _MAX_TITLE_LINE_COUNT
        and _measure_gap_em(label, title) <= _MAX_GAP_EM
    )


def _measure_gap_em(caption: BlockFeatures, block: BlockFeatures) -> float:
    """Return the vertical gap between the two blocks, in units of the font size of `caption`."""
    if caption.rotation != block.rotation or not caption.style.size:
        return inf
    _, bottom, _, top = rotate_bbox(caption.bbox, -caption.rotation)
    _, block_bottom, _, block_top = rotate_bbox(block.bbox, -block.rotation)
    return max(bottom - block_top, block_bottom - top) / caption.style.size
