"""A duplicate is distinguished from a double letter that overlaps through negative tracking."""

from io import BytesIO

import pdfplumber
import pytest

from pdfminer_differences import patch
from tests.support.builder import build_pdf, build_standard_font

SHADOWED = "BT /F 10 Tf 10 20 Td (Bold)Tj 0.3 0 Td (Bold)Tj ET"


def extract_characters(content):
    patch(drop_hidden=False)
    with pdfplumber.open(BytesIO(build_pdf(content, build_standard_font("Helvetica")))) as document:
        return "".join(character["text"] for character in document.chars)


@pytest.mark.parametrize("spacing", [-0.5, -0.8, -1.2, -1.5])
@pytest.mark.parametrize("text", ["Hello, all will fill", "Hawaii skiing"])
def test_double_letters_with_negative_tracking_are_kept(text, spacing):
    assert (
        extract_characters(f"{SHADOWED} BT /F 10 Tf {spacing} Tc 10 99 Td ({text})Tj ET")
        == f"Bold{text}"
    )


def test_an_overprinted_line_with_negative_tracking_is_deduplicated():
    content = "BT /F 10 Tf -1.2 Tc 10 99 Td (all will fill)Tj 0.2 0 Td (all will fill)Tj ET"
    assert extract_characters(content) == "all will fill"


@pytest.mark.parametrize("start", [10 + step / 2 for step in range(7)])
@pytest.mark.parametrize(("dx", "dy"), [(1.2, 1.2), (-1.2, -1.2), (1.2, -1.2)])
def test_a_shadow_is_dropped_at_any_offset_and_position(start, dx, dy):
    assert extract_characters(f"BT /F 10 Tf {start} {start} Td (W)Tj {dx} {dy} Td (W)Tj ET") == "W"


def test_a_copy_that_hardly_overlaps_a_narrow_letter():
    assert extract_characters("BT /F 10 Tf 10 20 Td (i)Tj 1 0 Td (i)Tj ET") == "i"


def test_a_cell_that_two_rows_share_is_kept_once():
    rows = "[(11)-3000(250)-3000(33)]TJ 0 0 Td [(44)-3000(250)-3000(55)]TJ"
    assert extract_characters(f"BT /F 10 Tf 10 20 Td {rows} ET") == "11250334455"


def test_wide_gaps_in_a_row_do_not_cut_its_numbers_into_digits():
    cells = "".join(f"-3000({letter})" for letter in "abcdefghij")
    content = f"BT /F 10 Tf 10 20 Td [(1234){cells}]TJ 0 0 Td (5238)Tj ET"
    assert extract_characters(content) == "1234abcdefghij5238"


def test_glyphs_with_different_rotations_are_not_duplicates():
    rotated = "BT /F 10 Tf 10 99 Td (xy)Tj 0 1 -1 0 -99 10 Tm (xy)Tj ET"
    assert extract_characters(f"{SHADOWED} {rotated}") == "Boldxyxy"


def test_zero_font_size_does_not_abort_deduplication():
    assert extract_characters(f"BT /F 0 Tf 10 99 Td (xx)Tj ET {SHADOWED}").endswith("xBold")
