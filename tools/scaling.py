"""Measures time against document size, and memory against the number of pages and documents.

Name checks to run only those: tox -e scaling -- annotations forms
"""

import gc
import logging
import random
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from pathlib import Path

from pdfminer.high_level import extract_pages, extract_text

from pdfminer_differences import extract_tables, patch
from pdfminer_differences.fonts.reference import face, font_index
from pdfminer_differences.geometry import BBox

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT))
from tests.support.builder import (  # noqa: E402
    Stream,
    build_composite_font,
    build_pdf,
    build_simple_font,
    build_standard_font,
    format_differences,
    show_codes,
    wrap_cmap,
)
from tests.support.outline_fonts import (  # noqa: E402
    build_embedded_font,
    build_outline_program,
    encode_cids,
)

DOCUMENT_COUNT = 5000
STREAMED_PAGE_COUNTS = 500, 5000
SMALL_COUNT, LARGE_COUNT = 50, 500


def build_pages(count: int) -> bytes:
    return build_repeated_page(count, show_codes(b"Some words on a page"))


def build_table_pages(count: int) -> bytes:
    """Return a PDF with one table that continues over `count` pages, under a repeated header."""
    rows = [("Port", "Spring", "Neap"), *((f"Quay {n}", f"{n}.5", f"{n}.2") for n in range(9))]
    cells = "".join(
        f"1 0 0 1 {20 + 90 * x} {175 - 17 * y} Tm ({text})Tj "
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    )
    return build_repeated_page(count, f"BT /F 10 Tf {cells} ET")


def build_repeated_page(count: int, content: str | bytes) -> bytes:
    page = b"<</Type/Page/MediaBox[0 0 900 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>"
    kids = " ".join(f"{6 + n} 0 R" for n in range(count))
    data = build_pdf(content, build_simple_font(), *[page] * count, f"[{kids}]")
    return data.replace(b"/Kids[3 0 R]/Count 1", f"/Kids {6 + count} 0 R".ljust(20).encode())


def build_fonts(count: int) -> bytes:
    references = "".join(f"/F{n} {6 + n} 0 R" for n in range(count))
    content = "BT 10 100 Td " + "".join(f"/F{n} 1 Tf (ab) Tj " for n in range(count)) + "ET"
    font = build_simple_font(format_differences("97/alpha/p84"))
    return build_pdf(content, font, *[font] * count, resources=f"/Font<<{references}>>")


def build_difference_entries(count: int) -> bytes:
    items = " ".join(f"{n % 256}/uni{0x4E00 + n % 9999:04X}" for n in range(50 * count))
    return build_pdf(show_codes(b"ab"), build_simple_font(format_differences(items)))


def build_cmap_entries(count: int) -> bytes:
    pairs = "\n".join(
        f"<{n * 7 % 65536:04x}> <{0x4E00 + n % 9999:04x}>" for n in range(100 * count)
    )
    mapping = Stream(wrap_cmap(f"beginbfchar {pairs} endbfchar"))
    return build_pdf(show_codes(b"\0\7"), build_composite_font("/ToUnicode 6 0 R"), mapping)


def show_lines(count: int, matrix: str = "1 0 0 1") -> str:
    """Return a content stream with 100 * `count` glyphs in ten lines."""
    line = "(ten glyphs)Tj " * count + "0 -1.1 Td "
    return f"BT /F 1 Tf {matrix} 3000 170 Tm {line * 10} ET "


def build_rotated_glyphs(count: int) -> bytes:
    return build_pdf(show_lines(count, "-1 0 0 -1"), build_simple_font())


def build_overprinted_glyphs(count: int) -> bytes:
    return build_pdf(show_lines(count // 2) * 2, build_simple_font())


def build_glyphs_at_one_position(count: int) -> bytes:
    return build_pdf(f"BT /F 9 Tf 9 9 Td [{'(a)600' * 100 * count}]TJ ET", build_simple_font())


def build_glyphs_in_a_form(count: int) -> bytes:
    form = Stream(show_lines(count).encode(), "/Subtype/Form/BBox[0 0 999 999]")
    return build_pdf("/X Do", build_simple_font(), form, resources="/XObject<</X 6 0 R>>")


def build_type3_glyphs(count: int) -> bytes:
    return build_pdf(
        show_lines(count),
        build_simple_font("/CharProcs<</a 4 0 R>>/FontMatrix[.001 0 0 -.001 0 0]", subtype="Type3"),
    )


def build_spans(count: int) -> bytes:
    span = "/Span<</ActualText(x)>>BDC (ten glyphs)Tj EMC "
    return build_pdf(f"BT /F 0.1 Tf 9 9 Td {span * 10 * count} ET", build_simple_font())


def build_annotated_pdf(entries: list[str], *objects: object) -> bytes:
    """Return a PDF with one annotation per entry, side by side so that they form one line."""
    first = 6 + len(objects)
    dictionaries = [
        f"<<{entry}/Rect[{10 * n} 9 {10 * n + 10} 11]>>" for n, entry in enumerate(entries)
    ]
    references = " ".join(f"{first + n} 0 R" for n in range(len(entries)))
    page = f"<</Type/Page/MediaBox[0 0 6000 200]/Annots[{references}]>>"
    data = build_pdf("", build_simple_font(), *objects, *dictionaries, page)
    kids = f"/Kids[{first + len(entries)} 0 R]".ljust(20).encode()
    return data.replace(b"/Kids[3 0 R]/Count 1", kids)


def build_small_form() -> Stream:
    entries = "/Subtype/Form/BBox[0 0 10 2]/Resources<</Font<</F 5 0 R>>>>"
    return Stream(b"BT /F 1.6 Tf 0 0.5 Td (ten glyphs)Tj ET", entries)


def build_annotations(count: int) -> bytes:
    stamps = [f"/Subtype/Stamp/AP<</N {6 + n} 0 R>>" for n in range(count)]
    return build_annotated_pdf(stamps, *[build_small_form()] * count)


def build_field_values(count: int) -> bytes:
    return build_annotated_pdf([f"/Subtype/Widget/FT/Tx/V(value {n:04})" for n in range(count)])


def build_forms(count: int) -> bytes:
    content = "".join(f"/X{n} Do 1 0 0 1 10 0 cm " for n in range(count))
    references = "".join(f"/X{n} {6 + n} 0 R" for n in range(count))
    return build_pdf(
        content,
        build_simple_font(),
        *[build_small_form()] * count,
        resources=f"/XObject<<{references}>>",
    )


def build_positioned_text(
    items: Iterable[tuple[float, float, str]], path_operators: str = "", font: str | None = None
) -> bytes:
    """Return a PDF with 10-point `items`, whose coordinates are in units of 500 points."""
    texts = "".join(f"1 0 0 1 {x:.3f} {y:.3f} Tm ({text})Tj " for x, y, text in items)
    data = build_pdf(
        f"500 0 0 500 0 0 cm 0.001 w {path_operators} BT /F 0.02 Tf {texts} ET",
        font or build_simple_font(),
    )
    # A replacement of equal length keeps the xref offsets valid.
    return data.replace(
        b"/Parent 2 0 R/MediaBox[0 0 6000 200]", b"/MediaBox[0 0 200000 100000]".ljust(36)
    )


def build_glyphs(count: int) -> bytes:
    return build_pdf(show_lines(count), build_simple_font())


def build_lines_in_columns(count: int) -> bytes:
    line = "a line of some words"
    return build_positioned_text(
        (9 + x / 3, 170 - n / 40, line) for x in range(2) for n in range(5 * count)
    )


def build_list_items(count: int) -> bytes:
    rows = range(5 * count)
    return build_positioned_text(
        (x, 170 - n / 40, text) for n in rows for x, text in [(9, "-"), (9.04, "Item")]
    )


def build_scattered_labels(count: int) -> bytes:
    """Return a PDF with randomly positioned labels, whose density is independent of `count`."""
    get_coordinate = partial(random.Random(0).uniform, 30, 30 + count**0.5 / 4)
    return build_positioned_text(
        (get_coordinate(), get_coordinate(), f"Label {n}") for n in range(10 * count)
    )


def build_table(rows: int, columns: int, is_ruled: bool) -> bytes:
    cells = ((9 + x / 8, 170 - y / 20, f"{x}.{y}") for y in range(rows) for x in range(columns))
    left, top = 8.99, 170.03
    right, bottom = left + columns / 8, top - rows / 20
    horizontal_lines = [
        f"{left} {top - y / 20:.3f} m {right} {top - y / 20:.3f} l S " for y in range(rows + 1)
    ]
    vertical_lines = [
        f"{left + x / 8} {top} m {left + x / 8} {bottom} l S " for x in range(columns + 1)
    ]
    return build_positioned_text(cells, "".join(horizontal_lines + vertical_lines) * is_ruled)


def build_table_rows(count: int) -> bytes:
    return build_table(2 * count, 5, is_ruled=False)


def build_table_columns(count: int) -> bytes:
    return build_table(10, count, is_ruled=False)


def build_ruled_cells(count: int) -> bytes:
    return build_table(int(5 * count**0.5), int(2 * count**0.5), is_ruled=True)


def build_ruled_rows(count: int) -> bytes:
    return build_table(2 * count, 5, is_ruled=True)


def build_ruled_columns(count: int) -> bytes:
    return build_table(10, count, is_ruled=True)


def build_border_segments(count: int) -> bytes:
    """Return a PDF with a table of fixed size, whose horizontal borders have `count` segments."""
    cells = ((9 + x / 8, 170 - y / 20, f"{x}.{y}") for y in range(10) for x in range(8))
    segments = "".join(
        f"{8.99 + n / count:.4f} {170.03 - y / 20:.2f} {1 / count:.4f} 0.001 re f "
        for y in (0, 1, 10)
        for n in range(count)
    )
    return build_positioned_text(cells, segments)


def build_unruled_tables(count: int) -> bytes:
    """Return a PDF with `count` tables of three rows, each under a line of prose."""
    cells = [(9 + x / 8, -(y + 2) / 40, f"{x}.{y}") for y in range(3) for x in range(3)]
    items = [(9, 0, "A sentence that introduces the next table and is wider."), *cells]
    return build_positioned_text(
        (x, 170 - n / 6 + y, text) for n in range(count) for x, y, text in items
    )


def build_character_ruled_rows(count: int) -> bytes:
    border = "+------+------+"
    lines = [border, *[line for n in range(count) for line in (f"| {n:04} | Wick |", border)]]
    items = ((9, 170 - n / 42, line) for n, line in enumerate(lines))
    return build_positioned_text(items, font=build_standard_font("Courier"))


def build_accounting_rows(count: int) -> bytes:
    """Return a PDF whose amounts have separate currency signs, and a short ruling line each."""
    ys, xs = [170 - n / 30 for n in range(2 * count)], (9.5, 9.7)
    cells = [(9, "Net sales"), *((x, "$") for x in xs), *((x + 0.08, "1,250") for x in xs)]
    rulings = "".join(f"{x} {y - 0.006:.3f} 0.14 0.001 re f " for y in ys for x in xs)
    return build_positioned_text(((x, y, text) for y in ys for x, text in sorted(cells)), rulings)


def build_ruled_tables(count: int) -> bytes:
    """Return a PDF with `count` tables of four cells, side by side."""
    lefts = [9 + n / 2 for n in range(count)]
    corners = [(x + dx, 99 + dy) for x in lefts for dx in (0, 0.2) for dy in (0, 0.05)]
    rectangles = "".join(f"{x:.2f} {y} 0.2 0.05 re S " for x, y in corners)
    return build_positioned_text(((x + 0.02, y + 0.02, "Cell") for x, y in corners), rectangles)


def build_scattered_ruling_lines(count: int) -> bytes:
    get_coordinate = partial(random.Random(0).uniform, 30, 30 + count**0.5 / 4)
    rectangles = "".join(
        f"{get_coordinate():.3f} {get_coordinate():.3f} 0.1 0.1 re S " for _ in range(count)
    )
    return build_positioned_text(
        ((get_coordinate(), get_coordinate(), "Label") for _ in range(count)), rectangles
    )


DOCUMENT_BUILDERS = (
    build_glyphs,
    build_lines_in_columns,
    build_list_items,
    build_scattered_labels,
    build_table_rows,
    build_table_columns,
    build_ruled_cells,
    build_ruled_rows,
    build_ruled_tables,
    build_scattered_ruling_lines,
    build_pages,
    build_fonts,
    build_difference_entries,
    build_cmap_entries,
    build_rotated_glyphs,
    build_overprinted_glyphs,
    build_glyphs_at_one_position,
    build_glyphs_in_a_form,
    build_type3_glyphs,
    build_spans,
    build_annotations,
    build_field_values,
    build_forms,
)
TABLE_BUILDERS = (
    build_table_rows,
    build_table_columns,
    build_ruled_rows,
    build_ruled_columns,
    build_ruled_cells,
    build_ruled_tables,
    build_border_segments,
    build_unruled_tables,
    build_character_ruled_rows,
    build_accounting_rows,
    build_scattered_ruling_lines,
    build_table_pages,
)


def measure_seconds(data: bytes, extract: Callable[[BytesIO], object] = extract_text) -> float:
    gc.collect()
    start = time.process_time()
    extract(BytesIO(data))
    return time.process_time() - start


def print_growth(
    name: str, small: Callable[[], float], large: Callable[[], float], run_count: int = 9
) -> None:
    runs = [(small(), large()) for _ in range(run_count)]
    low, high = map(min, zip(*runs, strict=True))
    print(f"ten times the {name.replace('_', ' ')}: {high / low:.1f} times the time")


def get_check_name(build: Callable[[int], bytes]) -> str:
    return build.__name__.removeprefix("build_")


def check_text_scaling(build: Callable[[int], bytes]) -> None:
    with patch():
        print_growth(
            get_check_name(build),
            partial(measure_seconds, build(SMALL_COUNT)),
            partial(measure_seconds, build(LARGE_COUNT)),
        )


def check_layout_scaling(build: Callable[[int], bytes]) -> None:
    """Measure `extract_pages`, in which pdfminer groups the lines and text boxes."""
    measure = partial(measure_seconds, extract=lambda file: list(extract_pages(file)))
    with patch():
        print_growth(
            f"{get_check_name(build)} in boxes",
            partial(measure, build(SMALL_COUNT)),
            partial(measure, build(LARGE_COUNT)),
        )


def check_table_scaling(build: Callable[[int], bytes], area: BBox | None = None) -> None:
    """Measure the time and the peak allocation of `extract_tables` with CSV output."""

    def export_tables(file: BytesIO) -> list[str]:
        return [table.to_csv() for table in extract_tables(file, area=area)]

    def measure_peak_bytes(data: bytes) -> int:
        gc.collect()
        tracemalloc.start()
        export_tables(BytesIO(data))
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak_bytes

    small, large = build(SMALL_COUNT), build(LARGE_COUNT)
    print_growth(
        f"{get_check_name(build)} {'in an area' if area else 'as tables'}",
        partial(measure_seconds, small, export_tables),
        partial(measure_seconds, large, export_tables),
        run_count=3,
    )
    memory_ratio = measure_peak_bytes(large) / measure_peak_bytes(small)
    # A ratio is meaningful only if the tables are detected at both sizes.
    small_size, large_size = (len("".join(export_tables(BytesIO(data)))) for data in (small, large))
    print(f"  {memory_ratio:.1f} times the memory; CSV of {small_size} and {large_size} characters")


def check_reference_font_scaling() -> None:
    """Measure the search for a font by its outlines alone, with empty caches."""
    data = build_pdf(
        show_codes(encode_cids(1, 2, 3)),
        *build_embedded_font(build_outline_program("cat"), name="F1"),
    )

    def measure_search(directory: str) -> float:
        font_index.get_font_index.cache_clear()
        face._open_face.cache_clear()
        with patch(reference_fonts=directory):
            return measure_seconds(data)

    with (
        tempfile.TemporaryDirectory() as small_directory,
        tempfile.TemporaryDirectory() as large_directory,
    ):
        for directory, count in (small_directory, SMALL_COUNT), (large_directory, LARGE_COUNT):
            for n in range(count):
                shapes = {letter: letter + str(n or "") for letter in "abcdefghijklmnopqrst"}
                font = build_outline_program(
                    shapes, {letter: letter for letter in shapes}, name=f"Font{n}"
                )
                Path(directory, f"{count - n:04}.ttf").write_bytes(font)
        print_growth(
            "reference_fonts",
            partial(measure_search, small_directory),
            partial(measure_search, large_directory),
        )


def build_report_pages(count: int, has_page_fonts: bool = False) -> bytes:
    """Return a PDF whose pages each have a content stream, a heading and a paragraph of their own.

    With `has_page_fonts` each page also has its own font, as in a file merged from many others.
    """
    objects: list[object] = []
    for n in range(count):
        content = (
            f"BT /F 16 Tf 20 120 Td (Survey of quay {n}) Tj /F 10 Tf 0 -30 Td"
            f"(The tide at quay {n} rose twice that day. Nothing else was noted.) Tj ET"
        )
        resources = f"/Resources<</Font<</F {8 + 3 * n if has_page_fonts else 5} 0 R>>>>"
        objects += [
            f"<</Type/Page/MediaBox[0 0 400 200]/Contents {7 + 3 * n} 0 R{resources}>>",
            Stream(content.encode().ljust(4000)),  # the length of an ordinary page's content
            build_simple_font(),
        ]
    kids = " ".join(f"{6 + 3 * n} 0 R" for n in range(count))
    data = build_pdf("", build_simple_font(), *objects, f"[{kids}]")
    return data.replace(b"/Kids[3 0 R]/Count 1", f"/Kids {6 + 3 * count} 0 R".ljust(20).encode())


def check_streaming_memory(has_page_fonts: bool = False) -> None:
    """Measure the peak resident memory of each streaming output, in a process of its own."""
    command = "from pdfminer_differences.cli import main; main(['text', path, {}])"
    iteration = "import pdfminer_differences as p; sum(1 for _ in p.{}(path))"
    programs = {
        "extract_blocks": iteration.format("extract_blocks"),
        "extract_chunks": iteration.format("extract_chunks"),
        "text -t markdown": command.format("'-t', 'markdown'"),
        "text -t markdown -o FILE": command.format("'-o', path + '.md'"),
        "text -t chunks": command.format("'-t', 'chunks'"),
    }
    # Unlike ru_maxrss, VmHWM is not inherited from this process.
    report = "print(open('/proc/self/status').read(), file=sys.stderr)"
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory, f"{count}.pdf") for count in STREAMED_PAGE_COUNTS]
        for path in paths:
            path.write_bytes(build_report_pages(int(path.stem), has_page_fonts))
        for name, program in programs.items():
            peaks = []
            for path in paths:
                code = f"import sys; path = sys.argv[1]; {program}; {report}"
                result = subprocess.run(
                    [sys.executable, "-c", code, path], capture_output=True, text=True, check=True
                )
                kilobytes = int(result.stderr.partition("VmHWM:")[2].split()[0])
                peaks.append(f"{kilobytes / 1024:.1f} MB for {path.stem} pages")
            print(f"{name}: {', '.join(peaks)}", flush=True)


def check_memory() -> None:
    corpus = [path.read_bytes() for path in sorted(ROOT.glob("corpus/pdf/*.pdf"))]
    with patch():
        for number in range(1, DOCUMENT_COUNT + 1):
            extract_text(BytesIO(corpus[number % len(corpus)]))
            if number % (DOCUMENT_COUNT // 5) == 0:
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                print(f"peak after {number} documents: {peak:.1f} MB")


CHECKS: dict[str, Callable[[], None]] = {
    "memory": check_memory,  # first, since the peak never falls
    "streaming": check_streaming_memory,
    "streaming_with_page_fonts": partial(check_streaming_memory, has_page_fonts=True),
    **{get_check_name(build): partial(check_text_scaling, build) for build in DOCUMENT_BUILDERS},
    **{
        f"{get_check_name(build)}_in_boxes": partial(check_layout_scaling, build)
        for build in (build_scattered_labels, build_lines_in_columns, build_table_rows)
    },
    **{
        f"{get_check_name(build)}_as_tables": partial(check_table_scaling, build)
        for build in TABLE_BUILDERS
    },
    "list_items_in_area": partial(check_table_scaling, build_list_items, (0, 0, 200000, 100000)),
    "reference_fonts": check_reference_font_scaling,
}


def main() -> None:
    names = sys.argv[1:] or list(CHECKS)
    if not CHECKS.keys() >= set(names):
        sys.exit(f"choose among: {', '.join(CHECKS)}")
    logging.disable()
    for name in names:
        CHECKS[name]()


if __name__ == "__main__":
    main()
