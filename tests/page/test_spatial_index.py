"""The grid returns the intersecting items in order, and builds only those near a query."""

from random import Random

from pdfminer_differences.page.spatial_index import LazySpatialIndex, SpatialIndex

PAGE_BBOX = (0, 0, 600, 600)


def create_bbox(random):
    """Multiples of 12.5 put half of the edges on a cell boundary."""
    x0, x1, y0, y1 = (12.5 * random.randint(0, 48) for _ in range(4))
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def test_queries_match_a_linear_search():
    random = Random(35)
    bboxes = [create_bbox(random) for _ in range(40)]
    index = SpatialIndex([(bbox, key) for key, bbox in enumerate(bboxes)], PAGE_BBOX)
    for _ in range(50):
        left, bottom, right, top = query = create_bbox(random)
        expected = [
            key
            for key, (x0, y0, x1, y1) in enumerate(bboxes)
            if x0 <= right and left <= x1 and y0 <= top and bottom <= y1
        ]
        assert index.find_items(query) == expected


def test_a_source_is_built_once_and_only_near_a_query():
    bboxes = {0: (0, 0, 100, 10), 1: (500, 0, 510, 10), 2: (0, 500, 10, 510)}
    built_keys = []

    def build_items(key):
        built_keys.append(key)
        return [(bboxes[key], key)]

    index = LazySpatialIndex(bboxes, build_items, PAGE_BBOX)
    assert index.has_later_source((0, 0, 5, 5), start_key=1)
    assert not index.has_later_source((0, 0, 5, 5), start_key=2)
    assert built_keys == []
    assert index.find_items((0, 0, 5, 5)) == index.find_items((80, 0, 90, 5)) == [0]
    assert built_keys == [0]


def test_only_the_overflowing_cell_returns_none():
    items = [((1, 1, 2, 2), "marker")] * 501 + [((0, 0, 300, 10), "bar")]
    index = SpatialIndex(items, PAGE_BBOX)
    assert index.find_items((0, 0, 5, 5)) is None
    assert index.find_items((200, 0, 205, 5)) == ["bar"]
