"""An invalid catalog or page tree never raises, and only unreachable pages are lost."""

from io import BytesIO

import pdfplumber
import pytest
from pdfminer.pdfparser import PDFSyntaxError

from pdfminer_differences import extract_text, inspect_fonts, patch
from pdfminer_differences.pdf.damage import MISSING_PAGES
from tests.support.builder import Stream, build_pdf, build_standard_font

pytestmark = pytest.mark.may_warn(
    "damaged file",
    "content stream",
    "is missing",
    "Box",
    "expected a",
    "page labels",
    "circular reference",
)

CATALOG, TREE, FIRST, SECOND, CYCLE = (f"{number} 0 R" for number in (6, 7, 8, 9, 10))
RESOURCES = "/Resources<</Font<</F 5 0 R>>>>"
FIRST_PAGE = f"/Type/Page/Parent {TREE}/Contents 4 0 R"
INVALID_VALUES = [
    *("null", "true", "0", "-1", "99", "1.5", "()", "(text)", "/Name", "[]", "<<>>", "[null]"),
    *("[()]", "[[]]", "[<<>>]", "[/A/B/C/D]", "[1 2]", "[99 0 R]", "99 0 R", "4 0 R", "[4 0 R]"),
    *(
        CATALOG,
        TREE,
        FIRST,
        CYCLE,
        f"[{TREE}]",
        f"[{CYCLE} 0 9 9]",
        "12 0 R",
        f"[0 0 9 9 {CYCLE}]",
        f"<</Kids[{CYCLE}]>>",
        f"<</Nums {CYCLE}>>",
    ),
]
PAGE_KEYS = ("Type", "MediaBox", "CropBox", "Rotate", "Resources", "Kids")
MUTATED_KEYS = {
    "trailer": ("Root", "Info"),
    "catalog": (*PAGE_KEYS, "Pages", "PageLabels", "OCProperties", "AcroForm", "StructTreeRoot"),
    "tree": (*PAGE_KEYS, "Count", "Parent"),
    "page": (*PAGE_KEYS, "Parent", "Contents", "Annots", "UserUnit", "LastModified"),
}


def build_document(trailer="", catalog="", tree="", page=""):
    """Two pages. Each argument is appended to its dictionary, and overrides the same key."""
    data = build_pdf(
        "BT /F 9 Tf 9 9 Td (one) Tj ET",
        build_standard_font("Courier"),
        f"<</Type/Catalog/Pages {TREE}{catalog}>>",
        f"<</Type/Pages/Count 2/MediaBox[0 0 99 99]{RESOURCES}/Kids[{FIRST} {SECOND}]{tree}>>",
        f"<<{FIRST_PAGE}{RESOURCES}{page}>>",
        f"<</Type/Page/Parent {TREE}/Contents 11 0 R/MediaBox[0 0 99 99]/Rotate 0{RESOURCES}>>",
        CYCLE,
        Stream(b"BT /F 9 Tf 9 9 Td (two) Tj ET"),
        "[<</Type/Pages/Kids 12 0 R>>]",
    )
    for unused in (
        b"/Type/Catalog/Pages 2 0 R",
        b"/Type/Pages/Kids[3 0 R]",
        b"/Type/Page/Parent 2",
    ):
        data = data.replace(unused, b"/Unused 2".rjust(len(unused)))
    return data.replace(b"/Root 1 0 R", f"/Root {CATALOG}{trailer}".encode())


def extract_words(data, **keywords):
    return extract_text(BytesIO(data), **keywords).split()


@pytest.mark.parametrize("caching", [True, False])
@pytest.mark.parametrize(
    ("dictionary", "key"), [(name, key) for name, keys in MUTATED_KEYS.items() for key in keys]
)
def test_valid_page_survives_an_invalid_entry(dictionary, key, caching):
    for value in INVALID_VALUES:
        data = build_document(**{dictionary: f"/{key} {value}"})
        selects_first_page = key in ("Pages", "Kids") and value == FIRST and dictionary != "page"
        expected = "one" if selects_first_page else "two"
        assert expected in extract_words(data, caching=caching), value


def test_an_invalid_root_and_invalid_kids():
    assert extract_words(build_document(trailer="/Root 0", tree="/Kids[()]")) == ["one", "two"]


@pytest.mark.parametrize("kid", ["()", "null", "/Name", "[]", "1.5", "99", "4 0 R", CYCLE])
def test_an_invalid_kid_is_reported_as_a_missing_page(kid):
    data = build_document(tree=f"/Kids[{kid} {SECOND}]")
    assert extract_words(data) == ["two"]
    assert MISSING_PAGES in inspect_fonts(BytesIO(data)).repairs


@pytest.mark.parametrize(
    "entries",
    [
        {"tree": f"/Kids[{SECOND}<<{FIRST_PAGE}>>]"},
        {"tree": f"/Kids[{SECOND}<</Type/Pages/Kids[{FIRST}]>>]"},
        {"catalog": f"/Pages<</Type/Pages/MediaBox[0 0 99 99]/Kids[{SECOND} {FIRST}]>>"},
    ],
)
def test_a_direct_node_is_read_in_its_position(entries):
    data = build_document(**entries)
    assert extract_words(data) == extract_words(data, caching=False) == ["two", "one"]
    with patch(), pdfplumber.open(BytesIO(data)) as document:
        assert [page.extract_text() for page in document.pages] == ["two", "one"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("<</Nums[0<</S/r/St 4>>]>>", ["iv", "v"]),
        ("<</Nums[0<</S/r/St 0>>]>>", [None, None]),
        ("<</Nums[0<</S/D>>1<</S/A/St -1>>]>>", ["1", None]),
    ],
)
def test_invalid_page_labels_are_omitted(labels, expected):
    data = build_document(catalog=f"/PageLabels{labels}")
    with patch(), pdfplumber.open(BytesIO(data)) as document:
        assert [page.page_obj.label for page in document.pages] == expected


def test_an_incomplete_encryption_dictionary_is_a_syntax_error():
    with pytest.raises(PDFSyntaxError, match="/Encrypt is invalid"):
        extract_words(build_document(trailer="/Encrypt<</Filter/Standard/V 4>>"))
