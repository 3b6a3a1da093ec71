"""The layout page: an offline HTML file that shows what was detected on each PDF page."""
