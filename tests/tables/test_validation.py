"""Content that aligns like cells is not a table, and a table that resembles it still is."""

from io import BytesIO

import pytest

from pdfminer_differences import extract_tables
from tests.layout.pages import build_page, draw_diagram, extract_block_texts

CURVE = "60 600 m 90 680 120 560 200 660 c S "
POLYLINE = "60 600 m 120 660 l 200 610 l S "
BARS = "".join(f"{x} 600 20 {height} re f " for x, height in ((60, 40), (110, 60), (160, 25)))
STACKED_BARS = "".join(
    f".5 g {x} 600 20 {height} re f .8 g {x} {600 + height} 20 {70 - height} re f 0 g "
    for x, height in ((60, 40), (110, 60), (160, 25))
)
IMAGE = "q 150 0 0 70 50 595 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID CC> EI Q "
LABELS = """
    Wick    Colne
    Ashby   Leith
    Hythe   Rye
    """
TIDES = """
    Port    Spring  Neap
    Wick    3.5     2.8
    Colne   4.8     3.1
    Ashby   5.2     3.9
    """
FALSE_TABLES = {
    "horizontal axis": """
        0    20    40    60    80
        ~
                   Days
        Wick             Colne
        Rye              Leith
        Hythe            Ashby
        """,
    "line numbers": """
        1       The_board_met_on_a_wet_day_to
        2       see_whether_the_bridge_should
                be_mended_or_taken_down,_as_no
        3       cart    had_crossed_it
        """,
    "numbered headings": """
        2.3       Results
        3         Discussion
        3.1       Tides
        """,
    "references": """
        [11]          Marsh._Tides_of_Wick.
        [14]          Reed._Iron_bridges.
        [15]          Colne._Timber.
        """,
    "equations": """
        a_+_b     =_c      (1)
        2a        =_d      (2)
        """,
    "authors above addresses": """
        Ann_Marsh        Tom_Reed
        Wick_College     Colne_School
        ann@wick.test    tom@colne.test
        """,
    "authors with gaps for icons": """
        Ann_Marsh,     Tom_Reed,
        Eve_Stone,     Sam_Hill,
        Joe_Wood,      Kim_Lake
        """,
    "gaps that overlap by chance": """
        Ann_Marsh       Harbour_master
        Tom_Reed_Jr       Pilot_of_the_port
        """,
}
CODE = """
    depth_=_read(port)     #_in_metres
    show(depth)            #_as_a_chart
    close(port)            #_at_last
    """


def extract_grids(content):
    data = content if isinstance(content, bytes) else build_page(content)
    return [table.to_rows() for table in extract_tables(BytesIO(data))]


def build_monospace_page(diagram):
    return build_page(draw_diagram(diagram)).replace(b"/Boxes", b"/Mono1")


@pytest.mark.parametrize("name", FALSE_TABLES)
def test_aligned_text_is_not_a_table(name):
    assert extract_grids(draw_diagram(FALSE_TABLES[name])) == []


@pytest.mark.parametrize("marks", [CURVE, POLYLINE, BARS, STACKED_BARS, IMAGE])
def test_figure_labels_are_not_a_table(marks):
    assert extract_grids(marks + draw_diagram(LABELS)) == []


@pytest.mark.parametrize(
    "graphics",
    [
        "",
        "60 640 m 64 650 68 630 70 648 c S ",  # an icon
        IMAGE.replace("150 0 0 70 50 595", "900 0 0 800 0 0"),  # a scan
        IMAGE.replace("50 595", "400 595"),  # a picture elsewhere
        ".9 g 45 620 90 12 re 45 634 90 12 re 45 648 90 12 re f 0 g ",  # shaded rows
        ".9 g 45 620 40 12 re 85 620 50 12 re 45 634 50 12 re 95 634 40 12 re "
        "45 648 60 12 re 105 648 30 12 re f 0 g ",  # shaded cells of several widths
        "50 620 m 150 620 l 155 620 160 625 160 630 c 160 670 l 50 670 l s ",  # a rounded box
    ],
)
def test_other_graphics_do_not_make_a_figure(graphics):
    assert len(extract_grids(graphics + draw_diagram(LABELS))) == 1


def test_regular_table_over_a_watermark_is_a_table():
    assert extract_grids(IMAGE + draw_diagram(TIDES))[0][1] == ["Wick", "3.5", "2.8"]


def test_sparse_table_with_row_labels_over_a_watermark_is_a_table():
    diagram = """
        Port   Jan  Feb  Mar
        Wick   3.5
        Colne       4.8
        Ashby            5.2
        """
    assert len(extract_grids(IMAGE + draw_diagram(diagram))) == 1


def test_short_table_of_amounts_beside_a_chart_is_a_table():
    assert len(extract_grids(CURVE + draw_diagram(TIDES.rstrip().rpartition("\n")[0]))) == 1


def test_value_axes_beside_a_curve_are_not_a_table():
    ticks = "\n".join(f"{value:<24}{value // 2}" for value in (80, 60, 40, 20))
    assert extract_grids(CURVE + draw_diagram(ticks)) == []


def test_monospaced_code_is_not_a_table():
    assert extract_grids(build_monospace_page(CODE)) == []


def test_monospaced_report_is_a_table():
    assert len(extract_grids(build_monospace_page(TIDES))) == 1


def test_ranks_with_values_are_a_table():
    assert len(extract_grids(draw_diagram("1   Wick    35\n2   Colne   31\n3   Ashby   12"))) == 1


@pytest.mark.parametrize(("y", "table_count"), [(770, 0), (400, 1)])
def test_ruled_title_and_number_in_the_margin_are_a_running_head(y, table_count):
    content = draw_diagram("==================\n| 214 | Tides    |\n==================", y=y)
    assert len(extract_grids(content)) == table_count


def test_short_columns_of_prose_are_read_one_at_a_time():
    content = draw_diagram("""
        Background                          be_mended_or_taken_down,_as_no
        The_board_met_to_see_if_it_may      cart_had_been_on_it_for_years.
        """)
    assert extract_grids(content) == []
    assert "may be mended" in " ".join(extract_block_texts(content))
