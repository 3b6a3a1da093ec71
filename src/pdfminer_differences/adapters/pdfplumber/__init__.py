"""The pdfplumber adapter: replaces its word segmentation with our lines and words."""
