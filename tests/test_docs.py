"""The manual's examples run as written."""

import re
import shlex
import shutil
from itertools import groupby
from pathlib import Path

import pytest
from pdfminer import high_level

from pdfminer_differences import Options, extract_markdown, extract_text
from pdfminer_differences.fonts.mapping import Source
from pdfminer_differences.modes import MODE_CONFIGS
from tests.support.extraction import CORPUS, ROOT, get_corpus_path, run_cli

PAPER = get_corpus_path("pdftex-ligatures")
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def find_code_blocks(language, *pages):
    text = "".join((ROOT / page).read_text("utf-8") for page in pages)
    return re.findall(f"(?s)```{language}\n(.*?)```", text)


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "papers").mkdir()
    shutil.copy(PAPER, "paper.pdf")
    shutil.copy(get_corpus_path("pdftex-order-paper"), "papers")  # it has a table
    shutil.copytree(PAPER.parent, "corpus/pdf")
    (tmp_path / "overrides.toml").write_text(
        find_code_blocks("toml", "docs/overrides.md")[0], "utf-8"
    )


EXAMPLES = re.findall(
    r"\((.*)\)\nbefore +(.*)\nafter +(.*)", "".join(find_code_blocks("text", "README.md"))
)


def test_the_readmes_invoice():
    introduction = (ROOT / "README.md").read_text("utf-8").split("\n## ")[0]
    name, before, table = re.search(
        r"\(`(.*)`\):\n`(.*?)`.*\n\n((?:\|.*\n)+)", introduction
    ).groups()
    header, _, *body = table.splitlines()
    true_rows = "\n".join(row.strip("| ").replace(" | ", "\t") for row in [header, *body])
    assert true_rows in (CORPUS / "truth" / f"{Path(name).stem}.txt").read_text("utf-8")
    assert before in collapse_whitespace(high_level.extract_text(ROOT / name))
    assert table in extract_markdown(ROOT / name)


def test_the_readmes_chunks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("papers").mkdir()
    for name in "ab":
        shutil.copy(get_corpus_path("pdftex-order-paper"), f"papers/{name}.pdf")
    exec(find_code_blocks("python", "README.md")[1], names := {})
    starts = [(Path(c["file"]).stem, c["pages"], c["section"][-1][:8]) for c in names["chunks"]]
    assert starts == [(n, (1,), s) for n in "ab" for s in ("The meet", "The vote")]
    assert "| Ashby Quay | 5.2 | 3.9 | 0.4 |" in names["chunks"][1]["text"]


def collapse_whitespace(text):
    return " ".join(text.split())


@pytest.mark.parametrize("index", range(4), ids=["number", "ligatures", "spaces", "right-to-left"])
def test_the_readmes_before_and_after(index):
    name, before, after = EXAMPLES[index]
    assert after in collapse_whitespace(
        (CORPUS / "truth" / f"{Path(name).stem}.txt").read_text("utf-8")
    )
    assert before in high_level.extract_text(ROOT / name)
    exec(find_code_blocks("python", "README.md")[0], {})
    assert after in collapse_whitespace(high_level.extract_text(ROOT / name))


def read_section(page, title):
    return (ROOT / page).read_text("utf-8").split(f"\n## {title}")[1].split("\n## ")[0]


def test_the_readmes_figures_are_those_of_the_measurements():
    figures = re.findall(r"\| (\d[^|]*) (?=\|)", read_section("README.md", "How well it works"))
    measured = (ROOT / "docs/measurements.md").read_text("utf-8")
    assert figures
    assert [figure for figure in figures if f"| {figure} |" not in measured] == []


def test_the_changelog_starts_with_this_version():
    version = re.search('(?m)^version = "(.*)"', (ROOT / "pyproject.toml").read_text("utf-8"))[1]
    assert re.search("(?m)^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1] == version


UPGRADE_OPTIONS = re.findall(r"(?m)^\| `(\w+)`", (ROOT / "CHANGELOG.md").read_text("utf-8"))


@pytest.mark.parametrize(
    "name", ["pdftex-nested-forms", "libreoffice-form", "pdftex-overprinted-bold"]
)
def test_the_upgrade_options_undo_the_new_steps(name):
    """With every default that the changelog lists turned off, these read as in stock."""
    path, off = get_corpus_path(name), dict.fromkeys(UPGRADE_OPTIONS, False)
    assert extract_text(path, **off) == high_level.extract_text(path) != extract_text(path)


COMMANDS = re.findall(
    r"pdfminer-differences ((?!run).*)", "".join(find_code_blocks("sh", "README.md"))
)


@pytest.mark.slow
@pytest.mark.may_warn("the override .* matched nothing")
@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize("line", COMMANDS)
def test_the_readmes_commands(line):
    result = run_cli(*shlex.split(line, comments=True))
    assert result.returncode == 0, result.stderr


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize(
    "code",
    find_code_blocks(
        "python",
        "docs/api.md",
        "docs/verdicts.md",
        "docs/blocks.md",
        "docs/chunks.md",
        "docs/tables.md",
    ),
)
def test_python_examples_raise_nothing(code):
    exec(code, names := {})
    assert len(names) > 1


def test_every_option_and_source_is_documented():
    api, resolution = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "resolution.md")
    )
    assert [name for name in vars(Options()) if f"`{name}`" not in api] == []
    assert [source for source in Source if f"| `{source.value}` |" not in resolution] == []


@pytest.mark.parametrize("kind", ["simple", "composite"])
@pytest.mark.parametrize("mode", MODE_CONFIGS)
def test_the_order_of_evidence_matches_the_mode(mode, kind):
    table = read_section("docs/resolution.md", "The order of evidence")
    sources, _, fallbacks = re.search(rf"`{mode}` \| {kind} \|(.*)\|", table)[1].split("|")
    order = getattr(MODE_CONFIGS[mode], kind)
    for cell, chain in ((sources, order.sources), (fallbacks, order.fallbacks)):
        assert re.findall("`(.*?)`", cell) == [
            name for name, _ in groupby(s.value for s, _ in chain)
        ]


def test_the_architecture_names_every_layer():
    layers = (ROOT / "src/pdfminer_differences").glob("[a-z]*")
    names = [p.name + "/" * p.is_dir() for p in layers if p.is_dir() or p.suffix == ".py"]
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    assert [name for name in names if f"`{name}" not in page] == []


def list_anchors(page):
    titles = re.findall("(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists()
        assert not anchor or anchor in list_anchors(target)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_blank_line_ends_each_table(page):
    """Markdown takes the next line for another row."""
    assert re.findall(r"(?m)^\|.*\|\n([^|\n].*)", page.read_text("utf-8")) == []
