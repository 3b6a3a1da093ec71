"""Glyphs resolved from reference fonts, the user's copies of the fonts in a PDF."""

import pickle
import sys
from io import BytesIO

import pytest
from fontTools.ttLib import TTCollection, TTFont

from pdfminer_differences import Options, inspect_fonts
from pdfminer_differences.fonts.programs import glyph_sets, sfnt
from pdfminer_differences.fonts.programs.glyph_sets import OutlineReader
from pdfminer_differences.fonts.reference import face, search
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.extraction import REPLACEMENT_CHARACTER, decode_codes, load_font, run_cli
from tests.support.outline_fonts import (
    MERGE_CHARACTER_MAP,
    MERGE_FEATURES,
    build_embedded_font,
    build_outline_program,
    build_type1_outline_program,
    encode_cids,
    generate_advance,
    generate_polygon,
)

LETTERS = {letter: letter for letter in "abcfit"}
GLYPHS = [*LETTERS, "f_i", "a.sc", "A", "space", "parenright"]
CHARACTERS = {**LETTERS, "A": "A", " ": "space", ")": "parenright"}
FEATURES = """
feature liga { sub f i by f_i; } liga;
feature smcp { sub a by a.sc; } smcp;
feature c2sc { sub A by a.sc; } c2sc;
"""


def build_original_font(**keywords):
    return build_outline_program(GLYPHS, CHARACTERS, features=FEATURES, **keywords)


@pytest.fixture
def save_fonts(tmp_path):
    """Return a function that writes fonts to a directory and returns the matching options."""

    def save(*programs):
        for index, data in enumerate(programs):
            (tmp_path / f"{index:03}.ttf").write_bytes(data)
        return {"reference_fonts": tmp_path}

    return save


@pytest.mark.parametrize("name", ["ABCDEF+Boxes", "F1"])
@pytest.mark.parametrize("reference_format", [{}, {"cff": True}, {"em": 2048}], ids=str)
@pytest.mark.parametrize("subset_format", [{}, {"cff": True}], ids=str)
def test_a_renumbered_subset_in_any_format(save_fonts, name, reference_format, subset_format):
    subset = build_embedded_font(
        build_outline_program(["t", "f_i", "space", "a", "c"], **subset_format), name=name
    )
    assert (
        decode_codes(
            encode_cids(5, 4, 1, 3, 2, 1),
            *subset,
            **save_fonts(build_original_font(**reference_format)),
        )
        == "cat fit"
    )


def test_nothing_is_read_without_the_option():
    assert (
        decode_codes(encode_cids(1, 2), *build_embedded_font(build_outline_program(["t", "a"])))
        == REPLACEMENT_CHARACTER * 2
    )


def test_a_type_1_conversion(save_fonts):
    font = build_simple_font(format_differences("1/g0/g1/g2"), descriptor="/Flags 4/FontFile 6 0 R")
    assert (
        decode_codes(
            [1, 2, 3],
            font,
            Stream(build_type1_outline_program("cat")),
            **save_fonts(build_original_font(cff=True)),
        )
        == "cat"
    )


def test_type_3_paths(save_fonts, monkeypatch):
    def build_char_proc(shape):
        (x, y), *rest = generate_polygon(shape)
        lines = " ".join(f"{a} {-b} l" for a, b in rest)
        control = (
            (rest[-1][0] + 900) / 3,
            -(rest[-1][1] + 600) / 3,
        )  # the quadratic curve, as a cubic
        return Stream(
            f"0 0 d0 {x} {-y} m {lines} {control[0]} {control[1]} 440 -210 420 -30 c f".encode()
        )

    font = (
        "<</Type/Font/Subtype/Type3/FontMatrix[.001 0 0 -.001 0 0]/FontBBox[0 0 1 1]/FirstChar 1"
        f"/Widths[{generate_advance('i')} {generate_advance('t')}]/CharProcs<</g0 6 0 R/g1 7 0 R>>"
        f"{format_differences('1/g0/g1', None)}>>"
    )
    glyphs, options = (
        (build_char_proc("i"), build_char_proc("t")),
        save_fonts(build_original_font()),
    )
    assert decode_codes([1, 2], font, *glyphs, **options) == "it"
    # If ToUnicode is correct for half the glyphs, the face is found without a search.
    mapped = font.replace("/Type/Font", "/Type/Font/ToUnicode 8 0 R")
    mapped_texts = Stream(wrap_cmap("1 beginbfchar <01> <0069> endbfchar"))
    monkeypatch.setattr(face.ReferenceFace, "find_by_outline", lambda *_: ())
    assert load_font(mapped, *glyphs, mapped_texts, **options).resolver._reference_matcher


def test_a_composite_glyph_equals_its_decomposition(save_fonts):
    data = build_outline_program(
        {"part": "a", "a": "a", "b": "b"}, {"a": "a", "b": "b"}, parts={"a": "part"}
    )
    assert (
        decode_codes(
            encode_cids(2, 1),
            *build_embedded_font(build_outline_program(["b", "a"])),
            **save_fonts(data),
        )
        == "ab"
    )


def build_collection():
    font_collection = TTCollection()
    other = build_outline_program(["x"], {"x": "x"}, name="Other")
    font_collection.fonts = [TTFont(BytesIO(data)) for data in (other, build_original_font())]
    font_collection.save(out := BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("name", ["Boxes", "F1"])
def test_a_collection(save_fonts, name):
    subset = build_embedded_font(build_outline_program(["t", "a"]), name=name)
    assert decode_codes(encode_cids(2, 1), *subset, **save_fonts(build_collection())) == "at"


def test_outlines_take_precedence_over_font_name(save_fonts):
    same_name_font = build_outline_program({"x": "other", "y": "another"}, {"x": "x", "y": "y"})
    subset = build_embedded_font(build_outline_program(["t", "a"]))
    assert (
        decode_codes(
            encode_cids(2, 1),
            *subset,
            **save_fonts(same_name_font, build_original_font(name="Renamed")),
        )
        == "at"
    )


def test_the_metrics_find_one_font_among_many(save_fonts):
    others = [
        build_outline_program({"x": str(n)}, {"x": "x"}) for n in range(search.MAX_FACES_TRIED + 1)
    ]
    subset = build_embedded_font(build_outline_program(["t", "a"]), name="F1")
    assert (
        decode_codes(encode_cids(2, 1), *subset, **save_fonts(*others, build_original_font()))
        == "at"
    )


def test_glyph_missing_from_reference_keeps_its_mapping(save_fonts):
    subset = build_embedded_font(build_outline_program(["a", "new", "t", "newer"]), {2: "n"})
    assert (
        decode_codes(encode_cids(1, 2, 3, 4), *subset, **save_fonts(build_original_font()))
        == "ant" + REPLACEMENT_CHARACTER
    )


def test_single_shared_glyph_does_not_match_a_face(save_fonts):
    subset = build_embedded_font(build_outline_program(["a", "x", "y", "z"]), {1: "w"})
    assert decode_codes(encode_cids(1), *subset, **save_fonts(build_original_font())) == "w"


@pytest.mark.parametrize(("name", "text"), [("Boxes", "l"), ("F1", "I")])
def test_single_rectangle_requires_matching_font_name(save_fonts, name, text):
    subset = build_embedded_font(build_outline_program(["bar"]), {1: "I"}, name)
    assert (
        decode_codes(
            encode_cids(1), *subset, **save_fonts(build_outline_program({"l": "bar"}, {"l": "l"}))
        )
        == text
    )


def test_wrong_mapping_is_replaced_and_reported(save_fonts):
    data = build_pdf(
        show_codes(encode_cids(1, 2, 3)),
        *build_embedded_font(build_outline_program(["a", "f_i", "t"]), {1: "x", 2: "i", 3: "t"}),
    )
    font = inspect_fonts(BytesIO(data), **save_fonts(build_original_font())).fonts[0]
    glyphs = sorted(font.glyphs, key=lambda glyph: glyph.code)
    assert [(g.text, g.source, g.overruled) for g in glyphs] == [
        ("a", "reference", "x"),
        ("fi", "reference", "i"),
        ("t", "to-unicode", None),
    ]
    assert "000.ttf" in glyphs[0].reason


def test_override_precedes_reference_font(save_fonts):
    overrides = {"fonts": {"Boxes": {"codes": {1: "o"}}}}
    subset = build_embedded_font(build_outline_program(["a", "t"]))
    assert (
        decode_codes(
            encode_cids(1, 2), *subset, overrides=overrides, **save_fonts(build_original_font())
        )
        == "ot"
    )


@pytest.mark.parametrize(
    ("shape", "mapped_text"),
    [("f_i", "ﬁ"), ("a.sc", "a"), ("a.sc", "A"), ("parenright", "("), ("space", "\u2009")],
)
def test_equivalent_mapping_is_kept(save_fonts, shape, mapped_text):
    subset = build_embedded_font(build_outline_program([shape, "t"]), {1: mapped_text})
    assert (
        decode_codes(encode_cids(1, 2), *subset, **save_fonts(build_original_font()))
        == mapped_text + "t"
    )


def test_ligature_is_expanded_in_logical_order(save_fonts):
    data = build_outline_program(["one", "two"], {"\ufb01": "one", "\ufefb": "two"})
    subset = build_embedded_font(build_outline_program(["two", "one"]), {1: "\u0627\u0644"})
    assert decode_codes(encode_cids(2, 1), *subset, **save_fonts(data)) == "fi\u0644\u0627"


def test_blank_substitute_for_a_letter_keeps_its_mapping(save_fonts):
    features = "feature calt { sub [a b] by space; } calt;"
    data = build_outline_program(["a", "b", "space"], {"a": "a", "b": "b"}, features=features)
    assert (
        decode_codes(
            encode_cids(3),
            *build_embedded_font(build_outline_program(["a", "b", "space"]), {3: "b"}),
            **save_fonts(data),
        )
        == "b"
    )


@pytest.mark.parametrize(
    ("mapped_texts", "texts"),
    [({}, ["िं", "क", ""]), ({1: "ि"}, ["िं", "क", ""]), ({1: "ि", 3: "ं"}, ["ि", "क", "ं"])],
)
@pytest.mark.parametrize("features", MERGE_FEATURES)
def test_mark_drawn_by_another_glyph_is_extracted_once(save_fonts, features, mapped_texts, texts):
    data = build_outline_program(
        [*MERGE_CHARACTER_MAP.values(), "both", "space"], MERGE_CHARACTER_MAP, features=features
    )
    font = load_font(
        *build_embedded_font(build_outline_program(["both", "ka", "space"]), mapped_texts),
        **save_fonts(data),
    )
    assert [font.to_unichr(cid) for cid in (1, 2, 3)] == texts


def test_a_spacer_has_no_text(save_fonts):
    features = "feature calt { sub a by a space; } calt;"
    data = build_outline_program(["a", "b", "space"], {"a": "a", "b": "b"}, features=features)
    assert (
        decode_codes(
            encode_cids(1, 3, 2),
            *build_embedded_font(build_outline_program(["a", "b", "space"])),
            **save_fonts(data),
        )
        == "ab"
    )


def test_permuted_mapping_is_replaced(save_fonts):
    features = "feature blwf { sub virama la by below; } blwf;"
    data = build_outline_program(
        ["la", "virama", "below"], {"ಲ": "la", "್": "virama"}, features=features
    )
    assert (
        decode_codes(
            encode_cids(1, 2),
            *build_embedded_font(build_outline_program(["la", "below"]), {2: "ಲ್"}),
            **save_fonts(data),
        )
        == "ಲ್ಲ"
    )


def test_second_glyph_of_split_vowel_may_map_to_whole_vowel(save_fonts):
    data = build_outline_program(["bha", "length"], {"ভ": "bha", "\u09d7": "length"})
    subset = build_embedded_font(build_outline_program(["bha", "length"]), {2: "\u09cc"})
    assert decode_codes(encode_cids(1, 2), *subset, **save_fonts(data)) == "ভ\u09cc"


@pytest.mark.parametrize(
    ("mapped_texts", "text"), [({}, REPLACEMENT_CHARACTER), ({1: "ز", 2: "ز"}, "ز")]
)
def test_shared_arabic_skeleton_keeps_its_mapping_or_stays_unmapped(save_fonts, mapped_texts, text):
    features = """
    feature ccmp { sub zain by reh dot; sub wasla by alef dot; } ccmp;
    feature fina { sub reh by reh.fina; } fina;
    """
    characters = {"ر": "reh", "ز": "zain", "ا": "alef", "ٱ": "wasla", "\u0691": "twin"}
    shapes = {name: name for name in [*characters.values(), "dot", "reh.fina"]} | {"twin": "reh"}
    data = build_outline_program(shapes, characters, features=features)
    font = load_font(
        *build_embedded_font(build_outline_program(["reh", "reh.fina", "alef"]), mapped_texts),
        **save_fonts(data),
    )
    assert [font.to_unichr(cid) for cid in (1, 2, 3)] == [text, text, "ا"]


def test_private_use_does_not_replace_a_mapping(save_fonts):
    data = build_outline_program(["one", "two"], {"\ue000": "one", "\ue001": "two"})
    subset = build_embedded_font(build_outline_program(["one", "two"]), {1: "x"})
    assert decode_codes(encode_cids(1, 2), *subset, **save_fonts(data)) == "x\ue001"


def test_symbol_font_glyph_names_precede_its_cmap(save_fonts):
    data = build_outline_program(["alpha", "beta"], {"a": "alpha", "b": "beta"})
    assert (
        decode_codes(
            encode_cids(2, 1),
            *build_embedded_font(build_outline_program(["beta", "alpha"])),
            **save_fonts(data),
        )
        == "αβ"
    )


LATIN_A, CYRILLIC_A = "A", "\u0410"
SHARED_OUTLINES = {"A": "A", "f": "f", "g": "g", "cyrillic": "A", "zhe": "zhe", "ya": "ya"}


@pytest.mark.parametrize(
    ("shapes", "mapped_texts", "text"),
    [
        (["f", "A", "g"], {}, LATIN_A),
        (["zhe", "A", "ya"], {}, CYRILLIC_A),
        (["f", "A", "zhe"], {}, REPLACEMENT_CHARACTER),
        (["f", "A", "zhe"], {2: "?"}, REPLACEMENT_CHARACTER),
        (["f", "A", "g"], {2: CYRILLIC_A}, CYRILLIC_A),
        (["ya", "zhe", "f", "A", "g"], {}, CYRILLIC_A),  # its glyph ID equals the Cyrillic glyph's
    ],
)
def test_identical_outlines_are_disambiguated_by_script(save_fonts, shapes, mapped_texts, text):
    data = build_outline_program(
        SHARED_OUTLINES, dict(zip(f"Afg{CYRILLIC_A}жя", SHARED_OUTLINES, strict=True))
    )
    subset = build_embedded_font(build_outline_program(shapes), mapped_texts)
    assert decode_codes(encode_cids(shapes.index("A") + 1), *subset, **save_fonts(data)) == text


@pytest.mark.parametrize(
    ("name", "shapes", "text"),
    [
        ("Boxes,Regular", "abc", "cab"),
        ("Other", "abc", REPLACEMENT_CHARACTER * 3),
        ("Boxes", "bac", REPLACEMENT_CHARACTER * 3),
    ],
)
def test_a_font_that_is_not_embedded_needs_name_and_widths(save_fonts, name, shapes, text):
    widths = " ".join(str(generate_advance(shape)) for shape in shapes)
    font = build_composite_font(descendant=f"/W[1[{widths}]]").replace("Boxes", name)
    assert decode_codes(encode_cids(3, 1, 2), font, **save_fonts(build_original_font())) == text


def test_equal_widths_do_not_replace_a_mapping(save_fonts):
    data = build_outline_program({"a": "a", "b": "a"}, {"a": "a", "b": "b"})
    font = build_composite_font("/ToUnicode 6 0 R", f"/W[1 2 {generate_advance('a')}]")
    assert (
        decode_codes(
            encode_cids(1, 2), font, build_embedded_font(b"", {1: "x"})[2], **save_fonts(data)
        )
        == "xb"
    )


@pytest.mark.may_warn("reference font .* skipped")
def test_unreadable_fonts_in_a_directory_are_skipped(save_fonts, tmp_path, caplog):
    valid_font = build_original_font()
    options = save_fonts(
        b"", b"not a font", valid_font[:20], valid_font[:300], b"ttcf" + b"\xff" * 99, valid_font
    )
    (tmp_path / "circle").symlink_to(tmp_path)
    (tmp_path / "gone.ttf").symlink_to(tmp_path / "nowhere")
    for name in ("Boxes", "F1"):
        assert (
            decode_codes(
                encode_cids(2, 1),
                *build_embedded_font(build_outline_program(["t", "a"]), name=name),
                **options,
            )
            == "at"
        )
    assert caplog.messages == []


@pytest.mark.may_warn("a glyph skipped: maximum recursion")
def test_recursive_glyph_does_not_affect_other_glyphs(save_fonts):
    font = TTFont(
        BytesIO(build_outline_program(["a", "loop", "t"], parts={"loop": "a"})), recalcBBoxes=False
    )
    name = font.getGlyphName(2)
    font["glyf"][name].components[0].glyphName = name
    font.save(out := BytesIO())
    assert (
        decode_codes(
            encode_cids(1, 2, 3),
            *build_embedded_font(out.getvalue()),
            **save_fonts(build_original_font()),
        )
        == f"a{REPLACEMENT_CHARACTER}t"
    )


def test_exponential_composite_glyph_hits_step_limit(save_fonts):
    names = [f"g{index}" for index in range(15)]
    parts = dict(zip(names, ["a", *names], strict=False))
    font = TTFont(
        BytesIO(build_outline_program(["a", "t", *names], parts=parts)), recalcBBoxes=False
    )
    for name in font.getGlyphOrder()[3:]:
        font["glyf"][name].components *= 2
    font.save(out := BytesIO())
    outlines = OutlineReader(out.getvalue())
    assert outlines.draw(3).compute_bbox() == outlines.draw(1).compute_bbox()
    with pytest.raises(OverflowError, match="10,000 steps"):
        outlines.draw(17)


@pytest.mark.may_warn("font program skipped: larger than 0 MiB")
@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (sfnt, "MAX_FILE_BYTES", 100),
        (sfnt, "MAX_FACES", 1),
        (search, "MAX_FACES_TRIED", 0),
        (face, "MAX_CANDIDATES", 0),
        (glyph_sets, "MAX_GLYPH_STEPS", 3),
    ],
)
@pytest.mark.may_warn("a glyph skipped: a glyph takes more than 3 steps")
def test_nothing_is_matched_if_a_limit_is_exceeded(save_fonts, monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    subset = build_embedded_font(build_outline_program(["t", "a"]))
    assert (
        decode_codes(encode_cids(2, 1), *subset, **save_fonts(build_collection()))
        == REPLACEMENT_CHARACTER * 2
    )


def test_open_face_cache_is_bounded(save_fonts):
    names = [f"Font{index}" for index in range(face.MAX_OPEN_FACES + 2)]
    options = save_fonts(*(build_outline_program(["a"], {"a": "a"}, name=name) for name in names))
    for name in names:
        assert (
            decode_codes(
                encode_cids(1),
                *build_embedded_font(build_outline_program(["a"]), name=name),
                **options,
            )
            == "a"
        )
    assert face._open_face.cache_info().currsize == face.MAX_OPEN_FACES


def test_the_option_is_a_path_or_several(save_fonts, tmp_path):
    save_fonts(build_original_font())
    file = tmp_path / "000.ttf"
    options = Options(reference_fonts=file)
    assert {options} == {Options(reference_fonts=[str(file)]), pickle.loads(pickle.dumps(options))}
    font = load_font(*build_embedded_font(build_outline_program(["t", "a"])), options=options)
    assert font.to_unichr(1) + pickle.loads(pickle.dumps(font)).to_unichr(2) == "ta"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("no/such/folder", "no/such/folder: "),
        ("~nobody-at-all/fonts", "~nobody-at-all/fonts: "),
        (__file__, "not a TrueType or OpenType font"),
        *((value, "must be a path or several") for value in (True, "", b"fonts", [None])),
    ],
)
def test_invalid_option_value_raises(value, message):
    with pytest.raises(ValueError, match=message):
        Options(reference_fonts=value)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:5], "not a TrueType or OpenType font"),
        (lambda data: data[:300], "the file is truncated"),
        (lambda data: data.replace(b"glyf", b"CFF2"), "it has no TrueType or CFF outlines"),
    ],
)
def test_unusable_font_file_raises(tmp_path, damage, message):
    (tmp_path / "bad.ttf").write_bytes(damage(build_original_font()))
    with pytest.raises(ValueError, match=f"bad.ttf: {message}"):
        Options(reference_fonts=tmp_path / "bad.ttf")


def test_correct_mapping_needs_no_outline_search(save_fonts, monkeypatch):
    subset = build_embedded_font(build_outline_program(["a", "a.sc"]), {1: "a", 2: "a"})
    searches = []
    monkeypatch.setattr(
        face.ReferenceFace, "find_by_outline", lambda *arguments: searches.append(arguments) or ()
    )
    font = load_font(*subset, **save_fonts(build_original_font()))
    assert font.to_unichr(1) == "a"
    searches.clear()  # discard the searches that selected the face
    assert (font.to_unichr(2), searches) == ("a", [])


@pytest.mark.slow
@pytest.mark.may_warn("Could not get FontBBox")
@pytest.mark.parametrize("name", ["fonts", "explain", "compare"])
def test_the_other_commands_take_the_flag(save_fonts, name):
    data = build_pdf(
        show_codes(encode_cids(2, 1)), *build_embedded_font(build_outline_program(["t", "a"]))
    )
    directory = save_fonts(build_original_font())["reference_fonts"]
    (path := directory / "a.pdf").write_bytes(data)
    with_fonts = run_cli(name, str(path), "--reference-fonts", str(directory))
    assert with_fonts.returncode == 0
    assert with_fonts.stdout != run_cli(name, str(path)).stdout


@pytest.mark.slow
def test_flag_is_repeatable_and_forwarded_by_run(tmp_path):
    (tmp_path / "one.ttf").write_bytes(build_original_font())
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.pdf").write_bytes(
        build_pdf(
            show_codes(encode_cids(2, 1)), *build_embedded_font(build_outline_program(["t", "a"]))
        )
    )
    flags = "--reference-fonts", "one.ttf", "--reference-fonts", "empty"
    assert run_cli("text", "a.pdf", *flags, cwd=tmp_path).stdout.split() == [b"at"]
    script = "import os; os.chdir('empty'); import pdfminer.high_level as h;"
    script += "print(h.extract_text('../a.pdf'))"
    result = run_cli("run", *flags, "--", sys.executable, "-c", script, cwd=tmp_path)
    assert result.stdout.split() == [b"at"]


@pytest.mark.slow
def test_missing_path_prints_one_error_line():
    result = run_cli("text", "-", "--reference-fonts", "nowhere", input=b"")
    (line,) = result.stderr.decode().splitlines()
    assert result.returncode
    assert "reference fonts: nowhere: " in line


@pytest.mark.parametrize(("preceding_count", "text"), [(3998, "ि"), (3999, "िं")])
def test_search_for_blank_mark_glyph_stops_after_4000_codes(save_fonts, preceding_count, text):
    data = build_outline_program(
        [*MERGE_CHARACTER_MAP.values(), "both", "space"],
        MERGE_CHARACTER_MAP,
        features=MERGE_FEATURES[0],
    )
    mapped_texts = dict.fromkeys(range(10_000, 10_000 + preceding_count), "-") | {1: "ि", 3: "ं"}
    assert (
        decode_codes(
            encode_cids(1),
            *build_embedded_font(build_outline_program(["both", "ka", "space"]), mapped_texts),
            **save_fonts(data),
        )
        == text
    )
