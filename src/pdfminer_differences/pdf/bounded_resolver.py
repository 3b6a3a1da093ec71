"""Bounds on what pdfminer does to load an object that only we ask for.

Loading follows a stream's /Length, and decompresses an object stream, without any limit.
"""

from collections.abc import Callable
from itertools import count

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdftypes import PDFObjRef, PDFStream

from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.foreign_objects import replace_methods
from pdfminer_differences.pdf.objects import MAX_REFERENCE_DEPTH, ObjectResolver
from pdfminer_differences.pdf.streams import read_stream

MAX_OBJECT_STREAM_BYTES = 16 << 20


class BoundedObjectResolver(ObjectResolver):
    def __init__(self, diagnostics: FontDiagnostics) -> None:
        super().__init__(diagnostics)
        self._size_errors: dict[int, OverflowError | None] = {}  # so that each is measured once
        self._exempt_ids: set[int] = set()

    def add_exemptions(self, *values: object) -> None:
        """Exempt `values` from the size limit, because pdfminer would load them anyway.

        For an array, such as /DescendantFonts, only the first item is exempted.
        """
        for value in values:
            first = value[0] if isinstance(value, list) and value else value
            if isinstance(first, PDFObjRef):
                self._exempt_ids.add(first.objid)

    def _load(self, reference: PDFObjRef) -> object:
        document = reference.doc
        if (
            not isinstance(document, PDFDocument)
            or reference.objid in document._cached_objs
            or hasattr(document.getobj, "is_bounded")  # a nested load
        ):
            return reference.resolve()
        with replace_methods(document, getobj=self._wrap_getobj(document.getobj, reference.objid)):
            return reference.resolve()

    def _wrap_getobj(
        self, getobj: Callable[[int], object], requested_id: int
    ) -> Callable[[int], object]:
        calls = count()

        def get_bounded_object(objid: int) -> object:
            if next(calls) > MAX_REFERENCE_DEPTH:
                raise OverflowError("circular reference")
            value = getobj(objid)
            if objid != requested_id and isinstance(value, PDFStream) and value.data is None:
                if requested_id in self._exempt_ids:
                    self._size_errors[objid] = None
                self._check_object_stream(objid, value)
            return value

        get_bounded_object.is_bounded = True  # type: ignore[attr-defined]
        return get_bounded_object

    def _check_object_stream(self, objid: int, stream: PDFStream) -> None:
        if objid not in self._size_errors:
            self._size_errors[objid] = None
            try:
                read_stream(self, stream, MAX_OBJECT_STREAM_BYTES)
            except OverflowError as error:
                self._size_errors[objid] = error
        if size_error := self._size_errors[objid]:
            raise size_error
