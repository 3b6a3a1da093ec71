"""On an ordinary page, `extract_pages` gives the lines and boxes of unpatched pdfminer."""

import random
from io import BytesIO
from itertools import count

import pytest
from pdfminer import layout
from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTFigure, LTTextBox, LTTextLine

from pdfminer_differences import patch
from tests.support.builder import Stream, build_pdf, build_standard_font
from tests.support.extraction import get_corpus_path

SETTINGS = [
    {},
    {"boxes_flow": None},
    {"boxes_flow": -0.7, "all_texts": True},
    {"char_margin": 0.83, "word_margin": 0.35},
    {"char_margin": 20, "line_margin": 1.5},
    {"line_overlap": 0.9, "line_margin": 0.1},
    {"detect_vertical": True},
]
WORDS = "the quick brown fox jumps over a lazy dog 1100 (All) fill I well, Tuesday.".split()


@pytest.fixture(autouse=True)
def deterministic_tie_breaking(monkeypatch):
    """pdfminer breaks ties between boxes by `id()`, which differs from run to run."""
    numbers = count()
    monkeypatch.setattr(
        layout,
        "id",
        lambda item: vars(item).setdefault("creation_index", next(numbers)),
        raising=False,
    )


def summarize_item(item, with_text):
    geometry = type(item).__name__, [round(coordinate, 3) for coordinate in item.bbox]
    if isinstance(item, LTTextLine):
        return geometry, item.get_text() if with_text else None
    if isinstance(item, (LTTextBox, LTFigure)):
        return (
            geometry,
            getattr(item, "index", None),
            [summarize_item(child, with_text) for child in item],
        )
    return geometry


def summarize_pages(data, settings, with_text=True):
    pages = extract_pages(BytesIO(data), laparams=LAParams(**settings))
    return [[summarize_item(item, with_text) for item in page] for page in pages]


def generate_pdf(seed):
    """Return a PDF with columns in several font sizes, superscripts, gaps, rules and a form."""
    rng = random.Random(seed)

    def generate_line():
        words = [f"({word})" for word in rng.choices(WORDS, k=rng.randint(1, 5))]
        separator = rng.choice(["( )", "-300", "-900", "-2500", "( )-200"])
        script = rng.choice(["", "", "", "3 Ts (2)Tj 0 Ts"])
        return f"[{separator.join(words)}]TJ {script}"

    def generate_column(x):
        y = rng.uniform(180, 190)
        while y > 20:
            size, font = rng.choice([7, 9, 12]), rng.choice(["F", "Plain"])
            for _ in range(rng.randint(1, 4)):
                indent = rng.choice([0, 0, 9])
                yield f"BT /{font} {size} Tf {x + indent} {y:.2f} Td {generate_line()} ET"
                y -= size * rng.uniform(1.1, 1.4)
            yield f"{x} {y:.2f} 50 0.5 re f"
            y -= rng.uniform(0, 15)

    content = [
        operation
        for x in range(10, rng.randint(1, 3) * 420, 420)
        for operation in generate_column(x)
    ]
    if rng.random() < 0.3:
        rng.shuffle(content)
    form = Stream(" ".join(generate_column(1500)).encode(), "/Subtype/Form/BBox[0 0 6000 200]")
    return build_pdf(
        " ".join([*content, "/X Do"]),
        build_standard_font("Times-Roman", "/Encoding/WinAnsiEncoding"),
        form,
        resources="/XObject<</X 6 0 R>>",
    )


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("seed", range(12))
def test_a_generated_page(seed, settings):
    data = generate_pdf(seed)
    expected = summarize_pages(data, settings)
    patch(drop_hidden=False)
    assert summarize_pages(data, settings) == expected


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize(
    "name",
    [
        "cairo-greek-cyrillic",
        "cairo-latin",
        "chromium-greek-cyrillic",
        "libreoffice-greek-cyrillic",
        "pdftex-hyphens",
        "pdftex-lm-tounicode",
        "pdftex-nested-forms",
        "pdftex-times-text",
        "reportlab-truetype",
    ],
)
def test_a_page_of_the_corpus(name, settings):
    """Compare only geometry, since the text should differ. pdfminer has the correct widths here."""
    data = get_corpus_path(name).read_bytes()
    expected = summarize_pages(data, settings, with_text=False)
    patch(drop_hidden=False)
    assert summarize_pages(data, settings, with_text=False) == expected


@pytest.mark.parametrize("name", ["cairo-hebrew", "cairo-turned", "chromium-overprinted-shadow"])
def test_strict_mode_uses_pdfminers_layout_analysis(name):
    data = get_corpus_path(name).read_bytes()
    expected = summarize_pages(data, {}, with_text=False)
    patch(mode="strict")
    assert summarize_pages(data, {}, with_text=False) == expected
