"""Numbered glyph names and codes with no encoding, which are decoded only if the font agrees."""

from string import ascii_lowercase

import pytest

from pdfminer_differences.fonts.heuristics.width_agreement import WidthAgreement, compare_widths
from tests.support.builder import (
    Stream,
    build_simple_font,
    build_truetype_program,
    format_differences,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, load_font
from tests.support.times_metrics import TEXT, TIMES, WIDTHS


def build_font(names, widths=None, first=1, **keywords):
    """Return a font whose glyphs, from code `first` on, have `names` and `widths`."""
    encoding = format_differences(f"{first}" + "".join(f"/{name}" for name in names), base=None)
    by_code = widths and dict(enumerate(widths, first))
    return build_simple_font(encoding, widths=by_code, **keywords)


def extract_named_glyphs(names, widths=None, first=1, **keywords):
    return decode_codes(
        range(first, first + len(names)), build_font(names, widths, first, **keywords)
    )


def format_dvips_name(number):
    return "ABCDEFGH"[number // 36] + "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]


@pytest.mark.parametrize("first", [1, 200])
@pytest.mark.parametrize(
    "form", ["p{}", "a{}", "C{:04}", "c{}", "MT{}", "char{}", "{}", "G{:X}", "C{:x}", "#23{:X}"]
)
def test_numbered_names(form, first):
    assert extract_named_glyphs([form.format(ord(c)) for c in TEXT], WIDTHS, first) == TEXT


def test_dvips_names():
    assert extract_named_glyphs([format_dvips_name(ord(c)) for c in TEXT], WIDTHS) == TEXT


def test_dvips_name_mapped_to_carriage_return():
    font = build_font([format_dvips_name(ord(c)) for c in TEXT + "c"], [*WIDTHS, 444])
    font = font.replace("/Encoding", "/ToUnicode 6 0 R/Encoding")
    to_unicode = Stream(wrap_cmap("beginbfchar <10> <000D> endbfchar"))
    assert decode_codes([16], font, to_unicode) == "c"


def test_widths_choose_between_decimal_and_hex():
    letters = "HIabefirtw"  # in hex these have no digit above 9
    names = [f"c{ord(c):x}" for c in letters]
    assert extract_named_glyphs(names, [TIMES[c] for c in letters]) == letters


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["p84", "comma", "c101"], "T,e"),
        (["G41", "G4A"], "AJ"),
        (["!", "0"], "!0"),
        (["uni03b1"], "α"),
        (["g72", "g101"], REPLACEMENT_CHARACTER * 2),
        (["cid00065"], REPLACEMENT_CHARACTER),
        (["p01", "p02", "p03"], REPLACEMENT_CHARACTER * 3),
        (["c33", "c34", "c35"], REPLACEMENT_CHARACTER * 3),
        (["H11006", "H11002", "H9251", "H9024", "H9273"], "±−αΩχ"),
        (["H18998", "H18999"], REPLACEMENT_CHARACTER * 2),
        (["CR", "FF"], REPLACEMENT_CHARACTER * 2),
        (["c158"], REPLACEMENT_CHARACTER),
        (["c65", "c129", "c149", "c97"], f"A{REPLACEMENT_CHARACTER}•a"),
        (["char84"], "T"),
        (["c32"], " "),
        (["c32", "c34", "c36"], ' "$'),
        (["c32", "c34", "c35"], ' "#'),
        (["c33", "c72", "c105"], "!Hi"),
        (["G41", "G42"], "AB"),
        (["c32", *(f"c{n}" for n in range(33, 37))], REPLACEMENT_CHARACTER * 5),
        (["p84", "Alice", "Bob"], REPLACEMENT_CHARACTER * 3),
        (["p84", ".notdef", ".notdef"], "T" + REPLACEMENT_CHARACTER * 2),
        (["icon48", "star52"], REPLACEMENT_CHARACTER * 2),
        ([f"p{n:02}" for n in range(2, 71)], REPLACEMENT_CHARACTER * 69),
    ],
)
def test_numbered_names_with_inconclusive_widths(names, text):
    assert extract_named_glyphs(names) == text


def test_numbered_names_are_rejected_if_widths_disagree():
    assert extract_named_glyphs(
        [f"a{ord(c)}" for c in TEXT], WIDTHS[::-1]
    ) == REPLACEMENT_CHARACTER * len(TEXT)


def test_ghostscript_sequential_names_are_unmapped():
    widths = [WIDTHS[n * 7 % 15] for n in range(130)]
    assert set(extract_named_glyphs([f"a{n}" for n in range(130)], widths, 0, subtype="Type3")) == {
        REPLACEMENT_CHARACTER
    }


def test_numbered_symbols_in_symbolic_outline_font_are_unmapped():
    assert extract_named_glyphs(["a97"], first=97, descriptor="/Flags 4") == REPLACEMENT_CHARACTER


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("a97", {}),
        ("p97", {"descriptor": "/Flags 4"}),
        ("a97", {"descriptor": "/Flags 4", "subtype": "Type3"}),
    ],
)
def test_numbered_names_in_other_fonts_are_character_codes(name, keywords):
    assert extract_named_glyphs([name], **keywords) == "a"


def test_a_dingbats_font_has_no_numbered_letters():
    assert extract_named_glyphs(["p84"], name="ZapfDingbats") == REPLACEMENT_CHARACTER


def extract_by_glyph_id(letters, widths):
    """Extract `letters` from glyphs named by glyph ID, which requires `widths` to agree."""
    return extract_named_glyphs([f"g{ord(c) - 29}" for c in letters], widths)


@pytest.mark.parametrize(
    ("letters", "widths"),
    [
        ("JLTaesk", [389, 611, 611, 444, 444, 389, 500]),
        ("JLTaesk", [500, 556, 611, 556, 556, 500, 500]),
        ("EISafkpst", [742, 406, 611, 613, 536, 636, 558, 458, 591]),
    ],
    ids=["Times-Roman.afm", "Helvetica.afm", "cmcsc10.tfm"],
)
def test_widths_agree_with_a_serif_sans_or_small_capitals_face(letters, widths):
    assert extract_by_glyph_id(letters, widths) == letters


def test_weak_correlation_is_undecided_for_any_letter_count():
    # Times-Roman.afm, a to z. With r and w exchanged they correlate only loosely.
    widths = [444, 500, 444, 500, 444, 333, 500, 500, 278, 278, 500, 278, 778]
    widths += [500, 500, 500, 500, 333, 389, 278, 500, 500, 722, 500, 500, 444]
    assert extract_by_glyph_id(ascii_lowercase, widths) == ascii_lowercase
    widths[17], widths[22] = widths[22], widths[17]
    assert extract_by_glyph_id(ascii_lowercase, widths) == REPLACEMENT_CHARACTER * 26
    # It is not a disagreement either, which would also reject character codes.
    assert extract_named_glyphs([f"p{ord(c)}" for c in ascii_lowercase], widths) == ascii_lowercase


@pytest.mark.parametrize(
    ("letters", "widths"),
    [
        (TEXT, [600 + (width < 500) for width in WIDTHS]),
        ("Hilmow", [500, 500, 400, 500, 600, 400]),
        ("bdnopq", [500, 560, 500, 540, 500, 520]),
        ("Hil123456789", [722, 278, 278, *range(900, 0, -100)]),
        ("Hilmoþðß", [278, 722, 722, 278, 500, 500, 500, 500]),
    ],
    ids=["monospaced", "few letters", "one width in the references", "digits", "beyond ASCII"],
)
def test_inconclusive_widths_do_not_reject_character_codes(letters, widths):
    assert extract_named_glyphs([f"p{ord(c)}" for c in letters], widths) == letters


@pytest.mark.parametrize(
    ("first", "widths", "is_decoded"),
    [(33, WIDTHS, False), (33, [600], True), (48, WIDTHS, True)],
)
def test_type3_names_are_rejected_only_if_sequential_with_wrong_widths(first, widths, is_decoded):
    text = "".join(map(chr, range(first, 123)))
    names = [f"#{ord(c):02X}" for c in text]
    extracted = extract_named_glyphs(names, (widths * 90)[: len(text)], first, subtype="Type3")
    assert extracted == (text if is_decoded else REPLACEMENT_CHARACTER * len(text))


def test_glyph_ids_in_the_standard_order():
    assert extract_named_glyphs([f"g{ord(c) - 29}" for c in TEXT], WIDTHS) == TEXT


def test_mapping_records_its_source():
    font = load_font(build_font(["A", "prime", "p84", "Alice"]))
    sources = [font.resolver.resolve_code(code).source.value for code in (1, 2, 3, 4)]
    assert sources == ["glyph-name", "extra-name", "numbered-name", "miss"]


@pytest.mark.parametrize(
    ("mode", "text"), [("auto", "T"), ("strict", REPLACEMENT_CHARACTER), ("pdftotext", "È")]
)
def test_other_modes_do_not_use_heuristics(mode, text):
    assert decode_codes([200], build_font(["p84"], first=200), mode=mode) == text


def build_symbolic_font(widths, entries=""):
    descriptor = "/Flags 4/FontFile2 6 0 R"
    return build_simple_font(entries, subtype="TrueType", descriptor=descriptor, widths=widths)


UNNAMED_PROGRAM = Stream(build_truetype_program(["x"], {(1, 0): {1: "x"}}, post=False))


def test_symbolic_subset_with_original_codes_is_decoded():
    font = build_symbolic_font({ord(c): width for c, width in TIMES.items()})
    assert decode_codes(TEXT.encode(), font, UNNAMED_PROGRAM) == TEXT


@pytest.mark.parametrize("widths", [WIDTHS, [600] * 15])
def test_renumbered_symbolic_subset_is_unmapped(widths):
    assert (
        decode_codes(b"!#/", build_symbolic_font(dict(enumerate(widths, 33))), UNNAMED_PROGRAM)
        == REPLACEMENT_CHARACTER * 3
    )


@pytest.mark.parametrize(
    ("widths", "text"),
    [
        (dict.fromkeys(range(32, 127), 600), "H"),
        (dict.fromkeys(range(1, 127), 600), REPLACEMENT_CHARACTER),
        (dict.fromkeys([1, 5, 9, 72], 600), REPLACEMENT_CHARACTER),
        (dict(zip(TEXT.encode(), WIDTHS[::-1], strict=True)), REPLACEMENT_CHARACTER),
    ],
    ids=["a whole code page", "a large subset", "mostly controls", "wrong widths"],
)
def test_win_ansi_detection_in_symbolic_font(widths, text):
    assert decode_codes(b"H", build_symbolic_font(widths), UNNAMED_PROGRAM) == text


def test_a_gap_in_the_to_unicode_of_a_renumbered_subset():
    font = build_symbolic_font({40: 500, 41: 500, 42: 600}, "/ToUnicode 7 0 R")
    to_unicode = Stream(wrap_cmap("beginbfchar <28> <0061> <29> <006F> endbfchar"))
    assert decode_codes(b"(*)", font, UNNAMED_PROGRAM, to_unicode) == f"a{REPLACEMENT_CHARACTER}o"


@pytest.mark.parametrize(
    ("cmaps", "post"),
    [
        ({(3, 0): {0xF041: "alpha"}}, True),
        ({(1, 0): {0x41: "alpha"}}, True),
        ({(3, 0): {0x41: "alpha"}, (3, 1): {0x3B1: "alpha"}}, False),
    ],
)
def test_symbolic_truetype_font_uses_program_tables(cmaps, post):
    assert (
        decode_codes(
            b"A",
            build_symbolic_font(None),
            Stream(build_truetype_program(["alpha"], cmaps, post=post)),
        )
        == "α"
    )


def test_a_monospaced_symbolic_font_with_widths_for_every_code():
    names = {ord(c): c for c in "Helo"}
    program = build_truetype_program(list(names.values()), {(3, 1): names}, post=False)
    assert decode_codes(b"Hello", build_symbolic_font(None), Stream(program)) == "Hello"


def test_few_standard_type3_names_are_kept_for_any_widths():
    # DejaVu Sans, as matplotlib embeds it.
    widths = {76: 557, 97: 613, 101: 615, 103: 635, 110: 634, 117: 634}
    names = format_differences(" ".join(f"{code}/{chr(code)}" for code in widths), base=None)
    assert (
        decode_codes(b"Language", build_simple_font(names, subtype="Type3", widths=widths))
        == "Language"
    )


def test_a_tex_font_whose_program_is_absent():
    widths = {0: 777.8, 49: 1000, 50: 666.7, 102: 500}  # from cmsy10.tfm
    assert decode_codes(b"2f1", build_simple_font(name="CMSY10", widths=widths)) == "∈{∞"


CMSY10 = {0: 777.8, 49: 1000, 50: 666.7, 102: 500}


@pytest.mark.parametrize(
    ("name", "entries", "widths", "text"),
    [
        ("CMSY10", "", {**CMSY10, 161: 777.8}, "∈"),
        ("CMSY10", "/Encoding/WinAnsiEncoding", CMSY10, "2"),
        ("CMSY10", format_differences("50/alpha", base=None), CMSY10, "α"),
        ("Boxes", "", CMSY10, "2"),
        ("CMSY10", "", {code: width + 4 for code, width in CMSY10.items()}, "2"),
    ],
)
def test_tex_encoding_requires_name_exact_widths_and_no_declared_encoding(
    name, entries, widths, text
):
    assert decode_codes(b"2", build_simple_font(entries, name=name, widths=widths)) == text


@pytest.mark.parametrize(("prefix", "text"), [("c", "−∞∈{"), ("g", REPLACEMENT_CHARACTER * 4)])
def test_numbered_names_may_be_positions_in_a_tex_font(prefix, text):
    assert extract_named_glyphs([f"{prefix}{n}" for n in CMSY10], CMSY10.values()) == text


def test_digit_widths_are_excluded_from_correlation():
    assert extract_by_glyph_id(TEXT + "0123", [*WIDTHS, 100, 1500, 100, 1500]) == TEXT + "0123"


def extract_type3_text(codes, names, widths=None):
    return decode_codes(
        codes,
        build_simple_font(format_differences(names, base=None), subtype="Type3", widths=widths),
    )


def test_type3_names_that_repeat_their_codes():
    assert extract_type3_text(b"Hi", "72/a72 105/a105", {72: 100, 105: 950}) == "Hi"
    assert (
        extract_type3_text(b'!"#', "33/a33/a34/a35", {33: 100, 34: 950, 35: 9})
        == REPLACEMENT_CHARACTER * 3
    )


@pytest.mark.parametrize("other", ["", "0/minus", "7/.notdef", "39/quoteright"])
def test_tex_encoding_precedes_code_derived_name(other):
    widths = {**CMSY10, 39: 777.8}
    names = "49/one 50/two 102/f 33/exclam 106/j "
    assert extract_type3_text(b"2", names + other, {**widths, 33: 1000, 106: 277.8}) == "∈"


def test_a_tab_that_has_a_glyph_is_no_space():
    program = Stream(build_truetype_program(["x"], {(1, 0): {9: "x"}}, post=False))
    assert decode_codes(b"\t", build_symbolic_font({9: 500}), program) == REPLACEMENT_CHARACTER


def test_a_ligature_is_not_measured_as_its_first_letter():
    ligatures = [("fi", 556), ("fl", 556), ("ffi", 833), ("ffl", 833), ("ij", 556)]
    assert compare_widths([*TIMES.items(), *ligatures]) is WidthAgreement.AGREE


@pytest.mark.parametrize("subtype", ["Type1", "Type3"])
@pytest.mark.parametrize(
    "widths", [[1000] * 3, [998] * 3, [1000, 1000, 500], [1000] * 40, [1000] * 200]
)
def test_numbered_ideographs_are_not_latin(widths, subtype):
    names = [f"G{0x23 + n:X}" for n in range(len(widths))]
    assert extract_named_glyphs(
        names, widths, 0x23, subtype=subtype
    ) == REPLACEMENT_CHARACTER * len(names)


def test_latin_glyphs_that_fill_an_em():
    assert extract_named_glyphs(["G57", "G25"], [1000, 1000]) == "W%"  # as in Times-Bold.afm


def test_symbolic_subset_of_ideographs_is_not_win_ansi():
    assert (
        decode_codes(
            b"Hi", build_symbolic_font(dict.fromkeys(range(33, 200), 1000)), UNNAMED_PROGRAM
        )
        == REPLACEMENT_CHARACTER * 2
    )


LETTER_WIDTHS = {"f": 333, "i": 278, "l": 278}  # Times-Roman.afm, as are fi, fl and the accent


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        ({**LETTER_WIDTHS, "FF": 556, "CR": 556, "DC3": 333, "DLE": 278}, "filfifl´ı"),
        ({**LETTER_WIDTHS, "controlFF": 556}, "filfi"),
        ({**LETTER_WIDTHS, "FF": 556, "CR": 250}, "fil" + REPLACEMENT_CHARACTER * 2),
        ({**LETTER_WIDTHS, "FF": 750}, "fil" + REPLACEMENT_CHARACTER),
        ({**LETTER_WIDTHS, "HT": 500, "CR": 500}, "fil" + REPLACEMENT_CHARACTER * 2),
        ({**LETTER_WIDTHS, "DC3": 333}, "fil" + REPLACEMENT_CHARACTER),
        ({"a": 444, "FF": 556}, "a" + REPLACEMENT_CHARACTER),
    ],
    ids=["TeX", "long name", "narrow", "wide", "Macintosh blanks", "no ligature", "no letters"],
)
def test_ligatures_under_control_names(glyphs, text):
    font = build_font(list(glyphs), list(glyphs.values()))
    assert decode_codes(range(1, len(glyphs) + 1), font) == text
