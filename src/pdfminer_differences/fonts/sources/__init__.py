"""Mapping sources. Each takes a font and a code, and returns the code's text or None."""
