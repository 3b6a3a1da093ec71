"""Stream decryption that pdfminer lacks: /Crypt filters, and strings in a stream dictionary."""

from contextlib import suppress
from functools import partial

from pdfminer.pdfdocument import LITERAL_XREF, PDFDocument
from pdfminer.pdftypes import LITERAL_CRYPT, DecipherCallable, PDFObjRef, PDFStream, decipher_all

from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.pdf.filters import MAX_FILTERS
from pdfminer_differences.pdf.objects import ObjectResolver


class StreamDecryptor:
    """Wraps the object parser of `document`, so that it sees each stream once, when parsed."""

    def __init__(self, document: PDFDocument) -> None:
        self._document, self._parse = document, document._getobj_parse
        self._objects = ObjectResolver(FontDiagnostics(quiet=True))
        self._is_resolving = False

    def parse_object(self, pos: int, objid: int) -> object:
        value = self._parse(pos, objid)
        if isinstance(value, PDFStream):
            self._decrypt_strings(value, objid)
            self._apply_crypt_filter(value)
        return value

    def _decrypt_strings(self, stream: PDFStream, objid: int) -> None:
        """ISO 32000-1, 7.6.1. The strings of a cross-reference stream are plaintext (7.5.8.2)."""
        if (decipher := self._document.decipher) and stream.get("Type") is not LITERAL_XREF:
            decrypt = partial(_decrypt_string, decipher)
            decipher_all(decrypt, objid, self._find_generation(objid), stream.attrs)

    def _find_generation(self, objid: int) -> int:
        for xref in self._document.xrefs:
            with suppress(KeyError):
                return xref.get_pos(objid)[2]
        return 0

    def _apply_crypt_filter(self, stream: PDFStream) -> None:
        """Remove /Crypt from the filters of `stream`, and select the cipher it names (7.4.10)."""
        filters = stream.get("Filter")
        if filters is not LITERAL_CRYPT and not isinstance(filters, (list, PDFObjRef)):
            return
        filters = self._resolve_list(filters)
        names = [self._resolve(name) for name in filters[:MAX_FILTERS]]
        if LITERAL_CRYPT not in names:
            return
        index = names.index(LITERAL_CRYPT)
        decode_parms = stream.get("DecodeParms")
        parameters = self._resolve_list(decode_parms)
        if not isinstance(
            self._resolve(decode_parms), list
        ):  # pdfminer gives one value to every filter
            parameters *= len(filters)
        parameters += [None] * (len(filters) - len(parameters))
        del filters[index]
        crypt_parameters = self._resolve(parameters.pop(index))
        stream.attrs.update(Filter=filters, DecodeParms=parameters)
        name = crypt_parameters.get("Name") if isinstance(crypt_parameters, dict) else None
        _select_cipher(stream, self._objects.get_name(self._resolve(name)) or "Identity")

    def _resolve_list(self, value: object) -> list[object]:
        value = self._resolve(value)
        return list(value) if isinstance(value, list) else [value]

    def _resolve(self, value: object) -> object:
        """Return None for a nested reference, since /Filter may refer to its own stream."""
        if not isinstance(value, PDFObjRef):
            return value
        if self._is_resolving:
            return None
        self._is_resolving = True
        try:
            return self._objects.resolve(value)
        finally:
            self._is_resolving = False


def _select_cipher(stream: PDFStream, name: str) -> None:
    """Keep the default cipher if the security handler has no crypt filter called `name`."""
    handler = getattr(stream.decipher, "__self__", None)
    if handler and name in getattr(handler, "cfm", ()):
        stream.decipher = partial(handler.decrypt, name=name)


def _decrypt_string(
    decipher: DecipherCallable, objid: int, genno: int, data: bytes, attrs: object = None
) -> bytes:
    try:
        return decipher(objid, genno, data)
    except ValueError:  # shorter than an AES initialization vector, so it was never encrypted
        return data
