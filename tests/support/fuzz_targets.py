"""One target for each parser: a function of bytes that must never raise.

The property tests and tools/fuzz.py share these.
"""

import struct
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

from pdfminer.pdftypes import PDFObjRef
from pdfminer.psparser import LIT

from pdfminer_differences import (
    Options,
    extract_blocks,
    extract_chunks,
    extract_tables,
    extract_text,
    glyph_name_to_unicode,
    patch,
)
from pdfminer_differences.cli.encoding import read_char_map
from pdfminer_differences.content.field_layout import lay_out_value
from pdfminer_differences.data.unicode import is_valid_character
from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.fonts import code_pages
from pdfminer_differences.fonts.cmaps.cid_encoding import CidEncoding
from pdfminer_differences.fonts.cmaps.to_unicode import ToUnicode
from pdfminer_differences.fonts.programs import sfnt, truetype, type1
from pdfminer_differences.fonts.programs.glyph_sets import (
    MAX_GLYPH_STEPS,
    OutlineReader,
    load_glyph_set,
)
from pdfminer_differences.fonts.programs.gsub import derive_glyph_texts
from pdfminer_differences.fonts.programs.outline_fingerprint import compute_fingerprint
from pdfminer_differences.fonts.programs.sfnt import is_sfnt
from pdfminer_differences.pdf.budget import WorkBudget
from pdfminer_differences.pdf.ccitt import decode_group4
from pdfminer_differences.pdf.form_fields import FieldValueReader, FormField
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.xref_recovery import ObjectScan
from tests.support.builder import Stream, build_composite_font, build_pdf, build_simple_font
from tests.support.extraction import load_font, open_document
from tests.support.letter_pages import build_letter_pdf
from tests.support.outline_fonts import build_embedded_font, encode_cids
from tests.support.outline_fonts import build_outline_program as outline_program

CODES = bytes([0, 1, 2, 3, 12, 32, 65, 66, 97, 101, 128, 255])
# The glyph texts of the seeds' shaped font, and a ToUnicode that is mispaired like Word's.
SHAPED_GLYPH_TEXTS = {1: "ि", 2: "क", 3: "ं"}
MISPAIRED_TO_UNICODE = {1: "क", 2: "ि", 4: "ि", 5: "क", 6: " "}
SUBSET_PROGRAM = outline_program(["both", "ka", "space"])
CODE_PAGES = ("gbk", "cp950", "cp932", "cp949", "gb18030", "cp1258", "utf-8", "utf-16-be")


def check_font(font, data=CODES):
    for cid in font.decode(data):
        text = font.to_unichr(cid)
        assert isinstance(font.char_width(cid), float)
        text.encode()
        if font.options.mode == "auto":
            assert all(is_valid_character(c) and c >= " " for c in text)


def check_to_unicode(data):
    with suppress(OverflowError):  # a limit is exceeded
        parsed = ToUnicode(data)
        assert all(isinstance(parsed.get(code), str | None) for code in CODES)


def check_encoding_cmap(data):
    with suppress(OverflowError):
        encoding = CidEncoding(data=data)
        for code, cid in encoding.split(CODES + data[:16]):
            assert min(code, cid, encoding.get_cid(code)) >= 0


def check_program(data):
    """Load `data` as Type 1, CFF or TrueType, according to its first bytes."""
    stream = Stream(data)
    check_font(
        load_font(build_simple_font(descriptor="/Flags 4/FontFile 6 0 R", widths={65: 500}), stream)
    )
    check_font(load_font(build_composite_font("", "/FontDescriptor<</FontFile2 6 0 R>>"), stream))


def check_font_tables(data):
    """Call the font program parsers directly, so that no font catches their exceptions."""
    assert all(isinstance(part, dict) for part in type1.read_charstrings(data))
    if is_sfnt(data):
        with suppress(struct.error, OverflowError):  # truncated, or a limit is exceeded
            assert all(isinstance(table, dict) for table in truetype.read_glyph_tables(data))


def check_type1_encoding(data):
    with suppress(OverflowError):
        names = type1.read_encoding(data)
        assert isinstance(names, Mapping | None)
        assert all(0 <= code < 256 and name for code, name in (names or {}).items())


def check_cmap_subtable(data):
    with suppress(OverflowError):
        pairs = truetype.read_cmap_subtable(data)
        assert len(pairs) <= truetype.MAX_CMAP_ENTRIES
        assert all(pairs.values())
    with suppress(OverflowError):
        assert all(code < 1 << 24 for code, _ in truetype._read_format_14(data))


def call_or_none(parse):
    """Call a parser based on fontTools, whose arbitrary exceptions the package also catches."""
    try:
        return parse()
    except MemoryError:
        raise
    except Exception:
        return None


def check_gsub(data):
    texts = call_or_none(lambda: derive_glyph_texts(data, SHAPED_GLYPH_TEXTS)) or {}
    assert all(set(text) <= set(SHAPED_GLYPH_TEXTS.values()) for text in texts.values())
    check_font(load_font(*build_embedded_font(data, MISPAIRED_TO_UNICODE)), encode_cids(*range(8)))


def check_outlines(data):
    glyphs = call_or_none(lambda: load_glyph_set(data))
    for key in (call_or_none(glyphs.list_non_blank) or [])[:8] if glyphs else []:
        if outline := call_or_none(partial(compute_fingerprint, partial(glyphs.draw, key))):
            assert len(outline.points) <= 3 * MAX_GLYPH_STEPS
        if drawing := call_or_none(lambda key=key: OutlineReader(data).draw(key)):
            assert len(drawing.paths[0].segments) <= MAX_GLYPH_STEPS


def check_font_file(data):
    with suppress(struct.error, ValueError):  # truncated, or not a font
        for number in range(sfnt.count_faces(BytesIO(data))):
            tables = sfnt.SfntReader(BytesIO(data), number)
            assert all(len(part) <= 0xFFFF for part in tables.read_metrics())
            assert len(tables.read_glyph_offsets()) <= 0x10000
            assert all(len(name) < 256 for name in tables.read_names())
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, "font.ttf")).write_bytes(data)
        with suppress(ValueError):  # the documented error for a file that is not a font
            Options(reference_fonts=path)
        check_font(
            load_font(*build_embedded_font(SUBSET_PROGRAM), reference_fonts=directory),
            encode_cids(1, 2, 3),
        )


def check_code_page(data):
    codec = CODE_PAGES[sum(data[:1]) % len(CODE_PAGES)]
    encoded_codes = [
        code_pages.get_code_bytes(code) for code in code_pages.split_codes(codec, data[1:])
    ]
    assert b"".join(encoded_codes) == data[1:]
    assert all(code_pages.decode_printable(encoded, codec) != "" for encoded in encoded_codes)


def check_field(data):
    """`data` is a default appearance string, a newline and the field's value."""
    style, _, text = data.partition(b"\n")
    for subtype in ("Widget", "FreeText"):
        entries = {"Subtype": LIT(subtype), "FT": LIT("Tx"), "DA": style, "V": text}
        values = FieldValueReader(ObjectResolver(FontDiagnostics()), WorkBudget("fields", 10**9))
        value = FormField(values, entries | {"RC": text}, {}).read_value()
        assert 0 <= value.font_size < float("inf")
        glyphs = lay_out_value(value, 200, 40, (1, 0, 0, 1, 0, 0))
        assert all(-1 < glyph.x0 < 201 for glyph in glyphs)


def check_content(data):
    form = Stream(b"/F 9 Tf (x) Tj", "/Subtype/Form/BBox[0 0 99 99]")
    file = build_pdf(
        data.decode("latin-1"), build_simple_font(), form, resources="/XObject<</X 6 0 R>>"
    )
    assert extract_text(BytesIO(file)).endswith("\f")


def check_document(data):
    """`data` is a content stream that goes through tables, blocks, Markdown and chunks."""
    content = data.decode("latin-1")
    file = build_letter_pdf([content, content])
    assert all(
        len(chunk.text) <= 200 for chunk in extract_chunks(BytesIO(file), max_characters=200)
    )
    for table in extract_tables(BytesIO(file)):
        assert len(set(map(len, table.to_rows()))) == 1


def check_page_objects(data):
    """Each line of `data` is an object: a link, structure elements, a pattern and an ExtGState."""
    objects = (data.decode("latin-1").split("\n") + ["null"] * 7)[:7]
    content = "/Pattern cs /P scn 0 0 99 99 re f 0 g /G gs /TD<</MCID 0>>BDC BT /Plain 9 Tf"
    content += " 72 600 Td (Rope) Tj 90 0 Td (12) Tj -90 -12 Td (Tar) Tj 90 0 Td (7) Tj ET EMC"
    resources = "/Resources<</Font<</Plain 5 0 R>>/Pattern<</P 11 0 R>>/ExtGState<</G 12 0 R>>>>"
    file = build_letter_pdf(
        [content],
        *objects[:5],
        Stream(b"BT /Plain 9 Tf (x) Tj ET", objects[5]),
        objects[6],
        catalog="/StructTreeRoot 7 0 R",
        page=f"/Annots[6 0 R]/StructParents 0{resources}",
    )
    assert all(block.page == 1 for block in extract_blocks(BytesIO(file)))


def check_group4(data):
    width = sum(data[:1]) + 1
    with suppress(ValueError):  # invalid data
        rows = decode_group4(data[1:], width, 20, is_byte_aligned=width % 2 == 0)
        assert len(rows) <= 20 * -(-width // 8)


def check_png_predictor(data):
    colors, columns = sum(data[:1]) % 4 + 1, sum(data[1:2]) + 1
    parameters = f"/DecodeParms<</Predictor 12/Colors {colors}/Columns {columns}>>"
    stream = Stream(zlib.compress(data[2:]), f"/Filter/Fl{parameters}")
    check_font(load_font(build_simple_font("/ToUnicode 6 0 R", widths={}), stream), b"A")


def check_glyph_procedure(data):
    font = "<</Subtype/Type3/Encoding<</Differences[65/x1]>>/CharProcs<</x1 6 0 R>>>>"
    check_font(load_font(font, Stream(data), recover=True), b"A")


def check_stream_filters(data):
    filters = ("/Fl", "/LZW", "/RL", "/A85", "/AHx", "[/A85/Fl]")
    stream = Stream(data[1:], f"/Filter {filters[sum(data[:1]) % len(filters)]}")
    check_font(load_font(build_simple_font("/ToUnicode 6 0 R", widths={}), stream), b"A")


def check_glyph_names(data):
    names = data.split(b"/")[:20]
    for name in names:
        (glyph_name_to_unicode(name.decode("latin-1")) or "").encode()
    encoded_names = "".join("/" + "".join(f"#{byte:02x}" for byte in name) for name in names)
    for mode in ("auto", "pdftotext"):
        font = f"<</Subtype/Type3/Widths[5 6 7 8]/Encoding<</Differences[0{encoded_names}]>>>>"
        check_font(load_font(font, mode=mode))


def check_user_files(data):
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, "typed")).write_bytes(data)
        with suppress(ValueError):  # the documented error for invalid input
            Options(overrides=path)
        with suppress(ValueError):
            read_char_map(str(path))


def check_rescan(data):
    scan = ObjectScan(data, partial(PDFObjRef, None))
    offsets = [entry.offset for entry in scan.objects]
    assert offsets == sorted(set(offsets))
    with patch():
        document = call_or_none(lambda: open_document(data))  # pdfminer's constructor raises too
    for entry in scan.objects[:50] if document else ():
        call_or_none(partial(document.getobj, entry.object_id))


PARSERS = {
    parser.__name__.removeprefix("check_"): parser
    for parser in (
        check_to_unicode,
        check_encoding_cmap,
        check_program,
        check_font_tables,
        check_type1_encoding,
        check_cmap_subtable,
        check_gsub,
        check_outlines,
        check_font_file,
        check_code_page,
        check_field,
        check_content,
        check_document,
        check_page_objects,
        check_group4,
        check_png_predictor,
        check_glyph_procedure,
        check_stream_filters,
        check_glyph_names,
        check_user_files,
        check_rescan,
    )
}
