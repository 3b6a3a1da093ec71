"""The page model, and the named steps that repair its glyphs. Independent of pdfminer."""
