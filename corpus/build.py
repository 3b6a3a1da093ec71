"""Rebuild the corpus PDFs from sources/ and record what pdftotext reads from them."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

CORPUS = Path(__file__).resolve().parent
ENVIRONMENT = {"SOURCE_DATE_EPOCH": "1704067200", "FORCE_SOURCE_DATE": "1", "TZ": "UTC"}


def run_command(directory: Path, *command: str | Path) -> bytes:
    """Return the command's standard output, or exit with all it printed if it fails."""
    try:
        result = subprocess.run(
            command,
            cwd=directory,
            env=os.environ | ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed; see {CORPUS / 'README.md'}")
    if result.returncode:
        output = (result.stdout + result.stderr).decode(errors="replace")
        sys.exit(f"{command[0]} failed with status {result.returncode}:\n{output}")
    return result.stdout


# Each producer gets a source in a temporary directory and writes NAME.pdf next to it.


def run_pdftex(source: Path) -> None:
    if source.name.startswith("pdftex-nested-"):
        for level in range(3):
            document = rf"\def\level{{{level}}}\input{{{source.name}}}"
            run_command(
                source.parent, "pdflatex", "-halt-on-error", f"-jobname={source.stem}", document
            )
            shutil.copyfile(source.with_suffix(".pdf"), source.with_name("inner.pdf"))
    else:
        run_command(source.parent, "pdflatex", "-halt-on-error", source.name)


def run_xelatex(source: Path) -> None:
    run_command(source.parent, "xelatex", "-halt-on-error", source.name)


def run_dvips(source: Path) -> None:
    run_command(source.parent, "latex", "-halt-on-error", source.name)
    options = ["-D", "600"]
    if source.name.startswith("dvips-bitmap-"):
        # With no font map, dvips falls back on METAFONT bitmaps.
        source.with_name("empty.map").touch()
        options += ["-u", "./empty.map"]
    run_command(source.parent, "dvips", *options, "-o", f"{source.stem}.ps", f"{source.stem}.dvi")
    run_ghostscript(source.with_suffix(".ps"))


def run_groff(source: Path) -> None:
    if source.name.startswith("groff-grops-"):
        postscript = source.with_suffix(".ps")
        postscript.write_bytes(run_command(source.parent, "groff", "-Tps", source.name))
        run_ghostscript(postscript)
    else:
        source.with_suffix(".pdf").write_bytes(
            run_command(source.parent, "groff", "-Tpdf", source.name)
        )


def run_ghostscript(postscript: Path) -> None:
    run_command(postscript.parent, "ps2pdf", postscript.name)


def run_libreoffice(source: Path) -> None:
    profile = f"-env:UserInstallation={source.with_name('profile').as_uri()}"
    option = "UseTaggedPDF" if source.stem.endswith("-tagged") else "ExportFormFields"
    target = "pdf:writer_pdf_Export:" + json.dumps({option: {"type": "boolean", "value": "true"}})
    run_command(
        source.parent, "soffice", profile, "--headless", "--convert-to", target, source.name
    )


def run_chromium(source: Path) -> None:
    run_command(
        source.parent,
        "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-sandbox",
        "--no-pdf-header-footer",
        *["--disable-pdf-tagging"] * source.stem.endswith("-untagged"),
        f"--user-data-dir={source.with_name('profile')}",
        f"--print-to-pdf={source.with_suffix('.pdf')}",
        source.as_uri(),
    )


def run_python(source: Path) -> None:
    run_command(source.parent, sys.executable, source.name, f"{source.stem}.pdf")


def run_cairo(source: Path) -> None:
    if source.suffix == ".pango":  # cairo alone does no shaping
        output = f"--output={source.stem}.pdf"
        run_command(
            source.parent, "pango-view", "-q", "--markup", "--margin=36", output, source.name
        )
    else:
        run_python(source)


def run_scrambler(source: Path) -> None:
    run_command(source.parent, sys.executable, CORPUS / "scramble.py", source.name)


PRODUCERS: dict[str, Callable[[Path], None]] = {
    "cairo": run_cairo,
    "chromium": run_chromium,
    "dvips": run_dvips,
    "groff": run_groff,
    "libreoffice": run_libreoffice,
    "pdftex": run_pdftex,
    "reportlab": run_python,
    "scrambled": run_scrambler,
    "xelatex": run_xelatex,
}


def build_corpus_file(source: Path) -> None:
    produce = PRODUCERS[source.stem.partition("-")[0]]
    is_table = source.parent.name == "tables"
    pdf = (source.parent if is_table else CORPUS / "pdf") / f"{source.stem}.pdf"
    with tempfile.TemporaryDirectory() as temporary_directory:
        source_copy = Path(shutil.copy(source, temporary_directory))
        produce(source_copy)
        shutil.copyfile(source_copy.with_suffix(".pdf"), pdf)
    if not is_table:
        text = run_command(CORPUS, "pdftotext", "-raw", "-enc", "UTF-8", pdf, "-")
        (CORPUS / "pdftotext" / f"{source.stem}.txt").write_bytes(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="what to rebuild (default: all)")
    paths = [*CORPUS.glob("sources/*-*.*"), *CORPUS.glob("tables/*.html")]
    sources = {path.stem: path for path in sorted(paths)}
    names = parser.parse_args().names or list(sources)
    if unknown := [name for name in names if name not in sources]:
        parser.error(f"no source for {', '.join(unknown)}")
    for name in names:
        print(name, flush=True)
        build_corpus_file(sources[name])


if __name__ == "__main__":
    main()
