"""Layout analysis: groups glyphs into words, lines and blocks, and finds the reading order."""
