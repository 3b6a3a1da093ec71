"""Joining words that are hyphenated at the end of a line."""

from io import BytesIO

import pytest
from pdfminer import high_level

from pdfminer_differences import extract_text, patch
from pdfminer_differences.layout.hyphenation import HyphenationLexicon
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_standard_font,
    wrap_cmap,
)
from tests.support.extraction import extract_ltchars, run_cli


def build_page(lines, last_offset="0 -11"):
    """Return a PDF of `lines`. `last_offset` holds the Td operands of the last line."""
    *first, final = (f"<{line.encode('utf-16-be').hex()}>Tj " for line in lines.split("\n"))
    content = f"BT /F 10 Tf 99 99 Td {'0 -11 Td '.join(first)} {last_offset} Td {final} ET"
    mapping = Stream(wrap_cmap("beginbfrange <0000> <ffff> <0000> endbfrange"))
    return BytesIO(build_pdf(content, build_composite_font("/ToUnicode 6 0 R"), mapping))


@pytest.mark.parametrize(
    ("hyphenated", "expected"),
    [
        ("associ-\nated with", "associated\nwith"),
        ("associ- \nated", "associated"),
        ("in-\ncom-\nplete", "incomplete"),
        ("при-\nмер", "пример"),
        ("Evidence-based, evidence-\nbased", "Evidence-based, evidence-based"),
        ("email, email, e-mail, e-\nmail", "email, email, e-mail, email"),
        ("anti-\nAmerican", "anti-American"),
        ("COVID-\n19", "COVID-19"),
        ("32-\nbit", "32-bit"),
        ("NATION, NA-\nTION", "NATION, NATION"),
        ("the state-of-the-\nart", "the state-of-the-art"),
        ("non-deter-\nministic", "non-deterministic"),
        ("the the-\nory", "the theory"),
        ("pre-\nand post-war", "pre-\nand post-war"),
        ("forest–\nwildlife", "forest–wildlife"),
        ("a dash –\nhere", "a dash –\nhere"),
        ("a dash -\nhere", "a dash -\nhere"),
    ],
)
def test_hyphenated_word_is_joined(hyphenated, expected):
    assert extract_text(build_page(hyphenated), join_hyphens=True).strip() == expected


@pytest.mark.parametrize(
    ("lines", "last_offset", "words"),
    [
        ("col-\numn", "0 -20", ["column"]),
        ("Mc-\n7", "0 -20", ["Mc-", "7"]),
        ("col-\n7", "0 -20", ["col-", "7"]),
        ("col-\numn", "0 -50", ["col-", "umn"]),
        ("col-\numn", "80 -11", ["col-", "umn"]),
        ("col-\numn", "80 0", ["col-", "umn"]),
        ("col-\numn", "200 25", ["column"]),
    ],
)
def test_word_continues_only_below_or_in_the_next_column(lines, last_offset, words):
    assert (
        extract_text(build_page(lines, last_offset), join_hyphens=True, reading_order=False).split()
        == words
    )


def test_lexicon_keeps_the_hyphen_of_a_known_compound():
    lexicon = HyphenationLexicon()
    lexicon.add_text("well-known")
    assert lexicon.choose_joiner("well-", "known", is_same_paragraph=True) == "-"


@pytest.mark.parametrize(
    "expected",
    [
        *("well-|funded", "self-|driving", "long-|distance", "non-|ionic", "zeolite-|like"),
        *("DNA-|binding", "redox-|active", "work|place", "pre|sorted", "tax|on", "cloud|ship"),
        *("data|sets", "spectro|meter"),
    ],
)
def test_english_compound_keeps_its_hyphen(expected):
    lexicon = HyphenationLexicon()
    lexicon.add_text("the redox state of the dataset")
    head, tail = expected.replace("-", "").split("|")
    joiner = lexicon.choose_joiner(f"{head}-", tail, is_same_paragraph=True)
    assert f"{head}{joiner}|{tail}" == expected


def test_word_list_applies_only_to_english_text():
    assert extract_text(build_page("der Gold-\nring"), join_hyphens=True).strip() == "der Goldring"
    assert extract_text(build_page("the gold-\nring"), join_hyphens=True).strip() == "the gold-ring"


def test_compound_is_evidence_for_its_inflections():
    lexicon = HyphenationLexicon()
    lexicon.add_text("co-author")
    assert lexicon.choose_joiner("co-", "authors", is_same_paragraph=True) == "-"


def test_lexicon_drops_rare_entries_at_its_limit():
    lexicon = HyphenationLexicon()
    lexicon.add_text("co-op co-op " + " ".join(f"a{n}-b" for n in range(60_000)) + " re-sign")
    assert lexicon.choose_joiner("co-", "op", is_same_paragraph=True) == "-"
    assert lexicon.choose_joiner("re-", "sign", is_same_paragraph=True) == ""


def test_word_is_not_joined_to_a_footnote():
    content = "BT /F 10 Tf 9 99 Td (it is mul-)Tj /F 8 Tf 0 -20 Td (see the appendix)Tj ET"
    data = build_pdf(content, build_standard_font("Courier"))
    assert extract_text(BytesIO(data), join_hyphens=True).split()[2:4] == ["mul-", "see"]


DATA = build_pdf(
    "BT /F 10 Tf 9 99 Td (it is associ-)Tj 0 -11 Td (ated with)Tj ET",
    build_standard_font("Courier"),
)


def test_every_entry_point_joins_on_request():
    expected = "it is associated\nwith"
    assert extract_text(BytesIO(DATA)).strip() == "it is associ-\nated with"
    assert extract_text(BytesIO(DATA), join_hyphens=True).strip() == expected
    assert run_cli("text", "-", "--join-hyphens", input=DATA).stdout.decode().strip() == expected
    patch(join_hyphens=True)
    assert high_level.extract_text(BytesIO(DATA)).strip() == expected
    assert "-" not in [character.get_text() for character in extract_ltchars(DATA)]


def test_soft_hyphen_is_always_removed():
    """Uses strict mode: auto mode maps a soft hyphen with an advance width to a hyphen."""
    assert (
        extract_text(build_page("Mc\xad\nCoy"), join_hyphens=True, mode="strict").strip() == "McCoy"
    )
