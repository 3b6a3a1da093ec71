"""The readers under comparison, each with its defaults."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from pdfminer import high_level

from pdfminer_differences import extract_markdown, extract_text


def run_pdftotext(path: Path, flags: tuple[str, ...] = ()) -> str:
    argv = ["pdftotext", "-q", *flags, "-enc", "UTF-8", path.absolute(), "-"]
    return subprocess.run(argv, capture_output=True, check=True).stdout.decode(errors="replace")


def run_pypdf(path: Path) -> str:
    import pypdf

    return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)


def run_pymupdf4llm(path: Path) -> str:
    import pymupdf4llm

    return pymupdf4llm.to_markdown(str(path))


TEXT_READERS: dict[str, Callable[[Path], str]] = {
    "stock": high_level.extract_text,
    "pdftotext": run_pdftotext,
    "pypdf": run_pypdf,
    "plugin": extract_text,
}
MARKDOWN_READERS: dict[str, Callable[[Path], str]] = {
    "pymupdf4llm": run_pymupdf4llm,
    "plugin, Markdown": extract_markdown,
}
