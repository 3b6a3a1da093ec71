"""Replaces the glyphs of a marked-content span by its /ActualText (ISO 32000-1, 14.9.4)."""

__lazy_modules__ = [
    "pdfminer_differences.page",
    "pdfminer_differences.page.clusters",
    "pdfminer_differences.page.redaction",
]

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from heapq import merge
from itertools import pairwise, starmap

from pdfminer_differences.content.model import ActualTextSpan, Glyph, create_synthetic_glyph
from pdfminer_differences.data.unicode import (
    LIGATURES,
    is_text_character,
    normalize_presentation_forms,
)
from pdfminer_differences.geometry import compute_area, intersect_bboxes
from pdfminer_differences.layout.scripts import RTL_SCRIPTS
from pdfminer_differences.layout.word_spacing import are_in_same_word, are_on_same_line
from pdfminer_differences.page import redaction
from pdfminer_differences.page.clusters import has_marks
from pdfminer_differences.page.model import Page, Step
from pdfminer_differences.page.redaction import IndexedObject, PictureVisibility
from pdfminer_differences.pdf.budget import ACTUAL_TEXT_COST, BudgetExceededError
from pdfminer_differences.pdf.text_strings import decode_text_string

# Maps a span's tag and text to the replacement, or None.
_TextFilter = Callable[[str, str], str | None]
type _Pictures = dict[ActualTextSpan, list[IndexedObject]]

_JOINERS = ("\u200c", "\u200d")
_MAX_JOINER_BYTES = 8  # longer texts, which spans may share, are not decoded


def _apply_actual_text(filter_text: _TextFilter, page: Page) -> None:
    """Apply the outermost span that has usable text. Ignore spans that are never closed."""
    outer_spans: dict[ActualTextSpan | None, ActualTextSpan] = {}
    texts: dict[ActualTextSpan, str] = {}
    for span in page.content.spans:
        if span.parent in outer_spans:
            outer_spans[span] = outer_spans[span.parent]
        elif span.is_closed:
            try:
                page.content.supplement_budget.consume_units(
                    ACTUAL_TEXT_COST * len(span.actual_text)
                )
            except BudgetExceededError:  # its glyphs keep their own text
                continue
            text = filter_text(span.tag, decode_text_string(span.actual_text))
            if text is not None:
                outer_spans[span] = span
                texts[span] = (
                    text.translate(LIGATURES) if page.resolver_options.expand_ligatures else text
                )
    span_glyphs: dict[ActualTextSpan, list[Glyph]] = defaultdict(list)
    for string in page.strings:
        if outer_span := outer_spans.get(string[0].run.marked_content.span):
            span_glyphs[outer_span] += string
    pictures = defaultdict(list)
    for index, graphics_object in enumerate(page.content.graphics_objects):
        if (
            outer_span := outer_spans.get(graphics_object.marked_content.span)
        ) and graphics_object.bbox:
            pictures[outer_span].append((index, graphics_object))
    if span_glyphs:
        _replace_complete_spans(page, span_glyphs, texts, pictures)
    spans_with_text = {outer_spans.get(run.marked_content.span) for run in page.content.runs}
    _add_picture_texts(page, {s: p for s, p in pictures.items() if s not in spans_with_text}, texts)


def _replace_complete_spans(
    page: Page,
    span_glyphs: dict[ActualTextSpan, list[Glyph]],
    texts: dict[ActualTextSpan, str],
    pictures: _Pictures,
) -> None:
    """Replace the text of each span, unless part of its content was removed."""
    incomplete = redaction.restrict_incomplete_spans(page, span_glyphs, texts, pictures)
    merged_glyphs = []
    for span, glyphs in span_glyphs.items():
        if span not in incomplete:
            for glyph in glyphs:
                glyph.is_replaced = True
            _replace_text(glyphs, texts[span])
            # Keep the first glyph for an empty text, or the gap would become a space.
            merged_glyphs += [
                glyph for glyph in glyphs[0 if texts[span] else 1 :] if not glyph.text
            ]
    page.mark_merged(merged_glyphs)


def _add_picture_texts(page: Page, pictures: _Pictures, texts: dict[ActualTextSpan, str]) -> None:
    """Add a synthetic glyph for each span that has visible images or paths, and no text run."""
    visibility = PictureVisibility(page)
    synthetic_glyphs = []
    for span, indexed_objects in pictures.items():
        graphics_objects = [graphics_object for _, graphics_object in indexed_objects]
        has_text = texts[span] and not redaction.is_blacked_out(graphics_objects, texts[span])
        if has_text and visibility.is_visible(indexed_objects):
            x0, y0, x1, y1 = zip(
                *(
                    graphics_object.bbox
                    for graphics_object in graphics_objects
                    if graphics_object.bbox
                ),
                strict=True,
            )
            bbox = intersect_bboxes((min(x0), min(y0), max(x1), max(y1)), page.media_box)
            if compute_area(bbox):
                synthetic_glyphs.append(
                    create_synthetic_glyph(
                        texts[span], bbox, "ActualText", graphics_objects[0].marked_content
                    )
                )
                synthetic_glyphs[-1].run.preceding_object_count = indexed_objects[0][0]
    if synthetic_glyphs:  # insert in content stream order
        page.glyphs = list(
            merge(page.glyphs, synthetic_glyphs, key=lambda glyph: glyph.run.preceding_object_count)
        )


def _sanitize_text(tag: str, text: str) -> str | None:
    """Return `text` without control characters; None if it is private-use, invalid or empty."""
    text = normalize_presentation_forms(text)
    if text.isprintable() and "\ufffd" not in text:
        return text
    if any(unicodedata.category(character) == "Co" or character == "\ufffd" for character in text):
        return None
    text = re.sub("[\t\n\v\f\r]+", " ", text)
    return "".join(filter(is_text_character, text)) or None


def _filter_like_pdftotext(tag: str, text: str) -> str | None:
    return text.replace("\0", "") if tag == "Span" else None


def _replace_text(glyphs: list[Glyph], text: str) -> None:
    """Distribute `text` over `glyphs`. A matching prefix and suffix keep their positions."""
    texts = [glyph.text for glyph in glyphs]
    if "".join(texts) == text and all(texts):  # a glyph with no text would leave a gap
        return
    if _is_shaped(text):
        _replace_shaped(glyphs, text)
        return
    head = _match_prefix(texts[:-1], text)
    text = text[len("".join(head)) :]
    reversed_segments = _match_prefix([t[::-1] for t in texts[: len(head) : -1]], text[::-1])
    tail = [segment[::-1] for segment in reversed(reversed_segments)]
    text = text[: len(text) - len("".join(tail))]
    for glyph, segment in [
        *zip(glyphs, head, strict=False),
        *zip(glyphs[::-1], tail[::-1], strict=False),
    ]:
        glyph.text = segment
    middle = glyphs[len(head) : len(glyphs) - len(tail)]
    if len(middle) == len(text) and not any(starmap(_are_separated, pairwise(middle))):
        for glyph, character in zip(middle, text, strict=True):
            glyph.text = character
    elif not text and (head or tail):  # extend the adjacent letter over them
        neighbor = glyphs[len(head) - 1] if head else glyphs[len(middle)]
        _merge_into_glyph(neighbor, middle, neighbor.text, are_on_same_line)
    else:
        _merge_into_glyph(middle[0], middle, text, are_on_same_line)
    _drop_spaces_at_gaps([glyph for glyph in glyphs if glyph.text])


def _is_shaped(text: str) -> bool:
    """Return True if the glyph order of `text` may differ from its character order."""
    return has_marks(text) or bool(RTL_SCRIPTS.search(text))


def _replace_shaped(glyphs: list[Glyph], text: str) -> None:
    """Assign `text` to the first spacing glyph, since a mark's bbox is offset from the line."""
    target = next((glyph for glyph in glyphs if not glyph.is_zero_width), glyphs[0])
    _merge_into_glyph(
        target, glyphs, text, lambda first, second: first.measure_vertical_overlap(second) > 0
    )


def _merge_into_glyph(
    target: Glyph, glyphs: list[Glyph], text: str, is_on_same_line: Callable[[Glyph, Glyph], bool]
) -> None:
    """Extend `target` over the `glyphs` on its line. A multi-line bbox would break layout."""
    for glyph in glyphs:
        glyph.text = ""
    target.merge_glyphs([g for g in glyphs if g is not target and is_on_same_line(target, g)], text)


def _match_prefix(texts: list[str], text: str) -> list[str]:
    """Return the leading segments of `text` that match `texts`, including undrawn spaces."""
    segments, position = [], 0
    for glyph_text in texts:
        segment = next(
            (p for p in (glyph_text, f" {glyph_text}") if text.startswith(p, position)), None
        )
        if not (glyph_text and segment):
            break
        segments.append(segment)
        position += len(segment)
    return segments


def _drop_spaces_at_gaps(glyphs: list[Glyph]) -> None:
    """Strip spaces where layout analysis inserts its own space or line break."""
    for left, right in pairwise(glyphs):
        if _are_separated(left, right):
            left.text = left.text.rstrip(" ") or left.text
            right.text = right.text.lstrip(" ") or right.text


def _are_separated(left: Glyph, right: Glyph) -> bool:
    return not are_in_same_word(left, right)


def _has_spans(page: Page) -> bool:
    return bool(page.content.spans)


def _restore_joiners(page: Page) -> None:
    """Append each joiner to the logically preceding letter.

    A joiner has no glyph, so cairo writes it as the /ActualText of an empty span.
    """
    runs = page.content.runs
    spans_with_text = {run.marked_content.span for run in runs}
    joiners_by_run = {
        runs[span.preceding_run_count]: text
        for span in page.content.spans
        if span.is_closed and not span.parent and span not in spans_with_text
        if span.preceding_run_count < len(runs) and len(span.actual_text) <= _MAX_JOINER_BYTES
        if (text := decode_text_string(span.actual_text)) in _JOINERS
    }
    for (*_, previous), (glyph, *_) in pairwise(page.strings if joiners_by_run else ()):
        if glyph.run in joiners_by_run:
            is_visual_order = RTL_SCRIPTS.match(glyph.text) and glyph.x0 > previous.x0
            letter = glyph if is_visual_order else previous
            letter.text += joiners_by_run[glyph.run]
            letter.is_replaced = True
            page.clear_caches()


APPLY_ACTUAL_TEXT = Step(
    "apply_actual_text", "actual_text", _has_spans, partial(_apply_actual_text, _sanitize_text)
)
APPLY_ACTUAL_TEXT_LIKE_PDFTOTEXT = Step(
    "apply_actual_text",
    "actual_text",
    _has_spans,
    partial(_apply_actual_text, _filter_like_pdftotext),
)
RESTORE_JOINERS = Step(
    "restore_joiners", "actual_text", _has_spans, _restore_joiners, keeps_caches=True
)
