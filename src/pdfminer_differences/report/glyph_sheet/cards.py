"""Renders one HTML card for each glyph, with flags that show why it needs review."""

import json
import unicodedata
from collections.abc import Mapping
from enum import Enum
from html import escape
from typing import NamedTuple

from pdfminer_differences.data.unicode import escape_unprintable
from pdfminer_differences.fonts.mapping import Source
from pdfminer_differences.fonts.override_matcher import OverrideMatcher
from pdfminer_differences.fonts.overrides import Overrides
from pdfminer_differences.report.font_details import FontDetails, format_font_label
from pdfminer_differences.report.font_usage import FontUsage
from pdfminer_differences.report.glyph_sheet.samples import GlyphKey, SampleSegment, WordSample
from pdfminer_differences.report.glyph_sheet.svg import GlyphSvgRenderer
from pdfminer_differences.report.model import GlyphReport


def escape_text(text: str) -> str:
    """Escape `text` from a PDF for use as HTML content or an attribute value."""
    return escape(escape_unprintable(text))


def escape_json(value: object) -> str:
    """Serialize `value` as JSON, escaped for a quoted HTML attribute."""
    return escape(json.dumps(value, separators=(",", ":")))


_MIN_CERTAIN_CONFIDENCE = 0.95  # recovery accepts 80% or more, and the low end needs review
_HEURISTIC_SOURCES = {Source.NUMBERED_NAME, Source.CODE, Source.GLYPH_ORDER, Source.TEX_ENCODING}


class ReviewFlag(Enum):
    """Members are in order of priority. Each value is the label of a badge."""

    MISS = "no text"
    PRIVATE = "private use"
    DOUBTFUL = "doubtful"
    OVERRULED = "overruled"
    CORRECTED = "corrected"
    RECOVERED = "recovered"
    GUESSED = "guessed"
    BLANK = "blank"

    @property
    def css_class(self) -> str:
        return self.name.lower()


URGENT_FLAGS = (ReviewFlag.MISS, ReviewFlag.PRIVATE, ReviewFlag.DOUBTFUL, ReviewFlag.OVERRULED)
# These mappings are inferred, not read from the file, so the user may want to pin them in a rule.
_CONFIRMABLE_FLAGS = (
    ReviewFlag.DOUBTFUL,
    ReviewFlag.OVERRULED,
    ReviewFlag.RECOVERED,
    ReviewFlag.GUESSED,
)


def find_ambiguous_codes(usage: FontUsage) -> set[int]:
    """Return the codes that have several candidates, or different texts on different pages."""
    texts: dict[int, str | None] = {}
    return {
        code
        for code, mapping in usage.glyph_counts
        if texts.setdefault(code, mapping.text) != mapping.text or mapping.candidates
    }


def compute_review_flags(
    glyph: GlyphReport, *, is_ambiguous: bool, is_blank: bool
) -> list[ReviewFlag]:
    source = Source(glyph.source)
    has_low_confidence = glyph.confidence is not None and glyph.confidence < _MIN_CERTAIN_CONFIDENCE
    is_doubtful = glyph.text is not None and (has_low_confidence or is_ambiguous)
    conditions = {
        ReviewFlag.MISS: glyph.text is None,
        ReviewFlag.PRIVATE: any(unicodedata.category(c) == "Co" for c in glyph.text or ""),
        ReviewFlag.DOUBTFUL: is_doubtful,
        ReviewFlag.OVERRULED: glyph.reason is not None,
        ReviewFlag.CORRECTED: source is Source.OVERRIDE,
        ReviewFlag.RECOVERED: source is Source.SHAPE and not is_doubtful,
        ReviewFlag.GUESSED: source in _HEURISTIC_SOURCES,
        ReviewFlag.BLANK: is_blank,
    }
    return [flag for flag in ReviewFlag if conditions[flag]]


class Card(NamedTuple):
    flags: list[ReviewFlag]
    glyph_count: int
    html: str


class CardRenderer:
    def __init__(
        self,
        fonts: list[FontDetails],
        samples: Mapping[GlyphKey, WordSample],
        svg_renderer: GlyphSvgRenderer,
        rules: Overrides,
    ) -> None:
        self._samples, self._svg_renderer, self._rules = samples, svg_renderer, rules
        self._rule_numbers = {rule: number for number, rule in enumerate(rules)}
        self._font_numbers = {
            details.usage.pdfminer_font.resolver: n for n, details in enumerate(fonts)
        }

    def render_font(self, details: FontDetails) -> list[Card]:
        usage = details.usage
        svg_by_code, ambiguous_codes = (
            self._svg_renderer.render_glyphs(usage),
            find_ambiguous_codes(usage),
        )
        overrides = OverrideMatcher(usage.font, self._rules)
        cards = []
        for glyph in details.font.glyphs:
            key = usage.pdfminer_font.resolver, glyph.code
            is_blank = key in self._svg_renderer.blank_keys
            flags = compute_review_flags(
                glyph, is_ambiguous=glyph.code in ambiguous_codes, is_blank=is_blank
            )
            rule, _ = overrides.find_rule(glyph.code)
            card_data = {
                "font": details.font.selector,
                "code": glyph.code,
                "text": glyph.text,
                "rule": self._rule_numbers[rule] if rule else None,
                "canConfirm": glyph.text is not None
                and any(flag in _CONFIRMABLE_FLAGS for flag in flags),
            }
            placeholder = f'<span class="picture">{"blank" if is_blank else "no picture"}</span>'
            aria_label = escape_text(
                f"Text of code {glyph.code} in {format_font_label(details.font)}"
            )
            badges = "".join(f'<b class="{flag.css_class}">{flag.value}</b>' for flag in flags)
            html = (
                f'<div class="{" ".join(["glyph", *(flag.css_class for flag in flags)])}"'
                f' id="{self._format_card_id(key)}" data-glyph="{escape_json(card_data)}">'
                f"{svg_by_code.get(glyph.code, placeholder)}"
                f'<input data-code="{glyph.code}" aria-label="{aria_label}" enterkeyhint="next"'
                ' spellcheck="false" autocomplete="off" autocapitalize="off" autocorrect="off">'
                f'<output></output>{self._render_sample(key)}<div class="flags">{badges}</div>'
                f"<small>{_render_notes(glyph, details)}</small>"
                f'<small class="font">{escape_text(format_font_label(details.font))}</small></div>'
            )
            cards.append(Card(flags, glyph.count, html))
        return cards

    def _format_card_id(self, key: GlyphKey) -> str:
        return f"g{self._font_numbers[key[0]]}-{key[1]}"

    def _render_sample(self, key: GlyphKey) -> str:
        sample = self._samples.get(key)
        if not sample:
            return ""
        logical_html, visual_html = (
            "".join(map(self._render_segment, segments))
            for segments in (sample.logical_segments, sample.visual_segments)
        )
        template = f"<template>{visual_html}</template>" if visual_html != logical_html else ""
        return (
            f'<div class="sample">{self._svg_renderer.render_word(sample)}'
            f"<bdi>{logical_html}</bdi>{template}"
            f" <small>page {sample.page_number}</small></div>"
        )

    def _render_segment(self, segment: SampleSegment) -> str:
        """The `data-card` attribute lets the script update `segment` when that card is edited."""
        text = "\ufffd" if segment.text is None else escape_text(segment.text)
        tag = "mark" if segment.is_target else "span"
        has_card = segment.key and segment.key[0] in self._font_numbers
        card_attribute = (
            f' data-card="{self._format_card_id(segment.key)}"' if segment.key and has_card else ""
        )
        class_attribute = (
            ' class="actual-text"'
            if segment.is_actual_text
            else ' class="zero-width"' * segment.is_zero_width
        )
        return f"<{tag}{card_attribute}{class_attribute}>{text}</{tag}>"


def _render_notes(glyph: GlyphReport, details: FontDetails) -> str:
    unpatched_text = details.unpatched_texts.get(glyph.code)
    identifiers = [
        f"code {glyph.code}",
        glyph.glyph_name and f"/{glyph.glyph_name}",
        f"{glyph.count}×",
    ]
    notes = [
        " · ".join(filter(None, identifiers)),
        "" if glyph.text is None else glyph.origin,
        f"not {glyph.overruled!r}, since {glyph.reason}" if glyph.reason else "",
        f"pdfminer: {unpatched_text}"
        if unpatched_text is not None and unpatched_text != glyph.text
        else "",
    ]
    return "<br>".join(map(escape_text, filter(None, notes)))
