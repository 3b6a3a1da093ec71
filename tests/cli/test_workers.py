"""Worker processes: timeouts, termination and start methods."""

import os
import select
import subprocess
import sys
from multiprocessing import Pipe
from multiprocessing.connection import wait
from types import SimpleNamespace

import pytest

from pdfminer_differences.cli.batch import workers
from pdfminer_differences.cli.batch.workers import map_unordered
from tests.support.builder import build_pdf, build_standard_font, show_codes

CLI_COMMAND = [sys.executable, "-m", "pdfminer_differences"]
TIMEOUT = 60  # seconds; only a failing test waits so long


def wait_for_message(connection):
    return connection.recv() if connection else "first"


def test_a_file_that_finishes_while_the_output_blocks_is_not_timed_out(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    polled_pipes = []
    monkeypatch.setattr(workers, "time", clock)
    monkeypatch.setattr(
        workers, "wait", lambda pipes, s: polled_pipes.extend(pipes) or wait(pipes, s)
    )
    sender, connection = Pipe()
    results = map_unordered(wait_for_message, [None, connection], jobs=2, timeout=TIMEOUT)
    assert next(results)[1].value == "first"
    # While the caller handles the first result, the second task finishes and its deadline passes.
    sender.send("second")
    assert wait([polled_pipes[1]], TIMEOUT)
    clock.monotonic = lambda: 2 * TIMEOUT
    assert next(results)[1].value == "second"


def is_closed_by_all_writers(pipe):
    return select.select([pipe], [], [], TIMEOUT)[0] and not pipe.read()


@pytest.mark.parametrize("name", ["text", "check", "fonts", "compare"])
def test_worker_exits_with_its_parent(name, tmp_path):
    os.mkfifo(hung := tmp_path / "hung.pdf")
    argv = [*CLI_COMMAND, name, hung, "--timeout", "999"]
    # Opening the file returns once a worker is reading it.
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as parent, hung.open("wb"):
        parent.kill()
        assert is_closed_by_all_writers(parent.stdout)  # the worker inherits this pipe


def test_pdftotext_exits_with_its_worker(tmp_path):
    (source := tmp_path / "a.pdf").write_bytes(
        build_pdf(show_codes(b"a"), build_standard_font("Courier"))
    )
    os.mkfifo(fifo_path := tmp_path / "sign")
    code = f"import time; held = open({str(fifo_path)!r}, 'w'); time.sleep({2 * TIMEOUT})"
    (tmp_path / "pdftotext").write_text(f"#!{sys.executable}\n{code}")
    (tmp_path / "pdftotext").chmod(0o755)
    environment = os.environ | {"PATH": str(tmp_path)}
    argv = [*CLI_COMMAND, "compare", source]
    with subprocess.Popen(argv, env=environment) as parent, fifo_path.open("rb") as fifo:
        parent.kill()
        assert is_closed_by_all_writers(fifo)


def test_debug_flag_applies_to_spawned_workers(tmp_path):
    (tmp_path / "a.pdf").write_bytes(build_pdf(show_codes(b"one"), build_standard_font("Courier")))
    code = "import multiprocessing as m, sys; m.set_start_method('spawn')"
    code += "; import pdfminer_differences.cli as c; c.main(sys.argv[1:])"
    argv = [sys.executable, "-c", code, "text", tmp_path, "--debug"]
    result = subprocess.run(argv, capture_output=True, check=True)
    assert (result.stdout.strip(), b"debug: Page:" in result.stderr) == (b"one", True)


def test_windows_job_count_is_limited_to_61(monkeypatch):
    started = []

    class Worker:
        def __init__(self, function):
            self.connection, self.child_connection = Pipe()
            self.child_connection.send("done")
            self.receive_result, self.stop = self.connection.recv, self.connection.close
            started.append(self)

    monkeypatch.setattr(workers, "_Worker", Worker)
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    results = map_unordered(str, range(70), jobs=70, timeout=0)
    assert (next(results), len(started)) == ((0, "done"), 61)
