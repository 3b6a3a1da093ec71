"""`patch()` and `unpatch()`: the process-wide hooks on pdfminer's classes."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Unpack
from weakref import finalize

from pdfminer import layout, pdfdevice, pdfdocument, pdffont, pdfinterp
from pdfminer.image import ImageWriter
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfminer_differences.adapters.hooks import MethodHook, is_from_package
from pdfminer_differences.adapters.pdfminer.image_names import make_safe_image_namer
from pdfminer_differences.adapters.pdfminer.manager import (
    CONSTRUCTOR_HOOKS,
    ResourceManager,
    call_override,
    find_overriding_classes,
    get_cached_font,
)
from pdfminer_differences.locks import LOCK
from pdfminer_differences.options import OptionKeywords, Options, merge_options

_REQUIRED_METHODS = (
    (pdfdocument, "PDFDocument", ("getobj", "find_xref")),
    (pdfinterp, "PDFResourceManager", ("get_font",)),
    (pdfinterp, "PDFPageInterpreter", ("process_page", "render_contents", "execute", "dup")),
    (pdfdevice, "PDFTextDevice", ("render_string_horizontal", "render_char", "end_page")),
    (pdffont, "PDFFont", ("decode", "to_unichr", "char_width")),
    (pdffont, "PDFType1Font", ()),
    (pdffont, "PDFTrueTypeFont", ()),
    (pdffont, "PDFType3Font", ()),
    (pdffont, "PDFCIDFont", ()),
    (layout, "LTChar", ("get_text", "set_bbox")),
    (layout, "LTContainer", ()),
    (layout, "LTLayoutContainer", ("group_textlines", "group_textboxes")),
)

# Plain globals under a lock: a ContextVar would lose its value in each new thread.
_handles: list[PatchHandle] = []
_options_by_manager_id: dict[int, Options] = {}  # for live managers, fixed at first use
_pdfplumber_hooks: list[MethodHook] | None = None  # built once pdfplumber is imported
_override_hooks: dict[type, MethodHook] = {}  # by manager subclass, built at its first instance


def check_pdfminer_compatibility() -> None:
    """Raise `RuntimeError` if pdfminer lacks an undocumented member that the hooks use."""
    if missing_names := list(_iter_missing_methods()) or list(_iter_missing_attributes()):
        raise RuntimeError(
            f"this pdfminer.six lacks {', '.join(missing_names)}, so nothing was patched; "
            "upgrade pdfminer-differences, or install an earlier pdfminer.six"
        )


def _iter_missing_methods() -> Iterator[str]:
    for module, class_name, methods in _REQUIRED_METHODS:
        if owner := getattr(module, class_name, None):
            yield from (f"{class_name}.{name}" for name in methods if not hasattr(owner, name))
        else:
            yield class_name


def _iter_missing_attributes() -> Iterator[str]:
    manager = pdfinterp.PDFResourceManager()
    yield from (
        f"PDFResourceManager.{name}"
        for name in ("caching", "_cached_fonts")
        if not hasattr(manager, name)
    )
    if not hasattr(layout.LTContainer((0, 0, 0, 0)), "_objs"):
        yield "LTContainer._objs"
    glyph = object.__new__(layout.LTChar)
    glyph._text = "probe"
    try:
        glyph.get_text()
    except AttributeError:
        yield "LTChar._text"


class PatchHandle:
    """One call of `patch()`. Exiting its `with` block reverts only that call."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def __enter__(self) -> PatchHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        with LOCK:
            if self in _handles:
                _handles.remove(self)
                _remove_hooks_if_unused()


def patch(*, options: Options | None = None, **keywords: Unpack[OptionKeywords]) -> PatchHandle:
    """Make pdfminer use our fonts, at once and in every thread. The newest call's options apply."""
    handle = PatchHandle(merge_options(options, keywords))
    with LOCK:
        if not _handles:
            check_pdfminer_compatibility()
        _handles.append(handle)
        for hook in _HOOKS:
            hook.install()
    return handle


def unpatch() -> None:
    """Revert every call of `patch()`."""
    with LOCK:
        _handles.clear()
        _options_by_manager_id.clear()
        for hook in (*_HOOKS, *_override_hooks.values(), *(_pdfplumber_hooks or ())):
            hook.remove()
        _override_hooks.clear()


def get_active_options() -> Options | None:
    """Return the options of the most recent active call of `patch()`, or None."""
    with LOCK:
        return _handles[-1].options if _handles else None


def _remove_hooks_if_unused() -> None:
    """Unpatch once no handle is active and no manager created under one is still alive."""
    if not (_handles or _options_by_manager_id):
        unpatch()


def _release_manager(manager_id: int) -> None:
    with LOCK:
        _options_by_manager_id.pop(manager_id, None)
        _remove_hooks_if_unused()


def _get_manager_options(manager: PDFResourceManager) -> Options | None:
    """Return the options active when `manager` was first seen, or None if it is not patched."""
    with LOCK:
        if _handles and id(manager) not in _options_by_manager_id and not _is_exempt(manager):
            _options_by_manager_id[id(manager)] = _handles[-1].options
            finalize(manager, _release_manager, id(manager)).atexit = False
            manager._cached_fonts.clear()  # the manager may predate the patch
            _install_override_hooks(manager)
            _install_pdfplumber_hooks()
        return _options_by_manager_id.get(id(manager))


def _is_exempt(manager: PDFResourceManager) -> bool:
    """Return True if `patch()` must not change the fonts or the pages of `manager`.

    `ResourceManager` has its own options. ocrmypdf extracts no text with pdfminer: it asks which
    text other readers cannot extract (`has_corrupt_text`), and where invisible text lies. Recovered
    characters and dropped glyphs would falsify both answers.
    """
    return isinstance(manager, ResourceManager) or is_from_package(manager, "ocrmypdf")


def _install_override_hooks(manager: PDFResourceManager) -> None:
    for subclass in find_overriding_classes(manager):
        if subclass not in _override_hooks:
            _override_hooks[subclass] = MethodHook(subclass, "get_font", _make_override_hook)
        _override_hooks[subclass].install()


def _install_pdfplumber_hooks() -> None:
    """Called for each new manager, since pdfplumber may be imported after `patch()`."""
    global _pdfplumber_hooks
    if _pdfplumber_hooks is None and hasattr(sys.modules.get("pdfplumber"), "utils"):
        from pdfminer_differences.adapters.pdfplumber.hooks import build_hooks

        _pdfplumber_hooks = build_hooks()
    for hook in _pdfplumber_hooks or ():
        hook.install()


def _make_manager_init_hook(previous: Callable[..., None]) -> Callable[..., None]:
    def __init__(self: PDFResourceManager, *arguments: Any, **keywords: Any) -> None:
        previous(self, *arguments, **keywords)
        _get_manager_options(self)

    return __init__


def _make_get_font_hook(previous: Callable[..., PDFFont]) -> Callable[..., PDFFont]:
    def get_font(self: PDFResourceManager, objid: object, spec: Mapping[str, object]) -> PDFFont:
        options = _get_manager_options(self)
        if options is None:
            return previous(self, objid, spec)
        font = get_cached_font(self, objid, spec, options)
        # `previous` is still called, so that other packages' earlier patches see the call.
        # pdfminer then finds our font in the cache, and constructs none.
        if objid in self._cached_fonts:
            return previous(self, objid, spec)
        key = objid or object()
        self._cached_fonts[key] = font
        try:
            return previous(self, key, spec)
        finally:
            self._cached_fonts.pop(key, None)

    return get_font


def _make_override_hook(previous: Callable[..., PDFFont]) -> Callable[..., PDFFont]:
    def get_font(self: PDFResourceManager, objid: object, spec: Mapping[str, object]) -> PDFFont:
        options = _get_manager_options(self)
        if options is None:
            return previous(self, objid, spec)
        fallback = partial(get_cached_font, self, objid, spec, options)
        return call_override(self, partial(previous, self, objid, spec), fallback)

    return get_font


def _make_process_page_hook(previous: Callable[..., None]) -> Callable[..., None]:
    def process_page(self: PDFPageInterpreter, page: PDFPage) -> None:
        options = _get_manager_options(self.rsrcmgr)
        if options is None:
            previous(self, page)
            return
        with LOCK:  # imported lazily, at the first page
            from pdfminer_differences.adapters.pdfminer import page_processing

        page_processing.process_page(self, page, options, partial(previous, self, page))

    return process_page


def _make_document_init_hook(previous: Callable[..., None]) -> Callable[..., None]:
    def __init__(self: PDFDocument, *arguments: Any, **keywords: Any) -> None:
        with LOCK:  # imported lazily, at the first document
            from pdfminer_differences.adapters.pdfminer.document_loader import open_document

            options = _handles[-1].options if _handles else None
        if options is None:
            previous(self, *arguments, **keywords)
        else:
            open_document(previous, options, self, *arguments, **keywords)

    return __init__


_HOOKS = (
    *CONSTRUCTOR_HOOKS,
    MethodHook(ImageWriter, "_create_unique_image_name", make_safe_image_namer),
    MethodHook(PDFDocument, "__init__", _make_document_init_hook),
    MethodHook(PDFPageInterpreter, "process_page", _make_process_page_hook),
    MethodHook(PDFResourceManager, "__init__", _make_manager_init_hook),
    MethodHook(PDFResourceManager, "get_font", _make_get_font_hook),
)
