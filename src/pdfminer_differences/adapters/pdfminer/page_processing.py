"""Replaces `PDFPageInterpreter.process_page`: runs our pipeline, then outputs to the device.

Two rules of the standard that pdfminer omits apply in every mode, even if pdfminer interprets the
page: the order of /MediaBox corners, and LZW's /EarlyChange.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from pdfminer.pdfinterp import PDFPageInterpreter
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, resolve1

from pdfminer_differences.adapters.pdfminer import capabilities
from pdfminer_differences.adapters.pdfminer.font_metrics import ManagerFontLoader
from pdfminer_differences.exporters.text import format_plain_text
from pdfminer_differences.foreign_objects import replace_methods
from pdfminer_differences.locks import LOCK
from pdfminer_differences.options import Options, get_mode_config
from pdfminer_differences.page.model import Page
from pdfminer_differences.pdf.streams import decode_late_lzw
from pdfminer_differences.pipeline import read_page


def process_page(
    interpreter: PDFPageInterpreter,
    source: PDFPage,
    options: Options,
    call_original: Callable[[], None],
) -> Page | None:
    """Output `source` to the device of `interpreter`, and return our `Page`.

    `call_original` is pdfminer's `process_page`. Return None if only that has processed the page.
    """
    normalize_media_box(source)
    mode_config = get_mode_config(options)
    format_unmapped = capabilities.get_unmapped_glyph_handler(interpreter, options)
    uses_our_interpreter = mode_config.interprets_content or any(
        step.option and options.is_on(step.option) for step in mode_config.steps
    )
    if not (uses_our_interpreter or format_unmapped):
        run_pdfminer_interpreter(interpreter, call_original)
        return None
    if capabilities.overrides_operator_loop(interpreter):
        capabilities.warn_of_overridden_loop(interpreter, options)
        run_pdfminer_interpreter(interpreter, call_original)
        return None
    options = capabilities.adjust_options(interpreter, options)
    request = capabilities.build_layout_request(interpreter, options)
    page = read_page(
        ManagerFontLoader(interpreter.rsrcmgr), source, options, request, format_unmapped
    )
    if not request.records_operations:
        _write_text(interpreter.device, page)
        return page
    with LOCK:  # imported lazily, since plain text needs no replay
        from pdfminer_differences.adapters.pdfminer.replay import replay_page

    replay_page(page, interpreter, options, call_original)
    return page


def normalize_media_box(page: PDFPage) -> None:
    """Sort the corners: a rectangle may give any two opposite ones (ISO 32000-1, 7.9.5)."""
    x0, y0, x1, y1 = page.mediabox
    if x0 > x1 or y0 > y1:
        page.mediabox = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def run_pdfminer_interpreter(
    interpreter: PDFPageInterpreter, call_original: Callable[[], None]
) -> None:
    """Call `call_original`, decoding each content stream with `/EarlyChange 0` for it."""
    with replace_methods(interpreter, **_build_lzw_hooks(interpreter)):
        call_original()


def _build_lzw_hooks(interpreter: PDFPageInterpreter) -> dict[str, Any]:
    """Return the replacement methods. pdfminer uses `dup` for each form, so that is hooked too."""
    return {
        "render_contents": partial(_render_contents, interpreter.render_contents),
        "dup": partial(_duplicate_interpreter, interpreter.dup),
    }


def _duplicate_interpreter(dup: Callable[[], PDFPageInterpreter]) -> PDFPageInterpreter:
    duplicate = dup()
    for name, method in _build_lzw_hooks(duplicate).items():
        setattr(duplicate, name, method)
    return duplicate


def _render_contents(
    render: Callable[..., None], resources: object, streams: Any, *arguments: Any, **keywords: Any
) -> None:
    for stream in map(resolve1, streams if isinstance(streams, list) else ()):
        if isinstance(stream, PDFStream):
            with suppress(OverflowError, ValueError):  # pdfminer then raises its own error
                decode_late_lzw(stream)
    render(resources, streams, *arguments, **keywords)


def _write_text(device: Any, page: Page) -> None:
    """Write `page` to `device` in the format of `TextConverter`."""
    heading = f"Page {device.pageno}\n" if device.showpageno else ""
    device.write_text(f"{heading}{format_plain_text(page.blocks_or_lines)}\f")
    device.pageno += 1
