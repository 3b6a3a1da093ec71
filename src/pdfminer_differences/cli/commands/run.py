"""Run a Python program, and its child processes, with pdfminer patched."""

import base64
import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zlib
from argparse import REMAINDER, ArgumentParser, Namespace
from contextlib import suppress
from importlib.util import find_spec
from itertools import dropwhile, pairwise
from pathlib import Path

from pdfminer_differences.cli import arguments
from pdfminer_differences.cli.errors import UserError, print_message

_STARTUP_DIRECTORY = Path(__file__).parents[1] / "startup"
_VARIABLE_PREFIX = "PDFMINER_DIFFERENCES_RUN_"  # startup/sitecustomize.py reads these
_MAX_VARIABLE_LENGTH = 30_000  # Windows allows 32,767 characters, and Linux 128 KiB
_PYTHON_EXECUTABLE = re.compile(r"(python|pypy)[\w.]*$|py(\.exe)?$")
_ENV_CLEARS_PYTHONPATH = re.compile(r"(-i?|--ignore-environment)$|(-u|--unset=)?PYTHONPATH(=|$)")
_EXIT_NOT_EXECUTABLE, _EXIT_NOT_FOUND = 126, 127  # as a shell reports them


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_option_arguments(parser)
    parser.add_argument("command", nargs=REMAINDER, metavar="-- COMMAND", help="what to run")


def run_command(args: Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command or not command[0]:
        raise UserError("give a command, as in: run -- python my_script.py")
    if cause := _find_unpatched_cause(command):
        print_message(
            f"warning: {cause}, so it runs unpatched; call patch() in the program instead"
        )
    # Pass the parsed rules: the file may be a pipe, and the program may lack a TOML parser.
    options = arguments.build_options(args)
    keywords = arguments.get_option_keywords(args) | {"overrides": options.rules}
    # Absolute paths, because the program may change its working directory.
    keywords["reference_fonts"] = options.reference_paths
    settings = {
        "options": keywords,
        "package_directories": _find_package_directories(),
        "python": sys.version_info[:2],
    }
    paths = filter(None, (str(_STARTUP_DIRECTORY), os.environ.get("PYTHONPATH")))
    # An outer `run` may have set more numbered variables than this one overwrites.
    environment = {
        name: text for name, text in os.environ.items() if not name.startswith(_VARIABLE_PREFIX)
    }
    environment |= {"PYTHONPATH": os.pathsep.join(paths), **_encode_settings(settings)}
    try:
        if sys.platform == "win32":  # on Windows, exec does not wait for the program
            return subprocess.call(command, env=environment)
        # Python ignores these, and exec would inherit that
        for signal_number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(signal_number, signal.SIG_DFL)
        os.execvpe(command[0], command, environment)
    except OSError as error:
        if error.errno == errno.E2BIG and options.rules:
            raise UserError(
                "too many rules for `run`; call patch(overrides=...) in the program", args.overrides
            ) from error
        print_message(f"{command[0]}: {error.strerror}")
        return _EXIT_NOT_FOUND if isinstance(error, FileNotFoundError) else _EXIT_NOT_EXECUTABLE


def _find_unpatched_cause(command: list[str]) -> str:
    """Return why `command` would run unpatched, or "" if no cause is found.

    The patch is loaded by a `sitecustomize` module on PYTHONPATH, which `env` or Python's flags can
    disable. Those flags may also be in a script's shebang line.
    """
    words = [*_read_shebang(command[0]), *command]
    start = next(
        (index for index, word in enumerate(words) if _PYTHON_EXECUTABLE.match(Path(word).name)),
        len(words),
    )
    return _check_env_arguments(words[:start]) or _check_python_flags(words[start + 1 :])


def _check_env_arguments(words: list[str]) -> str:
    """Return a message if an `env` call in `words` removes PYTHONPATH, or else "".

    Only the arguments of `env` itself count: options, the name after -u, and assignments.
    """
    env_words = list(dropwhile(lambda word: Path(word).name != "env", words))
    for previous_word, word in pairwise(env_words):
        if _ENV_CLEARS_PYTHONPATH.match(word):
            return f"`env {word}` removes our directory from PYTHONPATH"
        if not (word.startswith("-") or "=" in word or previous_word in ("-u", "--unset")):
            break
    return ""


def _check_python_flags(words: list[str]) -> str:
    """Return a message if the Python arguments `words` include -I, -E or -S, or else ""."""
    flags = iter(words)
    for word in flags:
        if word == "--check-hash-based-pycs":  # Python's only long option that has a value
            next(flags, None)
            continue
        flag_match = re.match(r"-([bBdEiIOPqRsSuvx]*)([cmWX]?)(.*)", word)
        if not flag_match:
            break
        if match := re.search("[IES]", flag_match[1]):
            return f"Python does not load our patch under -{match[0]}"
        if flag_match[2] in ("c", "m"):
            break
        if flag_match[2] and not flag_match[3]:
            next(flags, None)  # the value of -W or -X
    return ""


def _read_shebang(program: str) -> list[str]:
    with suppress(OSError), Path(shutil.which(program) or program).open("rb") as file:
        if file.read(2) == b"#!":
            return os.fsdecode(file.readline(500)).split()
    return []


def _encode_settings(settings: object) -> dict[str, str]:
    """Return `settings` as compressed JSON, split across numbered environment variables.

    A temporary file is no alternative: after exec, no process would delete it.
    """
    packed = base64.b64encode(zlib.compress(json.dumps(settings).encode())).decode()
    starts = enumerate(range(0, len(packed), _MAX_VARIABLE_LENGTH))
    return {
        f"{_VARIABLE_PREFIX}{index}": packed[start : start + _MAX_VARIABLE_LENGTH]
        for index, start in starts
    }


def _find_package_directories() -> dict[str, str]:
    """Return the import directory of this package and of each dependency, by name.

    A program in another environment imports them from there.
    """
    names = ("pdfminer_differences", "fontTools", "numpy", "threadpoolctl")
    specs = filter(None, map(find_spec, names))
    # A package's origin is one directory deeper than that of a single-file module.
    return {s.name: str(Path(s.origin).parents[1 if s.parent else 0]) for s in specs if s.origin}
