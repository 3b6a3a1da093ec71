"""Arranges the lines of a page into blocks, in reading order."""

__lazy_modules__ = ["pdfminer_differences.layout.column_order"]

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, pairwise

from pdfminer_differences.geometry import BBox, compute_bbox, rotate_bbox
from pdfminer_differences.layout.column_order import reorder_columns
from pdfminer_differences.layout.fragment_merging import merge_adjacent_fragments
from pdfminer_differences.layout.fragments import TableDetector, TextFragment, build_fragment
from pdfminer_differences.layout.line_numbers import find_line_numbers
from pdfminer_differences.layout.model import Block, LayoutParams, Line, LineNumbers
from pdfminer_differences.layout.paragraphs import ParagraphSegmenter
from pdfminer_differences.layout.ruby import find_ruby, insert_ruby
from pdfminer_differences.layout.xy_cut import Flow, XYCutSegmenter

_PositionedBlock = tuple[Block, list[TextFragment]]
_MIN_TAGGED_RATIO = 0.9  # of the lines that are not artifacts


def arrange_blocks(
    lines: Sequence[Line],
    media_box: BBox,
    params: LayoutParams,
    *,
    is_mirrored: bool,
    read_structure_order: Callable[[], Mapping[int, int]],
    create_table_detector: Callable[[float], TableDetector],
) -> list[Block]:
    """Return the blocks of `lines`, which are in content order.

    Each rotation is analyzed separately, with its own `create_table_detector(rotation)`, and the
    one with the most text comes first. `is_mirrored` is True for a right-to-left page.
    `read_structure_order` returns the index of each MCID in the structure tree.
    """
    blocks: list[Block] = []
    groups = _group_by_rotation(lines, is_mirrored)
    while groups:
        rotation, fragments = groups.pop(0)
        rotated_lines = _select_rotated_lines(groups, rotation)
        table_detector = create_table_detector(rotation)
        _, bottom, _, top = rotate_bbox(media_box, -rotation)
        segmenter = XYCutSegmenter(table_detector, bottom, top)
        fragments = table_detector.group_ruled_tables(fragments, rotated_lines)
        if rotated_lines:
            groups = _exclude_table_lines(groups, fragments)
        line_numbers, ruby = find_line_numbers(fragments, top - bottom), find_ruby(fragments)
        if outside_flow := set(chain(*line_numbers, *ruby.values())):
            fragments = [fragment for fragment in fragments if fragment not in outside_flow]
        flows = list(segmenter.iter_flows(merge_adjacent_fragments(fragments)))
        if rotated_lines := _select_rotated_lines(groups, rotation):
            flows = _add_rotated_headers(flows, rotated_lines, table_detector)
            groups = _exclude_table_lines(groups, _flatten_flows(flows))
        positioned = list(ParagraphSegmenter(flows, params).iter_blocks())
        if segmenter.has_columns:
            positioned = (
                _sort_by_structure_order(positioned, read_structure_order())
                or _sort_by_content_order(positioned)
                or reorder_columns(positioned)
            )
        blocks += insert_ruby(positioned, ruby, params)
        blocks += [LineNumbers.from_lines([n.lines[0] for n in series]) for series in line_numbers]
    return blocks


def _group_by_rotation(
    lines: Sequence[Line], is_mirrored: bool
) -> list[tuple[float, list[TextFragment]]]:
    """Return each rotation that has text, with its fragments, by decreasing text length."""
    fragments_by_rotation: dict[float, list[TextFragment]] = defaultdict(list)
    for line in lines:
        fragments = fragments_by_rotation[line.rotation]
        if (fragment := build_fragment(line, len(fragments), is_mirrored)).text:
            fragments.append(fragment)
    groups = [group for group in fragments_by_rotation.items() if group[1]]
    return sorted(groups, key=lambda group: -sum(len(fragment.text) for fragment in group[1]))


def _select_rotated_lines(
    groups: list[tuple[float, list[TextFragment]]], rotation: float
) -> list[Line]:
    """Return the lines of `groups` that can be in a table whose text has `rotation`.

    Rotated table headers are at a right angle, so the cost is linear in the rotation count.
    """
    if rotation % 90:
        return []
    return [fragment.lines[0] for angle, group in groups if angle % 90 == 0 for fragment in group]


def _add_rotated_headers(
    flows: list[Flow], rotated_lines: list[Line], table_detector: TableDetector
) -> list[Flow]:
    """Return `flows` with each table extended by its column labels among `rotated_lines`."""
    replacements = table_detector.add_rotated_headers(_flatten_flows(flows), rotated_lines)

    def replace_fragments(row: list[TextFragment]) -> list[TextFragment]:
        return [new for old in row if (new := replacements.get(old, old))]

    return [list(filter(None, map(replace_fragments, flow))) for flow in flows]


def _flatten_flows(flows: list[Flow]) -> list[TextFragment]:
    return [fragment for flow in flows for row in flow for fragment in row]


def _exclude_table_lines(
    groups: list[tuple[float, list[TextFragment]]], fragments: list[TextFragment]
) -> list[tuple[float, list[TextFragment]]]:
    """Return `groups` without the lines that are in a table among `fragments`."""
    table_lines = {line for fragment in fragments if fragment.table for line in fragment.lines}
    return [
        (rotation, remaining)
        for rotation, group in groups
        if (remaining := [fragment for fragment in group if fragment.lines[0] not in table_lines])
    ]


def _sort_by_structure_order(
    blocks: list[_PositionedBlock], index_by_mcid: Mapping[int, int]
) -> list[_PositionedBlock] | None:
    """Return `blocks` in structure order, or None if that is incomplete or implausible.

    Blocks outside the structure tree, such as running heads, keep their indices.
    """
    marks_by_block = [
        [line.dominant_glyph.run.marked_content for line in block.lines] for block, _ in blocks
    ]
    keys_by_block = [
        [index_by_mcid[m.mcid] for m in marks if m.mcid is not None and m.mcid in index_by_mcid]
        for marks in marks_by_block
    ]
    content_line_count = sum(not mark.is_artifact for marks in marks_by_block for mark in marks)
    if sum(map(len, keys_by_block)) < _MIN_TAGGED_RATIO * content_line_count:
        return None
    entries = list(zip(blocks, keys_by_block, strict=True))
    tagged_blocks = [block for block, keys in entries if keys]
    tagged_keys = [keys for keys in keys_by_block if keys]
    ordered = _sort_if_plausible(tagged_blocks, tagged_keys, may_move_left=True)
    if not ordered:
        return None
    replacements = iter(ordered)
    return [next(replacements) if keys else block for block, keys in entries]


def _sort_by_content_order(blocks: list[_PositionedBlock]) -> list[_PositionedBlock] | None:
    """Return `blocks` in content order, or None if that is implausible.

    Most producers draw in reading order, but some draw the columns from last to first.
    """
    keys_by_block = [[fragment.content_index for fragment in fragments] for _, fragments in blocks]
    return _sort_if_plausible(blocks, keys_by_block, may_move_left=False)


def _sort_if_plausible(
    blocks: list[_PositionedBlock], keys_by_block: Sequence[Sequence[float]], may_move_left: bool
) -> list[_PositionedBlock] | None:
    """Return `blocks` sorted by their smallest keys.

    Return None if the keys of two blocks interleave, or if the order moves to a block directly
    above or, unless `may_move_left`, to one on the left.
    """
    indices = sorted(range(len(blocks)), key=lambda index: min(keys_by_block[index]))
    for index, next_index in pairwise(indices):
        x0, y0, x1, y1 = compute_bbox(blocks[index][1])
        left, bottom, right, top = compute_bbox(blocks[next_index][1])
        moves_up = bottom >= y1 and left < x1 and right > x0
        moves_left = right <= x0 and top > y0
        is_interleaved = max(keys_by_block[index]) > min(keys_by_block[next_index])
        if is_interleaved or moves_up or (moves_left and not may_move_left):
            return None
    return [blocks[index] for index in indices]
