"""Reading of font dictionaries, descriptors, CID metrics and CMap streams from PDF objects."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, cast
from weakref import WeakValueDictionary

from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.pdftypes import PDFObjRef, PDFStream
from pdfminer.psparser import PSLiteral

from pdfminer_differences.data.base_encodings import BaseEncoding
from pdfminer_differences.fonts.char_procs import GlyphInterpreter, Type3CharProcs
from pdfminer_differences.fonts.dictionary import (
    DEFAULT_CID_WIDTH,
    DEFAULT_FONT_MATRIX,
    CIDFontDictionary,
    FontDictionary,
    LazyStream,
)
from pdfminer_differences.fonts.encoding import iter_differences
from pdfminer_differences.fonts.programs.embedded import EmbeddedProgram, ProgramBudget
from pdfminer_differences.geometry import Matrix
from pdfminer_differences.pdf.filters import EncodedStream, WarningCallback
from pdfminer_differences.pdf.objects import ObjectResolver
from pdfminer_differences.pdf.streams import MAX_CMAP_BYTES, MAX_GID_MAP_BYTES, build_encoded_stream
from pdfminer_differences.pdf.text_strings import decode_text_string

FontSpec = Mapping[str, Any]

_MAX_LANGUAGE_TAG_BYTES = 64
# ISO 32000-1, table 114 leaves out StandardEncoding, but producers name it too.
_BASE_ENCODINGS_BY_NAME = {
    base.value: base for base in BaseEncoding if base.value.endswith("Encoding")
}


MAX_CMAP_DEPTH = 8


MAX_METRICS = 500_000
_CID_COUNT = 1 << 16


_NUMERIC_DESCRIPTOR_KEYS = ("Flags", "Ascent", "Descent", "ItalicAngle", "MissingWidth", "Leading")


class ProgramCache:
    """One `EmbeddedProgram` per font file stream, and one `ProgramBudget` per document."""

    def __init__(self) -> None:
        self._reset(None)

    def _reset(self, document: object) -> None:
        self._document = document
        self._budget = ProgramBudget()
        self._by_object_id: WeakValueDictionary[int, EmbeddedProgram] = WeakValueDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return ProgramCache, ()

    def get_program(
        self, descriptor: Mapping[str, Any], objects: ObjectResolver
    ) -> EmbeddedProgram | None:
        """Return the program of `descriptor`. It is loaded now, as the file may be closed later."""
        keys = ("FontFile", "FontFile2", "FontFile3")
        reference = next((descriptor[key] for key in keys if descriptor.get(key) is not None), None)
        if not isinstance(reference, PDFObjRef):
            return None if reference is None else self._load(reference, objects)
        if reference.doc is not self._document:  # a resource manager may be reused for another file
            self._reset(reference.doc)
        program = self._by_object_id.get(reference.objid) or self._load(reference, objects)
        self._by_object_id[reference.objid] = program
        return program

    def _load(self, reference: object, objects: ObjectResolver) -> EmbeddedProgram:
        stream = objects.resolve(reference)
        encoded_stream = (
            build_encoded_stream(objects, stream) if isinstance(stream, PDFStream) else None
        )
        return EmbeddedProgram(encoded_stream, self._budget)


def read_simple_font(
    spec: FontSpec,
    objects: ObjectResolver,
    programs: ProgramCache,
    interpret_glyph: GlyphInterpreter,
) -> FontDictionary:
    descriptor = objects.get_dictionary(spec.get("FontDescriptor"))
    encoding = objects.resolve(spec.get("Encoding"))
    base_name = objects.get_name(encoding)
    items: list[object] = []
    if not base_name:
        entries = objects.get_dictionary(encoding)
        base_name = objects.get_name(entries.get("BaseEncoding"))
        items = objects.get_array(entries.get("Differences"))
    widths = objects.get_numbers(spec.get("Widths"))
    inferred_first_code = max(objects.get_number(spec.get("LastChar")) + 1 - len(widths), 0)
    first_code = int(objects.get_number(spec.get("FirstChar"), inferred_first_code))
    return FontDictionary(
        name=objects.get_name(spec.get("BaseFont")),
        other_names=("", objects.get_name(descriptor.get("FontName", spec.get("Name")))),
        subtype=objects.get_name(spec.get("Subtype")),
        flags=int(objects.get_number(descriptor.get("Flags"))),
        widths=dict(enumerate(widths, first_code)),
        to_unicode=read_cmap_stream(spec.get("ToUnicode"), objects),
        program=programs.get_program(descriptor, objects),
        base_encoding=_BASE_ENCODINGS_BY_NAME.get(base_name),
        differences=dict(iter_differences(items)),
        run_starts=tuple(item for item in items if type(item) is int),
        matrix=_read_font_matrix(spec, objects),
        char_procs=Type3CharProcs(
            spec["CharProcs"], spec.get("Resources"), objects, interpret_glyph
        )
        if "CharProcs" in spec
        else None,
        language=_read_language(spec.get("ToUnicode"), objects),
        is_truncated=objects.has_exceeded_limit,
    )


def get_descendant_font(spec: FontSpec, objects: ObjectResolver) -> FontSpec:
    """Return the CIDFont of `spec`, or `spec` itself: pdfminer accepts a standalone CIDFont."""
    descendants = objects.get_as_list(spec.get("DescendantFonts"))
    return objects.get_dictionary(descendants[0]) if descendants else spec


def read_composite_font(
    spec: FontSpec, descendant: FontSpec, objects: ObjectResolver, programs: ProgramCache
) -> FontDictionary:
    descriptor = objects.get_dictionary(descendant.get("FontDescriptor"))
    system_info = objects.get_dictionary(descendant.get("CIDSystemInfo"))
    names = (
        objects.get_name(system_info.get(key)).strip(" \0") for key in ("Registry", "Ordering")
    )
    encoding = objects.resolve(spec.get("Encoding", descendant.get("Encoding")))
    to_unicode = spec.get("ToUnicode", descendant.get("ToUnicode"))
    return FontDictionary(
        name=objects.get_name(descendant.get("BaseFont")) or objects.get_name(spec.get("BaseFont")),
        other_names=(
            objects.get_name(spec.get("BaseFont")),
            objects.get_name(descriptor.get("FontName")),
        ),
        subtype=objects.get_name(descendant.get("Subtype")),
        flags=int(objects.get_number(descriptor.get("Flags"))),
        widths=read_cid_widths(descendant.get("W"), objects),
        to_unicode=read_cmap_stream(to_unicode, objects),
        program=programs.get_program(descriptor, objects),
        composite=CIDFontDictionary(
            collection="-".join(name or "unknown" for name in names),
            encoding=read_cmap_stream(encoding, objects) or _read_cmap_name(encoding, objects),
            to_unicode_name=objects.get_name(to_unicode),
            cid_to_gid=_read_cid_to_gid_map(descendant, objects),
            supplement=max(int(objects.get_number(system_info.get("Supplement"))), 0),
            default_width=objects.get_number(descendant.get("DW"), DEFAULT_CID_WIDTH),
        ),
        language=_read_language(to_unicode, objects),
        is_truncated=objects.has_exceeded_limit,
    )


def _read_language(reference: object, objects: ObjectResolver) -> str:
    """Return the catalog's /Lang. Only an indirect `reference` gives access to the document."""
    catalog = getattr(getattr(reference, "doc", None), "catalog", {})
    tag = objects.resolve(catalog.get("Lang"))
    return decode_text_string(tag[:_MAX_LANGUAGE_TAG_BYTES]) if isinstance(tag, bytes) else ""


def _read_font_matrix(spec: FontSpec, objects: ObjectResolver) -> Matrix:
    numbers = objects.get_numbers(spec.get("FontMatrix"))
    return cast(Matrix, tuple(numbers)) if len(numbers) == 6 else DEFAULT_FONT_MATRIX


def _read_cmap_name(encoding: object, objects: ObjectResolver) -> str:
    return objects.get_name(encoding.get("CMapName") if isinstance(encoding, dict) else encoding)


def _read_cid_to_gid_map(descendant: FontSpec, objects: ObjectResolver) -> LazyStream | None:
    stream = objects.resolve(descendant.get("CIDToGIDMap"))
    if not isinstance(stream, PDFStream):
        return None
    return partial(
        build_encoded_stream(objects, stream).decode, MAX_GID_MAP_BYTES, objects.diagnostics.add
    )


def read_cmap_stream(reference: object, objects: ObjectResolver) -> LazyStream | None:
    first = current = objects.resolve(reference)
    if not isinstance(first, PDFStream):
        return None
    seen: list[PDFStream] = []
    chain: list[tuple[EncodedStream, bytes]] = []
    while isinstance(current, PDFStream):
        if any(
            current is other or (current.objid and current.objid == other.objid) for other in seen
        ):
            objects.diagnostics.add("the /UseCMap chain has a cycle")
            break
        if len(seen) == MAX_CMAP_DEPTH:
            objects.report_exceeded_limit(
                f"/UseCMap chain truncated: more than {MAX_CMAP_DEPTH} CMaps"
            )
            break
        seen.append(current)
        mode = b"/WMode %d" % objects.get_number(current["WMode"]) if "WMode" in current else b""
        chain.append((build_encoded_stream(objects, current), mode))
        current = objects.resolve(current.get("UseCMap"))
    names = objects.get_name(current), objects.get_name(first.get("CMapName"))
    return partial(_join_cmaps, chain, *names, objects.diagnostics.add)


def _join_cmaps(
    chain: list[tuple[EncodedStream, bytes]],
    parent_name: str,
    cmap_name: str,
    report_error: WarningCallback,
) -> bytes:
    """Concatenate the CMaps in `chain`, ancestors first, so that later entries take precedence."""
    data = b""
    for stream, mode in chain:
        body = stream.decode(MAX_CMAP_BYTES - len(data), report_error)
        data = b"\n".join((body, b"endcidrange", mode, data))
    # A CMap without entries is treated as a reference to the predefined CMap of its name.
    name = parent_name or ("" if re.search(rb"usecmap|begin(bf|cid)", data) else cmap_name)
    return b"/%s usecmap\n%s" % (name.encode("ascii", "replace"), data) if name else data


def read_cid_widths(array: object, objects: ObjectResolver) -> dict[int, float]:
    widths: dict[int, float] = {}
    for cids, values in _iter_metric_runs(array, objects, 1):
        if len(cids) == 1:
            widths[cids[0]] = values[0]
        elif len(values) == 1:
            widths.update(dict.fromkeys(cids, values[0]))
        else:
            widths.update(zip(cids, values, strict=False))
    return widths


def read_vertical_metrics(array: object, objects: ObjectResolver) -> dict[int, list[float]]:
    """Return the advance and the position vector (x, y) of each CID in a W2 array (9.7.4.3)."""
    return {
        cid: values if len(values) == 3 else values[3 * index : 3 * index + 3]
        for cids, values in _iter_metric_runs(array, objects, 3)
        for index, cid in enumerate(cids)
    }


def _iter_metric_runs(
    array: object, objects: ObjectResolver, size: int
) -> Iterator[tuple[range, list[float]]]:
    """Yield each CID range with its values: `size` numbers per CID, or for the entire range."""
    pending: list[float] = []
    total = 0
    for item in objects.get_array(array):
        if isinstance(item, (int, float)):
            pending.append(objects.get_number(item))
            if len(pending) < 2 + size:
                continue
            cids = range(max(int(pending[0]), 0), min(int(pending[1]) + 1, _CID_COUNT))
            values = pending[2:]
            if pending[1] - pending[0] > MAX_METRICS:
                objects.diagnostics.add("a width range exceeds the maximum CID")
        elif isinstance(item, list) and pending:
            values = objects.get_numbers(item)
            first = int(pending[-1])
            cids = range(first, first + len(values) // size)
            del values[size * len(cids) :]
        else:
            continue
        pending = []
        total += len(cids)
        if total > MAX_METRICS:
            objects.diagnostics.add(f"widths truncated: more than {MAX_METRICS:,} entries")
            return
        yield cids, values


def read_simple_descriptor(spec: FontSpec, objects: ObjectResolver) -> dict[str, Any]:
    """Return the descriptor. A standard font gets pdfminer's, so that layout is unchanged."""
    name = objects.get_name(spec.get("BaseFont"))
    if name in FONT_METRICS:
        return dict(FONT_METRICS[name][0])
    return sanitize_descriptor(spec.get("FontDescriptor"), objects)


def read_type3_descriptor(spec: FontSpec, objects: ObjectResolver) -> dict[str, Any]:
    fallback = {"FontBBox": spec.get("FontBBox")}
    return sanitize_descriptor(spec.get("FontDescriptor", fallback), objects)


def sanitize_descriptor(reference: object, objects: ObjectResolver) -> dict[str, Any]:
    descriptor = dict(objects.get_dictionary(reference))
    for key in _NUMERIC_DESCRIPTOR_KEYS:
        if key in descriptor:
            descriptor[key] = objects.get_number(descriptor[key])
    descriptor["Flags"] = int(descriptor.get("Flags", 0))
    bbox = objects.get_numbers(descriptor.get("FontBBox"))
    descriptor["FontBBox"] = bbox[:4] if len(bbox) >= 4 else [0, 0, 0, 0]
    name = objects.resolve(descriptor.get("FontName"))
    descriptor["FontName"] = name if isinstance(name, PSLiteral | str | bytes) else "unknown"
    return descriptor
