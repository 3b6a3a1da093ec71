"""Converts lines with right-to-left text from visual order to logical order."""
