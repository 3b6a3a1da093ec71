"""Records the repairs made to a damaged file, and detects missing objects."""

from collections.abc import Iterable
from typing import NamedTuple

from pdfminer.pdftypes import PDFObjRef, PDFStream

from pdfminer_differences.diagnostics import logger
from pdfminer_differences.foreign_objects import find_state
from pdfminer_differences.pdf.objects import ObjectResolver

MISSING_PAGES = "some pages are missing"
NO_PAGE_TREE = "the page tree is unreadable, so pages may be missing or out of order"

# The entries that affect text. Others reference actions and pages, hence the whole file.
_FONT_KEYS = (
    *("DescendantFonts", "FontDescriptor", "FontFile", "FontFile2", "FontFile3", "ToUnicode"),
    *("Encoding", "Differences", "UseCMap", "CIDToGIDMap", "CIDSystemInfo", "Widths", "W"),
)
_ANNOTATION_KEYS = ("AP", "V", "Contents", "Parent", "Resources")
_NAME_DICTIONARY_KEYS = ("CharProcs", "N", "Font", "XObject")  # dictionaries with arbitrary keys
_MAX_VISITED_OBJECTS = 20_000  # per page, since many pages may share one long chain


class StreamStatus(NamedTuple):
    """Attached to a stream once its completeness is known."""

    is_truncated: bool


def is_truncated(stream: object) -> bool:
    status = find_state(stream, StreamStatus)
    return status is not None and status.is_truncated


def get_repair_messages(document: object) -> list[str]:
    """Return the repairs made to `document`. The list grows as more of the file is read."""
    repair_log = find_state(document, RepairLog)
    return repair_log.messages if repair_log else []


class XRefError(Exception):
    """The cross-reference tables are invalid. The message gives the cause."""


class RepairLog:
    """The repairs made to one file. Each distinct message is logged once."""

    def __init__(self, file_name: object) -> None:
        self._file_name = file_name
        self.messages: list[str] = []

    def add(self, repair: str) -> None:
        if repair not in self.messages:
            self.messages.append(repair)
            message = f"damaged file: {repair}"
            logger.warning("%s: %s", self._file_name, message, extra={"without_file": message})


def has_missing_objects(objects: ObjectResolver, roots: Iterable[object]) -> bool:
    """Return True if a font or an annotation array in `roots` has a missing or truncated object."""
    pending = [(root, False) for root in roots]
    visited: set[int] = set()
    while pending and len(visited) < _MAX_VISITED_OBJECTS:
        value, has_arbitrary_keys = pending.pop()
        if isinstance(value, PDFObjRef):
            if value.objid in visited:
                continue
            visited.add(value.objid)
            if (value := objects.resolve(value)) is None or is_truncated(value):
                return True
        if isinstance(value, PDFStream):
            value, has_arbitrary_keys = value.attrs, False
        if isinstance(value, list):
            pending += ((item, False) for item in value)
        elif isinstance(value, dict):
            keys = (
                value
                if has_arbitrary_keys
                else (*_FONT_KEYS, *_ANNOTATION_KEYS, *_NAME_DICTIONARY_KEYS)
            )
            pending += ((value[key], key in _NAME_DICTIONARY_KEYS) for key in keys if key in value)
    return False
