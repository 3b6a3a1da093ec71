"""Compares CPU time and peak memory with other extractors: tox -e bench -- DIRECTORY...

Each extractor runs in its own process. They alternate per file, so that machine load affects all
equally, and each file counts with its best time of several rounds. Every round starts new
processes: start-up imports are excluded, but later imports and cache fills are measured.
"""

import argparse
import logging
import multiprocessing
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections import deque
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from itertools import islice
from pathlib import Path

SHORT_FILE = Path(__file__).parents[1] / "corpus/pdf/pdftex-times-text.pdf"
PATCH_SCRIPT = "import pdfminer_differences; pdfminer_differences.patch()"
EXTRACT_SCRIPT = "import sys; extract_text(sys.argv[1])"
IMPORT_TIMING_SCRIPT = """
import time; start = time.process_time()
import pdfminer.high_level; middle = time.process_time()
import pdfminer_differences; pdfminer_differences.patch()
print((time.process_time() - middle) / (middle - start))
"""


def get_cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def wrap_with_timer(extract_file):
    def measure_seconds(path: Path) -> float:
        start = get_cpu_seconds()
        extract_file(path)
        return get_cpu_seconds() - start

    return measure_seconds


def patch_pdfminer(options: dict) -> None:
    if options:
        from pdfminer_differences import patch

        patch(**options)


def create_pdfminer_extractor(page_limit: int, **options):
    from pdfminer.high_level import extract_text

    patch_pdfminer(options)
    return partial(extract_text, maxpages=page_limit)


def create_layout_extractor(page_limit: int, **options):
    from pdfminer.high_level import extract_pages

    patch_pdfminer(options)
    return lambda path: deque(extract_pages(path, maxpages=page_limit), maxlen=0)


def create_api_extractor(function_name: str, page_limit: int):
    import pdfminer_differences

    extract = getattr(pdfminer_differences, function_name)

    def extract_file(path: Path) -> None:
        if not isinstance(result := extract(path, maxpages=page_limit), str):
            deque(result, maxlen=0)

    return extract_file


def create_command_extractor(arguments: list[str], page_limit: int):
    from pdfminer_differences.cli.dispatcher import dispatch_command

    page_arguments = ["-l", str(page_limit)] if page_limit else []

    def extract_file(path: Path) -> None:
        with Path(os.devnull).open("w") as output, redirect_stdout(output), redirect_stderr(output):
            status = dispatch_command([*arguments, *page_arguments, str(path)])
        if status > (arguments[0] == "check"):  # `check` exits with 1 for a bad page too
            raise RuntimeError(f"{path}: exit status {status}")

    return extract_file


def create_pdfplumber_extractor(page_limit: int, **options):
    import pdfplumber

    patch_pdfminer(options)
    page_numbers = range(1, page_limit + 1) if page_limit else None

    def extract_file(path: Path) -> None:
        with pdfplumber.open(path, pages=page_numbers) as document:
            for page in document.pages:
                page.extract_text()
                page.close()

    return extract_file


def create_pypdf_extractor(page_limit: int):
    from pypdf import PdfReader

    return lambda path: [
        page.extract_text() for page in PdfReader(path).pages[: page_limit or None]
    ]


def create_playa_extractor(page_limit: int):
    import playa

    def extract_file(path: Path) -> None:
        with playa.open(path) as document:
            for page in islice(document.pages, page_limit or None):
                page.extract_text()

    return extract_file


def create_pymupdf_extractor(page_limit: int):
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)
    return lambda path: [page.get_text() for page in islice(pymupdf.open(path), page_limit or None)]


def create_pdftotext_extractor(page_limit: int):
    command = ["pdftotext", "-q", "-l", str(page_limit)]
    return lambda path: subprocess.run([*command, path, "-"], capture_output=True)


# Each reader's factory, which takes the page limit, and the readers that it is compared with.
READERS = {
    "stock": (create_pdfminer_extractor, []),
    "text": (partial(create_api_extractor, "extract_text"), ["stock", "pypdf"]),
    "patched": (partial(create_pdfminer_extractor, mode="auto"), ["stock", "pypdf"]),
    "recover": (partial(create_pdfminer_extractor, recover=True), ["stock"]),
    "markdown": (partial(create_api_extractor, "extract_markdown"), ["text", "stock"]),
    "tables": (partial(create_api_extractor, "extract_tables"), ["text"]),
    "chunks": (partial(create_api_extractor, "extract_chunks"), ["text"]),
    "jsonl": (partial(create_command_extractor, ["text", "-t", "jsonl"]), ["text"]),
    "check": (partial(create_command_extractor, ["check"]), ["text"]),
    "pages": (create_layout_extractor, []),
    "pages-patched": (partial(create_layout_extractor, mode="auto"), ["pages"]),
    "pdfplumber": (create_pdfplumber_extractor, []),
    "pdfplumber-patched": (partial(create_pdfplumber_extractor, mode="auto"), ["pdfplumber"]),
    "pypdf": (create_pypdf_extractor, ["stock"]),
    "playa": (create_playa_extractor, ["stock"]),
    "pymupdf": (create_pymupdf_extractor, ["stock"]),
    "pdftotext": (create_pdftotext_extractor, ["stock"]),
}


def measure_process_seconds(*lines: str) -> float:
    code = "\n".join(["from pdfminer.high_level import extract_text", *lines, EXTRACT_SCRIPT])
    return wrap_with_timer(subprocess.check_call)([sys.executable, "-c", code, SHORT_FILE])


def run_worker(name: str, page_limit: int, connection) -> None:
    logging.disable()
    create_extractor, _ = READERS[name]
    extract_file = wrap_with_timer(create_extractor(page_limit))
    while path := connection.recv():
        seconds = None
        with suppress(Exception):
            seconds = extract_file(path)
        connection.send(seconds)
    usage_scope = resource.RUSAGE_CHILDREN if name == "pdftotext" else resource.RUSAGE_SELF
    connection.send(resource.getrusage(usage_scope).ru_maxrss / 1024)


def run_round(
    paths: list[Path], names: list[str], page_limit: int, round_number: int
) -> tuple[dict, dict]:
    """Return the seconds per extractor and file (None on failure), and peak MB per extractor."""
    connections, context = {}, multiprocessing.get_context("spawn")
    for name in names:
        connections[name], child_connection = context.Pipe()
        context.Process(
            target=run_worker, args=(name, page_limit, child_connection), daemon=True
        ).start()

    def send_request(name: str, path: Path | None):
        connections[name].send(path)
        return connections[name].recv()

    seconds = {
        (name, path): send_request(name, path)
        for index, path in enumerate(paths, round_number)
        for name in (names[::-1] if index % 2 else names)
    }
    return seconds, {name: send_request(name, None) for name in names}


def print_reader_table(paths: list[Path], names: list[str], rounds: list[tuple]) -> None:
    """Print each reader's totals, and its ratios on the files that it and the baseline read."""
    best_times = {
        name: {
            path: min(times)
            for path in paths
            if all(times := [seconds[name, path] for seconds, _ in rounds])
        }
        for name in names
    }
    print(f"{'reader':18}    CPU s  files/s  peak MB  failed  ratio: total, median file")
    for name, times in best_times.items():
        total_seconds, peak = sum(times.values()), max(peaks[name] for _, peaks in rounds)
        row = f"{name:18} {total_seconds:8.2f} {len(times) / (total_seconds or 1):8.1f} "
        row += f"{peak:8.1f} {len(paths) - len(times):7}"
        for baseline in READERS[name][1]:
            baseline_times = best_times.get(baseline, {})
            if shared_paths := times.keys() & baseline_times.keys():
                total = sum(map(times.get, shared_paths))
                total /= sum(map(baseline_times.get, shared_paths))
                median = statistics.median(times[p] / baseline_times[p] for p in shared_paths)
                row += f"  {total:.3f}, {median:.3f} of {baseline}"
        print(row)


def print_jobs_ratios(path: Path, round_count: int) -> None:
    """Print the wall time of `--jobs 2` against `--jobs 1` on the file `path`."""

    def measure_wall_seconds(arguments: list[str], job_count: int) -> float:
        command = [sys.executable, "-m", "pdfminer_differences", *arguments, path]
        start = time.perf_counter()
        subprocess.run([*command, f"--jobs={job_count}"], capture_output=True, check=True)
        return time.perf_counter() - start

    for command in ("text", "text -t markdown", "text -t jsonl", "tables"):
        times = [
            [measure_wall_seconds(command.split(), job_count) for job_count in (1, 2)]
            for _ in range(round_count)
        ]
        serial, parallel = map(min, zip(*times, strict=True))
        print(f"{command}: --jobs 2 takes {parallel / serial:.2f} of --jobs 1 ({serial:.1f} s)")


def print_startup_ratios() -> None:
    import_ratios = [
        float(subprocess.check_output([sys.executable, "-c", IMPORT_TIMING_SCRIPT]))
        for _ in range(15)
    ]
    print(f"import and patch(): {statistics.median(import_ratios):.1%} of pdfminer's own import")
    unpatched, patched = zip(
        *((measure_process_seconds(), measure_process_seconds(PATCH_SCRIPT)) for _ in range(15)),
        strict=True,
    )
    print(f"one short file, as a whole process: {min(patched) / min(unpatched):.2f} of stock")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_argument = parser.add_argument
    add_argument("directories", nargs="*", type=Path, default=[SHORT_FILE.parents[1]])
    add_argument("--rounds", type=int, default=3, choices=range(1, 10), metavar="1-9")
    add_argument("--pages", type=int, default=0, metavar="N", help="per file (default: all)")
    add_argument("--every", type=int, default=1, metavar="N", help="read every Nth file")
    add_argument(
        "--readers",
        nargs="*",
        choices=READERS,
        default=list(READERS),
        help="a ratio is printed if both of its readers are selected",
    )
    add_argument("--no-startup", action="store_true", help="do not time imports and processes")
    add_argument("--jobs-file", type=Path, metavar="PDF", help="time --jobs 2 on this file")
    args = parser.parse_args()
    if args.pages < 0 or args.every < 1:
        parser.error("--pages must be at least 0, and --every at least 1")
    return args


def main() -> None:
    args, paths = parse_arguments(), []
    for directory in args.directories:
        paths += sorted(directory.rglob("*.pdf")) or sys.exit(f"{directory}: no PDF files")
    paths = paths[:: args.every]
    if names := [n for n in READERS if n in args.readers and (n != "pdftotext" or shutil.which(n))]:
        rounds = [run_round(paths, names, args.pages, index) for index in range(args.rounds)]
        scope = f"the first {args.pages} pages" if args.pages else "all pages"
        print(f"{len(paths)} files, {scope} of each, best of {args.rounds} rounds")
        print_reader_table(paths, names, rounds)
    if not args.no_startup:
        print_startup_ratios()
    if args.jobs_file:
        print_jobs_ratios(args.jobs_file, args.rounds)


if __name__ == "__main__":
    main()
