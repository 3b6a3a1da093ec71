"""Builds minimal PDFs, font dictionaries and font programs, including malformed ones."""

import io
import zlib
from dataclasses import dataclass
from hashlib import md5
from itertools import accumulate

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pdfminer.arcfour import Arcfour
from pdfminer.pdfdocument import PDFStandardSecurityHandler

FONT_OBJECT = 5


@dataclass
class Stream:
    data: bytes
    entries: str = ""

    def __bytes__(self):
        head = f"<</Length {len(self.data)} {self.entries}>>\nstream\n"
        return head.encode() + self.data + b"\nendstream"


def build_flate_stream(data):
    return Stream(zlib.compress(data), "/Filter/FlateDecode")


def build_pdf(content, font, *objects, resources="", more_pages=()):
    """Return a PDF with a page for `content` and for each item of `more_pages`.

    The resource /F is `font`, and `objects` are numbered from 6.
    """

    def build_page_objects(number, content):
        return [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 6000 200]/Contents {number + 1} 0 R"
            f"/Resources<</Font<</F {FONT_OBJECT} 0 R"
            f"/Plain<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>{resources}>>>>",
            Stream(content.encode("latin-1")),
        ]

    extra_pages = {
        FONT_OBJECT + 1 + len(objects) + 2 * n: page_content
        for n, page_content in enumerate(more_pages)
    }
    kids = " ".join(f"{number} 0 R" for number in (3, *extra_pages))
    bodies = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {1 + len(extra_pages)}>>",
        *build_page_objects(3, content),
        font,
        *objects,
        *(
            body
            for number, page_content in extra_pages.items()
            for body in build_page_objects(number, page_content)
        ),
    ]
    out = bytearray(b"%PDF-1.7\n")
    offsets = []
    for number, body in enumerate(bodies, 1):
        offsets.append(len(out))
        data = body.encode("latin-1") if isinstance(body, str) else bytes(body)
        out += b"%d 0 obj\n%s\nendobj\n" % (number, data)
    start, size = len(out), len(bodies) + 1
    out += b"xref\n0 %d\n0000000000 65535 f \n" % size
    out += b"".join(b"%010d 00000 n \n" % offset for offset in offsets)
    out += b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, start)
    return bytes(out)


def build_copy_protected_pdf():
    """Return a PDF with an empty password and no copy permission (ISO 32000-1, 7.6.3)."""
    padding, owner, permissions = PDFStandardSecurityHandler.PASSWORD_PADDING, bytes(32), -20
    key = md5(padding + owner + permissions.to_bytes(4, "little", signed=True) + b"id").digest()[:5]
    user = Arcfour(key).encrypt(padding)
    handler = f"<</Filter/Standard/V 1/R 2/P {permissions}/O<{owner.hex()}>/U<{user.hex()}>>>"
    data = build_pdf("", build_standard_font("Courier"), handler)
    return data.replace(b"/Root 1 0 R", b"/Root 1 0 R/Encrypt 6 0 R/ID[(id)(id)]")


def build_object_stream_pdf(*objects):
    """Return a PDF without pages, with `objects` in an object stream from `FONT_OBJECT` on."""
    offsets = accumulate((len(body) + 1 for body in objects[:-1]), initial=0)
    index = "".join(f"{number} {offset} " for number, offset in enumerate(offsets, FONT_OBJECT))
    entries = f"/Type/ObjStm/N {len(objects)}/First {len(index)}"
    container = Stream((index + " ".join(objects) + "\n").encode("latin-1"), entries)
    head = b"%%PDF-1.7\n1 0 obj\n%s\nendobj\n" % container
    rows = bytes([1, 9, 0, *(n for slot in range(len(objects)) for n in (2, 1, slot))])
    entries = f"/Type/XRef/W[1 1 1]/Size 99/Index[1 1 {FONT_OBJECT} {len(objects)}]/Root<</A 1>>"
    table = Stream(rows, entries)
    return head + b"2 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF\n" % (table, len(head))


def show_codes(codes):
    """Return a content stream that shows the bytes `codes` in /F."""
    return f"BT 10 100 Td /F 10 Tf <{bytes(codes).hex()}> Tj ET"


def build_simple_font(
    entries="", *, subtype="Type1", name="Boxes", descriptor="/Flags 32", widths=None
):
    """A font dictionary. `widths` maps codes to widths; by default all are 600."""
    widths = dict.fromkeys(range(256), 600) if widths is None else widths
    array = " ".join(str(widths.get(code, 0)) for code in range(256))
    return (
        f"<</Type/Font/Subtype/{subtype}/BaseFont/{name}/FirstChar 0/LastChar 255/Widths[{array}]"
        f"/FontDescriptor<</FontName/{name}/FontBBox[0 -200 600 800]{descriptor}>>{entries}>>"
    )


def build_standard_font(name, entries=""):
    return f"<</Type/Font/Subtype/Type1/BaseFont/{name}{entries}>>"


def build_composite_font(entries="", descendant="", *, encoding="/Identity-H", ordering="Identity"):
    return (
        f"<</Type/Font/Subtype/Type0/BaseFont/Boxes/Encoding {encoding}{entries}/DescendantFonts["
        f"<</Type/Font/Subtype/CIDFontType2/BaseFont/Boxes{descendant}"
        f"/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})/Supplement 0>>>>]>>"
    )


def format_differences(items, base="WinAnsiEncoding"):
    base_entry = f"/BaseEncoding/{base}" if base else ""
    return f"/Encoding<<{base_entry}/Differences[{items}]>>"


def wrap_cmap(body):
    return f"/CIDInit /ProcSet findresource begin begincmap\n{body}\nendcmap end".encode()


def build_type1_header(names):
    """The clear-text header of a Type 1 program; `names` maps codes to glyph names."""
    puts = "".join(f"dup {code} /{name} put\n" for code, name in names.items())
    return (
        "%!PS-AdobeFont-1.0: Boxes\n/FontName /Boxes def\n/Encoding 256 array\n"
        f"0 1 255 {{1 index exch /.notdef put}} for\n{puts}readonly def\ncurrentfile eexec\n"
    ).encode()


def build_cff_program(names, encoding):
    """A CFF program with glyphs `names`; `encoding` is a predefined one's name, or raw bytes."""
    order = [".notdef", *names]
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(order)
    builder.setupCFF("Boxes", {}, {name: T2CharString(program=["endchar"]) for name in order}, {})
    table = builder.font["CFF "]
    builder.font.recalcBBoxes = False
    if isinstance(encoding, str):
        table.cff[0].Encoding = encoding
        return table.compile(builder.font)
    # FontTools cannot write every format, so padding glyphs reserve space that is overwritten.
    padding_names = [f"room{index}" for index in range(len(encoding))]
    if not set(padding_names) <= set(names):
        return build_cff_program([*names, *padding_names], encoding)
    table.cff[0].Encoding = [".notdef"] * 256
    for index, name in enumerate(names):
        table.cff[0].Encoding[255 - index] = name
    data = table.compile(builder.font)
    start = data.index(bytes([0, len(names), 255, 254]))
    return data[:start] + encoding + data[start + len(encoding) :]


def build_truetype_program(names, cmaps=(), *, post=True):
    """A TrueType program; `cmaps` maps (platform, encoding) to {code: glyph name}."""
    from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

    order = [".notdef", *names]
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(order)
    builder.setupCharacterMap({})
    builder.font["cmap"].tables = []
    for (platform, encoding), mapping in dict(cmaps).items():
        table = CmapSubtable.newSubtable(12 if max(mapping) > 0xFFFF else 4)
        table.platformID, table.platEncID, table.language = platform, encoding, 0
        table.cmap = mapping
        builder.font["cmap"].tables.append(table)
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in order})
    builder.setupHorizontalMetrics(dict.fromkeys(order, (600, 0)))
    builder.setupHorizontalHeader()
    builder.setupPost(keepGlyphNames=post)
    out = io.BytesIO()
    builder.save(out)
    return out.getvalue()
