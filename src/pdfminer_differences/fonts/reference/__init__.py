"""Reference fonts: the user's copies of the fonts that a PDF was made with.

`font_index` lists them, `search` finds the `ReferenceFace` for a PDF font, and `matcher` resolves
each code against that face. The package is imported only if `reference_fonts` is set.
"""
