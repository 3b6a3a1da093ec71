"""Finds the lines of code listings: monospaced rows that are not part of a sentence."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import compute_median
from pdfminer_differences.layout.fragments import BULLET, ENUMERATOR
from pdfminer_differences.layout.model import Block, Cell, Line, Paragraph, serialize_row
from pdfminer_differences.lazy_regex import compile_lazily

# An assignment, a call, a comment, a statement's end, a path, an address or an indexed result.
CODE_SYNTAX = compile_lazily(
    r"(?<![=<>])=(?!=)|==\d|<-|->|\w\([^\d]|(?:^| )(?:#|//|/\*|--) \w|[;{]$| /\w+/"
    r"|\b0x[\dA-Fa-f]|^\[\d+\] |^[\da-f]{8} [\da-f]{2} "
)
# Markup, braces, a quoted key or an identifier: these occur in data listings, and not in prose.
_DATA_SYNTAX = compile_lazily(r'</?\w+[ >]|[{}]|": |[^\W_]_[^\W_]')
_PLACEHOLDER = compile_lazily(r"\[\D.*\]|<.*>|[. …⋮]+")  # for omitted code
_COMMENT_START = compile_lazily(r"(?:^| )(?:#+|//|/\*) ")
_ADDRESS = compile_lazily(r"(?:https?:|//|www\.)\S+|\S+@\S+\.\w+")
_TITLE = compile_lazily(r"[\d. ]*[A-Z][A-Za-z ]*")
_FIRST_WIDE_CHARACTER = "\u2e80"  # East Asian fonts have a fixed pitch in prose too
_INVISIBLE_RENDER_MODE = 3  # the font of an OCR layer has a fixed pitch
_MIN_PROSE_WORDS = 8  # in a line
_MIN_PROSE_LINES = 3  # fewer can be a running head or a stamp on a typewritten page
_MIN_SYNTAX_RATIO = 0.3  # of the lines of a listing on a page without proportional prose
# To the prose. Smaller monospaced text is a label in a figure, and larger a heading.
_SIZE_RATIO_RANGE = (0.5, 1.15)
_MIN_INDENT_EM = 1
_MIN_DISPLAY_INDENT_EM = 2  # of a listing against its paragraph
_MAX_ADJACENT_GAP_EM = 1.6  # a blank line


def mark_listings(blocks: Sequence[Block]) -> list[Block]:
    """Set `is_code` of each listing's lines. Return `blocks`, split at the ends of listings."""
    parts = [part for block in blocks for part in _split_at_font_change(block)]
    for index, (before, (block, is_fixed), after) in enumerate(
        zip(parts, parts[1:], parts[2:], strict=False), 1
    ):
        if before[1] and after[1] and not is_fixed and _PLACEHOLDER.fullmatch(block.text):
            parts[index] = block, True
    proportional = [line for block, is_fixed in parts if not is_fixed for line in block.lines]
    prose = [line for line in proportional if line.text.count(" ") >= _MIN_PROSE_WORDS - 1]
    fixed_lines = [line for block, is_fixed in parts if is_fixed for line in block.lines]
    is_typewritten = len(prose) < _MIN_PROSE_LINES and _is_typewritten(fixed_lines, proportional)
    if is_typewritten or not fixed_lines:
        return list(blocks)
    prose_size = compute_median([line.size for line in prose or fixed_lines])
    min_size, max_size = (ratio * prose_size for ratio in _SIZE_RATIO_RANGE)
    for is_fixed, group in groupby(enumerate(parts), lambda entry: entry[1][1]):
        indices = [index for index, _ in group]
        run = [parts[index][0] for index in indices]
        if not is_fixed:
            continue
        if indices[-1] + 1 < len(parts) and _is_term(run[-1], parts[indices[-1] + 1][0]):
            run.pop()
        if any(isinstance(block, Paragraph) for block in run):  # else it is a table of numbers
            lines = [
                line for block in run for line in block.lines if min_size <= line.size <= max_size
            ]
            if not all(map(_is_other_text, lines)):
                for line in lines:
                    line.is_code = True
    return [block for block, _ in parts]


def _is_other_text(line: Line) -> bool:
    """Return True for an address, a page number or a bold heading, which alone is no listing."""
    text, is_bold = line.text, line.dominant_glyph.run.font_metrics.style.is_bold
    return bool(
        _ADDRESS.fullmatch(text) or text.isdecimal() or (is_bold and _TITLE.fullmatch(text))
    )


def _is_typewritten(fixed_lines: list[Line], proportional: list[Line]) -> bool:
    """Return True if `fixed_lines` are most of the page, and lack a program's syntax."""
    texts = [line.text for line in fixed_lines]
    is_dominant = sum(map(len, texts)) > sum(len(line.text) for line in proportional)
    syntax_count = sum(
        bool(CODE_SYNTAX.search(text) or _DATA_SYNTAX.search(text)) for text in texts
    )
    return is_dominant and syntax_count < _MIN_SYNTAX_RATIO * len(texts)


def _split_at_font_change(block: Block) -> Iterator[tuple[Block, bool]]:
    """Yield the parts of `block`, and whether each is monospaced.

    A paragraph stays whole if a sentence wraps into or out of its monospaced rows.
    """
    if not isinstance(block, Paragraph):
        yield block, all(map(_is_monospaced, block.rows))
        return
    flags = list(map(_is_monospaced, block.rows))
    if not any(flags):
        yield block, False
        return
    runs = groupby(
        zip(block.rows, flags, strict=True),
        lambda pair: pair[1] or bool(_PLACEHOLDER.fullmatch(serialize_row(pair[0]))),
    )
    groups = [([row for row, _ in pairs], is_fixed) for is_fixed, pairs in runs]
    right = max(line.x1 for line in block.lines)
    if any(_is_wrapped(a[-1], b[0], right) for (a, _), (b, _) in pairwise(groups)):
        yield block, False
    else:
        yield from ((Paragraph(rows), is_fixed) for rows, is_fixed in groups)


def _is_wrapped(row: list[Cell], next_row: list[Cell], right: float) -> bool:
    """Return True if `next_row` is aligned with `row`, which is full up to x = `right`."""
    line, next_line = row[-1][-1], next_row[0][0]
    if _ADDRESS.fullmatch(next_line.text):
        return True
    has_hanging_indent = BULLET.match(text := row[0][0].text) or ENUMERATOR.match(text)
    if abs(next_line.x0 - row[0][0].x0) > _MIN_DISPLAY_INDENT_EM * line.size:
        return bool(has_hanging_indent)
    word_width = sum(word.bbox[2] - word.bbox[0] for word in next_line.words[:1])
    return not line.text.endswith(":") and line.x1 + line.size + word_width > right


def _is_monospaced(row: list[Cell]) -> bool:
    """Return True if the letters and digits of `row` are monospaced, up to a comment.

    Typesetters take quotes, arrows and comments from proportional fonts.
    """
    text = ""
    for item in (item for cell in row for line in cell for item in (*line.items, None)):
        if not item or item.text.isspace():
            text += " "
        elif _has_fixed_pitch(item) or (text.strip() and not item.text.isalnum()):
            text += item.text
        else:
            return bool(_COMMENT_START.search(text))
    return bool(text.strip())


def _has_fixed_pitch(glyph: Glyph) -> bool:
    return (
        glyph.run.font_metrics.style.is_monospace
        and glyph.text < _FIRST_WIDE_CHARACTER
        and glyph.run.graphics_state.render_mode != _INVISIBLE_RENDER_MODE
    )


def _is_term(block: Block, next_block: Block) -> bool:
    """Return True if `block` is a term, such as an option, above its indented definition."""
    last, first = block.lines[-1], next_block.lines[0]
    return (
        len(block.rows) <= 2
        and not last.text.endswith(("{", ";"))
        and 0 < last.y0 - first.y0 < (1 + _MAX_ADJACENT_GAP_EM) * last.size
        and first.x0 - min(line.x0 for line in block.lines) > _MIN_INDENT_EM * last.size
    )
