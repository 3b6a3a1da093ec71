"""Assembles the glyph sheet from its cards, style sheet and scripts."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.resources import files
from string import Template
from typing import NamedTuple

from pdfminer_differences.config_text import TOML_STRING_OR_COMMENT
from pdfminer_differences.data import indic, load_name_table
from pdfminer_differences.data.unicode import escape_unprintable
from pdfminer_differences.fonts.overrides import Overrides
from pdfminer_differences.report.font_details import FontDetails, format_font_label
from pdfminer_differences.report.glyph_sheet.cards import (
    URGENT_FLAGS,
    Card,
    CardRenderer,
    ReviewFlag,
    escape_json,
    escape_text,
)
from pdfminer_differences.report.glyph_sheet.samples import GlyphKey, WordSample
from pdfminer_differences.report.glyph_sheet.svg import GlyphSvgRenderer

_SCRIPT_NAMES = (
    "notation",
    "overrides",
    "draft",
    "changes",
    "card",
    "logical_order",
    "sample",
    "sheet",
)
_PALETTE = "−±×·≤≥≠≈∞→∈∑∫√∂°′•–—‘’“”αβγδελμπσ"
_COMMENTS_NOTICE = (
    '<p class="warning" id="comments">The saved file keeps the rules of your overrides file, but'
    " not its layout: its comments move to the top.</p>"
)

_SUPPRESS_BUTTON = (
    '<p><button id="suppress-blank">Print nothing for all that have no text</button></p>'
)

_CardsByFont = list[tuple[FontDetails, list[Card]]]


class SheetConfig(NamedTuple):
    title: str
    document_id: str  # distinguishes files with the same name
    command: str  # the script appends --overrides to it
    rules: Overrides  # existing rules, which the saved file must preserve
    overrides_text: str  # the TOML source of `rules`


def render_glyph_sheet(
    config: SheetConfig,
    fonts: list[FontDetails],
    samples: Mapping[GlyphKey, WordSample],
    svg_renderer: GlyphSvgRenderer,
) -> str:
    card_renderer = CardRenderer(fonts, samples, svg_renderer, config.rules)
    cards = [(font, card_renderer.render_font(font)) for font in fonts]
    comment_lines = extract_toml_comments(config.overrides_text)
    script_config = {
        "title": config.title,
        "document": config.document_id,
        "command": escape_unprintable(config.command),
        "rules": config.rules,
        "comments": comment_lines,
        "names": load_name_table("tex_commands"),
        "syllables": _build_syllable_tables(),
    }
    return Template(_read_asset("page.html")).substitute(
        title=escape_text(config.title),
        style=_read_asset("style.css"),
        script="\n".join(_read_asset(f"{name}.js") for name in _SCRIPT_NAMES),
        config=escape_json(script_config),
        notice=_COMMENTS_NOTICE if comment_lines else "",
        filters=_render_filters([card for _, font_cards in cards for card in font_cards]),
        palette="".join(f'<button tabindex="-1">{symbol}</button>' for symbol in _PALETTE),
        groups=_render_groups(cards) or "<p>No text is drawn.</p>",
        definitions=svg_renderer.render_definitions(),
    )


def _read_asset(name: str) -> str:
    return files("pdfminer_differences.report.glyph_sheet").joinpath(name).read_text("utf-8")


def _build_syllable_tables() -> dict[str, object]:
    roles = sorted(indic.get_syllable_roles().items())
    return {
        "roles": [
            "".join(c for c, character_role in roles if character_role is role)
            for role in indic.SyllableRole
        ],
        "left": "".join(sorted(indic.get_left_vowels())),
        "viramas": "".join(sorted(indic.get_viramas())),
    }


def _render_filters(cards: list[Card]) -> str:
    counts = Counter(flag for card in cards for flag in card.flags)
    choices = [
        ("glyph", f"all {len(cards)}"),
        *((flag.css_class, f"{flag.value} {counts[flag]}") for flag in ReviewFlag if counts[flag]),
        ("changed", "changed"),
    ]
    return "".join(
        f'<label><input type="radio" name="filter" value="{css_class}" autocomplete="off"'
        f"{' checked' * (css_class == 'glyph')}>{text}</label>"
        for css_class, text in choices
    )


def _render_groups(fonts: _CardsByFont) -> str:
    """Render urgent glyphs first, across all fonts, and blank glyphs last and collapsed."""
    urgent = [
        (font, sorted(cards, key=_rank_card)) for font, cards in _select_group("urgent", fonts)
    ]
    urgent.sort(key=lambda pair: _rank_card(pair[1][0]))
    return (
        _render_group("urgent", "To check", urgent)
        + _render_group(
            "other", "Other glyphs" if urgent else "Glyphs", _select_group("other", fonts)
        )
        + _render_group("blank", "Blank glyphs", _select_group("blank", fonts))
    )


def _select_group(group: str, fonts: _CardsByFont) -> _CardsByFont:
    selected = (
        (font, [card for card in cards if _classify_card(card) == group]) for font, cards in fonts
    )
    return [(font, cards) for font, cards in selected if cards]


def _render_group(group: str, title: str, fonts: _CardsByFont) -> str:
    all_cards = [card for _, cards in fonts for card in cards]
    if not all_cards:
        return ""
    unmapped_count = sum(ReviewFlag.MISS in card.flags for card in all_cards)
    counts = (
        f"{len(all_cards)}, of which {unmapped_count} with no text"
        if unmapped_count
        else len(all_cards)
    )
    render_sections = _render_urgent_sections if group == "urgent" else _render_font_sections
    return (
        f'<details id="{group}"{" open" * (group != "blank")}>'
        f"<summary>{title} <small>{counts}</small></summary>"
        f"{_SUPPRESS_BUTTON if group == 'blank' and unmapped_count else ''}"
        f"{render_sections(fonts)}</details>\n"
    )


def _render_font_sections(fonts: _CardsByFont) -> str:
    return "".join(_render_font_section(font, cards) for font, cards in fonts if cards)


def _render_urgent_sections(fonts: _CardsByFont) -> str:
    """Unmapped glyphs of several fonts share one section, where each card names its font."""
    fonts_with_unmapped = [font for font, cards in fonts if ReviewFlag.MISS in cards[0].flags]
    if len(fonts_with_unmapped) < 2:
        return _render_font_sections(fonts)
    unmapped_cards = [card for _, cards in fonts for card in cards if ReviewFlag.MISS in card.flags]
    others = [(font, [c for c in cards if ReviewFlag.MISS not in c.flags]) for font, cards in fonts]
    warnings = "".join(
        f'<p class="warning">{escape_text(format_font_label(details.font))}:'
        f" {escape_text(' · '.join(notes))}.</p>"
        for details in fonts_with_unmapped
        if (notes := [*_list_font_problems(details), *filter(None, [details.warning])])
    )
    return (
        f'<section id="unmapped"><h2>No text'
        f" <small>commonest first, in {len(fonts_with_unmapped)} fonts</small>"
        f"</h2>{warnings}{_render_grid(sorted(unmapped_cards, key=_rank_card))}</section>\n"
        f"{_render_font_sections(others)}"
    )


def _classify_card(card: Card) -> str:
    if ReviewFlag.BLANK in card.flags:
        return "blank"
    return "urgent" if any(flag in URGENT_FLAGS for flag in card.flags) else "other"


def _rank_card(card: Card) -> tuple[int, int]:
    """Sort by flag, then by descending frequency: a frequent glyph affects more text."""
    return URGENT_FLAGS.index(card.flags[0]), -card.glyph_count


def _render_font_section(details: FontDetails, cards: Iterable[Card]) -> str:
    font = details.font
    labels = [
        font.type,
        f"object {font.object}" if font.object else "",
        *_list_font_problems(details),
    ]
    warning = details.warning and f'<p class="warning">Has the {escape_text(details.warning)}.</p>'
    return (
        f"<section><h2>{escape_text(font.name or 'Unnamed font')}"
        f" <small>{escape_text(' · '.join(filter(None, labels)))}</small></h2>{warning}"
        f"{_render_grid(cards)}</section>\n"
    )


def _list_font_problems(details: FontDetails) -> list[str]:
    font = details.font
    return [*font.problems, *["not embedded, so there are no glyph images"] * (not font.embedded)]


def _render_grid(cards: Iterable[Card]) -> str:
    return f'<div class="glyphs">{"".join(card.html for card in cards)}</div>'


def extract_toml_comments(toml: str) -> list[str]:
    """Return the comments, which a TOML parser discards, as separate lines.

    A trailing comment includes the rest of its line as context.
    """
    comment_lines = []
    for match in re.finditer(TOML_STRING_OR_COMMENT, toml):
        if match[0].startswith("#"):
            line = toml[toml.rfind("\n", 0, match.start()) + 1 : match.end()].strip()
            comment_lines.append(line if line.startswith("#") else f"# {line}")
    return comment_lines
