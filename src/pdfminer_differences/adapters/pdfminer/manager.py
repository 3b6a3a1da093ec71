"""Serves our fonts through `ResourceManager`, and through other packages' manager subclasses.

A subclass's `get_font` override always runs, so that it can adjust or wrap a font from its base
class. If it starts to construct one of pdfminer's fonts itself, as unstructured's does, that call
is aborted and our font is returned. Replacing the finished font would be too late: those
constructors raise or hang on malformed fonts.
"""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, Unpack

from pdfminer.pdffont import PDFCIDFont, PDFFont, PDFType1Font, PDFType3Font
from pdfminer.pdfinterp import PDFResourceManager

from pdfminer_differences.adapters.hooks import MethodHook
from pdfminer_differences.foreign_objects import ensure_state
from pdfminer_differences.locks import LOCK
from pdfminer_differences.options import PAGE_OPTIONS, OptionKeywords, Options, merge_options


class ResourceManager(PDFResourceManager):
    """A `PDFResourceManager` for libraries, which should not patch their host's process."""

    def __init__(
        self,
        caching: bool = True,
        *,
        options: Options | None = None,
        **keywords: Unpack[OptionKeywords],
    ) -> None:
        super().__init__(caching)
        self.options = merge_options(options, keywords)
        for name in (*PAGE_OPTIONS, "join_hyphens"):
            if getattr(self.options, name):
                raise ValueError(
                    f"a ResourceManager serves fonts only; {name} needs patch() or extract_text()"
                )

    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        return get_cached_font(self, objid, spec, self.options)


def get_cached_font(
    manager: PDFResourceManager, objid: object, spec: Mapping[str, object], options: Options
) -> PDFFont:
    """Return our font for `spec`, cached in `manager` under the same rules as pdfminer's fonts."""
    cached = manager._cached_fonts.get(objid) if objid else None
    # A font whose file was closed is rebuilt from the reopened file.
    if cached and not getattr(cached, "is_file_closed", False):
        return cached
    with LOCK:  # imported lazily, since a patched program may never open a PDF
        from pdfminer_differences.adapters.pdfminer.fonts import build_font
        from pdfminer_differences.fonts.dictionary_reader import ProgramCache

    font = build_font(spec, options, ensure_state(manager, ProgramCache))
    if objid and manager.caching:
        manager._cached_fonts[objid] = font
    return font


# The manager whose `get_font` override is running in this thread.
_active_manager: ContextVar[PDFResourceManager | None] = ContextVar("active_manager", default=None)


class _FontConstructionAborted(BaseException):
    """Not an `Exception`, so that it passes the override's own error handling."""


def find_overriding_classes(manager: PDFResourceManager) -> list[type]:
    """Return the classes that define `get_font` before `PDFResourceManager` in the MRO."""
    classes = type(manager).__mro__
    return [cls for cls in classes[: classes.index(PDFResourceManager)] if "get_font" in vars(cls)]


def call_override(
    manager: PDFResourceManager, override: Callable[[], PDFFont], fallback: Callable[[], PDFFont]
) -> PDFFont:
    """Return `override()`, or `fallback()` if `override` calls a pdfminer font constructor."""
    try:
        with _active_manager.set(manager):
            return override()
    except _FontConstructionAborted:
        return fallback()


def _make_constructor_hook(previous: Callable[..., None]) -> Callable[..., None]:
    def __init__(self: PDFFont, rsrcmgr: object, *arguments: Any, **keywords: Any) -> None:
        if rsrcmgr is not None and rsrcmgr is _active_manager.get():
            raise _FontConstructionAborted
        previous(self, rsrcmgr, *arguments, **keywords)

    return __init__


# `PDFTrueTypeFont` inherits the constructor of `PDFType1Font`.
CONSTRUCTOR_HOOKS = tuple(
    MethodHook(font_class, "__init__", _make_constructor_hook)
    for font_class in (PDFType1Font, PDFType3Font, PDFCIDFont)
)
