"""Decides which headers and footers are redundant, since they repeat earlier text."""

import re

from pdfminer_differences.document.classifier import BlockKind
from pdfminer_differences.document.features import BlockFeatures, CellTexts, PageFeatures
from pdfminer_differences.document.headers_footers import EDGE_RATIO

_MIN_PHRASE_WORDS = 3  # a shorter head can occur inside other text by chance
_MAX_MASTHEAD_LENGTH = 5000  # characters; bounds the search for each distinct head
_SEPARATORS = " |•·,"  # these remain beside a removed page number
_SECTION_NUMBER = re.compile(r"^\d[\d.]* ")
_SECTION_LABEL = re.compile(r"^(?:(?:chapter|section|appendix) )?(\d+(?:\.\d+)*|[a-z])[.:]? ")


class RunningHeadIndex:
    """The text so far that a later head may repeat: heads, headings and the masthead."""

    def __init__(self) -> None:
        self._keys: set[CellTexts] = set()
        self._first_page: int | None = None
        self._masthead = ""

    def add_body(self, block: BlockFeatures, kind: BlockKind, page: PageFeatures) -> None:
        """Record a `block` that is neither a header nor a footer."""
        self._first_page = self._first_page or page.number
        if kind == "heading":
            self._keys.add(_build_key((_SECTION_NUMBER.sub("", block.text),)))
            self._keys.add(_build_key((block.text,)))
        # The first page states the title and the journal, which later heads abbreviate.
        if kind == "heading" or (kind != "table" and _is_at_edge(block, page)):
            self._extend_masthead(block.text, page)

    def add_head(self, cells: CellTexts, page: PageFeatures) -> bool:
        """Record a head's `cells`, without its page number. Return True if their text is new."""
        key = _build_key(cells)
        if not key or key in self._keys:
            return False
        self._keys.add(key)
        # Layout may separate the parts of a head on another page.
        self._keys.update(_build_key((cell,)) for cell in cells if _is_phrase(cell))
        is_new = not self._is_in_masthead(cells)
        self._extend_masthead(" ".join(cells), page)
        return is_new

    def _extend_masthead(self, text: str, page: PageFeatures) -> None:
        self._first_page = self._first_page or page.number
        if page.number == self._first_page and len(self._masthead) < _MAX_MASTHEAD_LENGTH:
            self._masthead += f"{_normalize_words(text)}\n"

    def _is_in_masthead(self, cells: CellTexts) -> bool:
        """Return True if the masthead has the whole head, or each of its `cells`.

        A cell of one word may be a value that the masthead has under another label.
        """
        text = " ".join(cells)
        parts = [_normalize_words(cell) for cell in cells if cell.strip(_SEPARATORS)]
        return _is_phrase(text) and (
            _normalize_words(text) in self._masthead
            or all(len(part.split()) > 1 and part in self._masthead for part in parts)
        )


def _is_phrase(text: str) -> bool:
    return len(text.split()) >= _MIN_PHRASE_WORDS


def _build_key(cells: CellTexts) -> CellTexts:
    """Return a value that ignores case, spaces and the cell order, which facing pages mirror.

    "Chapter 3: Rivers" equals "3 Rivers".
    """
    labelled = (cell.strip(_SEPARATORS).casefold() for cell in cells)
    texts = ("".join(_SECTION_LABEL.sub(r"\1:", text).split()) for text in labelled)
    return tuple(sorted(filter(None, texts)))


def _normalize_words(text: str) -> str:
    """Return the words of `text` with a space on each side, so that a search finds whole words."""
    words = (word.rstrip(".,:;") for word in text.casefold().split())
    return f" {' '.join(words)} "


def _is_at_edge(block: BlockFeatures, page: PageFeatures) -> bool:
    _, bottom, _, top = page.bbox
    return min(top - block.bbox[3], block.bbox[1] - bottom) < EDGE_RATIO * (top - bottom)
