"""The wheel, the sdist and a git URL, installed in fresh environments outside the checkout."""

import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest

from tests.support.extraction import ROOT, get_corpus_path

pytestmark = pytest.mark.package


@pytest.fixture(scope="module")
def distributions(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", output_directory, ROOT], check=True)
    return {
        "wheel": next(output_directory.glob("*.whl")),
        "sdist": next(output_directory.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


def test_distributions_contain_all_data_files_and_notices(distributions):
    files = (path for path in (ROOT / "src").rglob("*") if path.is_file() and path.suffix != ".pyc")
    required_paths = [
        "LICENSE",
        "NOTICE",
        *(path.relative_to(ROOT / "src").as_posix() for path in files),
    ]
    with (
        zipfile.ZipFile(distributions["wheel"]) as wheel,
        tarfile.open(distributions["sdist"]) as sdist,
    ):
        for names in (wheel.namelist(), sdist.getnames()):
            assert [
                path for path in required_paths if not any(n.endswith(path) for n in names)
            ] == []


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_installed_command_extracts_text(kind, distributions, tmp_path):
    def run_program(program, *arguments):
        result = subprocess.run(
            [tmp_path / "bin" / program, *arguments], cwd=tmp_path, capture_output=True
        )
        return (result.stdout + result.stderr).decode()

    venv.create(tmp_path, with_pip=True)
    scrambled_arguments = ("text", get_corpus_path("scrambled-type1"))
    run_program("pip", "install", distributions[kind])
    assert "first office" in run_program(
        "pdfminer-differences", "text", get_corpus_path("pdftex-ligatures")
    )
    assert "<svg" in run_program(
        "pdfminer-differences", "explain", get_corpus_path("cairo-latin"), "--html"
    )
    assert "Paint,12,21.00,252.00" in run_program(
        "pdfminer-differences", "tables", get_corpus_path("pdftex-order-invoice")
    )
    assert "harbour master" in run_program("pdfminer-differences", *scrambled_arguments)
