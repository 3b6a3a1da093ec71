"""Scores PDF readers against the HTML or XML edition of each document: tox -e accuracy."""
