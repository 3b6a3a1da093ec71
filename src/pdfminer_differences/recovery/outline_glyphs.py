"""The bitmap set of an embedded font program, and the factory for any font's bitmap set."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from pdfminer_differences.data.base_encodings import SINGLE_BYTE_CODES
from pdfminer_differences.fonts import glyphs
from pdfminer_differences.fonts.font import Font, cache_per_font
from pdfminer_differences.fonts.programs import ProgramFormat
from pdfminer_differences.fonts.programs.glyph_sets import GlyphKey
from pdfminer_differences.recovery.bitmap_set import GlyphBitmapSet
from pdfminer_differences.recovery.glyph_bitmap import IMAGE_SIZE, GlyphBitmap
from pdfminer_differences.recovery.rasterizer import OutlineRasterizer
from pdfminer_differences.recovery.recognizer import Recognition
from pdfminer_differences.recovery.type3 import Type3BitmapSet

_MAX_CIDS = 1 << 16
_MAX_BLANK_GLYPH_BYTES = 12  # its metrics, and perhaps a moveto
_MAX_CACHED_PROGRAM_BYTES = 200_000  # a larger program is not cached beyond its document
_MAX_CACHED_GROUPS = 64  # for one program

_get_cached_rasterizer = lru_cache(maxsize=4)(OutlineRasterizer)


class OutlineBitmapSet(GlyphBitmapSet):
    def __init__(self, font: Font, rasterizer: OutlineRasterizer) -> None:
        super().__init__(font)
        self._rasterizer = rasterizer
        self._glyph_keys: dict[int, GlyphKey | None] = {}

    def is_non_blank(self, key: int) -> bool:
        """To avoid rasterizing, assume that all but the shortest glyphs have an outline."""
        glyph = self._get_glyph_key(key)
        if not glyph or glyph not in self._rasterizer.non_blank_keys:
            return False
        return len(
            self._rasterizer.get_glyph_data(glyph)
        ) > _MAX_BLANK_GLYPH_BYTES or super().is_non_blank(key)

    def _list_keys(self) -> Iterable[int]:
        dictionary = self.font.dictionary
        if not dictionary.composite:
            return [
                code
                for code in SINGLE_BYTE_CODES
                if dictionary.widths.get(code, not dictionary.widths)
            ]
        if (cid_to_gid := glyphs.get_cid_to_gid_map(self.font)) is not None:
            return range(min(len(cid_to_gid) // 2, _MAX_CIDS))
        if (
            self.font.program_format is ProgramFormat.CFF
            and glyphs.get_glyph_tables(self.font).by_cid
        ):
            return sorted(glyphs.get_glyph_tables(self.font).by_cid)
        return [
            g if isinstance(g, int) else n for n, g in enumerate(self._rasterizer.non_blank_keys, 1)
        ]

    def _get_glyph_key(self, key: int) -> GlyphKey | None:
        if key not in self._glyph_keys:
            self._glyph_keys[key] = self._find_glyph_key(key)
        return self._glyph_keys[key]

    def _find_glyph_key(self, key: int) -> GlyphKey | None:
        if self.font.dictionary.composite:
            index = glyphs.get_glyph_id_for_cid(self.font, key)
            # Type 1 has no glyph indices, so use the position.
            if self.font.program_format is ProgramFormat.TYPE1:
                return (
                    next(islice(self._rasterizer.non_blank_keys, index - 1, None), None)
                    if index
                    else None
                )
            return index
        glyph = glyphs.get_outline_key(self.font, key)
        if isinstance(glyph, str) and self.font.program_format is ProgramFormat.CFF:
            return self._index_by_name.get(glyph)
        return None if glyph == ".notdef" else glyph

    @cached_property
    def _index_by_name(self) -> dict[str, int]:
        return {name: index for index, name in glyphs.get_glyph_tables(self.font).names.items()}

    def _hash_outline(self, key: int) -> bytes | None:
        glyph = self._get_glyph_key(key)
        return (
            self.font.try_read("a glyph", lambda: self._rasterizer.hash_outline(glyph))
            if glyph
            else None
        )

    def _compute_fingerprint(self, key: int) -> Hashable:
        glyph = self._get_glyph_key(key)
        return (
            self._rasterizer.get_glyph_data(glyph)
            if glyph and glyph in self._rasterizer.non_blank_keys
            else None
        )

    def _render_bitmap(self, key: int, size: int = IMAGE_SIZE) -> GlyphBitmap | None:
        glyph = self._get_glyph_key(key)
        return self._rasterizer.get_bitmap(glyph, size) if glyph else None

    def _recognize_bitmaps(self, bitmaps: dict[int, GlyphBitmap]) -> Sequence[Recognition]:
        """Cache by program, since a file may have a separate font dictionary on each page."""
        recognition_cache, group = (
            self._rasterizer.recognition_cache,
            tuple(map(self._get_glyph_key, bitmaps)),
        )
        if group not in recognition_cache:
            if len(recognition_cache) >= _MAX_CACHED_GROUPS:
                recognition_cache.clear()
            recognition_cache[group] = super()._recognize_bitmaps(bitmaps)
        return recognition_cache[group]


def _load_rasterizer(data: bytes) -> OutlineRasterizer:
    """Return a shared rasterizer for small `data`: merged files repeat a program on each page."""
    return (
        _get_cached_rasterizer(data)
        if len(data) < _MAX_CACHED_PROGRAM_BYTES
        else OutlineRasterizer(data)
    )


@cache_per_font
def get_bitmap_set(font: Font) -> GlyphBitmapSet:
    if font.dictionary.subtype == "Type3":
        return Type3BitmapSet(font)
    rasterizer = font.read_program(_load_rasterizer)
    return OutlineBitmapSet(font, rasterizer) if rasterizer else GlyphBitmapSet(font)
