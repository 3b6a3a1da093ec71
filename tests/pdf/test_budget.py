"""The work budget of a page and of a document. Work is counted in units, never timed."""

import tracemalloc
import zlib
from collections import Counter
from io import BytesIO

import pytest
from pdfminer import high_level
from pdfminer.layout import LTTextBox
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import Plane

from pdfminer_differences import extract_text, patch
from pdfminer_differences.content import interpreter
from pdfminer_differences.pdf import budget, resources
from pdfminer_differences.pdf.optional_content import OptionalContent
from tests.support.builder import Stream, build_pdf, build_standard_font, wrap_cmap

BUDGET_WARNING = "work budget exceeded"
PAGE_TEXT = "BT /F 10 Tf 10 180 Td (Page) Tj ET "
FONTS = "/Font<</F 5 0 R>>"
RECT = "/Rect[0 0 200 40]"
STAMP = f"<</Subtype/Stamp{RECT}/AP<</N 6 0 R>>>>"
LAST_FIELD = "<</Subtype/Widget/FT/Tx/V(Late)/Rect[0 100 99 120]>>"
SMALL_BUDGET = 400_000  # work units


def compress_stream(content, entries=""):
    return Stream(zlib.compress(content.encode()), f"/Filter/FlateDecode{entries}")


def build_form(content, child_number=None):
    """Return a form whose /X is object `child_number`. Without one, it inherits its resources."""
    own_resources = (
        f"/Resources<<{FONTS}/XObject<</X {child_number} 0 R>>>>" if child_number else ""
    )
    return compress_stream(content, f"/Subtype/Form/BBox[0 0 200 40]{own_resources}")


def show_text(text):
    return f"BT /F 1 Tf 5 9 Td ({text}) Tj ET "


def build_exponential_forms(leaf):
    return [*(build_form("/X Do /X Do", 7 + n) for n in range(40)), build_form(leaf, 5)]


def build_document(objects, content=PAGE_TEXT, annotations="", pages=1, stream_count=1):
    """Return a PDF whose pages share all content.

    `objects` are numbered from 6, and the first is both /X and /P.
    """
    first = len(objects) + 6
    kids = "".join(f"{first + 5 + n} 0 R " for n in range(pages))
    shared_resources = f"/Resources<<{FONTS}/XObject<</X 6 0 R>>/Properties<</P 6 0 R>>>>"
    data = build_pdf(
        "",
        build_standard_font("Courier"),
        *objects,
        f"<</Type/Catalog/Pages {first + 1} 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{kids}]/MediaBox[0 0 400 200]{shared_resources}>>",
        compress_stream(content),
        f"[{f'{first + 2} 0 R ' * stream_count}]",
        f"[{annotations}]",
        *[f"<</Type/Page/Contents {first + 3} 0 R/Annots {first + 4} 0 R>>"] * pages,
    )
    return data.replace(b"/Root 1 0 R", b"/Root %d 0 R" % first)


@pytest.fixture
def small_limits(monkeypatch):
    for name in ("CONTENT_LIMITS", "SUPPLEMENT_LIMITS"):
        limits = getattr(budget, name)._replace(document_units=SMALL_BUDGET, units_per_byte=0)
        monkeypatch.setattr(resources, name, limits)


@pytest.fixture
def work_counts(monkeypatch):
    """Count the executed content streams and operators, and the created glyphs."""
    counts, run, append_glyphs = (
        Counter(),
        interpreter.ContentInterpreter._execute_operations,
        interpreter.append_glyphs,
    )

    def count_operations(self, content):
        counts["streams"] += 1
        run(self, (counts.update(["operators"]) or each for each in content))

    def count_glyphs(state, run, strings, glyphs):
        counts["glyphs"] -= len(glyphs)
        append_glyphs(state, run, strings, glyphs)
        counts["glyphs"] += len(glyphs)

    monkeypatch.setattr(interpreter.ContentInterpreter, "_execute_operations", count_operations)
    monkeypatch.setattr(interpreter, "append_glyphs", count_glyphs)
    return counts


def is_within_budget(work_counts):
    return (
        work_counts["streams"] <= 2 * SMALL_BUDGET / budget.FORM_COST
        and work_counts["operators"] <= SMALL_BUDGET / budget.PARSED_BYTE_COST
        and work_counts["glyphs"] <= SMALL_BUDGET / budget.CLIPPED_GLYPH_COST
    )


EXPENSIVE_FORMS = {
    "forms that double": build_exponential_forms(show_text("x")),
    "empty forms that double": build_exponential_forms(""),
    "operators": [build_form("/X Do " * 200, 7), build_form("h " * 2000)],
    "operands": [build_form("/X Do " * 200, 7), build_form("1 " * 5000 + "h")],
    "shapes": [build_form("/X Do " * 4, 7), build_form("f " * 1500)],
    "glyphs": [build_form("/X Do " * 200, 7), build_form(show_text("x" * 100))],
    "one string": [build_form(show_text("x" * 20_000))],
    "many strings in one array": [build_form(f"BT /F 1 Tf [{'(x)' * 5000}] TJ ET")],
    "one long form": [build_form("/F 1 Tf " + "h " * 90_000)],
    "a form that inflates": [build_form("/X Do", 7), build_form(" " * 900_000)],
}


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("pages", [1, 9])
@pytest.mark.parametrize("case", EXPENSIVE_FORMS)
def test_page_content_is_limited(case, pages, work_counts, caplog):
    assert extract_text(
        BytesIO(build_document(EXPENSIVE_FORMS[case], PAGE_TEXT + "/X Do", pages=pages))
    ).startswith("Page")
    assert is_within_budget(work_counts)
    assert 1 <= caplog.text.count("skipped the rest of a page's content") <= pages


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("pages", [1, 9])
@pytest.mark.parametrize("case", EXPENSIVE_FORMS)
def test_expensive_appearance_is_limited_and_page_text_is_kept(case, pages, work_counts):
    text = extract_text(
        BytesIO(build_document(EXPENSIVE_FORMS[case], annotations=STAMP + LAST_FIELD, pages=pages))
    )
    assert text.split() == ["Page"] * pages
    assert is_within_budget(work_counts)


SHARED = {
    "glyphs set": (f"<</Subtype/Widget{RECT}/FT/Tx/Parent 6 0 R>>", f"<</V({'x' * 100})>>"),
    "glyphs drawn": (STAMP, build_form(show_text("x" * 100))),
    "appearances without text": (STAMP, build_form(" " * 50_000)),
    "values": (f"<</Subtype/Widget{RECT}/FT/Ch/V 6 0 R>>", f"[{'()' * 500}]"),
    "refused values": (f"<</Subtype/Widget{RECT}/FT/Tx/V 6 0 R>>", compress_stream("x" * 99_000)),
    "empty fields": (f"<</Subtype/Widget{RECT}>>" * 10, "null"),
    "a long rectangle": ("<</Subtype/Widget/FT/Tx/V(x)/Rect 6 0 R>>", f"[{'1 ' * 2000}]"),
    "a long list of layers": (
        "<</Subtype/Widget/OC 6 0 R>>",
        f"<</Type/OCMD/OCGs[{'5 0 R ' * 2000}]>>",
    ),
    "links": ("6 0 R " * 200, "<</Subtype/Link>>"),
}


@pytest.mark.may_warn(BUDGET_WARNING, "an annotation cannot be read")
@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("case", SHARED)
def test_shared_objects_are_charged_for_each_use(case):
    annotation, shared = SHARED[case]

    def count_last_fields(count, pages):
        data = build_document([shared], annotations=annotation * count + LAST_FIELD, pages=pages)
        return extract_text(BytesIO(data)).count("Late")

    assert count_last_fields(1, 1) == 1
    assert count_last_fields(20, 1) == 0
    assert 0 < count_last_fields(1, 20) < 20


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
def test_direct_font_is_charged_for_each_page():
    fonts = "/BBox[0 0 200 40]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Courier>>>>>>"
    data = build_document([compress_stream(show_text("x"), fonts)], annotations=STAMP, pages=100)
    assert (
        0
        < extract_text(BytesIO(data)).count("x")
        < SMALL_BUDGET / (budget.FONT_COST + budget.ANNOTATION_COST)
    )


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
def test_long_glyph_text_is_charged_per_character():
    long_mapping = Stream(wrap_cmap(f"1 beginbfchar <78> <{'0079' * 200}> endbfchar"))
    appearance = compress_stream(
        show_text("x" * 200), "/BBox[0 0 200 40]/Resources<</Font<</F 7 0 R>>>>"
    )
    data = build_document(
        [appearance, build_standard_font("Courier", "/ToUnicode 8 0 R"), long_mapping],
        annotations=STAMP,
    )
    assert extract_text(BytesIO(data)).split() == ["Page"]


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("sharing", [{"pages": 50}, {"stream_count": 50}])
def test_shared_content_stream_is_charged_for_each_use(sharing, work_counts, caplog):
    extract_text(BytesIO(build_document([], PAGE_TEXT + "h " * 2000, **sharing)))
    assert is_within_budget(work_counts)
    assert BUDGET_WARNING in caplog.text


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("corrupt_byte_count", [0, 2])
def test_decompression_stops_at_the_limit(corrupt_byte_count):
    data = zlib.compress(bytes(30 << 20))
    stream = Stream(
        bytes(corrupt_byte_count) + data[corrupt_byte_count:],
        "/Subtype/Form/BBox[0 0 9 9]/Filter/FlateDecode",
    )
    extract_text(BytesIO(build_document([])))  # excludes the memory of lazy imports
    tracemalloc.start()
    try:
        extract_text(BytesIO(build_document([stream], PAGE_TEXT + "/X Do")))
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize(("spans", "pages"), [(30, 1), (1, 30)])
def test_actual_text_falls_back_to_glyph_text_when_the_budget_is_exceeded(spans, pages):
    content = "BT /F 5 Tf 5 TL 9 190 Td " + "/Span/P BDC (x)' EMC " * spans
    text = extract_text(
        BytesIO(build_document([f"<</ActualText({'y' * 1000})>>"], content, pages=pages))
    )
    assert 0 < text.count("y") <= SMALL_BUDGET / budget.ACTUAL_TEXT_COST
    assert text.count("x") + text.count("y") / 1000 == 30


@pytest.mark.may_warn(BUDGET_WARNING)
@pytest.mark.usefixtures("small_limits")
def test_device_receives_the_content_before_the_limit():
    with patch():
        (page,) = high_level.extract_pages(
            BytesIO(build_document(build_exponential_forms(""), PAGE_TEXT + "/X Do"))
        )
    assert [box.get_text() for box in page if isinstance(box, LTTextBox)] == ["Page\n"]


def test_page_that_is_read_repeatedly_is_charged_once():
    (page,) = PDFPage.get_pages(BytesIO(build_document([])))
    for _ in range(9):
        page_budget = budget.create_page_budget(page, budget.SUPPLEMENT_LIMITS)
        page_budget.consume_units(budget.SUPPLEMENT_LIMITS.document_units // 2)


def test_named_property_list_is_evaluated_once(monkeypatch):
    queried_groups = []
    monkeypatch.setattr(OptionalContent, "is_hidden", lambda _, layer: queried_groups.append(layer))
    extract_text(BytesIO(build_document(["<</Type/OCMD>>"], "/OC/P BDC EMC " * 50)))
    assert len(queried_groups) == 1


@pytest.mark.parametrize(
    ("matrix", "size"), [("1 0 0 1", b"20000 20000"), (".7 .7 -.7 .7", b"20000 99")]
)
def test_grouping_does_not_grow_with_the_area_of_a_page(matrix, size, monkeypatch):
    cells, get_range = [], Plane._getrange
    monkeypatch.setattr(Plane, "_getrange", lambda *a: cells.extend(get_range(*a)) or get_range(*a))
    data = build_pdf(
        f"BT /F 2000 Tf {matrix} 9000 10 Tm (abc)Tj ET", build_standard_font("Courier")
    )
    data = data.replace(b"/Parent 2 0 R/MediaBox[0 0 6000 200", b"/MediaBox[0 0%22s" % size)
    with patch():
        (page,) = high_level.extract_pages(BytesIO(data))
    assert [box.get_text() for box in page] == ["abc\n"]
    assert len(cells) < 1000


def measure_marginal_cost(build, limits, monkeypatch):
    """Return the work units and the file bytes that each increment of n adds to `build(n)`."""
    budgets, create_page_budget = [], budget.create_page_budget

    def record_budget(page, requested_limits):
        page_budget = create_page_budget(page, requested_limits)
        budgets.extend([page_budget] * (requested_limits is limits))
        return page_budget

    monkeypatch.setattr(resources, "create_page_budget", record_budget)
    totals = []
    for count in (1, 11):
        budgets.clear()
        extract_text(BytesIO(data := build(count)))
        totals.append((sum(each.used_units for each in budgets), len(data)))
    return [(many - one) / 10 for one, many in zip(*totals, strict=True)]


LINE = "The quick brown fox jumps over the lazy dog, and then again."
PROSE = f"BT /F 3 Tf 3 TL 9 190 Td {f'({LINE})Tj T* ' * 50} ET "
CURVES = "10.5 10.5 m " + "11.25 12.25 13.25 14.25 15.25 16.25 c " * 8 + "f "
TYPICAL_PAGES = {
    "a book": (budget.CONTENT_LIMITS, lambda n: build_document([], PROSE, pages=n)),
    "a letterhead": (
        budget.CONTENT_LIMITS,
        lambda n: build_document([build_form(CURVES * 300)], "/X Do", pages=n),
    ),
    "a stamp": (
        budget.SUPPLEMENT_LIMITS,
        lambda n: build_document([build_form(show_text(LINE * 2))], PAGE_TEXT, STAMP, n),
    ),
}


@pytest.mark.parametrize("kind", TYPICAL_PAGES)
def test_typical_page_costs_less_than_the_budget_that_its_bytes_add(kind, monkeypatch):
    limits, build = TYPICAL_PAGES[kind]
    units, size = measure_marginal_cost(build, limits, monkeypatch)
    assert 0 < units < limits.units_per_byte * size


def test_a_map_may_draw_a_symbol_100_000_times(monkeypatch):
    def build(count):
        return build_document(
            [build_form(CURVES * 3 + show_text("A"))], "q 1 0 0 1 50.25 50.25 cm /X Do Q " * count
        )

    limits = budget.CONTENT_LIMITS
    units, _ = measure_marginal_cost(build, limits, monkeypatch)
    size = 100_000  # each invocation takes at least one byte
    assert 100_000 * units < min(
        limits.page_units, (limits.document_units + limits.units_per_byte * size) / 2
    )


@pytest.mark.slow
def test_a_page_may_have_2000_fields():
    fields = "".join(
        f"<</Subtype/Widget/FT/Tx/Rect[{x} {y} {x + 9} {y + 2}]/AP<</N 6 0 R>>>>"
        for x in range(0, 400, 10)
        for y in range(0, 150, 3)
    )
    data = build_document(
        [build_form("/Tx BMC q BT /F 9 Tf 5 9 Td (221B Baker Street, London) Tj ET Q EMC")],
        PAGE_TEXT,
        fields,
    )
    assert extract_text(BytesIO(data)).count("Baker") == 2000


def test_a_clip_costs_more_than_its_operators(monkeypatch):
    units, _ = measure_marginal_cost(
        lambda n: build_document([], "W n " * n), budget.CONTENT_LIMITS, monkeypatch
    )
    assert units > budget.CLIP_COST
