"""The content stream interpreter, and the glyphs and graphics objects that it produces."""
