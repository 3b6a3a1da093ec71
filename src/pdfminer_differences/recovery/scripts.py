"""The scripts that the network recognizes, and their homoglyphs.

To add a script, add a row here and fonts to `tools/shapes/fonts.txt`, and retrain.
"""

from functools import cache
from typing import NamedTuple

from pdfminer_differences.data import unicode


class ScriptDefinition(NamedTuple):
    name: str  # the Unicode script name, in uppercase
    letters: str  # to train on; `tools/shapes/alphabet.py` lists those of the most common scripts
    homoglyphs: str = ""  # pairs: a letter, and the letter of an earlier script that has its shape
    # Letters that do not identify the script: in some fonts they resemble another script's.
    ambiguous_letters: str = ""


def _expand_range(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


# The first script is the default, used when no glyph is evidence of another.
SCRIPTS = (
    ScriptDefinition("LATIN", "", ambiguous_letters="unmrgbkvY"),  # an italic и looks like u
    ScriptDefinition("GREEK", "", "ΑA ΒB ΕE ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX ΥY ΖZ ΪÏ οo όó", "νυικχρ"),
    ScriptDefinition(
        "CYRILLIC",
        "",
        "АA ВB СC ЕE НH ІI ЈJ КK МM ОO РP ЅS ТT ХX ЁË ЇÏ аa сc еe іi јj оo рp ѕs хx уy ёë їï "
        "ГΓ ПΠ ФΦ кκ",
        "внмтгипьбЗУЬ",
    ),
    ScriptDefinition(
        "ARMENIAN",
        _expand_range("Ա", "Ֆ") + _expand_range("ա", "և"),
        "ՕO ՍU ՏS ԼL օo ոn սu հh ցg զq",
        "ղլՈՅՓ",
    ),
    ScriptDefinition("GEORGIAN", _expand_range("ა", "ჰ"), ambiguous_letters="ძმნყჰ"),
    ScriptDefinition("HEBREW", _expand_range("א", "ת"), ambiguous_letters="ויןסכ"),
    ScriptDefinition(
        "THAI",
        _expand_range("ก", "ฺ") + _expand_range("เ", "ํ") + _expand_range("๐", "๙"),
        ambiguous_letters="เฺ่ํ๐",
    ),
)
SCRIPT_NAMES = tuple(script.name for script in SCRIPTS)
AMBIGUOUS_LETTERS = frozenset("".join(script.ambiguous_letters for script in SCRIPTS))
_LABELS = {pair[0]: pair[1] for script in SCRIPTS for pair in script.homoglyphs.split()}


def get_shape_label(text: str) -> str:
    """Return the network's label for `text`: its homoglyph in the earliest script."""
    return _LABELS.get(text, text)


@cache
def get_homoglyphs(label: str) -> dict[str | None, str]:
    """Return the text of `label` in each script that has it. A symbol has the key None."""
    homoglyphs = (letter for letter, shape in _LABELS.items() if shape == label)
    return {get_supported_script(text): text for text in (label, *homoglyphs)}


def get_supported_script(text: str) -> str | None:
    """Return one of `SCRIPT_NAMES`, or None. The ordinals ª and º count as symbols."""
    name = (unicode.get_script(text[0]) or "").upper()
    return name if name in SCRIPT_NAMES and text[0] not in "ªº" else None
