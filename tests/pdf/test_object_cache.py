"""Block extraction keeps a bounded number of objects and fonts, and loses no text for it."""

from io import BytesIO

import pytest

from pdfminer_differences import Options, extract_blocks
from pdfminer_differences.adapters.pdfminer import document
from pdfminer_differences.pdf.page_tree import find_page_number
from tests.support.builder import Stream, build_pdf, build_standard_font

PAGE_COUNT = 120


def build_pages(page_type="/Type/Page"):
    """Return a PDF whose pages each have their own content stream and font."""
    objects = []
    for n in range(PAGE_COUNT):
        resources = f"/Resources<</Font<</F {8 + 3 * n} 0 R>>>>"
        objects += [
            f"<<{page_type}/MediaBox[0 0 400 200]/Contents {7 + 3 * n} 0 R{resources}>>",
            Stream(f"BT /F 10 Tf 20 100 Td (Quay {n} is calm.) Tj ET".encode()),
            build_standard_font("Helvetica"),
        ]
    kids = " ".join(f"{6 + 3 * n} 0 R" for n in range(PAGE_COUNT))
    data = build_pdf("", build_standard_font("Helvetica"), *objects, f"[{kids}]")
    entry = f"/Kids {6 + 3 * PAGE_COUNT} 0 R".ljust(20).encode()
    return data.replace(b"/Kids[3 0 R]/Count 1", entry)


@pytest.mark.parametrize("mode", ["auto", "strict"])
def test_caches_do_not_grow_with_the_page_count(mode, monkeypatch):
    monkeypatch.setattr(document, "_MAX_CACHED_FONT_COUNT", 4)
    manager = document.DocumentResourceManager(True, Options(mode=mode))
    selection, sizes = document.PageSelection(), []
    for _, source in document.iter_pages_with_eviction(manager, BytesIO(build_pages()), selection):
        document.read_page_layout(manager, source, selection, None)
        sizes.append((len(source.doc._cached_objs), len(manager._cached_fonts)))
    assert len(sizes) == PAGE_COUNT
    for counts in zip(*sizes, strict=True):
        assert max(counts[PAGE_COUNT // 2 :]) <= max(counts[: PAGE_COUNT // 2])


@pytest.mark.may_warn("a page has no /Type")
def test_evicted_pages_are_repaired_again(monkeypatch):
    """`find_page_number` loads and repairs all pages, before they are evicted and read."""
    read_page = document.read_page

    def read_numbered_page(font_loader, source, *arguments):
        assert find_page_number(source)
        return read_page(font_loader, source, *arguments)

    monkeypatch.setattr(document, "read_page", read_numbered_page)
    texts = [block.text for block in extract_blocks(BytesIO(build_pages(page_type="")))]
    assert texts == [f"Quay {n} is calm." for n in range(PAGE_COUNT)]
