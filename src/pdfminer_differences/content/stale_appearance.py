"""Compares the text of a field's appearance stream with the field's value."""

import re
import unicodedata

_MAX_NUMBER_LENGTH = 60  # characters, with its currency or unit
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)")
_DATE = re.compile(r"D:(\d{4})(\d\d)(\d\d)(\d\d)?(\d\d)?(\d\d)?.*|(\d+)[-/.](\d+)[-/.](\d+)(.*)")
_DIGITS = re.compile(r"\d+")
_MASK = re.compile(r"[Xx#]{3}|[*•●█■]{2}")
_MIN_REPEATED_CODES = 3


def is_stale(appearance_text: str, value: str, has_format: bool) -> bool:
    """Return True if `appearance_text` differs from `value`.

    With `has_format`, only numbers and dates are compared.
    """
    appearance_text, value = appearance_text.strip(), value.strip()
    if max(len(appearance_text), len(value)) <= _MAX_NUMBER_LENGTH and _DIGITS.search(
        appearance_text
    ):
        if _NUMBER.fullmatch(value):
            return not _matches_number(appearance_text, float(value.replace(",", ".")))
        if date := _DATE.fullmatch(value):
            return not _matches_date(
                appearance_text, _extract_integers(" ".join(filter(None, date.groups()))), value
            )
    return not has_format and _normalize_alphanumerics(appearance_text) != _normalize_alphanumerics(
        value
    )


def is_masked(appearance_text: str, codes: list[int], value: str) -> bool:
    """Return True if `appearance_text` masks characters of `value`, as in ***-**-6789.

    A missing font leaves the mask character unknown, but `codes` then repeats one code.
    """
    if _MASK.search(appearance_text) and not _MASK.search(value):
        return True
    is_repeated = len(codes) >= _MIN_REPEATED_CODES and len(set(codes)) == 1
    # A producer writes ? for each character that its encoding lacks.
    return is_repeated and len(set(value)) > 1 and "?" not in appearance_text


def can_encode_value(codes: list[int], value: str) -> bool:
    """Return True if `codes`, shown in a missing font, can be `value` in that font's encoding."""
    if value.isascii() and all(0x20 <= code < 0x7F for code in codes):
        return False  # the substitute font shows legible text, and that is what a reader sees
    # Line wrapping removes spaces. A character has one or two bytes, or is in UTF-8.
    max_length = max(2 * len(value), len(value.encode(errors="replace")))
    return 0 < len("".join(value.split())) <= len(codes) <= max_length


def _matches_number(appearance_text: str, value: float) -> bool:
    """A format rounds, groups and adds signs: 0.075 is 7.5%, and 1250.499 is $1,250.50."""
    groups = _DIGITS.findall(appearance_text)
    digits, decimal_counts = int("".join(groups)), [0]
    if re.search(r"[.,٫]\d+\D*$", appearance_text):
        # The last separator starts the decimals, unless it may separate digit groups.
        may_group = len(groups[-1]) == 3 or appearance_text.count(".") > 1
        decimal_counts = [len(groups[-1]), 0] if may_group else [len(groups[-1])]
    scales = (1, 100) if "%" in appearance_text else (1,)
    return any(abs(abs(value) * s * 10**p - digits) < 0.501 for s in scales for p in decimal_counts)


def _matches_date(appearance_text: str, parts: list[int], value: str) -> bool:
    """A format reorders the parts, names the month, and drops the century or the time."""
    allowed = {*parts, *(part % 100 for part in parts)}
    return allowed.issuperset(_extract_integers(appearance_text)) or _normalize_alphanumerics(
        appearance_text
    ) == _normalize_alphanumerics(value)


def _extract_integers(text: str) -> list[int]:
    return [int(digits) for digits in _DIGITS.findall(text)]


def _normalize_alphanumerics(text: str) -> str:
    """Return only letters and digits: wrapping changes spaces, and masks punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
