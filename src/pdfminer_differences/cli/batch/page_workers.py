"""Shares the pages of one file between workers, with the results of a single process.

A worker sees only some of the pages, so its hyphenation lexicon, work budget, repairs and logged
warnings may differ from a single process's. It therefore returns each page's dependencies on that
state. The coordinator holds the true state and checks them in page order. It reads a page itself if
they do not hold, or if the worker failed.
"""

import pickle
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import batched
from typing import Any, BinaryIO, NamedTuple

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value

from pdfminer_differences.adapters.pdfminer.capabilities import get_hyphenation_lexicon
from pdfminer_differences.adapters.pdfminer.document import (
    DocumentResourceManager,
    PageSelection,
    iter_pages_with_eviction,
)
from pdfminer_differences.adapters.pdfminer.fonts import ResolvedFont
from pdfminer_differences.cli.batch.progress_bar import show_page_progress
from pdfminer_differences.cli.batch.workers import iterate_in_index_order, map_unordered
from pdfminer_differences.cli.errors import capture_warnings
from pdfminer_differences.cli.extraction_stats import ExtractionStats, StatsCollector
from pdfminer_differences.cli.files import open_pdf
from pdfminer_differences.fonts.font import Font
from pdfminer_differences.fonts.overrides import OverrideRule
from pdfminer_differences.fonts.resolver import FontResolver
from pdfminer_differences.foreign_objects import replace_methods
from pdfminer_differences.options import Options
from pdfminer_differences.pdf.budget import get_used_units, try_charge_page

type PageReader[Value] = Callable[[int, PDFPage], Value]  # takes the 1-based page number
type ReaderFactory[Value] = Callable[[StatsCollector], PageReader[Value]]

_PAGES_PER_TASK = 8  # few enough that the workers finish together
_MIN_SHARED_PAGE_COUNT = 32  # fewer pages take less time than starting the workers


class _PageResult(NamedTuple):
    """A worker's value for one page, and its dependencies on the document's state."""

    pickled_value: bytes
    stats: ExtractionStats
    used_rules: set[OverrideRule]
    warnings: list[str]
    repairs: set[str]
    used_units: tuple[int, ...] | None  # None if a work budget was exceeded
    lexicon_texts: list[str]
    joiners: dict[tuple[str, str, bool], str | None]  # by the arguments of `choose_joiner`


class PageJobs(NamedTuple):
    """How the pages of each input file are read."""

    job_count: int = 1
    shows_progress: bool = False

    def map_pages[Value](
        self,
        create_reader: ReaderFactory[Value],
        manager: StatsCollector,
        file: BinaryIO,
        selection: PageSelection,
    ) -> Generator[tuple[PDFPage, Value]]:
        """Yield each selected page with its value. `create_reader` and the values are pickled."""
        read_page = create_reader(manager)
        pages = iter_pages_with_eviction(manager, file, selection)
        page_numbers = _list_page_numbers(manager, file, selection) if self.job_count > 1 else []
        if len(page_numbers) < _MIN_SHARED_PAGE_COUNT:
            yield from ((source, read_page(number, source)) for number, source in pages)
            return
        location = ("", file.getvalue()) if isinstance(file, BytesIO) else (file.name, None)
        worker = _PageWorker(create_reader, manager.caching, manager.options, location, selection)
        tasks = list(batched(page_numbers, _PAGES_PER_TASK, strict=False))
        coordinator = _Coordinator(manager, read_page)
        with (
            closing(map_unordered(worker.read_pages, tasks, self.job_count, timeout=0)) as finished,
            show_page_progress(len(page_numbers), self.shows_progress) as advance_progress,
        ):
            results = (
                (result.value or {}).get(number)
                for index, result in iterate_in_index_order(finished)
                for number in tasks[index]
            )
            for number, source in pages:
                yield source, coordinator.get_value(number, source, next(results, None))
                advance_progress()


def plan_page_jobs(job_count: int | None, file_count: int) -> PageJobs:
    """Divide `job_count` workers among the files. Several files have a progress bar by file."""
    return PageJobs((job_count or 1) // file_count or 1, file_count == 1 and sys.stderr.isatty())


def _list_page_numbers(
    manager: DocumentResourceManager, file: BinaryIO, selection: PageSelection
) -> list[int]:
    """Return the selected page numbers. Warnings and errors recur when the pages are read."""
    with capture_warnings(), suppress(Exception):
        pages = DocumentResourceManager(True, manager.options).iter_pages(file, selection)
        return [number for number, _ in pages]
    return []


@dataclass
class _PageWorker[Value]:
    """Each worker process has a copy, which keeps the file open between its ascending tasks."""

    create_reader: ReaderFactory[Value]
    caching: bool
    options: Options
    location: tuple[str, bytes | None]  # the arguments of `open_pdf`
    selection: PageSelection

    def read_pages(self, page_numbers: tuple[int, ...]) -> dict[int, _PageResult]:
        results = {}
        with suppress(Exception):  # the coordinator reads the missing pages, and reports the error
            for number, source in self._pages:
                if number in page_numbers:
                    results[number] = self._record_page(number, source)
                if number >= page_numbers[-1]:
                    break
        return results

    @cached_property
    def _manager(self) -> StatsCollector:
        return StatsCollector(self.caching, self.options)

    @cached_property
    def _read_page(self) -> PageReader[Value]:
        return self.create_reader(self._manager)

    @cached_property
    def _pages(self) -> Iterator[tuple[int, PDFPage]]:
        with open_pdf(*self.location) as file:
            yield from iter_pages_with_eviction(self._manager, file, self.selection)

    def _record_page(self, number: int, source: PDFPage) -> _PageResult:
        manager, lexicon = self._manager, get_hyphenation_lexicon(self._manager)
        add_text, choose_joiner = lexicon.add_text, lexicon.choose_joiner
        texts: list[str] = []
        joiners: dict[tuple[str, str, bool], str | None] = {}

        def record_text(text: str) -> None:
            texts.append(text)
            add_text(text)

        def record_joiner(line: str, next_line: str, is_same_paragraph: bool) -> str | None:
            arguments = line, next_line, is_same_paragraph
            return joiners.setdefault(arguments, choose_joiner(*arguments))

        manager.stats = ExtractionStats()
        with (
            capture_warnings() as warnings,
            replace_methods(lexicon, add_text=record_text, choose_joiner=record_joiner),
        ):
            value = self._read_page(number, source)
        _FontPickler(output := BytesIO(), manager).dump(value)
        return _PageResult(
            output.getvalue(),
            manager.stats,
            manager.used_rules,
            warnings,
            set(manager.repairs),
            get_used_units(source),
            texts,
            joiners,
        )


class _Coordinator[Value]:
    """Applies the workers' results to the state of `manager`, in page order."""

    def __init__(self, manager: StatsCollector, read_page: PageReader[Value]) -> None:
        self._manager, self._read_page = manager, read_page
        self._seen_warnings: set[str] = set()

    def get_value(self, number: int, source: PDFPage, result: _PageResult | None) -> Value:
        manager, lexicon = self._manager, get_hyphenation_lexicon(self._manager)
        if not result:
            return self._read_page(number, source)
        # Only this process knows whether a font has logged already. A repeated warning is dropped.
        has_new_warning = not self._seen_warnings.issuperset(result.warnings)
        self._seen_warnings.update(result.warnings)
        if (
            has_new_warning
            or result.repairs != set(manager.repairs)
            or result.used_units is None
            or not try_charge_page(source, result.used_units)
        ):
            return self._read_page(number, source)
        for text in result.lexicon_texts:
            lexicon.add_text(text)
        if any(lexicon.choose_joiner(*key) != joiner for key, joiner in result.joiners.items()):
            with replace_methods(lexicon, add_text=lambda text: None):  # it is added above
                return self._read_page(number, source)
        manager.stats.add_stats(result.stats)
        manager.worker_rules |= result.used_rules
        value: Value = _FontUnpickler(BytesIO(result.pickled_value), manager, source.doc).load()
        return value


class _FontPickler(pickle.Pickler):
    """Pickles a cached font as its object number: verdicts identify a font across pages."""

    def __init__(self, file: BinaryIO, manager: DocumentResourceManager) -> None:
        super().__init__(file)
        self._fonts = manager._cached_fonts

    def persistent_id(self, value: object) -> tuple[object, bool] | None:
        if isinstance(value, (Font, FontResolver)):
            for objid, font in reversed(self._fonts.items()):
                if isinstance(font, ResolvedFont) and value in (font.resolver, font.resolver.font):
                    return objid, value is font.resolver
        return None


class _FontUnpickler(pickle.Unpickler):
    def __init__(
        self, file: BinaryIO, manager: DocumentResourceManager, document: PDFDocument
    ) -> None:
        super().__init__(file)
        self._manager, self._document = manager, document

    def persistent_load(self, reference: Any) -> Font | FontResolver:
        objid, is_resolver = reference
        font = self._manager.get_font(objid, dict_value(self._document.getobj(objid)))
        assert isinstance(font, ResolvedFont)
        return font.resolver if is_resolver else font.resolver.font
