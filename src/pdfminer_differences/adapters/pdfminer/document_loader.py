"""Initializes a `PDFDocument` with our object loader and cross-reference repair."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pdfminer import settings
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfparser import PDFParser

from pdfminer_differences.foreign_objects import find_state, replace_methods, set_state
from pdfminer_differences.options import Options, get_mode_config
from pdfminer_differences.pdf.damage import RepairLog, XRefError
from pdfminer_differences.pdf.encryption import StreamDecryptor
from pdfminer_differences.pdf.loader import ObjectLoader
from pdfminer_differences.pdf.xref import XRefChainReader

_PARSING_METHODS = ("_getobj_parse", "_getobj_objstm", "_get_objects", "read_xref_from")


def open_document(
    original_init: Callable[..., None],
    options: Options,
    document: PDFDocument,
    /,
    parser: PDFParser,
    password: str = "",
    caching: bool = True,
    fallback: bool = True,
) -> None:
    """Initialize `document`. This wraps `original_init`, which is `PDFDocument.__init__`."""
    call_original = partial(original_init, document, parser, password, caching)
    if find_state(
        document, RepairLog
    ):  # already opened by us; this is the nested call under `patch()`
        call_original(fallback)
        return
    repairs = RepairLog(getattr(parser.fp, "name", "a PDF"))
    set_state(document, repairs)
    # With `fallback=False` or `settings.STRICT`, the caller expects damage to raise an error.
    uses_our_loader = (
        get_mode_config(options).interprets_content and fallback and not settings.STRICT
    )
    if not uses_our_loader or _overrides_parsing(document, parser):
        _install_decryptor(document)
        call_original(fallback)
        return
    loader = ObjectLoader(document, parser.fp, repairs)
    set_state(document, loader)
    _install_decryptor(document)
    try:
        with replace_methods(document, read_xref_from=XRefChainReader(document, loader).read):
            call_original(False)
    except PDFEncryptionError:
        raise
    except Exception as error:  # pdfminer raises arbitrary exception types
        cause = str(error) if isinstance(error, XRefError) else "no usable cross-reference table"
        loader.repairer.reinitialize_document(partial(call_original, False), cause)
    if not loader.page_tree.register_root():
        loader.repairer.find_catalog()
        loader.page_tree.register_root()


def _install_decryptor(document: PDFDocument) -> None:
    """Install stream decryption. It applies in every mode, since the standard defines it."""
    vars(document)["_getobj_parse"] = StreamDecryptor(document).parse_object


def _overrides_parsing(document: PDFDocument, parser: PDFParser) -> bool:
    """Return True if a subclass or a patch replaces a parsing method, which must then be called."""
    methods: list[Any] = [getattr(document, name, None) for name in _PARSING_METHODS]
    methods += parser.do_keyword, parser.nextobject
    return not all(
        getattr(method, "__globals__", {}).get("__package__") == "pdfminer" for method in methods
    )
