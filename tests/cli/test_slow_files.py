"""A slow file is reported, and does not block the other files."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from time import sleep

import pytest

from pdfminer_differences.cli.batch import workers
from tests.support.builder import build_pdf, build_standard_font, show_codes

SHORT_INTERVAL_SCRIPT = (
    "import sys, pdfminer_differences.cli as c, pdfminer_differences.cli.batch.workers as w"
    "; w._SLOW_TASK_SECONDS = w._REMINDER_INTERVAL_SECONDS = 0.1; sys.exit(c.main())"
)


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkfifo("a.pdf")  # it has no writer, so reading it blocks
    Path("b.pdf").write_bytes(build_pdf(show_codes(b"two"), build_standard_font("Courier")))


@contextmanager
def capture_messages(argv):
    command = [sys.executable, "-c", SHORT_INTERVAL_SCRIPT, *argv.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield (line for line in process.stderr if " a.pdf" in line)
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.parametrize("argv", ["text a.pdf b.pdf", "check .", "fonts . -j2", "compare a.pdf"])
def test_slow_file_is_reported_repeatedly(argv):
    with capture_messages(argv) as lines:
        assert all(": still reading after " in next(lines) for _ in range(2))


@pytest.mark.slow
def test_the_other_outputs_are_written_meanwhile():
    with capture_messages("text . --output-folder out --timeout 60") as lines:
        while not Path("out/b.txt").exists():
            assert "still reading" in next(lines)
    assert Path("out/b.txt").read_text().strip() == "two"


@pytest.mark.parametrize(("jobs", "expected_count"), [(1, 1), (None, 2)])
def test_slow_files_do_not_exceed_the_worker_limit(jobs, expected_count, monkeypatch):
    monkeypatch.setattr(workers, "_SLOW_TASK_SECONDS", 0)
    monkeypatch.setattr(workers, "_MAX_DEFAULT_JOBS", 2)
    started = []
    results = workers.map_unordered(
        sleep, [60] * 3, jobs, 0.5, lambda *arguments: started.append(arguments)
    )
    next(results)
    results.close()
    assert len(started) == expected_count
