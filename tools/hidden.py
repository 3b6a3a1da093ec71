"""Checks `drop_hidden` against PDFium's rendering: tox -e hidden -- DIRECTORY...

Each page is rendered with and without the strings that have dropped glyphs. A changed pixel outside
the kept glyphs is visible text that was dropped, and sets the exit status to 1. Annotations are
rendered, since they can cover text, but PDFium cannot disable their strings.
"""

import argparse
import ctypes
import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pdfminer.pdfpage import PDFPage

from pdfminer_differences import patch
from pdfminer_differences.adapters.pdfminer.document import DocumentResourceManager
from pdfminer_differences.content.model import Glyph
from pdfminer_differences.geometry import Matrix, multiply_matrices
from pdfminer_differences.options import Options
from pdfminer_differences.page.model import LayoutRequest, Page

CORPUS = Path(__file__).parents[1] / "corpus" / "pdf"
LONG_SIDE_PIXELS = 1400  # the size of the rendered page
MIN_PIXEL_DIFFERENCE = 8  # of 255
OVERHANG_EM = 0.2  # how far an outline may extend beyond its glyph's bbox
raw = pdfium.raw
TextObject = tuple[Any, Matrix]  # PDFium's object for a string, and its page matrix


class Rendering:
    def __init__(self, pdfium_page: pdfium.PdfPage, page: Page, to_page: Matrix) -> None:
        self._pdfium_page, self._crop = pdfium_page, page.crop_box
        count = raw.FPDFPage_CountObjects(pdfium_page)
        objects = (raw.FPDFPage_GetObject(pdfium_page, index) for index in range(count))
        self.texts = list(find_text_objects(objects, to_page))
        self._full_bitmap = self._render()

    def _render(self) -> np.ndarray:
        scale = LONG_SIDE_PIXELS / max(self._pdfium_page.get_size())
        return self._pdfium_page.render(scale).to_numpy().astype(np.int16)

    def find_changed_pixels(self, texts: list[TextObject]) -> np.ndarray:
        """Return a mask of the pixels that change when `texts` are not rendered."""
        for text, _ in texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        changed = abs(self._render() - self._full_bitmap) > MIN_PIXEL_DIFFERENCE
        for text, _ in texts:
            raw.FPDFPageObj_SetIsActive(text, True)
        return changed[..., 0] | changed[..., 1] | changed[..., 2]

    def get_pixel_slices(self, glyph: Glyph, overhang: float = OVERHANG_EM) -> tuple[slice, slice]:
        """Return the pixel rows and columns of `glyph`, padded by `overhang` ems."""
        left, bottom, right, top = self._crop
        scale = LONG_SIDE_PIXELS / max(right - left, top - bottom)
        x0, y0, x1, y1 = glyph.page_bbox
        padding = overhang * max(glyph.height, glyph.width)
        spans = (top - y1 - padding, top - y0 + padding), (x0 - padding - left, x1 + padding - left)
        rows, columns = (
            slice(max(int(a * scale), 0), max(int(b * scale) + 2, 0)) for a, b in spans
        )
        return rows, columns


def find_text_objects(objects: Iterable[Any], to_page: Matrix) -> Iterator[TextObject]:
    for page_object in objects:
        kind, local_matrix = raw.FPDFPageObj_GetType(page_object), raw.FS_MATRIX()
        if kind not in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM):
            continue
        raw.FPDFPageObj_GetMatrix(page_object, ctypes.byref(local_matrix))
        matrix = multiply_matrices(
            (
                local_matrix.a,
                local_matrix.b,
                local_matrix.c,
                local_matrix.d,
                local_matrix.e,
                local_matrix.f,
            ),
            to_page,
        )
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            yield page_object, matrix
        else:
            count = raw.FPDFFormObj_CountObjects(page_object)
            children = (raw.FPDFFormObj_GetObject(page_object, index) for index in range(count))
            yield from find_text_objects(children, matrix)


def match_text_objects(
    strings: list[list[Glyph]], texts: list[TextObject]
) -> list[TextObject | None]:
    """Match `texts` to `strings`: by order if their counts are equal, or else by origin."""
    if len(strings) == len(texts):
        return list(texts)
    by_origin = defaultdict(list)
    for text in reversed(texts):
        by_origin[round(text[1][4]), round(text[1][5])].append(text)
    origins = ((round(s[0].matrix[4]), round(s[0].matrix[5])) for s in strings)
    return [by_origin[origin].pop() if by_origin[origin] else None for origin in origins]


def get_identity(glyph: Glyph) -> tuple[str, int, int]:
    """Return what the copies of a glyph share: its text and origin."""
    return glyph.text, round(glyph.matrix[4]), round(glyph.matrix[5])


def check_dropped(page: Page, rendering: Rendering, counts: Counter[str]) -> Iterator[str]:
    runs = groupby(page.content.glyphs, attrgetter("run"))
    strings = [list(string) for run, string in runs if not run.is_annotation]
    counts["in annotations, not checked"] += sum(g.run.is_annotation for g in page.hidden_glyphs)
    # Flattened transparency draws a glyph, covers it and draws it again. One copy is enough.
    kept_identities = {
        get_identity(g) for string in strings for g in string if g not in page.hidden_glyphs
    }
    pairs = zip(strings, match_text_objects(strings, rendering.texts), strict=True)
    affected = [
        (string, text) for string, text in pairs if not page.hidden_glyphs.keys().isdisjoint(string)
    ]
    changed_pixels = rendering.find_changed_pixels([text for _, text in affected if text])
    unmasked = changed_pixels.copy()
    for string, text in affected:
        counts["not found in PDFium"] += 0 if text else sum(g in page.hidden_glyphs for g in string)
        for glyph in string:
            if get_identity(glyph) in kept_identities:
                changed_pixels[rendering.get_pixel_slices(glyph)] = False
    for glyph in page.hidden_glyphs:  # The overhang of its neighbors must not mask a narrow glyph.
        if (
            glyph.text.strip()
            and not glyph.is_zero_width
            and get_identity(glyph) not in kept_identities
        ):
            rows, columns = rendering.get_pixel_slices(glyph, 0)
            middle = (columns.start + columns.stop - 1) // 2
            margin = (rows.stop - rows.start) // 3  # adjacent lines overlap its bbox
            core = slice(rows.start + margin, rows.stop - margin), slice(middle, middle + 1)
            changed_pixels[core] |= unmasked[core]
    if changed_pixels.any():
        counts["pages that change"] += 1
        visible_glyphs = [
            glyph
            for glyph in page.hidden_glyphs
            if changed_pixels[rendering.get_pixel_slices(glyph)].any()
        ]
        counts["dropped, but seen"] += len(visible_glyphs)
        reasons = ", ".join(sorted({page.hidden_glyphs[glyph] for glyph in visible_glyphs}))
        sample = format_glyph_sample(visible_glyphs)
        yield f"{changed_pixels.sum()} pixels change ({reasons}): {sample}"


def check_kept(page: Page, rendering: Rendering, counts: Counter[str]) -> Iterator[str]:
    changed_pixels = rendering.find_changed_pixels(rendering.texts)
    non_blank_glyphs = (
        glyph for glyph in page.glyphs if glyph.text.strip() and not glyph.run.is_annotation
    )
    if invisible_glyphs := [
        glyph
        for glyph in non_blank_glyphs
        if not changed_pixels[rendering.get_pixel_slices(glyph)].any()
    ]:
        counts["kept, but not seen"] += len(invisible_glyphs)
        yield f"keeps {format_glyph_sample(invisible_glyphs)}"


def format_glyph_sample(glyphs: list[Glyph]) -> str:
    return f"{len(glyphs)} glyphs, {''.join(glyph.text for glyph in glyphs[:50])!r}"


def check_file(
    path: Path, max_pages: int | None, include_kept: bool, counts: Counter[str]
) -> Iterator[str]:
    manager = DocumentResourceManager(caching=True, options=Options(recover=False))
    request = LayoutRequest(needs_blocks=False)
    with path.open("rb") as file, pdfium.PdfDocument(path) as pdfium_document:
        pdfium_document.init_forms()  # without it, PDFium draws no widget
        for index, source in enumerate(islice(PDFPage.get_pages(file), max_pages)):
            page = manager.read_page(source, request)
            counts["pages"] += 1
            counts.update(f"dropped: {reason}" for reason in page.hidden_glyphs.values())
            checks = [check_dropped] * bool(page.hidden_glyphs) + [check_kept] * include_kept
            if checks:
                rendering = Rendering(pdfium_document[index], page, page.matrix)
                notes = (
                    note for check_page in checks for note in check_page(page, rendering, counts)
                )
                yield from (f"page {index + 1}: {note}" for note in notes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "paths", nargs="*", type=Path, default=[CORPUS], help="directories or files"
    )
    parser.add_argument("--pages", type=int, help="maximum number of pages per file")
    parser.add_argument("--kept", action="store_true", help="also list kept text that is invisible")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    patch()
    counts: Counter[str] = Counter()
    for input_path in arguments.paths:
        for path in sorted(input_path.rglob("*.pdf")) if input_path.is_dir() else [input_path]:
            counts["files"] += 1
            try:
                for note in check_file(path, arguments.pages, arguments.kept, counts):
                    print(f"{path}: {note}", flush=True)
            except Exception as error:  # either library may reject a damaged file
                counts["files not read"] += 1
                print(f"{path}: not read: {error!r}")
    for name, count in sorted(counts.items()):
        print(f"{count:>8} {name}")
    return int(bool(counts["pages that change"]))


if __name__ == "__main__":
    sys.exit(main())
