"""Fetches Debian manuals that ship as PDF and HTML, and cuts the same chapters from both."""

import gzip
import subprocess
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from .documents import Document, parse_html
from .measures import keep_letters


class Excerpt(NamedTuple):
    """The chapters from `start_title` up to `stop_title`, exclusive, or to the manual's end."""

    package: str
    pdf_glob: str
    html_glob: str
    start_title: str
    stop_title: str | None


EXCERPTS = [
    Excerpt(
        "debian-faq",
        "debian-faq.en.pdf*",
        "pkg-basics.en.html",
        "Basics of the Debian package management system",
        "The Debian package management tools",
    ),
    Excerpt(
        "debian-history",
        "project-history.de.pdf*",
        "detailed.de.html",
        "Eine detaillierte Historie",
        "Das Debian-Manifest",
    ),
    Excerpt(
        "developers-reference",
        "developers-reference.pdf*",
        "beyond-pkging.html",
        "Beyond Packaging",
        "Internationalization and Translations",
    ),
    Excerpt("maint-guide", "maint-guide.en.pdf*", "advanced.en.html", "Advanced packaging", None),
    Excerpt("nettle-dev", "nettle.pdf*", "nettle.html", "Introduction", "Reference"),
]


def fetch_package(package: str, cache_directory: Path) -> Path:
    """Unpack `package` under `cache_directory`, unless it is there. Return its directory."""
    pattern = f"{package}_*.deb"
    if not any(cache_directory.glob(pattern)):
        subprocess.run(["apt-get", "-qq", "download", package], cwd=cache_directory, check=True)
    archive = max(cache_directory.glob(pattern))
    directory = archive.with_suffix("")
    subprocess.run(["dpkg-deb", "-x", archive, directory], check=True)
    return directory


def find_file(directory: Path, pattern: str) -> Path:
    if path := min(directory.rglob(pattern), default=None):
        return path
    raise ValueError(f"{directory}: no file matches {pattern!r}")


def find_title_index(titles: list[str], title: str | None, start: int = 0) -> int | None:
    """Return the first index from `start` whose title ends with `title`, or None."""
    for index in range(start, len(titles)):
        if title and keep_letters(titles[index]).endswith(keep_letters(title)):
            return index
    return None


def select_chapters(titles: list[str], excerpt: Excerpt) -> slice:
    start = find_title_index(titles, excerpt.start_title)
    if start is None:
        raise ValueError(f"{excerpt.package}: no chapter has the title {excerpt.start_title!r}")
    return slice(start, find_title_index(titles, excerpt.stop_title, start + 1))


def build_sample(excerpt: Excerpt, cache_directory: Path) -> tuple[Path, Document]:
    """Write the pages of `excerpt` to a PDF without bookmarks. Return it and its ground truth."""
    import pypdf

    directory = fetch_package(excerpt.package, cache_directory)
    source = find_file(directory, excerpt.pdf_glob)
    data = source.read_bytes()
    reader = pypdf.PdfReader(BytesIO(gzip.decompress(data) if source.suffix == ".gz" else data))
    page_titles = [""] * len(reader.pages)
    for item in reader.outline:
        if not isinstance(item, list):  # a list holds the subsections
            page_titles[reader.get_destination_page_number(item)] = item.title
    pages = select_chapters(page_titles, excerpt)
    if excerpt.stop_title and pages.stop is None:
        raise ValueError(f"{source}: no bookmark has the title {excerpt.stop_title!r}")
    writer = pypdf.PdfWriter()
    for page in reader.pages[pages]:
        writer.add_page(page)
    output_path = cache_directory / f"{directory.name}.pdf"
    writer.write(output_path)
    print(f"{directory.name}: {len(writer.pages)} pages from page {pages.start + 1}")

    blocks = parse_html(find_file(directory, excerpt.html_glob).read_text("utf-8")).blocks
    titles = [block.text if block.kind == "heading" else "" for block in blocks]
    return output_path, Document.from_blocks(blocks[select_chapters(titles, excerpt)])
