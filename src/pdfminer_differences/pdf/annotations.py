"""An annotation's normal appearance: its stream, matrix and resources (ISO 32000-1, 12.5.5)."""

from dataclasses import dataclass

from pdfminer.pdftypes import PDFStream
from pdfminer.psparser import LIT, PSLiteral, literal_name

from pdfminer_differences.geometry import IDENTITY, BBox, Matrix, multiply_matrices, transform_bbox
from pdfminer_differences.pdf.objects import ObjectResolver, PdfDictionary, read_rectangle
from pdfminer_differences.pdf.resource_types import FormXObject, ImageXObject, LoadedFont
from pdfminer_differences.pdf.resources import PageObjects, Resources
from pdfminer_differences.pdf.streams import read_stream_with_budget

type AppearanceStream = PDFStream
MAX_APPEARANCE_BYTES = 4 << 20  # per stream, so that a huge one affects only its annotation
_HIDDEN, _NO_ROTATE, _NO_VIEW = 2, 16, 32  # table 165
ROTATION_MATRICES: dict[float, Matrix] = {  # anticlockwise
    90: (0, 1, -1, 0, 0, 0),
    180: (-1, 0, 0, -1, 0, 0),
    270: (0, -1, 1, 0, 0, 0),
}


def is_displayed(objects: ObjectResolver, annotation: PdfDictionary) -> bool:
    """Return False for a hidden annotation, or a pop-up, which is a window of the viewer."""
    is_hidden = _read_flags(objects, annotation) & (_HIDDEN | _NO_VIEW)
    return not is_hidden and objects.get_name(annotation.get("Subtype")) != "Popup"


def find_normal_appearance(
    objects: ObjectResolver, annotation: PdfDictionary, state: str = ""
) -> AppearanceStream | None:
    """Return the /N stream. `state`, or else /AS, selects one from a subdictionary."""
    normal = objects.resolve(objects.get_dictionary(annotation.get("AP")).get("N"))
    if not isinstance(normal, PDFStream):
        state = state or objects.get_name(annotation.get("AS"))
        normal = objects.resolve(objects.get_dictionary(normal).get(state))
    return normal if isinstance(normal, PDFStream) else None


def read_appearance_bbox(
    objects: ObjectResolver, annotation: PdfDictionary, stream: PDFStream
) -> BBox:
    """Without the required /BBox, viewers draw `stream` unscaled from the corner of /Rect."""
    if len(objects.get_numbers(stream.get("BBox"))) >= 4:
        return read_rectangle(objects, stream.get("BBox"))
    x0, y0, x1, y1 = read_rectangle(objects, annotation.get("Rect"))
    is_quarter_turn = objects.get_numbers(stream.get("Matrix"))[:1] == [0]
    return (0, 0, y1 - y0, x1 - x0) if is_quarter_turn else (0, 0, x1 - x0, y1 - y0)


def compute_appearance_matrix(
    objects: ObjectResolver,
    annotation: PdfDictionary,
    bbox: BBox,
    matrix: Matrix,
    page_rotation: int,
) -> Matrix | None:
    """Return the matrix from form space to default user space; None if it is degenerate."""
    left, bottom, right, top = read_rectangle(objects, annotation.get("Rect"))
    x0, y0, x1, y1 = transform_bbox(bbox, matrix)
    a, b, c, d, _, _ = matrix
    if not (right - left) * (top - bottom) * (x1 - x0) * (y1 - y0) * (a * d - b * c):
        return None
    x_scale, y_scale = (right - left) / (x1 - x0), (top - bottom) / (y1 - y0)
    # /NoRotate cancels the page rotation about the upper left corner, so use that as origin.
    matrix = multiply_matrices(matrix, (x_scale, 0, 0, y_scale, -x0 * x_scale, -y1 * y_scale))
    if _read_flags(objects, annotation) & _NO_ROTATE:
        matrix = multiply_matrices(matrix, ROTATION_MATRICES.get(page_rotation, IDENTITY))
    return multiply_matrices(matrix, (1, 0, 0, 1, left, top))


def _read_flags(objects: ObjectResolver, annotation: PdfDictionary) -> int:
    return int(objects.get_number(annotation.get("F")))


def _build_standard_font(name: str, **entries: object) -> PdfDictionary:
    return {"Subtype": LIT("Type1"), "BaseFont": LIT(name), **entries}


# Producers write an appearance's strings in Windows' encoding. In the standard one, é would be Ø.
_HELVETICA = _build_standard_font("Helvetica", Encoding=LIT("WinAnsiEncoding"))
_DINGBATS = _build_standard_font("ZapfDingbats")
_FONTS_BY_ACROBAT_NAME = {"ZaDb": _DINGBATS, "Symb": _build_standard_font("Symbol")}


@dataclass(slots=True)
class FallbackFonts:
    """The fonts that substitute for those missing from one annotation's resources."""

    form_fonts: PdfDictionary
    is_check_box: bool
    has_substituted: bool = False


class AppearanceResources(Resources):
    def __init__(
        self, page_objects: PageObjects, entries: object, fallback_fonts: FallbackFonts
    ) -> None:
        super().__init__(page_objects, entries)
        self._fallback_fonts = fallback_fonts

    def get_font(self, name: object) -> LoadedFont:
        """Look in the resources, then in /DR. Otherwise use a standard font, as viewers do."""
        key = literal_name(name) if isinstance(name, PSLiteral) else ""
        fallback_fonts = self._fallback_fonts
        for font in (self.find_entry("Font", name), fallback_fonts.form_fonts.get(key)):
            if self._objects.get_dictionary(font):
                return self._page_objects.get_font(font, self._page_objects.supplement_budget)
        fallback_fonts.has_substituted = True
        default_font = _DINGBATS if fallback_fonts.is_check_box else _HELVETICA
        return self._page_objects.get_font(_FONTS_BY_ACROBAT_NAME.get(key, default_font))

    def _read_form_content(self, form: PDFStream) -> bytes:
        return read_stream_with_budget(
            self._objects, form, MAX_APPEARANCE_BYTES, self._page_objects.supplement_budget
        )

    def get_xobject(self, name: object) -> FormXObject | ImageXObject | None:
        """Return the XObject. A nested form gets the same fallback fonts."""
        xobject = super().get_xobject(name)
        if isinstance(xobject, FormXObject) and isinstance(inner := xobject.resources, Resources):
            resources = AppearanceResources(self._page_objects, inner._scopes, self._fallback_fonts)
            return xobject if inner is self else xobject._replace(resources=resources)
        return xobject
