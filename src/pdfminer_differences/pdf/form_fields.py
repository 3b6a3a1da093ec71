"""The values of form fields and free text annotations (ISO 32000-1, 12.7 and 12.5.6.6)."""

import re
from collections import ChainMap
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from pdfminer.pdftypes import PDFStream

from pdfminer_differences.pdf.budget import CHARACTER_COST, LIST_ENTRY_COST, WorkBudget
from pdfminer_differences.pdf.objects import MAX_REFERENCE_DEPTH, ObjectResolver, PdfDictionary
from pdfminer_differences.pdf.operations import parse_operations
from pdfminer_differences.pdf.resource_types import Color
from pdfminer_differences.pdf.streams import read_stream_with_budget
from pdfminer_differences.pdf.text_strings import decode_text_string, strip_rich_text

MAX_VALUE_BYTES = 64 << 10
CHECK_MARK = "☑"  # for a checked box whose appearance has no glyph

# Tables 226, 228 and 230.
_MULTILINE, _PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 12, 1 << 13, 1 << 15, 1 << 16
_COMBO, _COMB, _RICH_TEXT = 1 << 17, 1 << 24, 1 << 25
_FONT_SIZE = re.compile(r"\s(\d{1,4}(?:\.\d*)?)\s+Tf")
_FILL_COMPONENTS = {"g": 1, "rg": 3, "k": 4}


class FieldValue(NamedTuple):
    """The text of a field, with its layout parameters."""

    text: str
    font_size: float  # 0 means automatic
    is_multiline: bool
    alignment: float  # the fraction of a line's free space that is on its left
    rotation: float
    is_list: bool = False
    label_height: float | None = None  # from the bottom of the field to the label's centre


class ChoiceFieldOptions(NamedTuple):
    texts: list[str]
    texts_by_export_value: dict[str, str]


class FieldValueReader:
    def __init__(self, objects: ObjectResolver, budget: WorkBudget) -> None:
        self.objects, self._budget = objects, budget
        # By id. Each entry keeps its object alive, which prevents reuse of the id.
        self._strings: dict[int, tuple[object, str]] = {}
        self._options: dict[int, tuple[object, ChoiceFieldOptions]] = {}

    def read_string(self, value: object) -> str:
        value = self.objects.resolve(value)
        if id(value) not in self._strings:
            self._strings[id(value)] = value, decode_text_string(self._read_bytes(value))
        text = self._strings[id(value)][1]
        self._budget.consume_units(CHARACTER_COST * len(text))
        return text

    def read_rich_text(self, value: object) -> str:
        """Return the plain text of `value`. Many producers store the XML as UTF-8."""
        data = self._read_bytes(self.objects.resolve(value))
        self._budget.consume_units(CHARACTER_COST * len(data))
        with suppress(UnicodeDecodeError):
            return strip_rich_text(data.decode("utf-8-sig"))
        return strip_rich_text(decode_text_string(data))

    def read_items(self, value: object) -> list[object]:
        items = self.objects.get_as_list(value)
        self._budget.charge_completed_work(LIST_ENTRY_COST * len(items))
        return items

    def read_options(self, options: object) -> ChoiceFieldOptions:
        """Read /Opt. An option is a string, or a pair of export value and display text."""
        options = self.objects.resolve(options)
        if id(options) not in self._options:
            result = ChoiceFieldOptions([], {})
            for option in self.read_items(options):
                pair = option if isinstance(option, list) and len(option) == 2 else [option] * 2
                result.texts.append(self.read_string(pair[1]))
                result.texts_by_export_value.setdefault(self.read_string(pair[0]), result.texts[-1])
            self._options[id(options)] = options, result
        return self._options[id(options)][1]

    def _read_bytes(self, value: object) -> bytes:
        if isinstance(value, PDFStream):
            return read_stream_with_budget(self.objects, value, MAX_VALUE_BYTES, self._budget)
        if isinstance(value, bytes) and len(value) > MAX_VALUE_BYTES:
            raise OverflowError(f"a value has more than {MAX_VALUE_BYTES} bytes")
        return value if isinstance(value, bytes) else b""


class FormField:
    """A widget with what it inherits from its parents and the form, or a free text annotation."""

    def __init__(
        self, values: FieldValueReader, annotation: PdfDictionary, form: PdfDictionary
    ) -> None:
        self._values, self._annotation = values, annotation
        self._objects = objects = values.objects
        hierarchy = _list_field_hierarchy(objects, annotation)
        self._entries: PdfDictionary = ChainMap(*hierarchy, form)  # type: ignore[arg-type]
        self._is_free_text = objects.get_name(annotation.get("Subtype")) == "FreeText"
        self._field_type = field_type = objects.get_name(self._entries.get("FT"))
        self._flags = flags = int(objects.get_number(self._entries.get("Ff")))
        self._is_multiline = self._is_free_text or bool(flags & _MULTILINE)
        self.is_password = field_type == "Tx" and bool(flags & _PASSWORD)
        self.is_comb = field_type == "Tx" and bool(flags & _COMB)
        self.is_check_box = field_type == "Btn" and not flags & _PUSH_BUTTON  # or a radio button
        self.is_list_box = field_type == "Ch" and not flags & _COMBO and "Opt" in self._entries
        self.has_value = (field_type in ("Tx", "Ch") and "V" in self._entries) or self._is_free_text
        self.has_format = any(
            "F" in objects.get_dictionary(member.get("AA")) for member in hierarchy
        )
        self.may_be_stale = (
            field_type in ("Tx", "Ch") and objects.resolve(form.get("NeedAppearances")) is True
        )

    def has_generated_appearance(self, has_acroform: bool) -> bool:
        """Return True if a missing appearance stream is replaced by one in /MK's colours.

        PDFium generates none for a signature, or in a file without /AcroForm. A value that is
        extracted regardless needs its background.
        """
        return self._is_free_text or (
            self._field_type != "Sig" and (has_acroform or bool(self.text))
        )

    @cached_property
    def state(self) -> str:
        """The state of a check box or radio button: /AS, or else /V. Empty if both are absent."""
        appearance_state = self._objects.get_name(self._annotation.get("AS"))
        return appearance_state or self._objects.get_name(self._entries.get("V"))

    @cached_property
    def is_checked(self) -> bool:
        objects = self._objects
        if self.state in ("", "Off"):
            return False
        appearance = objects.resolve(objects.get_dictionary(self._annotation.get("AP")).get("N"))
        states = {} if isinstance(appearance, PDFStream) else objects.get_dictionary(appearance)
        # In a group, a state without an appearance belongs to a sibling. LibreOffice
        # checks a single box with /Yes, whatever the name of its appearance.
        is_kid = "Parent" in self._annotation and "T" not in self._annotation
        if len(states) > ("Off" in states) and (is_kid or self._flags & _RADIO):
            return self.state in states
        return "AS" in self._annotation or self._is_selected_kid()

    def _is_selected_kid(self) -> bool:
        """Without appearance states, use /Opt to find the button that the value selects."""
        parent = self._objects.get_dictionary(self._annotation.get("Parent"))
        if "V" in self._annotation or not self._flags & _RADIO:
            return True
        kids = self._values.read_items(parent.get("Kids"))
        names = self._values.read_options(self._entries.get("Opt")).texts
        return not kids[1:] or any(
            kid is self._annotation and self.state in (name, str(index))
            for index, (kid, name) in enumerate(zip(kids, names, strict=False))
        )

    def read_value(self) -> FieldValue:
        objects, entries = self._objects, self._entries
        rotation = objects.get_number(objects.get_dictionary(entries.get("MK")).get("R")) % 360
        if self.is_check_box:
            return FieldValue(CHECK_MARK * self.is_checked, 0, False, 0.5, rotation)
        size = _FONT_SIZE.search(self._values.read_string(entries.get("DA")))
        return FieldValue(
            self.text,
            float(size[1]) if size else 0,
            self._is_multiline,
            {1.0: 0.5, 2.0: 1.0}.get(objects.get_number(entries.get("Q")), 0),
            rotation,
            self.is_list_box,
        )

    def read_text_color(self) -> Color:
        """Return the fill colour of /DA, or None if it does not determine the text's colour."""
        # Rich text has its own styles. In free text, producers also use /DA for the border.
        is_rich_text = self._flags & _RICH_TEXT and "RV" in self._entries
        if self.is_check_box or self._is_free_text or is_rich_text:
            return None
        color: Color = (0,)
        for operator, operands in parse_operations(
            self._values.read_string(self._entries.get("DA")).encode()
        ):
            if len(operands) == _FILL_COMPONENTS.get(operator):
                color = tuple(self._objects.get_numbers(operands))
        return color

    @cached_property
    def text(self) -> str:
        values, entries = self._values, self._entries
        if self._is_free_text:
            return values.read_string(entries.get("Contents")) or values.read_rich_text(
                entries.get("RC")
            )
        if self._field_type == "Tx":
            has_plain = "V" in entries
            text = (
                values.read_string(entries["V"])
                if has_plain
                else values.read_rich_text(entries.get("RV"))
            )
            return text if self._is_multiline else " ".join(text.splitlines())
        return "\n".join(self._list_selected_options()) if self._field_type == "Ch" else ""

    def _list_selected_options(self) -> list[str]:
        """Return the display texts for the export values in /V, or else for the indices in /I."""
        values, entries = self._values, self._entries
        texts, texts_by_export_value = values.read_options(entries.get("Opt"))
        if "V" in entries:
            stored = dict.fromkeys(map(values.read_string, values.read_items(entries["V"])))
            return list(dict.fromkeys(texts_by_export_value.get(value, value) for value in stored))
        indices = (index for index in values.read_items(entries.get("I")) if isinstance(index, int))
        return list(dict.fromkeys(texts[index] for index in indices if 0 <= index < len(texts)))


def _list_field_hierarchy(
    objects: ObjectResolver, annotation: PdfDictionary
) -> list[PdfDictionary]:
    """Return the widget and all its ancestors, since any of them may set the password flag."""
    hierarchy = [annotation]
    while "Parent" in hierarchy[-1]:
        parent = objects.get_dictionary(hierarchy[-1]["Parent"])
        if any(parent is member for member in hierarchy):
            break
        if len(hierarchy) > MAX_REFERENCE_DEPTH:
            raise OverflowError(f"a field has more than {MAX_REFERENCE_DEPTH} parents")
        hierarchy.append(parent)
    return hierarchy
