"""Compare the characters and words of unpatched pdfminer, this plugin and pdftotext."""

import re
import shutil
import subprocess
import unicodedata
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import IOBase
from itertools import groupby, pairwise
from typing import Any, NamedTuple, cast

from pdfminer import high_level

from pdfminer_differences.adapters.pdfminer.patching import unpatch
from pdfminer_differences.api.text import extract_text
from pdfminer_differences.cli import arguments
from pdfminer_differences.cli.batch.paths import InputFile, find_inputs
from pdfminer_differences.cli.batch.runner import ProgressReporter
from pdfminer_differences.cli.batch.workers import TaskResult, map_unordered
from pdfminer_differences.cli.errors import UserError, print_message, start_logging
from pdfminer_differences.cli.files import open_pdf, print_output
from pdfminer_differences.cli.terminal_table import format_table
from pdfminer_differences.data.unicode import get_script
from pdfminer_differences.options import Options

UNPATCHED, PLUGIN, PDFTOTEXT = "stock", "plugin", "pdftotext"
_MAX_LISTED_CHARACTERS = 6
_AUTO_MODE_NOTE = """
The plugin differs on purpose where pdftotext guesses (X for ∑, a control character for fi).
To compare like with like, add --mode pdftotext.
"""
# A (cid:N) placeholder counts as one character. pdftotext's bidi controls are ignored.
_CHARACTER = r"\(cid:\d+\)|[^\s\0\u202a-\u202c]"

CharacterCounts = Counter[str]

# Scripts without spaces between words, by their names in the script table.
_UNSPACED_SCRIPTS = (
    *("Han", "Hiragana", "Katakana", "Bopomofo", "Yi", "CJK Symbols and Punctuation"),
    *("Thai", "Lao", "Khmer", "Myanmar", "Tibetan", "Javanese", "Balinese"),
    *("Tai Le", "Tai Tham", "Tai Viet"),
)
_FIRST_UNSPACED_CHARACTER = "\u0e00"  # Thai; lower code points need no script lookup


class _TextCounts(NamedTuple):
    characters: CharacterCounts
    words: Counter[str]


class _ExtractorSettings(NamedTuple):
    """The command-line settings that every extractor uses for every file."""

    options: Options
    password: str
    pages: range
    last_page: int  # 0 for no limit
    timeout: float


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="PDFs, or directories of them")
    arguments.add_worker_arguments(parser.add_argument)
    arguments.add_input_arguments(parser)
    arguments.add_option_arguments(parser)


def run_command(args: Namespace) -> int:
    start_logging()
    pages = arguments.get_page_range(args)
    options, timeout = arguments.build_options(args), arguments.get_timeout(args)
    settings = _ExtractorSettings(options, args.password, pages, args.last_page or 0, timeout)
    extractors = [UNPATCHED, PLUGIN, PDFTOTEXT]
    if not shutil.which(PDFTOTEXT):
        print_message("pdftotext is not installed (poppler-utils has it); comparing the other two")
        extractors.pop()
    inputs = find_inputs(args.files)
    tasks = [(item, extractor) for item in inputs for extractor in extractors]
    results: dict[str, dict[str, _TextCounts]] = {item.name: {} for item in inputs}
    with ProgressReporter(len(tasks), show_bar=True) as progress:
        extract, on_slow = partial(_run_extractor, settings), partial(_report_slow_task, progress)
        for index, result in map_unordered(extract, tasks, args.jobs, timeout, on_slow):
            item, extractor = tasks[index]
            if result.value is not None:
                results[item.name][extractor] = result.value
            # A failure of another extractor is only shown in the table.
            progress.record_result(item.name, result if extractor == PLUGIN else TaskResult(None))
    print_output(_format_comparison(results, extractors))
    if options.mode == "auto" and PDFTOTEXT in extractors:
        print_output(_AUTO_MODE_NOTE)
    return 1 if progress.failures else 0


def _report_slow_task(
    progress: ProgressReporter, task: tuple[InputFile, str], elapsed_seconds: float
) -> None:
    item, extractor = task
    progress.report_slow_file(item._replace(name=f"{item.name} ({extractor})"), elapsed_seconds)


def _run_extractor(settings: _ExtractorSettings, task: tuple[InputFile, str]) -> _TextCounts:
    item, extractor = task
    page_arguments: dict[str, Any] = {
        "page_numbers": settings.pages,
        "maxpages": settings.last_page,
    }
    with open_pdf(item.name, item.data) as file:
        if extractor == PDFTOTEXT:
            return _count_pdftotext_output(file.read(), settings)
        if extractor == PLUGIN:
            text = extract_text(
                cast(IOBase, file), settings.password, options=settings.options, **page_arguments
            )
        else:
            unpatch()  # in case this command is itself under `run`
            text = high_level.extract_text(cast(IOBase, file), settings.password, **page_arguments)
    return _count_text(text)


def _count_text(text: str) -> _TextCounts:
    return _TextCounts(Counter(re.findall(_CHARACTER, text)), count_words(text))


def _count_pdftotext_output(data: bytes, settings: _ExtractorSettings) -> _TextCounts:
    """Count pdftotext's output for `data`, with hyphenated words joined only if ours are.

    pdftotext joins them unless it is given -raw.
    """
    if not settings.options.join_hyphens:
        return _count_text(_run_pdftotext(data, settings, "-raw"))
    halved_settings = settings._replace(timeout=settings.timeout / 2)  # two runs share one timeout
    counts = _count_text(_run_pdftotext(data, halved_settings, "-raw"))
    return counts._replace(words=count_words(_run_pdftotext(data, halved_settings)))


def _run_pdftotext(data: bytes, settings: _ExtractorSettings, *layout_flags: str) -> str:
    first_page = settings.pages.start + 1
    flags = [
        "-q",
        *layout_flags,
        "-enc",
        "UTF-8",
        "-f",
        str(first_page),
        "-l",
        str(settings.last_page),
    ]
    if settings.password:
        flags += ["-upw", settings.password, "-opw", settings.password]
    # Time out before the worker is killed, so that pdftotext is never left running.
    timeout = 0.9 * settings.timeout or None
    result = subprocess.run(
        [PDFTOTEXT, *flags, "-", "-"], input=data, capture_output=True, timeout=timeout, check=False
    )
    if result.returncode:
        raise UserError("pdftotext failed")
    return result.stdout.decode(errors="replace")


def _format_comparison(results: dict[str, dict[str, _TextCounts]], extractors: list[str]) -> str:
    *others, reference = extractors
    rows = [
        row
        for name, counts in results.items()
        for row in _build_file_rows(name, counts, extractors)
    ]
    header = ("file", "reader", "differ", "only in this reader", f"only in {reference}")
    complete = [counts for counts in results.values() if len(counts) == len(extractors)]
    character_count = sum(counts[reference].characters.total() for counts in complete)
    word_count = sum(counts[reference].words.total() for counts in complete)
    totals = []
    for extractor in others:
        pairs = [(counts[extractor], counts[reference]) for counts in complete]
        difference_counts = [
            _count_differences(actual.characters, expected.characters) for actual, expected in pairs
        ]
        placeholder_count = sum(
            n for actual, _ in pairs for c, n in actual.characters.items() if "(cid:" in c
        )
        difference_ratio = f"{sum(difference_counts) / (character_count or 1):.2%}"
        matched_word_count = sum(
            (actual.words & expected.words).total() for actual, expected in pairs
        )
        matched_ratio = f"{matched_word_count / word_count:.2%}" if word_count else "-"
        totals.append(
            (
                extractor,
                difference_counts.count(0),
                sum(difference_counts),
                difference_ratio,
                placeholder_count,
                matched_ratio,
            )
        )
    columns = ("reader", "same files", "characters that differ", "share", "(cid:N)", "words found")
    return (
        (format_table(header, rows) + "\n" if rows else "")
        + f"Against {reference}: {len(complete)} of {len(results)} files read by all, "
        + f"{character_count} characters, in any order and without white space, "
        + f"and {word_count} words.\n"
        + format_table(columns, totals)
    )


def _build_file_rows(
    name: str, counts: dict[str, _TextCounts], extractors: list[str]
) -> Iterator[list[object]]:
    """Yield a table row per extractor for the file `name`, unless their characters all agree."""
    texts = {extractor: count.characters for extractor, count in counts.items()}
    *others, reference = extractors
    if reference not in texts:
        yield [name, reference, "failed", "", ""]
    elif any(texts.get(extractor) != texts[reference] for extractor in others):
        for extractor in others:
            cells: list[object] = ["failed", "", ""]
            if extractor in texts:
                actual, expected = texts[extractor], texts[reference]
                cells = [
                    _count_differences(actual, expected),
                    _format_characters(actual - expected),
                    _format_characters(expected - actual),
                ]
            yield [name if extractor == others[0] else "", extractor, *cells]


def _count_differences(first: CharacterCounts, second: CharacterCounts) -> int:
    return max((first - second).total(), (second - first).total())


def _format_characters(characters: CharacterCounts) -> str:
    listing = " ".join(
        f"{c}×{n}" if n > 1 else c for c, n in characters.most_common(_MAX_LISTED_CHARACTERS)
    )
    return listing + (" …" if len(characters) > _MAX_LISTED_CHARACTERS else "")


def count_words(text: str) -> Counter[str]:
    """Count the words of `text`: runs of letters, marks and digits.

    In a script without spaces, every bigram counts as a word.
    """
    text = re.sub(r"\(cid:\d+\)", " ", text)  # pdfminer's placeholder for an unmapped code
    text = unicodedata.normalize("NFKC", text)
    classes = {character: _classify_character(character) for character in set(text)}
    words: Counter[str] = Counter()
    for character_class, characters in groupby(text, classes.get):
        run = "".join(characters)
        if character_class == "unspaced" and len(run) > 1:
            words.update(map("".join, pairwise(run)))
        elif character_class:
            words[run] += 1
    return words


def _classify_character(character: str) -> str | None:
    if unicodedata.category(character)[0] not in "LMN":
        return None
    is_unspaced = (
        character >= _FIRST_UNSPACED_CHARACTER and get_script(character) in _UNSPACED_SCRIPTS
    )
    return "unspaced" if is_unspaced else "spaced"
