"""Heuristics. Each takes a font, and returns an `InferredEncoding` for all its codes or None."""

from collections.abc import Mapping
from typing import NamedTuple

from pdfminer_differences.fonts.mapping import Source


class InferredEncoding(NamedTuple):
    source: Source
    texts: Mapping[int, str | None]  # by code; by CID in a composite font
