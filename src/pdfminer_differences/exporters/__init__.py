"""Serializes lines and blocks as plain text, fixed-width text, Markdown and JSON lines."""
