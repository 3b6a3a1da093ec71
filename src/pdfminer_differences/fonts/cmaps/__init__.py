"""Error-tolerant parsers for ToUnicode and encoding CMaps."""
