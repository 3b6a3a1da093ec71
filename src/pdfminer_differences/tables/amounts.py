"""Recognizes amounts, joins them with their detached signs, and removes dot leaders."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby, pairwise

from pdfminer_differences.geometry import compute_bbox
from pdfminer_differences.layout.fragments import (
    TextFragment,
    build_fragment,
    find_word_gaps,
    group_into_rows,
    split_fragment,
)
from pdfminer_differences.layout.model import Line, LineItem, is_space
from pdfminer_differences.lazy_regex import compile_lazily

CURRENCY_SIGNS = "$£¥\u20a0-\u20c0"  # the contents of a regex character class
_CURRENCY = f"[A-Z]{{0,2}}[{CURRENCY_SIGNS}]"  # also US$ and R$
_CURRENCY_WORD = compile_lazily(_CURRENCY)
_SUFFIX = compile_lazily(r"[)%][\s)%]{0,3}")
_DETACHED_SIGN = compile_lazily(rf"[{CURRENCY_SIGNS})%](?<![^\sA-Z].)")
_NOTE = r"(?:\s?(?:\(\w\)|[*†‡]))*"
# A dash stands for zero.
_AMOUNT = compile_lazily(
    rf"[-−–+(]?\s?(?:{_CURRENCY}\s*)?[-−–+(]?\s?"
    r"(?:\.?\d(?:[\d,.'’]|\s(?=\d{3}))*|[-−–—]{1,2})"
    rf"[\s)%x{CURRENCY_SIGNS}]{{0,4}}{_NOTE}"
)
_YEAR = compile_lazily(rf"(?:19|20)\d\d{_NOTE}")
DOT_LEADER = compile_lazily(r"[.·](?: ?[.·]){3,}|…(?: ?[….])+")
_MAX_SUFFIX_GAP_EM = 1.5  # a sign that is farther from the number is a cell of its own
_MAX_WORD_SPACE_EM = 0.5


def is_amount(text: str) -> bool:
    """Return True if `text` is a number or a dash, but not a year, which heads a column."""
    return bool(_AMOUNT.fullmatch(text)) and not _YEAR.fullmatch(text)


def attach_signs(fragments: list[TextFragment]) -> list[TextFragment]:
    """Return `fragments` with each detached currency sign, `)` and `%` joined to its amount.

    Accounting tables align the digits, so these signs are set in columns of their own.
    """
    if not (signed := set(filter(_has_detached_sign, fragments))):
        return fragments
    joined = (
        fragment
        for row in group_into_rows(fragments)
        for fragment in (row if signed.isdisjoint(row) else _attach_row_signs(row))
    )
    return sorted(joined, key=lambda fragment: fragment.content_index)


def _has_detached_sign(fragment: TextFragment) -> bool:
    # In a mirrored frame, the sides of an amount are swapped.
    return bool(_DETACHED_SIGN.search(fragment.text)) and not fragment.is_mirrored


def _attach_row_signs(row: list[TextFragment]) -> list[TextFragment]:
    parts = [part for fragment in row for part in _split_at_currency_signs(fragment)]
    parts.sort(key=lambda part: part.x0)
    if not _has_currency_prefixes(parts):
        parts = row
    joined, is_split = parts[:1], parts is not row
    for part in parts[1:]:
        previous = joined[-1]
        is_prefix = is_split and _CURRENCY_WORD.fullmatch(previous.text)
        if (is_prefix and is_amount(part.text)) or _is_suffix(previous, part):
            joined[-1] = _join_fragments(previous, part)
        else:
            joined.append(part)
    return list(map(_close_gap_before_suffix, joined))


def _close_gap_before_suffix(fragment: TextFragment) -> TextFragment:
    """Return `fragment` without the column gap before its `)` or `%`. A word space stays."""
    last_word = fragment.text.split()[-1]
    if not (_SUFFIX.fullmatch(last_word) and is_amount(fragment.text)):
        return fragment
    for left, right in find_word_gaps(fragment)[-1:]:
        if last_word[0] == ")" or right - left > _MAX_WORD_SPACE_EM * fragment.size:
            return reduce(_join_fragments, split_fragment(fragment, [(left + right) / 2]))
    return fragment


def _split_at_currency_signs(fragment: TextFragment) -> list[TextFragment]:
    """Return `fragment` with its currency signs as separate fragments.

    A sign at the left edge of its column is closer to the previous cell than to its amount.
    """
    words = fragment.text.split()
    is_sign = [bool(_CURRENCY_WORD.fullmatch(word)) for word in words]
    if not any(is_sign):
        return [fragment]
    # In prose, a sign and its amount stay in their line.
    is_numeric = all(
        sign or is_amount(word) or _SUFFIX.fullmatch(word)
        for word, sign in zip(words, is_sign, strict=True)
    )
    gaps = find_word_gaps(fragment)
    if is_numeric:
        gaps = [gap for gap, pair in zip(gaps, pairwise(is_sign), strict=False) if any(pair)]
    else:
        gaps = gaps[-1:] if is_sign[-1] else []
    return split_fragment(fragment, [sum(gap) / 2 for gap in gaps]) if gaps else [fragment]


def _has_currency_prefixes(parts: list[TextFragment]) -> bool:
    """Return True if the first currency sign in `parts` precedes its amount, unlike in `5 €`."""
    if parts[1:] and _CURRENCY_WORD.fullmatch(parts[-1].text) and is_amount(parts[-2].text):
        return False
    for index, (sign, amount) in enumerate(pairwise(parts)):
        if _CURRENCY_WORD.fullmatch(sign.text) and is_amount(amount.text):
            previous = parts[index - 1]
            is_adjacent = index > 0 and sign.x0 - previous.x1 < _MAX_WORD_SPACE_EM * sign.size
            return not (is_adjacent and is_amount(previous.text))
    return False


def _is_suffix(amount: TextFragment, sign: TextFragment) -> bool:
    return (
        bool(_SUFFIX.fullmatch(sign.text))
        and sign.x0 - amount.x1 < _MAX_SUFFIX_GAP_EM * sign.size
        and is_amount(amount.text)
    )


def _join_fragments(left: TextFragment, right: TextFragment) -> TextFragment:
    """Return one fragment with no space between the texts of `left` and `right`."""
    longer = max(left, right, key=lambda fragment: len(fragment.text))
    items = _strip_spaces(left.lines[0].items) + _strip_spaces(right.lines[0].items)
    return _replace_items(longer, items)


def _strip_spaces(items: list[LineItem]) -> list[LineItem]:
    indices = [index for index, item in enumerate(items) if not is_space(item)]
    return items[indices[0] : indices[-1] + 1] if indices else []


def _replace_items(fragment: TextFragment, items: list[LineItem]) -> TextFragment:
    """Return a fragment of `items` with the y range and the content index of `fragment`."""
    x0, _, x1, _ = compute_bbox(filter(None, items))
    glyph = fragment.lines[0].dominant_glyph
    line = Line(items, x0, fragment.y0, x1, fragment.y1, glyph, is_rearranged=True)
    return build_fragment(line, fragment.content_index, fragment.is_mirrored)


def split_at_dot_leaders(fragment: TextFragment) -> Iterator[TextFragment]:
    """Yield the parts of `fragment` before, between and after its dot leaders."""
    if not DOT_LEADER.search(fragment.text):
        yield fragment
        return
    items = fragment.lines[0].items
    for is_leader, run in groupby(_flag_leader_items(items), lambda pair: pair[1]):
        if not is_leader and (part := _strip_spaces([item for item, _ in run])):
            yield _replace_items(fragment, part)


def _flag_leader_items(items: list[LineItem]) -> Iterator[tuple[LineItem, bool]]:
    """Yield each of `items`, and whether it is part of a dot leader."""
    for _, group in groupby(items, lambda item: not item or not item.text.strip(" \xa0.·…")):
        run = list(group)
        is_leader = bool(DOT_LEADER.search("".join(item.text.strip() for item in run if item)))
        yield from ((item, is_leader) for item in run)
