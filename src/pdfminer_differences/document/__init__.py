"""The document model: block classification, heading levels, list markers, headers and footers."""
