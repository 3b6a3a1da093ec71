"""The labels that start a caption or a numbered heading."""

import re

_CAPTION_LABEL = re.compile(
    r"(?i:fig(?:ure|ura|uur)?|tab(?:le|la|elle|leau|ela|ella)?|chart|diagram|exhibit|plate|listing"
    r"|abb(?:ildung)?|рис(?:унок)?|таблица|図|图|圖|表|그림|표)"
    r"\.?\s?(?:[A-Z][-.]?)?[\dIVX]+[-.\d]*[a-z]?"
    r"(?:[:.：–—¹²³⁴-⁹ᵃᵇᶜ]|$|\s(?![a-z]))"
)
# Group 1 has a full stop for each level below the first.
SUBSECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])((?:\.\d{1,2})+)\.?\s")


def has_caption_label(text: str) -> bool:
    """Return True if `text` starts like "Table 3:", even if its block is tagged as a heading."""
    return bool(_CAPTION_LABEL.match(text))
