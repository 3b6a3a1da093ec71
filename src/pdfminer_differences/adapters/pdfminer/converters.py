"""pdfminer's markup converters, with escaping for the names and text that come from a PDF."""

import re
from html import escape
from typing import Any

from pdfminer import converter, pdfdevice
from pdfminer.layout import LTChar, LTContainer, LTFigure, LTItem, LTPage
from pdfminer.pdfpage import PDFPage
from pdfminer.psparser import PSLiteral
from pdfminer.utils import make_compat_str

# The characters that XML 1.0 forbids (2.2), and the control characters that terminals interpret.
_FORBIDDEN_CHARACTERS = "\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"
_UNSAFE_IN_TEXT = re.compile(f"[{_FORBIDDEN_CHARACTERS}]")
_UNSAFE_IN_NAME = re.compile(
    f"""[<>&"';\\\\\t\n{_FORBIDDEN_CHARACTERS}]"""
)  # in an attribute or in CSS


def _sanitize_name(name: object) -> str:
    return _UNSAFE_IN_NAME.sub("_", str(name))


def _sanitize_color(color: Any) -> Any:
    """Sanitize the pattern name that `color` may contain, alone or after tint components."""
    if isinstance(color, tuple):
        return tuple(map(_sanitize_color, color))
    return color if color is None or isinstance(color, int | float) else _sanitize_name(color)


def _sanitize_item_names(item: LTItem) -> None:
    if isinstance(item, LTChar):
        item.fontname = _sanitize_name(item.fontname)
        item.graphicstate.ncolor = _sanitize_color(item.graphicstate.ncolor)
    elif isinstance(item, LTFigure):
        item.name = _sanitize_name(item.name)
    if isinstance(item, LTContainer):
        for child in item:
            _sanitize_item_names(child)


class _EscapingMixin(converter.PDFLayoutAnalyzer):
    outfp: Any
    codec: str
    stripcontrol = False

    def receive_layout(self, ltpage: LTPage) -> None:
        _sanitize_item_names(ltpage)
        super().receive_layout(ltpage)

    def write(self, text: str) -> None:
        text = _UNSAFE_IN_TEXT.sub("" if self.stripcontrol else "\ufffd", text)
        self.outfp.write(text.encode(self.codec))


class HTMLConverter(_EscapingMixin, converter.HTMLConverter):
    pass


class XMLConverter(_EscapingMixin, converter.XMLConverter):
    pass


class HOCRConverter(_EscapingMixin, converter.HOCRConverter):
    working_text = ""

    @property
    def within_chars(self) -> bool:
        """pdfminer clears its flag where a word changes font, and so loses the next letter."""
        return bool(self.working_text)

    @within_chars.setter
    def within_chars(self, is_within: bool) -> None:
        if not is_within:
            self.working_text = ""

    def write(self, text: str) -> None:
        if text == "</div>\n":  # without layout analysis, nothing else ends a page's last word
            self.write_word()
        super().write(text)

    def write_word(self) -> None:
        self.working_text = escape(self.working_text, quote=False)
        super().write_word()


def _make_xml_name(name: object) -> str:
    """Return a valid XML name that is neither reserved by XML nor our `page` element."""
    ascii_name = re.sub(r"(?a)[^\w.-]", "_", str(name))
    return f"_{ascii_name}" if re.match(r"$|[\d.-]|(?i:xml)|page$", ascii_name) else ascii_name


def _format_start_tag(tag: PSLiteral, props: object) -> str:
    items = props.items() if isinstance(props, dict) else ()
    values = {_make_xml_name(key): escape(make_compat_str(value)) for key, value in items}
    return _make_xml_name(tag.name) + "".join(f' {key}="{values[key]}"' for key in sorted(values))


class TagExtractor(pdfdevice.TagExtractor):
    """Writes each page as one well-formed element, even if its marked content is unbalanced."""

    def begin_tag(self, tag: PSLiteral, props: Any = None) -> None:
        self._write(f"<{_format_start_tag(tag, props)}>")
        self._stack.append(tag)

    def do_tag(self, tag: PSLiteral, props: Any = None) -> None:
        self._write(f"<{_format_start_tag(tag, props)}/>")

    def end_tag(self) -> None:
        if self._stack:
            self._write(f"</{_make_xml_name(self._stack.pop().name)}>")

    def end_page(self, page: PDFPage) -> None:
        while self._stack:
            self.end_tag()
        super().end_page(page)

    def _write(self, s: str) -> None:
        super()._write(_UNSAFE_IN_TEXT.sub("\ufffd", s))
