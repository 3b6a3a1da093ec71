"""Parsing and validation of user-defined mappings. See docs/overrides.md."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pdfminer_differences.config_text import parse_toml, read_config_text
from pdfminer_differences.data.unicode import is_text_character

FORMAT_VERSION = 1


class OverrideRule(NamedTuple):
    """One entry of an overrides file."""

    font: str
    kind: str  # "codes", "names" or "code_page"
    key: int | str  # a code, a glyph name or a code page
    text: str = ""

    def __str__(self) -> str:
        key = "" if self.kind == "code_page" else f".{self.key}"
        return f'fonts."{self.font}".{self.kind}{key}'


class Overrides(tuple[OverrideRule, ...]):
    """Validated rules, in input order."""

    __slots__ = ()

    def list_unused(self, used: Iterable[OverrideRule]) -> list[str]:
        used_rules = set(used)
        return [str(rule) for rule in self if rule not in used_rules]


OverridesInput = Mapping[str, Any] | str | os.PathLike[str] | Overrides


def load_overrides(source: object) -> Overrides:
    """Return the rules of `source`: a mapping, the path of a TOML file, or an `Overrides`.

    Raises ValueError, whose message names the file, the key and the cause.
    """
    if isinstance(source, Overrides):
        return source
    origin = "overrides"
    if isinstance(source, str | os.PathLike):
        origin, source = os.fspath(source), parse_toml(read_config_text(source), source)
    if not isinstance(source, Mapping):
        raise ValueError(f"overrides must be a mapping or the path of a TOML file, not {source!r}")
    try:
        return Overrides(_parse_rules(source))
    except ValueError as error:
        raise ValueError(f"{origin}: {error}") from None


def _parse_rules(document: Mapping[Any, Any]) -> Iterator[OverrideRule]:
    version = document.get("version", FORMAT_VERSION)
    if str(version) != str(FORMAT_VERSION):
        raise ValueError(f"version: this release reads version {FORMAT_VERSION}, not {version!r}")
    for key in document:
        if key not in ("version", "fonts"):
            raise ValueError(f'{key}: unknown key; rules go under fonts."NAME".codes or .names')
    for font, table in _require_table(document.get("fonts", {}), "fonts").items():
        if not isinstance(font, str) or not font:
            raise ValueError(f'fonts: {font!r} is not a font name; "*" stands for every font')
        for kind, value in _require_table(table, f'fonts."{font}"').items():
            yield from _parse_font_rules(font, kind, value, key_path=f'fonts."{font}".{kind}')


def _parse_font_rules(
    font: str, kind: object, value: object, key_path: str
) -> Iterator[OverrideRule]:
    if kind == "code_page":
        yield OverrideRule(font, "code_page", _parse_code_page(value, key_path))
    elif kind == "names":
        for name, text in _flatten_table(_require_table(value, key_path)):
            yield OverrideRule(
                font, "names", name.removeprefix("/"), _validate_text(text, f"{key_path}.{name}")
            )
    elif kind == "codes":
        seen_codes = set()
        for key, text in _require_table(value, key_path).items():
            code = _parse_code(key, f"{key_path}.{key}")
            if code in seen_codes:
                raise ValueError(f"{key_path}.{key}: code {code} is given twice")
            seen_codes.add(code)
            yield OverrideRule(font, "codes", code, _validate_text(text, f"{key_path}.{key}"))
    else:
        raise ValueError(f"{key_path}: unknown key; expected codes, names or code_page")


def _require_table(value: object, key_path: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{key_path}: expected a table, not {value!r}")
    return value


def _flatten_table(table: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield (dotted key, value) pairs. TOML parses an unquoted `a.sc` as a nested table."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flatten_table(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _parse_code(key: object, key_path: str) -> int:
    literal = str(key).strip().lower()
    if not re.fullmatch("[0-9]{1,10}|0x[0-9a-f]{1,8}", literal):
        raise ValueError(
            f"{key_path}: a code is a number such as 12 or 0x0C; glyph names go in names"
        )
    return int(literal, 16 if "x" in literal else 10)


def _validate_text(value: object, key_path: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{key_path}: expected text in quotes, not {value!r}")
    if not all(map(is_text_character, value)):
        raise ValueError(
            f"{key_path}: {value!r} holds a control character (a backslash is typed \\\\)"
        )
    return value


def _parse_code_page(value: object, key_path: str) -> str:
    try:
        b"a".decode(str(value), "ignore")
        return codecs.lookup(str(value)).name
    except LookupError, ValueError:
        raise ValueError(f'{key_path}: unknown code page {value!r}; try "cp1251"') from None
