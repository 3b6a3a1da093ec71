"""The labels of the shape model, and their sampling weights in training."""

import re
import string
import unicodedata

from pdfminer_differences.recovery.network import FOREIGN, UNKNOWN
from pdfminer_differences.recovery.scripts import SCRIPT_NAMES, SCRIPTS, get_shape_label

_WESTERN = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœ"
_EASTERN = "āăąćčďđēėęěğģīįıķĺļľłńņňōőŕřśşšţťūůűųźżžðþșț"
_VIETNAMESE = "ạảấầẩẫậắằẳẵặẹẻẽếềểễệĩỉịọỏốồổỗộơớờởỡợũụủưứừửữựỳỵỷỹ"
_GREEK = "αβγδεζηθικλμνξοπρςστυφχψω"
_CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
_MATH = "−×÷±∓≤≥≠≈≡∼≃≅∝∞∈∉∋⊂⊃⊆⊇∪∩∧∨¬∀∃∅∇∂∑∏∫√→←↑↓↔⇒⇐⇔↦⊕⊗⊥∥∘∗′⟨⟩⌊⌋⌈⌉≪≫≺≻⊢⊤ℓϵϕϑ"


def _add_uppercase(letters: str) -> str:
    return letters + "".join(c.upper() for c in letters if len(c.upper()) == 1)


# The weights are the model's prior: a bare stroke is an l more often than an I or a bar.
_GROUPS = (
    (0.35, _add_uppercase(_VIETNAMESE)),
    (0.7, _EASTERN.upper() + _WESTERN.upper().replace("SS", "") + "İЂЄЉЊЋЏЎҐђєљњћџўґΆΈΉΊΌΎΏϊϋΐ"),
    (1, "¡¿¢¥§¶†‡‰…«»‹›„©®™°·¹²³ªº¼½¾●○■□▪◆▶★✓´¨ˆ˜"),
    (1.5, _EASTERN + "άέήίόύώ€£№" + _add_uppercase(_GREEK + _CYRILLIC)),
    (2.5, _WESTERN + _MATH + _GREEK + _CYRILLIC),
    (2, ("ff", "ffi", "ffl", "ft", "tt", "ti", "tf", "tti", "Th", "fj")),
    (3, ("fi", "fl", *string.punctuation, *"–—‘’“”•")),
    (3, "".join(script.letters for script in SCRIPTS)),
    (6, string.ascii_uppercase),
    (15, "☐☑☒"),  # few fonts have them
    (9, string.digits + string.ascii_lowercase + ".,-:()"),
)
WEIGHTS = {get_shape_label(text): weight for weight, texts in _GROUPS for text in texts}
WEIGHTS |= {"|": 1.5, "`": 1, FOREIGN: 1, UNKNOWN: 1}
del WEIGHTS["Ð"]  # the same shape as Đ
LABELS = sorted(WEIGHTS)

# Other code points for the same shapes.
_EQUIVALENTS = dict(
    zip("‐‑\xad―∆µ⋅∙⁄∕∣‚Ð〈〉◦∖‖⋆ˉ▸►✔∶։🗹🗷🗵⊠", "---—Δμ··//|,Đ⟨⟩∘\\∥★¯▶▶✓::☑☒☒☒", strict=True)
)
_SUPPORTED_NAME_PREFIXES = (*SCRIPT_NAMES, "MODIFIER", "MATHEMATICAL", "FULLWIDTH")
_CONFUSABLE_NAME_PARTS = (
    "SMALL CAPITAL",
    "MODIFIER",
    "COMBINING",
    "BOX",
    "MTAVRULI",
    "HEBREW",
    "ARMENIAN",
)


def get_training_label(text: str) -> str | None:
    """Return the label for `text`, or None to exclude a glyph that resembles another label."""
    text = _EQUIVALENTS.get(text, text)
    if get_shape_label(text) in WEIGHTS:
        return get_shape_label(text)
    if len(text) > 1 or unicodedata.category(text)[0] in "CZ":
        return None
    name, folded = unicodedata.name(text, ""), unicodedata.normalize("NFKC", text)
    if get_shape_label(folded) in WEIGHTS:
        is_plain = name.startswith(("MATHEMATICAL ITALIC", "LATIN SMALL LIGATURE", "PLANCK", "OHM"))
        # A decorative capital is labeled as its letter. Otherwise a script G is recognized as 9.
        is_decorative = re.search("(SCRIPT|FRAKTUR|BLACK-LETTER|DOUBLE-STRUCK) CAPITAL", name)
        return get_shape_label(folded) if is_plain or is_decorative else None
    if unicodedata.category(text)[0] == "L" and not name.startswith(_SUPPORTED_NAME_PREFIXES):
        return FOREIGN
    # Exclude small capitals, spacing accents, points and box drawing: they resemble other labels.
    return None if any(word in name for word in _CONFUSABLE_NAME_PARTS) else UNKNOWN
