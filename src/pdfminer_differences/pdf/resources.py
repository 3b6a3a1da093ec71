"""Looks up a content stream's names in its resource dictionaries (ISO 32000-1, 7.8.3)."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFObjRef, PDFStream
from pdfminer.psparser import LIT, PSLiteral, literal_name

from pdfminer_differences.diagnostics import FontDiagnostics, describe_error, logger
from pdfminer_differences.geometry import INFINITE_BBOX, BBox
from pdfminer_differences.pdf.budget import (
    CONTENT_LIMITS,
    FONT_COST,
    SUPPLEMENT_LIMITS,
    BudgetExceededError,
    WorkBudget,
    create_page_budget,
)
from pdfminer_differences.pdf.color import find_fixed_points, read_color_space
from pdfminer_differences.pdf.damage import get_repair_messages, has_missing_objects
from pdfminer_differences.pdf.images import read_image_properties
from pdfminer_differences.pdf.objects import ObjectResolver, PdfDictionary, read_matrix
from pdfminer_differences.pdf.optional_content import OptionalContent
from pdfminer_differences.pdf.resource_types import (
    ColorSpace,
    ExtGState,
    FormXObject,
    ImageProperties,
    ImageXObject,
    LoadedFont,
    PropertyList,
    SoftMask,
    TilingPattern,
)
from pdfminer_differences.pdf.streams import decode_content

_MAX_INNER_SCOPES = 4  # bounds the cost of a lookup in deeply nested forms

_MAX_COORDINATE = 1e9  # beyond any page; producers write FLT_MAX for a /BBox that does not clip
_OPERATORS_LEADING_TO_TEXT = (b"BT", b"Do", b"gs", b"scn", b"SCN")
_MAX_EMPTY_STREAM_BYTES = 64  # an empty stream grows when it is compressed and encrypted


class ResourceScopes(NamedTuple):
    """A form should define every name that it uses (ISO 32000-1, 7.8.3).

    For a name that it lacks, viewers search the enclosing forms and the page.
    """

    dictionaries: tuple[PdfDictionary, ...]  # the innermost first

    def push_scope(self, entries: PdfDictionary) -> ResourceScopes:
        *inner, outermost = self.dictionaries
        return ResourceScopes((entries, *inner[: _MAX_INNER_SCOPES - 1], outermost))

    def find_entry(self, objects: ObjectResolver, category: str, name: str) -> object:
        for entries in self.dictionaries:
            if (value := objects.get_dictionary(entries.get(category)).get(name)) is not None:
                return value
        return None


class FontLoader(Protocol):
    def load_font(
        self, object_id: int | None, dictionary: PdfDictionary, page_resources: object
    ) -> LoadedFont: ...

    def create_empty_font(self, name: str) -> LoadedFont:
        """Return a font that decodes every string to no glyphs."""


class PageObjects:
    """The objects and budgets that a page's content streams share, loaded on first use."""

    def __init__(self, font_loader: FontLoader, page: PDFPage) -> None:
        self.page, self._font_loader = page, font_loader
        self.objects = ObjectResolver(FontDiagnostics(quiet=True))
        self.optional_content = OptionalContent(self.objects, page.doc.catalog)
        # By object number; a form also by that number and the scopes from which it is invoked.
        self.xobjects: dict[int | tuple[int, ...], FormXObject | ImageXObject | None] = {}
        self.form_resources: dict[int, PdfDictionary] = {}  # each form's own /Resources
        self.may_contain_text: dict[int, bool] = {}  # for each pattern and soft mask
        self._failed_fonts: set[str] = set()
        self.budget = create_page_budget(page, CONTENT_LIMITS)
        self.supplement_budget = create_page_budget(page, SUPPLEMENT_LIMITS)
        self.is_incomplete = False  # content was undecodable or exceeded the budget
        self._fonts: dict[object, tuple[LoadedFont, object]] = {}
        for key in ("Contents", "Resources"):
            self._require_object(page.attrs.get(key), f"a page's /{key}")

    def _require_object(self, reference: object, description: str) -> None:
        if isinstance(reference, PDFObjRef) and self.objects.resolve(reference) is None:
            self.mark_incomplete(f"{description} is missing")

    def get_font(self, reference: object, budget: WorkBudget | None = None) -> LoadedFont:
        """Return the cached font. `budget` is charged for a direct font dictionary."""
        object_id = getattr(reference, "objid", None)
        key = object_id or (id(reference),)
        if key not in self._fonts:
            if budget and not object_id:
                budget.consume_units(FONT_COST)
            self._require_object(reference, "a font")
            font = self._load_font(object_id, self.objects.get_dictionary(reference))
            self._fonts[key] = font, reference  # the reference prevents reuse of its id
        return self._fonts[key][0]

    def _load_font(self, object_id: int | None, entries: PdfDictionary) -> LoadedFont:
        """A font that fails to load decodes every string to no glyphs."""
        try:
            return self._font_loader.load_font(object_id, entries, self.page.resources)
        except Exception as error:  # the manager may be another package's
            font_name = self.objects.get_name(entries.get("BaseFont"))
            self.report_font_error(font_name, error)
            return self._font_loader.create_empty_font(font_name)

    def report_font_error(self, font_name: str, error: Exception) -> None:
        """Warn once for each font, and mark the page as incomplete."""
        if font_name not in self._failed_fonts:
            self._failed_fonts.add(font_name)
            error_type = type(error).__name__
            logger.warning(
                "font %a: text omitted: %s: %s", font_name, error_type, describe_error(error)
            )
        self.is_incomplete = True

    def read_content(self, streams: Iterable[object]) -> bytes:
        """Concatenate `streams` (7.8.2). A damaged stream does not affect the others."""
        return b"\n".join(self._decode_stream(stream) for stream in streams if stream is not None)

    def _decode_stream(self, reference: object) -> bytes:
        stream = self.objects.resolve(reference)
        if not isinstance(stream, PDFStream):
            self.mark_incomplete("a content stream is missing")
            return b""
        try:
            data, is_complete = decode_content(stream, self.budget)
        except BudgetExceededError:
            raise
        except Exception as error:  # pdfminer's filters raise any exception type
            self.mark_incomplete(f"a content stream cannot be decoded: {describe_error(error)}")
            return b""
        # pdfminer returns empty data for a stream that it cannot inflate.
        if not is_complete or not (
            data or self.objects.get_number(stream.get("Length")) <= _MAX_EMPTY_STREAM_BYTES
        ):
            self.mark_incomplete("a content stream cannot be decoded to its end")
        return data

    def check_missing_objects(self) -> None:
        """In a damaged file, a dangling reference is missing content, not null (7.3.10)."""
        if get_repair_messages(self.page.doc):
            fonts = (reference for _, reference in self._fonts.values())
            if has_missing_objects(self.objects, [*fonts, self.page.attrs.get("Annots")]):
                self.mark_incomplete("a part of a font or an annotation is missing")

    def mark_incomplete(self, message: str) -> None:
        if not self.is_incomplete:
            logger.warning("%s", message)
        self.is_incomplete = True


class Resources:
    def __init__(self, page_objects: PageObjects, entries: object) -> None:
        self._page_objects, self._objects = page_objects, page_objects.objects
        self._scopes = (
            entries
            if isinstance(entries, ResourceScopes)
            else ResourceScopes((self._objects.get_dictionary(entries),))
        )
        self._fonts: dict[object, LoadedFont] = {}
        self._ext_gstates: dict[object, ExtGState] = {}
        self._property_lists: dict[tuple[str, object], PropertyList] = {}
        self._color_spaces: dict[object, ColorSpace] = {}

    def find_entry(self, category: str, name: object) -> object:
        key = literal_name(name) if isinstance(name, PSLiteral) else ""
        return self._scopes.find_entry(self._objects, category, key)

    def get_font(self, name: object) -> LoadedFont:
        if name not in self._fonts:
            self._fonts[name] = self._page_objects.get_font(self.find_entry("Font", name))
        return self._fonts[name]

    def report_font_error(self, font_name: str, error: Exception) -> None:
        self._page_objects.report_font_error(font_name, error)

    def get_page_bbox(self) -> BBox:
        x0, y0, x1, y1 = self._page_objects.page.mediabox
        width, height = abs(x1 - x0), abs(y1 - y0)
        if not (width and height):  # viewers substitute a default size
            return INFINITE_BBOX
        is_sideways = self._page_objects.page.rotate in (90, 270)
        return (0, 0, height, width) if is_sideways else (0, 0, width, height)

    def get_xobject(self, name: object) -> FormXObject | ImageXObject | None:
        return self._resolve_xobject(self.find_entry("XObject", name))

    def find_pattern(self, name: object) -> TilingPattern | None:
        objects, reference = self._objects, self.find_entry("Pattern", name)
        entries = objects.get_dictionary(reference)
        if objects.get_number(entries.get("PatternType")) != 1:
            return None
        x_step = objects.get_number(entries.get("XStep"))
        y_step = objects.get_number(entries.get("YStep"))
        is_colored = objects.get_number(entries.get("PaintType")) != 2
        form = self._find_text_form(reference)
        return TilingPattern(form, x_step, y_step, is_colored) if form else None

    def find_soft_mask(self, name: object) -> SoftMask | None:
        objects = self._objects
        mask = objects.get_dictionary(self.find_entry("ExtGState", name)).get("SMask")
        entries = {} if objects.get_name(mask) else objects.get_dictionary(mask)
        if not (form := self._find_text_form(entries.get("G"))):
            return None
        if objects.get_name(entries.get("S")) == "Alpha":
            return SoftMask(form, is_alpha=True, backdrop=None)
        # Black by default (table 144).
        backdrop = tuple(objects.get_numbers(entries.get("BC"))) or (0,)
        return SoftMask(form, is_alpha=False, backdrop=backdrop)

    def _find_text_form(self, reference: object) -> FormXObject | None:
        """Return None for a stream that only paints paths, as a hatch pattern does."""
        form = self._resolve_xobject(reference, default_subtype="Form")
        if not isinstance(form, FormXObject):
            return None
        cache = self._page_objects.may_contain_text
        if form.object_id not in cache:
            cache[form.object_id] = any(name in form.content for name in _OPERATORS_LEADING_TO_TEXT)
        return form if cache[form.object_id] else None

    def _resolve_xobject(
        self, reference: object, default_subtype: str = ""
    ) -> FormXObject | ImageXObject | None:
        cache = self._page_objects.xobjects
        object_id = getattr(reference, "objid", None) or -id(reference)
        if object_id not in cache:
            cache[object_id] = self._load_xobject(reference, object_id, default_subtype)
        if not isinstance(xobject := cache[object_id], FormXObject):
            return xobject
        if not (form_resources := self._page_objects.form_resources[object_id]):
            return xobject if xobject.resources is self else xobject._replace(resources=self)
        scopes = self._scopes.push_scope(form_resources)
        key = (object_id, *map(id, scopes.dictionaries))
        if key not in cache:
            cache[key] = xobject._replace(resources=Resources(self._page_objects, scopes))
        return cache[key]

    def _load_xobject(
        self, reference: object, object_id: int, default_subtype: str
    ) -> FormXObject | ImageXObject | None:
        objects, stream = self._objects, self._objects.resolve(reference)
        if not isinstance(stream, PDFStream):
            if reference is not None:
                self._page_objects.mark_incomplete("a form or an image is missing")
            return None
        subtype = objects.get_name(stream.get("Subtype")) or default_subtype
        is_hidden = self._is_hidden(stream.get("OC"))
        if subtype != "Form":
            return ImageXObject(is_hidden, self._read_image(stream)) if subtype == "Image" else None
        self._page_objects.form_resources[object_id] = objects.get_dictionary(
            stream.get("Resources")
        )
        bbox = _read_form_bbox(objects, stream.get("BBox"))
        form_stream = stream
        if bbox == INFINITE_BBOX:  # pdfminer skips a form with no /BBox
            repaired = {"Subtype": LIT("Form"), "BBox": list(self._page_objects.page.mediabox)}
            form_stream = PDFStream(stream.attrs | repaired, b"")
        to_parent = read_matrix(objects, stream.get("Matrix"))
        return FormXObject(
            object_id,
            self._read_form_content(stream),
            bbox,
            to_parent,
            self,
            is_hidden,
            "Group" in stream,
            form_stream,
        )

    def _read_form_content(self, form: PDFStream) -> bytes:
        return self._page_objects.read_content([form])

    def get_ext_gstate(self, name: object) -> ExtGState:
        if name not in self._ext_gstates:
            entries = self._objects.get_dictionary(self.find_entry("ExtGState", name))
            transfer = entries.get("TR2", entries.get("TR"))  # /TR2 takes precedence (table 58)
            fixed_points = find_fixed_points(self._objects, transfer, self._page_objects.budget)
            self._ext_gstates[name] = ExtGState(
                self._read_state_parameters(entries),
                self._read_font_entry(entries),
                transfer is not None,
                fixed_points,
            )
        return self._ext_gstates[name]

    def _read_state_parameters(self, entries: PdfDictionary) -> dict[str, Any]:
        objects = self._objects
        numbers = {"fill_alpha": "ca", "stroke_alpha": "CA", "line_width": "LW"}
        parameters: dict[str, Any] = {
            field: objects.get_number(entries[key], 1)
            for field, key in numbers.items()
            if key in entries
        }
        if "LC" in entries:
            parameters["line_cap"] = int(objects.get_number(entries["LC"]))
        if dash_pattern := objects.get_array(entries.get("D")):
            parameters["is_dashed"] = bool(objects.get_array(dash_pattern[0]))
        if modes := objects.get_as_list(entries.get("BM")):
            parameters["is_blended"] = objects.get_name(modes[0]) not in ("Normal", "Compatible")
        if "SMask" in entries:
            parameters["is_masked"] = objects.get_name(entries["SMask"]) != "None"
        return parameters

    def _read_font_entry(self, entries: PdfDictionary) -> tuple[LoadedFont, float] | None:
        pair = self._objects.resolve(entries.get("Font"))
        if isinstance(pair, list) and len(pair) == 2:
            return self._page_objects.get_font(pair[0]), self._objects.get_number(pair[1])
        return None

    def get_property_list(self, tag: str, operand: object) -> PropertyList:
        if not isinstance(operand, PSLiteral):
            return self._read_property_list(tag, operand)
        if (tag, operand) not in self._property_lists:
            property_list = self.find_entry("Properties", operand)
            self._property_lists[tag, operand] = self._read_property_list(tag, property_list)
        return self._property_lists[tag, operand]

    def _read_property_list(self, tag: str, property_list: object) -> PropertyList:
        entries = self._objects.get_dictionary(property_list)
        text, mcid = self._objects.resolve(entries.get("ActualText")), entries.get("MCID")
        return PropertyList(
            text if isinstance(text, bytes) else None,
            mcid if isinstance(mcid, int) else None,
            tag == "OC" and self._is_hidden(property_list),
        )

    def get_color_space(self, name: object) -> ColorSpace:
        """`name` may also be the array that an image's dictionary holds."""
        if not isinstance(name, PSLiteral):
            return read_color_space(self._objects, name)
        if name not in self._color_spaces:
            value = self.find_entry("ColorSpace", name) or name
            self._color_spaces[name] = read_color_space(self._objects, value)
        return self._color_spaces[name]

    def read_inline_image(self, entries: dict[str, Any], data: bytes) -> ImageProperties:
        return self._read_image(PDFStream(entries, data))

    def _read_image(self, stream: PDFStream) -> ImageProperties:
        space = self.get_color_space(stream.get_any(("CS", "ColorSpace")))
        return read_image_properties(self._objects, stream, space, self._page_objects.budget)

    def _is_hidden(self, optional_content: object) -> bool:
        return bool(optional_content) and self._page_objects.optional_content.is_hidden(
            optional_content
        )


def _read_form_bbox(objects: ObjectResolver, value: object) -> BBox:
    """Return `INFINITE_BBOX` unless `value` has four numbers: viewers then do not clip."""
    numbers = [item for item in objects.get_array(value)[:4] if isinstance(item, (int, float))]
    if len(numbers) < 4:
        return INFINITE_BBOX
    x0, y0, x1, y1 = (max(-_MAX_COORDINATE, min(item, _MAX_COORDINATE)) for item in numbers)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
