"""Evicts from pdfminer's object cache, which otherwise keeps every object that was ever read."""

from typing import Any

from pdfminer.pdfdocument import PDFDocument

from pdfminer_differences.foreign_objects import find_state
from pdfminer_differences.pdf.loader import ObjectLoader


class _TrackedCache(dict[int, Any]):
    """Records the object numbers that were looked up."""

    def __init__(self, entries: dict[int, Any]) -> None:
        super().__init__(entries)
        self.used_ids: set[object] = set()

    def __contains__(self, objid: object) -> bool:
        self.used_ids.add(objid)
        return super().__contains__(objid)


def evict_unused_objects(document: PDFDocument) -> None:
    """Remove the cached objects that `document` has not returned since the previous call.

    Shared resources therefore stay, and any other object is parsed again on demand.
    """
    cache = document._cached_objs
    used_ids = cache.used_ids if isinstance(cache, _TrackedCache) else cache.keys()
    document._cached_objs = retained = _TrackedCache(
        {objid: entry for objid, entry in cache.items() if objid in used_ids}
    )
    for objid in document._parsed_objs.keys() - retained.keys():
        del document._parsed_objs[objid]
    if loader := find_state(document, ObjectLoader):
        loader.retain_objects(retained.keys())
