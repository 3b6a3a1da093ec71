"""The paths that `-O` saves images to, and its cleanup after a failure."""

import re
import resource
import sys
import zlib
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from pdfminer.high_level import extract_text_to_fp

from pdfminer_differences import patch
from pdfminer_differences.cli import main
from tests.support.builder import Stream, build_pdf, build_standard_font, show_codes
from tests.support.extraction import run_cli

JPEG = "/Width 1/Height 1/BitsPerComponent 8/Filter/DCTDecode"
NAMES = ["../x", "{here}/x", "..\\x", "C:x", "..", "", "-rf", "NUL", "a\x1b\n\x9bb", "é" * 300]


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_pdf(name="Im0", entries=JPEG, data=b"picture"):
    name = "".join(f"#{byte:02x}" for byte in name.format(here=Path.cwd()).encode())
    image = Stream(data, f"/Subtype/Image/ColorSpace/DeviceGray{entries}")
    content, resources = f"{show_codes(b'one')} /{name} Do", f"/XObject<</{name} 6 0 R>>"
    Path("a.pdf").write_bytes(
        build_pdf(content, build_standard_font("Courier"), image, resources=resources)
    )


def list_saved_files():
    return [path for path in Path().rglob("*") if path.is_file() and path.name != "a.pdf"]


def save_with_command():
    assert main(["text", "a.pdf", "-O", "imgs"]) == 0


def save_with_library(mode="auto"):
    with patch(mode=mode), Path("a.pdf").open("rb") as file:
        extract_text_to_fp(file, BytesIO(), output_dir="imgs")


@pytest.mark.parametrize(
    "save", [save_with_command, save_with_library, lambda: save_with_library("strict")]
)
@pytest.mark.parametrize("name", NAMES, ids=lambda name: ascii(name[:9]))
def test_image_name_cannot_escape_the_output_directory(name, save):
    write_pdf(name)
    save()
    [path] = list_saved_files()
    assert (path.parent, path.suffix, path.read_bytes()) == (Path("imgs"), ".jpg", b"picture")
    assert re.fullmatch(r"(?!NUL)\w[\w.-]*", path.stem)


@pytest.mark.parametrize("save", [save_with_command, save_with_library])
@pytest.mark.may_warn("expected a number")  # /Width is a string
def test_raw_image_size_cannot_escape_the_output_directory(save):
    write_pdf(entries="/Width(/../../x)/Height 1/BitsPerComponent 4/Filter/AHx", data=b"41>")
    save()
    assert [(path.parent, path.suffix) for path in list_saved_files()] == [(Path("imgs"), ".img")]


def test_an_ordinary_name_is_kept_and_no_file_is_replaced():
    write_pdf()
    save_with_command()
    save_with_command()
    assert {p.name: p.read_bytes() for p in list_saved_files()} == dict.fromkeys(
        ["Im0.jpg", "Im0.0.jpg"], b"picture"
    )


RANDOM_BYTES = Random(0).randbytes(10_000)
GRAY_IMAGE = "/Width 100/Height 100/BitsPerComponent 8"


@pytest.mark.parametrize(
    ("entries", "data"),
    [
        (JPEG, RANDOM_BYTES),
        (f"{GRAY_IMAGE}/Filter/FlateDecode", zlib.compress(RANDOM_BYTES)),
        (GRAY_IMAGE, RANDOM_BYTES),
    ],
    ids=["copied", "bitmap", "by Pillow"],
)
@pytest.mark.slow
def test_full_disk_is_reported_and_leaves_no_partial_image(entries, data, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would truncate .pyc files
    if entries == GRAY_IMAGE:
        pytest.importorskip("PIL")
    write_pdf(entries=entries, data=data)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    result = run_cli("text", "a.pdf", "-O", "imgs", preexec_fn=limit_file_size)
    [line] = result.stderr.decode().splitlines()
    assert line.startswith("pdfminer-differences: a.pdf: cannot write: imgs/Im0.")
    assert (line.endswith("File too large"), result.returncode, list_saved_files()) == (True, 1, [])


@pytest.mark.may_warn("the image Im0 is not saved")
def test_damaged_image_does_not_affect_the_text(capsys):
    write_pdf(entries="/Width 1/Height 1/Filter/JBIG2Decode")
    save_with_command()
    out, err = capsys.readouterr()
    assert (out.strip(), "Im0 is not saved" in err, list_saved_files()) == ("one", True, [])


def test_missing_pillow_is_reported(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PIL", None)
    write_pdf(entries=GRAY_IMAGE, data=RANDOM_BYTES)
    assert (main(["text", "a.pdf", "-O", "imgs"]), list_saved_files()) == (1, [])
    assert "needs Pillow" in capsys.readouterr().err
