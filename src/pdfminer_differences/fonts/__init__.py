"""Fonts: dictionaries, encodings, CMaps, font programs, and the resolver from codes to text."""
