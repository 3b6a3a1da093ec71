"""Rasterizes training fonts with FreeType, which can slant and embolden them."""

import weakref
from ctypes import byref, c_long, string_at

import freetype
import numpy as np
from freetype import raw

from pdfminer_differences.recovery.glyph_bitmap import (
    IMAGE_SIZE,
    GlyphBitmap,
    create_blank_bitmap,
    normalize_image,
)

PIXELS_PER_EM = 64  # gives a lowercase letter about the resolution of the network's input
# These exceed any real glyph, and bound the time and memory for one.
MAX_POINTS = 5000
MAX_EMS = 8
_UNIT = 64 * PIXELS_PER_EM  # FreeType counts in 64ths of a pixel
_OUTLINE_ONLY = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP


class TrainingFace:
    """Has its own FreeType library handle, since freetype-py's shared one is not thread-safe."""

    def __init__(self, data: bytes, face_index: int = 0) -> None:
        library, self._face = freetype.FT_Library(), freetype.FT_Face()
        raw.FT_Init_FreeType(byref(library))
        weakref.finalize(self, raw.FT_Done_FreeType, library)
        self._data = data  # FreeType reads from it for as long as the face lives
        error = raw.FT_New_Memory_Face(
            library, data, c_long(len(data)), c_long(face_index), byref(self._face)
        )
        if error or raw.FT_Set_Pixel_Sizes(self._face, PIXELS_PER_EM, PIXELS_PER_EM):
            raise ValueError(f"FreeType cannot load face {face_index} of the font")
        self._slot = self._face.contents.glyph.contents
        self.glyph_count: int = self._face.contents.num_glyphs

    def set_transform(self, stretch: float, slant: float, height: float) -> None:
        """Scale later glyphs by `stretch` and `height`, and shear them by `slant`."""
        matrix = freetype.FT_Matrix(*(round(n * 0x10000) for n in (stretch, slant, 0, height)))
        raw.FT_Set_Transform(self._face, byref(matrix), None)

    def render_bitmap(
        self, index: int, embolden: float = 0, size: int = IMAGE_SIZE
    ) -> GlyphBitmap | None:
        """Return the bitmap of glyph `index`, which may be blank, or None on failure."""
        slot = self._slot
        if raw.FT_Load_Glyph(self._face, index, _OUTLINE_ONLY):
            return None
        if not 0 <= slot.outline.n_points <= MAX_POINTS:
            return None
        if embolden:
            raw.FT_Outline_Embolden(byref(slot.outline), c_long(round(embolden * _UNIT)))
        bbox = freetype.FT_BBox()
        raw.FT_Outline_Get_BBox(byref(slot.outline), byref(bbox))
        edges = [edge / _UNIT for edge in (bbox.xMin, bbox.yMin, bbox.xMax, bbox.yMax)]
        advance = slot.advance.x / _UNIT
        if bbox.xMax <= bbox.xMin or bbox.yMax <= bbox.yMin:
            return create_blank_bitmap(advance)
        if max(map(abs, edges)) > MAX_EMS:
            return None
        # Align to the pixel grid, so that cropping is independent of the glyph's position.
        raw.FT_Outline_Translate(byref(slot.outline), c_long(-bbox.xMin), c_long(-bbox.yMin))
        if raw.FT_Render_Glyph(self._face.contents.glyph, freetype.FT_RENDER_MODE_NORMAL):
            return None
        bitmap = slot.bitmap
        pixels = np.frombuffer(string_at(bitmap.buffer, bitmap.rows * bitmap.pitch), np.uint8)
        width, height = (
            max(round((b - a) / 64), 1) for a, b in ((bbox.xMin, bbox.xMax), (bbox.yMin, bbox.yMax))
        )
        # Control points can make the bitmap larger than the outline.
        end, start = slot.bitmap_top, -slot.bitmap_left
        rows = pixels.reshape(bitmap.rows, bitmap.pitch)[max(end - height, 0) : end]
        coverage = rows[:, max(start, 0) : start + width]
        if not coverage.size:
            return None
        left, bottom, right, top = edges
        return GlyphBitmap(
            normalize_image(coverage / np.float32(255), size), left, bottom, right, top, advance
        )
