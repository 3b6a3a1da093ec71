"""Makes pdfminer.six return the right characters. Start with `patch()`."""

from importlib import import_module
from typing import TYPE_CHECKING

from pdfminer_differences.locks import LOCK

if TYPE_CHECKING:
    from pdfminer_differences.adapters.pdfminer.manager import ResourceManager
    from pdfminer_differences.adapters.pdfminer.patching import patch, unpatch
    from pdfminer_differences.api.blocks import (
        extract_blocks,
        extract_chunks,
        extract_markdown,
        extract_tables,
    )
    from pdfminer_differences.api.text import extract_text
    from pdfminer_differences.data.base_encodings import BaseEncoding
    from pdfminer_differences.data.glyph_names import glyph_name_to_unicode
    from pdfminer_differences.document.blocks import Region, TextBlock
    from pdfminer_differences.document.spans import TextSpan
    from pdfminer_differences.document.table import Table, TableCell
    from pdfminer_differences.exporters.chunks import Chunk
    from pdfminer_differences.fonts.encoding import (
        EncodingDifferences,
        EncodingMap,
        EncodingOverride,
        apply_encoding_differences,
        parse_encoding_differences,
    )
    from pdfminer_differences.options import Options
    from pdfminer_differences.report.inspection import inspect_fonts
else:

    def __getattr__(name):
        """Import `name` on first use, so that startup is fast and the CLI can catch Ctrl-C."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module_name = {
            "Chunk": "exporters.chunks",
            "Options": "options",
            "Region": "document.blocks",
            "ResourceManager": "adapters.pdfminer.manager",
            "Table": "document.table",
            "TableCell": "document.table",
            "TextBlock": "document.blocks",
            "TextSpan": "document.spans",
            "extract_blocks": "api.blocks",
            "extract_chunks": "api.blocks",
            "extract_markdown": "api.blocks",
            "extract_tables": "api.blocks",
            "extract_text": "api.text",
            "glyph_name_to_unicode": "data.glyph_names",
            "inspect_fonts": "report.inspection",
            "patch": "adapters.pdfminer.patching",
            "unpatch": "adapters.pdfminer.patching",
        }.get(name, "fonts.encoding")
        with LOCK:
            return getattr(import_module(f"{__name__}.{module_name}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "BaseEncoding",
    "Chunk",
    "EncodingDifferences",
    "EncodingMap",
    "EncodingOverride",
    "Options",
    "Region",
    "ResourceManager",
    "Table",
    "TableCell",
    "TextBlock",
    "TextSpan",
    "apply_encoding_differences",
    "extract_blocks",
    "extract_chunks",
    "extract_markdown",
    "extract_tables",
    "extract_text",
    "glyph_name_to_unicode",
    "inspect_fonts",
    "parse_encoding_differences",
    "patch",
    "unpatch",
]
