"""Builds fonts with given ToUnicode entries and glyph names."""

from tests.support.builder import Stream, build_simple_font, format_differences, wrap_cmap


def build_to_unicode(mapped_texts):
    pairs = " ".join(f"<{c:02x}> <{t.encode('utf-16-be').hex()}>" for c, t in mapped_texts.items())
    return Stream(wrap_cmap(f"{len(mapped_texts)} beginbfchar {pairs} endbfchar"))


def build_named_font(names, mapped_texts, **keywords):
    return build_simple_font(
        format_differences(f"1 {names}") + "/ToUnicode 6 0 R", **keywords
    ), build_to_unicode(mapped_texts)
