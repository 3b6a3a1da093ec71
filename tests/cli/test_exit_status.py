"""Exit statuses when a standard stream is full, or SIGINT arrives during start-up."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.builder import build_pdf, build_standard_font, show_codes

pytestmark = pytest.mark.slow
CLI_COMMAND = [sys.executable, "-m", "pdfminer_differences"]
requires_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("a.pdf").write_bytes(build_pdf(show_codes(b"one"), build_standard_font("Courier")))


@requires_dev_full
@pytest.mark.parametrize(
    "argv", ["text a.pdf", "text a.pdf a.pdf -t markdown", "check .", "explain a.pdf", "--help"]
)
def test_full_standard_output_prints_one_error_line(argv):
    with Path("/dev/full").open("wb") as full_device:
        result = subprocess.run(
            [*CLI_COMMAND, *argv.split()], stdout=full_device, stderr=subprocess.PIPE
        )
    message = b"pdfminer-differences: standard output: No space left on device\n"
    assert (result.returncode, result.stderr) == (2, message)


@requires_dev_full
@pytest.mark.parametrize(("argv", "status"), [("text absent.pdf", 1), ("--no-such-flag", 2)])
def test_full_standard_error_does_not_change_the_exit_status(argv, status):
    with Path("/dev/full").open("wb") as full_device:
        assert (
            subprocess.run([*CLI_COMMAND, *argv.split()], stderr=full_device).returncode == status
        )


def run_with_interrupt(condition, *argv):
    """Run `argv`, and send SIGINT when a process that meets `condition` imports pdfminer."""
    Path("sitecustomize.py").write_text(
        "import multiprocessing, os, signal, sys\n"
        "multiprocessing.set_start_method('spawn')\n"
        "def hook(event, details):\n"
        f"    if event == 'import' and details[0].startswith('pdfminer.') and {condition}:\n"
        "        os.killpg(0, signal.SIGINT)\n"
        "sys.addaudithook(hook)\n"
    )
    result = subprocess.run(
        [*CLI_COMMAND, *argv],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([".", os.environ.get("PYTHONPATH", "")])},
        capture_output=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    return result.returncode, result.stderr


def test_sigint_during_imports_prints_no_message():
    assert run_with_interrupt("True", "text", "a.pdf") == (-signal.SIGINT, b"")  # a shell shows 130


def test_sigint_during_worker_imports_prints_no_message():
    condition = "'--multiprocessing-fork' in sys.orig_argv and details[0] == 'pdfminer.layout'"
    assert run_with_interrupt(condition, "text", ".") == (130, b"")
