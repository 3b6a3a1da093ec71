"""Scans with some real text, and images that are only a background for text."""

import pytest

from tests.support.verdict_pages import IMAGE, PROSE, build_a4_pdf, get_verdict_and_reasons

FULL_PAGE_IMAGE = f"q 595 0 0 842 0 0 cm {IMAGE} Q"
INSET_IMAGE = f"q 500 0 0 700 50 90 cm {IMAGE} Q"
NOTICE = (
    "This copy was made by the harbour library on the third of May, for private study only. " * 4
)
SCAN, GOOD = ("ocr", "a scan"), ("good",)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (build_a4_pdf(NOTICE, before=FULL_PAGE_IMAGE, top=40), SCAN),
        (build_a4_pdf(NOTICE, before=INSET_IMAGE, top=820), SCAN),
        (build_a4_pdf(NOTICE, before=f"{FULL_PAGE_IMAGE} 0 1 -1 0 720 0 cm"), SCAN),
        (build_a4_pdf(PROSE, before=FULL_PAGE_IMAGE, top=400), SCAN),
        (build_a4_pdf("COPY", before=FULL_PAGE_IMAGE, size=60), SCAN),
        (
            build_a4_pdf(
                "not for sale", before=f"{FULL_PAGE_IMAGE} .8 .6 -.6 .8 200 0 cm", size=40, top=200
            ),
            SCAN,
        ),
        (build_a4_pdf("The annual report", before=FULL_PAGE_IMAGE, size=30), GOOD),
        (build_a4_pdf(PROSE, PROSE, before=FULL_PAGE_IMAGE), GOOD),
        (build_a4_pdf(PROSE, before=INSET_IMAGE, top=400), GOOD),
        (build_a4_pdf(NOTICE, before=f"q 900 0 0 900 500 0 cm {IMAGE} Q", top=40), GOOD),
    ],
    ids="footer header side stamp large watermark cover background figure bleed".split(),
)
def test_verdict_of_an_image_with_real_text(data, expected):
    assert get_verdict_and_reasons(data) == expected


@pytest.mark.parametrize(
    "text",
    [
        "~ i|l ,.; rn1e tHe w;th ^ {o oF lI1 .:' aN\\ ee eee \\ a |n wH ;: Ihe t0e",
        "aot aged at tika siz oif are a stord se urea sik cht sala aol ga steer si ant ores "
        "net arr "
        "gen afk ona feta eref ar aia frere febet water fet pea ht ora wafer ante fra eer aig tat",
        "sisATeue oFemE yroumoop sysey ofted opt ore paseq dooq uoronporyy aaanog wad sopoeneT|S "
        "ynose dang yuoumo0q ajquyean st oy soswo asn puoa uy oBrey pure wor}EZ eip ay sfopout "
        "pouren oq SuLEYS wLIOFFEIE soyesodso ayer}sHOUap rerun",
    ],
    ids=["noise", "another script", "upside down"],
)
def test_garbled_ocr_layer_needs_ocr(text):
    assert get_verdict_and_reasons(build_a4_pdf(text, before=f"{FULL_PAGE_IMAGE} 3 Tr"))[:2] == (
        "ocr",
        "an OCR layer that is junk",
    )


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        PROSE[:70],
        PROSE.replace("th", "tH", 1).replace("wi", "w1") + " | ~",
        "Item | Qty | Price | M8x20 | 4 | 1.20 | DIN934 | 12 | 0.35 | 6204ZZ | 1 | 9.80 | " * 3,
        "the cat sat on a red mat and a big dog ran to see him but he was up in an old oak tree by "
        "my shed so we got no fun out of it at all that day",
        "phà rời bến phía bắc mỗi buổi sáng trừ những ngày gió mạnh thuyền không được khởi "
        "hành khách "
        "nên mang theo áo ấm giữ vé và đến sớm hơn một chút để có chỗ ngồi",
        "call getRows with pageSize and maxRows, then addWarning, setLevel, toString, parseLine, "
        "readFile or openPort",
    ],
    ids=["prose", "short", "few errors", "table", "primer", "Vietnamese", "code"],
)
def test_accurate_ocr_layer_is_good(text):
    assert get_verdict_and_reasons(build_a4_pdf(text, before=f"{FULL_PAGE_IMAGE} 3 Tr")) == GOOD
