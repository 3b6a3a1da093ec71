"""Resolves PDF objects to typed values, with a default for a value of the wrong type."""

from collections.abc import Mapping
from typing import Any

from pdfminer.pdftypes import PDFObjRef, PDFStream

from pdfminer_differences.diagnostics import FontDiagnostics, describe_error
from pdfminer_differences.geometry import IDENTITY, BBox, Matrix
from pdfminer_differences.pdf.lexer import get_literal_name

PdfDictionary = Mapping[str, Any]
MAX_REFERENCE_DEPTH = 32
_MAX_NUMBER_MAGNITUDE = 1e12


class ObjectResolver:
    """Resolves references. An unreadable object is added to `diagnostics`, and treated as null."""

    def __init__(self, diagnostics: FontDiagnostics) -> None:
        self.diagnostics = diagnostics
        self.has_exceeded_limit = False  # an object was omitted because of a limit
        # With caching off, pdfminer would parse a whole object stream on each access.
        self._dictionaries: dict[int, Mapping[str, Any]] = {}

    def resolve(self, value: object) -> object:
        visited: tuple[int, ...] = ()
        while isinstance(value, PDFObjRef):
            if value.objid in visited:
                self.diagnostics.add("circular reference")
                return None
            if len(visited) == MAX_REFERENCE_DEPTH:
                self.report_exceeded_limit(f"more than {MAX_REFERENCE_DEPTH} chained references")
                return None
            visited += (value.objid,)
            try:
                value = self._load(value)
            except Exception as error:  # pdfminer's parser raises any exception type
                report = (
                    self.report_exceeded_limit
                    if isinstance(error, OverflowError)
                    else self.diagnostics.add
                )
                report(f"an object cannot be read: {describe_error(error)}")
                return None
        return value

    def report_exceeded_limit(self, message: str) -> None:
        self.has_exceeded_limit = True
        self.diagnostics.add(message)

    def get_dictionary(self, reference: object) -> Mapping[str, Any]:
        if isinstance(reference, PDFObjRef) and reference.objid in self._dictionaries:
            return self._dictionaries[reference.objid]
        value = self.resolve(reference)
        if isinstance(value, (dict, Mapping)):  # dict first: the abstract check is slow
            if isinstance(reference, PDFObjRef):
                self._dictionaries[reference.objid] = value
            return value
        if isinstance(value, PDFStream):
            return value.attrs
        self._report_wrong_type(value, "a dictionary")
        return {}

    def get_array(self, value: object) -> list[Any]:
        """Return the array with its items resolved; empty for another type."""
        value = self.resolve(value)
        if not isinstance(value, (list, tuple)):
            self._report_wrong_type(value, "an array")
            return []
        return [self.resolve(item) if type(item) is PDFObjRef else item for item in value]

    def get_as_list(self, value: object) -> list[Any]:
        value = self.resolve(value)
        if value is None:
            return []
        return self.get_array(value) if isinstance(value, list) else [value]

    def get_name(self, value: object) -> str:
        """Return the text of a name or a string; empty for another type."""
        value = self.resolve(value)
        if isinstance(value, bytes):
            return value.decode("latin-1")
        return value if isinstance(value, str) else get_literal_name(value) or ""

    def get_number(self, value: object, default: float = 0) -> float:
        if isinstance(value, PDFObjRef):  # spares a call for each number of a W array
            value = self.resolve(value)
        if isinstance(value, (int, float)) and abs(value) < _MAX_NUMBER_MAGNITUDE:
            return value
        self._report_wrong_type(value, "a number within range")
        return default

    def get_numbers(self, value: object) -> list[float]:
        value = self.resolve(value)
        if isinstance(value, list) and _are_numbers_in_range(value):
            return list(value)
        return [self.get_number(item) for item in self.get_array(value)]

    def _load(self, reference: PDFObjRef) -> object:
        return reference.resolve()

    def _report_wrong_type(self, value: object, expected: str) -> None:
        if value is not None:
            self.diagnostics.add(f"expected {expected}, found {type(value).__name__}")


def read_rectangle(objects: ObjectResolver, value: object) -> BBox:
    """Return the normalized rectangle (7.9.5), or an empty one if `value` is invalid."""
    numbers = objects.get_numbers(value)
    x0, y0, x1, y1 = numbers[:4] if numbers[3:] else (0, 0, 0, 0)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def read_matrix(objects: ObjectResolver, value: object) -> Matrix:
    numbers = objects.get_numbers(value)
    a, b, c, d, e, f = numbers if len(numbers) == len(IDENTITY) else IDENTITY
    return a, b, c, d, e, f


def _are_numbers_in_range(items: list[Any]) -> bool:
    """Check all `items` in one pass, since a font may have thousands of widths."""
    try:
        return bool(sum(map(abs, items)) < _MAX_NUMBER_MAGNITUDE)
    except TypeError, OverflowError:
        return False
