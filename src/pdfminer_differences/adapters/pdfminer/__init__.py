"""The pdfminer.six adapter: hooks, font subclasses, devices and replay."""
