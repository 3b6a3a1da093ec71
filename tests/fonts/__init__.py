"""MERGED"""


# MERGED: tests/font/__init__.py


# MERGED: tests/formats/__init__.py


# MERGED: tests/resolve/__init__.py
