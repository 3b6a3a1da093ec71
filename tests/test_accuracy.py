"""tools/accuracy, which computes the manual's accuracy figures. No test uses the network."""

import re

import pytest

from tests.support.builder import build_pdf, build_standard_font
from tools.accuracy import measures
from tools.accuracy.__main__ import main
from tools.accuracy.documents import Document, parse_html, parse_markdown, parse_xml
from tools.accuracy.manuals import Excerpt, select_chapters

FIRST_HALF = "The committee met on the first day of the month to review the accounts,"
SECOND_HALF = "and approved them without any further discussion."
PARAGRAPH = f"{FIRST_HALF} {SECOND_HALF}"
HTML_TABLE = """<table>
<tr><th rowspan="2">Item</th><th colspan="2">Year</th></tr>
<tr><th>2020</th><th>2021</th></tr>
<tr><td>Bolts</td><td></td><td>7</td></tr>
</table>"""
ICDAR_TABLE = """<document><table><region>
<cell start-row="0" end-row="1" start-col="0"><content>Item</content></cell>
<cell start-row="0" start-col="1" end-col="2"><content>Year</content></cell>
<cell start-row="1" start-col="1"><content>2020</content></cell>
<cell start-row="1" start-col="2"><content>2021</content></cell>
<cell start-row="2" start-col="0"><content>Bolts</content></cell>
<cell start-row="2" start-col="2"><content>7</content></cell>
</region></table></document>"""
TABLE_RELATIONS = [
    ("below", "2021", "7"),
    ("below", "item", "bolts"),
    ("below", "year", "2020"),
    ("below", "year", "2021"),
    ("right", "2020", "2021"),
    ("right", "bolts", "7"),
    ("right", "item", "2020"),
    ("right", "item", "year"),
]


def list_blocks(document):
    return [(block.kind, " ".join(block.text.split())) for block in document.blocks]


def test_words_count_with_repetition_in_any_order():
    assert measures.score_words(Document("a first a b"), Document("b ﬁrst a c")) == (3, 4)


def test_special_words_match_exactly_and_exclude_punctuation():
    expected = Document("“plain” 5 μM, 37°C (Śliwiński)")
    assert measures.score_special_words(expected, Document("5 µM 37°C. Sliwinski")) == (2, 3)


@pytest.mark.parametrize(
    ("markdown", "contiguous_count", "whole_count"),
    [
        (f"{FIRST_HALF}<sup>1</sup>\n{SECOND_HALF}", 1, 1),
        (f"- {PARAGRAPH}", 1, 1),
        (f"{FIRST_HALF}\n\n{SECOND_HALF}", 1, 0),
        (f"{PARAGRAPH} Next paragraph.", 1, 0),
        (f"{FIRST_HALF} Running header {SECOND_HALF}", 0, 0),
    ],
)
def test_paragraph_measures(markdown, contiguous_count, whole_count):
    documents = parse_html(f"<p>{PARAGRAPH}</p><p>Too short.</p>"), parse_markdown(markdown)
    assert measures.score_contiguous_paragraphs(*documents) == (contiguous_count, 1)
    assert measures.score_whole_paragraphs(*documents) == (whole_count, 1)


def test_headings_match_without_their_labels():
    expected = parse_html("<h1>Chapter 2. Tools</h1><h2>2.1. Saws</h2><h2>2.2. Drills</h2>")
    actual = parse_markdown("# Chapter 2\n# Tools\n# **A.1 Saws**\nDrills\n# Index\n# Notes")
    assert measures.score_heading_recall(expected, actual) == (2, 3)
    assert measures.score_heading_precision(expected, actual) == (2, 4)


@pytest.mark.parametrize(
    ("markdown", "match_count"),
    [
        ("```\nif a:\n\n b(’c’)\n```", 1),
        ("```\nif a: b('c')\n```", 0),
        ("```\nif a:\n```\n```\nb('c')\n```", 0),
        ("if a:\nb('c')", 0),
    ],
)
def test_listing_matches_one_code_block_with_the_same_lines(markdown, match_count):
    expected = parse_html("<pre>if a:\n    b('c')</pre>")
    assert measures.score_listings(expected, parse_markdown(markdown)) == (match_count, 1)


def test_adjacency_relations_follow_spans_and_skip_empty_cells(tmp_path):
    (path := tmp_path / "a-str.xml").write_text(ICDAR_TABLE)
    for document in parse_html(HTML_TABLE), parse_xml(path):
        assert sorted(measures.count_relations(document).elements()) == TABLE_RELATIONS


def test_table_recall_and_precision():
    documents = parse_html(HTML_TABLE), parse_markdown("|Item|2020|\n|-|-|\n|Bolts|7|")
    assert measures.score_table_recall(*documents) == (3, 8)
    assert measures.score_table_precision(*documents) == (3, 4)


def test_html_navigation_and_layout_tables_are_not_content():
    document = parse_html(
        '<div class="navheader">Next</div><h1>Title<a class="headerlink">¶</a></h1>'
        '<table border="0" summary="Note"><tr><td>One<br>t<b>w</b>o</td></tr></table>'
        "<li>Before<pre>code</pre>after</li>"
    )
    assert list_blocks(document) == [
        ("heading", "Title"),
        ("paragraph", "One two"),
        ("paragraph", "Before"),
        ("code", "code"),
        ("paragraph", "after"),
    ]


def test_jats_blocks(tmp_path):
    (path := tmp_path / "a.xml").write_text(
        '<!DOCTYPE article SYSTEM "JATS.dtd"><article><front><article-meta><title-group>'
        "<article-title>Yeast</article-title></title-group></article-meta></front>"
        "<body><sec><title>Methods</title><p>5 &mu;M<tex-math>x</tex-math> <bold>salt</bold></p>"
        f"<table-wrap><caption><title>Stock</title></caption>{HTML_TABLE}</table-wrap></sec></body>"
        "<back><ref-list><ref>Smith</ref></ref-list></back></article>"
    )
    assert list_blocks(parse_xml(path)) == [
        ("heading", "Yeast"),
        ("heading", "Methods"),
        ("paragraph", "5 μM salt"),
        ("paragraph", "Stock"),
        ("table", "Item Year 2020 2021 Bolts 7"),
    ]


def test_chapters_are_selected_by_title():
    titles = ["3 Tools", "1 Setup", "", "2 Usage", "3 Tools"]
    excerpt = Excerpt("package", "", "", "Setup", "Tools")
    assert select_chapters(titles, excerpt) == slice(1, 4)
    assert select_chapters(titles, excerpt._replace(stop_title=None)) == slice(1, None)
    with pytest.raises(ValueError, match="no chapter has the title 'Index'"):
        select_chapters(titles, excerpt._replace(start_title="Index"))


def test_directory_is_scored_and_a_reader_failure_counts_as_empty(tmp_path, capsys):
    content = "BT /F 12 Tf 72 700 Td (one two three) Tj ET"
    (tmp_path / "a.pdf").write_bytes(build_pdf(content, build_standard_font("Helvetica")))
    (tmp_path / "b.pdf").write_text("not a PDF")
    for name in "a.xml", "b.nxml":
        (tmp_path / name).write_text("<article><body><p>one two three four</p></body></article>")
    main([str(tmp_path), "--readers", "stock"])
    output, errors = capsys.readouterr()
    assert re.split(r"\s\s+", output.splitlines()[-1]) == ["stock", "37.5% (3/8)", "-", "-"]
    assert re.match("stock failed on .*b.pdf", errors)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no PDF files"),
        ({"a.pdf": ""}, "expected one of"),
        ({"a.pdf": "", "a.xml": "<article>"}, "a.xml: invalid ground truth"),
        ({"a.pdf": "", "a.xml": "<html/>"}, "root element is <html>"),
        ({"a.pdf": "", "a-str.xml": ICDAR_TABLE.replace("start-row", "row")}, "start-row"),
    ],
)
def test_invalid_directory_is_reported(tmp_path, capsys, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path), "--readers", "stock"])
    assert message in capsys.readouterr().err
