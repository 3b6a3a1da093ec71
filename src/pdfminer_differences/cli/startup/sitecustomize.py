"""Python runs this at start-up under `pdfminer-differences run`, which puts it on the path.

It patches pdfminer when the program first imports it.
"""

from __future__ import annotations

import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count, takewhile
from pathlib import Path
from types import ModuleType


def _read_packed_settings() -> str:
    names = (f"PDFMINER_DIFFERENCES_RUN_{index}" for index in count())
    return "".join(os.environ[name] for name in takewhile(os.environ.__contains__, names))


def _patch_pdfminer() -> None:
    import base64
    import json
    import zlib

    try:
        if not (packed := _read_packed_settings()):
            raise LookupError("the variables PDFMINER_DIFFERENCES_RUN_* were not passed on")
        settings = json.loads(zlib.decompress(base64.b64decode(packed)))
        package_directories, options = settings["package_directories"], settings["options"]
        if settings["python"] != list(sys.version_info[:2]):
            package_directories.pop("numpy", None)  # it is compiled for one Python version
        sys.meta_path.append(_FallbackFinder(package_directories))
        is_default = options["recover"] is None and options["mode"] == "auto"
        if (options["recover"] or is_default) and not importlib.util.find_spec("numpy"):
            _print_warning("recovery is off, since this Python has no numpy")
            options["recover"] = False
        from pdfminer_differences import patch
        from pdfminer_differences.fonts.overrides import OverrideRule, Overrides

        patch(
            **options
            | {"overrides": Overrides(OverrideRule(*rule) for rule in options["overrides"])}
        )
    except Exception as error:  # the program must run, patched or not
        _print_warning(f"pdfminer is not patched: {error!r}")


def _print_warning(message: str) -> None:
    if sys.stderr:  # if it is closed, `print` would write to standard output
        print(f"pdfminer-differences: {message}", file=sys.stderr)


class _FallbackFinder:
    """Finds this package and its dependencies for a program whose environment lacks them."""

    def __init__(self, directories: dict[str, str]) -> None:
        self._directories = directories

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return (
            PathFinder.find_spec(name, [self._directories[name]])
            if name in self._directories
            else None
        )


class _PatchingFinder:
    """Wraps the first import of pdfminer or of this package, to patch pdfminer after it."""

    def __init__(self) -> None:
        self._is_searching = False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in ("pdfminer", "pdfminer_differences") or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_patch(module: ModuleType) -> None:
                is_first = self in sys.meta_path
                if is_first:
                    sys.meta_path.remove(self)
                execute(module)
                if is_first:
                    _patch_pdfminer()

            spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec


def _import_shadowed_sitecustomize() -> None:
    startup_directory = Path(__file__).parent
    sys.path[:] = [path for path in sys.path if Path(path) != startup_directory]
    this_module = sys.modules.pop("sitecustomize")
    try:
        if importlib.util.find_spec("sitecustomize"):
            importlib.import_module("sitecustomize")
    finally:
        sys.modules.setdefault("sitecustomize", this_module)


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, _PatchingFinder())
    _import_shadowed_sitecustomize()
