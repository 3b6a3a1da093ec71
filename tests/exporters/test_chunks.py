"""Chunks: their limits, boundaries, sections and regions, and their stored JSON format."""

import html
import json
import random
import re
from dataclasses import FrozenInstanceError, replace
from io import BytesIO
from pathlib import Path
from typing import get_args

import pytest
from markdown_it import MarkdownIt

from pdfminer_differences import (
    Options,
    Region,
    Table,
    TableCell,
    TextBlock,
    TextSpan,
    extract_blocks,
    extract_chunks,
)
from pdfminer_differences.adapters.pdfminer.document import convert_to_chunks
from pdfminer_differences.cli import main
from pdfminer_differences.document.classifier import BlockKind
from pdfminer_differences.document.sections import assign_sections
from tests.support.builder import build_pdf, build_standard_font
from tests.support.extraction import ROOT, get_corpus_path, run_cli
from tests.support.letter_pages import build_letter_pdf, show_line

BBOX = (0.0, 0.0, 100.0, 100.0)
FARES = build_pdf(
    "BT /F 16 Tf 20 150 Td (Fares) Tj /F 10 Tf 0 -30 Td"
    "(A single costs two pounds. A return costs three.) Tj ET",
    build_standard_font("Helvetica"),
)


def build_block(text, kind="paragraph", **fields):
    defaults = {"spans": (TextSpan(text),), "regions": (Region(1, BBOX),)}
    return TextBlock(kind, text, 1, BBOX, 10, **defaults | fields)


def build_heading(text, level):
    return build_block(text, "heading", level=level)


def build_table(rows, rows_per_page=100):
    """Return a table block with one header row. Row n lies between y = -n and y = 1 - n."""
    cells = tuple(
        TableCell(
            text,
            y,
            x,
            1 + y // rows_per_page,
            (x, -y, x + 1, 1 - y),
            1,
            1,
            y == 0,
            (TextSpan(text),),
        )
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    )
    return build_block("\n".join(map("\t".join, rows)), "table", table=Table(cells))


def list_chunks(blocks, max_characters):
    ((_, blocks),) = assign_sections([(1, blocks)])
    return list(convert_to_chunks(blocks, max_characters, Options()))


def list_texts(blocks, max_characters):
    return [chunk.text for chunk in list_chunks(blocks, max_characters)]


def test_section_holds_the_headings_above_a_block_across_pages():
    pages = [
        (1, [build_block("x"), build_heading("A", 1), build_heading("B", 3)]),
        (2, [build_block("x"), build_heading("C", 2), build_block("x"), build_heading("D", 1)]),
    ]
    sections = [block.section for _, blocks in assign_sections(pages) for block in blocks]
    assert sections == [(), (), ("A",), ("A", "B"), ("A",), ("A", "C"), ()]


def test_each_section_starts_a_chunk_and_an_empty_parent_joins_its_child():
    blocks = [build_block("intro"), build_heading("A", 1), build_heading("B", 2), build_block("b")]
    blocks += [build_heading("B", 2), build_heading("C", 2), build_block("c")]
    assert [(chunk.section, chunk.text) for chunk in list_chunks(blocks, 1000)] == [
        ((), "intro"),
        (("A", "B"), "# A\n\n## B\n\nb"),
        (("A", "B"), "## B"),
        (("A", "C"), "## C\n\nc"),
    ]


def test_block_that_fits_a_chunk_is_not_split():
    texts = ["One two three.", "Four five six. Seven eight nine."]
    assert list_texts([*map(build_block, texts)], 40) == texts


def test_heading_stays_with_the_first_sentence():
    blocks = [build_heading("Numbers", 1), build_block("Four five six. Seven eight nine.")]
    assert list_texts(blocks, 35) == ["# Numbers\n\nFour five six.", "Seven eight nine."]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The tide rose.", "See Fig. 3 by J. Smith for it."],
        ["Did it rise?", "It rose approx. two feet then."],
        ["He said “it rose.”", "It fell by 3.5 Metres after it."],
        ["潮は朝に満ちて夕方には静かに引いていった。", "船は港を出て北の島へまっすぐ向かった。"],
    ],
)
def test_paragraph_is_split_at_a_sentence(sentences):
    text = " ".join(sentences).replace("。 ", "。")
    assert list_texts([build_block(text)], 36) == sentences


def test_long_sentence_is_split_at_a_word_and_long_word_at_a_character():
    texts = list_texts([build_block(f"{'tide ' * 8}{'x' * 40}")], 32)
    assert texts == [" ".join(["tide"] * 6), "tide tide", "x" * 32, "x" * 8]


def test_list_marker_is_written_once():
    block = build_block(f"1. {'Tide ' * 8}end", "list_item", marker="1.", depth=0)
    assert list_texts([block], 32) == ["1. Tide Tide Tide Tide Tide Tide", "Tide Tide end"]


def test_piece_of_a_continued_paragraph_has_only_its_own_pages():
    sentences = ["The first is on page one.", "The second is on both.", "The third is on page two."]
    text, regions = " ".join(sentences), (Region(1, BBOX), Region(2, BBOX))
    block = build_block(text, regions=regions, page_breaks=((text.index("on both"), 2),))
    assert [(chunk.text, chunk.pages, chunk.regions) for chunk in list_chunks([block], 32)] == [
        (sentences[0], (1,), regions[:1]),
        (sentences[1], (1, 2), regions),
        (sentences[2], (2,), regions[1:]),
    ]


def test_piece_of_a_paragraph_in_two_columns_has_only_its_own_column():
    sentences = [
        "The first is at the left.",
        "The second is in both.",
        "The third is at the right.",
    ]
    text, regions = " ".join(sentences), (Region(1, BBOX), Region(1, (200, 0, 300, 100)))
    block = build_block(text, regions=regions, region_offsets=(text.index("in both"),))
    actual = [chunk.regions for chunk in list_chunks([block], 32)]
    assert actual == [regions[:1], regions, regions[1:]]


def test_split_table_repeats_its_header_and_locates_its_own_rows():
    table = build_table([("Port", "Tide"), *((f"Q{n}", f"{n}m") for n in range(4))], 3)
    header = "| Port | Tide |\n| --- | --- |\n"
    assert [(chunk.text, chunk.regions) for chunk in list_chunks([table], 55)] == [
        (f"{header}| Q0 | 0m |\n| Q1 | 1m |", (Region(1, (0, -2, 2, 1)),)),
        (f"{header}| Q2 | 2m |\n| Q3 | 3m |", (Region(2, (0, -4, 2, -2)),)),
    ]


def test_cell_that_spans_a_split_is_in_both_pieces():
    block = build_table([("Port", "Tide"), *(("Quay", f"{n} " * 30) for n in range(2))])
    port, tide, quay, first, _, second = block.table.cells
    table = Table((port, tide, replace(quay, row_span=2), first, second))
    texts = list_texts([replace(block, table=table)], 120)
    assert [text.splitlines()[2][:11] for text in texts] == ["| Quay | 0 ", "| Quay | 1 "]


def test_row_over_the_limit_becomes_labelled_paragraphs():
    table = build_table([("Port", "Note"), ("Q0", "calm"), ("Q1", "The tide rose over the quay")])
    assert list_texts([table], 45)[1] == "Port: Q1\n\nNote: The tide rose over the quay"


def test_split_code_repeats_its_fence_and_keeps_its_indentation():
    block = build_block("if tide:\n    sail(north)\n    sail(south)", "code")
    assert list_texts([block], 34) == [
        "```\nif tide:\n    sail(north)\n```",
        "```\n    sail(south)\n```",
    ]


def generate_block(generator, characters):
    """Return a random block, in which each of `characters` is used at most once."""

    def generate_text(max_word_count):
        separators = [" ", " ", ". ", "", "*", " <", "|", "`", "_ ", " # ", "&", "\\", "]("]
        return "".join(
            "".join(next(characters) for _ in range(generator.choice([1, 2, 3, 40])))
            + generator.choice(separators)
            for _ in range(generator.randint(1, max_word_count))
        ).strip()

    kind = generator.choice(get_args(BlockKind))
    if kind == "table":
        columns, rows = range(generator.randint(1, 4)), range(generator.randint(1, 5))
        return build_table([[generate_text(2) for _ in columns] for _ in rows], 2)
    if kind in ("code", "formula", "figure"):
        return build_block("\n".join(generate_text(3) for _ in range(4)), kind)
    spans = [TextSpan("7. ")] * (kind == "list_item")
    spans += [
        TextSpan(
            generate_text(4),
            *(generator.random() < 0.2 for _ in range(4)),
            script=generator.choice([None, None, "superscript"]),
            link_target=generator.choice([None, None, f"https://example.org/{'a' * 25}"]),
        )
        for _ in range(3)
    ]
    fields = {
        "heading": {"level": generator.randint(1, 6)},
        "list_item": {"marker": "7.", "depth": generator.randint(0, 4)},
    }.get(kind, {})
    return build_block("".join(span.text for span in spans), kind, spans=tuple(spans), **fields)


@pytest.mark.parametrize("seed", range(40))
def test_random_blocks_lose_no_text_and_stay_within_the_limit(seed):
    generator, characters = random.Random(seed), map(chr, range(0x4E00, 0xA000))
    blocks = [generate_block(generator, characters) for _ in range(10)]
    max_characters = generator.choice([32, 33, 50, 120, 400])
    chunks = list_chunks(blocks, max_characters)
    assert all(0 < len(chunk.text) <= max_characters and chunk.pages for chunk in chunks)
    parser = MarkdownIt().enable(["table", "strikethrough"])
    rendered = html.unescape("".join(parser.render(chunk.text) for chunk in chunks))
    actual = re.findall("[\u4e00-\u9fff]", rendered)
    expected = re.findall("[\u4e00-\u9fff]", "".join(block.text for block in blocks))
    assert list(dict.fromkeys(actual)) == expected
    table_characters = set("".join(block.text for block in blocks if block.table))
    assert [c for c in actual if c not in table_characters] == [
        c for c in expected if c not in table_characters
    ]


def test_chunks_of_a_paragraph_over_two_pages_have_the_pages_of_their_words():
    line = "the river carries grain from the {} villages to the cities and"
    pages = [
        "".join(show_line(line.format(word), 700 - 12 * n) for n in range(4))
        for word in ("north", "south")
    ]
    data = build_letter_pdf(pages)
    (block,) = extract_blocks(BytesIO(data))
    chunks = list(extract_chunks(BytesIO(data), max_characters=len(line.format("north")) * 3 + 2))
    assert [chunk.pages for chunk in chunks] == [(1,), (1, 2), (2,)]
    assert [chunks[0].regions, chunks[2].regions] == [block.regions[:1], block.regions[1:]]


def test_paper_has_one_chunk_for_each_section():
    path = get_corpus_path("pdftex-order-paper")
    chunks = list(extract_chunks(path))
    (table_chunk,) = [chunk for chunk in chunks if "| Ashby Quay | 5.2 | 3.9 | 0.4 |" in chunk.text]
    (table,) = [block for block in extract_blocks(path) if block.table]
    assert table_chunk.section == table.section
    assert table.section[-1].startswith("The vote")
    assert Region(1, table.bbox) in table_chunk.regions
    with pytest.raises(FrozenInstanceError):
        table_chunk.text = ""


@pytest.mark.parametrize("max_characters", [31, -1, "500", 500.0, None, True])
def test_invalid_limit_is_rejected_at_the_call(max_characters):
    with pytest.raises(ValueError, match="max_characters must be an integer of at least 32"):
        extract_chunks(BytesIO(FARES), max_characters=max_characters)


@pytest.mark.parametrize("flags", ["-t chunks --max-characters 0", "--max-characters 100"])
def test_invalid_limit_flag_is_rejected(flags):
    result = run_cli("text", get_corpus_path("pdftex-order-paper"), *flags.split())
    assert result.returncode
    assert "--max-characters" in str(result.stderr)


def test_json_lines_keep_every_stored_field(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    Path("a.pdf").write_bytes(FARES)
    assert main(["text", "a.pdf", "-t", "chunks", "--max-characters", "40"]) == 0
    stored = (ROOT / "tests/stored/chunks-1.jsonl").read_text("utf-8").splitlines()
    for expected, actual in zip(stored, capsysbinary.readouterr().out.splitlines(), strict=True):
        assert json.loads(expected).items() <= json.loads(actual).items()
