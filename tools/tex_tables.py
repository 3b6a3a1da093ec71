"""Rebuild the TeX encodings and metrics in the package's data directory.

Needs Debian's texlive-latex-recommended, texlive-fonts-recommended, texlive-lang-cyrillic and
lmodern.
"""

import re
import subprocess
from pathlib import Path

from fontTools.tfmLib import TFM

DATA_DIRECTORY = Path(__file__).parents[1] / "src/pdfminer_differences/data"
ATTRIBUTION = (
    "# Made by tools/tex_tables.py. Source: facts from the metric files of Computer Modern\n"
    "# (Knuth's licence), the AMS fonts (OFL 1.1), the EC fonts (their own licence)\n"
    "# and Latin Modern (GUST Font Licence).\n"
)
EC_SIZES = "0500 0600 0700 0800 0900 1000 1200 1440 1728 2488"


def list_font_names(families: str, points: str) -> list[str]:
    return [family + size for family in families.split() for size in points.split()]


# For each encoding: the AFM file with its glyph bboxes, the file with its glyph names, and its
# fonts. The most common come first, since the first one wins a tie.
ENCODINGS = {
    "ot1": (
        "cmr10.afm",
        None,
        [
            *list_font_names("cmr cmbx", "10 12 9 8 7 6"),
            *list_font_names("cmss", "10 12 9 8 17"),
            *("cmr17", "cmbx5", "cmb10", "cmssbx10", "cmssdc10", "cmssq8", "lcmss8", "lcmssb8"),
        ],
    ),
    "ot1_italic": ("cmti10.afm", None, [*list_font_names("cmti", "10 12 9 8 7"), "cmbxti10"]),
    "ot1_capitals": ("cmcsc10.afm", None, [*list_font_names("cmcsc", "10 9 8"), "cmr5"]),
    "t1": (
        "lmr10.afm",
        "lm-ec.enc",
        list_font_names("ecrm ecbx ecti ecbi ecss ecsx eccc", EC_SIZES),
    ),
    "typewriter": ("cmtt10.afm", None, list_font_names("cmtt", "10 12 8")),
    "t1_typewriter": ("lmtt10.afm", "lm-ec.enc", list_font_names("ectt", "1000 1200 0800")),
    "maths_italic": (
        "cmmi10.afm",
        None,
        [*list_font_names("cmmi", "10 12 9 8 7 6 5"), *list_font_names("cmmib", "10 7")],
    ),
    "maths_symbols": (
        "cmsy10.afm",
        None,
        [*list_font_names("cmsy", "10 9 8 7 6 5"), *list_font_names("cmbsy", "10 7")],
    ),
    "maths_extension": ("cmex10.afm", None, list_font_names("cmex", "10 9 8 7")),
    "ts1": (
        "lmr10.afm",
        "lm-ts1.enc",
        list_font_names("tcrm tcbx tcti tcss", "0600 0800 1000 1200 1728"),
    ),
    "ams_a": ("msam10.afm", None, list_font_names("msam", "10 7 5")),
    "ams_b": ("msbm10.afm", None, list_font_names("msbm", "10 7 5")),
}


# For each Cyrillic encoding and style: the font whose bitmaps give the bboxes, then its other
# fonts.
CYRILLIC = {
    "t2a": list_font_names("larm", "1000 1095 1200 0900 0800 0700 0600 1440 1728 2488"),
    "t2a/bold": list_font_names("labx", "1000 1095 1200 0900 0800 0700 0600 1440 1728 2488"),
    "t2a/italic": list_font_names("lati", "1000 1200 0900 0800 1440"),
    "t2a/slanted": list_font_names("lasl", "1000 1200"),
    "t2a/bold_italic": list_font_names("labi", "1000 1200 1440"),
    "t2a/sans": list_font_names("lass", "1000 1200 0900 0800 1440"),
    "t2a/bold_sans": list_font_names("lasx", "1000 1200 1440"),
    "t2a/capitals": list_font_names("lacc", "1000 1200 1440"),
    "t2a/typewriter": list_font_names("latt", "1000 1200 0800"),
    "ot2": list_font_names("wnr", "10 12 9 8 7 17"),
    "ot2/bold": list_font_names("wnbx", "10 12 9"),
    "ot2/italic": list_font_names("wnti", "10 12 8"),
    "ot2/slanted": ["wnsl10"],
    "ot2/sans": ["wnss10", "wnss12", "wncyss10"],
    "ot2/capitals": ["wncsc10", "wncysc10"],
    "ot2/typewriter": ["wntt10"],
    "ot2/ams": list_font_names("wncyr", "10 9 8 7 6"),
    "ot2/ams_bold": list_font_names("wncyb", "10 8"),
    "ot2/ams_italic": list_font_names("wncyi", "10 8"),
}
CYRILLIC_ATTRIBUTION = "# Cyrillic: facts from the LH fonts and LaTeX's encoding files (LPPL).\n"
# LaTeX declares each letter. The other codes follow a Latin encoding, with these exceptions.
CYRILLIC_BASES = {
    "t2a": ("t1", {13: "uni04C0", 14: "uni27E8", 15: "uni27E9", 18: "", 19: "", 20: "breve"}),
    "ot2": ("ot1", {32: "dieresis", 36: "breve", 38: "acute", 64: "breve", 124: "emdash"}),
}
DPI = 600


def find_tex_file(name: str, *options: str) -> Path:
    return Path(subprocess.check_output(["kpsewhich", *options, name], text=True).split()[-1])


def read_cyrillic_names(encoding: str) -> dict[int, str]:
    base, exceptions = CYRILLIC_BASES[encoding]
    afm, enc, _ = ENCODINGS[base]
    names = {code: name for code, name in read_glyph_names(afm, enc).items() if code < 128}
    characters = find_tex_file("utf8enc.dfu").read_text("latin-1")
    values = {command: value for value, command in re.findall(r"r\{(\w+)\}\{\\(\w+)\}", characters)}
    symbols = find_tex_file(f"{encoding}enc.def").read_text("latin-1")
    for command, code in re.findall(r"TextSymbol\{\\(\w+)\}\{[^}]+\}\{(\d+)\}", symbols):
        # T2A reuses the Latin I and J as Cyrillic letters. They are mapped to Latin.
        is_shared = encoding == "t2a" and int(code) < 128
        if command in values and not is_shared:
            names[int(code)] = f"uni{values[command]}"
    return {code: name for code, name in (names | exceptions).items() if name}


def read_bitmap_bboxes(font: str) -> dict[int, list[int]]:
    """Return the bbox of each code in `font`, from METAFONT's bitmaps."""
    bitmaps = find_tex_file(font, "-format=pk", "-mktex=pk", f"-dpi={DPI}", "-mode=ljfour")
    listing = subprocess.check_output(["pktype", bitmaps], text=True)
    scale = 1000 * 72.27 / DPI / load_tfm(font).designsize
    pattern = (
        r"Character = (\d+).*?Height = (\d+) +Width = (\d+) +X-offset = (\S+) +Y-offset = (\S+)"
    )
    bboxes = {}
    for match in re.findall(pattern, listing, re.S):
        code, height, width, x, y = map(int, match)
        bboxes[code] = [round(n * scale) for n in (-x, y + 1 - height, width - x, y + 1)]
    return bboxes


def load_tfm(font: str) -> TFM:
    return TFM(find_tex_file(f"{font}.tfm", "-mktex=tfm"))


def read_afm_glyphs(afm: str) -> list[tuple[int, str, list[int]]]:
    """Return the code, name and bbox of each glyph in the file `afm`."""
    rows = re.findall(
        r"^C (-?\d+) ;.*? N (\S+) ; B ([^;]+);", find_tex_file(afm).read_text("latin-1"), re.M
    )
    return [(int(code), name, [round(float(x)) for x in bbox.split()]) for code, name, bbox in rows]


def read_glyph_names(afm: str, enc: str | None) -> dict[int, str]:
    if not enc:
        return {code: name for code, name, _ in read_afm_glyphs(afm) if 0 <= code < 128}
    body = re.sub("%.*", "", find_tex_file(enc).read_text("latin-1")).partition("[")[2]
    return {c: name for c, name in enumerate(re.findall(r"/([\w.]+)", body)) if name != ".notdef"}


def write_names(encoding: str, names: dict[int, str], attribution: str) -> None:
    rows: list[list[str]] = []
    for code, name in sorted(names.items()):
        if code % 8 == 0 or code - 1 not in names:
            rows.append([str(code)])
        rows[-1].append(name)
    text = attribution + "".join(" ".join(row) + "\n" for row in rows)
    (DATA_DIRECTORY / f"encodings/tex_{encoding}.txt").write_text(text)


def format_bbox_row(encoding: str, bboxes: dict[int, list[int]]) -> str:
    row = [encoding]
    for code in range(max(bboxes) + 1):
        left, bottom, right, top = bboxes.get(code, (0, 0, 0, 0))
        row.append(f"{right - left},{top - bottom},{(top + bottom) // 2}")
    return " ".join(row)


def format_width_row(encoding: str, font: str) -> str:
    chars = load_tfm(font).chars
    codes = range(max(chars) + 1)
    row = [str(round(chars[c]["width"] * 1000)) if c in chars else "-" for c in codes]
    return " ".join([encoding, font, *row])


def main() -> None:
    widths = ["# An encoding, a font in it, and each code's width in thousandths (-: no glyph)."]
    bbox_rows = ["# An encoding, and each code's bbox in 1/1000 em: width,height,vertical centre."]
    for encoding, (afm, enc, fonts) in ENCODINGS.items():
        names = read_glyph_names(afm, enc)
        write_names(encoding, names, ATTRIBUTION)
        bboxes = {name: bbox for _, name, bbox in read_afm_glyphs(afm)}
        bbox_rows.append(
            format_bbox_row(encoding, {c: bboxes.get(name, [0] * 4) for c, name in names.items()})
        )
        widths += [format_width_row(encoding, font) for font in fonts]
    attribution = ATTRIBUTION + CYRILLIC_ATTRIBUTION
    write_names("ams_cyrillic", read_glyph_names("wncyr10.afm", None), ATTRIBUTION)
    for encoding in CYRILLIC_BASES:
        write_names(encoding, read_cyrillic_names(encoding), attribution)
    for style, fonts in CYRILLIC.items():
        bbox_rows.append(format_bbox_row(style, read_bitmap_bboxes(fonts[0])))
        widths += [format_width_row(style, font) for font in fonts]
    (DATA_DIRECTORY / "tex/widths.txt").write_text(attribution + "\n".join(widths) + "\n")
    (DATA_DIRECTORY / "tex/ink.txt").write_text(attribution + "\n".join(bbox_rows) + "\n")


if __name__ == "__main__":
    main()
