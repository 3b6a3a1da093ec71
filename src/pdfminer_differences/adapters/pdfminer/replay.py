"""Replays a page's recorded operations through pdfminer's interpreter, with our glyphs.

Subclasses of the interpreter and the device receive the same `do_*` and `render_*` calls, in the
same order, as without the patch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from pdfminer.layout import LTChar, LTLayoutContainer
from pdfminer.pdfdevice import TagExtractor
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFTextState
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value
from pdfminer.psparser import literal_name
from pdfminer.utils import enc

from pdfminer_differences.adapters.hooks import is_from_package
from pdfminer_differences.adapters.pdfminer.capabilities import warn_of_ignored_options
from pdfminer_differences.adapters.pdfminer.characters import (
    copy_character,
    copy_geometry,
    create_fontless_char,
    has_constant_y_range,
    has_stock_rendering,
)
from pdfminer_differences.adapters.pdfminer.font_metrics import get_cid
from pdfminer_differences.adapters.pdfminer.layout_builder import (
    analyze_layout,
    order_characters,
    write_script_forms,
)
from pdfminer_differences.adapters.pdfplumber.characters import attach_char_indices
from pdfminer_differences.content.model import Glyph, RecordedOperations, TextRun
from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.foreign_objects import replace_methods
from pdfminer_differences.locks import LOCK
from pdfminer_differences.options import Options, get_mode_config
from pdfminer_differences.page.model import Page

_OPERATOR_NAME_ESCAPES = str.maketrans({"*": "_a", '"': "_w", "'": "_q"})
_LINE_OPTIONS = ("layout_turned", "logical_order", "reading_order", "join_hyphens")


class PageReplayer:
    def __init__(self, page: Page, device: Any) -> None:
        self.characters: dict[Glyph, LTChar] = {}  # as created by the device
        self._page, self._device = page, device
        self._glyphs_by_run: dict[TextRun, list[Glyph]] = defaultdict(list)
        for glyph in page.glyphs:
            self._glyphs_by_run[glyph.run].append(glyph)
        # What the operation that is being replayed has produced.
        self._current_result: TextRun | RecordedOperations | None = page.content.recording
        self._interpreter_hooks = ExitStack()
        self._has_stock_rendering = has_stock_rendering(device)

    @contextmanager
    def install_hooks(self, interpreter: PDFPageInterpreter) -> Iterator[None]:
        method_names = ("render_string_horizontal", "render_string_vertical")
        methods: dict[str, object] = {
            name: self._render_string for name in method_names if hasattr(self._device, name)
        }
        if isinstance(self._device, TagExtractor):
            methods["render_string"] = self._write_tagged_text
        with self._interpreter_hooks, replace_methods(self._device, **methods):
            self._hook_interpreter(interpreter)
            yield

    def render_additional_glyphs(self) -> None:
        """Render the glyphs that no operation of the page's content stream shows.

        They come from annotations, images and paths, tiling patterns and soft masks.
        """
        device = self._device
        for run, glyphs in self._glyphs_by_run.items():
            if run.font_metrics.host_font and not (run.is_annotation or run.is_indirect):
                continue
            self._current_result = run
            if run.font_metrics.host_font or isinstance(device, TagExtractor):
                state, graphics_state = PDFTextState(), PDFGraphicState()
                _set_font(state, run)
                device.render_string(state, [], graphics_state.ncs, graphics_state)
            elif hasattr(device, "cur_item"):
                self.characters |= {glyph: create_fontless_char(glyph) for glyph in glyphs}
                device.cur_item.extend(self.characters[glyph] for glyph in glyphs)

    def _hook_interpreter(self, interpreter: PDFPageInterpreter) -> PDFPageInterpreter:
        """Hook `interpreter` and the `dup` that it makes for each form, and return it.

        `partial` adds no stack frame, so forms can nest as deeply as without the patch.
        """
        dup, execute = interpreter.dup, partial(self._execute, interpreter)
        init_resources = partial(_init_resources, interpreter.init_resources)
        hooks = replace_methods(
            interpreter,
            execute=execute,
            dup=lambda: self._hook_interpreter(dup()),
            init_resources=init_resources,
        )
        with LOCK:  # `enter_context` imports `inspect` on first use
            self._interpreter_hooks.enter_context(hooks)
        return interpreter

    def _execute(self, interpreter: PDFPageInterpreter, _streams: object) -> None:
        recording = self._current_result
        if not isinstance(recording, RecordedOperations):
            return
        handlers: dict[str, tuple[Any, int]] = {}
        for index, (operator, operands) in enumerate(recording.operations):
            if operator not in handlers:
                method = getattr(
                    interpreter, f"do_{operator.translate(_OPERATOR_NAME_ESCAPES)}", None
                )
                handlers[operator] = method, method.__code__.co_argcount - 1 if method else 0
            method, count = handlers[operator]
            self._current_result = result = recording.results.get(index)
            if type(result) is TextRun:
                _set_font(interpreter.textstate, result)
            elif type(result) is RecordedOperations:
                # pdfminer does not find an inherited form, and skips one without /BBox.
                interpreter.xobjmap[literal_name(operands[-1])] = result.xobject
            elif operator == "EI" and operands[1:]:
                operands = [PDFStream(*operands[-2:])]
            if method and not count:
                interpreter.argstack = operands  # the color operators pop their operands
                method()
            elif method and len(operands) >= count:
                method(*operands[-count:])
            if operator == "Do":  # pdfminer does not restore the device's CTM after a form
                self._device.set_ctm(interpreter.ctm)

    def _render_string(
        self, _sequence: object, _matrix: object, position: object, *rest: object
    ) -> object:
        """Replace the device's string loop.

        `render_char` creates each character, or only the first if the others can be copies of it.
        """
        run, device = self._current_result, self._device
        if type(run) is not TextRun:
            return position
        items = getattr(getattr(device, "cur_item", None), "_objs", [])
        start_index, glyphs = len(items), self._glyphs_by_run.get(run, [])
        is_copyable = self._has_stock_rendering and has_constant_y_range(run)
        font, color_arguments = run.font_metrics.host_font, rest[-2:]
        for glyph in glyphs:
            count, cid = len(items), get_cid(font, glyph.code)
            device.render_char(
                glyph.matrix, font, run.size, run.scaling, run.rise, cid, *color_arguments
            )
            if len(items) > count and isinstance(character := items[count], LTChar):
                self.characters[glyph] = character
                if glyph.text != run.font_metrics.metrics[glyph.code][0]:
                    character._text = glyph.text
                if is_copyable and type(character) is LTChar:
                    items.extend(copy_character(character, run, glyphs[1:]))
                    self.characters.update(zip(glyphs, items[count:], strict=True))
                    break
        for glyph in glyphs:
            if glyph.has_modified_bbox and glyph in self.characters:
                copy_geometry(self.characters[glyph], glyph)
        if not run.figure and getattr(device, "_stack", None):  # its text belongs to the page
            device._stack[0].extend(items[start_index:])
            del items[start_index:]
        return run.end_position

    def _write_tagged_text(self, *_: object) -> None:
        """Replace `TagExtractor.render_string`, which would decode the string itself."""
        glyphs = (
            self._glyphs_by_run.get(self._current_result, ())
            if type(self._current_result) is TextRun
            else ()
        )
        self._device._write(enc("".join(glyph.text for glyph in glyphs)))


def _init_resources(init_resources: Callable[[Any], None], resources: object) -> None:
    """Call `init_resources`, which loads every font in `resources`, and tolerate a font error.

    Each run has its own font, and an error in a font that the page uses is already reported.
    """
    try:
        init_resources(resources)
    except Exception as error:  # an error that no font caused is raised again by the retry
        init_resources({**dict_value(resources), "Font": {}})
        log_skipped("pdfminer's font map", error)


def _set_font(state: PDFTextState, run: TextRun) -> None:
    """Set the font of `run`: pdfminer ignores one that a form inherits or an ExtGState sets."""
    font: Any = run.font_metrics.host_font
    state.font, state.fontsize = font, run.size


def replay_page(
    page: Page, interpreter: PDFPageInterpreter, options: Options, call_original: Callable[[], None]
) -> None:
    """Output `page` to the device. `call_original` is pdfminer's `process_page`."""
    device = interpreter.device
    replayer = PageReplayer(page, device)
    end_page = partial(_end_page, device, device.end_page, page, replayer, options)
    with replayer.install_hooks(interpreter), replace_methods(device, end_page=end_page):
        call_original()


def _end_page(
    device: Any,
    end_page: Callable[[PDFPage], None],
    page: Page,
    replayer: PageReplayer,
    options: Options,
    source: PDFPage,
) -> None:
    replayer.render_additional_glyphs()
    layout = getattr(device, "cur_item", None)
    uses_our_lines = get_mode_config(options).interprets_content or any(
        map(options.is_on, _LINE_OPTIONS)
    )
    if not isinstance(layout, LTLayoutContainer):
        warn_of_ignored_options(
            device, options, _LINE_OPTIONS, f"{type(device).__name__} has no lines"
        )
        end_page(source)
        return
    _sort_characters(layout, page, replayer, options)
    if page.layout_request.is_plain_text or options.superscripts:
        write_script_forms(page.lines, replayer.characters)
    if not uses_our_lines:
        end_page(source)
        return
    if is_from_package(device, "pdfplumber"):
        attach_char_indices(page, replayer.characters)
    with replace_methods(
        layout, analyze=partial(analyze_layout, layout, page, replayer.characters)
    ):
        end_page(source)


def _sort_characters(
    layout: LTLayoutContainer, page: Page, replayer: PageReplayer, options: Options
) -> None:
    """Sort the characters in `layout`, for a device or a figure that gets no layout analysis."""
    lines = page.lines if options.is_on("logical_order") or options.join_hyphens else []
    if page.blocks is not None:
        glyphs = [glyph for line in page.lines for glyph in line.glyphs]
        order_characters(layout, [], [*glyphs, *page.glyphs], replayer.characters)
    elif any(line.is_rearranged for line in lines) or page.content.spans:
        order_characters(layout, lines, page.glyphs, replayer.characters)
