"""Renders glyphs and sample words as SVG."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from math import isfinite
from typing import NamedTuple

from pdfminer.utils import apply_matrix_rect

from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.glyph_graphics import GlyphGraphics, GlyphPath, ImageMask
from pdfminer_differences.fonts.programs.glyph_sets import OutlineReader
from pdfminer_differences.geometry import BBox
from pdfminer_differences.report.font_usage import FontUsage
from pdfminer_differences.report.glyph_sheet.samples import GlyphKey, WordSample

MAX_SVG_LENGTH = 60_000
_VIEW_BOX_SCALE = 1.1


class _SvgDefinition(NamedTuple):
    element_id: str
    bbox: BBox
    svg: str


class GlyphSvgRenderer:
    """Each glyph is defined once, and referenced by its card and by each sample word."""

    def __init__(self, usages: Iterable[FontUsage], samples: Mapping[GlyphKey, WordSample]) -> None:
        self.blank_keys: set[GlyphKey] = set()
        self._samples = samples
        self._definitions: dict[GlyphKey, _SvgDefinition] = {}
        self._referenced_svgs: dict[str, str] = {}
        for usage in usages:
            for code, drawing in _draw_glyphs(usage).items():
                self._add_definition((usage.pdfminer_font.resolver, code), drawing)

    def render_definitions(self) -> str:
        """Return the content of `<defs>` for the glyphs referenced so far."""
        return "".join(
            f'<g id="{element_id}">{svg}</g>' for element_id, svg in self._referenced_svgs.items()
        )

    def render_glyphs(self, usage: FontUsage) -> dict[int, str]:
        """Return an `<svg>` element for each code.

        All glyphs of a font share one scale; otherwise a period would look like a bullet.
        """
        keys = [
            key
            for code in usage.codes
            if (key := (usage.pdfminer_font.resolver, code)) in self._definitions
        ]
        baselines = {k: self._samples[k].baseline if k in self._samples else 0 for k in keys}
        heights = [
            y - baseline
            for key, baseline in baselines.items()
            if baseline is not None
            for y in self._definitions[key].bbox[1::2]
        ]
        bottom, top = min([0, *heights]), max([0, *heights])
        max_height = max(
            [
                top - bottom,
                *(self._definitions[k].bbox[3] - self._definitions[k].bbox[1] for k in keys),
            ]
        )
        flip_class = "" if usage.is_flipped else " y-up"
        svg_by_code = {}
        for key, baseline in baselines.items():
            left, low, right, high = self._definitions[key].bbox
            size = max(max_height, right - left) * _VIEW_BOX_SCALE or 1
            middle = (low + high) / 2 if baseline is None else baseline + (bottom + top) / 2
            x, y = (left + right - size) / 2, middle - size / 2
            baseline_path = f'<path class="baseline" d="M{x:g} {baseline or 0:g}h{size:g}"/>'
            svg_by_code[key[1]] = (
                f'<svg class="picture{flip_class}" viewBox="{x:g} {y:g} {size:g} {size:g}">'
                f"{'' if baseline is None else baseline_path}{self._render_reference(key)}</svg>"
            )
        return svg_by_code

    def render_word(self, sample: WordSample) -> str:
        """Return an empty string if a glyph has no outline, since an incomplete word misleads."""
        nonblank_glyphs = [
            glyph for glyph in sample.positioned_glyphs if glyph.key not in self.blank_keys
        ]
        if len(nonblank_glyphs) < 2 or any(
            glyph.key not in self._definitions for glyph in nonblank_glyphs
        ):
            return ""
        bboxes = [
            apply_matrix_rect(p.matrix, self._definitions[p.key].bbox) for p in nonblank_glyphs
        ]
        lefts, bottoms, rights, tops = zip(*bboxes, strict=True)
        view_box = min(lefts), min(bottoms), max(rights) - min(lefts), max(tops) - min(bottoms)
        if not all(map(isfinite, view_box)):
            return ""
        references = (
            self._render_reference(
                key,
                f' transform="matrix({_format_numbers(matrix)})"' + ' class="target"' * is_target,
            )
            for key, matrix, is_target in nonblank_glyphs
        )
        content = "".join(references)
        return f'<svg class="word y-up" viewBox="{_format_numbers(view_box)}">{content}</svg>'

    def _add_definition(self, key: GlyphKey, drawing: GlyphGraphics) -> None:
        bbox = drawing.compute_bbox()
        if bbox is None:
            self.blank_keys.add(key)
        elif all(map(isfinite, bbox)):
            svg = "".join(
                [*map(_render_path, drawing.paths), *map(_render_bitmap, drawing.bitmaps)]
            )
            if len(svg) <= MAX_SVG_LENGTH:
                self._definitions[key] = _SvgDefinition(f"s{len(self._definitions)}", bbox, svg)

    def _render_reference(self, key: GlyphKey, attributes: str = "") -> str:
        element_id, _, svg = self._definitions[key]
        self._referenced_svgs[element_id] = svg
        return f'<use href="#{element_id}"{attributes}/>'


def _format_numbers(numbers: Iterable[float]) -> str:
    return " ".join(f"{n:g}" for n in numbers)


def _draw_glyphs(usage: FontUsage) -> dict[int, GlyphGraphics]:
    font = usage.font
    if font.dictionary.subtype == "Type3":
        drawings = {code: glyphs.draw_type3_glyph(font, code) for code in usage.codes}
    elif outlines := font.read_program(OutlineReader):
        keys = {
            code: glyph for code in usage.codes if (glyph := glyphs.get_outline_key(font, code))
        }
        drawings = {c: font.try_read("a glyph", partial(outlines.draw, g)) for c, g in keys.items()}
    else:
        return {}
    return {code: drawing for code, drawing in drawings.items() if drawing}


def _render_path(path: GlyphPath) -> str:
    data = "".join(c + _format_numbers(points) for c, points in path.segments)
    style = "" if path.filled else ' fill="none"'
    if path.even_odd:
        style += ' fill-rule="evenodd"'
    if path.line_width is not None:
        style += f' stroke="currentColor" stroke-width="{path.line_width or 1:g}"'
    return f'<path d="{data}"{style}/>'


def _render_bitmap(bitmap: ImageMask) -> str:
    matrix = _format_numbers(bitmap.matrix)
    to_unit_square = f"matrix({1 / bitmap.width:g} 0 0 {-1 / bitmap.height:g} 0 1)"
    path_data = "".join(_iter_pixel_runs(bitmap))
    return f'<path transform="matrix({matrix}) {to_unit_square}" d="{path_data}"/>'


def _iter_pixel_runs(bitmap: ImageMask) -> Iterator[str]:
    stride = (bitmap.width + 7) // 8
    for y in range(bitmap.height):
        row = int.from_bytes(bitmap.rows[y * stride : (y + 1) * stride], "big")
        for run in re.finditer("1+", f"{row:0{8 * stride}b}"[: bitmap.width]):
            yield f"M{run.start()} {y}h{len(run[0])}v1H{run.start()}z"
