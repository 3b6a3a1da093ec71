"""Parses ground truth (HTML, JATS, ICDAR 2013) and reader output into one model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html.entities import html5
from html.parser import HTMLParser
from itertools import count, product
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt

type Kind = Literal["heading", "paragraph", "code", "table"]

KINDS: dict[str, Kind] = {
    **dict.fromkeys("h1 h2 h3 h4 h5 h6 article-title".split(), "heading"),
    "pre": "code",
    "preformat": "code",
    "table": "table",
}
# Every other element is inline: it does not end a paragraph.
BLOCK_TAGS = {
    *KINDS,
    *"p div section blockquote ul ol li dl dt dd tr td th caption".split(),
    *"abstract body back sec title label list list-item fig fn table-wrap disp-formula".split(),
}
VOID_TAGS = set("area base br col hr img input link meta wbr".split())
# A JATS `ref` has fields without the printed punctuation, and `tex-math` has source code.
IGNORED_TAGS = set("head script style ref tex-math object-id".split())
# Navigation that DocBook, Sphinx and Texinfo add to the HTML edition only.
IGNORED_CLASSES = set(
    "navheader navfooter toc related sphinxsidebar footer headerlink header menu".split()
)


class Cell(NamedTuple):
    text: str
    rows: range
    columns: range


class Block(NamedTuple):
    kind: Kind
    text: str
    cells: tuple[Cell, ...] = ()


@dataclass
class Document:
    """`blocks` is empty if the format has no structure, and `text` if it has only tables."""

    text: str = ""
    blocks: list[Block] = field(default_factory=list)

    @classmethod
    def from_blocks(cls, blocks: list[Block]) -> Document:
        return cls("\n".join(block.text for block in blocks), blocks)

    def get_texts(self, kind: Kind) -> list[str]:
        return [block.text for block in self.blocks if block.kind == kind]


class _HTMLTreeBuilder(HTMLParser):
    """Builds an element tree. An end tag also closes the open elements inside its element."""

    def __init__(self) -> None:
        super().__init__()
        self.builder = ElementTree.TreeBuilder()
        self.open_tags: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.builder.start(tag, {name: value or "" for name, value in attrs})
        self.open_tags.append(tag)
        if tag in VOID_TAGS:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        while tag in self.open_tags:
            self.builder.end(closed_tag := self.open_tags.pop())
            if closed_tag == tag:
                break

    def handle_data(self, data: str) -> None:
        self.builder.data(data)


def parse_html(source: str) -> Document:
    parser = _HTMLTreeBuilder()
    parser.feed(f"<root>{source}</root>")
    parser.close()
    return Document.from_blocks(list(_iterate_blocks(parser.builder.close())))


def parse_markdown(source: str) -> Document:
    """Render `source` first, so that pipe tables and HTML tables count alike."""
    return parse_html(MarkdownIt().enable(["table", "strikethrough"]).render(source))


def parse_xml(path: Path) -> Document:
    """Parse a JATS article or an ICDAR 2013 structure file, according to its root element."""
    parser = ElementTree.XMLParser()
    # The JATS DTD is not loaded. Its named entities are those of HTML.
    parser.entity.update({name.removesuffix(";"): text for name, text in html5.items()})
    root = ElementTree.parse(path, parser).getroot()
    parsers: dict[str, Callable[[Element], Document]] = {
        "article": _parse_jats,
        "document": _parse_icdar,
    }
    if root.tag not in parsers:
        raise ValueError(f"root element is <{root.tag}>, expected <article> or <document>")
    return parsers[root.tag](root)


def _parse_jats(article: Element) -> Document:
    for parent in ("sec", "ack", "app", "ref-list"):
        for title in article.iterfind(f".//{parent}/title"):
            title.tag = "h2"
    paths = "front//title-group/article-title front//abstract body back floats-group".split()
    root = Element("root")
    root.extend([element for path in paths for element in article.iterfind(path)])
    return Document.from_blocks(list(_iterate_blocks(root)))


def _parse_icdar(document: Element) -> Document:
    """Return one table for each region, since each region has its own row and column indexes."""
    regions = [map(_parse_icdar_cell, region.iter("cell")) for region in document.iter("region")]
    return Document(blocks=[Block("table", "", tuple(cells)) for cells in regions])


def _parse_icdar_cell(cell: Element) -> Cell:
    def parse_range(axis: str) -> range:
        start = int(cell.attrib[f"start-{axis}"])
        return range(start, int(cell.get(f"end-{axis}", start)) + 1)

    return Cell(cell.findtext("content", ""), parse_range("row"), parse_range("col"))


def _is_ignored(element: Element) -> bool:
    classes = element.get("class", "").split()
    return element.tag in IGNORED_TAGS or not IGNORED_CLASSES.isdisjoint(classes)


def _iterate_content(element: Element) -> Iterator[str | Element]:
    """Yield the text and the outermost block elements inside `element`, in order."""
    yield "\n" if element.tag in ("br", "break") else element.text or ""
    for child in element:
        if not _is_ignored(child):
            yield from [child] if child.tag in BLOCK_TAGS else _iterate_content(child)
        yield child.tail or ""


def _get_text(element: Element) -> str:
    return "".join(
        item if isinstance(item, str) else f"\n{_get_text(item)}\n"
        for item in _iterate_content(element)
    )


def _iterate_blocks(element: Element) -> Iterator[Block]:
    kind = KINDS.get(element.tag)
    # DocBook lays out notes and warnings as borderless tables.
    if kind == "table" and element.get("border") == "0" and "summary" in element.attrib:
        kind = None
    if kind:
        yield Block(kind, _get_text(element), _parse_cells(element) if kind == "table" else ())
        return
    text = ""
    for item in (*_iterate_content(element), Element("p")):
        if isinstance(item, str):
            text += item
            continue
        if text.strip():
            yield Block("paragraph", text.strip())
        text = ""
        if len(item) or item.text:
            yield from _iterate_blocks(item)


def _parse_cells(table: Element) -> tuple[Cell, ...]:
    cells: list[Cell] = []
    occupied: set[tuple[int, int]] = set()
    for row_index, row in enumerate(table.iter("tr")):
        column_indexes = count()
        for element in row:
            start = next(index for index in column_indexes if (row_index, index) not in occupied)
            rows = range(row_index, row_index + int(element.get("rowspan", 1)))
            columns = range(start, start + int(element.get("colspan", 1)))
            occupied.update(product(rows, columns))
            cells.append(Cell(_get_text(element), rows, columns))
    return tuple(cells)
