"""`GroupedBlock`: several page blocks that are one listing, figure or formula."""

from collections.abc import Iterable
from typing import Literal

from pdfminer_differences.geometry import BBox, rotate_bbox
from pdfminer_differences.layout.figures import unite_bboxes
from pdfminer_differences.layout.model import Block, Line, Paragraph

GroupKind = Literal["code", "figure", "formula"]


class GroupedBlock(Paragraph):
    """The rows of `blocks`. `content` replaces their unwrapped text."""

    __slots__ = ("content", "kind", "space_width")

    def __init__(
        self, kind: GroupKind, blocks: Iterable[Block], content: str, space_width: float = 0
    ) -> None:
        super().__init__([row for block in blocks for row in block.rows])
        self.kind, self.content, self.space_width = kind, content, space_width


def compute_page_bbox(lines: Iterable[Line]) -> BBox:
    """Return the bbox of `lines` in page space. Each line may have its own rotation."""
    return unite_bboxes(
        [rotate_bbox((own.x0, own.y0, own.x1, own.y1), own.rotation) for own in lines]
    )
