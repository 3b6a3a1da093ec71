"""Adapters for pdfminer.six, pdfplumber and markitdown."""
