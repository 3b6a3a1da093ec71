"""PDF syntax and objects: lexer, xref, filters, resources, annotations and structure tree."""
