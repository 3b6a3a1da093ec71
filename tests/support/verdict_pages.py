"""Pages whose fonts map to arbitrary text, for tests of verdicts."""

from io import BytesIO
from textwrap import wrap

from pdfminer.pdftypes import resolve1

from pdfminer_differences import inspect_fonts
from tests.support.builder import (
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    show_codes,
    wrap_cmap,
)
from tests.support.recovery_fonts import get_scrambled_codes, load_first_font

PROSE = (
    "The ferry leaves the north pier every morning, unless strong winds keep boats within harbour "
    "walls. Passengers should bring warm jackets, carry their tickets, and arrive early"
)
_SAMPLE_NAME = "scrambled-type1"
IMAGE = "BI/W 1/H 1/BPC 8/CS/G ID x EI\n"


def build_a4_pdf(*paragraphs, plain="", before="", top=700, size=6):
    """Show `paragraphs` in a font that leaves U+FFFD unmapped, then `plain` in Helvetica."""
    codes = {c: n for n, c in enumerate(sorted(set(" ".join(paragraphs))), 1)}
    pairs = " ".join(f"<{n:04x}> <{c.encode('utf-16-be').hex()}>" for c, n in codes.items())
    content = f"{before} BT /F {size} Tf {size * 1.2} TL 80 {top} Td "
    for paragraph in paragraphs:
        for line in wrap(paragraph, 130):
            is_right_to_left = any("\u05d0" <= c <= "\u06ff" for c in line)
            hex_codes = "".join(
                f"{codes[c]:04x}" for c in (line[::-1] if is_right_to_left else line)
            )
            content += f"<{hex_codes}> Tj T* "
        content += "T* T* "
    content += "/Plain 6 Tf " + "".join(f"({line}) Tj T* " for line in wrap(plain, 130)) + "ET"
    mapping = Stream(wrap_cmap(f"beginbfchar {pairs} endbfchar"))
    data = build_pdf(content, build_composite_font("/ToUnicode 6 0 R", "/DW 500"), mapping)
    return data.replace(b"[0 0 6000 200]", b"[0 0 595  842]")


def build_mismapped_pdf(text, wrong_mappings, mode=0, more_pages=()):
    """Show `text` in an embedded font whose ToUnicode is correct except for `wrong_mappings`."""
    codes, font = get_scrambled_codes(_SAMPLE_NAME), load_first_font(_SAMPLE_NAME)
    program = resolve1(resolve1(font["FontDescriptor"])["FontFile"])
    pairs = (f"<{code:02x}> <{ord(wrong_mappings.get(c, c)):04x}>" for c, code in codes.items())
    names = " ".join(
        str(each) if isinstance(each, int) else f"/{each.name}"
        for each in resolve1(resolve1(font["Encoding"])["Differences"])
    )
    widths = dict(enumerate(resolve1(font["Widths"]), font["FirstChar"]))
    entries = f"/ToUnicode 6 0 R/Encoding<</Differences[{names}]>>"
    return build_pdf(
        f"{mode} Tr " + show_codes(codes[c] for c in text),
        build_simple_font(entries, descriptor="/Flags 4/FontFile 7 0 R", widths=widths),
        Stream(wrap_cmap(f"beginbfchar {' '.join(pairs)} endbfchar")),
        Stream(program.get_data(), "".join(f"/Length{n} {program[f'Length{n}']}" for n in "123")),
        more_pages=more_pages,
    )


def get_verdict_and_reasons(data, **options):
    report = inspect_fonts(BytesIO(data), **options)
    assert (report.verdict, report.reasons) == (report.pages[0].verdict, report.pages[0].reasons)
    return report.verdict, *report.reasons
