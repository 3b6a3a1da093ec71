"""The geometry of a paragraph's lines, which shows whether it starts or ends in mid-paragraph."""

from collections.abc import Sequence
from typing import NamedTuple

from pdfminer_differences.layout.model import Line

_MARGIN_TOLERANCE_EM = 0.4  # punctuation may hang into the margin


class ParagraphShape(NamedTuple):
    """Coordinates in the frame of the text. The x axis of right-to-left text is mirrored."""

    left: float = 0  # of the lines after the first, if there are any
    right: float = 0
    top: float = 0
    bottom: float = 0
    first_line_left: float = 0
    last_line_right: float = 0
    first_word_width: float = 0
    is_justified: bool = False  # at least two lines, and all but the last, end at `right`


def measure_shape(lines: Sequence[Line]) -> ParagraphShape:
    """Return the shape of `lines`, which is not empty."""
    first, last = lines[0], lines[-1]
    is_rtl = first.is_rtl or last.is_rtl
    lefts = [-line.x1 if is_rtl else line.x0 for line in lines]
    rights = [-line.x0 if is_rtl else line.x1 for line in lines]
    text, right = first.text, max(rights)
    return ParagraphShape(
        left=min(lefts[1:] or lefts),
        right=right,
        top=first.y1,
        bottom=last.y0,
        first_line_left=lefts[0],
        last_line_right=rights[-1],
        first_word_width=(first.x1 - first.x0) * len(text.partition(" ")[0]) / (len(text) or 1),
        is_justified=len(lines) > 1
        and right - min(rights[: max(2, len(lines) - 1)]) < _MARGIN_TOLERANCE_EM * first.size,
    )
