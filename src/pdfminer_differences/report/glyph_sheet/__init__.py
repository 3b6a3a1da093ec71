"""The glyph sheet: a self-contained HTML page for editing a document's overrides."""
