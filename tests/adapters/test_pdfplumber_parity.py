"""Where unpatched pdfplumber is correct, the patch changes no result for any argument."""

from io import BytesIO

import pdfplumber
import pytest

from pdfminer_differences import patch
from tests.support.builder import build_pdf, build_standard_font

TIMES = build_standard_font("Times-Roman")
TABLE = "".join(
    f"BT /F 10 Tf 30 {150 - 14 * n} Td ({name})Tj 90 0 Td 1 0 0 rg ({price})Tj 0 g ET "
    for n, (name, price) in enumerate(
        [("Item name", "Price"), ("Pear, ripe", "3.20"), ("Plum  red", "17"), ("Fig", "4")]
    )
)
# Not in top-down order, and with two fonts in one word.
PROSE = (
    "/P<</MCID 1>>BDC BT /F 10 Tf 30 60 Td (It is un)Tj /Plain 10 Tf (usual here.)Tj ET EMC "
    "BT /F 10 Tf 130 180 Td (second)Tj -100 0 Td (first)Tj ET "
)
RAISED = "BT /F 10 Tf 30 100 Td (area)Tj 2 Ts (one)Tj 0 Ts ( is small)Tj ET"


def assert_matches_unpatched(extract, content=TABLE + PROSE, media_box="0 0 6000 200", **keywords):
    data = build_pdf(content, TIMES).replace(b"0 0 6000 200", media_box.encode())

    def run_extraction():
        with pdfplumber.open(BytesIO(data), **keywords) as document:
            return extract(document.pages[0])

    expected = run_extraction()
    assert expected
    patch()
    assert run_extraction() == expected


def list_texts(words):
    return [word["text"] for word in words]


def round_values(objects):
    def round_value(value):
        return (
            tuple(map(round_value, value))
            if isinstance(value, tuple)
            else round(value, 6)
            if type(value) is float
            else value
        )

    return [{name: round_value(value) for name, value in item.items()} for item in objects]


@pytest.mark.parametrize("media_box", ["0 0 6000 200", "9 20 600 200"])
@pytest.mark.parametrize("keywords", [{}, {"laparams": {}}, {"unicode_norm": "NFKD"}])
def test_characters(media_box, keywords):
    content = TABLE + PROSE + r"BT /F 10 Tf 30 40 Td (a\274b)Tj ET"  # NFKD expands the ellipsis
    assert_matches_unpatched(lambda page: round_values(page.chars), content, media_box, **keywords)


def test_rotated_characters():
    assert_matches_unpatched(
        lambda page: round_values(page.chars), "BT /F 9 Tf 0 1 -1 0 30 40 Tm (turn)Tj ET"
    )


@pytest.mark.parametrize("method", ["to_json", "to_csv"])
def test_serialized_characters(method):
    assert_matches_unpatched(lambda page: getattr(page, method)(precision=3))


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"layout": True},
        {"use_text_flow": True},
        {"keep_blank_chars": True},
        {"split_at_punctuation": True},
        {"x_tolerance_ratio": 0.1},
        {"y_tolerance": 0},
        {"char_dir": "rtl"},
        {"char_dir_render": "rtl"},
        {"line_dir": "btt"},
    ],
    ids=str,
)
def test_text(keywords):
    assert_matches_unpatched(lambda page: page.extract_text(**keywords))


@pytest.mark.parametrize(
    "extract",
    [
        lambda page: round_values(page.extract_words()),
        lambda page: sorted(list_texts(page.extract_words(extra_attrs=["fontname"]))),
        lambda page: round_values(page.extract_text_lines(return_chars=False)),
        lambda page: page.extract_text_simple(x_tolerance=200),
        lambda page: page.dedupe_chars().extract_text(),
        lambda page: page.crop((40, 45, 125, 90)).extract_text(),
        lambda page: page.filter(lambda item: item["text"] != "u").extract_text(),
        lambda page: page.extract_table(
            {"vertical_strategy": "text", "horizontal_strategy": "text"}
        ),
        lambda page: pdfplumber.utils.extract_text(sorted(page.chars, key=lambda c: c["text"])),
    ],
)
def test_other_extraction_methods(extract):
    assert_matches_unpatched(extract)


@pytest.mark.parametrize("keywords", [{"y_tolerance": 1}, {"y_tolerance_ratio": 0.1}], ids=str)
def test_an_explicit_tolerance_separates_raised_text(keywords):
    assert_matches_unpatched(lambda page: page.extract_text(**keywords), RAISED)


def test_a_word_of_intermediate_size_links_two_font_sizes_in_one_row():
    content = "BT /F 10 Tf 30 100 Td (the total is )Tj /F 13 Tf (now)Tj /F 16 Tf 200 0 Td (42)Tj ET"
    assert_matches_unpatched(lambda page: page.extract_text(), content)


def test_the_direction_of_a_custom_word_extractor_is_honored():
    def extract(page):
        extractor = pdfplumber.utils.text.WordExtractor(line_dir_rotated="rtl")
        return list_texts(extractor.extract_words(page.chars))

    assert_matches_unpatched(extract, "BT /F 10 Tf 0 1 -1 0 200 100 Tm (turned)Tj ET")
