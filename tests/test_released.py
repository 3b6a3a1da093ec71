"""The public interface of releases 0.1 and 0.2. Later releases may only add to it."""

import dataclasses
import inspect
import json
import re
from contextlib import redirect_stdout, suppress
from io import StringIO

import pytest

import pdfminer_differences as package
from pdfminer_differences.cli import main
from tests.support.extraction import ROOT, get_corpus_path

STORED = ROOT / "tests/stored"
RELEASED_FILE = STORED / "interface-0.1.json"
COMMANDS = ("text", "fonts", "explain", "compare", "run")
FINGERPRINTED = (
    "pdftex-ligatures",
    "pdftex-cm-maths",
    "cairo-greek-cyrillic",
    "reportlab-standard-text",
    "reportlab-cid-japanese",
)


def list_parameters(function):
    return [
        f"{p.kind.name} {p.name}" + ("" if p.default is p.empty else f"={p.default!r}")
        for p in inspect.signature(function).parameters.values()
    ]


def list_flags(command):
    with redirect_stdout(StringIO()) as output, suppress(SystemExit):
        main([command, "--help"])
    return sorted(set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", output.getvalue())))


def list_members(instance):
    return sorted(name for name in dir(instance) if not name.startswith("_"))


def describe_interface():
    """Return the public interface as lists, grouped by whether their order is significant."""
    report = package.inspect_fonts(get_corpus_path("pdftex-ligatures"))
    report_objects = (report, report.fonts[0], report.fonts[0].glyphs[0], report.pages[0])
    public = {name: getattr(package, name) for name in package.__all__}
    # these two inherit their signatures
    own_signatures = public.keys() - {"BaseEncoding", "EncodingDifferences"}
    ordered = {f"{name}()": list_parameters(public[name]) for name in sorted(own_signatures)}
    for report_object in report_objects:
        ordered[type(report_object).__name__] = [
            field.name for field in dataclasses.fields(report_object)
        ]
    for name in FINGERPRINTED:
        ordered[name] = [
            font.fingerprint for font in package.inspect_fonts(get_corpus_path(name)).fonts
        ]
    unordered = {"names": sorted(public), "BaseEncoding": [b.name for b in package.BaseEncoding]}
    unordered |= {f"{command} --help": list_flags(command) for command in COMMANDS}
    instances = (*report_objects, package.Options(), package.EncodingMap({}))
    unordered |= {
        f"{type(instance).__name__} members": list_members(instance) for instance in instances
    }
    return {"ordered": ordered, "unordered": unordered}


@pytest.fixture(scope="module")
def interfaces():
    return json.loads(RELEASED_FILE.read_text("utf-8")), describe_interface()


def test_parameters_fields_and_fingerprints_keep_their_order(interfaces):
    released, current = (interface["ordered"] for interface in interfaces)
    # The default of `recover` depends on the mode.
    released = json.loads(json.dumps(released).replace("recover=False", "recover=None"))
    assert {name: current[name][: len(items)] for name, items in released.items()} == released


def test_no_name_or_flag_is_removed(interfaces):
    released, current = (interface["unordered"] for interface in interfaces)
    assert [
        (name, item) for name in released for item in released[name] if item not in current[name]
    ] == []


def restrict_fields(current, released):
    """Return `current` without the fields that `released` lacks."""
    if isinstance(released, dict):
        return {name: restrict_fields(current[name], released[name]) for name in released}
    if isinstance(released, list):
        return [restrict_fields(*pair) for pair in zip(current, released, strict=True)]
    return current


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_stored_report_is_a_subset_of_the_current_report(release):
    released = json.loads((STORED / f"report-{release}.json").read_text("utf-8"))
    current = package.inspect_fonts(get_corpus_path("pdftex-ligatures")).as_dict()
    assert restrict_fields(current, released) == released


def test_stored_overrides_find_their_font_by_its_fingerprint():
    text = package.extract_text(
        get_corpus_path("pdftex-ligatures"), overrides=STORED / "overrides-2.toml"
    )
    assert text.startswith("The [fi]rst o[ffi]ce sta shuffled")
