"""The font report and the glyph sheet."""
