"""Pages with form fields and annotations."""

from io import BytesIO

from pdfminer_differences import extract_text
from tests.support.builder import Stream, build_pdf, build_standard_font

RECT = "/Rect[100 50 300 90]"
FONT_RESOURCES = "/Resources<</Font<</F 5 0 R>>>>"
STAMP = f"/Subtype/Stamp{RECT}/AP<</N 6 0 R>>"
WIDGET = f"/Subtype/Widget{RECT}"
TEXT_FIELD = f"{WIDGET}/FT/Tx"
NEED_APPEARANCES = "/NeedAppearances true"


def build_annotated_pdf(annotations, *objects, form="", page=""):
    """Return a PDF whose page shows "Page" and has `annotations`. `objects` start at number 6."""
    annots_array = "".join(a if a.endswith(" R ") else f"<<{a}>>" for a in annotations)
    content = "BT /F 10 Tf 10 180 Td (Page) Tj ET 2 0 0 2 7 7 cm"
    root = len(objects) + 6
    data = build_pdf(
        content,
        build_standard_font("Courier"),
        *objects,
        f"<</Type/Catalog/Pages {root + 1} 0 R/AcroForm<<{form}>>>>",
        f"<</Type/Pages/Count 1/Kids[{root + 2} 0 R]>>",
        f"<</Type/Page/MediaBox[0 0 400 200]/Contents 4 0 R{FONT_RESOURCES}"
        f"/Annots[{annots_array}]{page}>>",
    )
    return data.replace(b"/Root 1 0 R", b"/Root %d 0 R" % root)


def build_appearance(text="Seen", entries=f"/BBox[0 0 200 40]{FONT_RESOURCES}", font="F", after=""):
    content = f"BT /{font} 10 Tf 5 10 Td ({text}) Tj ET {after}"
    return Stream(content.encode(), f"/Subtype/Form{entries}")


def extract_annotation_lines(data, **options):
    """Return the extracted lines other than "Page"."""
    lines = [line for line in extract_text(BytesIO(data), **options).splitlines() if line.strip()]
    lines.remove("Page")
    return lines


def encode_text_string(text):
    return f"<feff{text.encode('utf-16-be').hex()}>"
