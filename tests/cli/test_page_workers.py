"""`--jobs` on one file: its pages are shared, and the output is that of a single process."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from io import BytesIO

import pytest

from pdfminer_differences.adapters.pdfminer.document import PageSelection, read_page_layout
from pdfminer_differences.cli.batch.page_workers import PageJobs, plan_page_jobs
from pdfminer_differences.cli.extraction_stats import StatsCollector
from pdfminer_differences.options import Options
from pdfminer_differences.pdf import budget
from tests.support.builder import build_pdf, build_standard_font

CLI_COMMAND = [sys.executable, "-m", "pdfminer_differences"]
PAGE_COUNT = 40
TIMEOUT = 60  # seconds; only a failing test waits so long


def show_lines(*lines):
    return "BT /F 10 Tf 12 TL 10 150 Td " + " ".join(f"({line}) '" for line in lines) + " ET"


def build_document(contents, font=None):
    return build_pdf(contents[0], font or build_standard_font("Helvetica"), more_pages=contents[1:])


def build_numbered_document():
    return build_document([show_lines(f"Text {index}.") for index in range(PAGE_COUNT)])


def compare_job_counts(data, *arguments):
    """Return the output and the messages of the command, which must not depend on `--jobs`."""
    serial, parallel = (
        subprocess.run([*CLI_COMMAND, *arguments, "-", jobs], input=data, capture_output=True)
        for jobs in ("--jobs=1", "--jobs=2")
    )
    assert serial.returncode == parallel.returncode == 0
    assert (parallel.stdout, parallel.stderr) == (serial.stdout, serial.stderr)
    return parallel.stdout.decode(), parallel.stderr.decode()


def create_process_id_reader(manager):
    def get_process_id(page_number, source):
        read_page_layout(manager, source, PageSelection(), None)
        return os.getpid()

    return get_process_id


def create_failing_reader(coordinator_id, fail, manager):
    get_process_id = create_process_id_reader(manager)

    def read_page(page_number, source):
        if page_number == 12 and os.getpid() != coordinator_id:
            fail()
        get_process_id(page_number, source)
        return page_number

    return read_page


def map_pages(create_reader, data, job_count=2):
    manager = StatsCollector(True, Options())
    pages = PageJobs(job_count).map_pages(create_reader, manager, BytesIO(data), PageSelection())
    return [value for _, value in pages], manager.stats


def test_two_workers_read_all_ordinary_pages():
    process_ids, stats = map_pages(create_process_id_reader, build_numbered_document())
    assert len(set(process_ids)) == 2
    assert os.getpid() not in process_ids
    assert stats.page_count == PAGE_COUNT


def test_a_short_file_starts_no_worker():
    process_ids, _ = map_pages(create_process_id_reader, build_document([show_lines("a")] * 3))
    assert process_ids == [os.getpid()] * 3


@pytest.mark.parametrize("fail", [partial(os._exit, 1), partial(int, "not a number")])
def test_the_pages_of_a_failed_worker_are_not_lost(fail):
    create_reader = partial(create_failing_reader, os.getpid(), fail)
    page_numbers, stats = map_pages(create_reader, build_numbered_document())
    assert page_numbers == list(range(1, PAGE_COUNT + 1))
    assert stats.page_count == PAGE_COUNT


@pytest.mark.may_warn("work budget exceeded")
def test_workers_share_the_document_budget(monkeypatch):
    monkeypatch.setattr(budget, "_get_file_size", lambda document: -24_996)  # leaves 80,000 units
    data = build_numbered_document()
    _, serial_stats = map_pages(create_process_id_reader, data, job_count=1)
    assert 0 < serial_stats.glyph_count < PAGE_COUNT * len("Text 0.")
    assert map_pages(create_process_id_reader, data)[1] == serial_stats


@pytest.mark.parametrize(
    "arguments",
    [["--join-hyphens"], ["-t", "markdown"], ["-t", "chunks"], ["-t", "jsonl"]],
    ids=str,
)
def test_a_hyphen_depends_on_the_pages_of_another_worker(arguments):
    contents = [show_lines(f"Text {index}.") for index in range(PAGE_COUNT)]
    contents[0] = show_lines("Here is one zork-mid in a line.")
    contents[8] = show_lines("Then comes the second zork-", "mid at the end of a line.")
    output, _ = compare_job_counts(build_document(contents), "text", *arguments)
    assert "second zork-mid" in output


def test_selected_pages_keep_their_order():
    output, _ = compare_job_counts(build_numbered_document(), "text", "-f", "3", "-l", "38")
    assert output == "".join(f"Text {index}.\n\n\f" for index in range(2, 38))


def test_a_verdict_depends_on_the_font_sample_of_another_worker():
    contents = [show_lines("Wkh") for _ in range(PAGE_COUNT)]
    contents[0] = show_lines(*["Wkh txlfn eurzq ira mxpsv ryhu wkh odcb grj dqg wkh fdw"] * 10)
    output, _ = compare_job_counts(build_document(contents), "text", "-t", "jsonl")
    assert {json.loads(line)["verdict"] for line in output.splitlines()} == {"ocr"}


def test_a_table_continues_over_the_pages_of_several_workers():
    def show_table(page_index):
        return " ".join(
            f"{x} {150 - 20 * row} 60 20 re S "
            f"BT /F 10 Tf {x + 5} {156 - 20 * row} Td ({page_index}.{row}{x}) Tj ET"
            for row in range(7)
            for x in (10, 70, 130)
        )

    data = build_document([show_table(index) for index in range(PAGE_COUNT)])
    output, _ = compare_job_counts(data, "tables")
    assert output.splitlines() == [
        f"{index}.{row}10,{index}.{row}70,{index}.{row}130"
        for index in range(PAGE_COUNT)
        for row in range(7)
    ]


def test_a_font_warns_once():
    font = build_standard_font("Helvetica", "/ToUnicode 6 0 R")
    stream = "<</Length 3/Filter/Unknown>>stream\nabc\nendstream"
    data = build_pdf("", font, stream, more_pages=[show_lines("a")] * PAGE_COUNT)
    _, messages = compare_job_counts(data, "text")
    assert messages.count("ToUnicode") == 1


@pytest.mark.parametrize(
    ("job_count", "file_count", "expected"), [(None, 1, 1), (4, 1, 4), (4, 2, 2), (4, 9, 1)]
)
def test_jobs_are_divided_among_files(job_count, file_count, expected):
    assert plan_page_jobs(job_count, file_count).job_count == expected


@pytest.mark.parametrize(("arguments", "expected_status"), [([], 130), (["--timeout=3"], 1)])
def test_progress_is_shown_and_stopping_ends_every_worker(arguments, expected_status, tmp_path):
    page = show_lines(*["word " * 200] * 12)
    (path := tmp_path / "long.pdf").write_bytes(build_document([page] * 2000))
    controller, terminal = pty.openpty()
    command = [*CLI_COMMAND, "text", "-t", "jsonl", path, "--jobs=2", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, start_new_session=True
    ) as process:
        os.close(terminal)
        shown, deadline = b"", time.monotonic() + TIMEOUT
        while not arguments and b"] 1/2000 pages" not in shown:
            assert time.monotonic() < deadline
            shown += os.read(controller, 4096)
        if not arguments:
            os.killpg(process.pid, signal.SIGINT)
        # Every worker inherits standard output, so this returns only when all have exited.
        assert process.communicate(timeout=TIMEOUT)[0] == b""
    assert process.returncode == expected_status
    with (
        os.fdopen(controller, "rb", buffering=0) as screen,
        suppress(OSError),
    ):  # Linux's EOF is EIO
        while data := screen.read(4096):
            shown += data
    assert b"Traceback" not in shown
    assert (b"stopped after 3 s" in shown) == bool(arguments)
