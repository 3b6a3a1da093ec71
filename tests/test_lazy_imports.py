"""Which modules a new process imports, and whether it holds the lock meanwhile."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import pdfminer_differences
from tests.support.extraction import get_corpus_path

SCRIPT = """
import json, sys
import pdfminer.high_level
import pdfminer_differences as package
from pdfminer_differences.locks import LOCK

is_locked_by_module = {}

class ImportRecorder:
    def find_spec(self, name, path, target=None):
        if name.startswith("pdfminer_differences.") or name == "inspect":
            is_locked_by_module[name.removeprefix("pdfminer_differences.")] = LOCK._is_owned()

sys.meta_path.insert(0, ImportRecorder())
path = sys.argv[2]
exec(sys.argv[1])
print(json.dumps(is_locked_by_module))
"""
PLAIN_TEXT_CALLS = [
    "package.extract_text(path)",
    "package.patch(); pdfminer.high_level.extract_text(path)",
]
OTHER_CALLS = [
    "package.extract_markdown(path)",
    "list(package.extract_chunks(path))",
    "list(package.extract_tables(path))",
    "package.inspect_fonts(path)",
    "package.patch(); list(pdfminer.high_level.extract_pages(path))",
]


def record_imports(call, corpus_name):
    arguments = [sys.executable, "-c", SCRIPT, call, get_corpus_path(corpus_name)]
    return json.loads(subprocess.check_output(arguments))


@pytest.mark.skipif(sys.version_info < (3, 15), reason="`__lazy_modules__` is ignored")
@pytest.mark.parametrize("call", PLAIN_TEXT_CALLS)
def test_plain_prose_imports_no_rare_module(call):
    modules = record_imports(call, "pdftex-times-text")
    rare_prefixes = ("document", "report", "exporters.markdown", "tables.builder", "page.redaction")
    assert "pipeline" in modules
    assert [name for name in modules if name.startswith(rare_prefixes)] == []


@pytest.mark.slow
@pytest.mark.parametrize("call", PLAIN_TEXT_CALLS + OTHER_CALLS)
@pytest.mark.parametrize("corpus_name", ["chromium-order-tables", "chromium-indic"])
def test_every_import_holds_the_lock(call, corpus_name):
    """Otherwise a child that another thread forks could inherit a partially imported module."""
    modules = record_imports(call, corpus_name)
    assert "pipeline" in modules
    assert [name for name, is_locked in modules.items() if not is_locked] == []


def test_every_lazy_module_is_imported_by_the_file_that_lists_it():
    stale_names = []
    for path in Path(pdfminer_differences.__file__).parent.rglob("*.py"):
        if "__lazy_modules__ = " in (source := path.read_text(encoding="utf-8")):
            _docstring, assignment, *statements = ast.parse(source).body
            imported = {node.module for node in statements if isinstance(node, ast.ImportFrom)}
            stale_names += [
                (path.name, name)
                for name in ast.literal_eval(assignment.value)
                if name not in imported
            ]
    assert stale_names == []


@pytest.mark.skipif(sys.version_info < (3, 15), reason="`dataclasses` always imports `inspect`")
def test_plain_prose_does_not_import_inspect():
    """A dataclass with `slots=True` imports the slow `inspect`, unless it has `repr=False`."""
    assert "inspect" not in record_imports(PLAIN_TEXT_CALLS[0], "pdftex-times-text")


@pytest.mark.skipif(sys.version_info < (3, 15), reason="`__lazy_modules__` is ignored")
def test_the_text_command_does_not_import_the_document_stage(tmp_path):
    call = "from pdfminer_differences.cli import main; "
    call += f"main(['text', path, '-o', {str(tmp_path / 'a.txt')!r}])"
    modules = record_imports(call, "pdftex-times-text")
    assert "pipeline" in modules
    assert [name for name in modules if name.startswith("document")] == []
