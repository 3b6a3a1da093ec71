"""Builds PDFs in which only glyph shapes identify the text: codes are random, names meaningless.

The font families are not in the shape model's training set.
"""

import io
import random
import sys
from collections.abc import Callable
from pathlib import Path

import freetype
from fontTools.fontBuilder import FontBuilder
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString
from fontTools.pens.basePen import BasePen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

sys.path.append(str(Path(__file__).parents[1]))
from tests.support.builder import Stream, build_flate_stream, build_pdf

FONTS = Path("/usr/share/fonts")
FONT_SIZE, LEADING, PIXELS_PER_EM = 12, 16, 50


def shuffle_codes(file: str, text: str) -> dict[str, int]:
    """Return a random code for each character of `text`, seeded by `file`. Tests use it too."""
    characters = sorted(set(text) - {"\n"})
    random.Random(file).shuffle(characters)
    return {character: code for code, character in enumerate(characters, 1)}


class Subset:
    """A font's glyphs for one text, in 1000 units to the em, under codes from 1."""

    def __init__(self, file: str, text: str) -> None:
        self.path = next(FONTS.rglob(file))
        font = TTFont(self.path)
        self._glyphs, self._cmap = font.getGlyphSet(), font.getBestCmap()
        self._scale = 1000 / font["head"].unitsPerEm
        self.lines = [line[::-1] if "א" <= line[0] <= "ת" else line for line in text.splitlines()]
        self.codes = shuffle_codes(file, text)
        self.names = {character: f"p{code:02}" for character, code in self.codes.items()}
        self.widths = {c: round(self._get_glyph(c).width * self._scale) for c in self.codes}

    def _get_glyph(self, character: str):
        return self._glyphs[self._cmap[ord(character)]]

    def get_path_operations(self, character: str) -> list[tuple[str, list[int]]]:
        pen = _OperationPen(self._glyphs)
        self._get_glyph(character).draw(TransformPen(pen, (self._scale, 0, 0, self._scale, 0, 0)))
        return pen.operations

    def draw(self, character: str, pen):
        methods = {"m": pen.moveTo, "l": pen.lineTo, "c": pen.curveTo, "h": pen.closePath}
        for operator, numbers in self.get_path_operations(character):
            methods[operator](*zip(numbers[::2], numbers[1::2], strict=True))
        return pen

    def format_content(self, digits: int = 2) -> str:
        rows = ("".join(f"{self.codes[c]:0{digits}x}" for c in line) for line in self.lines)
        return (
            f"BT /F {FONT_SIZE} Tf {LEADING} TL 20 190 Td "
            + "".join(f"<{r}>' " for r in rows)
            + "ET"
        )

    def format_entries(self, widths=None, encoding: bool = True) -> str:
        array = " ".join(map(str, widths or self.widths.values()))
        names = f"/Encoding<</Differences[1/{'/'.join(self.names.values())}]>>" * encoding
        return f"/Type/Font/FirstChar 1/LastChar {len(self.codes)}/Widths[{array}]{names}"


class _OperationPen(BasePen):
    def __init__(self, glyphs) -> None:
        super().__init__(glyphs)
        self.operations: list[tuple[str, list[int]]] = []

    def _add(self, operator: str, *points) -> None:
        self.operations.append((operator, [round(number) for point in points for number in point]))

    def _moveTo(self, point) -> None:
        self._add("m", point)

    def _lineTo(self, point) -> None:
        self._add("l", point)

    def _curveToOne(self, *points) -> None:
        self._add("c", *points)

    def _closePath(self) -> None:
        self._add("h")


def format_descriptor(key: str) -> str:
    metrics = "/FontBBox[0 -250 1000 900]/Ascent 800/Descent -200/ItalicAngle 0/StemV 80"
    return f"/BaseFont/Scrambled/FontDescriptor<</FontName/Scrambled/Flags 4{metrics}/{key} 6 0 R>>"


def build_type1_pdf(subset: Subset) -> bytes:
    private = b"dup/Private 5 dict dup begin/lenIV 4 def/BlueValues[]def/password 5839 def\n"
    private += b"2 index/CharStrings 256 dict dup begin\n"
    for character, name in [(" ", ".notdef"), *subset.names.items()]:
        program, x, y = [0, subset.widths[character], "hsbw"], 0, 0
        for operator, numbers in subset.get_path_operations(character):
            for new_x, new_y in zip(numbers[::2], numbers[1::2], strict=True):
                program += new_x - x, new_y - y
                x, y = new_x, new_y
            program.append(
                {"m": "rmoveto", "l": "rlineto", "c": "rrcurveto", "h": "closepath"}[operator]
            )
        charstring = T1CharString(program=[*program, "endchar"])
        charstring.compile()
        code = eexec.encrypt(b"1234" + charstring.bytecode, 4330)[0]
        private += b"/%s %d RD %s ND\n" % (name.encode(), len(code), code)
    header = (
        b"%!PS-AdobeFont-1.0: Scrambled\n9 dict begin/FontName/Scrambled def/FontType 1 def\n"
        b"/PaintType 0 def/FontMatrix[0.001 0 0 0.001 0 0]def/FontBBox{0 -250 1000 900}def\n"
        b"/Encoding StandardEncoding def currentdict end\ncurrentfile eexec\n"
    )
    cipher = eexec.encrypt(b"abcd" + private + b"end end\nmark currentfile closefile\n", 55665)[0]
    stream = Stream(header + cipher, f"/Length1 {len(header)}/Length2 {len(cipher)}/Length3 0")
    font = f"<</Subtype/Type1{subset.format_entries()}{format_descriptor('FontFile')}>>"
    return build_pdf(subset.format_content(), font, stream)


def _create_font_builder(subset: Subset, is_truetype: bool) -> FontBuilder:
    builder = FontBuilder(1000, isTTF=is_truetype)
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder([".notdef", *subset.names.values()])
    return builder


def build_cff_pdf(subset: Subset) -> bytes:
    builder = _create_font_builder(subset, False)
    pairs = [(" ", ".notdef"), *subset.names.items()]
    pens = {name: subset.draw(c, T2CharStringPen(subset.widths[c], None)) for c, name in pairs}
    builder.setupCFF("Scrambled", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    stream = Stream(builder.font["CFF "].compile(builder.font), "/Subtype/Type1C")
    font = f"<</Subtype/Type1{subset.format_entries()}{format_descriptor('FontFile3')}>>"
    return build_pdf(subset.format_content(), font, stream)


def _build_truetype_program(subset: Subset) -> Stream:
    from fontTools.pens.cu2quPen import Cu2QuPen

    builder, glyphs, metrics = _create_font_builder(subset, True), {}, {}
    for character, name in [(" ", ".notdef"), *subset.names.items()]:
        pen = TTGlyphPen(None)
        subset.draw(character, Cu2QuPen(pen, 1))
        glyphs[name] = pen.glyph()
        left = min((x for x, _ in glyphs[name].coordinates), default=0)
        metrics[name] = subset.widths[character], left
    builder.setupCharacterMap({})
    table = CmapSubtable.newSubtable(6)
    table.platformID, table.platEncID, table.language = 1, 0, 0
    table.cmap = {code: subset.names[character] for character, code in subset.codes.items()}
    builder.font["cmap"].tables = [table]
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader()
    builder.save(output := io.BytesIO())
    return build_flate_stream(output.getvalue())


def build_truetype_pdf(subset: Subset) -> bytes:
    entries = subset.format_entries(encoding=False)
    font = f"<</Subtype/TrueType{entries}{format_descriptor('FontFile2')}>>"
    return build_pdf(subset.format_content(), font, _build_truetype_program(subset))


def build_composite_pdf(subset: Subset) -> bytes:
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/Scrambled/Encoding/Identity-H/DescendantFonts[<<"
        f"/Type/Font/Subtype/CIDFontType2/CIDToGIDMap/Identity{format_descriptor('FontFile2')}"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        f"/W[1[{' '.join(map(str, subset.widths.values()))}]]>>]>>"
    )
    return build_pdf(subset.format_content(digits=4), font, _build_truetype_program(subset))


def _build_type3_pdf(
    subset: Subset, content: str, unit: float, widths, procedures: list[bytes]
) -> bytes:
    references = "".join(f"/{name} {n} 0 R" for n, name in enumerate(subset.names.values(), 6))
    font = (
        f"<</Subtype/Type3/FontBBox[0 0 0 0]/FontMatrix[{unit} 0 0 {unit} 0 0]"
        f"{subset.format_entries(widths)}/CharProcs<<{references}>>>>"
    )
    return build_pdf(content, font, *map(build_flate_stream, procedures))


def build_type3_path_pdf(subset: Subset) -> bytes:
    procedures = []
    for character, width in subset.widths.items():
        operations = [
            f"{' '.join(map(str, numbers))} {op}"
            for op, numbers in subset.get_path_operations(character)
        ]
        procedures.append(
            "\n".join([f"{width} 0 d0", *operations, "f" * bool(operations)]).encode()
        )
    return _build_type3_pdf(subset, subset.format_content(), 0.001, None, procedures)


def _render_bitmap_procedure(
    subset: Subset, character: str, advance: int, baseline_shift: int = 0
) -> bytes:
    face = freetype.Face(str(subset.path))
    face.set_pixel_sizes(PIXELS_PER_EM, PIXELS_PER_EM)
    face.load_char(
        character,
        freetype.FT_LOAD_RENDER | freetype.FT_LOAD_TARGET_MONO | freetype.FT_LOAD_NO_HINTING,
    )
    bitmap, left = face.glyph.bitmap, face.glyph.bitmap_left
    width, height, bottom = (
        bitmap.width,
        bitmap.rows,
        face.glyph.bitmap_top - bitmap.rows - baseline_shift,
    )
    data, stride = bytes(bitmap.buffer), (width + 7) // 8
    rows = b"".join(data[y * bitmap.pitch :][:stride] for y in range(height))
    header = f"{advance} 0 {left} {bottom} {left + width} {bottom + height} d1\n"
    image = f"{width} 0 0 {height} {left} {bottom} cm\nBI/IM true/W {width}/H {height}/D[1 0]/F/AHx"
    return (header + f"{image} ID {rows.hex()}>\nEI\n" * (character != " ")).encode()


def build_type3_bitmap_pdf(subset: Subset) -> bytes:
    widths = {character: round(w * PIXELS_PER_EM / 1000) for character, w in subset.widths.items()}
    procedures = [
        _render_bitmap_procedure(subset, character, width) for character, width in widths.items()
    ]
    return _build_type3_pdf(
        subset, subset.format_content(), 1 / PIXELS_PER_EM, widths.values(), procedures
    )


def build_renumbered_pdf(subset: Subset) -> bytes:
    """Return a bitmap font PDF like old Ghostscript's: no spaces, advances or common baseline."""
    baseline_shifts = {character: -(code * 7 % 40) for character, code in subset.codes.items()}
    procedures = [
        _render_bitmap_procedure(subset, character, 0, baseline_shift)
        for character, baseline_shift in baseline_shifts.items()
    ]
    content, pixel_size = "BT /F 1 Tf\n", FONT_SIZE / PIXELS_PER_EM
    for row, line in enumerate(subset.lines, 1):
        x = 20.0
        for character in line:
            y = 190 - row * LEADING + baseline_shifts[character] * pixel_size
            if character != " ":
                content += f"{pixel_size} 0 0 {pixel_size} {x:.2f} {y:.2f} Tm "
                content += f"<{subset.codes[character]:02x}> Tj\n"
            x += subset.widths[character] * FONT_SIZE / 1000
    return _build_type3_pdf(subset, content + "ET", 1, [0] * len(baseline_shifts), procedures)


KINDS: dict[str, tuple[Callable[[Subset], bytes], str]] = {
    "type1": (build_type1_pdf, "GenBasR.ttf"),
    "cff": (build_cff_pdf, "Cabin-Regular.otf"),
    "truetype": (build_truetype_pdf, "PTF55F.ttf"),
    "cyrillic": (build_composite_pdf, "PTS55F.ttf"),
    "greek": (build_composite_pdf, "Go-Regular.ttf"),
    "chinese": (build_composite_pdf, "LXGWWenKai-Regular.ttf"),
    "japanese": (build_type3_path_pdf, "HanaMinA.ttf"),
    "korean": (build_truetype_pdf, "batang.ttf"),
    "hebrew": (build_composite_pdf, "SILEOT.ttf"),
    "armenian": (build_cff_pdf, "NotoSerifArmenian-Regular.ttf"),
    "georgian": (build_truetype_pdf, "NotoSerifGeorgian-Regular.ttf"),
    "thai": (build_composite_pdf, "Kinnari.ttf"),
    "paths": (build_type3_path_pdf, "PTS75F.ttf"),
    "bitmaps": (build_type3_bitmap_pdf, "GenBkBasR.ttf"),
    "renumbered": (build_renumbered_pdf, "PTF55F.ttf"),
}

if __name__ == "__main__":
    source = Path(sys.argv[1])
    build, file = KINDS[source.stem.removeprefix("scrambled-")]
    source.with_suffix(".pdf").write_bytes(build(Subset(file, source.read_text("utf-8"))))
