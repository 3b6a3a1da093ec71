"""Shared test helpers. Test modules import from this package, never from each other."""
