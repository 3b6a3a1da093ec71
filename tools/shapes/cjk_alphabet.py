"""The characters of each language by its national standard, and how common each is."""

import bz2
import math
import re
import string
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

UNIHAN = Path("/usr/share/unicode")  # Debian's unicode-data
# A line for each language: Python's codec for its standard, then the first bytes of its commoner
# characters and of its rarer ones. Kana and Hangul count among the commoner.
LANGUAGES = {
    "zh-Hans": ("gb2312", range(0xB0, 0xD8), range(0xD8, 0xF8)),
    "zh-Hant": ("big5", range(0xA4, 0xC7), range(0)),
    "ja": ("euc_jp", [0xA4, 0xA5, *range(0xB0, 0xD0)], range(0xD0, 0xF5)),
    "ko": ("euc_kr", range(0xB0, 0xC9), range(0xCA, 0xFE)),
}
PUNCTUATION = "、。，．・：；？！（）［］｛｝〔〕〈〉《》「」『』【】“”‘’…～—〇"
LANGUAGE_SYMBOLS = {"ja": "ー々"}
RARE_SYMBOLS = "〆ゝヽ〒"
# Such fonts draw these full-width too.
OTHERS = string.ascii_letters + string.digits + "%&@#+=<>×÷○●◎□■△▲◇◆☆★→←↑↓※℃①②③④⑤ⅠⅡⅢ"
# Logarithms of odds against a common character.
RARE, FOREIGN = -3, -9
LOG_ODDS_PER_GRADE = 0.7  # for each of Unihan's five grades of frequency


class CjkFontFile(NamedTuple):
    role: str
    path: Path
    face_index: int
    languages: list[str]


def iter_font_files() -> Iterator[CjkFontFile]:
    for line in Path(__file__).with_name("cjk_fonts.txt").read_text().splitlines():
        if not line.startswith("#"):
            role, package, _, name, face_index, *languages = line.split()
            result = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True)
            if result.returncode:
                sys.exit(f"{package} is not installed; see docs/recovery.md")
            path = next(path for path in result.stdout.splitlines() if path.endswith(f"/{name}"))
            yield CjkFontFile(role, Path(path), int(face_index), languages)


def decode_rows(codec: str, leads) -> list[str]:
    pairs = (bytes([lead, trail]) for lead in leads for trail in range(0x40, 0xFF))
    texts = (unicodedata.normalize("NFC", pair.decode(codec, "replace")) for pair in pairs)
    letters = [text for text in texts if len(text) == 1 and text.isalpha()]
    # Python's Big5 goes on with kana and Cyrillic, which are no part of the standard.
    return [text for text in letters if codec != "big5" or text >= "\u4e00"]


@cache
def compute_log_odds(language: str) -> dict[str, float]:
    codec, common, rare = LANGUAGES[language]
    odds = dict.fromkeys(decode_rows(codec, rare), RARE) | dict.fromkeys(
        decode_rows(codec, common), 0
    )
    odds = {
        text: value + LOG_ODDS_PER_GRADE * load_frequency_grades().get(text, 0)
        for text, value in odds.items()
    }
    # Kana and signs are as common as the commonest ideographs.
    symbols = [
        *(text for text in odds if text < "\u3100"),
        *PUNCTUATION,
        *LANGUAGE_SYMBOLS.get(language, ""),
    ]
    return (
        odds
        | dict.fromkeys(symbols, 4 * LOG_ODDS_PER_GRADE)
        | dict.fromkeys(OTHERS + RARE_SYMBOLS, RARE)
    )


def compute_log_priors(characters: list[str]) -> list[list[float]]:
    """Return the log prior of each of `characters`, in one row per language."""
    log_odds_by_language = [
        [compute_log_odds(name).get(text, FOREIGN) for text in characters] for name in LANGUAGES
    ]
    return [
        [value - math.log(total) for value in row]
        for row, total in zip(
            log_odds_by_language, map(_sum_odds, log_odds_by_language), strict=True
        )
    ]


def _sum_odds(row: list[float]) -> float:
    return sum(map(math.exp, row))


@cache
def load_frequency_grades() -> dict[str, int]:
    """Return grades from 5 (most frequent) to 1. A simplified form inherits its grade."""
    direct_grades = {
        text: 6 - int(value)
        for text, value in read_unihan_field("DictionaryLikeData", "kFrequency")
    }
    inherited = sorted(
        zip(
            direct_grades.values(),
            map(chr, compute_variant_families(list(direct_grades))),
            strict=True,
        )
    )
    return {text: grade for grade, text in inherited} | direct_grades


def compute_variant_families(characters: list[str]) -> list[int]:
    """Return the code point of each character's simplified form, which its variants share."""
    simplified = dict(read_unihan_field("Variants", "kSimplifiedVariant"))
    return [
        int(simplified[t].split()[-1][2:], 16) if t in simplified else ord(t) for t in characters
    ]


def read_unihan_field(file: str, field: str) -> Iterator[tuple[str, str]]:
    text = bz2.decompress((UNIHAN / f"Unihan_{file}.txt.bz2").read_bytes()).decode()
    for code, value in re.findall(rf"(?m)^U\+(\w+)\t{field}\t(.*)", text):
        yield chr(int(code, 16)), value
