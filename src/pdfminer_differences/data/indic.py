"""The role of each character in a syllable of an Indic script, Khmer or Burmese."""

from collections import defaultdict
from collections.abc import Mapping
from enum import IntEnum
from functools import cache

from pdfminer_differences.data import read_table_rows


class SyllableRole(IntEnum):
    """The parts of a syllable, in logical order."""

    REPH = 0
    BASE = 1
    JOINER = 2  # a virama or a nukta, which stays in the consonant cluster
    MEDIAL = 3
    VOWEL = 4
    SIGN = 5


_CATEGORIES_BY_ROLE = {
    SyllableRole.REPH: "Consonant_Preceding_Repha",
    SyllableRole.BASE: "Consonant Consonant_Dead Consonant_Placeholder Consonant_With_Stacker "
    "Vowel_Independent",
    SyllableRole.JOINER: "Virama Invisible_Stacker Nukta",
    SyllableRole.MEDIAL: "Consonant_Medial Consonant_Succeeding_Repha Register_Shifter",
    SyllableRole.VOWEL: "Vowel_Dependent",
    SyllableRole.SIGN: "Bindu Visarga Pure_Killer Tone_Mark Gemination_Mark Syllable_Modifier "
    "Cantillation_Mark",
}


@cache
def _load_categories() -> Mapping[str, set[str]]:
    categories: dict[str, set[str]] = defaultdict(set)
    for category, *codes in read_table_rows("scripts/indic"):
        categories[category].update(chr(int(code, 16)) for code in codes)
    return categories


@cache
def get_syllable_roles() -> Mapping[str, SyllableRole]:
    roles = {
        character: role
        for role, names in _CATEGORIES_BY_ROLE.items()
        for name in names.split()
        for character in _load_categories()[name]
    }
    return roles | dict.fromkeys("\u200c\u200d", SyllableRole.JOINER)


@cache
def get_viramas() -> frozenset[str]:
    return frozenset(_load_categories()["Virama"] | _load_categories()["Invisible_Stacker"])


def get_left_vowels() -> set[str]:
    """Return the vowel signs that follow their consonant logically and precede it visually."""
    return _load_categories()["Left"]
