"""Font programs with real outlines, and font dictionaries that embed them."""

import io
import random

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.eexec import encrypt
from fontTools.misc.psCharStrings import T1CharString
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from tests.support.builder import Stream, build_composite_font, build_type1_header, wrap_cmap

# किं: GSUB merges the anusvara into the vowel's glyph and blanks its own, in one lookup or two.
MERGE_CHARACTER_MAP = {"ि": "i", "क": "ka", "ं": "dot"}
HOST_LOOKUP, BLANK_LOOKUP = (
    "lookup HOST { sub i by both; } HOST;",
    "lookup BLANK { sub dot by space; } BLANK;",
)
MERGE_FEATURES = [
    f"{HOST_LOOKUP} {BLANK_LOOKUP}"
    "feature calt { sub i' lookup HOST ka' dot' lookup BLANK; } calt;",
    "feature calt { lookup A { sub i' ka dot by both; } A;"
    "lookup B { sub both ka dot' by space; } B; } calt;",
]
MERGE_FEATURES = [f"languagesystem dev2 dflt; {features}" for features in MERGE_FEATURES]


def generate_polygon(shape):
    """Return a polygon in thousandths of an em, seeded by the string `shape`."""
    if shape == "bar":
        return [(50, 0), (50, 700), (130, 700), (130, 0)]
    rng = random.Random(shape)
    return [(rng.randrange(-100, 400), rng.randrange(700)) for _ in range(7)]


def generate_advance(shape):
    return random.Random(shape).randrange(400, 900)


def draw_shape(shape, pen, scale=1):
    if shape == "space":
        return
    first, *rest = ((x * scale, y * scale) for x, y in generate_polygon(shape))
    pen.moveTo(first)
    for point in rest:
        pen.lineTo(point)
    if shape != "bar":
        pen.qCurveTo((450 * scale, 300 * scale), (420 * scale, 30 * scale))
    pen.closePath()


def build_outline_program(
    shapes, characters=(), *, name="Boxes", cff=False, em=1000, features="", parts=()
):
    """`shapes` maps glyph names to shapes, or lists names that are their own shapes.

    A glyph in `parts` is a composite of that other glyph.
    """
    shapes = shapes if isinstance(shapes, dict) else {shape: shape for shape in shapes}
    shapes, scale = {".notdef": "space", **shapes}, em / 1000
    builder = FontBuilder(em, isTTF=not cff)
    builder.setupGlyphOrder(list(shapes))
    builder.setupCharacterMap({ord(c): glyph for c, glyph in dict(characters).items()})
    glyphs, metrics = {}, {}
    for glyph, shape in shapes.items():
        width = round(generate_advance(shape) * scale)
        pen = T2CharStringPen(width, None) if cff else TTGlyphPen(shapes)
        if glyph in parts:
            pen.addComponent(parts[glyph], (1, 0, 0, 1, 0, 0))
        else:
            draw_shape(shape, pen, scale)
        glyphs[glyph] = pen.getCharString() if cff else pen.glyph()
        left = 0 if shape == "space" else min(x for x, _ in generate_polygon(shape))
        metrics[glyph] = width, round(left * scale)
    if cff:
        builder.setupCFF(name, {}, glyphs, {})
    else:
        builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader()
    builder.setupNameTable({"psName": name})
    builder.setupPost(keepGlyphNames=bool(characters) and not cff)
    if features:
        builder.addOpenTypeFeatures(features)
    builder.save(out := io.BytesIO())
    return out.getvalue()


def build_type1_outline_program(shapes):
    """Return a Type 1 program with the glyphs g0, g1, ... drawn from `shapes`."""
    private = b"four/lenIV 4 def "
    for number, shape in enumerate(shapes):
        draw_shape(shape, pen := T2CharStringPen(None, None))
        operators = pen.getCharString(optimize=False).program
        glyph = T1CharString(
            program=[0, generate_advance(shape), "hsbw", *operators[:-1], "closepath", "endchar"]
        )
        glyph.compile()
        code = encrypt(b"four" + glyph.bytecode, 4330)[0]
        private += b"/g%d %d RD %s ND\n" % (number, len(code), code)
    return b"%!PS-AdobeFont-1.0: Boxes\ncurrentfile eexec\n" + encrypt(private, 55665)[0]


def build_embedded_font(data, mappings=(), name="Boxes"):
    """Return the objects of a composite font whose CIDs are the glyph indices of `data`."""
    pairs = " ".join(
        f"<{c:04x}> <{t.encode('utf-16-be').hex()}>" for c, t in dict(mappings).items()
    )
    font = build_composite_font("/ToUnicode 7 0 R", "/FontDescriptor<</Flags 4/FontFile2 6 0 R>>")
    to_unicode = Stream(wrap_cmap(f"{len(mappings)} beginbfchar {pairs} endbfchar"))
    return font.replace("Boxes", name), Stream(data), to_unicode


def encode_cids(*numbers):
    return b"".join(number.to_bytes(2, "big") for number in numbers)


def build_type1_program(glyphs):
    private = b"junk"
    for name, program in glyphs.items():
        string = T1CharString(program=[*program, "endchar"])
        string.compile()
        code = encrypt(b"junk" + string.bytecode, 4330)[0]
        private += b"/%s %d RD %s ND\n" % (name.encode(), len(code), code)
    matrix = b"/FontMatrix [0.0005 0 0 0.0005 0 0] def\n/FontName"
    header = build_type1_header({ord(name): name for name in "ABCD"}).replace(b"/FontName", matrix)
    return header + encrypt(private, 55665)[0]
