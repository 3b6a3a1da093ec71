"""GSUB inversion and Word's misaligned ToUnicode CMaps, tested by round trips through HarfBuzz."""

import io
import struct
from itertools import pairwise

import pytest
import uharfbuzz
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from pdfminer_differences import extract_text, inspect_fonts
from pdfminer_differences.fonts.programs.gsub import derive_glyph_texts
from tests.support import outline_fonts
from tests.support.builder import Stream, build_composite_font, build_pdf, wrap_cmap
from tests.support.extraction import REPLACEMENT_CHARACTER, run_cli
from tests.support.outline_fonts import (
    BLANK_LOOKUP,
    HOST_LOOKUP,
    MERGE_CHARACTER_MAP,
    MERGE_FEATURES,
)

LETTER_METRICS, MARK_METRICS = (500, 0, 0, 450, 600), (0, -300, 650, -50, 850)  # advance, then bbox
LEFT_I_METRICS = (250, 0, 0, 600, 900)
CHARACTERS = dict(
    zip(
        "space f i t ka ta da na ra sa ssa aa ii e virama beh lam alef".split(),
        " fitकतदनरसषािे्بلا",
        strict=True,
    )
)
GLYPH_METRICS = {
    **dict.fromkeys(CHARACTERS, LETTER_METRICS),
    **dict.fromkeys("f_i t_i t.alt kssa sa.half ta.half tra tra.half".split(), LETTER_METRICS),
    **dict.fromkeys(
        "beh.init beh.fina lam.init lam.medi alef.fina lam_alef".split(), LETTER_METRICS
    ),
    **dict.fromkeys(["e", "virama", "reph", "e_reph"], MARK_METRICS),
    "ra.below": (0, -300, -200, -50, 0),
    "ii": LEFT_I_METRICS,
    "ii.wide": (250, 0, 0, 800, 900),
    "ii_ka": LETTER_METRICS,
}
GLYPH_IDS = {name: glyph_id for glyph_id, name in enumerate(GLYPH_METRICS, 1)}
FEATURES = """
languagesystem DFLT dflt; languagesystem arab dflt; languagesystem {script} dflt;
lookup ALTERNATE {{ sub t by t.alt; }} ALTERNATE;
lookup REPH {{ sub ra virama by reph; }} REPH;
feature calt {{ sub t' lookup ALTERNATE i; }} calt;
feature liga {{ sub f i by f_i; sub t.alt i by t_i; }} liga;
feature akhn {{ sub ka virama ssa by kssa; }} akhn;
feature rphf {{ sub ra' lookup REPH virama'; }} rphf;
feature blwf {{ sub {below} by ra.below; }} blwf;
feature half {{ sub sa virama by sa.half; sub ta virama by ta.half; }} half;
feature vatu {{ sub ta ra.below by tra; sub ta.half ra.below by tra.half; }} vatu;
feature pres {{ sub ii ka by ii_ka; sub ii' [da sa.half] by ii.wide; }} pres;
feature abvs {{ sub e reph by e_reph; }} abvs;
feature init {{ sub beh by beh.init; sub lam by lam.init; }} init;
feature medi {{ sub lam by lam.medi; }} medi;
feature fina {{ sub beh by beh.fina; sub alef by alef.fina; }} fina;
feature rlig {{ sub lam.init alef.fina by lam_alef; }} rlig;
"""
BELOW_BASE_SEQUENCES = {"deva": "ra virama", "dev2": "virama ra"}


def build_program(script="deva"):
    """Return a TrueType program with features for `script`, or without GSUB if it is None."""
    builder = FontBuilder(1000, isTTF=True)
    all_metrics = {".notdef": LETTER_METRICS, **GLYPH_METRICS}
    builder.setupGlyphOrder(list(all_metrics))
    builder.setupCharacterMap({ord(text): name for name, text in CHARACTERS.items()})
    outlines = {}
    for name, (_, left, bottom, right, top) in all_metrics.items():
        pen = TTGlyphPen(None)
        pen.moveTo((left, bottom))
        pen.lineTo((left, top))
        pen.lineTo((right, top))
        pen.closePath()
        outlines[name] = pen.glyph()
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics({name: metrics[:2] for name, metrics in all_metrics.items()})
    builder.setupHorizontalHeader()
    builder.setupPost(keepGlyphNames=False)
    if script:
        builder.addOpenTypeFeatures(
            FEATURES.format(script=script, below=BELOW_BASE_SEQUENCES[script])
        )
    builder.save(output := io.BytesIO())
    return output.getvalue()


def shape_text(text, data):
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(uharfbuzz.Font(uharfbuzz.Face(data)), buffer)
    return [glyph.codepoint for glyph in buffer.glyph_infos]


def build_shaped_pdf(glyph_ids, data, mapped_texts=None):
    widths = " ".join(str(metrics[0]) for metrics in GLYPH_METRICS.values())
    descendant = f"/W[1[{widths}]]/FontDescriptor<</FontFile2 6 0 R>>"
    pairs = (
        f"<{GLYPH_IDS[name]:04x}> <{text.encode('utf-16-be').hex()}>"
        for name, text in (mapped_texts or {}).items()
    )
    mapping = Stream(wrap_cmap(f"beginbfchar {' '.join(pairs)} endbfchar"))
    content = f"BT /F 10 Tf 9 99 Td <{''.join(f'{glyph_id:04x}' for glyph_id in glyph_ids)}>Tj ET"
    return build_pdf(
        content, build_composite_font("/ToUnicode 7 0 R", descendant), Stream(data), mapping
    )


def extract_glyph_text(*arguments, **options):
    return extract_text(io.BytesIO(build_shaped_pdf(*arguments)), **options).strip()


@pytest.mark.parametrize("script", BELOW_BASE_SEQUENCES)
@pytest.mark.parametrize(
    "text", ["fit tit", "क्षत", "स्तिन", "निर्देस", "कर्ता", "द्रत त्रा", "त्र्ता", "किस", "بب لا بلب"]
)
def test_shaped_text_round_trips(text, script):
    data = build_program(script)
    glyphs = shape_text(text, data)
    assert set(glyphs) - {GLYPH_IDS[name] for name in CHARACTERS}
    assert extract_glyph_text(glyphs, data) == text


def derive_texts(characters, unmapped_names, features):
    """Return the derived text by glyph name. A glyph named space is blank."""
    names = [*characters.values(), *unmapped_names.split()]
    data = outline_fonts.build_outline_program(names, characters, features=features)
    derived = derive_glyph_texts(data, {names.index(name) + 1: c for c, name in characters.items()})
    return {names[glyph_id - 1]: text for glyph_id, text in derived.items()}


@pytest.mark.parametrize("below", ["ssa virama", "virama ssa"])
def test_vowel_sign_follows_below_base_consonants(below):
    characters = {"క": "ka", "ష": "ssa", "్": "virama", "ా": "aa"}
    features = f"feature psts {{ sub ka aa by kaa; sub kaa {below} by kssaa; }} psts;"
    assert derive_texts(characters, "kaa kssaa", features)["kssaa"] == "క్షా"


def test_virama_before_a_vowel_sign_is_rejected():
    characters = {"က": "ka", "\u1039": "virama", "\u102f": "u"}
    features = (
        "feature blws { sub virama u by tall; } blws; feature calt { sub ka u' by tall; } calt;"
    )
    assert derive_texts(characters, "tall", features)["tall"] == "\u102f"


KANNADA = {"ಕ": "ka", "ಷ": "ssa", "್": "virama", "\u0951": "udatta"}
SWAP_FEATURES = """
feature blwf { sub ssa virama by below; } blwf;
lookup SWAP { sub udatta by below; sub below by udatta; sub low by udatta; } SWAP;
lookup SWAP_LOW { sub udatta by low; } SWAP_LOW;
feature blws { sub ka below' by low; } blws;
feature psts {
    sub udatta' lookup SWAP below' lookup SWAP; sub udatta' lookup SWAP_LOW low' lookup SWAP;
} psts;
"""


def test_glyphs_that_are_swapped_keep_their_texts():
    derived = derive_texts(KANNADA, "below low", SWAP_FEATURES)
    assert derived["below"] == derived["low"] == "್ಷ"


def test_ligature_takes_precedence_over_contextual_substitution():
    features = (
        "feature abvs { sub e dot by both; } abvs; feature pres { sub e dot' by both; } pres;"
    )
    assert derive_texts({"े": "e", "ं": "dot"}, "both", features)["both"] == "ें"


@pytest.mark.parametrize(
    ("characters", "feature", "rule", "text"),
    [
        (KANNADA, "akhn", "ka ssa virama", "ಕ್ಷ"),
        ({"\u0ec8": "tone", "\u0ecd": "ring"}, "liga", "tone ring", "\u0ecd\u0ec8"),
        ({"\u0ddd": "oo"}, "pstf", "oo", "\u0dcf\u0dca"),
    ],
)
def test_derived_text_is_in_logical_order(characters, feature, rule, text):
    features = f"feature {feature} {{ sub {rule} by made; }} {feature};"
    assert derive_texts(characters, "made", features)["made"] == text


def test_inserted_glyph_gets_no_text():
    assert "pad" not in derive_texts({"ဦ": "uu"}, "pad", "feature ccmp { sub uu by pad uu; } ccmp;")


def test_empty_alternate_in_a_subset_is_not_a_discontiguous_ligature():
    """The alternate of the dot is blank here only because the subset does not use it."""
    features = f"""{HOST_LOOKUP} {BLANK_LOOKUP} feature pres {{
        sub i' lookup HOST ka' dot' lookup BLANK; sub i' lookup HOST ka; }} pres;"""
    assert derive_texts(MERGE_CHARACTER_MAP, "both space", features)["both"] == "ि"


def test_space_used_as_a_placeholder_keeps_its_text():
    assert (
        derive_texts(MERGE_CHARACTER_MAP | {" ": "space"}, "both", MERGE_FEATURES[0])["space"]
        == " "
    )


@pytest.mark.parametrize("features", MERGE_FEATURES)
def test_a_sign_that_a_left_vowel_draws_is_read_once(features):
    names = [*MERGE_CHARACTER_MAP.values(), "both", "space"]
    data = outline_fonts.build_outline_program(names, MERGE_CHARACTER_MAP, features=features)
    glyphs = shape_text("किं", data)
    assert glyphs == [4, 2, 5]
    derived = derive_glyph_texts(data, dict(enumerate(MERGE_CHARACTER_MAP, 1)))
    assert [derived[glyph] for glyph in glyphs] == ["िं", "क", ""]


def test_split_vowel_is_recomposed():
    assert (
        extract_glyph_text([GLYPH_IDS[name] for name in ("sa", "aa", "e_reph")], build_program())
        == "र्सो"
    )


def test_text_length_is_limited_but_chain_length_is_not():
    names = [f"g{number}" for number in range(30)]
    pairs = list(pairwise(["a", *names]))
    chain = "".join(f"sub {old} by {new};" for old, new in pairs)
    assert (
        derive_texts({"a": "a"}, " ".join(names), f"feature salt {{ {chain} }} salt;")["g29"] == "a"
    )
    doubling = "".join(f"sub {old} {old} by {new};" for old, new in pairs)
    derived = derive_texts({"a": "a"}, " ".join(names), f"feature liga {{ {doubling} }} liga;")
    assert max(map(len, derived.values())) == 16


def test_only_auto_reads_gsub():
    assert (
        extract_glyph_text([GLYPH_IDS["f_i"]], build_program(), mode="strict")
        == REPLACEMENT_CHARACTER
    )


def test_gsub_of_a_renumbered_subset_is_ignored():
    data = bytearray(build_program())
    maxp = struct.unpack_from(">L", data, data.index(b"maxp") + 8)[0]
    struct.pack_into(">H", data, maxp + 4, GLYPH_IDS["f_i"] + 1)
    assert (
        extract_glyph_text([GLYPH_IDS["f"], GLYPH_IDS["f_i"]], bytes(data))
        == f"f{REPLACEMENT_CHARACTER}"
    )


@pytest.mark.slow
def test_repeated_subtables_exceed_the_entry_limit():
    coverage = struct.pack(">5H", 2, 1, 0, 65535, 0)
    lookup = struct.pack(">3H", 1, 0, 99) + struct.pack(">H", 6 + 2 * 99) * 99
    table = struct.pack(">L5H", 0x10000, 0, 0, 10, 1, 4) + lookup + struct.pack(">3H", 1, 6, 1)
    table += coverage
    data = struct.pack(">LH6x4sLLL", 0x10000, 1, b"GSUB", 0, 28, len(table)) + table
    with pytest.raises(OverflowError, match="entries in GSUB"):
        derive_glyph_texts(data, {1: "a"})


# Word pairs the glyphs of दि and र्त in visual order (ि द, and त reph) with the characters in
# logical order.
WORD_TO_UNICODE = {
    "ii.wide": "द",
    "da": "ि",
    "na": "न",
    "ta": "र्",
    "reph": "त",
    "space": " ",
    "kssa": "क्ष",
}


@pytest.mark.parametrize("script", ["deva", None])
def test_word_to_unicode_is_rejected_with_or_without_gsub(script):
    text = "दिन नर्त क्ष"
    assert (
        extract_glyph_text(
            shape_text(text, build_program()), build_program(script), WORD_TO_UNICODE
        )
        == text
    )


@pytest.mark.parametrize(
    "mapped_texts", [{"tra": "ि"}, {"tra": "न"}, {"tra": "े"}, {"tra": " "}, {"ra.below": "न"}]
)
def test_rejected_mapping_without_an_alternative_is_unmapped(mapped_texts):
    [name] = mapped_texts
    assert (
        extract_glyph_text([GLYPH_IDS[name]], build_program(None), WORD_TO_UNICODE | mapped_texts)
        == REPLACEMENT_CHARACTER
    )


def test_to_unicode_consistent_with_cmap_is_accepted():
    assert (
        extract_glyph_text(
            [GLYPH_IDS["da"], GLYPH_IDS["tra"]], build_program(), {"da": "द", "tra": "न"}
        )
        == "दन"
    )


@pytest.mark.may_warn("Could not get FontBBox")
def test_report_includes_the_rejected_mapping():
    data = build_shaped_pdf([GLYPH_IDS["da"]], build_program(), WORD_TO_UNICODE)
    [glyph] = inspect_fonts(io.BytesIO(data)).fonts[0].glyphs
    assert (glyph.text, glyph.source, glyph.overruled) == ("द", "font-program", "ि")
    assert glyph.reason in run_cli("explain", "-", input=data).stdout.decode()
