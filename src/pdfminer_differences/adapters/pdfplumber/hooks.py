"""The hooks on pdfplumber's functions, and the conditions under which each only delegates."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from math import inf
from typing import Any

from pdfminer_differences.adapters.hooks import MethodHook
from pdfminer_differences.adapters.pdfplumber.characters import (
    CharConverter,
    CharDict,
    CharsByLine,
    IndexedMatrix,
    apply_script_forms,
    get_char_index,
    group_by_line,
    is_in_position_order,
)
from pdfminer_differences.adapters.pdfplumber.words import (
    DEFAULT_TOLERANCE,
    WordSplitter,
    get_x_tolerance,
    has_explicit_direction,
    iter_rows,
)
from pdfminer_differences.diagnostics import logger
from pdfminer_differences.foreign_objects import replace_methods

Function = Callable[..., Any]
WordWithChars = tuple[CharDict, list[CharDict]]  # a word, and its characters

_TEXT_FUNCTIONS = ("chars_to_textmap", "extract_text")
# The function of pdfplumber.utils that is running, and its keywords.
_active_call: ContextVar[tuple[str, Mapping[str, Any]]] = ContextVar("call", default=("", {}))


def build_hooks() -> list[MethodHook]:
    """Return the hooks for the imported pdfplumber. Warn and return none if it is incompatible."""
    utils, text = _find_member("utils"), _find_member("utils.text")
    hooks = [
        MethodHook(_find_member("page.Page"), "parse_objects", _make_parse_objects_hook),
        MethodHook(_find_member("convert.Serializer"), "serialize", _make_serialize_hook),
        MethodHook(
            _find_member("utils.text.WordExtractor"), "iter_extract_tuples", _make_words_hook
        ),
    ]
    for module in (utils, text):  # both modules bind these names
        hooks.append(MethodHook(module, "extract_text_simple", _make_simple_text_hook))
        hooks += (
            MethodHook(module, name, _make_call_tracking_hook)
            for name in (*_TEXT_FUNCTIONS, "extract_words")
        )
    if missing_names := [hook.name for hook in hooks if not hasattr(hook.owner, hook.name)]:
        logger.warning(
            "this pdfplumber lacks %s, so word extraction is not patched", missing_names[0]
        )
        return []
    return hooks


def _find_member(path: str) -> Any:
    result: Any = sys.modules["pdfplumber"]
    for name in path.split("."):
        result = getattr(result, name, None)
    return result


def _make_parse_objects_hook(previous: Function) -> Function:
    def parse_objects(self: Any) -> Any:
        with replace_methods(self, process_object=CharConverter(self).convert):
            return previous(self)

    return parse_objects


def _make_serialize_hook(previous: Function) -> Function:
    """`to_json` and `to_csv` dispatch on exact type, and would stringify an `IndexedMatrix`."""

    def serialize(self: Any, obj: object) -> Any:
        return previous(self, tuple(obj) if type(obj) is IndexedMatrix else obj)

    return serialize


def _make_call_tracking_hook(previous: Function) -> Function:
    def track_call(*arguments: Any, **keywords: Any) -> Any:
        token = _active_call.set((previous.__name__, keywords))
        try:
            return previous(*arguments, **keywords)
        finally:
            _active_call.reset(token)

    return track_call


def _make_words_hook(previous: Function) -> Function:
    def iter_extract_tuples(self: Any, chars: Iterable[CharDict]) -> Any:
        characters, (caller, keywords) = apply_script_forms(chars), _active_call.get()
        lines = group_by_line(characters)
        if lines is None:
            return previous(self, characters)
        if has_explicit_direction(self, keywords) or (
            get_x_tolerance(self).is_explicit and is_in_position_order(lines)
        ):
            # Empty text is a substring of any string, so pdfplumber would split a word there.
            with replace_methods(self, split_at_punctuation=frozenset(self.split_at_punctuation)):
                return [result for result in previous(self, characters) if result[0]["text"]]
        rows = _iter_word_rows(self, lines)
        if caller in _TEXT_FUNCTIONS:
            return _align_row_tops(rows, self.y_tolerance, bool(keywords.get("layout")))
        return (result for row in rows for result in row)

    return iter_extract_tuples


def _iter_word_rows(extractor: Any, lines: CharsByLine) -> Iterator[list[WordWithChars]]:
    splitter = WordSplitter(extractor)
    for row in iter_rows(lines, extractor.y_tolerance, extractor.use_text_flow):
        merged = (
            (extractor.merge_chars(word_characters), word_characters)
            for word_characters in splitter.iter_words(row)
        )
        if words := [(word, word_characters) for word, word_characters in merged if word["text"]]:
            yield words


def _align_row_tops(
    rows: Iterable[list[WordWithChars]], tolerance: float, uses_layout: bool
) -> Iterator[WordWithChars]:
    """Yield the words of each row with one top, more than `tolerance` below the previous row's.

    pdfplumber joins words whose tops are within `tolerance` into a line. With `layout=True` the top
    also sets the number of blank lines, so an unrotated row keeps its own top if possible.
    """
    top = -inf
    for row in rows:
        word, word_characters = row[0]
        top += tolerance + 0.01
        if top == -inf or (uses_layout and not get_char_index(word_characters[0]).line.rotation):
            top = max(top, word["top"])
        for word, word_characters in row:
            yield word | {"top": top}, word_characters


def _make_simple_text_hook(previous: Function) -> Function:
    def extract_text_simple(
        chars: Iterable[CharDict],
        x_tolerance: float = DEFAULT_TOLERANCE,
        y_tolerance: float = DEFAULT_TOLERANCE,
    ) -> Any:
        lines = group_by_line(characters := apply_script_forms(chars))
        if lines is None or (x_tolerance != DEFAULT_TOLERANCE and is_in_position_order(lines)):
            return previous(characters, x_tolerance, y_tolerance)
        tolerances = {"x_tolerance": x_tolerance, "y_tolerance": y_tolerance}
        extract = _find_member("utils.extract_text")
        return extract(characters, keep_blank_chars=True, expand_ligatures=False, **tolerances)

    return extract_text_simple
