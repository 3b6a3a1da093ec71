"""Glyph recognition. The scrambled corpus files use font families outside the training set."""

import re
import subprocess
import sys

import pdfplumber
import pytest
from pdfminer.converter import PDFPageAggregator
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psparser import LIT

from pdfminer_differences import extract_text, inspect_fonts, patch
from tests.support.builder import (
    Stream,
    build_pdf,
    build_simple_font,
    build_truetype_program,
    format_differences,
)
from tests.support.extraction import (
    CORPUS,
    REPLACEMENT_CHARACTER,
    ROOT,
    decode_codes,
    get_corpus_path,
    open_document,
    run_cli,
)
from tests.support.recovery_fonts import (
    LOW_RESOURCE_SAMPLES,
    build_type3_font,
    decode_each_code,
    get_scrambled_codes,
    load_first_font,
    read_ground_truth,
    recover_with_mappings,
    replace_to_unicode,
)

SCRAMBLED = sorted(path.stem for path in CORPUS.glob("sources/scrambled-*"))


@pytest.mark.parametrize("name", SCRAMBLED)
def test_words_in_lines_with_recovery_and_no_letter_without(name):
    text = extract_text(get_corpus_path(name)).strip().replace("\n\n", "\n")
    unrecognized = {
        expected
        for expected, actual in zip(read_ground_truth(name), text, strict=True)
        if actual == REPLACEMENT_CHARACTER
    }
    assert len(unrecognized) <= (2 if name in LOW_RESOURCE_SAMPLES else 0)
    assert text == read_ground_truth(name).translate(
        dict.fromkeys(map(ord, unrecognized), REPLACEMENT_CHARACTER)
    )
    assert set("".join(extract_text(get_corpus_path(name), recover=False).split())) == {
        REPLACEMENT_CHARACTER
    }


def test_the_page_step_works_under_patch_and_in_pdfplumber():
    patch(recover=True)
    with pdfplumber.open(get_corpus_path("scrambled-renumbered")) as document:
        assert document.pages[0].extract_text() == read_ground_truth("scrambled-renumbered")


def test_a_default_mapping_over_a_renumbered_subset():
    mapped_texts = {
        character: chr(64 + code)
        for character, code in get_scrambled_codes("scrambled-type1").items()
    }
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts)


def test_cp1251_declared_as_win_ansi():
    mapped_texts = {
        c: c.encode("cp1251").decode("cp1252") for c in get_scrambled_codes("scrambled-cyrillic")
    }
    assert recover_with_mappings("scrambled-cyrillic", mapped_texts) == "".join(mapped_texts)


def test_a_font_that_is_mismapped_only_above_ascii():
    wrong_mappings = dict(zip("bhmrsw", "µ¶ñæßø", strict=True))
    codes = get_scrambled_codes("scrambled-type1")
    # The spot check samples codes above ASCII separately, so the mismapped glyphs are moved there.
    moved = {
        character: code + 128 * (character in wrong_mappings) for character, code in codes.items()
    }
    names = [item for c, code in moved.items() for item in (code, LIT(f"p{codes[c]:02}"))]
    spec = load_first_font("scrambled-type1") | {"Encoding": {"Differences": names}}
    spec |= {"LastChar": 255, "Widths": [500] * 255}
    spec = replace_to_unicode(
        spec, {code: wrong_mappings.get(character, character) for character, code in moved.items()}
    )
    assert decode_each_code(
        spec, [moved[character] for character in wrong_mappings], recover=True
    ) == list(wrong_mappings)


def test_a_mismapped_font_keeps_a_similar_symbol_but_not_a_wrong_case():
    mapped_texts = dict.fromkeys(get_scrambled_codes("scrambled-type1"), "#") | {",": "’", "a": "A"}
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts).replace(
        ",", "’"
    )


@pytest.mark.parametrize("mapped_texts", [{"(": ")", ")": "("}, {"a": "A", "e": "É"}, {",": "´"}])
def test_mirrored_brackets_small_capitals_and_similar_symbols_are_kept(mapped_texts):
    assert recover_with_mappings("scrambled-type1", mapped_texts) == "".join(mapped_texts.values())


def test_an_override_is_never_overruled():
    overrides = {"fonts": {"*": {"codes": {1: "mine"}}}}
    assert decode_each_code(
        load_first_font("scrambled-cff"), [1], recover=True, overrides=overrides
    ) == ["mine"]


def test_a_font_that_is_blank_throughout_is_not_all_spaces():
    program = Stream(build_truetype_program(["x", "y"], {(1, 0): {1: "x", 2: "y"}}, post=False))
    font = build_simple_font(subtype="TrueType", descriptor="/Flags 4/FontFile2 6 0 R")
    assert decode_codes([1, 2], font, program, recover=True) == REPLACEMENT_CHARACTER * 2


@pytest.mark.may_warn("a glyph skipped: it draws text", "a glyph skipped: more than 500,000 pixels")
@pytest.mark.parametrize(
    ("procedure", "text"),
    [
        ("60 w 100 250 m 500 250 l 300 50 m 300 450 l S", "+"),
        ("100 220 m 500 220 l 500 280 l h 100 280 100 280 v 500 280 l h f", "−"),
        ("BT /F 1 Tf (x) Tj ET", REPLACEMENT_CHARACTER),
        ("9 0 0 9 0 0 cm BI/IM true/W 99999/H 99999 ID x EI", REPLACEMENT_CHARACTER),
        ("0 0 99999999999 1 re f", REPLACEMENT_CHARACTER),
    ],
    ids=["strokes", "v after h", "text", "huge image", "huge path"],
)
def test_type3_procedures(procedure, text):
    font = build_simple_font(
        format_differences("1/x1") + "/CharProcs<</x1 6 0 R>>", subtype="Type3"
    )
    assert (
        decode_codes([1], font, Stream(f"600 0 d0\n{procedure}\n".encode()), recover=True) == text
    )


@pytest.mark.may_warn("font program skipped")
def test_an_invalid_program_keeps_the_encoding():
    spec = load_first_font("scrambled-cff") | {"Encoding": LIT("WinAnsiEncoding")}
    spec["FontDescriptor"] = {"FontFile3": PDFStream({}, b"\1\0junk")}
    assert decode_each_code(spec, [65, 1], recover=True) == ["A", REPLACEMENT_CHARACTER]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["scrambled-cff", "scrambled-renumbered"])
def test_reports_show_the_confidence(name):
    report = inspect_fonts(get_corpus_path(name), recover=True)
    glyphs = [glyph for glyph in report.fonts[0].glyphs if glyph.text != " "]
    assert {(glyph.source, 0.8 <= glyph.confidence <= 1) for glyph in glyphs} == {("shape", True)}
    assert report.pages[0].missed == 0
    assert b"shape 100%" in run_cli("explain", get_corpus_path(name), "--recover", "--html").stdout


@pytest.mark.slow
def test_correctly_mapped_files_do_not_import_numpy():
    has_unmapped_glyphs = re.compile("scrambled|indic|libreoffice-(hebrew|thai)")
    correctly_mapped = [
        path for path in CORPUS.glob("pdf/*.pdf") if not has_unmapped_glyphs.search(path.name)
    ]
    code = (
        "import sys, pdfminer_differences as p\n"
        "for name in sys.argv[1:]: p.extract_text(name); assert 'numpy' not in sys.modules, name"
    )
    assert (
        subprocess.run([sys.executable, "-c", code, *correctly_mapped], capture_output=True).stderr
        == b""
    )


def test_the_model_is_small():
    assert 0 < sum(path.stat().st_size for path in ROOT.glob("src/*/recovery/*.npz")) < 12_000_000


def test_an_override_in_a_renumbered_font_keeps_its_position():
    path = get_corpus_path("scrambled-renumbered")
    code = get_scrambled_codes("scrambled-renumbered")["e"]
    text = extract_text(path, recover=True, overrides={"fonts": {"*": {"codes": {code: "E"}}}})
    assert text.strip() == read_ground_truth("scrambled-renumbered").replace("e", "E")


def test_pdftotexts_control_characters_are_recovered_too():
    text = extract_text(get_corpus_path("scrambled-cff"), mode="pdftotext", recover=True)
    assert "It costs" in text


def test_type3_glyphs_drawn_upside_down():
    spec, codes = load_first_font("scrambled-paths"), get_scrambled_codes("scrambled-paths")
    spec["FontMatrix"] = [0.001, 0, 0, -0.001, 0, 0]
    spec["CharProcs"] = {
        name: PDFStream({}, resolve1(stream).get_data().replace(b"d0", b"d0 1 0 0 -1 0 0 cm"))
        for name, stream in spec["CharProcs"].items()
    }
    assert decode_each_code(spec, codes.values(), recover=True) == list(codes)


@pytest.mark.parametrize(("rise", "text"), [(0, ","), (600, "’")])
def test_a_type3_font_without_letters_is_measured_by_its_matrix(rise, text):
    name = f"p{get_scrambled_codes('scrambled-paths')[',']:02}"
    comma = resolve1(load_first_font("scrambled-paths")["CharProcs"][name]).get_data().decode()
    font = build_type3_font(f"1 0 0 1 0 {rise} cm {comma.partition('d0')[2]}", width=250)
    assert decode_codes([1], *font, recover=True) == text


@pytest.mark.parametrize(("width", "text"), [(600, "+"), (0, REPLACEMENT_CHARACTER)])
def test_a_type3_font_of_unknown_size_is_read_alone_only_if_it_has_advances(width, text):
    font = build_type3_font("60 w 100 250 m 500 250 l 300 50 m 300 450 l S", width=width, unit=1)
    assert decode_codes([1], *font, recover=True) == text


def test_a_blank_in_a_renumbered_font_is_no_space():
    spec, codes = (
        load_first_font("scrambled-renumbered"),
        get_scrambled_codes("scrambled-renumbered"),
    )
    spec["Widths"] = [3 * (character == " ") for character in codes]
    assert decode_each_code(spec, [codes[" "]], recover=True) == [REPLACEMENT_CHARACTER]


@pytest.mark.parametrize(("capitals", "ascenders", "text"), [(660, 720, "l"), (720, 780, "I")])
def test_a_plain_stroke_is_measured_against_the_fonts_other_letters(capitals, ascenders, text):
    codes, char_procs = (
        get_scrambled_codes("scrambled-paths"),
        load_first_font("scrambled-paths")["CharProcs"],
    )
    procedures = ["80 0 110 720 re f"]
    for letter in "BDFbdhk":  # PT Sans draws them all 700 high
        scale = (capitals if letter.isupper() else ascenders) / 700
        procedure = resolve1(char_procs[f"p{codes[letter]:02}"]).get_data().decode()
        procedures.append(f"1 0 0 {scale:.3f} 0 0 cm {procedure.partition('d0')[2]}")
    widths = {1: 270} | dict.fromkeys(range(2, 9), 570)
    assert decode_codes([1], *build_type3_font(*procedures, widths=widths), recover=True) == text


def test_a_font_whose_codes_are_not_its_cids_is_not_treated_as_mismapped():
    codes = get_scrambled_codes("scrambled-cyrillic")
    spec = load_first_font("scrambled-cyrillic")
    shifted = "1 begincodespacerange <0000> <ffff> endcodespacerange"
    shifted += " 1 begincidrange <0002> <00ff> 1 endcidrange"
    spec["Encoding"] = PDFStream({}, shifted.encode())
    # As with small capitals. In a mismapped font, recognition would correct the case.
    spec = replace_to_unicode(
        spec, {cid + 1: character.upper() for character, cid in codes.items()}
    )
    assert decode_each_code(spec, [codes["д"] + 1], recover=True) == ["Д"]


def extract_with_renumbered_font(content):
    """Return the layout items of `content`, drawn with the renumbered corpus font."""
    spec = load_first_font("scrambled-renumbered")
    manager = PDFResourceManager()
    device = PDFPageAggregator(manager)
    page = next(PDFPage.create_pages(open_document(build_pdf(content, build_simple_font()))))
    page.resources["Font"]["F"] = spec
    PDFPageInterpreter(manager, device).process_page(page)
    return list(device.get_result())


@pytest.mark.parametrize("matrix", ["-1 0 0 1", "1 0 0 0", "1 1 0 1", "1 0 1 1"])
def test_only_upright_glyphs_of_renumbered_fonts_are_recovered(matrix, caplog):
    patch(recover=True)
    code = get_scrambled_codes("scrambled-renumbered")["e"]
    content = f"BT /Plain 10 Tf (a)Tj /F 1 Tf {matrix} 99 99 Tm <{code:02x}>Tj ET"
    assert [item.get_text() for item in extract_with_renumbered_font(content)] == [
        "a",
        REPLACEMENT_CHARACTER,
    ]
    assert ": step " not in caplog.text
