"""Some letters of Times, with their widths."""

# From Adobe's Times-Roman.afm.
WIDTHS = [722, 611, 889, 333, 444, 500, 444, 333, 278, 278, 778, 500, 333, 278, 722]
TIMES = dict(zip("HLMIabefilmortw", WIDTHS, strict=True))
TEXT = "".join(TIMES)
