"""`run` warns when the program would run unpatched."""

import sys

import pytest

from tests.support.extraction import run_cli


@pytest.mark.may_warn("runs unpatched")
@pytest.mark.parametrize(
    ("argv", "is_unpatched"),
    [
        ([sys.executable, "-I", "-c", ""], True),
        ([sys.executable, "-X", "utf8", "-uS", "-c", ""], True),
        (["env", "PYTHONPATH=", sys.executable, "-c", ""], True),
        ([sys.executable, "-W", "ignore", "-c", "", "-I"], False),
        ([sys.executable, "--check-hash-based-pycs", "never", "-RI", "-c", ""], True),
        (["env", "--unset=PYTHONPATH", sys.executable, "-c", ""], True),
        (["env", "-u", "OTHER", "-i", "/bin/sh", "-c", ""], True),
        (["env", "PYTHONPATHS=", "echo", "-i"], False),
        (["echo", "-E"], False),
    ],
)
def test_warns_of_flags_that_disable_the_patch(argv, is_unpatched):
    result = run_cli("run", "--", *argv)
    assert (result.returncode, b"runs unpatched" in result.stderr) == (0, is_unpatched)


@pytest.mark.may_warn("runs unpatched")
def test_warns_of_flags_in_a_shebang_line(tmp_path):
    script = tmp_path / "tool"
    script.write_text(f"#!{sys.executable} -E\n")
    script.chmod(0o755)
    assert b"under -E" in run_cli("run", "--", script).stderr
