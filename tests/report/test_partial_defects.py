"""One defective font or block invalidates a page, and similar but correct text does not."""

import pytest

from tests.support.verdict_pages import PROSE, build_a4_pdf, get_verdict_and_reasons

NO_LANGUAGE = "text that is no language"
SYMBOLS_FOR_LETTERS = "digits or signs in place of letters"
SUBSTITUTED_LETTERS = "letters that stand for others"
POLISH = (
    "Pompy połączone równolegle mogą pracować także wtedy, gdy ciśnienie było małe. Należy "
    "sprawdzić położenie zaworów, a następnie włączyć silnik i odczytać wskazania manometru."
)
SPANISH = "La información del año pasado está en la página número dos, según el índice más común"
ARABIC = (
    "تغادر العبارة الرصيف الشمالي كل صباح إلا إذا منعت الرياح القوية السفن من الخروج وعلى "
    "المسافرين أن يحملوا تذاكرهم وأن يصلوا مبكرا لأن هذه الرحلة هي الوحيدة التي تذهب إلى الجزيرة "
    "وهناك يستقبلهم أهلها في المقهى الصغير عند نهاية الطريق وهو مفتوح طوال النهار"
)
HEBREW = (
    "המעבורת יוצאת מן הרציף הצפוני בכל בוקר אלא אם רוחות חזקות משאירות את הסירות בתוך הנמל "
    "הנוסעים צריכים להביא מעילים חמים וכרטיסים ולהגיע מוקדם"
)
RUSSIAN = (
    "паром уходит от северного причала каждое утро если ветер позволяет лодкам выйти из гавани "
    "пассажирам следует взять тёплые куртки билеты и прийти заранее"
)


def replace_characters(text, old, new):
    return text.translate(str.maketrans(old, new))


def invert_frequencies(text):
    """Swap the most frequent letters with the least frequent."""
    letters = "".join(sorted(set(text) - {" "}, key=lambda letter: (text.count(letter), letter)))
    return replace_characters(text, letters, letters[::-1])


INVALID_TEXTS = {
    "Shree": (
        "àíZ-nÌ H$moS> H$mo CÎma-nwpñVH$m Ho$ _wI-n¥ð> na Adí` {bI| & H¥$n`m Om±M H$a b|",
        NO_LANGUAGE,
    ),
    "Kruti Dev": (
        "Ñi;k tk¡p dj ysa fd bl iz'u&i= esa eqfnzr i`\"B gSaA iz'u dk mÙkj fy[kuk 'kq: djus "
        "ls igys iz'u dk Øekad vo'; fy[ksaA Hkkjr ljdkj f'k{kk foHkkx",
        NO_LANGUAGE,
    ),
    "Chanakya": (
        "·¤ëÂØæ Áæ¡¿ ·¤ÚU Üð´ ç·¤ §â ÂýàÙ-Â˜æ ×ð´ ×éçÎýÌ ÂëcÆU ãñ´Ð ÖæÚUÌ âÚU·¤æÚU",
        NO_LANGUAGE,
    ),
    "digits": (replace_characters(POLISH, "łążśćę", "319654"), SYMBOLS_FOR_LETTERS),
    "one digit": (replace_characters(POLISH, "ł", "3"), SYMBOLS_FOR_LETTERS),
    "Windows-1250": (POLISH.encode("cp1250").decode("cp1252"), SYMBOLS_FOR_LETTERS),
    "question marks": (replace_characters(SPANISH, "óñáúí", "?????"), SYMBOLS_FOR_LETTERS),
    "Arabic with marks for letters": (
        replace_characters(ARABIC, "لمنعةه", "ٌِْؼخٗ"),
        SUBSTITUTED_LETTERS,
    ),
    "Arabic with one wrong letter": (replace_characters(ARABIC, "ه", "ى"), SUBSTITUTED_LETTERS),
    "Arabic shuffled": (
        invert_frequencies(ARABIC.replace("ة", "ه").replace("ى", "ي")),
        SUBSTITUTED_LETTERS,
    ),
    "Arabic backwards": (ARABIC[::-1], SUBSTITUTED_LETTERS),
    "Hebrew backwards": (HEBREW[::-1], SUBSTITUTED_LETTERS),
    "Russian shuffled": (invert_frequencies(RUSSIAN), SUBSTITUTED_LETTERS),
    "misses": (
        replace_characters(
            "ab cd ef gh ij kl mn op " * 3, "acegikmo", "".join(map(chr, range(0xE000, 0xE008)))
        ),
        "private-use characters",
    ),
}
VALID_TEXTS = {
    "Polish": POLISH,
    "Spanish": f"¿{SPANISH}? ¡Sí! ¿Cuándo? ¡Ahora! ¿Dónde? «así» «allí» «también»",
    "Irish": "na hÉireann i nÉirinn an tÚdarás na hÁise i mBaile i gCorcaigh tá siad ina "
    "gcónaí anseo le fada agus beidh go deo",
    "Arabic": ARABIC,
    "Arabic with vowels": "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ صَبَاحًا وَقَرَأَ كِتَابًا جَدِيدًا فِي غُرْفَةٍ كَبِيرَةٍ وَاسِعَةٍ",
    "Uyghur": "ھەممە ئادەم زاتىدىنلا ئەركىن ئىززەت ھۆرمەت ۋە ھوقۇقتا باپباراۋەر بولۇپ "
    "تۇغۇلغان ئۇلار ئەقىلگە ۋە ۋىجدانغا ئىگە",
    "Hebrew": HEBREW,
    "Russian": RUSSIAN,
    "alphabet": " ".join(map(chr, range(0x430, 0x450))) * 4,
    "part numbers": "order bolt M8x20, nut DIN934, seal 6204zz, relay g5le1, chip lm317t or "
    "ne555p, and a74hc04 for the board",
    "formulas": "since sin2x cos2x tan2x sec2x and log2n hold, we have a2b x2y H2O C6H12O6 "
    "m³ x²y ±dx a×b for all of them",
    "converters": "run pdf2txt, html2text, str2int, int2str or json2yaml on the files and "
    "log4net on the rest",
    "hashes": "the commits ab3cdef fe4dcba dead1ee cafe9ab and bead7fa were all made on the "
    "same day",
    "footnotes": "as shown before1 and after2 by several3 authors4 in their papers5 on this",
    "code": "$rowCount = $this->getRows($pageSize); if ($rowCount > $maxRows) { "
    "$logger->addWarning('déjà trop élevé'); return $emptyList; }",
    "prices": "tea £2 cake £3.50 §4 ©Harbour 20°C 5µm n°4 1ª 2º Brand® ±3mm 4×4 €9",
    "bullets": "\ue000 " * 40,
}


@pytest.mark.parametrize(("text", "reason"), INVALID_TEXTS.values(), ids=INVALID_TEXTS)
def test_defective_font_on_a_mostly_english_page_needs_ocr(text, reason):
    assert get_verdict_and_reasons(build_a4_pdf(text, plain=f"{PROSE}. " * 30)) == ("ocr", reason)


@pytest.mark.parametrize("text", VALID_TEXTS.values(), ids=VALID_TEXTS)
def test_unusual_but_correct_text_is_good(text):
    assert get_verdict_and_reasons(build_a4_pdf(text, plain=f"{PROSE}. " * 30)) == ("good",)


@pytest.mark.parametrize("kind", ["Shree", "Kruti Dev"])
def test_defective_block_in_a_mostly_valid_font_needs_ocr(kind):
    assert get_verdict_and_reasons(
        build_a4_pdf(*[PROSE, SPANISH, POLISH] * 3, INVALID_TEXTS[kind][0])
    ) == (
        "ocr",
        NO_LANGUAGE,
    )


def test_incomplete_words_on_a_full_page_need_ocr():
    incomplete_text = PROSE.replace("r", "\ufffd")
    verdict, reason, *_ = get_verdict_and_reasons(build_a4_pdf(*[PROSE] * 14, incomplete_text))
    assert (verdict, reason) == ("ocr", "many words with a letter missing")
