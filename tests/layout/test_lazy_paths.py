"""Layout decides from a path's operators and bbox where that suffices, and builds no subpath."""

import pytest

from pdfminer_differences.content import graphics_objects
from pdfminer_differences.content.graphics_objects import GraphicsObject
from pdfminer_differences.content.model import GraphicsState, MarkedContent
from pdfminer_differences.geometry import IDENTITY
from pdfminer_differences.layout.figures import find_figure_regions
from pdfminer_differences.pdf.path import Path
from pdfminer_differences.tables.ruling_lines import find_ruling_lines, find_shading_edges

PAGE_BBOX = (0, 0, 612, 792)


def build_fill(source, x=0, y=0):
    matrix = (*IDENTITY[:4], x, y)
    return GraphicsObject("fill", Path(source), matrix, GraphicsState(), MarkedContent())


@pytest.fixture
def forbid_subpaths(monkeypatch):
    monkeypatch.setattr(graphics_objects, "build_subpaths", lambda *_: pytest.fail("parsed"))


@pytest.mark.usefixtures("forbid_subpaths")
def test_scatter_plot_markers_form_a_figure_without_subpaths():
    source = b"0 0 m 0 2 2 2 2 0 c h"
    markers = [build_fill(source, offset, offset) for offset in range(100, 201, 10)]
    assert find_figure_regions(markers, PAGE_BBOX) == [(100, 100, 202, 202)]
    assert find_ruling_lines(markers, 0, False) == ([], [])
    assert find_shading_edges(markers, 0, False) == ([], [])


@pytest.mark.usefixtures("forbid_subpaths")
def test_thin_rectangle_is_a_ruling_line_without_subpaths():
    assert find_ruling_lines([build_fill(b"10 20 100 1 re")], 0, False) == ([(20.5, 10, 110)], [])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b"1 2 m", []),
        (b"1 2 3 4 re", [(1, 2, 4, 6)]),
        (b"1 2 3 4 re 10 10 m 20 30 l", [(1, 2, 4, 6), (10, 10, 20, 30)]),
    ],
)
def test_each_subpath_has_its_own_bbox(source, expected):
    assert build_fill(source).subpath_bboxes == expected


def build_stroked_row(source):
    """Return 20 abutting copies of `source`, which is 3 points wide."""
    path, state = Path(source), GraphicsState()
    return [
        GraphicsObject("stroke", path, (1, 0, 0, 1, 3 * index, 0), state, MarkedContent())
        for index in range(20)
    ]


@pytest.mark.usefixtures("forbid_subpaths")
@pytest.mark.parametrize("source", [b"0 0 3 3 re", b"0 0 m 3 0 l 3 3 l 0 3 l h"])
def test_a_row_of_chart_markers_is_no_ruling_line(source):
    assert find_ruling_lines(build_stroked_row(source), 0, False) == ([], [])


@pytest.mark.parametrize("source", [b"0 0 3 1 re", b"0 0 m 3 0 l"])
def test_a_row_of_dashes_is_a_ruling_line(source):
    assert find_ruling_lines(build_stroked_row(source), 0, False) == ([(0, 0, 60)], [])


@pytest.mark.usefixtures("forbid_subpaths")
def test_an_upright_box_is_no_figure_without_subpaths():
    assert find_figure_regions([build_fill(b"0 0 100 100 re")], PAGE_BBOX) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b"5 6 -3 -4 re", (2, 2, 5, 6)),
        (b"9 1 2 3 4 re", (1, 2, 4, 6)),
        (b"1 2 3.0.1 4 re", (1, 2, 4, 6)),
        (b"1 2 3 re", None),
    ],
)
def test_rectangle_bbox_with_unusual_operands(source, expected):
    assert Path(source).bbox == expected
