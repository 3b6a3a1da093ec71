"""Directory inputs, worker processes, `compare` and `run`."""

import errno
import os
import pty
import signal
import subprocess
import sys
import time
import venv
from pathlib import Path

import pdfminer
import pytest

from pdfminer_differences.cli import main
from pdfminer_differences.cli.batch.workers import map_unordered
from tests.support.builder import (
    build_pdf,
    build_simple_font,
    build_standard_font,
    format_differences,
    show_codes,
)
from tests.support.extraction import get_corpus_path, run_cli

CLI_COMMAND = [sys.executable, "-m", "pdfminer_differences"]


@pytest.fixture
def input_directory(tmp_path):
    for name, text in {"a.pdf": "one", "a.PDF": "two", "deep/b.pdf": "three"}.items():
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(build_pdf(show_codes(text.encode()), build_standard_font("Courier")))
    return tmp_path / "in"


def read_outputs(directory):
    files = (path for path in directory.rglob("[!.]*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_text().strip() for path in files}


@pytest.mark.slow
def test_invalid_and_hung_files_do_not_affect_other_files(input_directory, tmp_path):
    (input_directory / "bad.pdf").write_text("no")
    os.mkfifo(input_directory / "hung.pdf")
    result = run_cli(
        "text", input_directory, "--output-folder", tmp_path / "out", "-j", 2, "--timeout", 2
    )
    assert read_outputs(tmp_path / "out") == {
        "a.txt": "two",
        "a-2.txt": "one",
        "deep/b.txt": "three",
    }
    assert result.returncode == 1
    assert [line.rpartition("/")[2] for line in result.stderr.decode().splitlines()[-3:]] == [
        "pdfminer-differences: 3 of 5 files converted",
        "bad.pdf: not a PDF file",
        "hung.pdf: stopped after 2 s; see --timeout",
    ]


def kill_process_on_zero(number):
    return number or os.kill(os.getpid(), signal.SIGKILL)


def test_killed_worker_fails_only_its_task():
    results = dict(map_unordered(kill_process_on_zero, [1, 0, 2], jobs=1, timeout=0))
    assert [results[index].value for index in range(3)] == [1, None, 2]
    assert "died" in results[1].failure


@pytest.mark.slow
def test_an_output_never_replaces_an_input(input_directory):
    source = (input_directory / "a.pdf").rename(input_directory / "a.txt")
    assert run_cli("text", source, "--output-folder", input_directory).returncode == 0
    assert (source.read_bytes()[:4], (input_directory / "a-2.txt").read_text().strip()) == (
        b"%PDF",
        "one",
    )


@pytest.mark.slow
def test_jobs_keep_the_order_on_standard_output(input_directory):
    assert run_cli("text", input_directory, "-j", 3).stdout.split() == [b"two", b"one", b"three"]


@pytest.mark.slow
def test_progress_bar_is_shown_only_on_a_terminal(input_directory, tmp_path):
    argv = ["text", input_directory, "--output-folder", tmp_path / "out"]
    pty_master, pty_slave = pty.openpty()
    subprocess.run([*CLI_COMMAND, *argv], stderr=pty_slave, check=True)
    assert b"] 2/3" in os.read(pty_master, 10_000)
    assert b"2/3" not in run_cli(*argv).stderr


@pytest.mark.slow
def test_broken_pipe_prints_no_message(input_directory):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [*CLI_COMMAND, "text", input_directory], stdout=writer, stderr=subprocess.PIPE
    )
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.slow
def test_sigint_prints_no_message(input_directory, tmp_path):
    os.mkfifo(input_directory / "hung.pdf")
    argv = [
        *CLI_COMMAND,
        "text",
        input_directory / "deep",
        input_directory / "hung.pdf",
        "--output-folder",
        tmp_path / "out",
    ]
    process = subprocess.Popen(
        argv,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    with (input_directory / "hung.pdf").open("wb"):  # returns once a worker is reading it
        time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert read_outputs(tmp_path / "out") == {"b.txt": "three"}


@pytest.fixture
def differences_pdf(tmp_path):
    path = tmp_path / "odd.pdf"
    path.write_bytes(
        build_pdf(show_codes(b"ab"), build_simple_font(format_differences("97/prime/fi")))
    )
    return path


@pytest.mark.slow
def test_compare_without_pdftotext(differences_pdf):
    result = run_cli("compare", differences_pdf, env=os.environ | {"PATH": ""})
    assert b"pdftotext is not installed" in result.stderr
    row = result.stdout.decode().splitlines()[2]
    assert row.split()[1:] == ["stock", "3", "a", "ﬁ", "′", "f", "i"]


@pytest.mark.poppler
def test_compare_with_pdftotext(differences_pdf):
    lines = (
        run_cli("compare", differences_pdf, get_corpus_path("libreoffice-japanese"))
        .stdout.decode()
        .splitlines()
    )
    assert lines[3].split() == ["plugin", "1", "′", "a"]
    assert [line.split()[:3] for line in lines[-5:-3]] == [
        ["stock", "1", "2"],
        ["plugin", "1", "1"],
    ]


EXTRACT_SCRIPT = (
    "import sys, pdfminer.high_level as h; print(ascii(h.extract_text(sys.argv[1]).strip()))"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        EXTRACT_SCRIPT,
        f"import pdfminer_differences; {EXTRACT_SCRIPT}",
        f"import subprocess as s, sys; "
        f"s.run([sys.executable, '-c', {EXTRACT_SCRIPT!r}, sys.argv[1]])",
    ],
)
def test_run(code, differences_pdf):
    result = run_cli(
        "run",
        "--mode",
        "strict",
        "--missing",
        "?",
        "--",
        sys.executable,
        "-c",
        code,
        differences_pdf,
    )
    assert (result.stdout.strip(), result.stderr) == (b"'?fi'", b"")


def test_run_keeps_an_existing_sitecustomize_and_the_exit_status(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("MARK = 7")
    code = "import sitecustomize, sys; sys.exit(sitecustomize.MARK + ('pdfminer' in sys.modules))"
    launcher = f"import os; os.environ['PYTHONPATH'] = {str(tmp_path)!r}"
    launcher += "; import sys, pdfminer_differences.cli as c; c.main(sys.argv[1:])"
    argv = [sys.executable, "-c", launcher, "run", "--", sys.executable, "-c", code]
    assert subprocess.run(argv).returncode == 7


@pytest.mark.slow
def test_run_passes_20000_rules_and_a_nested_run_discards_them(differences_pdf, tmp_path):
    lines = (f'{code} = "{chr(0x4E00 + code)}"' for code in range(20_000))
    (rules := tmp_path / "o.toml").write_text("\n".join(['[fonts."*".codes]', *lines]), "utf-8")
    outer, program = (
        ["run", "--overrides", rules, "--"],
        [sys.executable, "-c", EXTRACT_SCRIPT, differences_pdf],
    )
    assert run_cli(*outer, *program).stdout.strip() == rb"'\u4e61\u4e62'"
    assert run_cli(*outer, *CLI_COMMAND, "run", "--", *program).stdout.strip() == rb"'\u2032fi'"


def test_run_reports_rules_that_exceed_the_environment_limit(tmp_path, monkeypatch, capsys):
    def raise_e2big(*_):
        raise OSError(errno.E2BIG, "Argument list too long")

    monkeypatch.setattr(os, "execvpe", raise_e2big)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    (rules := tmp_path / "o.toml").write_text('fonts."*".codes.97 = "x"')
    assert main(["run", "--overrides", str(rules), "--", "true"]) == 2
    assert "o.toml: too many rules for `run`; call patch(" in capsys.readouterr().err


@pytest.mark.slow
def test_run_reports_a_missing_command():
    result = run_cli("run", "--", "no-such-program")
    assert (result.returncode, b"no-such-program: No such" in result.stderr) == (127, True)


@pytest.fixture
def other_python(tmp_path):
    """Return a Python executable whose environment has pdfminer, but not this package."""
    venv.create(tmp_path / "other")
    [site] = (tmp_path / "other").glob("lib/*/site-packages")
    installed = Path(pdfminer.__file__).parents[1]
    for pattern in (
        "pdfminer",
        "pdfminer?six*",
        "charset_*",
        "*mypyc*",
        "crypt*",
        "_cffi*",
        "typing_e*",
    ):
        for path in installed.glob(pattern):
            (site / path.name).symlink_to(path)
    return tmp_path / "other/bin/python"


@pytest.mark.slow
def test_run_provides_recovery_dependencies_to_another_environment(other_python):
    scrambled = get_corpus_path("scrambled-type1")
    result = run_cli("run", "--", other_python, "-c", EXTRACT_SCRIPT, scrambled)
    assert (b"harbour master" in result.stdout, result.stderr) == (True, b"")


@pytest.mark.slow
def test_run_provides_no_unrelated_packages_to_another_environment(
    other_python, differences_pdf, tmp_path
):
    (rules := tmp_path / "o.toml").write_text('fonts."*".codes.97 = "x"')
    code = f"{EXTRACT_SCRIPT}; import importlib.util as u; print(u.find_spec('pytest'))"
    result = run_cli("run", "--overrides", rules, "--", other_python, "-c", code, differences_pdf)
    assert result.stdout.split() == [b"'xfi'", b"None"]
