"""Recovers text from glyph shapes. numpy is imported only when a glyph must be recognized."""
