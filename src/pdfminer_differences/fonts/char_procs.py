"""The glyph procedures of a Type 3 font. They are numerous, so each is loaded on demand."""

from collections.abc import Callable, Mapping
from typing import Any

from pdfminer.pdftypes import PDFObjRef, PDFStream

from pdfminer_differences.diagnostics import log_skipped
from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.streams import MAX_GLYPH_BYTES, read_stream

MAX_DRAWN_BYTES = 2 << 20  # bytes of procedures and bitmaps, in one font
# Takes a glyph procedure and its resources. It is passed in, since `content/` is a higher layer.
GlyphInterpreter = Callable[[bytes, object, ObjectResolver], GlyphGraphics]


class Type3CharProcs:
    def __init__(
        self,
        char_procs: object,
        resources: object,
        objects: ObjectResolver,
        interpret: GlyphInterpreter,
    ) -> None:
        self._interpret = interpret
        self._by_name: Mapping[Any, object] = objects.get_dictionary(char_procs)
        self._resources, self._objects = resources, objects
        self._drawn_bytes = 0

    def inherit_resources(self, page_resources: object) -> None:
        """Use `page_resources` if the font has no /Resources (ISO 32000-1, table 112)."""
        if self._resources is None:
            self._resources = page_resources

    def read_content(self, name: str) -> bytes:
        # pdfminer keys a name that is not UTF-8 by the repr of its bytes.
        stream = self._by_name.get(name) or self._by_name.get(
            str(name.encode("latin-1", "replace"))
        )
        return read_stream(self._objects, stream, MAX_GLYPH_BYTES) if stream else b""

    def draw_glyph(self, name: str) -> GlyphGraphics | None:
        if self._drawn_bytes > MAX_DRAWN_BYTES:
            raise OverflowError(f"the glyph procedures exceed {MAX_DRAWN_BYTES >> 20} MiB")
        content = self.read_content(name)
        if not content:
            return None
        self._drawn_bytes += len(content)
        graphics = self._interpret(content, self._resources, self._objects)
        self._drawn_bytes += sum(len(bitmap.rows) for bitmap in graphics.bitmaps)
        return graphics

    @property
    def is_file_closed(self) -> bool:
        first = next(iter(self._by_name.values()), None)
        parser = getattr(first.doc, "_parser", None) if isinstance(first, PDFObjRef) else None
        return bool(parser and getattr(parser.fp, "closed", False))

    def __reduce__(self) -> tuple[Any, ...]:
        """Include the decoded procedures, since a copy has no access to the PDF file."""
        loaded = {}
        for name in self._by_name:
            try:
                loaded[name] = PDFStream({}, self.read_content(name))
            except Exception as error:  # a malformed glyph is omitted from the copy
                log_skipped("a glyph", error)
        return Type3CharProcs, (
            loaded,
            None,
            ObjectResolver(self._objects.diagnostics),
            self._interpret,
        )
