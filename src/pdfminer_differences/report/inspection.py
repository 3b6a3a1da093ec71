"""Builds the `Report` of a PDF. Font types and encodings are named as in pdffonts."""

from collections import Counter
from collections.abc import Container
from typing import BinaryIO, Unpack, cast

from pdfminer.utils import FileOrName, open_filename

from pdfminer_differences.adapters.pdfminer.document import PageSelection
from pdfminer_differences.data.standard_fonts import get_standard_encoding, get_standard_font_name
from pdfminer_differences.diagnostics import FontDiagnostics
from pdfminer_differences.fonts.dictionary_reader import FontSpec
from pdfminer_differences.fonts.font import Font, is_subset
from pdfminer_differences.fonts.mapping import UNMAPPED, UnicodeMapping
from pdfminer_differences.fonts.programs import ProgramFormat
from pdfminer_differences.fonts.programs.sfnt import is_sfnt
from pdfminer_differences.locks import LOCK
from pdfminer_differences.options import OptionKeywords, Options, merge_options
from pdfminer_differences.pdf.bounded_resolver import BoundedObjectResolver
from pdfminer_differences.report.font_usage import FontUsage, FontUsageCollector, PageCallback
from pdfminer_differences.report.model import FontReport, GlyphReport, Report
from pdfminer_differences.report.verdicts import compute_document_verdict


def inspect_fonts(
    pdf_file: FileOrName,
    password: str = "",
    page_numbers: Container[int] | None = None,
    maxpages: int = 0,
    *,
    options: Options | None = None,
    **keywords: Unpack[OptionKeywords],
) -> Report:
    """Return each font's glyphs with their mapping sources, and each page's verdict.

    `page_numbers` are zero-based, as in pdfminer. Page numbers in the report are one-based.
    """
    effective_options = merge_options(options, keywords)
    with open_filename(pdf_file, "rb") as file:
        return inspect_document(
            cast(BinaryIO, file), password, page_numbers, maxpages, effective_options
        )[0]


def inspect_document(
    file: BinaryIO,
    password: str,
    page_numbers: Container[int] | None,
    maxpages: int,
    options: Options,
    page_callback: PageCallback | None = None,
) -> tuple[Report, list[FontUsage]]:
    """Return the report, and the `FontUsage` for each entry of its `fonts`."""
    collector = FontUsageCollector(options, page_callback)
    collector.collect_usage(file, PageSelection(password, page_numbers, maxpages))
    usages = [
        usage for usage in collector.usages.values() if usage.font_dictionary or usage.glyph_counts
    ]
    with LOCK:
        fonts = [_build_font_report(usage) for usage in usages]
    return _build_report(collector, fonts), usages


def check_document(file: BinaryIO, selection: PageSelection, options: Options) -> Report:
    """Return a report with verdicts and an empty `fonts` list, which is faster to build."""
    collector = FontUsageCollector(options)
    collector.collect_usage(file, selection)
    return _build_report(collector, [])


def _build_report(collector: FontUsageCollector, fonts: list[FontReport]) -> Report:
    pages = collector.statistics.build_page_reports()
    unused_rules = collector.options.rules.list_unused(collector.used_rules)
    return Report(
        fonts,
        pages,
        unused_rules,
        *compute_document_verdict(pages, collector.repairs),
        collector.repairs,
    )


def _build_font_report(usage: FontUsage) -> FontReport:
    font, facts = usage.font, usage.font.dictionary
    sources: Counter[str] = Counter()
    counts: Counter[int] = Counter()
    mappings: dict[int, UnicodeMapping] = {}
    for (code, mapping), count in usage.glyph_counts.items():
        sources[mapping.source.value] += count
        counts[code] += count
        if mappings.get(code, UNMAPPED).text is None:
            mappings[code] = mapping
    glyphs = [
        GlyphReport(
            code,
            counts[code],
            font.get_glyph_name(code),
            text,
            source.value,
            confidence,
            *rejected or (),
        )
        for code, (text, source, confidence, rejected, _) in sorted(mappings.items())
    ]
    type0_name, descriptor_name = facts.other_names
    name = type0_name or facts.name or descriptor_name
    return FontReport(
        name=name,
        type=describe_font_type(font),
        encoding=describe_encoding(font, usage.font_dictionary),
        embedded=bool(facts.program) or facts.subtype == "Type3",
        subset=is_subset(name),
        to_unicode=bool(facts.to_unicode),
        object=usage.object_number,
        fingerprint=font.fingerprint,
        drawn=counts.total(),
        missed=sources.pop("miss", 0),
        sources=dict(sources.most_common()),
        problems=list(font.diagnostics.messages),
        glyphs=glyphs,
    )


def describe_font_type(font: Font) -> str:
    facts, program_format = font.dictionary, font.program_format
    if facts.subtype == "Type3":
        return "Type 3"
    if program_format is ProgramFormat.TRUETYPE or (
        not program_format and facts.subtype in ("TrueType", "CIDFontType2")
    ):
        return "CID TrueType" if facts.composite else "TrueType"
    type_name = "CID Type 0" if facts.composite else "Type 1"
    if program_format is not ProgramFormat.CFF:
        return type_name
    return f"{type_name}C (OT)" if is_sfnt(font.program) else f"{type_name}C"


def describe_encoding(font: Font, spec: FontSpec) -> str:
    facts = font.dictionary
    objects = BoundedObjectResolver(FontDiagnostics(quiet=True))
    if facts.composite:
        cmap = facts.composite.encoding
        return cmap if isinstance(cmap, str) else "Custom"
    encoding = objects.resolve(spec.get("Encoding"))
    if isinstance(encoding, dict) and "Differences" in encoding:
        return "Custom"
    if font.is_dingbats:
        return "ZapfDingbats"
    if facts.base_encoding:
        return facts.base_encoding.value.removesuffix("Encoding")
    if font.program_format in (ProgramFormat.TYPE1, ProgramFormat.CFF):
        return "Builtin"
    if not facts.program and (standard := get_standard_font_name(facts.name)):
        return get_standard_encoding(standard).value.removesuffix("Encoding")
    return "WinAnsi" if describe_font_type(font) == "TrueType" else "Standard"
