"""Radicals whose ideograph differs by region: ⼾ is 户 in China, 戸 in Japan and 戶 in Taiwan.

ToUnicode has a radical where the font draws it and an ideograph with one glyph. The ideograph is
selected from the font and the document, never from a page.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from pdfminer_differences.data import read_table_rows
from pdfminer_differences.data.unicode import normalize_presentation_forms
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font, cache_per_font, strip_subset_tag
from pdfminer_differences.lazy_regex import compile_lazily


class _Region(NamedTuple):
    charset: str  # encodes the ideographs in common use in the region
    letter_pattern: str  # matches the letters that are unique to the region
    collection: str
    font_name_pattern: str
    language_pattern: str


# In the order of the table's columns.
_REGIONS = (
    _Region(
        "gb2312",
        "(?!)",
        "GB1",
        r"(CJK|Han(Sans|Serif|Mono))-?(sc|SC|CN)|(SC|GB|GBK)(?![A-Za-z])|YaHei|DengXian"
        r"|Sim(Sun|Hei)|FangSong|KaiTi|^ST(Song|Heiti|Kaiti|Fangsong|Xihei)(?!TC)|^FZ|WenQuanYi",
        r"zh(?!-(hant|tw|hk|mo))",
    ),
    _Region(
        "cp932",
        "[\u3041-\u3096\u30a1-\u30fa]",
        "Japan",
        r"CJK-?(jp|JP)|JP(?![A-Za-z])|SourceHan(Sans|Serif)(-|$)|Mincho|Meiryo|(MS|Yu)-?(P|UI)?Gothic"
        r"|Hira(Kaku|Min|Maru|ginoSans(-|$))|Koz(Min|Go)|^IPA|BIZ-?UD",
        "ja",
    ),
    _Region(
        "cp950",
        "[\u3105-\u312f]",
        "CNS1",
        r"(CJK|Han(Sans|Serif|Mono))-?(tc|hk)|(TC|TW|HK|HC)(?![A-Za-z])|JhengHei|MingLiU|DFKai|BiauKai",
        "zh-(hant|tw|hk|mo)|yue",
    ),
    _Region(
        "euc_kr",
        "[\uac00-\ud7a3]",
        "Korea1|KR",
        r"CJK-?kr|KR(?![A-Za-z])|Malgun|Batang|Gulim|Dotum|Gungsuh|Nanum|AppleSD",
        "ko",
    ),
)
_IDEOGRAPH = compile_lazily("[\u4e00-\u9fff]")
# Each character has one vote. A font name outweighs a single character but not a whole text, as a
# browser may set Chinese in a Japanese font. /Lang is often only the author's system locale.
_FONT_VOTES, _LANGUAGE_VOTES = 2, 1.5
_MIN_REGION_COVERAGE_RATIO = 0.9  # below this, ToUnicode covers a whole font, not a text


def replace_regional_radicals(font: Font, code: int, text: str) -> str:
    """Return `text` with each regional radical replaced by the ideograph of the font's region."""
    return "".join(_select_ideograph(font, code, character) for character in text)


def _select_ideograph(font: Font, code: int, radical: str) -> str:
    forms = _load_regional_forms().get(radical)
    if not forms:
        return radical
    glyph_id, by_unicode = glyphs.get_glyph_id(font, code), glyphs.get_glyph_tables(font).by_unicode
    same_glyph_forms = {
        form for form in forms if glyph_id and by_unicode.get(ord(form)) == glyph_id
    }
    if len(same_glyph_forms) == 1:
        return same_glyph_forms.pop()
    votes = _count_region_votes(font)
    best = [form for form, count in zip(forms, votes, strict=True) if count == max(votes)]
    return (
        normalize_presentation_forms(radical)
        if normalize_presentation_forms(radical) in best
        else best[0]
    )


@cache
def _load_regional_forms() -> Mapping[str, list[str]]:
    return {radical: forms for radical, *forms in read_table_rows("regional_radicals")}


@cache_per_font
def _count_region_votes(font: Font) -> list[float]:
    font_dictionary = font.dictionary
    names = [
        strip_subset_tag(name).replace(" ", "")
        for name in (font_dictionary.name, *font_dictionary.other_names)
    ]
    language = font_dictionary.language.lower().replace("_", "-")
    return [
        character_count
        + _FONT_VOTES * bool(re.search(region.collection, font.collection or ""))
        + _FONT_VOTES * any(re.search(region.font_name_pattern, name) for name in names)
        + _LANGUAGE_VOTES * bool(re.match(rf"({region.language_pattern})\b", language))
        for region, character_count in zip(_REGIONS, _count_region_characters(font), strict=True)
    ]


def _count_region_characters(font: Font) -> list[int]:
    """Return, for each region, how many of the CJK characters in ToUnicode it uses."""
    text = "".join(font.mapped_texts.values())
    ideographs = set(_IDEOGRAPH.findall(text))
    letter_counts = [len(set(re.findall(region.letter_pattern, text))) for region in _REGIONS]
    counts = [
        letter_count
        + sum(bool(ideograph.encode(region.charset, "ignore")) for ideograph in ideographs)
        for region, letter_count in zip(_REGIONS, letter_counts, strict=True)
    ]
    is_single_region = max(counts) >= _MIN_REGION_COVERAGE_RATIO * (
        len(ideographs) + sum(letter_counts)
    )
    return counts if is_single_region else [0] * len(_REGIONS)
