"""Matches the user's override rules to a font. They take precedence over every other source."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from pdfminer_differences.fonts import code_pages
from pdfminer_differences.fonts.font import Font, strip_subset_tag
from pdfminer_differences.fonts.overrides import OverrideRule, Overrides

_SELECTOR_PATTERN = r"(?s)(.*?)(?:@([0-9a-f]{8}))?"


class OverrideMatcher:
    """The rules that apply to one font, and which of them have been used."""

    def __init__(self, font: Font, overrides: Overrides) -> None:
        self._font = font
        self._rules_by_selector = _group_rules_by_selector(font, overrides) if overrides else []
        self.has_rules = bool(self._rules_by_selector)
        self.used_rules: set[OverrideRule] = set()

    @property
    def code_page(self) -> str | None:
        """The code page of the most specific selector that sets one."""
        code_page_rules = (rules.get(("code_page", "")) for rules in self._rules_by_selector)
        return next((str(rule.key) for rule in code_page_rules if rule), None)

    def apply_rules(self, code: int) -> str | None:
        """Return the override text for `code`, if any, and record its rule as used."""
        rule, text = self.find_rule(code)
        if rule:
            self.used_rules.add(rule)
        return text

    def find_rule(self, code: int) -> tuple[OverrideRule, str] | tuple[None, None]:
        """Return the rule that applies to `code` and its text, or (None, None)."""
        font = self._font
        for rules in self._rules_by_selector:
            rule = rules.get(("codes", code)) or rules.get(
                ("names", font.get_glyph_name(code) or "")
            )
            text = rule.text if rule else None
            if not rule and (rule := rules.get(("code_page", ""))):
                text = _decode_code(
                    code, str(rule.key), is_composite=bool(font.dictionary.composite)
                )
            if rule and text is not None:
                return rule, text
        return None, None


def matches_selector(selector: str, names: Iterable[str], fingerprint: str) -> bool:
    """Return True if `selector` matches the font with `names` and `fingerprint`.

    A selector is a name or a glob, with an optional subset tag and an optional @fingerprint.
    """
    pattern, required_fingerprint = _parse_selector(selector)
    if required_fingerprint not in (None, fingerprint):
        return False
    variants = [variant for name in names for variant in (name, strip_subset_tag(name))]
    return not pattern or any(
        pattern == variant or fnmatchcase(variant, pattern) for variant in variants
    )


def _parse_selector(selector: str) -> tuple[str, str | None]:
    """Return the name pattern and the fingerprint of `selector`."""
    match = re.fullmatch(_SELECTOR_PATTERN, selector)
    return (match[1], match[2]) if match else (selector, None)


def _group_rules_by_selector(
    font: Font, overrides: Overrides
) -> list[Mapping[tuple[str, int | str], OverrideRule]]:
    """Return the rules of each selector that matches `font`, most specific selector first."""
    selectors = dict.fromkeys(rule.font for rule in reversed(overrides))
    names = (font.dictionary.name, *font.dictionary.other_names)
    matching = [s for s in selectors if matches_selector(s, names, font.fingerprint)]
    return [
        {(r.kind, "" if r.kind == "code_page" else r.key): r for r in overrides if r.font == s}
        for s in sorted(matching, key=_compute_specificity, reverse=True)
    ]


def _compute_specificity(selector: str) -> tuple[bool, bool, int]:
    pattern, fingerprint = _parse_selector(selector)
    return bool(fingerprint), not set(pattern) & set("*?["), len(pattern.replace("*", ""))


def _decode_code(code: int, code_page: str, is_composite: bool) -> str | None:
    data = code_pages.get_code_bytes(code)
    if is_composite and "utf-16" in code_page:
        data = data.rjust(2, b"\0")
    return code_pages.decode_printable(data, code_page)
