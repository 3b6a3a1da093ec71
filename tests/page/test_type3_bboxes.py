"""Words are found from the bitmaps of fonts with zero advances, as Ghostscript writes them."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_text, patch
from tests.support.builder import Stream, build_pdf
from tests.support.extraction import extract_ltchars

# The width, bottom and top of each glyph's bitmap, in points. The em is 10.
BITMAP_EXTENTS = {
    "a": (4, 0, 4.5),
    "b": (4, 0, 7),
    "p": (4, -2, 4.5),
    "i": (1, 0, 7),
    "'": (1, 5, 7),
}
BITMAP_EXTENTS |= {".": (1, 0, 1)}
NAMES = {"'": "quotesingle", ".": "period"}


def build_document(*lines, gaps=(0.8,), declares_bboxes=True, matrix="1 0 0 1", blank_advance=0):
    """In `lines`, a space is a 3-point move, and ~ is an unmapped blank glyph."""
    content, gaps = [], list(gaps)
    for line_index, line in enumerate(lines):
        x = 10
        for index, letter in enumerate(line):
            if letter != " ":
                content.append(f"{matrix} {x} {100 - 12 * line_index} Tm ({letter})Tj")
            x += (
                BITMAP_EXTENTS[letter][0] + gaps[index % len(gaps)]
                if letter in BITMAP_EXTENTS
                else 3 * (letter == " ")
            )
    procedures = [
        f"0 0 0 {bottom} {width} {top} d1"
        if declares_bboxes
        else f"0 0 d0 0 {bottom} {width} {top - bottom} re f"
        for width, bottom, top in BITMAP_EXTENTS.values()
    ]
    names = {ord(letter): NAMES.get(letter, letter) for letter in BITMAP_EXTENTS} | {
        ord("~"): "Alice"
    }
    zeros = "0 " * ord("~") + str(blank_advance)
    font = (
        f"<</Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 0 0 0]/FirstChar 0/Widths[{zeros}]"
        f"/Encoding<</Differences[{' '.join(f'{code}/{name}' for code, name in names.items())}]>>"
        f"/CharProcs<<{''.join(f'/{name} {n} 0 R' for n, name in enumerate(names.values(), 6))}>>>>"
    )
    streams = [Stream(item.encode()) for item in [*procedures, "0 0 0 0 0 0 d1"]]
    return build_pdf(f"BT /F 1 Tf {' '.join(content)} ET", font, *streams)


def extract_lines(data):
    return [
        line for line in extract_text(BytesIO(data), recover=False).splitlines() if line.strip()
    ]


@pytest.mark.parametrize("declares_bboxes", [True, False])
@pytest.mark.parametrize(
    "lines", [["baba pipa ab", "papa bib"], ["ba'a pa'p"], ["a b a"], ["bi ib", "b"]]
)
def test_words_and_lines(lines, declares_bboxes):
    assert extract_lines(build_document(*lines, declares_bboxes=declares_bboxes)) == lines


def test_letters_with_large_bearings_do_not_split_a_word():
    assert extract_lines(build_document("bababab", gaps=(0.9, 0.9, 2.3))) == ["bababab"]


def test_a_font_whose_blanks_advance_keeps_its_words_under_overrides():
    overrides = {"fonts": {"*": {"codes": {ord("~"): ""}}}}
    data = build_document("ba~b ~ab", blank_advance=2)
    assert extract_text(BytesIO(data), overrides=overrides).strip() == "bab ab"


def test_a_blank_glyph_only_moves_the_text_position():
    assert extract_lines(build_document("ba~b ~ab")) == ["bab ab"]


@pytest.mark.parametrize("line", ["ibpa'i ia", "bab a'a", "b. . . b"])
def test_a_line_has_one_em_and_one_baseline(line):
    patch(recover=False)
    characters = extract_ltchars(build_document(line))
    assert {(round(item.y0), round(item.y1)) for item in characters} == {(98, 108)}
    assert all(item.adv == pytest.approx(item.width) for item in characters)


def test_a_bbox_contains_its_bitmap_when_letters_overlap():
    patch(recover=False)
    assert all(item.width >= 4 for item in extract_ltchars(build_document("bab", gaps=(-1.5,))))


def test_rotated_glyphs_are_kept_unmeasured():
    assert sorted(
        "".join(extract_lines(build_document("bap", matrix="0 1 -1 0"))).replace(" ", "")
    ) == [*"abp"]


def test_blank_glyphs_are_kept_if_all_glyphs_are_blank():
    assert extract_lines(build_document("~")) == ["\ufffd"]
