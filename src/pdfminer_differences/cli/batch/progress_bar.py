"""Progress bars for a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

CLEAR_LINE = "\r\x1b[K"
_BAR_WIDTH = 30


def format_bar(done_count: int, total_count: int) -> str:
    bar = "#" * (_BAR_WIDTH * done_count // total_count)
    return f"[{bar:.<{_BAR_WIDTH}}] {done_count}/{total_count}"


@contextmanager
def show_page_progress(page_count: int, is_enabled: bool) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each page. The bar is erased at the end."""
    done_counts = count()

    def replace_line(text: str) -> None:
        if is_enabled:
            print(CLEAR_LINE + text, end="", file=sys.stderr, flush=True)

    def advance_progress() -> None:
        replace_line(f"{format_bar(next(done_counts), page_count)} pages")

    advance_progress()
    try:
        yield advance_progress
    finally:
        replace_line("")
