"""Derives what an interpreter and its device require from their classes and settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from pdfminer.converter import PDFLayoutAnalyzer, TextConverter
from pdfminer.layout import LAParams
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfinterp import PDFPageInterpreter

from pdfminer_differences.adapters.hooks import is_from_package
from pdfminer_differences.adapters.pdfminer.font_metrics import get_cid
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.diagnostics import logger
from pdfminer_differences.foreign_objects import ensure_state, find_state, set_state
from pdfminer_differences.layout.hyphenation import HyphenationLexicon
from pdfminer_differences.layout.model import LayoutParams
from pdfminer_differences.options import PAGE_OPTIONS, Options
from pdfminer_differences.page.model import LayoutRequest

_DEVICE_METHODS = (
    "begin_page end_page receive_layout begin_figure end_figure begin_tag end_tag do_tag "
    "render_string render_char render_image paint_path set_ctm"
).split()


class _IgnoredOptionsWarning:
    """Attached to a device once the warning has been logged for it."""


def overrides_operator_loop(interpreter: PDFPageInterpreter) -> bool:
    """Return True if a subclass has its own operator loop or string loop, which prevents replay."""
    string_loops = ("render_string_horizontal", "render_string_vertical")
    return _overrides_any(interpreter, PDFPageInterpreter, "execute") or _overrides_any(
        interpreter.device, PDFTextDevice, *string_loops
    )


def warn_of_overridden_loop(interpreter: PDFPageInterpreter, options: Options) -> None:
    reason = "a subclass has its own `execute` or `render_string_*`"
    warn_of_ignored_options(interpreter.device, options, (*PAGE_OPTIONS, "join_hyphens"), reason)


def warn_of_ignored_options(
    device: object, options: Options, names: Iterable[str], reason: str
) -> None:
    """Warn once per `device` of those of `names` that the caller has explicitly enabled."""
    enabled_names = [name for name in names if getattr(options, name)]
    if enabled_names and not find_state(device, _IgnoredOptionsWarning):
        set_state(device, _IgnoredOptionsWarning())
        logger.warning("%s ignored: %s", ", ".join(enabled_names), reason)


def adjust_options(interpreter: PDFPageInterpreter, options: Options) -> Options:
    """Disable annotations by default for unstructured, which extracts form fields itself."""
    if options.annotations is None and is_from_package(interpreter, "unstructured"):
        return replace(options, annotations=False)
    return options


def get_unmapped_glyph_handler(
    interpreter: PDFPageInterpreter, options: Options
) -> Callable[[Glyph], str] | None:
    """Return a function that gets an unmapped glyph's text from the device, or None.

    As in pdfminer, an override of `handle_undefined_char` is called. For unstructured the base
    method is called too, since it searches for pdfminer's marker to decide on OCR.
    """
    device = interpreter.device
    has_custom_handler = _overrides_any(device, PDFLayoutAnalyzer, "handle_undefined_char")
    if options.missing is None and (
        has_custom_handler or is_from_package(interpreter, "unstructured")
    ):
        return partial(_call_undefined_char_handler, device)
    return None


def _call_undefined_char_handler(device: Any, glyph: Glyph) -> str:
    font = glyph.run.font_metrics.host_font
    return str(device.handle_undefined_char(font, get_cid(font, glyph.code)))


def build_layout_request(interpreter: PDFPageInterpreter, options: Options) -> LayoutRequest:
    laparams = getattr(interpreter.device, "laparams", None)
    is_plain_text = isinstance(interpreter.device, TextConverter)
    # A caller who sets boxes_flow, or passes no LAParams, requests a different reading order.
    has_default_flow = bool(laparams and laparams.boxes_flow == LAParams().boxes_flow)
    needs_blocks = options.is_on("reading_order", is_plain_text and has_default_flow)
    is_all_text_in_blocks = (
        laparams and needs_blocks and options.is_on("layout_forms", is_plain_text)
    )
    return LayoutRequest(
        layout_params=convert_laparams(laparams),
        orders_by_position=needs_blocks or not laparams,
        needs_blocks=needs_blocks,
        lexicon=get_hyphenation_lexicon(interpreter.rsrcmgr) if options.join_hyphens else None,
        is_plain_text=is_plain_text,
        records_operations=not (is_all_text_in_blocks and _needs_only_text(interpreter)),
    )


def convert_laparams(laparams: LAParams | None) -> LayoutParams:
    if not laparams:
        return LayoutParams()
    return LayoutParams(*(getattr(laparams, name) for name in LayoutParams._fields))


def get_hyphenation_lexicon(manager: object) -> HyphenationLexicon:
    """Return the words collected from the earlier pages that `manager` has served."""
    return ensure_state(manager, HyphenationLexicon)


def _needs_only_text(interpreter: PDFPageInterpreter) -> bool:
    """Return True if no code would observe pdfminer's layout objects, so none need be built."""
    device = interpreter.device
    if not isinstance(device, TextConverter) or device.imagewriter:
        return False
    has_instance_methods = any(map(callable, vars(interpreter).values()))
    is_unmodified = type(interpreter) is PDFPageInterpreter and not has_instance_methods
    return is_unmodified and not _overrides_any(device, TextConverter, *_DEVICE_METHODS)


def _overrides_any(instance: object, base_class: type, *names: str) -> bool:
    methods = ((getattr(instance, name, None), getattr(base_class, name)) for name in names)
    return any(
        method and getattr(method, "__func__", method) is not base_method
        for method, base_method in methods
    )
